import { bucketsOf, isLooselyCompared, matchingValues } from "../../../change/rows/collation.js";
import { type Cell, cellsText } from "../../../change/rows/row.js";
import type { Column } from "../../../change/rows/table.js";
import { type Cascade, NeedsCopy } from "../../../change/rows/target.js";
import type { SqlColumn, Value } from "../dialect.js";
import type { RowDialect } from "./dialect.js";
import { cellOf } from "./kinds.js";
import type { Layout } from "./layout.js";

/** Does to one table what a foreign key did in the source. */
export class Cascading {
  constructor(
    private readonly dialect: RowDialect,
    private readonly layout: Layout,
    private readonly cascade: Cascade,
  ) {}

  private column(place: number): Column {
    return this.layout.source.columns[place] as Column;
  }

  private cells(row: Value[], places: readonly number[]): Cell[] {
    return places.map((place, at) => cellOf(this.column(place), row[at] as Value));
  }

  /** A value that a rule has changed no longer tells which rows it stands for. */
  private requireUnaltered(row: Value[], places: readonly number[]): void {
    const place = places.find((place, at) => this.dialect.mayBeAltered(this.column(place), row[at] as Value));
    if (place === undefined) return;
    const what = `a value of ${this.column(place).name} that ${this.dialect.engine} may not hold as it is`;
    throw new NeedsCopy(this.layout.ns, `a foreign key cascades through ${what}`);
  }

  private values(cells: Cell[]): Value[] {
    return this.cascade.columns.map((place, at) => this.layout.convert(cells[at] as Cell, place));
  }

  /** The values, as the rows spell them, that the source holds equal to the parents'. */
  private async spellings(): Promise<Cell[][]> {
    const { dialect, cascade } = this;
    const { table } = this.layout;
    const at = cascade.columns.findIndex((place) => isLooselyCompared(this.column(place)));
    const place = cascade.columns[at];
    if (place === undefined) return cascade.values;
    const texts = cascade.values.map((cells) => cells[at] as string);
    const buckets = bucketsOf(this.column(place), texts)?.map((bucket) => [bucket]);
    const { name, type } = table.columns[place] as SqlColumn;
    const columns = [...table.columns, { name: dialect.bucket(name), type }];
    const found = await dialect.find({ ...table, columns, key: [columns.length - 1] }, cascade.columns, buckets, true);
    return matchingValues(
      cascade,
      found.map((row) => this.cells(row, cascade.columns)),
    );
  }

  async run(): Promise<Cell[][]> {
    const { dialect } = this;
    const { columns, values, set, returning } = this.cascade;
    for (const cells of values) this.requireUnaltered(this.values(cells), columns);
    const spellings = new Map((await this.spellings()).map((cells) => [cellsText(cells), cells]));
    const keys = Array.from(spellings.values(), (cells) => this.values(cells));
    if (keys.length === 0) return [];
    const table = { ...this.layout.table, key: columns };
    const old = returning.length > 0 ? await dialect.find(table, returning, keys, false) : [];
    const cells = old.map((row) => this.cells(row, returning));
    for (const row of cells) this.requireUnaltered(row, returning);
    if (set) {
      const rows = keys.map((key) => [...this.values(set), ...key]);
      await dialect.update(table, columns, rows);
    } else await dialect.delete(table, keys, false);
    return cells;
  }
}
