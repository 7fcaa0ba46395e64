import { isUtf8 } from "node:buffer";
import type { ProgramKind } from "../../../change/rows/change.js";
import { tableNamespace } from "../../../change/rows/table.js";
import type { MysqlConnection } from "../../../drivers/mysql/connection.js";
import { Errno, hasErrno, isDenied, type MysqlError } from "../../../drivers/mysql/errors.js";
import { quoteName, quoteText } from "../../../drivers/mysql/quote.js";
import type { Result, TextRow } from "../../../drivers/mysql/result.js";

/** Something that has a definition. */
export interface Listed {
  kind: "database" | "table" | ProgramKind;
  /** Its kind as `SHOW CREATE` spells it. */
  keyword: string;
  database: string;
  name: string | undefined;
  ns: string;
  /** A trigger's table. */
  on: string | undefined;
}

export interface Described extends Listed {
  /** Absent where the server would not show it. */
  sql: string | undefined;
  refusal?: MysqlError;
  /** The other columns of `SHOW CREATE`. */
  settings: TextRow;
}

const OBJECTS_PER_QUERY = 100;
const SYSTEM = "('mysql', 'sys', 'information_schema', 'performance_schema')";
const GONE = [
  Errno.unknownDatabase,
  Errno.unknownTable,
  Errno.unknownRoutine,
  Errno.unknownTrigger,
  Errno.unknownEvent,
];
/** It has become a view, or the reverse. */
const WRONG_KIND = 1347;
/** A view of something that is gone, and a table that its engine cannot open. */
const BROKEN = [1356, 1033, 1286, 1812, 1932];
const TOKENS = /`(?:[^`]|``)*`|'(?:[^'\\]|\\.|'')*'/gs;
const ESCAPES: Record<string, string> = { "\\0": "\0", "\\n": "\n", "\\r": "\r", "\\Z": "\x1a" };

const LISTING = `SELECT 'DATABASE' k, SCHEMA_NAME d FROM information_schema.SCHEMATA WHERE SCHEMA_NAME NOT IN ${SYSTEM};
  SELECT IF(TABLE_TYPE IN ('VIEW', 'SEQUENCE'), TABLE_TYPE, 'TABLE') k, TABLE_SCHEMA d, TABLE_NAME n
    FROM information_schema.TABLES WHERE TABLE_SCHEMA NOT IN ${SYSTEM} ORDER BY d, n;
  SELECT ROUTINE_TYPE k, ROUTINE_SCHEMA d, ROUTINE_NAME n
    FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA NOT IN ${SYSTEM} ORDER BY k, d, n;
  SELECT 'TRIGGER' k, TRIGGER_SCHEMA d, TRIGGER_NAME n, EVENT_OBJECT_TABLE t
    FROM information_schema.TRIGGERS WHERE TRIGGER_SCHEMA NOT IN ${SYSTEM} ORDER BY d, t, ACTION_ORDER;
  SELECT 'EVENT' k, EVENT_SCHEMA d, EVENT_NAME n FROM information_schema.EVENTS WHERE EVENT_SCHEMA NOT IN ${SYSTEM}`;

export function idOf({ keyword, ns }: Listed): string {
  return `${keyword} ${ns}`;
}

/** Whether the names of databases and tables count in lower case, however they are listed. */
export async function foldsNames(connection: MysqlConnection): Promise<boolean> {
  return (await connection.value("SELECT @@lower_case_table_names")) !== "0";
}

/** All that the user can see in users' databases. Databases come first, and triggers in the order in which they fire. */
export async function listObjects(connection: MysqlConnection): Promise<Listed[]> {
  const results = await connection.queryAll(LISTING);
  const folds = await foldsNames(connection);
  const fold = (name: string): string => (folds ? name.toLowerCase() : name);
  return results
    .flatMap((result) => result.rows<{ k: string; d: string; n?: string; t?: string }>())
    .map(({ k, d, n, t }) => {
      const kind = k.toLowerCase().split(" ")[0] as Listed["kind"];
      const [database, name] = [fold(d), n && (kind === "table" || kind === "view") ? fold(n) : n];
      return { kind, keyword: k, database, name, ns: tableNamespace(database, name), on: t && fold(t) };
    });
}

function showCreate({ keyword, kind, database, name }: Listed): string {
  const show = `SHOW CREATE ${keyword} ${[database, name].flatMap((part) => (part ? quoteName(part) : [])).join(".")}`;
  if (kind !== "table") return show;
  return `SET character_set_results = binary; ${show}; SET character_set_results = utf8mb4`;
}

/** Some servers print the default of a binary column as it is. In hex it survives as text. */
function tableText(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  const text = bytes.toString("latin1").replace(TOKENS, (token) => {
    if (isUtf8(Buffer.from(token, "latin1"))) return token;
    const value = token.slice(1, -1).replace(/\\.|''/gs, (pair) => ESCAPES[pair] ?? pair.slice(1));
    return `0x${Buffer.from(value, "latin1").toString("hex")}`;
  });
  return Buffer.from(text, "latin1").toString();
}

function described(object: Listed, result: Result): Described | undefined {
  const place = result.columns.findIndex((name) => /^(Create |SQL Original)/.test(name));
  if (object.kind === "table" && result.columns[0] === "View") return undefined;
  const bytes = result.bytes()[0]?.[place];
  const sql = bytes ? (object.kind === "table" ? tableText(bytes) : bytes.toString()) : undefined;
  // Not a spread, with which V8 gives each a hidden class of its own.
  return Object.assign({}, object, { sql, settings: object.kind === "table" ? {} : (result.rows()[0] ?? {}) });
}

/** MySQL 5.7 may say "not a view" to a user who lacks SHOW VIEW. */
async function isStillView(connection: MysqlConnection, { kind, database, name = "" }: Listed): Promise<boolean> {
  if (kind !== "view") return false;
  const type = await connection.value(`SELECT TABLE_TYPE FROM information_schema.TABLES
    WHERE TABLE_SCHEMA = ${quoteText(database)} AND TABLE_NAME = ${quoteText(name)}`);
  return type === "VIEW";
}

async function describeRun(connection: MysqlConnection, run: Listed[]): Promise<(Described | undefined)[]> {
  try {
    const results = (await connection.queryAll(run.map(showCreate).join(";"))).filter(({ columns }) => columns[0]);
    return run.map((object, at) => described(object, results[at] as Result));
  } catch (error) {
    const isGone = hasErrno(error, ...GONE, WRONG_KIND);
    if (!isGone && !isDenied(error) && !hasErrno(error, ...BROKEN)) throw error;
    await connection.query("SET character_set_results = utf8mb4");
    if (run.length === 1) {
      const object = run[0] as Listed;
      const isThere = !isGone || (hasErrno(error, WRONG_KIND) && (await isStillView(connection, object)));
      return isThere ? [{ ...object, sql: undefined, refusal: error, settings: {} }] : [];
    }
    const each: (Described | undefined)[] = [];
    for (const object of run) each.push(...(await describeRun(connection, [object])));
    return each;
  }
}

/** Leaves out what no longer exists. DDL that is under way is waited for, so by then it is in the log. */
export async function describeObjects(connection: MysqlConnection, objects: Listed[]): Promise<Described[]> {
  const { isMariadb, versionNumber } = connection.server;
  const hiddenKeys =
    !isMariadb && versionNumber >= 80030 ? ", show_gipk_in_create_table_and_information_schema = 1" : "";
  await connection.query(`SET sql_mode = '', time_zone = '+00:00', sql_quote_show_create = 1${hiddenKeys}`);
  const all: (Described | undefined)[] = [];
  for (let at = 0; at < objects.length; at += OBJECTS_PER_QUERY)
    all.push(...(await describeRun(connection, objects.slice(at, at + OBJECTS_PER_QUERY))));
  return all.filter((each) => each !== undefined);
}
