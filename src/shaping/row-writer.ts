import type { Origin } from "../change/change.js";
import type { Reporter } from "../change/context.js";
import { TailraceError } from "../change/errors.js";
import type { Effect, RowChange, SchemaChange } from "../change/rows/change.js";
import { rowAfter } from "../change/rows/fold.js";
import { type Cell, cellsOf, cellsText, PlainRow, type Row } from "../change/rows/row.js";
import type { TableDefinition } from "../change/rows/source.js";
import type { Column, Table } from "../change/rows/table.js";
import {
  type Cascade,
  type Naming,
  NeedsCopy,
  type RowMisfit,
  type RowWriteOptions,
  type RowWriter,
} from "../change/rows/target.js";
import { requireWhole } from "../change/rows/whole.js";
import { timestampCell } from "./lift.js";
import { shapedCells } from "./row.js";
import { unshapeable } from "./shape.js";
import type { Shapes } from "./shapes.js";
import { requireNoEscape, shapedOrigins, TablePlan } from "./table-plan.js";

/** The old row's values were counted when it was written. */
const SILENT: Reporter = { info() {}, warn() {}, altered() {} };

/** Shapes tables on their way to another writer. */
export class ShapedRows implements RowWriter {
  readonly atomicity: RowWriter["atomicity"];
  readonly sendsEveryChange: boolean | undefined;
  readonly cascade?: (cascade: Cascade) => Promise<Cell[][]>;
  private readonly plans = new Map<string, TablePlan>();

  constructor(
    protected readonly inner: RowWriter,
    protected readonly shapes: Shapes,
    private readonly reporter: Reporter,
  ) {
    this.atomicity = inner.atomicity;
    this.sendsEveryChange = inner.sendsEveryChange;
    const cascade = inner.cascade?.bind(inner);
    if (cascade) this.cascade = async (given) => cascade(this.shapedCascade(given));
  }

  /** A column that a shape adds, as this target is to have it. */
  protected addedColumn(column: Column): Column {
    return column;
  }

  private planOf(ns: string, table: Table): TablePlan | undefined {
    const shape = this.shapes.of(ns);
    if (!shape) return undefined;
    const known = this.plans.get(ns);
    if (known?.source === table && known.shape === shape) return known;
    const plan = new TablePlan(table, shape, ns, (column) => this.addedColumn(column));
    for (const name of plan.missing) this.reporter.warn(`The shape of ${ns} names ${name}, which is no column of it.`);
    this.plans.set(ns, plan);
    return plan;
  }

  protected definition(ns: string, definition: TableDefinition): TableDefinition {
    const plan = this.planOf(ns, definition.table);
    return plan ? { ...definition, table: plan.table } : definition;
  }

  /** The row as the target has it, as far as the log shows. Of part of a row, only the key can be shaped. */
  private async oldRow(change: RowChange, before: Row, plan: TablePlan): Promise<(Cell | undefined)[] | undefined> {
    if (!before.isWhole && this.takesWhole(change.ns) && plan.table.key.length > 0) return plan.keyOnly(before);
    return shapedCells(requireWhole(before, change, "a shape"), plan, change.ns, SILENT);
  }

  /** With `mayExist`, the target may hold the key of an insert. */
  private async shapedChange(change: RowChange, plan: TablePlan, mayExist: boolean): Promise<RowChange | undefined> {
    const { ns, origin, table, before, after } = change;
    try {
      const row = after && requireWhole(before ? rowAfter(change) : after, change, "a shape");
      let old = before && (await this.oldRow(change, before, plan));
      let next: typeof old = row && (await shapedCells(row, plan, ns, this.reporter));
      if (!after && plan.shape.keepDeleted) next = old?.with(-1, timestampCell(origin.time));
      if (row && !before && !next && mayExist && table.key.length > 0) old = plan.keyOnly(row);
      // The transform may have been edited since it let the old row through.
      if (before && !old && !next && plan.shape.transform && !plan.shape.keepDeleted && table.key.length > 0)
        old = plan.keyOnly(before);
      if (!old && !next) return undefined;
      const op = old ? (next ? "update" : "delete") : "insert";
      const rows = { before: old && new PlainRow(old), after: next && new PlainRow(next) };
      return { kind: "row", op, ns, origin, table: plan.table, ...rows };
    } catch (error) {
      const key = cellsText(cellsOf((before ?? after) as Row, table.key)) || undefined;
      throw error instanceof TailraceError ? error.at({ ns, key, position: origin.position }) : error;
    }
  }

