import type { DdlChange, RecordChange } from "./change.js";
import type { Deployment } from "./deployment.js";
import type { TailraceError } from "./errors.js";
import type { Findings } from "./findings.js";
import type { Handover } from "./hand-over.js";
import type { Delivery } from "./inspection.js";
import type { Reader } from "./readback.js";
import type { RowWriter } from "./rows/target.js";
import type { Page } from "./source.js";

/** A pipeline's stored state: named texts that only the pipeline reads. `null` removes one. */
export type StateChanges = ReadonlyMap<string, string | null>;

export function applyStateChanges(
  state: Map<string, string>,
  changes: Iterable<[string, string | null]> = [],
): Map<string, string> {
  for (const [key, value] of changes) {
    if (value === null) state.delete(key);
    else state.set(key, value);
  }
  return state;
}

/** Reads documents as the source has them now, by the target's name. A collection that is gone has none. */
export type LookUp = (ns: string, keys: Buffer[]) => AsyncIterable<Page>;

export interface WriteOptions {
  /** The target may already hold later states of these records, so patches may not fit and unique keys may clash. */
  overlap: boolean;
  /** Report every misfit, even one that a later change in the same call makes good. This may take longer. */
  countMisfits: boolean;
  /** For a target that sends an update with its whole document. Files have none to give. */
  lookUp?: LookUp | undefined;
}

/** Updates to one record that were left out, because they did not fit what the target holds. */
export interface Misfit {
  /** The first of them. */
  change: RecordChange;
  count: number;
  /** `partial`: the target takes whole records only, and the changes did not include one. */
  reason: "missing" | "mismatch" | "partial";
  /** Another record is in its way. In an overlap that may pass, and anywhere else this is thrown. */
  failure?: TailraceError;
}

export function requireNoFailure(misfits: Misfit[]): void {
  for (const { failure } of misfits) if (failure) throw failure;
}

/**
 * A connection to a target. After any failure it is closed, and a new one is made.
 * Calls come one at a time, except that a target which is not atomic gets several `load`s beside one `commit`.
 */
export interface Target {
  /**
   * Whether all that is done between two commits takes effect at the second, or not at all.
   * If not, each call may take effect by itself and is durable by the next commit, and after a crash the calls since the last commit are made again.
   */
  readonly atomic: boolean;
  /** An atomic target whose `alter` nonetheless takes effect at once, with all that came before it. */
  readonly ddlCommits?: boolean;
  /** An atomic target whose transactions must stay small, so a commit also comes inside a large one of the source. */
  readonly commitsParts?: boolean;
  /** `false` for a target that cannot give a namespace another name. The pipeline copies it again instead. */
  readonly renames?: boolean;
  /** It only sets and removes whole documents, one for each `keyText`, so the last state of one can stand for its history. */
  readonly onlySets?: boolean;
  /** Lets a pipeline refuse to write over its own source. */
  readonly deployment?: Deployment | undefined;
  /** For a source of tables, in place of `load`, `write`, `alter` and `settle`. It is asked for after `takeOver`. */
  rows?(): Promise<RowWriter>;
  /** Absent in a target that cannot be read back, and so cannot be verified. */
  readonly reader?: Reader | undefined;
  /** Says whether it can take all this. It writes nothing, and needs no `takeOver`. */
  examine?(delivery: Delivery, findings: Findings): Promise<void>;
  readState(): Promise<Map<string, string>>;
  /** One entry of other pipelines' state, for workers that share the target. The caller has taken none over. */
  peek?(pipelines: string[], key: string): Promise<(string | undefined)[]>;
  /** Ends whatever an earlier run of this pipeline left under way. It comes before any call that writes. */
  takeOver(): Promise<void>;
  list(database: string): Promise<{ ns: string; isView: boolean }[]>;
  holdsData(ns: string): Promise<boolean>;
  /** Makes way for a new copy by these drops. A target that only appends may start empty instead. */
  clear(drops: DdlChange[]): Promise<void>;
  /** Adds copied records to one namespace. A record that is already there may be kept or overwritten. */
  load(ns: string, changes: RecordChange[]): Promise<void>;
  /** Has the effect of applying the changes in order. */
  write(changes: RecordChange[], options: WriteOptions): Promise<Misfit[]>;
  /**
   * Making the last call again changes nothing more: what is to be created may exist, and what is to be dropped or
   * renamed may not. `dropDatabase` and `dropViews` come after a `drop` for each thing in them that is ours.
   */
  alter(change: DdlChange): Promise<void>;
  /** A hint that no backlog lies behind the next batch, so work that was put off for one can begin. */
  nearsEnd?: (() => Promise<void>) | undefined;
  /** The overlap is over, and the data is that of one position. Finishes what had to wait for this. */
  settle(): Promise<void>;
  /** At a cutover: puts in force what was held back while the source was in charge. It may be called again. */
  handOver?: (() => Promise<Handover>) | undefined;
  /** Stores all of the state changes or none, and only if no other process has taken the pipeline over. */
  commit(state: StateChanges): Promise<void>;
  /** May be called at any time; a call under way then fails. */
  close(): Promise<void>;
}
