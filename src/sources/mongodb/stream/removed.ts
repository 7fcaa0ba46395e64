import { BSON, type Document } from "mongodb";
import { TailraceError } from "../../../change/errors.js";
import type { LogRequest } from "../../../change/source.js";
import type { MongoConnection } from "../../../drivers/mongodb/connection.js";
import { Code, ignoring } from "../../../drivers/mongodb/errors.js";
import { secondsOf, toTimestamp } from "../../../formats/oplog/timestamp.js";
import { RESYNC } from "../oplog.js";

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
  const changelog = async (filter: Document): Promise<Document[]> => {
    const reading = connection.all("config", { find: "changelog", filter: { ...filter, time } }, "primaryPreferred");
    const lines = await reading.catch(ignoring(Code.unauthorized, Code.notOfferedByHost));
    return (lines ?? []).map((bytes) => BSON.deserialize(bytes));
  };
  const removals = await changelog({ what: "removeShard" });
  const lines = removals.length > 0 ? await changelog({}) : [];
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
