import type { RowChange } from "./change.js";
import { type Cell, cellsOf, cellsText, type JsonPatch, type Row } from "./row.js";
import type { Table } from "./table.js";

/** What a run of changes does to one key. */
export interface NetRow {
  /** The first change to the key. */
  readonly first: RowChange;
  /** An image that holds the key. Only an insert that leaves a key column to its default lacks part of it. */
  readonly keyRow: Row;
  /** Whether the target must hold a row with the key beforehand. If not, it must hold none. */
  readonly existed: boolean;
  /** What is left at the key, or nothing if the row is gone. */
  row: Row | undefined;
  /** `row` is only a part, and the rest stays as the target has it. Otherwise, what it lacks has its default. */
  isPatch: boolean;
  /** A patch that changes the key. `row` has the whole new key, and nothing else in the step concerns that key. */
  moves: boolean;
}

/** Character sets whose text comes back from Unicode unchanged. */
export const REVERSIBLE = /^(utf|ucs2|latin1)/;

/** Text that two images share only if these cells are the same. */
export function identityOf(table: Table, row: Row, columns: readonly number[]): string {
  let identity = "";
  for (const place of columns) {
    const charset = table.columns[place]?.charset;
    const cell = (charset && !REVERSIBLE.test(charset) && row.textBytes(place)) || row.cell(place);
    identity += typeof cell === "number" ? `${Object.is(cell, -0) ? "-0" : cell},` : `${cellsText([cell])},`;
  }
  return identity;
}

function chained(first: JsonPatch, second: JsonPatch): JsonPatch {
  const parts = [...((first as { parts?: JsonPatch[] }).parts ?? [first]), second];
  return {
    parts,
    get steps() {
      return parts.flatMap(({ steps }) => steps);
    },
    apply: (json) =>
      parts.reduce<string | undefined>((text, part) => (text === undefined ? text : part.apply(text)), json),
  } as JsonPatch;
}

/** Images laid over each other. Each cell stays in the image that it came in. */
class MergedRow implements Row {
  private readonly holders: (Row | undefined)[] = [];
  private readonly patched: (string | undefined)[] = [];
  private readonly patches: (JsonPatch | undefined)[] = [];

  constructor(private readonly width: number) {}

  get isWhole(): boolean {
    for (let column = 0; column < this.width; column++) if (this.cell(column) === undefined) return false;
    return true;
  }

  cell(column: number): Cell | undefined {
    return this.patched[column] ?? this.holders[column]?.cell(column);
  }

  textBytes(column: number): Buffer | undefined {
    return this.holders[column]?.textBytes(column);
  }

  jsonPatch(column: number): JsonPatch | undefined {
    return this.patches[column];
  }

  /** A patch that does not fit stays one, which fits nothing, so that the target reports it. */
  lay(row: Row, columns?: readonly number[]): this {
    for (const column of columns ?? Array(this.width).keys()) {
      const patch = row.jsonPatch?.(column);
      if (patch) this.patch(column, patch);
      else if (row.cell(column) !== undefined) {
        this.holders[column] = row;
        this.patched[column] = this.patches[column] = undefined;
      }
    }
    return this;
  }

  private patch(column: number, patch: JsonPatch): void {
    const [old, waiting] = [this.cell(column), this.patches[column]];
    this.holders[column] = undefined;
    this.patched[column] = typeof old === "string" ? patch.apply(old) : undefined;
    if (old === undefined) this.patches[column] = waiting ? chained(waiting, patch) : patch;
    else if (this.patched[column] === undefined) this.patches[column] = { steps: patch.steps, apply: () => undefined };
  }
}

/** All that is known of a row after an update. `earlier` is what was known before it, and may be changed. */
export function rowAfter({ table, before, after }: RowChange, earlier?: Row): Row {
  if ((after as Row).isWhole) return after as Row;
  const merged = earlier instanceof MergedRow ? earlier : new MergedRow(table.columns.length);
  if (earlier && earlier !== merged) merged.lay(earlier);
  return merged.lay(before as Row).lay(after as Row);
}

class Folder {
  readonly steps: NetRow[][] = [];
  /** The key that a row moves to has an entry too, but no place in the step. */
  private byKey = new Map<string, NetRow>();
  private step: NetRow[] = [];

  constructor(private readonly table: Table) {}

