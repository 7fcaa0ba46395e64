import type { Address } from "../../../change/context.js";
import { TailraceError } from "../../../change/errors.js";
import type { Infile, MysqlConnection, ServerInfo, Sql } from "../../../drivers/mysql/connection.js";
import { Errno, ignoring, type Peer } from "../../../drivers/mysql/errors.js";
import type { Result, TextRow } from "../../../drivers/mysql/result.js";

/** Not strict, since a source may hold what a strict server refuses. Whoever writes values checks the warnings. */
const OWN_SQL_MODE = "NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES,NO_ENGINE_SUBSTITUTION";

/** While this variable is set, guarded triggers do nothing. */
export const ROWS_FLAG = "@_tailrace_rows";

const OWN_SETTINGS = `SET NAMES utf8mb4, sql_mode = '${OWN_SQL_MODE}', time_zone = '+00:00', timestamp = DEFAULT,
  foreign_key_checks = 0, unique_checks = 1, sql_auto_is_null = 0, auto_increment_increment = 1,
  auto_increment_offset = 1, sql_quote_show_create = 1, ${ROWS_FLAG} = 1 /*M!100201 , check_constraint_checks = 0 */`;

const TABLE_RULES = [
  "sql_generate_invisible_primary_key",
  "sql_require_primary_key",
  "restrict_fk_on_non_standard_key",
  "innodb_strict_mode",
];
/** A reply counts no further. */
export const MOST_WARNINGS = 65_535;
const READ_ONLY_VARIABLE = 1238;
const PRIVILEGES = "ALL on the databases that it writes and on _tailrace; docs/mysql-target.md has the rest";

export function targetPeer({ label }: Address): Peer {
  return { title: `The target ${label}`, privileges: PRIVILEGES };
}

/** The target's connection, which is always in a transaction. It has Tailrace's own settings unless it is lent. */
export class Session {
  readonly server: ServerInfo;
  /** Whether rows have been written since the last commit. */
  hasWrites = false;
  /** Counts the transactions that have ended. */
  transaction = 0;
  /** Whether the user may give the session another's id, which keeps the source's temporary tables apart. */
  mayImpersonate = false;
  /** Whether the session can say which collation `utf8mb4` stands for. */
  mayChooseUtf8mb4 = false;
  /** Whether the server refuses a write that cannot roll back, in a transaction that has one that can. */
  enforcesGtids = false;
  /** How many of a statement's warnings the server keeps. */
  shownWarnings = 0;
  /** Gives a better reason for a lost connection, if there is one. */
  explainLoss: (() => Promise<TailraceError | undefined>) | undefined;
  private hasOwnSettings = false;
  private second: MysqlConnection | undefined;
  private reader: MysqlConnection | undefined;
  private side: Session | undefined;

  constructor(
    readonly connection: MysqlConnection,
    readonly label: string,
  ) {
    this.server = connection.server;
  }

  async start(): Promise<void> {
    this.mayImpersonate = await this.trySetting(`pseudo_thread_id = ${this.connection.threadId}`);
    // A table that the source has must not be refused, or given another column.
    for (const rule of TABLE_RULES) await this.trySetting(`${rule} = 0`);
    this.mayChooseUtf8mb4 = await this.trySetting("default_collation_for_utf8mb4 = DEFAULT");
    // The log does not show the source's, and the schema history takes it to be this.
    await this.trySetting("default_storage_engine = InnoDB");
    await this.trySetting("binlog_format = ROW");
    await this.trySetting(`max_error_count = ${MOST_WARNINGS}`);
    this.shownWarnings = Number(await this.value("SELECT @@max_error_count"));
    if (!this.server.isMariadb) this.enforcesGtids = (await this.value("SELECT @@enforce_gtid_consistency")) === "ON";
    // Gap locks would make pipelines that share the state table wait for each other.
    if ((await this.value("SELECT @@binlog_format")) !== "STATEMENT")
      await this.query("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED");
    await this.query("SET autocommit = 0");
  }

  /** False if the server lacks the setting, or the user the privilege. */
  async trySetting(assignment: string): Promise<boolean> {
    const refusal = ignoring(Errno.privilegeDenied, Errno.unknownVariable, READ_ONLY_VARIABLE);
    return (await this.query(`SET SESSION ${assignment}`).catch(refusal)) !== undefined;
  }

