import { type Document, MaxKey } from "mongodb";
import { BUCKETS_PREFIX, splitNamespace } from "../../change/change.js";
import { isNumber, isObject, type Outline, optional, readStored, withFields } from "../../change/stored-format.js";
import { type MongoConnection, type PageOptions, Wire } from "../../drivers/mongodb/connection.js";
import { Code, hasCode, ignoring } from "../../drivers/mongodb/errors.js";
import { idOf } from "../../drivers/mongodb/lookup.js";
import { withRawFields } from "../../drivers/mongodb/raw.js";
import { keyText } from "../../formats/bson/key.js";
import { find } from "../../formats/bson/scan.js";
import { validate } from "../../formats/bson/validate.js";
import { amend, build, EMPTY_DOCUMENT } from "../../formats/bson/write.js";
import type { Listed } from "./catalog.js";

/**
 * What is left to copy of one part of a collection. It is stored in checkpoints; keys are `{_id}` in base64 BSON.
 *
 * - `index` walks the `_id` index between two bounds. Unlike `$gt`, a bound holds across types.
 * - `buckets` walks a time series, which has no such index, but whose keys are all ObjectIds in stored order.
 * - `natural` walks a capped collection in the order of insertion, which the target must keep.
 */
export type Range = KeyedRange | NaturalRange;

interface KeyedRange {
  order: "index" | "buckets";
  from?: string | undefined;
  below?: string | undefined;
  fromIsCopied?: true;
}

interface NaturalRange {
  order: "natural";
  last?: { record: number; key: string };
}

/** A smaller part is not worth a reader of its own. */
const DOCUMENTS_PER_RANGE = 10_000;
const SAMPLES_PER_RANGE = 32;
/** The server refuses an empty range with these, for an ordinary and for a clustered collection. */
const EQUAL_BOUNDS = [51175, 6137401];

const storedKey = (document: Buffer): string => build({ _id: idOf(document) }).toString("base64");
const bound = (key: string | undefined): Buffer | undefined => (key ? Buffer.from(key, "base64") : undefined);

const isKey: Outline = (key) => {
  const document = typeof key === "string" && bound(key);
  return Boolean(document && !validate(document) && find(document, "_id"));
};

const isKeyed = withFields({ from: optional(isKey), below: optional(isKey) });
const isNatural = withFields({ last: optional(withFields({ record: isNumber, key: isKey })) });

export function readRange(text: string): Range {
  return readStored(text, "A stored range of the copy", (range) => {
    if (!isObject(range)) return false;
    if (range.order === "natural") return isNatural(range);
    const hasStart = range.from !== undefined || !range.fromIsCopied;
    return (range.order === "index" || range.order === "buckets") && hasStart && isKeyed(range);
  });
}

/** Cuts a collection into parts of about equal size. */
export async function planRanges(
  connection: MongoConnection,
  collection: Listed,
  parts: number,
): Promise<{ ranges: Range[]; count: number }> {
  if (collection.ddl.action !== "create") return { ranges: [], count: 0 };
  const { definition = EMPTY_DOCUMENT } = collection.ddl;
  const [database, name] = splitNamespace(collection.ns);
  const counting = connection.command(database, { count: name }, "primaryPreferred");
  const count = Number((await counting.catch(ignoring(Code.namespaceNotFound)))?.n ?? 0);
  if (find(definition, "capped")?.number()) return { ranges: [{ order: "natural" }], count };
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

/** The options of each `find` that it takes to read a range. A mongos keeps the shards' order only if asked to sort. */
export function rangeQueries(range: Range, isMongos: boolean): Document[] {
  if (range.order === "natural") return [{ hint: { $natural: 1 }, showRecordId: true }];
  const sorted = isMongos ? { sort: { _id: 1 }, allowDiskUse: true } : undefined;
  const [min, max] = [bound(range.from), bound(range.below)];
  if (range.order === "buckets") {
    const filter = build(min || max ? { _id: build({ $gte: min && idOf(min), $lt: max && idOf(max) }) } : {});
    return [withRawFields(sorted ?? { hint: { $natural: 1 } }, build({ filter }))];
  }
  const scan = withRawFields({ hint: { _id: 1 }, ...sorted }, build({ min, max }));
  // With `min` alone, the server ends the scan just short of MaxKey, which is a valid `_id`.
  return min && !max ? [scan, { filter: { _id: new MaxKey() } }] : [scan];
}

/** Where a mongos of 5.0 sorts, it drops each document's first field that begins with `$`. One level down, that is safe. */
export async function* wholePages(
  connection: MongoConnection,
  database: string,
  query: Document,
  options: PageOptions,
): AsyncGenerator<Buffer[]> {
  if (!query.sort || connection.hello.maxWireVersion >= Wire.v6)
    return yield* connection.pages(database, query, options);
  const wrapped = { ...query, projection: { _id: 0, whole: "$$ROOT" } };
  for await (const page of connection.pages(database, wrapped, options))
    yield page.map((wrapper) => find(wrapper, "whole")?.document() as Buffer);
}

/** A capped collection's copy cannot go on from where it was, and begins again. */
export class RangeMoved extends Error {}

export interface RangePage {
  documents: Buffer[];
  rest: Range;
}

const recordOf = (document: Buffer): number => find(document, "$recordId")?.number() as number;

/**
 * Record ids follow the order of insertion, but differ between members. What lies before the last one copied is
 * skipped only if that record still has the same key.
 */
async function* naturalPages({ last }: NaturalRange, pages: AsyncIterable<Buffer[]>): AsyncGenerator<RangePage> {
  let isUnproven = false;
  for await (const page of pages) {
    const fresh = page.filter((document) => !last || recordOf(document) > last.record);
    const skipped = page[page.length - fresh.length - 1];
    if (skipped) isUnproven = recordOf(skipped) !== last?.record || storedKey(skipped) !== last.key;
    const final = fresh.at(-1);
    if (!final) continue;
    if (isUnproven) break;
    const documents = fresh.map((document) => amend(document, { $recordId: undefined }));
    yield { documents, rest: { order: "natural", last: { record: recordOf(final), key: storedKey(final) } } };
  }
  if (isUnproven) throw new RangeMoved();
}

/** The text of the key at which an earlier copy of the range left off. */
export function lastCopied(range: Range): string | undefined {
  return range.order !== "natural" && range.fromIsCopied ? keyText(idOf(bound(range.from) as Buffer)) : undefined;
}

async function* keyedPages(range: KeyedRange, pages: AsyncIterable<Buffer[]>): AsyncGenerator<RangePage> {
  const copied = lastCopied(range);
  try {
    for await (const page of pages) {
      const documents = page[0] && keyText(idOf(page[0])) === copied ? page.slice(1) : page;
      const final = documents.at(-1);
      if (final) yield { documents, rest: { ...range, from: storedKey(final), fromIsCopied: true } };
    }
  } catch (error) {
    if (!hasCode(error, ...EQUAL_BOUNDS)) throw error;
  }
}

/** The replies to a range's query, less what was copied before, each with what remains after it. */
export function rangePages(range: Range, pages: AsyncIterable<Buffer[]>): AsyncGenerator<RangePage> {
  return range.order === "natural" ? naturalPages(range, pages) : keyedPages(range, pages);
}
