import { Timestamp } from "mongodb";
import type { Selection } from "../../../change/selection.js";
import { secondsOf } from "../../../formats/oplog/timestamp.js";
import type { Cluster } from "./cluster.js";

/** A move that ended this close to a copy's start may have been under way while the collections were listed. */
const RECENT_MS = 60_000;

/**
 * The ids of the collections that a `movePrimary` under way at `ts` had made on its new shard, by their namespaces.
 * They are taken from its oplog, since from 8.0 a shard refuses to list them.
 */
export async function twinsAt(cluster: Cluster, ts: bigint, selection: Selection): Promise<Map<string, string>> {
  const lines = await cluster.config("changelog", { what: /^movePrimary\./ });
  const twins = new Map<string, string>();
  for (const [index, { what, ns: database, time, details }] of lines.entries()) {
    if (what !== "movePrimary.start" || !selection.has(database)) continue;
    const end = lines.slice(index + 1).find(({ ns }) => ns === database);
    if (end && end.time.getTime() < secondsOf(ts) * 1000 - RECENT_MS) continue;
    const shard = (await cluster.shards()).find(({ name }) => name === details.to);
    const since = new Timestamp({ t: Math.floor((time.getTime() - RECENT_MS) / 1000), i: 0 });
    const filter = { ts: { $gte: since, $lte: new Timestamp(ts) }, op: "c", ns: `${database}.$cmd` };
    for (const entry of (await shard?.find({ filter })) ?? []) {
      const [created, dropped, from, to] = ["create", "drop", "renameCollection", "to"].map((name) =>
        entry.argument(name)?.string(),
      );
      if (created && entry.collectionId) twins.set(`${database}.${created}`, entry.collectionId);
      for (const ns of [dropped && `${database}.${dropped}`, from, to]) if (ns) twins.delete(ns);
    }
  }
  return twins;
}
