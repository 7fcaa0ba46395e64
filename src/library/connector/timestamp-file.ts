import { existsSync } from "node:fs";
import type { Node } from "jsonc-parser";
import { TailraceError } from "../../change/errors.js";
import { readText } from "../config-file.js";
import { jsonTree } from "./json-file.js";

/** By the name of a replica set: the timestamp of the last entry that was handled. */
export type Marks = Map<string, bigint>;

/** Nothing if the file is not there. */
export async function readTimestampFile(path: string): Promise<{ text: string; marks: Marks } | undefined> {
  if (!existsSync(path)) return undefined;
  const text = await readText(path, "checkpoint file");
  const marks: Marks = new Map();
  if (text.trim() === "") return { text, marks };
  const backup = existsSync(`${path}.backup`) ? `Put ${path}.backup in its place` : "Correct it";
  const remedy = `${backup}, or delete it for a new dump.`;
  const refusal = (what: string): Error => new TailraceError("usage", `${path} ${what}.`, remedy);
  const tree = jsonTree(text, path, remedy);
  const isFlat = tree.type !== "array" || tree.children?.[0]?.type === "string";
  for (const { type, children = [] } of isFlat ? [tree] : (tree.children as Node[])) {
    const [name, ts] = children;
    if (type !== "array" || children.length !== 2 || name?.type !== "string" || !ts)
      throw refusal('is neither ["NAME", TIMESTAMP] nor a list of those');
    // As a double it would lose its last digits.
    const digits = text.slice(ts.offset, ts.offset + ts.length);
    if (!/^\d{1,20}$/.test(digits) || BigInt(digits) >= 2n ** 64n)
      throw refusal(`has a timestamp for ${name.value} that is not a whole number of 64 bits, in digits alone`);
    if (marks.has(name.value)) throw refusal(`has two timestamps for ${name.value}`);
    marks.set(name.value, BigInt(digits));
  }
  return { text, marks };
}

export function timestampText(marks: Marks): string {
  const entries = [...marks].map(([name, ts]) => `[${JSON.stringify(name)}, ${ts}]`);
  return entries.length === 1 ? (entries[0] as string) : `[${entries.join(", ")}]`;
}

/** Up to version 2.3, the name was the driver's own text for the oplog, which says little that can be relied on. */
export function isLegacyName(name: string): boolean {
  return /^Collection\(.*oplog\./s.test(name);
}

export function oldestOf(times: Iterable<bigint>): bigint | undefined {
  return [...times].sort((a, b) => Number(a - b))[0];
}
