// A row is a document with a field for each column, but for a key of one column, which is the id.
import { readOpenSearch, readSolr } from "../search.js";
import { jsonText } from "./cells.js";

function cellOf(value, { kind, type }) {
  if (value === null || value === undefined) return value;
  if (kind === "json") return jsonText(value);
  if (kind === "bytes") return Buffer.from(value, "base64");
  if (kind !== "moment") return value;
  return type === "date" ? value.replace("T00:00:00Z", "") : value.replace(/T(.*)Z/, " $1");
}

/** An index has no shape, so `expected` lends it that of the source's table. */
function tablesOf(found, expected) {
  const tables = new Map();
  for (const [ns, records] of found) {
    const { columns, key } = expected.get(ns) ?? { columns: [], key: [] };
    const isId = ({ name }) => String(key) === name;
    const rows = [...records].map(([id, record]) => {
      const fromId = ({ kind }) => (kind === "bytes" ? Buffer.from(id, "hex") : id);
      return new Map(
        columns.map((each) => [each.name, isId(each) ? fromId(each) : cellOf(record.get(each.name), each)]),
      );
    });
    const fields = new Set([...records.values()].flatMap((record) => [...record.keys()]));
    const extra = [...fields].filter((name) => !columns.some((column) => column.name === name && !isId(column)));
    tables.set(ns, { columns, key, rows, faults: extra.map((name) => `the field ${name} is extra`) });
  }
  return tables;
}

export async function readOpenSearchTables(server, wanted, expected) {
  return tablesOf(await readOpenSearch(server, wanted, { fractionsAsText: true }), expected);
}

/** A core shows neither an empty table nor a null. */
export async function readSolrTables(server, wanted, expected) {
  const found = await readSolr(server, "store", wanted);
  for (const [ns, { columns, key }] of expected) {
    const nulls = columns.filter(({ name }) => String(key) !== name).map(({ name }) => [name, null]);
    const isJson = (field) => columns.some(({ name, kind }) => kind === "json" && `${field}.`.startsWith(`${name}.`));
    const cells = (record) => [...record].filter(([field]) => !isJson(field)).map(([field, [text]]) => [field, text]);
    found.set(
      ns,
      new Map([...(found.get(ns) ?? [])].map(([id, record]) => [id, new Map([...nulls, ...cells(record)])])),
    );
  }
  return tablesOf(found, expected);
}

export function heldBySearch(text, { kind }) {
  const isImpossible = kind === "moment" && new Date(text.slice(0, 10)).getUTCDate() !== Number(text.slice(8, 10));
  return isImpossible || (kind === "json" && text === "null") ? null : text;
}
