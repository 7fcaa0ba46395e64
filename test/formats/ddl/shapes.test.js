// After DDL as a server logs it, the history's shapes are the server's own, and so are the old rows that it promises.
import { afterAll, beforeAll, beforeEach, expect, it } from "vitest";
import { startMysql } from "../../support/mysqld.js";
import { describeWithServers } from "../../support/suites.js";
import { Random } from "../../support/workload/random.js";
import { Judge } from "./judge.js";
import { RandomDdl } from "./random-ddl.js";
import { SCRIPTS } from "./scripts.js";
import { versions } from "./versions.js";

const ORIGINS = [
  ["INT", "7", "MODIFY c BIGINT", "kept"],
  ["INT UNSIGNED", "4000000000", "MODIFY c BIGINT", "kept"],
  ["INT UNSIGNED", "4000000000", "MODIFY c INT", "computed"],
  ["INT", "NULL", "MODIFY c INT NOT NULL", "computed"],
  ["INT", "0", "MODIFY c INT AUTO_INCREMENT UNIQUE", "computed"],
  ["DECIMAL(5,2)", "1.25", "MODIFY c DECIMAL(9,2)", "kept"],
  ["DECIMAL(5,2)", "1.25", "MODIFY c DECIMAL(9,1)", "computed"],
  ["VARCHAR(5)", "'é '", "CHANGE c renamed TEXT FIRST", "kept"],
  ["VARCHAR(5)", "'é '", "MODIFY c CHAR(5)", "computed"],
  ["TEXT CHARSET latin1", "'€'", "CONVERT TO CHARSET utf8mb4", "kept"],
  ["TEXT CHARSET utf8mb4", "'Я'", "CONVERT TO CHARSET latin1", "computed"],
  ["ENUM('a','b')", "'b'", "MODIFY c ENUM('b','new','a')", "kept"],
  ["SET('a','b')", "'a,b'", "MODIFY c SET('b','a')", "computed"],
  ["DATETIME(3)", "'2020-01-01 00:00:00.6'", "MODIFY c DATETIME", "computed"],
  ["BINARY(1)", "'a'", "MODIFY c BINARY(2)", "computed"],
  ["INT", "7", "DROP c, ADD c INT DEFAULT _utf8mb4'5'", "filled"],
  ["INT", "7", "DROP c, ADD c VARCHAR(9) CHARSET latin1 NOT NULL DEFAULT 'l''été'", "filled"],
  ["INT", "7", "DROP c, ADD c DECIMAL(5,2) NOT NULL", "filled"],
  ["INT", "7", "DROP c, ADD c BINARY(3) DEFAULT 0xff", "filled"],
  ["INT", "7", "DROP c, ADD c TEXT DEFAULT ''", "filled"],
  ["INT", "7", "DROP c, ADD c DATETIME DEFAULT NOW()", "computed"],
  ["INT", "7", "DROP c, ADD c INT AS (id + 1)", "computed"],
];

