import { TailraceError } from "../change/errors.js";
import { isSameTransaction, readStop, SKIP_PREFIX, type Skip, STOP_KEY, storeRecord } from "../change/skips.js";
import { readCheckpoint } from "../pipeline/state.js";
import { withHeldState } from "./held-state.js";
import type { SyncOptions } from "./options.js";
import { StopFiles, type Whose } from "./stop-file.js";
import { type CheckedSync, checkSyncOptions } from "./validate.js";

export interface SkipOptions extends Pick<SyncOptions, "state" | "name" | "timeout" | "onNotice"> {
  /** Work from what this target holds, and not from the state folder. */
  target?: string;
}

export interface SkipResult {
  skipped: (Skip & Whose)[];
}

function nothingToSkip(where: string): TailraceError {
  return new TailraceError(
    "usage",
    `${where} shows no transaction that a pipeline has stopped at.`,
    "Check --state, or the target and --name. Only a transaction that a target could not take can be skipped.",
  );
}

function skipInFolder({ state }: CheckedSync, skipped: string): SkipResult["skipped"] {
  const files = new StopFiles(state);
  const known = files.skips.all();
  const skips = files.stops.all().map((stop) => {
    const earlier = known.find(
      (skip) => skip.name === stop.name && skip.target === stop.target && isSameTransaction(skip, stop),
    );
    if (!earlier) files.skips.add({ ...stop, skipped });
    return earlier ?? { ...stop, skipped };
  });
  if (skips.length === 0) throw nothingToSkip(`The state folder ${state}`);
  return skips;
}

function skipInTarget(address: string, options: CheckedSync, skipped: string): Promise<Skip & Whose> {
  const { name } = options;
  return withHeldState(address, options, async (stored, label, target) => {
    readCheckpoint(stored, label);
    const text = stored.get(STOP_KEY);
    if (!text) throw nothingToSkip(`${label}, under the name "${name}",`);
    const stop = readStop(text, label);
    const skip = { ...stop, skipped };
    await storeRecord(target, SKIP_PREFIX + stop.position, skip);
    return { name, target: label, ...skip };
  });
}

/** Lets the next `sync` pass over the one transaction that the last one stopped at. The record of it is kept for good. */
export async function skip({ target, ...options }: SkipOptions = {}): Promise<SkipResult> {
  // These options mean what they do for `sync`, which alone needs a source.
  const checked = checkSyncOptions({ ...options, source: "-" });
  const now = new Date().toISOString();
  return { skipped: target === undefined ? skipInFolder(checked, now) : [await skipInTarget(target, checked, now)] };
}
