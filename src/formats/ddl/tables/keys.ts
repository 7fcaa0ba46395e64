import { splitTableNamespace } from "../../../change/rows/table.js";
import {
  type IndexPart,
  isSameName,
  placeOf,
  type StoredColumn,
  type StoredIndex,
  type StoredTable,
} from "../model.js";
import type { KeySyntax } from "../syntax/keys.js";
import { NotUnderstood } from "../syntax/lexer.js";
import type { Settings } from "../syntax/settings.js";
import { BINARIES, isBlob, TEXTS, Unpredictable } from "./columns.js";
import { widthOf } from "./encoding.js";

/** Servers allow 64 or 128, and 16 or 32 parts in each. Foreign keys may share an index. */
const MAX_INDEXES = 256;
const MAX_PARTS = 64;
/** The longest key that is surely a tree. InnoDB allows the least with pages of 4 KB. */
const INNODB_KEY_BYTES = 1173;
const MYISAM_KEY_BYTES = 1000;
const WIDEST_NUMBER = 30;
/** No server lacks these. */
const USUAL_ENGINES = ["innodb", "myisam", "memory", "csv", "mrg_myisam"];

/** An index whose name the server has yet to choose. */
type NewIndex = Omit<StoredIndex, "name"> & { name: string | undefined };

/** Adds keys to a table that has its final columns, and names, drops and orders indexes as the server does. */
export function addKeys(ns: string, table: StoredTable, keys: KeySyntax[], settings: Settings): StoredTable {
  let indexes: NewIndex[] = table.indexes;
  for (const { kind, name, parts, reference, usesHash } of keys) {
    if (indexes.length > MAX_INDEXES || parts.length > MAX_PARTS) throw new NotUnderstood("it has too many keys");
    // The name was free, so an index that has it here was implied, which `SHOW CREATE` does not say, and has gone.
    if (!reference && kind !== "primary")
      indexes = indexes.filter((index) => index.isImplied || !isSameName(index.name, name));
    indexes = withIndex(indexes, { kind, name, parts, isImplied: reference && true, mayBeHashed: usesHash });
  }
  const named: StoredIndex[] = [];
  for (const index of indexes) {
    const parts = index.parts.map((part) => fitPart(part, table.columns));
    const mayBeHashed = index.kind === "unique" && (index.mayBeHashed || mayBeTooLong(parts, table));
    named.push({
      ...index,
      parts,
      mayBeHashed: mayBeHashed || undefined,
      name: index.kind === "primary" ? "PRIMARY" : (index.name ?? freeName(parts, named)),
    });
  }
  const primary = named.find(({ kind }) => kind === "primary")?.parts ?? [];
  const columns = table.columns.map((column) =>
    primary.some((part) => part.column === column.name) ? { ...column, nullable: false } : column,
  );
  named.sort((a, b) => rankOf(a, columns) - rankOf(b, columns));
  return { ...table, columns, indexes: named, foreignKeys: withForeignKeys(ns, table, keys, settings) };
}

export function columnNamed(columns: StoredColumn[], name: string | undefined): StoredColumn {
  const column = columns[placeOf(columns, name)];
  if (!column) throw new NotUnderstood(`the table was not known to have a column ${name}`);
  return column;
}

/** Of an implied index and another that starts with the same columns, one goes. */
function withIndex(indexes: NewIndex[], added: NewIndex): NewIndex[] {
  const rival = indexes.find((index) => isRedundant(added, index) || isRedundant(index, added));
  if (!rival) return [...indexes, added];
  const isServed = !rival.isImplied || (added.isImplied && added.parts.length < rival.parts.length);
  return isServed ? indexes : [...indexes.filter((index) => index !== rival), added];
}

function isRedundant(implied: NewIndex, other: NewIndex): boolean {
  if (!implied.isImplied || other.kind === "fulltext" || other.kind === "spatial") return false;
  return implied.parts.every(
    ({ column }, place) => isSameName(column, other.parts[place]?.column) && !other.parts[place]?.prefix,
  );
}

/** Spells the column as the table does, and drops a prefix that is the whole of it. */
function fitPart({ column: name, prefix }: IndexPart, columns: StoredColumn[]): IndexPart {
  if (name === undefined) return {};
  const column = columnNamed(columns, name);
  const isString = TEXTS.includes(column.type) || BINARIES.includes(column.type);
  const isPartial = isString && prefix && prefix < (column.length ?? Number.POSITIVE_INFINITY);
  return isPartial ? { column: column.name, prefix } : { column: column.name };
}

function mayBeTooLong(parts: IndexPart[], { columns, engine }: StoredTable): boolean {
  const sizes = parts.map(({ column: name, prefix }) => {
    const column = name === undefined ? undefined : columnNamed(columns, name);
    if (!column || !/char|binary|text|blob|geometry|json|vector/.test(column.type)) return WIDEST_NUMBER;
    const width = TEXTS.includes(column.type) ? widthOf(column.charset ?? "utf8mb4") : 1;
    return (prefix ?? column.length ?? Number.POSITIVE_INFINITY) * width;
  });
  return sizes.reduce((sum, size) => sum + size, 0) > (engine === "innodb" ? INNODB_KEY_BYTES : MYISAM_KEY_BYTES);
}

function freeName(parts: IndexPart[], taken: StoredIndex[]): string {
  const stem = (parts.every(({ column }) => column !== undefined) && parts[0]?.column) || "functional_index";
  let name = stem;
  for (let count = 2; placeOf(taken, name) >= 0 || isSameName(name, "PRIMARY"); count++) name = `${stem}_${count}`;
  return name;
}

/** The order decides which unique index stands in for a missing primary key. */
function rankOf({ kind, parts }: StoredIndex, columns: StoredColumn[]): number {
  if (kind === "primary") return 0;
  if (kind !== "unique") return kind === "fulltext" ? 7 : 6;
  // MariaDB keeps a hash of a whole BLOB.
  const isHashed = parts.some(({ column, prefix }) => !prefix && column && isBlob(columnNamed(columns, column)));
  if (isHashed) return 5;
  const hasNulls = parts.some(({ column }) => column === undefined || columnNamed(columns, column).nullable);
  return 1 + (hasNulls ? 2 : 0) + (parts.some(({ prefix }) => prefix) ? 1 : 0);
}

function withForeignKeys(
  ns: string,
  table: StoredTable,
  keys: KeySyntax[],
  settings: Settings,
): StoredTable["foreignKeys"] {
  // Other engines take the clause, and make only the index.
  if (USUAL_ENGINES.includes(table.engine) && table.engine !== "innodb") return [];
  if (table.engine !== "innodb" && (table.foreignKeys.length > 0 || keys.some(({ reference }) => reference))) {
    throw new Unpredictable(`it has foreign keys only if the server put InnoDB in place of ${table.engine}`);
  }
  const stem = settings.isMariadb && settings.version >= 120100 ? "" : `${splitTableNamespace(ns)[1]}_ibfk_`;
  const numbers = table.foreignKeys.map(({ name }) => (name.startsWith(stem) && Number(name.slice(stem.length))) || 0);
  let last = Math.max(0, ...numbers);
  const added = keys.flatMap(({ parts, reference }) => {
    if (!reference) return [];
    const columns = parts.map(({ column }) => columnNamed(table.columns, column).name);
    return { ...reference, name: reference.name ?? `${stem}${++last}`, columns };
  });
  return [...table.foreignKeys, ...added];
}
