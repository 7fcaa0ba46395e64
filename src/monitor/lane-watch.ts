import type { ChunkLimits } from "../change/chunk.js";
import { formatDuration } from "../change/units.js";
import type { LogEnd } from "../change/window.js";
import { Gauges } from "../pipeline/gauges.js";
import { initialProgress, type Progress } from "../pipeline/progress.js";
import type { TargetStatus, Traffic } from "./status.js";

/** With the heartbeat and the sampling before it, a stall shows within 30 seconds. */
export const STALL_MS = 20_000;
/** A log's end that was seen longer ago no longer says that nothing has been written since. */
const FRESH_MS = 5000;

/** The end of a log, and when it was asked for, in milliseconds since 1970. */
export interface Sighting {
  end: LogEnd;
  time: number;
}

export interface LaneFacts {
  reads: "source" | "shadow";
  batch: ChunkLimits;
  /** Its own, or that of the lane upstream. */
  delayMs: number;
  /** The lane that writes what this one reads. */
  upstream: LaneWatch | undefined;
}

export const since = (instant: number): string => formatDuration((performance.now() - instant) / 1000);
const isOverdue = (instant: number): boolean => performance.now() - instant > STALL_MS;

/** Works out one target's lag, headroom and health, from its lane's gauges and the sightings of its log's end. */
export class LaneWatch {
  readonly gauges = new Gauges();
  progress: Progress;
  /** The time of the newest sighting that the checkpoint has reached. */
  reachedAt = 0;
  movedAt = performance.now();
  headroom: { seconds: number; time: number } | undefined;
  private newest: Sighting | undefined;
  /** The oldest sighting that it has not. */
  private awaited: Sighting | undefined;
  private mark = "";

  constructor(
    label: string,
    readonly facts: LaneFacts,
  ) {
    this.progress = initialProgress(label);
  }

  sight(sighting: Sighting): void {
    this.newest = sighting;
    this.awaited ??= sighting;
    this.compare();
  }

  update(progress: Progress): void {
    this.progress = progress;
    const mark = `${progress.phase} ${this.gauges.bookmark?.position} ${progress.applied} ${progress.copied}`;
    if (mark !== this.mark) [this.mark, this.movedAt] = [mark, performance.now()];
    this.compare();
  }

  private compare(): void {
    const { gauges } = this;
    for (const sighting of [this.awaited, this.newest]) {
      if (!sighting || !gauges.bookmark || !sighting.end.isReachedBy(gauges.bookmark)) continue;
      gauges.reach(sighting.time);
      this.reachedAt = sighting.time;
      this.awaited = sighting === this.newest ? undefined : this.newest;
    }
    // On an idle source, no batch will come to show that a fault has passed.
    const isBack = this.progress.phase === "following" && !this.awaited && gauges.writingSince === undefined;
    if (isBack && gauges.failing && Date.now() - this.reachedAt < performance.now() - gauges.failing.last)
      gauges.failing = undefined;
  }

  /** In seconds. Where the log's end cannot be seen, it is the age of the last batch. */
  get lag(): number | undefined {
    const { newest, awaited, gauges, facts } = this;
    if (!gauges.bookmark) return undefined;
    const asOf = gauges.asOf ?? awaited?.time;
    if (!newest || asOf === undefined) return this.progress.lagSeconds;
    const now = Date.now();
    const own = !awaited && now - newest.time < FRESH_MS ? 0 : Math.max(0, now - asOf) / 1000;
    return Math.max(own, facts.upstream?.lag ?? 0);
  }

  /** The part of the lag that nobody asked for. */
  get arrears(): number {
    return (this.lag ?? 0) - this.facts.delayMs / 1000;
  }

  get headroomSeconds(): number | undefined {
    if (!this.headroom) return undefined;
    const stoodStill = Math.min((Date.now() - this.headroom.time) / 1000, Math.max(0, this.arrears));
    return Math.max(0, Math.round(this.headroom.seconds - stoodStill));
  }

  /** Lanes share their readers, so in a copy one may rightly wait while `anyMovedAt` is recent. */
  private problem(anyMovedAt: number): string | undefined {
    const { failing, writingSince } = this.gauges;
    const { phase } = this.progress;
    if (phase === "stopped") return undefined;
    if (failing) return `has been retrying for ${since(failing.since)}`;
    if (phase === "starting") return this.facts.upstream ? "waits for the shadow" : "is starting";
    if (writingSince !== undefined && isOverdue(writingSince))
      return `has been at one write for ${since(writingSince)}`;
    if (!isOverdue(phase === "copying" ? anyMovedAt : this.movedAt)) return undefined;
    if (phase === "indexing") return `has been building indexes for ${since(this.movedAt)}`;
    const { upstream, delayMs } = this.facts;
    const isDue = this.awaited && Date.now() - this.awaited.time > (upstream ? 0 : delayMs) + STALL_MS;
    return phase === "copying" || isDue ? `has got no further for ${since(this.movedAt)}` : undefined;
  }

  private traffic(): Traffic {
    const { operations, logBytes, copiedBytes, batches, retries, queue } = this.gauges;
    const { batch } = this.facts;
    const waiting = { operations: queue?.operations ?? 0, bytes: queue?.bytes ?? 0 };
    const use = Math.min(1, Math.max(waiting.operations / batch.operations, waiting.bytes / batch.bytes));
    return { operations: { ...operations }, logBytes, copiedBytes, batches, retries, queue: { ...waiting, use } };
  }

  status(anyMovedAt: number): TargetStatus {
    const { lag } = this;
    const { bookmark } = this.gauges;
    return {
      ...this.progress,
      reads: this.facts.reads,
      server: bookmark?.server,
      lagSeconds: lag,
      asOf: lag === undefined ? undefined : new Date(Date.now() - lag * 1000).toISOString(),
      headroomSeconds: this.headroomSeconds,
      problem: this.problem(anyMovedAt),
      traffic: this.traffic(),
    };
  }
}
