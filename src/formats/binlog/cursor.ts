import { TailraceError } from "../../change/errors.js";

/** Bytes that no server would have written. Whoever knows the position adds it. */
export function damaged(cause: string): TailraceError {
  return new TailraceError(
    "stopped",
    `The binlog is damaged: ${cause}.`,
    "Read an undamaged copy of this file, or begin again from a new copy of the data.",
  );
}

/** Reads the little-endian fields of a binlog, and never past `end`. */
export class Cursor {
  constructor(
    readonly bytes: Buffer,
    public at = 0,
    readonly end = bytes.length,
  ) {}

  get left(): number {
    return this.end - this.at;
  }

  /** Returns where the skipped bytes start. */
  skip(length: number): number {
    const start = this.at;
    if (!(length >= 0 && length <= this.end - start)) throw damaged("a field runs past the end of its event");
    this.at += length;
    return start;
  }

  byte(): number {
    return this.bytes[this.skip(1)] as number;
  }

  /** Of one to six bytes. */
  uint(size: number): number {
    const { bytes } = this;
    const start = this.skip(size);
    let value = 0;
    for (let at = start + size - 1; at >= start; at--) value = value * 256 + (bytes[at] as number);
    return value;
  }

  uint64(): bigint {
    return this.bytes.readBigUInt64LE(this.skip(8));
  }

  /** The protocol's length-encoded integer. */
  packed(): number {
    const first = this.byte();
    if (first < 251) return first;
    if (first === 252 || first === 253) return this.uint(first - 250);
    if (first === 254) return Number(this.uint64());
    throw damaged("a length is not a number");
  }

  take(length: number): Buffer {
    return this.bytes.subarray(this.skip(length), this.at);
  }

  /** A cursor over the next bytes alone. */
  part(length: number): Cursor {
    return new Cursor(this.bytes, this.skip(length), this.at);
  }

  rest(): Buffer {
    return this.take(this.left);
  }

  /** Names are in UTF-8 throughout the log. */
  text(length = this.left): string {
    return this.bytes.toString("utf8", this.skip(length), this.at);
  }
}

export function packedBytes(value: number): Buffer {
  if (value < 251) return Buffer.of(value);
  const bytes = Buffer.alloc(9);
  bytes.writeBigUInt64LE(BigInt(value), 1);
  const [mark, size] = value < 2 ** 16 ? [252, 3] : value < 2 ** 24 ? [253, 4] : [254, 9];
  bytes[0] = mark;
  return bytes.subarray(0, size);
}
