import { expect, it } from "vitest";
import { MongoConnection } from "../../dist/drivers/mongodb/connection.js";
import { run, start } from "../support/cli.js";
import { startReplicaSet } from "../support/mongod.js";
import { startProxy } from "../support/proxy.js";
import { ALL, expectFailure, expectSuccess, query, range, sqliteCheckpoint, useScenario } from "../support/scenario.js";
import { describeWithMongo, itWhenLong } from "../support/suites.js";
import { sleep, until } from "../support/wait.js";

const admin = (member, command) => member.client.db("admin").command(command);
const MAJORITY = { writeConcern: { w: "majority" } };

describeWithMongo("a replica set of three", () => {
  const s = useScenario({ source: { members: 3, cacheSizeGB: 0.25 } });
  const a = () => s.db.collection("a");
  const others = (member) => s.source.members.filter((other) => other !== member);
  const stopFetching = (members, mode) =>
    Promise.all(members.map((member) => admin(member, { configureFailPoint: "stopReplProducer", mode })));

  it("has the driver check its pools seldom, unless they are to be kept filled", async () => {
    const checkIntervals = async (url) => {
      const connection = await MongoConnection.open({ resolve: () => url }, { title: "The source" }, 5000);
      const pools = [...connection.client.topology.s.servers.values()].map(({ pool }) => pool);
      const intervals = pools.map((pool) => pool.options.minPoolSizeCheckFrequencyMS);
      await connection.close();
      return intervals;
    };
    expect(await checkIntervals(s.source.uri)).toEqual([10_000, 10_000, 10_000]);
    expect(await checkIntervals(`${s.source.uri}&minPoolSize=2`)).toEqual([100, 100, 100]);
  });

  it("never passes on a write that is rolled back", async () => {
    await a().insertOne({ _id: "before" }, { writeConcern: { w: 3 } });
    const running = s.start(ALL);
    const log = start(["log", s.source.uri, "--follow", "--include", s.name]);
    await Promise.all([s.becomesEqual(ALL), log.waitFor(/before/)]);

    const primary = await s.source.primary();
    const counts = await stopFetching(others(primary), "alwaysOn");
    await primary.client
      .db("other")
      .collection("wake")
      .insertOne({}, { writeConcern: { w: 1 } });
    for (const [index, member] of others(primary).entries()) {
      await admin(member, {
        waitForFailPoint: "stopReplProducer",
        timesEntered: counts[index].count + 1,
        maxTimeMS: 30_000,
      });
    }
    await a().insertOne({ _id: "doomed" }, { writeConcern: { w: 1 } });
    // A copy that begins now must not see it either.
    await s.once([`sqlite:${s.file("late.db")}`], ["--state", s.file("late")]);
    expect(await a().countDocuments()).toBe(2);
    await primary.kill("SIGKILL");
    await stopFetching(others(primary), "off");
    await until(() => a().insertOne({ _id: "after" }, MAJORITY), "a new primary", 60_000);
    await primary.start();

    expect(await a().distinct("_id")).toEqual(["after", "before"]);
    await s.becomesEqual(ALL);
    await log.waitFor(/after/);
    expect(log.stdout.match(/before|doomed|after/g)).toEqual(["before", "after"]);
    expectSuccess(await running.kill());
    await s.once([`sqlite:${s.file("late.db")}`], ["--state", s.file("late")]);
    expect(query(s.file("late.db"), `SELECT _id FROM "${s.name}.a" ORDER BY 1`)).toEqual([
      { _id: '"after"' },
      { _id: '"before"' },
    ]);
    await a().insertOne({ _id: "rejoined" }, { writeConcern: { w: 3 } });
  });

  it("reads from a secondary by read preference, and follows elections", async () => {
    await a().insertOne({ _id: -1 }, { writeConcern: { w: 3 } });
    const running = s.start(["sqlite"], [], `${s.source.uri}&readPreference=secondary&appName=reader`);
    await s.becomesEqual(["sqlite"]);
    const isTailed = async (member) => {
      const stages = [{ $currentOp: {} }, { $match: { appName: "reader", "cursor.tailable": true } }];
      return (await member.client.db("admin").aggregate(stages).toArray()).length > 0;
    };
    const primary = await s.source.primary();
    await until(
      async () => (await Promise.all(others(primary).map(isTailed))).includes(true),
      "a cursor on a secondary",
    );
    expect(await isTailed(primary)).toBe(false);
    for (const member of others(primary)) {
      await until(() => admin(member, { replSetStepUp: 1 }), "an election");
      const options = { upsert: true, writeConcern: { w: 3 } };
      await until(() => a().replaceOne({ _id: member.port }, {}, options), "the new primary to take a write");
    }
    await s.becomesEqual(["sqlite"]);
    expectSuccess(await running.kill());
  });

  it("leaves a cursor that gives neither data nor an error, on a primary that stepped down", async () => {
    await a().insertOne({ _id: 1 }, { writeConcern: { w: 3 } });
    const running = s.start(["sqlite"]);
    await running.waitFor(/following/);
    const old = await s.source.primary();
    await stopFetching([old], "alwaysOn");
    await until(() => admin(others(old)[0], { replSetStepUp: 1 }), "an election");
    await until(() => a().insertOne({ _id: 2 }, MAJORITY), "a write");
    await s.becomesEqual(["sqlite"]);
    expect(await old.client.db(s.name).collection("a").countDocuments()).toBe(1);
    await stopFetching([old], "off");
  });
});

