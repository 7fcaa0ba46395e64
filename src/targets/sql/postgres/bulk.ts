import type { Postgres } from "../../../drivers/postgres/connection.js";
import { columnNames, upsertClause } from "../clauses.js";
import type { Bulk, SqlTable, Value } from "../dialect.js";
import { FEWEST_TO_LOAD } from "../loading.js";
import { copyData } from "./encoding.js";
import { Given } from "./given.js";

export class PostgresBulk implements Bulk {
  constructor(protected readonly server: Postgres) {}

  private async places(sql: string, given: Given): Promise<number[]> {
    return (await this.server.query(sql, given.values)).map(Number).sort((a, b) => a - b);
  }

  async select(table: SqlTable, columns: readonly number[], keys: Value[][]): Promise<(string[] | undefined)[]> {
    const given = new Given(table, table.key, keys);
    const sql = `SELECT v._tailrace_n, ${columnNames(table, columns)} FROM ${given.sql} JOIN ${table.name} t ON ${given.matches()}`;
    const found: (string[] | undefined)[] = keys.map(() => undefined);
    for (const [number, ...row] of await this.server.query(sql, given.values)) found[Number(number) - 1] = row;
    return found;
  }

  private copy(
    table: SqlTable,
    columns: readonly number[],
    rows: Iterable<Value[]>,
    mayClash: boolean,
  ): Promise<boolean> {
    return this.server.copy(`COPY ${table.name} (${columnNames(table, columns)}) FROM STDIN`, copyData(rows), mayClash);
  }

  async append(table: SqlTable, columns: readonly number[], rows: Iterable<Value[]>): Promise<void> {
    await this.copy(table, columns, rows, false);
  }

  /** If a key is taken, it adds nothing and gives false. */
  private async tryToAppend(table: SqlTable, columns: readonly number[], rows: Iterable<Value[]>): Promise<boolean> {
    await this.server.query("SAVEPOINT loading");
    const isDone = await this.copy(table, columns, rows, true);
    await this.server.query(`${isDone ? "" : "ROLLBACK TO loading;"} RELEASE loading`);
    return isDone;
  }

  async load(table: SqlTable, columns: readonly number[], rows: Iterable<Value[]>): Promise<void> {
    if (!(await this.tryToAppend(table, columns, rows))) await this.upsert(table, columns, [...rows]);
  }

  setFields(table: SqlTable, rows: Value[][]): Promise<number[]> {
    const given = new Given(table, [0, 1], rows);
    const fields = Given.column(1);
    // Compared with a constant, the type would look like a filter that leaves few rows, and be reason to scan them all.
    const sql = `UPDATE ${table.name} t SET doc = doc || ${fields} FROM ${given.sql}
      WHERE ${given.matches()} AND jsonb_typeof(doc) = jsonb_typeof(${fields})`;
    return this.places(given.missedBy(sql), given);
  }

  private insertion(table: SqlTable, columns: readonly number[], given: Given): string {
    const list = columns.map((_, at) => Given.column(at));
    return `INSERT INTO ${table.name} (${columnNames(table, columns)}) SELECT ${list} FROM ${given.sql}`;
  }

  async insert(table: SqlTable, columns: readonly number[], rows: Value[][]): Promise<number[]> {
    if (rows.length >= FEWEST_TO_LOAD && (await this.tryToAppend(table, columns, rows))) return [];
    const given = new Given(table, columns, rows);
    const key = columnNames(table, table.key);
    const sql = `WITH done AS (${this.insertion(table, columns, given)} ON CONFLICT (${key}) DO NOTHING RETURNING ${key})
      SELECT v._tailrace_n - 1 FROM ${given.sql} WHERE (SELECT count(*) FROM done) < ${rows.length}
      AND NOT EXISTS (SELECT FROM done WHERE ${given.matches((_, column) => columns.indexOf(column))})`;
    return this.places(sql, given);
  }

  async upsert(table: SqlTable, columns: readonly number[], rows: Value[][]): Promise<void> {
    const given = new Given(table, columns, rows);
    await this.server.query(`${this.insertion(table, columns, given)} ${upsertClause(table, columns)}`, given.values);
  }

  update(table: SqlTable, columns: readonly number[], rows: Value[][]): Promise<number[]> {
    const given = new Given(table, [...columns, ...table.key], rows);
    const set = columnNames(table, columns).map((name, at) => `${name} = ${Given.column(at)}`);
    const where = given.matches((keyPlace) => columns.length + keyPlace);
    return this.places(given.missedBy(`UPDATE ${table.name} t SET ${set} FROM ${given.sql} WHERE ${where}`), given);
  }

  delete(table: SqlTable, keys: Value[][], isChecked: boolean): Promise<number[]> {
    const given = new Given(table, table.key, keys);
    const sql = `DELETE FROM ${table.name} t USING ${given.sql} WHERE ${given.matches()}`;
    return this.places(isChecked ? given.missedBy(sql) : sql, given);
  }

  /** Rows are compared as text, in which NULL matches NULL, and 0 is not -0. */
  async deleteCopies(table: SqlTable, rows: Value[][], counts: number[]): Promise<number[]> {
    const all = [...table.columns.keys()];
    const counted = { ...table, columns: [...table.columns, { name: "", type: "bigint" }] };
    const given = new Given(
      counted,
      [...all, all.length],
      rows.map((row, at) => [...row, counts[at] as number]),
    );
    const names = columnNames(table, all).map((name) => `t.${name}`);
    // The plain comparisons let an index, or a cheaper hash, find the candidates.
    const narrowing = all
      .filter((at) => rows.every((row) => row[at] !== null))
      .map((at) => `t.${table.columns[at]?.name} = ${Given.column(at)}`);
    const same = `ROW(${names})::text ${narrowing.length > 0 ? "IS NOT DISTINCT FROM" : "="} v.whole`;
    // Two rows of the source may be one here, so their counts are added up.
    const whole = `ROW(${all.map(Given.column)})::text`;
    const sql = `WITH wanted AS (
        SELECT DISTINCT ON (whole) *, sum(${Given.column(all.length)}) OVER (PARTITION BY whole) AS copies
        FROM (SELECT *, ${whole} AS whole FROM ${given.sql}) v
      ), found AS (
        SELECT t.ctid AS address, v._tailrace_n AS n, v.copies, row_number() OVER (PARTITION BY v._tailrace_n) AS copy
        FROM wanted v JOIN ${table.name} t ON ${[...narrowing, same].join(" AND ")}
      ), done AS (
        DELETE FROM ${table.name} WHERE ctid = ANY (ARRAY(SELECT address FROM found WHERE copy <= copies))
      ) SELECT _tailrace_n - 1 FROM wanted EXCEPT SELECT n - 1 FROM found WHERE copy = copies`;
    return this.places(sql, given);
  }
}
