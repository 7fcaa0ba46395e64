import { type Document, deserialize } from "bson";
import type { Change as RawChange } from "../change/change.js";
import { INVALID_UTF8_RULE } from "../formats/bson/json.js";
import { JsonLines } from "../formats/lines/json.js";
import { LogReader } from "./log.js";
import type { Operation, ReadOptions } from "./options.js";
import { checkReadOptions } from "./validate.js";

/** One committed change. The documents are decoded as the MongoDB driver decodes them. */
export interface Change {
  op: Operation;
  ns: string;
  position: string;
  time: Date;
  transaction?: string;
  /** `{ _id }` */
  key?: Document;
  after?: Document;
  /** The server's own description of an update. */
  patch?: Document;
  /** For `ddl`: what it does. `json()` has the details. */
  action?: string;
  /** The change as a line of `tailrace log --format json`, which keeps field order and every digit. */
  json(): string;
  /** `key`, `after` and `patch` as the server's own bytes. */
  bson(): { key?: Uint8Array; after?: Uint8Array; patch?: Uint8Array };
}

function bytesOf(change: RawChange): ReturnType<Change["bson"]> {
  if (change.op === "ddl") return {};
  const { key, after, patch } = change;
  return { key, ...(after && { after }), ...(patch && { patch }) };
}

function publicChange(raw: RawChange, lines: JsonLines): Change {
  const { position, time, transaction } = raw.origin;
  const bytes = bytesOf(raw);
  const decoded = Object.entries(bytes).map(([name, document]) => [
    name,
    // Patterns that JavaScript cannot compile, and bad UTF-8, are things that a server stores.
    deserialize(document, { bsonRegExp: true, validation: { utf8: false } }),
  ]);
  const change = {
    op: raw.op,
    ns: raw.ns,
    position,
    time: new Date(time),
    ...(transaction && { transaction }),
    ...(raw.op === "ddl" && { action: raw.ddl.action }),
    ...Object.fromEntries(decoded),
  };
  return Object.defineProperties(change, { json: { value: () => lines.line(raw) }, bson: { value: () => bytes } });
}

/** The committed changes of a live source or of files, in commit order. */
export async function* readChanges(options: ReadOptions): AsyncGenerator<Change, void, undefined> {
  const reader = new LogReader(checkReadOptions(options));
  const lines = new JsonLines((ns) => reader.reporter.altered(ns, INVALID_UTF8_RULE));
  for await (const changes of reader.changes()) {
    for (const change of changes) {
      if (options.signal?.aborted) return;
      yield publicChange(change, lines);
    }
  }
}
