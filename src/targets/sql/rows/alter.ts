import type { ColumnOrigin, Effect } from "../../../change/rows/change.js";
import type { Table } from "../../../change/rows/table.js";
import type { SqlColumn } from "../dialect.js";
import type { RowDialect } from "./dialect.js";
import { addIndexes, dropStaleIndexes } from "./indexes.js";
import { kindOf } from "./kinds.js";
import { keyShares, type Layout } from "./layout.js";

export type Alter = Extract<Effect, { action: "alter" }>;

function keptFrom(origin: ColumnOrigin | undefined): number | undefined {
  return origin && "kept" in origin ? origin.kept : undefined;
}

/** Why the stored rows cannot be made those of the new shape, if they cannot. */
export function obstacle(
  dialect: RowDialect,
  before: Table,
  after: Table,
  origins: ColumnOrigin[],
): string | undefined {
  for (const [place, column] of after.columns.entries()) {
    const origin = origins[place];
    if (!origin || "computed" in origin)
      return `the source worked out the values of ${column.name} without logging them`;
    const old = before.columns[keptFrom(origin) ?? -1];
    const isRespelled = old && (old.scale ?? 0) !== (column.scale ?? 0) && dialect.columnType(column) === "TEXT";
    if (old && (kindOf(old) !== kindOf(column) || isRespelled)) return `the type of ${column.name} changed`;
  }
  const shares = keyShares(before, dialect.maxIndexBytes);
  const isSameKey =
    after.key.length === before.key.length &&
    [...keyShares(after, dialect.maxIndexBytes)].every(
      ([at, share]) => shares.get(keptFrom(origins[at]) ?? -1) === share,
    );
  if (!isSameKey) return "its key changed";
  return origins.some((origin) => "kept" in origin) ? undefined : "none of its columns stayed";
}

export async function alterInPlace(
  dialect: RowDialect,
  before: Layout,
  after: Layout,
  origins: ColumnOrigin[],
): Promise<void> {
  const alter = (clause: string): Promise<unknown> => dialect.query(`ALTER TABLE ${after.table.name} ${clause}`);
  const kept = origins.map(keptFrom);
  const changes = after.table.columns.map((column, place) => ({
    column,
    place,
    old: before.table.columns[kept[place] ?? -1],
  }));
  const renamed = changes.filter(({ column, old }) => old && old.name !== column.name);
  const dropped = before.table.columns.filter((_, place) => !kept.includes(place));

  const leaving = [...dropped, ...renamed.map(({ old }) => old as SqlColumn)].map(({ name }) => name);
  await dropStaleIndexes(dialect, after, leaving);
  for (const { name } of dropped) await alter(`DROP COLUMN ${name}`);
  // In two steps, since columns may swap their names.
  for (const { old, place } of renamed) await alter(`RENAME COLUMN ${old?.name} TO _tailrace_${place}`);
  for (const { column, place } of renamed) await alter(`RENAME COLUMN _tailrace_${place} TO ${column.name}`);
  for (const { column, old, place } of changes) {
    const origin = origins[place] as ColumnOrigin;
    if ("filled" in origin) await dialect.addColumn(after.table.name, column, after.convert(origin.filled, place));
    else if (old?.type !== column.type) await dialect.retype(after.name, column);
  }
  await addIndexes(dialect, after);
}
