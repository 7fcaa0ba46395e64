import type { Document } from "mongodb";
import { TailraceError } from "../../../change/errors.js";
import type { LogRequest } from "../../../change/source.js";
import type { MongoConnection } from "../../../drivers/mongodb/connection.js";
import { ifRefused } from "../../../drivers/mongodb/errors.js";
import { find } from "../../../formats/bson/scan.js";
import { latest, secondsOf, toTimestamp } from "../../../formats/oplog/timestamp.js";
import { RESYNC } from "../oplog.js";
import { changelog } from "./changelog.js";
import type { StreamPage } from "./cursor.js";
import type { StreamEvent } from "./event.js";
import { eventsUntil } from "./feed.js";
import { pointOf } from "./point.js";
import { ONLY_DDL } from "./stages.js";

const DROPS = ["drop", "dropDatabase", "rename"];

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
  const removals =
    (await changelog(connection, {
      what: "removeShard",
      time: { ...time, $gt: new Date(pointOf(after).outlived ?? 0) },
    })) ?? [];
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

/** When each shard was removed, in order. */
async function removalTimes(connection: MongoConnection): Promise<number[] | undefined> {
  return (await changelog(connection, { what: "removeShard" }))?.map(({ time }) => time.getTime());
}

interface ShardList {
  names: string[];
  changedAt: bigint;
}

async function listShards(connection: MongoConnection): Promise<ShardList> {
  const shards = await connection.all("config", { find: "shards" }, "primaryPreferred");
  return {
    names: shards.map((shard) => find(shard, "_id")?.string() as string),
    changedAt: latest(shards.map((shard) => find(shard, "topologyTime")?.timestamp() ?? 0n)),
  };
}

/** Tells of a removal since it began to watch. The changelog is large and has no index, so the list of shards is asked first. */
class Removals {
  private constructor(
    private readonly connection: MongoConnection,
    private readonly known: number[],
    private shards: ShardList,
  ) {}

  /** Nothing, for a user who may not read `config`. */
  static async watch(connection: MongoConnection): Promise<Removals | undefined> {
    const shards = await listShards(connection).catch(ifRefused);
    const known = shards && (await removalTimes(connection));
    return shards && known && new Removals(connection, known, shards);
  }

  /** The first of these events that may have come after a removal, and the time of that removal. */
  async firstAfter(events: StreamEvent[]): Promise<{ late: StreamEvent; outlived: number } | undefined> {
    if (events.length === 0) return undefined;
    const shards = await listShards(this.connection);
    const isWhole = this.shards.names.every((name) => shards.names.includes(name));
    if (isWhole && shards.changedAt === this.shards.changedAt) return undefined;
    const outlived = (await removalTimes(this.connection))?.find((time) => !this.known.includes(time));
    if (!outlived) {
      // A shard leaves the list before its line is written.
      if (isWhole) this.shards = shards;
      return undefined;
    }
    // A new stream is refused a start before the removal's cluster time. A shard's clock can trail that, so drops go by the wall.
    const { changedAt } = await listShards(this.connection);
    const isPast = (ts: bigint): boolean => ts > changedAt && secondsOf(ts) * 1000 > outlived;
    const late = events.find(({ ts, time, type }) => isPast(ts) || (time > outlived && DROPS.includes(type)));
    return late && { late, outlived };
  }
}

/** Whether a stream that is opened now has each of these events that ends a collection. */
async function areDropsConfirmed(connection: MongoConnection, events: StreamEvent[]): Promise<boolean> {
  for (const { type, database, ts, token } of events) {
    if (!DROPS.includes(type)) continue;
    const tokens: string[] = [];
    const request = { databases: [database], stages: [ONLY_DDL], after: ts - 1n };
    for await (const event of eventsUntil(connection, request, ts)) tokens.push(event.token);
    if (!tokens.includes(token)) return false;
  }
  return true;
}

/**
 * An open stream goes on reading a shard that has been removed, whose databases are then commonly dropped. So it is
 * read up to the removal, and then has to be opened anew.
 */
export async function* whileNoShardLeaves(
  connection: MongoConnection,
  pages: AsyncIterable<StreamPage>,
): AsyncGenerator<StreamPage> {
  const removals = await Removals.watch(connection);
  const removed = new TailraceError("transient", `${connection.peer.title} has had a shard removed.`, "Connect again.");
  for await (const page of pages) {
    const { events } = page;
    if (!removals && !(await areDropsConfirmed(connection, events))) throw removed;
    const found = await removals?.firstAfter(events);
    if (!found) {
      yield page;
      continue;
    }
    const { late, outlived } = found;
    yield { events: events.filter(({ ts }) => ts < late.ts), passed: late.ts - 1n, outlived };
    throw removed;
  }
}
