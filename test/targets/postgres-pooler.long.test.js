import { afterEach, describe, expect, it } from "vitest";
import { run } from "../support/cli.js";
import { startPgBouncer } from "../support/postgres.js";
import { describeWithServers } from "../support/suites.js";
import { expectFailure, expectSuccess, useTables } from "../support/tables/scenario.js";
import { sleep, until } from "../support/wait.js";

const PG = ["postgres"];
const DEFAULTS = { array_nulls: "off", extra_float_digits: "-5", bytea_output: "escape", statement_timeout: "1s" };

describeWithServers("PostgreSQL behind PgBouncer", { mysql: ["mariadb"], postgres: true, pgbouncer: true }, () => {
  const s = useTables({ source: { version: "mariadb", args: ["--binlog-format=ROW"] }, targets: PG });
  let pooler;
  /** It deals its sessions out in turn, and they begin with settings under which values would change. */
  async function pooled(mode) {
    const settings = Object.entries(DEFAULTS).map(([name, value]) => `SET ${name} = ''${value}''`);
    const lines = [`pool_mode = ${mode}`, "server_round_robin = 1", "server_login_retry = 1"];
    pooler = await startPgBouncer(s.postgres, lines, settings.join("; "));
    if (mode !== "statement") await onEachSession("SELECT");
    return [pooler.uri];
  }
  /** The first row that a query gives on each of four sessions of the pool. */
  async function onEachSession(sql) {
    const clients = await Promise.all([1, 2, 3, 4].map(() => pooler.connect()));
    for (const client of clients) await client.query("BEGIN");
    const rows = await Promise.all(clients.map(async (client) => (await client.query(sql)).rows[0]));
    for (const client of clients) await client.query("COMMIT").then(() => client.end());
    return rows;
  }
  const sessionsThat = (condition) => s.postgres.query(`SELECT 1 FROM pg_stat_activity WHERE ${condition}`);
  afterEach(() => pooler?.stop());

  describe.each(["session", "transaction"])("in %s pooling", (mode) => {
    it("holds the same rows, and verify agrees", async () => {
      const target = await pooled(mode);
      await s.sql(`CREATE TABLE t (id INT PRIMARY KEY, note TEXT, raw BLOB, x DOUBLE, at TIMESTAMP NULL);
        INSERT INTO t VALUES (1, 'a', 'a', PI(), NOW())`);
      const running = s.start(target, ["--standby"]);
      for (let id = 2; id < 8; id++) {
        await s.sql(
          `INSERT INTO t VALUES (${id}, 'a', X'00ff', PI(), NOW()); UPDATE t SET note = NULL WHERE id < ${id}`,
        );
        await s.becomesEqual(PG);
      }
      expect(expectSuccess(await running.kill()).stderr).not.toMatch(/Retrying/);
      expectSuccess(await run(["verify", s.source.uri, ...target, "--state", s.file("state"), "--name", s.name]));
    });

    it("waits for a long statement, and goes on after the server has crashed", async () => {
      const target = await pooled(mode);
      await s.sql("CREATE TABLE t (id INT PRIMARY KEY)");
      const running = s.start(target, ["--timeout", "2s"]);
      await s.becomesEqual(PG);
      await s.postgres.query(`CREATE FUNCTION ${s.name}.slow() RETURNS trigger LANGUAGE plpgsql
          AS 'BEGIN PERFORM pg_sleep(5); RETURN NEW; END';
        CREATE TRIGGER slow BEFORE INSERT ON ${s.name}.t FOR EACH ROW EXECUTE FUNCTION ${s.name}.slow()`);
      await s.sql("INSERT INTO t VALUES (1)");
      await s.becomesEqual(PG);
      expect(running.stderr).not.toMatch(/Retrying/);
      await s.sql("INSERT INTO t VALUES (2)");
      await until(async () => (await sessionsThat("wait_event = 'PgSleep'")).length > 0, "the write");
      await s.postgres.kill();
      await sleep(3000);
      await s.postgres.start();
      await s.becomesEqual(PG);
      expectSuccess(await running.kill());
    });

    it("takes over from a process that froze in a transaction, which then stops", async () => {
      const target = await pooled(mode);
      await s.sql("CREATE TABLE bag (n INT)");
      const frozen = s.start(target);
      await frozen.waitFor(/following/);
      const blocker = await s.postgres.connect();
      await blocker.query(`BEGIN; LOCK ${s.name}.bag`);
      await s.sql("INSERT INTO bag VALUES (1)");
      await until(async () => (await sessionsThat("wait_event_type = 'Lock'")).length > 0, "the write");
      frozen.child.kill("SIGSTOP");
      await blocker.end();
      await s.sql("TRUNCATE bag; INSERT INTO bag VALUES (2)");
      await s.once(target, ["--state", s.file("other"), "--timeout", "3s", "--retry-for", "5s"]);
      frozen.child.kill("SIGCONT");
      expectFailure(await frozen.exited, 1, /taken over/);
      await s.expectEqual(PG);
    });
  });

  it("leaves no setting for the pool's other clients", async () => {
    const target = await pooled("transaction");
    await s.sql("CREATE TABLE t (id INT PRIMARY KEY)");
    await s.once(target);
    const columns = Object.keys(DEFAULTS).map((name) => `current_setting('${name}') ${name}`);
    expect(await sessionsThat("application_name LIKE 'tailrace%'")).toEqual([]);
    expect(await onEachSession(`SELECT ${columns}`)).toEqual(Array(4).fill(DEFAULTS));
  });

  it("is refused in statement pooling, and for a database that the pooler lacks", async () => {
    const [uri] = await pooled("statement");
    expectFailure(await s.tryOnce([uri]), 2, /Use session or transaction pooling/);
    expectFailure(await s.tryOnce([`${uri}x`]), 2, /no such database/);
  });
});
