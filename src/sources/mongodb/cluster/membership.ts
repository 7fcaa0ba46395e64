import { Timestamp } from "mongodb";
import { TailraceError } from "../../../change/errors.js";
import type { Bookmark } from "../../../change/position.js";
import type { Selection } from "../../../change/selection.js";
import type { LogRequest } from "../../../change/source.js";
import { find } from "../../../formats/bson/scan.js";
import { describePosition, secondsOf, toPosition, toTimestamp } from "../../../formats/oplog/timestamp.js";
import { RESYNC } from "../oplog.js";
import type { Cluster } from "./cluster.js";
import { type Shard, ShardsUnreadable } from "./shard.js";

/** The ids of the selected collections in a shard's own databases. From 8.0, only the mongos may be asked. */
async function collectionsOn(cluster: Cluster, shard: Shard, selection: Selection): Promise<Map<string, string>> {
  const { connection } = cluster;
  const ids = new Map<string, string>();
  for (const { _id: database } of await cluster.config("databases", { primary: shard.name })) {
    if (!selection.has(database)) continue;
    for (const info of await connection.explain(connection.all(database, { listCollections: 1 }, "primaryPreferred"))) {
      const ns = `${database}.${find(info, "name")?.string()}`;
      const id = find(info, "info", "uuid")?.binary()?.toString("hex");
      if (id && selection.has(ns) && !ns.endsWith(".system.profile")) ids.set(ns, id);
    }
  }
  return ids;
}

/** Where to begin on a shard that was added after `passed`. What it logged before it joined was not the cluster's. */
export async function joiningPoint(
  cluster: Cluster,
  shard: Shard,
  passed: bigint,
  request: LogRequest,
): Promise<Bookmark> {
  const after = (ts: bigint) => ({ $gt: new Timestamp(ts < 0n ? 0n : ts) });
  const identity = { ts: after(passed), ns: "admin.system.version", op: "i", "o._id": "shardIdentity" };
  const joined = (await shard.find({ filter: identity })).at(-1);
  const point = joined?.bookmark() ?? { position: toPosition(passed) };
  if (request.purpose === "show") return point;

  const collections = await collectionsOn(cluster, shard, request.selection);
  const creates = [{ "o.create": { $exists: true } }, { "o.applyOps.o.create": { $exists: true } }];
  const filter = { ts: after(toTimestamp(point.position)), op: "c", $or: creates };
  const logged = await shard.find({ filter, projection: { ts: 1, op: 1, ui: 1, "o.applyOps.ui": 1 } });
  for (const [ns, id] of collections) {
    if (logged.some(({ bytes }) => bytes.includes(id, 0, "hex"))) continue;
    throw new TailraceError(
      "position-lost",
      `The shard ${shard.name} joined the cluster with data of its own, which is in no log since the checkpoint.`,
      `Leave that data out with --exclude. Or: ${RESYNC}`,
      { position: point.position, ns },
    );
  }
  return point;
}

/** A shard that was removed after `passed`, and whose last writes are still to be read. */
export function openRemoved(cluster: Cluster, name: string, seed: string, passed: bigint): Promise<Shard> {
  return cluster.shard(name, seed).catch((error) => {
    if (!(error instanceof ShardsUnreadable)) throw error;
    throw new TailraceError(
      "position-lost",
      `The shard ${name} was removed after ${describePosition(passed)}, and its last writes cannot be read. ${error.message}`,
      `Start it again, until the pipeline has caught up. Or: ${RESYNC}`,
      { position: toPosition(passed) },
    );
  });
}

/** When a shard that is no longer listed was removed. If that is not yet recorded, it was just now. */
export async function removalTime(cluster: Cluster, name: string): Promise<number> {
  const lines = await cluster.config("changelog", { what: "removeShard", "details.shard": name });
  return lines.at(-1)?.time.getTime() ?? Number.POSITIVE_INFINITY;
}

/** The error, if a shard that was added or removed since `ts` is gone without having been read. */
export async function missedShard(
  cluster: Cluster,
  ts: bigint,
  since: "added" | "removed",
  isRead: (name: string) => boolean,
): Promise<TailraceError | undefined> {
  const what = since === "added" ? "addShard" : "removeShard";
  const events = await cluster.config("changelog", { what, time: { $gte: new Date(secondsOf(ts) * 1000) } });
  const name = events.map(({ details }) => details.name ?? details.shard).find((name) => !isRead(name));
  if (name === undefined) return undefined;
  return new TailraceError(
    "position-lost",
    `The shard ${name} was removed after the position to go on from, and what it logged since then is missing.`,
    `Begin after its removal. Or: ${RESYNC}`,
    { position: ts < 0n ? undefined : toPosition(ts) },
  );
}
