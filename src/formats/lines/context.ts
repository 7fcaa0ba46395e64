import type { StatementContext } from "../../change/rows/statement.js";
import { collationById } from "../binlog/charsets.js";

/** By their bits. */
const SQL_MODES = (
  "REAL_AS_FLOAT PIPES_AS_CONCAT ANSI_QUOTES IGNORE_SPACE IGNORE_BAD_TABLE_OPTIONS ONLY_FULL_GROUP_BY " +
  "NO_UNSIGNED_SUBTRACTION NO_DIR_IN_CREATE POSTGRESQL ORACLE MSSQL DB2 MAXDB NO_KEY_OPTIONS NO_TABLE_OPTIONS " +
  "NO_FIELD_OPTIONS MYSQL323 MYSQL40 ANSI NO_AUTO_VALUE_ON_ZERO NO_BACKSLASH_ESCAPES STRICT_TRANS_TABLES " +
  "STRICT_ALL_TABLES NO_ZERO_IN_DATE NO_ZERO_DATE ALLOW_INVALID_DATES ERROR_FOR_DIVISION_BY_ZERO TRADITIONAL " +
  "NO_AUTO_CREATE_USER HIGH_NOT_PRECEDENCE NO_ENGINE_SUBSTITUTION PAD_CHAR_TO_FULL_LENGTH"
).split(" ");
const MYSQL_MODES = [...SQL_MODES, "TIME_TRUNCATE_FRACTIONAL"];
const MARIADB_MODES = [...SQL_MODES, "EMPTY_STRING_IS_NULL", "SIMULTANEOUS_ASSIGNMENT", "TIME_ROUND_FRACTIONAL"];

function modeNames(mode: bigint, isMariadb: boolean): string {
  const names = isMariadb ? MARIADB_MODES : MYSQL_MODES;
  const bits = [...mode.toString(2)].reverse();
  return bits.flatMap((digit, bit) => (digit === "1" ? (names[bit] ?? `BIT_${bit}`) : [])).join(",");
}

/** A statement's context under the names of the server's own variables. Numbers that may be huge are text. */
export function readableContext(context: StatementContext) {
  const { sqlMode, options = 0, collations, autoIncrement, randomSeeds, invoker, userVariables } = context;
  const collation = (id: number | undefined) => id && (collationById(id)?.name ?? id);
  const settings = {
    database: context.database,
    timestamp: context.timestamp,
    time_zone: context.timeZone,
    sql_mode: sqlMode === undefined ? undefined : modeNames(sqlMode, context.serverVersion.includes("MariaDB")),
    character_set_client: collations && (collationById(collations.client)?.charset ?? collations.client),
    collation_connection: collation(collations?.connection),
    collation_server: collation(collations?.server),
    collation_database: collation(context.databaseCollation),
    lc_time_names: context.timeNames,
    foreign_key_checks: options & (1 << 26) ? 0 : undefined,
    unique_checks: options & (1 << 27) ? 0 : undefined,
    sql_auto_is_null: options & (1 << 14) ? 1 : undefined,
    auto_increment_increment: autoIncrement?.increment,
    auto_increment_offset: autoIncrement?.offset,
    insert_id: context.insertId?.toString(),
    last_insert_id: context.lastInsertId?.toString(),
    rand_seed1: randomSeeds?.[0].toString(),
    rand_seed2: randomSeeds?.[1].toString(),
    pseudo_thread_id: context.threadId,
    invoker: invoker && `${invoker.user}@${invoker.host}`,
    error_code: context.errorCode || undefined,
    variables: userVariables && Object.fromEntries(userVariables.map(({ name, literal }) => [name, literal])),
  };
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined)) as Partial<
    typeof settings
  >;
}
