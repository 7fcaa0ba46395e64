import { startReplicaSet } from "../test/support/mongod.js";
import { startMysql } from "../test/support/mysqld.js";
import { tempFolder } from "../test/support/owned.js";
import { startOpenSearch } from "../test/support/search.js";

const SERVER = {
  cacheSizeGB: 1,
  oplogSizeMB: 4096,
  operationsPerEntry: null,
  // The server's own defaults: the tests' quick heartbeats cost CPU.
  settings: { electionTimeoutMillis: 10_000, heartbeatIntervalMillis: 2000 },
};

/** Calls `body({ folder, startSet, startServer, startSearch })`, and removes the folder and the servers when it has ended. */
export async function onStage(body) {
  const folder = tempFolder("bench");
  const sets = [];
  const startSet = async (options) => {
    sets.push(await startReplicaSet({ ...SERVER, ...options }));
    return sets.at(-1);
  };
  const startServer = async () => {
    sets.push(await startMysql({ durable: true }));
    return sets.at(-1);
  };
  const startSearch = async () => {
    sets.push(await startOpenSearch({ quick: false, heap: "2g" }));
    return sets.at(-1);
  };
  try {
    return await body({ folder, startSet, startServer, startSearch });
  } finally {
    await Promise.all(sets.map((set) => set.stop()));
    folder.remove();
  }
}

/** Writes out what earlier work left in the servers' caches, so that no contender pays for it. */
export async function settle(...servers) {
  for (const { client } of servers) await client.db("admin").command({ fsync: 1 });
}
