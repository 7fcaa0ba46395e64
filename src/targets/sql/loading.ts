import type { Bulk, SqlTable, Value } from "./dialect.js";

/** For fewer rows than this, a faster way does not pay for its further round trips. */
export const FEWEST_TO_LOAD = 100;

/** Rows that are made as they are sent. The server works on the first ones meanwhile, and few are in memory. */
export function rowsOf<Item>(items: Item[], row: (item: Item) => Value[]): Iterable<Value[]> {
  return {
    *[Symbol.iterator](): Generator<Value[]> {
      for (const item of items) yield row(item);
    },
  };
}

/** Adds or overwrites whole rows, whose keys are seldom taken. */
export async function loadRows<Item>(
  bulk: Bulk,
  table: SqlTable,
  items: Item[],
  row: (item: Item) => Value[],
): Promise<void> {
  const all = [...table.columns.keys()];
  if (bulk.load && items.length >= FEWEST_TO_LOAD) await bulk.load(table, all, rowsOf(items, row));
  else if (items.length > 0) await bulk.upsert(table, all, items.map(row));
}
