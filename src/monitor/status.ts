import type { FailureKind } from "../change/errors.js";
import type { Handover, Uncopied } from "../change/hand-over.js";
import type { Position } from "../change/position.js";
import type { SelectionRules } from "../change/selection.js";
import type { Progress } from "../pipeline/progress.js";

// Times are ISO times. What is not known is left out, and a limit that does not exist is `Infinity`: `null` in JSON.

export interface Fault {
  time: string;
  /** How often it came in a row. */
  count: number;
  kind: FailureKind;
  message: string;
  remedy?: string | undefined;
  target?: string | undefined;
  position?: Position | undefined;
  ns?: string | undefined;
  key?: string | undefined;
}

/** Of a cluster, the shard whose window is the shortest. */
export interface LogStatus {
  kind: "oplog" | "binlog";
  shard?: string | undefined;
  /** How much history it holds now, and how long a write that is made now can be expected to stay. */
  heldSeconds?: number | undefined;
  windowSeconds?: number | undefined;
  usedBytes?: number | undefined;
  capacityBytes?: number | undefined;
}

export interface SourceStatus {
  address: string;
  /** It is files, which have no lag and no window. */
  isFiles?: boolean | undefined;
  /** It is Kafka, which a group of workers share. A position is then the sum of all offsets. */
  isShared?: boolean | undefined;
  /** Where its log ends. */
  position?: Position | undefined;
  log?: LogStatus | undefined;
  problem?: string | undefined;
}

export interface Traffic {
  operations: Record<string, number>;
  logBytes: number;
  copiedBytes: number;
  batches: number;
  retries: number;
  /** `use` is from 0 to 1, by the limit that is nearer. */
  queue: { operations: number; bytes: number; use: number };
}

export interface TargetStatus extends Progress {
  /** With a shadow, that is the one target which reads the source, and the others read it. */
  reads?: "source" | "shadow" | undefined;
  /** For a binlog: the server whose files `position` speaks of. */
  server?: string | undefined;
  /** The target has all that the source committed before this. `lagSeconds` is how long ago that is. */
  asOf?: string | undefined;
  /** How much longer the checkpoint could stand still before the log drops it. */
  headroomSeconds?: number | undefined;
  problem?: string | undefined;
  traffic?: Traffic | undefined;
}

export interface HandedOver extends Handover {
  target: string;
  /** Of the source: the target has all before it. */
  position: Position | undefined;
  /** Of the target's own log: the `--from` of a sync in the other direction. */
  reverseFrom?: Position | undefined;
}

export interface CutoverResult {
  time: string;
  source: string;
  /** What was replicated. A sync in the other direction must not take more. */
  selection?: SelectionRules | undefined;
  targets: HandedOver[];
  neverCopied: Uncopied[];
}

export interface Status {
  name: string;
  /**
   * - `holding`: it has failed, and stays up because of `onError: "hold"`.
   * - `unresponsive`: its process is there, and has ceased to report.
   * - `dead`: its process ended without a word, as by SIGKILL.
   * - `unknown`: a target does not tell whether anything writes to it.
   */
  state: "running" | "holding" | "unresponsive" | "stopped" | "failed" | "dead" | "cut over" | "unknown";
  /** It runs, and neither the source nor a target is stalled or failing. */
  ready: boolean;
  updatedAt: string;
  process?: { host: string; pid: number; startedAt: string; http?: string | undefined } | undefined;
  source?: SourceStatus | undefined;
  shadow?: SourceStatus | undefined;
  relay?: { bytes: number; limit: number; paused: boolean; position: Position | undefined } | undefined;
  delaySeconds?: number | undefined;
  targets: TargetStatus[];
  alteredValues?: number | undefined;
  /** Of this run, newest first. */
  errors: Fault[];
  lastError?: Fault | undefined;
  /** While a cutover is asked for: what it waits for. */
  draining?: string | undefined;
  cutover?: CutoverResult | undefined;
}

/** Why it is not ready, a sentence for each cause. */
export function problemsOf({ source, shadow, targets }: Pick<Status, "source" | "shadow" | "targets">): string[] {
  const sources = [source, shadow].map((each) => each?.problem && `${each.address} ${each.problem}.`);
  const lanes = targets.map(({ target, problem }) => problem && `${target} ${problem}.`);
  return [...sources, ...lanes].filter((problem): problem is string => Boolean(problem));
}
