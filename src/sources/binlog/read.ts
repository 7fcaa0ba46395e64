import { type Chunk, ChunkBuilder, type Commit } from "../../change/chunk.js";
import type { SourceContext } from "../../change/context.js";
import { TailraceError } from "../../change/errors.js";
import type { Bookmark } from "../../change/position.js";
import type { TableChange } from "../../change/rows/change.js";
import type { TableLogRequest } from "../../change/rows/source.js";
import { counted } from "../../change/units.js";
import { type Event, EventType, eventTypeName } from "../../formats/binlog/event.js";
import { parseIncident } from "../../formats/binlog/events/control.js";
import { TableMaps } from "../../formats/binlog/rows/table-map.js";
import { isHeartbeat, isRestart } from "./kinds.js";
import { failureAt, type Log, type PlacedEvent } from "./log.js";
import { PreparedTransactions } from "./prepared.js";
import { Progress } from "./progress.js";
import { Finish } from "./reach.js";
import { Shapes } from "./shapes.js";
import { Assembler, type Transaction } from "./transactions.js";
import { type Pause, Translator } from "./translate.js";

function unreadable(event: Event): TailraceError {
  if (event.type !== EventType.incident) {
    return new TailraceError(
      "stopped",
      `The log has an event of ${eventTypeName(event.type)}, which Tailrace does not know, and which may hold changes.`,
      "Upgrade Tailrace, or copy again with --resync.",
    );
  }
  const { message } = parseIncident(event);
  return new TailraceError(
    "stopped",
    `The source logged an incident${message && ` (${JSON.stringify(message)})`}: it made changes that its log lacks.`,
    "Find the cause in its error log, then copy again with --resync.",
  );
}

/** Turns events into chunks of committed changes. It is its own `Commit`: the last one that it has passed. */
class ChangeReader implements Commit {
  time = Date.now();
  private readonly chunks: ChunkBuilder<TableChange>;
  private readonly progress: Progress;
  private readonly finish: Finish | undefined;
  private readonly shapes: Shapes;
  private readonly translator: Translator;
  private readonly assembler: Assembler;
  private readonly prepared: PreparedTransactions;
  /** What has changed in the schema history from the last bookmark up to the last commit. */
  private history = new Map<string, string | null>();
  private readonly histories = new WeakMap<Bookmark, Map<string, string | null>>();
  private isEarlier = false;
  private isIdle = false;
  private isFinished = false;

  constructor(
    private readonly log: Log,
    private readonly request: TableLogRequest,
    private readonly context: SourceContext,
  ) {
    this.chunks = new ChunkBuilder(request.limits);
    this.progress = new Progress(request.after, log.server);
    this.finish = request.until && new Finish(log, request.until);
    this.shapes = new Shapes(log, request, context);
    const maps = new TableMaps();
    this.translator = new Translator(this.shapes, request, context, this.chunks, new TableMaps(maps));
    this.assembler = new Assembler(context.scratchFolder, this.shapes.newFilter(maps));
    this.prepared = new PreparedTransactions(log, request, context, () => this.shapes.newFilter());
  }

  bookmark(): Bookmark {
    const bookmark = this.progress.bookmark();
    if (this.history.size > 0) this.histories.set(bookmark, this.history);
    this.history = new Map();
    return bookmark;
  }

  async *read(): AsyncGenerator<Chunk<TableChange>> {
    const { chunks, progress, request } = this;
    let hasBegun = false;
    try {
      await this.shapes.open();
      for await (const { events, isEarlier = false, byGtid = false } of this.log.pages(request)) {
        this.isEarlier = isEarlier;
        if (!hasBegun && !isEarlier) {
          hasBegun = true;
          yield { changes: [], bytes: 0, bookmark: request.after };
          if (this.finish?.isReachedAt(request.after)) return;
          if (progress.last && !this.assembler.open) this.commit();
        }
        const pauses = this.take(events, byGtid);
        for (const pause of pauses) {
          if (pause) await pause.catch((error) => pauses.throw(error));
          yield* this.ready();
          if (request.signal.aborted) return;
        }
        chunks.flush();
        yield* this.ready();
        if (this.isFinished || request.signal.aborted) break;
      }
      if (!request.signal.aborted) this.warnOfUndecided();
    } catch (error) {
      if (request.signal.aborted) return;
      chunks.flush();
      yield* this.ready();
      throw error;
    } finally {
      this.assembler.discard();
      this.prepared.discard();
    }
  }

