import type { Chunk } from "../../change/chunk.js";
import type { Reporter } from "../../change/context.js";
import { TailraceError } from "../../change/errors.js";
import type { Bookmark } from "../../change/position.js";
import { NotRecorded, type Recorder } from "../../change/recording.js";
import type { TableLogRequest } from "../../change/rows/source.js";
import { applyStateChanges } from "../../change/target.js";
import { withoutFirst } from "../../pipeline/queue.js";
import { RelayEnds, type Shelf } from "../../relay/shelf.js";

export interface Relayable<Item> {
  readonly recorder: Recorder<TableLogRequest, Item>;
  read(request: TableLogRequest): AsyncIterable<Chunk<Item>>;
}

/**
 * One reading of the log: from the relay wherever that has it, and else from the source. Both give the same changes and
 * bookmarks, so it can change over at any of them.
 */
export class SwitchingRead<Item> {
  private after: Bookmark;
  private previous: Bookmark;
  private readonly history: Map<string, string>;
  /** How many changes after `after` have been given. */
  private given = 0;
  private hasBegun = false;
  /** The relay failed somewhere before this, so it is not tried again until then. */
  private failed: { manifest: unknown; end: Bookmark } | undefined;

  constructor(
    private readonly source: Relayable<Item>,
    private readonly shelf: Shelf,
    private readonly request: TableLogRequest,
    private readonly reporter: Reporter,
  ) {
    this.after = request.after;
    this.previous = request.after;
    this.history = new Map(request.history);
  }

  private get relayServes(): boolean {
    const { shelf, failed, after } = this;
    const isShunned =
      failed !== undefined && failed.manifest === shelf.writer.manifest && shelf.covers(failed.end, after);
    return !isShunned && shelf.serves(after, this.previous);
  }

  async *chunks(): AsyncGenerator<Chunk<Item>> {
    for (let isOver = false; !isOver && !this.request.signal.aborted; ) {
      const isRelayed = this.relayServes;
      try {
        isOver = yield* this.readFrom(isRelayed);
      } catch (error) {
        if (isRelayed && error instanceof NotRecorded) this.leaveRelay(error);
        // A target that stood still while the source was being read may find the relay gone on, and the source not.
        else if (isRelayed || !isLost(error) || !this.relayServes) throw error;
      }
    }
  }

  private leaveRelay(error: NotRecorded): void {
    const { manifest, end } = this.shelf.writer;
    if (error instanceof RelayEnds || !end) return;
    this.failed = { manifest, end: end.point };
    if (error.kind === "usage") this.reporter.warn(`${error.message} The source is read instead.`);
  }

  /** Tells whether the range is at its end. */
  private async *readFrom(isRelayed: boolean): AsyncGenerator<Chunk<Item>, boolean> {
    const { source, after, history } = this;
    const leaving = new AbortController();
    const signal = AbortSignal.any([this.request.signal, leaving.signal]);
    const request = { ...this.request, after, history: new Map(history), signal };
    const chunks = isRelayed ? source.recorder.replay(this.shelf.recording(), request) : source.read(request);
    try {
      for await (const chunk of withoutFirst(this.given, chunks)) {
        const { bookmark, changes } = chunk;
        // Each reader begins by confirming its start.
        if (bookmark === after && this.hasBegun) continue;
        this.hasBegun = true;
        if (bookmark === undefined) this.given += changes.length;
        else if (bookmark !== after) [this.previous, this.after, this.given] = [this.after, bookmark, 0];
        applyStateChanges(history, chunk.history);
        yield chunk;
        if (!isRelayed && bookmark && this.relayServes) return false;
      }
      return true;
    } finally {
      leaving.abort();
    }
  }
}

export const isLost = (error: unknown): boolean => error instanceof TailraceError && error.kind === "position-lost";
