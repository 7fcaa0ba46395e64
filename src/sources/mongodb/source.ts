import type { Chunk } from "../../change/chunk.js";
import type { Address, SourceContext } from "../../change/context.js";
import type { Deployment } from "../../change/deployment.js";
import { TailraceError } from "../../change/errors.js";
import type { Bookmark, PositionSpec } from "../../change/position.js";
import type { LogRequest, RawEntry, Source } from "../../change/source.js";
import { MongoConnection } from "../../drivers/mongodb/connection.js";
import { comparePositions, locateFixed, toPosition } from "../../formats/oplog/timestamp.js";
import { readChunks, readRawEntries } from "../oplog/read.js";
import { connectCluster } from "./cluster/source.js";
import { MongoData } from "./data.js";
import { Oplog, OplogTail } from "./oplog.js";

const ROLES = "the role read on the database local and on each selected database (and on MongoDB 5.0, clusterMonitor)";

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
    return this.connection.explainEach(readChunks(this.tail(request), request, this.context));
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

export async function connect(address: Address, context: SourceContext): Promise<Source> {
  const connection = await MongoConnection.open(
    address,
    { title: `The source ${address.label}`, roles: ROLES },
    context.timeout,
  );
  try {
    requireOplog(connection);
    connection.requireVersion5();
    if (connection.isMongos) return await connectCluster(connection, address, context);
  } catch (error) {
    await connection.close();
    throw error;
  }
  return new MongoSource(connection, context);
}
