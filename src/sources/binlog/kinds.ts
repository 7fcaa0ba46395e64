import { type Event, EventType } from "../../formats/binlog/event.js";
import { followsRestart } from "../../formats/binlog/format.js";
import { isRowsEvent } from "../../formats/binlog/rows/rows-event.js";
import type { PlacedEvent } from "./log.js";

/**
 * What an event means for the transaction around it. `context` prepares a statement or its rows, a `note` is part of
 * a transaction and changes nothing, and `between` belongs to none.
 */
export type Role = "gtid" | "query" | "context" | "rows" | "commit" | "payload" | "note" | "between";

// biome-ignore format: a table
const TYPES: Record<Exclude<Role, "rows">, (keyof typeof EventType)[]> = {
  gtid: ["gtid", "anonymousGtid", "taggedGtid", "mariadbGtid"],
  query: ["query", "compressedQuery", "executeLoadQuery"],
  context: ["tableMap", "intvar", "rand", "userVar", "beginLoadQuery", "appendBlock", "deleteFile"],
  commit: ["xid", "xaPrepare"],
  payload: ["transactionPayload"],
  note: ["rowsQuery", "annotateRows", "transactionContext", "viewChange"],
  between: [
    "formatDescription", "rotate", "stop", "heartbeat", "heartbeatV2", "previousGtids", "gtidList",
    "binlogCheckpoint", "startEncryption", "ignorable",
  ],
};

const ROLES = Array.from({ length: 256 }, (_, type): Role | undefined => (isRowsEvent(type) ? "rows" : undefined));
for (const [role, names] of Object.entries(TYPES)) for (const name of names) ROLES[EventType[name]] = role as Role;

/** Nothing for an incident, and for a type that is not known. */
export function roleOf(type: number): Role | undefined {
  return ROLES[type];
}

export function isHeartbeat({ type }: Event): boolean {
  return type === EventType.heartbeat || type === EventType.heartbeatV2;
}

/** Whether this begins the first file after its server started. */
export function isRestart({ event, start, end }: PlacedEvent): boolean {
  return event.type === EventType.formatDescription && start < end && followsRestart(event.format);
}
