// A row is a document with a field for each column, and with the primary key as `_id` too.
import { isDeepStrictEqual } from "node:util";
import { readJson } from "../json.js";
import { jsonText } from "./cells.js";

/** Decimal128 prints small numbers with an exponent. */
function digitsOf(decimal) {
  const [, sign, digit, fraction = "", exponent] = /^(-?)(\d)(?:\.(\d+))?E-(\d+)$/.exec(decimal.toString()) ?? [];
  return exponent ? `${sign}0.${"0".repeat(exponent - 1)}${digit}${fraction}` : decimal.toString();
}

function plain(value) {
  if (Array.isArray(value)) return value.map(plain);
  if (value === null || typeof value !== "object") return value;
  if (value._bsontype === "Long") return value.toBigInt();
  if (value._bsontype === "Decimal128") return readJson(digitsOf(value));
  return new Map(Object.entries(value).map(([name, member]) => [name, plain(member)]));
}

function cellOf(value, { kind, type }) {
  if (value === null || value === undefined) return value;
  if (kind === "json") return jsonText(plain(value));
  if (value instanceof Date) {
    const text = value.toISOString().replace("T", " ");
    return type === "date" ? text.replace(" 00:00:00.000Z", "") : text.slice(0, -1);
  }
  if (value._bsontype === "Decimal128") return digitsOf(value);
  return value._bsontype === "Binary" ? value.value() : value;
}

function fieldOf(name, key) {
  if (name === "_id") return String(key) === "_id" ? name : "%5Fid";
  return name.replaceAll(".", "%2E").replace(/^\$/, "%24");
}

function faultsOf(document, { columns, key }) {
  const known = ["_id", ...columns.map(({ name }) => fieldOf(name, key))];
  const faults = Object.keys(document).flatMap((field) => (known.includes(field) ? [] : `the field ${field} is extra`));
  const parts = key.map((name) => fieldOf(name, key)).map((field) => [field, document[field]]);
  const id = parts.length === 1 ? parts[0][1] : Object.fromEntries(parts);
  if (key.length > 0 && !isDeepStrictEqual(document._id, id))
    faults.push(`the _id ${JSON.stringify(document._id)} is not its row's key`);
  return faults;
}

/** A collection has no shape, so `expected` lends it that of the source's table. */
export async function readMongoTables(client, wanted, expected) {
  const tables = new Map();
  for (const { name: db } of (await client.db().admin().listDatabases()).databases) {
    for (const { name } of await client.db(db).listCollections().toArray()) {
      if (!wanted(`${db}.${name}`)) continue;
      const { columns, key } = expected.get(`${db}.${name}`) ?? { columns: [], key: [] };
      const documents = await client.db(db).collection(name).find({}, { promoteLongs: false }).toArray();
      const cells = (document) => columns.map((each) => [each.name, cellOf(document[fieldOf(each.name, key)], each)]);
      const faults = new Set(documents.flatMap((document) => faultsOf(document, { columns, key })));
      const rows = documents.map((document) => new Map(cells(document)));
      tables.set(`${db}.${name}`, { columns, key, rows, faults: [...faults] });
    }
  }
  return tables;
}

/** JSON that is kept as its text is not covered, and shows as a difference. */
export const heldByMongo = (text, { kind }) => (kind === "json" && text === "null" ? null : text);
