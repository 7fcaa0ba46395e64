import { Event, EventType, type Format, HEADER_SIZE } from "../../../formats/binlog/event.js";
import { isBegin } from "../../../formats/binlog/events/query.js";
import { roleOf } from "../../binlog/kinds.js";

/** Where the event at `at` ends, or 0 if `bytes` do not hold all of it. */
function endOf(bytes: Buffer, at: number): number {
  const size = at + HEADER_SIZE <= bytes.length ? bytes.readUInt32LE(at + 9) : 0;
  return size >= HEADER_SIZE && at + size <= bytes.length ? at + size : 0;
}

/**
 * The end of the transaction at `start`, if it only changes rows and commits, so that nothing later depends on it.
 * A whole event must follow, since a file's last one tells how it ends.
 */
export function endOfPlainTransaction(bytes: Buffer, start: number, format: Format): number | undefined {
  let at = endOf(bytes, start);
  for (let end = at && endOf(bytes, at); end > 0; at = end, end = endOf(bytes, at)) {
    const type = bytes[at + 4] as number;
    if (type === EventType.xid) return endOf(bytes, end) > 0 ? end : undefined;
    const role = roleOf(type);
    if (role === "rows" || role === "note" || type === EventType.tableMap) continue;
    if (type !== EventType.query || !isBegin(new Event(bytes.subarray(at, end), format))) break;
  }
  return undefined;
}
