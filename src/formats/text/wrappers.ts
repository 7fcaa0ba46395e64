/** Extended JSON: the documents, such as `{"$oid": "…"}`, that stand for another type. */

import { Field, Type } from "../bson/scan.js";
import { date } from "./dates.js";
import { decimal, double, int32, int32Of, int64, literalOf, parseDouble, timestamp, wholeOf } from "./numbers.js";
import { CORRECT_IT, Refusal } from "./refusal.js";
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

/** The two fields of a document that has these and no others, in either order. */
export function pairOf(field: Field | undefined, first: string, second: string): [Field, Field] {
  const cursor = field?.type === Type.document ? field.children() : undefined;
  const one = cursor?.next() ? cursor.clone() : undefined;
  const other = cursor?.next() ? cursor.clone() : undefined;
  if (one && other && !cursor?.next()) {
    if (one.is(first) && other.is(second)) return [one, other];
    if (other.is(first) && one.is(second)) return [other, one];
  }
  throw new Refusal(`this value needs exactly the fields ${first} and ${second}`, CORRECT_IT);
}

function base64Binary(data: Field, subtype: Field): Value {
  return binary(fromBase64(textOf(data)), fromHex(textOf(subtype).padStart(2, "0"), 1).readUInt8());
}

function marker(type: number): (field: Field) => Value {
  return (field) => {
    if (field.number() !== 1) throw new Refusal(`${field.name} must be 1 or true`, CORRECT_IT);
    return empty(type);
  };
}

const ONE_KEY = new Map<string, (field: Field) => Value>([
  ["$oid", (field) => objectId(textOf(field))],
  ["$date", (field) => date(field, "refuse")],
  ["$numberInt", (field) => int32(int32Of(field))],
  ["$numberLong", (field) => int64(wholeOf(field))],
  ["$numberDouble", (field) => double(parseDouble(literalOf(field)))],
  ["$numberDecimal", decimal],
  ["$timestamp", (field) => timestamp(...pairOf(field, "t", "i"))],
  ["$binary", (field) => base64Binary(...pairOf(field, "base64", "subType"))],
  ["$uuid", (field) => uuid(textOf(field))],
  ["$symbol", (field) => symbol(textOf(field))],
  ["$code", (field) => code(textOf(field))],
  ["$minKey", marker(Type.minKey)],
  ["$maxKey", marker(Type.maxKey)],
  ["$undefined", marker(Type.undefined)],
  [
    "$regularExpression",
    (field) => {
      const [pattern, options] = pairOf(field, "pattern", "options");
      return regex(textOf(pattern), textOf(options));
    },
  ],
  [
    "$dbPointer",
    (field) => {
      const [namespace, id] = pairOf(field, "$ref", "$id");
      return dbPointer(textOf(namespace), id);
    },
  ],
]);

function unwrapPair(main: Field, extra: Field, mayBeQuery: boolean): Value | undefined {
  if (main.is("$binary") && extra.is("$type")) return base64Binary(main, extra);
  if (main.is("$code") && extra.is("$scope")) return code(textOf(main), documentOf(extra));
  if (main.is("$regex") && extra.is("$options") && !mayBeQuery && main.type === Type.string)
    return regex(textOf(main), textOf(extra));
  return undefined;
}

/**
 * The value that a document of one or two fields stands for, if its keys are exactly a wrapper's. The legacy
 * `{"$regex", "$options"}` is a query operator too, and stays a document where it `mayBeQuery`.
 */
export function unwrap(bytes: Buffer, start: number, firstKey: string, mayBeQuery: boolean): Value | undefined {
  const cursor = new Field(bytes, start);
  cursor.next();
  const first = cursor.clone();
  if (!cursor.next()) return ONE_KEY.get(firstKey)?.(first);
  return unwrapPair(first, cursor, mayBeQuery) ?? unwrapPair(cursor, first, mayBeQuery);
}
