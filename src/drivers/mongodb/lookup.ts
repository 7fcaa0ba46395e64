import type { Document } from "mongodb";
import { keyText } from "../../formats/bson/key.js";
import { type Field, find } from "../../formats/bson/scan.js";
import { build } from "../../formats/bson/write.js";
import type { MongoConnection, PageOptions } from "./connection.js";
import { withRawFields } from "./raw.js";

const KEYS_BYTES_PER_QUERY = 256 * 1024;

export function idOf(document: Buffer): Field {
  return find(document, "_id") as Field;
}

export function anyOfKeys(keys: Buffer[]): Buffer {
  return build({ _id: build({ $in: keys.map(idOf) }) });
}

/** Splits a list into runs of about `limit` bytes. A larger item has a run to itself. */
export function* inRuns<Item>(items: Item[], sizeOf: (item: Item) => number, limit: number): Generator<Item[]> {
  let start = 0;
  let bytes = 0;
  for (const [index, item] of items.entries()) {
    const size = sizeOf(item);
    if (index > start && bytes + size > limit) {
      yield items.slice(start, index);
      start = index;
      bytes = 0;
    }
    bytes += size;
  }
  if (start < items.length) yield items.slice(start);
}

/** Reads the documents with these keys, and yields them a page at a time, by the text of each key. */
export async function* findByKeys(
  connection: MongoConnection,
  database: string,
  command: Document,
  keys: Buffer[],
  options: PageOptions,
): AsyncGenerator<Map<string, Buffer>> {
  for (const run of inRuns(keys, (key) => key.length, KEYS_BYTES_PER_QUERY)) {
    const filter = anyOfKeys(run);
    for await (const page of connection.pages(database, withRawFields(command, build({ filter })), options)) {
      yield new Map(page.map((document) => [keyText(idOf(document)), document]));
    }
  }
}
