import type { Address, Reporter, TargetContext } from "../../../change/context.js";
import type { Deployment } from "../../../change/deployment.js";
import type { Findings } from "../../../change/findings.js";
import type { Delivery } from "../../../change/inspection.js";
import type { Readback } from "../../../change/readback.js";
import type { Row } from "../../../change/rows/row.js";
import type { TableDefinition } from "../../../change/rows/source.js";
import { splitTableNamespace } from "../../../change/rows/table.js";
import type { RowWriter } from "../../../change/rows/target.js";
import { inRuns } from "../../../change/runs.js";
import { Errno, ignoring } from "../../../drivers/mysql/errors.js";
import { cellsOfPacket } from "../../../drivers/mysql/packets.js";
import { quoteName, quoteText } from "../../../drivers/mysql/quote.js";
import { columnNames } from "../clauses.js";
import type { Dialect, DocumentStyle, SqlTable, Value } from "../dialect.js";
import { digest } from "../names.js";
import type { Tables } from "../tables.js";
import { CREATE_BOOKKEEPING, NAMES_TABLE, Notes, STATE_TABLE, TABLE_OPTIONS } from "./bookkeeping.js";
import { MysqlBulk } from "./bulk.js";
import { examineMysql } from "./inspect.js";
import { textLiteral } from "./literals.js";
import { readMysqlRows } from "./rows/readback.js";
import { openRowWriter } from "./rows/writer.js";
import type { Session } from "./session.js";
import { takeOver } from "./take-over.js";
import { Collations } from "./versions.js";

const MAX_NAME_LENGTH = 64;
/** A name is also a file's, in which a character other than these may take five bytes. */
const PLAIN_IN_FILES = /\w/;
const MAX_FILE_BYTES = 240;
const HASH_DIGITS = 8;
const ID_CHARACTERS_PER_QUERY = 64 * 1024;
const RESERVED_DATABASE = /^(mysql|sys|(information|performance)_schema|_tailrace)$/i;
const NOT_IN_NAMES = /[\0\u{10000}-\u{10ffff}]|\s$|^#mysql50#/gu;

/** 768 characters of four bytes fill an index. */
const ID = { idType: "varchar(768) COLLATE utf8mb4_bin", maxIdBytes: 768 };
const BINARY_JSON: DocumentStyle = {
  ...ID,
  docType: "json",
  keepsEqualNumbers: true,
  limits: { holdsNul: true, maxDepth: 100, double: (_, usual) => usual },
};
/** MariaDB's JSON is this, with a check that refuses deep documents. */
const TEXT_JSON: DocumentStyle = { ...ID, docType: "longtext COLLATE utf8mb4_bin" };

function fits(name: string): boolean {
  const fileBytes = [...name].reduce((sum, character) => sum + (PLAIN_IN_FILES.test(character) ? 1 : 5), 0);
  return name.length <= MAX_NAME_LENGTH && fileBytes <= MAX_FILE_BYTES;
}

/** The name, or if the server would refuse it, its beginning, a tilde and some digits of its hash. */
function allowed(name: string, suffix: string): string {
  let start = name.replace(NOT_IN_NAMES, "_");
  if (start === name && fits(name + suffix)) return name + suffix;
  const end = `~${digest(name, HASH_DIGITS)}${suffix}`;
  while (!fits(start + end)) start = start.slice(0, -1);
  return start + end;
}

