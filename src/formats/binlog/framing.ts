import { damaged } from "./cursor.js";
import { Event, EventType, type Format, HEADER_SIZE, MAX_EVENT_SIZE } from "./event.js";
import { initialFormat, parseFormat } from "./format.js";

/** The first four bytes of a file. */
export const BINLOG_MAGIC = Buffer.from("\xfebin", "latin1");
/** Those of a file that MySQL encrypted. MariaDB's begin as usual, and have a `startEncryption` event. */
export const ENCRYPTED_MAGIC = Buffer.from("\xfdbin", "latin1");

/** The size that the header at `at` gives its event. */
export function eventSize(bytes: Buffer, at = 0): number {
  const size = bytes.readUInt32LE(at + 9);
  if (size < HEADER_SIZE || size > MAX_EVENT_SIZE) throw damaged(`an event claims to be ${size} bytes long`);
  return size;
}

/** Cuts a stream of bytes into events. They point into the chunks, which must not be reused. */
export class EventSplitter {
  private chunks: Buffer[] = [];
  /** In the first chunk. */
  private at = 0;
  /** Bytes that were pushed and are in no event yet. At the end of a whole file there are none. */
  pending = 0;

  push(chunk: Buffer): void {
    if (chunk.length === 0) return;
    this.chunks.push(chunk);
    this.pending += chunk.length;
  }

  /** The bytes of the next event, once they are all there. */
  next(): Buffer | undefined {
    if (this.pending < HEADER_SIZE) return undefined;
    const size = eventSize(this.joined(HEADER_SIZE), this.at);
    if (this.pending < size) return undefined;
    const first = this.joined(size);
    const event = first.subarray(this.at, this.at + size);
    this.pending -= size;
    this.at += size;
    if (this.at === first.length) {
      this.chunks.shift();
      this.at = 0;
    }
    return event;
  }

  /** The first chunk, made to hold the next `size` bytes. Only those are copied. */
  private joined(size: number): Buffer {
    const first = this.chunks[0] as Buffer;
    if (first.length - this.at >= size) return first;
    const parts = [first.subarray(this.at)];
    let spare = first.length - this.at - size;
    while (spare < 0) {
      const chunk = this.chunks[parts.length] as Buffer;
      parts.push(chunk);
      spare += chunk.length;
    }
    const joined = Buffer.concat(parts, size);
    const rest = spare ? [(parts.at(-1) as Buffer).subarray(-spare)] : [];
    this.chunks = [joined, ...rest, ...this.chunks.slice(parts.length)];
    this.at = 0;
    return joined;
  }
}

/** Makes events of whole events' bytes, in the log's order: follows format descriptions and verifies checksums. */
export class EventReader {
  constructor(
    public format: Format = initialFormat(),
    private readonly verifies = true,
  ) {}

  read(bytes: Buffer, isVerified = false): Event {
    if (bytes.length < HEADER_SIZE || eventSize(bytes) !== bytes.length) {
      throw damaged("an event is not as long as its header says");
    }
    const format = bytes[4] === EventType.formatDescription ? parseFormat(bytes) : this.format;
    const event = new Event(bytes, format);
    if (this.verifies && !isVerified) event.verifyChecksum();
    this.format = format;
    return event;
  }
}
