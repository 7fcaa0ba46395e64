import { BUCKETS_PREFIX, isSurelyNew, type RecordChange, siteOf } from "../../change/change.js";
import { TailraceError } from "../../change/errors.js";
import { fold, inKeyOrder, type NetChange } from "../../change/fold.js";
import { inRuns } from "../../change/runs.js";
import type { Misfit, WriteOptions } from "../../change/target.js";
import { type MongoConnection, Wire } from "../../drivers/mongodb/connection.js";
import { findByKeys } from "../../drivers/mongodb/lookup.js";
import { MAX_DOCUMENT_BYTES } from "../../formats/bson/scan.js";
import { isDiff } from "../../formats/patch/edits.js";
import { hasOverwrittenUpdates, netDocument, overwrittenMisfit } from "../../formats/patch/net-effect.js";
import type { Bulk, Refusal } from "./bulk.js";
import type { Collection } from "./collections.js";
import { needsRoute, routeTo } from "./shard-key.js";
import { hasEmptyTimestamp, writeDelete, writeDiffs, writeUpsert } from "./statements.js";

/** With more diffs than this for one document, it is cheaper to read it, patch it here and write it back. */
const DIFFS_PER_STATEMENT = 8;
const DIFF_BYTES_PER_STATEMENT = 1024 * 1024;
const KEY_BYTES_PER_DELETE = 8 * 1024;
const READ_PAGE_BYTES = 4 * 1024 * 1024;

/** A document to store, and a change that names its key. */
export interface Put {
  change: RecordChange;
  document: Buffer;
}

export function refused(
  { item, message, code }: Refusal<{ change: RecordChange }>,
  shardKey?: string[],
): TailraceError {
  const sharded = shardKey ? `The target's shard key, ${shardKey.join(", ")}, cannot hold an array. Otherwise: ` : "";
  return new TailraceError(
    "stopped",
    `The target refuses a write that the source accepted: ${message?.replace(/\.$/, "") || `error ${code}`}.`,
    `${sharded}Remove the index or the document in the target that stands in its way and run again, or copy again with --resync.`,
    siteOf(item.change),
  );
}

/** One batch of writes to one collection. */
export class CollectionBatch {
  /** Documents that the target would not take, even after everything else was written. */
  refusals: Refusal<Put>[] = [];

  constructor(
    private readonly connection: MongoConnection,
    private readonly bulk: Bulk,
    readonly collection: Collection,
    readonly options: WriteOptions,
    private readonly misfits: Misfit[],
  ) {}

  /** Writes the net effect of the changes, in no particular order. */
  async write(changes: RecordChange[]): Promise<void> {
    const nets = inKeyOrder(fold(changes));
    if (this.options.countMisfits) await this.countOverwritten(nets.filter(hasOverwrittenUpdates));
    const deletes: RecordChange[] = [];
    const inserts: Put[] = [];
    const upserts: Put[] = [];
    const diffs: NetChange[] = [];
    const rewrites: NetChange[] = [];
    for (const net of nets) {
      if (!net.base) {
        (this.serverCanApply(net.updates) ? diffs : rewrites).push(net);
        continue;
      }
      const put = this.resolve(net, undefined);
      if (net.base.op === "delete") deletes.push(net.base);
      else if (put) (isSurelyNew(net.first) && !this.options.overlap ? inserts : upserts).push(put);
    }
    // First, since under a collation a deleted key can equal an inserted one of another spelling.
    const [refusal] = await this.delete(deletes);
    if (refusal) throw refused(refusal);
    await Promise.all([this.insert(inserts), this.upsert(upserts), this.patch(diffs), this.rewrite(rewrites)]);
    await this.retryRefusals();
  }

  private serverCanApply(updates: RecordChange[]): boolean {
    // A diff has no shard key to go by, and may change it.
    if (needsRoute(this.collection.shardKey)) return false;
    // The server does not tell of a diff that misses its mark.
    if (this.options.countMisfits || this.connection.hello.maxWireVersion < Wire.v6) return false;
    if (updates.length > DIFFS_PER_STATEMENT || this.collection.name.startsWith(BUCKETS_PREFIX)) return false;
    return updates.every(({ patch }) => patch && patch.length < DIFF_BYTES_PER_STATEMENT && isDiff(patch));
  }

  private resolve(net: NetChange, stored: Buffer | undefined): Put | undefined {
    const change = net.updates.at(-1) ?? net.base ?? net.first;
    const document = netDocument(net, stored, this.options.overlap, this.misfits);
    if (!document || document.length <= MAX_DOCUMENT_BYTES || net.updates.length === 0)
      return document && { change, document };
    // Old diffs over a newer document can add up to more than the source ever held.
    this.misfits.push({ change, count: net.updates.length, reason: "mismatch" });
    return undefined;
  }

