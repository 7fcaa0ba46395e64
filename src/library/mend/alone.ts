import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { TailraceError } from "../../change/errors.js";
import { intercepted } from "../../change/intercepted.js";
import { applyStateChanges, type StateChanges, type Target } from "../../change/target.js";
import type { Endpoints } from "../../pipeline/lane.js";
import type { Inbox, Mending, Repair, Request } from "../../pipeline/mending/port.js";
import type { Checkpoint } from "../../pipeline/state.js";
import type { SyncOptions } from "../options.js";
import { syncThrough } from "../sync.js";

/** The options that say how to reach the two sides and what the records look like. The others are a sync's own. */
const KEPT = [
  ...["source", "targets", "name", "include", "exclude", "rename", "shapes", "hashKey", "schema", "read", "lock"],
  ...["serverId", "readers", "writers", "maxRate", "batchOps", "batchBytes", "timeout", "onReject", "relay"],
  ...["excludeTransaction", "signal", "onNotice"],
];
/** Someone is waiting. */
const RETRY_FOR = "1m";

interface PipelineChecks {
  isAttended(): boolean;
  /** With another state folder. Solr in mongo-connector's layout keeps its checkpoint in the pipeline's own. */
  findsCheckpoint(state: string): Promise<boolean>;
}

/** A sync has started meanwhile, and is the one to ask. */
export class Attended extends TailraceError {
  constructor() {
    super("stopped", "A sync has started on this target.", "Run the command again.");
  }
}

/** Keeps the pipeline's state in memory, so that a target with no checkpoint is left with none. */
function forgetful(target: Target, state: Map<string, string>): Target {
  return intercepted(target, async (method, call, [changes]) => {
    if (method === "readState") return call().then(() => new Map(state));
    if (method !== "commit") return call();
    await target.commit(new Map());
    applyStateChanges(state, changes as StateChanges);
    return undefined;
  });
}

/**
 * Runs the pipeline for as long as the work takes, so that each record is written in the log's order. Without a
 * checkpoint it begins now, and for these namespaces only.
 */
export async function mendAlone(
  options: SyncOptions,
  checkpoint: Checkpoint | undefined,
  work: Repair[],
  { isAttended, findsCheckpoint }: PipelineChecks,
): Promise<void> {
  const requests: Request[] = [{ work, answer: () => requests.pop() }];
  const inbox: Inbox = { pending: () => [...requests], close: () => {} };
  const memory = new Map<string, string>();
  const adapt = ({ mending, connectTarget, ...endpoints }: Endpoints): Endpoints => ({
    ...endpoints,
    stopFile: checkpoint && endpoints.stopFile,
    mending: { ...(mending as Mending), runner: undefined, openInbox: () => inbox },
    connectTarget: async () => {
      const target = intercepted(await connectTarget(), (method, call) =>
        method === "takeOver" && isAttended() ? Promise.reject(new Attended()) : call(),
      );
      return checkpoint ? target : forgetful(target, memory);
    },
  });
  const scratch = mkdtempSync(join(tmpdir(), "tailrace-repair-"));
  const start = checkpoint?.selection ?? { from: "now", include: work.map(({ ns }) => ns), relay: undefined };
  try {
    // The pipeline's own folder is left free, so that its sync can start at any moment, unless its files are needed.
    const needsFiles =
      checkpoint && (options.relay !== undefined || options.onReject === "record" || !(await findsCheckpoint(scratch)));
    const kept = Object.fromEntries(Object.entries(options).filter(([key]) => KEPT.includes(key)));
    const own = { state: needsFiles ? options.state : scratch, once: true, onDrift: "repair", retryFor: RETRY_FOR };
    await syncThrough({ ...kept, ...start, ...own } as SyncOptions, adapt, { tenure: "yields" });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
