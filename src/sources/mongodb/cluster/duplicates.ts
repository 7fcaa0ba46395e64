import { groupByNamespace, type RecordChange, siteOf, splitNamespace } from "../../../change/change.js";
import type { Chunk } from "../../../change/chunk.js";
import { TailraceError } from "../../../change/errors.js";
import { inRuns } from "../../../change/runs.js";
import type { MongoConnection } from "../../../drivers/mongodb/connection.js";
import { anyOfKeys, idOf } from "../../../drivers/mongodb/lookup.js";
import { withRawFields } from "../../../drivers/mongodb/raw.js";
import { keyText } from "../../../formats/bson/key.js";
import { build } from "../../../formats/bson/write.js";
import type { Cluster } from "./cluster.js";

const KEYS_BYTES_PER_QUERY = 256 * 1024;

/** Stops if the cluster has two documents with one of these keys. At one instant, or one that moves could count twice. */
export async function requireSingle(connection: MongoConnection, ns: string, changes: RecordChange[]): Promise<void> {
  const [database, name] = splitNamespace(ns);
  const query = { find: name, projection: { _id: 1 }, readConcern: { level: "snapshot" } };
  const distinct = new Map(changes.map((change) => [change.keyText, change]));
  for (const run of inRuns([...distinct.values()], ({ key }) => key.length, KEYS_BYTES_PER_QUERY)) {
    const command = withRawFields(query, build({ filter: anyOfKeys(run.map(({ key }) => key)) }));
    const seen = new Set<string>();
    for (const document of await connection.explain(connection.all(database, command, "primaryPreferred"))) {
      const key = keyText(idOf(document));
      const change = distinct.get(key);
      if (change && seen.has(key)) throw twoWithOneKey(change);
      seen.add(key);
    }
  }
}

export async function requireSingleInserts(connection: MongoConnection, inserts: RecordChange[]): Promise<void> {
  for (const [ns, changes] of groupByNamespace(inserts)) await requireSingle(connection, ns, changes);
}

function twoWithOneKey(change: RecordChange): TailraceError {
  return new TailraceError(
    "stopped",
    `${change.ns} has two documents with the same _id, on different shards, and a target can keep only one.`,
    "Give one of them another _id and copy again with --resync, or leave the collection out with --exclude.",
    siteOf(change),
  );
}

/** Passes chunks on once their inserts are known not to repeat an `_id`. Only a shard key of `_id` alone rules that out. */
export async function* withSingleKeys(cluster: Cluster, chunks: AsyncIterable<Chunk>): AsyncGenerator<Chunk> {
  for await (const chunk of chunks) {
    const inserts = groupByNamespace(chunk.changes.filter((change) => change.op === "insert") as RecordChange[]);
    const sharded = { _id: { $in: [...inserts.keys()] }, unsplittable: { $ne: true } };
    for (const { _id: ns, key, timeseriesFields } of inserts.size > 0
      ? await cluster.config("collections", sharded)
      : []) {
      if (timeseriesFields || Object.keys(key).join() === "_id") continue;
      await requireSingle(cluster.connection, ns, inserts.get(ns) as RecordChange[]);
    }
    yield chunk;
  }
}
