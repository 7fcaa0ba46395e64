import { writeFileSync } from "node:fs";
import { afterEach, expect, it } from "vitest";
import { run } from "../../support/cli.js";
import { startMysql } from "../../support/mysqld.js";
import { defaultMysqlVersion as version } from "../../support/programs.js";
import { describeWithServers, itWhenLong } from "../../support/suites.js";
import { expectFailure, expectSuccess, query, useTables } from "../../support/tables/scenario.js";

const TRUSTING = "--log-bin-trust-function-creators=1";

describeWithServers("a shadow server", { mysql: [version] }, () => {
  const s = useTables({
    source: { version, args: ["--binlog-format=STATEMENT", TRUSTING] },
    targets: ["mysql"],
    mysql: { version, args: ["--binlog-format=ROW", TRUSTING] },
  });
  const through = (...flags) => ["--shadow", s.mysql.uri, ...flags];
  afterEach(() => s.mysql.query(`DROP DATABASE IF EXISTS ${s.name}`));

  it("gives other engines every row, those of triggers and functions too, across a kill", async () => {
    await s.sql(`CREATE TABLE orders (id INT AUTO_INCREMENT PRIMARY KEY, total INT, at DATETIME(6), luck DOUBLE);
      CREATE TABLE audit (note VARCHAR(40)); CREATE TABLE counters (id INT PRIMARY KEY, n INT);
      INSERT INTO counters VALUES (1, 0);
      CREATE TRIGGER noted AFTER INSERT ON orders FOR EACH ROW INSERT INTO audit VALUES (CONCAT('order ', NEW.id));
      CREATE FUNCTION counted() RETURNS INT BEGIN
        UPDATE counters SET n = n + 1; RETURN (SELECT n FROM counters LIMIT 1); END`);
    const order = "INSERT INTO orders (total, at, luck) VALUES (counted(), NOW(6), RAND())";
    await s.sql(order);
    s.leftOut = ["counters"];
    await s.once(["sqlite", "jsonl"], through());
    await s.sql(`${order}; SELECT counted()`);
    const running = s.start(["sqlite", "jsonl"], through());
    await s.becomesEqual(["sqlite", "jsonl"]);
    await s.sql(`${order}; UPDATE orders SET total = total * 2; CREATE TABLE big SELECT * FROM orders WHERE total > 2`);
    await running.kill("SIGKILL");
    await s.sql(order);
    const { stdout, stderr } = await s.once(["sqlite", "jsonl"], through("--json"));
    await s.expectEqual(["sqlite", "jsonl"]);
    s.leftOut = [];
    expect(stderr).not.toMatch(/warning|copied again/);
    expect(query(s.sqlite, `SELECT * FROM "${s.name}.audit"`)).toHaveLength(4);
    expect(JSON.parse(stdout).targets.map(({ target, consistent }) => [target, consistent])).toEqual(
      [`sqlite:${s.sqlite}`, `jsonl:${s.jsonl}`, `shadow ${s.mysql.uri}`].map((each) => [each, true]),
    );
  });

  it("stops at each statement that would not repeat, and at none that only looks so", async () => {
    await s.sql(`CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(99)); CREATE TABLE user (id INT PRIMARY KEY, version TEXT);
      CREATE TABLE stamped (id INT PRIMARY KEY, v VARCHAR(99));
      CREATE PROCEDURE stamp(OUT v VARCHAR(99)) SET v = UUID();
      CREATE TRIGGER stamping BEFORE INSERT ON stamped FOR EACH ROW CALL stamp(NEW.v);
      INSERT INTO t VALUES (1, 'a'), (2, 'b')`);
    await s.once(["sqlite"], through());
    await s.sql(`INSERT INTO user (id, version) VALUES (1, 'UUID() @@hostname'), (2, @@time_zone) /* SYSDATE() */;
      INSERT INTO ${s.name}.user (id) SELECT 3 FROM (SELECT 1 FROM t WHERE id = 1 LIMIT 1) one; DELETE FROM stamped`);
    await s.once(["sqlite"], through());
    await s.expectEqual(["sqlite"]);
    const cases = [
      ["INSERT INTO t VALUES (3, uuid ())", /it uses UUID\(\)\./],
      ["UPDATE t SET v = @@global.port WHERE id = 1", /it uses @@global.port/],
      ["DELETE FROM t LIMIT 1", /a LIMIT and no ORDER BY/],
      ["INSERT INTO stamped (id) VALUES (1)", /UUID\(\), in the procedure case\d+\.stamp/],
    ];
    for (const [sql, cause] of cases) {
      const position = await s.position();
      await s.sql(sql);
      expectFailure(await s.tryOnce(["sqlite"], through()), 1, cause, new RegExp(`position: ${position}$`, "m"));
      expectSuccess(await run(["skip", "--state", s.file("state")]));
    }
    await s.once(["sqlite"], through("--resync"));
    await s.expectEqual(["sqlite"]);
  });

  itWhenLong.skipIf(version === "5.7")("stops where a column is left to a default of chance", async () => {
    await s.sql("CREATE TABLE t (id INT PRIMARY KEY, tag VARCHAR(40) DEFAULT (UUID()))");
    await s.once(["sqlite"], through());
    await s.sql("INSERT INTO t VALUES (1, 'a'); INSERT INTO t (tag, id) VALUES ('b', 2); UPDATE t SET id = id + 10");
    await s.once(["sqlite"], through());
    await s.expectEqual(["sqlite"]);
    await s.sql("INSERT INTO t (id) VALUES (3)");
    expectFailure(await s.tryOnce(["sqlite"], through()), 1, /UUID\(\), in the default of case\d+\.t\.tag/);
  });

  it("refuses a shadow that holds other data, even with --resync, and one that logs no rows", async () => {
    await s.sql("CREATE TABLE t (id INT PRIMARY KEY)");
    await s.mysql.query("CREATE DATABASE precious; CREATE TABLE precious.t (id INT)");
    expectFailure(await s.tryOnce(["sqlite"], through("--resync")), 2, /holds other data: the table precious.t/);
    await s.mysql.query("DROP DATABASE precious");
    expectFailure(await s.tryOnce(["sqlite"], ["--shadow", s.source.uri]), 2, /binlog_format=STATEMENT/);
    expectFailure(await s.tryOnce(["sqlite"], through("--from", "now")), 2, /begins with a copy/);
    await s.once(["sqlite"], through());
    await s.mysql.query(`CREATE TABLE ${s.name}.intruder (id INT)`);
    expectFailure(await s.tryOnce(["sqlite"], through()), 2, /holds other data: the table case\d+.intruder/);
  });

  itWhenLong("is verified and repaired in two halves, the second with the pipeline's config", async () => {
    await s.sql("CREATE TABLE t (id INT PRIMARY KEY, v TEXT, secret TEXT); INSERT INTO t VALUES (1, 'a', 'x')");
    const [source, shadow, target] = [s.source.uri, s.mysql.uri, `sqlite:${s.sqlite}`];
    const config = ["--config", s.file("config.json")];
    const shapes = [{ match: "*.t", mask: "secret" }];
    writeFileSync(config[1], JSON.stringify({ source, shadow, shapes, name: s.name }));
    await s.once(["sqlite"], config);
    const verify = (...args) => run(["verify", ...args, "--state", s.file("state")]);
    await s.mysql.query(`UPDATE ${s.name}.t SET v = 'wrong'`);
    await s.once(["sqlite"], config);
    for (const args of [
      [source, shadow, "--name", `${s.name}-shadow`],
      [shadow, target, ...config],
    ])
      expect(expectSuccess(await verify(...args, "--repair")).stdout).toMatch(/different 1: v\n.*\nAll of that/);
    expect(query(s.sqlite, `SELECT v, secret FROM "${s.name}.t"`)).toEqual([{ v: "a", secret: "***" }]);
    expectFailure(await verify(source, target, ...config), 2, /Give the shadow as the source/);
  });

  // MariaDB has no id by which to tell one server from another.
  itWhenLong.skipIf(version === "mariadb")(
    "tells a verify that goes past the shadow how to go through it",
    async () => {
      await s.sql("CREATE TABLE t (id INT PRIMARY KEY)");
      await s.once(["sqlite"], through());
      await s.sql("INSERT INTO t VALUES (1)");
      const args = ["verify", s.source.uri, `sqlite:${s.sqlite}`, "--name", s.name, "--state", s.file("state")];
      expectFailure(await run(args), 2, /another source/, /Give the shadow as the source/);
    },
  );

  itWhenLong("refuses a shadow in another time zone, unless the source does not use its own", async () => {
    const elsewhere = await startMysql({ version, args: ["--binlog-format=ROW"], env: { TZ: "XYZ-5:30" } });
    try {
      await s.sql("CREATE TABLE t (id INT PRIMARY KEY, at DATETIME)");
      const flags = ["--shadow", elsewhere.uri];
      expectFailure(await s.tryOnce(["sqlite"], flags), 2, /system time zone is XYZ/);
      await s.sql("SET GLOBAL time_zone = '+02:00', SESSION time_zone = '+02:00'");
      await s.once(["sqlite"], flags);
      await s.sql("INSERT INTO t VALUES (1, NOW())");
      await s.once(["sqlite"], flags);
      await s.expectEqual(["sqlite"]);
      await s.sql("SET time_zone = SYSTEM; INSERT INTO t VALUES (2, NOW())");
      expectFailure(await s.tryOnce(["sqlite"], flags), 1, /system time zone is XYZ/);
    } finally {
      await s.sql("SET GLOBAL time_zone = SYSTEM");
      await elsewhere.stop();
    }
  });
});
