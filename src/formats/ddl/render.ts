import type { Column, ForeignKey, Table, TableIndex } from "../../change/rows/table.js";
import type { Naming } from "../../change/rows/target.js";
import { quoteName, quoteNamespace } from "./quote.js";
import { BINARIES, capacityOf, TEXTS } from "./tables/columns.js";
import { widthOf } from "./tables/encoding.js";

/** The longest key that InnoDB takes, and what is set aside in it for a part that is no string. */
const KEY_BYTES = 3072;
const FIXED_PART_BYTES = 32;

/**
 * `CREATE TABLE` from a shape alone, to be run with backslash escapes on. A shape has no defaults and no expressions,
 * so a generated column becomes a plain one. With `naming`, for their parents, it has the foreign keys too.
 */
export function renderCreateTable(ns: string, table: Table, naming?: Naming): string {
  const isKey = ({ columns, unique }: TableIndex): boolean => unique && columns.join() === table.key.join();
  const lines = table.columns.map(renderColumn);
  if (table.key.length > 0 && !table.indexes.some(isKey)) lines.push(`PRIMARY KEY ${renderParts(table, table.key)}`);
  for (const index of table.indexes) {
    // A spatial index needs the column's SRID, and an expression is not in the shape.
    if (index.kind === "spatial" || index.kind === "expression") continue;
    const isText = index.kind === "fulltext";
    const parts = isText ? columnList(table, index.columns) : renderParts(table, index.columns);
    lines.push(`${isText ? "FULLTEXT " : index.unique ? "UNIQUE " : ""}KEY ${quoteName(index.name)} ${parts}`);
  }
  if (naming) lines.push(...table.foreignKeys.map((key) => renderForeignKey(table, key, naming)));
  const engine = table.engine ? ` ENGINE=${quoteName(table.engine)}` : "";
  return `CREATE TABLE ${quoteNamespace(ns)} (\n  ${lines.join(",\n  ")}\n)${engine}`;
}

function renderColumn(column: Column): string {
  const { name, type, length, scale, members, unsigned, charset, collation, nullable } = column;
  const labels = members?.map((member) => `'${member.replace(/['\\]/g, "$&$&").replaceAll("\0", "\\0")}'`);
  const sizes = labels ?? [length, scale].filter((size) => size !== undefined);
  return [
    `${quoteName(name)} ${type}${sizes.length > 0 ? `(${sizes.join(",")})` : ""}`,
    unsigned && "unsigned",
    charset && `CHARACTER SET ${quoteName(charset)}`,
    collation && `COLLATE ${quoteName(collation)}`,
    nullable ? "NULL" : "NOT NULL",
  ]
    .filter(Boolean)
    .join(" ");
}

function columnList(table: Table, places: number[]): string {
  return `(${places.map((place) => quoteName(table.columns[place]?.name ?? "")).join(", ")})`;
}

/** A shape has no prefixes. Strings too long for a key share what room there is, the shortest first. */
function renderParts(table: Table, places: number[]): string {
  const columns = places.map((place) => table.columns[place] as Column);
  const strings = columns.filter(({ type }) => TEXTS.includes(type) || BINARIES.includes(type));
  const prefixes = new Map<Column, number>();
  let room = KEY_BYTES - FIXED_PART_BYTES * (columns.length - strings.length);
  for (const [done, column] of strings.sort((a, b) => capacityOf(a) - capacityOf(b)).entries()) {
    const bytes = Math.min(capacityOf(column), Math.floor(room / (strings.length - done)));
    const characters = Math.floor(
      bytes / widthOf(column.charset ?? (TEXTS.includes(column.type) ? "utf8mb4" : "binary")),
    );
    if (column.length === undefined || bytes < capacityOf(column)) prefixes.set(column, characters);
    room -= bytes;
  }
  const parts = columns.map(
    (column) => quoteName(column.name) + (prefixes.has(column) ? `(${prefixes.get(column)})` : ""),
  );
  return `(${parts.join(", ")})`;
}

function renderForeignKey(table: Table, key: ForeignKey, naming: Naming): string {
  const parent = `${quoteNamespace(naming(key.parent))} (${key.parentColumns.map(quoteName).join(", ")})`;
  const actions = `ON DELETE ${key.onDelete.toUpperCase()} ON UPDATE ${key.onUpdate.toUpperCase()}`;
  return `CONSTRAINT ${quoteName(key.name)} FOREIGN KEY ${columnList(table, key.columns)} REFERENCES ${parent} ${actions}`;
}
