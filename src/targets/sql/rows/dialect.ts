import type { Cell } from "../../../change/rows/row.js";
import type { Column } from "../../../change/rows/table.js";
import type { Dialect, SqlColumn, SqlTable, Value } from "../dialect.js";

/** Where a column's cells go. */
export interface Place {
  column: Column;
  /** For a column of the key: how many bytes of it an index can take. Two cells must then never become one value. */
  keyBytes: number | undefined;
  /** Counts a cell that could not be held as it is. */
  altered(rule: string): void;
}

export type Converter = (cell: Exclude<Cell, null>) => Value;

export interface StoredColumn extends SqlColumn {
  readonly isKey: boolean;
}

/** What it takes to hold a MySQL table in another engine. A `table` that is text is quoted. */
export interface RowDialect extends Dialect {
  /** The most bytes that an entry of an index may have. */
  readonly maxIndexBytes: number;
  /** Whether a keyless table needs an index over all of its columns, for its rows to be found in bulk. */
  readonly indexesKeylessRows: boolean;
  /** Quoted. It depends on nothing but the name, and two names never give the same. */
  columnName(name: string): string;
  columnType(column: Column): string;
  /** Nothing, if every cell is written as it is. */
  converter(place: Place): Converter | undefined;
  /** Whether a stored value may stand for another cell than it seems to. */
  mayBeAltered(column: Column, value: Cell): boolean;
  /** With types spelled as by `columnType`. */
  columnsOf(name: string): Promise<StoredColumn[]>;
  /** The unquoted names of its indexes. */
  indexesOf(name: string): Promise<string[]>;
  dropIndex(name: string, index: string): Promise<void>;
  /** To a wider type. */
  retype(name: string, column: SqlColumn): Promise<void>;
  truncate(table: string): Promise<void>;
  /** After a load, so that the planner knows the table. */
  analyze(table: string): Promise<void>;
  /** Gives every row this value. */
  addColumn(table: string, column: SqlColumn, value: Value): Promise<void>;
  /** An expression for the bucket of a text, as `bucketsOf` describes it. */
  bucket(column: string): string;
  /** The `wanted` columns of each row that has one of the keys, which here need not be unique. Without keys, of all. */
  find(
    table: SqlTable,
    wanted: readonly number[],
    keys: Value[][] | undefined,
    isDistinct: boolean,
  ): Promise<Value[][]>;
}
