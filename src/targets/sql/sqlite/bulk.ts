import type { Sqlite } from "../../../drivers/sqlite/database.js";
import { columnNames, upsertClause } from "../clauses.js";
import type { Bulk, SqlColumn, SqlTable, Value } from "../dialect.js";

/** Text with a NUL is bound as bytes. */
export function placeholder({ type }: SqlColumn): string {
  return type === "TEXT" ? "CAST(? AS TEXT)" : "?";
}

function pairs(table: SqlTable, columns: readonly number[], operator: string): string[] {
  return columns
    .map((place) => table.columns[place] as SqlColumn)
    .map((column) => `${column.name} ${operator} ${placeholder(column)}`);
}

export function matching(table: SqlTable, columns: readonly number[]): string {
  return pairs(table, columns, "=").join(" AND ");
}

function insertInto(table: SqlTable, columns: readonly number[]): string {
  const values = columns.map((place) => placeholder(table.columns[place] as SqlColumn));
  return `INSERT INTO ${table.name} (${columnNames(table, columns)}) VALUES (${values})`;
}

/** There is no round trip to save, so a set is one prepared statement, run for each row. */
export class SqliteBulk implements Bulk {
  constructor(protected readonly database: Sqlite) {}

  private misses(sql: string, rows: Value[][], wanted?: number[]): number[] {
    const counts = this.database.runEach(sql, rows);
    return [...counts.keys()].filter((place) => counts[place] !== (wanted?.[place] ?? 1));
  }

  async select(table: SqlTable, columns: readonly number[], keys: Value[][]): Promise<(string[] | undefined)[]> {
    const sql = `SELECT ${columnNames(table, columns)} FROM ${table.name} WHERE ${matching(table, table.key)}`;
    return keys.map((key) => this.database.rows<string[]>(sql, ...key)[0]);
  }

  async append(table: SqlTable, columns: readonly number[], rows: Value[][]): Promise<void> {
    this.database.runEach(insertInto(table, columns), rows);
  }

  async insert(table: SqlTable, columns: readonly number[], rows: Value[][]): Promise<number[]> {
    return this.misses(`${insertInto(table, columns)} ON CONFLICT (${columnNames(table, table.key)}) DO NOTHING`, rows);
  }

  async upsert(table: SqlTable, columns: readonly number[], rows: Value[][]): Promise<void> {
    this.database.runEach(`${insertInto(table, columns)} ${upsertClause(table, columns)}`, rows);
  }

  async update(table: SqlTable, columns: readonly number[], rows: Value[][]): Promise<number[]> {
    const set = pairs(table, columns, "=");
    return this.misses(`UPDATE ${table.name} SET ${set} WHERE ${matching(table, table.key)}`, rows);
  }

  async delete(table: SqlTable, keys: Value[][]): Promise<number[]> {
    return this.misses(`DELETE FROM ${table.name} WHERE ${matching(table, table.key)}`, keys);
  }

  async deleteCopies(table: SqlTable, rows: Value[][], counts: number[]): Promise<number[]> {
    const all = [...table.columns.keys()];
    // A column can take one of the row id's names. As a row value, the comparison has no limit of length.
    const id = ["_rowid_", "rowid", "oid"].find(
      (alias) => !table.columns.some(({ name }) => name.toLowerCase() === `"${alias}"`),
    );
    const same = `(${columnNames(table, all)}) IS (${table.columns.map(placeholder)})`;
    const copies = `SELECT ${id} FROM ${table.name} WHERE ${same} LIMIT ?`;
    const values = rows.map((row, place) => [...row, counts[place] as number]);
    return this.misses(`DELETE FROM ${table.name} WHERE ${id} IN (${copies})`, values, counts);
  }
}
