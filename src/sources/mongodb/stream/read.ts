import type { Change, RecordChange } from "../../../change/change.js";
import { type Chunk, ChunkBuilder } from "../../../change/chunk.js";
import type { Reporter } from "../../../change/context.js";
import { CollectionGone, type LogRequest, type RawEntry, type SourceData } from "../../../change/source.js";
import type { MongoConnection } from "../../../drivers/mongodb/connection.js";
import { JsonWriter } from "../../../formats/bson/json.js";
import { changesOf } from "../../../formats/oplog/decode.js";
import { DocumentChange } from "../../../formats/oplog/document-change.js";
import { secondsOf, toPosition, toTimestamp } from "../../../formats/oplog/timestamp.js";
import { entryFailure } from "../../oplog/feed.js";
import { requireSingleInserts } from "../cluster/duplicates.js";
import { newestTime } from "./clock.js";
import type { StreamPage } from "./cursor.js";
import { type StreamEvent, WRITES } from "./event.js";
import { Moves } from "./moves.js";
import { pointOf, type StreamPoint, toBookmark } from "./point.js";
import { pagesInRange } from "./range.js";
import { RoutedChanges } from "./routed.js";

export function changesIn(event: StreamEvent, wanted: (ns: string) => boolean): Change[] {
  const { position, time, transaction } = event;
  return event.operations().flatMap((operation) => changesOf(operation, { position, time, transaction }, wanted));
}

/** Turns events into chunks. The events of one cluster time commit together: on a replica set, they are one entry. */
export class StreamReader {
  private readonly chunks: ChunkBuilder;
  private readonly routed: RoutedChanges | undefined;
  private moves: Moves | undefined;
  private given: StreamPoint["given"];
  private witness: StreamPoint["witness"];
  private outlived: StreamPoint["outlived"];
  private committed: bigint;
  /** The last event since the last commit. */
  private open: StreamEvent | undefined;

  constructor(
    private readonly connection: MongoConnection,
    private readonly data: SourceData,
    private readonly request: LogRequest,
    private readonly reporter: Reporter,
  ) {
    const { witness, told, given, outlived } = pointOf(request.after);
    this.chunks = new ChunkBuilder(request.limits);
    this.routed = connection.isMongos ? new RoutedChanges(connection, request, told) : undefined;
    this.witness = witness;
    this.given = given;
    this.outlived = outlived;
    this.committed = toTimestamp(request.after.position);
  }

  async *read(): AsyncGenerator<Chunk> {
    const { chunks, request } = this;
    let isFirstPage = true;
    try {
      for await (const page of pagesInRange(this.connection, request)) {
        if (isFirstPage) yield { changes: [], bytes: 0, bookmark: request.after };
        isFirstPage = false;
        yield* this.take(page);
        chunks.flush();
        yield* chunks.ready.splice(0);
      }
    } catch (error) {
      chunks.flush();
      yield* chunks.ready.splice(0);
      throw entryFailure(error, { position: this.open?.position ?? "" });
    }
  }

  private async *take({ events, passed, outlived }: StreamPage): AsyncGenerator<Chunk> {
    if (this.routed && this.request.purpose === "apply") await this.prepareForShards(events);
    for (const event of events) {
      if (this.open && this.open.ts !== event.ts) this.commit(this.open.ts, this.open.time);
      this.open = event;
      const isMoot = event.type === "drop" && (await this.routed?.isOfMovedViews(event));
      const changes = isMoot ? [] : this.changesOf(event);
      if (changes.length === 0) this.chunks.pass(event.bytes.length);
      for (const change of changes) {
        const whole = event.isWithheld ? await this.readWithheld(change as RecordChange) : change;
        if (whole.op !== "ddl" && whole.origin.transaction)
          whole.caveat = this.moves?.caveatOf(event, whole, whole.origin.transaction) ?? whole.caveat;
        this.chunks.add(whole, whole === change ? event.bytes.length : ((whole as RecordChange).after?.length ?? 0));
      }
      if (this.chunks.ready.length > 0) yield* this.chunks.ready.splice(0);
    }
    if (this.open && this.open.ts <= passed) this.commit(this.open.ts, this.open.time);
    if (this.open || passed < this.committed) return;
    this.outlived = outlived ?? this.outlived;
    if (outlived || passed > this.committed) this.commit(passed, secondsOf(passed) * 1000);
  }

  private async prepareForShards(events: StreamEvent[]): Promise<void> {
    const { connection, request } = this;
    // This read also waits for a shard that has yet to commit the delete of a moved document.
    const inserts = events
      .filter((event) => event.type === "insert" && event.hasShardKey)
      .flatMap((event) => changesIn(event, (ns) => !ns.includes(".system.") && request.selection.has(ns)));
    await requireSingleInserts(connection, inserts as RecordChange[]);
    if (!this.moves || events.some(({ transaction }) => transaction)) {
      const now = await newestTime(connection);
      this.moves ??= new Moves(now);
      this.moves.advance(now, this.committed);
    }
    if (!this.moves.isBlindAt(this.committed)) this.given = undefined;
  }

  private changesOf(event: StreamEvent): Change[] {
    if (this.given?.includes(event.transaction ?? "")) return [];
    const changes = this.routed?.of(event) ?? changesIn(event, (ns) => this.request.selection.has(ns));
    if (changes.length === 0) return changes;
    const { ns, position, time } = event;
    const id = WRITES.includes(event.type) ? event.collectionId : undefined;
    // A shard can leave the cluster, and its events with it.
    this.witness = { ns, id, event: this.routed ? undefined : { position, time } };
    return changes;
  }

  private commit(ts: bigint, time: number): void {
    const point = { witness: this.witness, told: this.routed?.told, given: this.given, outlived: this.outlived };
    this.chunks.commit({ time, bookmark: () => toBookmark(ts, point) });
    this.committed = ts;
    this.open = undefined;
  }

  /** The document as the source has it now, or its deletion. */
  private async readWithheld({ ns, origin, key, op, collectionId }: RecordChange): Promise<RecordChange> {
    this.reporter.warn(
      `A document of ${ns} and its key are together too large for a change stream. It is read from the collection, ` +
        "as it is now.",
    );
    let found: Buffer | undefined;
    let caveat: RecordChange["caveat"] = "ahead";
    try {
      for await (const { changes } of this.data.fetch({ ns, id: collectionId }, [key], origin.position))
        found ??= changes[0]?.after;
    } catch (error) {
      if (!(error instanceof CollectionGone)) throw error;
      caveat = "doubtful";
    }
    const write = op === "insert" ? "insert" : "replace";
    return Object.assign(new DocumentChange(found ? write : "delete", ns, origin, found ?? key), { caveat });
  }
}

const canonicalJson = new JsonWriter(true);

/** The events as the server sends them. A page can end among those of one time, so a bookmark counts them. */
export async function* readRawEvents(connection: MongoConnection, request: LogRequest): AsyncGenerator<RawEntry[]> {
  const first = toTimestamp(request.after.position) + 1n;
  let [ts, count] = [0n, 0];
  for await (const { events } of pagesInRange(connection, request)) {
    yield events.flatMap((event) => {
      [ts, count] = [event.ts, event.ts === ts ? count + 1 : 1];
      const passed = count;
      if (ts === first && passed <= (request.after.passed ?? 0)) return [];
      return {
        bookmark: () => ({ position: toPosition(event.ts - 1n), passed }),
        json: () => canonicalJson.document(event.bytes),
        changes: () => changesIn(event, () => true),
      };
    });
  }
}
