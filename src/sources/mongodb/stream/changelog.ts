import { BSON, type Document } from "mongodb";
import { TailraceError } from "../../../change/errors.js";
import type { Selection } from "../../../change/selection.js";
import type { MongoConnection } from "../../../drivers/mongodb/connection.js";
import { ifRefused } from "../../../drivers/mongodb/errors.js";
import { secondsOf } from "../../../formats/oplog/timestamp.js";

/** A move that has logged no end for this long is taken to have died. */
const LONGEST_MOVE_MS = 24 * 3600_000;

/** Lines of the cluster's changelog. Nothing, for a user who may not read it. */
export async function changelog(connection: MongoConnection, filter: Document): Promise<Document[] | undefined> {
  const reading = connection.all("config", { find: "changelog", filter }, "primaryPreferred");
  const lines = await reading.catch(ifRefused);
  return lines?.map((bytes) => BSON.deserialize(bytes));
}

/** A stream that began inside a `movePrimary` would miss the new collections, and believe that the old ones are dropped. */
export async function requireNoMoveAt(connection: MongoConnection, ts: bigint, selection: Selection): Promise<void> {
  const start = secondsOf(ts) * 1000;
  const filter = { what: /^movePrimary\./, time: { $gt: new Date(start - LONGEST_MOVE_MS) } };
  const latest = new Map((await changelog(connection, filter))?.map((line) => [line.ns, line]));
  for (const [database, { what, time }] of latest) {
    if (!selection.has(database) || (what !== "movePrimary.start" && time.getTime() < start)) continue;
    throw new TailraceError(
      "transient",
      `${connection.peer.title} is moving ${database} to another shard, and a change stream cannot begin meanwhile.`,
      "Let movePrimary finish.",
    );
  }
}
