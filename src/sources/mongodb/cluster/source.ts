import type { Chunk } from "../../../change/chunk.js";
import type { Address, SourceContext } from "../../../change/context.js";
import type { Deployment } from "../../../change/deployment.js";
import type { Bookmark, PositionSpec } from "../../../change/position.js";
import type { LogRequest, RawEntry, Source } from "../../../change/source.js";
import { type MongoConnection, Wire } from "../../../drivers/mongodb/connection.js";
import { comparePositions, earliest, latest, locateFixed, toPosition } from "../../../formats/oplog/timestamp.js";
import { isStartOfSet } from "../oplog.js";
import { Cluster } from "./cluster.js";
import { ClusterData } from "./data.js";
import { withSingleKeys } from "./duplicates.js";
import { clusterRecorder, liveLogs } from "./logs.js";
import { readCluster, readClusterRaw } from "./read.js";

export { ShardsUnreadable } from "./shard.js";

/** A sharded cluster, read from the oplog of each shard. A position is a cluster time. */
class ClusterSource implements Source {
  readonly deployment: Deployment | undefined;
  readonly data: ClusterData;
  readonly recorder: Source["recorder"];
  readonly compare = comparePositions;

  constructor(
    private readonly cluster: Cluster,
    private readonly context: SourceContext,
  ) {
    this.deployment = cluster.connection.deployment;
    this.data = new ClusterData(cluster, context.reporter);
    this.recorder = clusterRecorder(cluster, context);
  }

  isForeign({ stream }: Bookmark): boolean {
    return stream !== undefined;
  }

  async locate(spec: PositionSpec, side: "before" | "after"): Promise<Bookmark> {
    if (spec.kind === "now") return this.data.bookmarkAt(await this.data.newest());
    if (spec.kind !== "earliest") return locateFixed(spec, side);
    const shards = await this.cluster.shards();
    const oldest = await Promise.all(shards.map(({ connection, oplog }) => connection.explain(oplog.oldest())));
    // The log is whole from where the last shard's begins, unless that shard has lost nothing yet.
    const cuts = oldest.filter((entry) => !isStartOfSet(entry)).map(({ ts }) => ts);
    const ts = cuts.length > 0 ? latest(cuts) : earliest(oldest.map(({ ts }) => ts));
    return { position: toPosition(side === "before" ? ts - 1n : ts) };
  }

  async *read(request: LogRequest): AsyncGenerator<Chunk> {
    const chunks = readCluster(await liveLogs(this.cluster, request, this.context.reporter), request, this.context);
    yield* request.purpose === "apply" ? withSingleKeys(this.cluster, chunks) : chunks;
  }

  async *readRaw(request: LogRequest): AsyncGenerator<RawEntry[]> {
    yield* readClusterRaw(await liveLogs(this.cluster, request, this.context.reporter), request);
  }

  close(): Promise<void> {
    return this.cluster.close();
  }
}

/** Throws `ShardsUnreadable` unless every shard's oplog can be read, and then leaves `mongos` open. */
export async function connectCluster(
  mongos: MongoConnection,
  address: Address,
  context: SourceContext,
): Promise<Source> {
  const cluster = new Cluster(mongos, address, context.timeout);
  try {
    await cluster.shards();
  } catch (error) {
    await cluster.releaseAll();
    throw error;
  }
  if (mongos.hello.maxWireVersion < Wire.v6) {
    context.reporter.warn(
      "A shard of MongoDB 5.0 logs an updateMany or deleteMany that reaches an orphaned document as a real write, and " +
        "that can make a target differ. Upgrade to 6.0, or keep such writes apart from chunk moves and their clean-up.",
    );
  }
  return new ClusterSource(cluster, context);
}
