import { randomBytes } from "node:crypto";
import type { SqlColumn, SqlTable } from "./dialect.js";

export function columnNames(table: Pick<SqlTable, "columns">, columns: readonly number[]): string[] {
  return columns.map((place) => (table.columns[place] as SqlColumn).name);
}

/** The standard's quoting. */
export function quoteIdentifier(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** As SQLite and PostgreSQL both spell it. */
export function upsertClause(table: SqlTable, columns: readonly number[]): string {
  const others = columns.filter((place) => !table.key.includes(place));
  const set = columnNames(table, others).map((name) => `${name} = excluded.${name}`);
  return `ON CONFLICT (${columnNames(table, table.key)}) DO ${set.length > 0 ? `UPDATE SET ${set}` : "NOTHING"}`;
}

/** A name that nothing else has, and that needs no quotes. */
export function ownName(kind: string): string {
  return `_tailrace_${kind}_${randomBytes(6).toString("hex")}`;
}

/** One of Tailrace's own tables, whose key comes first. */
export function textTable(name: string, columns: string[], keyLength: number): SqlTable {
  return { name, columns: columns.map((name) => ({ name, type: "text" })), key: [...Array(keyLength).keys()] };
}
