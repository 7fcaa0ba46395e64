import { type Encoding, isSameName, type StoredTable } from "../model.js";
import type { TableSyntax } from "../syntax/create-table.js";
import { NotUnderstood } from "../syntax/lexer.js";
import type { Settings } from "../syntax/settings.js";
import { resolveColumn } from "./columns.js";
import { resolveEncoding } from "./encoding.js";
import { withDefault } from "./filling.js";
import { addKeys } from "./keys.js";

export function buildTable(ns: string, syntax: TableSyntax, database: Encoding, settings: Settings): StoredTable {
  if (syntax.columns.length === 0) throw new NotUnderstood("the table has no columns");
  const encoding = resolveEncoding(syntax.options, database, settings);
  const columns = syntax.columns.map((column) =>
    withDefault(resolveColumn(column, encoding, settings), column, settings),
  );
  const engine = syntax.options.engine ?? (settings.version < 50505 ? "myisam" : "innodb");
  return addKeys(ns, { ...encoding, engine, columns, indexes: [], foreignKeys: [] }, syntax.keys, settings);
}

/**
 * `SHOW CREATE TABLE` prints the index that a foreign key implied like any other. One that has the columns and the
 * name that it would have been given is taken to be such.
 */
export function markImpliedIndexes(table: StoredTable): StoredTable {
  const indexes = table.indexes.map((index) => {
    const isImplied = table.foreignKeys.some(
      ({ name, columns }) =>
        columns.join("\0") === index.parts.map(({ column }) => column).join("\0") &&
        (isSameName(index.name, name) || isSameName(index.name, columns[0])),
    );
    return isImplied && index.kind === "plain" ? { ...index, isImplied } : index;
  });
  return { ...table, indexes };
}
