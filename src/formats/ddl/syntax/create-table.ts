import { splitTableNamespace } from "../../../change/rows/table.js";
import { type ColumnSyntax, parseColumn } from "./column.js";
import { type KeySyntax, parseConstraint, seesConstraint } from "./keys.js";
import { acceptTableOption, type TableOptions } from "./options.js";
import type { Reader } from "./reader.js";
import { type Scan, scanReferences } from "./references.js";

export interface TableSyntax {
  columns: ColumnSyntax[];
  /** In the order in which they were written, with those of the columns. */
  keys: KeySyntax[];
  options: TableOptions;
  /** The offset from which options may stand. */
  optionsStart?: number;
  like?: string;
  /** There, `like` is a temporary table. */
  isLikeTemporary?: boolean;
  select?: Scan;
  /** Its rows follow as row events, in the transaction that this begins. */
  startsTransaction?: boolean;
  /** Its bytes, if it is laid out as the definitions are that a server logs in place of its client's statement. */
  printed?: Buffer;
}

/** No server allows half as many columns, indexes or clauses in one table's DDL. */
export const MAX_ELEMENTS = 10_000;

const QUERY_WORDS = ["SELECT", "WITH", "VALUES", "TABLE"];
const BEFORE_QUERY = ["AS", "IGNORE", "REPLACE"];

/** All that follows the name in `CREATE TABLE`. */
export function parseTableBody(reader: Reader, ns: string): TableSyntax {
  const table: TableSyntax = { columns: [], keys: [], options: {} };
  if (reader.bytes.toString("latin1", reader.end, reader.end + 5) === " (\n  ") table.printed = reader.bytes;
  if (reader.accept("LIKE") || reader.accept("(", "LIKE")) return { ...table, like: reader.tableName() };
  if (reader.sees("(") && !seesQuery(reader)) reader.enclosedList(() => parseElement(reader, ns, table));
  table.optionsStart = reader.end;
  while (!reader.isAtEnd) {
    if (reader.accept(",") || acceptTableOption(reader, table.options)) continue;
    if (reader.accept("START", "TRANSACTION")) table.startsTransaction = true;
    else if (reader.accept("PARTITION", "BY")) while (!reader.isAtEnd && !seesQuery(reader)) reader.skip();
    else if (seesQuery(reader)) {
      while (reader.acceptAny(...BEFORE_QUERY));
      table.select = scanReferences(reader);
    } else reader.fail("a table option");
  }
  return table;
}

function parseElement(reader: Reader, ns: string, table: TableSyntax): void {
  const [database] = splitTableNamespace(ns);
  if (table.columns.length + table.keys.length > MAX_ELEMENTS) reader.fail(`at most ${MAX_ELEMENTS} columns and keys`);
  if (seesConstraint(reader)) {
    const key = parseConstraint(reader, database);
    if (key) table.keys.push(key);
    return;
  }
  const column = parseColumn(reader, database);
  table.columns.push(column);
  for (const key of column.keys) table.keys.push(key);
}

function seesQuery(reader: Reader): boolean {
  if (reader.sees("(")) return ["(", ...QUERY_WORDS].includes(reader.peek(1).key);
  return reader.seesAny(...BEFORE_QUERY, ...QUERY_WORDS);
}
