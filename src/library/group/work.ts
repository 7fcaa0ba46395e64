import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { SharedLog } from "../../change/group.js";
import { Limiter } from "../../change/limiter.js";
import { Selection } from "../../change/selection.js";
import type { LogMeter } from "../../change/window.js";
import { readIfThere, replaceFile } from "../../drivers/small-file.js";
import type { Crew } from "../../pipeline/group/crew.js";
import { isAt } from "../../pipeline/group/lookout.js";
import { positionOf } from "../../pipeline/group/state.js";
import { Worker } from "../../pipeline/group/worker.js";
import { initialProgress } from "../../pipeline/progress.js";
import { connect } from "../../sources/kafka/source.js";
import { targetConnector } from "../adapters.js";
import { parseAddress } from "../address.js";
import { batchLimits } from "../batch-limits.js";
import { MonitoredRun } from "../monitor/monitored.js";
import type { SyncResult } from "../options.js";
import { NoticeReporter } from "../reporter.js";
import { lockStateFolder } from "../state-folder.js";
import { targetContext } from "../target-context.js";
import type { CheckedSync } from "../validate.js";
import { requireFitForGroup } from "./refusals.js";

/** With it, a restart takes its old place in the group. Without, the group waits for the old worker's time to run out. */
function workerId(folder: string): string {
  const path = join(folder, "worker");
  const id = readIfThere(path)?.trim() ?? "";
  if (/^[\w-]{1,100}$/.test(id)) return id;
  replaceFile(path, `${randomUUID()}\n`);
  return workerId(folder);
}

function meterOf(log: SharedLog): LogMeter {
  return {
    measure: async () => [],
    async end() {
      const ends = await log.ends();
      return { position: positionOf(ends), isReachedBy: (bookmark) => isAt(bookmark, ends) };
    },
    close: async () => log.close(),
  };
}

/** `sync` from Kafka: one worker of the group that writes this target under this name. */
export async function workInGroup(options: CheckedSync, targets: string[]): Promise<SyncResult> {
  requireFitForGroup(options, targets);
  const { name, state, timeout, schema, include, exclude, rename } = options;
  const [source, target] = [parseAddress(options.source[0] as string), targets[0] as string];
  const connector = targetConnector(target);
  const { label } = connector;
  const rules = { include, exclude, rename };
  const selections = { documents: new Selection(rules), tables: new Selection(rules, false, "tables") };
  const reporter = new NoticeReporter(options.onNotice);
  const context = targetContext(label, options, reporter);
  const unlock = lockStateFolder(state);
  const run = new MonitoredRun(options, [connector], reporter);
  try {
    await run.open();
    const crew: Omit<Crew, "gauges"> = {
      ...{ name, label, selections, reporter, once: options.once, retryFor: options.retryFor },
      worker: workerId(state),
      adopts: options.from !== undefined,
      batch: batchLimits(options),
      // SQLite has one writer, and waits for it by blocking the whole process.
      turns: new Limiter(parseAddress(target).scheme === "sqlite" ? 1 : Number.POSITIVE_INFINITY),
      progress: initialProgress(label),
      connectLog: () => connect(source, { reporter, timeout, schema, scratchFolder: state }),
      // A connector each time, since a target may take one for the run of a single pipeline.
      connectTarget: (pipeline, fence) => targetConnector(target).connect({ ...context, name: pipeline, fence }),
    };
    await run.work({
      address: source.label,
      batch: crew.batch,
      progress: crew.progress,
      openMeter: async () => meterOf(await crew.connectLog()),
      run: (gauges, signal) => new Worker({ ...crew, gauges }, signal).run(),
    });
    return { targets: [crew.progress], alteredValues: reporter.alteredValues };
  } catch (error) {
    await run.fail(error);
    throw error;
  } finally {
    await run.close();
    unlock();
  }
}
