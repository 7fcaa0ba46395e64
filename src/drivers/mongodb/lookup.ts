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
