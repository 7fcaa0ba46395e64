import { type Document, type RunCommandCursor, Timestamp } from "mongodb";
import type { MongoConnection } from "../../../drivers/mongodb/connection.js";
import { Code, hasCode } from "../../../drivers/mongodb/errors.js";
import { nextRawReply } from "../../../drivers/mongodb/raw.js";
import { find } from "../../../formats/bson/scan.js";
import { StreamEvent, timeOfToken } from "./event.js";

const PAGE_BYTES = 2 * 1024 * 1024;
const FIRST_PAGE_EVENTS = 100;
const AWAIT_MS = 250;
/** A cursor on a member that has been cut off from the set gives neither data nor an error. */
const SILENT_PAGES_BEFORE_REOPENING = 16;

export interface StreamPage {
  events: StreamEvent[];
  /** With these, every event up to this cluster time has been given. */
  passed: bigint;
  /** The time of a shard's removal, up to which that shard has now been read. */
  outlived?: number | undefined;
}

/** The command that opens a stream on one database, or on all of them. */
export function streamCommand(
  { isMongos }: MongoConnection,
  database: string | undefined,
  start: Document,
  stages: Document[] = [],
): Document {
  const $changeStream = {
    ...start,
    ...(database === undefined && { allChangesForCluster: true }),
    showExpandedEvents: true,
    // The buckets of time series.
    showSystemEvents: true,
    // The oplog's own diff. Dotted paths cannot say which of several fields is meant, nor where a field goes.
    showRawUpdateDescription: true,
    // What a rename across databases or convertToCapped copies. A mongos does not offer it.
    ...(!isMongos && { showMigrationEvents: true }),
  };
  return { aggregate: 1, pipeline: [{ $changeStream }, ...stages], cursor: { batchSize: 0 } };
}

export function startingAt(ts: bigint): Document {
  return { startAtOperationTime: new Timestamp(ts < 1n ? 1n : ts) };
}

/** One change stream. It is placed by cluster time and not by token, so that a position means what it does in the oplog. */
export class StreamCursor {
  private cursor: RunCommandCursor | undefined;
  /** The time at which the server's cursor began. A token of that time does not show that anything was read. */
  private origin = 0n;
  /** The reply that opening the cursor brought. */
  private first: { documents: Buffer[]; reply: Buffer } | undefined;
  /** Dropping a database ends a stream on it, with this token. */
  private endedBy: string | undefined;
  private lastEvent = 0n;
  private mark = 0n;
  private silentPages = 0;
  private isClosed = false;

  constructor(
    private readonly connection: MongoConnection,
    private readonly database: string | undefined,
    private readonly stages: Document[],
    private passed: bigint,
  ) {}

  /** A replica set is asked for one tick more than is needed, if it has that, so that the next tick is never `origin`. */
  async open(): Promise<void> {
    this.origin = this.connection.isMongos ? this.passed + 1n : this.passed;
    try {
      await this.begin(startingAt(this.origin));
    } catch (error) {
      if (!hasCode(error, Code.changeStreamHistoryLost) || this.origin !== this.passed) throw error;
      await this.begin(startingAt(++this.origin));
    }
  }

  private async begin(start: Document): Promise<void> {
    const { connection, database, stages } = this;
    connection.requireOpen();
    this.cursor?.close().catch(() => {});
    this.cursor = connection.client
      .db(database ?? "admin")
      .runCursorCommand(streamCommand(connection, database, start, stages), {
        readPreference: connection.client.readPreference,
      })
      .setBatchSize(FIRST_PAGE_EVENTS)
      .setMaxTimeMS(connection.isMongos ? AWAIT_MS : 1);
    this.silentPages = 0;
    this.first = await nextRawReply(this.cursor).finally(() => this.isClosed && this.close());
  }

  async next(): Promise<StreamPage> {
    if (this.endedBy) await this.begin({ startAfter: { _data: this.endedBy } });
    else if (this.silentPages >= SILENT_PAGES_BEFORE_REOPENING) await this.open();
    const { connection } = this;
    const cursor = this.cursor as RunCommandCursor;
    connection.requireOpen();
    // Only a reply without events shows that the last one ended its transaction, so that reply is not waited for.
    const isUnsure = !connection.isMongos && this.mark > this.passed && this.silentPages === 0;
    const { documents, reply } = this.first ?? (await nextRawReply(cursor.setMaxTimeMS(isUnsure ? 1 : AWAIT_MS)));
    this.first = undefined;
    if (documents.length > 0) cursor.setBatchSize(Math.ceil((PAGE_BYTES * documents.length) / reply.length));
    const all = documents.map((bytes) => new StreamEvent(bytes));
    const events = all.filter(({ ts, type }) => ts > this.passed && type !== "invalidate");
    const mark = timeOfToken(find(reply, "cursor", "postBatchResumeToken", "_data")?.string() as string);
    const last = all.at(-1);
    this.lastEvent = last?.ts ?? this.lastEvent;
    // Through a mongos, another shard may still have events of the very same time.
    const isRead = !connection.isMongos && !last && (mark > this.origin || mark === this.lastEvent);
    const passed = isRead ? mark : mark - 1n;
    this.silentPages = last || mark > this.mark || connection.isMongos ? 0 : this.silentPages + 1;
    this.mark = mark;
    if (passed > this.passed) this.passed = passed;
    this.endedBy = last?.type === "invalidate" ? last.token : undefined;
    return { events, passed: this.passed };
  }

  close(): void {
    this.isClosed = true;
    // Not awaited: the server may be the reason that we are leaving.
    this.cursor?.close().catch(() => {});
  }
}
