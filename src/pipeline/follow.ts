import { type Change, type RecordChange, siteOf } from "../change/change.js";
import type { Chunk } from "../change/chunk.js";
import { TailraceError } from "../change/errors.js";
import type { Bookmark, Position } from "../change/position.js";
import { applyDdl } from "./ddl.js";
import { endOverlap, handleMisfits, rereadSuspects } from "./overlap.js";
import { BatchQueue, withoutFirst } from "./queue.js";
import { logRequest, type Session } from "./session.js";

/** How often the checkpoint moves while nothing selected changes. */
const QUIET_SAVE_MS = 1000;
/** How often a waiting lane looks for a request to stop. */
const POLL_MS = 250;

export interface Goal {
  until: Bookmark | undefined;
  /** With `--once`: how far the log reached at the start. */
  end: Position | undefined;
}

/** Applies the log from the checkpoint, a batch at a time. */
export class Follow {
  private isInTransaction: boolean;
  private isUnsaved = false;
  private savedAt = 0;
  private time = Date.now();

  constructor(
    private readonly session: Session,
    private readonly goal: Goal,
    private readonly onBatch: () => void,
  ) {
    this.isInTransaction = Boolean(session.checkpoint.applied);
  }

  /** Returns when the goal is reached, a stop is asked for, or something has to be copied first. */
  async run(): Promise<"finished" | "copy"> {
    const { session } = this;
    const leaving = new AbortController();
    const request = logRequest(session.shared, session.bookmark, this.goal.until);
    const chunks = session.source.read({ ...request, signal: AbortSignal.any([request.signal, leaving.signal]) });
    const queue = new BatchQueue(withoutFirst(session.checkpoint.applied ?? 0, chunks), request.limits);
    try {
      return await this.drain(queue);
    } finally {
      leaving.abort();
      queue.close();
    }
  }

  private async drain(queue: BatchQueue<Change>): Promise<"finished" | "copy"> {
    const { session } = this;
    const { signal } = session.shared;
    while (!signal.aborted && !queue.isDrained) {
      session.progress.phase = session.inOverlap ? "catching up" : "following";
      const batch = await queue.take(POLL_MS).catch((error) => this.saveAndThrow(error));
      if (batch) await this.apply(batch);
      if (this.isInTransaction) continue;
      if (batch && this.hasReached(session.checkpoint.overlapUntil)) await this.endOverlap();
      if (batch) this.onBatch();
      if (session.catalog.hasCopyWork) return "copy";
      if (batch && !session.inOverlap && this.hasReached(this.goal.end)) break;
      if (performance.now() - this.savedAt >= QUIET_SAVE_MS) await this.saveQuietProgress();
    }
    await this.saveQuietProgress();
    if (!signal.aborted && queue.isDrained && session.inOverlap) await this.endOverlapAtLogsEnd();
    return "finished";
  }

  private hasReached(position: Position | undefined): boolean {
    return position !== undefined && this.session.isWithin(position, this.session.bookmark.position);
  }

  private async endOverlap(position: Position = this.session.bookmark.position): Promise<void> {
    await endOverlap(this.session, { position, time: this.time });
    this.isUnsaved = false;
  }

  /** The overlap's end may lie between the last entry and the end of the range. */
  private async endOverlapAtLogsEnd(): Promise<void> {
    const { session } = this;
    const overlapUntil = session.checkpoint.overlapUntil as Position;
    const isCovered = this.goal.until ? session.isWithin(overlapUntil, this.goal.until.position) : !session.source.data;
    if (isCovered) await this.endOverlap(overlapUntil);
    if (!session.inOverlap) return;
    throw new TailraceError(
      "stopped",
      `Reading ended before ${session.checkpoint.overlapUntil}, and some documents in ${session.progress.target} may be ` +
        "as new as that, so it does not equal the source at any one position.",
      "Run again with a later --until, or with none.",
    );
  }

  private async saveQuietProgress(): Promise<void> {
    if (this.isUnsaved && !this.isInTransaction) await this.save();
  }

  private async saveAndThrow(error: unknown): Promise<never> {
    await this.saveQuietProgress();
    throw error;
  }

  private async save(): Promise<void> {
    await this.session.save();
    this.isUnsaved = false;
    this.savedAt = performance.now();
  }

  private async apply(batch: Chunk): Promise<void> {
    const { checkpoint, progress, target } = this.session;
    const { changes, bookmark } = batch;
    const [first] = changes;
    if (first) await this.applyChanges(first, changes);
    // A reader begins by confirming the point that it starts from.
    else if (bookmark === checkpoint.bookmark) return;

    this.isInTransaction = !bookmark;
    if (bookmark) Object.assign(checkpoint, { bookmark, applied: undefined });
    else if (!target.atomic) checkpoint.applied = (checkpoint.applied ?? 0) + changes.length;
    this.isUnsaved = true;
    if (first && (bookmark || !target.atomic)) await this.save();
    this.time = batch.time ?? this.time;
    progress.applied += changes.length;
    if (this.session.source.data) progress.lagSeconds = Math.max(0, Date.now() - this.time) / 1000;
  }

  private async applyChanges(first: Change, changes: Change[]): Promise<void> {
    try {
      if (first.op !== "ddl") return await this.write(changes as RecordChange[]);
      await this.saveQuietProgress();
      await applyDdl(this.session, first);
    } catch (error) {
      // Of a batch of records, only the target can know which one failed.
      const site = first.op === "ddl" ? siteOf(first) : { position: first.origin.position };
      throw error instanceof TailraceError ? error.at(site) : error;
    }
  }

  private async write(changes: RecordChange[]): Promise<void> {
    const { session } = this;
    const { catalog, suspects, source } = session;
    const reach = (changes.at(-1) as RecordChange).origin.position;
    const kept: RecordChange[] = [];
    for (const change of changes) {
      const tracked = catalog.get(change.ns) ?? (await session.trackExisting(change.ns, change.collectionId));
      if (tracked.isLost) continue;
      if (!suspects.isEmpty) suspects.clearBy(change);
      change.ns = tracked.target;
      kept.push(change);
    }
    await session.recordIntent(reach);
    const misfits = await session.target.write(kept, { overlap: session.inOverlap, countMisfits: !source.data });
    await handleMisfits(session, misfits, reach);
    if (suspects.isFull && source.data) await rereadSuspects(session, source.data);
  }
}
