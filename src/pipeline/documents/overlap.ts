import { groupByNamespace, type Origin, siteOf } from "../../change/change.js";
import { TailraceError } from "../../change/errors.js";
import type { SourceData } from "../../change/source.js";
import type { Misfit } from "../../change/target.js";
import { counted } from "../../change/units.js";
import { noRanges, prepareRecopy } from "./prepare.js";
import { refetch } from "./refetch.js";
import type { Session } from "./session.js";
import { ddlToBuild } from "./waiting-indexes.js";

function drift({ change, reason }: Misfit, target: string): TailraceError {
  const found = reason === "missing" ? "is missing" : "has another shape than its update expects";
  return new TailraceError(
    "stopped",
    `${target} has drifted from the source: a document that the log updates ${found}.`,
    "Add --on-drift repair to read such documents from the source again, or copy everything again with --resync.",
    siteOf(change),
  );
}

/** Sorts updates that did not fit: counted if they come from files, noted in an overlap, and otherwise drift. */
export async function handleMisfits(session: Session, misfits: Misfit[], reach: string): Promise<void> {
  const { catalog, checkpoint, progress, shared } = session;
  for (const misfit of misfits) {
    const { change } = misfit;
    const { keyText } = change;
    if (misfit.failure && !(session.source.data && session.inOverlap)) throw misfit.failure;
    const ns = catalog.sourceOf(change.ns) as string;
    if (!session.source.data) {
      if (progress.unmatchedUpdates === 0) {
        shared.reporter.info(`First update left out: ${ns}, _id ${keyText}, at ${change.origin.position}.`);
      }
      progress.unmatchedUpdates += misfit.count;
      continue;
    }
    const isKnownDrift = checkpoint.drifted?.ns === ns && checkpoint.drifted.keyText === keyText;
    // A batch can reach past the overlap's end, at which the suspects are read again.
    const isExpected =
      session.isWithin(change.origin.position, checkpoint.overlapUntil) || session.suspects.has(ns, keyText);
    const isExcused = misfit.failure || (!isKnownDrift && isExpected);
    if (!isExcused && shared.settings.onDrift === "stop") {
      checkpoint.drifted = { ns, keyText };
      await session.recordIntent(reach);
      throw drift(misfit, progress.target);
    }
    session.suspects.add({ ns, keyText, key: change.key.toString("base64") });
    session.extendOverlap(change.origin.position);
  }
}

/** Writes the source's present state of each suspect. That is a state from the log's future, so the overlap grows. */
export async function rereadSuspects(session: Session, data: SourceData): Promise<void> {
  const { suspects, progress } = session;
  const beforeWrite = async (): Promise<void> => {
    session.extendOverlap(await data.newest());
    await session.recordIntent();
  };
  for (const [ns, group] of groupByNamespace(suspects.all())) {
    session.warnOfPresent("documents that did not fit");
    const keys = group.map(({ key }) => Buffer.from(key, "base64"));
    if (await refetch(session, data, { ns, keys, since: await data.newest() }, beforeWrite)) {
      progress.repaired += keys.length;
      session.shared.reporter.info(`Read ${counted(keys.length, "document")} of ${ns} from the source again.`);
    }
    suspects.take(ns);
  }
}

/** Called when the log has reached the overlap's end. It either ends the overlap, or finds that it goes further. */
export async function endOverlap(session: Session, origin: Origin): Promise<void> {
  const { catalog, checkpoint, source, progress } = session;
  if (source.data) {
    checkpoint.wanted = undefined;
    await rereadSuspects(session, source.data);
    for (const [ns, { isLost, id, compare, isView }] of catalog.all()) {
      if (!isLost) continue;
      if (compare && session.comparer && !isView) catalog.update(ns, { isLost: undefined, copy: noRanges() });
      else await prepareRecopy(session, source.data, ns, id, origin);
    }
  }
  const isUnfinished = catalog.all().some(([, { copy, isLost }]) => copy || isLost);
  if (isUnfinished || !session.isWithin(checkpoint.overlapUntil as string, origin.position)) return session.save();
  await session.recordIntent();
  await session.target.settle();
  for (const [ns, { target, indexes }] of catalog.all()) {
    if (!indexes) continue;
    progress.phase = "indexing";
    for (const ddl of ddlToBuild(indexes)) await session.alter(target, origin, ddl);
    catalog.update(ns, { indexes: undefined });
    await (session.target.atomic ? session.saveIfMany() : session.save());
  }
  Object.assign(checkpoint, {
    overlapUntil: undefined,
    restoredUntil: undefined,
    drifted: undefined,
    mending: undefined,
  });
  await session.save();
}
