import { TailraceError } from "./errors.js";
import { parseDuration } from "./units.js";

/** A place in a log, as its engine spells it. Only the source can order two of them. */
export type Position = string;

/** A point between two transactions, from which a source can go on. It is stored in checkpoints. */
export interface Bookmark {
  /** Everything up to and including this position lies before the point. */
  position: Position;
  /** Lets the source recognise its own entry at `position`. Absent in a point that the user named. */
  proof?: string;
  /** For a point named by a time finer than positions are: what came before this instant also lies before it. */
  time?: number;
  /** For a binlog with GTIDs: all the transactions before the point. */
  gtids?: string;
  /** For a binlog: the server whose files `position` speaks of. */
  server?: string;
  /** `gtids` alone says where the point is, and `position` is only near it. */
  byGtid?: boolean;
  /** Where to find XA transactions that were prepared before the point and not yet decided, by their ids. */
  prepared?: Record<string, Position>;
  /** For a sharded cluster: where each shard's oplog goes on, and what was under way across them. */
  cluster?: string;
  /** For a point reached by change stream: what shows that a source is the same one, and what was under way. */
  stream?: string;
  /** For raw entries: how many after the point have been given. */
  passed?: number;
}

/** A position as the user gave it. */
export type PositionSpec =
  { kind: "earliest" } | { kind: "now" } | { kind: "time"; time: number } | { kind: "native"; text: string };

export const POSITION_FORMS =
  "SECONDS:INCREMENT, FILE:OFFSET, a GTID set, an ISO time such as 2026-03-01T09:30:00Z, 40m-ago, earliest or now";

const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d{1,3})?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/i;

export function parsePosition(input: string, now: number = Date.now()): PositionSpec {
  const text = input.trim();
  if (text === "earliest" || text === "now") return { kind: text };
  if (text.endsWith("-ago")) return { kind: "time", time: now - parseDuration(text.slice(0, -4)) };
  const [, day, clock, zone] = ISO_TIME.exec(text) ?? [];
  if (!day) return { kind: "native", text };
  if (!zone) {
    throw new TailraceError(
      "usage",
      `The time "${text}" has no time zone, so it could mean several instants.`,
      `End it with Z for UTC, or with an offset: ${day}T${clock ?? "00:00:00"}Z.`,
    );
  }
  const time = Date.parse(`${day}T${clock}${zone.toUpperCase()}`);
  // Date.parse turns 30 February into a day of March.
  if (Number.isNaN(time) || !new Date(day).toISOString().startsWith(day)) {
    throw new TailraceError("usage", `"${text}" is not a real time.`, `Give ${POSITION_FORMS}.`);
  }
  return { kind: "time", time };
}
