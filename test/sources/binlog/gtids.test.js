import { readdirSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, it } from "vitest";
import { startMysql } from "../../support/mysqld.js";
import { defaultMysqlVersion } from "../../support/programs.js";
import { describeWithServers } from "../../support/suites.js";
import { query, range, useTables } from "../../support/tables/scenario.js";
import { nextSecond, until } from "../../support/wait.js";
import { startLink } from "./link.js";
import {
  bookmarkOf,
  expectInSync,
  expectRefusal,
  hasNewWords,
  idsOf,
  ROWS,
  read,
  resetLog,
  rotate,
  syncOnce,
} from "./support.js";

const TABLE = "CREATE TABLE t (id INT, v TEXT)";

async function executed(server) {
  const [{ gtids }] = await server.query(`SELECT @@global.gtid_${server.isMariadb ? "binlog_pos" : "executed"} gtids`);
  return gtids.replaceAll("\n", "");
}

async function replicate(replica, source) {
  const [master, slave] = hasNewWords(replica) ? ["SOURCE", "REPLICA"] : ["MASTER", "SLAVE"];
  const byGtid = replica.isMariadb ? "MASTER_USE_GTID = slave_pos" : `${master}_AUTO_POSITION = 1`;
  await replica.query(`CHANGE ${hasNewWords(replica) ? "REPLICATION SOURCE" : "MASTER"} TO ${master}_HOST = '127.0.0.1',
    ${master}_PORT = ${source.port}, ${master}_USER = 'root', ${byGtid}; START ${slave}`);
  return {
    catchUp: () => until(async () => (await executed(replica)) === (await executed(source)), "the replica"),
    stop: () => replica.query(`STOP ${slave}`),
    start: () => replica.query(`START ${slave}`),
  };
}

