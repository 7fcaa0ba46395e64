import type { Encoding } from "../model.js";
import { type Literal, parseLiteral, parseType, type TypeSyntax } from "./column-type.js";
import { type KeySyntax, parseReference } from "./keys.js";
import { NotUnderstood } from "./lexer.js";
import type { Span } from "./programs.js";
import type { Reader } from "./reader.js";

export interface EncodingSyntax extends Encoding {
  /** Where the name after `CHARACTER SET` stands. */
  charsetSpan?: Span;
  /** The `BINARY` attribute: the character set's binary collation. */
  sortsBinary?: boolean;
}

export interface ColumnSyntax extends TypeSyntax, EncodingSyntax {
  name: string;
  unsigned?: boolean;
  /** Absent unless it was said. */
  nullable?: boolean;
  default?: Literal;
  autoIncrement?: boolean;
  invisible?: boolean;
  stampsUpdates?: boolean;
  generated?: "virtual" | "stored";
  uses?: string[];
  /** The indexes and foreign keys that were declared with it. */
  keys: KeySyntax[];
}

export const VERSIONED = "the table is system-versioned, and its log mixes old rows with current ones";

const CHARSET_WORDS = { ASCII: "latin1", UNICODE: "ucs2", BYTE: "binary" };
const WITHOUT_VALUE = ["SIGNED", "VISIBLE", "ENFORCED", "VIRTUAL"];
const WITH_VALUE = ["COMMENT", "COLUMN_FORMAT", "STORAGE", "SRID", "ENGINE_ATTRIBUTE", "SECONDARY_ENGINE_ATTRIBUTE"];
const OPERATORS = ["+", "-", "*", "/", "%", "|", "&", "^", "<", ">", "=", "~", "!", ".", "DIV", "MOD"];

/** `database` is the table's own, where a foreign key looks for its parent. */
export function parseColumn(reader: Reader, database: string): ColumnSyntax {
  const column: ColumnSyntax = { name: parseColumnName(reader), ...parseType(reader), keys: [] };
  if (column.implies === "serial") {
    column.unsigned = true;
    makeSerial(column);
  }
  if (column.implies === "national") column.charset = "utf8mb3";
  if (column.implies === "json") Object.assign(column, { charset: "utf8mb4", sortsBinary: true });
  while (!reader.isAtEnd && !reader.seesAny(",", ")", "FIRST", "AFTER", "PARTITION", "REMOVE")) {
    const isKnown =
      acceptTypeAttribute(reader, column) ||
      acceptValueAttribute(reader, column) ||
      acceptConstraint(reader, column, database) ||
      skipAttribute(reader);
    if (!isKnown) reader.fail("a column's attribute");
  }
  // MySQL makes both.
  if (reader.settings.isMariadb && column.keys.some(({ kind }) => kind === "primary")) {
    column.keys = column.keys.filter(({ kind }) => kind !== "unique");
  }
  return column;
}

/** Before 8.0 the name may follow its table's. */
export function parseColumnName(reader: Reader): string {
  let name = reader.name();
  while (reader.accept(".")) name = reader.name();
  return name;
}

export function acceptCharset(reader: Reader, encoding: EncodingSyntax): boolean {
  if (!reader.accept("CHARSET") && !reader.accept("CHARACTER", "SET") && !reader.accept("CHAR", "SET")) return false;
  reader.accept("=");
  const { start } = reader.peek();
  encoding.charset = reader.label();
  encoding.charsetSpan = { start, end: reader.end };
  return true;
}

function acceptTypeAttribute(reader: Reader, column: ColumnSyntax): boolean {
  const shorthand = reader.acceptAny("ASCII", "UNICODE", "BYTE");
  if (shorthand) column.charset = CHARSET_WORDS[shorthand];
  else if (reader.acceptAny("UNSIGNED", "ZEROFILL")) column.unsigned = true;
  else if (reader.accept("INVISIBLE")) column.invisible = true;
  else if (reader.accept("BINARY")) column.sortsBinary = true;
  else if (reader.accept("COLLATE")) column.collation = reader.label();
  else return acceptCharset(reader, column);
  return true;
}

