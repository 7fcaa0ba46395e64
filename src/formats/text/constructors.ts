/** The calls that the shells print. Each is looked up in a table; nothing is evaluated. */

import { type Field, fieldsOf, Type } from "../bson/scan.js";
import { OLD_BINARY_SUBTYPE } from "../bson/validate.js";
import { build, Writer } from "../bson/write.js";
import { date } from "./dates.js";
import {
  decimal,
  double,
  int32,
  int32Of,
  int64,
  keepsDigits,
  literalOf,
  parseDouble,
  rounded,
  timestamp,
  wholeBetween,
  wholeOf,
} from "./numbers.js";
import { CORRECT_IT, invalid, Refusal } from "./refusal.js";
import {
  binary,
  code,
  dbPointer,
  documentOf,
  empty,
  fromBase64,
  fromHex,
  objectId,
  regex,
  symbol,
  textOf,
  uuid,
  type Value,
} from "./values.js";
import { pairOf } from "./wrappers.js";

type Argument = Field | undefined;

export interface Constructor {
  readonly least: number;
  readonly most: number;
  readonly make: (...args: Argument[]) => Value;
}

const MD5_SUBTYPE = 5;
const VECTOR_SUBTYPE = 9;
const VectorOf = { int8: 0x03, bits: 0x10, float32: 0x27 } as const;

function subtypeOf(field: Argument): number {
  return field ? wholeBetween(field, 0, 255) : 0;
}

function long(low: Argument, high: Argument): Value {
  // `Long('5', true)` is how an unsigned one prints.
  if (!high || high.type === Type.boolean) return int64(wholeOf(low));
  return int64((BigInt(int32Of(high)) << 32n) + BigInt(wholeBetween(low, -(2 ** 31), 2 ** 32 - 1) >>> 0));
}

function bufferFrom(text: Argument, encoding: Argument): Value {
  const name = textOf(encoding);
  if (name !== "hex" && name !== "base64") throw invalid(name, '"hex" or "base64"');
  return binary((name === "hex" ? fromHex : fromBase64)(textOf(text)), 0);
}

function bytesOf(field: Argument): Buffer {
  const bytes = field?.binary();
  if (!bytes) throw new Refusal("Buffer.from(…) is expected in this value", CORRECT_IT);
  return bytes;
}

/** The legacy shell prints the inner length of an old binary value as part of its data. */
function legacyBinary(data: Buffer, subtype: number): Value {
  const hasLength = subtype === OLD_BINARY_SUBTYPE && data.length >= 4 && data.readInt32LE() === data.length - 4;
  return binary(hasLength ? data.subarray(4) : data, subtype);
}

function dbRef(collection: Argument, id: Argument, third: Argument, fourth: Argument): Value {
  const [db, extra] = third?.type === Type.document && !fourth ? [undefined, third] : [third, fourth];
  const known = build({ $ref: textOf(collection), $id: id, $db: db && textOf(db) });
  const out = new Writer();
  const mark = out.open();
  out.copy(known, 4, known.length - 1);
  if (extra) for (const field of fieldsOf(documentOf(extra))) out.field(field);
  return { type: Type.document, bytes: out.close(mark).finish() };
}

/** The bytes of `new Int8Array([…])` and its kin, which mongosh prints inside a vector. */
function typedArray(items: Argument, write: (out: Writer, item: Field) => void): Value {
  if (items?.type !== Type.array) throw new Refusal("an array is expected in this value", CORRECT_IT);
  const out = new Writer();
  for (const item = items.children(); item.next(); ) write(out, item);
  return binary(out.finish(), 0);
}

function writeFloat32(out: Writer, item: Field): void {
  const literal = literalOf(item);
  const value = Math.fround(parseDouble(literal));
  if (!keepsDigits(literal, value)) throw rounded(literal, "a 32-bit float");
  const bytes = Buffer.allocUnsafe(4);
  bytes.writeFloatLE(value);
  out.copy(bytes);
}

function vector(kind: number, items: Argument, padding?: Argument): Value {
  const head = Buffer.from([kind, padding ? wholeBetween(padding, 0, 7) : 0]);
  return binary(Buffer.concat([head, bytesOf(items)]), VECTOR_SUBTYPE);
}

/** Names, the least and the most arguments, and what they make. */
const TABLE: [string[], number, number, Constructor["make"]][] = [
  [["ObjectId", "ObjectID"], 1, 1, (hex) => objectId(textOf(hex))],
  [["Timestamp"], 1, 2, (t, i) => (i ? timestamp(t, i) : timestamp(...pairOf(t, "t", "i")))],
  [["Long", "NumberLong"], 1, 2, long],
  [["Int32", "NumberInt"], 1, 1, (value) => int32(int32Of(value))],
  [["Double"], 1, 1, (value) => double(parseDouble(literalOf(value)))],
  [["Decimal128", "NumberDecimal"], 1, 1, decimal],
  [["ISODate"], 1, 1, (value) => date(value, "utc")],
  [["Date"], 1, 1, (value) => date(value, "refuse")],
  [["UUID"], 1, 1, (text) => uuid(textOf(text))],
  [["MD5"], 1, 1, (hex) => binary(fromHex(textOf(hex)), MD5_SUBTYPE)],
  [["BinData"], 2, 2, (subtype, data) => legacyBinary(fromBase64(textOf(data)), subtypeOf(subtype))],
  [["HexData"], 2, 2, (subtype, data) => legacyBinary(fromHex(textOf(data)), subtypeOf(subtype))],
  [["Binary"], 1, 2, (data, subtype) => binary(bytesOf(data), subtypeOf(subtype))],
  [["Binary.createFromBase64"], 1, 2, (data, subtype) => binary(fromBase64(textOf(data)), subtypeOf(subtype))],
  [["Binary.createFromHexString"], 1, 2, (data, subtype) => binary(fromHex(textOf(data)), subtypeOf(subtype))],
  [["Buffer.from"], 2, 2, bufferFrom],
  [["Binary.fromInt8Array"], 1, 1, (items) => vector(VectorOf.int8, items)],
  [["Binary.fromFloat32Array"], 1, 1, (items) => vector(VectorOf.float32, items)],
  [["Binary.fromPackedBits"], 1, 2, (items, padding) => vector(VectorOf.bits, items, padding)],
  [["Int8Array"], 1, 1, (items) => typedArray(items, (out, item) => out.byte(wholeBetween(item, -128, 127)))],
  [["Uint8Array"], 1, 1, (items) => typedArray(items, (out, item) => out.byte(wholeBetween(item, 0, 255)))],
  [["Float32Array"], 1, 1, (items) => typedArray(items, writeFloat32)],
  [["BSONRegExp", "RegExp"], 1, 2, (pattern, options) => regex(textOf(pattern), options ? textOf(options) : "")],
  [["BSONSymbol"], 1, 1, (text) => symbol(textOf(text))],
  [["Code"], 1, 2, (source, scope) => code(textOf(source), scope && documentOf(scope))],
  [["DBRef"], 2, 4, dbRef],
  [["DBPointer"], 2, 2, (namespace, id) => dbPointer(textOf(namespace), id)],
  [["MinKey"], 0, 0, () => empty(Type.minKey)],
  [["MaxKey"], 0, 0, () => empty(Type.maxKey)],
];

export const CONSTRUCTORS: ReadonlyMap<string, Constructor> = new Map(
  TABLE.flatMap(([names, least, most, make]) => names.map((name) => [name, { least, most, make }] as const)),
);
