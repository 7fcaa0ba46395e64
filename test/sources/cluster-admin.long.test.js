// What administrators do to a cluster. Each version logs entries of its own for these.
import { expect, it } from "vitest";
import { range, useScenario } from "../support/scenario.js";
import { describeWithMongo } from "../support/suites.js";
import { until } from "../support/wait.js";

const WAYS = { oplog: "sqlite", "change-stream": "jsonl" };

describeWithMongo("a cluster under administration", () => {
  const s = useScenario({ source: { shards: 2 }, target: null });
  const items = () => s.db.collection("items");
  const ns = () => `${s.name}.items`;
  const admin = (command) => s.source.admin.command(command);
  const needs = (version, skip) => s.source.version < version && skip();

  /** Both ways of reading are away while `act` runs, and each must then make its target equal. */
  async function follows(act) {
    const catchUp = async () => {
      for (const [way, target] of Object.entries(WAYS))
        await s.once([target], ["--read", way, "--state", s.file(way), "--retry-for", "20s"]);
    };
    await s.source.enableSharding(s.name);
    await items().insertMany(range(20, (_id) => ({ _id, zone: _id * 10, n: 0 })));
    await catchUp();
    await act();
    await items().updateMany({}, { $inc: { n: 1 } });
    await catchUp();
    await s.expectEqual(Object.values(WAYS));
  }

  it("follows a refined shard key, and a check of the cluster's metadata", async ({ skip }) => {
    needs("7", skip);
    await follows(async () => {
      await s.source.shardCollection(ns(), { zone: 1 }, [{ zone: 100 }]);
      await items().createIndex({ zone: 1, _id: 1 });
      await admin({ refineCollectionShardKey: ns(), key: { zone: 1, _id: 1 } });
      await admin({ checkMetadataConsistency: 1 });
    });
  });

  it("follows moveCollection and unshardCollection", async ({ skip }) => {
    needs("8", skip);
    await follows(async () => {
      await admin({ moveCollection: ns(), toShard: "shard1" });
      await items().deleteOne({ _id: 1 });
      await s.source.shardCollection(ns(), { zone: 1 });
      await admin({ unshardCollection: ns(), toShard: "shard0" });
    });
  });

  it("follows a database that is dropped, made again and moved", async ({ skip }) => {
    needs("6", skip);
    await follows(async () => {
      await s.db.dropDatabase();
      await items().insertOne({ _id: 1 });
      const { primary } = await s.source.client.db("config").collection("databases").findOne({ _id: s.name });
      await admin({ movePrimary: s.name, to: primary === "shard0" ? "shard1" : "shard0" });
    });
  });

  it("follows a sharded time series", async ({ skip }) => {
    needs("7", skip);
    await follows(async () => {
      const timeseries = { timeField: "at", metaField: "probe" };
      const [series, buckets] = [`${s.name}.series`, `${s.name}.system.buckets.series`];
      const measure = () =>
        s.db.collection("series").insertMany(range(20, (probe) => ({ at: new Date(), probe, n: probe })));
      await admin({ shardCollection: series, key: { probe: 1 }, timeseries });
      await measure();
      await admin({ split: buckets, middle: { meta: 10 } });
      await s.source.moveChunk(buckets, { meta: 10 }, "shard1");
      await measure();
      await s.db.collection("series").deleteMany({ probe: { $in: [1, 11] } });
    });
  });

  it("follows a change of the feature compatibility version, down and up", async ({ skip }) => {
    needs("7", skip);
    const [major, minor] = s.source.version.split(".").map(Number);
    await follows(async () => {
      await s.source.shardCollection(ns(), { zone: 1 }, [{ zone: 100 }]);
      await s.db.createCollection("series", { timeseries: { timeField: "at" } });
      for (const version of [`${minor ? major : major - 1}.0`, `${major}.${minor}`])
        await admin({ setFeatureCompatibilityVersion: version, confirm: true });
    });
  });

  it("does not search the cluster's changelog for each page of a change stream", async ({ skip }) => {
    needs("6", skip);
    const searches = async () => {
      const { totals } = await s.source.config.client.db("admin").command({ top: 1 });
      return totals["config.changelog"].queries.count;
    };
    await items().insertOne({ _id: "first" });
    const running = s.start(["sqlite"], ["--read", "change-stream"]);
    await running.waitFor(/following/);
    const before = await searches();
    for (let _id = 0; _id < 8; _id++) {
      await items().insertOne({ _id });
      await s.becomesEqual(["sqlite"]);
    }
    expect((await searches()) - before).toBeLessThan(4);
  });

  it("follows a config server that becomes a shard", async ({ skip }) => {
    needs("8", skip);
    await follows(async () => {
      await admin({ transitionFromDedicatedConfigServer: 1 });
      await s.source.shardCollection(ns(), { zone: 1 }, [{ zone: 100 }]);
      await until(() => s.source.moveChunk(ns(), { zone: 0 }, "config"), "a move to the config server");
      await items().insertOne({ _id: 100, zone: 1 });
    });
  });
});