  /** The most that one request should hold, in bytes. */
  get roomBytes(): number {
    return this.server.maxPacketBytes - 1024;
  }

  async queryAll(sql: Sql): Promise<Result[]> {
    if (!this.hasOwnSettings) {
      const identity = this.mayImpersonate ? `, pseudo_thread_id = ${this.connection.threadId}` : "";
      await this.send(OWN_SETTINGS + identity);
      this.hasOwnSettings = true;
    }
    return this.send(sql);
  }

  async query(sql: Sql): Promise<Result> {
    return (await this.queryAll(sql)).at(-1) as Result;
  }

  async rows<Row = TextRow>(sql: string): Promise<Row[]> {
    return (await this.query(sql)).rows<Row>();
  }

  async value(sql: string): Promise<string | undefined> {
    return (await this.query(sql)).bytes()[0]?.[0]?.toString();
  }

  /** Whether nothing of Tailrace's own has run since the last `lend`. */
  get isLent(): boolean {
    return !this.hasOwnSettings;
  }

  /** Runs SQL that changes the settings, or that needs those which the last such call left. */
  async lend(sql: Sql, infile?: Infile): Promise<Result> {
    this.hasOwnSettings = false;
    return (await this.send(sql, infile)).at(-1) as Result;
  }

  /** Tailrace's own DDL on a table of the source's. It commits. */
  async define(sql: Sql, { checksKeys = false } = {}): Promise<Result> {
    await this.end("COMMIT");
    // Or any such statement would give the first TIMESTAMP column a default, and change it at each update.
    await this.trySetting("explicit_defaults_for_timestamp = 1");
    try {
      await this.lend(`SET foreign_key_checks = ${Number(checksKeys)}`);
      return await this.lend(sql);
    } finally {
      if (this.connection.isOpen) await this.trySetting("explicit_defaults_for_timestamp = DEFAULT");
    }
  }

  /** It commits first. Without `autocommit`, MariaDB's `EXCHANGE PARTITION` waits for a lock of its own. */
  async withAutocommit(work: () => Promise<unknown>): Promise<void> {
    await this.end("COMMIT");
    await this.send("SET autocommit = 1");
    try {
      await work();
    } finally {
      if (this.connection.isOpen) await this.send("SET autocommit = 0");
    }
  }

  /** Takes effect at once, whatever becomes of the open transaction. */
  async aside(sql: string): Promise<void> {
    this.second ??= await this.connection.another();
    await this.second.query(sql);
  }

  /** The packets of a `SELECT`, with cells in their own character sets. Outside the transaction, it keeps no lock. */
  async *read(sql: string): AsyncGenerator<Buffer[]> {
    if (!this.reader?.isOpen) {
      this.reader = await this.connection.another();
      await this.reader.query(
        "SET character_set_results = binary, time_zone = '+00:00', sql_mode = 'ALLOW_INVALID_DATES'",
      );
    }
    yield* this.reader.stream(sql);
  }

  /** A session with a transaction of its own, which is closed with this one. */
  async openSide(): Promise<Session> {
    this.side = new Session(await this.connection.another(), this.label);
    return this.side;
  }

  async closeSide(): Promise<void> {
    await this.side?.close();
    this.side = undefined;
  }

  async close(): Promise<void> {
    await Promise.all([this.connection.close(), this.second?.close(), this.reader?.close(), this.closeSide()]);
  }

  async end(how: "COMMIT" | "ROLLBACK"): Promise<void> {
    await this.send(`${how} AND NO CHAIN NO RELEASE`);
    this.hasWrites = false;
    this.transaction++;
  }

  /** For DDL that rows turn out to need. It would commit earlier rows without their checkpoint, so those come again. */
  async outsideTransaction(purpose: string, work: () => Promise<void>): Promise<void> {
    const mustRepeat = this.hasWrites;
    await this.end(mustRepeat ? "ROLLBACK" : "COMMIT");
    await work();
    await this.end("COMMIT");
    if (!mustRepeat) return;
    const message = `A transaction in ${this.label} was rolled back, to ${purpose}.`;
    throw new TailraceError("transient", message, "Nothing is lost.");
  }

  private async send(sql: Sql, infile?: Infile): Promise<Result[]> {
    try {
      return await this.connection.queryAll(sql, infile);
    } catch (error) {
      const isLoss = error instanceof TailraceError && error.kind === "transient";
      throw (isLoss && (await this.explainLoss?.())) || error;
    }
  }
}
