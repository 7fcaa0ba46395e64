// Going back in time from MySQL: a restore to a point, a transaction left out, a delayed replica, and `skip`.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { run } from "../../support/cli.js";
import { defaultMysqlVersion as version } from "../../support/programs.js";
import { describeWithServers, itWhenLong } from "../../support/suites.js";
import { expectFailure, expectSuccess, query, useTables } from "../../support/tables/scenario.js";
import { nextSecond, sleep, until } from "../../support/wait.js";

describeWithServers("recovery from MySQL", { mysql: [version] }, () => {
  const s = useTables({ source: { version, gtids: true, args: ["--binlog-format=ROW"] }, targets: ["mysql"] });
  const rows = (server, table) => server.query(`SELECT * FROM ${s.name}.${table} ORDER BY 1`);
  const ids = (table) => query(s.sqlite, `SELECT id FROM "${s.name}.${table}" ORDER BY 1`).map(({ id }) => id);
  const logged = async (from, op) => {
    const args = ["log", s.source.uri, "--from", from, "--include", s.name, "--op", op, "--format", "json"];
    return expectSuccess(await run(args))
      .stdout.trim()
      .split("\n")
      .map(JSON.parse);
  };
  const dump = (server, ...flags) => {
    const noGtids = server.isMariadb ? [] : ["--set-gtid-purged=OFF"];
    const args = [...server.clientArgs, ...noGtids, ...flags, "--databases", s.name];
    return execFileSync(server.program("mysqldump"), args, { stdio: "pipe", encoding: "utf8" });
  };

  it("restores a mysqldump backup to just before a drop, and then goes on without the drop", async () => {
    await s.sql(`CREATE TABLE orders (id INT PRIMARY KEY, paid DECIMAL(8, 2)); CREATE TABLE notes (text VARCHAR(20));
      INSERT INTO orders VALUES (1, 0), (2, 0), (3, 0)`);
    const backup = dump(
      s.source,
      "--single-transaction",
      /^[89]/.test(version) ? "--source-data=2" : "--master-data=2",
    );
    await s.sql(`INSERT INTO notes VALUES ('before'); UPDATE orders SET paid = 1.5; ALTER TABLE orders ADD memo TEXT;
      BEGIN; DELETE FROM orders WHERE id = 2; INSERT INTO orders VALUES (4, 9, 'new'); COMMIT`);
    const expected = await rows(s.source, "orders");
    await s.sql("DROP TABLE orders; INSERT INTO notes VALUES ('after')");

    execFileSync(s.mysql.program("mysql"), s.mysql.clientArgs, { input: backup });
    writeFileSync(s.file("schema.sql"), dump(s.mysql, "--no-data"));
    const from = /_LOG_FILE='(.+?)', \w+_LOG_POS=(\d+)/.exec(backup).slice(1).join(":");
    const drop = (await logged(from, "ddl")).at(-1).position;
    const start = ["--from", from, "--schema", s.file("schema.sql")];
    expectSuccess(await run(s.args(["mysql"], [...start, "--until", drop])));
    expect(await rows(s.mysql, "orders")).toEqual(expected);
    expect(await rows(s.mysql, "notes")).toEqual([{ text: "before" }]);

    const mistyped = drop.replace(/\d+$/, (offset) => Number(offset) + 1);
    expectFailure(await s.tryOnce(["mysql"], ["--exclude-transaction", mistyped]), 2, /not the start of an event/);
    await s.once(["mysql"], [...start, "--exclude-transaction", drop]);
    expect(await rows(s.mysql, "orders")).toEqual(expected);
    expect(await rows(s.mysql, "notes")).toEqual(await rows(s.source, "notes"));
  });

  it("stops before a time on an earlier copy, and leaves out a transaction by its GTID", async () => {
    await s.sql("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1), (2), (3)");
    await s.once(["sqlite"]);
    const from = await s.position();
    await s.sql("INSERT INTO t VALUES (4); BEGIN; DELETE FROM t WHERE id < 3");
    const time = (await nextSecond()).toISOString().replace(/\.\d+/, "");
    await s.sql("DELETE FROM t WHERE id = 3; COMMIT; INSERT INTO t VALUES (5)");
    expectSuccess(await run(s.args(["sqlite"], ["--until", time])));
    expect(ids("t")).toEqual([1, 2, 3, 4]);
    const [{ transaction }] = await logged(from, "delete");
    expectFailure(await s.tryOnce(["sqlite"], ["--exclude-transaction", `${transaction}9`]), 2, /is no transaction/);
    await s.once(["sqlite"], ["--exclude-transaction", transaction, "--batch-ops", "1"]);
    expect(ids("t")).toEqual([1, 2, 3, 4, 5]);
  });

  it("keeps a delayed replica, which a drop has not yet reached", async () => {
    await s.sql("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)");
    await s.once(["sqlite"], ["--delay", "1h"]);
    const written = Date.now();
    await s.sql("INSERT INTO t VALUES (2)");
    const running = s.start(["sqlite"], ["--delay", "3s"]);
    await until(() => ids("t").length === 2, "the insert");
    // Some servers log whole seconds.
    expect(Date.now()).toBeGreaterThanOrEqual(written + 2000);
    expectSuccess(await running.kill());
    const from = await s.position();
    await s.sql("INSERT INTO t VALUES (3); DROP TABLE t");
    await s.once(["sqlite"], ["--delay", "1h"]);
    expect(ids("t")).toEqual([1, 2]);
    expectSuccess(await run(s.args(["sqlite"], ["--until", (await logged(from, "ddl"))[0].position])));
    expect(ids("t")).toEqual([1, 2, 3]);
  });

  itWhenLong("keeps its schema history when it lets go of the log during a long delay", async () => {
    await s.sql("CREATE TABLE t (id INT PRIMARY KEY)");
    await s.once(["sqlite", "mysql"]);
    s.start(["sqlite", "mysql"], ["--delay", "22s"]);
    await s.sql("ALTER TABLE t ADD a INT; INSERT INTO t VALUES (1, 1)");
    await sleep(21_000);
    await s.sql("INSERT INTO t VALUES (2, 2); ALTER TABLE t ADD b INT FIRST; INSERT INTO t VALUES (3, 3, 3)");
    await s.becomesEqual(["sqlite", "mysql"]);
  });

  itWhenLong("skips DDL that was made by hand in the target, and reads later rows in the new shape", async () => {
    await s.sql("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)");
    await s.once(["mysql"]);
    await s.mysql.query(`ALTER TABLE ${s.name}.t ADD a INT, ADD KEY by_a (a)`);
    await s.sql(`ALTER TABLE t ADD a INT; CREATE INDEX by_a ON t (a); INSERT INTO t VALUES (2, 2);
      ALTER TABLE t ADD b INT; UPDATE t SET b = 3`);
    for (const cause of [/does not have the shape/, /Duplicate key name/]) {
      expectFailure(await s.tryOnce(["mysql"]), 1, cause);
      expectSuccess(await run(["skip", s.mysql.uri, "--name", s.name]));
    }
    await s.once(["mysql"]);
    await s.expectEqual(["mysql"]);
  });

  it("skips a logged statement once for all the targets that cannot run it, and not for the one that can", async () => {
    await s.sql("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)");
    const targets = ["sqlite", "jsonl", "mysql"];
    await s.once(targets);
    await s.sql("INSERT INTO t VALUES (2)");
    const position = await s.position();
    await s.sql(`SET binlog_format = STATEMENT; INSERT INTO t VALUES (3); SET binlog_format = ROW;
      INSERT INTO t VALUES (4)`);
    expectFailure(await s.tryOnce(targets), 1, /logged as a statement/);
    expect(expectSuccess(await run(["skip", "--state", s.file("state")])).stdout).toContain(`at ${position},`);
    await s.once(targets);
    await s.expectEqual(["mysql"]);
    expect(ids("t")).toEqual([1, 2, 4]);
    expect((await s.differences(["jsonl"])).join()).toMatch(/missing|lacks/);
  });
});
