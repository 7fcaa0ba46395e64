import type { Sqlite } from "../../../drivers/sqlite/database.js";
import { columnNames, upsertClause } from "../clauses.js";
import type { Bulk, SqlColumn, SqlTable, Value } from "../dialect.js";

/** A call into the library costs as much as adding a row. */
const VALUES_PER_STATEMENT = 200;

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

function insertInto(table: SqlTable, columns: readonly number[], rowCount = 1): string {
  const values = columns.map((place) => placeholder(table.columns[place] as SqlColumn));
  return `INSERT INTO ${table.name} (${columnNames(table, columns)}) VALUES ${new Array(rowCount).fill(`(${values})`)}`;
}

/** There is no round trip to save, so a set is one prepared statement, run for each row or for each few. */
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

  private addAll(table: SqlTable, columns: readonly number[], rows: Iterable<Value[]>, clause: string): void {
    const rowCount = Math.ceil(VALUES_PER_STATEMENT / columns.length);
    let sql: string | undefined;
    let waiting: Value[][] = [];
    for (const row of rows) {
      if (waiting.push(row) < rowCount) continue;
      sql ??= `${insertInto(table, columns, rowCount)} ${clause}`;
      this.database.runEach(sql, [([] as Value[]).concat(...waiting)]);
      waiting = [];
    }
    this.database.runEach(`${insertInto(table, columns)} ${clause}`, waiting);
  }

  async append(table: SqlTable, columns: readonly number[], rows: Iterable<Value[]>): Promise<void> {
    this.addAll(table, columns, rows, "");
  }

  async insert(table: SqlTable, columns: readonly number[], rows: Value[][]): Promise<number[]> {
    return this.misses(`${insertInto(table, columns)} ON CONFLICT (${columnNames(table, table.key)}) DO NOTHING`, rows);
  }

  async upsert(table: SqlTable, columns: readonly number[], rows: Iterable<Value[]>): Promise<void> {
    this.addAll(table, columns, rows, upsertClause(table, columns));
  }

  readonly load = this.upsert;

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
