import { existsSync } from "node:fs";
import { hostname } from "node:os";
import type { Reporter } from "../../change/context.js";
import { TailraceError, TakenOver } from "../../change/errors.js";
import type { Repair } from "../../pipeline/mending/port.js";
import { selectionOf } from "../../pipeline/mending/wanted.js";
import { pause } from "../../pipeline/pause.js";
import { type Checkpoint, readCheckpoint } from "../../pipeline/state.js";
import type { TargetConnector } from "../adapters.js";
import { namesFile, schemeOf } from "../address.js";
import type { SyncOptions } from "../options.js";
import { NoticeReporter } from "../reporter.js";
import { targetsOf } from "../sync.js";
import { targetContext } from "../target-context.js";
import { type CheckedSync, checkSyncOptions } from "../validate.js";
import { Attended, mendAlone } from "./alone.js";
import { ask, inboxPath, isAttended, laneOf } from "./inbox.js";

export type { Repair };

/** A running sync moves its checkpoint within this long, if its source is written to. */
const WATCH_MS = 2500;

async function checkpointIn(
  { label, connect }: TargetConnector,
  options: CheckedSync,
  reporter: Reporter,
): Promise<Checkpoint | undefined> {
  const target = await connect(targetContext(label, options, reporter));
  try {
    return readCheckpoint(await target.readState(), label);
  } finally {
    await target.close();
  }
}

/** The folder in which a running sync takes requests for this target. The checkpoint knows where it last ran. */
export function attendedInbox(
  label: string,
  { state, name }: Pick<CheckedSync, "state" | "name">,
  checkpoint?: Checkpoint,
): string | undefined {
  const { runner } = checkpoint ?? {};
  // A server has several addresses. A file under another path is a copy.
  const lanes = [laneOf(name, label), ...(runner && !namesFile(schemeOf(label)) ? [runner.lane] : [])];
  const folders = [state, ...(runner ? [runner.folder] : [])];
  return folders.flatMap((folder) => lanes.map((lane) => inboxPath(folder, lane))).find(isAttended);
}

/** Whether the lock of the sync that ran last can be seen from here. If so, a free one means that it has ended. */
function isInSight({ runner }: Checkpoint): boolean {
  return runner?.host === hostname() && existsSync(inboxPath(runner.folder, runner.lane));
}

function requireSelected(work: Repair[], { selection: rules }: Checkpoint, label: string): void {
  const selection = selectionOf(rules);
  const stranger = work.find(({ ns }) => !selection.has(ns));
  if (!stranger) return;
  throw new TailraceError(
    "usage",
    `The pipeline in ${label} does not select ${stranger.ns}, so it cannot mend it.`,
    "Verify with the pipeline's own --include and --exclude, or add it to those of sync.",
    { ns: stranger.ns },
  );
}

function outOfReach(label: string, { runner }: Checkpoint): TailraceError {
  const where = runner ? `on ${runner.host}, with the state folder ${runner.folder}` : "elsewhere";
  return new TailraceError(
    "stopped",
    `A sync is writing to ${label} ${where}, and cannot be asked from here. Nothing was changed.`,
    "Run this command there, or give --state the path at which that folder is shared, or stop that sync first.",
  );
}

/**
 * Makes these records and namespaces of the one target equal to the source. Only the pipeline can do that without
 * overwriting a newer write, so a running sync is asked to, and otherwise the pipeline runs for as long as it takes.
 */
export async function mend(options: SyncOptions, work: Repair[]): Promise<void> {
  const checked = checkSyncOptions(options);
  const { signal = new AbortController().signal } = checked;
  const reporter = new NoticeReporter(checked.onNotice);
  const [target] = targetsOf(checked) as [TargetConnector];
  const { label } = target;
  for (let isDone = work.length === 0; !isDone && !signal.aborted; ) {
    const checkpoint = await checkpointIn(target, checked, reporter);
    const findInbox = (): string | undefined => attendedInbox(label, checked, checkpoint);
    if (checkpoint) requireSelected(work, checkpoint, label);
    const inbox = findInbox();
    if (inbox) {
      reporter.info("Asked the running sync to mend the target. It answers once it has caught up, after any --delay.");
      isDone = await ask(inbox, work, signal);
      continue;
    }
    if (checkpoint && !isInSight(checkpoint)) {
      await pause(WATCH_MS, signal);
      const later = await checkpointIn(target, checked, reporter);
      if (attendedInbox(label, checked, later)) continue;
      if (JSON.stringify(later) !== JSON.stringify(checkpoint)) throw outOfReach(label, checkpoint);
    }
    try {
      return await mendAlone(options, checkpoint, work, {
        isAttended: () => findInbox() !== undefined,
        findsCheckpoint: async (state) => (await checkpointIn(target, { ...checked, state }, reporter)) !== undefined,
      });
    } catch (error) {
      const isOusted =
        error instanceof TakenOver && attendedInbox(label, checked, await checkpointIn(target, checked, reporter));
      if (!(error instanceof Attended || isOusted)) throw error;
    }
  }
}
