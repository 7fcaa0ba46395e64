import { tmpdir } from "node:os";
import type { Reporter } from "../../change/context.js";
import { TailraceError } from "../../change/errors.js";
import type { TableData, TableSource } from "../../change/rows/source.js";
import { Selection, warnOfUnusedIncludes } from "../../change/selection.js";
import type { Source, SourceData } from "../../change/source.js";
import type { Target } from "../../change/target.js";
import { readCheckpoint } from "../../pipeline/state.js";
import { documentOrigin } from "../../verify/documents.js";
import type { Origin } from "../../verify/origin.js";
import { type Plan, Run } from "../../verify/run.js";
import { tableOrigin } from "../../verify/tables.js";
import { sourceConnector } from "../adapters.js";
import { attendedInbox, mend, type Repair } from "../mend/mend.js";
import { NoticeReporter } from "../reporter.js";
import { targetContext } from "../target-context.js";
import {
  type CheckedVerify,
  checkVerifyOptions,
  THROUGH_SHADOW,
  type Totals,
  type VerifyOptions,
  type VerifyResult,
} from "./options.js";
import {
  catalogsIn,
  heedOtherWriter,
  requireApart,
  requireOwnCheckpoint,
  requireReadable,
  requireSameShape,
  rulesFor,
  shapedTarget,
} from "./target.js";

const COUNTS = ["compared", "missing", "extra", "different", "notYetApplied", "unsettled"] as const;

function totalsOf<Item>({ findings }: Run<Item>): Totals {
  const results = Array.from(findings.values(), ({ result }) => result);
  const sums = COUNTS.map((name) => [name, results.reduce((sum, result) => sum + result[name], 0)]);
  return { ...Object.fromEntries(sums), structure: results.flatMap(({ structure }) => structure).length };
}

function verdictOf<Item>({ findings, watch, plan }: Run<Item>): VerifyResult["verdict"] {
  const all = [...findings.values()];
  if (all.some(({ differs }) => differs)) return "different";
  const isOpen = !watch.isMoving && all.some(({ result }) => result.unsettled > 0 || result.unchecked);
  return isOpen || plan.signal.aborted ? "undecided" : "equal";
}

function pipelineOf<Item>({ watch: { state, position } }: Run<Item>): VerifyResult["pipeline"] {
  return { state, position };
}

async function compared<Item>(plan: Plan<Item>, only?: string[]): Promise<Run<Item>> {
  const run = new Run(plan);
  await run.compare(only).catch((error) => {
    if (!plan.signal.aborted) throw error;
  });
  return run;
}

async function planFor<Item>(
  checked: CheckedVerify,
  source: Source | TableSource,
  origin: Origin<Item>,
  reporter: Reporter,
): Promise<Plan<Item>> {
  const { sync, sample, list, wait, onProgress = () => {} } = checked;
  const { readers, maxRate, signal = new AbortController().signal } = sync;
  const holds = source.holds ?? "documents";
  const connector = await shapedTarget(checked, holds, reporter);
  const { label } = connector;
  const context = targetContext(label, sync, reporter);
  const connectTarget = (name = sync.name): Promise<Target> => connector.connect({ ...context, name });
  const target = await connectTarget();
  const checkpoint = readCheckpoint(await target.readState().finally(() => target.close()), label);
  if (checkpoint) requireOwnCheckpoint(checkpoint, source, label);
  const others = checkpoint ? new Map() : await catalogsIn(connectTarget, label);
  return {
    ...{ origin, label, connectTarget, readers, maxRate, sample, list, wait, signal, reporter, onProgress },
    selection: new Selection(rulesFor(sync, checkpoint?.selection), false, holds),
    isRunning: async (now) => attendedInbox(label, sync, now) !== undefined,
    onNamespace(ns, targetName) {
      requireApart(ns, targetName, source, target);
      heedOtherWriter([ns, targetName], others, checked, reporter);
      connector.shaping?.name(ns, targetName);
      if (checkpoint) requireSameShape(ns, checkpoint, connector, reporter);
    },
  };
}

async function verifyWith<Item>(checked: CheckedVerify, plan: Plan<Item>): Promise<VerifyResult> {
  const { label, selection, signal, reporter } = plan;
  const run = await compared(plan);
  if (!signal.aborted && run.findings.size === 0 && selection.rules.include.length > 0) {
    const cause = `Nothing in the source is selected by ${selection.rules.include.join(", ")}, so nothing was compared.`;
    throw new TailraceError("usage", cause, "Patterns match DATABASE.NAME, and case counts.");
  }
  if (!signal.aborted) warnOfUnusedIncludes(selection, reporter);
  const result: VerifyResult = {
    verdict: verdictOf(run),
    target: label,
    ...totalsOf(run),
    sampled: plan.sample !== undefined,
    pipeline: pipelineOf(run),
    namespaces: Array.from(run.findings.values(), (findings) => findings.result),
  };
  if (!checked.repair || result.verdict !== "different" || signal.aborted) return result;
  run.enter("repairing");
  const work = [...run.findings]
    .filter(([, { differs }]) => differs)
    .flatMap(([ns, { keysToMend }]) => keysToMend.map((keys) => ({ ns, keys: keys as Repair["keys"] })));
  await mend({ ...checked.given, ...selection.rules, targets: [checked.target] }, work);
  const after = await compared(
    plan,
    Array.from(work, ({ ns }) => ns),
  );
  if (signal.aborted) return result;
  const verdict = verdictOf(after);
  return {
    ...result,
    verdict: verdict === "equal" ? "repaired" : verdict,
    pipeline: pipelineOf(after),
    remaining: totalsOf(after),
  };
}

/** A source's own advice on a foreign checkpoint is for `sync`. */
function explained(error: unknown): unknown {
  if (!(error instanceof TailraceError && error.kind === "usage" && error.remedy.includes("another --name")))
    return error;
  const remedy = `Check the source's address and --name. Does the pipeline have a --shadow? ${THROUGH_SHADOW}`;
  return new TailraceError("usage", error.message, remedy, error.site);
}

/**
 * Compares every selected record of a live source with one target, through the pipeline's own mapping, and with
 * `repair` mends what differs. It works beside a running sync or without one. Differences are in the result, and only
 * what keeps it from comparing is thrown, as a `TailraceError`.
 */
export async function verify(options: VerifyOptions): Promise<VerifyResult> {
  const checked = checkVerifyOptions(options);
  const { timeout, read, onNotice } = checked.sync;
  const notices = new NoticeReporter(onNotice);
  // How a snapshot was taken, and which values a target alters, was told when it was copied.
  const reporter: Reporter = { info() {}, altered() {}, warn: (message) => notices.warn(message) };
  requireReadable(checked.target);
  const connector = await sourceConnector(checked.sync.source, { reporter, timeout, read, scratchFolder: tmpdir() });
  if (!connector.isLive) {
    connector.release();
    throw new TailraceError(
      "usage",
      "verify compares records, and log files hold only changes.",
      "Give the live source.",
    );
  }
  const source = await connector.connect();
  try {
    return source.holds === "tables"
      ? await verifyWith(
          checked,
          await planFor(checked, source, tableOrigin(source, source.data as TableData), reporter),
        )
      : await verifyWith(
          checked,
          await planFor(checked, source, documentOrigin(source, source.data as SourceData), reporter),
        );
  } catch (error) {
    throw explained(error);
  } finally {
    await source.close();
  }
}
