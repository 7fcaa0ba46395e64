import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { expect, it, onTestFinished } from "vitest";
import { check, stats, sync, window } from "../../dist/index.js";
import { run } from "../support/cli.js";
import { startCluster } from "../support/cluster.js";
import { startReplicaSet, startStandalone } from "../support/mongod.js";
import { startMysql } from "../support/mysqld.js";
import { startPostgres } from "../support/postgres.js";
import { expectFailure, range, useFolder } from "../support/scenario.js";
import { startOpenSearch } from "../support/search.js";
import { describeWithServers } from "../support/suites.js";
import { until } from "../support/wait.js";
import { complaint, complaints, replicationInfo } from "./support.js";

async function started(starting) {
  const server = await starting;
  onTestFinished(() => server.stop());
  return server;
}

describeWithServers(
  "inspecting other deployments",
  { mongodb: true, mysql: ["8.4"], postgres: true, search: ["opensearch"] },
  () => {
    const file = useFolder();

    it("measures each shard, and falls back on a change stream for a user of the mongos alone", async () => {
      const cluster = await started(startCluster({ auth: true, noopSeconds: 0 }));
      await cluster.enableSharding("shop");
      await cluster.shardCollection("shop.orders", { _id: 1 }, [{ _id: 10 }]);
      await cluster.client
        .db("shop")
        .collection("orders")
        .insertMany(range(200, (_id) => ({ _id, text: "x".repeat(10_000) })));
      const infos = () => Promise.all(cluster.shards.map(({ client }) => replicationInfo(client)));
      const [result, expected] = await until(async () => {
        const [before, found, after] = [
          await infos(),
          await window({ source: cluster.uri, away: "300d" }),
          await infos(),
        ];
        return JSON.stringify(before) === JSON.stringify(after) && [found, after];
      }, "a quiet moment");
      const logs = result.logs.toSorted((a, b) => a.shard.localeCompare(b.shard));
      expect(logs).toMatchObject(
        expected.map((info, n) => ({ ...info, shard: `shard${n}`, members: [{ state: "PRIMARY" }] })),
      );
      expect([result.shard, result.away.remedies.length]).toEqual(["shard1", 2]);
      const watcher = await cluster.addUser("watcher", "pw", [{ role: "read", db: "shop" }]);
      expect(await window({ source: watcher, include: "shop" })).toMatchObject({
        capacityBytes: null,
        logs: [{ shard: null }],
      });
      for (const source of [cluster.uri, watcher]) {
        const checked = await check({ source, include: "shop" });
        expect(checked, JSON.stringify(checked.findings)).toMatchObject({ ok: true, copy: { records: 200 } });
        expect(checked.copy.bytes).toBeGreaterThan(2_000_000);
        expect((await stats({ source, include: "shop", op: "insert", onNotice() {} })).operations).toBe(200);
      }
    });

    it.each(["5.0", "8.0"])("gives each member's lag and whom it syncs from, on %s", async (version) => {
      const set = await started(startReplicaSet({ version, members: [{}, { priority: 0, votes: 0 }] }));
      const [primary, secondary] = set.members;
      const admin = (member, command) => member.client.db("admin").command(command);
      const write = () =>
        set.client
          .db("a")
          .collection("b")
          .insertOne({}, { writeConcern: { w: 1 } });
      // Until a member has reported a position, its lag is unknown.
      await set.client
        .db("a")
        .collection("b")
        .insertOne({}, { writeConcern: { w: 2 } });
      await admin(secondary, { configureFailPoint: "rsSyncApplyStop", mode: "alwaysOn" });
      const standing = async () => {
        const [ahead, behind] = (await admin(primary, { replSetGetStatus: 1 })).members;
        return { lagSeconds: (ahead.optimeDate - behind.optimeDate) / 1000, syncSource: behind.syncSourceHost };
      };
      // A member that lags may let go of its source for a moment.
      const [expected, { logs }] = await until(async () => {
        await write();
        const [before, found, after] = [await standing(), await window({ source: set.uri }), await standing()];
        return before.lagSeconds >= 3 && before.syncSource && isDeepStrictEqual(before, after) && [before, found];
      }, "a steady lag");
      expect(logs[0].members).toMatchObject([{ state: "PRIMARY" }, { name: secondary.host, ...expected }]);
      expect(complaints(await check({ source: set.uri }))).toEqual([]);
      await admin(secondary, { configureFailPoint: "rsSyncApplyStop", mode: "off" });
    });

    it("refuses a standalone and a server without a binlog, as sync does", async () => {
      const servers = await Promise.all(
        [startStandalone(), startMysql({ version: "8.4", args: ["--skip-log-bin"] })].map(started),
      );
      for (const [{ uri }, kind, fix] of [
        [servers[0], "topology", /rs\.initiate/],
        [servers[1], "log_bin", /--log-bin/],
      ]) {
        const result = await check({ source: uri });
        expect([complaint(result, kind, "fatal").fix, result.exitCode]).toEqual([expect.stringMatching(fix), 2]);
        expectFailure(await run(["window", uri]), 2, fix);
        expectFailure(await run(["sync", uri, "--once"], { cwd: file() }), 2, fix);
      }
    });

    it("finds what PostgreSQL, a search index and a shadow cannot take", async () => {
      const starting = [
        startMysql({ version: "8.4" }),
        startMysql({ version: "8.4" }),
        startPostgres(),
        startOpenSearch(),
      ];
      const [mysql, shadow, postgres, search] = await Promise.all(starting.map(started));
      await mysql.query(`CREATE DATABASE shop; CREATE TABLE shop.a (id INT PRIMARY KEY, place POINT, day DATE);
      CREATE TABLE shop.z (n INT); INSERT INTO shop.a (id) VALUES (1)`);
      await postgres.query("CREATE USER app");
      const options = { source: mysql.uri, targets: postgres.uri.replace("postgres@", "app@") };
      const result = await check(options);
      expect(complaint(result, "types", "warning").found).toMatch(/GEOMETRY.*shop\.a\.place$/);
      await postgres.query(complaint(result, "privileges", "fault").fix);
      expect(complaints(await check(options))).toEqual([]);

      expect(complaint(await check({ source: mysql.uri, targets: search.uri }), "records", "fatal").found).toMatch(
        /^shop\.z: /,
      );
      const refused = await run(["sync", mysql.uri, "sqlite:a.db", search.uri, "--once"], { cwd: file() });
      expectFailure(refused, 1, /no primary key/, /namespace: shop\.z/);
      expect(existsSync(file("a.db"))).toBe(false);

      await mysql.query("SET GLOBAL binlog_format = 'STATEMENT'");
      expect(await check(options)).toMatchObject({ ok: false, exitCode: 1 });
      const shadowed = { ...options, shadow: shadow.uri };
      expect(complaints(await check(shadowed))).toEqual([]);
      await sync({ ...shadowed, once: true, state: file("state"), onNotice() {} });
      expect(complaints(await check(shadowed))).toEqual([]);
      await shadow.query("SET GLOBAL binlog_format = 'MIXED'");
      expect(complaint(await check(shadowed), "shadow", "fatal").found).toMatch(/MIXED/);
    });
  },
);
