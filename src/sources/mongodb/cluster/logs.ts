import type { Change } from "../../../change/change.js";
import type { Reporter, SourceContext } from "../../../change/context.js";
import type { Recorder } from "../../../change/recording.js";
import type { LogRequest } from "../../../change/source.js";
import { shardPages } from "../../recorded/shard-pages.js";
import { coversShards, type LiveShards, RecordedShards } from "../../recorded/shards.js";
import type { Cluster } from "./cluster.js";
import { withSingleKeys } from "./duplicates.js";
import { MergedOplogs } from "./merge.js";
import { type ClusterPoint, pointAt, preparedAt, readClusterPoint } from "./point.js";
import { readCluster, type ShardLogs } from "./read.js";

async function startOf(cluster: Cluster, { after: start }: LogRequest): Promise<ClusterPoint> {
  if (start.cluster) return readClusterPoint(start.cluster);
  const point = await pointAt(cluster, start.position, "without proofs");
  if (!start.stream) return point;
  // A change stream gave each shard's part of a transaction at that shard's own commit.
  const prepared = Object.entries(point.prepared).map(([id, { parts, isGiven }]) => [id, { parts, isTorn: isGiven }]);
  return { ...point, prepared: Object.fromEntries(prepared) };
}

export async function liveLogs(cluster: Cluster, request: LogRequest, reporter: Reporter): Promise<ShardLogs> {
  const start = await startOf(cluster, request);
  const merged = new MergedOplogs(cluster, request, reporter);
  return {
    start,
    // A start that is named by a time may lie inside a second.
    beginsEarly: request.after.time !== undefined,
    get feeds() {
      return merged.feeds;
    },
    pages: () => merged.pages(start),
    preparedAt: (ts, preparedBy) =>
      preparedAt(
        merged.feeds.map(({ shard }) => shard),
        ts,
        preparedBy,
      ),
  };
}

export function clusterRecorder(cluster: Cluster, context: SourceContext): Recorder<LogRequest, Change> {
  const live: LiveShards = {
    lookUp: async (name, ts) => (await cluster.shards()).find((shard) => shard.name === name)?.oplog.entryAt(ts),
    preparedAt: async (ts, preparedBy) => preparedAt(await cluster.shards(), ts, preparedBy),
  };
  return {
    kind: "shards",
    covers: coversShards,
    async *fetch(request) {
      const limits = { operations: Number.POSITIVE_INFINITY, bytes: request.pageBytes };
      const reading: LogRequest = { ...request, after: request.from.point, limits, purpose: "apply" };
      const logs = await liveLogs(cluster, reading, context.reporter);
      yield* shardPages(logs.pages(), logs.start, request);
    },
    async *replay(recording, request) {
      yield* withSingleKeys(cluster, readCluster(new RecordedShards(recording, request, live), request, context));
    },
  };
}
