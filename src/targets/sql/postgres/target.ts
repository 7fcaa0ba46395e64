import pg from "pg";
import type { Address, Reporter, TargetContext } from "../../../change/context.js";
import type { Findings } from "../../../change/findings.js";
import type { Delivery } from "../../../change/inspection.js";
import type { Readback } from "../../../change/readback.js";
import { BUCKET_LENGTH } from "../../../change/rows/collation.js";
import type { Row } from "../../../change/rows/row.js";
import type { TableDefinition } from "../../../change/rows/source.js";
import type { RowWriter } from "../../../change/rows/target.js";
import type { Target } from "../../../change/target.js";
import { Postgres } from "../../../drivers/postgres/connection.js";
import { columnNames, quoteIdentifier } from "../clauses.js";
import type { SqlColumn, SqlTable, Value } from "../dialect.js";
import { digest, shortened } from "../names.js";
import type { RowDialect, StoredColumn } from "../rows/dialect.js";
import { readRows } from "../rows/readback.js";
import { SqlRowWriter } from "../rows/writer.js";
import type { Tables } from "../tables.js";
import { SqlTarget } from "../target.js";
import { MAX_INDEX_BYTES, MAX_NAME_BYTES, NAME_HASH_DIGITS, PostgresDialect, partsOf } from "./dialect.js";
import { Given } from "./given.js";
import { examinePostgres } from "./inspect.js";
import { columnType, converter, mayBeAltered } from "./values.js";

export { openLease } from "./lease.js";

const RESERVED_COLUMN = /^(tableoid|[xc]min|[xc]max|ctid|_tailrace_(\d+|n))$/;

class PostgresRowDialect extends PostgresDialect implements RowDialect {
  readonly maxIndexBytes = MAX_INDEX_BYTES;
  readonly indexesKeylessRows = false;
  readonly columnType = columnType;
  readonly converter = converter;
  readonly mayBeAltered = mayBeAltered;

  readRows(tables: Tables, ns: string, { table }: TableDefinition): Promise<Readback<Row>> {
    return readRows(this, tables, ns, table);
  }

  async rows(tables: Tables, reporter: Reporter): Promise<RowWriter> {
    return new SqlRowWriter(this, tables, reporter);
  }

  examine(delivery: Delivery, findings: Findings): Promise<void> {
    const schemas = delivery.namespaces.map(({ ns }) => partsOf(this.propose(ns, "").name)[0]);
    return examinePostgres(this.server, schemas, delivery, findings);
  }

  columnName(name: string): string {
    if (RESERVED_COLUMN.test(name)) return quoteIdentifier(`${name}~${digest(name, NAME_HASH_DIGITS)}`);
    return quoteIdentifier(shortened(name, MAX_NAME_BYTES, NAME_HASH_DIGITS));
  }

  async columnsOf(name: string): Promise<StoredColumn[]> {
    const sql = `SELECT attname, format_type(atttypid, atttypmod), attnum = ANY (conkey)
      FROM pg_attribute LEFT JOIN pg_constraint ON conrelid = attrelid AND contype = 'p'
      WHERE attrelid = $1::regclass AND attnum > 0 AND NOT attisdropped`;
    const rows = (await this.server.query(sql, [name])) as [string, string, string][];
    return rows.map(([column, type, isKey]) => ({ name: quoteIdentifier(column), type, isKey: isKey === "t" }));
  }

  async indexesOf(name: string): Promise<string[]> {
    const sql = "SELECT relname FROM pg_index JOIN pg_class ON oid = indexrelid WHERE indrelid = $1::regclass";
    return (await this.server.query(sql, [name])).flat();
  }

  async dropIndex(name: string, index: string): Promise<void> {
    await this.server.query(`DROP INDEX ${partsOf(name)[0]}.${quoteIdentifier(index)}`);
  }

  /** A constant default reaches the old rows without a rewrite, and stays theirs when it is dropped. */
  async addColumn(table: string, { name, type }: SqlColumn, value: Value): Promise<void> {
    const text = Buffer.isBuffer(value) ? `\\x${value.toString("hex")}` : String(value);
    const literal = value === null ? "NULL" : pg.escapeLiteral(text);
    await this.server.query(`ALTER TABLE ${table} ADD COLUMN ${name} ${type} DEFAULT ${literal};
      ALTER TABLE ${table} ALTER COLUMN ${name} DROP DEFAULT`);
  }

  async retype(table: string, { name, type }: SqlColumn): Promise<void> {
    await this.server.query(`ALTER TABLE ${table} ALTER COLUMN ${name} TYPE ${type}`);
  }

  async truncate(table: string): Promise<void> {
    await this.server.query(`TRUNCATE ${table}`);
  }

  async analyze(table: string): Promise<void> {
    await this.server.query(`ANALYZE ${table}`);
  }

  bucket(column: string): string {
    const text = `${column} COLLATE "C"`;
    return `CASE WHEN ${text} ~ '^[ -~]*$' THEN left(lower(rtrim(${text})), ${BUCKET_LENGTH}) ELSE '' END`;
  }

  find(
    table: SqlTable,
    wanted: readonly number[],
    keys: Value[][] | undefined,
    isDistinct: boolean,
  ): Promise<Value[][]> {
    const sql = `SELECT ${isDistinct ? "DISTINCT" : ""} ${columnNames(table, wanted)} FROM ${table.name} t`;
    if (!keys) return this.server.query(sql);
    const given = new Given(table, table.key, keys);
    return this.server.query(`${sql} JOIN ${given.sql} ON ${given.matches()}`, given.values);
  }
}

export async function connect(address: Address, context: TargetContext): Promise<Target> {
  const server = await Postgres.connect(address, context.timeout);
  return new SqlTarget(new PostgresRowDialect(server, address.label, context.name), context);
}
