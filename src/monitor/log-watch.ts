import type { Reporter } from "../change/context.js";
import { messageOf, TailraceError } from "../change/errors.js";
import type { Bookmark, Position } from "../change/position.js";
import { expectedSeconds, headroomSeconds, heldSeconds, type LogMeasure, type LogMeter } from "../change/window.js";
import { toBeat } from "../pipeline/beat.js";
import { pause } from "../pipeline/pause.js";
import { HeadroomAlarm } from "./headroom-alarm.js";
import { type LaneWatch, STALL_MS, since } from "./lane-watch.js";
import type { LogStatus, SourceStatus } from "./status.js";

const SIGHTING_MS = 1000;
/** Asking is much of what an idle process does, so a log that stands still is asked only every few times. */
const SIGHTINGS_PASSED_AT_REST = 2;
/** How often the log is measured while a target is behind, and while none is. */
const BEHIND_MS = 2000;
const AT_EASE_MS = 15_000;
/** Where only a change stream can find the log's start, measuring is slow. It gets this share of the time at most. */
const MEASURING_SHARE = 0.05;
const REFUSED_MS = 60_000;

export interface WatchedLog {
  address: string;
  /** Files have none. */
  openMeter: (() => Promise<LogMeter>) | undefined;
  /** The point from which a target at this one needs the log. */
  neededFrom(bookmark: Bookmark): Bookmark;
  lanes: LaneWatch[];
  isShared?: boolean;
}

function shortest(measures: LogMeasure[]): LogStatus | undefined {
  const logs = measures.map((log) => {
    const { kind, shard, usedBytes, capacityBytes } = log;
    return {
      kind,
      shard,
      heldSeconds: heldSeconds(log),
      windowSeconds: expectedSeconds(log),
      usedBytes,
      capacityBytes,
    };
  });
  const length = ({ windowSeconds = Number.POSITIVE_INFINITY }: LogStatus): number => windowSeconds;
  return logs.find((log) => logs.every((other) => length(log) <= length(other)));
}

/** Looks at one log on a connection of its own, so it still sees while a lane is stuck. No fault here stops a lane. */
export class LogWatch {
  readonly lanes: LaneWatch[];
  /** Someone is waiting for the next sighting. */
  isUrgent = false;
  private readonly closing = new AbortController();
  private readonly alarm: HeadroomAlarm;
  private meter: Promise<LogMeter> | undefined;
  private looking: Promise<void> | undefined;
  private position: Position | undefined;
  private log: LogStatus | undefined;
  private answeredAt = performance.now();
  private measuredAt = Number.NEGATIVE_INFINITY;
  private measuringMs = 0;
  private measuredLanes = 0;
  private wasBehind = false;
  private toPass = 0;
  private isRefused = false;

  constructor(
    private readonly watched: WatchedLog,
    private readonly reporter: Reporter,
  ) {
    this.lanes = watched.lanes;
    this.alarm = new HeadroomAlarm(reporter);
    if (watched.openMeter) void this.run();
  }

  private get isBehind(): boolean {
    return this.lanes.some(({ arrears }) => arrears * 1000 > BEHIND_MS);
  }

  private async run(): Promise<void> {
    const { signal } = this.closing;
    while (!signal.aborted) {
      if (this.toPass-- <= 0 || this.isUrgent || this.lanes.some(({ lag }) => lag !== 0)) await this.look(false);
      await pause(toBeat(this.isRefused ? REFUSED_MS : SIGHTING_MS), signal);
    }
  }

  private look(mustMeasure: boolean): Promise<void> {
    this.looking ??= this.ask(mustMeasure)
      .catch((error) => this.afterFault(error))
      .finally(() => {
        this.looking = undefined;
      });
    return this.looking;
  }

  private async ask(mustMeasure: boolean): Promise<void> {
    if (this.closing.signal.aborted) return;
    this.meter ??= this.watched.openMeter?.();
    const meter = (await this.meter) as LogMeter;
    const time = Date.now();
    const end = await meter.end();
    this.toPass = end.position === this.position ? SIGHTINGS_PASSED_AT_REST : 0;
    [this.position, this.answeredAt, this.isRefused] = [end.position, performance.now(), false];
    for (const lane of this.lanes) lane.sight({ end, time });
    const placed = this.lanes.filter(({ gauges }) => gauges.bookmark);
    const wanted = this.wasBehind || this.isBehind ? BEHIND_MS : AT_EASE_MS;
    const interval = Math.max(wanted, Math.min(this.measuringMs / MEASURING_SHARE, 4 * AT_EASE_MS));
    if (mustMeasure || placed.length !== this.measuredLanes || performance.now() - this.measuredAt >= interval)
      await this.measure(meter, placed);
  }

  private async measure(meter: LogMeter, placed: LaneWatch[]): Promise<void> {
    [this.measuredAt, this.measuredLanes, this.wasBehind] = [performance.now(), placed.length, this.isBehind];
    // Taken first: a later checkpoint may lie in a file that the measure does not list.
    const points = placed.map(({ gauges }) => this.watched.neededFrom(gauges.bookmark as Bookmark));
    const measures = await meter.measure(points);
    this.measuringMs = performance.now() - this.measuredAt;
    this.log = shortest(measures);
    for (const [index, lane] of placed.entries()) {
      const seconds = headroomSeconds(measures, points[index] as Bookmark);
      lane.headroom = seconds === undefined ? undefined : { seconds, time: Date.now() };
      if (this.log) this.alarm.judge(lane, this.log);
    }
  }

  private afterFault(error: unknown): void {
    void this.disconnect();
    if (this.closing.signal.aborted || (error instanceof TailraceError && error.kind === "transient")) return;
    this.isRefused = true;
    // Where the lanes are refused too, their error says it better.
    if (this.lanes.some(({ progress }) => progress.phase === "following"))
      this.reporter.warn(`Lag and headroom are not being measured. ${messageOf(error)}`);
  }

  private async disconnect(): Promise<void> {
    const { meter } = this;
    this.meter = undefined;
    await meter?.then((open) => open.close()).catch(() => {});
  }

  /** For the figures that a finished run leaves behind. */
  async lookLast(): Promise<void> {
    if (!this.watched.openMeter) return;
    await this.looking;
    await this.look(true);
  }

  status(): SourceStatus {
    const { watched, position, log, answeredAt } = this;
    const isSilent = watched.openMeter && !this.isRefused && performance.now() - answeredAt > STALL_MS;
    const problem = isSilent ? `has not answered for ${since(answeredAt)}` : undefined;
    return {
      address: watched.address,
      isFiles: !watched.openMeter || undefined,
      isShared: watched.isShared,
      position,
      log,
      problem,
    };
  }

  close(): Promise<void> {
    this.closing.abort();
    return this.disconnect();
  }
}
