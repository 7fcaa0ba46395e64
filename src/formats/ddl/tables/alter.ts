import type { ColumnOrigin } from "../../../change/rows/change.js";
import { type Encoding, isSameName, placeOf, type StoredColumn, type StoredIndex, type StoredTable } from "../model.js";
import type { Alteration, ColumnClause } from "../syntax/alter-table.js";
import type { ColumnSyntax } from "../syntax/column.js";
import type { KeySyntax } from "../syntax/keys.js";
import { NotUnderstood } from "../syntax/lexer.js";
import type { Settings } from "../syntax/settings.js";
import { convertColumn, resolveColumn } from "./columns.js";
import { resolveEncoding } from "./encoding.js";
import { withDefault } from "./filling.js";
import { addKeys, columnNamed } from "./keys.js";
import { originsOf, type Slot } from "./origin.js";

export interface AlteredTable {
  table: StoredTable;
  origins: ColumnOrigin[];
  /** The new name of an old column, unless it was dropped. */
  newName(column: string): string | undefined;
}

export function alterTable(
  ns: string,
  before: StoredTable,
  alteration: Alteration,
  database: Encoding,
  settings: Settings,
): AlteredTable {
  const { options, convertTo } = alteration;
  const converted = convertTo && resolveEncoding(convertTo, database, settings);
  const inherited = options.charset === "default" ? database : (converted ?? before);
  const encoding = resolveEncoding(options, inherited, settings);
  const slots = arrangeColumns(before, alteration, (syntax) => {
    // A conversion overrides what a column of the same statement says.
    const overridden = converted && syntax.charset !== "binary" ? { ...converted, sortsBinary: false } : {};
    return withDefault(resolveColumn({ ...syntax, ...overridden }, encoding, settings), syntax, settings);
  });
  for (const slot of slots) if (converted && !slot.syntax) slot.column = convertColumn(slot.column, converted);
  for (const slot of slots) {
    const names = [slot.column.name, before.columns[slot.from ?? -1]?.name];
    const visibility = alteration.visibilities.find(({ name }) => names.some((each) => isSameName(each, name)));
    if (visibility) slot.column = { ...slot.column, invisible: visibility.invisible || undefined };
    const isAdjusted = alteration.adjusted.some((adjusted) => names.some((name) => isSameName(name, adjusted)));
    // The first of these is given the current time as its default, even by an ALTER of another column.
    const mayBePromoted = slot.column.type === "timestamp" && !slot.column.nullable && !settings.explicitTimestamps;
    if (isAdjusted || converted || mayBePromoted) slot.column = { ...slot.column, default: undefined };
  }

  if (!settings.isMariadb && settings.version >= 80030 && hasGeneratedKey(before)) {
    slots.sort((a, b) => Number(b.from === 0) - Number(a.from === 0));
  }

  const newNames = new Map(
    slots.map(({ from = -1, column }) => [before.columns[from]?.name.toLowerCase(), column.name]),
  );
  const newName = (column: string): string | undefined => newNames.get(column.toLowerCase());
  const columns = slots.map(({ column, syntax }) =>
    column.uses && !syntax
      ? { ...column, uses: column.uses.map((word) => newName(word)?.toLowerCase() ?? word) }
      : column,
  );
  // An index passes from a dropped column to a new one of the same name.
  const indexedName = (name: string): string | undefined =>
    slots.find(({ from = -1, column }) => isSameName((before.columns[from] ?? column).name, name))?.column.name;
  const { indexes, foreignKeys } = dropKeys(before, alteration);
  const remaining: StoredTable = {
    ...encoding,
    engine: options.engine ?? before.engine,
    columns,
    indexes: indexes.flatMap((index) => carryIndex(index, alteration, indexedName)),
    foreignKeys: foreignKeys.map((key) => ({
      ...key,
      columns: key.columns.map((column) => columnNamed(columns, newName(column) ?? column).name),
      parentColumns: key.parentColumns.map((column) => (key.parent === ns && newName(column)) || column),
    })),
  };
  const keys = alteration.keys.filter((key, place) => !key.ifNotExists || !exists(key, before, alteration, place));
  const table = addKeys(ns, remaining, keys, settings);
  for (const [place, slot] of slots.entries()) slot.column = table.columns[place] as StoredColumn;
  return { table, newName, origins: originsOf(slots, before, alteration, settings) };
}

/** What `sql_generate_invisible_primary_key` makes. Its column stays first, whatever else is put `FIRST`. */
function hasGeneratedKey({ columns: [first], indexes: [primary] }: StoredTable): boolean {
  const isKey = primary?.kind === "primary" && primary.parts.map(({ column }) => column).join() === first?.name;
  const isNumbered = first?.type === "bigint" && first.unsigned && first.autoIncrement && first.invisible;
  return isKey && Boolean(isNumbered) && isSameName(first?.name, "my_row_id");
}

/**
 * Clauses name old columns by their old names, whatever their order. The server first drops, renames and redefines
 * in place. Then it adds and moves, clause by clause, and there `AFTER` means a new name.
 */
