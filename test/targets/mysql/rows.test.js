import { describe, expect, it } from "vitest";
import { itWhenLong } from "../../support/suites.js";
import { expectFailure } from "../../support/tables/scenario.js";
import { TableWorkload } from "../../support/tables/workload.js";
import { describePair, inTarget, MYSQL, plainUser, SOURCE, serverCount, TARGET, WAYS } from "./pair.js";

const ROWS_ONLY = { definitions: false };

describePair(
  "rows in MySQL",
  (s) => {
    /** A second copy would hide a fault of the log's path. */
    const follow = async (targets, flags) => {
      expect((await s.once(targets, flags)).stderr).not.toMatch(/copied again/);
    };

    describe.each(WAYS)("as %s", (way, addresses) => {
      it("follows a random workload", async () => {
        await s.sql("DROP DATABASE IF EXISTS shop");
        await s.mysql.query("DROP DATABASE IF EXISTS shop");
        const workload = new TableWorkload(s.source, { seed: 7, rows: 200 });
        await workload.populate();
        const [targets, flags] = [await addresses(s, ["shop"]), ["--include", "shop.*"]];
        await s.once(targets, flags);
        await s.expectEqual(MYSQL, { databases: ["shop"], ...ROWS_ONLY });
        const before = await serverCount(s.mysql, "Com_binlog");
        await workload.finish();
        await (SOURCE === TARGET ? follow(targets, flags) : s.once(targets, flags));
        await s.expectEqual(MYSQL, { databases: ["shop"], ...(way === "SQL" && ROWS_ONLY) });
        const usedEvents = (await serverCount(s.mysql, "Com_binlog")) - before > 5;
        if (SOURCE === TARGET) expect(usedEvents).toBe(way === "row events");
      });

      it("keeps awkward values, in the copy and from the log", async () => {
        const fill = (first) => `INSERT INTO t (id, u, l, e, n, ts, d, f, j, sj, w, b, y, z) VALUES
          (${first}, 18446744073709551615, X'80209C', 'huge', '1', '2024-03-01 09:00:00', 0.1e0 + 0.2e0, 3.4028234e38,
            JSON_OBJECT('a', 0.1e0 + 0.2e0, 'b\\\\''', 1.50, 'c', 1.2345678901234567e-200), X'815F5CFA40', 'a😀\\0', X'00275CC3', 0, 7),
          (${first + 1}, 9007199254740993, '', 's', '2', 0, -0e0, -0e0, 'null', '', '', '', 2155, 0)`;
        await s.sql(`SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO', time_zone = '+09:00';
          CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, u BIGINT UNSIGNED, l VARCHAR(9) CHARSET latin1,
            e ENUM('s','m'), n ENUM('2','1'), ts TIMESTAMP NULL, d DOUBLE, f FLOAT, j JSON, sj VARCHAR(9) CHARSET cp932,
            w TEXT CHARSET utf16, b VARBINARY(9), y YEAR, z INT(5) ZEROFILL,
            v BIGINT AS (z * 2) VIRTUAL, g VARCHAR(20) AS (CONCAT(y, '!')) STORED); ${fill(0)}`);
        const targets = await addresses(s);
        const { stderr } = await s.once(targets);
        // MariaDB has no negative zero.
        const losesSign = TARGET === "mariadb" && SOURCE !== TARGET;
        expect(/negative zero/.test(stderr)).toBe(losesSign);
        if (!losesSign) await s.expectEqual(MYSQL);
        await s.sql(`${fill(2)}; UPDATE t SET z = z + 1`);
        if (losesSign) await s.sql("UPDATE t SET d = 1, f = 1 WHERE d = 0");
        await follow(targets);
        await s.expectEqual(MYSQL);
      });

      it.each(["FULL", "MINIMAL", "NOBLOB"])("moves keys and swaps unique values, in %s images", async (image) => {
        await s.sql(`CREATE TABLE seats (id INT PRIMARY KEY, seat INT UNIQUE, body TEXT,
            changed TIMESTAMP(6) NOT NULL DEFAULT '2020-01-01' ON UPDATE CURRENT_TIMESTAMP(6));
          CREATE TABLE names (name VARCHAR(9) COLLATE utf8mb4_general_ci PRIMARY KEY, n INT DEFAULT 4);
          CREATE TABLE heap (a INT UNIQUE, b VARCHAR(9) COLLATE utf8mb4_general_ci, j JSON);
          CREATE TABLE pile (a INT, b VARCHAR(9) COLLATE utf8mb4_general_ci);
          INSERT INTO seats (id, seat, body) VALUES (1, 1, 'one'), (2, 2, 'two'), (3, 3, 'three');
          INSERT INTO names VALUES ('ann', 1), ('bob', 2);
          INSERT INTO heap VALUES (1, 'a', '[1.5]'), (2, 'b', NULL), (NULL, 'c', '{}'), (NULL, 'C', '{}');
          INSERT INTO pile VALUES (1, 'a'), (1, 'a'), (1, 'A'), (1, 'a '), (2, NULL)`);
        const targets = await addresses(s);
        await s.once(targets);
        await s.sql(`SET binlog_row_image = ${image};
          UPDATE seats SET seat = 9 WHERE id = 1; UPDATE seats SET seat = 1 WHERE id = 2; UPDATE seats SET seat = 2 WHERE id = 1;
          UPDATE seats SET id = id + 1 ORDER BY id DESC; INSERT INTO seats (id, seat) VALUES (1, 7);
          UPDATE names SET name = 'ANN' WHERE name = 'ann'; DELETE FROM names WHERE name = 'bob';
          INSERT INTO names (name) VALUES ('Bob'); UPDATE names SET n = n + 1;
          UPDATE heap SET a = a + 1 ORDER BY a DESC; UPDATE heap SET b = 'z' WHERE a = 2; DELETE FROM heap WHERE BINARY b = 'C';
          DELETE FROM pile WHERE BINARY b = 'a '; UPDATE pile SET a = 2 WHERE BINARY b = 'a' LIMIT 1;
          UPDATE pile SET a = a + 1; INSERT INTO pile (a) VALUES (8), (8)`);
        await follow(targets);
        await s.expectEqual(MYSQL);
      });

      it("cascades as the source did, and no further", async () => {
        await s.sql(`CREATE TABLE p (id INT PRIMARY KEY, code INT UNIQUE, v INT);
          CREATE TABLE c (id INT PRIMARY KEY, p INT, FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE ON UPDATE CASCADE);
          CREATE TABLE g (c INT, FOREIGN KEY (c) REFERENCES c (id) ON DELETE SET NULL);
          INSERT INTO p VALUES (1, 1, 0), (2, 2, 0), (3, 3, 0), (4, 4, 0); INSERT INTO c VALUES (1, 1), (2, 2), (3, 3), (4, 4);
          INSERT INTO g VALUES (1), (2)`);
        const targets = await addresses(s);
        await s.once(targets);
        await s.sql(`UPDATE p SET v = 1, code = 9 WHERE id = 3; INSERT INTO c VALUES (5, 1); DELETE FROM p WHERE id = 1;
          INSERT INTO p VALUES (1, 1, 5); INSERT INTO c VALUES (6, 1); UPDATE p SET id = 7 WHERE id = 2;
          SET foreign_key_checks = 0; DELETE FROM p WHERE id = 4; INSERT INTO c VALUES (8, 99)`);
        await follow(targets);
        await s.expectEqual(MYSQL);
        expect((await inTarget(s, "SELECT id FROM c ORDER BY id")).map(({ id }) => id)).toEqual([2, 3, 4, 6, 8]);
      });

      it("cascades from a parent that is not selected", async () => {
        await s.sql(`CREATE TABLE p (id VARCHAR(9) PRIMARY KEY);
          CREATE TABLE c (id BIGINT PRIMARY KEY, p VARCHAR(9), at TIMESTAMP NOT NULL DEFAULT '2020-01-01' ON UPDATE NOW(),
            FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE ON UPDATE CASCADE);
          CREATE TABLE g (id INT PRIMARY KEY, c BIGINT, FOREIGN KEY (c) REFERENCES c (id) ON DELETE SET NULL);
          INSERT INTO p VALUES ('a'), ('b'); INSERT INTO c (id, p) VALUES (1, 'A'), (2, 'b'); INSERT INTO g VALUES (1, 1), (2, 2)`);
        const [targets, flags] = [await addresses(s), ["--exclude", `${s.name}.p`]];
        await s.once(targets, flags);
        await s.sql("DELETE FROM p WHERE id = 'a'; UPDATE p SET id = 'z'");
        await follow(targets, flags);
        await s.expectEqual(MYSQL, { select: (ns) => ns !== `${s.name}.p` });
      });

      it.each([
        ["DELETE FROM t WHERE id = 5", "UPDATE t SET v = 1", /is missing/, 5],
        ["DELETE FROM t WHERE id = 3", "DELETE FROM t WHERE id > 1", /is missing/, 3],
        ["INSERT INTO t VALUES (8, 0)", "INSERT INTO t VALUES (7, 1), (8, 1), (9, 1)", /already there/, 8],
      ])("names the row that has drifted, after %s", async (drift, write, cause, key) => {
        await s.sql(
          "CREATE TABLE t (id INT PRIMARY KEY, v INT); INSERT INTO t (id) VALUES (1), (2), (3), (4), (5), (6)",
        );
        const targets = await addresses(s);
        await s.once(targets);
        await inTarget(s, drift);
        const before = await inTarget(s, "SELECT * FROM t");
        await s.sql(write);
        expectFailure(await s.tryOnce(targets), 1, cause, new RegExp(`key:? ${key}\\b`), /binlog\.\d+:\d+/);
        expect(await inTarget(s, "SELECT * FROM t")).toEqual(before);
        await s.once(targets, ["--on-drift", "repair"]);
        await s.expectEqual(MYSQL);
      });

      it("passes a row that no request can hold", async () => {
        const fill = (id) => `INSERT INTO t VALUES (${id}, REPEAT(X'5C27', 900000), REPEAT('é''', 600000))`;
        await s.sql(`CREATE TABLE t (id INT PRIMARY KEY, b LONGBLOB, t LONGTEXT); ${fill(1)}`);
        const targets = await addresses(s);
        await s.once(targets);
        await s.sql(`${fill(2)}; UPDATE t SET id = 3 WHERE id = 1`);
        await follow(targets);
        // The oracle reads in hexadecimal, which MariaDB makes NULL beyond max_allowed_packet.
        const digests = "SELECT id, SHA2(b, 256) b, SHA2(t, 256) t FROM t ORDER BY id";
        expect(await inTarget(s, digests)).toEqual(await s.sql(digests));
      });

      it("replays the log over a restored backup that is ahead of it", async () => {
        const tables = `CREATE TABLE p (id INT PRIMARY KEY, u INT UNIQUE);
          CREATE TABLE c (id INT PRIMARY KEY, p INT, FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE)`;
        await s.sql(`${tables}; INSERT INTO p VALUES (1, 1), (2, 2); INSERT INTO c VALUES (1, 1), (2, 2)`);
        const from = await s.position();
        await s.sql(
          "UPDATE p SET u = 3 WHERE id = 1; UPDATE p SET u = 4 WHERE id = 1; UPDATE p SET u = 3 WHERE id = 2",
        );
        await s.mysql.query(`CREATE DATABASE ${s.name} CHARSET utf8mb4; USE ${s.name}; ${tables};
          INSERT INTO p VALUES (1, 4), (2, 3); INSERT INTO c VALUES (1, 1), (2, 2)`);
        await follow(await addresses(s), ["--from", from, "--overlap-until", await s.position()]);
        await s.expectEqual(MYSQL);
      });
    });

    itWhenLong("refuses a table of the wrong shape, and goes on once it is mended", async () => {
      await s.sql("CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT, s VARCHAR(9))");
      await s.once(MYSQL);
      const position = await s.position();
      await s.sql("INSERT INTO t VALUES (1, -2, 3, 'é')");
      for (const [damage, cause, mend] of [
        ["DROP s", /has no column `s`/, "ADD s VARCHAR(9)"],
        ["MODIFY a INT AFTER b", /in the order `id`, `a`, `b`/, "MODIFY b INT AFTER a"],
        ["MODIFY a INT UNSIGNED", /`a` is int unsigned, and should be int/, "MODIFY a INT"],
        [
          "MODIFY s VARCHAR(9) CHARSET latin1",
          /in latin1, and should be varchar\(9\) in utf8mb4/,
          "MODIFY s VARCHAR(9)",
        ],
        ["DROP PRIMARY KEY", /its key is \(\), and should be \(`id`\)/, "ADD PRIMARY KEY (id)"],
      ]) {
        await inTarget(s, `ALTER TABLE t ${damage}`);
        expectFailure(await s.tryOnce(MYSQL), 1, cause, position, /Alter it to match/);
        await inTarget(s, `ALTER TABLE t ${mend}`);
      }
      await follow(MYSQL);
      await s.expectEqual(MYSQL);
      await inTarget(s, "DROP TABLE t");
      await s.sql("DELETE FROM t");
      expectFailure(await s.tryOnce(MYSQL), 1, /has been dropped or renamed/);
    });

    it("notices a column that is moved while it runs", async () => {
      await s.sql("CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT)");
      await s.once(MYSQL);
      const running = s.start(MYSQL);
      await s.sql("INSERT INTO t VALUES (1, 2, 3)");
      await s.becomesEqual(MYSQL);
      await inTarget(s, "ALTER TABLE t MODIFY a INT AFTER b");
      await s.sql("INSERT INTO t VALUES (4, 5, 6)");
      expectFailure(await running.exited, 1, /in the order/);
    });

    it("reads files that show no definition by the target's own", async () => {
      const tables = `CREATE TABLE p (id INT UNSIGNED PRIMARY KEY, s VARCHAR(9) CHARSET latin1);
        CREATE TABLE c (p INT UNSIGNED, FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE)`;
      await s.sql(`${tables}; FLUSH BINARY LOGS; INSERT INTO p VALUES (4294967295, 'é'), (1, 'x');
        INSERT INTO c VALUES (1), (4294967295); DELETE FROM p WHERE id = 1`);
      const file = s.source.binlogs().at(-1);
      expectFailure(await s.tryOnce(MYSQL, [], file), 1, /has no table .*\.p, and the log does not show/);
      await s.mysql.query(`CREATE DATABASE ${s.name} CHARSET utf8mb4; USE ${s.name}; ${tables}`);
      await s.once(await plainUser(s), [], file);
      await s.expectEqual(MYSQL);
    });

    itWhenLong("copies a table without transactions again if a write to it was broken off", async () => {
      await s.sql("CREATE TABLE heap (v INT) ENGINE = MyISAM; CREATE TABLE t (id INT PRIMARY KEY)");
      await s.once(MYSQL);
      await s.sql("INSERT INTO heap VALUES (1)");
      await follow(MYSQL);
      await inTarget(s, "INSERT INTO t VALUES (1)");
      await s.sql("INSERT INTO heap VALUES (2); INSERT INTO t VALUES (1)");
      expectFailure(await s.tryOnce(MYSQL), 1, /already there/);
      await inTarget(s, "DELETE FROM t");
      await s.once(MYSQL);
      await s.expectEqual(MYSQL);
    });

    it("ends the session of an earlier run, which then stops", async () => {
      await s.sql("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)");
      const first = s.start(MYSQL);
      await s.becomesEqual(MYSQL);
      first.child.kill("SIGSTOP");
      await s.sql("INSERT INTO t VALUES (2)");
      await s.once(MYSQL, ["--state", s.file("other")]);
      first.child.kill("SIGCONT");
      expectFailure(await first.exited, 1, /taken over/);
      await s.expectEqual(MYSQL);
    });
  },
  { targetArgs: ["--max-allowed-packet=2M"] },
);

