import { isLooselyCompared } from "../../../change/rows/collation.js";
import type { Column } from "../../../change/rows/table.js";
import { columnNames, ownName } from "../clauses.js";
import { digest } from "../names.js";
import type { RowDialect } from "./dialect.js";
import { widthOf } from "./kinds.js";
import type { Layout } from "./layout.js";

const PREFIX = "_tailrace_index_";

/** An index must never refuse a row, so it has only the leading columns that are sure to fit. */
function overColumns(dialect: RowDialect, { source, table }: Layout, columns: readonly number[]): string {
  let bytes = 0;
  const fitting = columns.filter((place) => {
    bytes += widthOf(source.columns[place] as Column);
    return bytes <= dialect.maxIndexBytes;
  });
  const names = columnNames(table, fitting.length > 0 ? fitting : columns.slice(0, 1));
  return `${fitting.length > 0 ? "" : "USING hash "}(${names})`;
}

function wantedIndexes(dialect: RowDialect, layout: Layout): Set<string> {
  const { source, table } = layout;
  const lists = [...source.indexes.filter(({ kind }) => kind === "plain"), ...source.foreignKeys]
    .map(({ columns }) => columns)
    .filter((columns) => columns.some((place, at) => source.key[at] !== place));
  if (source.key.length === 0 && dialect.indexesKeylessRows) lists.push(layout.places);
  const wanted = new Set(lists.map((columns) => overColumns(dialect, layout, columns)));
  for (const { columns, onDelete, onUpdate } of source.foreignKeys) {
    const text = columns.filter((place) => isLooselyCompared(source.columns[place] as Column));
    const [first] = columnNames(table, text);
    if (first && (onDelete !== "restrict" || onUpdate !== "restrict")) wanted.add(`((${dialect.bucket(first)}))`);
  }
  return wanted;
}

/** An index is known by the hash of its definition, which is in its name. Those that users add are left alone. */
function kindOf(definition: string): string {
  return `index_${digest(definition, 12)}`;
}

/** `leaving` are names of columns that are about to be dropped or renamed, and may then be those of others. */
export async function dropStaleIndexes(dialect: RowDialect, layout: Layout, leaving: string[]): Promise<void> {
  const lasting = [...wantedIndexes(dialect, layout)]
    .filter((definition) => !leaving.some((name) => definition.includes(name)))
    .map(kindOf);
  for (const index of await dialect.indexesOf(layout.name)) {
    if (index.startsWith(PREFIX) && !lasting.some((kind) => index.includes(kind)))
      await dialect.dropIndex(layout.name, index);
  }
}

export async function addIndexes(dialect: RowDialect, layout: Layout): Promise<void> {
  const present = await dialect.indexesOf(layout.name);
  for (const definition of wantedIndexes(dialect, layout)) {
    const kind = kindOf(definition);
    if (present.some((index) => index.includes(kind))) continue;
    await dialect.query(`CREATE INDEX ${ownName(kind)} ON ${layout.table.name} ${definition}`);
  }
}
