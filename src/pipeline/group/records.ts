import { groupByNamespace, type RecordChange, siteOf } from "../../change/change.js";
import { type FailureSite, TailraceError } from "../../change/errors.js";
import type { RowChange } from "../../change/rows/change.js";
import type { Cascade } from "../../change/rows/target.js";
import type { Holding } from "../../change/selection.js";
import type { Fit, RecordStep } from "../../change/steps.js";
import { type Step as CascadeStep, joined, reachable, takeStep } from "../tables/cascade-steps.js";
import { FOUND, siteOf as siteOfRow } from "../tables/rows.js";
import type { PartitionSession } from "./session.js";
import { START_ANEW } from "./state.js";

export function holdingOf({ step }: RecordStep): Holding {
  return step === "rows" ? "tables" : "documents";
}

export function cannotCopy(ns: string, why: string): TailraceError {
  return new TailraceError(
    "stopped",
    `${ns} has to be copied from the source, because ${why}. A worker cannot do that.`,
    `Leave it out with --exclude, or ${START_ANEW}.`,
    { ns },
  );
}

function drift({ group }: PartitionSession, found: string, site: FailureSite): TailraceError {
  const remedy = `Put that record back as it was, or leave its namespace out with --exclude, or ${START_ANEW}.`;
  return new TailraceError("stopped", `${group.crew.label} has drifted from the source: ${found}.`, remedy, site);
}

function unordered({ group }: PartitionSession, { ns }: RowChange): TailraceError {
  return new TailraceError(
    "stopped",
    `${ns} has a second unique key, or a key of text that is compared loosely. ${group.crew.label} enforces that, and ` +
      "the topic's partitions have no order between them.",
    "Give its topic one partition, or leave it out with --exclude.",
    { ns },
  );
}

/** Leaves the selected changes, under the target's names. Gives the log's name for each of those. */
function select<Change extends { ns: string }>(
  session: PartitionSession,
  holds: Holding,
  all: Change[],
): [changes: Change[], sources: Map<string, string>] {
  const [names, sources] = [new Map<string, string | undefined>(), new Map<string, string>()];
  const changes = all.filter((change) => {
    const { ns } = change;
    if (!names.has(ns)) names.set(ns, session.nameOf(holds, ns));
    const name = names.get(ns);
    if (name !== undefined) sources.set(name, ns);
    change.ns = name ?? ns;
    return name !== undefined;
  });
  return [changes, sources];
}

async function writeDocuments(session: PartitionSession, fit: Fit, all: RecordChange[]): Promise<{ op: string }[]> {
  const { target, checkpoint, leftOut } = session;
  const { progress, reporter } = session.group.crew;
  checkpoint.inOverlap = fit === "exact" || fit === "partial" ? undefined : true;
  leftOut.clearBy(all);
  const [changes, sources] = select(session, "documents", all);
  if (fit === "copy" || fit === "recopy") {
    for (const [ns, group] of groupByNamespace(changes)) await target.load(ns, group);
    return changes;
  }
  const overlap = fit === "loose" || checkpoint.inDoubt !== undefined;
  for (const misfit of await target.write(changes, { overlap, countMisfits: fit === "partial" })) {
    const ns = sources.get(misfit.change.ns) as string;
    if (misfit.failure) throw misfit.failure;
    if (fit === "partial") {
      progress.unmatchedUpdates += misfit.count;
      reporter.warn(`Some updates of ${ns} are left out: they do not fit what the log has shown of their documents.`);
    } else if (overlap) leftOut.add(ns, misfit);
    else {
      const found = misfit.reason === "missing" ? "is missing" : "has another shape than its update expects";
      throw drift(session, `a document that the log updates ${found}`, { ...siteOf(misfit.change), ns });
    }
  }
  return changes;
}

async function writeRows(session: PartitionSession, step: RecordStep & { step: "rows" }): Promise<{ op: string }[]> {
  const { fit, changes: all } = step;
  const writer = await session.rows();
  if (writer.replica && step.isUnordered) throw unordered(session, all[0] as RowChange);
  const [changes, sources] = select(session, "tables", all);
  // Elsewhere a load takes effect by itself, outside the transaction that the checkpoint and the fence are in.
  if ((fit === "copy" || fit === "recopy") && writer.atomicity === "transaction" && !writer.replica) {
    for (const [ns, group] of groupByNamespace(changes)) await writer.load(ns, group, fit === "recopy");
    return changes;
  }
  const mayDiffer = fit === "loose" || fit === "recopy";
  const loose = new Set(mayDiffer ? changes.flatMap(({ ns, table }) => (table.key.length > 0 ? ns : [])) : []);
  for (const { change, reason } of await writer.write(changes, { isLoose: (ns) => loose.has(ns) })) {
    // The rest of the copy will bring that row.
    if (loose.has(change.ns) && reason === "missing") continue;
    throw drift(session, FOUND[reason], siteOfRow(change, sources.get(change.ns) as string));
  }
  return changes;
}

/** Gives the changes that were selected. */
export function applyRecords(session: PartitionSession, step: RecordStep): Promise<{ op: string }[]> {
  session.group.crew.progress.noun = step.step === "rows" ? "row" : "document";
  return step.step === "rows" ? writeRows(session, step) : writeDocuments(session, step.fit, step.changes);
}

async function runSteps(session: PartitionSession, steps: CascadeStep[]): Promise<void> {
  for (const step of joined(steps)) {
    const { ns, dependents } = step.dependent;
    const name = session.nameOf("tables", ns);
    if (name === undefined) {
      const wanted = reachable(dependents).find((key) => session.nameOf("tables", key.ns));
      if (wanted) throw cannotCopy(wanted.ns, `a foreign key cascaded through ${ns}, which is not selected`);
      continue;
    }
    const outcome = await takeStep(await session.rows(), name, step);
    if (typeof outcome === "string") throw cannotCopy(ns, outcome);
    await runSteps(session, outcome);
  }
}

export function applyCascade(session: PartitionSession, { onward, values, set }: Cascade): Promise<void> {
  return runSteps(session, onward ? [{ dependent: onward.dependent, values, set }] : []);
}

/** The documents are those of one position again. */
export async function settle(session: PartitionSession): Promise<void> {
  session.leftOut.keepOnly((ns) => session.nameOf("documents", ns) !== undefined);
  session.leftOut.requireNone(session.group.crew.label);
  await session.target.settle();
}
