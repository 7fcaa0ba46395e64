import type { Origin } from "./change.js";
import type { Position } from "./position.js";
import { isText, optional, readStored, withFields } from "./stored-format.js";
import type { Target } from "./target.js";

/** A transaction that a target could not take. It is stored as JSON, in the target and in the state folder. */
export interface Stop {
  position: Position;
  transaction?: string | undefined;
  /** When the source committed it, as an ISO time. A log that was reset uses its positions again. */
  committed: string;
  ns?: string | undefined;
  key?: string | undefined;
  cause: string;
}

/** A stop that a person has chosen to pass over. */
export interface Skip extends Stop {
  skipped: string;
}

/** What the state folder knows of one target's stops. */
export interface StopFile {
  /** `isOwn` is false for those that another target of the pipeline stopped at. */
  skips(): (Skip & { isOwn: boolean })[];
  note(stop: Stop): void;
}

/** Keys in a target's state. */
export const STOP_KEY = "stop";
export const SKIP_PREFIX = "skipped:";

/** Adds one entry to the state of a pipeline that is not running. */
export async function storeRecord(target: Target, key: string, record: Stop): Promise<void> {
  await target.takeOver();
  // A target may build its next state on the one that it last gave.
  await target.readState();
  await target.commit(new Map([[key, JSON.stringify(record)]]));
}

export type Marked = Pick<Stop, "position" | "transaction" | "committed">;

const MARKED = { position: isText, transaction: optional(isText), committed: isText };
const isStop = withFields({ ...MARKED, ns: optional(isText), key: optional(isText), cause: isText });

export function readStop(text: string, target: string): Stop {
  return readStored(text, `The record of the last stop in ${target}`, isStop);
}

export function readMarked(text: string, target: string): Marked {
  return readStored(text, `The record of a transaction that ${target} goes without`, withFields(MARKED));
}

export function markOf({ position, transaction, time }: Origin): Marked {
  return { position, transaction, committed: new Date(time).toISOString() };
}

/** After a failover, a transaction keeps its id and has another position. */
export function isSameTransaction(a: Marked, b: Marked): boolean {
  if (a.transaction !== b.transaction) return false;
  const hasId = a.transaction !== undefined && a.transaction !== a.position;
  return (hasId || a.position === b.position) && (a.committed === b.committed || a.position !== b.position);
}
