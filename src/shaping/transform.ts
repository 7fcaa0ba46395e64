import { isDeepStrictEqual } from "node:util";
import { type Document, serialize } from "bson";
import { userFailure } from "../drivers/user-code.js";
import type { Shape } from "./shape.js";
import { BsonLeaf, type Node } from "./tree.js";

function isPlainObject(value: unknown): value is Document {
  return typeof value === "object" && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value));
}

/** Runs a user's function, and has `read` take in what it returns. Gives nothing for a record that it leaves out. */
export async function transformed<Result>(
  { label, run }: NonNullable<Shape["transform"]>,
  record: Document,
  ns: string,
  read: (result: Document) => Result,
): Promise<Result | undefined> {
  try {
    const result = await run(record, { ns });
    if (result === null) return undefined;
    if (!isPlainObject(result)) throw new Error("it must return the record as a plain object, or null to leave it out");
    return read(result);
  } catch (error) {
    throw userFailure(error, `The transform ${label}`);
  }
}

export function isUnchanged(old: unknown, value: unknown): boolean {
  // A date beyond JavaScript's range is not deeply equal to itself.
  if (old instanceof Date && value instanceof Date) return Object.is(old.getTime(), value.getTime());
  return isDeepStrictEqual(old, value);
}

/** A value from users' code. What equals the original is the original, so a whole double does not become an integer. */
export function nodeOf(value: unknown, original?: Node): Node {
  const leaf = original instanceof BsonLeaf ? original : undefined;
  if (leaf && isUnchanged(leaf.decoded(), value)) return leaf;
  const old = leaf?.open();
  if (Array.isArray(value))
    return Array.from(value, (item, index) => nodeOf(item ?? null, Array.isArray(old) ? old[index] : undefined));
  if (isPlainObject(value)) {
    const entries = Object.entries(value).filter(([, item]) => item !== undefined);
    if (entries.some(([name]) => name.includes("\0"))) throw new Error("a field's name has a NUL");
    return new Map(entries.map(([name, item]) => [name, nodeOf(item, old instanceof Map ? old.get(name) : undefined)]));
  }
  if (typeof value === "bigint" && BigInt.asIntN(64, value) !== value) throw new Error("a bigint is over 64 bits");
  if (value instanceof Date && Number.isNaN(value.getTime())) throw new Error("it returned an invalid date");
  if (typeof value === "function" || typeof value === "symbol" || value instanceof Promise || value instanceof Set)
    throw new Error("it returned a function, a symbol, a promise or a set in a field");
  return BsonLeaf.first(Buffer.from(serialize({ value })));
}
