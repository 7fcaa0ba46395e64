// Repairs, and copies of some tables only.
import { expect, it } from "vitest";
import { HASH_KEY, shaped } from "../../shaping/support.js";
import { defaultMysqlVersion } from "../../support/programs.js";
import { sqliteCheckpoint } from "../../support/scenario.js";
import { describeWithServers, itWhenLong } from "../../support/suites.js";
import { expectFailure, expectSuccess, query, range, useTables } from "../../support/tables/scenario.js";
import { addressOf, KINDS } from "../../support/tables/targets.js";
import { sleep, until } from "../../support/wait.js";
import { becomesEqualBut, figures, keepWriting, repair } from "./support.js";

const STORES = KINDS.filter((kind) => kind !== "jsonl");
const DAMAGED = [[999_999], [1], [2]];
const each = (value, kinds = STORES) => kinds.map(() => value);

describeWithServers("mending tables", { mysql: [defaultMysqlVersion], postgres: true, mongodb: true }, () => {
  const s = useTables({ source: { args: ["--binlog-format=ROW"] }, targets: KINDS });
  const only = (...names) => names.flatMap((name) => ["--include", `${s.name}.${name}`]);
  const inSqlite = (sql) => query(s.sqlite, sql.replaceAll(/#(\w+)/g, `"${s.name}.$1"`));
  const repairAll = (work, options) => Promise.all(STORES.map((kind) => repair(s, addressOf(s, kind), work, options)));
  const fill = (name, count, key = "PRIMARY KEY") =>
    s.sql(`CREATE TABLE ${name} (id INT ${key}, n INT, pad TEXT);
      INSERT INTO ${name} VALUES ${range(count, (id) => `(${id}, 0, REPEAT('x', 500))`)}`);
  const unlogged = (sql) => s.sql(`SET sql_log_bin = 0; ${sql}; SET sql_log_bin = 1`);

  /** Makes a table whose copy lacks 1, has another 2, and has 999999 besides. */
  async function damaged(names, copy) {
    for (const name of names) await s.sql(`UPDATE ${name} SET id = 999999 WHERE id = 1`);
    await copy();
    for (const name of names)
      await unlogged(`UPDATE ${name} SET id = 1 WHERE id = 999999; UPDATE ${name} SET pad = 'right' WHERE id = 2`);
  }

  const churn = (name, round) =>
    s.sql(`UPDATE ${name} SET n = n + 1 WHERE id BETWEEN 0 AND 3; DELETE FROM ${name} WHERE id = ${10 + round * 7};
      INSERT INTO ${name} VALUES (${-round}, 0, '')`);

  it("repairs with no sync running, behind a backlog that does not fit, and the pipeline then goes on", async () => {
    await fill("t", 5);
    await fill("bag", 5, "");
    await damaged(["t", "bag"], () => s.once(STORES));
    await churn("t", 1);
    await churn("bag", 1);
    await repairAll({ t: DAMAGED, bag: undefined });
    await s.expectEqual(STORES);
    expect(sqliteCheckpoint(s.sqlite).format).toBe(1);
    await churn("t", 2);
    await churn("bag", 2);
    await s.once(STORES);
    await s.expectEqual(STORES);
  });

  it("hands a repair to the running sync, whatever its state folder, and only mends what it names", async () => {
    for (const name of ["t", "u"]) await fill(name, 5);
    await damaged(["t", "u"], () => s.once(STORES));
    const running = s.start(STORES);
    await running.waitFor(/following/);
    const stop = keepWriting(() => s.sql("UPDATE t SET n = n + 1 WHERE id = 3"));
    const notices = await repairAll({ t: [...DAMAGED, [3]] }, { state: s.file("other") });
    await stop();
    expect(notices).toEqual(each(expect.stringMatching(/running sync/)));
    await becomesEqualBut(s, STORES, "u");
    expect(inSqlite("SELECT id FROM #u WHERE id > 5")).toEqual([{ id: 999_999 }]);
    expect(expectSuccess(await running.kill()).stderr).not.toMatch(/copied again/);
  });

  itWhenLong("repairs a target that has no checkpoint, and leaves none", async () => {
    await fill("t", 5);
    await damaged(["t"], () => s.once(STORES, ["--name", "earlier"]));
    await fill("u", 5);
    await repairAll({ t: DAMAGED, u: undefined });
    await s.expectEqual(STORES);
    expectFailure(await s.tryOnce(["sqlite"]), 2, /has no checkpoint/);
  });

  it.each(import.meta.env.MODE === "long" ? ["FULL", "MINIMAL"] : ["FULL"])(
    "reads only the misfit rows again for --on-drift repair, with %s images",
    async (image) => {
      await fill("t", 20);
      await s.sql("DELETE FROM t WHERE id IN (1, 2)");
      await s.once(STORES);
      await unlogged("INSERT INTO t VALUES (1, 1, 'one'), (2, 2, 'two')");
      await s.sql(
        `SET binlog_row_image = ${image}; UPDATE t SET n = n + 1; UPDATE t SET id = 50 WHERE id = 2; UPDATE t SET n = 9`,
      );
      const result = await s.once(STORES, ["--on-drift", "repair", "--json"]);
      expect([figures(result, "copied"), figures(result, "repaired")]).toEqual([each(0), each(3)]);
      await s.expectEqual(STORES);
    },
  );

  itWhenLong(
    "writes only what differs on --resync, of the matching tables, or of all after a lost position",
    async () => {
      for (const name of ["t", "u"]) await fill(name, 20);
      await fill("bag", 3, "");
      await damaged(["t", "u"], () => s.once(STORES));
      const versions = async () =>
        await s.postgres.query(
          `SELECT xmin::text FROM ${s.name}.u WHERE id = 7 UNION ALL SELECT xmin::text FROM ${s.name}.bag`,
        );
      const before = await versions();
      const some = await s.once(STORES, ["--resync", `${s.name}.t`, "--json"]);
      expect([figures(some, "copied"), figures(some, "repaired")]).toEqual([each(20), each(3)]);
      expect(inSqlite("SELECT id FROM #u WHERE id > 50")).toEqual([{ id: 999_999 }]);
      await s.sql("DELETE FROM t WHERE id = 5");
      await s.source.purgeOld();
      expectFailure(await s.tryOnce(["sqlite"], ["--resync", `${s.name}.t`]), 3, /--resync/);
      await expect(repair(s, addressOf(s, "sqlite"), { u: DAMAGED })).rejects.toMatchObject({ exitCode: 3 });
      expect(figures(await s.once(STORES, ["--resync", "--json"]), "repaired")).toEqual(each(4));
      expect(await versions()).toEqual(before);
      await s.expectEqual(STORES);
    },
  );

  async function expectFlowBesideCopy(kinds) {
    await fill("old", 5);
    await fill("added", 3000);
    await fill("bag", 20, "");
    await s.once(kinds, only("old"));
    await s.sql("CREATE TABLE passing (n INT); INSERT INTO passing VALUES (1); DROP TABLE passing");
    const stop = keepWriting(async (round) => {
      for (const name of ["old", "added", "bag"]) await churn(name, round);
    });
    for (const mark of [1001, 1002]) {
      const running = s.start(kinds, ["--max-rate", "500KB/s", "--readers", "5"]);
      await running.waitFor(/copying/);
      await until(() => sqliteCheckpoint(s.sqlite).ahead, "the copy to begin");
      await s.sql(`INSERT INTO old VALUES (${mark}, 0, '')`);
      await until(() => inSqlite(`SELECT 1 FROM #old WHERE id = ${mark}`)[0], "a row of the old table");
      expect(inSqlite("SELECT id FROM #added").length).toBeLessThan(2500);
      await running.kill("SIGKILL");
    }
    const running = s.start(kinds);
    await running.waitFor(/following/);
    await stop();
    await s.becomesEqual(kinds);
    expect(expectSuccess(await running.kill()).stderr).not.toMatch(/\.old will be/);
  }

  it("copies newly selected tables by themselves while the others flow, across SIGKILL", () =>
    expectFlowBesideCopy(["sqlite"]));
  itWhenLong("does so in every target", () => expectFlowBesideCopy(KINDS), 180_000);

  itWhenLong(
    "mends swapped unique values, parents, case-blind and binary keys and MyISAM, and fires no trigger",
    async () => {
      await s.sql(`CREATE TABLE p (id INT PRIMARY KEY, u INT UNIQUE); INSERT INTO p VALUES (1, 1), (2, 2);
      CREATE TABLE c (id INT PRIMARY KEY, p INT, FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE);
      INSERT INTO c VALUES (1, 1), (2, 2); CREATE TABLE audit (n INT);
      CREATE TRIGGER noted AFTER INSERT ON p FOR EACH ROW INSERT INTO audit VALUES (NEW.id);
      CREATE TABLE k (name VARCHAR(9), b VARBINARY(4), big BIGINT, n INT, PRIMARY KEY (name, b, big));
      INSERT INTO k VALUES ('ABC', 0x00ff, 9007199254740993, 1);
      CREATE TABLE isam (id INT PRIMARY KEY, n INT) ENGINE MyISAM; INSERT INTO isam VALUES (1, 1), (2, 2)`);
      await s.once(STORES);
      const swap = "UPDATE p SET u = -u; UPDATE p SET u = u + 3";
      await unlogged(`${swap}; UPDATE k SET name = 'abc'; UPDATE isam SET id = 3 WHERE id = 2`);
      const k = ["ABC", "abc"].map((name) => [name, Buffer.from([0, 255]), 9007199254740993n]);
      await repairAll({ p: [[1], [2]], k, isam: [[2], [3]] });
      expect(await s.differences(STORES)).toEqual([expect.stringMatching(/^mysql: the trigger .*IF @_tailrace_rows/)]);
      await unlogged(`${swap}; UPDATE k SET name = 'Abc'; DELETE FROM isam WHERE id = 1`);
      expect((await s.once(STORES, ["--resync"])).stderr).not.toMatch(/copied again/);
      await s.expectEqual(STORES);
      await unlogged("INSERT INTO k VALUES ('new', 0x80, -9007199254740993, 1)");
      await s.sql("UPDATE k SET n = 2; DELETE FROM p WHERE id = 1");
      expect(figures(await s.once(STORES, ["--on-drift", "repair", "--json"]), "repaired")).toEqual(each(1));
      await s.expectEqual(STORES);
    },
    120_000,
  );

  itWhenLong(
    "compares a table of which too many rows do not fit, and copies a keyless one",
    async () => {
      await s.sql("CREATE TABLE t (id INT PRIMARY KEY, n INT); CREATE TABLE bag (n INT)");
      await s.once(STORES);
      await unlogged(`INSERT INTO t VALUES ${range(9000, (id) => `(${id}, 0)`)}; INSERT INTO bag VALUES (1)`);
      await s.sql("UPDATE t SET n = 1; UPDATE bag SET n = 2");
      expect((await s.once(STORES, ["--on-drift", "repair"])).stderr).toMatch(/many of its rows did not fit/);
      await s.expectEqual(STORES);
    },
    180_000,
  );

  itWhenLong(
    "repairs and resyncs with no lock while rows change",
    async () => {
      for (const name of ["t", "u"]) await fill(name, 500);
      await damaged(["t", "u"], () => s.once(STORES));
      await s.sql("UPDATE t SET n = 1 WHERE id = 3");
      const stop = keepWriting(() =>
        s.sql("UPDATE t SET n = n + 1 WHERE id IN (2, 3); UPDATE u SET n = n + 1 WHERE id IN (2, 3)"),
      );
      const running = s.start(STORES, ["--lock", "none", "--resync", `${s.name}.u`]);
      await running.waitFor(/Compared/);
      await repairAll({ t: [...DAMAGED, [3]] });
      await stop();
      await s.becomesEqual(STORES);
      expectSuccess(await running.kill());
    },
    120_000,
  );

  itWhenLong("keeps to a shape, and copies a table whose shape has changed", async () => {
    for (const name of ["t", "u"]) await fill(name, 5);
    const shape = { match: "t", exclude: ["pad"], where: { id: { $lt: 4 } } };
    await s.once(["sqlite"], shaped(s, shape));
    inSqlite("DELETE FROM #t WHERE id IN (1, 2)");
    inSqlite("INSERT INTO #t (id, n) VALUES (4, 4)");
    await repair(
      s,
      addressOf(s, "sqlite"),
      { t: [[4], [1]] },
      { shapes: [{ ...shape, match: `${s.name}.t` }], hashKey: HASH_KEY },
    );
    await s.sql("UPDATE t SET n = 7");
    await s.once(["sqlite"], [...shaped(s, shape), "--on-drift", "repair"]);
    expect(inSqlite("SELECT * FROM #t ORDER BY id")).toEqual(range(4, (id) => ({ id, n: 7 })));
    const other = shaped(s, { match: "t", exclude: ["pad", "n"] });
    expectFailure(await s.tryOnce(["sqlite"], [...other, "--resync", `${s.name}.u`]), 2, /another shape/);
    await s.once(["sqlite"], [...other, "--resync", `${s.name}.t`]);
    expect(inSqlite("SELECT * FROM #t ORDER BY id")).toEqual(range(5, (id) => ({ id })));
  });

  itWhenLong(
    "resyncs a pattern once for an id, through kills, cascades, DDL and partial images",
    async () => {
      await fill("t", 3000);
      await fill("u", 300);
      await s.sql(`CREATE TABLE child (id INT PRIMARY KEY, parent INT, FOREIGN KEY (parent) REFERENCES u (id) ON DELETE CASCADE);
      INSERT INTO child SELECT id, id FROM u`);
      await damaged(["t"], () => s.once(STORES));
      const flags = ["--resync", `${s.name}.t`, "--resync", `${s.name}.child`, "--resync-id", "x"];
      await s.sql("SET binlog_row_image = MINIMAL");
      const stop = keepWriting(async (round) => {
        await churn("t", round);
        await s.sql(`UPDATE u SET n = n + 1 WHERE id = ${round % 300}`);
        if (round % 100 === 0)
          await s.sql(`DELETE FROM u WHERE id = ${round / 100}; CREATE TABLE made${round} (n INT)`);
      });
      for (let kill = 0; kill < 12; kill++) {
        const running = s.start(STORES, [...flags, "--max-rate", "2MB/s"]);
        await running.waitFor(/copying|catching up|following/);
        await sleep((kill * 337) % 2500);
        const { code, signal, stderr } = await running.kill("SIGKILL");
        expect({ code, signal }, stderr).toEqual({ code: null, signal: "SIGKILL" });
      }
      await stop();
      await s.once(STORES, flags);
      await s.expectEqual(STORES);
      expect(figures(await s.once(STORES, [...flags, "--json"]), "copied")).toEqual(each(0));
    },
    300_000,
  );

  itWhenLong("repairs a replica of statements, and resyncs one of its tables without dropping the others", async () => {
    for (const name of ["t", "u"]) await fill(name, 20);
    await damaged(["t"], () => s.once(["mysql"]));
    await s.sql("SET binlog_format = STATEMENT");
    const running = s.start(["mysql"]);
    await running.waitFor(/following/);
    const stop = keepWriting(() => s.sql("UPDATE t SET n = n + 1; UPDATE u SET n = n + 1"));
    await repair(s, s.mysql.uri, { t: DAMAGED });
    await stop();
    await s.becomesEqual(["mysql"]);
    expect(expectSuccess(await running.kill()).stderr).not.toMatch(/will be/);
    await s.sql("UPDATE u SET n = n + 1");
    expect((await s.once(["mysql"], ["--resync", `${s.name}.t`])).stderr).not.toMatch(/copied again/);
    await s.expectEqual(["mysql"]);
  });
});
