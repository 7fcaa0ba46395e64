import type { Change } from "../../change/change.js";
import type { Chunk } from "../../change/chunk.js";
import type { Address, SourceContext } from "../../change/context.js";
import type { Deployment } from "../../change/deployment.js";
import { TailraceError } from "../../change/errors.js";
import type { Bookmark, PositionSpec } from "../../change/position.js";
import type { Recorder } from "../../change/recording.js";
import type { LogRequest, RawEntry, Source } from "../../change/source.js";
import { MongoConnection, Wire } from "../../drivers/mongodb/connection.js";
import { ifRefused } from "../../drivers/mongodb/errors.js";
import { comparePositions, locateFixed, toPosition } from "../../formats/oplog/timestamp.js";
import { readChunks, readRawEntries } from "../oplog/read.js";
import { coversOplog, RecordedOplog } from "../recorded/oplog.js";
import { oplogPages } from "../recorded/oplog-pages.js";
import { connectCluster, ShardsUnreadable } from "./cluster/source.js";
import { MongoData } from "./data.js";
import { Oplog, OplogTail } from "./oplog.js";
import { newestTime } from "./stream/clock.js";
import { StreamSource } from "./stream/source.js";
import { requireWitness } from "./stream/witness.js";

const ROLES = "the role read on the database local and on each selected database (and on MongoDB 5.0, clusterMonitor)";
export const STREAM_ROLES = "the role read on each database that --include names in full, or else readAnyDatabase";

/** The way that `auto` first found for an address. A run keeps to it, so that an outage does not change it. */
const chosen = new WeakMap<Address, "oplog" | "change-stream">();

export function requireOplog({ hello, peer, isMongos }: MongoConnection): void {
  if (hello.setName || isMongos) return;
  if (hello.isreplicaset) {
    const remedy = "Run rs.initiate() on it, or add it to its set.";
    throw new TailraceError("usage", `${peer.title} is not yet a member of a replica set, so it has no oplog.`, remedy);
  }
  throw new TailraceError(
    "usage",
    `${peer.title} is a standalone server, which keeps no oplog.`,
    "Restart it with --replSet rs0 and run rs.initiate(). A replica set of one member is enough.",
  );
}

class MongoSource implements Source {
  readonly deployment: Deployment | undefined;
  readonly data: MongoData;
  readonly compare = comparePositions;
  readonly recorder: Recorder<LogRequest, Change> = {
    kind: "oplog",
    covers: coversOplog,
    fetch: (request) => {
      const tail = new OplogTail(this.oplog, request.from.point, request.signal);
      return this.connection.explainEach(oplogPages(tail.documents(), request));
    },
    replay: (recording, request) =>
      readChunks(new RecordedOplog(recording, request, (ts) => this.oplog.entryAt(ts)), request, this.context),
  };
  private readonly oplog: Oplog;

  constructor(
    private readonly connection: MongoConnection,
    private readonly context: SourceContext,
  ) {
    this.deployment = connection.deployment;
    this.oplog = new Oplog(connection);
    this.data = new MongoData(this.oplog, context.reporter);
  }

  async locate(spec: PositionSpec, side: "before" | "after"): Promise<Bookmark> {
    if (spec.kind === "now") return (await this.connection.explain(this.oplog.newestCommitted())).bookmark();
    if (spec.kind !== "earliest") return locateFixed(spec, side);
    const { ts } = await this.connection.explain(this.oplog.oldest());
    return { position: toPosition(side === "before" ? ts - 1n : ts) };
  }

  read(request: LogRequest): AsyncIterable<Chunk> {
    return this.connection.explainEach(this.witnessed(request));
  }

  private async *witnessed(request: LogRequest): AsyncGenerator<Chunk> {
    await requireWitness(this.connection, request);
    yield* readChunks(this.tail(request), request, this.context);
  }

  readRaw(request: LogRequest): AsyncIterable<RawEntry[]> {
    return this.connection.explainEach(readRawEntries(this.tail(request), request));
  }

  private tail({ after, signal }: LogRequest): OplogTail {
    return new OplogTail(this.oplog, after, signal);
  }

  close(): Promise<void> {
    return this.connection.close();
  }
}

function byStream(connection: MongoConnection, context: SourceContext): Source {
  if (connection.hello.maxWireVersion < Wire.v6) {
    throw new TailraceError(
      "usage",
      `${connection.peer.title} is older than MongoDB 6.0, and its change streams omit new collections, indexes and the order of fields.`,
      "Upgrade it, or use --read oplog.",
    );
  }
  connection.peer.roles = STREAM_ROLES;
  return new StreamSource(connection, context);
}

async function byOplog(connection: MongoConnection, address: Address, context: SourceContext): Promise<Source> {
  return connection.isMongos ? connectCluster(connection, address, context) : new MongoSource(connection, context);
}

/** The oplog's source, or why there can be none. */
async function tryOplog(
  connection: MongoConnection,
  address: Address,
  context: SourceContext,
): Promise<Source | string> {
  if (!connection.isMongos) {
    const reading = new Oplog(connection).oldest().catch(ifRefused);
    return (await connection.explain(reading))
      ? new MongoSource(connection, context)
      : `${connection.peer.title} does not let this user read its oplog.`;
  }
  // A shard that the mongos cannot reach either is down, and not out of our reach.
  await connection.explain(newestTime(connection));
  return connectCluster(connection, address, context).catch((error) => {
    if (error instanceof ShardsUnreadable) return error.message;
    throw error;
  });
}

async function byEither(connection: MongoConnection, address: Address, context: SourceContext): Promise<Source> {
  const way = chosen.get(address) ?? context.read ?? "auto";
  if (way === "change-stream") return byStream(connection, context);
  if (way === "oplog" || connection.hello.maxWireVersion < Wire.v6) return byOplog(connection, address, context);
  const found = await tryOplog(connection, address, context);
  if (typeof found !== "string") {
    chosen.set(address, "oplog");
    return found;
  }
  if (!chosen.has(address))
    context.reporter.info(`Reading by change stream, since the oplog is out of reach. ${found}`);
  chosen.set(address, "change-stream");
  return byStream(connection, context);
}

export function openConnection(address: Address, { timeout }: SourceContext): Promise<MongoConnection> {
  return MongoConnection.open(address, { title: `The source ${address.label}`, roles: ROLES }, timeout);
}

/** A connection to a deployment that keeps an oplog. */
export async function openSource(address: Address, context: SourceContext): Promise<MongoConnection> {
  const connection = await openConnection(address, context);
  try {
    requireOplog(connection);
    connection.requireVersion5();
    return connection;
  } catch (error) {
    await connection.close();
    throw error;
  }
}

export async function connect(address: Address, context: SourceContext): Promise<Source> {
  const connection = await openSource(address, context);
  try {
    return await byEither(connection, address, context);
  } catch (error) {
    await connection.close();
    throw error;
  }
}
