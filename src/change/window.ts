import type { Bookmark, Position } from "./position.js";

export interface LogFile {
  name: string;
  bytes: number;
  /** When it was begun. Known for the oldest file, and for the one after each position that was asked about. */
  firstTime?: number | undefined;
}

/** One oplog or one binlog. Times are in milliseconds since 1970. What this user may not see is `undefined`. */
export interface LogMeasure {
  kind: "oplog" | "binlog";
  shard?: string | undefined;
  /** The size past which the oldest part is dropped. `Infinity` if there is none. */
  capacityBytes: number | undefined;
  usedBytes: number | undefined;
  firstTime: number | undefined;
  /** Of an oplog's newest entry. For a binlog, the server's clock. */
  lastTime: number;
  /** An oplog keeps at least this much, whatever its size. A binlog's files go at this age, which may be `Infinity`. */
  retentionSeconds: number | undefined;
  /** Of an oplog: the point before its oldest entry, unless it has dropped nothing yet. */
  keptAfter?: Position | undefined;
  /** Of a binlog, oldest first. */
  files?: LogFile[] | undefined;
  /** Of a binlog: whose files they are. */
  server?: string | undefined;
}

/** As much of a checkpoint as places it in a log. */
export type LogPlace = Pick<Bookmark, "position" | "server">;

/** Where a log ends. No write that was acknowledged before it was asked for is ahead of it. */
export interface LogEnd {
  position: Position;
  isReachedBy(bookmark: Bookmark): boolean;
}

/** Has a connection of its own. After any failure it is closed, and a new one is made. */
export interface LogMeter {
  /** One measure for each shard, or else just one. It costs a few small queries, and reads none of the log's body. */
  measure(checkpoints?: LogPlace[]): Promise<LogMeasure[]>;
  /** Cheap enough to ask for every second. */
  end(): Promise<LogEnd>;
  close(): Promise<void>;
}

/** A full oplog is trimmed by as much as a tenth at a time, so its use swings around its capacity. */
const SWING = 0.1;

export function heldSeconds({ firstTime, lastTime }: LogMeasure): number | undefined {
  return firstTime === undefined ? undefined : Math.max(0, (lastTime - firstTime) / 1000);
}

/** The mean over all that is held. Times are whole seconds, so a younger log counts as one second old. */
export function bytesPerSecond(log: LogMeasure): number | undefined {
  const held = heldSeconds(log);
  return held === undefined || log.usedBytes === undefined ? undefined : log.usedBytes / Math.max(1, held);
}

export function isFull({ usedBytes, capacityBytes, keptAfter }: LogMeasure): boolean {
  if (usedBytes === undefined || capacityBytes === undefined) return keptAfter !== undefined;
  return usedBytes >= capacityBytes * (1 - SWING);
}

function secondsThatFit(log: LogMeasure): number | undefined {
  const { capacityBytes, usedBytes } = log;
  const rate = bytesPerSecond(log);
  if (capacityBytes === undefined || usedBytes === undefined || rate === undefined)
    return isFull(log) ? heldSeconds(log) : undefined;
  const isSteady = log.kind === "oplog" && isFull(log) && usedBytes <= capacityBytes * (1 + SWING);
  return isSteady ? heldSeconds(log) : Math.floor(capacityBytes / rate);
}

/** How long a write that is made now will stay in the log, if writes go on at their mean rate. It may be `Infinity`. */
export function expectedSeconds(log: LogMeasure): number | undefined {
  const fitting = secondsThatFit(log);
  if (fitting === undefined) return undefined;
  return log.kind === "oplog"
    ? Math.max(fitting, log.retentionSeconds ?? 0)
    : Math.min(fitting, log.retentionSeconds ?? Infinity);
}

/** Seconds and increment, or file and offset. */
function partsOf(position: Position): [string, number] {
  const colon = position.lastIndexOf(":");
  return [position.slice(0, colon), Number(position.slice(colon + 1))];
}

/** The index of a checkpoint's file, or -1. */
export function fileIndex({ files = [] }: Pick<LogMeasure, "files">, { position }: LogPlace): number {
  const [name] = partsOf(position);
  return files.findIndex((file) => file.name === name);
}

/** Whether the log still reaches back to a checkpoint. Of another server's file and offset, nothing can be said. */
export function reaches(log: LogMeasure, checkpoint: LogPlace): boolean | undefined {
  if (log.kind === "binlog")
    return checkpoint.server && checkpoint.server !== log.server ? undefined : fileIndex(log, checkpoint) >= 0;
  if (log.keptAfter === undefined) return true;
  const [[seconds, increment], [oldest, itsIncrement]] = [partsOf(checkpoint.position), partsOf(log.keptAfter)];
  return (Number(seconds) - Number(oldest) || increment - itsIncrement) >= 0;
}

function binlogHeadroom(log: LogMeasure, checkpoint: LogPlace): number {
  const { files = [], lastTime, retentionSeconds = Infinity, capacityBytes = Infinity } = log;
  const index = fileIndex(log, checkpoint);
  // A file's age counts from when the next was begun. If that was not measured, an earlier time errs on the safe side.
  const closed = files[index + 1] && files.slice(0, index + 2).findLast(({ firstTime }) => firstTime)?.firstTime;
  const bytesSince = files.slice(index).reduce((sum, { bytes }) => sum + bytes, 0);
  const untilOld = retentionSeconds - (lastTime - (closed ?? lastTime)) / 1000;
  return Math.min(untilOld, (capacityBytes - bytesSince) / (bytesPerSecond(log) || 1));
}

function headroomIn(log: LogMeasure, checkpoint: LogPlace): number | undefined {
  const isHeld = reaches(log, checkpoint);
  if (!isHeld) return isHeld === false ? 0 : undefined;
  if (log.kind === "binlog") return binlogHeadroom(log, checkpoint);
  const window = expectedSeconds(log);
  const age = log.lastTime / 1000 - Number(partsOf(checkpoint.position)[0]);
  return window === undefined ? undefined : window - Math.max(0, age);
}

/**
 * How much longer a checkpoint could stand still before some log drops it: 0 if it is gone or may go at any moment,
 * `Infinity` if nothing is ever dropped, and `undefined` if this user cannot see enough to tell.
 */
export function headroomSeconds(logs: LogMeasure[], checkpoint: LogPlace): number | undefined {
  const known = logs.map((log) => headroomIn(log, checkpoint)).filter((seconds) => seconds !== undefined);
  return known.length > 0 ? Math.max(0, Math.floor(Math.min(...known))) : undefined;
}
