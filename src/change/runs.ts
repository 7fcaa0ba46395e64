/** Splits a list into runs of about `limit` bytes. A larger item has a run to itself. */
export function* inRuns<Item>(items: Item[], sizeOf: (item: Item) => number, limit: number): Generator<Item[]> {
  let start = 0;
  let bytes = 0;
  for (const [index, item] of items.entries()) {
    const size = sizeOf(item);
    if (index > start && bytes + size > limit) {
      yield items.slice(start, index);
      start = index;
      bytes = 0;
    }
    bytes += size;
  }
  if (start < items.length) yield items.slice(start);
}
