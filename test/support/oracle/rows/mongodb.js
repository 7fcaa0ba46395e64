// A row is a document whose `_id` is the primary key.
import { jsonText } from "./cells.js";

function plain(value) {
  if (Array.isArray(value)) return value.map(plain);
  if (value === null || typeof value !== "object") return value;
  if (value._bsontype === "Long") return value.toBigInt();
  if (value._bsontype === "Decimal128") return BigInt(value.toString());
  return new Map(Object.entries(value).map(([name, member]) => [name, plain(member)]));
}

function cellOf(value, { kind, type }) {
  if (value === null || value === undefined) return value;
  if (kind === "json" && typeof value !== "string") return jsonText(plain(value));
  if (value instanceof Date)
    return value
      .toISOString()
      .slice(0, type === "date" ? 10 : -1)
      .replace("T", " ");
  return value._bsontype === "Binary" ? value.value() : value;
}

function rowOf({ _id, ...fields }, { columns, key }) {
  const keyFields = key.length === 1 ? { [key[0]]: _id } : key.length > 1 && _id;
  const all = { ...fields, ...keyFields };
  return new Map(columns.map((column) => [column.name, cellOf(all[column.name], column)]));
}

/** A collection has no shape, so `expected` lends it that of the source's table. */
export async function readMongoTables(client, wanted, expected) {
  const tables = new Map();
  for (const { name: db } of (await client.db().admin().listDatabases()).databases) {
    for (const { name } of await client.db(db).listCollections().toArray()) {
      if (!wanted(`${db}.${name}`)) continue;
      const table = expected.get(`${db}.${name}`) ?? { columns: [], key: [] };
      const documents = await client.db(db).collection(name).find({}, { promoteLongs: false }).toArray();
      const known = new Set(["_id", ...table.columns.map((column) => column.name)]);
      const strangers = new Set(documents.flatMap(Object.keys).filter((field) => !known.has(field)));
      const faults = [...strangers].map((field) => `the field ${field} is extra`);
      tables.set(`${db}.${name}`, { ...table, faults, rows: documents.map((document) => rowOf(document, table)) });
    }
  }
  return tables;
}
