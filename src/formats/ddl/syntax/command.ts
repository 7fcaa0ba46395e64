import type { ProgramKind } from "../../../change/rows/change.js";
import type { NameSpan } from "../../../change/rows/statement.js";
import { tableNamespace } from "../../../change/rows/table.js";
import type { Encoding } from "../model.js";
import { Alteration, parseAlteration, skipWait } from "./alter-table.js";
import { type Control, parseControl } from "./control.js";
import { parseTableBody, type TableSyntax } from "./create-table.js";
import { parseIndexKind, parseIndexParts, skipIndexOptions } from "./keys.js";
import { NotUnderstood } from "./lexer.js";
import { acceptEncoding } from "./options.js";
import { PROGRAM_WORDS, type ProgramSyntax, parseProgram, parseProgramName, skipProgramPrefix } from "./programs.js";
import { Reader } from "./reader.js";
import { type Scan, scanReferences } from "./references.js";
import type { Settings } from "./settings.js";

/** What a `CREATE` does if the name is taken. */
export type IfTaken = "fail" | "keep" | "replace";

/** What a statement says, with no regard to what exists. */
export type Command =
  | { type: "control"; control: Control }
  | { type: "write"; scan: Scan }
  | { type: "createTable"; ns: string; ifTaken: IfTaken; table: TableSyntax }
  | { type: "createTemporary"; ns: string; scan: Scan }
  | { type: "alterTable"; ns: string; ifExists: boolean; alteration: Alteration }
  | { type: "renameTables"; ifExists: boolean; pairs: [from: string, to: string][] }
  | { type: "dropTables"; isTemporary: boolean; tables: string[] }
  | { type: "truncate" | "dropDatabase"; ns: string }
  | { type: "createDatabase" | "alterDatabase"; ns: string; ifTaken: IfTaken; encoding: Encoding }
  | { type: "defineProgram"; ifTaken: IfTaken; program: ProgramSyntax }
  | { type: "dropPrograms"; kind: ProgramKind; programs: string[] }
  /** `subjects` are the tables that it may have changed, or else its database. */
  | { type: "unknown"; subjects: string[]; reason: string }
  | { type: "other" };

const OTHER: Command = { type: "other" };
const WRITES = ["INSERT", "REPLACE", "UPDATE", "DELETE", "LOAD", "SELECT", "DO", "WITH", "CALL", "(", "BEGIN"];
const WITHOUT_DATA = new Set(
  `GRANT REVOKE FLUSH ANALYZE OPTIMIZE REPAIR CHECK CHECKSUM INSTALL UNINSTALL SET RELEASE USE LOCK UNLOCK CACHE RESET
  PURGE CHANGE START STOP SHOW`.split(/\s+/),
);
/** What can be created, altered or dropped, and holds no rows of users. */
const SERVER_OBJECTS = "USER ROLE SERVER TABLESPACE UNDO LOGFILE RESOURCE INSTANCE LIBRARY".split(" ");

export function parseCommand(bytes: Buffer, settings: Settings): { command: Command; names: NameSpan[] } {
  const reader = new Reader(bytes, settings);
  let command: Command;
  try {
    command = parseStatement(reader);
  } catch (error) {
    if (!(error instanceof NotUnderstood)) throw error;
    command = { type: "unknown", subjects: findSubjects(reader), reason: error.message };
  }
  return { command, names: reader.names.sort((a, b) => a.start - b.start) };
}

/** After a failure: all names in a write. In DDL, the first, and any that it is renamed to or trades its rows with. */
function findSubjects(reader: Reader): string[] {
  const subjects = [reader.names[0]?.ns ?? tableNamespace(reader.fold(reader.settings.database ?? ""))];
  const again = new Reader(reader.bytes, reader.settings);
  try {
    if (again.seesAny(...WRITES)) for (const { ns } of reader.names) subjects.push(ns);
    const isList = again.seesAny("RENAME", "DROP");
    while (again.take().kind !== "end") {
      if (again.accept("RENAME") && !again.seesAny("COLUMN", "INDEX", "KEY")) again.acceptAny("TO", "AS");
      else if (!again.accept("WITH", "TABLE") && !(isList && again.acceptAny(",", "TO"))) continue;
      if (again.seesName()) subjects.push(again.tableName());
    }
  } catch (error) {
    if (!(error instanceof NotUnderstood)) throw error;
  }
  return [...new Set(subjects)];
}

