// Connections that are cut, and servers that crash, under a sync of tables.
import { expect, it, onTestFinished } from "vitest";
import { defaultMysqlVersion } from "../support/programs.js";
import { startProxy } from "../support/proxy.js";
import { describeWithServers, itWhenLong } from "../support/suites.js";
import { range, useTables } from "../support/tables/scenario.js";
import { until } from "../support/wait.js";

const SERVERS = ["mysql", "postgres"];
const ROWS = range(2000, (id) => `(${id}, REPEAT('x', 200))`);

/** Ends the sessions of the user `sync`, and tells how many there were. */
async function cutMysql(server) {
  const sessions = await server.query("SELECT id AS id FROM information_schema.processlist WHERE user = 'sync'");
  // One may have ended since.
  for (const { id } of sessions) await server.query(`KILL ${id}`).catch(() => {});
  return sessions.length;
}

describeWithServers("a sync of tables", { mysql: [defaultMysqlVersion], postgres: true }, () => {
  const s = useTables({ source: { args: ["--binlog-format=ROW"] }, targets: SERVERS });
  const asUser = (server) => server.uri.replace("root@", "sync@");
  const addUser = (server) =>
    server.query("CREATE USER IF NOT EXISTS sync@localhost; GRANT ALL ON *.* TO sync@localhost WITH GRANT OPTION");

  async function startSync(flags) {
    await Promise.all([s.source, s.mysql].map(addUser));
    await s.sql(`CREATE TABLE t (id INT PRIMARY KEY, pad TEXT); CREATE TABLE bag (n INT, pad TEXT);
      INSERT INTO t VALUES ${ROWS}; INSERT INTO bag VALUES ${ROWS.slice(0, 300)}`);
    return s.start([asUser(s.mysql), "postgres"], flags, asUser(s.source));
  }

  async function expectRecovery(running) {
    await s.sql("INSERT INTO bag VALUES (-1, 'last')");
    await s.becomesEqual(SERVERS);
    const { code, stderr } = await running.kill();
    expect(code, stderr).toBe(0);
  }

  const CUTS = {
    source: () => cutMysql(s.source),
    targets: async () => {
      const ended = await s.postgres.query(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity
        WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()`);
      return Math.min(ended.length, await cutMysql(s.mysql));
    },
  };

  it.each(Object.keys(CUTS))("outlives cuts of its connections to the %s, in the copy and after it", async (side) => {
    const running = await startSync(["--max-rate", "300KB/s", "--batch-ops", "100"]);
    await until(async () => (await s.postgres.query(`SELECT 1 FROM ${s.name}.t LIMIT 1`)).length, "the copy to begin");
    await until(CUTS[side], "a session to end");
    await s.sql("UPDATE t SET pad = 'changed' WHERE id % 7 = 0; DELETE FROM bag WHERE n < 10");
    await s.becomesEqual(SERVERS);
    await s.sql("INSERT INTO bag SELECT id, 'again' FROM t");
    await until(CUTS[side], "a session to end");
    await expectRecovery(running);
  });

  itWhenLong("leaves no table of the source locked by a copy whose link went silent", async () => {
    const proxy = await startProxy(s.source, { anyProtocol: true, halfOpen: true });
    onTestFinished(() => proxy.stop());
    await s.source.query(`CREATE USER reader@localhost; GRANT SELECT ON ${s.name}.* TO reader@localhost;
      GRANT REPLICATION SLAVE, REPLICATION CLIENT, RELOAD ON *.* TO reader@localhost`);
    await s.sql(`CREATE TABLE t (id INT PRIMARY KEY, pad TEXT); INSERT INTO t VALUES ${ROWS}`);
    const flags = ["--max-rate", "120KB/s", "--timeout", "2s"];
    const running = s.start(["postgres"], flags, proxy.uri.replace("root@", "reader@"));
    const alter = () => s.sql("SET lock_wait_timeout = 1; ALTER TABLE t ADD more INT");
    await until(async () => (await s.postgres.query(`SELECT 1 FROM ${s.name}.t LIMIT 1`)).length, "the copy to begin");
    proxy.goSilent();
    proxy.resume();
    await expect(alter()).rejects.toThrow(/Lock wait timeout/);
    await running.waitFor(/Going on after.*following/s);
    await alter();
    await s.becomesEqual(["postgres"]);
  });

  it("outlives a crash of the source and of each target", async () => {
    const running = await startSync(["--batch-ops", "100"]);
    await s.becomesEqual(SERVERS);
    await s.sql("INSERT INTO bag SELECT id, 'again' FROM t");
    await Promise.all([s.source, s.mysql, s.postgres].map((server) => server.kill().then(() => server.start())));
    s.session = await s.source.connect({ database: s.name });
    await expectRecovery(running);
  });

  itWhenLong("does not let a target that is down hold the others back", async () => {
    const running = await startSync([]);
    await s.becomesEqual(SERVERS);
    await s.postgres.kill();
    await s.sql("DELETE FROM t WHERE id < 100");
    await s.becomesEqual(["mysql"]);
    await s.postgres.start();
    await expectRecovery(running);
  });
});
