import type { Address, SourceContext } from "../../../change/context.js";
import type { Selection } from "../../../change/selection.js";
import type { LogEnd, LogMeasure, LogMeter } from "../../../change/window.js";
import type { MongoConnection } from "../../../drivers/mongodb/connection.js";
import { ifRefused } from "../../../drivers/mongodb/errors.js";
import { askIfAllowed } from "../../../drivers/mongodb/inspect.js";
import { comparePositions, latest, secondsOf, toPosition } from "../../../formats/oplog/timestamp.js";
import { Cluster } from "../cluster/cluster.js";
import { type Shard, ShardsUnreadable } from "../cluster/shard.js";
import { isStartOfSet, Oplog } from "../oplog.js";
import { openSource, STREAM_ROLES } from "../source.js";
import { newestTime } from "../stream/clock.js";
import { StreamHistory } from "../stream/history.js";

type Size = Pick<LogMeasure, "capacityBytes" | "usedBytes" | "retentionSeconds">;

async function sizeOf(connection: MongoConnection): Promise<Size> {
  if (connection.isMongos) return { capacityBytes: undefined, usedBytes: undefined, retentionSeconds: undefined };
  const pipeline = [{ $collStats: { storageStats: {} } }, { $project: { storageStats: { size: 1, maxSize: 1 } } }];
  const [stats, status] = await Promise.all([
    askIfAllowed(connection, "local", { aggregate: "oplog.rs", pipeline, cursor: {} }),
    askIfAllowed(connection, "admin", { serverStatus: 1, metrics: 0, wiredTiger: 0, locks: 0, tcmalloc: 0 }),
  ]);
  const { size, maxSize } = stats?.cursor.firstBatch[0]?.storageStats ?? {};
  const hours = status && (status.oplogTruncation?.oplogMinRetentionHours ?? 0);
  return { capacityBytes: maxSize, usedBytes: size, retentionSeconds: hours && Math.round(hours * 3600) };
}

async function measureOplog(connection: MongoConnection): Promise<LogMeasure | undefined> {
  const oplog = new Oplog(connection);
  const oldest = await connection.explain(oplog.oldest().catch(ifRefused));
  if (!oldest) return undefined;
  const [newest, size] = await Promise.all([connection.explain(oplog.newestWritten()), sizeOf(connection)]);
  return {
    kind: "oplog",
    ...size,
    firstTime: secondsOf(oldest.ts) * 1000,
    lastTime: secondsOf(newest.ts) * 1000,
    keptAfter: isStartOfSet(oldest) ? undefined : toPosition(oldest.ts - 1n),
  };
}

/** Measures each oplog that its user may read. Failing that, it tries how far back a change stream can begin. */
export class MongoMeter implements LogMeter {
  private readonly cluster: Cluster | undefined;
  private areShardsReadable = true;
  private streamStart = 0n;

  constructor(
    readonly connection: MongoConnection,
    address: Address,
    timeout: number,
    private readonly selection: Selection | undefined,
  ) {
    this.cluster = connection.isMongos ? new Cluster(connection, address, timeout) : undefined;
  }

  /** None of a replica set, and none if they are out of this user's reach. */
  async shards(): Promise<Shard[]> {
    if (!this.cluster || !this.areShardsReadable) return [];
    return this.cluster.shards().catch((error) => {
      if (!(error instanceof ShardsUnreadable)) throw error;
      this.areShardsReadable = false;
      return [];
    });
  }

  async measure(): Promise<LogMeasure[]> {
    const sets = this.cluster ? await this.shards() : [{ name: undefined, connection: this.connection }];
    const logs: LogMeasure[] = [];
    for (const { name, connection } of sets) {
      const log = await measureOplog(connection);
      if (log) logs.push({ ...log, shard: name });
    }
    return logs.length > 0 ? logs : [await this.connection.explain(this.measureByStream())];
  }

  async end(): Promise<LogEnd> {
    // The clock of a mongos also moves with its config server, whose log nobody reads.
    const shards = await this.shards();
    const sets = shards.length > 0 ? shards : [this];
    const times = await Promise.all(sets.map(({ connection }) => connection.explain(newestTime(connection))));
    const position = toPosition(latest(times));
    return { position, isReachedBy: (bookmark) => comparePositions(bookmark.position, position) >= 0 };
  }

  private async measureByStream(): Promise<LogMeasure> {
    const { connection } = this;
    connection.peer.roles = STREAM_ROLES;
    const start = await new StreamHistory(connection).earliest(this.selection?.namedDatabases(), this.streamStart);
    this.streamStart = start;
    return {
      kind: "oplog",
      ...(await sizeOf(connection)),
      firstTime: start > 0n ? secondsOf(start + 1n) * 1000 : undefined,
      lastTime: secondsOf(await newestTime(connection)) * 1000,
      keptAfter: start > 0n ? toPosition(start) : undefined,
    };
  }

  close(): Promise<void> {
    return (this.cluster ?? this.connection).close();
  }
}

export async function openMeter(address: Address, context: SourceContext, selection?: Selection): Promise<MongoMeter> {
  return new MongoMeter(await openSource(address, context), address, context.timeout, selection);
}
