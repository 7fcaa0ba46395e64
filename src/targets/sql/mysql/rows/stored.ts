import { TailraceError } from "../../../../change/errors.js";
import { type Column, splitTableNamespace, type Table } from "../../../../change/rows/table.js";
import { NeedsCopy } from "../../../../change/rows/target.js";
import { Errno, ignoring } from "../../../../drivers/mysql/errors.js";
import { quoteName, quoteTable } from "../../../../drivers/mysql/quote.js";
import { canonicalName } from "../../../../formats/binlog/charsets.js";
import { Schema } from "../../../../formats/ddl/schema.js";
import type { SqlTable } from "../../dialect.js";
import { digest } from "../../names.js";
import type { MysqlColumn } from "../literals.js";
import { heldAs } from "../versions.js";
import type { Parts } from "./parts.js";
import { shapeFaults } from "./shape.js";

/** The comment of a table that has the source's columns and keys, and not its defaults or expressions. */
export const BARE_MARK = "_tailrace: columns and keys only";
const TRANSACTIONAL = /^(innodb|rocksdb|tokudb|ndbcluster)$/;

/** A table as the target has it. */
export interface StoredTable extends SqlTable {
  readonly ns: string;
  readonly columns: readonly MysqlColumn[];
  readonly shape: Table;
  readonly definition: string;
  /** Whether it has `BARE_MARK`. */
  readonly isBare: boolean;
  /** The columns of its unique indexes besides the key. All columns, if an index depends on an expression. */
  readonly unique: readonly number[];
  /** Only where the server has no negative zero. Counts one that is written as 0. */
  readonly countNegativeZero: (() => void) | undefined;
  /** The source's shapes that it is known to fit. */
  readonly fits: WeakSet<Table>;
}

export function hasTransactions({ shape: { engine = "innodb" } }: StoredTable): boolean {
  return TRANSACTIONAL.test(engine);
}

function uniqueColumns({ indexes, key, columns }: Table): number[] {
  const others = indexes.filter(
    (index) => index.unique && (index.kind === "expression" || `${index.columns}` !== `${key}`),
  );
  const places = new Set(others.flatMap((index) => index.columns));
  const isComputed =
    others.some(({ kind }) => kind === "expression") || [...places].some((at) => columns[at]?.generated);
  return [...(isComputed ? columns.keys() : places)];
}

export function wrongShape({ name, ns }: StoredTable, label: string, faults: string[]): TailraceError {
  return new TailraceError(
    "stopped",
    `The table ${name} in ${label} does not have the shape of the source's: ${faults.join("; ")}.`,
    "Alter it to match, or replace it with --resync.",
    { ns },
  );
}

/** The target's tables, by its own names for them. */
export class StoredTables {
  private readonly known = new Map<string, { table: StoredTable | undefined; readIn: number }>();
  /** For each table without transactions, the last transaction that wrote to it. */
  private readonly writtenIn = new Map<string, number>();

  constructor(private readonly parts: Parts) {}

