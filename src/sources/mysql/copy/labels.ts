import { TailraceError } from "../../../change/errors.js";
import type { TableDefinition } from "../../../change/rows/source.js";
import type { Column } from "../../../change/rows/table.js";
import type { MysqlConnection } from "../../../drivers/mysql/connection.js";
import { quoteName, quoteTable } from "../../../drivers/mysql/quote.js";

const BEYOND_THREE_BYTES = /^(utf8mb4|utf16|utf32|gb18030)/;

function isDoubtful({ members, charset = "" }: Column): boolean {
  return BEYOND_THREE_BYTES.test(charset) && Boolean(members?.some((label) => label.includes("?")));
}

async function showsWideLabel(connection: MysqlConnection, ns: string, { name, members }: Column): Promise<boolean> {
  if (new Set(members).size !== members?.length) return true;
  const hasFourBytes = `HEX(CONVERT(${quoteName(name)} USING utf8mb4)) REGEXP '^(..)*F'`;
  return (await connection.value(`SELECT 1 FROM ${quoteTable(ns)} WHERE ${hasFourBytes} LIMIT 1`)) !== undefined;
}

/** In a definition, the server prints `?` for an emoji in a label, and the log holds only labels' numbers. Gives warnings. */
export async function checkLabels(connection: MysqlConnection, tables: TableDefinition[]): Promise<string[]> {
  const warnings: string[] = [];
  for (const { ns, table } of tables) {
    for (const column of table.columns.filter(isDoubtful)) {
      const where = `${column.type.toUpperCase()} column ${column.name}`;
      if (await showsWideLabel(connection, ns, column)) {
        throw new TailraceError(
          "usage",
          `${ns} cannot be copied exactly: a label of its ${where} has a character, such as an emoji, that the source prints as "?".`,
          "Change the label, make the column a VARCHAR, or leave the table out with --exclude.",
          { ns },
        );
      }
      warnings.push(
        `A label of the ${where} of ${ns} has a "?". If that stands for an emoji, rows that get the label will show "?".`,
      );
    }
  }
  return warnings;
}
