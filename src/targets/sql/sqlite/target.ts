import type { Address, Reporter, TargetContext } from "../../../change/context.js";
import type { Findings } from "../../../change/findings.js";
import type { Delivery } from "../../../change/inspection.js";
import type { Readback } from "../../../change/readback.js";
import { BUCKET_LENGTH } from "../../../change/rows/collation.js";
import type { Row } from "../../../change/rows/row.js";
import type { TableDefinition } from "../../../change/rows/source.js";
import type { RowWriter } from "../../../change/rows/target.js";
import type { Target } from "../../../change/target.js";
import { Sqlite } from "../../../drivers/sqlite/database.js";
import { examineTypes } from "../../inspect.js";
import { pathOf } from "../../path.js";
import { quoteIdentifier } from "../clauses.js";
import type { SqlColumn, SqlTable, Value } from "../dialect.js";
import type { RowDialect, StoredColumn } from "../rows/dialect.js";
import { tableBody } from "../rows/layout.js";
import { readRows } from "../rows/readback.js";
import { SqlRowWriter } from "../rows/writer.js";
import type { Tables } from "../tables.js";
import { SqlTarget } from "../target.js";
import { matching, placeholder } from "./bulk.js";
import { SqliteDialect } from "./dialect.js";
import { caveatOf, columnType, converter } from "./values.js";

export { openLease } from "../../file-lease.js";

/** A wait here blocks the whole process, so it is short, and the pipeline's own retries do the rest. */
const BUSY_TIMEOUT_MS = 1000;

export class SqliteRowDialect extends SqliteDialect implements RowDialect {
  readonly maxIndexBytes = Number.POSITIVE_INFINITY;
  readonly indexesKeylessRows = true;
  readonly columnName = quoteIdentifier;
  readonly columnType = columnType;
  readonly converter = converter;

  override async prepare(): Promise<void> {
    // Readers and the writer then never wait for each other. A power cut can undo whole commits, but never part of one.
    this.database.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32000");
    // A backlog's batches rewrite the same pages. In a log of 64 MB, a page moves into the file once for several of them.
    this.database.exec("PRAGMA wal_autocheckpoint = 16000; PRAGMA journal_size_limit = 67108864");
    await super.prepare();
  }

  readRows(tables: Tables, ns: string, { table }: TableDefinition): Promise<Readback<Row>> {
    return readRows(this, tables, ns, table);
  }

  async rows(tables: Tables, reporter: Reporter): Promise<RowWriter> {
    return new SqlRowWriter(this, tables, reporter);
  }

  async examine(delivery: Delivery, findings: Findings): Promise<void> {
    examineTypes(delivery, findings, caveatOf);
  }

  mayBeAltered(): boolean {
    return false;
  }

  async columnsOf(name: string): Promise<StoredColumn[]> {
    const sql = "SELECT name, upper(type), pk FROM pragma_table_info(?)";
    return this.database
      .rows<[string, string, number]>(sql, name)
      .map(([column, type, keyPlace]) => ({ name: quoteIdentifier(column), type, isKey: keyPlace > 0 }));
  }

  async indexesOf(name: string): Promise<string[]> {
    return this.database.rows("SELECT name FROM pragma_index_list(?)", name).flat();
  }

  async dropIndex(_name: string, index: string): Promise<void> {
    this.database.exec(`DROP INDEX ${quoteIdentifier(index)}`);
  }

  async addColumn(table: string, column: SqlColumn, value: Value): Promise<void> {
    this.database.exec(`ALTER TABLE ${table} ADD COLUMN ${column.name} ${column.type}`);
    if (value !== null) this.database.runEach(`UPDATE ${table} SET ${column.name} = ${placeholder(column)}`, [[value]]);
  }

  /** SQLite has no such `ALTER`, so the rows move to a new table, and its indexes and triggers are made again. */
  async retype(name: string, column: SqlColumn): Promise<void> {
    const { database } = this;
    const table = quoteIdentifier(name);
    const columns = (await this.columnsOf(name)).map((old) => (old.name === column.name ? column : old));
    const key = database.rows<[number]>("SELECT cid FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk", name).flat();
    const attached = database.rows(
      "SELECT sql FROM sqlite_schema WHERE tbl_name = ? AND type <> 'table' AND sql > ''",
      name,
    );
    database.exec(`CREATE TABLE _tailrace_retyping (${tableBody({ columns, key })});
      INSERT INTO _tailrace_retyping SELECT * FROM ${table}; DROP TABLE ${table};
      PRAGMA legacy_alter_table = ON; ALTER TABLE _tailrace_retyping RENAME TO ${table}; PRAGMA legacy_alter_table = OFF`);
    for (const [sql] of attached) database.exec(sql);
  }

  async truncate(table: string): Promise<void> {
    this.database.exec(`DELETE FROM ${table}`);
  }

  /** Its planner does well without. */
  async analyze(): Promise<void> {}

  bucket(column: string): string {
    // It goes into an index, and a reader's SQLite before 3.43 could not open a file that used `octet_length`.
    const isPrintable = `${column} NOT GLOB '*[^ -~]*' AND length(${column}) = length(CAST(${column} AS BLOB))`;
    return `CASE WHEN ${isPrintable} THEN substr(lower(rtrim(${column})), 1, ${BUCKET_LENGTH}) ELSE '' END`;
  }

  async find(
    table: SqlTable,
    wanted: readonly number[],
    keys: Value[][] | undefined,
    isDistinct: boolean,
  ): Promise<Value[][]> {
    // As bytes, neither a large integer nor text with a NUL loses anything on its way out.
    const list = wanted
      .map((place) => table.columns[place] as SqlColumn)
      .map(({ name, type }) => (type === "REAL" ? name : `CAST(${name} AS BLOB)`));
    const sql = `SELECT ${isDistinct ? "DISTINCT" : ""} ${list} FROM ${table.name}`;
    const rows = keys
      ? keys.flatMap((key) => this.database.rows<unknown[]>(`${sql} WHERE ${matching(table, table.key)}`, ...key))
      : this.database.rows<unknown[]>(sql);
    return rows.map((row) => row.map((value) => (value instanceof Uint8Array ? Buffer.from(value) : (value as Value))));
  }
}

export async function connect(address: Address, context: TargetContext): Promise<Target> {
  return new SqlTarget(new SqliteRowDialect(new Sqlite(pathOf(address), BUSY_TIMEOUT_MS)), context);
}
