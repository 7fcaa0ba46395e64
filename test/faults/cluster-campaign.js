// The random workload on a real sharded cluster, while chunks move and sync is killed again and again.
import { MongoServerError } from "mongodb";
import { tempFolder } from "../support/cli.js";
import { startCluster } from "../support/cluster.js";
import { startReplicaSet } from "../support/mongod.js";
import { compareJsonl, compareMongo, compareSqlite } from "../support/oracle/index.js";
import { sleep } from "../support/wait.js";
import { Random } from "../support/workload.js";
import { killRepeatedly } from "./kill-campaign.js";

const DATABASES = ["shop", "shop2"];
const SHARDED = DATABASES.flatMap((database) => ["items", "Items", "a.b ñ"].map((name) => `${database}.${name}`));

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

/** The workload drops and replaces collections, so they are sharded again and again. */
async function shardAll({ admin, client }) {
  for (const ns of SHARDED) {
    if (
      await client
        .db("config")
        .collection("collections")
        .findOne({ _id: ns, unsplittable: { $ne: true } })
    )
      continue;
    const [database, name] = ns.split(/\.(.*)/);
    try {
      await client.db(database).collection(name).createIndex({ _id: "hashed" });
      await admin.command({ shardCollection: ns, key: { _id: "hashed" } });
    } catch (error) {
      // It may have a unique index or a collation by now.
      if (!(error instanceof MongoServerError)) throw error;
    }
  }
}

const ZONES = 200;

/** Gives documents new shard keys, one or several in a transaction. The result ends that, and resolves to their number. */
async function keepKeysChanging(source, random) {
  const parcels = source.client.db("depot").collection("parcels");
  await source.enableSharding("depot");
  await source.shardCollection(parcels.namespace, { zone: 1 }, [{ zone: 50 }, { zone: 100 }, { zone: 150 }]);
  await parcels.insertMany(Array.from({ length: 20 }, (_, _id) => ({ _id, zone: random.below(ZONES), hops: [] })));
  const move = async (session) => {
    const { _id, zone } = await parcels.findOne({ _id: random.below(20) }, { session });
    const to = random.below(ZONES);
    await parcels.updateOne({ _id, zone }, { $set: { zone: to } }, { session });
    await parcels.updateOne({ _id, zone: to }, { $push: { hops: { $each: [to], $slice: -5 } } }, { session });
  };
  let isChanging = true;
  let count = 0;
  const changing = source.client.withSession(async (session) => {
    for (; isChanging; await sleep(100)) {
      const moves = random.between(1, 4);
      try {
        await session.withTransaction(async () => {
          for (let left = moves; left > 0; left--) await move(session);
        });
        count += moves;
      } catch (error) {
        // The other shard still has an orphan of the document.
        if (error.code !== 11000) throw error;
      }
    }
  });
  // Its failure is seen when it is awaited.
  changing.catch(() => {});
  return async () => {
    isChanging = false;
    await changing;
    return count;
  };
}

export async function clusterCampaign({ version, seed, kills, read, flags = [] }) {
  const folder = tempFolder();
  const [source, target] = await Promise.all([startCluster({ version }), startReplicaSet({ version })]);
  try {
    for (const database of DATABASES) await source.enableSharding(database);
    await shardAll(source);
    const stopChanging = await keepKeysChanging(source, new Random(seed));
    await source.admin.command({ balancerStart: 1 });
    let isSharding = true;
    const sharding = (async () => {
      for (; isSharding; await sleep(1000)) await shardAll(source);
    })();
    sharding.catch(() => {});
    const stopMoving = source.keepChunksMoving(new Random(seed));
    let moves;
    let keyChanges;
    const [sqlite, jsonl] = [folder.file("copy.db"), folder.file("changes.jsonl")];
    const result = await killRepeatedly({
      source,
      targets: [target.uri, `sqlite:${sqlite}`, `jsonl:${jsonl}`],
      file: folder.file,
      seed,
      kills,
      read,
      flags,
      // That kind asks the server for a parameter which a mongos lacks.
      writes: { tolerate, without: ["multiEntryTransaction"] },
      async afterWrites() {
        isSharding = false;
        [moves, keyChanges] = await Promise.all([stopMoving(), stopChanging(), sharding]);
      },
      compare: async () => [
        ...(await compareMongo(source.client, target.client)).map((text) => `MongoDB: ${text}`),
        ...(await compareSqlite(source.client, sqlite)).map((text) => `SQLite: ${text}`),
        ...(await compareJsonl(source.client, jsonl)).map((text) => `JSON lines: ${text}`),
      ],
    });
    return { ...result, moves, keyChanges };
  } finally {
    await Promise.all([source.stop(), target.stop()]);
    folder.remove();
  }
}
