import { quoteBytes } from "../../../drivers/mysql/quote.js";
import type { SqlColumn, Value } from "../dialect.js";
import { fragileNumbers } from "./json-literal.js";

export interface MysqlColumn extends SqlColumn {
  /** That of a value which is given as bytes. */
  readonly charset?: string | undefined;
  /** An `enum` without the label ''. Storing that gives its error value, and a warning. */
  readonly warnsOfEmpty?: boolean;
  /** The server works it out, and takes no value for it. */
  readonly isGenerated?: boolean;
}

/** Only for a session with Tailrace's own settings, where a backslash escapes. */
export function textLiteral(text: string): string {
  return `'${text.replace(/['\\]/g, "\\$&")}'`;
}

/** `spell` gives the SQL for text or bytes. */
export function literal(
  column: MysqlColumn,
  value: Value,
  spell: (value: string | Buffer) => string = spellInline,
): string {
  if (value === null) return "NULL";
  if (typeof value === "bigint") return String(value);
  if (typeof value === "number") return numberLiteral(column.type, value);
  if (typeof value === "object") return spell(value);
  // As text, it would be compared as a double.
  if (column.type === "decimal" && /^-?[\d.]+$/.test(value)) return value;
  const numbers = column.type === "json" ? fragileNumbers(value) : [];
  if (numbers.length === 0) return spell(value);
  return `JSON_REPLACE(${spell(value)}, ${numbers.map(([path, sql]) => `${textLiteral(path)}, ${sql}`)})`;
}

export function spellInline(value: string | Buffer): string {
  return typeof value === "string" ? textLiteral(value) : quoteBytes(value);
}

function numberLiteral(type: string, value: number): string {
  if (type !== "float" && type !== "double") return String(value);
  // The shortest decimal of a float is another double, which equals no stored value and may be out of range.
  return Object.is(value, -0) ? "-0e0" : (type === "float" ? Math.fround(value) : value).toExponential();
}

/** True for the rows whose cell equals the value by the column's own collation, which an index can find. */
export function equals(column: MysqlColumn, value: Value): string {
  if (Buffer.isBuffer(value) && column.charset) return `${column.name} = _${column.charset} ${quoteBytes(value)}`;
  return `${column.name} = ${literal(column, value)}`;
}

/** True only for the rows that have this very value. */
export function isExactly(column: MysqlColumn, value: Value, spell: (value: string | Buffer) => string): string {
  const { name, type, charset } = column;
  if (value === null) return `${name} IS NULL`;
  const sql = literal(column, value, spell);
  if (type === "json") return `CAST(${name} AS BINARY) = CAST(CAST(${sql} AS JSON) AS BINARY)`;
  if (charset) {
    const bytes = Buffer.isBuffer(value) ? sql : `CAST(CONVERT(${sql} USING ${charset}) AS BINARY)`;
    return `CAST(${name} AS BINARY) = ${bytes}`;
  }
  if (type === "geometry" || type === "vector") return `CAST(${name} AS BINARY) = ${sql}`;
  const isZero = value === 0 && (type === "float" || type === "double");
  return `${name} = ${sql}${isZero ? ` AND (${name} LIKE '-%') = ${Object.is(value, -0)}` : ""}`;
}
