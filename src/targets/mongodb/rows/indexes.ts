import { digest } from "../../sql/names.js";
import type { Layout } from "./layout.js";

export const INDEX_PREFIX = "_tailrace_index_";
/** A collection may have 64, with that of `_id`. */
const MOST_INDEXES = 63;
const KEYLESS_COLUMNS = 16;
const LARGE = /blob$|text$|^json$|^geometry$|^vector$/;

/** The fields of each index, by its name. The names tell ours from those that users add. */
export function wantedIndexes({ table, fields }: Layout): Map<string, string[]> {
  const { columns, key, indexes, foreignKeys } = table;
  const small = [...columns.entries()].flatMap(([place, { type }]) => (LARGE.test(type) ? [] : place));
  const lists = [
    key.length > 0 ? [] : small.slice(0, KEYLESS_COLUMNS),
    ...[...foreignKeys, ...indexes.filter(({ kind }) => kind === "plain")].map((index) => index.columns),
  ]
    .map((places) => places.map((place) => fields[place] as string))
    .filter((names) => names.length > 0 && String(names) !== "_id");
  const named = new Map(lists.map((names) => [INDEX_PREFIX + digest(JSON.stringify(names), 12), names]));
  return new Map([...named].slice(0, MOST_INDEXES));
}
