import { BUCKET_LENGTH, bucketsOf, isLooselyCompared, matchingValues } from "../../../change/rows/collation.js";
import { type Cell, cellsText, PlainRow } from "../../../change/rows/row.js";
import type { Column } from "../../../change/rows/table.js";
import { type Cascade, NeedsCopy } from "../../../change/rows/target.js";
import { inRuns } from "../../../change/runs.js";
import { idOf } from "../../../drivers/mongodb/lookup.js";
import { fieldsOf } from "../../../formats/bson/scan.js";
import { build } from "../../../formats/bson/write.js";
import type { Documents } from "./documents.js";

const FILTER_BYTES_PER_QUERY = 16 * 1024;

export function tooMuchToCascade(ns: string): NeedsCopy {
  return new NeedsCopy(ns, "a foreign key cascades to more rows than a MongoDB transaction can change");
}

function inBuckets(path: string, buckets: string[]): object {
  const bucket = { $toLower: { $substrCP: [{ $rtrim: { input: `$${path}`, chars: " " } }, 0, BUCKET_LENGTH] } };
  return { $or: [{ [path]: /[^ -~]/ }, { $expr: { $in: [bucket, { $literal: buckets }] } }] };
}

/** The values, as the rows spell them, that the source holds equal to the parents'. */
async function spellings(documents: Documents, cascade: Cascade): Promise<Cell[][]> {
  const { layout } = documents;
  const { columns, values, table } = cascade;
  const shapes = columns.map((place) => table.columns[place] as Column);
  const at = shapes.findIndex(isLooselyCompared);
  if (at < 0) return values;
  const buckets = bucketsOf(
    shapes[at] as Column,
    values.map((cells) => cells[at] as string),
  );
  const parts = columns.map((place, index) => [`c${index}`, `$${layout.fields[place]}`]);
  const groups = await documents.aggregate([
    { $group: { _id: Object.fromEntries(parts) } },
    ...(buckets ? [{ $match: inBuckets(`_id.c${at}`, buckets) }] : []),
  ]);
  const candidates = groups.map((group) => {
    const fields = fieldsOf(idOf(group).value());
    return columns.map((place, index) =>
      layout.cell(
        place,
        fields.find((field) => field.is(`c${index}`)),
      ),
    );
  });
  return matchingValues(cascade, candidates);
}

async function change(documents: Documents, { table, columns, set }: Cascade, found: Buffer[]): Promise<void> {
  const { layout } = documents;
  const keys = found.map((document) => build({ _id: idOf(document) }));
  if (set && !columns.some((place) => table.key.includes(place)))
    return documents.set([{ keys, fields: layout.part(columns, set) }]);
  await documents.delete(keys);
  if (!set) return;
  // An `_id` cannot be changed.
  const row = new PlainRow(table.columns.map((_, place) => set[columns.indexOf(place)]));
  await documents.insert(found.map((document) => ({ row, stored: layout.read(document) })));
}

/** Does to one table what a foreign key did in the source, unless it concerns more than `mostBytes` of documents. */
export async function runCascade(
  documents: Documents,
  cascade: Cascade,
  mostBytes: number,
): Promise<{ returned: Cell[][]; bytes: number }> {
  const { layout } = documents;
  const distinct = new Map((await spellings(documents, cascade)).map((cells) => [cellsText(cells), cells]));
  const filters = [...distinct.values()].map((cells) => layout.part(cascade.columns, cells));
  const pages: Buffer[][] = [];
  let bytes = 0;
  for (const run of inRuns(filters, ({ length }) => length, FILTER_BYTES_PER_QUERY)) {
    for await (const page of documents.find({ filter: build({ $or: run }) })) {
      bytes = page.reduce((sum, { length }) => sum + length, bytes);
      if (bytes > mostBytes) throw tooMuchToCascade(cascade.ns);
      pages.push(page);
    }
  }
  const found = pages.flat();
  await change(documents, cascade, found);
  const returned =
    cascade.returning.length > 0 ? found.map((document) => layout.cells(document, cascade.returning)) : [];
  return { returned, bytes };
}
