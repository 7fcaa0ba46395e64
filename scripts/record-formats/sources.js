// An empty source of each engine, to begin a history with. `saveLog` gives what a server needs to pass for it.
import { copyFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { startReplicaSet } from "../../test/support/mongod.js";
import { startMysql } from "../../test/support/mysqld.js";

/** Its log is kept from `beginLog` on. */
export async function mongoSource() {
  const server = await startReplicaSet();
  const oplog = server.client.db("local").collection("oplog.rs");
  let start;
  return {
    kind: "mongodb",
    server,
    logStart: () => `${start.t}:${start.i}`,

    async beginLog() {
      start = (await oplog.findOne({}, { sort: { $natural: -1 } })).ts;
    },

    async saveLog(folder) {
      const entries = await oplog
        .find({ ts: { $gte: start } }, { raw: true })
        .map(Buffer.from)
        .toArray();
      writeFileSync(join(folder, "oplog.bson"), Buffer.concat(entries));
      const { config } = await server.client.db("admin").command({ replSetGetConfig: 1 });
      return String(config.settings.replicaSetId);
    },
  };
}

/** Its last binlog is kept. `args` are the server's. */
export async function mysqlSource(args) {
  const server = await startMysql({ gtids: true, args });
  return {
    kind: "mysql",
    server,
    logStart: () => `${basename(server.binlogs().at(-1))}:4`,
    beginLog: () => server.query("FLUSH BINARY LOGS"),

    async saveLog(folder) {
      const path = server.binlogs().at(-1);
      await server.query("FLUSH BINARY LOGS");
      copyFileSync(path, join(folder, basename(path)));
      return (await server.query("SELECT @@server_uuid id"))[0].id;
    },
  };
}
