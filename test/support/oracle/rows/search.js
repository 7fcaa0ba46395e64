// A row is a document with a field for each column, but for a key of one column, which is the id.
import { readOpenSearch } from "../search.js";
import { jsonText } from "./cells.js";

function cellOf(value, { kind, type }) {
  if (value === null || value === undefined) return value;
  if (kind === "json") return jsonText(value);
  if (kind === "bytes") return Buffer.from(value, "base64");
  if (kind !== "moment") return value;
  return type === "date" ? value.replace("T00:00:00Z", "") : value.replace(/T(.*)Z/, " $1");
}

/** An index has no shape, so `expected` lends it that of the source's table. */
export async function readOpenSearchTables(server, wanted, expected) {
  const tables = new Map();
  for (const [ns, records] of await readOpenSearch(server, wanted, { fractionsAsText: true })) {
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

export function heldBySearch(text, { kind }) {
  const isImpossible = kind === "moment" && new Date(text.slice(0, 10)).getUTCDate() !== Number(text.slice(8, 10));
  return isImpossible || (kind === "json" && text === "null") ? null : text;
}
