import type { Reporter } from "../change/context.js";
import { TailraceError } from "../change/errors.js";
import { type Holding, Selection, warnOfUnusedIncludes } from "../change/selection.js";
import { counted } from "../change/units.js";
import type { Endpoints } from "../pipeline/lane.js";
import type { Settings } from "../pipeline/settings.js";
import { isKafka, type SourceConnector, sourceConnector, type TargetConnector, targetConnector } from "./adapters.js";
import { withPreflight } from "./check/preflight.js";
import { Leases, type Tenure } from "./lease/leases.js";
import { MonitoredRun } from "./monitor/monitored.js";
import { requireSelected, selectsAnything } from "./nothing-selected.js";
import type { SyncOptions, SyncResult } from "./options.js";
import type { Relay } from "./relay/relayed.js";
import { NoticeReporter } from "./reporter.js";
import { stageOf } from "./stage.js";
import { lockStateFolder } from "./state-folder.js";
import { StopFiles } from "./stop-file.js";
import { type CheckedSync, checkSyncOptions } from "./validate.js";

const DEFAULT_TARGET = "sqlite:tailrace.db";

export function targetsOf({ targets }: Pick<CheckedSync, "targets">): TargetConnector[] {
  const connectors = (targets.length > 0 ? targets : [DEFAULT_TARGET]).map(targetConnector);
  const twice = connectors.find(({ place }, index) => connectors.findIndex((other) => other.place === place) < index);
  if (twice) throw new TailraceError("usage", `The target ${twice.label} is given twice.`, "Give each target once.");
  return connectors;
}

export async function shaped(
  targets: TargetConnector[],
  { shapes, hashKey, name }: Pick<CheckedSync, "shapes" | "hashKey" | "name">,
  holds: Holding,
  reporter: Reporter,
): Promise<TargetConnector[]> {
  if (shapes === undefined) return targets;
  const { withShapes } = await import("./shapes/targets.js");
  return withShapes(targets, { shapes, hashKey, name, holds, reporter });
}

export function requireSoundStart(
  { from, overlapUntil, resync, retryRejects }: CheckedSync,
  source: SourceConnector,
): void {
  if (retryRejects && !source.isLive)
    throw new TailraceError("usage", "--retry-rejects reads records again, and files cannot.", "Give the live source.");
  if (!source.isLive) return;
  if (overlapUntil && !from) {
    throw new TailraceError(
      "usage",
      "--overlap-until has no meaning without --from.",
      "Add --from, with where the backup began.",
    );
  }
  if (from && resync)
    throw new TailraceError("usage", "--resync copies again, and --from skips the copy.", "Give one of them.");
}

/**
 * Copies the source into each target, then follows its log. It returns when the signal stops it, at the end of files,
 * or as `once` or `until` say. A failure is a `TailraceError`, and calling again goes on from each target's checkpoint.
 */
export function sync(options: SyncOptions): Promise<SyncResult> {
  return syncThrough(options);
}

/** For a command that stands in for another tool, and keeps to its ways where they differ. */
export async function syncThrough(
  options: SyncOptions,
  adapt?: (endpoints: Endpoints) => Endpoints,
  { tenure = "holds", ...overrides }: Partial<Settings> & { tenure?: Tenure } = {},
): Promise<SyncResult> {
  const checked = checkSyncOptions(options);
  if (checked.source.some(isKafka)) {
    const { workInGroup } = await import("./group/work.js");
    return workInGroup(checked, checked.targets.length > 0 ? checked.targets : [DEFAULT_TARGET]);
  }
  const { include, exclude, rename, timeout, state, schema, serverId, signal } = checked;
  const rules = { include, exclude, rename };
  const reporter = new NoticeReporter(checked.onNotice);
  const targets = targetsOf(checked);
  const unlock = lockStateFolder(state);
  let source: SourceConnector | undefined;
  let relay: Relay | undefined;
  const leases = new Leases(checked, reporter, tenure);
  const run = new MonitoredRun(checked, targets, reporter);
  try {
    await run.open();
    const sourceContext = {
      reporter,
      timeout,
      scratchFolder: state,
      schema,
      serverId,
      read: checked.read,
      follows: !checked.once,
    };
    source = await sourceConnector(checked.source, sourceContext);
    const selection = new Selection(rules, false, source.holds);
    requireSoundStart(checked, source);
    // Found out first, or the checkpoint would pass everything under a misspelled pattern.
    if (
      !source.isLive &&
      !source.grows &&
      include.length > 0 &&
      !(await selectsAnything(await source.connect(), selection))
    )
      requireSelected(selection);
    const asShaped = await shaped(targets, checked, source.holds, reporter);
    const checkedFirst = adapt ? asShaped : withPreflight(asShaped, source, targets, checked);
    const connectors = checkedFirst.map((connector) => leases.guard(connector, checked.name));
    const shadow =
      checked.shadow === undefined
        ? undefined
        : await (await import("./shadow/shadow.js")).openShadow(source, checked, sourceContext);
    if (shadow) shadow.target = leases.guard(shadow.target, shadow.into.name);
    if (checked.standby) {
      // A wrong source must show now, and not at the takeover.
      if (source.isLive) await (await source.connect()).close();
      await run.standBy(leases);
    }
    if (checked.relay !== undefined)
      relay = await (await import("./relay/relayed.js")).openRelay(source, checked, sourceContext);
    new StopFiles(state).stops.clear();
    const direct = { source, relay, reporter, adapt: adapt ?? ((endpoints: Endpoints) => endpoints) };
    const main = shadow
      ? stageOf({ ...direct, source: shadow.source, relay: undefined }, connectors, shadow.from, { selection })
      : stageOf(direct, connectors, checked, { selection, ...overrides });
    const feed = shadow && {
      stage: stageOf(direct, [shadow.target], shadow.into, { selection: shadow.selection }),
      shadow: shadow.source,
    };
    const progress = await run.replicate({ source, relay, main, feed });
    if (selection.sawAny && !signal?.aborted) warnOfUnusedIncludes(selection, reporter);
    for (const { target, unmatchedUpdates } of progress.filter((lane) => lane.unmatchedUpdates > 0)) {
      reporter.warn(
        `${counted(unmatchedUpdates, "update")} did not reach ${target}: the files never showed the records that they ` +
          "change. To have those, restore a backup from before the files into the target first.",
      );
    }
    return { targets: progress, alteredValues: reporter.alteredValues };
  } catch (error) {
    await leases.close();
    await run.fail(error);
    throw error;
  } finally {
    await Promise.all([leases.close(), run.close()]);
    await relay?.close();
    source?.release();
    unlock();
  }
}
