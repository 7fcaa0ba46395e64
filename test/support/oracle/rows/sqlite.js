import { existsSync } from "node:fs";
import { DatabaseSync } from "@photostructure/sqlite";
import { rowOf } from "./compare.js";

const quote = (name) => `"${name.replaceAll('"', '""')}"`;

function readTable(database, table) {
  const columns = database
    .prepare("SELECT name, pk FROM pragma_table_info(?)")
    .all(table)
    .filter(({ name }) => !name.startsWith("_tailrace"));
  // The library ends text at a NUL, and reads no 64-bit integer as a number.
  const expressions = columns.map(({ name }, place) => {
    const cell = quote(name);
    const value = `CASE typeof(${cell}) WHEN 'real' THEN ${cell} WHEN 'null' THEN NULL ELSE hex(${cell}) END`;
    return `typeof(${cell}) AS t${place}, ${value} AS v${place}`;
  });
  const cellOf = (type, value) => {
    if (typeof value !== "string") return value;
    return type === "blob" ? Buffer.from(value, "hex") : Buffer.from(value, "hex").toString();
  };
  const values = (row) => columns.map((_, place) => cellOf(row[`t${place}`], row[`v${place}`]));
  const rows = database.prepare(`SELECT ${expressions} FROM ${quote(table)}`).all();
  return {
    columns,
    key: columns.filter(({ pk }) => pk > 0).map(({ name }) => name),
    rows: rows.map((row) => rowOf(columns, values(row))),
  };
}

export function readSqliteTables(path, wanted) {
  if (!existsSync(path)) return new Map();
  const database = new DatabaseSync(path, { timeout: 10_000 });
  try {
    database.exec("BEGIN");
    const tables = database.prepare("SELECT name FROM sqlite_schema WHERE type = 'table' AND name LIKE '%.%'").all();
    return new Map(tables.filter(({ name }) => wanted(name)).map(({ name }) => [name, readTable(database, name)]));
  } finally {
    // Closing waits for the statements to be collected, and would keep the lock until then.
    database.exec("ROLLBACK");
    database.close();
  }
}

export const heldBySqlite = (text, { kind }) => (text === "-0" && (kind === "float" || kind === "double") ? "0" : text);
