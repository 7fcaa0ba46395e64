import type { NetRow } from "../../../change/rows/fold.js";
import { type Cell, cellsOf, PlainRow, type Row } from "../../../change/rows/row.js";
import { NeedsCopy, type RowMisfit } from "../../../change/rows/target.js";
import { type Documents, identityOf } from "./documents.js";
import { jsonOf } from "./json.js";
import type { Layout, Stored } from "./layout.js";

interface Keyed {
  net: NetRow;
  key: Buffer;
  row: Row;
}

function needsStored({ moves, row }: NetRow, { places }: Layout): boolean {
  return moves || places.some((place) => row?.jsonPatch?.(place));
}

/** Nothing, if a patch does not fit. */
function withPatchedJson(row: Row, stored: Stored): Row | undefined {
  const cells: (Cell | undefined)[] = [];
  for (const [place, field] of stored.entries()) {
    const patch = row.jsonPatch?.(place);
    // Only objects and arrays are patched, so text is one that BSON could not hold.
    cells.push(patch ? field && patch.apply(field.string() ?? jsonOf(field)) : row.cell(place));
    if (patch && cells[place] === undefined) return undefined;
  }
  return new PlainRow(cells);
}

/** Changes that need the stored document: those of JSON in part, and those of a key with only part of its row. */
async function rewrite(documents: Documents, items: Keyed[]): Promise<RowMisfit[]> {
  const { layout } = documents;
  const byIdentity = new Map(items.map((item) => [identityOf(item.key), item]));
  for await (const page of documents.byKeys(items.map(({ key }) => key))) {
    const puts = [];
    for (const document of page) {
      const { net, key, row: part } = byIdentity.get(identityOf(document)) as Keyed;
      const stored = layout.read(document);
      const row = withPatchedJson(part, stored);
      if (!row) return [{ change: net.first, reason: "mismatch" }];
      puts.push({ net, key, row, stored });
    }
    const moved = puts.filter(({ net }) => net.moves);
    await documents.delete(moved.map(({ key }) => key));
    await documents.insert(moved);
    await documents.upsert(puts.filter(({ net }) => !net.moves));
  }
  return [];
}

function partOf(layout: Layout, { key, row }: Keyed): { keys: Buffer[]; fields: Buffer } {
  const places = layout.places.filter((place) => row.cell(place) !== undefined);
  return { keys: [key], fields: layout.part(places, cellsOf(row, places)) };
}

/** They are looked for first, since a write that the server refuses would end the transaction. */
async function misfitsOf(documents: Documents, items: Keyed[]): Promise<RowMisfit[]> {
  const expected = items.map(({ net, key }) => ({ net, key, exists: net.existed }));
  for (const { net, row } of items)
    if (net.moves) expected.push({ net, key: documents.layout.keyOf(row), exists: false });
  const present = await documents.present(expected.map(({ key }) => key));
  return expected
    .filter(({ key, exists }) => (present.size > 0 && present.has(identityOf(key))) !== exists)
    .map(({ net, exists }) => ({ change: net.first, reason: exists ? "missing" : "present" }));
}

/** Applies one step of folded changes. */
export async function writeKeyed(documents: Documents, step: NetRow[], isLoose: boolean): Promise<RowMisfit[]> {
  const { layout } = documents;
  const items = step.map((net): Keyed => ({ net, key: layout.keyOf(net.keyRow), row: net.row as Row }));
  const patches = items.filter(({ net }) => net.row && net.isPatch);
  const rewrites = new Set(patches.filter(({ net }) => needsStored(net, layout)));
  if (isLoose && rewrites.size > 0)
    throw new NeedsCopy(layout.ns, "the log holds only part of a change to a row that may be newer already");
  const misfits = await misfitsOf(documents, isLoose ? patches : items);
  if (misfits.length > 0 && !isLoose) return misfits;
  const whole = items.filter(({ net }) => net.row && !net.isPatch);
  await documents.delete(items.filter(({ net }) => !net.row && (net.existed || isLoose)).map(({ key }) => key));
  await documents.insert(whole.filter(({ net }) => !net.existed && !isLoose));
  await documents.upsert(whole.filter(({ net }) => net.existed || isLoose));
  await documents.set(patches.filter((item) => !rewrites.has(item)).map((item) => partOf(layout, item)));
  return [...misfits, ...(await rewrite(documents, [...rewrites]))];
}
