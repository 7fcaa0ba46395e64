import type { RowChange } from "../../../change/rows/change.js";
import { foldKeyless } from "../../../change/rows/fold.js";
import { cellsOf } from "../../../change/rows/row.js";
import type { RowMisfit } from "../../../change/rows/target.js";
import { inRuns } from "../../../change/runs.js";
import { idOf } from "../../../drivers/mongodb/lookup.js";
import { build } from "../../../formats/bson/write.js";
import type { Documents } from "./documents.js";
import type { Layout } from "./layout.js";
import { formOf } from "./values.js";

const FILTER_BYTES_PER_QUERY = 16 * 1024;

interface Removal {
  first: RowChange;
  filter: Buffer;
  left: number;
}

/** The server holds 0 and -0 equal, and 1 and 1.0 in JSON. This does not. */
function contentOf(layout: Layout, document: Buffer): string {
  return JSON.stringify(layout.read(document).map((field) => field?.element().toString("latin1")));
}

/** Gives one that it could not find. The limit keeps a row with very many copies from being read whole. */
async function remove(documents: Documents, wanted: Map<string, Removal>): Promise<Removal | undefined> {
  for (let spare = 1; wanted.size > 0; ) {
    const removals = [...wanted.values()];
    const limit = removals.reduce((sum, { left }) => sum + left, spare);
    const keys: Buffer[] = [];
    let seen = 0;
    for await (const page of documents.find({ filter: build({ $or: removals.map(({ filter }) => filter) }), limit })) {
      seen += page.length;
      for (const document of page) {
        const content = contentOf(documents.layout, document);
        const removal = wanted.get(content);
        if (!removal) continue;
        keys.push(build({ _id: idOf(document) }));
        if (--removal.left === 0) wanted.delete(content);
      }
    }
    await documents.delete(keys);
    if (seen < limit) break;
    if (keys.length * 2 < seen) spare = limit * 2;
  }
  return [...wanted.values()][0];
}

export async function writeKeyless(documents: Documents, changes: RowChange[]): Promise<RowMisfit[]> {
  const { layout } = documents;
  const nets = foldKeyless(changes);
  await documents.insert(nets.flatMap(({ row, count }) => Array.from({ length: count }, () => ({ row }))));
  // In a filter, JSON could read as an operator.
  const plain = [...layout.table.columns.entries()].flatMap(([at, column]) => (formOf(column) === "json" ? [] : at));
  const removals = new Map<string, Removal>();
  for (const { first, row, count } of nets.filter(({ count }) => count < 0)) {
    const content = contentOf(layout, layout.part(layout.places, cellsOf(row, layout.places)));
    const left = (removals.get(content)?.left ?? 0) - count;
    removals.set(content, { first, left, filter: layout.part(plain, cellsOf(row, plain)) });
  }
  for (const run of inRuns([...removals], ([, { filter }]) => filter.length, FILTER_BYTES_PER_QUERY)) {
    const missing = await remove(documents, new Map(run));
    if (missing) return [{ change: missing.first, reason: "missing" }];
  }
  return [];
}
