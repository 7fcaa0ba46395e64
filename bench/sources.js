// The two kinds of source behind one shape, for the rows that take either.
import { comparePostgres, compareSqlite } from "../test/support/oracle/index.js";
import { compareRowsPostgres, compareRowsSqlite } from "../test/support/oracle/rows.js";
import { writeSingly } from "./mongodb/catch-up.js";
import * as documents from "./mongodb/orders.js";
import * as rows from "./mysql/orders.js";
import { commitAll, settle } from "./stage.js";

export const MONGODB = {
  name: "MongoDB",
  start: (stage) => stage.startSet(),
  preload: documents.preload,
  async writeBacklog(source, size) {
    await writeSingly(source, size);
    await commitAll(source);
  },
  settle,
  async multiplyCache({ client }, factor) {
    const admin = client.db("admin");
    const bytes = Number((await admin.command({ serverStatus: 1 })).wiredTiger.cache["maximum bytes configured"]);
    await admin.command({ setParameter: 1, wiredTigerEngineRuntimeConfig: `cache_size=${bytes * factor}` });
  },
  assertSame: documents.assertSameOrders,
  compare: {
    PostgreSQL: ({ client }, server) => comparePostgres(client, server),
    SQLite: ({ client }, path) => compareSqlite(client, path),
  },
};

export const MYSQL = {
  name: "MySQL",
  start: (stage) => stage.startServer(),
  preload: rows.preload,
  writeBacklog: rows.writeBacklog,
  settle: rows.settle,
  multiplyCache: (server, factor) =>
    server.query(`SET GLOBAL innodb_buffer_pool_size = @@innodb_buffer_pool_size * ${factor}`),
  assertSame: rows.assertSameTable,
  compare: { PostgreSQL: compareRowsPostgres, SQLite: compareRowsSqlite },
};

export function assertNone(differences, what) {
  if (differences.length > 0) throw new Error(`${what} differs from the source:\n${differences.join("\n")}`);
}
