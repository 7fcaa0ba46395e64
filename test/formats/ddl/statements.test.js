// What statements that a server logged as text are found to touch.
import { afterAll, beforeAll, beforeEach, expect, it } from "vitest";
import { rewriteNames } from "../../../dist/formats/ddl/rewrite.js";
import { startMysql } from "../../support/mysqld.js";
import { describeWithServers } from "../../support/suites.js";
import { Judge } from "./judge.js";
import { versions } from "./versions.js";

const TABLES = ["a", "b", "c", "audit", "watched", "parent", "child"];
const SETUP = [
  ...TABLES.map((name) => `CREATE TABLE ${name} (id INT PRIMARY KEY, n INT)`),
  "ALTER TABLE child ADD FOREIGN KEY (id) REFERENCES parent (id) ON DELETE CASCADE",
  ...TABLES.map((name) => `INSERT INTO ${name} VALUES (1, 1), (2, 2), (3, 3), (4, 4), (5, 5)`),
  "CREATE VIEW inner_view AS SELECT id, n FROM b",
  "CREATE VIEW outer_view AS SELECT inner_view.id, n FROM inner_view",
  "CREATE PROCEDURE note() BEGIN DECLARE k INT; SELECT MAX(id) INTO k FROM c; UPDATE audit SET n = n + k; END",
  "CREATE FUNCTION Noted(x INT) RETURNS INT DETERMINISTIC BEGIN IF x > 0 THEN CALL note(); END IF; RETURN x; END",
  "CREATE TRIGGER on_delete AFTER DELETE ON watched FOR EACH ROW DO noted(OLD.id)",
];
/** Each with what it writes, what else it reads, and the versions that take it. */
const STATEMENTS = [
  ["INSERT a SET id = 10, n = (SELECT MAX(n) FROM d.b)", "a", "b"],
  ["REPLACE LOW_PRIORITY INTO `d`.`a` (SELECT b.id, c.n + 1 FROM b JOIN c USING (id))", "a", "b c"],
  ["INSERT INTO a SELECT x.* FROM (b x, c) WHERE c.id = 1 ON DUPLICATE KEY UPDATE a.n = 7, id = a.id", "a", "b c"],
  ["INSERT INTO a SELECT 11, 1 FROM b UNION SELECT 12, 1 FROM (SELECT 1 FROM c) AS b", "a", "b c"],
  ["UPDATE a SET n = EXTRACT(DAY FROM '2020-01-09') + LENGTH(TRIM('x' FROM REPLACE('UPDATE b', 'a', 'b')))", "a", ""],
  ["UPDATE a JOIN b ON a.id = b.id SET b.n = a.n + 1", "b", "a"],
  ["UPDATE a AS b, b AS a SET b.n = a.n + 1 WHERE a.id = b.id", "a", "b"],
  ["UPDATE a FORCE INDEX FOR JOIN (PRIMARY) LEFT JOIN b USING (id), c SET d.a.n = 0, c.n = 9", "a c", "b"],
  ["UPDATE a JOIN (SELECT MAX(id) m FROM c) x ON a.id = x.m STRAIGHT_JOIN b ON b.id = 1 SET a.n = 44", "a", "b c"],
  ["DELETE a FROM a JOIN b USING (id) WHERE b.id = 1", "a", "b"],
  ["DELETE FROM x, c.* USING a x JOIN b USING (id) JOIN c USING (id) WHERE b.id = 2", "a c", "b"],
  ["DELETE QUICK FROM a WHERE id IN (SELECT id FROM outer_view WHERE id = 3) ORDER BY id LIMIT 1", "a", "b"],
  ["UPDATE outer_view SET n = 70", "b", ""],
  ["UPDATE watched SET n = 0", "watched", ""],
  ["DELETE FROM watched WHERE id = 1", "audit watched", "c"],
  ["INSERT INTO a VALUES (NOTED(20), 0)", "a audit", "c"],
  ["SELECT noted(1)", "audit", "c"],
  ["DELETE FROM parent WHERE id = 1", "child parent", ""],
  ["INSERT INTO a WITH b AS (SELECT id + 30 id FROM c) SELECT b.id, 0 FROM b", "a", "c", /^[^5]/],
  [
    "WITH RECURSIVE r (i) AS (SELECT 1 UNION SELECT i + 1 FROM r WHERE i < 4) DELETE a FROM a, r WHERE id = i",
    "a",
    "",
    /^[89]/,
  ],
  ["REPLACE INTO a TABLE b", "a", "b", /^[89]/],
  ["REPLACE a SELECT 50, j FROM JSON_TABLE('[1]', '$[*]' COLUMNS (j INT PATH '$')) t, c LIMIT 1", "a", "c", /^[^5]/],
];

const shortNames = (namespaces) =>
  namespaces
    .map((ns) => ns.replace(/^d\./, ""))
    .sort()
    .join(" ");

