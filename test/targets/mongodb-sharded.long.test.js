import { expect, it } from "vitest";
import { expectFailure, range, useScenario } from "../support/scenario.js";
import { describeWithMongo } from "../support/suites.js";
import { until } from "../support/wait.js";

describeWithMongo("a sharded cluster as a target", () => {
  const s = useScenario({ target: { shards: 2 } });
  const items = () => s.db.collection("items");
  const heldBy = () =>
    Promise.all(s.target.shards.map(({ client }) => client.db(s.name).collection("items").countDocuments()));

  async function shardTarget(key, cuts) {
    await items().createIndex(key);
    await s.target.enableSharding(s.name);
    await s.target.shardCollection(`${s.name}.items`, key, cuts);
  }

  it("routes by the shard key, which a write may change or remove, and keeps it over a resync", async () => {
    await s.db.createCollection("items", {
      validator: { n: { $ne: -1 } },
      validationLevel: "moderate",
      validationAction: "warn",
    });
    await shardTarget({ "at.zone": 1 }, [{ "at.zone": 100 }]);
    await items().createIndex({ n: 1 });
    await items().insertMany(range(200, (_id) => ({ _id, at: { zone: _id }, n: 0 })));
    await s.once(["mongodb"]);
    expect(await heldBy()).toEqual([100, 100]);

    await items().updateMany({ _id: { $lt: 10 } }, { $inc: { "at.zone": 500 } });
    await items().updateMany({ _id: { $gte: 197 } }, { $unset: { at: 1 } });
    await items().replaceOne({ _id: 150 }, { at: { zone: 1 } });
    await items().deleteOne({ _id: 151 });
    await items().insertOne({ _id: 151, at: { zone: 2 } });
    await items().deleteOne({ _id: 152 });
    await items().updateMany({}, { $inc: { n: 1 } });
    for (const flags of [[], ["--resync"]]) {
      await s.once(["mongodb"], flags);
      await s.expectEqual(["mongodb"]);
      expect(await heldBy()).toEqual([95, 104]);
    }
  });

  it("takes a hashed _id as the key", async () => {
    await shardTarget({ _id: "hashed" });
    await items().insertMany(range(200, (_id) => ({ _id, n: 0 })));
    await s.once(["mongodb"]);
    await items().updateMany({}, { $inc: { n: 1 } });
    await items().replaceOne({ _id: 1 }, { other: true });
    await items().deleteMany({ _id: { $gte: 150 } });
    await s.once(["mongodb"]);
    await s.expectEqual(["mongodb"]);
    expect(Math.min(...(await heldBy()))).toBeGreaterThan(0);
  });

  it("replaces a document that has a field with no name, and leaves the mongos running", async () => {
    await shardTarget({ _id: "hashed" });
    await items().insertOne({ _id: 1 });
    await s.once(["mongodb"]);
    await items().replaceOne({ _id: 1 }, { "": 1 });
    const sync = s.start(["mongodb"], ["--once"]);
    await until(() => !sync.running || !s.target.mongos.running);
    expect(s.target.mongos.signal).toBeNull();
    await s.expectEqual(["mongodb"]);
  });

  it("stops at a document that the shard key cannot place", async () => {
    await shardTarget({ zone: 1 });
    await s.once(["mongodb"]);
    await items().insertOne({ _id: 7, zone: [1, 2] });
    expectFailure(await s.tryOnce(["mongodb"]), 1, /shard key/i, /key: 7\b/);
  });

  it("refuses a sharded collection with another collation than the source's", async () => {
    await s.db.createCollection("items", { collation: { locale: "fr" } });
    await shardTarget({ zone: 1 });
    expectFailure(await s.tryOnce(["mongodb"]), 2, /"collation" is not as in the source/);
  });
});