  /** Without the counter, which rows move. Nothing for a view. */
  async definition(ns: string): Promise<string | undefined> {
    const missing = ignoring(Errno.unknownTable, Errno.unknownDatabase);
    const result = await this.parts.session.query(`SHOW CREATE TABLE ${quoteTable(ns)}`).catch(missing);
    if (result?.columns[0] !== "Table") return undefined;
    return String(result.bytes()[0]?.[1]).replace(/(\n\) ENGINE=\w+) AUTO_INCREMENT=\d+/, "$1");
  }

  /** Looks again in each transaction, since row events would not notice that someone has moved a column. */
  async current(ns: string): Promise<StoredTable | undefined> {
    const { transaction } = this.parts.session;
    const known = this.known.get(ns);
    if (known?.readIn === transaction) return known.table;
    const definition = await this.definition(ns);
    const table = definition === known?.table?.definition ? known?.table : this.parse(ns, definition);
    this.known.set(ns, { table, readIn: transaction });
    return table;
  }

  /** As of the last DDL. */
  async recent(ns: string): Promise<StoredTable | undefined> {
    return this.known.has(ns) ? this.known.get(ns)?.table : this.current(ns);
  }

  /** After DDL. */
  forget(): void {
    this.known.clear();
  }

  private parse(ns: string, definition: string | undefined): StoredTable | undefined {
    if (definition === undefined) return undefined;
    const { server, label } = this.parts.session;
    const [effect] = new Schema().define(definition, {
      database: splitTableNamespace(ns)[0],
      serverVersion: server.version,
    });
    const shape = effect?.action === "create" ? effect.table : undefined;
    if (!shape) {
      const cause = `The definition of ${quoteTable(ns)} in ${label} is not understood.`;
      throw new TailraceError("stopped", cause, "Replace it with --resync, or leave it out with --exclude.", { ns });
    }
    const columnOf = (column: Column): MysqlColumn => {
      const { type, charset } = heldAs(column, server);
      const warnsOfEmpty = type === "enum" && !column.members?.includes("");
      return { name: quoteName(column.name), type, charset, warnsOfEmpty, isGenerated: Boolean(column.generated) };
    };
    const count = (): void => this.parts.reporter.altered(ns, "MariaDB has no negative zero, so it is written as 0");
    return {
      ns,
      name: quoteTable(ns),
      columns: shape.columns.map(columnOf),
      key: shape.key,
      shape,
      definition,
      isBare: definition.includes(`COMMENT='${BARE_MARK}'`),
      unique: uniqueColumns(shape),
      countNegativeZero: server.isMariadb ? count : undefined,
      fits: new WeakSet(),
    };
  }

  /** `refusal` makes the error, where altering the table by hand is not the remedy. */
  requireShape(table: StoredTable, source: Table, refusal?: (faults: string[]) => Error): void {
    if (table.fits.has(source)) return;
    const { server, label } = this.parts.session;
    const faults = shapeFaults(source, table.shape, server);
    if (faults.length > 0) throw refusal?.(faults) ?? wrongShape(table, label, faults);
    this.warnOfCollations(table, source);
    table.fits.add(source);
  }

  /** The cells are the same, so a table that was made ahead may differ in this. */
  private warnOfCollations({ name, shape }: StoredTable, source: Table): void {
    const { session, collations, reporter } = this.parts;
    // A shape without an engine was not read from a definition.
    for (const [place, column] of source.engine ? source.columns.entries() : []) {
      const found = shape.columns[place]?.collation;
      const wanted = column.collation && collations.nearest(column.collation);
      if (!found || !wanted || found === canonicalName(wanted)) continue;
      const difference = `The column ${quoteName(column.name)} of ${name} in ${session.label} has the collation ${found}, and the source's has ${column.collation}`;
      reporter.warn(
        `${difference}. Keys, cascades and statements may match other rows there. Alter it to match, or replace it with --resync.`,
      );
      return;
    }
  }

  /** Records a table that has been made as the pipeline's. */
  claim(ns: string): Promise<void> {
    return this.parts.tables.record(ns, this.parts.dialect.propose(ns, "").name);
  }

  /** Statements name tables, so one can have no other name than its own. */
  async requireName(ns: string): Promise<void> {
    const { dialect, session } = this.parts;
    const { name, isAltered } = dialect.propose(ns, "");
    const sql = `SELECT ns FROM ${dialect.namesTable.name} WHERE name = ? AND ns <> ?`;
    const [[rival] = []] = await dialect.query(sql, [name, ns]);
    if (!isAltered && rival === undefined) return;
    const cause = rival ? `cannot tell the names ${ns} and ${rival} apart` : `cannot have a table called ${ns}`;
    throw new TailraceError("usage", `${session.label} ${cause}.`, "Give it another name with --rename.", { ns });
  }

  /** Comes before each write. Rows that no rollback removes are noted first, and the commit takes the note away. */
  async beginWrite(table: StoredTable): Promise<void> {
    const { ns, shape } = table;
    const { session, notes } = this.parts;
    session.hasWrites = true;
    if (hasTransactions(table) || this.writtenIn.get(ns) === session.transaction) return;
    if (await notes.get(writingKey(ns)))
      throw new NeedsCopy(ns, `a write to it was broken off, and its engine, ${shape.engine}, cannot roll back`);
    await notes.setAside(writingKey(ns), ns);
    await notes.remove(writingKey(ns));
    this.writtenIn.set(ns, session.transaction);
  }

  async drop(ns: string): Promise<void> {
    const { tables, notes } = this.parts;
    await tables.drop(ns);
    await notes.remove(writingKey(ns));
    this.forget();
  }
}

function writingKey(ns: string): string {
  return `writing:${digest(ns, 32)}`;
}
