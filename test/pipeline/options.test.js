import { readFileSync, writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { run } from "../support/cli.js";
import { startProxy } from "../support/proxy.js";
import { ALL, expectFailure, expectSuccess, query, range, sqliteCheckpoint, useScenario } from "../support/scenario.js";
import { describeWithMongo, itWhenLong } from "../support/suites.js";
import { sleep, until } from "../support/wait.js";

describeWithMongo("a pipeline", () => {
  const s = useScenario();
  const STORES = ["mongodb", "sqlite"];
  const pad = "x".repeat(200);
  const collection = (name) => s.db.collection(name);
  const ids = (name) => query(s.sqlite, `SELECT _id FROM "${s.name}.${name}" ORDER BY _id`).map(({ _id }) => _id);
  const transact = (work) => s.source.client.withSession((session) => session.withTransaction(() => work({ session })));

  it("filters inside a transaction", async () => {
    await collection("carts").insertOne({ _id: 0 });
    await collection("holds").insertOne({ _id: 0 });
    const flags = ["--include", `${s.name}.carts`];
    await s.once(ALL, flags);
    await transact(async (options) => {
      await collection("carts").insertOne({ _id: 1 }, options);
      await collection("holds").deleteOne({ _id: 0 }, options);
    });
    await s.once(ALL, flags);
    await s.expectEqual(ALL, { select: (ns) => ns.endsWith("carts") });
  });

  it("follows two renames that swap a name, with a kill between the rename and its checkpoint", async () => {
    await collection("rates").insertMany(range(3, (_id) => ({ _id })));
    await collection("rates_next").insertMany(range(8, (_id) => ({ _id, next: true })));
    await s.once(ALL);
    await collection("rates").rename("rates_prev");
    await collection("rates_next").rename("rates");
    await collection("rates").insertOne({ _id: "later" });
    const proxy = await startProxy(s.target.members[0]);
    for (const _ of ["first", "second"]) {
      const fault = proxy.neverReply({ name: "renameCollection" });
      const running = s.start([proxy.uri]);
      await until(() => fault.fired, "a rename");
      await sleep(200);
      await running.kill("SIGKILL");
    }
    await proxy.stop();
    await s.once(ALL);
    await s.expectEqual(ALL);
  });

  it("copies what is renamed into the selection, as $out does, and drops what is renamed out of it", async () => {
    await collection("raw").insertMany(range(50, (_id) => ({ _id })));
    await collection("report").createIndex({ total: 1 });
    await collection("report_old").insertOne({});
    const flags = ["--include", `${s.name}.report*`];
    await s.once(ALL, flags);
    for (const limit of [10, 20])
      await collection("raw")
        .aggregate([{ $limit: limit }, { $out: "report" }])
        .toArray();
    await collection("report").updateOne({ _id: 3 }, { $set: { total: 1 } });
    await collection("report_old").rename("attic");
    await s.once(ALL, flags);
    await s.expectEqual(ALL, { select: (ns) => ns.includes("report") });
  });

  it("renames, and on dropDatabase removes only what came from that database", async () => {
    const [farm, farm2, store] = [s.name, `${s.name}2`, `${s.name}_store`];
    await collection("pigs").insertOne({ _id: 1 });
    await s.db.createCollection("sty", { viewOn: "pigs", pipeline: [] });
    await s.source.client.db(farm2).collection("hens").insertOne({ _id: 1 });
    const flags = ["--include", `${farm}*`, "--rename", `${farm}.*=${store}.a_*`, "--rename", `${farm2}=${store}`];
    const rename = (ns) => ns.replace(`${farm}.`, `${store}.a_`).replace(`${farm2}.`, `${store}.`);
    const scope = { databases: [farm, farm2], rename };
    await s.once(ALL, flags);
    await s.expectEqual(ALL, scope);
    await s.db.dropDatabase();
    await s.once(ALL, flags);
    await s.expectEqual(ALL, scope);
  });

  it("never merges two names", async () => {
    await collection("a").insertOne({});
    await collection("b").insertOne({});
    expectFailure(
      await s.tryOnce(["sqlite"], ["--rename", `${s.name}.a=${s.name}.b`]),
      2,
      /Both .* would be written to/,
    );
  });

  it("takes --from as inclusive and --until as exclusive, and a checkpoint beats --from", async () => {
    const positions = [];
    for (const _id of range(5, (n) => n)) {
      await collection("a").insertOne({ _id });
      positions.push(await s.position());
    }
    expectSuccess(await s.start(["sqlite"], ["--from", positions[1], "--until", positions[3]]).exited);
    expect(ids("a")).toEqual(["1", "2"]);
    await s.once(["sqlite"], ["--from", positions[0]]);
    expect(ids("a")).toEqual(["1", "2", "3", "4"]);
  });

  it("takes the same --until again, and refuses one that the target has passed", async () => {
    await s.once(["sqlite"]);
    await collection("a").insertOne({ _id: 1 });
    const [last, next] = [await s.position(), await s.nextPosition()];
    await s.once(["sqlite"], ["--until", next]);
    await s.once(["sqlite"], ["--until", next]);
    expectFailure(await s.tryOnce(["sqlite"], ["--until", last]), 2, /past --until/);
  });

  it("takes times to the millisecond, and ends at --until now on an idle source", async () => {
    const times = [];
    for (const _id of range(4, (n) => n)) {
      await sleep(30);
      times.push(new Date().toISOString());
      await sleep(30);
      await collection("a").insertOne({ _id });
    }
    expectSuccess(await s.start(["sqlite"], ["--from", times[1], "--until", times[3]]).exited);
    expect(ids("a")).toEqual(["1", "2"]);
    expectSuccess(await s.start(["sqlite"], ["--until", "now"]).exited);
    expect(ids("a")).toEqual(["1", "2", "3"]);
  });

  itWhenLong(
    "goes on from a restored backup that is ahead of --from, through a rename and a unique clash",
    async () => {
      const build = async (db) => {
        await db.collection("a").createIndex({ badge: 1 }, { unique: true });
        await db.collection("a").insertMany(range(3, (_id) => ({ _id, badge: _id, pad })));
        await db.collection("old").insertOne({ _id: 1 });
      };
      const change = async (db) => {
        await db.collection("a").updateOne({ _id: 0 }, { $set: { badge: 9 } });
        await db.collection("a").updateOne({ _id: 0 }, { $set: { badge: 8 } });
        await db.collection("a").updateOne({ _id: 1 }, { $set: { badge: 9 } });
        await db.collection("a").updateOne({ _id: 2 }, { $set: { soon: "gone" } });
        await db.collection("a").deleteOne({ _id: 2 });
        await db.collection("old").rename("new");
        await db.collection("old").insertOne({ _id: 2 });
      };
      await build(s.db);
      const from = await s.nextPosition();
      await change(s.db);
      await build(s.targetDb).then(() => change(s.targetDb));
      const overlapUntil = await s.position();
      await collection("a").insertOne({ _id: 3, badge: 3 });
      await s.once(["mongodb"], ["--from", from, "--overlap-until", overlapUntil, "--batch-ops", "1"]);
      await s.expectEqual(["mongodb"]);
    },
  );

  it("reads a record again when the overlap ends with an update that never fitted", async () => {
    await collection("a").insertOne({ _id: 1, pad });
    const from = await s.nextPosition();
    await collection("a").updateOne({ _id: 1 }, { $set: { n: 1 } });
    const { stderr } = await s.once(STORES, ["--from", from, "--overlap-until", "now"]);
    expect(stderr).toMatch(/Read 1 document of .* again/);
    await s.expectEqual(STORES);
  });

  for (const kind of STORES) {
    it(`stops at drift in ${kind} every time, until it may repair`, async () => {
      await collection("a").insertMany([
        { _id: "lost", pad },
        { _id: "kept", pad },
      ]);
      await s.once([kind]);
      if (kind === "sqlite") query(s.sqlite, `DELETE FROM "${s.name}.a" WHERE _id = '"lost"'`);
      else await s.targetDb.collection("a").deleteOne({ _id: "lost" });
      await collection("a").updateOne({ _id: "lost" }, { $set: { n: 1 } });
      const position = await s.position();
      await collection("a").updateOne({ _id: "kept" }, { $set: { n: 1 } });
      for (const _ of [1, 2]) {
        expectFailure(
          await s.tryOnce([kind]),
          1,
          /drifted/,
          `position: ${position}`,
          `namespace: ${s.name}.a`,
          'key: "lost"',
        );
      }
      await s.once([kind], ["--on-drift", "repair"]);
      await s.expectEqual([kind]);
    });
  }

  it("does not write over data that it has no checkpoint for, unless told to", async () => {
    await collection("a").insertOne({ _id: 1 });
    await s.targetDb.collection("a").insertOne({ _id: "theirs" });
    await s.targetDb.collection("unrelated").insertOne({ _id: "theirs" });
    query(s.sqlite, `CREATE TABLE "${s.name}.a" AS SELECT 'theirs' AS x`);
    writeFileSync(s.jsonl, "theirs\n");
    for (const kind of [...ALL, ...ALL]) expectFailure(await s.tryOnce([kind]), 2, /already holds data/, /--resync/);
    expect(readFileSync(s.jsonl, "utf8")).toBe("theirs\n");
    await s.once(ALL, ["--resync"]);
    expect(await s.differences(ALL)).toEqual([`mongodb: namespace ${s.name}.unrelated is extra in the target`]);
    await collection("unrelated").insertOne({ _id: 1 });
    expectFailure(await s.tryOnce(["mongodb"]), 2, /already holds data/);
  });

  it("resyncs once for a --resync-id, and drops what the source no longer has", async () => {
    await collection("a").insertOne({ _id: 1 });
    await collection("b").insertOne({ _id: 1 });
    await s.once(ALL);
    await collection("b").drop();
    const copiedBy = async (id) =>
      JSON.parse((await s.once(ALL, ["--resync-id", id, "--json"])).stdout).targets.map(({ copied }) => copied);
    expect([await copiedBy("x"), await copiedBy("x"), await copiedBy("y")]).toEqual([
      [1, 1, 1],
      [0, 0, 0],
      [1, 1, 1],
    ]);
    await s.expectEqual(ALL);
  });

  it("drops nothing on --resync that a misspelled --include leaves out", async () => {
    await collection("parcels").insertOne({ _id: 1 });
    await s.once(["mongodb", "sqlite"]);
    const { stderr } = await s.once(["mongodb", "sqlite"], ["--resync", "--include", `${s.name}.parcles`]);
    expect(stderr).toMatch(/selects nothing/);
    await s.expectEqual(["mongodb", "sqlite"]);
  });

  it("never writes over its own source, but copies within it under another name", async () => {
    await collection("a").insertOne({ _id: 1 });
    expectFailure(await s.tryOnce([s.source.members[0].uri], ["--resync"]), 2, /same deployment/);
    await s.once([s.source.uri], ["--rename", `${s.name}=${s.name}_copy`]);
    expect(await s.source.client.db(`${s.name}_copy`).collection("a").find().toArray()).toEqual([{ _id: 1 }]);
    expect(await collection("a").countDocuments()).toBe(1);
  });

  it("does not pass its own bookkeeping onward", async () => {
    await collection("a").insertOne({ _id: 1 });
    await s.once(["mongodb"]);
    await s.once(["sqlite"], ["--include", "_tailrace*", "--include", s.name], s.target.uri);
    expect(query(s.sqlite, "SELECT ns FROM _tailrace_tables")).toEqual([{ ns: `${s.name}.a` }]);
  });

  itWhenLong("shares a target between names, lets a selection narrow, and refuses one that widens", async () => {
    for (const name of ["a", "b", "c"]) await collection(name).insertOne({ _id: 1 });
    const only = (...names) => names.flatMap((name) => ["--include", `${s.name}.${name}`]);
    await s.once(STORES, only("a", "c"));
    await s.once(STORES, [...only("b"), "--name", "second"]);
    await s.expectEqual(STORES);
    await s.once(STORES, only("a"));
    expectFailure(await s.tryOnce(STORES, only("a", "c")), 2, /never copied/);
  });

  it("moves the checkpoint while only other namespaces change", async () => {
    await collection("a").insertOne({ _id: 1 });
    await s.start(["sqlite"]).waitFor(/following/);
    await s.source.client.db("elsewhere").collection("a").insertOne({});
    const [seconds, increment] = (await s.position()).split(":").map(Number);
    const hasPassed = () => {
      const [t, i] = sqliteCheckpoint(s.sqlite).bookmark.position.split(":").map(Number);
      return t > seconds || (t === seconds && i >= increment);
    };
    await until(hasPassed, "the checkpoint to move");
  });

  it("does not let a silent target hold the others back", async () => {
    await collection("a").insertOne({ _id: -1 });
    const proxy = await startProxy(s.target.members[0]);
    const running = s.start([proxy.uri, "sqlite"], ["--batch-ops", "10", "--timeout", "2s"]);
    await s.becomesEqual(STORES);
    proxy.goSilent();
    await collection("a").insertMany(range(400, (_id) => ({ _id })));
    await s.becomesEqual(["sqlite"]);
    expect(await s.targetDb.collection("a").countDocuments()).toBe(1);
    proxy.resume();
    await s.becomesEqual(["mongodb"]);
    expectSuccess(await running.kill());
    await proxy.stop();
  });

  it("never shows a reader of SQLite half of a transaction, even one of many batches, and even across a kill", async () => {
    await collection("accounts").insertMany(range(200, (_id) => ({ _id, balance: 0, pad })));
    await s.once(["sqlite"]);
    for (const _ of range(25, String))
      await transact((options) => collection("accounts").updateMany({}, { $inc: { balance: 1 } }, options));
    const balances = () => query(s.sqlite, `SELECT DISTINCT doc ->> 'balance' AS balance FROM "${s.name}.accounts"`);
    const seen = new Set();
    let running = s.start(["sqlite"], ["--batch-ops", "3"]);
    for (let killed = false; !seen.has(25); await sleep(1)) {
      const rows = balances();
      expect(rows).toHaveLength(1);
      seen.add(rows[0].balance);
      if (killed || rows[0].balance === 0) continue;
      killed = await running.kill("SIGKILL");
      running = s.start(["sqlite"], ["--batch-ops", "3"]);
    }
    expect(seen.size).toBeGreaterThan(2);
  });

  it("reads its options from a config file, with variables, and lets flags win", async () => {
    await collection("a").insertOne({ _id: 1 });
    await collection("b").insertOne({ _id: 1 });
    const config = s.file("tailrace.yaml");
    const lines = [
      "source: ${SOURCE}",
      "targets: ['sqlite:${DB}']",
      "include: ${NAME}.*",
      "exclude: ['*.a']",
      "batch-ops: 5",
      "once: true",
    ];
    writeFileSync(config, lines.join("\r\n"));
    const env = { SOURCE: s.source.uri, DB: s.sqlite, NAME: s.name };
    expectSuccess(await run(["sync", "--config", config, "--exclude", "*.b"], { env, cwd: s.file() }));
    await s.expectEqual(["sqlite"], { select: (ns) => ns.endsWith(".a") });
  });

  it("refuses a second sync on the same state, and the first goes on", async () => {
    await collection("a").insertOne({ _id: 1 });
    await s.start(["sqlite"]).waitFor(/following/);
    expectFailure(await s.tryOnce(["sqlite"]), 1, /already running/);
    await collection("a").insertOne({ _id: 2 });
    await s.becomesEqual(["sqlite"]);
  });
});
