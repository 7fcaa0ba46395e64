import { meaninglessText } from "../charsets.js";
import { Cursor, damaged } from "../cursor.js";
import { decodeUtf8 } from "../text/decoders.js";
import { FieldType } from "./field-type.js";
import { decimalSize, decimalText, doubleText } from "./numbers.js";
import { packedTemporalText } from "./temporal.js";

// biome-ignore format: a table
const Type = {
  smallObject: 0, largeObject: 1, smallArray: 2, largeArray: 3, literal: 4, int16: 5, uint16: 6, int32: 7, uint32: 8,
  int64: 9, uint64: 10, double: 11, string: 12, opaque: 15,
} as const;

const LITERALS = ["null", "true", "false"];
/** The server stops at 100. */
const MAX_JSON_DEPTH = 128;

/** MySQL's binary JSON, as the server prints it. `point` follows a whole double: 5.7 has nothing there. */
export function jsonText(bytes: Buffer, start: number, end: number, point = ".0"): string {
  // What a NOT NULL column holds when it was given nothing.
  if (start === end) return "null";
  return new Printer(bytes, end - start, point).value(bytes[start] as number, start + 1, end, 0);
}

class Printer {
  /** `unread` counts down, because offsets that share their targets could make a small value print without end. */
  constructor(
    private readonly bytes: Buffer,
    private unread: number,
    private readonly point: string,
  ) {}

  private claim(at: number, size: number, end: number): number {
    this.unread -= size;
    if (at + size > end || this.unread < 0) throw damaged("a part of a JSON value lies outside it");
    return at;
  }

  value(type: number, at: number, end: number, depth: number): string {
    const { bytes } = this;
    if (type <= Type.largeArray) return this.container(type, at, end, depth + 1);
    if (type <= Type.uint32) return this.small(type, this.claim(at, type < Type.int32 ? 1 : 4, end), end);
    if (type === Type.int64) return String(bytes.readBigInt64LE(this.claim(at, 8, end)));
    if (type === Type.uint64) return String(bytes.readBigUInt64LE(this.claim(at, 8, end)));
    if (type === Type.double) {
      const text = doubleText(bytes.readDoubleLE(this.claim(at, 8, end)));
      return text.includes(".") || text.includes("e") ? text : text + this.point;
    }
    if (type !== Type.string && type !== Type.opaque) throw damaged(`a JSON value has the unknown type ${type}`);
    let start = type === Type.opaque ? at + 1 : at;
    let size = 0;
    for (let weight = 1, byte = 0x80; byte & 0x80; weight *= 128) {
      if (weight > 2 ** 28) throw damaged("a JSON string has an impossible length");
      byte = bytes[this.claim(start++, 1, end)] as number;
      size += (byte & 0x7f) * weight;
    }
    this.claim(start, size, end);
    if (type === Type.string) return this.quoted(start, start + size);
    return opaqueText(bytes[at] as number, new Cursor(bytes, start, start + size));
  }

  /** The types that an entry may hold in place of an offset. */
  private small(type: number, at: number, end: number): string {
    const size = type === Type.literal ? 1 : type < Type.int32 ? 2 : 4;
    if (at + size > end) throw damaged("a JSON value is cut short");
    if (type === Type.int16 || type === Type.int32) return String(this.bytes.readIntLE(at, size));
    const value = this.bytes.readUIntLE(at, size);
    const text = type === Type.literal ? LITERALS[value] : String(value);
    if (!text) throw damaged("a JSON literal is not null, true or false");
    return text;
  }

  private quoted(start: number, end: number): string {
    const text = decodeUtf8(this.bytes, start, end);
    if (text === undefined) throw meaninglessText(this.bytes.subarray(start, end), "utf8mb4", "A JSON string");
    return JSON.stringify(text);
  }

  /** A count, a size, an entry for each key, an entry for each value, and then what the entries point to. */
  private container(type: number, start: number, limit: number, depth: number): string {
    if (depth > MAX_JSON_DEPTH) throw damaged("a JSON value is nested too deeply");
    const { bytes } = this;
    const width = type & 1 ? 4 : 2;
    const count = bytes.readUIntLE(this.claim(start, 2 * width, limit), width);
    const end = Math.min(limit, start + bytes.readUIntLE(start + width, width));
    const keySize = type <= Type.largeObject ? width + 2 : 0;
    let key = this.claim(start + 2 * width, count * (keySize + 1 + width), end);
    let entry = key + count * keySize;
    let text = "";
    for (let i = 0; i < count; i++, key += keySize, entry += 1 + width) {
      if (i) text += ", ";
      if (keySize) {
        const size = bytes.readUInt16LE(key + width);
        const at = this.claim(start + bytes.readUIntLE(key, width), size, end);
        text += `${this.quoted(at, at + size)}: `;
      }
      const inner = bytes[entry] as number;
      const isInline = inner >= Type.literal && inner <= (width === 4 ? Type.uint32 : Type.uint16);
      text += isInline
        ? this.small(inner, entry + 1, end)
        : this.value(inner, start + bytes.readUIntLE(entry + 1, width), end, depth);
    }
    return keySize ? `{${text}}` : `[${text}]`;
  }
}

const TEMPORAL: Record<number, "date" | "time" | "datetime"> = {
  [FieldType.date]: "date",
  [FieldType.oldTime]: "time",
  [FieldType.oldDatetime]: "datetime",
  [FieldType.oldTimestamp]: "datetime",
};

/** A value of a SQL type that JSON lacks. */
function opaqueText(type: number, data: Cursor): string {
  if (type === FieldType.decimal) {
    const [precision, scale] = [data.byte(), data.byte()];
    return decimalText(data.bytes, data.skip(decimalSize(precision, scale)), precision, scale);
  }
  const temporal = TEMPORAL[type];
  if (temporal) return `"${packedTemporalText(BigInt.asIntN(64, data.uint64()), temporal)}"`;
  const base64 = data.rest().toString("base64");
  return JSON.stringify(`base64:type${type}:${base64.replace(/.{76}(?!$)/g, "$&\n")}`);
}
