import type { Chunk } from "../../../change/chunk.js";
import type { SourceContext } from "../../../change/context.js";
import type { Deployment } from "../../../change/deployment.js";
import { TailraceError } from "../../../change/errors.js";
import type { Bookmark, PositionSpec } from "../../../change/position.js";
import type { Selection } from "../../../change/selection.js";
import type { LogRequest, RawEntry, Source, SourceData } from "../../../change/source.js";
import type { MongoConnection } from "../../../drivers/mongodb/connection.js";
import { Code, hasCode } from "../../../drivers/mongodb/errors.js";
import {
  comparePositions,
  describePosition,
  locateFixed,
  toPosition,
  toTimestamp,
} from "../../../formats/oplog/timestamp.js";
import { MongosData } from "../cluster/data.js";
import { MongoData } from "../data.js";
import { RESYNC } from "../oplog.js";
import { requireNoMoveAt } from "./changelog.js";
import { StreamHistory } from "./history.js";
import { toBookmark } from "./point.js";
import { readRawEvents, StreamReader } from "./read.js";
import { removedShard } from "./removed.js";
import { requireWitness } from "./witness.js";

/** Some releases take a replacement that has a field called `$v` for an update, and fail with these. */
const MISTAKEN_FOR_UPDATE = [40532, 6741200];

function cannotPass({ peer }: MongoConnection, { after }: LogRequest): TailraceError {
  return new TailraceError(
    "stopped",
    `${peer.title} fails to make an event of an entry after ${after.position}. Older releases do so for a replaced ` +
      "document that has a field called $v.",
    `Upgrade the server, use --read oplog, or leave the collection out with --exclude. Or: ${RESYNC}`,
  );
}

/** Checks that a stream can begin where the copy does, and makes a collection the witness of that point. */
function forStream(Data: typeof MongoData): typeof MongoData {
  return class extends Data {
    override async survey(selection: Selection, parts: number): ReturnType<SourceData["survey"]> {
      const { start, blueprints } = await super.survey(selection, parts);
      const { connection } = this;
      if (connection.isMongos)
        await connection.explain(requireNoMoveAt(connection, toTimestamp(start.position), selection));
      const creation = blueprints.find(({ creation }) => creation.collectionId)?.creation;
      const witness = creation && { ns: creation.ns, id: creation.collectionId };
      return { start: toBookmark(toTimestamp(start.position), { witness }), blueprints };
    }
  };
}

/** A replica set or a sharded cluster, read by change stream. A position is a cluster time, as in the oplog. */
export class StreamSource implements Source {
  readonly deployment: Deployment | undefined;
  readonly data: SourceData;
  readonly compare = comparePositions;
  private readonly history: StreamHistory;

  constructor(
    private readonly connection: MongoConnection,
    private readonly context: SourceContext,
  ) {
    this.deployment = connection.deployment;
    this.history = new StreamHistory(connection);
    this.data = new (forStream(connection.isMongos ? MongosData : MongoData))(this.history, context.reporter);
  }

  isForeign({ cluster }: Bookmark): boolean {
    return cluster !== undefined;
  }

  async locate(spec: PositionSpec, side: "before" | "after", selection?: Selection): Promise<Bookmark> {
    const { connection, history } = this;
    if (spec.kind === "now") return (await connection.explain(history.newestCommitted())).bookmark();
    if (spec.kind !== "earliest") return locateFixed(spec, side);
    const ts = await connection.explain(history.earliest(selection?.namedDatabases()));
    return { position: toPosition(side === "before" ? ts : ts + 1n) };
  }

  read(request: LogRequest): AsyncIterable<Chunk> {
    const reader = new StreamReader(this.connection, this.data, request, this.context.reporter);
    return this.connection.explainEach(this.checked(request, reader.read()));
  }

  readRaw(request: LogRequest): AsyncIterable<RawEntry[]> {
    return this.connection.explainEach(this.checked(request, readRawEvents(this.connection, request)));
  }

  private async *checked<Item>(request: LogRequest, items: AsyncIterable<Item>): AsyncGenerator<Item> {
    const { connection } = this;
    try {
      await requireWitness(connection, request);
      const missed = connection.isMongos ? await removedShard(connection, request) : undefined;
      if (missed && request.purpose === "apply") throw missed;
      if (missed) this.context.reporter.warn(missed.message);
      yield* items;
    } catch (error) {
      if (hasCode(error, ...MISTAKEN_FOR_UPDATE)) throw cannotPass(connection, request);
      if (!hasCode(error, Code.changeStreamHistoryLost)) throw error;
      throw new TailraceError(
        "position-lost",
        `${connection.peer.title} no longer has position ${describePosition(toTimestamp(request.after.position))}: ` +
          `its oplog has moved on${connection.isMongos ? ", or a shard was added or removed" : ""}, and the changes between are gone.`,
        `${RESYNC} To allow a longer absence, enlarge the oplog.`,
      );
    }
  }

  close(): Promise<void> {
    return this.connection.close();
  }
}
