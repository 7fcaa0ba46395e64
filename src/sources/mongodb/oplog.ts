import { type Document, Timestamp } from "mongodb";
import type { DdlChange } from "../../change/change.js";
import { TailraceError } from "../../change/errors.js";
import type { Bookmark } from "../../change/position.js";
import type { Selection } from "../../change/selection.js";
import { formatDuration } from "../../change/units.js";
import type { Hello, MongoConnection } from "../../drivers/mongodb/connection.js";
import { Code, CURSOR_ENDED, hasCode, ignoring } from "../../drivers/mongodb/errors.js";
import { changesOf, operationsOf } from "../../formats/oplog/decode.js";
import { Entry } from "../../formats/oplog/entry.js";
import { describePosition, secondsOf, toTimestamp } from "../../formats/oplog/timestamp.js";
import { roleOf } from "../../formats/oplog/transaction.js";
import type { EntryPage, OplogFeed } from "../oplog/feed.js";

const PAGE_BYTES = 2 * 1024 * 1024;
const AWAIT_MS = 1000;
/** A cursor on a member that is cut off gives neither data nor an error. An idle primary logs a no-op every 10 s. */
const SILENT_PAGES_BEFORE_REOPENING = 12;
const COMMIT_WAIT_MS = 3000;
export const RESYNC = "Run the same command once with --resync to copy again.";

export const MAJORITY = { level: "majority" } as const;

export function majorityAfter(ts: bigint): Document {
  return { ...MAJORITY, afterClusterTime: new Timestamp(ts) };
}

/** Each selected DDL after `ts`, committed or not. A transaction can create collections and indexes too. */
export async function loggedDdl(log: Pick<Oplog, "find">, ts: bigint, selection: Selection): Promise<DdlChange[]> {
  const isDdl = [
    { op: "c", "o.applyOps": { $exists: false } },
    { op: "c", "o.applyOps.op": "c" },
    { ns: /\.system\.views$/ },
  ];
  const entries = await log.find({ filter: { ts: { $gt: new Timestamp(ts) }, $or: isDdl } });
  return entries
    .filter((entry) => roleOf(entry) !== "commit" && roleOf(entry) !== "abort")
    .flatMap((entry) => [...operationsOf(entry)].flatMap((each) => changesOf(each, entry, (ns) => selection.has(ns))))
    .filter((change) => change.op === "ddl");
}

/** Queries on `local.oplog.rs`. */
export class Oplog {
  constructor(readonly connection: MongoConnection) {}

  /** From the primary if there is one, and else from the member at hand. */
  async find(query: Document): Promise<Entry[]> {
    const found = await this.connection.all("local", { find: "oplog.rs", ...query }, "primaryPreferred");
    return found.map((bytes) => new Entry(bytes));
  }

  async entryAt(ts: bigint): Promise<Entry | undefined> {
    const [entry] = await this.connection.explain(this.find({ filter: { ts: new Timestamp(ts) }, limit: 1 }));
    return entry;
  }

  private async edge(direction: 1 | -1, options: Document = {}): Promise<Entry> {
    const [entry] = await this.find({ sort: { $natural: direction }, limit: 1, ...options });
    if (entry) return entry;
    throw new TailraceError(
      "transient",
      `${this.connection.peer.title} has an empty oplog.`,
      "Let it finish starting.",
    );
  }

  oldest(): Promise<Entry> {
    return this.edge(1);
  }

  newestWritten(): Promise<Entry> {
    return this.edge(-1);
  }

  /** Gives writes that were acknowledged by one member a moment to reach a majority, so that they count. */
  async newestCommitted(): Promise<Entry> {
    const { ts } = await this.newestWritten();
    const waiting = this.edge(-1, { readConcern: majorityAfter(ts), maxTimeMS: COMMIT_WAIT_MS });
    return (await waiting.catch(ignoring(Code.maxTimeExpired))) ?? this.edge(-1, { readConcern: MAJORITY });
  }

  ddlAfter(ts: bigint, selection: Selection): Promise<DdlChange[]> {
    return loggedDdl(this, ts, selection);
  }

  async leadership(): Promise<string> {
    const { me, electionId } = await this.hello();
    return `${me} ${electionId}`;
  }

  hello(): Promise<Hello> {
    return this.connection.command("admin", { hello: 1 }, "primaryPreferred") as Promise<Hello>;
  }
}

const entryOf = (bytes: Buffer | undefined): Entry | undefined => bytes && new Entry(bytes);

/** Follows the oplog at majority read concern, so that nothing which may be rolled back is ever seen. */
export class OplogTail implements OplogFeed {
  readonly isOrdered = true;
  readonly isLive = true;

