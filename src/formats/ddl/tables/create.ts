import { isUtf8 } from "node:buffer";
import { isAscii } from "../../binlog/charsets.js";
import { type Encoding, isSameName, type StoredTable } from "../model.js";
import type { TableSyntax } from "../syntax/create-table.js";
import { NotUnderstood } from "../syntax/lexer.js";
import type { Settings } from "../syntax/settings.js";
import { resolveColumn, Unpredictable } from "./columns.js";
import { resolveEncoding } from "./encoding.js";
import { withDefault } from "./filling.js";
import { addKeys } from "./keys.js";

export function buildTable(ns: string, syntax: TableSyntax, database: Encoding, settings: Settings): StoredTable {
  if (syntax.columns.length === 0) throw new NotUnderstood("the table has no columns");
  const encoding = resolveEncoding(syntax.options, database, settings);
  const columns = syntax.columns.map((column) =>
    withDefault(resolveColumn(column, encoding, settings), column, settings),
  );
  checkPrinted(syntax, JSON.stringify([ns, columns]), settings);
  const engine = syntax.options.engine ?? (settings.version < 50505 ? "myisam" : "innodb");
  return addKeys(ns, { ...encoding, engine, columns, indexes: [], foreignKeys: [] }, syntax.keys, settings);
}

/** Servers make two mistakes in the definitions that they log, and nothing tells those from one that a client pasted. */
function checkPrinted({ printed, options, startsTransaction }: TableSyntax, read: string, settings: Settings): void {
  if (!printed) return;
  // They write UTF-8, under the name of the client's character set.
  if (!/^(utf8|binary)/.test(settings.clientCharset) && isUtf8(printed) && !isAscii(read)) {
    throw new Unpredictable("the log does not show which character set its definition is in");
  }
  // For LIKE a temporary table, they name that table's engine and leave out its character set.
  if (settings.isThreadSpecific && options.engine && !options.charset && !startsTransaction) {
    throw new Unpredictable("it may have the character set of a temporary table, which the log does not show");
  }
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
