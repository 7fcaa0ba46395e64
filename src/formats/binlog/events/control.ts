import { type Cursor, damaged } from "../cursor.js";
import { type Event, EventType } from "../event.js";

export interface FileOffset {
  file: string;
  offset: number;
}

/** Where the log goes on. */
export function parseRotate(event: Event): FileOffset {
  const cursor = event.cursor();
  return { offset: Number(cursor.uint64()), file: cursor.text() };
}

/** How far the server has read, from `heartbeat` or `heartbeatV2`. The first has only 32 bits for the offset. */
export function parseHeartbeat(event: Event): FileOffset {
  const cursor = event.cursor();
  if (event.type === EventType.heartbeat) {
    // MariaDB puts an offset past 4 GB before the name.
    const isLong = event.format.isMariadb && event.nextOffset === 0 && cursor.left > 8 && event.body[7] === 0;
    return { offset: isLong ? Number(cursor.uint64()) : event.nextOffset, file: cursor.text() };
  }
  const found = { file: "", offset: event.nextOffset };
  while (cursor.left) {
    const field = cursor.packed();
    if (field === 0) break;
    const value = cursor.part(cursor.packed());
    if (field === 1) found.file = value.text();
    else if (field === 2) found.offset = value.packed();
  }
  return found;
}

export function parseXid(event: Event): bigint {
  return event.cursor().uint64();
}

/** `xid` is spelled as the server spells it in `XA COMMIT`: `X'6b',X'',1`. One phase means that this commits. */
export function parseXaPrepare(event: Event): { xid: string; isOnePhase: boolean } {
  const cursor = event.cursor();
  return { isOnePhase: cursor.byte() !== 0, xid: readXaId(cursor, 4) };
}

export function readXaId(cursor: Cursor, lengthSize: number): string {
  const [formatId, global, branch] = [cursor.uint(4), cursor.uint(lengthSize), cursor.uint(lengthSize)];
  if (global > 64 || branch > 64) throw damaged("the name of an XA transaction is too long");
  return `X'${cursor.take(global).toString("hex")}',X'${cursor.take(branch).toString("hex")}',${formatId}`;
}

/** The server says that changes may be missing from the log. */
export function parseIncident(event: Event): { code: number; message: string } {
  const cursor = event.cursor();
  return { code: cursor.uint(2), message: cursor.left ? cursor.text(cursor.byte()) : "" };
}

/** The oldest file that MariaDB needs to recover from a crash. */
export function parseBinlogCheckpoint(event: Event): string {
  const cursor = event.cursor();
  return cursor.text(cursor.uint(4));
}