  constructor(
    private readonly oplog: Oplog,
    private point: Bookmark,
    private readonly signal: AbortSignal,
  ) {}

  async *pages(): AsyncGenerator<EntryPage> {
    for await (const page of this.documents()) yield { entries: page.map((bytes) => new Entry(bytes)), earlier: 0 };
  }

  /** The same pages, not looked into. */
  async *documents(): AsyncGenerator<Buffer[]> {
    while (!this.signal.aborted) {
      try {
        yield* this.follow();
      } catch (error) {
        if (!hasCode(error, ...CURSOR_ENDED)) throw error;
      }
    }
  }

  /** One cursor's life. A server starts at its oldest entry, without an error, when asked for one that is gone. */
  private async *follow(): AsyncGenerator<Buffer[]> {
    const { connection } = this.oplog;
    // A change stream's point need not be at an entry.
    const start: Bookmark = this.point.stream ? { position: this.point.position } : this.point;
    const ts = toTimestamp(start.position);
    const filter = { ts: { $gte: new Timestamp(start.proof ? ts : ts + 1n) } };
    const command = { find: "oplog.rs", filter, tailable: true, awaitData: true, readConcern: MAJORITY };
    const options = { readPreference: connection.client.readPreference, pageBytes: PAGE_BYTES, awaitMs: AWAIT_MS };
    let isJoined = false;
    let silentPages = 0;
    for await (const page of connection.pages("local", command, options)) {
      silentPages = page.length > 0 ? 0 : silentPages + 1;
      if (!isJoined)
        isJoined = await (start.proof ? this.joinsAt(start, entryOf(page.shift())) : this.holdsAllAfter(ts));
      this.point = entryOf(page.at(-1))?.bookmark() ?? this.point;
      if (isJoined) yield page;
      if (silentPages >= SILENT_PAGES_BEFORE_REOPENING || this.signal.aborted) return;
    }
  }

  private async joinsAt(point: Bookmark, first: Entry | undefined): Promise<boolean> {
    const ts = toTimestamp(point.position);
    if (first?.ts === ts && first.proof === point.proof) return true;
    if (first) {
      const oldest = await this.oldestOnMember();
      if (oldest.ts > ts) throw this.gone(ts, oldest);
    } else if (!(await this.oplog.hello()).isWritablePrimary || (await this.oplog.newestWritten()).ts >= ts) {
      // The member that we read is behind, and will get there.
      return false;
    }
    throw new TailraceError(
      "position-lost",
      `${this.oplog.connection.peer.title} does not have the checkpoint's entry, ${describePosition(ts)}, in its ` +
        "history: it is another source, or it was restored from a backup.",
      `Check the source's address. If it is the right one: ${RESYNC}`,
    );
  }

  private async holdsAllAfter(ts: bigint): Promise<true> {
    const oldest = await this.oldestOnMember();
    if (oldest.ts > ts + 1n && !isStartOfSet(oldest)) throw this.gone(ts + 1n, oldest);
    return true;
  }

  /** Members trim their oplogs at different points. */
  private async oldestOnMember(): Promise<Entry> {
    const { connection } = this.oplog;
    const query = { find: "oplog.rs", sort: { $natural: 1 }, limit: 1 };
    const [bytes] = await connection.all("local", query, connection.client.readPreference);
    return bytes ? new Entry(bytes) : this.oplog.oldest();
  }

  private gone(ts: bigint, oldest: Entry): TailraceError {
    const { title } = this.oplog.connection.peer;
    const gap = formatDuration(secondsOf(oldest.ts) - secondsOf(ts));
    const cause = isStartOfSet(oldest) ? "it is another source, or was set up anew" : "the changes between are gone";
    return new TailraceError(
      "position-lost",
      `${title} no longer has position ${describePosition(ts)}. Its oplog now begins ${gap} later, at ` +
        `${describePosition(oldest.ts)}: ${cause}.`,
      `${RESYNC} To allow a longer absence, enlarge the oplog with replSetResizeOplog.`,
    );
  }

  lookUp(ts: bigint): Promise<Entry | undefined> {
    return this.oplog.entryAt(ts);
  }

  headMissing(commit: Entry): TailraceError {
    return new TailraceError(
      "position-lost",
      `The transaction that commits at ${commit.position} began before the oplog's oldest entry.`,
      RESYNC,
    );
  }
}

export function isStartOfSet(entry: Entry): boolean {
  return entry.op === "n" && entry.argument("msg")?.string() === "initiating set";
}