function arrangeColumns(
  before: StoredTable,
  alteration: Alteration,
  resolve: (syntax: ColumnSyntax) => StoredColumn,
): Slot[] {
  const drops = alteration.drops.filter(({ what }) => what === "column");
  const renames = alteration.renames.filter(({ what }) => what === "column");
  for (const { name, isOptional } of [...drops, ...renames]) if (!isOptional) columnNamed(before.columns, name);
  const clauses = alteration.columns.filter((clause, place) => !isSkipped(clause, before, alteration, place));
  const redefined = new Map<ColumnClause, Slot>();
  const slots = before.columns.flatMap((old, from): Slot[] => {
    if (placeOf(drops, old.name) >= 0) return [];
    const clause = clauses.find(({ replaces }) => isSameName(replaces, old.name));
    if (!clause) return [{ from, column: { ...old, name: renames[placeOf(renames, old.name)]?.to ?? old.name } }];
    const slot = { from, column: resolve(clause.column), syntax: clause.column };
    redefined.set(clause, slot);
    return [slot];
  });
  const find = (name: string): number => {
    const place = slots.findIndex(({ column }) => isSameName(column.name, name));
    if (place < 0) throw new NotUnderstood(`the table was not known to have a column ${name}`);
    return place;
  };
  for (const clause of clauses) {
    const { place, replaces, column: syntax } = clause;
    const old = redefined.get(clause);
    if (old && !place) continue;
    if (old) slots.splice(slots.indexOf(old), 1);
    // MariaDB can redefine a column that the same statement adds.
    else if (replaces !== undefined) slots.splice(find(replaces), 1);
    const at = place === "first" ? 0 : place ? find(place.after) + 1 : slots.length;
    slots.splice(at, 0, old ?? { column: resolve(syntax), syntax });
  }
  if (slots.length === 0) throw new NotUnderstood("the table was not known to have another column");
  if (new Set(slots.map(({ column }) => column.name.toLowerCase())).size < slots.length) {
    throw new NotUnderstood("the table was known to have a column of that name already");
  }
  return slots;
}

/** `IF EXISTS` and `IF NOT EXISTS` look at the table as it was. */
function isSkipped(clause: ColumnClause, before: StoredTable, alteration: Alteration, place: number): boolean {
  if (!clause.isOptional) return false;
  if (clause.replaces !== undefined) return placeOf(before.columns, clause.replaces) < 0;
  const earlier = alteration.columns.slice(0, place).map(({ column }) => column);
  return placeOf([...before.columns, ...earlier], clause.column.name) >= 0;
}

function exists(key: KeySyntax, table: StoredTable, alteration: Alteration, place: number): boolean {
  if (key.reference) return placeOf(table.foreignKeys, key.reference.name) >= 0;
  const nameOf = ({ kind, name, parts }: KeySyntax) => (kind === "primary" ? "PRIMARY" : (name ?? parts[0]?.column));
  const isRepeated = alteration.keys.slice(0, place).some((other) => isSameName(nameOf(other), nameOf(key)));
  return isRepeated || placeOf(table.indexes, nameOf(key)) >= 0;
}

function dropKeys(before: StoredTable, { drops, options }: Alteration): Pick<StoredTable, "indexes" | "foreignKeys"> {
  const [indexes, foreignKeys] = [[...before.indexes], [...before.foreignKeys]];
  const ignoresForeignKeys = before.engine !== "innodb" || (options.engine ?? "innodb") !== "innodb";
  for (const { what, name, isOptional } of drops) {
    if (what === "column" || (what === "foreign key" && ignoresForeignKeys)) continue;
    const foreignKey = what === "index" ? -1 : placeOf(foreignKeys, name);
    const index = what === "foreign key" ? -1 : placeOf(indexes, name);
    if (foreignKey >= 0) foreignKeys.splice(foreignKey, 1);
    else if (what === "constraint" && !/primary|unique/.test(indexes[index]?.kind ?? "")) continue;
    else if (index >= 0) indexes.splice(index, 1);
    else if (!isOptional && (what !== "index" || !mayBeImplied(before, name))) {
      throw new NotUnderstood(`the table was not known to have the ${what} ${name}`);
    }
  }
  return { indexes, foreignKeys };
}

/** Whether this may be an index that `markImpliedIndexes` mistook, and that has been thought dropped since. */
function mayBeImplied(table: StoredTable, name: string): boolean {
  return placeOf(table.columns, name) >= 0 || placeOf(table.foreignKeys, name) >= 0;
}

/** An index loses the columns that are dropped, and goes with the last of them. */
function carryIndex(index: StoredIndex, { renames }: Alteration, newName: AlteredTable["newName"]): StoredIndex[] {
  const parts = index.parts.flatMap((part) => {
    const column = part.column === undefined ? undefined : newName(part.column);
    return column !== undefined || part.column === undefined ? { ...part, column } : [];
  });
  const rename = renames.find(({ what, name }) => what === "index" && isSameName(name, index.name));
  return parts.length === 0 ? [] : [{ ...index, parts, ...(rename && { name: rename.to, isImplied: undefined }) }];
}
