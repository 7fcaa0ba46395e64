/** Encodes the values that text spells as a string or two, checking each. */

import { type Field, Type } from "../bson/scan.js";
import { OLD_BINARY_SUBTYPE } from "../bson/validate.js";
import { Writer } from "../bson/write.js";
import { CORRECT_IT, invalid, Refusal } from "./refusal.js";

/** A BSON value. The bytes are its own, so they stay good when the text's scratch space is written over. */
export interface Value {
  readonly type: number;
  readonly bytes: Buffer;
}

export const UUID_SUBTYPE = 4;

export function empty(type: number): Value {
  return { type, bytes: Buffer.alloc(0) };
}

export function textOf(field: Field | undefined): string {
  const text = field?.string();
  if (text === undefined) throw new Refusal("a string is expected in this value", CORRECT_IT);
  return text;
}

export function documentOf(field: Field | undefined): Buffer {
  const document = field?.document();
  if (!document) throw new Refusal("a document is expected in this value", CORRECT_IT);
  return document;
}

export function fromHex(text: string, size?: number): Buffer {
  const bytes = Buffer.from(text, "hex");
  if (/[^\da-f]/i.test(text) || text.length !== 2 * (size ?? bytes.length))
    throw invalid(text, size === undefined ? "pairs of hex digits" : `${2 * size} hex digits`);
  return bytes;
}

/** `Buffer.from` passes over what it cannot decode, so only the way back shows that it took everything. */
export function fromBase64(text: string): Buffer {
  const bytes = Buffer.from(text, "base64");
  const again = bytes.toString("base64");
  if (again !== text && again.replace(/={1,2}$/, "") !== text) throw invalid(text, "base64");
  return bytes;
}

export function objectId(hex: string): Value {
  return { type: Type.objectId, bytes: fromHex(hex, 12) };
}

export function binary(data: Buffer, subtype: number): Value {
  const out = new Writer(data.length + 9);
  if (subtype === OLD_BINARY_SUBTYPE)
    out
      .int32(data.length + 4)
      .byte(subtype)
      .int32(data.length);
  else out.int32(data.length).byte(subtype);
  return { type: Type.binary, bytes: out.copy(data).finish() };
}

export function uuid(text: string): Value {
  if (!/^[\da-f]{8}(-?)(?:[\da-f]{4}\1){3}[\da-f]{12}$/i.test(text)) throw invalid(text, "a UUID");
  return binary(Buffer.from(text.replaceAll("-", ""), "hex"), UUID_SUBTYPE);
}

export function regex(pattern: string, options: string): Value {
  if (pattern.includes("\0")) throw new Refusal("a regular expression cannot hold a NUL", "Write it as \\x00.");
  if (!/^[ilmsux]{0,6}$/.test(options)) throw invalid(options, "a set of the options i, l, m, s, u and x");
  return { type: Type.regex, bytes: Buffer.from(`${pattern}\0${[...options].sort().join("")}\0`) };
}

export function symbol(text: string): Value {
  return { type: Type.symbol, bytes: new Writer().string(text).finish() };
}

export function code(source: string, scope?: Buffer): Value {
  const body = new Writer().string(source).finish();
  if (!scope) return { type: Type.code, bytes: body };
  const length = 4 + body.length + scope.length;
  return { type: Type.codeWithScope, bytes: new Writer(length).int32(length).copy(body).copy(scope).finish() };
}

export function dbPointer(namespace: string, id: Field | undefined): Value {
  if (id?.type !== Type.objectId) throw new Refusal("a DBPointer needs an ObjectId", CORRECT_IT);
  return { type: Type.dbPointer, bytes: new Writer().string(namespace).copy(id.value()).finish() };
}
