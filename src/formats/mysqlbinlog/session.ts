import type { StatementContext } from "../../change/rows/statement.js";
import { isAscii } from "../binlog/charsets.js";
import { versionNumber } from "../binlog/format.js";
import { quoteName } from "../ddl/quote.js";

const UTF8 = 33;
/** The modes that MySQL 8 dropped, and refuses. */
const DROPPED_MODES = 0x1003ff00n;
/** MySQL's `TIME_TRUNCATE_FRACTIONAL`. MariaDB truncates anyway, and reads this bit as `EMPTY_STRING_IS_NULL`. */
const TRUNCATE_FRACTIONAL = 1n << 32n;

/** A literal that means the same in every `sql_mode` and client character set. */
function literal(text: string): string {
  return /^[\w+:/-]*$/.test(text) ? `'${text}'` : `_utf8 X'${Buffer.from(text).toString("hex")}'`;
}

function sqlMode(mode: bigint, isMariadb: boolean): string {
  const dropped = mode & DROPPED_MODES ? "/*!80005 &~0x1003ff00*/" : "";
  const truncates = !isMariadb && mode & TRUNCATE_FRACTIONAL ? "/*M! &~0x100000000*/" : "";
  return `SET @@session.sql_mode=${mode}${dropped}${truncates}`;
}

/** `autocommit` is left alone: setting it would commit, and the log marks its own transactions. */
function options(bits: number, serverVersion: string): string {
  const on = (bit: number) => (bits >>> bit) & 1;
  const shared = `foreign_key_checks=${1 - on(26)}, @@session.sql_auto_is_null=${on(14)}, @@session.unique_checks=${1 - on(27)}`;
  if (!serverVersion.includes("MariaDB")) return `SET @@session.${shared}`;
  const explicit = `/*M!101001 , @@session.explicit_defaults_for_timestamp=${on(24)}*/`;
  return (
    `SET @@session.${shared}/*M!100201 , @@session.check_constraint_checks=${1 - on(15)}*/` +
    `/*M!100502 , @@session.sql_if_exists=${on(28)}*//*M!101100 , @@session.system_versioning_insert_history=${on(30)}*/` +
    (versionNumber(serverVersion) >= 101001 ? explicit : "")
  );
}

/** What lasts in a session, as one statement for each setting, always in the same places. */
function settingsOf(context: StatementContext): (string | undefined)[] {
  const { collations, autoIncrement, timeZone, utf8mb4Collation, explicitTimestampDefaults: explicit } = context;
  const isMariadb = context.serverVersion.includes("MariaDB");
  return [
    `SET @@session.pseudo_thread_id=${context.threadId}`,
    context.options === undefined ? undefined : options(context.options, context.serverVersion),
    context.sqlMode === undefined ? undefined : sqlMode(context.sqlMode, isMariadb),
    `SET @@session.auto_increment_increment=${autoIncrement?.increment ?? 1}, @@session.auto_increment_offset=${autoIncrement?.offset ?? 1}`,
    timeZone === undefined ? undefined : `SET @@session.time_zone=${literal(timeZone)}`,
    `SET @@session.lc_time_names=${context.timeNames ?? 0}`,
    // MySQL logs this with DDL, and refuses it inside a transaction.
    explicit === undefined ? undefined : `SET @@session.explicit_defaults_for_timestamp=${Number(explicit)}`,
    utf8mb4Collation === undefined
      ? undefined
      : `/*!80011 SET @@session.default_collation_for_utf8mb4=${utf8mb4Collation}*/`,
    collations &&
      `SET @@session.character_set_client=${collations.client},@@session.collation_connection=${collations.connection},@@session.collation_server=${collations.server}`,
  ];
}

/** What the server forgets after one statement, or what the statement itself may change. */
function valuesOf({ timestamp, insertId, lastInsertId, randomSeeds, userVariables = [] }: StatementContext): string[] {
  const values = userVariables.map(({ name, literal }) => `SET @${quoteName(name)}:=${literal}`);
  if (lastInsertId !== undefined) values.push(`SET LAST_INSERT_ID=${lastInsertId}`);
  if (insertId !== undefined) values.push(`SET INSERT_ID=${insertId}`);
  if (randomSeeds) values.push(`SET @@RAND_SEED1=${randomSeeds[0]}, @@RAND_SEED2=${randomSeeds[1]}`);
  values.push(`SET TIMESTAMP=${timestamp}`);
  return values;
}

/** Follows one session of a server, and gives the SQL that brings it from each statement's context to the next. */
export class SessionContext {
  private database: string | undefined;
  private databaseCollation: number | undefined;
  private settings: (string | undefined)[] = [];

  /**
   * Statements to send as UTF-8, one by one and in order, just before the logged one. They commit nothing. They leave
   * the session reading the logged client's character set. `database` is the default one, by its name on this server.
   */
  enter(context: StatementContext, database: string | undefined = context.database): string[] {
    const statements: string[] = [];
    const values = valuesOf(context);
    const settings = settingsOf(context);
    const moves = Boolean(database) && database !== this.database;
    if ((moves && !isAscii(database as string)) || !values.every(isAscii)) {
      statements.push(`SET @@session.character_set_client=${UTF8}`);
      this.settings[settings.length - 1] = undefined;
    }
    if (moves) {
      statements.push(`use ${quoteName(database as string)}`);
      this.database = database;
      this.databaseCollation = undefined;
    }
    statements.push(...values);
    if (context.databaseCollation !== this.databaseCollation) {
      statements.push(`SET @@session.collation_database=${context.databaseCollation ?? "DEFAULT"}`);
      this.databaseCollation = context.databaseCollation;
    }
    settings.forEach((setting, place) => {
      if (setting === undefined || setting === this.settings[place]) return;
      statements.push(setting);
      this.settings[place] = setting;
    });
    return statements;
  }

  /** Call this when anything else has changed the session's settings or dropped its database, or a statement failed. */
  forget(): void {
    this.database = undefined;
    this.settings = [];
  }
}
