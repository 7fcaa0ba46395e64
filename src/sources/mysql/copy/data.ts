import type { SourceContext } from "../../../change/context.js";
import { TailraceError } from "../../../change/errors.js";
import type { Bookmark } from "../../../change/position.js";
import type { Row } from "../../../change/rows/row.js";
import type { LockMode, Snapshot, SnapshotRequest, TableData } from "../../../change/rows/source.js";
import { splitTableNamespace, type Table } from "../../../change/rows/table.js";
import type { MysqlConnection } from "../../../drivers/mysql/connection.js";
import { hasErrno, UNKNOWN_NAME } from "../../../drivers/mysql/errors.js";
import { currentBookmark, endOfLog } from "../bookmark.js";
import { withProof } from "../stamp.js";
import { type Contents, contentsOf, readSizes, type Sizes } from "./catalog.js";
import { untilCommitted } from "./committed.js";
import { Definitions } from "./definitions.js";
import { checkLabels } from "./labels.js";
import type { Leftovers } from "./leftovers.js";
import { SourceLock } from "./lock.js";
import { LogWatch } from "./log-watch.js";
import { lookUp } from "./lookup.js";
import { warnOfHidden } from "./privileges.js";
import { READING, Readers } from "./readers.js";
import { requireReplayable } from "./refusals.js";
import { MysqlSnapshot } from "./snapshot.js";
import { isInSnapshot, requireSpoolable, Spool } from "./spool.js";

const TRIES = 20;
export const HOW: Record<LockMode, string> = {
  global: "under a brief global lock",
  table: "under a brief lock of the selected tables",
  none: "without a lock",
};

/** The end of the log, with all that any read so far has seen before it. GTIDs are published after their commits. */
async function newest(connection: MysqlConnection): Promise<Bookmark> {
  const bookmark = await currentBookmark(connection);
  if (!bookmark.byGtid) return bookmark;
  await untilCommitted(connection, bookmark.position);
  return currentBookmark(connection);
}

/** The sessions of one snapshot, and the tries that it takes to begin it between two statements of DDL. */
class Taking {
  private readonly definitions: Definitions;
  private sizes: Sizes | undefined;

  constructor(
    private readonly control: MysqlConnection,
    private readonly lock: SourceLock,
    private readonly readers: Readers,
    private readonly spool: Spool,
    private readonly request: SnapshotRequest,
  ) {
    this.definitions = new Definitions(control);
  }

  /** Nothing, if DDL got in the way. */
  async attempt(): Promise<{ mode: LockMode; start: Bookmark; end?: Bookmark; contents: Contents } | undefined> {
    const { control, definitions, request } = this;
    await definitions.readAhead();
    this.sizes ??= await readSizes(control, definitions.all, request.selection);
    const expected = await contentsOf(control, definitions.all, request.selection, this.sizes);
    const begun = await this.begin(expected, this.sizes).catch((error) => {
      if (!hasErrno(error, ...UNKNOWN_NAME)) throw error;
    });
    if (!begun) return undefined;
    const { mode, start } = begun;
    const end = mode === "none" ? await newest(control) : undefined;
    const { isExact, changed } = await definitions.settleAt(start.position);
    // Only the global lock holds every table, and makes GTIDs and offset name the very same point.
    if (!isExact || (changed.length > 0 && mode !== "global")) return undefined;
    const contents =
      changed.length > 0 ? await contentsOf(control, definitions.all, request.selection, this.sizes) : expected;
    const unspooled = [...expected.tables, ...contents.tables].filter((table) => !isInSnapshot(table));
    if (unspooled.some(({ ns }) => changed.some((object) => object.ns === ns))) return undefined;
    if (end && (await this.isTouched(contents, start, end))) return undefined;
    return { mode, start, end, contents };
  }

