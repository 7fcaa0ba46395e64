import { BSON } from "mongodb";
import type { ColumnOrigin } from "../../../change/rows/change.js";
import type { Cell } from "../../../change/rows/row.js";
import type { Column } from "../../../change/rows/table.js";
import { type Buildable, build } from "../../../formats/bson/write.js";
import type { Layout } from "./layout.js";
import { spareFieldName } from "./names.js";
import { formOf } from "./values.js";

function keptFrom(origin: ColumnOrigin | undefined): number {
  return origin && "kept" in origin ? origin.kept : -1;
}

function isWidened(old: Column, column: Column): boolean {
  return formOf(old) === "int32" && formOf(column) === "int64";
}

function isStoredAlike(old: Column, column: Column): boolean {
  const isSameKind = old.type === column.type || formOf(column) !== "date";
  return formOf(old) === formOf(column) && (old.scale ?? 0) === (column.scale ?? 0) && isSameKind;
}

/** Why the stored documents cannot be made those of the new shape, if they cannot. */
export function obstacle(before: Layout, after: Layout, origins: ColumnOrigin[]): string | undefined {
  for (const [place, column] of after.table.columns.entries()) {
    const origin = origins[place];
    if (!origin || "computed" in origin)
      return `the source worked out the values of ${column.name} without logging them`;
    const old = before.table.columns[keptFrom(origin)];
    if (old && !isStoredAlike(old, column) && !isWidened(old, column)) return `the type of ${column.name} changed`;
  }
  const [oldKey, key] = [before.table.key, after.table.key];
  if (String(key.map((place) => keptFrom(origins[place]))) !== String(oldKey)) return "its key changed";
  const namesInId = ({ table, fields }: Layout): string[] =>
    table.key.map((place) => fields[place] as string).filter((name) => key.length > 1 || name === "_id");
  const isSameId = JSON.stringify(namesInId(before)) === JSON.stringify(namesInId(after));
  return isSameId ? undefined : "a name in its _id changed";
}

function raw(entries: [string, unknown][]): Buffer {
  return Buffer.from(BSON.serialize(new Map(entries)));
}

/** The updates that give every document the new shape. Each may be run again until the next has begun. */
export function reshapings(before: Layout, after: Layout, origins: ColumnOrigin[]): Buildable[] {
  const kept = origins.map(keptFrom);
  const [oldName, name] = [
    (place: number) => before.fields[kept[place] as number],
    (place: number) => after.fields[place] as string,
  ];
  const staying = after.places.filter((place) => oldName(place) !== undefined);
  const dropped = before.places.filter((place) => !kept.includes(place));
  const renamed = staying.filter((place) => oldName(place) !== name(place));
  const added = after.places.filter((place) => oldName(place) === undefined);
  const widened = staying.filter((place) =>
    isWidened(before.table.columns[kept[place] as number] as Column, after.table.columns[place] as Column),
  );
  const fillings = added.map((place) => (origins[place] as { filled: Cell }).filled);
  const steps: [concerned: number[], update: Buildable][] = [
    [dropped, build({ $unset: raw(dropped.map((place) => [before.fields[place] as string, 1])) })],
    // In two steps, since columns may swap their names.
    [renamed, build({ $rename: raw(renamed.map((place) => [oldName(place) as string, spareFieldName(place)])) })],
    [renamed, build({ $rename: raw(renamed.map((place) => [spareFieldName(place), name(place)])) })],
    [added, build({ $set: after.part(added, fillings) })],
    [widened, [build({ $set: raw(widened.map((place) => [name(place), { $toLong: `$${name(place)}` }])) })]],
  ];
  return steps.filter(([concerned]) => concerned.length > 0).map(([, update]) => update);
}
