import type { Address, Reporter, SourceContext } from "../../change/context.js";
import { messageOf } from "../../change/errors.js";
import { someOf } from "../../change/findings.js";
import type { Uncopied } from "../../change/hand-over.js";
import type { Replica } from "../../change/rows/target.js";
import type { Holding } from "../../change/selection.js";
import { SKIP_PREFIX } from "../../change/skips.js";
import type { Target } from "../../change/target.js";
import { counted } from "../../change/units.js";
import type { CutoverResult, HandedOver } from "../../monitor/status.js";
import type { Stage } from "../../pipeline/chain.js";
import type { Endpoints } from "../../pipeline/lane.js";
import { Catalog, type Checkpoint, readCheckpoint, stateChanges } from "../../pipeline/state.js";
import { type SourceConnector, sourceConnector, sourceHolds } from "../adapters.js";
import { parseAddress } from "../address.js";
import type { CheckedSync } from "../validate.js";

const UNCOPIED = {
  documents: () => import("../../sources/mongodb/inspect/uncopied.js"),
  tables: () => import("../../sources/mysql/inspect/uncopied.js"),
};

const ONLY_RECORDS: Record<Holding, string> = {
  documents: "It has the documents only: none of the source's indexes, TTL, validators or views.",
  tables:
    "It has the rows and primary keys only: no unique or foreign keys, counters, triggers, events, routines or views.",
};

interface Job {
  options: CheckedSync;
  source: SourceConnector;
  main: Stage;
  reporter: Reporter;
  /** How many changes came between the agreement and the stop. */
  late: number;
}

const sourceOf = ({ options }: Job): Address => parseAddress(options.source[0] as string);

function contextOf({ options, reporter }: Job): SourceContext {
  return { reporter, timeout: options.timeout, scratchFolder: options.state };
}

/** The end of the target's own log. Its lack is no reason to hold a cutover up. */
async function reverseOf(job: Job, address: string): Promise<Pick<HandedOver, "reverseFrom" | "notes">> {
  try {
    const meter = await (await sourceConnector([address], contextOf(job))).openMeter?.();
    return { reverseFrom: (await meter?.end().finally(() => meter.close()))?.position, notes: [] };
  } catch (error) {
    return { notes: [`There is no position for a sync in the other direction. ${messageOf(error)}`] };
  }
}

async function raiseCounters(job: Job, replica: Replica, catalog: Catalog): Promise<string[]> {
  const { counters } = await import("../../sources/mysql/inspect/counters.js");
  const ofSource = await counters(sourceOf(job), contextOf(job), job.main.settings.selection);
  const named = [...ofSource].flatMap(([ns, next]) => {
    const tracked = catalog.get(ns);
    return tracked ? [[tracked.target, next] as const] : [];
  });
  const raised = await replica.raiseCounters(new Map(named));
  return raised.length > 0 ? [`AUTO_INCREMENT goes on from the source's value in ${someOf(raised)}.`] : [];
}

function gaps({ rejects }: Endpoints, stored: Map<string, string>, late: number): string[] {
  const skipped = [...stored.keys()].filter((key) => key.startsWith(SKIP_PREFIX)).length;
  return [
    skipped > 0 && `It went without ${counted(skipped, "transaction")}. \`tailrace verify\` shows what it lacks.`,
    Boolean(rejects?.areListed) && "It has refused records, which are listed under rejects/ in the state folder.",
    late > 0 && "The source was written to as the sync stopped. `tailrace verify` shows whether anything is missing.",
  ].filter((note) => note !== false);
}

/** Tells what it did, and gives the last step: marking the target, after which no sync goes on with it. */
async function prepare(job: Job, lane: Endpoints, target: Target, address = "") {
  const { holds } = job.source;
  await target.takeOver();
  const stored = await target.readState();
  const checkpoint = readCheckpoint(stored, lane.label) as Checkpoint;
  const replica = holds === "tables" ? (await target.rows?.())?.replica : undefined;
  const raised = replica ? await raiseCounters(job, replica, new Catalog(stored)) : [];
  // Taken after those ALTERs, which would hide their tables' columns from a sync that begins there. And before events
  // and TTL are on, so that it misses nothing that they do.
  const isTwin = address !== "" && sourceHolds(address) === holds;
  const reverse = isTwin ? await reverseOf(job, address) : { notes: [] };
  const done = await (holds === "tables"
    ? replica?.handOver((ns) => stored.has(`program:${ns}`))
    : target.handOver?.());
  const own = done?.notes ?? [];
  const notes = [...(isTwin && done ? own : [ONLY_RECORDS[holds]]), ...gaps(lane, stored, job.late), ...reverse.notes];
  const finished = [...raised, ...(done?.finished ?? [])];
  const report = { target: lane.label, position: checkpoint.bookmark?.position, finished };
  return {
    report: { ...report, ...reverse, notes } satisfies HandedOver,
    mark: (cutOver: string) => target.commit(stateChanges({ ...checkpoint, cutOver }, new Catalog(new Map()))),
  };
}

async function neverCopied(job: Job): Promise<Uncopied[]> {
  const { source, main } = job;
  const all = await (await UNCOPIED[source.holds]()).uncopied(sourceOf(job), contextOf(job), main.settings.selection);
  return [...all.filter(({ names }) => names?.length !== 0), { what: "the server's own settings", names: [] }];
}

/** The lanes have stopped, with everything. Until the first target is marked, it can all be done again. */
export async function handOver(job: Job): Promise<CutoverResult> {
  const { options, source, main } = job;
  const uncopied = await neverCopied(job);
  const open: Target[] = [];
  try {
    const prepared = [];
    for (const [index, lane] of main.lanes.entries()) {
      open.push(await lane.connectTarget());
      prepared.push(await prepare(job, lane, open[index] as Target, options.targets[index]));
    }
    const time = new Date().toISOString();
    for (const { mark } of prepared) await mark(time);
    const targets = prepared.map(({ report }) => report);
    return {
      time,
      source: source.label ?? "",
      selection: main.settings.selection.rules,
      targets,
      neverCopied: uncopied,
    };
  } finally {
    await Promise.allSettled(open.map((target) => target.close()));
  }
}
