// The main paths only. Each case on its own, and the slow ones, are in cluster.long.test.js.
import { expect, it } from "vitest";
import { repeatedLines } from "../support/oracle/index.js";
import { range, useScenario } from "../support/scenario.js";
import { describeWithMongo } from "../support/suites.js";

describeWithMongo("a sharded cluster", () => {
  const s = useScenario({ source: { shards: 2 }, target: null });
  const targets = ["sqlite", "jsonl"];

  it.each(["oplog", "change-stream"])("is followed by %s, past orphans, moves and new shard keys", async (way) => {
    const items = s.db.collection("items");
    await s.source.enableSharding(s.name);
    await s.source.shardCollection(items.namespace, { zone: 1 }, [{ zone: 100 }]);
    await items.insertMany(range(20, (_id) => ({ _id, zone: _id * 10 })));
    await s.source.shards[0].client.db(s.name).collection("items").insertOne({ _id: 15, zone: 150, orphan: true });
    await s.once(targets, ["--read", way]);

    await items.createIndex({ n: 1 });
    await items.updateOne({ _id: 1, zone: 10 }, { $set: { zone: 110 } });
    await items.updateOne({ _id: 12, zone: 120 }, { $set: { zone: 20 } });
    await s.source.moveChunk(items.namespace, { zone: 0 }, "shard1");
    await items.updateMany({}, { $inc: { n: 1 } });
    await s.once(targets, ["--read", way]);
    await s.expectEqual(targets);
    expect(repeatedLines(s.jsonl)).toEqual([]);
  });
});
