import { decimalText } from "../../../formats/bson/decimal.js";
import { type Field, fieldsOf, Type } from "../../../formats/bson/scan.js";
import type { Writer } from "../../../formats/bson/write.js";
import { significantDigits, stringEnd } from "../../../formats/json/text.js";
import { type Name, nameOf, writeDecimal, writeDouble, writeWideInteger } from "./numbers.js";

const INTEGER = /^-?\d+$/;
const TOKEN = /[^\s,:"[\]{}]+|[[\]{}"]/g;

function writeNumber(out: Writer, name: Name, text: string): boolean {
  const value = Number(text);
  if (INTEGER.test(text)) {
    if (value !== (value | 0)) return writeWideInteger(out, name, BigInt(text));
    out.byte(Type.int32).copy(name).int32(value);
  } else if (significantDigits(String(value)) === significantDigits(text)) writeDouble(out, name, value);
  else return writeDecimal(out, name, text);
  return true;
}

/** Reads well-formed JSON. `JSON.parse` would round numbers and reorder keys. */
class JsonReader {
  private at = 0;

  constructor(
    private readonly out: Writer,
    private readonly json: string,
  ) {}

  next(): string {
    const { json } = this;
    TOKEN.lastIndex = this.at;
    const { 0: token, index } = TOKEN.exec(json) as RegExpExecArray;
    this.at = index + token.length;
    if (token !== '"') return token;
    this.at = stringEnd(json, index) + 1;
    return json.slice(index, this.at);
  }

  value(name: Name, token: string): boolean {
    const { out } = this;
    if (token === "{" || token === "[") return this.container(name, token === "[");
    if (token.startsWith('"')) out.byte(Type.string).copy(name).string(JSON.parse(token));
    else if (token === "null") out.byte(Type.null).copy(name);
    else if (token === "true" || token === "false")
      out
        .byte(Type.boolean)
        .copy(name)
        .byte(Number(token === "true"));
    else return writeNumber(out, name, token);
    return true;
  }

  private container(name: Name, isArray: boolean): boolean {
    const mark = this.out
      .byte(isArray ? Type.array : Type.document)
      .copy(name)
      .open();
    for (let index = 0, token = this.next(); token !== "]" && token !== "}"; token = this.next()) {
      const key: string = isArray ? String(index++) : JSON.parse(token);
      if (key.includes("\0") || !this.value(nameOf(key), isArray ? token : this.next())) return false;
    }
    this.out.close(mark);
    return true;
  }
}

/** Tells whether BSON can hold the value exactly. If not, it writes nothing. */
export function writeJson(out: Writer, name: Name, json: string): boolean {
  const start = out.length;
  const reader = new JsonReader(out, json);
  if (reader.value(name, reader.next())) return true;
  out.length = start;
  return false;
}

/** JSON from which `writeJson` makes the same field again. */
export function jsonOf(field: Field): string {
  const { type, bytes, start } = field;
  if (type === Type.array) return `[${fieldsOf(field.value()).map(jsonOf).join(", ")}]`;
  if (type === Type.document) {
    const members = fieldsOf(field.value()).map((member) => `${JSON.stringify(member.name)}: ${jsonOf(member)}`);
    return `{${members.join(", ")}}`;
  }
  if (type === Type.int32) return String(field.number());
  if (type === Type.int64) return String(bytes.readBigInt64LE(start));
  if (type === Type.decimal) return decimalText(field.value());
  if (type === Type.boolean) return String(Boolean(field.number()));
  if (type !== Type.double) return JSON.stringify(field.string() ?? null);
  const text = Object.is(field.number(), -0) ? "-0" : String(field.number());
  return INTEGER.test(text) ? `${text}.0` : text;
}
