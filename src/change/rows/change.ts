import type { Origin } from "../change.js";
import type { Cell, Row } from "./row.js";
import type { Statement } from "./statement.js";
import type { ReferentialAction, Table } from "./table.js";

/** A foreign key that changes its own table's rows when the parent's change. The log omits those rows. */
export interface Dependent {
  /** The child, by its name in the source. */
  readonly ns: string;
  readonly table: Table;
  readonly columns: readonly number[];
  /** Places in the parent's `Table.columns`. */
  readonly parentColumns: readonly number[];
  readonly onDelete: ReferentialAction;
  readonly onUpdate: ReferentialAction;
  /** A generated column is worked out from one of `columns`, and so changes with it. */
  readonly feedsGenerated?: true;
  /** The child's own. This may lead in a circle. */
  readonly dependents: readonly Dependent[];
}

export interface RowChange {
  readonly kind: "row";
  readonly op: "insert" | "update" | "delete";
  /** The pipeline replaces the source's name with the target's. */
  ns: string;
  readonly origin: Origin;
  readonly table: Table;
  /** For `update` and `delete`. It has at least the key, or in a keyless table every column. */
  readonly before?: Row | undefined;
  /** For `insert` and `update`. What an update leaves out stays; what an insert leaves out has its default. */
  readonly after?: Row | undefined;
  /**
   * The foreign keys that this may have cascaded through to a selected table, unlogged. None if the server logs what
   * it cascades, or had the checks off. The pipeline leaves them only on changes that a replica is to cascade itself.
   */
  dependents?: readonly Dependent[] | undefined;
  /** For a binlog: how far after `origin`'s position its event begins, and which of that event's rows it is, from 0. */
  readonly eventOffset?: number;
  readonly eventRow?: number;
}

/** A write that is logged as SQL. */
export interface StatementChange {
  readonly kind: "statement";
  readonly op: "statement";
  /** The first table that it writes, else its default database. */
  ns: string;
  readonly origin: Origin;
  readonly statement: Statement;
  /** Tables, by their names in the source, as far as the known views, triggers and functions show. */
  readonly writes: readonly string[];
  readonly reads: readonly string[];
  /** Known functions that it calls and triggers that it fires. The log does not hold their writes. */
  readonly functions: readonly string[];
  readonly triggers: readonly string[];
  /** It surely changes temporary tables only, so only a replica needs it. */
  readonly isTemporary?: boolean;
}

/** Where a column's values come from after an `ALTER`. */
export type ColumnOrigin =
  /** An old column, by its place, with every cell unchanged. The name may differ, and the type may be wider. */
  | { kept: number }
  /** A new column, with this in every old row. */
  | { filled: Cell }
  /** The server worked values out, and did not log them. */
  | { computed: true };

export type ProgramKind = "view" | "function" | "procedure" | "trigger" | "event" | "package" | "sequence";

/**
 * One thing that DDL does. A `table` is absent where the shape is not known. So is `databaseCollation`, which is that of
 * the source's database for `ns`, after the statement.
 */
export type Effect =
  /** `like` is the table whose definition it takes. */
  | { action: "create"; ns: string; table: Table | undefined; like?: string; databaseCollation?: string }
  /** `movesRows`: rows came or went unlogged, as when a partition is dropped or exchanged. */
  | {
      action: "alter";
      ns: string;
      before: Table | undefined;
      table: Table | undefined;
      columns: ColumnOrigin[];
      movesRows: boolean;
      databaseCollation?: string;
    }
  /** The new name is free. */
  | { action: "rename"; ns: string; to: string; isView: boolean }
  | { action: "drop" | "truncate"; ns: string }
  /** The `ns` of these is a database's name. */
  | { action: "createDatabase" | "alterDatabase" | "dropDatabase"; ns: string; databaseCollation?: string }
  /** A trigger is selected with the table that it is `on`, and a view by its name. Others go with their database. */
  | {
      action: "defineProgram" | "dropProgram";
      ns: string;
      program: ProgramKind;
      on?: string;
      databaseCollation?: string;
    }
  /** Could not be parsed. It can be shown, and stops a pipeline. */
  | { action: "unknown"; ns: string; reason: string };

export interface SchemaChange {
  readonly kind: "schema";
  readonly op: "ddl";
  /** That of the first effect. */
  ns: string;
  readonly origin: Origin;
  readonly statement: Statement;
  /** In the order in which they happen. Selected or not: the change is read if any of them is selected. */
  readonly effects: readonly Effect[];
  /** The statement also fills the table that it creates, and those rows are not logged. It names what they come from. */
  readonly fillsFrom?: readonly string[] | undefined;
}

/** A change in a source of tables. An origin's position is where its transaction begins. */
export type TableChange = RowChange | StatementChange | SchemaChange;