function parseStatement(reader: Reader): Command {
  while (reader.accept("SET", "STATEMENT")) {
    reader.skipTo("FOR");
    reader.expect("FOR");
  }
  const control = parseControl(reader);
  if (control) return { type: "control", control };
  // MariaDB's ANALYZE runs the statement that follows it.
  if (reader.accept("ANALYZE", "FORMAT", "=")) reader.take();
  else if (reader.sees("ANALYZE") && WRITES.includes(reader.peek(1).key)) reader.take();
  if (reader.sees("LOAD", "INDEX")) return OTHER;
  if (reader.seesAny(...WRITES)) return { type: "write", scan: scanReferences(reader) };
  if (reader.isAtEnd || WITHOUT_DATA.has(reader.peek().key)) return OTHER;
  if (reader.accept("CREATE")) return parseCreate(reader);
  if (reader.accept("ALTER")) return parseAlter(reader);
  if (reader.accept("DROP")) return parseDrop(reader);
  if (reader.accept("RENAME")) return reader.sees("USER") ? OTHER : parseRename(reader);
  if (!reader.accept("TRUNCATE")) reader.fail("a statement");
  reader.accept("TABLE");
  return { type: "truncate", ns: reader.tableName() };
}

function seesServerObject(reader: Reader): boolean {
  return reader.seesAny(...SERVER_OBJECTS) || reader.sees("SPATIAL", "REFERENCE");
}

function acceptProgramKind(reader: Reader): ProgramKind | undefined {
  const kind = reader.acceptAny(...PROGRAM_WORDS)?.toLowerCase() as ProgramKind | undefined;
  if (kind === "package" && reader.seesName(1)) reader.accept("BODY");
  return kind;
}

function parseCreate(reader: Reader): Command {
  const replaces = reader.accept("OR", "REPLACE");
  const parseIfTaken = (): IfTaken => (reader.accept("IF", "NOT", "EXISTS") ? "keep" : replaces ? "replace" : "fail");
  if (seesServerObject(reader)) return OTHER;
  if (reader.acceptAny("DATABASE", "SCHEMA")) {
    const ifTaken = parseIfTaken();
    return { type: "createDatabase", ifTaken, ns: reader.databaseName(), encoding: parseDatabaseOptions(reader) };
  }
  if (reader.accept("TEMPORARY", "TABLE") || reader.accept("TEMPORARY", "SEQUENCE")) {
    parseIfTaken();
    const ns = reader.tableName();
    const like = reader.accept("LIKE") || reader.accept("(", "LIKE") ? [reader.tableName()] : [];
    const scan = scanReferences(reader);
    return { type: "createTemporary", ns, scan: { ...scan, reads: [...like, ...scan.reads] } };
  }
  if (reader.accept("TABLE")) {
    const ifTaken = parseIfTaken();
    const ns = reader.tableName();
    checkGrammar(reader);
    return { type: "createTable", ns, ifTaken, table: parseTableBody(reader, ns) };
  }
  skipProgramPrefix(reader);
  const kind = acceptProgramKind(reader);
  if (!kind) return parseCreateIndex(reader, replaces);
  const ifTaken = parseIfTaken();
  // A function in a shared library belongs to no database.
  if (kind === "function" && reader.peek(1).key === "RETURNS") return OTHER;
  return { type: "defineProgram", ifTaken, program: parseProgram(reader, kind, false) };
}

function parseCreateIndex(reader: Reader, replaces: boolean): Command {
  reader.acceptAny("ONLINE", "OFFLINE");
  const kind = parseIndexKind(reader);
  if (!reader.accept("INDEX")) reader.fail("something to create");
  const ifNotExists = reader.accept("IF", "NOT", "EXISTS");
  const name = reader.name();
  const saysHash = skipIndexOptions(reader);
  return parseIndexTable(reader, (alteration) => {
    if (replaces) alteration.drops.push({ what: "index", name, isOptional: true });
    const parts = parseIndexParts(reader);
    alteration.keys.push({ kind, name, parts, ifNotExists, usesHash: skipIndexOptions(reader) || saysHash });
  });
}

