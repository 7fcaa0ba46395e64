import { BSON, type ClusterTime, type Document } from "mongodb";
import type { DdlChange } from "../../../change/change.js";
import type { Address } from "../../../change/context.js";
import { TailraceError } from "../../../change/errors.js";
import type { Selection } from "../../../change/selection.js";
import type { MongoConnection } from "../../../drivers/mongodb/connection.js";
import type { Entry } from "../../../formats/oplog/entry.js";
import { latest, toPosition } from "../../../formats/oplog/timestamp.js";
import type { History, Moment } from "../catalog.js";
import { loggedDdl } from "../oplog.js";
import { commandAfter, Shard, ShardsUnreadable } from "./shard.js";

const ALL_IN_ONE_BATCH = 100_000;

/** The shards that the cluster has now. */
export interface Topology {
  seeds: Map<string, string>;
  /** When a shard was last added or removed. */
  changedAt: bigint;
}

/** A mongos, and a connection to each shard that has been asked for. */
export class Cluster implements History {
  private readonly opened = new Map<string, Promise<Shard>>();

  constructor(
    readonly connection: MongoConnection,
    private readonly address: Address,
    private readonly timeout: number,
  ) {}

  /** With `clock`, whatever happens on a shard that is not listed has a later time than that. */
  async topology(clock?: ClusterTime): Promise<Topology> {
    const { connection } = this;
    const query = { find: "shards", batchSize: ALL_IN_ONE_BATCH, singleBatch: true };
    const reading = clock
      ? commandAfter(connection, clock, "config", query)
      : connection.explain(connection.command("config", query, "primaryPreferred"));
    const reply = await reading.catch((error) => {
      if (!(error instanceof TailraceError) || error.kind === "transient") throw error;
      throw new ShardsUnreadable(error.kind, error.message, "Grant the source's user the role read on config.");
    });
    const shards: Document[] = reply.cursor.firstBatch;
    return {
      seeds: new Map(shards.map(({ _id, host }) => [_id, host])),
      changedAt: latest(shards.map(({ topologyTime }) => topologyTime?.toBigInt() ?? 0n)),
    };
  }

  shard(name: string, seed: string): Promise<Shard> {
    const { address, connection: mongos, timeout } = this;
    mongos.requireOpen();
    const shard = this.opened.get(name) ?? Shard.open(name, seed, { address, mongos, timeout });
    this.opened.set(name, shard);
    return shard;
  }

  async release(name: string): Promise<void> {
    const opening = this.opened.get(name);
    this.opened.delete(name);
    await (await opening?.catch(() => undefined))?.connection.close();
  }

  async shards(): Promise<Shard[]> {
    const { seeds } = await this.topology();
    if (seeds.size > 0) return Promise.all([...seeds].map(([name, seed]) => this.shard(name, seed)));
    throw new TailraceError(
      "usage",
      `${this.connection.peer.title} is a cluster with no shards.`,
      "Add one with sh.addShard().",
    );
  }

  /** Documents of one of the cluster's own collections. */
  async config(name: string, filter: Document): Promise<Document[]> {
    const reading = this.connection.all("config", { find: name, filter }, "primaryPreferred");
    return (await this.connection.explain(reading)).map((bytes) => BSON.deserialize(bytes));
  }

  /** The newest time that any shard has committed. Each of the others is brought that far, so nothing can come before it. */
  async newestCommitted(): Promise<Moment> {
    const shards = await this.shards();
    const newest = await Promise.all(
      shards.map(({ connection, oplog }) => connection.explain(oplog.newestCommitted())),
    );
    const ts = latest(newest.map((entry) => entry.ts));
    const clock = await (shards[newest.findIndex((entry) => entry.ts === ts)] as Shard).clock();
    await Promise.all(shards.filter((_, index) => newest[index]?.ts !== ts).map((shard) => shard.reach(ts, clock)));
    const position = toPosition(ts);
    return { ts, position, bookmark: () => ({ position }) };
  }

  async find(query: Document): Promise<Entry[]> {
    return (await Promise.all((await this.shards()).map((shard) => shard.find(query)))).flat();
  }

  ddlAfter(ts: bigint, selection: Selection): Promise<DdlChange[]> {
    return loggedDdl(this, ts, selection);
  }

  async leadership(): Promise<string> {
    return (await Promise.all((await this.shards()).map(({ oplog }) => oplog.leadership()))).join();
  }

  async releaseAll(): Promise<void> {
    await Promise.all([...this.opened.keys()].map((name) => this.release(name)));
  }

  async close(): Promise<void> {
    await Promise.all([this.connection.close(), this.releaseAll()]);
  }
}
