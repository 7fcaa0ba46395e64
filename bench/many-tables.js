// Many small tables or collections into SQLite. Run it at two sizes: the time for each should stay level.
import { measureSync } from "./measure.js";
import { assertNone, MONGODB, MYSQL } from "./sources.js";
import { commitAll, onStage } from "./stage.js";

const RECORDS = Array.from({ length: 10 }, (_, id) => id);

/** A collection is two files. Left alone, the server keeps each open for ten minutes, and dies at the system's limit. */
const CLOSES_IDLE_FILES = ["IdleTime=4", "ScanInterval=1"].flatMap((setting) => [
  "--setParameter",
  `wiredTigerFileHandleClose${setting}`,
]);
/** It closes only those that it has written out. */
const COLLECTIONS_PER_SYNC = 2000;

async function writeEach(source, names, write) {
  const database = source.client.db("bench", { writeConcern: { w: 1 } });
  for (const [at, name] of names.entries()) {
    await write(database.collection(name));
    if ((at + 1) % COLLECTIONS_PER_SYNC === 0) await MONGODB.settle(source);
  }
  await commitAll(source);
}

export const MANY_COLLECTIONS = {
  ...MONGODB,
  start: (stage) => stage.startSet({ args: CLOSES_IDLE_FILES }),
  create(source, names) {
    const documents = RECORDS.map((_id) => ({ _id, n: 0 }));
    return writeEach(source, names, (collection) => collection.insertMany(documents));
  },
  change: (source, names) => writeEach(source, names, (collection) => collection.updateMany({}, { $inc: { n: 1 } })),
};

export const MANY_TABLES = {
  ...MYSQL,
  async create(source, names) {
    await source.query("SET GLOBAL sync_binlog = 0, GLOBAL innodb_flush_log_at_trx_commit = 0; CREATE DATABASE bench");
    for (const name of names) {
      await source.query(`CREATE TABLE bench.${name} (id INT PRIMARY KEY, n INT);
        INSERT INTO bench.${name} VALUES ${RECORDS.map((id) => `(${id}, 0)`)}`);
    }
  },
  async change(source, names) {
    for (const name of names) await source.query(`UPDATE bench.${name} SET n = n + 1`);
  },
};

export function manyTables({ tables: count }, from) {
  return onStage(async (stage) => {
    const { folder } = stage;
    const source = await from.start(stage);
    const names = Array.from({ length: count }, (_, at) => `t${at}`);
    const path = folder.file("target.db");
    const results = [];
    for (const [job, write] of [
      ["Copy", from.create],
      ["Catch-up", from.change],
    ]) {
      await write(source, names);
      const tailrace = await measureSync({ from: source.uri, to: `sqlite:${path}`, folder, servers: { source } });
      assertNone(await from.compare.SQLite(source, path), "SQLite");
      const title = `${job}, ${from.name} into SQLite: ${count} tables of ${RECORDS.length} records`;
      results.push({ title, count, unit: "tables", tailrace });
    }
    return results;
  });
}
