/** BSON values as Python 3 prints what pymongo 3 decodes them to. mongo-connector wrote ids, and odd types, that way. */
import { decimalText } from "../../../formats/bson/decimal.js";
import { type Field, fieldsOf, find, Type } from "../../../formats/bson/scan.js";

const UUID_SUBTYPES = [3, 4];
const FIRST_TIME = -62135596800000;
const LAST_TIME = 253402300799999;
const ESCAPES: Record<string, string> = { "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t" };

export function floatText(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
  if (value === 0) return Object.is(value, -0) ? "-0.0" : "0.0";
  const size = Math.abs(value);
  if (size < 1e-4 || size >= 1e16) return value.toExponential().replace(/e([-+])(\d)$/, "e$10$2");
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

/** ISO 8601 with no zone. Nothing for a date that Python cannot hold. */
export function isoText(field: Field): string | undefined {
  const time = field.number() as number;
  if (time < FIRST_TIME || time > LAST_TIME) return undefined;
  return new Date(time).toISOString().replace(".000Z", "").replace("Z", "000");
}

export function uuidHex({ type, bytes, start, end }: Field): string | undefined {
  const isUuid = type === Type.binary && UUID_SUBTYPES.includes(bytes[start + 4] as number) && end - start === 21;
  return isUuid ? bytes.toString("hex", start + 5, end) : undefined;
}

const dashed = (hex: string): string => hex.replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");

export function isReference(field: Field): boolean {
  if (field.type !== Type.document) return false;
  return find(field.value(), "$ref")?.type === Type.string && find(field.value(), "$id") !== undefined;
}

function quoted(text: string, unprintable = /[\\'\p{C}\p{Z}]/gu): string {
  const quote = text.includes("'") && !text.includes('"') ? '"' : "'";
  const escaped = text.replace(unprintable, (character) => {
    if (character === " " || character === "'") return character === quote ? "\\'" : character;
    const hex = (character.codePointAt(0) as number).toString(16);
    const [letter, width] = hex.length <= 2 ? ["x", 2] : hex.length <= 4 ? ["u", 4] : ["U", 8];
    return ESCAPES[character] ?? `\\${letter}${hex.padStart(width, "0")}`;
  });
  return quote + escaped + quote;
}

function bytesText({ bytes, start, end }: Field): string {
  // The old subtype 2 repeats its length inside the data.
  return `b${quoted(bytes.toString("latin1", start + (bytes[start + 4] === 2 ? 9 : 5), end), /[\\']|[^ -~]/g)}`;
}

function textAt(bytes: Buffer, start: number): string {
  return bytes.toString("utf8", start + 4, start + 3 + bytes.readInt32LE(start));
}

function dateParts(field: Field): string {
  const parts = isoText(field)?.split(/\D/).map(Number) ?? [field.number()];
  return (parts.length === 6 && parts[5] === 0 ? parts.slice(0, 5) : parts).join(", ");
}

function referenceText(members: Field[]): string {
  const names = ["$ref", "$id", "$db"];
  const fixed = names.flatMap((name) => members.filter((member) => member.is(name))).map(repr);
  const more = members.filter(({ name }) => !names.includes(name)).map((member) => `${member.name}=${repr(member)}`);
  return `DBRef(${[...fixed, ...more].join(", ")})`;
}

function repr(field: Field): string {
  const { bytes, start, end } = field;
  switch (field.type) {
    case Type.string:
    case Type.symbol:
      return quoted(textAt(bytes, start));
    case Type.int32:
      return String(field.number());
    case Type.int64:
      return String(bytes.readBigInt64LE(start));
    case Type.double:
      return floatText(bytes.readDoubleLE(start));
    case Type.boolean:
      return bytes[start] ? "True" : "False";
    case Type.null:
    case Type.undefined:
      return "None";
    case Type.objectId:
      return `ObjectId('${bytes.toString("hex", start, end)}')`;
    case Type.decimal:
      return `Decimal128('${decimalText(field.value())}')`;
    case Type.date:
      return `datetime.datetime(${dateParts(field)})`;
    case Type.timestamp:
      return `Timestamp(${bytes.readUInt32LE(start + 4)}, ${bytes.readUInt32LE(start)})`;
    case Type.binary: {
      const hex = uuidHex(field);
      if (hex) return `UUID('${dashed(hex)}')`;
      return bytes[start + 4] === 0 ? bytesText(field) : `Binary(${bytesText(field)}, ${bytes[start + 4]})`;
    }
    case Type.array:
      return `[${fieldsOf(field.value()).map(repr).join(", ")}]`;
    case Type.document: {
      const members = fieldsOf(field.value());
      if (isReference(field)) return referenceText(members);
      return `{${members.map((member) => `${quoted(member.name)}: ${repr(member)}`).join(", ")}}`;
    }
    case Type.dbPointer:
      return `DBRef(${quoted(textAt(bytes, start))}, ObjectId('${bytes.toString("hex", end - 12, end)}'))`;
    case Type.minKey:
      return "MinKey()";
    case Type.maxKey:
      return "MaxKey()";
    default:
      // Code, or a regular expression, inside a key or a reference. It only has to differ from any other.
      return `Code(${quoted(field.value().toString("latin1"))})`;
  }
}

/** Python's `str()`. `zone` follows a date. */
export function pythonText(field: Field, zone = ""): string {
  const { type, bytes, start } = field;
  if (type === Type.string || type === Type.symbol || type === Type.code) return textAt(bytes, start);
  if (type === Type.codeWithScope) return textAt(bytes, start + 4);
  if (type === Type.objectId) return field.value().toString("hex");
  if (type === Type.decimal) return decimalText(field.value());
  const iso = type === Type.date && isoText(field);
  if (iso) return iso.replace("T", " ") + zone;
  if (type !== Type.binary) return repr(field);
  const hex = uuidHex(field);
  return hex ? dashed(hex) : bytesText(field);
}
