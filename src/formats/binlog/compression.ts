import { inflateRawSync, inflateSync } from "node:zlib";
import { Decompress } from "fzstd";
import { messageOf } from "../../change/errors.js";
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
  const claimed = fields.get(PayloadField.unpackedSize);
  let size = 0;
  for (const block of compression === ZSTD ? zstdBlocks(cursor) : [cursor.rest()]) {
    size += block.length;
    if (claimed && size > claimed) break;
    splitter.push(block);
    for (let bytes = splitter.next(); bytes; bytes = splitter.next()) {
      if (bytes[4] === EventType.transactionPayload) throw damaged("a compressed transaction holds another");
      yield new Event(bytes, event.format, false);
    }
  }
  if (splitter.pending || (claimed && size !== claimed)) {
    throw damaged("a compressed transaction is not as long as it claims");
  }
}

/** That of level 22, the highest. */
const MAX_WINDOW = 2 ** 27;

/** fzstd allocates whatever a frame asks for, and unpacks all that it is given at once. So it gets checked pieces. */
function* zstdBlocks(cursor: Cursor): Generator<Buffer> {
  while (cursor.left) {
    const blocks: Buffer[] = [];
    const stream = new Decompress((data) => blocks.push(Buffer.from(data)));
    let start = cursor.at;
    const hasChecksum = skipFrameHeader(cursor);
    for (let isLast = false; !isLast; start = cursor.at) {
      const header = cursor.uint(3);
      isLast = (header & 1) === 1;
      if (header >> 3 > 2 ** 17) throw damaged("a compressed block is too large");
      const isRun = (header & 6) === 2;
      cursor.skip((isRun ? 1 : header >> 3) + (isLast && hasChecksum ? 4 : 0));
      unpacking(() => stream.push(cursor.bytes.subarray(start, cursor.at), isLast));
      yield* blocks.splice(0);
    }
  }
}

/** Returns whether the frame ends in a checksum. RFC 8878, 3.1.1.1. */
function skipFrameHeader(cursor: Cursor): boolean {
  if (cursor.uint(4) !== 0xfd2fb528) throw damaged("a compressed transaction is not zstd");
  const flags = cursor.byte();
  const isOneSegment = (flags & 0x20) !== 0;
  let window = isOneSegment ? 0 : 2 ** (10 + (cursor.byte() >> 3));
  cursor.skip((1 << (flags & 3)) >> 1);
  const width = flags >> 6 ? 1 << (flags >> 6) : Number(isOneSegment);
  const content = width === 8 ? Number(cursor.uint64()) : width && cursor.uint(width);
  if (isOneSegment) window = content;
  if (window > MAX_WINDOW) throw damaged(`a compressed transaction asks for ${window} bytes of memory`);
  return (flags & 4) !== 0;
}
