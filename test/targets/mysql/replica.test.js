import { createReadStream, writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { expectFailure } from "../../support/tables/scenario.js";
import { describePair, inTarget, MYSQL, plainUser, SOURCE, TARGET } from "./pair.js";
import { definePrograms, programSuite, TABLES } from "./programs.js";

describePair(
  "MySQL as a replica",
  (s) => {
    const follow = async (targets = MYSQL, flags = []) => {
      expect((await s.once(targets, flags)).stderr).not.toMatch(/copied again/);
    };

    programSuite(s);

    it("runs each statement with its logged context", async () => {
      await s.sql(`SET binlog_format = STATEMENT;
        CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, v VARCHAR(200), b VARBINARY(9), at TIMESTAMP(6) NULL)`);
      await s.once(MYSQL);
      const add = (value) => `INSERT INTO t (v) VALUES (${value})`;
      for (const sql of [
        `SET timestamp = 1700000000.123456, time_zone = '+09:00'; INSERT INTO t (v, at) VALUES (NOW(6), '2024-03-01 09:00:00')`,
        `SET auto_increment_increment = 5, auto_increment_offset = 3; INSERT INTO t (v) VALUES (RAND()), (RAND())`,
        `BEGIN; ${add(0)}; ROLLBACK; ${add("LAST_INSERT_ID()")}; ${add("CONNECTION_ID()")}`,
        `SET @a = 0.1e0 + 0.2e0, @\`é\` = _latin1 X'80', @d = 1.50; ${add("CONCAT_WS('|', @a, @`é`, @d)")}; ${add("@none")}`,
        // conda-forge's 5.7 refuses other languages.
        `SET lc_time_names = '${[SOURCE, TARGET].includes("5.7") ? "en_US" : "de_DE"}'; ${add("MONTHNAME('2024-03-01')")}`,
        "SET sql_mode = 'ANSI_QUOTES,PIPES_AS_CONCAT,NO_BACKSLASH_ESCAPES'",
        `INSERT INTO "t" (v) VALUES ('a\\' || 'b')`,
        "SET sql_mode = '', NAMES latin1",
        "INSERT INTO t (v, b) VALUES ('é', 'more than nine bytes')",
        `SET NAMES utf8mb4; CREATE DATABASE ${s.name}_other; USE ${s.name}_other`,
        `INSERT INTO ${s.name}.t (v) VALUES (DATABASE())`,
      ])
        await s.sql(sql);
      await follow();
      await s.expectEqual(MYSQL);
    });

    it("copies a function with the character set that its database had when it was made", async () => {
      await s.sql(`SET binlog_format = STATEMENT; ${TABLES}; ALTER DATABASE ${s.name} CHARACTER SET latin1;
        CREATE FUNCTION bytes(x VARCHAR(9)) RETURNS INT DETERMINISTIC RETURN LENGTH(x);
        ALTER DATABASE ${s.name} CHARACTER SET utf8mb4`);
      await s.once(MYSQL);
      await s.sql(
        "INSERT INTO t (v) VALUES (bytes('é')); CREATE TABLE later (v TEXT); INSERT INTO later VALUES ('😀')",
      );
      await follow();
      await s.expectEqual(MYSQL);
    });

    it("loads a logged file, once the target allows it", async () => {
      await s.sql(
        "SET binlog_format = STATEMENT; CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, v VARCHAR(20) UNIQUE, n INT)",
      );
      await s.once(MYSQL);
      writeFileSync(s.file("rows.csv"), Array.from({ length: 5000 }, (_, n) => `"é,${n % 4000}",${n}\n`).join(""));
      for (const duplicates of ["IGNORE", "REPLACE"]) {
        const sql = `LOAD DATA LOCAL INFILE 'rows.csv' ${duplicates} INTO TABLE t CHARACTER SET utf8mb4
          FIELDS TERMINATED BY ',' ENCLOSED BY '"' (v, @n) SET n = @n * 2`;
        await s.sql({ sql, infileStreamFactory: () => createReadStream(s.file("rows.csv")) });
      }
      expectFailure(await s.tryOnce(MYSQL), 1, /SET GLOBAL local_infile = 1/);
      await s.mysql.query("SET GLOBAL local_infile = 1");
      await follow();
      await s.expectEqual(MYSQL);
    });

    it("keeps the temporary tables of two sessions apart", async () => {
      await s.sql(`SET binlog_format = STATEMENT; ${TABLES}`);
      await s.once(MYSQL);
      const other = await s.source.connect({ database: s.name });
      await other.query("SET binlog_format = STATEMENT; CREATE TEMPORARY TABLE x (v INT); INSERT INTO x VALUES (1)");
      await s.sql(`CREATE TEMPORARY TABLE x (v INT); ALTER TABLE x ADD INDEX (v); INSERT INTO x VALUES (9); TRUNCATE x;
        INSERT INTO x VALUES (2); CREATE TEMPORARY TABLE trail (what INT); INSERT INTO trail VALUES (1);
        INSERT INTO t (v) SELECT v FROM x; DROP TABLE x, trail; INSERT INTO trail (what) VALUES ('real')`);
      await other.query("INSERT INTO t (v) SELECT v FROM x; DROP TEMPORARY TABLE x");
      await other.end();
      await follow();
      await s.expectEqual(MYSQL);
    });

    it("copies again where a restart has lost a temporary table, even one that hides a real table", async () => {
      await s.sql(`SET binlog_format = STATEMENT; ${TABLES}; CREATE TABLE x (v INT); INSERT INTO x VALUES (1)`);
      await s.once(MYSQL);
      await s.sql("CREATE TEMPORARY TABLE x (v INT); INSERT INTO x VALUES (2)");
      await follow();
      await s.sql("INSERT INTO x VALUES (3); INSERT INTO t (v) SELECT v FROM x");
      expect((await s.once(MYSQL)).stderr).toMatch(/needs a temporary table/);
      await s.expectEqual(MYSQL);
    });

    // MySQL 9.6 enforces GTIDs by default, and so takes no statement on such a table.
    it.skipIf(TARGET === "9.6")("expects the error with which a statement broke off", async () => {
      await s.sql("SET binlog_format = STATEMENT; CREATE TABLE t (id INT PRIMARY KEY) ENGINE = MyISAM");
      await s.once(MYSQL);
      await expect(s.sql("INSERT INTO t VALUES (1), (2), (1), (3)")).rejects.toThrow(/Duplicate/);
      await follow();
      await s.expectEqual(MYSQL);
    });

    it("renames in definitions and in statements", async () => {
      await s.sql(`SET binlog_format = STATEMENT; ${TABLES}; CREATE TABLE tally (what VARCHAR(20));
        CREATE TABLE c (t INT, FOREIGN KEY (t) REFERENCES t (id) ON DELETE CASCADE)`);
      await definePrograms(s);
      const [from, to] = [s.name, `${s.name}_copy`];
      const flags = ["--rename", `${from}.*=${to}.*`];
      await s.once(MYSQL, flags);
      await s.sql(`INSERT INTO ${from}.t (v) VALUES (${from}.f(1)), (2); INSERT INTO c VALUES (1), (2);
        UPDATE ${from}.t SET ${from}.t.v = 5; INSERT INTO trail (what) VALUES (DATABASE());
        CREATE TABLE ${from}.n LIKE t; INSERT INTO n SELECT * FROM z; RENAME TABLE n TO ${from}.m;
        SET binlog_format = ROW; DELETE FROM t WHERE id = 1`);
      await follow(MYSQL, flags);
      await s.expectEqual(MYSQL, { rename: (ns) => ns.replace(from, to) });
      expect(await s.mysql.query(`SELECT * FROM ${to}.a`)).toEqual([{ id: 2 }]);
      expect(await s.mysql.query(`SHOW DATABASES LIKE '${from}'`)).toEqual([]);
    });

    it("leaves out a view of a table that is not selected, and stops at a statement that needs the table", async () => {
      await s.sql(`SET binlog_format = STATEMENT; ${TABLES}; CREATE VIEW v AS SELECT * FROM trail`);
      const flags = ["--exclude", `${s.name}.trail`];
      expect((await s.once(MYSQL, flags)).stderr).toMatch(/The view .*\.v is left out/);
      await s.sql("INSERT INTO t (v) SELECT id FROM trail");
      expectFailure(await s.tryOnce(MYSQL, flags), 1, /needs .*trail, which is not selected/);
    });

    it.each(["INSERT", "INSERT IGNORE"])(
      "stops at an %s whose foreign key has no parent in the target",
      async (verb) => {
        await s.sql(`SET binlog_format = STATEMENT; ${TABLES}; INSERT INTO t VALUES (1, 1);
        CREATE TABLE c (t INT, FOREIGN KEY (t) REFERENCES t (id))`);
        const flags = ["--exclude", `${s.name}.t`];
        await s.once(MYSQL, flags);
        await s.sql(`${verb} INTO c VALUES (1)`);
        expectFailure(await s.tryOnce(MYSQL, flags), 1, `points to ${s.name}.t, which it lacks`, /Select that table/);
      },
    );

    it("warns that IGNORE cannot see the foreign keys of unselected tables", async () => {
      await s.sql(`SET binlog_format = STATEMENT; ${TABLES}; INSERT INTO t VALUES (1, 1)`);
      await s.once(MYSQL);
      await s.sql("DELETE IGNORE FROM t");
      expect((await s.once(MYSQL)).stderr).toMatch(/with IGNORE changes .*\.t\. If an unselected table/);
    });

    it("stops at a statement that is bound for another engine", async () => {
      await s.sql(TABLES);
      await s.once(["sqlite"]);
      await s.sql("INSERT INTO t (v) VALUES (1); SET binlog_format = STATEMENT; CREATE TEMPORARY TABLE x (v INT)");
      const position = await s.position();
      await s.sql("UPDATE t SET v = v - 1");
      const causes = [/logged as a statement/, /UPDATE t SET v = v - 1/, /binlog_format=ROW/, position];
      expectFailure(await s.tryOnce(["sqlite"]), 1, ...causes);
      expectFailure(await s.tryOnce(["sqlite"]), 1, ...causes);
    });

    it.skipIf(TARGET === "mariadb")("says how to let the target take a function that it does not trust", async () => {
      await s.sql("CREATE FUNCTION f() RETURNS INT RETURN 1");
      await s.mysql.query("SET GLOBAL log_bin_trust_function_creators = 0");
      const result = await s.tryOnce(await plainUser(s));
      await s.mysql.query("SET GLOBAL log_bin_trust_function_creators = 1");
      expectFailure(result, 1, /refused the function/, /log_bin_trust_function_creators = 1/);
      await s.once(await plainUser(s));
      expect(await inTarget(s, "SELECT f() v")).toEqual([{ v: 1 }]);
    });
  },
  { targetArgs: ["--local-infile=0", "--default-time-zone=-05:00"] },
);
