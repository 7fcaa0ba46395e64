// Documents as MongoDB's Java driver prints them, which is how Debezium puts them in strings.
import { decimalText } from "../../bson/decimal.js";
import { isoTime } from "../../bson/iso-time.js";
import { Field, Type } from "../../bson/scan.js";
import { javaNumber, SHORT_ESCAPES } from "../java-json.js";

const LAST_ISO_TIME = 253402300799999;
/** The driver leaves only letters, numbers, punctuation, symbols and spaces, and looks at one UTF-16 unit at a time. */
const ESCAPED = /["\\\u{10000}-\u{10ffff}]|[^\p{Lu}\p{Ll}\p{Lt}\p{Lo}\p{N}\p{Zs}\p{P}\p{S}]/gu;
const PLAIN = /^[ !#-[\]-~]*$/;

function escapeOf(character: string): string {
  const units = character.split("").map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return SHORT_ESCAPES[character] ?? units.join("");
}

function driverString(text: string): string {
  return `"${PLAIN.test(text) ? text : text.replace(ESCAPED, escapeOf)}"`;
}

export class DriverJson {
  /** Set when text that is not valid UTF-8 was written. The caller reports it and resets it. */
  metInvalidText = false;

  /** `strict` is the Extended JSON from before version 2. */
  constructor(
    private readonly mode: "strict" | "relaxed",
    private readonly comma: "," | ", ",
  ) {}

  document(document: Buffer): string {
    return this.members(new Field(document), false);
  }

  private members(field: Field, isArray: boolean): string {
    let json = "";
    while (field.next()) {
      if (json) json += this.comma;
      if (!isArray) json += `${this.text(field.bytes, field.head + 1, field.start - 1)}: `;
      json += this.value(field);
    }
    return isArray ? `[${json}]` : `{${json}}`;
  }

  text(bytes: Buffer, start = 0, end = bytes.length): string {
    const text = bytes.toString("utf8", start, end);
    if (text.includes("\ufffd") && !Buffer.from(text).equals(bytes.subarray(start, end))) this.metInvalidText = true;
    return driverString(text);
  }

  value(field: Field): string {
    const { type, bytes, start, end } = field;
    const { comma } = this;
    const isStrict = this.mode === "strict";
    switch (type) {
      case Type.string:
        return this.text(bytes, start + 4, end - 1);
      case Type.document:
      case Type.array:
        return this.members(field.children(), type === Type.array);
      case Type.int32:
        return `${field.number()}`;
      case Type.int64:
        return isStrict ? `{"$numberLong": "${bytes.readBigInt64LE(start)}"}` : `${bytes.readBigInt64LE(start)}`;
      case Type.double: {
        const value = bytes.readDoubleLE(start);
        if (Number.isFinite(value)) return javaNumber(value);
        return isStrict ? `${value}` : `{"$numberDouble": "${value}"}`;
      }
      case Type.objectId:
        return `{"$oid": "${bytes.toString("hex", start, end)}"}`;
      case Type.boolean:
        return bytes[start] ? "true" : "false";
      case Type.null:
        return "null";
      case Type.date:
        return `{"$date": ${this.date(field)}}`;
      case Type.binary: {
        // The old subtype 2 repeats its length inside the data.
        const data = `"${bytes.toString("base64", start + (bytes[start + 4] === 2 ? 9 : 5), end)}"${comma}`;
        const kind = `"${bytes.toString("hex", start + 4, start + 5).toUpperCase()}"`;
        return isStrict ? `{"$binary": ${data}"$type": ${kind}}` : `{"$binary": {"base64": ${data}"subType": ${kind}}}`;
      }
      case Type.decimal:
        return `{"$numberDecimal": "${decimalText(field.value())}"}`;
      case Type.timestamp:
        return `{"$timestamp": {"t": ${bytes.readUInt32LE(start + 4)}${comma}"i": ${bytes.readUInt32LE(start)}}}`;
      case Type.regex: {
        const split = bytes.indexOf(0, start);
        const [pattern, options] = [this.text(bytes, start, split) + comma, this.text(bytes, split + 1, end - 1)];
        if (isStrict) return `{"$regex": ${pattern}"$options": ${options}}`;
        return `{"$regularExpression": {"pattern": ${pattern}"options": ${options}}}`;
      }
      case Type.code:
      case Type.symbol:
        return `{"${type === Type.code ? "$code" : "$symbol"}": ${this.text(bytes, start + 4, end - 1)}}`;
      case Type.codeWithScope: {
        const scope = start + 8 + bytes.readInt32LE(start + 4);
        const code = this.text(bytes, start + 8, scope - 1);
        return `{"$code": ${code}${comma}"$scope": ${this.members(new Field(bytes, scope), false)}}`;
      }
      case Type.dbPointer: {
        const id = `{"$oid": "${bytes.toString("hex", end - 12, end)}"}`;
        return `{"$ref": ${this.text(bytes, start + 4, end - 13)}${comma}"$id": ${id}}`;
      }
      case Type.undefined:
        return '{"$undefined": true}';
      case Type.minKey:
        return '{"$minKey": 1}';
      case Type.maxKey:
        return '{"$maxKey": 1}';
      default:
        throw new Error(`BSON has no type 0x${type.toString(16)}`);
    }
  }

  private date(field: Field): string {
    const exact = field.bytes.readBigInt64LE(field.start);
    if (this.mode === "strict") return `${exact}`;
    if (exact < 0 || exact > LAST_ISO_TIME) return `{"$numberLong": "${exact}"}`;
    return `"${isoTime(Number(exact)).replace(/\.?0*Z$/, "Z")}"`;
  }
}
