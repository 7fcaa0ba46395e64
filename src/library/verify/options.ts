import * as z from "zod/mini";
import { TailraceError } from "../../change/errors.js";
import type { Counts, NamespaceResult } from "../../verify/findings.js";
import type { VerifyProgress } from "../../verify/run.js";
import type { PipelineState } from "../../verify/watch.js";
import type { SyncOptions } from "../options.js";
import {
  type CheckedSync,
  callback,
  checkOptions,
  checkSyncOptions,
  count,
  duration,
  flag,
  text,
} from "../validate.js";

export type { Difference, NamespaceResult } from "../../verify/findings.js";
export type { VerifyProgress };

const SAMPLE_SIZE = 1000;

/**
 * It takes the options of the pipeline's `sync`, so that one config serves both, and heeds those that say what lands
 * where. `include`, `exclude` and `rename` are by default those in the pipeline's checkpoint.
 */
export interface VerifyOptions extends Omit<SyncOptions, "onProgress"> {
  /** The one to compare. It can be left out if `targets` has only one. */
  target?: string;
  /** Mend what differs, and compare those namespaces again. */
  repair?: boolean;
  /** Compare about so many records of each namespace from each side. `true` is 1000. */
  sample?: boolean | number;
  /** The most differences to list. All are counted. Default 100. */
  list?: number;
  /** How long to wait each time for a running pipeline that is behind. Default `5m`. */
  wait?: string;
  onProgress?: (progress: VerifyProgress) => void;
}

export interface Totals extends Counts {
  /** Differences of columns, options and indexes. */
  structure: number;
}

export interface VerifyResult extends Totals {
  /**
   * - `equal`: no difference was found. See `unsettled`, and each namespace's `unchecked`, for what was not judged.
   * - `repaired`: some were, and none is left.
   * - `undecided`: none was, but the pipeline is too far behind to judge the rest, or the signal cut the run short.
   */
  verdict: "equal" | "different" | "repaired" | "undecided";
  target: string;
  sampled: boolean;
  pipeline: { state: PipelineState; position?: string | undefined };
  namespaces: NamespaceResult[];
  /** After a repair: what still differs. */
  remaining?: Totals;
}

const ownSchema = z.object({
  source: z.optional(z.array(z.string())),
  target: z.optional(text),
  repair: z._default(flag, false),
  sample: z._default(z.union([z.boolean(), count(1_000_000)], { error: "a whole number from 1 to 1000000" }), false),
  list: z._default(count(100_000), 100),
  wait: z._default(duration, 5 * 60_000),
  onProgress: z.optional(callback),
});

export interface CheckedVerify {
  /** What `sync` would be given, as it was and checked. */
  given: SyncOptions;
  sync: CheckedSync;
  target: string;
  repair: boolean;
  sample: number | undefined;
  list: number;
  wait: number;
  onProgress: VerifyOptions["onProgress"];
}

export const THROUGH_SHADOW =
  "Give the shadow as the source. To compare the shadow itself, give it as the target, with --name NAME-shadow and no --config.";

/** The options of a pipeline with a shadow, as its second half has them. */
function fromShadow(options: SyncOptions): SyncOptions {
  if (options.shadow === undefined || String(options.source) !== options.shadow) return options;
  const ofSource = ["shadow", "until", "delay", "excludeTransaction", "lock", "relay", "schema", "serverId"];
  return Object.fromEntries(Object.entries(options).filter(([key]) => !ofSource.includes(key))) as SyncOptions;
}

export function checkVerifyOptions(options: VerifyOptions): CheckedVerify {
  const { target, repair, sample, list, wait, onProgress, ...rest } = options ?? {};
  const given = fromShadow(rest);
  const sync = checkSyncOptions(given);
  const own = checkOptions(ownSchema, { source: sync.source, target, repair, sample, list, wait, onProgress });
  const [chosen, other] = own.target === undefined ? sync.targets : [own.target];
  if (chosen === undefined || other !== undefined) {
    const cause =
      chosen === undefined ? "No target is given." : "The options name several targets, and verify compares one.";
    throw new TailraceError("usage", cause, "Give it after the source: tailrace verify SOURCE TARGET.");
  }
  if (sync.shadow !== undefined) {
    const cause = "With a shadow there are two pipelines, and the target's checkpoint is in the shadow's log.";
    throw new TailraceError("usage", cause, THROUGH_SHADOW);
  }
  if (own.repair && (sync.delay || sync.until)) {
    const cause = `A repair brings the target up to the present, and this pipeline has ${sync.delay ? "a delay" : "an until"}.`;
    throw new TailraceError("usage", cause, "If that is what you want, take that option out of the config.");
  }
  const size = own.sample === true ? SAMPLE_SIZE : own.sample || undefined;
  return { ...own, given, sync, target: chosen, sample: size, onProgress };
}
