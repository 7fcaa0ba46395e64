import { Long } from "mongodb";
import type { RecordChange } from "../../change/change.js";
import { fold } from "../../change/fold.js";
import { Wire } from "../../drivers/mongodb/connection.js";
import { Code } from "../../drivers/mongodb/errors.js";
import { withRawFields } from "../../drivers/mongodb/raw.js";
import { find } from "../../formats/bson/scan.js";
import { build } from "../../formats/bson/write.js";
import { type CollectionBatch, type Put, refused } from "./batch.js";
import type { Collection, Collections } from "./collections.js";
import type { HeldBack } from "./held.js";
import type { TargetServer } from "./server.js";

const LARGEST_CAP = Long.fromBigInt(2n ** 50n);

const asPut = (change: RecordChange): Put => ({ change, document: change.after as Buffer });
const movesDocuments = ({ op }: RecordChange): boolean => op === "insert" || op === "delete";

async function insertAndDelete(batch: CollectionBatch, changes: RecordChange[], caps: Caps): Promise<void> {
  const { overlap, countMisfits: isFromFiles } = batch.options;
  const nets = fold(changes);
  const deletes = changes.filter(({ op }) => op === "delete");
  const inserts = changes.filter(({ op }) => op === "insert");
  // Over newer data, an insert must move its document to the end, as it did the first time.
  const [refusal] = await batch.delete(overlap ? nets.map(({ first }) => first) : deletes);
  if (refusal && refusal.code !== Code.illegalOperation) throw refused(refusal);
  const last = new Set(nets.map(({ base }) => base));
  // Early 5.0 servers allow no delete here. Given every insert, they evict what the source evicted.
  const puts = (refusal ? inserts : inserts.filter((change) => last.has(change))).map(asPut);
  // The log says what to evict. After a crash either server may miscount, and so disagree. Old files log no evictions.
  const isLifted = !overlap && !isFromFiles && (await caps.liftIfPassed(batch.collection, puts));
  await batch.insert(puts);
  await batch.retryRefusals();
  if (isLifted) await caps.restore(batch.collection);
  if (!refusal || overlap) return;
  const gone = deletes.filter((change) => last.has(change));
  const present = await batch.present(gone);
  const change = gone.find(({ keyText }) => present.has(keyText));
  if (change) throw refused({ ...refusal, item: { change } });
}

/** A capped collection keeps the order of insertion, and an update's size decides what the next insert evicts. */
export async function writeCapped(batch: CollectionBatch, changes: RecordChange[], caps: Caps): Promise<void> {
  for (let start = 0, end = 0; start < changes.length; start = end) {
    const moves = movesDocuments(changes[start] as RecordChange);
    while (end < changes.length && movesDocuments(changes[end] as RecordChange) === moves) end++;
    const run = changes.slice(start, end);
    await (moves ? insertAndDelete(batch, run, caps) : batch.write(run));
  }
}

/** Old inserts replayed into a full collection would evict documents that the source still has. So the cap waits. */
export class Caps {
  private readonly lifted = new Set<string>();

  constructor(
    private readonly server: TargetServer,
    private readonly collections: Collections,
    private readonly held: HeldBack,
  ) {}

  private mayLift({ id, isCapped }: Collection): boolean {
    return isCapped && !this.lifted.has(id) && this.server.connection.hello.maxWireVersion >= Wire.v6;
  }

  /** Tells whether it did: only if the server, by its own counts, would evict for these documents. */
  async liftIfPassed(collection: Collection, puts: Put[]): Promise<boolean> {
    if (puts.length === 0 || !this.mayLift(collection)) return false;
    const stats = await this.server.connection.command(collection.database, { collStats: collection.name });
    const bytes = puts.reduce((sum, { document }) => sum + document.length, Number(stats.size));
    const most = Number(stats.max) > 0 ? Number(stats.max) : Number.POSITIVE_INFINITY;
    if (bytes <= Number(stats.maxSize) && Number(stats.count) + puts.length <= most) return false;
    await this.lift(collection);
    return true;
  }

  async lift(collection: Collection): Promise<void> {
    const { id, database, name, options } = collection;
    if (!this.mayLift(collection)) return;
    const cappedMax = find(options, "max");
    if (this.held.of("cap", collection).size === 0) {
      await this.held.put("cap", collection, [["", build({ cappedSize: find(options, "size"), cappedMax })]]);
    }
    await this.server.send(database, {
      collMod: name,
      cappedSize: LARGEST_CAP,
      ...(cappedMax ? { cappedMax: 0 } : {}),
    });
    this.lifted.add(id);
  }

  async restore(collection: Collection): Promise<void> {
    const limits = this.held.of("cap", collection).get("");
    if (!limits) return;
    await this.server.send(collection.database, withRawFields({ collMod: collection.name }, limits));
    await this.held.release("cap", collection, [""]);
    this.lifted.delete(collection.id);
    // Its options may have been read while the cap was lifted, and the next lift would hold those back.
    this.collections.forget(collection.ns);
  }
}
