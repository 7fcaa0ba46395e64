import { TailraceError } from "../../../change/errors.js";
import type { Cell } from "../../../change/rows/row.js";
import type { Column } from "../../../change/rows/table.js";
import { type JsonLimits, withoutNul } from "../../../formats/bson/limited-json.js";
import { digest, shortened } from "../names.js";
import type { Converter, Place } from "../rows/dialect.js";
import { exceedsInt64, kindOf } from "../rows/kinds.js";

const TYPES = {
  text: "text",
  bytes: "bytea",
  float: "real",
  double: "double precision",
  date: "date",
  time: "interval",
  datetime: "timestamp without time zone",
  timestamp: "timestamp with time zone",
  json: "jsonb",
  uuid: "uuid",
};
const INTEGER_BITS: Record<string, number> = { tinyint: 8, year: 8, smallint: 16, mediumint: 24, int: 32 };
const HASH_DIGITS = 32;
const ENDS_IN_HASH = new RegExp(`~[0-9a-f]{${HASH_DIGITS}}$`);
const CUT_RULE = "a key too long for an index is cut, and ends in its hash";
const NUL_RULE = "NUL in text is written as U+FFFD";
const MONTH_DAYS = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

/** As `format_type` spells it. */
export function columnType(column: Column): string {
  const kind = kindOf(column);
  if (kind === "decimal") return column.length ? `numeric(${column.length},${column.scale ?? 0})` : "numeric";
  if (kind !== "integer") return TYPES[kind];
  if (exceedsInt64(column)) return "numeric(20,0)";
  const bits = (INTEGER_BITS[column.type] ?? 64) + Number(column.unsigned ?? false);
  if (bits <= 16) return "smallint";
  return bits <= 32 ? "integer" : "bigint";
}

function isRealDate(text: string): boolean {
  const pair = (at: number): number => (text.charCodeAt(at) - 48) * 10 + text.charCodeAt(at + 1) - 48;
  const [year, month, day] = [pair(0) * 100 + pair(2), pair(5), pair(8)];
  const isLeapDay = month === 2 && day === 29 && year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  return year > 0 && day > 0 && (day <= (MONTH_DAYS[month - 1] ?? 0) || isLeapDay);
}

function date(text: string, { column, keyBytes, altered }: Place): string | null {
  if (isRealDate(text)) return text;
  if (keyBytes === undefined) {
    altered("a zero or impossible date is written as NULL");
    return null;
  }
  if (/[1-9]/.test(text)) {
    throw new TailraceError(
      "stopped",
      `The key column ${column.name} holds ${text}, and PostgreSQL has no such date.`,
      "Correct that row in the source and copy again with --resync, or leave the table out with --exclude.",
      { key: text },
    );
  }
  altered("a zero date in a key is written as -infinity");
  return "-infinity";
}

function text(cell: string, { keyBytes, altered }: Place): string {
  let value = cell;
  if (cell.includes("\0")) {
    altered(keyBytes === undefined ? NUL_RULE : `${NUL_RULE}, and the key then ends in its hash`);
    value = cell.replaceAll("\0", "\ufffd") + (keyBytes === undefined ? "" : `~${digest(cell, HASH_DIGITS)}`);
  }
  if (keyBytes === undefined) return value;
  const short = shortened(value, keyBytes, HASH_DIGITS);
  if (short !== value) altered(CUT_RULE);
  return short;
}

function bytes(cell: Buffer, keyBytes: number, { altered }: Place): Buffer {
  if (cell.length <= keyBytes) return cell;
  altered(CUT_RULE);
  return Buffer.concat([cell.subarray(0, keyBytes - HASH_DIGITS - 1), Buffer.from(`~${digest(cell, HASH_DIGITS)}`)]);
}

function json(cell: string, { altered }: Place): string {
  // Without a strict mode, a new NOT NULL column is left empty, and reads as this.
  const value = withoutNul(cell || "null");
  if (cell && value !== cell) altered(NUL_RULE);
  if (cell.includes("-0.0") && /-0\.0(?!\d)/.test(cell.replace(/\\./g, "").replace(/"[^"]*"/g, "")))
    altered("-0.0 in JSON is written as 0.0");
  return value;
}

export function converter(place: Place): Converter | undefined {
  const { keyBytes } = place;
  switch (kindOf(place.column)) {
    case "text":
      return (cell) => text(cell as string, place);
    case "bytes":
      return keyBytes === undefined ? undefined : (cell) => bytes(cell as Buffer, keyBytes, place);
    case "json":
      return (cell) => json(cell as string, place);
    case "date":
    case "datetime":
    case "timestamp":
      return (cell) => date(cell as string, place);
    case "float":
    case "double":
      return (cell) => (Object.is(cell, -0) ? "-0" : cell);
    default:
      return undefined;
  }
}

export function mayBeAltered(column: Column, value: Cell): boolean {
  const kind = kindOf(column);
  if (kind === "date" || kind === "datetime" || kind === "timestamp") return value === null || value === "-infinity";
  if (value === null || (kind !== "text" && kind !== "bytes")) return false;
  if (kind === "text") return String(value).includes("\ufffd") || ENDS_IN_HASH.test(String(value));
  return ENDS_IN_HASH.test((value as Buffer).toString("latin1"));
}

/** jsonb keeps a number's digits but not its exponent, and has no -0. A fraction still tells a double from an integer. */
export const JSONB: JsonLimits = {
  holdsNul: false,
  double(value, usual) {
    if (Object.is(value, -0)) return `{"$numberDouble":"${usual}"}`;
    if (Math.abs(value) < 1e21) return usual;
    const [, sign, whole, fraction = "", exponent] = /^(-?)(\d)(?:\.(\d+))?e\+(\d+)$/.exec(usual) as string[];
    return `${sign}${whole}${fraction.padEnd(Number(exponent), "0")}.0`;
  },
};