function acceptValueAttribute(reader: Reader, column: ColumnSyntax): boolean {
  if (reader.accept("NOT", "NULL")) column.nullable = false;
  else if (reader.accept("NULL")) column.nullable = true;
  else if (reader.accept("DEFAULT")) column.default = parseDefault(reader);
  else if (reader.accept("ON", "UPDATE")) {
    parseDefault(reader);
    column.stampsUpdates = true;
  } else if (reader.accept("AUTO_INCREMENT")) Object.assign(column, { autoIncrement: true, nullable: false });
  else if (reader.accept("SERIAL", "DEFAULT", "VALUE")) makeSerial(column);
  else if (reader.acceptAny("STORED", "PERSISTENT")) column.generated = "stored";
  else if (reader.accept("GENERATED", "ALWAYS", "AS") || reader.accept("AS")) {
    if (reader.sees("ROW")) throw new NotUnderstood(VERSIONED);
    const uses = new Set<string>();
    reader.skip(() => reader.seesName() && uses.add(reader.name().toLowerCase()));
    Object.assign(column, { generated: "virtual", uses: [...uses] });
  } else return false;
  return true;
}

function acceptConstraint(reader: Reader, column: ColumnSyntax, database: string): boolean {
  let name: string | undefined;
  if (reader.accept("CONSTRAINT") && !reader.seesAny("CHECK", "REFERENCES")) name = reader.name();
  if (reader.accept("PRIMARY", "KEY") || reader.accept("KEY")) addKey(column, "primary");
  else if (reader.accept("UNIQUE", "KEY") || reader.accept("UNIQUE")) addKey(column, "unique");
  else if (reader.accept("CHECK")) reader.skip();
  else if (reader.sees("REFERENCES")) {
    const reference = { name, ...parseReference(reader, database) };
    const { isMariadb, version } = reader.settings;
    // MySQL before 9.0 reads it, and does nothing.
    if (isMariadb || version >= 90000) {
      column.keys.push({ kind: "plain", name, parts: [{ column: column.name }], reference });
    }
  } else return false;
  return true;
}

/** One that has no bearing on the shape. */
function skipAttribute(reader: Reader): boolean {
  if (reader.sees("WITH", "SYSTEM")) throw new NotUnderstood(VERSIONED);
  if (reader.acceptAny(...WITHOUT_VALUE) || reader.accept("WITHOUT", "SYSTEM", "VERSIONING")) return true;
  if (reader.accept("NOT", "ENFORCED") || reader.accept("NOT", "SECONDARY")) return true;
  if (reader.sees("COMPRESSED") && reader.peek(1).key !== "=") return reader.accept("COMPRESSED");
  if (!reader.seesAny(...WITH_VALUE) && !(reader.seesName() && reader.peek(1).key === "=")) return false;
  reader.take();
  reader.accept("=");
  reader.skip();
  return true;
}

function makeSerial(column: ColumnSyntax): void {
  Object.assign(column, { autoIncrement: true, nullable: false });
  addKey(column, "unique");
}

/** A column declares one index at most, however often it says so. */
function addKey(column: ColumnSyntax, kind: "primary" | "unique"): void {
  if (!column.keys.some((key) => key.kind === kind)) column.keys.push({ kind, parts: [{ column: column.name }] });
}

function parseDefault(reader: Reader): Literal {
  const isNow = reader.seesAny("CURRENT_TIMESTAMP", "NOW", "LOCALTIME", "LOCALTIMESTAMP");
  const literal = parseLiteral(reader);
  if (literal && !reader.seesAny(...OPERATORS)) return literal;
  if (!literal) skipOperand(reader);
  // MariaDB needs no parentheses around an expression.
  while (reader.acceptAny(...OPERATORS)) skipOperand(reader);
  return { kind: "expression", isNow };
}

function skipOperand(reader: Reader): void {
  while (reader.acceptAny(...OPERATORS));
  if (parseLiteral(reader)) return;
  if (reader.accept("NEXT", "VALUE", "FOR") || reader.accept("PREVIOUS", "VALUE", "FOR")) reader.tableName();
  else if (reader.accept("NEXTVAL", "(")) {
    reader.tableName();
    reader.expect(")");
  } else {
    if (reader.seesName() && reader.peek(1).key === "(") reader.take();
    reader.skip();
  }
}
