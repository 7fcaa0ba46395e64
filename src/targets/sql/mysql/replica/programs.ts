import { isAscii } from "node:buffer";
import { TailraceError } from "../../../../change/errors.js";
import type { Effect, ProgramKind } from "../../../../change/rows/change.js";
import type { ProgramDefinition } from "../../../../change/rows/source.js";
import type { Statement } from "../../../../change/rows/statement.js";
import { splitTableNamespace, tableNamespace } from "../../../../change/rows/table.js";
import type { Naming } from "../../../../change/rows/target.js";
import { Errno, hasErrno, ignoring, MysqlError } from "../../../../drivers/mysql/errors.js";
import { quoteName, quoteTable, quoteText } from "../../../../drivers/mysql/quote.js";
import { Result } from "../../../../drivers/mysql/result.js";
import type { Edit } from "../../../../formats/ddl/rewrite.js";
import { parseCommand } from "../../../../formats/ddl/syntax/command.js";
import { Reader } from "../../../../formats/ddl/syntax/reader.js";
import { settingsOf, sqlModeBits } from "../../../../formats/ddl/syntax/settings.js";
import type { Parts } from "../rows/parts.js";
import type { Collations } from "../versions.js";
import type { DdlStep } from "./journal.js";
import { editsOf, type Replayer, type Text } from "./replayer.js";

type ProgramEffect = Extract<Effect, { program: ProgramKind }>;

/** A view names a table, a column or a function that is not there. */
const LACKS_PARTS = [Errno.unknownTable, Errno.unknownDatabase, Errno.unknownColumn, Errno.unknownRoutine, 1356, 1630];
const UNTRUSTED = [1418, 1419];
const UNKNOWN_DEFINER = "1449";
const WRONG_VALUE = 1231;
const TRIGGER_EXISTS = 1359;

const LISTING = `SELECT 'VIEW' k, TABLE_SCHEMA d, TABLE_NAME n FROM information_schema.TABLES WHERE TABLE_TYPE = 'VIEW';
  SELECT 'SEQUENCE' k, TABLE_SCHEMA d, TABLE_NAME n FROM information_schema.TABLES WHERE TABLE_TYPE = 'SEQUENCE';
  SELECT ROUTINE_TYPE k, ROUTINE_SCHEMA d, ROUTINE_NAME n FROM information_schema.ROUTINES;
  SELECT 'TRIGGER' k, TRIGGER_SCHEMA d, TRIGGER_NAME n FROM information_schema.TRIGGERS;
  SELECT 'EVENT' k, EVENT_SCHEMA d, EVENT_NAME n FROM information_schema.EVENTS`;

/** A trigger must be in its table's database, wherever `--rename` puts that. */
function besideTable(ns: string, on: string | undefined): string {
  return on === undefined ? ns : tableNamespace(splitTableNamespace(on)[0], splitTableNamespace(ns)[1]);
}

function withoutDefiner(text: Text): Edit[] {
  const clauses = editsOf(text, (reader) => {
    const { start } = reader.peek();
    if (!reader.accept("DEFINER", "=")) return undefined;
    reader.take();
    if (reader.peek().kind === "variable") reader.take();
    return { start, end: reader.end, text: "" };
  });
  return clauses.slice(0, 1);
}

/** Views, routines, triggers and events. */
export class Programs {
  private readonly modes = new Map<string, string>();

  constructor(
    private readonly parts: Parts,
    private readonly replayer: Replayer,
    private readonly collations: Collations,
  ) {}

  private async drop(keyword: string, ns: string): Promise<void> {
    await this.parts.session
      .query(`DROP ${keyword} IF EXISTS ${quoteTable(ns)}`)
      .catch(ignoring(Errno.unknownDatabase));
  }

  dropLogged({ program, ns, on }: ProgramEffect, { text }: Statement): Promise<void> {
    const isBody = program === "package" && /\bPACKAGE\s+BODY\b/i.test(text);
    return this.drop(isBody ? "PACKAGE BODY" : program, besideTable(ns, on));
  }

