import { once } from "node:events";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import type { ChunkLimits } from "../../change/chunk.js";
import { messageOf, TailraceError } from "../../change/errors.js";
import type { LogMeter } from "../../change/window.js";
import { changesApplied, drain } from "../../monitor/drain.js";
import { Faults } from "../../monitor/faults.js";
import { History } from "../../monitor/history.js";
import { LaneWatch } from "../../monitor/lane-watch.js";
import { LogWatch } from "../../monitor/log-watch.js";
import { type CutoverResult, problemsOf, type Status, type TargetStatus } from "../../monitor/status.js";
import type { WebServer } from "../../monitor/web-server.js";
import { onBeats, toBeat } from "../../pipeline/beat.js";
import { runChain, type Stage } from "../../pipeline/chain.js";
import type { Gauges } from "../../pipeline/gauges.js";
import { pause } from "../../pipeline/pause.js";
import { PROGRESS_INTERVAL_MS, runPipeline } from "../../pipeline/pipeline.js";
import { initialProgress, type Progress } from "../../pipeline/progress.js";
import type { SourceConnector, TargetConnector } from "../adapters.js";
import type { Leases } from "../lease/leases.js";
import type { Relay } from "../relay/relayed.js";
import type { NoticeReporter } from "../reporter.js";
import type { CheckedSync } from "../validate.js";
import { CutoverRequest } from "./cutover-request.js";
import { ageOf, StatusFile, standing, storedStatus } from "./status-file.js";

const REPORT_MS = 1000;
const HEARTBEAT_MS = 5000;
const REQUEST_POLL_MS = 250;
/** The end of a run waits no longer than this for a source that may be the cause of it. */
const LAST_LOOK_MS = 1000;
const STARTING = { phase: "starting", problem: "is starting" } as const;

export interface Plan {
  source: SourceConnector;
  relay: Relay | undefined;
  main: Stage;
  /** With a shadow: the stage that writes it, and the shadow as the source of `main`. */
  feed: { stage: Stage; shadow: SourceConnector } | undefined;
}

/** One worker of a group, which stands for a single lane. */
export interface Work {
  address: string;
  batch: ChunkLimits;
  progress: Progress;
  openMeter(): Promise<LogMeter>;
  run(gauges: Gauges, signal: AbortSignal): Promise<void>;
}

function earlierStatus(folder: string, name: string): Status | undefined {
  try {
    const status = storedStatus(folder);
    return status?.name === name ? status : undefined;
  } catch {
    // It is only for showing, and is about to be replaced.
    return undefined;
  }
}

/** All that goes on around a sync: its status, its web server, a cutover, and holding after a failure. */
export class MonitoredRun {
  private readonly process: NonNullable<Status["process"]>;
  private readonly earlier: Status | undefined;
  private readonly file: StatusFile;
  private readonly request: CutoverRequest;
  private readonly faults = new Faults();
  private readonly history = new History();
  /** What the targets show until they have lanes. */
  private waiting: Pick<TargetStatus, "phase" | "problem"> = STARTING;
  private state: Status["state"] = "running";
  /** The targets first, as in `Progress`. */
  private lanes: LaneWatch[] = [];
  /** The source's first. */
  private logs: LogWatch[] = [];
  private relay: Relay | undefined;
  private draining: string | undefined;
  private cutover: CutoverResult | undefined;
  private server: WebServer | undefined;
  private endReports: (() => void) | undefined;

  /** The state folder is locked. */
  constructor(
    private readonly options: CheckedSync,
    private readonly connectors: TargetConnector[],
    private readonly reporter: NoticeReporter,
  ) {
    this.process = { host: hostname(), pid: process.pid, startedAt: new Date().toISOString() };
    this.earlier = earlierStatus(options.state, options.name);
    this.file = new StatusFile(options.state, reporter);
    this.request = new CutoverRequest(options.state);
  }

  async open(): Promise<void> {
    const { http } = this.options;
    this.request.discard();
    if (http !== undefined) {
      this.server = await (await import("../../monitor/site.js")).serveSite(http, () => this.status(), this.history);
      this.process.http = this.server.url;
      this.reporter.info(`The dashboard is at ${this.server.url}`);
    }
    await this.file.write(this.status());
    this.endReports = onBeats(REPORT_MS, () => {
      const status = this.status();
      if (this.server) this.history.add(status);
      this.file.offer(status);
    });
  }

