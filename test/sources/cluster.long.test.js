import { readFileSync, writeFileSync } from "node:fs";
import { MaxKey, MinKey } from "mongodb";
import { expect, it } from "vitest";
import { run } from "../support/cli.js";
import { ALL, expectFailure, expectSuccess, query, range, sqliteCheckpoint, useScenario } from "../support/scenario.js";
import { describeWithMongo } from "../support/suites.js";
import { sleep, until } from "../support/wait.js";
import { inTransaction } from "../support/workload/transactions.js";

const [BY_OPLOG, BY_STREAM] = ["oplog", "change-stream"].map((way) => ["--read", way]);
const parse = (text) =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

function casesFor(read) {
  const byOplog = read === "oplog";
  // An idle shard logs no no-op of its own within a test.
  const s = useScenario({ source: { shards: 2, noopSeconds: 0 }, read });
  const items = () => s.db.collection("items");
  const ns = () => `${s.name}.items`;
  const onShard = (index) => s.source.shards[index].client.db(s.name).collection("items");
  const isAtLeast = (version) => s.source.version >= version;
  const lines = () => parse(readFileSync(s.jsonl, "utf8"));
  const log = async (...flags) =>
    parse(
      expectSuccess(await run(["log", s.source.uri, "--include", `${s.name}.*`, "--json", ...s.reading, ...flags]))
        .stdout,
    );

  /** Zones below 100 are on shard0 and the rest on shard1. Their order is not that of `_id`. */
  async function shardItems(count = 20) {
    await s.source.enableSharding(s.name);
    await s.source.shardCollection(ns(), { zone: 1 }, [{ zone: 100 }]);
    await items().insertMany(range(count, (_id) => ({ _id, zone: _id % 2 ? 100 + _id : _id % 100, n: 0 })));
  }

  /** The lines that `act` adds to a JSON lines target. Every target must end equal. */
  async function linesOf(act, targets = ALL) {
    await s.once(targets);
    const before = lines().length;
    await act();
    await s.once(targets);
    await s.expectEqual(targets);
    return lines().slice(before);
  }

  it("copies without orphans, and takes a chunk's move for no write", async () => {
    await shardItems();
    await onShard(0).insertOne({ _id: 5, zone: 105, n: "stale" });
    const added = await linesOf(async () => {
      await s.source.admin.command({ split: ns(), middle: { zone: 10 } });
      await s.source.moveChunk(ns(), { zone: 10 }, "shard1");
      await items().updateOne({ _id: 12, zone: 12 }, { $inc: { n: 1 } });
    });
    expect(added.map(({ op, key }) => [op, key])).toEqual([["update", { _id: 12 }]]);
    expect(await onShard(1).countDocuments({ _id: 12 })).toBe(1);
  });

  it("goes on with a copy that was killed, with keys of all shards in each range", async () => {
    await shardItems(1500);
    const running = s.start(["sqlite"], ["--max-rate", "20kB/s"]);
    await until(() => copied() > 0);
    await running.kill("SIGKILL");
    expect(copied()).toBeLessThan(1500);
    await s.once(["sqlite"]);
    await s.expectEqual(["sqlite"]);
  });
  const copied = () => query(s.sqlite, `SELECT count(*) AS n FROM "${ns()}"`)[0].n;

  it("gives a transaction across shards whole, and follows a shard key there and back", async () => {
    await shardItems();
    const move = (_id, from, zone, session) => items().updateOne({ _id, zone: from }, { $set: { zone } }, { session });
    const added = await linesOf(async () => {
      await move(1, 101, 1);
      await move(2, 2, 102);
      await inTransaction(s.source.client, async (session) => {
        await move(3, 103, 3, session);
        await move(4, 4, 104, session);
        await move(3, 3, 203, session);
        await move(4, 104, 44, session);
        for (const _id of range(30, (at) => 50 + at))
          await items().insertOne({ _id, zone: (_id % 2) * 100 }, { session });
      });
      await inTransaction(s.source.client, (session) => items().deleteMany({}, { session }), { abort: true });
    });
    if (!byOplog) return;
    const whole = added.slice(4);
    expect(whole).toHaveLength(38);
    expect(new Set(whole.map(({ position, transaction }) => `${position} ${transaction}`)).size).toBe(1);
    expect(whole.filter(({ key }) => key._id === 3).map(({ op }) => op)).toEqual([
      "delete",
      "insert",
      "delete",
      "insert",
    ]);
  });

  it.runIf(byOplog)("stops and goes on at every entry of a transaction across shards", async () => {
    await shardItems();
    await s.once(["jsonl"]);
    const before = lines().length;
    const { operationTime } = await s.source.admin.command({ ping: 1 });
    await items().updateOne({ _id: 1, zone: 101 }, { $set: { zone: 1 } });
    const marks = { ts: { $gt: operationTime }, $or: [{ "o.prepare": true }, { "o.commitTransaction": 1 }] };
    const entries = await until(async () => {
      const lists = s.source.shards.map(({ client }) =>
        client.db("local").collection("oplog.rs").find(marks).toArray(),
      );
      const found = (await Promise.all(lists)).flat();
      return found.length === 4 && found.sort((a, b) => a.ts.compare(b.ts));
    });
    await log();
    const counts = [];
    for (const { ts } of entries) {
      expectSuccess(await run(s.args(["jsonl"], ["--until", `${ts.t}:${ts.i + 1}`])));
      counts.push(lines().length - before);
    }
    expect(counts).toEqual([0, 0, 2, 2]);
    const { ts } = entries[2];
    expect((await log("--from", `${ts.t}:${ts.i}`)).map(({ op }) => op)).toEqual(["delete", "insert"]);
    await s.expectEqual(["jsonl"]);
  });

  /** Runs `act` while a shard is held at a fail point. */
  async function holding(shard, configureFailPoint, data, act) {
    const admin = s.source.shards[shard].client.db("admin");
    const { count } = await admin.command({ configureFailPoint, mode: "alwaysOn", data });
    const isHeld = () =>
      admin.command({ waitForFailPoint: configureFailPoint, timesEntered: count + 1, maxTimeMS: 30_000 });
    return act(isHeld).finally(() => admin.command({ configureFailPoint, mode: "off" }));
  }

  /** Moves a document from shard1 to shard0. Returns a position between its insert and its later delete. */
  async function moveWithLateDelete(_id, { andUpdate = false } = {}) {
    const { moving, between } = await holding(1, "hangBeforeCommitingTxn", {}, async () => {
      const moving = inTransaction(s.source.client, async (session) => {
        // The first shard that a transaction touches is its coordinator.
        await items().updateOne({ _id: 0, zone: 0 }, { $inc: { n: 1 } }, { session });
        await items().updateOne({ _id, zone: 100 + _id }, { $set: { zone: _id } }, { session });
        if (andUpdate) await items().updateOne({ _id, zone: _id }, { $inc: { n: 1 } }, { session });
      });
      await until(() => onShard(0).findOne({ _id }));
      const { operationTime } = await s.db.command({
        update: "items",
        updates: [{ q: { _id, zone: _id }, u: { $inc: { n: 1 } } }],
      });
      await sleep(1100);
      return { moving, between: `${operationTime.t}:${operationTime.i + 1}` };
    });
    await moving;
    await items().updateOne({ _id, zone: _id }, { $inc: { n: 1 } });
    return between;
  }

  it("keeps a document whose old shard commits its move last, also if either way goes on in between", async () => {
    await shardItems();
    await linesOf(() => moveWithLateDelete(1));
    for (const [_id, way] of [
      [3, BY_OPLOG],
      [5, BY_STREAM],
    ]) {
      await s.once(ALL);
      await s.once(ALL, ["--until", await moveWithLateDelete(_id)]);
      await s.once(ALL, way);
      await s.expectEqual(ALL);
    }
  });

  it.skipIf(byOplog)("sees no drift in an update to a moved document that it has yet to read again", async () => {
    await shardItems();
    await s.once(ALL);
    await moveWithLateDelete(1, { andUpdate: true });
    const { operationTime: end } = await s.db.command({ insert: "items", documents: [{ _id: 50, zone: 50 }] });
    await items().insertOne({ _id: 51, zone: 51 });
    for (const target of ALL) await s.tryOnce([target], ["--until", `${end.t}:${end.i + 1}`]);
    expect(copied()).toBe(20);
    // This lies past the overlap's end, and comes in the batch that reaches it.
    await items().updateOne({ _id: 1, zone: 1 }, { $inc: { n: 1 } });
    await s.once(ALL);
    await s.expectEqual(ALL);
  });

  it("takes a document out of a filtered target when it moves out of the filter", async () => {
    await shardItems();
    const config = s.file("config.json");
    writeFileSync(config, JSON.stringify({ shapes: [{ match: ns(), where: { zone: { $gte: 100 } } }] }));
    await s.once(["sqlite"], ["--config", config]);
    expect(copied()).toBe(10);
    await moveWithLateDelete(1);
    await s.once(["sqlite"], ["--config", config]);
    expect(copied()).toBe(9);
  });

  it("begins a copy in the middle of a movePrimary", async () => {
    await shardItems();
    await s.db.collection("plain").insertOne({ _id: 1 });
    const clone = { commands: ["_shardsvrCloneCatalogData"] };
    const { moving, running } = await holding(1, "waitAfterCommandFinishesExecution", clone, async (isHeld) => {
      const moving = s.source.admin.command({ movePrimary: s.name, to: "shard1" });
      await isHeld();
      const running = s.start(["sqlite"], ["--once"]);
      await (byOplog ? running.exited : running.waitFor(/is moving .* to another shard/));
      return { moving, running };
    });
    await moving;
    expectSuccess(await running.exited);
    for (const act of ["insertOne", "drop"]) {
      await s.db.collection("plain")[act]({});
      await s.once(["sqlite"]);
      await s.expectEqual(["sqlite"]);
    }
  });

  it("keeps apart the writes of two shards at one time", async () => {
    await shardItems(2);
    const added = await linesOf(() =>
      until(async () => {
        await items().updateMany({}, { $inc: { n: 1 } });
        const last = ({ client }) =>
          client
            .db("local")
            .collection("oplog.rs")
            .findOne({ ns: ns() }, { sort: { $natural: -1 } });
        const [a, b] = await Promise.all(s.source.shards.map(last));
        return a.ts.equals(b.ts);
      }),
    );
    const [a, b] = added.slice(-2);
    expect([a.key, b.key, a.position, a.transaction]).toEqual([{ _id: 0 }, { _id: 1 }, b.position, undefined]);
  });

  it("applies once the DDL that every shard logs", async () => {
    await shardItems();
    const added = await linesOf(async () => {
      await items().createIndex({ n: 1 });
      await s.db.command({ collMod: "items", validator: { n: { $ne: -1 } } });
      await items().dropIndex("n_1");
      await items().createIndex({ n: 1 });
      await items().rename("old");
      await items().insertOne({ _id: "new" });
      await items().rename("old", { dropTarget: true });
      await s.source.shardCollection(ns(), { zone: 1 }, [{ zone: 100 }]);
      await items().drop();
    });
    expect(added.map(({ op, action }) => action ?? op).join(" ")).toBe(
      "createIndexes modify dropIndex createIndexes rename create insert rename create createIndexes drop",
    );
    await s.db.dropDatabase();
    expect((await log()).filter(({ action }) => action === "dropDatabase")).toHaveLength(1);
    await s.once(ALL);
    await s.expectEqual(ALL);
  });

  it("keeps collections and views through movePrimary, and knows them afterwards", async () => {
    await shardItems();
    for (const name of ["plain", "doomed"]) await s.db.collection(name).insertMany([{ _id: 1 }, { _id: 2 }]);
    await s.db.createCollection("view", { viewOn: "plain", pipeline: [] });
    const added = await linesOf(async () => {
      await s.source.admin.command({ movePrimary: s.name, to: "shard1" });
      await s.db.collection("plain").updateOne({ _id: 1 }, { $set: { moved: true } });
      await s.db.collection("doomed").drop();
    });
    expect(added.map(({ op, action }) => action ?? op)).toEqual(["update", "drop"]);
    if (!byOplog && !isAtLeast("8")) return;
    expect((await log()).filter(({ action }) => action?.startsWith("drop")).map(({ ns }) => ns)).toEqual([
      `${s.name}.doomed`,
    ]);
  });

  it("follows resharding, and shows it in the log", async () => {
    await shardItems();
    await linesOf(async () => {
      const chunks = {
        _presetReshardedChunks: [{ recipientShardId: "shard1", min: { n: new MinKey() }, max: { n: new MaxKey() } }],
      };
      let isDone = false;
      const resharding = s.source.admin.command({ reshardCollection: ns(), key: { n: 1 }, ...chunks }).finally(() => {
        isDone = true;
      });
      for (let _id = 100; !isDone; _id++)
        await items()
          .insertOne({ _id, zone: _id % 200, n: _id })
          .then(() => sleep(50));
      await resharding;
      await items().deleteOne({ _id: 1, n: 0 });
    });
    if (!isAtLeast("6")) return;
    const events = (await log("--op", "ddl")).filter(({ action }) => action === "shard");
    expect(events.map(({ definition }) => [Object.keys(definition)[0], definition.shardKey])).toEqual([
      ["shardCollection", { zone: 1 }],
      ["reshardCollection", { n: 1 }],
    ]);
  });

  it("stops at two documents with one _id, in the log and in the copy", async () => {
    await shardItems();
    await s.once(["sqlite"]);
    await items().insertOne({ _id: 2, zone: 150 });
    for (const flags of [[], ["--resync"]])
      expectFailure(
        await s.tryOnce(["sqlite"], flags),
        1,
        /two documents with the same _id/,
        /key: 2\b/,
        /position: \d+:\d+/,
      );
  });

  it.runIf(byOplog)("refuses a checkpoint whose entry one shard does not have", async () => {
    await shardItems();
    await s.once(["sqlite"]);
    const checkpoint = sqliteCheckpoint(s.sqlite);
    const point = JSON.parse(checkpoint.bookmark.cluster);
    point.shards.shard1.after.proof = "another history";
    checkpoint.bookmark.cluster = JSON.stringify(point);
    query(s.sqlite, "UPDATE _tailrace_state SET value = ? WHERE key = 'checkpoint'", JSON.stringify(checkpoint));
    expectFailure(await s.tryOnce(["sqlite"], BY_OPLOG), 3, /shard shard1 .* does not have the checkpoint's entry/);
  });

  it("is not held back by an idle shard, and follows a shard that is added, elects and is removed", async () => {
    await shardItems();
    const running = s.start(["mongodb"]);
    await running.waitFor(/following/);
    await s.once(["sqlite", "jsonl"], ["--state", s.file("other")]);
    const write = async () => {
      await items().updateOne({ _id: 1, zone: 101 }, { $inc: { n: 1 } });
      await s.becomesEqual(["mongodb"]).catch((error) => expect.fail(`${error.message}\n${running.stderr}`));
    };
    await write();

    const added = await s.source.addShard(2);
    await s.source.moveChunk(ns(), { zone: 100 }, added.name);
    await write();
    // A stream cannot begin before the oplog of the member that is elected next.
    if (!byOplog) await s.once(["sqlite"], ["--state", s.file("other")]);
    const primary = await added.primary();
    await until(() => primary.client.db("admin").command({ replSetStepDown: 60 }));
    expect(await added.primary()).not.toBe(primary);
    await write();

    await s.source.moveChunk(ns(), { zone: 100 }, "shard1");
    await s.once(["sqlite"], ["--state", s.file("other")]);
    await s.source.moveChunk(ns(), { zone: 100 }, added.name);
    await write();
    await s.source.moveChunk(ns(), { zone: 100 }, "shard1");
    await s.source.removeShard(added);
    // A stream cannot get past a drop on that shard within the second of its removal.
    if (!byOplog) await sleep(1100);
    await added.client.db(s.name).dropDatabase();
    await write();
    // This one was away, and reads the removed shard to its end. A mongos no longer asks that shard.
    if (!byOplog) expectFailure(await s.tryOnce(["sqlite"], ["--state", s.file("other")]), 3, /shard2 was removed/);
    else await s.once(["sqlite"], ["--state", s.file("other")]);
    if (byOplog) await s.expectEqual(["sqlite"]);
    await added.stop();
    await write();
    // This one never saw the shard.
    expectFailure(await s.tryOnce(["jsonl"], ["--state", s.file("other")]), 3, /shard2 was removed/);
    const replay = [`sqlite:${s.file("replay.db")}`];
    expectFailure(await s.tryOnce(replay, ["--from", "earliest", "--state", s.file("third")]), 3, /shard2 was removed/);
  }, 180_000);

  it.runIf(byOplog)("stops at a shard that joins with data of its own", async () => {
    const flags = ["--include", `${s.name}*.*`];
    const set = await s.source.startShard();
    await set.client.db(`${s.name}b`).collection("brought").insertOne({ _id: 1 });
    await shardItems();
    await s.once(["sqlite"], flags);
    await s.source.join(set);
    expectFailure(await s.tryOnce(["sqlite"], flags), 3, /joined the cluster with data of its own/, /brought/);
  });
}

for (const read of ["oplog", "change-stream"]) describeWithMongo(`a sharded cluster by ${read}`, () => casesFor(read));

describeWithMongo("a sharded cluster with users", () => {
  const s = useScenario({ source: { shards: 2, auth: true }, target: null });

  it("needs the documented roles, in the cluster and on each shard", async () => {
    await s.source.shardCollection(`${s.name}.items`, { zone: 1 }, [{ zone: 100 }]);
    const read = (...names) => names.map((db) => ({ role: "read", db }));
    const uri = await s.source.addUser("reader", "p@ss/word", read("config", s.name));
    const refused = await s.tryOnce(["sqlite"], BY_OPLOG, uri);
    expectFailure(refused, 2, /The shard shard\d .* refused the user name/, /same name and password on each shard/);
    expect(refused.stderr).not.toMatch(/ss(\/|%2F)word/);

    await s.db.collection("items").insertOne({ _id: 0, zone: 0 });
    expect((await s.once(["sqlite"], [], uri)).stderr).toMatch(/Reading by change stream.*The shard shard\d/);
    await s.expectEqual(["sqlite"]);
    const withoutConfig = await s.source.addUser("narrow", "secret", read(s.name));
    await s.db.collection("brief").insertOne({});
    await s.db.collection("brief").drop();
    await s.db.collection("items").deleteOne({ _id: 0 });
    await s.once(["sqlite"], [], withoutConfig);
    await s.expectEqual(["sqlite"]);

    for (const shard of s.source.shards) await shard.addUser("reader", "p@ss/word", read("local"));
    for (const _id of [1, 101]) {
      await s.db.collection("items").insertOne({ _id, zone: _id });
      await s.once(["sqlite"], BY_OPLOG, uri);
    }
    await s.expectEqual(["sqlite"]);
  });
});