describePair(
  "a target that enforces GTIDs",
  (s) => {
    const itIfMysql = itWhenLong.skipIf(TARGET === "mariadb");
    const TABLES = `CREATE TABLE t (id INT PRIMARY KEY); CREATE TABLE heap (v INT) ENGINE = MyISAM;
      CREATE TABLE keyed (id INT PRIMARY KEY, v INT) ENGINE = MyISAM`;

    itIfMysql("takes rows for tables without transactions among the others", async () => {
      await s.sql(`${TABLES}; CREATE TRIGGER g AFTER INSERT ON keyed FOR EACH ROW INSERT INTO heap VALUES (NEW.v)`);
      await s.once(MYSQL);
      await s.sql(`INSERT INTO t VALUES (1); INSERT INTO keyed VALUES (1, 1), (2, 2); INSERT INTO t VALUES (2);
        UPDATE keyed SET v = 3 WHERE id = 1; DELETE FROM heap WHERE v = 2`);
      expect((await s.once(MYSQL, ["--writers", "1"])).stderr).not.toMatch(/copied again/);
      await s.expectEqual(MYSQL, ROWS_ONLY);
    });

    itIfMysql("takes a copy whose pages of both engines wait for their turn together", async () => {
      for (const [number, engine] of Array(6).fill(["InnoDB", "MyISAM"]).flat().entries()) {
        await s.sql(`CREATE TABLE t${number} (id INT PRIMARY KEY, pad TEXT) ENGINE = ${engine};
          INSERT INTO t${number} VALUES ${Array.from({ length: 300 }, (_, id) => `(${id}, REPEAT('x', 9000))`)}`);
      }
      await s.once(MYSQL);
      await s.expectEqual(MYSQL);
    });

    itIfMysql("stops at a statement on such a table, with a remedy that works", async () => {
      await s.sql(TABLES);
      await s.once(MYSQL);
      await s.sql("SET binlog_format = STATEMENT; INSERT INTO heap VALUES (1)");
      expectFailure(await s.tryOnce(MYSQL), 1, /error 1785/, /binlog_format=ROW/);
      await s.once(MYSQL, ["--resync"]);
      await s.expectEqual(MYSQL);
    });
  },
  { targetArgs: ["--gtid-mode=ON", "--enforce-gtid-consistency=ON"] },
);
