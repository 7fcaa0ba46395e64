// Makes logged events fit for a BINLOG statement.
import { inflateMariadb } from "../binlog/compression.js";
import { CHECKSUM_SIZE, checksumOf, Event, EventType, HEADER_SIZE } from "../binlog/event.js";
import { RowsFlag } from "../binlog/rows/rows-event.js";
import { tableIdSize } from "../binlog/rows/table-map.js";
import { type Bytes, END } from "./text.js";

/** A new event of these parts, the first of which has the header. `change` runs before the checksum is made. */
function rebuilt({ format }: Event, parts: Buffer[], change?: (bytes: Buffer) => void): Event {
  const bytes = Buffer.concat([...parts, Buffer.alloc(format.hasChecksums ? CHECKSUM_SIZE : 0)]);
  bytes.writeUInt32LE(bytes.length, 9);
  change?.(bytes);
  if (format.hasChecksums) bytes.writeUInt32LE(checksumOf(bytes), bytes.length - CHECKSUM_SIZE);
  return new Event(bytes, format);
}

const unsealed = (event: Event): Buffer => event.bytes.subarray(0, event.bodyEnd);

/** A server takes neither MariaDB's compressed rows, nor an event that lacks its checksum as in MySQL's. */
export function uncompressed(event: Event): Event {
  const { type, format } = event;
  if (type < EventType.compressedWriteRowsV1)
    return event.hasChecksum === format.hasChecksums ? event : rebuilt(event, [unsealed(event)]);
  const isV2 = type >= EventType.compressedWriteRows;
  const step = type - (isV2 ? EventType.compressedWriteRows : EventType.compressedWriteRowsV1);
  const cursor = event.cursor();
  cursor.skip(tableIdSize(format) + 2);
  if (isV2) cursor.skip(cursor.uint(2) - 2);
  cursor.skip(Math.ceil(cursor.packed() / 8) * (step === 1 ? 2 : 1));
  return rebuilt(event, [event.bytes.subarray(0, cursor.at), inflateMariadb(cursor)], (bytes) => {
    bytes[4] = (isV2 ? EventType.writeRows : EventType.writeRowsV1) + step;
  });
}

/** Rows that end their statement, so that the server lets go of its tables. */
export function asLast(rows: Event): Event {
  const at = HEADER_SIZE + tableIdSize(rows.format);
  const flags = rows.bytes.readUInt8(at);
  if (flags & RowsFlag.statementEnd) return rows;
  return rebuilt(rows, [unsealed(rows)], (bytes) => bytes.writeUInt8(flags | RowsFlag.statementEnd, at));
}

export function binlogStatement(events: Buffer[]): Bytes {
  let text = "BINLOG '\n";
  for (const event of events) {
    const encoded = event.toString("base64");
    for (let at = 0; at < encoded.length; at += 76) text += `${encoded.slice(at, at + 76)}\n`;
  }
  return `${text}'${END}`;
}
