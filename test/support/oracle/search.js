// Compares a search index with MongoDB, for keys that are integers, strings or ObjectIds.
import { readDocuments, scopeOf } from "./catalog.js";
import { compareNames } from "./documents.js";
import { readJson } from "./json.js";
import { brief, firstDifference, isDocument, show } from "./values.js";

const MOST = 10_000;
const [FIRST_ISO_TIME, LAST_ISO_TIME] = [Date.parse("0000-01-01T00:00:00Z"), Date.parse("9999-12-31T23:59:59.999Z")];

/** A decimal's text, which `readJson` would round. */
class Digits {
  constructor(text) {
    this.text = text;
  }
}

const PLAIN = {
  $oid: (hex) => hex,
  $symbol: (text) => text,
  $undefined: () => null,
  $numberDouble: () => null,
  $numberDecimal: (text) => (/NaN|Inf/.test(text) ? null : new Digits(text)),
  $timestamp: (parts) => `${parts.get("t")}:${parts.get("i")}`,
  $regularExpression: (parts) => `/${parts.get("pattern")}/${parts.get("options")}`,
  $date(date) {
    if (typeof date === "string") return date;
    const time = BigInt(date.get("$numberLong"));
    return time < FIRST_ISO_TIME || time > LAST_ISO_TIME ? time : new Date(Number(time)).toISOString();
  },
  $binary(parts) {
    const hex = Buffer.from(parts.get("base64"), "base64").toString("hex");
    if (parts.get("subType") !== "04" || hex.length !== 32) return parts.get("base64");
    return [hex.slice(0, 8), hex.slice(8, 12), hex.slice(12, 16), hex.slice(16, 20), hex.slice(20)].join("-");
  },
  $code: (code) => code,
};

function plain(value, digits) {
  if (Array.isArray(value)) return value.map((item) => plain(item, digits));
  if (!(value instanceof Map)) return value;
  const [[marker, content] = []] = value;
  if (isDocument(value) || value.size > 1 || !PLAIN[marker])
    return new Map([...value].map(([name, field]) => [name, plain(field, digits)]));
  const result = PLAIN[marker](content);
  return result instanceof Digits ? digits(result.text) : result;
}

/** For each collection, its documents by id, without their `_id`. */
async function expectedRecords(source, options, digits) {
  const { expected, covers } = await scopeOf(source, options);
  const collections = new Map();
  for (const [ns, original] of [...expected].filter(([, { type }]) => type === "collection")) {
    const records = (await readDocuments(original)).map(({ value }) => {
      const fields = [...value].filter(([name]) => name !== "_id").map(([name, field]) => [name, plain(field, digits)]);
      return [String(plain(value.get("_id"), digits)), new Map(fields)];
    });
    collections.set(ns, new Map(records));
  }
  return { collections, covers };
}

/** Both are Maps from id to record. */
function compareRecords(ns, expected, actual) {
  const differences = compareNames(`${ns} id`, expected.keys(), actual.keys());
  for (const [id, record] of expected) {
    const difference = actual.has(id) && firstDifference(record, actual.get(id));
    if (difference) differences.push(`${ns} id ${brief(id)}: ${difference}`);
  }
  return differences.slice(0, 10);
}

/** For each namespace that has an index made by Tailrace, its records by id. */
export async function readOpenSearch(server, covers, { fractionsAsText = false } = {}) {
  const found = new Map();
  for (const [index, { mappings }] of Object.entries(await server.json("GET", "/_mapping"))) {
    const ns = mappings._meta?.tailrace;
    if (!ns || !covers(ns)) continue;
    const path = `/${encodeURIComponent(index)}`;
    await server.text("POST", `${path}/_refresh`);
    const text = await server.text("GET", `${path}/_search?size=${MOST}`);
    // A column's fraction has digits that a double lacks. Those inside a JSON column are doubles.
    const hits = readJson(text, fractionsAsText ? 5 : undefined)
      .get("hits")
      .get("hits");
    found.set(ns, new Map(hits.map((hit) => [hit.get("_id"), hit.get("_source")])));
  }
  return found;
}

export async function compareOpenSearch(source, server, options) {
  const { collections, covers } = await expectedRecords(source, options, readJson);
  const found = await readOpenSearch(server, covers);
  return [
    ...compareNames("index for", collections.keys(), found.keys()),
    ...[...found].flatMap(([ns, records]) => compareRecords(ns, collections.get(ns) ?? new Map(), records)),
  ];
}

function collect(value, path, fields) {
  if (Array.isArray(value)) for (const item of value) collect(item, path, fields);
  else if (value instanceof Map) for (const [name, field] of value) collect(field, [...path, name], fields);
  else if (value !== null) {
    const text = typeof value === "string" ? value : (value.text ?? show(value)).replace(/\.0+$/, "");
    fields.set(path.join("."), [...(fields.get(path.join(".")) ?? []), text]);
  }
  return fields;
}

const sorted = (entries) => new Map([...entries].sort(([a], [b]) => (a < b ? -1 : 1)));

/** The fields of a core that stores every one as a list of strings. */
export const flattened = (record) => sorted(collect(record, [], new Map()));

/** For each namespace, its records by id. */
export async function readSolr(server, core, covers) {
  await server.text("POST", `/solr/${core}/update?softCommit=true`, {});
  const reply = readJson(await server.text("GET", `/solr/${core}/select?q=*:*&rows=${10 * MOST}&indent=false`));
  const found = new Map();
  for (const record of reply.get("response").get("docs")) {
    const [, escaped, id] = /^([^:]*):(.*)$/s.exec(record.get("id"));
    const ns = decodeURIComponent(escaped);
    const fields = [...record].filter(([name]) => !/^(id|_version_|_root_)$/.test(name));
    if (covers(ns)) found.set(ns, (found.get(ns) ?? new Map()).set(id, sorted(fields)));
  }
  return found;
}

export async function compareSolr(source, server, core, options) {
  const { collections, covers } = await expectedRecords(source, options, (text) => new Digits(text));
  const found = await readSolr(server, core, covers);
  return [...new Set([...collections.keys(), ...found.keys()])].flatMap((ns) => {
    const records = [...(collections.get(ns) ?? [])].map(([id, record]) => [id, flattened(record)]);
    return compareRecords(ns, new Map(records), found.get(ns) ?? new Map());
  });
}
