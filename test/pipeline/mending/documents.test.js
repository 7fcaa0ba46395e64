// Repairs, and copies of some collections only.
import { renameSync } from "node:fs";
import { BSON } from "mongodb";
import { expect, it } from "vitest";
import {
  ALL,
  expectFailure,
  expectSuccess,
  query,
  range,
  sqliteCheckpoint,
  useScenario,
} from "../../support/scenario.js";
import { describeWithMongo, itWhenLong } from "../../support/suites.js";
import { sleep, until } from "../../support/wait.js";
import { becomesEqualBut, figures, keepWriting, repair } from "./support.js";

describeWithMongo("mending documents", () => {
  const s = useScenario();
  const STORES = ["mongodb", "sqlite"];
  const pad = "x".repeat(500);
  const source = (name) => s.db.collection(name);
  const target = (name) => s.targetDb.collection(name);
  const fill = (name, count) => source(name).insertMany(range(count, (_id) => ({ _id, n: 0, list: [_id], pad })));
  const keys = (...ids) => ids.map((_id) => Buffer.from(BSON.serialize({ _id })));
  const only = (...names) => names.flatMap((name) => ["--include", `${s.name}.${name}`]);
  const inSqlite = (sql) => query(s.sqlite, sql.replaceAll(/#(\w+)/g, `"${s.name}.$1"`));

  /** Leaves 1 missing, 2 different and 999999 extra. */
  async function damage(name) {
    await target(name).deleteOne({ _id: 1 });
    await target(name).updateOne({ _id: 2 }, { $set: { list: "wrong" } });
    await target(name).insertOne({ _id: 999_999 });
    inSqlite(`DELETE FROM #${name} WHERE _id = '1'`);
    inSqlite(`UPDATE #${name} SET doc = '{"_id":2,"list":"wrong"}' WHERE _id = '2'`);
    inSqlite(`INSERT INTO #${name} (_id, doc) VALUES ('999999', '{"_id":999999}')`);
  }
  const DAMAGED = keys(999_999, 1, 2);

  const churn = (name) => async (round) => {
    await source(name).updateMany({ _id: { $lt: 4 } }, { $inc: { n: 1 }, $push: { list: round } });
    await source(name).deleteOne({ _id: 10 + round * 7 });
    await source(name).insertOne({ _id: -round });
  };

  it("repairs with no sync running, behind a backlog, and the pipeline then goes on", async () => {
    await Promise.all([fill("a", 5), fill("b", 5)]);
    await s.once(STORES);
    await damage("a");
    await damage("b");
    await churn("a")(1);
    for (const kind of STORES) await repair(s, s.address(kind), { a: DAMAGED, b: undefined });
    await s.expectEqual(STORES);
    expect(sqliteCheckpoint(s.sqlite)).toMatchObject({ format: 1, selection: { include: [`${s.name}.*`] } });
    await churn("a")(2);
    await s.once(STORES);
    await s.expectEqual(STORES);
  });

  itWhenLong(
    "hands a repair to the running sync, whatever its state folder, and only mends what it names",
    async () => {
      await Promise.all([fill("a", 50), fill("b", 5), fill("c", 5)]);
      await s.once(STORES);
      for (const name of ["a", "b", "c"]) await damage(name);
      const running = s.start(STORES);
      await running.waitFor(/following/);
      const stop = keepWriting((round) => source("a").updateOne({ _id: 3 }, { $push: { list: round } }));
      for (const kind of STORES) {
        const work = { a: [...DAMAGED, ...keys(3)], b: undefined };
        expect(await repair(s, s.address(kind), work, { state: s.file("other") })).toMatch(/running sync/);
      }
      await stop();
      await becomesEqualBut(s, STORES, "c");
      expect(await target("c").countDocuments({ _id: 999_999 })).toBe(1);
      expectSuccess(await running.kill());
    },
  );

  itWhenLong("repairs a target that has no checkpoint, and leaves none", async () => {
    await fill("a", 5);
    await s.once(STORES, ["--name", "earlier"]);
    await damage("a");
    await fill("b", 5);
    for (const kind of STORES) await repair(s, s.address(kind), { a: DAMAGED, b: undefined });
    await s.expectEqual(STORES);
    expectFailure(await s.tryOnce(["sqlite"]), 2, /has no checkpoint/);
  });

  it("counts the documents that --on-drift repair reads again", async () => {
    await fill("a", 5);
    await s.once(STORES);
    await damage("a");
    await source("a").updateMany({}, { $inc: { n: 1 } });
    expect(figures(await s.once(STORES, ["--on-drift", "repair", "--json"]), "repaired")).toEqual([1, 1]);
    expect(await target("a").findOne({ _id: 1 })).toMatchObject({ n: 1, pad });
  });

  it("writes only what differs on --resync, of the matching collections or of all", async () => {
    await Promise.all([fill("a", 20), fill("b", 20)]);
    await source("a").createIndex({ list: 1 }, { unique: true });
    await s.once(STORES);
    await damage("a");
    await damage("b");
    inSqlite("CREATE TABLE _tailrace_seen (id)");
    for (const op of ["INSERT", "UPDATE"])
      inSqlite(`CREATE TRIGGER on_${op} AFTER ${op} ON #b BEGIN INSERT INTO _tailrace_seen VALUES (new._id); END`);
    const some = await s.once(STORES, ["--resync", `${s.name}.a`, "--resync", "misspelled.*", "--json"]);
    expect([figures(some, "copied"), figures(some, "repaired")]).toEqual([
      [20, 20],
      [3, 3],
    ]);
    expect(some.stderr).toMatch(/--resync 'misspelled.\*' matches nothing/);
    expect(await target("b").countDocuments({ _id: 999_999 })).toBe(1);
    expect(figures(await s.once(STORES, ["--resync", "--json"]), "repaired")).toEqual([3, 3]);
    expect(inSqlite("SELECT DISTINCT id FROM _tailrace_seen ORDER BY id")).toEqual([{ id: "1" }, { id: "2" }]);
    await s.expectEqual(STORES);
  });

  itWhenLong("copies a newly selected collection by itself while the others flow, across SIGKILL", async () => {
    await Promise.all([fill("old", 5), fill("added", 3000)]);
    await s.once(ALL, only("old"));
    await source("passing").insertOne({ _id: 1 });
    await source("passing").drop();
    await s.db.createCollection("view", { viewOn: "old", pipeline: [] });
    const stop = keepWriting((round) => Promise.all([churn("old")(round), churn("added")(round)]));
    for (const mark of ["first", "second"]) {
      const running = s.start(ALL, ["--max-rate", "300KB/s"]);
      await until(() => sqliteCheckpoint(s.sqlite).ahead, "the copy to begin");
      await source("old").insertOne({ _id: mark });
      await until(
        async () =>
          (await target("old").findOne({ _id: mark })) && inSqlite(`SELECT 1 FROM #old WHERE _id LIKE '%${mark}%'`)[0],
        mark,
      );
      expect(await target("added").countDocuments()).toBeLessThan(2500);
      await running.kill("SIGKILL");
    }
    const running = s.start(ALL);
    await until(() => !sqliteCheckpoint(s.sqlite).ahead, "the copy to end");
    await stop();
    await s.becomesEqual(ALL);
    expectSuccess(await running.kill());
    expect(await target("old").countDocuments()).toBeGreaterThan(5);
  });

  itWhenLong("refuses to select again what it stopped following, until --resync names it", async () => {
    await Promise.all([fill("a", 2), fill("b", 2)]);
    await s.once(STORES);
    await source("b").deleteOne({ _id: 1 });
    await s.once(STORES, only("a"));
    expectFailure(await s.tryOnce(["sqlite"]), 2, /newly selected/, `--resync '${s.name}.b'`);
    expectFailure(await s.tryOnce(["sqlite"], ["--rename", `${s.name}.a=${s.name}.z`]), 2, /other names/);
    await s.once(STORES, ["--resync", `${s.name}.b`]);
    await s.expectEqual(STORES);
  });

  itWhenLong("does not oust a busy sync that it cannot reach", async () => {
    await fill("a", 5);
    await s.once(["mongodb"]);
    const running = s.start(["mongodb"]);
    await running.waitFor(/following/);
    renameSync(s.file("state"), s.file("moved"));
    const stop = keepWriting(churn("a"));
    await expect(repair(s, s.address("mongodb"), { a: keys(1) })).rejects.toThrow(/cannot be asked from here/);
    await stop();
    await s.becomesEqual(["mongodb"]);
    expectSuccess(await running.kill());
  });

  itWhenLong("finishes a repair whose sync is killed before it answers", async () => {
    await fill("a", 5);
    await s.once(["mongodb", "sqlite"]);
    await damage("a");
    const running = s.start(["mongodb"]);
    await running.waitFor(/following/);
    running.child.kill("SIGSTOP");
    const repairing = repair(s, s.address("mongodb"), { a: DAMAGED });
    await sleep(1500);
    await running.kill("SIGKILL");
    expect(await repairing).toMatch(/running sync/);
    await s.expectEqual(["mongodb"]);
  });

  itWhenLong("mends swapped unique values, and builds an index that it missed", async () => {
    await source("a").insertMany(range(2, (_id) => ({ _id, u: _id })));
    await source("a").createIndex({ u: 1 }, { unique: true });
    await s.once(["mongodb"]);
    const swap = async () => {
      await target("a").deleteMany({});
      await target("a").insertMany(range(2, (_id) => ({ _id, u: 1 - _id })));
    };
    await swap();
    await repair(s, s.address("mongodb"), { a: keys(0, 1) });
    await s.expectEqual(["mongodb"]);
    await swap();
    await source("a").createIndex({ u: -1, n: 1 });
    expect((await s.once(["mongodb"], ["--resync"])).stderr).not.toMatch(/copied again/);
    await s.expectEqual(["mongodb"]);
  });

  itWhenLong(
    "resyncs a pattern once for an id, through kills, renames and writes",
    async () => {
      await Promise.all([fill("a", 3000), fill("b", 300), fill("wanderer0", 5)]);
      await s.once(ALL);
      await damage("a");
      const flags = ["--resync", `${s.name}.a`, "--resync-id", "x"];
      let moves = 0;
      const stop = keepWriting(async (round) => {
        await Promise.all([churn("a")(round), churn("b")(round)]);
        if (round % 150 === 0) await source(`wanderer${moves}`).rename(`wanderer${++moves}`);
      });
      for (let kill = 0; kill < 12; kill++) {
        const running = s.start(ALL, [...flags, "--max-rate", "2MB/s"]);
        await running.waitFor(/copying|catching up|following/);
        await sleep((kill * 337) % 1500);
        const { code, signal, stderr } = await running.kill("SIGKILL");
        expect({ code, signal }, stderr).toEqual({ code: null, signal: "SIGKILL" });
      }
      await stop();
      await s.once(ALL, flags);
      await s.expectEqual(ALL);
      expect(figures(await s.once(ALL, [...flags, "--json"]), "copied")).toEqual([0, 0, 0]);
    },
    240_000,
  );
});
