import { TailraceError } from "../../change/errors.js";
import { type Bookmark, POSITION_FORMS, type Position, type PositionSpec } from "../../change/position.js";

/** An oplog timestamp is seconds × 2³² + increment. As a position it is `SECONDS:INCREMENT`. */

const LAST_INCREMENT = 2n ** 32n - 1n;

export const BEFORE_ALL: Bookmark = { position: "-1:4294967295" };
export const AFTER_ALL: Bookmark = { position: "4294967295:4294967295" };

export function toPosition(ts: bigint): Position {
  return `${ts >> 32n}:${ts & LAST_INCREMENT}`;
}

/** For one that was stored, before it is given to `toTimestamp`. */
export function isPosition(value: unknown): boolean {
  return typeof value === "string" && /^-?\d{1,10}:\d{1,10}$/.test(value);
}

export function toTimestamp(position: Position): bigint {
  const [seconds = "", increment = ""] = position.split(":");
  return (BigInt(seconds) << 32n) + BigInt(increment);
}

export function secondsOf(ts: bigint): number {
  return Number(ts >> 32n);
}

export function comparePositions(a: Position, b: Position): number {
  return Math.sign(Number(toTimestamp(a) - toTimestamp(b)));
}

/** A position with its time, for messages. */
export function describePosition(ts: bigint): string {
  return `${toPosition(ts)} (${new Date(secondsOf(ts) * 1000).toISOString().replace(".000", "")})`;
}

/** The point just before or after a position or a time. */
export function locateFixed(spec: PositionSpec & { kind: "time" | "native" }, side: "before" | "after"): Bookmark {
  if (spec.kind === "time") {
    if (spec.time < 0) return BEFORE_ALL;
    const second = BigInt(Math.floor(spec.time / 1000)) << 32n;
    if (side === "after") return { position: toPosition(second + LAST_INCREMENT) };
    return { position: toPosition(second - 1n), ...(spec.time % 1000 ? { time: spec.time } : {}) };
  }
  const parts = /^(\d{1,10}):(\d{1,10})$/.exec(spec.text)?.slice(1);
  if (!parts || parts.some((part) => BigInt(part) > LAST_INCREMENT)) {
    throw new TailraceError("usage", `"${spec.text}" is not a position in an oplog.`, `Give ${POSITION_FORMS}.`);
  }
  return { position: toPosition(toTimestamp(spec.text) - (side === "before" ? 1n : 0n)) };
}

/** A test of whether an entry lies after a point. */
export function after(point: Bookmark): (entry: { ts: bigint; time: number }) => boolean {
  const ts = toTimestamp(point.position);
  const { time } = point;
  if (time === undefined) return (entry) => entry.ts > ts;
  return (entry) => entry.ts > ts && (entry.time >= time || secondsOf(entry.ts) > time / 1000);
}

const inOrder = (times: bigint[]): bigint[] => times.toSorted((a, b) => Number(a - b));
export const earliest = (times: bigint[]): bigint => inOrder(times)[0] ?? 0n;
export const latest = (times: bigint[]): bigint => inOrder(times).at(-1) ?? 0n;
