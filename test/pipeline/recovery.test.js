// Going back in time from MongoDB: a restore to a point, a transaction left out, a delayed replica, and `skip`.
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { DatabaseSync } from "@photostructure/sqlite";
import { expect, it } from "vitest";
import { run, startProgram } from "../support/cli.js";
import { findMongoTool } from "../support/programs.js";
import { expectFailure, expectSuccess, query, range, useScenario } from "../support/scenario.js";
import { describeWithMongo, itWhenLong } from "../support/suites.js";
import { sleep, until } from "../support/wait.js";

describeWithMongo("recovery from MongoDB", { tools: true }, () => {
  const s = useScenario();
  const all = (db, name) => db.collection(name).find().sort({ _id: 1 }).toArray();
  const ids = (name) => query(s.sqlite, `SELECT doc FROM "${s.name}.${name}"`).map(({ doc }) => JSON.parse(doc)._id);
  const logged = async (...flags) => {
    const { stdout } = expectSuccess(
      await run(["log", s.source.uri, "--include", s.name, "--format", "json", ...flags]),
    );
    return stdout.trim().split("\n").map(JSON.parse);
  };
  const inTransaction = (work) =>
    s.source.client.withSession((session) => session.withTransaction(() => work({ session })));
  const skip = async (...args) => JSON.parse(expectSuccess(await run(["skip", ...args, "--json"])).stdout).skipped;

  itWhenLong("restores a mongodump backup to just before a drop, and then goes on without the drop", async () => {
    const [orders, notes] = [s.db.collection("orders"), s.db.collection("notes")];
    await orders.insertMany(range(500, (_id) => ({ _id, paid: 0 })));
    const dumping = startProgram(findMongoTool("mongodump"), [
      `--uri=${s.source.uri}`,
      "--oplog",
      `--out=${s.file("dump")}`,
    ]);
    for (let step = 0; dumping.running; step++) await orders.updateOne({ _id: step % 500 }, { $inc: { paid: 1 } });
    expectSuccess(await dumping.exited);
    await notes.insertOne({ _id: "before" });
    await inTransaction(async (options) => {
      await orders.updateMany({}, { $inc: { paid: 10 } }, options);
      await orders.deleteOne({ _id: 7 }, options);
    });
    const expected = await all(s.db, "orders");
    await orders.drop();
    await notes.insertOne({ _id: "after" });

    execFileSync(findMongoTool("mongorestore"), [`--uri=${s.target.uri}`, "--quiet", "--oplogReplay", s.file("dump")]);
    const { stdout } = expectSuccess(await run(["log", s.file("dump/oplog.bson"), "--format", "raw"]));
    const { t, i } = JSON.parse(stdout.trim().split("\n").at(-1)).ts.$timestamp;
    const drop = (await logged("--op", "ddl")).at(-1).position;
    const from = ["--from", `${t}:${i + 1}`];
    expectSuccess(await run(s.args(["mongodb"], [...from, "--until", drop])));
    expect(await all(s.targetDb, "orders")).toEqual(expected);
    expect(await all(s.targetDb, "notes")).toEqual([{ _id: "before" }]);

    const mistyped = drop.replace(/\d+$/, (increment) => Number(increment) + 1000);
    expectFailure(await s.tryOnce(["mongodb"], ["--exclude-transaction", mistyped]), 2, /is no transaction/);
    const { stderr } = await s.once(["mongodb"], ["--exclude-transaction", drop]);
    expect(stderr).toContain(`goes without the transaction at ${drop}`);
    expect(await all(s.targetDb, "orders")).toEqual(expected);
    expect(await all(s.targetDb, "notes")).toEqual(await all(s.db, "notes"));
    await s.once(["mongodb"], ["--exclude-transaction", drop]);
  });

  itWhenLong(
    "leaves out a whole transaction by its id, from the server and from files, and refuses one that is applied",
    async () => {
      const orders = s.db.collection("orders");
      await orders.insertMany(range(5, (_id) => ({ _id })));
      expectFailure(
        await s.tryOnce(["sqlite"], ["--exclude-transaction", await s.position()]),
        2,
        /left out of a copy/,
      );
      await s.once(["sqlite"]);
      await orders.insertOne({ _id: 5 });
      await inTransaction((options) => orders.deleteMany({ _id: { $lt: 4 } }, options));
      await orders.insertOne({ _id: 6 });
      const [{ transaction, position }] = await logged("--op", "delete");
      await s.once(["sqlite"], ["--exclude-transaction", transaction, "--batch-ops", "2"]);
      expect(ids("orders")).toEqual([0, 1, 2, 3, 4, 5, 6]);
      const inserted = (await logged("--op", "insert")).at(-2).position;
      expectFailure(await s.tryOnce(["sqlite"], ["--exclude-transaction", inserted]), 2, /lies before/);
      expectFailure(await s.tryOnce(["sqlite"], ["--exclude-transaction", "5m-ago"]), 2, /names no one transaction/);

      const file = await s.dump(s.file("oplog.bson"), "0:0");
      await s.once(["sqlite"], ["--resync", "--exclude-transaction", position], file);
      expect(ids("orders")).toEqual([0, 1, 2, 3, 4, 5, 6]);
    },
  );

  it("applies each change after its delay, and with --once leaves what is not due", async () => {
    const orders = s.db.collection("orders");
    await orders.insertOne({ _id: 0 });
    await s.once(["sqlite"]);
    await orders.insertOne({ _id: 1 });
    await sleep(1000);
    const between = Date.now();
    await sleep(1500);
    await orders.insertOne({ _id: 2 });
    await s.once(["sqlite"], ["--delay", "1h"]);
    expect(ids("orders")).toEqual([0]);

    // Both are in one page of the log, and only the first comes due at the instant that the delay is chosen for.
    const delay = Date.now() - between + 3000;
    const running = s.start(["sqlite"], ["--delay", `${delay}ms`]);
    await until(() => ids("orders").length > 1, "the first change");
    expect(Date.now()).toBeGreaterThanOrEqual(between - 1100 + delay);
    await until(() => ids("orders").length > 2, "the second change");
    expect(Date.now()).toBeGreaterThanOrEqual(between + 1500 + delay);
    expectSuccess(await running.kill());
  });

  itWhenLong("lets go of the log during a long delay, and loses nothing over a kill", async () => {
    const orders = s.db.collection("orders");
    await orders.insertOne({ _id: -1, n: 0 });
    await s.once(["sqlite", "jsonl"]);
    const began = Date.now();
    let running = s.start(["sqlite", "jsonl"], ["--delay", "25s"]);
    for (let _id = 0; _id < 60; _id++) {
      await orders.insertOne({ _id });
      await sleep(500);
      if (Date.now() < began + 24_000) expect(ids("orders")).toEqual([-1]);
    }
    await running.kill("SIGKILL");
    expect(ids("orders").length).toBeGreaterThan(1);
    expect(ids("orders").length).toBeLessThan(40);
    running = s.start(["sqlite", "jsonl"], ["--delay", "25s"]);
    await s.becomesEqual(["sqlite", "jsonl"]);
  });

  it("stops exactly at the transaction that a target refuses, and skips only that one", async () => {
    const orders = s.db.collection("orders");
    await orders.insertOne({ _id: 0 });
    await s.once(["sqlite"]);
    expectFailure(await run(["skip", "--state", s.file("state")]), 2, /no transaction/);
    const database = new DatabaseSync(s.sqlite);
    database.exec(`CREATE TRIGGER picky BEFORE INSERT ON "${s.name}.orders" WHEN NEW.doc LIKE '%poison%'
      BEGIN SELECT RAISE(ABORT, 'not here'); END`);
    database.close();
    for (let _id = 1; _id < 100; _id++) await orders.insertOne({ _id });
    await inTransaction((options) => orders.insertMany([{ _id: 100 }, { _id: 101, poison: true }], options));
    const first = await s.position();
    await orders.insertOne({ _id: 102 });
    await orders.insertOne({ _id: 103, poison: true });
    const second = await s.position();
    await orders.insertOne({ _id: 104 });

    expectFailure(await s.tryOnce(["sqlite"]), 1, /not here/, new RegExp(`position: ${first}$`, "m"));
    expect(ids("orders")).toHaveLength(100);
    for (const _ of [1, 2]) expect(await skip("--state", s.file("state"))).toMatchObject([{ position: first }]);
    expect(readFileSync(s.file("state/skipped.jsonl"), "utf8").trim().split("\n")).toHaveLength(1);
    expectFailure(await s.tryOnce(["sqlite"]), 1, new RegExp(`position: ${second}$`, "m"));

    rmSync(s.file("state"), { recursive: true });
    expect(await skip(s.address("sqlite"), "--name", s.name)).toMatchObject([{ position: second }]);
    await s.once(["sqlite"]);
    expect(ids("orders").sort((a, b) => a - b)).toEqual([...range(100, (id) => id), 102, 104]);
    const records = query(s.sqlite, "SELECT value FROM _tailrace_state WHERE key LIKE 'skipped:%' OR key = 'stop'");
    const stored = records.map(({ value }) => JSON.parse(value));
    expect(stored.toSorted((a, b) => (a.position < b.position ? -1 : 1))).toMatchObject(
      [first, second].sort().map((position) => ({ position, cause: expect.stringContaining("not here") })),
    );
    expectFailure(await run(["skip", s.address("sqlite"), "--name", s.name]), 2, /no transaction/);
  });

  itWhenLong(
    "skips drift in a target without transactions, and leaves the transaction to a target that can take it",
    async () => {
      const orders = s.db.collection("orders");
      await orders.insertMany(range(3, (_id) => ({ _id, n: 0 })));
      await s.once(["mongodb", "sqlite"]);
      await s.targetDb.collection("orders").deleteOne({ _id: 1 });
      for (const _id of [0, 1, 2]) await orders.updateOne({ _id }, { $inc: { n: 1 } });
      expectFailure(await s.tryOnce(["mongodb", "sqlite"]), 1, /drifted/);
      expect(await skip("--state", s.file("state"))).toMatchObject([{ ns: `${s.name}.orders`, key: "1" }]);
      await s.once(["mongodb", "sqlite"]);
      await s.expectEqual(["sqlite"]);
      expect(await all(s.targetDb, "orders")).toEqual([0, 2].map((_id) => ({ _id, n: 1 })));
    },
  );
});
