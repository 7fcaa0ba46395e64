import { setMaxListeners } from "node:events";
import type { Reporter } from "../change/context.js";
import { Limiter } from "../change/limiter.js";
import { onBeats } from "./beat.js";
import { type Endpoints, Lane } from "./lane.js";
import type { Progress } from "./progress.js";
import type { Settings } from "./settings.js";
import { Throttle } from "./throttle.js";

export const PROGRESS_INTERVAL_MS = 250;

export interface Observer {
  reporter: Reporter;
  signal: AbortSignal | undefined;
  onProgress: ((targets: Progress[]) => void) | undefined;
}

/** Runs a lane for each target. The first to fail stops the others cleanly, and its error is thrown. */
export async function runPipeline(settings: Settings, targets: Endpoints[], observer: Observer): Promise<Progress[]> {
  const failure = new AbortController();
  const signal = AbortSignal.any(observer.signal ? [failure.signal, observer.signal] : [failure.signal]);
  setMaxListeners(0, signal);
  const readers = new Limiter(settings.readers);
  const shared = { settings, reporter: observer.reporter, readers, throttle: new Throttle(settings.maxRate), signal };
  const lanes = targets.map((endpoints) => new Lane(shared, endpoints));
  const snapshot = (): Progress[] =>
    lanes.map(({ progress }, index) => ({ ...progress, rejected: targets[index]?.rejects?.count ?? 0 }));
  const report = (): void => {
    try {
      observer.onProgress?.(snapshot());
    } catch (error) {
      failure.abort(error);
    }
  };
  for (const { ousted } of targets) ousted?.addEventListener("abort", () => failure.abort(ousted.reason));
  const endReports = onBeats(PROGRESS_INTERVAL_MS, report);
  await Promise.all(lanes.map((lane) => lane.run().catch((error) => failure.abort(error))));
  endReports();
  report();
  failure.signal.throwIfAborted();
  return snapshot();
}
