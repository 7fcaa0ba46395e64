import { Binary, MaxKey, MinKey, ObjectId } from "mongodb";
import { expect, it } from "vitest";
import { repeatedLines } from "../support/oracle/index.js";
import { startProxy } from "../support/proxy.js";
import { ALL, expectFailure, expectSuccess, query, range, useScenario } from "../support/scenario.js";
import { describeWithMongo, itWhenLong } from "../support/suites.js";
import { sleep, until } from "../support/wait.js";
import { AWKWARD_IDS } from "../support/workload.js";

describeWithMongo("the initial copy", () => {
  const s = useScenario();
  const pad = "x".repeat(500);
  const parcels = () => s.db.collection("parcels");
  const fill = (collection, count = 1000) => collection.insertMany(range(count, (_id) => ({ _id, badge: _id, pad })));
  const copied = () => s.targetDb.collection("parcels").countDocuments();
  const isUnderWay = () => until(async () => (await copied()) >= 100, "the copy to begin");
  const result = ({ stdout }) => JSON.parse(stdout).targets[0];
  /** About three seconds for each thousand parcels and target. */
  const SLOW = ["--max-rate", "170kB/s"];

  for (const signal of ["SIGTERM", "SIGKILL"]) {
    it(`goes on from the middle of a collection after ${signal}`, async () => {
      await fill(parcels());
      const running = s.start(["mongodb"], SLOW);
      await until(async () => (await copied()) >= 300, "some parcels");
      await running.waitFor(/copying \d+%, [\d,]+ of 1,000 documents, [\d,]+\/s, \d+s left/);
      const stopped = await running.kill(signal);
      if (signal === "SIGTERM")
        expect([stopped.code, stopped.stderr]).toEqual([0, expect.stringMatching(/not yet consistent/)]);
      expect(await copied()).toBeLessThan(1000);
      // A restart from the beginning would bring this one back.
      await s.targetDb.collection("parcels").deleteOne({ _id: 5 });
      expect(result(await s.once(["mongodb"], ["--json"]))).toMatchObject({ copied: 1000, consistent: true });
      expect(await s.differences(["mongodb"])).toEqual([expect.stringMatching(/_id 5\b.*missing/)]);
    });
  }

  it("copies keys of every type, in parallel ranges", async () => {
    const makers = [(n) => n + 0.25, (n) => `k${n}`, () => new ObjectId(), (n) => new Date(1e12 + n), (n) => ({ n })];
    const ids = [
      ...range(21_000, (n) => makers[n % makers.length](n + 100)),
      new MinKey(),
      new MaxKey(),
      ...AWKWARD_IDS,
    ];
    await s.db.command({ insert: "mixed", documents: ids.map((_id) => ({ _id })), ordered: false });
    const proxy = await startProxy(s.source.members[0]);
    const scans = proxy.replyLate(0, ({ name, body }) => name === "find" && "hint" in body, { times: 100 });
    await s.once(["mongodb", "sqlite"], [], proxy.uri);
    await proxy.stop();
    expect(scans.fired).toBe(4);
    await s.expectEqual(["mongodb", "sqlite"]);
  });

  it("goes on after a key of one type to keys of another, when each page's connection is cut", async () => {
    const ids = [...range(100, (n) => `k${n}`), ...range(99, () => new ObjectId()), new MaxKey()];
    await parcels().insertMany(ids.map((_id) => ({ _id })));
    const proxy = await startProxy(s.source.members[0]);
    const cuts = proxy.refuse({ name: "getMore", database: s.name }, { times: 2 });
    await s.once(["jsonl"], [], proxy.uri);
    await proxy.stop();
    expect(cuts.fired).toBeGreaterThan(0);
    await s.expectEqual(["jsonl"]);
    expect(repeatedLines(s.jsonl)).toEqual([]);
  });

  it("keeps binary keys apart, and finds them again for updates and deletes", async () => {
    const ids = range(3, (n) => new Binary(Buffer.alloc(16, 0xf0 + n), 3));
    await parcels().insertMany(ids.map((_id) => ({ _id, pad, expires: new Date("+031000-01-01T00:00:00Z") })));
    await s.once(ALL);
    await parcels().updateOne({ _id: ids[0] }, { $set: { memo: "ab\0cd" } });
    await parcels().deleteOne({ _id: ids[1] });
    await s.once(ALL);
    await s.expectEqual(ALL);
  });

  it("passes over a unique value that moves during the copy, and builds the index last", async () => {
    await fill(parcels());
    await parcels().createIndex({ badge: 1 }, { unique: true });
    const running = s.start(["mongodb"], [...SLOW, "--once"]);
    await isUnderWay();
    // Or a slow write could come after the run's end.
    running.child.kill("SIGSTOP");
    expect(await s.targetDb.collection("parcels").indexes()).toHaveLength(1);
    await parcels().deleteOne({ _id: 7 });
    await parcels().updateOne({ _id: 999 }, { $set: { badge: 7 } });
    await parcels().updateOne({ _id: 998 }, { $set: { pad: "gone before it is read" } });
    await parcels().deleteOne({ _id: 998 });
    running.child.kill("SIGCONT");
    expectSuccess(await running.exited);
    await s.expectEqual(["mongodb"]);
  });

  const DDL_DURING_COPY = {
    "a drop": () => parcels().drop(),
    "a rename": () => parcels().rename("moved"),
    "a rename, with a new collection under the old name": async () => {
      await parcels().rename("moved");
      await parcels().insertOne({ _id: 1, fresh: true });
      await s.db.collection("moved").updateOne({ _id: 900 }, { $inc: { badge: 1 } });
    },
    "a rename over the collection": () => s.db.collection("other").rename("parcels", { dropTarget: true }),
    "a dropDatabase": async () => {
      await s.db.dropDatabase();
      await parcels().insertOne({ _id: "after" });
    },
  };
  for (const [what, act] of Object.entries(DDL_DURING_COPY)) {
    it(`survives ${what} during the copy`, async () => {
      await fill(parcels());
      await fill(s.db.collection("other"), 10);
      const running = s.start(ALL, ["--max-rate", "600kB/s", "--once"]);
      await isUnderWay();
      running.child.kill("SIGSTOP");
      await act();
      expect(await copied()).toBeLessThan(1000);
      running.child.kill("SIGCONT");
      expectSuccess(await running.exited);
      // A drop ends the copy at once, and so --once may end before the writes that follow it.
      await s.once(ALL);
      await s.expectEqual(ALL);
    });
  }

  it("keeps a capped collection's order and its oldest document, though the overlap replays a deleted one", async () => {
    await fill(parcels(), 500);
    await s.db.createCollection("ring", { capped: true, size: 100_000, max: 3 });
    const ring = s.db.collection("ring");
    await ring.insertMany([{ _id: "z" }, { _id: "m" }]);
    const proxy = await startProxy(s.source.members[0]);
    const held = proxy.neverReply(({ name, body }) => name === "find" && body.showRecordId === true);
    const running = s.start(["mongodb"], ["--batch-ops", "1"], proxy.uri);
    await until(() => held.fired, "the ring's scan");
    await running.kill("SIGKILL");
    await proxy.stop();
    await ring.insertOne({ _id: "x" });
    await ring.deleteOne({ _id: "x" });
    await ring.insertOne({ _id: "a" });
    await s.once(["mongodb"], ["--batch-ops", "1"]);
    await s.expectEqual(["mongodb"]);
  });

  it("brings a transaction that was prepared before the copy began", async () => {
    await parcels().insertOne({ _id: 0 });
    await s.db.collection("other").insertOne({ _id: 0 });
    const session = s.source.client.startSession();
    session.startTransaction();
    await s.db.collection("other").insertMany(
      range(30, (n) => ({ _id: n + 1 })),
      { session },
    );
    const admin = s.source.client.db("admin");
    const { prepareTimestamp } = await admin.command({ prepareTransaction: 1 }, { session });
    const running = s.start(ALL);
    await until(copied, "the copy");
    await admin.command({ commitTransaction: 1, commitTimestamp: prepareTimestamp }, { session });
    await s.becomesEqual(ALL);
    expect(query(s.sqlite, `SELECT count(*) AS n FROM "${s.name}.other"`)).toEqual([{ n: 31 }]);
    expectSuccess(await running.kill());
    await session.endSession();
  });

  it("begins although the database is never long without DDL", async () => {
    for (const n of range(30, (n) => n)) await s.db.createCollection(`tenant${n}`);
    const proxy = await startProxy(s.source.members[0]);
    proxy.replyLate(50, ({ body }) => /^tenant/.test(body.listIndexes), { times: 10_000 });
    const running = s.start(["sqlite"], ["--once"], proxy.uri);
    for (let n = 0; running.running && n < 30; n++) {
      await s.db.collection(`tenant${n}`).createIndex({ badge: 1 });
      await sleep(700);
    }
    expect(running.running, "still listing").toBe(false);
    expectSuccess(await running.exited);
    await proxy.stop();
  });

  it("misses no collection or index that is made while the databases are being listed", async () => {
    const other = s.source.client.db(`${s.name}b`);
    await fill(parcels(), 1);
    await other.createCollection("a");
    const proxy = await startProxy(s.source.members[0]);
    const held = proxy.holdReply(({ body }) => body.listIndexes === "a");
    const flags = ["--include", `${s.name}.*`, "--include", `${other.databaseName}.*`, "--once"];
    const running = s.start(["mongodb"], flags, proxy.uri);
    await until(() => held.fired, "the second database's listing");
    await s.source.client.withSession((session) =>
      session.withTransaction(() => s.db.collection("fresh").insertOne({}, { session })),
    );
    await other.collection("a").createIndex({ badge: 1 });
    held.release();
    expectSuccess(await running.exited);
    await proxy.stop();
    await s.expectEqual(["mongodb"], { databases: [s.name, other.databaseName] });
  });

  itWhenLong("keeps a cap that was lifted before a restart, through a later overlap", async () => {
    await s.db.createCollection("parcels", { capped: true, size: 1_024_000 });
    await fill(parcels());
    const flags = ["--exclude", `${s.name}.draft`];
    const first = s.start(["mongodb"], [...flags, ...SLOW]);
    await isUnderWay();
    await first.kill("SIGKILL");
    const running = s.start(["mongodb"], flags);
    await running.waitFor(/following/);
    running.child.kill("SIGSTOP");
    await s.db.collection("draft").insertOne({});
    await s.db.collection("draft").rename("report");
    await parcels().insertOne({});
    running.child.kill("SIGCONT");
    await s.becomesEqual(["mongodb"]);
  });

  it("copies an empty source, and warns of an --include that selects nothing", async () => {
    const { stderr } = await s.once(ALL);
    expect(stderr.match(/warning: --include '.*' selects nothing/g)).toHaveLength(1);
    await parcels().insertOne({ _id: 1 });
    await s.once(ALL);
    await s.expectEqual(ALL);
  });

  it("refuses an --until before the copy", async () => {
    await parcels().insertOne({ _id: 1 });
    expectFailure(await s.tryOnce(["sqlite"], ["--until", "1h-ago"]), 2, /cannot show the past/);
  });
});