  /** A `CREATE` or an `ALTER` from the log. */
  logged(statement: Statement, effects: Effect[], naming: Naming): DdlStep {
    const { session } = this.parts;
    const { command } = parseCommand(statement.bytes, settingsOf(statement.context, {}));
    const effect = effects.at(-1) as ProgramEffect;
    const ns = besideTable(effect.ns, effect.on);
    if (command.type !== "defineProgram" || effect.action === "dropProgram")
      return { run: () => this.dropLogged(effect, statement) };
    const { definition, renameTo } = command.program;
    const named: Naming = (name) => (effect.on && name === definition.ns ? ns : naming(name));
    const run = async (): Promise<void> => {
      if (command.ifTaken === "fail") await this.dropLogged(effect, statement);
      const send = (edits: Edit[]): Promise<Result> => this.replayer.runDdl(statement, named, edits);
      const lack = await this.define(effect.program, ns, statement, send);
      if (lack) await this.leaveOut(ns, lack);
    };
    if (renameTo === undefined) return { run };
    const show = `SHOW CREATE EVENT ${quoteTable(ns)}`;
    const witness = async (): Promise<string> =>
      String(!(await session.query(show).catch(ignoring(Errno.unknownEvent))));
    return { run, witness };
  }

  /** A program keeps the collation that its database has at that moment. The caller puts each database's own back. */
  async install(
    programs: ProgramDefinition[],
    naming: Naming,
    owns: (ns: string) => boolean,
    collate: (ns: string, collation: string) => Promise<void>,
  ): Promise<void> {
    const nameOf = ({ ns, on }: ProgramDefinition): string => besideTable(naming(ns), on && naming(on));
    // A trigger whose table is renamed into another database must leave that one alone.
    const homeOf = ({ ns }: ProgramDefinition): string =>
      splitTableNamespace(naming(tableNamespace(splitTableNamespace(ns)[0])))[0];
    const wanted = new Set(programs.map(nameOf));
    for (const result of await this.parts.session.queryAll(LISTING)) {
      for (const { k, d, n } of result.rows<Record<"k" | "d" | "n", string>>()) {
        const ns = tableNamespace(d, n);
        if (owns(ns) || wanted.has(ns)) await this.drop(k, ns);
      }
    }
    // A view may need any other, or a function.
    for (let left = programs; left.length > 0; ) {
      const failed = new Map<ProgramDefinition, MysqlError>();
      for (const program of left) {
        const isHome = splitTableNamespace(nameOf(program))[0] === homeOf(program);
        if (program.databaseCollation && isHome) await collate(nameOf(program), program.databaseCollation);
        const lack = await this.create(program, (ns) =>
          ns === program.ns && program.on ? nameOf(program) : naming(ns),
        );
        if (lack) failed.set(program, lack);
      }
      const isStuck = failed.size === left.length;
      for (const [program, lack] of isStuck ? failed : []) await this.leaveOut(nameOf(program), lack);
      left = isStuck ? [] : [...failed.keys()];
    }
  }

  private async leaveOut(view: string, { serverMessage }: MysqlError): Promise<void> {
    const { session, reporter } = this.parts;
    await this.drop("VIEW", view);
    reporter.warn(`The view ${view} is left out of ${session.label}, which lacks what it needs: ${serverMessage}.`);
  }

  /** The old one is dropped only once the server has shown that its name is all that stands in the new one's way. */
  async replaceTrigger(trigger: ProgramDefinition): Promise<void> {
    const { session } = this.parts;
    const same: Naming = (ns) => ns;
    const trial = async (sql: Buffer): Promise<Result> =>
      (await session.lend(Buffer.concat([Buffer.from("/* trial */ "), sql])).catch(ignoring(TRIGGER_EXISTS))) ??
      new Result();
    await this.create(trigger, same, trial);
    await this.drop("TRIGGER", trigger.ns);
    await this.create(trigger, same);
  }

