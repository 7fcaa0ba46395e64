import { type Field, fieldsOf, Type } from "./scan.js";

/** Below this size, a call into the runtime costs more than a loop. */
const SHORT = 64;

/** Appends BSON to a buffer that grows. */
export class Writer {
  private bytes: Buffer;
  length = 0;

  constructor(capacity = 256) {
    this.bytes = Buffer.allocUnsafe(capacity);
  }

  private reserve(count: number): void {
    if (this.length + count <= this.bytes.length) return;
    const larger = Buffer.allocUnsafe(Math.max(this.bytes.length * 2, this.length + count));
    this.bytes.copy(larger, 0, 0, this.length);
    this.bytes = larger;
  }

  byte(value: number): this {
    this.reserve(1);
    this.bytes[this.length++] = value;
    return this;
  }

  int32(value: number): this {
    this.reserve(4);
    this.length = this.bytes.writeInt32LE(value, this.length);
    return this;
  }

  copy(source: Buffer, start = 0, end = source.length): this {
    this.reserve(end - start);
    if (end - start < SHORT) for (let at = start; at < end; at++) this.bytes[this.length++] = source[at] as number;
    else this.length += source.copy(this.bytes, this.length, start, end);
    return this;
  }

  /** For any other text, writes nothing and returns false. */
  private shortAscii(text: string): boolean {
    if (text.length >= SHORT) return false;
    this.reserve(text.length);
    const { bytes, length } = this;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code > 0x7f) return false;
      bytes[length + at] = code;
    }
    this.length = length + text.length;
    return true;
  }

  private cString(text: string, encoding: "utf8" | "latin1"): this {
    if (this.shortAscii(text)) return this.byte(0);
    this.reserve(Buffer.byteLength(text, encoding));
    this.length += this.bytes.write(text, this.length, encoding);
    return this.byte(0);
  }

  /** Begins a field; its value comes next. A `Field.rawName` is written as `latin1`. */
  head(type: number, name: string, encoding: "utf8" | "latin1" = "utf8"): this {
    return this.byte(type).cString(name, encoding);
  }

  /** Writes a string value. */
  string(text: string): this {
    const mark = this.open();
    this.cString(text, "utf8").bytes.writeInt32LE(this.length - mark - 4, mark);
    return this;
  }

  /** Copies a whole field. */
  field(field: Field): this {
    return this.copy(field.bytes, field.head, field.end);
  }

  /** Begins a document or an array, and returns the mark that `close` takes. */
  open(): number {
    return this.int32(0).length - 4;
  }

  close(mark: number): this {
    this.byte(0).bytes.writeInt32LE(this.length - mark, mark);
    return this;
  }

  finish(): Buffer {
    return this.bytes.subarray(0, this.length);
  }
}

/** What `build` takes: a `Buffer` is a document, a number a 32-bit integer, and `undefined` leaves the field out. */
export type Buildable = Buffer | Field | string | number | boolean | undefined | Buildable[];

function writeField(out: Writer, name: string, value: Buildable): void {
  if (value === undefined) return;
  if (typeof value === "string") out.head(Type.string, name).string(value);
  else if (typeof value === "number") out.head(Type.int32, name).int32(value);
  else if (typeof value === "boolean") out.head(Type.boolean, name).byte(value ? 1 : 0);
  else if (Buffer.isBuffer(value)) out.head(Type.document, name).copy(value);
  else if (Array.isArray(value)) {
    const mark = out.head(Type.array, name).open();
    for (const [index, item] of value.entries()) writeField(out, String(index), item);
    out.close(mark);
  } else out.head(value.type, name).copy(value.bytes, value.start, value.end);
}

/** A document of the given fields. The names are the program's own; users' data goes in as bytes. */
export function build(fields: Record<string, Buildable>): Buffer {
  return amend(EMPTY_DOCUMENT, fields);
}

/** A copy of the document with these fields set, in place or at the end, or removed where `undefined`. */
export function amend(document: Buffer, changes: Record<string, Buildable>): Buffer {
  const out = new Writer(document.length + 64);
  const mark = out.open();
  const remaining = new Map(Object.entries(changes));
  for (const field of fieldsOf(document)) {
    const name = field.name;
    if (remaining.has(name)) writeField(out, name, remaining.get(name));
    else out.field(field);
    remaining.delete(name);
  }
  for (const [name, value] of remaining) writeField(out, name, value);
  return out.close(mark).finish();
}

export const EMPTY_DOCUMENT: Buffer = Buffer.from([5, 0, 0, 0, 0]);
