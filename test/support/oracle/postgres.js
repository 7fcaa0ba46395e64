import { readDocuments, scopeOf } from "./catalog.js";
import { compareDocuments, compareNames } from "./documents.js";
import { readJson } from "./json.js";
import { show } from "./values.js";

const USER_TABLES = `SELECT '"' || replace(schemaname, '"', '""') || '"."' || replace(tablename, '"', '""') || '"' AS name
  FROM pg_tables WHERE schemaname NOT IN ('pg_catalog', 'information_schema', '_tailrace')`;

/** The differences between a MongoDB deployment and a server of `startPostgres`. For the options, see `scopeOf`. */
export async function comparePostgres(source, server, options) {
  const scope = await scopeOf(source, options);
  const client = await server.connect();
  try {
    // One snapshot, since a sync may be writing.
    await client.query("BEGIN ISOLATION LEVEL REPEATABLE READ");
    return await compareTables(async (sql) => (await client.query(sql)).rows, scope, USER_TABLES, asJsonb);
  } catch (error) {
    if (error.code === "42P01") return [error.message];
    throw error;
  } finally {
    await client.end();
  }
}

/** `userTables` selects the quoted names. `asHeld` gives what the engine makes of a document. */
export async function compareTables(rows, { expected, covers }, userTables, asHeld) {
  const recorded = await rows("SELECT ns, name FROM _tailrace._tailrace_tables");
  const tableOf = new Map(recorded.map(({ ns, name }) => [String(ns), String(name)]));
  const tables = (await rows(userTables)).map(({ name }) => name);
  const collections = new Map([...expected].filter(([, { type }]) => type === "collection"));
  const differences = [
    ...compareNames("table", tableOf.values(), tables),
    ...compareNames("namespace", collections.keys(), [...tableOf.keys()].filter(covers)),
  ];
  for (const [ns, original] of collections) {
    if (!tables.includes(tableOf.get(ns))) continue;
    const wanted = (await readDocuments(original)).map(({ value }) => asHeld(value));
    const held = (await rows(`SELECT doc FROM ${tableOf.get(ns)}`)).map(({ doc }) =>
      sorted(readJson(doc), (same) => same),
    );
    differences.push(...compareDocuments(ns, without(wanted, held), without(held, wanted)));
  }
  return differences;
}

export function sorted(value, leaf) {
  if (Array.isArray(value)) return value.map((item) => sorted(item, leaf));
  if (!(value instanceof Map)) return leaf(value);
  const fields = [...value].map(([name, field]) => [leaf(name), sorted(field, leaf)]);
  return new Map(fields.sort(([a], [b]) => Number(a > b) - Number(a < b)));
}

/** By the rules in the manual. */
function asJsonb(value) {
  return sorted(value, (leaf) => {
    if (Object.is(leaf, -0)) return new Map([["$numberDouble", "-0.0"]]);
    return typeof leaf === "string" ? leaf.replaceAll("\0", "\ufffd") : leaf;
  });
}

/** Whole documents are matched first, because two keys may differ only by the order of their fields. */
function without(values, others) {
  const left = new Map();
  for (const text of others.map(show)) left.set(text, (left.get(text) ?? 0) + 1);
  const isUnmatched = (text) => left.set(text, (left.get(text) ?? 0) - 1).get(text) < 0;
  return values.filter((value) => isUnmatched(show(value))).map((value) => ({ value }));
}
