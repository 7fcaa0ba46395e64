import { groupByNamespace } from "../../../change/change.js";
import type { Reporter } from "../../../change/context.js";
import type { Effect, RowChange, SchemaChange } from "../../../change/rows/change.js";
import type { Cell, Row } from "../../../change/rows/row.js";
import type { TableDefinition } from "../../../change/rows/source.js";
import type { Table } from "../../../change/rows/table.js";
import {
  type Cascade,
  NeedsCopy,
  type RowMisfit,
  type RowWriteOptions,
  type RowWriter,
} from "../../../change/rows/target.js";
import { quoteIdentifier } from "../clauses.js";
import { loadRows, rowsOf } from "../loading.js";
import type { Tables } from "../tables.js";
import { type Alter, alterInPlace, obstacle } from "./alter.js";
import { Cascading } from "./cascade.js";
import type { RowDialect } from "./dialect.js";
import { addIndexes } from "./indexes.js";
import { Layout, sqlColumn, tableBody } from "./layout.js";
import { writeRows } from "./write.js";

/** Runs of changes that have one shape. */
function byShape(changes: RowChange[]): RowChange[][] {
  const runs: RowChange[][] = [];
  for (const change of changes) {
    const run = runs.at(-1);
    if (run?.[0]?.table === change.table) run.push(change);
    else runs.push([change]);
  }
  return runs;
}

/** Keeps MySQL's tables in another engine. With no constraints but keys, the order between tables never shows. */
export class SqlRowWriter implements RowWriter {
  readonly atomicity = "transaction";
  private readonly layouts = new Map<string, Layout>();

  constructor(
    private readonly dialect: RowDialect,
    private readonly tables: Tables,
    private readonly reporter: Reporter,
  ) {}

  private newLayout(ns: string, name: string, table: Table): Layout {
    for (const column of table.columns) {
      const given = this.dialect.columnName(column.name);
      if (given === quoteIdentifier(column.name)) continue;
      this.reporter.altered(ns, `${this.dialect.engine} cannot call a column ${column.name}, so it is called ${given}`);
    }
    return new Layout(this.dialect, ns, name, table, this.reporter);
  }

  private async make(ns: string, table: Table): Promise<Layout> {
    const columns = table.columns.map((column) => sqlColumn(this.dialect, column));
    const layout = this.newLayout(ns, await this.tables.create(ns, tableBody({ columns, key: table.key })), table);
    await layout.requireShape();
    this.layouts.set(ns, layout);
    return layout;
  }

  /** Makes the table on first sight, and checks one that is there. */
  private async layout(ns: string, table: Table): Promise<Layout> {
    await this.dialect.begin();
    const known = this.layouts.get(ns);
    if (known?.source === table) return known;
    const isNew = (await this.tables.expect(ns)) === undefined;
    const layout = await this.make(ns, table);
    if (isNew) await addIndexes(this.dialect, layout);
    return layout;
  }

  async create(ns: string, { table }: TableDefinition): Promise<void> {
    await this.drop(ns);
    await this.make(ns, table);
  }

  async load(ns: string, changes: RowChange[], mayExist: boolean): Promise<void> {
    const { dialect } = this;
    if (!changes[0]) return;
    const layout = await this.layout(ns, changes[0].table);
    const { table, places, source } = layout;
    const row = ({ after }: RowChange): Cell[] => places.map((column) => layout.newValue(after as Row, column));
    if (mayExist && source.key.length > 0) await loadRows(dialect, table, changes, row);
    else await dialect.append(table, places, rowsOf(changes, row));
  }

  async finish(ns: string, { table }: TableDefinition): Promise<void> {
    const layout = await this.layout(ns, table);
    await addIndexes(this.dialect, layout);
    await this.dialect.analyze(layout.table.name);
    // The log brings a shape of its own, so this one would only be kept alive.
    this.layouts.delete(ns);
  }

  async drop(ns: string): Promise<void> {
    await this.dialect.begin();
    this.layouts.delete(ns);
    await this.tables.drop(ns);
  }

  async write(changes: RowChange[], options: RowWriteOptions): Promise<RowMisfit[]> {
    const misfits: RowMisfit[][] = [];
    for (const [ns, group] of groupByNamespace(changes)) {
      for (const run of byShape(group)) {
        const layout = await this.layout(ns, (run[0] as RowChange).table);
        misfits.push(await writeRows(this.dialect, layout, run, options.isLoose(ns)));
      }
    }
    return misfits.flat();
  }

  async cascade(cascade: Cascade): Promise<Cell[][]> {
    return new Cascading(this.dialect, await this.layout(cascade.ns, cascade.table), cascade).run();
  }

  async alter(_change: SchemaChange, effects: Effect[]): Promise<void> {
    await this.dialect.begin();
    for (const effect of effects) await this.follow(effect);
  }

  private async follow(effect: Effect): Promise<void> {
    const { ns } = effect;
    const { dialect, tables } = this;
    if (effect.action === "create" && effect.table) await this.layout(ns, effect.table);
    else if (effect.action === "alter") await this.alterTable(effect);
    else if (effect.action === "drop") await this.drop(ns);
    else if (effect.action === "truncate") {
      const name = await tables.expect(ns);
      if (name !== undefined) await dialect.truncate(dialect.quoteTable(name));
    } else if (effect.action === "rename" && !effect.isView) {
      this.layouts.delete(ns);
      this.layouts.delete(effect.to);
      await tables.rename(ns, effect.to);
    } else if (effect.action === "defineProgram" && effect.program === "view")
      this.reporter.warn(`${ns} is a view. It holds no rows, so ${dialect.engine} gets no table for it.`);
  }

  private async alterTable({ ns, before, table, columns, movesRows }: Alter): Promise<void> {
    const { dialect } = this;
    if (movesRows) throw new NeedsCopy(ns, "an ALTER added or removed rows without logging them");
    const why = before && table ? obstacle(dialect, before, table, columns) : "an ALTER left its shape unknown";
    if (before && table && why === undefined) {
      const old = await this.layout(ns, before);
      this.layouts.delete(ns);
      return alterInPlace(dialect, old, this.newLayout(ns, old.name, table), columns);
    }
    await this.tables.expect(ns);
    if (await this.tables.holdsData(ns)) throw new NeedsCopy(ns, why as string);
    await this.drop(ns);
    if (table) await this.layout(ns, table);
  }
}