  /** A standby counts as ready, or a rolling restart would never end the process that it waits for. */
  async standBy(leases: Leases): Promise<void> {
    await leases.standBy((isReached) => {
      this.waiting = { phase: "standby", problem: isReached ? undefined : "may be out of reach" };
    });
    this.waiting = STARTING;
  }

  /** Until a target has shown its checkpoint, the last run knows it best. */
  private withEarlier(target: TargetStatus, isKnown: boolean): TargetStatus {
    const { earlier } = this;
    const before = earlier?.targets.find((each) => each.target === target.target);
    if (isKnown || !earlier || !before) return target;
    const { position, server, asOf, lagSeconds, headroomSeconds, consistent, noun } = standing(before, ageOf(earlier));
    return { ...target, position, server, asOf, lagSeconds, headroomSeconds, consistent, noun };
  }

  private status(): Status {
    const { options, lanes, state, earlier, faults } = this;
    const movedAt = Math.max(...lanes.map((lane) => lane.movedAt));
    const targets = (
      lanes.length > 0
        ? lanes.map((lane) => this.withEarlier(lane.status(movedAt), lane.gauges.bookmark !== undefined))
        : this.connectors.map(({ label }) => this.withEarlier({ ...initialProgress(label), ...this.waiting }, false))
    ).map(
      (target): TargetStatus => (state === "running" ? target : { ...target, phase: "stopped", problem: undefined }),
    );
    const [source = earlier?.source && { address: earlier.source.address }, shadow] = this.logs.map((log) =>
      log.status(),
    );
    const hasGoneOn = lanes.some(({ facts, gauges }) => gauges.bookmark && (facts.upstream || !shadow));
    return {
      name: options.name,
      state,
      ready: state === "running" && problemsOf({ source, shadow, targets }).length === 0,
      updatedAt: new Date().toISOString(),
      ...{ process: this.process, source, shadow, relay: this.relay?.use },
      delaySeconds: options.delay && options.delay / 1000,
      targets,
      alteredValues: this.reporter.alteredValues,
      ...{ errors: faults.recent, lastError: faults.recent[0], draining: this.draining },
      cutover: this.cutover ?? (hasGoneOn ? undefined : earlier?.cutover),
    };
  }

  private watch(stage: Stage, source: SourceConnector, relay: Relay | undefined, upstream?: LaneWatch): LogWatch {
    const { batch, delay, selection } = stage.settings;
    const lanes = stage.lanes.map((endpoints) => {
      const delayMs = delay ?? upstream?.facts.delayMs ?? 0;
      const lane = new LaneWatch(endpoints.label, { reads: upstream ? "shadow" : "source", batch, delayMs, upstream });
      lane.gauges.onFault = (error) => this.faults.add(error, endpoints.label);
      if (this.server && source.isLive) lane.gauges.heartbeatMs = HEARTBEAT_MS;
      endpoints.gauges = lane.gauges;
      return lane;
    });
    return new LogWatch(
      {
        address: source.label ?? this.options.source.join(", "),
        openMeter: source.openMeter?.bind(source, selection),
        neededFrom: (bookmark) => relay?.beyond(bookmark) ?? bookmark,
        lanes,
      },
      this.reporter,
    );
  }

  private onProgress(all: Progress[]): void {
    const phases = (): string => this.lanes.map(({ progress }) => progress.phase).join();
    const before = phases();
    for (const [index, progress] of all.entries()) this.lanes[index]?.update(progress);
    if (phases() !== before) this.file.offer(this.status());
    this.options.onProgress?.(all.map((progress, index) => ({ ...progress, lagSeconds: this.lanes[index]?.lag })));
  }

