import { TailraceError } from "../../change/errors.js";
import { readStop, STOP_KEY, type Stop } from "../../change/skips.js";
import type { Fault, Status, TargetStatus } from "../../monitor/status.js";
import { initialProgress } from "../../pipeline/progress.js";
import { Catalog, type Checkpoint, readCheckpoint } from "../../pipeline/state.js";
import { groupInTarget } from "../group/status.js";
import { withHeldState } from "../held-state.js";
import type { SyncOptions } from "../options.js";
import { checkSyncOptions } from "../validate.js";
import { readStatus } from "./status-file.js";

export interface StatusOptions extends Pick<SyncOptions, "state" | "name" | "timeout" | "onNotice"> {
  /** Work from what this target holds, and not from the state folder. */
  target?: string;
}

function phaseOf(checkpoint: Checkpoint, catalog: Catalog): TargetStatus["phase"] {
  if (checkpoint.preparing || checkpoint.copying || catalog.hasCopyWork) return "copying";
  const { overlapUntil, looseUntil, ahead, wanted } = checkpoint;
  return overlapUntil || looseUntil || ahead || wanted ? "catching up" : "following";
}

function asStored(label: string, checkpoint: Checkpoint, catalog: Catalog, hasFailed: boolean): TargetStatus {
  const { bookmark, asOf, holds, applied, cutOver } = checkpoint;
  const copies = catalog.all().flatMap(([, { copy }]) => copy ?? []);
  const phase = phaseOf(checkpoint, catalog);
  return {
    ...initialProgress(label),
    phase: cutOver || hasFailed ? "stopped" : phase,
    position: bookmark?.position,
    server: bookmark?.server,
    consistent: phase === "following" && !applied,
    noun: holds === "tables" ? "row" : "document",
    copied: copies.reduce((sum, { copied }) => sum + copied, 0),
    toCopy: copies.reduce((sum, { copied, estimated }) => sum + Math.max(copied, estimated), 0),
    asOf: asOf === undefined ? undefined : new Date(asOf).toISOString(),
    lagSeconds: asOf === undefined || cutOver ? undefined : Math.max(0, Date.now() - asOf) / 1000,
  };
}

function asFault({ committed, cause, position, ns, key }: Stop, target: string): Fault {
  const remedy = "Mend the cause and run sync again, or pass over the transaction with `tailrace skip`.";
  return { time: committed, count: 1, kind: "stopped", message: cause, remedy, target, position, ns, key };
}

function statusInTarget(stored: Map<string, string>, label: string, name: string): Status {
  const checkpoint = readCheckpoint(stored, label);
  if (!checkpoint) {
    const cause = `${label} holds no checkpoint under the name "${name}".`;
    throw new TailraceError("usage", cause, "Check the address, and give the --name that sync has.");
  }
  const stop = stored.get(STOP_KEY);
  const errors = stop ? [asFault(readStop(stop, label), label)] : [];
  return {
    name,
    state: checkpoint.cutOver ? "cut over" : stop ? "failed" : "unknown",
    ready: false,
    updatedAt: checkpoint.cutOver ?? new Date().toISOString(),
    targets: [asStored(label, checkpoint, new Catalog(stored), stop !== undefined)],
    errors,
    lastError: errors[0],
  };
}

/** How a pipeline is doing, whether it runs or not. It changes nothing. */
export async function status({ target, ...options }: StatusOptions = {}): Promise<Status> {
  // These options mean what they do for `sync`, which alone needs a source.
  const checked = checkSyncOptions({ ...options, source: "-" });
  if (target === undefined)
    return readStatus(checked.state, "Give the pipeline's --state, or the address of one of its targets.");
  const { name } = checked;
  return withHeldState(target, checked, async (stored, label, connection) => {
    const ofGroup = stored.size === 0 && (await groupInTarget(connection, label, name));
    if (!ofGroup) return statusInTarget(stored, label, name);
    return {
      name,
      state: "unknown",
      ready: false,
      updatedAt: new Date().toISOString(),
      targets: [ofGroup],
      errors: [],
    };
  });
}
