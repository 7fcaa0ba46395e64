import { identityOf } from "../../change/rows/fold.js";
import type { Row } from "../../change/rows/row.js";
import type { Table } from "../../change/rows/table.js";

/** A repeat that comes later than this is not noticed here, and a target reports it as drift. */
const MOST_REMEMBERED = 100_000;

/** MySQL 9.6 logs what it cascades. Where a delete cascades back to its own row, it logs that row's delete twice. */
export class RepeatedDeletes {
  private readonly deleted = new Map<string, Set<string>>();

  /** All tables between statements, and one at a change that may bring a key back. */
  forget(ns?: string): void {
    if (ns !== undefined) this.deleted.delete(ns);
    else if (this.deleted.size > 0) this.deleted.clear();
  }

  /** `SET NULL` may come between a delete and its repeat. Only a new key can bring a row back. */
  noteUpdate(ns: string, table: Table, before: Row, after: Row): void {
    if (!this.deleted.has(ns)) return;
    const written = table.key.filter((column) => after.cell(column) !== undefined);
    if (identityOf(table, before, written) !== identityOf(table, after, written)) this.forget(ns);
  }

  isRepeat(ns: string, table: Table, row: Row): boolean {
    if (table.key.length === 0 || !table.foreignKeys.some(({ onDelete }) => onDelete === "cascade")) return false;
    const keys = this.deleted.get(ns) ?? new Set<string>();
    this.deleted.set(ns, keys);
    const key = identityOf(table, row, table.key);
    if (keys.has(key)) return true;
    if (keys.size >= MOST_REMEMBERED) keys.clear();
    keys.add(key);
    return false;
  }
}
