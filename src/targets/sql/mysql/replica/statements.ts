import { TailraceError } from "../../../../change/errors.js";
import type { StatementChange } from "../../../../change/rows/change.js";
import type { Statement } from "../../../../change/rows/statement.js";
import { type Naming, NeedsCopy } from "../../../../change/rows/target.js";
import { Errno, hasErrno, MysqlError } from "../../../../drivers/mysql/errors.js";
import { quoteTable, quoteText } from "../../../../drivers/mysql/quote.js";
import type { Edit } from "../../../../formats/ddl/rewrite.js";
import { type Command, parseCommand } from "../../../../formats/ddl/syntax/command.js";
import { settingsOf } from "../../../../formats/ddl/syntax/settings.js";
import type { Parts } from "../rows/parts.js";
import type { StoredTables } from "../rows/stored.js";
import { editsOf, NO_FOREIGN_KEY_CHECKS, type Replayer } from "./replayer.js";
import { TemporaryTables } from "./temporary.js";

const NO_LOCAL_FILES = [1148, 3948, 4166];
const NO_PARENT = 1452;
const BREAKS_GTIDS = 1785;
const UNKNOWN_DEFINER = 1449;
const UTF8 = { client: 45, connection: 45, server: 45 };
const DRIFT_REMEDY = "If the target has drifted from the source, copy again with --resync. Nothing is lost.";

function commandOf({ statement: { bytes, context } }: StatementChange): Command {
  return parseCommand(bytes, settingsOf(context, {})).command;
}

/** The temporary tables that a statement ends. */
function endedBy(command: Command): string[] {
  if (command.type === "dropTables") return command.tables;
  if (command.type === "renameTables") return command.pairs.map(([from]) => from);
  return command.type === "alterTable" && command.alteration.renameTo ? [command.ns] : [];
}

