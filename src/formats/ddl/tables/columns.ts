import type { ColumnType, Declaration } from "../../../change/rows/table.js";
import { isAscii, textDecoder } from "../../binlog/charsets.js";
import type { Encoding, StoredColumn } from "../model.js";
import type { ColumnSyntax } from "../syntax/column.js";
import type { Literal } from "../syntax/column-type.js";
import type { Settings } from "../syntax/settings.js";
import { canHold, knownCharset, resolveEncoding, widthOf } from "./encoding.js";

/** DDL that is understood, but of which only the server can tell the result. The table goes on without a shape. */
export class Unpredictable extends Error {}

export const INTEGERS: ColumnType[] = ["tinyint", "smallint", "mediumint", "int", "bigint"];
export const TEXTS: ColumnType[] = ["char", "varchar", "tinytext", "text", "mediumtext", "longtext"];
/** Each is the text type at the same place, in the character set `binary`. */
export const BINARIES: ColumnType[] = ["binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob"];

const FIRST_BLOB = 2;
const BLOB_BYTES = [2 ** 8 - 1, 2 ** 16 - 1, 2 ** 24 - 1, 2 ** 32 - 1];
const VARCHAR_BYTES = 65_535;
const FLOAT_BITS = 24;

export const isBlob = ({ type }: StoredColumn): boolean => /(blob|text)$/.test(type);

/** How many bytes a column of a text or binary type can hold. */
export function capacityOf(column: StoredColumn): number {
  const size = Math.max(TEXTS.indexOf(column.type), BINARIES.indexOf(column.type));
  return BLOB_BYTES[size - FIRST_BLOB] ?? (column.length ?? 0) * widthOf(column.charset ?? "binary");
}

function defaultKindOf({ default: literal }: ColumnSyntax): Declaration["defaultKind"] {
  if (!literal || literal.kind === "null") return undefined;
  if (literal.kind !== "expression") return "constant";
  return literal.isNow ? "now" : "expression";
}

/** The column that a definition makes, in a table with this encoding. */
export function resolveColumn(syntax: ColumnSyntax, table: Encoding, settings: Settings): StoredColumn {
  const { name, type, sizes, generated, autoIncrement, invisible, uses, stampsUpdates } = syntax;
  const nullable = syntax.nullable ?? (type !== "timestamp" || settings.explicitTimestamps || generated !== undefined);
  const column: StoredColumn = { name, type, nullable, generated, autoIncrement, invisible, uses, stampsUpdates };
  column.declared = { typeName: syntax.word, sizes, defaultKind: defaultKindOf(syntax) };
  const [size, scale] = sizes;
  if (syntax.unsigned && type !== "year") column.unsigned = true;
  if (type === "decimal") return { ...column, length: size || 10, scale: scale ?? 0 };
  if (type === "bit") return { ...column, length: size || 1 };
  if (type === "vector") return { ...column, length: size ?? 2048 };
  if (type === "time" || type === "datetime" || type === "timestamp") return { ...column, scale: size ?? 0 };
  if (type === "float" || type === "double") {
    if (scale !== undefined) return { ...column, digits: sizes.join(",") };
    return (size ?? 0) > FLOAT_BITS ? { ...column, type: "double" } : column;
  }
  if (BINARIES.includes(type)) return sized(column, size, { charset: "binary" });
  if (TEXTS.includes(type)) return sized(column, size, resolveEncoding(syntax, table, settings));
  if (!syntax.members) return column;
  const encoding = resolveEncoding(syntax, table, settings);
  const members = syntax.members.map((member) => {
    const text = literalText(member, encoding, settings);
    if (text === undefined) throw new Unpredictable(`a label of ${name} may not be stored as it was written`);
    return text;
  });
  return { ...column, ...encoding, members: encoding.charset === "binary" ? members : members.map(trimPadding) };
}

/** What `CONVERT TO CHARACTER SET` makes of a column. A `TEXT` grows, to hold as many characters as before. */
export function convertColumn(column: StoredColumn, to: Encoding): StoredColumn {
  if (column.members) return column.charset === "binary" ? column : convertLabels(column, column.members, to);
  if (!TEXTS.includes(column.type)) return column;
  if (column.length !== undefined) return sized(column, column.length, to);
  if (!column.charset) throw new Unpredictable(`the character set of ${column.name} is not known`);
  return sized({ ...column, type: "text" }, Math.floor(capacityOf(column) / widthOf(column.charset)), to);
}

/** Some servers convert the labels, and others read their old bytes in the new character set. */
function convertLabels(column: StoredColumn, labels: string[], to: Encoding): StoredColumn {
  const isUnharmed = (label: string): boolean =>
    [column, to].every(({ charset = "" }) =>
      isAscii(label) ? !/^(ucs2|utf16|utf32|swe7)/.test(charset) : /^utf8/.test(charset) && canHold(charset, label),
    );
  if (column.charset === to.charset || labels.every(isUnharmed)) return { ...column, ...to };
  throw new Unpredictable(`the labels of ${column.name} were converted to another character set`);
}

/** Gives a text or binary column its final type: `TEXT(n)` and too long a `VARCHAR` become the least that holds them. */
function sized(column: StoredColumn, characters: number | undefined, encoding: Encoding): StoredColumn {
  const { length: _, charset: __, collation: ___, ...plain } = column;
  let size = Math.max(TEXTS.indexOf(column.type), BINARIES.indexOf(column.type));
  const bytes = (characters ?? 0) * widthOf(encoding.charset ?? "binary");
  if (bytes > 0 && (size === TEXTS.indexOf("text") || (size < FIRST_BLOB && bytes > VARCHAR_BYTES))) {
    size = FIRST_BLOB + BLOB_BYTES.slice(0, -1).filter((most) => most < bytes).length;
  }
  const length = size < FIRST_BLOB ? { length: characters ?? 1 } : {};
  if (encoding.charset === "binary") return { ...plain, ...length, type: BINARIES[size] as ColumnType };
  return { ...plain, ...length, ...encoding, type: TEXTS[size] as ColumnType };
}

/** `undefined` if it has no meaning in Unicode, or may lose characters on its way into the column. */
export function literalText(literal: Literal, column: Encoding, settings: Settings): string | undefined {
  if (!("bytes" in literal)) return literal.kind === "number" ? literal.text : "";
  const written = literal.charset ?? (literal.kind === "string" ? settings.clientCharset : "binary");
  const charset = written === "binary" ? (column.charset ?? written) : knownCharset(written);
  const text = textDecoder(charset === "binary" ? "utf8mb4" : charset)(literal.bytes, 0, literal.bytes.length);
  const way = literal.kind === "string" && !literal.charset ? [settings.connectionCharset] : [];
  return text !== undefined && [...way, column.charset].every((each) => canHold(each, text)) ? text : undefined;
}

export function trimPadding(text: string): string {
  let end = text.length;
  while (text[end - 1] === " ") end--;
  return text.slice(0, end);
}
