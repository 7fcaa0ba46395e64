import { existsSync } from "node:fs";
import { DatabaseSync } from "@photostructure/sqlite";
import { readDocuments, scopeOf } from "./catalog.js";
import { compareDocuments, compareNames } from "./documents.js";
import { readJson } from "./json.js";

/** The differences between a MongoDB deployment and a SQLite file. For the options, see `scopeOf`. */
export async function compareSqlite(source, path, options) {
  if (!existsSync(path)) return [`${path} does not exist`];
  const scope = await scopeOf(source, options);
  const db = new DatabaseSync(path, { readOnly: true, timeout: 10_000 });
  try {
    // One snapshot, since a sync may be writing.
    db.exec("BEGIN");
    return await compareTables(db, scope);
  } finally {
    db.close();
  }
}

async function compareTables(db, { expected, covers }) {
  const rows = (sql) => db.prepare(sql).all();
  const tables = rows("SELECT name FROM sqlite_schema WHERE type = 'table'").map(({ name }) => name);
  if (!tables.includes("_tailrace_tables")) return ["table _tailrace_tables is missing from the target"];

  const tableOf = new Map(rows("SELECT ns, name FROM _tailrace_tables").map(({ ns, name }) => [ns, name]));
  const userTables = tables.filter((name) => !/^(_tailrace|sqlite_)/.test(name));
  const collections = new Map([...expected].filter(([, { type }]) => type === "collection"));
  const differences = [
    ...compareNames("table", tableOf.values(), userTables),
    ...compareNames("namespace", collections.keys(), [...tableOf.keys()].filter(covers)),
  ];
  if (new Set(tableOf.values()).size < tableOf.size) differences.push("two namespaces share a table");

  for (const [ns, original] of collections) {
    const table = tableOf.get(ns);
    if (!tables.includes(table)) continue;
    const documents = [];
    for (const { _id, doc } of rows(`SELECT _id, doc FROM "${table.replaceAll('"', '""')}"`)) {
      try {
        documents.push({ value: readJson(doc) });
      } catch (error) {
        differences.push(`${ns} row ${_id}: doc is not JSON: ${error.message}`);
      }
    }
    differences.push(...compareDocuments(ns, await readDocuments(original), documents));
  }
  return differences;
}
