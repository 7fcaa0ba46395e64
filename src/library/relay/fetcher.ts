import type { Reporter } from "../../change/context.js";
import { messageOf, TailraceError } from "../../change/errors.js";
import type { Bookmark } from "../../change/position.js";
import type { Mark } from "../../change/recording.js";
import type { Selection } from "../../change/selection.js";
import { formatDecimalBytes } from "../../change/units.js";
import { pause } from "../../pipeline/pause.js";
import { oldestOf } from "../../relay/needs.js";
import { isOfOtherSource, record } from "../../relay/record.js";
import type { Shelf } from "../../relay/shelf.js";
import type { RecordableSource } from "./recordable.js";

/** How long an empty relay waits to hear where its targets are. */
const ANSWER_MS = 2000;
const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 2000;
const GATHER_MS = 2;

export interface FetcherOptions {
  connect(): Promise<RecordableSource>;
  selection: Selection;
  reporter: Reporter;
  signal: AbortSignal;
  /** Where the source's log ended before any lane began. */
  begunAt: Bookmark;
}

/**
 * Fills a relay until the signal. No fault of its own stops the pipeline: a lane that finds the relay at an end reads
 * the source itself, and there meets any fault that matters.
 */
export class Fetcher {
  /** While the relay is full: how many bytes it must be down to for fetching to go on. */
  private resumesAt: number | undefined;
  private failures = 0;
  private isTold = false;
  /** What is on disk has been found to be of the source's history. */
  private isProved = false;

  constructor(
    private readonly shelf: Shelf,
    private readonly options: FetcherOptions,
  ) {}

  get isPaused(): boolean {
    return this.resumesAt !== undefined;
  }

  /** `first` is a connection that is already open. */
  async run(first: RecordableSource): Promise<void> {
    const { shelf } = this;
    const { signal, connect } = this.options;
    const timer = setTimeout(() => shelf.needsChanged.ring("late"), ANSWER_MS);
    while (!shelf.writer.end && !shelf.known && !signal.aborted) if (await shelf.needsChanged.next(signal)) break;
    clearTimeout(timer);
    let source: RecordableSource | undefined = first;
    do {
      try {
        source ??= await connect();
        await this.fill(source).finally(() => shelf.announce(false));
        await source.close();
        await this.untilRoom();
      } catch (error) {
        await source?.close().catch(() => {});
        if (!signal.aborted) await this.afterFault(error);
      }
      source = undefined;
    } while (!signal.aborted);
  }

  private async fill(source: RecordableSource): Promise<void> {
    const { shelf } = this;
    const { end } = shelf.writer;
    shelf.isForeign = isOfOtherSource(shelf.writer, source);
    if (!end) return this.fetch(source, this.fromNeeds() ?? (await this.fromEarliest(source)));
    if (shelf.isForeign || shelf.isOutrun) {
      const from = this.fromNeeds();
      if (from) return this.fetch(source, from);
      if (shelf.isForeign) throw new TailraceError("transient", "It holds another source's log.", "");
    }
    try {
      await this.fetch(source, end);
    } catch (error) {
      // The source has lost the relay's end, or never had it. It may yet have all that the targets need.
      const isLost = error instanceof TailraceError && (error.kind === "position-lost" || error.kind === "usage");
      const from = isLost && !this.isProved && this.fromNeeds();
      if (!from) throw error;
      await this.fetch(source, from);
    }
  }

  private fromNeeds(): Mark | undefined {
    const point = oldestOf(this.shelf.known ?? [], this.shelf.covers);
    if (point) this.shelf.guessesBefore = undefined;
    return point && { point };
  }

  /** A target that has not answered may be anywhere in the source's log. */
  private async fromEarliest(source: RecordableSource): Promise<Mark> {
    this.shelf.guessesBefore = this.options.begunAt;
    return { point: await source.locate({ kind: "earliest" }, "before") };
  }

  private fetch(source: RecordableSource, from: Mark): Promise<void> {
    const { shelf } = this;
    const { selection, signal, reporter } = this.options;
    const onFetched = (isIdle: boolean): boolean => {
      [this.failures, this.isProved, shelf.isForeign] = [0, true, false];
      shelf.announce(true, isIdle);
      shelf.trim();
      if (this.isTold && shelf.writer.bytes < shelf.limit / 2) {
        reporter.info("The relay is fetching again, and has room.");
        this.isTold = false;
      }
      if (!shelf.guessesBefore || !shelf.known) return true;
      shelf.guessesBefore = undefined;
      return !shelf.isOutrun;
    };
    const hasRoom = (bytes: number): boolean => this.hasRoom(bytes);
    return record(source, shelf.writer, { from, selection, signal, reporter, gatherMs: GATHER_MS, hasRoom, onFetched });
  }

  private hasRoom(bytes: number): boolean {
    const { shelf } = this;
    const { writer, limit } = shelf;
    if (writer.bytes + bytes > limit) shelf.trim();
    if (writer.bytes + bytes <= limit) return true;
    this.resumesAt = limit - bytes - writer.unlistedBytes;
    this.tell(
      `The relay is full, at ${formatDecimalBytes(limit)}, and has paused after ${writer.end?.point.position}. It goes on once ` +
        "the slowest target has caught up with some of it. Until then, only the source keeps the rest: raise --relay " +
        "if that may take longer than its log lasts.",
    );
    return false;
  }

  private async untilRoom(): Promise<void> {
    const { shelf } = this;
    const { signal } = this.options;
    for (shelf.trim(); shelf.writer.bytes > (this.resumesAt ?? Number.POSITIVE_INFINITY); shelf.trim()) {
      if (signal.aborted || shelf.isOutrun) break;
      await shelf.needsChanged.next(signal);
    }
    this.resumesAt = undefined;
  }

  private tell(message: string): void {
    if (!this.isTold) this.options.reporter.warn(message);
    this.isTold = true;
  }

  private async afterFault(error: unknown): Promise<void> {
    const isTransient = error instanceof TailraceError && error.kind === "transient";
    this.resumesAt = undefined;
    // A full relay that the source has moved on from is news, though the pause was told.
    if (!isTransient && this.failures === 0) this.isTold = false;
    if (!isTransient || this.failures > 3) this.tell(`The relay cannot fetch for now. ${messageOf(error)}`);
    await pause(Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** this.failures++), this.options.signal);
  }
}
