import { readFileSync, writeFileSync } from "node:fs";
import { BSON } from "mongodb";
import { expect, it } from "vitest";
import { readChanges } from "../../dist/index.js";
import { run } from "../support/cli.js";
import { repeatedLines } from "../support/oracle/index.js";
import { ALL, expectFailure, expectSuccess, range, useFolder, useScenario } from "../support/scenario.js";
import { describeWithMongo, itWhenLong } from "../support/suites.js";
import { inTransaction } from "../support/workload/transactions.js";
import { Workload } from "../support/workload.js";

const MAX_DOCUMENT_BYTES = 16 * 1024 * 1024;
const [BY_OPLOG, BY_STREAM] = ["oplog", "change-stream"].map((way) => ["--read", way]);

describeWithMongo("a replica set by change stream", () => {
  const s = useScenario({ source: { auth: true }, read: "auto" });
  const items = () => s.db.collection("items");
  const reader = (...names) =>
    s.source.addUser(
      s.name,
      "secret",
      names.map((db) => ({ role: "read", db })),
    );
  const log = async (flags, uri = s.source.uri) =>
    expectSuccess(await run(["log", uri, "--include", `${s.name}*.*`, "--json", ...flags])).stdout.split("\n");

  itWhenLong("gives the lines that the oplog gives, and either way goes on from the other's checkpoint", async () => {
    const databases = [s.name, `${s.name}b`];
    const include = databases.flatMap((name) => ["--include", `${name}.*`]);
    const workload = new Workload(s.source.client, { seed: 31, databases });
    await workload.populate(100);
    await s.once(ALL, [...include, ...BY_STREAM]);
    for (const way of [BY_STREAM, BY_OPLOG, BY_STREAM]) {
      await (workload.steps === 0 ? workload.cover() : workload.run(30));
      await s.once(ALL, [...include, ...way]);
    }
    await s.expectEqual(ALL, { databases });
    expect(repeatedLines(s.jsonl)).toEqual([]);
    const hasEvent = (line) => !s.source.version.startsWith("6.") || !line.includes('"action":"dropViews"');
    const logged = (await log(BY_OPLOG)).filter(hasEvent);
    expect(logged.length).toBeGreaterThan(300);
    expect(await log(BY_STREAM)).toEqual(logged);
  });

  it("is taken by a user who may read only some databases, and keeps a transaction over them whole", async () => {
    const databases = [s.name, `${s.name}b`];
    const include = databases.flatMap((name) => ["--include", `${name}.*`]);
    const collections = databases.map((name) => s.source.client.db(name).collection("items"));
    for (const collection of collections) await collection.insertOne({ _id: "first" });
    const uri = await reader(...databases);
    const running = s.start(["jsonl", "mongodb"], include, uri);
    await running.waitFor(/following/);
    await s.db.dropDatabase();
    await items().insertOne({ _id: "again" });
    await inTransaction(s.source.client, async (session) => {
      for (const _id of range(20, (at) => at)) await collections[_id % 2].insertOne({ _id }, { session });
    });
    await s.becomesEqual(["jsonl", "mongodb"], { databases });
    expect(expectSuccess(await running.kill()).stderr.match(/Reading by change stream.*oplog/g)).toHaveLength(1);
    const whole = readFileSync(s.jsonl, "utf8").trim().split("\n").slice(-20).map(JSON.parse);
    expect(whole.map(({ key }) => key._id)).toEqual(range(20, (at) => at));
    expect(new Set(whole.map(({ position, transaction }) => `${position} ${transaction}`)).size).toBe(1);

    const keys = [];
    for await (const { key } of readChanges({ source: uri, include: s.name, op: "insert", onNotice() {} }))
      keys.push(key._id);
    expect(keys).toEqual(["first", "again", ...range(10, (at) => at * 2)]);
    const everything = ["--include", "*.*", "--name", "all"];
    expectFailure(await s.tryOnce(["sqlite"], everything, uri), 2, /--include names in full, or else readAnyDatabase/);
  });

  it("selects what the oplog does, by each kind of pattern", async () => {
    const from = await s.nextPosition();
    for (const name of ["a", "ab", "a.b", "a+(b)", "b"]) await s.db.collection(name).insertOne({});
    const inserted = async (read, include, exclude) => {
      const options = { include: `${s.name}.${include}`, exclude, from, read, op: "insert", onNotice() {} };
      const names = [];
      for await (const { ns } of readChanges({ source: s.source.uri, ...options })) names.push(ns);
      return names.map((ns) => ns.slice(s.name.length + 1));
    };
    for (const [include, exclude, names] of [
      ["a[^.]*", [], ["a", "ab", "a+(b)"]],
      ["*", [`${s.name}.[^.]*`], ["a.b"]],
      ["a+(*", [], ["a+(b)"]],
      ["*b", ["*.a.*"], ["ab", "b"]],
    ]) {
      for (const read of ["oplog", "change-stream"]) expect(await inserted(read, include, exclude)).toEqual(names);
    }
  });

  it("brings documents of the largest size, whatever the size of their keys", async () => {
    await s.once(["mongodb"], BY_STREAM);
    const largest = (_id, letter) => {
      const room = MAX_DOCUMENT_BYTES - BSON.calculateObjectSize({ _id, text: "" });
      return { _id, text: letter.repeat(room) };
    };
    await items().insertOne(largest(1, "a"));
    await items().updateOne({ _id: 1 }, { $set: { text: largest(1, "b").text } });
    expect((await s.once(["mongodb"], BY_STREAM)).stderr).not.toMatch(/too large/);
    const [kept, gone] = ["k", "g"].map((letter) => letter.repeat(6000));
    await items().insertOne(largest(kept, "c"));
    await items().updateOne({ _id: kept }, { $set: { text: "short", list: [1] } });
    await items().updateOne({ _id: kept }, { $push: { list: 2 } });
    await items().insertOne(largest(gone, "d"));
    await items().updateOne({ _id: gone }, { $set: { n: 1, text: "" } });
    await items().deleteOne({ _id: gone });
    expect((await s.once(["mongodb"], BY_STREAM)).stderr).toMatch(/too large for a change stream/);
    await s.expectEqual(["mongodb"]);
  });

  it("brings a replacement that has a field called $v", async () => {
    await items().insertMany(range(4, (_id) => ({ _id })));
    await s.once(ALL, BY_STREAM);
    for (const [_id, $v] of [2, 1, "text", { a: 1 }].entries())
      await items().updateOne({ _id }, [{ $replaceWith: { $literal: { _id, $v } } }]);
    const isOlder = s.source.version.startsWith("6.");
    if (isOlder) expectFailure(await s.tryOnce(ALL, BY_STREAM), 1, /a field called \$v/, /--read oplog/);
    await s.once(ALL, isOlder ? BY_OPLOG : BY_STREAM);
    await s.expectEqual(ALL);
  });
});

const file = useFolder();

it("takes `read` from a config file, and refuses a value or a source that it does not fit", async () => {
  writeFileSync(file("config.yaml"), "read: change-stream\n");
  const fromFiles = ["sync", "examples/shop-oplog.jsonl", "-", "--state", file("state")];
  expectFailure(await run([...fromFiles, "--config", file("config.yaml")]), 2, /needs a live MongoDB/);
  expectFailure(await run([...fromFiles, "--read", "stream"]), 2, /--read must be oplog, change-stream or auto/);
});