  endStep(): void {
    if (this.step.length === 0) return;
    this.steps.push(this.step);
    this.step = [];
    this.byKey = new Map();
  }

  private identity(row: Row): string {
    return identityOf(this.table, row, this.table.key);
  }

  /** A change that contradicts the ones before it begins a step, where the target will find that it does not fit. */
  private at(key: string, change: RowChange, keyRow: Row, exists: boolean): NetRow {
    const known = this.byKey.get(key);
    if (known && !known.moves && (known.row !== undefined) === exists) return known;
    if (known) this.endStep();
    const net: NetRow = { first: change, keyRow, existed: exists, row: undefined, isPatch: exists, moves: false };
    this.byKey.set(key, net);
    this.step.push(net);
    return net;
  }

  private insert(change: RowChange, row: Row, key: string): void {
    const isKeyUnknown = !row.isWhole && cellsOf(row, this.table.key).includes(undefined);
    if (isKeyUnknown) this.endStep();
    this.at(key, change, row, false).row = row;
    if (isKeyUnknown) this.endStep();
  }

  add(change: RowChange): void {
    const { before, after } = change;
    if (before) this.change(change, before, after);
    else this.insert(change, after as Row, this.identity(after as Row));
  }

  private change(change: RowChange, before: Row, after: Row | undefined): void {
    const key = this.identity(before);
    const { table } = this;
    const keyRow = !after || after.isWhole ? after : new MergedRow(0).lay(before, table.key).lay(after, table.key);
    const newKey = keyRow && this.identity(keyRow);
    if (after && !after.isWhole) {
      const known = this.byKey.get(key);
      // A patch of a default needs the stored row, and so does a move of a row that is known only in part.
      const patchesDefault = known?.row && !known.isPatch && !known.row.isWhole && hasJsonPatch(table, after);
      if (patchesDefault || (newKey !== key && this.byKey.has(newKey as string))) this.endStep();
    }
    const net = this.at(key, change, before, true);
    const row = after && rowAfter(change, net.row);
    const isPatch = net.isPatch && row !== undefined && !row.isWhole;
    net.isPatch = isPatch;
    net.row = newKey === key || isPatch ? row : undefined;
    if (!row || newKey === key) return;
    net.moves = isPatch;
    if (isPatch) this.byKey.set(newKey as string, net);
    else this.insert(change, row, newKey as string);
  }
}

function hasJsonPatch(table: Table, row: Row): boolean {
  return table.columns.some((_, column) => row.jsonPatch?.(column));
}

/** Whether an update builds on what the target holds, so that it cannot be written loose. */
export function buildsOnStoredRow(change: RowChange): boolean {
  const { table, before, after } = change;
  const row = before && after && rowAfter(change);
  if (!row || row.isWhole) return false;
  return identityOf(table, row, table.key) !== identityOf(table, before, table.key) || hasJsonPatch(table, row);
}

/**
 * Collapses changes to one table that has a key, all of one shape. The steps are applied in order, and there is seldom
 * more than one. In a step, no two nets concern the same key, letter for letter. A change of key is a removal and a new
 * row wherever the whole row is known. A net that neither `existed` nor has a `row` came and went.
 */
export function foldRows(changes: readonly RowChange[]): NetRow[][] {
  if (!changes[0]) return [];
  const folder = new Folder(changes[0].table);
  for (const change of changes) folder.add(change);
  folder.endStep();
  return folder.steps;
}

/** How many more copies of a row a keyless table has after a run of changes. Fewer, if it is negative. */
export interface NetCount {
  readonly first: RowChange;
  readonly row: Row;
  count: number;
}

/** Collapses changes to one keyless table, all of one shape. Add before removing: an insert may lack its defaults. */
export function foldKeyless(changes: readonly RowChange[]): NetCount[] {
  const columns = [...(changes[0]?.table.columns.keys() ?? [])];
  const counts = new Map<string, NetCount>();
  const count = (first: RowChange, row: Row, step: number): void => {
    const identity = identityOf(first.table, row, columns);
    const net = counts.get(identity);
    if (net) net.count += step;
    else counts.set(identity, { first, row, count: step });
  };
  for (const change of changes) {
    if (change.before) count(change, change.before, -1);
    if (change.after) count(change, change.before ? rowAfter(change) : change.after, 1);
  }
  return [...counts.values()].filter((net) => net.count !== 0);
}