  private ready(): Chunk<TableChange>[] {
    const ready = this.chunks.ready.splice(0);
    for (const chunk of ready) {
      const history = chunk.bookmark && this.histories.get(chunk.bookmark);
      if (history) chunk.history = history;
    }
    return ready;
  }

  /** Pauses whenever chunks are ready, or something must be waited for. A promise for each event would cost too much. */
  private *take(events: PlacedEvent[], byGtid: boolean): Generator<Pause> {
    const { assembler, progress } = this;
    for (const placed of events) {
      try {
        assembler.push(placed);
      } catch (error) {
        throw failureAt(error, placed.file, placed.start);
      }
      let isPassed = false;
      for (let ended = assembler.ended.shift(); ended; ended = assembler.ended.shift()) {
        this.isFinished = !this.isEarlier && Boolean(this.finish?.isBefore(ended));
        if (this.isFinished) return ended.held.discard();
        yield* this.settle(ended);
        if (ended.outcome === "cut off") continue;
        progress.passTransaction(ended, placed);
        this.time = ended.time;
        isPassed = true;
      }
      if (assembler.open) continue;
      if (isRestart(placed)) this.shapes.forgetSessions();
      const wasIdle = this.isIdle;
      this.isIdle = isHeartbeat(placed.event) && !byGtid;
      if (this.isIdle) this.time = Date.now();
      const hasMoved = isPassed || progress.pass(placed) || this.isIdle !== wasIdle;
      progress.byGtid = byGtid;
      if (this.isEarlier) continue;
      if (hasMoved) this.commit();
      this.isFinished = Boolean(this.finish?.isReached(progress, this.isIdle));
      if (this.isFinished) return;
      if (this.chunks.ready.length > 0) yield;
    }
  }

  private commit(): void {
    for (const [key, value] of this.shapes.takeChanges()) this.history.set(key, value ?? null);
    this.chunks.commit(this);
  }

  private *settle(transaction: Transaction): Generator<Pause> {
    const { outcome, xid } = transaction;
    if (outcome === "prepare") return this.prepared.hold(transaction);
    let work = outcome.startsWith("xa") ? this.prepared.take(xid) : transaction;
    try {
      if (this.isEarlier || transaction.time < (this.request.after.time ?? 0)) {
        // A stored history has the DDL before its checkpoint already.
        const isKnown = this.isEarlier && this.request.history.size > 0;
        if (outcome === "commit" && !isKnown) this.shapes.learn(transaction);
      } else if (outcome === "unreadable") throw unreadable(transaction.obstacle as Event);
      else if (outcome === "cut off") this.warnOfCut(transaction);
      else if (outcome !== "xa rollback") {
        if (!work) {
          yield this.prepared.lookBack(transaction, this.progress.prepared.get(xid)).then((found) => {
            work = found;
          });
        }
        if (work) yield* this.translator.replay(work, transaction);
      }
    } catch (error) {
      throw failureAt(error, transaction.file, transaction.start);
    } finally {
      work?.held.discard();
    }
  }

  private warnOfCut({ position, hasWork }: Transaction): void {
    if (hasWork) this.context.reporter.warn(`Left out the transaction at ${position}: the log does not hold its end.`);
  }

  private warnOfUndecided(): void {
    if (this.assembler.open && !this.isFinished) this.warnOfCut(this.assembler.open);
    if (this.prepared.count === 0 || (this.request.purpose === "apply" && this.log.server !== undefined)) return;
    const open = counted(this.prepared.count, "XA transaction");
    this.context.reporter.warn(`Left out ${open} that had not committed where reading ended.`);
  }
}

export function readChunks(log: Log, request: TableLogRequest, context: SourceContext) {
  return new ChangeReader(log, request, context).read();
}
