import { afterEach, expect, it } from "vitest";
import { RejectFile } from "../../dist/library/rejects.js";
import { killAll, run } from "../support/cli.js";
import { defaultMysqlVersion as version } from "../support/programs.js";
import { describeWithServers, itWhenLong } from "../support/suites.js";
import { expectFailure, expectSuccess, query, useTables } from "../support/tables/scenario.js";
import { until } from "../support/wait.js";
import { inFolder, jsonOf, startReverse, startServing, whileFrozen } from "./support.js";

describeWithServers("watching a sync from MySQL", { mysql: [version] }, () => {
  const s = useTables({ source: { version }, targets: ["mysql"], mysql: { version, args: ["--binlog-format=ROW"] } });
  const TABLE = "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, n INT); INSERT INTO t (n) VALUES (1)";
  afterEach(() => killAll().then(() => s.mysql.query(`DROP DATABASE IF EXISTS ${s.name}`)));

  it("cuts over with triggers and events as the source has them, shows no password, and gives a way back", async () => {
    await s.source.query("CREATE USER repl IDENTIFIED BY 'hush-hush'; GRANT ALL ON *.* TO repl");
    await s.sql(`${TABLE}; CREATE TABLE audit (n INT); CREATE TABLE drafts (n INT); CREATE TABLE notes (n INT, j JSON);
      CREATE TRIGGER noted AFTER INSERT ON notes FOR EACH ROW BEGIN INSERT INTO audit VALUES (NEW.n); END`);
    await s.sql(`SET sql_mode = 'PIPES_AS_CONCAT';
      CREATE EVENT nightly ON SCHEDULE EVERY 1 DAY STARTS '2037-01-01' DO DELETE FROM audit;
      CREATE EVENT paused ON SCHEDULE EVERY 1 DAY STARTS '2037-01-01' DISABLE DO DELETE FROM audit`);
    s.leftOut = ["drafts"];
    const site = await startServing(s, ["mysql", "sqlite"], [], s.source.uri.replace("root", "repl:hush-hush"));
    await site.untilFollowing();
    expect((await site.status()).source.position).toBe(await s.position());
    for (const path of ["status", "metrics"]) expect((await site.get(path)).text).not.toMatch(/hush/);

    const programsOf = (server) =>
      server.query(
        `SELECT EVENT_NAME, STATUS, DEFINER, SQL_MODE, STARTS FROM information_schema.EVENTS WHERE EVENT_SCHEMA = ? ORDER BY 1;
        SELECT TRIGGER_NAME, ACTION_STATEMENT, DEFINER, SQL_MODE FROM information_schema.TRIGGERS WHERE TRIGGER_SCHEMA = ?`,
        [s.name, s.name],
      );
    const programs = await programsOf(s.source);
    // An update of a keyless table with JSON goes as SQL, which changes its triggers.
    await s.sql("INSERT INTO notes VALUES (2, '{}'); UPDATE notes SET j = '[]'");
    if (!s.mysql.isMariadb)
      await until(async () => /_tailrace/.test(JSON.stringify(await programsOf(s.mysql))), "a guard");
    await s.sql("INSERT INTO notes VALUES (3, '{}')");
    const result = await jsonOf(inFolder(s, "cutover"));
    expectSuccess(await site.running.exited);
    expect(await programsOf(s.mysql)).toEqual(programs);
    await s.expectEqual(["sqlite"]);
    s.leftOut = [];
    expect(JSON.stringify(result)).not.toMatch(/hush/);
    expect(result.neverCopied.flatMap(({ names }) => names)).toEqual(
      expect.arrayContaining(["repl@%", `${s.name}.drafts`]),
    );
    expect(result.targets[1].notes).toEqual([expect.stringMatching(/rows and primary keys only/)]);
    expect((await jsonOf(["status", s.mysql.uri, "--name", s.name])).state).toBe("cut over");

    await s.mysql.query(`INSERT INTO ${s.name}.notes VALUES (4, '{}')`);
    startReverse(s, result, [s.mysql.uri, s.source.uri]);
    await until(async () => (await s.sql("SELECT * FROM notes WHERE n = 4")).length, "the write to come back");
    expect(await s.sql("SELECT n FROM audit ORDER BY n")).toEqual([{ n: 2 }, { n: 3 }, { n: 4 }]);
  });

  it("names at a cutover the programs that its user could not see", async () => {
    await s.sql(`${TABLE}; CREATE VIEW v AS SELECT * FROM t; CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW DO 1;
      CREATE USER narrow@localhost; GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO narrow@localhost;
      GRANT SELECT, LOCK TABLES, EVENT ON ${s.name}.* TO narrow@localhost`);
    const site = await startServing(s, ["mysql"], [], s.source.uri.replace("root", "narrow"));
    await site.untilFollowing();
    const { stdout } = expectSuccess(await run(inFolder(s, "cutover")));
    expect(stdout).toMatch(new RegExp(`Never copied[^]*views .*: ${s.name}.v\n +any triggers in ${s.name} `));
    expect(stdout).not.toMatch(/any events/);
  });

  it("cuts over with no AUTO_INCREMENT value left to be given out twice", async () => {
    await s.sql(`${TABLE}; CREATE TABLE jobs (id BIGINT UNSIGNED AUTO_INCREMENT PRIMARY KEY)`);
    const site = await startServing(s, ["mysql"]);
    await site.untilFollowing();
    await s.sql("SET binlog_format = ROW; BEGIN; INSERT INTO jobs VALUES (9007199254740994); DELETE FROM jobs; COMMIT");
    const result = await jsonOf(inFolder(s, "cutover"));
    expectSuccess(await site.running.exited);

    const ids = `SELECT CAST(id AS CHAR) id FROM ${s.name}.jobs`;
    await s.mysql.query(`INSERT INTO ${s.name}.jobs VALUES ()`);
    expect(await s.mysql.query(ids)).toEqual([{ id: "9007199254740995" }]);
    expect(result.targets[0].finished).toEqual([expect.stringMatching(/AUTO_INCREMENT.*\.jobs/)]);
    startReverse(s, result, [s.mysql.uri, s.source.uri]);
    await until(async () => (await s.sql(ids)).length, "the write to come back");
  });

  itWhenLong("names at a cutover the records that an earlier run set aside", async () => {
    await s.sql(TABLE);
    const settings = { onReject: "record", state: s.file("state"), name: s.name };
    new RejectFile(`sqlite:${s.sqlite}`, settings, { warn() {} }).add([{ ns: `${s.name}.t`, key: "2", reason: "no" }]);
    await (await startServing(s, ["sqlite"])).untilFollowing();
    const [{ notes }] = (await jsonOf(inFolder(s, "cutover"))).targets;
    expect(notes).toContainEqual(expect.stringMatching(/has refused records/));
  });

  itWhenLong("has no lag on an idle source, and notices a frozen target though there is nothing to write", async () => {
    await s.sql(TABLE);
    const site = await startServing(s, ["mysql"], ["--timeout", "5m"]);
    await site.untilFollowing();
    await whileFrozen(s.mysql.process.pid, async () => {
      await site.untilReady(503);
      expect(await site.metric("lag_seconds")).toBe(0);
      await s.sql("INSERT INTO t (n) VALUES (2)");
      await until(async () => (await site.metric("lag_seconds")) > 2, "the lag to grow");
      expect(await site.metric("lag_seconds")).toBeLessThan(10);
    });
    await site.untilFollowing();
    await whileFrozen(s.source.process.pid, () => site.untilReady(503));
    await site.untilFollowing();
  });

  itWhenLong("is ready again after an outage of an idle source, and keeps the error", async () => {
    await s.sql(TABLE);
    const site = await startServing(s, ["sqlite"]);
    await site.untilFollowing();
    await s.source.kill("SIGTERM");
    await site.untilReady(503);
    await s.source.start();
    await site.untilFollowing();
    expect((await site.status()).lastError).toMatchObject({ kind: "transient", target: `sqlite:${s.sqlite}` });
    expect(await site.metric("retries_total")).toBeGreaterThan(0);
  });

  itWhenLong("warns before a stuck target's binlog expires, unless a relay has it", async () => {
    await s.sql(`${TABLE}; SET GLOBAL binlog_expire_logs_seconds = 30`);
    const plain = await startServing(s, ["mysql"]);
    const relayed = await startServing(
      s,
      ["mysql"],
      ["--relay", "10MB", "--state", s.file("b"), "--name", "b", "--rename", `${s.name}=b`],
    );
    await Promise.all([plain.untilFollowing(), relayed.untilFollowing()]);
    expect(await plain.metric("log_headroom_seconds")).toBe(30);
    await whileFrozen(s.mysql.process.pid, async () => {
      await s.sql("INSERT INTO t (n) VALUES (2); FLUSH BINARY LOGS; INSERT INTO t (n) VALUES (3)");
      await plain.running.waitFor(/warning: Headroom is running out: .* in about \d+s/);
      expect(await plain.metric("log_headroom_seconds")).toBeLessThanOrEqual(15);
      expect(await relayed.metric("log_headroom_seconds")).toBeGreaterThan(24);
      expect(relayed.running.stderr).not.toMatch(/Headroom/);
    });
    await Promise.all([plain.running.kill(), relayed.running.kill()]);
    await s.sql("SET GLOBAL binlog_expire_logs_seconds = DEFAULT");
    await s.mysql.query("DROP DATABASE b");
  });

  itWhenLong("gives one status for a shadow and its targets, and cuts over through it", async () => {
    await s.sql(TABLE);
    const site = await startServing(s, ["sqlite"], ["--shadow", s.mysql.uri]);
    await site.untilFollowing();
    expect(await site.status()).toMatchObject({
      source: { address: s.source.uri, log: { kind: "binlog" } },
      shadow: { address: s.mysql.uri, log: { kind: "binlog" } },
      targets: [{ target: `sqlite:${s.sqlite}`, reads: "shadow" }, { reads: "source" }],
    });
    const blocker = await s.mysql.connect();
    await blocker.query(`LOCK TABLES ${s.name}.t WRITE`);
    await s.sql("INSERT INTO t (n) VALUES (2)");
    await until(async () => (await site.status()).targets[0].lagSeconds > 4, "the shadow's lag to count");
    expectFailure(await run(inFolder(s, "cutover", "--timeout", "5s")), 1, /shadow mysql.* is \d+s behind/);
    blocker.destroy();
    expect((await jsonOf(inFolder(s, "cutover"))).targets).toHaveLength(1);
    expect(query(s.sqlite, `SELECT n FROM "${s.name}.t"`)).toEqual([{ n: 1 }, { n: 2 }]);
  });
});