  /** For a row that a repair finds gone, only the target has its last values. One that cannot patch a row removes it. */
  private keptByKey({ ns, origin, before }: RowChange, plan: TablePlan): RowChange {
    const key = plan.keyOnly(before as Row);
    const common = { kind: "row", ns, origin, table: plan.table, before: new PlainRow(key) } as const;
    if (this.inner.takesWhole?.(ns)) return { ...common, op: "delete" };
    return { ...common, op: "update", after: new PlainRow(key.with(-1, timestampCell(origin.time))) };
  }

  private async shaped(changes: RowChange[], { isLoose, isRepair }: RowWriteOptions): Promise<RowChange[]> {
    const shaped: RowChange[] = [];
    for (const change of changes) {
      const plan = this.planOf(change.ns, change.table);
      if (isRepair && plan?.shape.keepDeleted && !change.after) {
        shaped.push(this.keptByKey(change, plan));
        continue;
      }
      const next = plan ? await this.shapedChange(change, plan, isLoose(change.ns)) : change;
      if (next) shaped.push(next);
    }
    return shaped;
  }

  /** A deleted row is kept with its last values, which only the log has. */
  takesWhole(ns: string): boolean {
    const shape = this.shapes.of(ns);
    return shape ? !shape.keepDeleted : (this.inner.takesWhole?.(ns) ?? false);
  }

  create(ns: string, definition: TableDefinition, origin: Origin, naming: Naming): Promise<void> {
    return this.inner.create(ns, this.definition(ns, definition), origin, naming);
  }

  async load(ns: string, changes: RowChange[], mayExist: boolean): Promise<void> {
    const shaped = this.shapes.of(ns) ? await this.shaped(changes, { isLoose: () => false }) : changes;
    this.shapes.noteKept(changes, shaped);
    if (shaped.length > 0) await this.inner.load(ns, shaped, mayExist);
  }

  finish(ns: string, definition: TableDefinition): Promise<void> {
    return this.inner.finish(ns, this.definition(ns, definition));
  }

  drop(ns: string, origin: Origin): Promise<void> {
    return this.inner.drop(ns, origin);
  }

  async clear(namespaces: string[], origin: Origin): Promise<void> {
    if (this.inner.clear) await this.inner.clear(namespaces, origin);
    else for (const ns of namespaces) await this.inner.drop(ns, origin);
  }

  async write(changes: RowChange[], given: RowWriteOptions): Promise<RowMisfit[]> {
    const shaped = await this.shaped(changes, given);
    // A shaped row is set whole, whatever is in its way: a kept deleted one, or one that was read ahead of the log.
    const options = { isLoose: (ns: string) => this.isShapedWithKey(ns) || given.isLoose(ns) };
    return shaped.length > 0 ? this.inner.write(shaped, options) : [];
  }

  private isShapedWithKey(ns: string): boolean {
    return this.shapes.of(ns) !== undefined && Boolean(this.plans.get(ns)?.table.key.length);
  }

  private shapedCascade(cascade: Cascade): Cascade {
    const { ns, table, columns, returning } = cascade;
    const plan = this.planOf(ns, table);
    if (!plan) return cascade;
    if (plan.shape.keepDeleted) {
      const cause =
        "A foreign key cascades to this table, and before MySQL 9.6 the log omits the rows that keepDeleted needs.";
      throw unshapeable(cause, ns);
    }
    const isIntact = (place: number): boolean => plan.places.includes(place) && !plan.reads(place);
    // Rows that were left out may have children of their own.
    if (![...columns, ...returning].every(isIntact) || (plan.shape.where && returning.length > 0))
      throw new NeedsCopy(ns, "a foreign key cascaded by values that its shape does not keep");
    const moved = (places: readonly number[]): number[] => places.map((place) => plan.places.indexOf(place));
    return { ...cascade, table: plan.table, columns: moved(columns), returning: moved(returning) };
  }

  protected shapedEffect(effect: Effect): Effect {
    const { ns } = effect;
    if ((effect.action !== "create" && effect.action !== "alter") || !effect.table || !this.shapes.of(ns))
      return effect;
    const old = effect.action === "alter" && effect.before ? this.planOf(ns, effect.before) : undefined;
    const next = this.planOf(ns, effect.table) as TablePlan;
    if (effect.action === "create") return { action: "create", ns, table: next.table };
    if (old) requireNoEscape(old, next, effect.columns);
    const columns = old && shapedOrigins(old, next, effect.columns);
    if (!columns) throw new NeedsCopy(ns, "an ALTER changed a column that its shape depends on");
    return { ...effect, before: old.table, table: next.table, columns };
  }

  async alter(change: SchemaChange, effects: Effect[], naming: Naming): Promise<void> {
    await this.inner.alter(
      change,
      effects.map((effect) => this.shapedEffect(effect)),
      naming,
    );
  }
}
