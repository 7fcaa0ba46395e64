import type { RowChange } from "../../../../change/rows/change.js";
import { cellsText, type Row } from "../../../../change/rows/row.js";
import type { StoredTable } from "./stored.js";

/** Changes of one table, in order. Only those that cascade are applied with foreign keys on. */
export interface Run {
  readonly table: StoredTable;
  readonly changes: RowChange[];
  readonly cascades: boolean;
}

/** A cell that `after` leaves out has stayed. One that only `before` leaves out may have changed. */
export function changesAny(before: Row, after: Row, columns: readonly number[]): boolean {
  return columns.some((column) => {
    const [old, cell] = [before.cell(column), after.cell(column)];
    if (cell === undefined) return after.jsonPatch?.(column) !== undefined;
    if (old !== cell) return typeof cell !== "object" || cellsText([old]) !== cellsText([cell]);
    const bytes = typeof cell === "string" ? before.textBytes(column) : undefined;
    return bytes !== undefined && !after.textBytes(column)?.equals(bytes);
  });
}

export function mayCascade({ before, after, dependents }: RowChange): boolean {
  if (!before || !dependents) return false;
  return dependents.some(({ onDelete, onUpdate, parentColumns }) =>
    after ? onUpdate !== "restrict" && changesAny(before, after, parentColumns) : onDelete !== "restrict",
  );
}

/** With foreign keys off, the order between tables never shows. A cascade must find the rows that it found before. */
export class Runs {
  private readonly closed: Run[] = [];
  private readonly open = new Map<StoredTable, Run>();

  add(table: StoredTable, change: RowChange, cascades: boolean): void {
    const run = this.open.get(table);
    if (cascades) this.addCascade(table, change);
    else if (run) run.changes.push(change);
    else this.open.set(table, { table, changes: [change], cascades });
  }

  private addCascade(table: StoredTable, change: RowChange): void {
    for (const [other, run] of this.open) {
      // A delete looks only at children. An update may look for a parent too.
      if (other !== table && !change.after && other.shape.foreignKeys.length === 0) continue;
      this.closed.push(run);
      this.open.delete(other);
    }
    const last = this.closed.at(-1);
    if (last?.cascades && last.table === table) last.changes.push(change);
    else this.closed.push({ table, changes: [change], cascades: true });
  }

  get all(): Run[] {
    return [...this.closed, ...this.open.values()];
  }
}