  /** Many keys in one statement cost the server a third of what a statement for each does. */
  async delete(changes: RecordChange[]): Promise<Refusal<{ change: RecordChange }>[]> {
    const runs = [...inRuns(changes, ({ key }) => key.length, KEY_BYTES_PER_DELETE)];
    const { refusals } = await this.bulk.send(this.collection, "delete", runs, writeDelete);
    return refusals.map((refusal) => ({ ...refusal, item: { change: refusal.item[0] as RecordChange } }));
  }

  /** In a capped collection, the documents arrive in this order. */
  async insert(puts: Put[]): Promise<void> {
    // One shard would not know that another has the document already, under an older key.
    const mayBeElsewhere = this.options.overlap && needsRoute(this.collection.shardKey);
    if (mayBeElsewhere || puts.some(({ document }) => hasEmptyTimestamp(document))) return this.upsert(puts);
    const { refusals } = await this.bulk.send(this.collection, "insert", puts, (out, { document }) =>
      out.copy(document),
    );
    this.refusals = this.refusals.concat(refusals);
  }

  async upsert(puts: Put[]): Promise<void> {
    const { shardKey } = this.collection;
    const isRouted = needsRoute(shardKey);
    if (isRouted) await this.deleteMoved(puts, shardKey);
    const { refusals } = await this.bulk.send(this.collection, "update", puts, (out, { change, document }) =>
      writeUpsert(out, isRouted ? routeTo(document, shardKey) : change.key, document),
    );
    this.refusals = this.refusals.concat(refusals);
  }

  /** A document with a new shard key may belong on another shard, so the stored one goes first. */
  private async deleteMoved(puts: Put[], shardKey: string[]): Promise<void> {
    const byKey = new Map(puts.map((put) => [put.change.keyText, put]));
    const projection = Object.fromEntries(shardKey.map((path) => [path.split(".")[0], 1]));
    const moved: RecordChange[] = [];
    for await (const found of this.find(
      puts.map(({ change }) => change),
      { projection },
    )) {
      for (const [key, stored] of found) {
        const put = byKey.get(key);
        if (put && !routeTo(stored, shardKey).equals(routeTo(put.document, shardKey))) moved.push(put.change);
      }
    }
    const [refusal] = await this.delete(moved);
    if (refusal) throw refused(refusal);
  }

  /** A key may have been there already, or a unique value not yet given up by another document. */
  async retryRefusals(): Promise<void> {
    await this.upsert(this.refusals.splice(0).map(({ item }) => item));
  }

  private async patch(nets: NetChange[]): Promise<void> {
    const { refusals, doubtful } = await this.bulk.send(this.collection, "update", nets, (out, { first, updates }) =>
      writeDiffs(out, first.key, updates),
    );
    const failed = new Set(refusals.map(({ item }) => item));
    for (const net of await this.absent(doubtful.filter((net) => !failed.has(net)))) this.resolve(net, undefined);
    await this.rewrite([...failed]);
  }

  private async rewrite(nets: NetChange[]): Promise<void> {
    const waiting = new Map(nets.map((net) => [net.first.keyText, net]));
    for await (const found of this.find(
      nets.map(({ first }) => first),
      {},
    )) {
      const puts: Put[] = [];
      for (const [key, stored] of found) {
        const net = waiting.get(key);
        const put = net && this.resolve(net, stored);
        waiting.delete(key);
        if (put) puts.push(put);
      }
      await this.upsert(puts);
    }
    for (const net of waiting.values()) this.resolve(net, undefined);
  }

  private async countOverwritten(nets: NetChange[]): Promise<void> {
    for (const net of await this.absent(nets)) this.misfits.push(overwrittenMisfit(net));
  }

  private async absent(nets: NetChange[]): Promise<NetChange[]> {
    const present = await this.present(nets.map(({ first }) => first));
    return nets.filter(({ first }) => !present.has(first.keyText));
  }

  /** The keys, of those that the changes name, which the collection holds. */
  async present(changes: RecordChange[]): Promise<Set<string>> {
    const keys = new Set<string>();
    for await (const found of this.find(changes, { projection: { _id: 1 } }))
      for (const key of found.keys()) keys.add(key);
    return keys;
  }

  private find(changes: RecordChange[], query: object): AsyncIterable<Map<string, Buffer>> {
    const { database, name } = this.collection;
    const options = { readPreference: "primary", pageBytes: READ_PAGE_BYTES } as const;
    return findByKeys(
      this.connection,
      database,
      { find: name, ...query },
      changes.map(({ key }) => key),
      options,
    );
  }
}
