import type { Document } from "mongodb";
import { inRuns } from "../../change/runs.js";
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

/** Reads the documents with these keys, a page at a time. */
export async function* pagesByKeys(
  connection: MongoConnection,
  database: string,
  command: Document,
  keys: Buffer[],
  options: PageOptions,
): AsyncGenerator<Buffer[]> {
  for (const run of inRuns(keys, (key) => key.length, KEYS_BYTES_PER_QUERY))
    yield* connection.pages(database, withRawFields(command, build({ filter: anyOfKeys(run) })), options);
}

/** The same, with each page's documents by the text of their keys. */
export async function* findByKeys(...query: Parameters<typeof pagesByKeys>): AsyncGenerator<Map<string, Buffer>> {
  for await (const page of pagesByKeys(...query))
    yield new Map(page.map((document) => [keyText(idOf(document)), document]));
}