for (const version of versions) {
  describeWithServers(`statements on ${version}`, { mysql: [version] }, () => {
    let server;
    let judge;
    beforeAll(async () => {
      server = await startMysql({ version, args: ["--binlog-format=STATEMENT"] });
      judge = new Judge(server);
    });
    beforeEach(() => judge.reset());
    afterAll(() => server?.stop());

    const statements = STATEMENTS.filter(([, , , on]) => on?.test(version) ?? true);
    const checksums = async (prefix) =>
      (await server.query(`CHECKSUM TABLE ${TABLES.map((name) => prefix + name)}`)).map((row) => row.Checksum);

    it("finds what they write and read, through views, triggers, routines and foreign keys", async () => {
      for (const sql of SETUP) await judge.run(sql);
      for (const [sql, written, read] of statements) {
        const before = await checksums("d.");
        const [{ writes, reads }] = await judge.run(sql);
        const changed = (await checksums("d.")).flatMap((sum, place) => (sum === before[place] ? [] : TABLES[place]));
        expect(shortNames(changed), sql).toBe(written);
        expect(shortNames(writes), sql).toBe(written);
        expect(shortNames(reads.filter((ns) => !writes.includes(ns))), sql).toBe(read);
      }
      expect(await judge.run("DELETE FROM watched")).toMatchObject([
        { functions: ["d.Noted"], triggers: ["d.on_delete"] },
      ]);
      await judge.run("RENAME TABLE watched TO moved; CREATE TABLE watched LIKE moved");
      expect(await judge.run("DELETE FROM watched; DELETE FROM moved")).toMatchObject([
        { triggers: [] },
        { triggers: ["d.on_delete"] },
      ]);
    });

    it("has the same result under other names", async () => {
      const naming = (ns) => ns.replace(/^d\b/, "e").replace(/\.(?=[a-z_]+$)(?!noted)/, ".x_");
      const other = await server.connect();
      await other.query("SET sql_log_bin = 0; CREATE DATABASE e; USE e");
      for (const sql of [...SETUP, ...statements.map(([each]) => each)]) {
        const [{ query, names }] = await judge.run(sql);
        await other.query(String(rewriteNames({ bytes: query.sql, names, context: query.context }, naming)));
      }
      other.destroy();
      expect(await checksums("e.x_")).toEqual(await checksums("d."));
    });

    it("lets a temporary table hide a real one from its own session only", async () => {
      await judge.check("CREATE TABLE t (a INT)");
      for (const sql of [
        "CREATE TEMPORARY TABLE t (x TEXT)",
        "ALTER TABLE t ADD y INT",
        "CREATE INDEX i ON t (y)",
        "INSERT INTO t (y) VALUES (1)",
        "TRUNCATE t",
      ]) {
        expect(await judge.run(sql), sql).toMatchObject([{ kind: "write", writes: ["d.t"], temporary: ["d.t"] }]);
      }
      expect(await judge.run("ALTER TABLE d.t ADD b INT", server)).toMatchObject([{ kind: "ddl" }]);
      await judge.checkShapes();
      await judge.run("CREATE TABLE u LIKE t");
      expect(judge.schema.whyUnknown("d.u")).toMatch(/like the temporary table d\.t/);
      await judge.check("DROP TABLE u; ALTER TABLE t RENAME other; ALTER TABLE t ADD c INT; DROP TABLE other");
      expect([...judge.stored.keys()].sort()).toEqual(["database:d", "table:d.t"]);
    });

    it("passes over accounts and upkeep, and keeps nothing of them", async () => {
      await judge.run("CREATE TABLE t (a INT)");
      const stored = new Map(judge.stored);
      const analyses = await judge.run(`CREATE USER u IDENTIFIED BY 'it''s secret'; GRANT ALL ON d.* TO u;
        ALTER USER u IDENTIFIED BY 'secret'; RENAME USER u TO v; REVOKE ALL ON d.* FROM v; DROP USER v;
        ANALYZE TABLE t; OPTIMIZE TABLE t; FLUSH PRIVILEGES`);
      expect(analyses.map(({ kind }) => kind)).toEqual(Array(9).fill("other"));
      expect(judge.stored).toEqual(stored);
    });
  });

  describeWithServers(`lower_case_table_names on ${version}`, { mysql: [version] }, () => {
    it("folds the names of databases and tables, and no others", async ({ onTestFinished }) => {
      const server = await startMysql({ version, args: ["--lower-case-table-names=1"] });
      onTestFinished(() => server.stop());
      const judge = new Judge(server, { lowerCaseNames: true });
      await judge.reset();
      await judge.check("CREATE DATABASE Shop; USE SHOP; CREATE TABLE Été (Id INT KEY)");
      await judge.check("CREATE TABLE D.Kid (P INT, FOREIGN KEY (p) REFERENCES SHOP.éTé (ID) ON DELETE CASCADE)");
      await judge.check("ALTER TABLE ÉTÉ ADD Name TEXT; RENAME TABLE shop.Été TO Winter");
      expect(judge.schema.dependents("shop.winter", () => true)).toMatchObject([{ ns: "d.kid" }]);
      await judge.check("DROP TABLE d.KID; DROP DATABASE sHoP");
    });
  });
}