describeWithMongo("a source's history", () => {
  const s = useScenario({ source: { oplogSizeMB: 5, args: ["--syncdelay", "1"] } });
  const a = () => s.db.collection("a");
  const oplog = () => s.source.client.db("local").collection("oplog.rs");

  async function wrapOplog() {
    const { ts } = await oplog().findOne({}, { sort: { $natural: -1 } });
    const junk = s.source.client.db("junk").collection("junk");
    const fill = async () => {
      await junk.insertMany(range(10, () => ({ pad: "x".repeat(100_000) })));
      await sleep(100);
      return (await oplog().findOne({})).ts.t > ts.t + 1;
    };
    await until(fill, "the oplog to wrap", 90_000);
  }

  itWhenLong("exits 3 once the checkpoint has left the oplog, and --resync starts over", async () => {
    await a().insertMany([{ _id: 1 }, { _id: 2 }]);
    await s.once(ALL);
    const { position } = sqliteCheckpoint(s.sqlite).bookmark;
    await a().deleteOne({ _id: 1 });
    await wrapOplog();
    for (const kind of ALL)
      expectFailure(await s.tryOnce([kind]), 3, /no longer has position/, /begins \d+s later/, /--resync/);
    const byStream = ["--read", "change-stream"];
    expectFailure(await s.tryOnce(["sqlite"], byStream), 3, /no longer has position/, /--resync/);
    await a().insertOne({ _id: "kept" });
    const earliest = await run(["log", s.source.uri, "--include", s.name, ...byStream]);
    expect(expectSuccess(earliest).stdout).toMatch(/^.* insert .*kept.*\n$/);
    expect(sqliteCheckpoint(s.sqlite).bookmark.position).toBe(position);
    expectFailure(await run(["log", s.source.uri, "--from", position]), 3, position);
    expectFailure(await s.tryOnce([`sqlite:${s.file("new.db")}`], ["--from", position]), 3, position);
    await s.once(ALL, ["--resync"]);
    await s.expectEqual(ALL);
  });

  it("exits 3 when the oplog overruns a reader that is running", async () => {
    await a().insertOne({ _id: 1 });
    const running = s.start(["sqlite"]);
    await running.waitFor(/following/);
    running.child.kill("SIGSTOP");
    await sleep(1200);
    await wrapOplog();
    await wrapOplog();
    running.child.kill("SIGCONT");
    expectFailure(await running.exited, 3, /no longer has position/);
  });

  it("refuses the checkpoint of another set with the same name", async () => {
    await a().insertOne({ _id: 1 });
    await s.once(["sqlite"]);
    const other = await startReplicaSet();
    try {
      expectFailure(await s.tryOnce(["sqlite"], [], other.uri), 2, /another source/);
    } finally {
      await other.stop();
    }
    await s.expectEqual(["sqlite"]);
  });

  it("refuses a checkpoint whose entry the same set does not have, as after a restore", async () => {
    await a().insertOne({ _id: 1 });
    await s.once(["sqlite"]);
    const edit = (path, value) =>
      query(s.sqlite, "UPDATE _tailrace_state SET value = json_set(value, ?, ?) WHERE key = 'checkpoint'", path, value);
    edit("$.bookmark.proof", "99/0/i/0");
    expectFailure(await s.tryOnce(["sqlite"]), 3, /restored from a backup/);
    edit("$.bookmark.position", "4000000000:1");
    expectFailure(await s.tryOnce(["sqlite"]), 3, /restored from a backup/);
  });

  it("holds prepared transactions back until they commit, across restarts, and never applies an aborted one", async () => {
    await a().insertOne({ _id: "seed" });
    await s.once(ALL);
    const command = (session, body) => s.source.client.db("admin").command(body, { session });
    const prepare = async (label) => {
      const session = s.source.client.startSession();
      session.startTransaction();
      await a().insertMany(
        range(20, (n) => ({ _id: `${label}${n}` })),
        { session },
      );
      return { session, ...(await command(session, { prepareTransaction: 1 })) };
    };
    const [kept, aborted] = [await prepare("kept"), await prepare("aborted")];
    await a().insertOne({ _id: "between" });
    await s.once(ALL);
    expect(await s.targetDb.collection("a").distinct("_id")).toEqual(["between", "seed"]);
    await aborted.session.abortTransaction();
    await command(kept.session, { commitTransaction: 1, commitTimestamp: kept.prepareTimestamp });
    await s.once(ALL);
    await s.expectEqual(ALL);
    expect(await a().countDocuments()).toBe(22);
    await Promise.all([kept, aborted].map(({ session }) => session.endSession()));
  });

  it("goes on after the connection falls silent, and prints no change twice", async () => {
    const proxy = await startProxy(s.source.members[0]);
    await a().insertOne({ _id: 0 });
    const log = start([
      "log",
      proxy.uri,
      "--follow",
      "--json",
      "--timeout",
      "2s",
      "--include",
      s.name,
      "--op",
      "insert",
    ]);
    await log.waitFor(/"_id":0/);
    proxy.goSilent();
    await a().insertOne({ _id: 1 });
    proxy.resume();
    await log.waitFor(/"_id":1/);
    proxy.cutAll();
    await a().insertOne({ _id: 2 });
    await log.waitFor(/"_id":2/);
    const { stdout } = expectSuccess(await log.kill());
    await proxy.stop();
    expect(
      stdout
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line).key._id),
    ).toEqual([0, 1, 2]);
  });
});
