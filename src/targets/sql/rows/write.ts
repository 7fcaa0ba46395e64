import type { RowChange } from "../../../change/rows/change.js";
import { foldKeyless, foldRows, type NetRow } from "../../../change/rows/fold.js";
import type { Row } from "../../../change/rows/row.js";
import { NeedsCopy, type RowMisfit } from "../../../change/rows/target.js";
import type { Bulk, SqlTable, Value } from "../dialect.js";

/** A source's table as a target holds it. Columns have the same places in both. */
export interface RowLayout {
  readonly table: SqlTable;
  /** What to write for a cell. `undefined` leaves the column out of the statement. */
  value(row: Row, column: number): Value | undefined;
  /** The same, for a new row, in which a missing cell has its default. */
  newValue(row: Row, column: number): Value | undefined;
  /** What to write for JSON that a patch made. */
  patched(json: string, column: number): Value;
}

interface Source {
  readonly first: RowChange;
}

/** Rows that have the same columns, and so can share a statement. */
interface Group {
  columns: number[];
  rows: Value[][];
  sources: Source[];
}

class Groups {
  private readonly groups = new Map<string, Group>();

  /** `cells` has a place for each column. */
  add(source: Source, cells: (Value | undefined)[], key?: Value[]): void {
    const present = cells.includes(undefined) ? [...cells.keys()].filter((at) => cells[at] !== undefined) : undefined;
    const name = present?.join() ?? "all";
    const group = this.groups.get(name) ?? { columns: present ?? [...cells.keys()], rows: [], sources: [] };
    if (group.rows.length === 0) this.groups.set(name, group);
    const values = (present ? present.map((at) => cells[at]) : cells) as Value[];
    if (key) values.push(...key);
    group.rows.push(values);
    group.sources.push(source);
  }

  [Symbol.iterator](): Iterator<Group> {
    return this.groups.values();
  }
}

/** Applies changes to one table in a few set-based statements. No unique index but the key's may stand in the way. */
class TableWrite {
  readonly misfits: RowMisfit[] = [];
  private readonly table: SqlTable;

  constructor(
    private readonly bulk: Bulk,
    private readonly layout: RowLayout,
    private readonly isLoose: boolean,
  ) {
    this.table = layout.table;
  }

  private report(sources: Source[], misses: number[], reason: RowMisfit["reason"]): void {
    for (const place of misses) this.misfits.push({ change: (sources[place] as Source).first, reason });
  }

  private keyOf({ keyRow }: NetRow): Value[] {
    return this.table.key.map((column) => this.layout.value(keyRow, column) as Value);
  }

  private newRow(row: Row): (Value | undefined)[] {
    return this.table.columns.map((_, column) => this.layout.newValue(row, column));
  }

  async keyed(step: NetRow[]): Promise<void> {
    const { bulk, table, isLoose } = this;
    const removed = step.filter((net) => !net.row && (net.existed || isLoose));
    const [added, updated] = [new Groups(), new Groups()];
    for (const net of step) {
      if (!net.row) continue;
      if (net.isPatch || (net.existed && !isLoose && net.row.isWhole)) await this.addUpdate(updated, net, net.row);
      else {
        if (net.existed && !isLoose) removed.push(net);
        added.add(net, this.newRow(net.row));
      }
    }
    if (removed.length > 0) {
      const keys = removed.map((net) => this.keyOf(net));
      const misses = await bulk.delete(table, keys, !isLoose);
      if (!isLoose) this.report(removed, misses, "missing");
    }
    for (const { columns, rows, sources } of updated)
      this.report(sources, await bulk.update(table, columns, rows), "missing");
    for (const { columns, rows, sources } of added) {
      if (isLoose) await bulk.upsert(table, columns, rows);
      else this.report(sources, await bulk.insert(table, columns, rows), "present");
    }
  }

  private async addUpdate(updated: Groups, net: NetRow, row: Row): Promise<void> {
    const { table, layout } = this;
    const key = this.keyOf(net);
    const cells = table.columns.map((_, column): Value | undefined =>
      net.moves || !table.key.includes(column) ? layout.value(row, column) : undefined,
    );
    const patched = row.isWhole ? [] : [...cells.keys()].filter((column) => row.jsonPatch?.(column));
    if (this.isLoose && (net.moves || patched.length > 0))
      throw new NeedsCopy(net.first.ns, "the log holds only part of a change to a row that may be newer already");
    if (patched.length > 0) {
      const [stored] = await this.bulk.select(table, patched, [key]);
      for (const [place, column] of patched.entries()) {
        const old = stored?.[place];
        const json = typeof old === "string" ? row.jsonPatch?.(column)?.apply(old) : undefined;
        if (json === undefined && old?.includes("\ufffd"))
          throw new NeedsCopy(net.first.ns, "the log patches JSON that the target may not hold as it is");
        if (json === undefined) return this.report([net], [0], stored ? "mismatch" : "missing");
        cells[column] = layout.patched(json, column);
      }
    }
    // An update of nothing still has to find its row.
    if (!cells.some((cell) => cell !== undefined)) cells[table.key[0] as number] = key[0];
    updated.add(net, cells, key);
  }

  async keyless(changes: RowChange[]): Promise<void> {
    const { bulk, table, layout } = this;
    const nets = foldKeyless(changes);
    const added = new Groups();
    for (const net of nets) for (let left = net.count; left > 0; left--) added.add(net, this.newRow(net.row));
    for (const { columns, rows } of added) await bulk.append(table, columns, rows);
    const removed = nets.filter(({ count }) => count < 0);
    if (removed.length === 0) return;
    const rows = removed.map(({ row }) => table.columns.map((_, column) => layout.value(row, column) as Value));
    const counts = removed.map(({ count }) => -count);
    this.report(removed, await bulk.deleteCopies(table, rows, counts), "missing");
  }
}

/** Has the effect of applying the changes in order. They are all of one table and one shape. */
export async function writeRows(
  bulk: Bulk,
  layout: RowLayout,
  changes: RowChange[],
  isLoose: boolean,
): Promise<RowMisfit[]> {
  const write = new TableWrite(bulk, layout, isLoose);
  if (layout.table.key.length > 0) for (const step of foldRows(changes)) await write.keyed(step);
  else if (!isLoose) await write.keyless(changes);
  else if (changes[0]) throw new NeedsCopy(changes[0].ns, "it has no key, and changed while it was being copied");
  return write.misfits;
}
