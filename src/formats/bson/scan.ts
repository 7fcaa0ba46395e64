/** Reads BSON in place, by offset. The bytes must be well formed: a server sent them, or `validate` passed them. */

export const Type = {
  double: 0x01,
  string: 0x02,
  document: 0x03,
  array: 0x04,
  binary: 0x05,
  undefined: 0x06,
  objectId: 0x07,
  boolean: 0x08,
  date: 0x09,
  null: 0x0a,
  regex: 0x0b,
  dbPointer: 0x0c,
  code: 0x0d,
  symbol: 0x0e,
  codeWithScope: 0x0f,
  int32: 0x10,
  timestamp: 0x11,
  int64: 0x12,
  decimal: 0x13,
  /** Not BSON: JSON text carried through a patch untouched. Laid out as a string, and never sent or stored. */
  verbatim: 0x7e,
  maxKey: 0x7f,
  minKey: 0xff,
} as const;

/** The largest document that a server stores. */
export const MAX_DOCUMENT_BYTES = 16 * 1024 * 1024;

function cStringEnd(bytes: Buffer, start: number): number {
  let at = start;
  // Names are short, so a loop beats the call into `indexOf`.
  while (bytes[at]) at++;
  return at;
}

function int32At(bytes: Buffer, at: number): number {
  return (
    (bytes[at] as number) |
    ((bytes[at + 1] as number) << 8) |
    ((bytes[at + 2] as number) << 16) |
    ((bytes[at + 3] as number) << 24)
  );
}

/** The offset after the value that begins at `start`, or -1 for a type that BSON does not have. */
function valueEnd(bytes: Buffer, type: number, start: number): number {
  switch (type) {
    case Type.string:
    case Type.code:
    case Type.symbol:
    case Type.verbatim:
      return start + 4 + int32At(bytes, start);
    case Type.document:
    case Type.array:
    case Type.codeWithScope:
      return start + int32At(bytes, start);
    case Type.int32:
      return start + 4;
    case Type.double:
    case Type.date:
    case Type.timestamp:
    case Type.int64:
      return start + 8;
    case Type.objectId:
      return start + 12;
    case Type.decimal:
      return start + 16;
    case Type.binary:
      return start + 5 + int32At(bytes, start);
    case Type.boolean:
      return start + 1;
    case Type.null:
    case Type.undefined:
    case Type.minKey:
    case Type.maxKey:
      return start;
    case Type.regex:
      return cStringEnd(bytes, cStringEnd(bytes, start) + 1) + 1;
    case Type.dbPointer:
      return start + 16 + int32At(bytes, start);
    default:
      return -1;
  }
}

const RECENT_NAMES: string[] = new Array(1024).fill("");
const LONGEST_RECENT_NAME = 64;

/** Names repeat, and finding one again costs a fraction of decoding it. Nothing for one that is long or not ASCII. */
function recentName(bytes: Buffer, start: number, end: number): string | undefined {
  if (end - start > LONGEST_RECENT_NAME) return undefined;
  let slot = 0;
  for (let at = start; at < end; at++) {
    const code = bytes[at] as number;
    if (code > 0x7f) return undefined;
    slot = (slot * 31 + code) & (RECENT_NAMES.length - 1);
  }
  const known = RECENT_NAMES[slot] as string;
  let isSame = known.length === end - start;
  for (let at = start; isSame && at < end; at++) isSame = known.charCodeAt(at - start) === bytes[at];
  if (!isSame) RECENT_NAMES[slot] = bytes.toString("latin1", start, end);
  return RECENT_NAMES[slot];
}

/** A cursor over one document's fields. After `next()` it stands on a field, and its methods read that field. */
export class Field {
  type = 0;
  /** The offset of the field's type byte. */
  head = 0;
  /** The offsets of the value, and of the byte after it. */
  start = 0;
  end: number;

  constructor(
    readonly bytes: Buffer,
    documentStart = 0,
  ) {
    this.end = documentStart + 4;
  }

  next(): boolean {
    const type = this.bytes[this.end];
    if (!type) return false;
    this.type = type;
    this.head = this.end;
    this.start = cStringEnd(this.bytes, this.head + 1) + 1;
    this.end = valueEnd(this.bytes, type, this.start);
    return true;
  }

  /** Moves on to the next field with this ASCII name. */
  seek(name: string): this | undefined {
    while (this.next()) if (this.is(name)) return this;
    return undefined;
  }

  /** Compares the name with an ASCII one, without decoding it. */
  is(name: string): boolean {
    if (this.start - this.head - 2 !== name.length) return false;
    for (let i = 0; i < name.length; i++) if (this.bytes[this.head + 1 + i] !== name.charCodeAt(i)) return false;
    return true;
  }

  get name(): string {
    const { bytes, head, start } = this;
    return recentName(bytes, head + 1, start - 1) ?? bytes.toString("utf8", head + 1, start - 1);
  }

  /** The name with a character for each byte, so that names which are not valid UTF-8 stay distinct. */
  get rawName(): string {
    const { bytes, head, start } = this;
    return recentName(bytes, head + 1, start - 1) ?? bytes.toString("latin1", head + 1, start - 1);
  }

  /** A cursor of its own that stays on this field. */
  clone(): Field {
    const copy = new Field(this.bytes);
    copy.type = this.type;
    copy.head = this.head;
    copy.start = this.start;
    copy.end = this.end;
    return copy;
  }

  /** A cursor over the fields of this document or array. */
  children(): Field {
    return new Field(this.bytes, this.start);
  }

  /** The value's bytes. For a document or an array, they are a document in their own right. */
  value(): Buffer {
    return this.bytes.subarray(this.start, this.end);
  }

  /** The whole field: type, name and value. */
  element(): Buffer {
    return this.bytes.subarray(this.head, this.end);
  }

  string(): string | undefined {
    return this.type === Type.string ? this.bytes.toString("utf8", this.start + 4, this.end - 1) : undefined;
  }

  document(): Buffer | undefined {
    return this.type === Type.document ? this.value() : undefined;
  }

  /** For counts and flags, whose numeric type varies. Not for users' values: a large 64-bit integer is rounded. */
  number(): number | undefined {
    if (this.type === Type.int32) return int32At(this.bytes, this.start);
    if (this.type === Type.double) return this.bytes.readDoubleLE(this.start);
    if (this.type === Type.boolean) return this.bytes[this.start];
    if (this.type !== Type.int64 && this.type !== Type.date) return undefined;
    return int32At(this.bytes, this.start + 4) * 2 ** 32 + (int32At(this.bytes, this.start) >>> 0);
  }

  /** Seconds × 2³² + increment. */
  timestamp(): bigint | undefined {
    return this.type === Type.timestamp ? this.bytes.readBigUInt64LE(this.start) : undefined;
  }

  binary(): Buffer | undefined {
    return this.type === Type.binary ? this.bytes.subarray(this.start + 5, this.end) : undefined;
  }
}

/** The first field at a path of ASCII names. */
export function find(document: Buffer, name: string, ...deeper: string[]): Field | undefined {
  let field = new Field(document).seek(name);
  for (const next of deeper) field = field?.type === Type.document ? field.children().seek(next) : undefined;
  return field;
}

/** Every field of a document, each with a cursor of its own. Hot loops use one `Field` instead. */
export function fieldsOf(document: Buffer): Field[] {
  const fields: Field[] = [];
  for (const field = new Field(document); field.next(); ) fields.push(field.clone());
  return fields;
}
