import type { Origin } from "../change.js";
import type { Handover } from "../hand-over.js";
import type { Dependent, Effect, RowChange, SchemaChange, StatementChange } from "./change.js";
import type { Cell } from "./row.js";
import type { DatabaseDefinition, ProgramDefinition, TableDefinition } from "./source.js";
import type { Table } from "./table.js";

/** A source's namespace, or its database's name, as the target knows it. */
export type Naming = (ns: string) => string;

export interface RowWriteOptions {
  /**
   * Whether a table may lack rows, or hold later states of them. There, a whole row is written whatever is in its way,
   * a delete of a missing row is no misfit, and an update of a missing row is one only if its row is not whole.
   */
  isLoose(ns: string): boolean;
  /** The changes come from a repair, whose deletes have only a key. A row that they miss is no matter. */
  isRepair?: boolean;
}

/** A change that did not fit. Unless its table is loose, the pipeline commits none of the call's work. */
export interface RowMisfit {
  change: RowChange;
  reason: "missing" | "present" | "mismatch";
}

/** What a foreign key does to the rows of one table that point to certain parents. */
export interface Cascade {
  ns: string;
  table: Table;
  columns: readonly number[];
  /** The parents' values, none of them NULL. Text matches by the collation of `columns`. */
  values: Cell[][];
  /** The new values of `columns`. Without them the rows are deleted. */
  set: Cell[] | undefined;
  /** Columns whose old values are wanted for each row that it changes, because they cascade in turn. */
  returning: readonly number[];
  /** For a writer that `cascadesLater`: the foreign key itself, with all that it may cascade to in turn. */
  onward?: { dependent: Dependent; naming: Naming } | undefined;
}

/** Thrown where a target can come to equal a table only by a new copy. The pipeline commits none of the call's work. */
export class NeedsCopy extends Error {
  /** `ns` is the target's name. The message completes "The table is copied again, because…". */
  constructor(
    readonly ns: string,
    why: string,
  ) {
    super(why);
  }
}

/** What only a server of the source's own kind can do. */
export interface Replica {
  /** Runs it with its logged context, in the open transaction. Triggers fire. */
  execute(change: StatementChange, naming: Naming): Promise<void>;
  /** In place of `execute`, for one that `isTemporary`. A later statement that needs its tables throws `NeedsCopy`. */
  forgo(change: StatementChange): Promise<void>;
  /** Makes these databases, and leaves exactly these programs of all that `owns` is true of. They have source names. */
  install(
    databases: DatabaseDefinition[],
    programs: ProgramDefinition[],
    naming: Naming,
    owns: (targetNs: string) => boolean,
  ): Promise<void>;
  /** At a cutover: lets no table give out an `AUTO_INCREMENT` value below these. Gives those that would have. */
  raiseCounters(counters: ReadonlyMap<string, bigint>): Promise<string[]>;
  /** At a cutover: lets the programs that `owns` is true of work as they did in the source. It may be called again. */
  handOver(owns: (targetNs: string) => boolean): Promise<Handover>;
}

/** The side of a target that takes rows. Calls come one at a time, and `Target.commit` ends each group of them. */
export interface RowWriter {
  /**
   * What takes effect together with the state in `Target.commit`. DDL may take effect sooner.
   * - `transaction`: all that was written since the last commit, however much.
   * - `batch`: the same, but it must stay small, so a commit also comes inside a large transaction of the source.
   * - `none`: each call is durable by itself.
   */
  readonly atomicity: "transaction" | "batch" | "none";
  readonly replica?: Replica | undefined;
  /** It passes each `cascade` on to whoever holds the rows, who also takes the steps that follow from it. */
  readonly cascadesLater?: boolean;
  /** It owes its readers every change. So it takes an `ALTER` of unlogged values, where a new copy would leave some out. */
  readonly sendsEveryChange?: boolean | undefined;
  /** Whether it sets this table's rows whole, whatever it holds. What the log omits is then read from a live source. */
  takesWhole?(ns: string): boolean;
  /** Makes an empty table for a copy, in place of any that has the name. Indexes may wait for `finish`. */
  create(ns: string, definition: TableDefinition, origin: Origin, naming: Naming): Promise<void>;
  /** Comes once all tables of a copy are made, for each that is empty. This same writer's pipeline will `finish` it. */
  postponeIndexes?(ns: string, definition: TableDefinition): Promise<void>;
  /** Adds copied rows. With `mayExist`, a row whose key is taken is kept or overwritten. */
  load(ns: string, changes: RowChange[], mayExist: boolean): Promise<void>;
  /** The table's rows are all there. It may be called again. */
  finish(ns: string, definition: TableDefinition): Promise<void>;
  /** Of a table, if there is one. */
  drop(ns: string, origin: Origin): Promise<void>;
  /** Makes way for a new copy, in place of a `drop` for each of these. A target that only appends may start empty. */
  clear?(namespaces: string[], origin: Origin): Promise<void>;
  /** Has the effect of applying the changes in order. A table that the pipeline never made is made on first sight. */
  write(changes: RowChange[], options: RowWriteOptions): Promise<RowMisfit[]>;
  /** Gives the `returning` cells of the rows that it changed. A stream holds no rows to look up, and has none. */
  cascade?(cascade: Cascade): Promise<Cell[][]>;
  /**
   * Follows one statement of DDL. `effects` are those of its effects that concern the target, with the target's names;
   * a `dropDatabase` comes after a `drop` for each table in it that is ours. A commit comes just before the call. If
   * the next commit never came, the same call is made again, and must then change nothing more.
   */
  alter(change: SchemaChange, effects: Effect[], naming: Naming): Promise<void>;
}