for (const version of new Set([defaultMysqlVersion, process.env.TAILRACE_TEST_MYSQL ?? "mariadb"])) {
  describeWithServers(`GTIDs on ${version}`, { mysql: [version] }, () => {
    const s = useTables({ source: { version, gtids: true, args: ROWS } });
    const ids = async (source, options) => idsOf(await read(source, { include: `${s.name}.*`, ...options }));
    const insert = (id, server = s.source) => server.query(`INSERT INTO ${s.name}.t VALUES (${id}, 'v')`);
    let link;
    let replica;
    beforeEach(async () => {
      link = await startLink(s.source);
      await s.sql(TABLE);
    });
    afterEach(async () => {
      link.close();
      await replica?.stop();
    });

    it("follows a failover behind one address, with an XA transaction open across it", async () => {
      const args = [
        ...ROWS,
        "--log-slave-updates",
        "--relay-log=relay",
        "--relay-log-purge=0",
        "--max-relay-log-size=4096",
      ];
      replica = await startMysql({ version, gtids: true, args });
      await rotate(replica);
      const replication = await replicate(replica, s.source);
      await insert(1);
      await expectInSync(s, { source: link.uri });
      await s.sql("INSERT INTO t VALUES ?", [range(30, (n) => [100 + n, "x".repeat(2000)])]);
      await s.sql("XA START 'k'; INSERT INTO t VALUES (2, 'xa'); XA END 'k'; XA PREPARE 'k'");
      await replication.catchUp();
      await replication.stop();
      // They are small, so that a transaction may span several.
      const relayLogs = readdirSync(replica.data).filter((name) => /^relay\.\d+$/.test(name));
      expect(await ids(relayLogs.map((name) => join(replica.data, name)))).toEqual([1, ...range(30, (n) => 100 + n)]);
      await syncOnce(s, { source: join(replica.data, "relay.index"), targets: `sqlite:${s.file("relayed.db")}` });
      expect(query(s.file("relayed.db"), `SELECT count(v) n FROM "${s.name}.t"`)).toEqual([{ n: 31 }]);
      await insert(3);
      await expectInSync(s, { source: link.uri });

      // Nothing new is read, and the checkpoint must keep its GTIDs.
      await syncOnce(s, { source: link.uri, until: new Date(Date.now() + 300), once: false });
      link.server = replica;
      await expectRefusal(syncOnce(s, { source: link.uri }), 1, /lacks transactions that were already read/);
      await replication.start();
      await insert(4);
      await replication.catchUp();
      await replication.stop();
      await replica.query("XA COMMIT 'k'");
      await insert(5, replica);
      for (const id of [6, 7]) {
        await insert(id, replica);
        await syncOnce(s, { source: link.uri });
      }
      const all = [...range(7, (n) => n + 1), ...range(30, (n) => 100 + n)];
      expect(query(s.sqlite, `SELECT id FROM "${s.name}.t" ORDER BY id`).map(({ id }) => id)).toEqual(all);
      expect(bookmarkOf(s)).toMatchObject({ position: await replica.position(), gtids: await executed(replica) });

      await s.sql("XA ROLLBACK 'k'");
    });

    it("takes a GTID set as a position, on the server and in its files", async () => {
      const sets = [];
      for (const id of [1, 2, 3]) {
        sets.push(await executed(s.source));
        await insert(id);
        await rotate(s.source);
      }
      for (const source of [s.source.uri, s.source.data]) {
        expect(await ids(source, { from: sets[1] })).toEqual([2, 3]);
        expect(await ids(source, { from: sets[0], until: sets[2] })).toEqual([1, 2]);
        expect(await ids(source, { from: await executed(s.source) })).toEqual([]);
        if (s.source.isMariadb) continue;
        const [, second, third] = await read(source, { from: sets[0] });
        expect(await ids(source, { from: second.transaction, until: third.transaction })).toEqual([2]);
      }
      await syncOnce(s, { from: sets[0], until: sets[2] });
      expect(bookmarkOf(s).gtids).toBe(sets[2]);
      await expectInSync(s);
    });

    it.runIf(hasNewWords({ version }) || version === "mariadb")(
      "resumes with tags, or with several domains",
      async () => {
        const from = await executed(s.source);
        await s.sql(s.source.isMariadb ? "SET gtid_domain_id = 5" : "SET gtid_next = 'AUTOMATIC:blue'");
        await s.sql("INSERT INTO t VALUES (1, 'a')");
        const between = await executed(s.source);
        await insert(2);
        await s.sql("INSERT INTO t VALUES (3, 'a')");
        expect(await ids(s.source.uri, { from: between })).toEqual([2, 3]);
        await expectInSync(s, { from });
        expect(bookmarkOf(s).gtids).toBe(await executed(s.source));
      },
    );

    it.each(["cut", "silence"])("gives a transaction once, whole, when the link fails inside it: %s", async (kind) => {
      await syncOnce(s);
      await s.sql("INSERT INTO t VALUES ?", [range(1000, (id) => [id, "x".repeat(1000)])]);
      link.fault = { kind, after: 400_000 };
      await expectInSync(s, { source: link.uri, retryFor: "2m", timeout: kind === "cut" ? "30s" : "2s" });
      expect(link.faults).toBe(1);
    });

    it("goes on past a purge that took nothing unread, and exits 3 at one that did", async () => {
      await syncOnce(s);
      await s.source.purgeOld();
      await insert(1);
      await expectInSync(s);
      await insert(2);
      await s.source.purgeOld();
      await expectRefusal(syncOnce(s), 3, /it has purged .*--resync/);
    });

    it("refuses a reset log that has given the same GTIDs again", async () => {
      await resetLog(s.source);
      await insert(1);
      await syncOnce(s);
      await nextSecond();
      await resetLog(s.source);
      await expectRefusal(syncOnce(s), 3, /The log was reset/);
      for (const id of [2, 3]) await insert(id);
      await expectRefusal(syncOnce(s), 3, /The log was reset/);
    });
  });
}
