import type { Reporter, SourceContext } from "../../change/context.js";
import type { Bookmark } from "../../change/position.js";
import type { TableChange } from "../../change/rows/change.js";
import type { TableLogRequest } from "../../change/rows/source.js";
import type { RawEntry } from "../../change/source.js";
import { payloadEvents } from "../../formats/binlog/compression.js";
import { type Event, EventType, eventTypeName } from "../../formats/binlog/event.js";
import { isHeartbeat, roleOf } from "./kinds.js";
import { failureAt, type Log, type PlacedEvent } from "./log.js";
import { toPosition } from "./position.js";
import { Progress } from "./progress.js";
import { fieldsOf, isSecret } from "./raw-fields.js";
import { Finish } from "./reach.js";
import { Shapes } from "./shapes.js";
import { Assembler, type Transaction } from "./transactions.js";
import { originOf, type Sink, Translator } from "./translate.js";

const PAGE_ENTRIES = 1000;
const SILENT: Reporter = { info() {}, warn() {}, altered() {} };

class EventEntry implements RawEntry<TableChange> {
  constructor(
    private readonly placed: PlacedEvent,
    private readonly event: Event,
    private readonly held: TableChange[],
    /** The last point between transactions, and how many events after it this one is. */
    public point: Bookmark,
    public passed: number,
  ) {}

  bookmark(): Bookmark {
    return { ...this.point, passed: this.passed };
  }

  json(): string {
    const { event, placed } = this;
    return JSON.stringify({
      position: toPosition(placed.file, placed.start),
      type: eventTypeName(event.type),
      time: new Date(event.timestamp * 1000).toISOString(),
      serverId: event.serverId,
      flags: event.flags,
      ...(isSecret(event) ? { withheld: "password" } : { ...fieldsOf(event), bytes: event.bytes.toString("base64") }),
    });
  }

  changes(): TableChange[] {
    return this.held;
  }
}

/** Reads a log an event at a time. A compressed transaction gives the events inside it. */
class RawReader implements Sink {
  readonly ready: EventEntry[] = [];
  readonly takesAll = true;
  private changes: TableChange[] = [];
  private readonly shapes: Shapes;
  private readonly translator: Translator;
  private readonly assembler: Assembler;
  private readonly progress: Progress;
  private readonly finish: Finish | undefined;
  private point: Bookmark;
  private passed = 0;
  private alreadyGiven: number;

  constructor(
    private readonly log: Log,
    private readonly request: TableLogRequest,
    context: SourceContext,
  ) {
    // Events show no columns, so nothing is amiss where those are unknown.
    this.shapes = new Shapes(log, request, { ...context, reporter: SILENT });
    this.translator = new Translator(this.shapes, request, context, this);
    this.assembler = new Assembler(context.scratchFolder, ({ type }) => roleOf(type) === "query");
    this.progress = new Progress(request.after, log.server);
    this.finish = request.until && new Finish(log, request.until);
    this.point = request.after;
    this.alreadyGiven = request.after.passed ?? 0;
  }

  add(change: TableChange): void {
    this.changes.push(change);
  }

  pass(): void {}

  async *read(): AsyncGenerator<EventEntry[]> {
    const { ready, request } = this;
    try {
      await this.shapes.open();
      for await (const { events, isEarlier = false, byGtid = false } of this.log.pages(request)) {
        if (!isEarlier && this.finish?.isReachedAt(request.after)) return;
        for (const placed of events) {
          try {
            if (!(yield* this.take(placed, isEarlier, byGtid))) return yield ready.splice(0);
          } catch (error) {
            throw failureAt(error, placed.file, placed.start);
          }
        }
        if (ready.length > 0) yield ready.splice(0);
        if (request.signal.aborted) return;
      }
    } catch (error) {
      if (request.signal.aborted) return;
      yield ready.splice(0);
      throw error;
    } finally {
      this.assembler.discard();
    }
  }

  /** Tells whether to go on. */
  private async *take(placed: PlacedEvent, isEarlier: boolean, byGtid: boolean): AsyncGenerator<EventEntry[], boolean> {
    const { assembler, progress, ready } = this;
    const isPayload = placed.event.type === EventType.transactionPayload;
    let entry: EventEntry | undefined;
    let last: Transaction | undefined;
    for (const event of isPayload ? payloadEvents(placed.event) : [placed.event]) {
      if (ready.length >= PAGE_ENTRIES) yield ready.splice(0);
      assembler.push(placed, event);
      const ended = assembler.ended.splice(0);
      last = ended.findLast(({ outcome }) => outcome !== "cut off");
      if (isEarlier && last?.outcome === "commit") this.shapes.learn(last);
      for (const { held } of ended) held.discard();
      if (!isEarlier && placed.start < placed.end) entry = await this.enter(placed, event, assembler.open ?? last);
      if (
        !isEarlier &&
        (assembler.open ?? last) &&
        !entry &&
        this.finish?.isBefore((assembler.open ?? last) as Transaction)
      )
        return false;
    }
    if (assembler.open) return true;
    if (last) progress.passTransaction(last, placed);
    else progress.pass(placed);
    progress.byGtid = byGtid;
    if (isEarlier) return true;
    if (last || placed.start < placed.end) [this.point, this.passed] = [progress.bookmark(), 0];
    if (entry) [entry.point, entry.passed] = [this.point, 0];
    return !this.finish?.isReached(progress, isHeartbeat(placed.event) && !byGtid);
  }

  private async enter(placed: PlacedEvent, event: Event, within: Transaction | undefined) {
    if (within && (this.finish?.isBefore(within) || within.time < (this.request.after.time ?? 0))) return undefined;
    const origin = within && originOf(within);
    for (let wait = origin && this.translator.take(event, origin); origin && wait; ) {
      await wait;
      wait = this.translator.take(event, origin);
    }
    const entry = new EventEntry(placed, event, this.changes, this.point, ++this.passed);
    this.changes = [];
    if (within && this.alreadyGiven > 0) this.alreadyGiven--;
    else this.ready.push(entry);
    return entry;
  }
}

export function readRawEntries(log: Log, request: TableLogRequest, context: SourceContext) {
  return new RawReader(log, request, context).read();
}
