import type { RowChange } from "../../../../change/rows/change.js";
import { defaultOf } from "../../../../change/rows/defaults.js";
import type { Row } from "../../../../change/rows/row.js";
import type { Table } from "../../../../change/rows/table.js";
import { NeedsCopy, type RowMisfit } from "../../../../change/rows/target.js";
import type { SqlTable, Value } from "../../dialect.js";
import { type RowLayout, writeRows } from "../../rows/write.js";
import { MysqlBulk } from "../bulk.js";
import type { MysqlColumn } from "../literals.js";
import type { Session } from "../session.js";
import { changesAny, type Run } from "./runs.js";
import type { StoredTable } from "./stored.js";

/** Text goes as its own bytes, since not every character set comes back from Unicode unchanged. */
export class MysqlLayout implements RowLayout {
  constructor(
    readonly table: StoredTable,
    private readonly source: Table,
  ) {}

  value(row: Row, column: number): Value | undefined {
    const { columns, countNegativeZero } = this.table;
    const value = (columns[column]?.charset && row.textBytes(column)) || row.cell(column);
    if (!countNegativeZero || !Object.is(value, -0)) return value;
    countNegativeZero();
    return 0;
  }

  newValue(row: Row, column: number): Value | undefined {
    const { isBare, ns, columns } = this.table;
    const value = this.value(row, column);
    if (value !== undefined || !isBare) return value;
    const known = defaultOf(this.source, column);
    if (known !== undefined) return known;
    throw new NeedsCopy(ns, `the log leaves ${columns[column]?.name} out of a new row, and its default is not known`);
  }

  patched(json: string): Value {
    return json;
  }
}

/** For tables that may have further unique indexes, with foreign keys off. */
class FoldedBulk extends MysqlBulk {
  override upsert(table: SqlTable, columns: readonly number[], rows: Value[][]): Promise<void> {
    return this.replace(table, columns, rows);
  }

  /** Whole rows all leave and then all come back, in two statements, so no unique value is ever held twice. */
  override async update(table: SqlTable, columns: readonly number[], rows: Value[][]): Promise<number[]> {
    const places = [...columns, ...table.key];
    const isWhole = places.length === table.columns.length && new Set(places).size === places.length;
    if (!isWhole || rows.length === 1) return super.update(table, columns, rows);
    const keys = rows.map((row) => row.slice(columns.length));
    const misses = await this.delete(table, keys, true);
    const missed = new Set(misses);
    const found = rows.filter((_, place) => !missed.has(place));
    if (found.length > 0) await this.append(table, places, found);
    return misses;
  }
}

/** Whether folding could put it on the wrong side of another change to the same unique value. */
function needsItsPlace({ unique, key }: StoredTable, { before, after }: RowChange): boolean {
  if (key.length === 0) return before !== undefined && unique.length > 0;
  return before !== undefined && after?.isWhole === false && changesAny(before, after, [...unique, ...key]);
}

/** Applies rows as SQL. The table's triggers must be guarded. */
export class PlainRows {
  private readonly bulk: MysqlBulk;

  constructor(private readonly session: Session) {
    this.bulk = new FoldedBulk(session);
  }

  async apply({ table, changes, cascades }: Run, isLoose: boolean): Promise<RowMisfit[]> {
    const layout = new MysqlLayout(table, (changes[0] as RowChange).table);
    const misfits: RowMisfit[][] = [];
    let from = 0;
    if (cascades) await this.session.query("SET foreign_key_checks = 1");
    for (const [place, change] of changes.entries()) {
      if (isLoose || !(cascades || needsItsPlace(table, change))) continue;
      if (place > from) misfits.push(await writeRows(this.bulk, layout, changes.slice(from, place), false));
      const reason = await this.applyAlone(layout, change);
      if (reason) misfits.push([{ change, reason }]);
      from = place + 1;
      // What follows a misfit may fail in ways that hide it.
      if (misfits.some((found) => found.length > 0)) return misfits.flat();
      misfits.length = 0;
    }
    if (cascades) await this.session.query("SET foreign_key_checks = 0");
    return from < changes.length ? writeRows(this.bulk, layout, changes.slice(from), isLoose) : [];
  }

  /** An update or a delete, as just that. */
  private async applyAlone(
    layout: MysqlLayout,
    { before, after }: RowChange,
  ): Promise<RowMisfit["reason"] | undefined> {
    const { bulk } = this;
    const { table } = layout;
    const places = [...table.columns.keys()];
    const isKeyed = table.key.length > 0;
    const old = (isKeyed ? table.key : places).map((place) => layout.value(before as Row, place) as Value);
    if (!after) {
      const misses = await (isKeyed ? bulk.delete(table, [old], true) : bulk.deleteCopies(table, [old], [1]));
      return misses.length > 0 ? "missing" : undefined;
    }
    const cells = places.map((place) => layout.value(after, place));
    for (const place of places) {
      const patch = after.jsonPatch?.(place);
      if (!patch) continue;
      const json = isKeyed ? (await bulk.select(table, [place], [old]))[0]?.[0] : old[place];
      cells[place] = typeof json === "string" ? patch.apply(json) : undefined;
      if (cells[place] === undefined) return json === undefined ? "missing" : "mismatch";
    }
    const columns = places.filter(
      (place) => cells[place] !== undefined && !(table.columns[place] as MysqlColumn).isGenerated,
    );
    if (columns.length === 0) return undefined;
    const row = [...columns.map((place) => cells[place] as Value), ...old];
    return (await bulk.update(table, columns, [row])).length > 0 ? "missing" : undefined;
  }
}
