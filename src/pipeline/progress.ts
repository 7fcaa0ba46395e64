import type { Position } from "../change/position.js";

/** How far one target is. Counts of changes are for this run; counts of the copy span restarts. */
export interface Progress {
  /** The target's address, without a password. */
  target: string;
  phase: "standby" | "starting" | "copying" | "catching up" | "indexing" | "following" | "retrying" | "stopped";
  /** The checkpoint. */
  position?: Position | undefined;
  /** Whether the target equalled the source at that position. It does not during a copy and its overlap. */
  consistent: boolean;
  /** What the source's records are called. */
  noun: "document" | "row";
  /** Records that the copy has read. */
  copied: number;
  /** How many of those a shape kept out of the target, if any. */
  filtered?: number | undefined;
  /** The source's estimate of all that there is to copy. */
  toCopy: number;
  /** Records a second, and the time left at that rate, while copying. */
  copyRate?: number | undefined;
  secondsLeft?: number | undefined;
  applied: number;
  /** How old the last batch was when it was committed. */
  lagSeconds?: number | undefined;
  /** Updates in files that were left out, because the files never showed the record as they expect it. */
  unmatchedUpdates: number;
  /** Records that were read from the source again. */
  repaired: number;
  /** Records that the target refused, and that were set aside. */
  rejected: number;
}

export function initialProgress(target: string): Progress {
  return {
    target,
    phase: "starting",
    consistent: false,
    noun: "document",
    copied: 0,
    toCopy: 0,
    applied: 0,
    unmatchedUpdates: 0,
    repaired: 0,
    rejected: 0,
  };
}
