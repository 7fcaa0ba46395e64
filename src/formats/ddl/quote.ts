import { splitTableNamespace } from "../../change/rows/table.js";

export function quoteName(name: string): string {
  return `\`${name.replaceAll("`", "``")}\``;
}

/** A database, or something in one with its qualifier. */
export function quoteNamespace(ns: string): string {
  return splitTableNamespace(ns).filter(Boolean).map(quoteName).join(".");
}
