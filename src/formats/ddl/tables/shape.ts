import type { Column, Table, TableIndex } from "../../../change/rows/table.js";
import { type Entries, hasShape, placeOf, type StoredColumn, type StoredIndex, type StoredTable } from "../model.js";

const shapes = new WeakMap<StoredTable, Table>();

/** What the rest of Tailrace sees of a table. It is the same object for as long as the entry is. */
export function shapeOf(stored: Entries["table"] | undefined): Table | undefined {
  if (!hasShape(stored)) return undefined;
  if (!shapes.has(stored)) shapes.set(stored, buildShape(stored));
  return shapes.get(stored);
}

function publicColumn(stored: StoredColumn): Column {
  const {
    digits: _d,
    autoIncrement: _a,
    invisible: _i,
    uses: _u,
    default: _v,
    stampsUpdates: _s,
    declared: _w,
    ...column
  } = stored;
  return column;
}

function buildShape({ columns, indexes, foreignKeys, engine }: StoredTable): Table {
  const placesOf = (names: (string | undefined)[]): number[] =>
    names.filter((name) => name !== undefined).map((name) => placeOf(columns, name));
  const describe = ({ name, kind, parts }: StoredIndex): TableIndex => {
    const hasExpression = parts.some(({ column }) => column === undefined);
    return {
      name,
      columns: placesOf(parts.map(({ column }) => column)),
      unique: kind === "primary" || kind === "unique",
      kind: hasExpression ? "expression" : kind === "fulltext" || kind === "spatial" ? kind : "plain",
    };
  };
  const isCertain = (place: number): boolean => !columns[place]?.nullable && columns[place]?.generated !== "virtual";
  const all = indexes.map(describe);
  const key = all.find((index) => index.unique && index.kind === "plain" && index.columns.every(isCertain));
  return {
    columns: columns.map(publicColumn),
    defaults: Object.fromEntries(
      columns.flatMap((column, place) => (column.default === undefined ? [] : [[place, column.default]])),
    ),
    // Not a spread, with which V8 gives each a hidden class of its own.
    declarations: columns.map(({ declared, autoIncrement }) => Object.assign({}, declared, { autoIncrement })),
    key: key?.columns ?? [],
    indexes: all.filter(({ name }) => name !== "PRIMARY"),
    foreignKeys: foreignKeys.map((foreignKey) => ({ ...foreignKey, columns: placesOf(foreignKey.columns) })),
    mostHashes: indexes.filter(({ mayBeHashed }) => mayBeHashed).length || undefined,
    engine,
  };
}