  /** From the text of `SHOW CREATE`. Gives the error of a view that lacks what it needs. */
  private async create(
    program: ProgramDefinition,
    naming: Naming,
    run = (sql: Buffer): Promise<Result> => this.parts.session.lend(sql),
  ): Promise<MysqlError | undefined> {
    const { session } = this.parts;
    const { kind, charset, collation, timeZone = "SYSTEM" } = program;
    const ns = naming(program.ns);
    const bytes = Buffer.from(program.sql);
    const context = { database: splitTableNamespace(program.ns)[0], sqlMode: sqlModeBits(program.sqlMode) };
    const text = { bytes, context, names: parseCommand(bytes, settingsOf(context, {})).names };
    const mode = await this.knownModes(program.sqlMode);
    const database = quoteName(splitTableNamespace(ns)[0]);
    const send = async (edits: Edit[]): Promise<Result> => {
      const sql = this.replayer.rewrite(text, naming, edits);
      const client = isAscii(sql) || /^utf8/.test(charset) ? charset : "utf8mb4";
      await session.query(`USE ${database}`);
      this.replayer.forget();
      await session.lend(`SET sql_mode = ${quoteText(mode)}, time_zone = ${quoteText(timeZone)},
        character_set_client = ${quoteText(client)}, collation_connection = ${quoteText(this.collations.nearest(collation))}`);
      return run(sql);
    };
    return this.define(kind, ns, text, send);
  }

  /** Without those that the target has never had, or has dropped. */
  private async knownModes(sqlMode: string): Promise<string> {
    if (!this.modes.has(sqlMode)) {
      const known: string[] = [];
      for (const mode of sqlMode.split(",").filter(Boolean)) {
        const sql = `SET @_tailrace_mode = @@sql_mode, sql_mode = ${quoteText(mode)}; SET sql_mode = @_tailrace_mode`;
        if (await this.parts.session.query(sql).catch(ignoring(WRONG_VALUE))) known.push(mode);
      }
      this.modes.set(sqlMode, known.join());
    }
    return this.modes.get(sqlMode) as string;
  }

  /** The source logs what its event writes, so here it must not run. One that the source has disabled says so. */
  private disabling({ bytes, context }: Text): Edit[] {
    const { isMariadb, versionNumber } = this.parts.session.server;
    const { command } = parseCommand(bytes, settingsOf(context, {}));
    const status = command.type === "defineProgram" ? command.program.status : undefined;
    if (!status) return [];
    const clause = bytes.toString("latin1", status.start, status.end);
    const isAlter = new Reader(bytes, settingsOf(context, {})).sees("ALTER");
    if (/^DISABLE$/i.test(clause) || (isAlter && !clause)) return [];
    return [{ ...status, text: ` DISABLE ON ${!isMariadb && versionNumber >= 80200 ? "REPLICA" : "SLAVE"} ` }];
  }

  private async define(
    kind: ProgramKind,
    ns: string,
    text: Text,
    send: (edits: Edit[]) => Promise<Result>,
  ): Promise<MysqlError | undefined> {
    const { session, reporter } = this.parts;
    const edits = kind === "event" ? this.disabling(text) : [];
    try {
      const { warnings } = await send(edits).catch(async (error) => {
        if (!hasErrno(error, Errno.privilegeDenied)) throw error;
        const result = await send([...edits, ...withoutDefiner(text)]);
        reporter.warn(`The user of ${session.label} may not name another as a definer, so it defines programs itself.`);
        return result;
      });
      const shown = warnings > 0 ? (await session.lend("SHOW WARNINGS")).rows<{ Code: string; Message: string }>() : [];
      const unknown = shown.find(({ Code }) => Code === UNKNOWN_DEFINER);
      if (unknown)
        reporter.warn(`${unknown.Message} in ${session.label}. Create it, or its programs cannot run there.`);
      return undefined;
    } catch (error) {
      if (kind === "view" && hasErrno(error, ...LACKS_PARTS)) return error;
      if (!(error instanceof MysqlError) || error.kind !== "stopped") throw error;
      const remedy = UNTRUSTED.includes(error.errno)
        ? "Run SET GLOBAL log_bin_trust_function_creators = 1 there, then the same command again."
        : "Mend the cause, then run the same command again. Or leave it out with --exclude.";
      throw new TailraceError(
        "stopped",
        `${session.label} refused the ${kind} ${ns}: ${error.serverMessage}.`,
        remedy,
        { ns },
      );
    }
  }
}
