import { setTimeout as sleep } from "node:timers/promises";
import type { Timestamp } from "mongodb";
import type { MongoConnection } from "../../../drivers/mongodb/connection.js";
import { ifRefused } from "../../../drivers/mongodb/errors.js";
import { majorityAfter } from "../oplog.js";
import { streamCommand } from "./cursor.js";
import { ONLY_DDL } from "./stages.js";

const NUDGE_INTERVAL_MS = 200;
const CATCH_UP_MS = 3000;
const POLL_MS = 10;

async function lastWrite(connection: MongoConnection): Promise<Record<"opTime" | "majorityOpTime", { ts: Timestamp }>> {
  return (await connection.command("admin", { hello: 1 }, "primaryPreferred")).lastWrite;
}

/** A cluster time that no acknowledged write is ahead of. A mongos knows it once it has heard from every shard. */
export async function newestTime(connection: MongoConnection): Promise<bigint> {
  if (!connection.isMongos) return (await lastWrite(connection)).opTime.ts.toBigInt();
  const listing = { listDatabases: 1, nameOnly: true, authorizedDatabases: true };
  return (await connection.command("admin", listing, "primaryPreferred")).$clusterTime.clusterTime.toBigInt();
}

/** The same, once a majority has it. If that takes long, the newest time that a majority does have. */
export async function committedTime(connection: MongoConnection): Promise<{ ts: bigint; isAll: boolean }> {
  const written = await newestTime(connection);
  if (connection.isMongos) return { ts: written, isAll: true };
  for (const deadline = performance.now() + CATCH_UP_MS; ; await sleep(POLL_MS)) {
    const ts = (await lastWrite(connection)).majorityOpTime.ts.toBigInt();
    if (ts >= written) return { ts: written, isAll: true };
    if (performance.now() > deadline) return { ts, isAll: false };
  }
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
    const opening = { ...streamCommand(connection, database, {}, [ONLY_DDL]), ...read };
    for await (const _ of connection.pages(database ?? "admin", opening, {
      readPreference: "primaryPreferred",
      awaitMs: 1,
    }))
      break;
    await connection.all("config", { find: "version", ...read }, "primaryPreferred").catch(ifRefused);
  }
}
