import { columnNames } from "../clauses.js";
import type { SqlColumn, SqlTable, Value } from "../dialect.js";
import { textArray } from "./encoding.js";

/** Rows as a relation, sent as one array for each column. No table has the names of its columns. */
export class Given {
  readonly sql: string;
  readonly values: Buffer[];

  constructor(
    private readonly table: SqlTable,
    columns: readonly number[],
    private readonly rows: Value[][],
  ) {
    const names = columns.map((_, at) => `_tailrace_${at}`);
    const arrays = columns.map((_, at) => `unnest($${at + 1}::text[])`);
    const typed = columns.map((place, at) => `${names[at]}::${(table.columns[place] as SqlColumn).type}`);
    this.sql = `(SELECT ${typed}, _tailrace_n FROM ROWS FROM (${arrays}) WITH ORDINALITY AS a (${names}, _tailrace_n)) v`;
    this.values = columns.map((_, at) => textArray(rows, at));
  }

  static column(at: number): string {
    return `v._tailrace_${at}`;
  }

  /** `at` says where each column of the key is among ours. */
  matches(at: (keyPlace: number, column: number) => number = (keyPlace) => keyPlace): string {
    const { key } = this.table;
    return columnNames(this.table, key)
      .map((name, place) => `${name} = ${Given.column(at(place, key[place] as number))}`)
      .join(" AND ");
  }

  /** Of a statement that changes rows, the places of those that it did not meet. */
  missedBy(statement: string): string {
    const { length } = this.rows;
    return `WITH done AS (${statement} RETURNING v._tailrace_n AS n)
      SELECT * FROM (SELECT generate_series(0, ${length - 1}) EXCEPT SELECT n - 1 FROM done) missed
      WHERE (SELECT count(*) FROM done) < ${length}`;
  }
}