/** `CREATE INDEX` and `DROP INDEX` are other spellings of `ALTER TABLE`. */
function parseIndexTable(reader: Reader, fill: (alteration: Alteration) => void): Command {
  reader.expect("ON");
  const ns = reader.tableName();
  const alteration = Object.assign(new Alteration(), { changesTable: true });
  fill(alteration);
  return { type: "alterTable", ns, ifExists: false, alteration };
}

function parseAlter(reader: Reader): Command {
  if (seesServerObject(reader)) return OTHER;
  if (reader.acceptAny("DATABASE", "SCHEMA")) {
    const isUnnamed = reader.seesAny("DEFAULT", "CHARACTER", "CHAR", "CHARSET", "COLLATE", "READ", "ENCRYPTION");
    const isCurrent = isUnnamed || (reader.sees("COMMENT") && !reader.seesName(1));
    const ns = isCurrent ? tableNamespace(reader.fold(reader.settings.database ?? "")) : reader.databaseName();
    return { type: "alterDatabase", ns, ifTaken: "fail", encoding: parseDatabaseOptions(reader) };
  }
  let ignoresErrors = false;
  while (reader.seesAny("ONLINE", "OFFLINE", "IGNORE")) if (reader.take().key === "IGNORE") ignoresErrors = true;
  if (reader.accept("TABLE")) {
    const ifExists = reader.accept("IF", "EXISTS");
    const ns = reader.tableName();
    checkGrammar(reader);
    return {
      type: "alterTable",
      ns,
      ifExists,
      alteration: Object.assign(parseAlteration(reader, ns), { ignoresErrors }),
    };
  }
  skipProgramPrefix(reader);
  const kind = acceptProgramKind(reader) ?? reader.fail("something to alter");
  reader.accept("IF", "EXISTS");
  return { type: "defineProgram", ifTaken: "replace", program: parseProgram(reader, kind, true) };
}

function checkGrammar(reader: Reader): void {
  if (reader.settings.hasForeignTypes)
    throw new NotUnderstood("its sql_mode, ORACLE or MAXDB, changes what types mean");
}

function parseDatabaseOptions(reader: Reader): Encoding {
  const encoding: Encoding = {};
  while (!reader.isAtEnd) if (!acceptEncoding(reader, encoding)) reader.skip();
  return encoding;
}

function parseDrop(reader: Reader): Command {
  if (seesServerObject(reader) || reader.sees("PREPARE")) return OTHER;
  const isTemporary = reader.accept("TEMPORARY");
  reader.acceptAny("ONLINE", "OFFLINE");
  const word = reader.acceptAny("TABLE", "TABLES", "DATABASE", "SCHEMA", "INDEX");
  const kind = word ? undefined : (acceptProgramKind(reader) ?? reader.fail("something to drop"));
  const isOptional = reader.accept("IF", "EXISTS");
  if (word === "DATABASE" || word === "SCHEMA") return { type: "dropDatabase", ns: reader.databaseName() };
  if (word === "INDEX") {
    const name = reader.name();
    return parseIndexTable(reader, (alteration) => alteration.drops.push({ what: "index", name, isOptional }));
  }
  const names = reader.list(() => (kind ? parseProgramName(reader, kind) : reader.tableName()));
  skipWait(reader);
  reader.acceptAny("RESTRICT", "CASCADE");
  reader.expectEnd();
  if (kind && !isTemporary) return { type: "dropPrograms", kind, programs: names };
  return { type: "dropTables", isTemporary, tables: names };
}

function parseRename(reader: Reader): Command {
  if (!reader.acceptAny("TABLE", "TABLES")) reader.fail("TABLE");
  const ifExists = reader.accept("IF", "EXISTS");
  const pairs = reader.list((): [string, string] => {
    const from = reader.tableName();
    skipWait(reader);
    reader.expect("TO");
    return [from, reader.tableName()];
  });
  reader.expectEnd();
  return { type: "renameTables", ifExists, pairs };
}
