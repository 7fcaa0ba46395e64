import type { Entry, Fault, Readback } from "../../change/readback.js";
import { PlainRow, type Row } from "../../change/rows/row.js";
import type { Column, Table } from "../../change/rows/table.js";
import { jsonFields } from "../../formats/json/canonical.js";
import { readTree } from "../../formats/json/tree.js";
import { asChange, parseKey, SILENT } from "../readback.js";
import { cellOf, kindOf } from "../sql/rows/kinds.js";
import type { Layout } from "./engine.js";
import type { Ids } from "./keys.js";
import { RowDocuments } from "./row-json.js";

/** One namespace's records in a search engine, as JSON that has one spelling. */
export interface Holdings {
  readonly faults: Fault[];
  readonly place?: string | undefined;
  /** What the engine would give back for this record. Nothing if it would refuse it. */
  stored(id: string, json: string): string | undefined;
  scan(limit?: number): AsyncIterable<Held[]>;
  lookUp(ids: string[]): AsyncIterable<Held[]>;
}

export interface Held {
  id: string;
  json: string;
  isStray?: boolean;
}

export interface SearchReader {
  open(ns: string): Promise<Holdings>;
}

/** How a record of the source becomes one of the index. */
interface Mapping<Item> {
  idOf(key: Item): string;
  keyOf(id: string): Item | undefined;
  json(record: Item): string | undefined;
}

function entryOf({ id, json, isStray = false }: Held): Entry {
  return { id, content: `${json}\0${id}`, isStray };
}

async function* entries(pages: AsyncIterable<Held[]>): AsyncGenerator<Entry[]> {
  for await (const page of pages) yield page.map(entryOf);
}

function readback<Item>(holdings: Holdings, mapping: Mapping<Item>): Readback<Item> {
  const expected = (record: Item): Entry | undefined => {
    const [id, json] = [mapping.idOf(record), mapping.json(record)];
    // One that the engine refuses is missing all the same.
    return json === undefined ? json : entryOf({ id, json: holdings.stored(id, json) ?? json });
  };
  return {
    faults: holdings.faults,
    place: holdings.place,
    idOf: mapping.idOf,
    keyOf: mapping.keyOf,
    expect: async (records) => records.map(expected),
    scan: (limit) => entries(holdings.scan(limit)),
    lookUp: (keys) => entries(holdings.lookUp(keys.map(mapping.idOf))),
    fieldsOf: ({ content }) => jsonFields(readTree(String(content).split("\0", 1)[0] as string)),
  };
}

/** The keys, in Extended JSON, that an id may have been made from. */
function keysLike(id: string): string[] {
  const text = JSON.stringify(id);
  if (/^[0-9a-f]{24}$/.test(id)) return [`{"$oid":${text}}`, text];
  if (/^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/.test(id)) {
    const base64 = Buffer.from(id.replaceAll("-", ""), "hex").toString("base64");
    return [`{"$uuid":${text}}`, text, `{"$binary":{"base64":"${base64}","subType":"03"}}`];
  }
  if (/^-?\d{1,17}(\.\d{1,17})?$/.test(id) && readTree(id)) return [id, text, `{"$numberDecimal":${text}}`];
  return !/^["[]/.test(id) && readTree(id) !== undefined ? [id, text] : [text];
}

export function documentReadback(ns: string, holdings: Holdings, layout: Layout, ids: Ids): Readback<Buffer> {
  const idOf = (key: Buffer): string => layout.idAndType(asChange(ns, key))[0];
  const keysWith = (id: string): Buffer[] =>
    keysLike(id)
      .flatMap((json) => parseKey(json) ?? [])
      .filter((key) => idOf(key) === id);
  return {
    ...readback(holdings, {
      idOf,
      keyOf: (id) => keysWith(id).find((key) => ids.admits(asChange(ns, key))),
      json: (document) => layout.json(ns, document),
    }),
    allKeysOf(id) {
      const keys = keysWith(id);
      // What Python wrote for a date, say, is not read back into a key.
      return keys.length === 1 && ids.mayBeOtherThanText(id) ? [] : keys;
    },
  };
}

export function rowReadback(ns: string, holdings: Holdings, table: Table): Readback<Row> {
  const documents = new RowDocuments(ns, table, SILENT);
  const { key, columns } = table;
  const keyCell = (column: Column, text: string): ReturnType<typeof cellOf> =>
    kindOf(column) === "bytes" ? Buffer.from(text, "hex") : cellOf(column, text);
  return readback(holdings, {
    idOf: (row) => documents.id(row),
    keyOf(id) {
      const parts: string[] = key.length === 1 ? [id] : JSON.parse(id);
      const partAt = (place: number): string => parts[key.indexOf(place)] as string;
      return new PlainRow(columns.map((column, at) => (key.includes(at) ? keyCell(column, partAt(at)) : undefined)));
    },
    json: (row) => documents.json(row),
  });
}
