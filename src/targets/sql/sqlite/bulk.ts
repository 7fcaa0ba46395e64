import type { Sqlite } from "../../../drivers/sqlite/database.js";
import { columnNames, upsertClause } from "../clauses.js";
import type { Bulk, SqlTable, Value } from "../dialect.js";

function matching(table: SqlTable, columns: readonly number[], operator = "="): string {
  return columnNames(table, columns)
    .map((name) => `${name} ${operator} ?`)
    .join(" AND ");
}

function insertInto(table: SqlTable, columns: readonly number[]): string {
  return `INSERT INTO ${table.name} (${columnNames(table, columns)}) VALUES (${columns.map(() => "?")})`;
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
    const set = columnNames(table, columns).map((name) => `${name} = ?`);
    return this.misses(`UPDATE ${table.name} SET ${set} WHERE ${matching(table, table.key)}`, rows);
  }

  async delete(table: SqlTable, keys: Value[][]): Promise<number[]> {
    return this.misses(`DELETE FROM ${table.name} WHERE ${matching(table, table.key)}`, keys);
  }

  async deleteCopies(table: SqlTable, rows: Value[][], counts: number[]): Promise<number[]> {
    const copies = `SELECT _rowid_ FROM ${table.name} WHERE ${matching(table, [...table.columns.keys()], "IS")} LIMIT ?`;
    const values = rows.map((row, place) => [...row, counts[place] as number]);
    return this.misses(`DELETE FROM ${table.name} WHERE _rowid_ IN (${copies})`, values, counts);
  }
}
