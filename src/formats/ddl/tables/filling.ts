import { defaultText } from "../../../change/rows/defaults.js";
import type { Cell } from "../../../change/rows/row.js";
import type { StoredColumn } from "../model.js";
import type { ColumnSyntax } from "../syntax/column.js";
import type { Literal } from "../syntax/column-type.js";
import type { Settings } from "../syntax/settings.js";
import { BINARIES, INTEGERS, isBlob, literalText, TEXTS, trimPadding } from "./columns.js";

const ZERO_TIMES: Record<string, string> = {
  date: "0000-00-00",
  time: "00:00:00",
  datetime: "0000-00-00 00:00:00",
  timestamp: "0000-00-00 00:00:00",
};
const TIME_FORMS: Record<string, RegExp> = {
  date: /^\d{4}-\d\d-\d\d$/,
  time: /^(?!-00:00:00)-?(?:[1-7]?\d\d):\d\d:\d\d$/,
  datetime: /^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d$/,
  // Any other depends on the session's time zone.
  timestamp: /^0000-00-00 00:00:00$/,
};
/** Any decimal of so few digits comes back from 32 bits unchanged. */
const FLOAT_DIGITS = 6;

/**
 * What the old rows hold in a new column. `undefined` unless that is certain, so wherever the server would round,
 * convert or work something out.
 */
export function fillingOf(column: StoredColumn, syntax: ColumnSyntax, settings: Settings): Cell | undefined {
  if (column.generated || column.autoIncrement) return undefined;
  if (syntax.default?.kind === "expression") return undefined;
  // MySQL lets an empty default of a BLOB or a TEXT pass, and ignores it.
  const literal = isBlob(column) && !settings.isMariadb ? undefined : syntax.default;
  if (literal && literal.kind !== "null") {
    const isNull = settings.emptyIsNull && "bytes" in literal && literal.bytes.length === 0;
    return isNull ? undefined : constantOf(column, literal, settings);
  }
  if (column.nullable) return null;
  if (column.type === "timestamp" && !settings.explicitTimestamps) return undefined;
  if (column.type === "enum") return column.members?.[0];
  if (column.type === "year") return 0;
  const isString = [...TEXTS, ...BINARIES, "set"].includes(column.type);
  const zero = Buffer.from(ZERO_TIMES[column.type] ?? "");
  const isNumber = !isString && zero.length === 0;
  return constantOf(column, isNumber ? { kind: "number", text: "0" } : { kind: "string", bytes: zero }, settings);
}

/** The column with its default, where that is a constant and certain. */
export function withDefault(column: StoredColumn, syntax: ColumnSyntax, settings: Settings): StoredColumn {
  const cell = fillingOf(column, syntax, settings);
  return cell === undefined ? column : { ...column, default: defaultText(cell) };
}

function constantOf(column: StoredColumn, literal: Literal, settings: Settings): Cell | undefined {
  const { type } = column;
  if (BINARIES.includes(type)) return bytesOf(column, literal, settings);
  if (literal.kind === "hex" || literal.kind === "bits") {
    return type === "bit" ? BigInt(`0x0${literal.bytes.toString("hex")}`) : undefined;
  }
  const text = literalText(literal, column, settings);
  if (text === undefined) return undefined;
  if (TEXTS.includes(type) || column.members) return textOf(column, literal, text);
  if (type in TIME_FORMS) return literal.kind === "string" ? timeOf(column, text) : undefined;
  return type === "bit" && literal.kind !== "number" ? undefined : numberOf(column, text);
}

function numberOf({ type, scale = 0, digits }: StoredColumn, text: string): Cell | undefined {
  const [, sign = "", whole, fraction = ""] = /^(-?)(\d{1,65})(?:\.(\d{0,40}))?$/.exec(text) ?? [];
  if (whole === undefined || (sign && Number(text) === 0)) return undefined;
  const needed = fraction.replace(/0+$/, "");
  const integer = `${sign}${BigInt(whole)}`;
  if (type === "float" || type === "double") {
    const isRounded = digits !== undefined && needed.length > 0;
    const isShort = `${whole}${needed}`.replace(/^0+/, "").length <= FLOAT_DIGITS && needed.length < 30;
    return !isRounded && (type === "double" || isShort) ? Number(text) : undefined;
  }
  if (needed.length > scale) return undefined;
  if (type === "decimal") return scale > 0 ? `${integer}.${needed.padEnd(scale, "0")}` : integer;
  if (type === "bigint" || type === "bit") return BigInt(integer);
  return INTEGERS.includes(type) || (type === "year" && Number(text) > 1900) ? Number(integer) : undefined;
}

function timeOf({ type, scale = 0 }: StoredColumn, text: string): string | undefined {
  const [, head = "", fraction = ""] = /^([^.]*)(?:\.(\d{1,6}))?$/.exec(text) ?? [];
  const whole = type !== "date" && TIME_FORMS.date?.test(head) ? `${head} 00:00:00` : head;
  if (!TIME_FORMS[type]?.test(whole) || fraction.length > scale) return undefined;
  return scale > 0 ? `${whole}.${fraction.padEnd(scale, "0")}` : whole;
}

function textOf(column: StoredColumn, literal: Literal, text: string): string | undefined {
  if (literal.kind === "number") return !column.members && isPlainInteger(text) ? text : undefined;
  if (column.members) return column.members.includes(text) || (column.type === "set" && !text) ? text : undefined;
  if ([...text].length > (column.length ?? text.length)) return undefined;
  return column.type === "char" ? trimPadding(text) : text;
}

function bytesOf(column: StoredColumn, literal: Literal, settings: Settings): Buffer | undefined {
  if (!("bytes" in literal)) return undefined;
  // MariaDB keeps a BLOB's default as an expression, and reads it again in the table's character set.
  const isConverted =
    literal.kind === "string" &&
    (isBlob(column) || (!literal.charset && settings.clientCharset !== settings.connectionCharset));
  if (isConverted && literal.bytes.length > 0) return undefined;
  const length = column.type === "binary" ? column.length : literal.bytes.length;
  return literal.bytes.length > (column.length ?? literal.bytes.length)
    ? undefined
    : Buffer.concat([literal.bytes], length);
}

const isPlainInteger = (text: string): boolean => /^(0|-?[1-9]\d*)$/.test(text);
