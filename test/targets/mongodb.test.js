import { BSON, Timestamp } from "mongodb";
import { expect, it } from "vitest";
import { startStandalone } from "../support/mongod.js";
import { compareMongo } from "../support/oracle/index.js";
import { startProxy } from "../support/proxy.js";
import { ALL, expectFailure, expectSuccess, range, useScenario } from "../support/scenario.js";
import { describeWithMongo, itWhenLong } from "../support/suites.js";
import { sleep, until } from "../support/wait.js";
import { ordered } from "../support/workload.js";

describeWithMongo("the MongoDB target", () => {
  const s = useScenario({ target: { args: ["--setParameter", "ttlMonitorSleepSecs=1"] } });
  const TARGET = ["mongodb"];
  const pad = "x".repeat(200);
  const a = () => s.db.collection("a");
  const setBadge = (_id, badge) => a().updateOne({ _id }, { $set: { badge } });

  async function withUniqueBadges() {
    await a().createIndex({ badge: 1 }, { unique: true });
    await a().insertMany(range(4, (_id) => ({ _id, badge: _id, pad })));
    await s.once(TARGET);
  }

  async function swapBadges() {
    await setBadge(0, "spare");
    await setBadge(1, 0);
    await setBadge(0, 1);
  }

  it("swaps unique values in one batch", async () => {
    await withUniqueBadges();
    await swapBadges();
    await s.once(TARGET);
    await s.expectEqual(TARGET);
  });

  it("loses nothing if killed while two swapping documents are out of the collection, even without a live source", async () => {
    await withUniqueBadges();
    await swapBadges();
    const proxy = await startProxy(s.target.members[0]);
    proxy.neverReply({ name: "delete", collection: "a" });
    const running = s.start([proxy.uri]);
    await until(async () => (await s.targetDb.collection("a").countDocuments()) === 2, "the two to be taken out");
    await running.kill("SIGKILL");
    await proxy.stop();
    await s.once(TARGET, [], await s.dump(s.file("oplog.bson"), "1:0"));
    await s.expectEqual(TARGET);
  });

  // A server that miscounts after a crash acts as if it had another cap.
  it.each([
    ["count", { cappedMax: 3 }, { max: 3 }],
    ["size", { cappedSize: 4096 }, { size: 4096 }],
  ])("evicts only what the source does, though it is full sooner by %s", async (_, smaller, options) => {
    const ids = async (db) => (await db.collection("a").find().toArray()).map(({ _id }) => _id);
    await s.db.createCollection("a", { capped: true, size: 65_536, max: 8 });
    await s.once(TARGET);
    await s.targetDb.command({ collMod: "a", ...smaller });
    for (const first of [0, 10]) {
      for (const _id of range(10, (at) => first + at)) await a().insertOne({ _id, pad: pad.repeat(5) });
      await s.once(TARGET);
      expect(await ids(s.targetDb)).toEqual(await ids(s.db));
      expect(await s.targetDb.collection("a").options()).toMatchObject(options);
    }
  });

  it("stops at a document that an index of the target's own refuses, and goes on when it is gone", async () => {
    await a().insertOne({ _id: 1, n: 1 });
    await s.once(TARGET);
    await s.targetDb.collection("a").createIndex({ n: 1 }, { unique: true });
    await a().insertOne({ _id: 2, n: 1 });
    for (const _ of [1, 2]) expectFailure(await s.tryOnce(TARGET), 1, /E11000/, "key: 2");
    await s.targetDb.collection("a").dropIndex("n_1");
    await s.once(TARGET);
    await s.expectEqual(TARGET);
  });

  it("holds TTL back, so that a document whose time is extended later is still there", async () => {
    await s.source.client.db("admin").command({ setParameter: 1, ttlMonitorEnabled: false });
    await a().createIndex({ seen: 1 }, { expireAfterSeconds: 1 });
    await a().insertOne({ _id: 1, seen: new Date(0), pad });
    const { stderr } = await s.once(TARGET);
    const passes = async () => (await s.target.client.db("admin").command({ serverStatus: 1 })).metrics.ttl.passes;
    const before = await passes();
    await until(async () => (await passes()) >= before + 2, "the target's TTL monitor");
    await a().updateOne({ _id: 1 }, { $set: { seen: new Date("2999-01-01") } });
    await s.once(TARGET);
    await s.expectEqual(TARGET);
    await s.targetDb.command(JSON.parse(/runCommand\((.*)\)/.exec(stderr)[1]));
    await s.expectEqual(TARGET, { ttlHeldBack: false });
  });

  it("remembers a held TTL when a rename takes its collection to another database of the target", async () => {
    const flags = ["--rename", `${s.name}.b=${s.name}_old.b`];
    await a().createIndex({ at: 1 }, { expireAfterSeconds: 60 });
    await s.once(TARGET, flags);
    await a().rename("b");
    await s.once(TARGET, flags);
    expect((await s.once(TARGET, flags)).stderr).toContain(`TTL is held back on ${s.name}_old.b`);
  });

  it("keeps the order and direction of index keys, in the copy and from the log", async () => {
    await a().createIndex(ordered("zone", 1, "due", -1, "kind", 1));
    await a().createIndex(ordered("9", -1, "2", 1));
    await s.once(TARGET);
    await a().insertOne({});
    await a().createIndex(ordered("z", 1, "7", -1, "3", 1));
    await a().createIndex({ body: "text" }, { weights: { body: 3 } });
    await s.once(TARGET);
    await s.expectEqual(TARGET);
  });

  it("keeps what a write command would change or refuse: empty timestamps, dollars, invalid and largest documents", async () => {
    await a().insertMany(range(4, (_id) => ({ _id, pad })));
    await a().updateOne({ _id: 0 }, { $set: { zero: new Timestamp(0n) } });
    await s.db.command({ collMod: "a", validator: { required: { $exists: true } }, validationLevel: "moderate" });
    const largest = { _id: 4, required: 1, n: 1, fill: "" };
    await a().insertOne({ ...largest, fill: "y".repeat(2 ** 24 - BSON.calculateObjectSize(largest)) });
    await s.once(ALL);
    await a().updateOne({ _id: 1 }, [{ $replaceWith: { $literal: { $v: 2, zero: new Timestamp(0n), _id: 1 } } }]);
    await a().updateOne({ _id: 4 }, { $inc: { n: 1 } });
    await a().deleteOne({ _id: 2 });
    await a().insertOne({ _id: new BSON.Double(2), $odd: 1 }, { bypassDocumentValidation: true });
    await s.once(ALL);
    await s.expectEqual(ALL);
  });

  it("tells a deleted key from an inserted one that a collation holds equal", async () => {
    await s.db.createCollection("a", { collation: { locale: "en", strength: 2 } });
    await a().createIndex({ n: 1 }, { collation: { locale: "simple" } });
    await s.once(TARGET);
    await a().insertOne({ _id: "key" });
    await a().deleteOne({ _id: "key" });
    await a().insertOne({ _id: "KEY" });
    await s.once(TARGET);
    await s.expectEqual(TARGET);
  });

  it("gives a new collection its options, though an empty one stood in its place", async () => {
    await s.once(ALL);
    await s.targetDb.createCollection("a");
    await s.db.createCollection("a", { capped: true, size: 4096, collation: { locale: "fr" } });
    await s.once(ALL);
    await s.expectEqual(ALL);
  });

  itWhenLong("follows $out into a time series, new or not", async (context) => {
    const { maxWireVersion } = await s.db.command({ hello: 1 });
    if (maxWireVersion < 21) context.skip("$out writes a time series from 7.0");
    await s.once(ALL);
    const $out = { db: s.name, coll: "readings", timeseries: { timeField: "at", metaField: "probe" } };
    for (const count of [3, 6]) {
      await a().insertMany(range(3, (probe) => ({ at: new Date(count * 1000), probe })));
      await a().aggregate([{ $out }]).toArray();
      await s.db.collection("readings").createIndex({ [`field${count}`]: 1 });
      await s.once(ALL);
      expect(await s.targetDb.collection("readings").countDocuments()).toBe(count);
      await s.expectEqual(ALL);
    }
  });

  const NETWORK_FAULTS = {
    refuses: (proxy, ...when) => proxy.refuse(...when),
    "writes then fails": (proxy, ...when) => proxy.writeThenFail(...when),
    "never replies": (proxy, ...when) => proxy.neverReply(...when),
    "replies after the time-out": (proxy, ...when) => proxy.replyLate(2500, ...when),
  };
  for (const [what, script] of Object.entries(NETWORK_FAULTS)) {
    it(`retries until ten updates land when the server ${what}`, async () => {
      await a().insertMany(range(10, (_id) => ({ _id, list: [], pad })));
      await s.once(TARGET);
      await a().updateMany({}, { $push: { list: 1 } });
      await a().updateMany({}, { $push: { list: 2 } });
      const proxy = await startProxy(s.target.members[0]);
      const faults = [
        script(proxy, { name: "update", collection: "a" }, { nth: 2 }),
        script(proxy, { name: "update", database: "_tailrace" }, { nth: 3 }),
      ];
      const { stderr } = await s.once([proxy.uri], ["--timeout", "2s", "--batch-ops", "6"]);
      await proxy.stop();
      expect(faults.map(({ fired }) => fired)).toEqual([1, 1]);
      expect(stderr).toMatch(/Retrying/);
      await s.expectEqual(TARGET);
    });
  }

  it("ends a killed run's write that is still waiting in the server, before it can land on newer ones", async () => {
    await a().insertOne({ _id: 1, n: 0, pad });
    await s.once(TARGET);
    const admin = s.target.client.db("admin");
    const data = { failCommands: ["update"], namespace: `${s.name}.a`, blockConnection: true, blockTimeMS: 4000 };
    const { count } = await admin.command({ configureFailPoint: "failCommand", mode: { times: 1 }, data });
    await a().updateOne({ _id: 1 }, { $set: { n: 1 } });
    const running = s.start(TARGET);
    await admin.command({ waitForFailPoint: "failCommand", timesEntered: count + 1, maxTimeMS: 30_000 });
    const releasedAt = Date.now() + 4500;
    await running.kill("SIGKILL");
    await a().updateOne({ _id: 1 }, { $set: { n: 2 } });
    await s.once(TARGET);
    await sleep(Math.max(0, releasedAt - Date.now()));
    await s.expectEqual(TARGET);
  });

  itWhenLong("writes to a standalone server, across its crash", async () => {
    const server = await startStandalone();
    try {
      await a().insertOne({ _id: -1 });
      const running = s.start([server.uri]);
      await running.waitFor(/following/);
      await server.members[0].kill();
      await a().insertMany(range(10, (_id) => ({ _id })));
      await running.waitFor(/Retrying/);
      await server.members[0].start();
      const differences = () => compareMongo(s.source.client, server.client, { databases: [s.name] });
      await until(async () => (await differences()).length === 0, "the target to be equal");
      expectSuccess(await running.kill());
    } finally {
      await server.stop();
    }
  });

  it.each(["copy", "log"])("gives up when faults in the %s outlast --retry-for", async (phase) => {
    await a().insertOne({});
    if (phase === "log") await s.once(TARGET);
    await a().insertOne({});
    const proxy = await startProxy(s.target.members[0]);
    proxy.refuse(({ name, body }) => body[name] === "a" && name !== "create" && name !== "find", { times: 50 });
    expectFailure(await s.tryOnce([proxy.uri], ["--retry-for", "1s"]), 1, /Gave up after/);
    await proxy.stop();
  });
});
