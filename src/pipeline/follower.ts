import type { Origin } from "../change/change.js";
import type { Chunk } from "../change/chunk.js";
import { TailraceError } from "../change/errors.js";
import type { Bookmark } from "../change/position.js";
import { toBeat } from "./beat.js";
import { type Ledger, logRequest } from "./ledger.js";
import { BatchQueue, withoutFirst } from "./queue.js";
import { delayed, type Read } from "./time/delay.js";

/** How often the checkpoint moves while nothing selected changes. */
const QUIET_SAVE_MS = 1000;
/** How often a waiting lane looks for a request to stop. */
const POLL_MS = 250;
/** A source with nothing to send for this long, and no fault, has got over any outage. */
const IDLE_MS = 300_000;

export interface Goal {
  until: Bookmark | undefined;
  /** With `--once`: how far the log reached at the start. */
  end: Bookmark | undefined;
}

/** The log has ended; or the goal is reached or a stop is asked for; or something has to be copied first. */
export type Outcome = "drained" | "finished" | "copy";

/** Applies the log from the checkpoint, a batch at a time. */
export abstract class Follower<Session extends Ledger, Item extends { op: string; origin: Origin }> {
  protected isUnsaved = false;
  protected time = Date.now();
  private savedAt = 0;
  private heardAt = performance.now();

  /** With `savesParts`, a checkpoint also follows each batch inside a transaction of the source. */
  constructor(
    protected readonly session: Session,
    private readonly savesParts: boolean,
  ) {}

  /** A DDL change comes alone. */
  protected abstract applyChanges(first: Item, changes: Item[]): Promise<void>;
  /** Called after each batch that ends on a commit. An outcome ends the reading. */
  protected abstract betweenTransactions(): Promise<Outcome | undefined>;
  /** Whether a batch can be applied while these namespaces are copied, and be read again for them later. */
  protected abstract mayPass(batch: Chunk<Item>, without: ReadonlySet<string>): boolean;
  /** Whether a request is reason to end the reading. */
  protected abstract get takesRequests(): boolean;
  /** The batch's changes are applied, and its checkpoint is not yet saved. */
  protected beforeCheckpoint(_batch: Chunk<Item>): void {}

  private get isInTransaction(): boolean {
    return Boolean(this.session.checkpoint.applied);
  }

  protected async follow(until: Bookmark | undefined, read: Read<Item>): Promise<Outcome> {
    const { session } = this;
    const leaving = new AbortController();
    const request = logRequest(session.shared, session.bookmark, until);
    const limits = session.stops.narrow(request.limits);
    const signal = AbortSignal.any([request.signal, leaving.signal]);
    const chunks = withoutFirst(
      session.checkpoint.applied ?? 0,
      delayed(session, { ...request, limits, signal }, read),
    );
    const queue = new BatchQueue(session.stops.omissions.sift(chunks), limits);
    session.gauges.queue = queue;
    try {
      const outcome = await this.drain(queue);
      await this.saveInTurn();
      return outcome;
    } finally {
      leaving.abort();
      queue.close();
      session.gauges.queue = undefined;
    }
  }

  private async drain(queue: BatchQueue<Item>): Promise<Outcome> {
    const { session } = this;
    const { flow, isTaken: isOnDetour } = session.detour;
    const { signal } = session.shared;
    const { gauges } = session;
    while (!signal.aborted && !queue.isDrained) {
      if (!flow) session.progress.phase = isOnDetour || session.inOverlap ? "catching up" : "following";
      const batch = await queue.take(toBeat(POLL_MS)).catch((error) => this.saveAndThrow(error));
      // A commit of the copy must not come in the middle of a transaction, so a large one waits as well.
      if (flow && (flow.isOver || (batch && !(batch.bookmark && this.mayPass(batch, flow.without))))) return "copy";
      if (batch) await session.turns.run(() => gauges.writing(() => this.apply(batch, queue.wasFull)));
      if (this.isInTransaction) continue;
      const outcome = batch && !isOnDetour && (await this.betweenTransactions());
      if (performance.now() - this.heardAt >= IDLE_MS) session.onProgress();
      if (outcome) return outcome;
      if (this.takesRequests && !isOnDetour && session.requests.some(({ isListed }) => !isListed)) return "copy";
      const sinceSaved = performance.now() - this.savedAt;
      if (gauges.heartbeatMs && sinceSaved >= gauges.heartbeatMs && !isOnDetour) this.isUnsaved = true;
      if (sinceSaved >= QUIET_SAVE_MS) await this.saveInTurn();
    }
    return signal.aborted ? "finished" : "drained";
  }

  protected async saveQuietProgress(): Promise<void> {
    if (this.isUnsaved && !this.isInTransaction) await this.save();
  }

  private saveInTurn(): Promise<void> {
    const { turns, gauges } = this.session;
    return turns.run(() => gauges.writing(() => this.saveQuietProgress()));
  }

  private async saveAndThrow(error: unknown): Promise<never> {
    await this.saveInTurn();
    throw error;
  }

  protected async save(): Promise<void> {
    await this.session.save();
    this.isUnsaved = false;
    this.savedAt = performance.now();
  }

  private async apply(batch: Chunk<Item>, isInBacklog: boolean): Promise<void> {
    const { checkpoint, progress, gauges } = this.session;
    const { changes, bookmark } = batch;
    const [first] = changes;
    this.heardAt = performance.now();
    if (first) {
      gauges.reach(first.origin.time);
      if (!isInBacklog) await this.session.target.nearsEnd?.();
      await this.applyChanges(first, changes).catch((error) => {
        this.session.stops.blame(error, changes, !this.savesParts);
        // Of a batch of records, only the target can know which one failed.
        throw error instanceof TailraceError ? error.at({ position: first.origin.position }) : error;
      });
      // A reader begins by confirming the point that it starts from.
    } else if (bookmark === checkpoint.bookmark) return;

    if (bookmark) Object.assign(checkpoint, { bookmark, applied: undefined, asOf: batch.time ?? checkpoint.asOf });
    else checkpoint.applied = (checkpoint.applied ?? 0) + changes.length;
    this.beforeCheckpoint(batch);
    this.isUnsaved = true;
    if (first && (bookmark || this.savesParts)) await this.save();
    this.time = batch.time ?? this.time;
    if (!this.session.detour.rejoining) {
      progress.applied += changes.length;
      gauges.count(batch);
    }
    // Neither that confirmation nor an uncommitted part is progress: a fault that follows them would never time out.
    if (bookmark || this.savesParts) this.session.onProgress();
    if (this.session.source.data) progress.lagSeconds = Math.max(0, Date.now() - this.time) / 1000;
  }
}