/** A stored name is the quoted database, a dot and the quoted table. */
function databaseOf(name: string): string {
  return /^`(?:[^`]|``)*`/.exec(name)?.[0] as string;
}

export class MysqlDialect extends MysqlBulk implements Dialect {
  readonly engine: string;
  readonly label: string;
  readonly deployment: Deployment;
  readonly documents: DocumentStyle;
  readonly ddlCommits = true;
  readonly stateTable = STATE_TABLE;
  readonly namesTable = NAMES_TABLE;
  readonly forUpdate = "FOR UPDATE";
  private readonly notes: Notes;
  /** Asked for once, and not for each table that is read back. */
  private readCollations: Collations | undefined;
  /** Not kept for a source of tables, whose own DDL makes and drops them. */
  private existing: Set<string> | undefined = new Set();

  /** With `foldsNames`, the server ignores the case of the names of databases and tables. */
  constructor(
    session: Session,
    private readonly address: Address,
    private readonly context: TargetContext,
    private readonly foldsNames: boolean,
  ) {
    super(session);
    const { isMariadb, deployment } = session.server;
    this.engine = isMariadb ? "MariaDB" : "MySQL";
    this.label = session.label;
    this.deployment = deployment;
    this.documents = isMariadb ? TEXT_JSON : BINARY_JSON;
    this.notes = new Notes(session, context.name);
  }

  async query(sql: string, values?: string[]): Promise<string[][]> {
    let count = 0;
    const text = values ? sql.replaceAll("?", () => quoteText(values[count++] as string)) : sql;
    return (await this.session.query(text)).bytes().map((cells) => cells.map(String));
  }

  /** The heading of its definition: `Table` or `View`. */
  private async kindOf(name: string): Promise<string | undefined> {
    const missing = ignoring(Errno.unknownTable, Errno.unknownDatabase);
    return (await this.session.query(`SHOW CREATE TABLE ${name}`).catch(missing))?.columns[0];
  }

  examine(delivery: Delivery, findings: Findings): Promise<void> {
    return examineMysql(this.session, delivery, findings);
  }

  async hasStateTable(): Promise<boolean> {
    return (await this.kindOf(this.stateTable.name)) !== undefined;
  }

  async prepare(): Promise<void> {
    if (!(await this.hasStateTable())) await this.session.query(CREATE_BOOKKEEPING);
    await takeOver(this.session, this.notes, this.address, this.context.reporter);
  }

  /** The session is always in a transaction. */
  async begin(): Promise<void> {}

  commit(): Promise<void> {
    return this.session.end("COMMIT");
  }

  endRead(): Promise<void> {
    return this.session.end("ROLLBACK");
  }

  /** For documents, whose key is text. */
  async *read(table: SqlTable, keys: Value[][] | undefined, limit?: number): AsyncGenerator<Value[][]> {
    const select = `SELECT ${columnNames(table, [...table.columns.keys()])} FROM ${table.name}`;
    const ids = keys?.map(([id]) => textLiteral(String(id)));
    const clauses = ids
      ? Array.from(
          inRuns(ids, ({ length }) => length, ID_CHARACTERS_PER_QUERY),
          (run) => `WHERE _id IN (${run})`,
        )
      : [limit ? `LIMIT ${limit}` : ""];
    for (const clause of clauses) {
      for await (const packets of this.session.read(`${select} ${clause}`))
        yield packets.map((packet) => cellsOfPacket(packet).map((cell) => cell?.toString() ?? null));
    }
  }

  async readRows(tables: Tables, ns: string, definition: TableDefinition): Promise<Readback<Row>> {
    const { session, notes } = this;
    const { reporter, writers } = this.context;
    this.readCollations ??= await Collations.of(session, reporter);
    const collations = this.readCollations;
    return readMysqlRows({ session, collations, notes, dialect: this, tables, reporter, writers }, ns, definition);
  }

  async rows(tables: Tables, reporter: Reporter): Promise<RowWriter> {
    this.existing = undefined;
    const { session, notes, context } = this;
    const collations = await Collations.of(session, reporter);
    return openRowWriter({ session, collations, notes, dialect: this, tables, reporter, writers: context.writers });
  }

  propose(ns: string, suffix: string): { name: string; isAltered: boolean } {
    const [database, table] = splitTableNamespace(this.foldsNames ? ns.toLowerCase() : ns);
    const home = allowed(RESERVED_DATABASE.test(database) ? `~${database}` : database, "");
    const short = allowed(table, suffix);
    return { name: `${quoteName(home)}.${quoteName(short)}`, isAltered: home !== database || short !== table + suffix };
  }

  quoteTable(name: string): string {
    return name;
  }

  async taken(name: string): Promise<string | undefined> {
    const kind = this.existing?.has(name) ? "Table" : await this.kindOf(name);
    if (kind !== "Table") return kind && `${name}, which is no table`;
    this.existing?.add(name);
    return name;
  }

  private async requireDatabase(name: string): Promise<void> {
    await this.session.query(`CREATE DATABASE IF NOT EXISTS ${databaseOf(name)} CHARACTER SET utf8mb4`);
  }

  async createTable(name: string, body: string): Promise<void> {
    await this.requireDatabase(name);
    await this.session.query(`CREATE TABLE ${name} (${body}) ${TABLE_OPTIONS}`);
  }

  async dropTable(name: string): Promise<void> {
    this.existing?.delete(name);
    await this.session.query(`DROP TABLE ${name}`);
  }

  async renameTable(from: string, to: string): Promise<void> {
    this.existing?.delete(from);
    await this.requireDatabase(to);
    await this.session.query(`RENAME TABLE ${from} TO ${to}`);
  }

  close(): Promise<void> {
    return this.session.close();
  }
}
