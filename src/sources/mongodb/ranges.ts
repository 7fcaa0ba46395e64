import { crc32 } from "node:zlib";
import type { Document } from "mongodb";
import { BUCKETS_PREFIX, splitNamespace } from "../../change/change.js";
import type { CollectionRef } from "../../change/source.js";
import type { MongoConnection } from "../../drivers/mongodb/connection.js";
import { Code, ignoring } from "../../drivers/mongodb/errors.js";
import { idOf } from "../../drivers/mongodb/lookup.js";
import { withRawFields } from "../../drivers/mongodb/raw.js";
import { keyText } from "../../formats/bson/key.js";
import { find } from "../../formats/bson/scan.js";
import { build, EMPTY_DOCUMENT } from "../../formats/bson/write.js";
import { type Listed, nameOrId } from "./catalog.js";

/**
 * What is left to copy of one part of a collection. It is stored in checkpoints; keys are `{_id}` in base64 BSON.
 *
 * - `index` walks the `_id` index between two bounds. Unlike `$gt`, a bound holds across types.
 * - `buckets` walks a time series, which has no such index, but whose keys are all ObjectIds in stored order.
 * - `natural` walks a capped collection in the order of insertion, which the target must keep.
 */
export type Range =
  | { order: "index" | "buckets"; from?: string | undefined; below?: string | undefined; fromIsCopied?: true }
  | { order: "natural"; copied: number; checksum: number };

/** A smaller part is not worth a reader of its own. */
const DOCUMENTS_PER_RANGE = 10_000;
const SAMPLES_PER_RANGE = 32;

const storedKey = (document: Buffer): string => build({ _id: idOf(document) }).toString("base64");
const bound = (key: string | undefined): Buffer | undefined => (key ? Buffer.from(key, "base64") : undefined);

/** Cuts a collection into parts of about equal size. */
export async function planRanges(
  connection: MongoConnection,
  collection: Listed,
  parts: number,
): Promise<{ ranges: Range[]; count: number }> {
  if (collection.ddl.action !== "create") return { ranges: [], count: 0 };
  const { definition = EMPTY_DOCUMENT } = collection.ddl;
  const [database, name] = splitNamespace(collection.ns);
  const counting = connection.command(database, { count: nameOrId(collection) }, "primaryPreferred");
  const count = Number((await counting.catch(ignoring(Code.namespaceNotFound)))?.n ?? 0);
  if (find(definition, "capped")?.number()) return { ranges: [{ order: "natural", copied: 0, checksum: 0 }], count };
  const order = name.startsWith(BUCKETS_PREFIX) ? "buckets" : "index";
  const wanted = Math.min(parts, Math.floor(count / DOCUMENTS_PER_RANGE));
  if (wanted < 2) return { ranges: [{ order }], count };

  // The name may have passed to another collection. Its keys are still valid bounds, in this one's collation.
  const pipeline = [{ $sample: { size: wanted * SAMPLES_PER_RANGE } }, { $project: { _id: 1 } }, { $sort: { _id: 1 } }];
  const collation = find(definition, "collation")?.document() ?? build({ locale: "simple" });
  const command = withRawFields({ aggregate: name, pipeline, cursor: {} }, build({ collation }));
  const sample = await connection.all(database, command, connection.client.readPreference);
  const cuts = new Set(sample.filter((_, index) => index > 0 && index % SAMPLES_PER_RANGE === 0).map(storedKey));
  const starts = [undefined, ...cuts];
  return { ranges: starts.map((from, index) => ({ order, from, below: starts[index + 1] })), count };
}

export function rangeQuery(collection: CollectionRef, range: Range): Document {
  const command = { find: nameOrId(collection) };
  if (range.order === "natural") return { ...command, hint: { $natural: 1 } };
  const [min, max] = [bound(range.from), bound(range.below)];
  if (range.order === "index") return withRawFields({ ...command, hint: { _id: 1 } }, build({ min, max }));
  const filter = build(min || max ? { _id: build({ $gte: min && idOf(min), $lt: max && idOf(max) }) } : {});
  return withRawFields({ ...command, hint: { $natural: 1 } }, build({ filter }));
}

function checksumOf(documents: Buffer[], initial: number): number {
  return documents.reduce((checksum, document) => crc32(idOf(document).element(), checksum), initial);
}

export function rangeAfter(range: Range, documents: Buffer[]): Range {
  if (range.order !== "natural") return { ...range, from: storedKey(documents.at(-1) as Buffer), fromIsCopied: true };
  return { ...range, copied: range.copied + documents.length, checksum: checksumOf(documents, range.checksum) };
}

/** A capped collection no longer begins with the documents that were copied, so its copy cannot go on from there. */
export class RangeMoved extends Error {}

/** Leaves out the documents at the start of a range's query that were copied before. */
export async function* withoutCopied(range: Range, pages: AsyncIterable<Buffer[]>): AsyncGenerator<Buffer[]> {
  if (range.order !== "natural") {
    const copied = range.fromIsCopied && keyText(idOf(bound(range.from) as Buffer));
    for await (const page of pages) yield page[0] && keyText(idOf(page[0])) === copied ? page.slice(1) : page;
    return;
  }
  let toSkip = range.copied;
  let checksum = 0;
  for await (const page of pages) {
    const skipped = page.splice(0, toSkip);
    toSkip -= skipped.length;
    checksum = checksumOf(skipped, checksum);
    if (toSkip === 0 && checksum !== range.checksum) throw new RangeMoved();
    yield page;
  }
  if (toSkip > 0) throw new RangeMoved();
}
