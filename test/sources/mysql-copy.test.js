// The copy as a user runs it.
import { expect, it, onTestFinished } from "vitest";
import { startMysql } from "../support/mysqld.js";
import { defaultMysqlVersion as version } from "../support/programs.js";
import { describeWithServers } from "../support/suites.js";
import { expectFailure, query, range, useTables } from "../support/tables/scenario.js";
import { until } from "../support/wait.js";

const SQLITE = ["sqlite"];
/** At this rate, the tables of `fill` would take minutes. */
const CRAWL = ["--max-rate", "20KB/s"];

for (const gtids of version === "mariadb" ? [false] : [false, true]) {
  describeWithServers(`the copy of ${version}${gtids ? " with GTIDs" : ""}`, { mysql: [version] }, () => {
    const s = useTables({ source: { gtids, args: ["--binlog-format=ROW"] } });
    const once = gtids ? () => {} : it;
    const copied = (name) => query(s.sqlite, `SELECT COUNT(*) n FROM "${s.name}.${name}"`)[0].n;

    /** The address of a user that can read the log and the test's database, and do no more than `more` says. */
    async function userWith(...more) {
      const user = `${s.name}_${more.length}`;
      const grants = ["REPLICATION SLAVE, REPLICATION CLIENT ON *.*", `SELECT ON ${s.name}.*`, ...more];
      await s.sql(
        `CREATE USER ${user}@localhost IDENTIFIED BY 'pw'; ${grants.map((grant) => `GRANT ${grant} TO ${user}@localhost`).join(";")}`,
      );
      return s.source.uri.replace("root", `${user}:pw`);
    }

    async function fill(name, rows, key = "PRIMARY KEY") {
      await s.sql(`CREATE TABLE ${name} (id INT ${key}, n INT, pad VARCHAR(200));
        INSERT INTO ${name} VALUES ${range(rows, (id) => `(${id}, 0, REPEAT('x', 200))`)}; ANALYZE TABLE ${name}`);
    }

    async function killMidTable(names, flags) {
      const running = s.start(SQLITE, [...CRAWL, ...flags]);
      await until(() => names.every((name) => copied(name) > 0), "some rows", 90_000);
      await running.kill("SIGKILL");
    }

    once("warns of hidden programs only where the target takes programs", async () => {
      await fill("t", 1);
      await s.sql("CREATE VIEW v AS SELECT * FROM t");
      const source = await userWith();
      expect((await s.once(SQLITE, [], source)).stderr).not.toMatch(/warning/);
      const target = await startMysql();
      onTestFinished(() => target.stop());
      const { stderr } = await s.once([target.uri], [], source);
      expect(stderr).toMatch(/may not see all triggers .* Grant it TRIGGER/);
      expect(stderr).toMatch(/definition of \w+\.v, so a MySQL target will lack it/);
    });

    it.each(["global", "table", "none"])(
      "goes on after a kill mid-table, under writes, with --lock %s",
      async (lock) => {
        await fill("t", 12_000);
        const names = lock === "none" ? ["t"] : ["t", "heap"];
        if (lock !== "none") await fill("heap", 3000, "");
        let isOver = false;
        const writing = (async () => {
          for (let turn = 1; !isOver; turn++) {
            const id = (turn * 7919) % 12_000;
            await s.sql(`UPDATE t SET n = n + 1 WHERE id IN (${id}, ${turn % 9}); DELETE FROM t WHERE id = ${id + 1};
            UPDATE t SET id = ${-turn} WHERE id = ${id + 2}; INSERT INTO ${names.at(-1)} VALUES (${20_000 + turn}, 0, ''); DO SLEEP(0.01)`);
          }
        })();
        await killMidTable(names, ["--lock", lock]);
        const before = copied("t");
        expect(before).toBeLessThan(6000);
        // Only a copy that started over would lose this.
        query(s.sqlite, `INSERT INTO "${s.name}.t" VALUES (-999999, 0, '')`);
        await s.once(SQLITE, ["--lock", lock]);
        isOver = true;
        await writing;
        await s.once(SQLITE);
        expect(await s.differences(SQLITE)).toEqual([`sqlite: ${s.name}.t: the row ["-999999"] is extra`]);
      },
    );

    it("takes the best lock that its user is allowed, and needs no more privileges than the manual says", async () => {
      await fill("t", 3);
      const more = [`LOCK TABLES ON ${s.name}.*`, "RELOAD ON *.*"];
      for (const [count, lock] of ["none", "table", "global"].entries()) {
        const uri = await userWith(...more.slice(0, count));
        expect((await s.once(SQLITE, ["--resync"], uri)).stderr).toContain(`(--lock ${lock})`);
        await s.expectEqual(SQLITE);
        if (lock === "table")
          expectFailure(await s.tryOnce(SQLITE, ["--resync", "--lock", "global"], uri), 2, /RELOAD/);
      }
    });

    it.each(["global", "none"])(
      "brings an XA transaction that was prepared before it, with --lock %s",
      async (lock) => {
        await fill("t", 3);
        const other = await s.source.connect({ database: s.name });
        await other.query("XA START 'no'; INSERT INTO t VALUES (8, 0, ''); XA END 'no'; XA PREPARE 'no'");
        await s.sql("XA START 'yes'; INSERT INTO t VALUES (9, 0, ''); XA END 'yes'; XA PREPARE 'yes'");
        await s.source.query("FLUSH BINARY LOGS");
        await s.once(SQLITE, ["--lock", lock]);
        expect(copied("t")).toBe(3);
        await Promise.all([s.sql("XA COMMIT 'yes'"), other.query("XA ROLLBACK 'no'")]);
        other.destroy();
        await s.once(SQLITE);
        expect(copied("t")).toBe(4);
        await s.expectEqual(SQLITE);
      },
    );

    once("refuses by name what it cannot copy exactly", async () => {
      await s.sql(`CREATE TABLE heap (a INT); CREATE TABLE isam (id INT PRIMARY KEY) ENGINE = MyISAM;
        INSERT INTO heap VALUES (1), (1); INSERT INTO isam VALUES (1)`);
      const uri = await userWith();
      const without = (name) => ["--exclude", `${s.name}.${name}`];
      expectFailure(
        await s.tryOnce(SQLITE, [], uri),
        2,
        /\.heap cannot be copied exactly: there is no primary key/,
        /LOCK TABLES/,
      );
      expectFailure(await s.tryOnce(SQLITE, without("heap"), uri), 2, /\.isam cannot be copied exactly: only InnoDB/);
      await s.sql("SET GLOBAL binlog_row_image = MINIMAL");
      const minimal = await s.tryOnce(SQLITE, [], uri);
      await s.sql("SET GLOBAL binlog_row_image = FULL");
      expectFailure(minimal, 2, /binlog_row_image is MINIMAL/);
      await s.once(SQLITE, [], await userWith(`LOCK TABLES ON ${s.name}.*`));
      await s.expectEqual(SQLITE);
      await s.sql(
        `ALTER TABLE isam ADD b LONGBLOB; INSERT INTO isam VALUES ${range(140, (id) => `(${id + 2}, REPEAT('x', 1000000))`)}`,
      );
      expectFailure(await s.tryOnce(SQLITE, ["--resync"]), 2, /\.isam cannot be copied exactly/, /128 MB/);
      await s.sql("DROP TABLE isam");
    });

    once("refuses a label that the source will not show, and on 5.7 warns of one that may be such", async () => {
      const many = range(version === "mariadb" ? 7 : 63, (n) => `'m${n}'`);
      await s.sql(`CREATE TABLE plain (e ENUM('no', 'why?') NOT NULL, s SET(${many}, '?'), u ENUM('?') CHARSET utf16);
        INSERT INTO plain VALUES ('why?', '?', '?')`);
      const uri = await userWith(`LOCK TABLES ON ${s.name}.*`);
      expect(/has a "\?"/.test((await s.once(SQLITE, [], uri)).stderr)).toBe(version === "5.7");
      for (const type of ["ENUM('😀', 'why?')", `SET('😀', 'why?')`]) {
        await s.sql(`DROP TABLE IF EXISTS t; CREATE TABLE t (mood ${type}); INSERT INTO t VALUES ('why?')`);
        if (version === "5.7") await s.sql("INSERT INTO t VALUES ('😀')");
        expectFailure(await s.tryOnce(SQLITE, ["--resync"], uri), 2, /\.t cannot be copied exactly/, /column mood/);
      }
    });

    once("warns of a table whose engine has other rows than it logs", async () => {
      await s.sql("CREATE TABLE a (id INT) ENGINE = MyISAM; CREATE TABLE m (id INT) ENGINE = MERGE UNION = (a)");
      expect((await s.once(SQLITE)).stderr).toMatch(/warning: \w+\.m is a MERGE table/);
      await s.sql(
        "CREATE TABLE later (id INT) ENGINE = MERGE UNION = (a) INSERT_METHOD = LAST; INSERT INTO later VALUES (1)",
      );
      expect((await s.once(SQLITE)).stderr).toMatch(/warning: \w+\.later is a MERGE table/);
    });

    once("names a table of which its user may read only some columns", async () => {
      await s.sql(`CREATE TABLE t (id INT PRIMARY KEY, secret INT); INSERT INTO t VALUES (1, 2)`);
      const uri = await userWith();
      await s.sql(
        `REVOKE SELECT ON ${s.name}.* FROM ${s.name}_0@localhost; GRANT SELECT (id) ON t TO ${s.name}_0@localhost`,
      );
      expectFailure(await s.tryOnce(SQLITE, [], uri), 2, /privilege/, new RegExp(`${s.name}\\.t`));
    });

    once("follows DDL that comes in the middle of it", async () => {
      await fill("a", 150);
      for (const name of ["b", "c", "d", "e"]) await fill(name, 3);
      s.start(SQLITE, [...CRAWL, "--readers", "1"]);
      await until(() => copied("a") > 0, "some rows", 90_000);
      await s.sql(`ALTER TABLE b ADD z INT DEFAULT 7 FIRST; UPDATE c SET n = 1; RENAME TABLE c TO x, d TO c, x TO d;
        DROP TABLE e; CREATE TABLE f LIKE b; INSERT INTO f SELECT * FROM b`);
      await s.becomesEqual(SQLITE);
    });

    once("reads on as many sessions as --readers says, and no faster than --max-rate", async () => {
      for (const name of ["a", "b", "c", "d"]) await fill(name, 5000);
      const [uri, startedAt] = [await userWith(), Date.now()];
      const running = s.start(SQLITE, [...CRAWL, "--readers", "3"], uri);
      await until(() => ["a", "b", "c"].every((name) => copied(name) > 50), "three tables at once", 90_000);
      await running.kill();
      expect(copied("d")).toBe(0);
      const bytes = 200 * (copied("a") + copied("b") + copied("c"));
      expect(bytes).toBeLessThan(20_480 * (1 + (Date.now() - startedAt) / 1000));
    });
  });
}
