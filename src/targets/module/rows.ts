import { TailraceError } from "../../change/errors.js";
import type { Effect, RowChange, SchemaChange } from "../../change/rows/change.js";
import { rowAfter } from "../../change/rows/fold.js";
import { cellsOf, cellsText, type Row } from "../../change/rows/row.js";
import type { Table } from "../../change/rows/table.js";
import { type Cascade, NeedsCopy, type RowMisfit, type RowWriter } from "../../change/rows/target.js";
import { requireWhole } from "../../change/rows/whole.js";
import type { Calls } from "./calls.js";
import type { Removal } from "./simple.js";

function requireKey(ns: string, table: Table | undefined): void {
  if (table?.key.length !== 0) return;
  throw new TailraceError(
    "stopped",
    "This table has no known key, and upsert() needs one for each row.",
    "Give it a primary key, or leave it out with --exclude. For binlog files, give its definition with --schema.",
    { ns },
  );
}

function objectOf({ columns }: Table, row: Row, places: readonly number[]): Record<string, unknown> {
  return Object.fromEntries(places.map((place) => [columns[place]?.name, row.cell(place)]));
}

function recordOf({ ns, table }: RowChange, row: Row): Removal {
  return { ns, id: cellsText(cellsOf(row, table.key)), key: objectOf(table, row, table.key) };
}

/** Whether every row is the same object before and after, as when only an index changes. */
function keepsRecords({ before, table, columns }: Effect & { action: "alter" }): boolean {
  const looks = (shape: Table | undefined): string =>
    JSON.stringify([shape?.key, shape?.columns.map(({ name, type, scale }) => [name, type, scale])]);
  return looks(before) === looks(table) && columns.every((origin, place) => "kept" in origin && origin.kept === place);
}

/** Rows for the easy form. What whole rows cannot express, it gets by a new copy of the table. */
export class SimpleRows implements RowWriter {
  readonly atomicity = "none";

  constructor(private readonly calls: Calls) {}

  takesWhole(): boolean {
    return true;
  }

  async create(ns: string, { table }: { table: Table | undefined }): Promise<void> {
    requireKey(ns, table);
    await this.drop(ns);
    await this.calls.command(ns, "create");
  }

  async load(_ns: string, changes: RowChange[]): Promise<void> {
    await this.write(changes);
  }

  async finish(): Promise<void> {}

  drop(ns: string): Promise<void> {
    return this.calls.command(ns, "drop");
  }

  async write(changes: RowChange[]): Promise<RowMisfit[]> {
    for (const change of changes) {
      const { ns, table, origin, before, after } = change;
      requireKey(ns, table);
      const row = after && requireWhole(before ? rowAfter(change) : after, change, "upsert()");
      const [old, next] = [before && recordOf(change, before), row && recordOf(change, row)];
      if (old && old.id !== next?.id) await this.calls.set(old, undefined, origin.position);
      if (row && next) await this.calls.set(next, objectOf(table, row, [...table.columns.keys()]), origin.position);
    }
    return [];
  }

  async cascade({ ns }: Cascade): Promise<never> {
    throw new NeedsCopy(ns, "a foreign key may have changed rows that the log omits");
  }

  async alter(_change: SchemaChange, effects: Effect[]): Promise<void> {
    for (const effect of effects) {
      const { action, ns } = effect;
      if (action === "create") await this.create(ns, effect);
      else if (action === "truncate") await this.create(ns, { table: undefined });
      else if (action === "drop") await this.drop(ns);
      else if (action === "alter" && !keepsRecords(effect)) throw new NeedsCopy(ns, "an ALTER changed its rows");
    }
  }
}
