import { BSON, type Document } from "mongodb";
import { TailraceError } from "../../../change/errors.js";
import type { LogRequest } from "../../../change/source.js";
import type { MongoConnection } from "../../../drivers/mongodb/connection.js";
import { Code, ignoring } from "../../../drivers/mongodb/errors.js";
import { secondsOf, toTimestamp } from "../../../formats/oplog/timestamp.js";
import { RESYNC } from "../oplog.js";
import type { StreamPage } from "./cursor.js";
import type { StreamEvent } from "./event.js";
import { eventsUntil } from "./feed.js";
import { ONLY_DDL } from "./stages.js";

/** Nothing, for a user who may not read it. */
async function changelog(connection: MongoConnection, filter: Document): Promise<Document[] | undefined> {
  const reading = connection.all("config", { find: "changelog", filter }, "primaryPreferred");
  const lines = await reading.catch(ignoring(Code.unauthorized, Code.notOfferedByHost));
  return lines?.map((bytes) => BSON.deserialize(bytes));
}

/** Whether a line of the cluster's changelog may have taken data off this shard. */
function mayEmpty({ what, details }: Document, shard: string): boolean {
  if (what === "moveChunk.commit" || what.startsWith("movePrimary")) return details.from === shard;
  return /^(drop|reshard|moveCollection|unshard)/.test(what);
}

/**
 * A mongos asks only the shards that it has now, and says nothing of one that is gone. This is the error, if a removed
 * shard may have held selected data after the start.
 */
export async function removedShard(
  connection: MongoConnection,
  { after, selection }: LogRequest,
): Promise<TailraceError | undefined> {
  const time = { $gte: new Date(secondsOf(toTimestamp(after.position)) * 1000) };
  const removals = (await changelog(connection, { what: "removeShard", time })) ?? [];
  const lines = (removals.length > 0 && (await changelog(connection, { time }))) || [];
  const missed = removals.find(({ details, time }) =>
    lines.some((line) => line.time <= time && line.ns && selection.has(line.ns) && mayEmpty(line, details.shard)),
  );
  if (!missed) return undefined;
  return new TailraceError(
    "position-lost",
    `The shard ${missed.details.shard} was removed after the position to go on from, and a change stream lacks what it ` +
      "logged since then.",
    `Begin after its removal. Or: ${RESYNC}`,
  );
}

async function lastRemoval(connection: MongoConnection): Promise<string | undefined> {
  const removals = await changelog(connection, { what: "removeShard" });
  return removals && String(removals.at(-1)?._id);
}

/** Whether a stream that is opened now has each of these events that ends a collection. */
async function areDropsConfirmed(connection: MongoConnection, events: StreamEvent[]): Promise<boolean> {
  for (const { type, database, ts, token } of events) {
    if (!["drop", "dropDatabase", "rename"].includes(type)) continue;
    const tokens: string[] = [];
    const request = { databases: [database], stages: [ONLY_DDL], after: ts - 1n };
    for await (const event of eventsUntil(connection, request, ts)) tokens.push(event.token);
    if (!tokens.includes(token)) return false;
  }
  return true;
}

/** An open stream goes on reading a shard that has been removed, whose databases are then commonly dropped. */
export async function* whileNoShardLeaves(
  connection: MongoConnection,
  pages: AsyncIterable<StreamPage>,
): AsyncGenerator<StreamPage> {
  const before = await lastRemoval(connection);
  const isSound = async (events: StreamEvent[]): Promise<boolean> =>
    before === undefined ? areDropsConfirmed(connection, events) : before === (await lastRemoval(connection));
  for await (const page of pages) {
    if (page.events.length > 0 && !(await isSound(page.events)))
      throw new TailraceError("transient", `${connection.peer.title} has had a shard removed.`, "Connect again.");
    yield page;
  }
}
