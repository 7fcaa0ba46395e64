import { inflateRawSync, inflateSync } from "node:zlib";
import { Decompress } from "fzstd";
import { messageOf, TailraceError } from "../../change/errors.js";
import { type Cursor, damaged } from "./cursor.js";
import { Event, EventType, MAX_EVENT_SIZE } from "./event.js";
import { EventSplitter } from "./framing.js";

/** MariaDB's compressed text, in events and in cells: a byte that ends in the size of the length, the length, zlib. */
export function inflateMariadb(cursor: Cursor, isRaw = false): Buffer {
  const header = cursor.byte();
  const width = header & 7;
  if ((header & 0xf0) !== 0x80 || width < 1 || width > 4) throw damaged("compressed data has an unknown header");
  const size = cursor.take(width).readUIntBE(0, width);
  if (size > MAX_EVENT_SIZE) throw damaged(`compressed data claims to hold ${size} bytes`);
  const packed = cursor.rest();
  const inflate = isRaw ? inflateRawSync : inflateSync;
  const bytes = unpacking(() => inflate(packed, { maxOutputLength: size || 1 }));
  if (bytes.length !== size) throw damaged("compressed data is not as long as it claims");
  return bytes;
}

function unpacking<T>(unpack: () => T): T {
  try {
    return unpack();
  } catch (error) {
    throw damaged(`compressed data cannot be unpacked (${messageOf(error)})`);
  }
}

const PayloadField = { end: 0, compression: 2, unpackedSize: 3 };
const ZSTD = 0;
const UNCOMPRESSED = 255;

/** The events inside a `transactionPayload`, unpacked a block at a time. They have no offsets of their own. */
export function* payloadEvents(event: Event): Generator<Event> {
  const cursor = event.cursor();
  const fields = new Map<number, number>();
  for (let field = cursor.packed(); field !== PayloadField.end; field = cursor.packed()) {
    const value = cursor.part(cursor.packed());
    if (field <= PayloadField.unpackedSize) fields.set(field, value.packed());
  }
  const compression = fields.get(PayloadField.compression);
  if (compression !== ZSTD && compression !== UNCOMPRESSED) throw damaged("a transaction has an unknown compression");
  const splitter = new EventSplitter();
  const claimed = compression === ZSTD ? fields.get(PayloadField.unpackedSize) : cursor.left;
  if (!claimed) throw damaged("a compressed transaction does not say how long it is");
  let size = 0;
  for (const block of compression === ZSTD ? zstdBlocks(cursor, claimed) : [cursor.rest()]) {
    size += block.length;
    if (size > claimed) break;
    splitter.push(block);
    for (let bytes = splitter.next(); bytes; bytes = splitter.next()) {
      if (bytes[4] === EventType.transactionPayload) throw damaged("a compressed transaction holds another");
      yield new Event(bytes, event.format, false);
    }
  }
  if (splitter.pending || size !== claimed) {
    throw damaged("a compressed transaction is not as long as it claims");
  }
}

const ZSTD_MAGIC = 0xfd2fb528;
const MAX_BLOCK = 2 ** 17;
/** fzstd may misread a reference that reaches further back, and events in a payload have no checksum to show it. */
const MAX_REACH = 2 ** 25;

/** fzstd allocates whatever a frame asks for, and unpacks all that it is given at once. So it gets checked pieces. */
function* zstdBlocks(cursor: Cursor, unpackedSize: number): Generator<Buffer> {
  while (cursor.left) {
    const blocks: Buffer[] = [];
    const stream = new Decompress((data) => blocks.push(Buffer.from(data)));
    const { window, hasChecksum } = readFrameHeader(cursor);
    stream.push(frameHeader(Math.min(window, unpackedSize)));
    for (let isLast = false; !isLast; ) {
      const start = cursor.at;
      const header = cursor.uint(3);
      isLast = (header & 1) === 1;
      if (header >> 3 > MAX_BLOCK) throw damaged("a compressed block is too large");
      const isRun = (header & 6) === 2;
      cursor.skip(isRun ? 1 : header >> 3);
      unpacking(() => stream.push(cursor.bytes.subarray(start, cursor.at), isLast));
      yield* blocks.splice(0);
    }
    if (hasChecksum) cursor.skip(4);
  }
}

/** RFC 8878, 3.1.1.1. */
function readFrameHeader(cursor: Cursor): { window: number; hasChecksum: boolean } {
  if (cursor.uint(4) !== ZSTD_MAGIC) throw damaged("a compressed transaction is not zstd");
  const flags = cursor.byte();
  const isOneSegment = (flags & 0x20) !== 0;
  const scale = isOneSegment ? 0 : cursor.byte();
  // The dictionary, and the size.
  cursor.skip((1 << (flags & 3)) >> 1);
  cursor.skip(flags >> 6 ? 1 << (flags >> 6) : Number(isOneSegment));
  const window = isOneSegment ? Number.POSITIVE_INFINITY : 2 ** (7 + (scale >> 3)) * (8 + (scale & 7));
  return { window, hasChecksum: (flags & 4) !== 0 };
}

/** The server's own asks for megabytes even for one short row, and fzstd would clear and shift them all. */
function frameHeader(reach: number): Buffer {
  if (reach > MAX_REACH) {
    throw new TailraceError(
      "stopped",
      "A transaction of over 32 MiB is compressed at level 21 or 22, which Tailrace cannot unpack.",
      "Set binlog_transaction_compression_level_zstd to 20 or less on the source, and copy the data again.",
    );
  }
  const header = Buffer.alloc(6);
  header.writeUInt32LE(ZSTD_MAGIC);
  header[5] = Math.max(0, Math.ceil(Math.log2(reach)) - 10) << 3;
  return header;
}
