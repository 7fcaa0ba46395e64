// A sharded cluster as the campaign's source. Chunks move and shard keys change all the while.
import { MongoServerError } from "mongodb";
import { startCluster } from "../../support/cluster.js";
import { Random } from "../../support/workload.js";
import { MongodbSource, SET_OPTIONS } from "./mongodb-source.js";
import { serverFaults } from "./servers.js";

const SHARDED = [
  ...["shop", "shop2"].flatMap((database) => ["items", "Items", "a.b ñ"].map((name) => `${database}.${name}`)),
  "steady.a",
];
const ZONES = 200;
const PARCELS = 20;
/**
 * The cursor of a killed copy keeps a shard from deleting orphans, and a chunk that comes back waits for that.
 * If its donor then fails over, 5.0 blocks the collection until the cursor expires. So cursors expire soon.
 */
const BRIEF_CURSORS = ["cursorTimeoutMillis=15000", "enableTimeoutOfInactiveSessionCursors=true"];

/** What a cluster refuses and a replica set does not. */
const CLUSTER_REFUSALS = new Map([
  [20, "IllegalOperation: a rename of a sharded collection to another database"],
  [24, "LockTimeout"],
  [46, "LockBusy"],
  [67, "CannotCreateIndex: a unique index that lacks the shard key"],
  [117, "ConflictingOperationInProgress"],
  [125, "CommandFailed: a rename between two shards"],
  [263, "OperationNotSupportedInTransaction: a collection made in a transaction across shards"],
]);
const tolerate = (error) => error instanceof MongoServerError && CLUSTER_REFUSALS.has(error.code);
/** A chunk move on 5.0 changes an empty timestamp, and leaves orphans whose writes are logged as real ones. */
const UNSAFE_ON_5 = ["update:zeroTimestamp", "updateMany", "deleteMany"];

export class ClusterSource extends MongodbSource {
  counts = { moves: 0, keyChanges: 0 };
  #isFive = this.options.version === "5.0";
  #turn = Promise.resolve();

  async start(own) {
    const { version, seed } = this.options;
    const args = [...SET_OPTIONS.args, ...BRIEF_CURSORS.flatMap((setting) => ["--setParameter", setting])];
    const cluster = own(await startCluster({ ...SET_OPTIONS, args, version, shards: [this.members, 1] }));
    Object.assign(this, { server: cluster, set: cluster.shards[0], random: new Random(seed) });
    const mongos = { host: cluster.host, port: Number(cluster.host.split(":")[1]) };
    await this.serve(own, [mongos, ...[cluster.config, ...cluster.shards].flatMap(({ members }) => members)]);
    for (const database of ["shop", "shop2", "steady", "pulse", "depot"]) await cluster.enableSharding(database);
    await this.#shardAll();
    this.parcels = cluster.client.db("depot").collection("parcels");
    await cluster.shardCollection("depot.parcels", { zone: 1 }, [{ zone: 50 }, { zone: 100 }, { zone: 150 }]);
    const parcel = (_, _id) => ({ _id, zone: this.random.below(ZONES), hops: [] });
    await this.parcels.insertMany(Array.from({ length: PARCELS }, parcel));
    // That kind asks the server for a parameter which a mongos lacks.
    const without = ["multiEntryTransaction", ...(this.#isFive ? UNSAFE_ON_5 : [])];
    await this.populate({ tolerate, throughMongos: true, without });
    if (!this.#isFive) await cluster.admin.command({ balancerStart: 1 });
  }

  /** 5.0.3 damages its own data when a chunk moves during a transaction, so there the two take turns. */
  #inTurn(work) {
    if (!this.#isFive) return work();
    const working = this.#turn.then(work);
    this.#turn = working.catch(() => {});
    return working;
  }

  step() {
    return this.#inTurn(() => super.step());
  }

  finish() {
    return this.#inTurn(() => super.finish());
  }

  /** The workload drops and replaces collections, so they are sharded again and again. */
  async #shardAll() {
    const { admin, client } = this.server;
    const sharded = client.db("config").collection("collections");
    for (const ns of SHARDED) {
      if (await sharded.findOne({ _id: ns, unsplittable: { $ne: true } })) continue;
      const [database, name] = ns.split(/\.(.*)/);
      try {
        await client.db(database).collection(name).createIndex({ _id: "hashed" });
        // 5.0 forgets this when the database is dropped.
        await admin.command({ enableSharding: database });
        await admin.command({ shardCollection: ns, key: { _id: "hashed" } });
      } catch (error) {
        // It may have a unique index or a collation by now.
        if (!(error instanceof MongoServerError)) throw error;
      }
    }
  }

  /** Gives documents new shard keys, one or several in a transaction. */
  async #changeKeys() {
    const { parcels, random } = this;
    const moves = random.list(1, 4, () => [random.below(PARCELS), random.below(ZONES)]);
    const move = async (session) => {
      for (const [_id, to] of moves) {
        const { zone } = await parcels.findOne({ _id }, { session });
        await parcels.updateOne({ _id, zone }, { $set: { zone: to } }, { session });
        await parcels.updateOne({ _id, zone: to }, { $push: { hops: { $each: [to], $slice: -5 } } }, { session });
      }
    };
    await this.server.client.withSession((session) => session.withTransaction(move));
    this.counts.keyChanges += moves.length;
  }

  async #moveChunk() {
    const moved = await this.server.moveSomeChunk(this.random);
    this.counts.moves += moved;
  }

  chores() {
    return [
      ...super.chores(),
      { pause: 1000, act: () => this.#inTurn(() => this.#shardAll()) },
      { pause: 200, act: () => this.#inTurn(() => this.#changeKeys()) },
      { pause: 500, act: () => this.#inTurn(() => this.#moveChunk()) },
    ];
  }

  processes() {
    const { mongos, config, shards } = this.server ?? {};
    return mongos ? [mongos, ...[config, ...shards].flatMap(({ members }) => members)] : [];
  }

  serverOffers() {
    const { shards, config, mongos } = this.server;
    return [
      ...shards.flatMap((shard) => this.setFaults(shard, `source ${shard.name} member`, 0.7)),
      ...this.setFaults(config, "source config member", 0.4),
      ...serverFaults("source mongos", mongos, { group: "source", weight: 0.7 }),
    ];
  }
}
