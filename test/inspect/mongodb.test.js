import { existsSync, readdirSync } from "node:fs";
import { BSON } from "mongodb";
import { afterAll, beforeAll, expect, it } from "vitest";
import { archive, check, stats, sync, undo, window } from "../../dist/index.js";
import { run } from "../support/cli.js";
import { startReplicaSet } from "../support/mongod.js";
import { expectFailure, query, range, useFolder } from "../support/scenario.js";
import { describeWithMongo, itWhenLong } from "../support/suites.js";
import { until } from "../support/wait.js";
import { complaint, complaints, inMongosh, json, replicationInfo } from "./support.js";

describeWithMongo("inspecting a replica set", () => {
  const file = useFolder();
  const quiet = { onNotice() {} };
  let set;
  let source;
  const admin = (command) => set.client.db("admin").command(command);
  const once = (include, targets, more) =>
    sync({ source, include, targets, once: true, state: file("state"), ...quiet, ...more });

  beforeAll(async () => {
    const args = ["--setParameter", "writePeriodicNoops=false", "--syncdelay", "1"];
    set = await startReplicaSet({ auth: true, oplogSizeMB: 4, args });
    source = set.uri;
    await set.client
      .db("shop")
      .collection("orders")
      .insertMany(range(20, (_id) => ({ _id })));
  });
  afterAll(() => set?.stop());

  it("sums what the oplog holds, and names a transaction that undo takes", async () => {
    const db = set.client.db("busy");
    await db.collection("carts").insertOne({ _id: "hot", n: 0 });
    for (let n = 0; n < 5; n++) await db.collection("carts").updateOne({ _id: "hot" }, { $inc: { n: 1 } });
    await db.collection("notes").insertOne({ _id: -1 });
    const notes = range(30, (_id) => ({ _id, text: "x".repeat(200) }));
    await set.client.withSession((session) =>
      session.withTransaction(() => db.collection("notes").insertMany(notes, { session })),
    );

    const result = await json("stats", source, "--include", "busy");
    const entries = await set.client.db("local").collection("oplog.rs").find({}, { promoteValues: false }).toArray();
    const writes = entries.flatMap((entry) => entry.o.applyOps ?? entry);
    const logged = (ns, op) => {
      const sizes = writes
        .filter((each) => each.ns === ns && each.op === op)
        .map((each) => BSON.serialize(each).length);
      return { operations: sizes.length, bytes: sizes.reduce((a, b) => a + b) };
    };
    expect(result.namespaces).toMatchObject([
      { ns: "busy.notes", byOperation: { insert: logged("busy.notes", "i") } },
      { ns: "busy.carts", byOperation: { insert: logged("busy.carts", "i"), update: logged("busy.carts", "u") } },
    ]);
    expect(result.hottestKeys).toEqual([{ ns: "busy.carts", key: '"hot"', operations: 6 }]);
    expect((await stats({ source, include: "busy", key: result.hottestKeys[0].key })).operations).toBe(6);
    expect(result.largestTransactions[0]).toMatchObject({ operations: 30, namespaces: ["busy.notes"] });
    await undo({ source, transaction: result.largestTransactions[0].position, apply: true, ...quiet });
    expect(await db.collection("notes").find().toArray()).toEqual([{ _id: -1 }]);
  });

  it("gives an archive's window, and the same sums as its source", async () => {
    await archive({ source, folder: file("archive"), once: true, ...quiet });
    expect(await stats({ source: file("archive") })).toEqual(await stats({ source }));
    const { usedBytes, lastTime } = await replicationInfo(set.client);
    const kept = await window({ source: file("archive") });
    expect([kept.kind, kept.usedBytes, kept.lastTime.slice(0, 19)]).toEqual([
      "archive",
      usedBytes,
      lastTime.slice(0, 19),
    ]);
  });

  it("passes a sound sync, and writes nothing anywhere", async () => {
    const before = await replicationInfo(set.client);
    const args = [
      "check",
      source,
      "sqlite:a.db",
      "jsonl:a.jsonl",
      "-",
      source,
      "--include",
      "shop",
      "--rename",
      "shop.*=copy.*",
    ];
    const { code, stdout } = await run(args, { cwd: file() });
    expect([code, stdout.split("\n").at(-2)], stdout).toEqual([0, "A sync can work."]);
    expect(stdout).toMatch(/1 collection, about 20 documents/);
    expect(stdout).not.toContain("s3cret");
    expect(readdirSync(file())).toEqual([]);
    expect(await replicationInfo(set.client)).toEqual(before);
  });

  it("prints the grants that let a source's and a target's user work", async () => {
    const [reader, writer] = [await set.addUser("reader", "pw", []), await set.addUser("writer", "pw", [])];
    const options = { source: reader, targets: writer, include: "shop", rename: "shop.*=copy.*" };
    await inMongosh(set.client, complaint(await check(options), "log", "fatal").fix);
    await inMongosh(set.client, complaint(await check(options), "privileges", "fault").fix);
    expect(complaints(await check(options))).toEqual([]);
    await once("shop", writer, options);
    expect(await set.client.db("copy").collection("orders").countDocuments()).toBe(20);
  });

  it("finds a target that holds data, and sync then begins on no other", async () => {
    const [used, fresh] = [`sqlite:${file("used.db")}`, `sqlite:${file("fresh.db")}`];
    await once("shop", used, { name: "earlier" });
    const options = { source, include: "shop", targets: [fresh, used] };
    const result = await check(options);
    expect(complaint(result, "contents", "fatal")).toMatchObject({
      subject: used,
      found: expect.stringContaining("shop.orders"),
    });
    expect(result.exitCode).toBe(2);
    for (const more of [{ resync: true }, { name: "earlier" }, { from: "now" }])
      expect(complaints(await check({ ...options, ...more }))).toEqual([]);
    const refused = await run(["sync", source, fresh, used, "--include", "shop", "--once", "--state", file("state")]);
    expectFailure(refused, 2, /already holds data for shop\.orders/);
    expect(existsSync(file("fresh.db"))).toBe(false);
    expect(query(file("used.db"), "SELECT DISTINCT pipeline FROM _tailrace_state")).toEqual([{ pipeline: "earlier" }]);
  });

  itWhenLong("agrees with the server before and after the oplog fills, and sees a checkpoint drop out", async () => {
    const target = `sqlite:${file("a.db")}`;
    const byStream = { source: await set.addUser("watcher", "pw", [{ role: "read", db: "shop" }]), include: "shop" };
    const { position } = (await once("shop", target)).targets[0];
    const young = await json("window", source, "--state", file("state"));
    expect(young).toMatchObject({ ...(await replicationInfo(set.client)), isFull: false, minRetentionSeconds: 0 });
    expect(young.expectedSeconds).toBeGreaterThan(young.windowSeconds);
    expect(young.logs[0].members).toEqual([
      { name: set.members[0].host, state: "PRIMARY", lagSeconds: 0, syncSource: null },
    ]);
    expect(young.pipeline.readers).toEqual([
      { reader: target, position, isHeld: true, headroomSeconds: young.expectedSeconds },
    ]);
    expect(await window({ ...byStream, away: "1d" })).toMatchObject({ capacityBytes: null, away: { canResume: null } });

    const filler = set.client.db("filler").collection("c");
    const oldest = () =>
      set.client
        .db("local")
        .collection("oplog.rs")
        .findOne({}, { sort: { $natural: 1 } });
    await until(async () => {
      await filler.insertOne({ text: "x".repeat(200_000) });
      return (await oldest()).ns === "filler.c";
    }, "the oplog to drop its start");
    const [full, info] = await until(async () => {
      await filler.insertOne({ text: "x".repeat(50_000) });
      await admin({ fsync: 1 });
      const before = await replicationInfo(set.client);
      const found = [await window({ source, state: file("state") }), before, await window(byStream)];
      const isSteady =
        Math.abs(before.usedBytes / before.capacityBytes - 1) < 0.1 &&
        before.usedBytes === (await replicationInfo(set.client)).usedBytes;
      if (isSteady)
        expect(found[2]).toMatchObject({ firstTime: before.firstTime, windowSeconds: before.windowSeconds });
      return isSteady && found;
    }, "the oplog to be trimmed");
    expect(full).toMatchObject({ ...info, isFull: true, expectedSeconds: info.windowSeconds });
    expect(full.pipeline.readers).toMatchObject([{ isHeld: false, headroomSeconds: 0 }]);
    const lost = await check({ source, include: "shop", targets: target });
    expect([complaint(lost, "checkpoint", "fatal").fix, lost.exitCode]).toEqual([
      expect.stringContaining("--resync"),
      3,
    ]);
    complaint(await check({ source, maxRate: "10kB/s" }), "window", "warning");
  });

  it("allows an absence of exactly the window, and prints the command that allows a longer one", async () => {
    await admin({ replSetResizeOplog: 1, minRetentionHours: 2 });
    const away = async (time) => (await window({ source, away: time })).away;
    expect([(await away("7200s")).canResume, (await away("7201s")).canResume]).toEqual([true, false]);
    const [{ commands }] = (await away("6h")).remedies;
    expect((await run(["window", source, "--away", "6h"])).stdout).toContain(commands[0]);
    await inMongosh(set.client, commands[0]);
    expect(await away("6h")).toEqual({ seconds: 21_600, canResume: true, remedies: [] });
  });
});
