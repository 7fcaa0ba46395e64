import { expect, it } from "vitest";
import { startLink } from "../sources/binlog/link.js";
import { bookmarkOf, hasNewWords, idsOf, ROWS, read, syncOnce } from "../sources/binlog/support.js";
import { startMysql } from "../support/mysqld.js";
import { describeWithServers } from "../support/suites.js";
import { range, useTables } from "../support/tables/scenario.js";
import { until } from "../support/wait.js";
import { archiveOnce, untilFetched } from "./support.js";

for (const version of ["8.4", "mariadb"]) {
  describeWithServers(`a failover of ${version}`, { mysql: [version], postgres: true }, () => {
    const s = useTables({ source: { version, gtids: true, args: ROWS }, targets: ["postgres"] });

    it("is spanned by a relay and by an archive, though the new server's files have lower numbers", async (context) => {
      const replica = await startMysql({ version, gtids: true, args: [...ROWS, "--log-slave-updates"] });
      const link = await startLink(s.source);
      context.onTestFinished(() => Promise.all([link.close(), replica.stop()]));
      const [master, slave] = hasNewWords(replica) ? ["SOURCE", "REPLICA"] : ["MASTER", "SLAVE"];
      await replica.query(`CHANGE ${hasNewWords(replica) ? "REPLICATION SOURCE" : "MASTER"} TO ${master}_HOST = '127.0.0.1',
        ${master}_PORT = ${s.source.port}, ${master}_USER = 'root',
        ${replica.isMariadb ? "MASTER_USE_GTID = slave_pos" : "SOURCE_AUTO_POSITION = 1"}; START ${slave}`);
      const insert = (id, server) => server.query(`INSERT INTO ${s.name}.t VALUES (${id}, 'row ${id}!')`);
      const fetched = (id, server) =>
        insert(id, server).then(() => untilFetched(s.file("state", "relay"), `row ${id}!`));
      const folder = s.file("archive");
      await s.sql("FLUSH BINARY LOGS; FLUSH BINARY LOGS; FLUSH BINARY LOGS; CREATE TABLE t (id INT, v TEXT)");
      await insert(0, s.source);
      await s.once(["postgres", "sqlite"], [], link.uri);
      await s.postgres.kill("SIGINT");

      const before = s.start(["postgres"], ["--relay", "1GB"], link.uri);
      for (const id of [1, 2]) await fetched(id, s.source);
      await archiveOnce(link.uri, folder);
      await before.kill("SIGKILL");
      await insert(3, s.source);
      await until(async () => (await replica.query(`SELECT * FROM ${s.name}.t`)).length === 4, "the replica");
      await replica.query(`STOP ${slave}`);
      link.server = replica;
      const after = s.start(["postgres"], ["--relay", "1GB"], link.uri);
      for (const id of [4, 5]) await fetched(id, replica);
      await archiveOnce(link.uri, folder);
      await replica.purgeOld();
      await fetched(6, replica);
      await after.kill("SIGKILL");

      await s.postgres.start();
      await s.once(["postgres"], ["--relay", "1GB"], link.uri);
      expect(idsOf(await read(folder, { include: `${s.name}.*` }))).toEqual(range(6, (id) => id));
      await syncOnce(s, { source: folder, name: s.name });
      expect(bookmarkOf(s).position).toMatch(/^binlog\.000001:/);
      const old = s.source;
      s.source = replica;
      try {
        await s.expectEqual(["postgres"]);
        await replica.query(`DELETE FROM ${s.name}.t WHERE id = 6`);
        await s.expectEqual(["sqlite"]);
      } finally {
        s.source = old;
      }
    });
  });
}
