import type { Reporter } from "../../change/context.js";
import type { Deployment } from "../../change/deployment.js";
import type { Findings } from "../../change/findings.js";
import type { Delivery } from "../../change/inspection.js";
import type { Readback } from "../../change/readback.js";
import type { Cell, Row } from "../../change/rows/row.js";
import type { TableDefinition } from "../../change/rows/source.js";
import type { RowWriter } from "../../change/rows/target.js";
import type { JsonLimits } from "../../formats/bson/limited-json.js";
import type { Tables } from "./tables.js";

/** What a dialect binds or spells for one cell. */
export type Value = Cell;

export interface SqlColumn {
  /** Quoted. */
  readonly name: string;
  /** The engine's own type, without constraints. */
  readonly type: string;
}

export interface SqlTable {
  /** Quoted and qualified. */
  readonly name: string;
  readonly columns: readonly SqlColumn[];
  /** Places in `columns`. */
  readonly key: readonly number[];
}

/**
 * Set-based statements, in the open transaction. No list is empty, none names a key twice, and any may be too long for
 * one statement. `columns` are places in the table's. What "misses" gives are places in the list that was passed.
 */
export interface Bulk {
  /** For each key, the text of these columns, or nothing if there is no such row. */
  select(table: SqlTable, columns: readonly number[], keys: Value[][]): Promise<((string | null)[] | undefined)[]>;
  /** The fastest way to add rows whose keys are known to be free. */
  append(table: SqlTable, columns: readonly number[], rows: Iterable<Value[]>): Promise<void>;
  /** Misses the rows whose keys are taken. If there are any, the others may or may not have been added. */
  insert(table: SqlTable, columns: readonly number[], rows: Value[][]): Promise<number[]>;
  /** Adds or overwrites. `columns` has all of the key. */
  upsert(table: SqlTable, columns: readonly number[], rows: Value[][]): Promise<void>;
  /** The same, where a key is seldom taken and there is a faster way for that. It may go through the rows twice. */
  load?(table: SqlTable, columns: readonly number[], rows: Iterable<Value[]>): Promise<void>;
  /** Each row is an `_id`, and JSON whose fields are set in its `doc`. Misses those where that is not a stored object. */
  setFields?(table: SqlTable, rows: Value[][]): Promise<number[]>;
  /** Each row is the new values of `columns`, and then its key. Misses the rows that are not there. */
  update(table: SqlTable, columns: readonly number[], rows: Value[][]): Promise<number[]>;
  /** Misses the keys that are not there. Unless `isChecked`, it need not look for those. */
  delete(table: SqlTable, keys: Value[][], isChecked: boolean): Promise<number[]>;
  /** From a keyless table, so many exact copies of each whole row. NULL matches NULL. Misses those with too few. */
  deleteCopies(table: SqlTable, rows: Value[][], counts: number[]): Promise<number[]>;
}

/** A `name` here is what `_tailrace_tables` stores. Only the dialect looks inside it. */
export interface TableNames {
  /** A name that the engine allows for the namespace, with the suffix (`~2`, or none) at its end. */
  propose(ns: string, suffix: string): { name: string; isAltered: boolean };
  quoteTable(name: string): string;
  /** The spelling of whatever stands in the way of this name. It is asked for each batch, so a server's may be cached. */
  taken(name: string): Promise<string | undefined>;
  /** Makes its database or schema too. `body` goes between the brackets. */
  createTable(name: string, body: string): Promise<void>;
  dropTable(name: string): Promise<void>;
  /** The new name is free, unless it differs from the old by case alone. */
  renameTable(from: string, to: string): Promise<void>;
}

export interface DocumentStyle {
  /** It passes over an update that only turns 3 into 3.0, so a document that is mended is removed first. */
  readonly keepsEqualNumbers?: boolean;
  /** Of `_id`, which compares byte for byte. */
  readonly idType: string;
  readonly docType: string;
  /** The longest `_id` that an index takes, in bytes. A longer one is cut, and ends in its hash. */
  readonly maxIdBytes: number;
  /** Goes before `PRIMARY KEY`. */
  keyName?(): string;
  /** Absent where `doc` is text, kept as it is. */
  readonly limits?: JsonLimits;
}

/** One connection to a SQL engine, and how things are said to it. Its errors are `TailraceError`s. */
export interface Dialect extends Bulk, TableNames {
  /** For messages: the engine's name, and the target's address. */
  readonly engine: string;
  readonly label: string;
  readonly deployment?: Deployment | undefined;
  /** Whether DDL commits the open transaction. What follows it must then be in a new one, without a `begin`. */
  readonly ddlCommits: boolean;
  readonly documents: DocumentStyle;
  /** Text columns: `pipeline`, `key` (together the key) and `value`. */
  readonly stateTable: SqlTable;
  /** Text columns: `ns` (the key) and `name`. */
  readonly namesTable: SqlTable;
  /** Ends a `SELECT` that must see the newest commit, and hold its rows until ours. */
  readonly forUpdate: string;
  /** Each `?` stands for one of `values`, if there are any. Every column that it gives must be text. */
  query(sql: string, values?: string[]): Promise<string[][]>;
  hasStateTable(): Promise<boolean>;
  /**
   * Ends the pipeline's earlier sessions, and makes the two tables above. A process whose session was ended in this way
   * must fail with `takenOver`: after a transient error it would take the pipeline back. `owner` is about to be stored.
   */
  prepare(owner: string): Promise<void>;
  /** Begins a transaction unless one is open. */
  begin(): Promise<void>;
  commit(): Promise<void>;
  /** Ends a transaction that has only read, where reading begins one. */
  endRead?(): Promise<void>;
  /** Whole rows, in pages of bounded size: those with these keys, or else all. It holds nothing once it has ended. */
  read(table: SqlTable, keys: Value[][] | undefined, limit?: number): AsyncIterable<Value[][]>;
  readRows(tables: Tables, ns: string, definition: TableDefinition): Promise<Readback<Row>>;
  rows?(tables: Tables, reporter: Reporter): Promise<RowWriter>;
  examine?(delivery: Delivery, findings: Findings): Promise<void>;
  close(): Promise<void>;
}
