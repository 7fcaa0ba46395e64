import type { MongoConnection } from "../../../drivers/mongodb/connection.js";
import { Code, ignoring } from "../../../drivers/mongodb/errors.js";
import { majorityAfter } from "../oplog.js";
import { streamCommand } from "./cursor.js";

const NUDGE_INTERVAL_MS = 200;
const CATCH_UP_MS = 3000;

/** A cluster time that no acknowledged write is ahead of. A mongos knows it once it has heard from every shard. */
export async function newestTime(connection: MongoConnection): Promise<bigint> {
  if (!connection.isMongos)
    return (await connection.command("admin", { hello: 1 }, "primaryPreferred")).lastWrite.opTime.ts.toBigInt();
  const listing = { listDatabases: 1, nameOnly: true, authorizedDatabases: true };
  return (await connection.command("admin", listing, "primaryPreferred")).$clusterTime.clusterTime.toBigInt();
}

/**
 * A mongos gives an event only once every shard and the config server have logged something later, and an idle one
 * does so every ten seconds. Asked for a read at a time that it has not reached, it logs a no-op at once.
 */
export class Nudger {
  private nudgedAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly connection: MongoConnection,
    private readonly database: string | undefined,
  ) {}

  async nudge(): Promise<void> {
    const { connection, database } = this;
    if (performance.now() - this.nudgedAt < NUDGE_INTERVAL_MS) return;
    this.nudgedAt = performance.now();
    const read = { readConcern: majorityAfter(await newestTime(connection)), maxTimeMS: CATCH_UP_MS };
    // A stream is the one read that goes to every shard, whatever it holds.
    const opening = { ...streamCommand(connection, database, {}), ...read };
    for await (const _ of connection.pages(database ?? "admin", opening, { readPreference: "primaryPreferred" })) break;
    await connection
      .all("config", { find: "version", ...read }, "primaryPreferred")
      .catch(ignoring(Code.unauthorized, Code.notOfferedByHost));
  }
}