  private async begin({ tables }: Contents, sizes: Sizes): Promise<{ mode: LockMode; start: Bookmark }> {
    const { control, lock } = this;
    const spooled = requireSpoolable(tables, sizes);
    const mode = await lock.acquire(tables.map(({ ns }) => ns));
    try {
      if (mode === "none" && !this.request.isForComparing) await requireReplayable(control, tables);
      const start = await currentBookmark(control);
      if (mode === "none" && !start.byGtid) await untilCommitted(control, start.position);
      await this.readers.begin();
      await this.spool.fill(lock.connection, spooled);
      return { mode, start };
    } finally {
      // This fails if the session is gone, and the lock with it.
      if (mode !== "none") await lock.release();
    }
  }

  private async isTouched({ tables }: Contents, start: Bookmark, end: Bookmark): Promise<boolean> {
    const { ddl } = await new LogWatch(this.control, start.position).advance(end.position);
    return ddl.some((statement) => tables.some(({ ns }) => statement.mayTouch(...splitTableNamespace(ns))));
  }
}

export class MysqlData implements TableData {
  private readonly closers = new Set<() => Promise<void>>();
  private fetcher: MysqlConnection | undefined;

  /** A snapshot opens sessions of its own, and leaves `connection` as it is. */
  constructor(
    private readonly connection: MysqlConnection,
    private readonly context: SourceContext,
    private readonly leftovers: Leftovers,
  ) {}

  newest(): Promise<Bookmark> {
    return newest(this.connection);
  }

  async *fetch(ns: string, table: Table, keys: Row[]): AsyncGenerator<Row[]> {
    const { connection } = this;
    await untilCommitted(connection, (await currentBookmark(connection)).position);
    if (!this.fetcher?.isOpen) {
      this.fetcher = await connection.another();
      if (!connection.isOpen) await this.fetcher.close();
      await this.fetcher.query(`${READING}; SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED`);
    }
    yield* lookUp(this.fetcher, ns, table, keys);
  }

  async snapshot(request: SnapshotRequest): Promise<Snapshot> {
    const { reporter, scratchFolder } = this.context;
    const sessions: MysqlConnection[] = [];
    const spool = new Spool(scratchFolder);
    let noteClosed: (() => void) | undefined;
    const close = async (): Promise<void> => {
      this.closers.delete(close);
      spool.close();
      await Promise.all(sessions.map((session) => session.close()));
      noteClosed?.();
    };
    this.closers.add(close);
    try {
      await endOfLog(this.connection);
      await this.leftovers.end();
      while (sessions.length < request.readers + 2) sessions.push(await this.connection.another());
      noteClosed = await this.leftovers.track(sessions);
      // The source may have been closed meanwhile.
      if (!this.closers.has(close)) await close();
      const [control, locker, ...rest] = sessions as [MysqlConnection, MysqlConnection];
      const readers = new Readers(rest);
      await readers.prepare();
      const taking = new Taking(control, new SourceLock(locker, request.lock), readers, spool, request);
      for (let tries = 0; tries < TRIES; tries++) {
        const taken = await taking.attempt();
        if (!taken) continue;
        const { mode, start, end, contents } = taken;
        await locker.close();
        reporter.info(`Took a snapshot at ${start.position}, ${HOW[mode]} (--lock ${mode}).`);
        for (const warning of [...contents.warnings, ...(await checkLabels(control, contents.tables))])
          reporter.warn(warning);
        await warnOfHidden(control, contents, request.needsPrograms === true, reporter);
        const watch = new LogWatch(control, start.position);
        return new MysqlSnapshot({
          start: await withProof(control, start),
          end,
          contents,
          readers,
          spool,
          watch,
          close,
        });
      }
      const cause = `${this.connection.peer.title} ran DDL during each of ${TRIES} tries to take a snapshot.`;
      throw new TailraceError("transient", cause, "Pause the DDL for a moment.");
    } catch (error) {
      await close();
      throw error;
    }
  }

  /** Ends every snapshot, even one that is being taken. */
  async close(): Promise<void> {
    await Promise.all([...this.closers].map((close) => close()));
    await this.fetcher?.close();
  }
}
