import type { SourceInspector } from "../../change/inspection.js";
import { bytesPerSecond, expectedSeconds, heldSeconds, isFull, type LogMeasure } from "../../change/window.js";

/** Writes are never as even as their mean. */
const SPARE = 1.25;

/** The log that would lose a reader first. */
export function shortest(logs: LogMeasure[]): LogMeasure {
  const seconds = (log: LogMeasure): number => expectedSeconds(log) ?? Infinity;
  return logs.reduce((least, log) => (seconds(log) < seconds(least) ? log : least));
}

/** The size that holds so long. A full oplog may use a little less than its capacity, and is scaled by that. */
export function bytesFor(log: LogMeasure, seconds: number): number | undefined {
  const rate = bytesPerSecond(log);
  if (rate === undefined) return undefined;
  const byCapacity = log.kind === "oplog" && isFull(log) ? (log.capacityBytes ?? 0) / (heldSeconds(log) || 1) : 0;
  return Math.ceil(Math.max(rate, byCapacity) * seconds);
}

/** The commands that make a log keep so long, with some size to spare. */
export async function toKeep(
  inspector: SourceInspector,
  log: LogMeasure,
  seconds: number,
): Promise<{ bytes: number | undefined; commands: string[] }> {
  const bytes = bytesFor(log, seconds);
  return { bytes, commands: await inspector.enlarging(log, { seconds, bytes: bytes && Math.ceil(bytes * SPARE) }) };
}