  /** Once a cutover is agreed, gives the count of changes that the targets then had. */
  private async awaitCutover(signal: AbortSignal): Promise<number | undefined> {
    const { request, reporter } = this;
    const stages = this.logs.map(({ lanes }) => lanes);
    const tell = (awaited: string): void => {
      this.draining = awaited;
    };
    for (; !signal.aborted; await pause(toBeat(REQUEST_POLL_MS), signal)) {
      const { isOpen } = request;
      for (const log of this.logs) log.isUrgent = isOpen;
      if (!isOpen) continue;
      reporter.info("A cutover is asked for.");
      const isDrained = await drain(stages, { isWanted: () => request.isOpen, tell, signal });
      if (isDrained && request.take()) {
        tell("the targets are being handed over");
        return changesApplied(stages.at(-1) as LaneWatch[]);
      }
      this.draining = undefined;
      if (!signal.aborted) reporter.info("The cutover is called off.");
    }
    return undefined;
  }

  async replicate(plan: Plan): Promise<Progress[]> {
    const { options, reporter } = this;
    const { source, relay, main, feed } = plan;
    const first = this.watch(feed?.stage ?? main, source, relay);
    this.logs = feed ? [first, this.watch(main, feed.shadow, undefined, first.lanes[0])] : [first];
    this.lanes = this.logs.toReversed().flatMap(({ lanes }) => lanes);
    this.relay = relay;

    const ending = new AbortController();
    const signal = AbortSignal.any(options.signal ? [ending.signal, options.signal] : [ending.signal]);
    const observer = { reporter, signal, onProgress: (all: Progress[]) => this.onProgress(all) };
    const replicating = feed ? runChain(main, feed.stage, observer) : runPipeline(main.settings, main.lanes, observer);
    const both = [replicating, this.awaitCutover(signal)] as const;
    await Promise.allSettled(both.map((each) => each.finally(() => ending.abort())));
    const [progress, agreedAt] = await Promise.all(both);

    if (agreedAt !== undefined) {
      const lanes = (this.logs.at(-1) as LogWatch).lanes;
      const { handOver } = await import("./hand-over.js");
      this.cutover = await handOver({ options, source, main, reporter, late: changesApplied(lanes) - agreedAt });
      this.state = "cut over";
      reporter.info("The cutover is done.");
    } else if (!options.signal?.aborted) await briefly(this.logs.map((log) => log.lookLast()));
    return progress;
  }

  async work({ address, batch, progress, openMeter, run }: Work): Promise<void> {
    const lane = new LaneWatch(progress.target, { reads: "source", batch, delayMs: 0, upstream: undefined });
    lane.gauges.onFault = (error) => this.faults.add(error, progress.target);
    const log = new LogWatch(
      { address, openMeter, neededFrom: (at) => at, lanes: [lane], isShared: true },
      this.reporter,
    );
    [this.lanes, this.logs] = [[lane], [log]];
    const failure = new AbortController();
    const report = (): void => {
      try {
        this.onProgress([{ ...progress }]);
      } catch (error) {
        failure.abort(error);
      }
    };
    const { signal } = this.options;
    const endReports = onBeats(PROGRESS_INTERVAL_MS, report);
    await run(lane.gauges, AbortSignal.any(signal ? [failure.signal, signal] : [failure.signal])).finally(() => {
      endReports();
      report();
    });
    failure.signal.throwIfAborted();
    if (!signal?.aborted) await briefly([log.lookLast()]);
  }

  /** With `hold`, returns only at the signal. */
  async fail(error: unknown): Promise<void> {
    const { onError, signal = new AbortController().signal } = this.options;
    this.faults.add(error);
    this.draining = undefined;
    if (onError === "hold" && this.endReports && !signal.aborted) {
      this.state = "holding";
      const remedy = error instanceof TailraceError ? ` Next: ${error.remedy}` : "";
      this.reporter.warn(`The pipeline has stopped, and is held up until it is ended. ${messageOf(error)}${remedy}`);
      await Promise.all([this.file.write(this.status()), once(signal, "abort")]);
    }
    this.state = "failed";
  }

  async close(): Promise<void> {
    this.endReports?.();
    if (this.state === "running") this.state = "stopped";
    this.draining = undefined;
    await Promise.all([
      this.file.write(this.status()),
      this.server?.close(),
      briefly(this.logs.map((log) => log.close())),
    ]);
  }
}

function briefly(work: Promise<void>[]): Promise<unknown> {
  return Promise.race([Promise.all(work), sleep(LAST_LOOK_MS, undefined, { ref: false })]);
}
