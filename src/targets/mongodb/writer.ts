import { BUCKETS_PREFIX, logicalNamespace, type Origin, type RecordChange, siteOf } from "../../change/change.js";
import { TailraceError } from "../../change/errors.js";
import type { Misfit, WriteOptions } from "../../change/target.js";
import { Wire } from "../../drivers/mongodb/connection.js";
import { Code } from "../../drivers/mongodb/errors.js";
import { DocumentChange } from "../../formats/oplog/document-change.js";
import { CollectionBatch, refused } from "./batch.js";
import type { Bulk } from "./bulk.js";
import { type Caps, writeCapped } from "./capped.js";
import type { Collection, Collections } from "./collections.js";
import type { HeldBack } from "./held.js";
import type { TargetServer } from "./server.js";

/** A held-back document is the result of changes whose positions are no longer known. */
const EARLIER: Origin = { position: "", time: 0 };

function lacksTimeSeries(change: RecordChange): TailraceError {
  return new TailraceError(
    "stopped",
    `The log writes to the time series ${logicalNamespace(change.ns)}, which the target does not have.`,
    "Copy it with --resync, or leave it out with --exclude.",
    siteOf(change),
  );
}

/**
 * Writes documents, whatever the collection's indexes.
 *
 * Two documents that swap a unique value block each other in a folded batch, and a replay over newer data meets
 * values that are taken for now. Such a document is held back, durably, and taken out of the collection. It goes in
 * again at once if it can, and else joins each later batch until it fits.
 */
export class DocumentWriter {
  constructor(
    private readonly server: TargetServer,
    private readonly bulk: Bulk,
    private readonly collections: Collections,
    private readonly held: HeldBack,
    private readonly caps: Caps,
  ) {}

  private batch(collection: Collection, options: WriteOptions, misfits: Misfit[]): CollectionBatch {
    return new CollectionBatch(this.server.connection, this.bulk, collection, options, misfits);
  }

  async load(collection: Collection, changes: RecordChange[]): Promise<void> {
    await this.caps.lift(collection);
    const batch = this.batch(collection, { overlap: true, countMisfits: false }, []);
    await batch.insert(changes.map((change) => ({ change, document: change.after as Buffer })));
    // There is no other index yet, so a duplicate is a document that was copied before a restart.
    const refusal = batch.refusals.find(({ code }) => code !== Code.duplicateKey);
    if (refusal) throw refused(refusal);
  }

  /** What is held back is filed under a UUID, which a collection has only once a write has made it. */
  private async holderFor({ collection, refusals: [refusal] }: CollectionBatch): Promise<Collection> {
    if (collection.id || !refusal) return collection;
    const made = await this.collections.get(collection.ns);
    if (made.id) return made;
    throw made.name.startsWith(BUCKETS_PREFIX) ? lacksTimeSeries(refusal.item.change) : refused(refusal);
  }

  /** MongoDB 8 refuses such a bucket. An older server would make a plain collection for it. */
  private requireTimeSeries({ id, name }: Collection, changes: RecordChange[]): void {
    if (id || !name.startsWith(BUCKETS_PREFIX) || this.server.connection.hello.maxWireVersion >= Wire.v8) return;
    const bucket = changes.find(({ after }) => after);
    if (bucket) throw lacksTimeSeries(bucket);
  }

  async write(given: Collection, changes: RecordChange[], options: WriteOptions, misfits: Misfit[]): Promise<void> {
    this.requireTimeSeries(given, changes);
    if (options.overlap) await this.caps.lift(given);
    const waiting = [...this.held.of("document", given)];
    const again = waiting.map(
      ([, document]): RecordChange => new DocumentChange("insert", given.ns, EARLIER, document),
    );
    const batch = this.batch(given, options, misfits);
    const all = again.concat(changes);
    await (given.isCapped ? writeCapped(batch, all, this.caps) : batch.write(all));

    const collection = await this.holderFor(batch);
    const blocked = batch.refusals.map(({ item }) => item);
    const hopeless = batch.refusals.find(({ code }) => code !== Code.duplicateKey);
    if (hopeless && !options.overlap) throw refused(hopeless, collection.shardKey);
    await this.held.put(
      "document",
      collection,
      blocked.map(({ change, document }) => [change.keyText, document]),
    );
    const [undeletable] = await batch.delete(blocked.map(({ change }) => change));
    if (undeletable) throw refused(batch.refusals[0] ?? undeletable);
    await batch.retryRefusals();

    const stillBlocked = new Set(batch.refusals.map(({ item }) => item.change.keyText));
    const keys = [...this.held.of("document", collection).keys()];
    await this.held.release(
      "document",
      collection,
      keys.filter((key) => !stillBlocked.has(key)),
    );
    if (batch.refusals[0] && !options.overlap) throw refused(batch.refusals[0]);
  }

  /** Once the data is that of one position, every document fits. */
  async settle(): Promise<void> {
    for (const collection of await this.held.holders("document")) {
      await this.write(collection, [], { overlap: false, countMisfits: false }, []);
    }
    for (const collection of await this.held.holders("cap")) await this.caps.restore(collection);
  }
}
