import { Timestamp } from "mongodb";
import type { Bookmark, Position } from "../../../change/position.js";
import { isNumber, isText, listOf, readStored, recordOf, withFields } from "../../../change/stored-format.js";
import { isPosition, toPosition, toTimestamp } from "../../../formats/oplog/timestamp.js";
import { roleOf, transactionId } from "../../../formats/oplog/transaction.js";
import type { Cluster } from "./cluster.js";
import type { Shard } from "./shard.js";

/** Twice the time that a server, by default, gives all the shards of a transaction to prepare. */
const PREPARE_WINDOW = 120n << 32n;

export interface ShardPoint {
  /** Kept so that a shard which has been removed can still be read to its end. */
  seed: string;
  after: Bookmark;
}

/** A transaction across shards that some of them have prepared and not yet ended. */
export interface Prepared {
  /** By shard: the position of its `prepare` entry. */
  parts: Record<string, Position>;
  /** One shard has committed it, and all of it was given there. */
  isGiven?: boolean;
  /** A change stream gave the other shards' parts, which may have inserted what these delete. */
  isTorn?: boolean;
}

/** DDL that other shards may yet repeat. */
export interface Told {
  subject: string;
  digest: string;
  shards: string[];
  second: number;
}

/** What is under way across the shards. It is replaced and never changed, since bookmarks are made of it later. */
export interface UnderWay {
  readonly prepared: Readonly<Record<string, Prepared>>;
  readonly told: readonly Told[];
  /** By database: the shard to which `movePrimary` has copied its views, until the old ones are dropped. */
  readonly movedViews: Readonly<Record<string, string>>;
}

/** What a bookmark holds of a cluster. */
export interface ClusterPoint extends UnderWay {
  shards: Record<string, ShardPoint>;
}

export function toBookmark(ts: bigint, point: ClusterPoint): Bookmark {
  return { position: toPosition(ts), proof: "shards", cluster: JSON.stringify(point) };
}

const isPoint = withFields({
  shards: recordOf(withFields({ seed: isText, after: withFields({ position: isPosition }) })),
  prepared: recordOf(withFields({ parts: recordOf(isPosition) })),
  told: listOf(withFields({ subject: isText, digest: isText, shards: listOf(isText), second: isNumber })),
  movedViews: recordOf(isText),
});

/** Reads a bookmark's `cluster`. */
export function readClusterPoint(text: string): ClusterPoint {
  return readStored(text, "The stored position of the cluster's shards", isPoint);
}

/** The transactions that are open just after `ts`, of those that prepared shortly before `preparedBy`. */
export async function preparedAt(shards: Shard[], ts: bigint, preparedBy = ts): Promise<Record<string, Prepared>> {
  if (ts <= PREPARE_WINDOW) return {};
  const filter = {
    ts: { $gt: new Timestamp(preparedBy - PREPARE_WINDOW), $lte: new Timestamp(ts) },
    op: "c",
    $or: [{ "o.prepare": true }, { "o.commitTransaction": 1 }, { "o.abortTransaction": 1 }],
  };
  const open = new Map<string, Prepared>();
  for (const shard of shards) {
    for (const entry of await shard.find({ filter, projection: { "o.applyOps": 0 } })) {
      const id = transactionId(entry) as string;
      const transaction = open.get(id) ?? { parts: {} };
      open.set(id, transaction);
      if (entry.argument("prepare")) transaction.parts[shard.name] = entry.position;
      else delete transaction.parts[shard.name];
      if (roleOf(entry) === "commit") transaction.isGiven = true;
    }
  }
  return Object.fromEntries([...open].filter(([, { parts }]) => Object.keys(parts).length > 0));
}

/** The point just after a cluster time. Proofs are for a time that every shard has just passed. */
export async function pointAt(
  cluster: Cluster,
  position: Position,
  proofs: "with proofs" | "without proofs",
): Promise<ClusterPoint> {
  const ts = toTimestamp(position);
  const all = await cluster.shards();
  const shards: ClusterPoint["shards"] = {};
  for (const shard of all) {
    const last = proofs === "with proofs" ? await shard.lastEntryBy(ts) : undefined;
    shards[shard.name] = { seed: shard.seed, after: last?.bookmark() ?? { position } };
  }
  return { shards, prepared: await preparedAt(all, ts), told: [], movedViews: {} };
}