for (const version of versions) {
  describeWithServers(`shapes on ${version}`, { mysql: [version] }, () => {
    let server;
    let judge;
    beforeAll(async () => {
      server = await startMysql({ version });
      judge = new Judge(server);
    });
    beforeEach(() => judge.reset());
    afterAll(() => server?.stop());

    it.each(SCRIPTS.filter(({ on }) => on?.test(version) ?? true))("$name", async ({ steps }) => {
      for (const step of steps) {
        await judge.check(step);
        if (!/^(SET|INSERT|USE)/.test(step)) await judge.checkDefinitions(step);
      }
    });

    it("says where each column's values come from", async () => {
      await judge.run("SET sql_mode = ''");
      for (const [type, value, clause, origin] of ORIGINS) {
        await judge.check(
          `DROP TABLE IF EXISTS t; CREATE TABLE t (id INT, c ${type}); INSERT INTO t VALUES (1, ${value})`,
        );
        const [{ table, columns }] = await judge.check(`ALTER TABLE t ${clause}`);
        expect(columns[table.columns.findIndex(({ name }) => name !== "id")], clause).toHaveProperty(origin);
      }
    });

    it("says which clauses on partitions move rows", async () => {
      await judge.check(`CREATE TABLE t (a INT KEY) PARTITION BY RANGE (a) (PARTITION p0 VALUES LESS THAN (2),
        PARTITION p1 VALUES LESS THAN (4), PARTITION p2 VALUES LESS THAN (6)); CREATE TABLE u (a INT KEY);
        INSERT INTO t VALUES (1), (3), (5)`);
      const moved = async (clause) =>
        (await judge.check(`ALTER TABLE t ${clause}`)).filter(({ movesRows }) => movesRows).map(({ ns }) => ns);
      expect(await moved("ADD PARTITION (PARTITION p3 VALUES LESS THAN (8))")).toEqual([]);
      expect(await moved("REORGANIZE PARTITION p3 INTO (PARTITION p4 VALUES LESS THAN MAXVALUE)")).toEqual([]);
      expect(await moved("EXCHANGE PARTITION p0 WITH TABLE u")).toEqual(["d.t", "d.u"]);
      expect(await moved("TRUNCATE PARTITION p1")).toEqual(["d.t"]);
      expect(await moved("DROP PARTITION p0, p1")).toEqual(["d.t"]);
      expect(await moved("ADD b INT PARTITION BY HASH (a) PARTITIONS 3")).toEqual([]);
      expect(await moved("COALESCE PARTITION 1")).toEqual([]);
      expect(await moved("ADD KEY (b) REMOVE PARTITIONING")).toEqual([]);
    });

    it("reads statements in the client's character set", async () => {
      // In each of these, the second byte of a character is a backslash or a backtick.
      const samples = { sjis: "955c8360", gbk: "815c8160", big5: "a55ca560", latin1: "80e9", koi8r: "f1" };
      for (const [charset, hex] of Object.entries(samples)) {
        const text = Buffer.from(hex, "hex").toString("latin1");
        const sql = `CREATE TABLE \`${text}\` (\`${text}\` ENUM('${text}', 'x') CHARSET utf8mb4 DEFAULT '${text}', b INT)`;
        judge.runBytes(Buffer.from(sql, "latin1"), charset);
        await judge.checkShapes(charset);
      }
      expect(judge.schema.tables()).toContain("d.表チ");
    });

    it("gives up a shape that only the server knows", async () => {
      await judge.run("CREATE TABLE p (id INT KEY, é INT)");
      for (const [sql, why] of [
        ["CREATE TABLE t (a ENUM('é') CHARSET ascii)", /a label of a/],
        ["CREATE TABLE t (a ENUM('é') CHARSET utf8); ALTER TABLE t CONVERT TO CHARSET cp1251", /labels of a/],
        ["CREATE TABLE t (a INT, FOREIGN KEY (a) REFERENCES p (id)) ENGINE=TokuDB", /in place of tokudb/],
        [
          "SET binlog_format = ROW; CREATE TEMPORARY TABLE m (a TEXT) CHARSET koi8r; CREATE TABLE t LIKE m",
          /temporary/,
        ],
        ["DROP TABLE m; SET NAMES latin1; CREATE TABLE t SELECT * FROM p", /which character set/],
        ["SET binlog_format = STATEMENT; CREATE TABLE t SELECT * FROM p", /come from a SELECT/],
      ]) {
        const analyses = await judge.run(`SET sql_mode = ''; DROP TABLE IF EXISTS t; ${sql}`);
        expect(analyses.at(-1).effects).toMatchObject([{ ns: "d.t", table: undefined }]);
        expect(judge.schema.whyUnknown("d.t")).toMatch(why);
      }
    });

    it("follows the indexes that foreign keys imply, from SHOW CREATE on", async () => {
      await judge.check(`CREATE TABLE p (id INT KEY);
        CREATE TABLE t (a INT, b INT, FOREIGN KEY (a) REFERENCES p (id), CONSTRAINT f FOREIGN KEY (b) REFERENCES p (id));
        ALTER TABLE t DROP FOREIGN KEY f`);
      await judge.restartFromDefinitions();
      await judge.check("ALTER TABLE t ADD KEY wider (a, b)");
      await judge.check("ALTER TABLE t ADD KEY f (b, a)");
    });

    it.each([1, 2])("follows random DDL, seed %i", async (seed) => {
      const random = new Random(seed);
      const ddl = new RandomDdl(random, judge.shapes, server.isMariadb);
      const isRun = (work) => work.then(Boolean, (error) => (error.sqlState ? false : Promise.reject(error)));
      for (let done = 0; done < 40; ) {
        const sql = ddl.statement();
        const table = /^ALTER TABLE (\w+)/.exec(sql)?.[1];
        if (table && random.chance(0.2)) await isRun(judge.checkDefaults(table));
        if (table && random.chance(0.4)) await isRun(judge.run(`SET sql_mode = ''; ${ddl.rows(table)}`));
        await judge.run(ddl.settings());
        if (!(await isRun(judge.check(sql, { mayLoseShape: true })))) continue;
        if (++done % 10 === 0) await judge.checkDefinitions(sql);
      }
    });
  });
}