/** `DATABASE()` must give what it gave in the source. */
function databaseEdits(statement: Statement): Edit[] {
  const { database } = statement.context;
  if (!/(database|schema)\s*\(/i.test(statement.bytes.toString("latin1"))) return [];
  return editsOf(statement, (reader) => {
    const { start } = reader.peek();
    const isCall = reader.accept("DATABASE", "(", ")") || reader.accept("SCHEMA", "(", ")");
    return isCall ? { start, end: reader.end, text: database ? quoteText(database) : "NULL" } : undefined;
  });
}

function loadEdits({ load }: Statement): Edit[] {
  if (!load) return [];
  const duplicates = load.duplicates === "error" ? "" : load.duplicates;
  return [{ start: load.start, end: load.end, text: ` LOCAL INFILE 'logged' ${duplicates} INTO` }];
}

/** Whether a row whose parent is missing would be left out, with no error. */
function mayPassOverRows({ context, load, bytes }: Statement): boolean {
  if ((context.options ?? 0) & NO_FOREIGN_KEY_CHECKS) return false;
  return load !== undefined || /\bIGNORE\b/i.test(bytes.toString("latin1"));
}

/** Runs writes that are logged as SQL. */
export class Statements {
  private readonly temporary: TemporaryTables;

  constructor(
    private readonly parts: Parts,
    private readonly stored: StoredTables,
    private readonly replayer: Replayer,
  ) {
    this.temporary = new TemporaryTables(parts.notes);
  }

  recall(): Promise<void> {
    return this.temporary.recall();
  }

  async forgo(change: StatementChange): Promise<void> {
    const ended = endedBy(commandOf(change));
    for (const ns of change.writes) await this.temporary.set(change, ns, ended.includes(ns) ? undefined : "lost");
  }

  async execute(change: StatementChange, naming: Naming): Promise<void> {
    if (change.isTemporary) return this.executeTemporary(change, naming);
    const { session, tables } = this.parts;
    const real = change.writes.filter((ns) => !this.temporary.stateOf(change, ns)).map(naming);
    const lacking = (ns: string): NeedsCopy =>
      new NeedsCopy(real[0] ?? naming(change.ns), `a statement needs a temporary table that the target lacks (${ns})`);
    const lost = [...change.writes, ...change.reads].find((ns) => this.temporary.stateOf(change, ns) === "lost");
    if (lost) throw lacking(lost);
    for (const ns of real) {
      const table = await this.stored.recent(ns);
      if (table?.isBare)
        throw this.refusal(
          change,
          `${ns} there lacks its defaults`,
          "Set binlog_format=ROW on the source, then copy again with --resync.",
        );
      if (table && mayPassOverRows(change.statement)) await this.requireParents(change, [ns]);
      if (table) await this.stored.beginWrite(table);
    }
    session.hasWrites = true;
    try {
      await this.run(change, naming);
    } catch (error) {
      if (hasErrno(error, NO_PARENT)) await this.requireParents(change, real);
      if (!hasErrno(error, Errno.unknownTable)) throw this.explained(change, error);
      // A session may have made it before the copy began.
      for (const ns of [...real, ...change.reads.map(naming)]) await tables.expect(ns);
      throw lacking(error.serverMessage);
    }
  }

  /** A statement checks foreign keys, and so reads their parents. */
  private async requireParents(change: StatementChange, written: string[]): Promise<void> {
    for (const ns of written) {
      for (const { parent } of (await this.stored.recent(ns))?.shape.foreignKeys ?? []) {
        if (await this.stored.recent(parent)) continue;
        throw this.refusal(
          change,
          `a foreign key of ${ns} points to ${parent}, which it lacks`,
          "Select that table too, or set binlog_format=ROW on the source. Then copy again with --resync.",
        );
      }
    }
  }

  private async executeTemporary(change: StatementChange, naming: Naming): Promise<void> {
    const { session } = this.parts;
    const { temporary } = this;
    const command = commandOf(change);
    const isCreate = command.type === "createTemporary";
    const ended = endedBy(command);
    const isLive = (ns: string): boolean => temporary.stateOf(change, ns) === "live";
    const isSound =
      (isCreate || command.type === "dropTables" || (ended.length > 0 ? ended : change.writes).every(isLive)) &&
      change.reads.every((ns) => temporary.stateOf(change, ns) !== "lost");
    // These commit, and would take earlier writes along without their checkpoint.
    const commits = command.type === "alterTable" || command.type === "renameTables";
    if (!session.mayImpersonate || !isSound || (commits && session.hasWrites)) return this.forgo(change);
    const own = async (sql: string): Promise<void> => {
      const { context } = change.statement;
      const database = await this.replayer.databaseFor(context, naming);
      await this.replayer.run(Buffer.from(sql), { ...context, collations: UTF8, insertId: undefined }, database);
    };
    const drop = (ns: string): Promise<void> => own(`DROP TEMPORARY TABLE IF EXISTS ${quoteTable(naming(ns))}`);
    try {
      if (command.type === "dropTables") for (const ns of change.writes) await drop(ns);
      else if (command.type === "truncate") await own(`DELETE FROM ${quoteTable(naming(command.ns))}`);
      else {
        const mayKeep = isCreate && /\bIF\s+NOT\s+EXISTS\b/i.test(change.statement.text);
        if (mayKeep && temporary.stateOf(change, command.ns) === "lost") return;
        // After a restart, the source gives out the ids of its sessions again.
        if (isCreate && !mayKeep && temporary.stateOf(change, command.ns)) await drop(command.ns);
        await this.run(change, naming);
      }
    } catch (error) {
      if (hasErrno(error, Errno.unknownTable, Errno.unknownDatabase)) return this.forgo(change);
      throw this.explained(change, error);
    }
    for (const ns of change.writes) await temporary.set(change, ns, ended.includes(ns) ? undefined : "live");
  }

  private async run(change: StatementChange, naming: Naming): Promise<void> {
    const { statement } = change;
    const { context, load } = statement;
    if (!this.parts.session.mayImpersonate && /connection_id\s*\(/i.test(statement.text))
      throw this.refusal(
        change,
        "its user may not set pseudo_thread_id",
        `Grant it ${this.parts.session.server.isMariadb ? "BINLOG REPLAY" : "SESSION_VARIABLES_ADMIN"}, or SUPER.`,
      );
    const database = await this.replayer.databaseFor(context, naming);
    const edits = [...loadEdits(statement), ...(database === context.database ? [] : databaseEdits(statement))];
    const sql = this.replayer.rewrite(statement, naming, edits);
    // A statement that failed is logged if it had changed a table that cannot roll back.
    const result = await this.replayer.run(sql, context, database, load?.blocks()).catch((error) => {
      if (!hasErrno(error, context.errorCode)) throw error;
    });
    if (result && context.errorCode !== 0)
      throw new NeedsCopy(
        naming(change.ns),
        `a statement broke off with error ${context.errorCode} in the source alone`,
      );
    // A load from the client passes over duplicates, whatever it is told.
    if (load?.duplicates === "error" && /Skipped: [1-9]/.test(result?.info ?? ""))
      throw this.refusal(change, "some of its rows are already there", DRIFT_REMEDY);
  }

  private refusal({ statement }: StatementChange, cause: string, remedy: string): TailraceError {
    const message = `${this.parts.session.label} cannot run a logged statement: ${cause}. It begins: ${statement.text.slice(0, 120)}`;
    return new TailraceError("stopped", message, remedy);
  }

  private explained(change: StatementChange, error: unknown): unknown {
    if (!(error instanceof MysqlError) || error.kind !== "stopped") return error;
    const cause = `${error.serverMessage} (error ${error.errno})`;
    if (change.statement.load && NO_LOCAL_FILES.includes(error.errno))
      return this.refusal(change, cause, "Run SET GLOBAL local_infile = 1 there, then the same command again.");
    if (error.errno === UNKNOWN_DEFINER)
      return this.refusal(
        change,
        cause,
        "Create that account there, with its privileges, then run the same command again.",
      );
    if (error.errno === BREAKS_GTIDS)
      return this.refusal(
        change,
        cause,
        "Set binlog_format=ROW on the source, then copy again with --resync. Or turn GTIDs off in the target.",
      );
    return this.refusal(change, cause, `${error.remedy} ${DRIFT_REMEDY}`);
  }
}
