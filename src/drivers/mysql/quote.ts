import type { Cell } from "../../change/rows/row.js";
import { splitTableNamespace } from "../../change/rows/table.js";
import { quoteName } from "../../formats/ddl/quote.js";

export { quoteName };

/** `db`.`name`, from a namespace. */
export function quoteTable(ns: string): string {
  return splitTableNamespace(ns).map(quoteName).join(".");
}

export function quoteBytes(bytes: Buffer): string {
  return `X'${bytes.toString("hex")}'`;
}

/** What a backslash means depends on `sql_mode`, and so in MariaDB does ''. Hex means the same in every session. */
export function quoteText(text: string): string {
  return /^[ -[\]-~]+$/.test(text) ? `'${text.replaceAll("'", "''")}'` : `_utf8mb4 ${quoteBytes(Buffer.from(text))}`;
}

export function quoteValue(value: Cell): string {
  if (value === null) return "NULL";
  if (typeof value === "string") return quoteText(value);
  return typeof value === "object" ? quoteBytes(value) : String(value);
}
