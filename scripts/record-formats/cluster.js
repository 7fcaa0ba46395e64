// A history of a sharded cluster. At the checkpoint, one shard has committed a transaction and the other has not.
import { setTimeout as sleep } from "node:timers/promises";
import { MAIN } from "../../test/support/cli.js";
import { startCluster } from "../../test/support/cluster.js";
import { until } from "../../test/support/wait.js";
import { FILES, HERE } from "./recorder.js";

export async function cluster() {
  const server = await startCluster();
  const db = server.client.db("shop");
  const items = db.collection("items");
  const after = ({ operationTime }) => `${operationTime.t}:${operationTime.i + 1}`;
  const holdCommits = (mode) =>
    server.shards[1].client.db("admin").command({ configureFailPoint: "hangBeforeCommitingTxn", mode });
  let logStart;
  return {
    kind: "mongodb",
    server,
    logStart: () => logStart,

    async beforeCopy() {
      await server.enableSharding("shop");
      await server.shardCollection("shop.items", { zone: 1 }, [{ zone: 100 }]);
      await items.insertMany([0, 1, 2, 3, 4, 5].map((_id) => ({ _id, zone: (_id % 2) * 100 + _id, n: 0 })));
    },

    /** Gives the position for the checkpoint. */
    async aroundCheckpoint() {
      await items.createIndex({ n: 1 });
      logStart = after(await db.command({ insert: "items", documents: [{ _id: 6, zone: 6, n: 0 }] }));
      await holdCommits("alwaysOn");
      const moving = server.client.withSession((session) =>
        session.withTransaction(async () => {
          // The first shard that a transaction touches is its coordinator.
          await items.updateOne({ _id: 0, zone: 0 }, { $inc: { n: 1 } }, { session });
          await items.updateOne({ _id: 1, zone: 101 }, { $set: { zone: 1 } }, { session });
        }),
      );
      await until(() => server.shards[0].client.db("shop").collection("items").findOne({ _id: 1 }), "the first commit");
      const updates = [{ q: { _id: 1, zone: 1 }, u: { $inc: { n: 1 } } }];
      const between = after(await db.command({ update: "items", updates }));
      // The held shard's clock passes that position.
      await sleep(1100);
      await holdCommits("off");
      await moving;

      await items.updateMany({}, { $inc: { n: 10 } });
      await server.moveChunk("shop.items", { zone: 100 }, "shard0");
      await items.deleteOne({ _id: 3, zone: 103 });
      await db.collection("fresh").insertOne({ _id: 1 });
      return between;
    },
  };
}

/** Only an archive can hold a cluster's log. For a build that has none, this checkout makes it. */
export async function recordCluster(recorder) {
  const { history, source } = recorder;
  const syncBoth = async (...flags) => {
    for (const kind of ["sqlite", "jsonl"])
      await recorder.run(kind, ["sync", source, FILES[kind], "--state", `${HERE}/state`, ...flags]);
  };
  await history.beforeCopy();
  await syncBoth("--once");
  await syncBoth("--until", await history.aroundCheckpoint());
  for (const kind of ["sqlite", "jsonl"]) recorder.pack(kind);
  const args = ["archive", source, "archive", "--from", history.logStart(), "--once"];
  await recorder.run("archive", args, 0, recorder.has("relay") ? recorder.main : MAIN);
  recorder.packRecording("archive", "archive");
  await recorder.saveSource();
}
