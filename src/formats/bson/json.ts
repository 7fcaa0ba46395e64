import { isUtf8 } from "node:buffer";
import { decimalText } from "./decimal.js";
import { Field, Type } from "./scan.js";

/** The last instant that relaxed Extended JSON writes as an ISO time: the end of the year 9999. */
const LAST_ISO_TIME = 253402300799999;

export const INVALID_UTF8_RULE = "text that is not valid UTF-8 is written with U+FFFD in place of each bad sequence";

/** Writes BSON as Extended JSON, keeping field order and every digit. */
export class JsonWriter {
  /** Set when text that is not valid UTF-8 was written. The caller reports it and resets it. */
  metInvalidText = false;

  /** Canonical JSON also keeps the type of every number. */
  constructor(private readonly canonical = false) {}

  document(document: Buffer): string {
    return this.fields(new Field(document), false);
  }

  private fields(field: Field, isArray: boolean): string {
    let json = "";
    let separator = "";
    while (field.next()) {
      json += isArray ? separator : `${separator}${this.text(field.bytes, field.head + 1, field.start - 1)}:`;
      json += this.value(field);
      separator = ",";
    }
    return isArray ? `[${json}]` : `{${json}}`;
  }

  protected text(bytes: Buffer, start: number, end: number): string {
    const text = bytes.toString("utf8", start, end);
    if (text.includes("\ufffd") && !isUtf8(bytes.subarray(start, end)))
      return this.invalidText(text, bytes, start, end);
    return JSON.stringify(text);
  }

  protected invalidText(replaced: string, _bytes: Buffer, _start: number, _end: number): string {
    this.metInvalidText = true;
    return JSON.stringify(replaced);
  }

  value(field: Field): string {
    const { bytes, start, end } = field;
    switch (field.type) {
      case Type.string:
        return this.text(bytes, start + 4, end - 1);
      case Type.int32:
        return this.number("$numberInt", String(bytes.readInt32LE(start)));
      case Type.int64:
        return this.number("$numberLong", String(bytes.readBigInt64LE(start)));
      case Type.double:
        return this.double(bytes.readDoubleLE(start));
      case Type.document:
        return this.fields(field.children(), false);
      case Type.array:
        return this.fields(field.children(), true);
      case Type.objectId:
        return `{"$oid":"${bytes.toString("hex", start, end)}"}`;
      case Type.boolean:
        return bytes[start] ? "true" : "false";
      case Type.date:
        return this.date(field);
      case Type.null:
        return "null";
      case Type.verbatim:
        return bytes.toString("utf8", start + 4, end - 1);
      default:
        return this.rareValue(field);
    }
  }

  private rareValue(field: Field): string {
    const { bytes, start, end } = field;
    switch (field.type) {
      case Type.binary: {
        // The old subtype 2 repeats its length inside the data.
        const data = bytes.toString("base64", start + (bytes[start + 4] === 2 ? 9 : 5), end);
        return `{"$binary":{"base64":"${data}","subType":"${bytes.toString("hex", start + 4, start + 5)}"}}`;
      }
      case Type.decimal:
        return `{"$numberDecimal":"${decimalText(field.value())}"}`;
      case Type.timestamp:
        return `{"$timestamp":{"t":${bytes.readUInt32LE(start + 4)},"i":${bytes.readUInt32LE(start)}}}`;
      case Type.regex: {
        const split = bytes.indexOf(0, start);
        const [pattern, options] = [this.text(bytes, start, split), this.text(bytes, split + 1, end - 1)];
        return `{"$regularExpression":{"pattern":${pattern},"options":${options}}}`;
      }
      case Type.code:
        return `{"$code":${this.text(bytes, start + 4, end - 1)}}`;
      case Type.codeWithScope: {
        const scope = start + 8 + bytes.readInt32LE(start + 4);
        const code = this.text(bytes, start + 8, scope - 1);
        return `{"$code":${code},"$scope":${this.fields(new Field(bytes, scope), false)}}`;
      }
      case Type.symbol:
        return `{"$symbol":${this.text(bytes, start + 4, end - 1)}}`;
      case Type.dbPointer: {
        const id = bytes.toString("hex", end - 12, end);
        return `{"$dbPointer":{"$ref":${this.text(bytes, start + 4, end - 13)},"$id":{"$oid":"${id}"}}}`;
      }
      case Type.undefined:
        return '{"$undefined":true}';
      case Type.minKey:
        return '{"$minKey":1}';
      case Type.maxKey:
        return '{"$maxKey":1}';
      default:
        throw new Error(`BSON has no type 0x${field.type.toString(16)}`);
    }
  }

  private number(wrapper: string, digits: string): string {
    return this.canonical ? `{"${wrapper}":"${digits}"}` : digits;
  }

  private double(value: number): string {
    if (!Number.isFinite(value)) return `{"$numberDouble":"${value}"}`;
    const digits = Object.is(value, -0) ? "-0" : String(value);
    // A fraction or an exponent tells a double from an integer.
    return this.number("$numberDouble", Number.isInteger(value) && !digits.includes("e") ? `${digits}.0` : digits);
  }

  private date(field: Field): string {
    const time = field.number() as number;
    if (this.canonical || time < 0 || time > LAST_ISO_TIME) {
      return `{"$date":{"$numberLong":"${field.bytes.readBigInt64LE(field.start)}"}}`;
    }
    return `{"$date":"${new Date(time).toISOString().replace(".000Z", "Z")}"}`;
  }
}

/** Relaxed Extended JSON, for messages. */
export function toJson(document: Buffer): string {
  return new JsonWriter().document(document);
}
