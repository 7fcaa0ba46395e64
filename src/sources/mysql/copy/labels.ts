import { TailraceError } from "../../../change/errors.js";
import type { TableDefinition } from "../../../change/rows/source.js";
import type { Column } from "../../../change/rows/table.js";
import type { MysqlConnection } from "../../../drivers/mysql/connection.js";
import { quoteName, quoteTable } from "../../../drivers/mysql/quote.js";

const BEYOND_THREE_BYTES = /^(utf8mb4|utf16|utf32|gb18030)/;

function isDoubtful({ members, charset = "" }: Column): boolean {
  return BEYOND_THREE_BYTES.test(charset) && Boolean(members?.some((label) => label.includes("?")));
}

const hasFourBytes = (expression: string): string => `HEX(CONVERT(${expression} USING utf8mb4)) REGEXP '^(..)*F'`;

/**
 * Whether a label is beyond U+FFFF, or nothing if the server cannot tell. A recursive query stores numbers into the type
 * of its first rows, and so turns them into labels. Without the NULL, MySQL 8 would make that type a `VARCHAR`.
 */
async function hasWideLabel(connection: MysqlConnection, ns: string, column: Column): Promise<boolean | undefined> {
  const { isMariadb, versionNumber } = connection.server;
  if (versionNumber < (isMariadb ? 100300 : 80000)) return undefined;
  const numbers = (column.members ?? []).flatMap((label, place) =>
    label.includes("?") ? `SELECT ${column.type === "set" ? 1n << BigInt(place) : place + 1} n` : [],
  );
  const [counts] = await connection.rows(`WITH RECURSIVE _tailrace_labels (label, step) AS (
      SELECT NULL, 0 UNION ALL SELECT ${quoteName(column.name)}, 0 FROM ${quoteTable(ns)} WHERE FALSE
      UNION ALL SELECT n, 1 FROM _tailrace_labels, (${numbers.join(" UNION ALL ")}) numbers WHERE step = 0)
    SELECT SUM(${hasFourBytes("label")}) wide, SUM(CONVERT(label USING utf8mb4) LIKE '%?%') plain FROM _tailrace_labels`);
  if (Number(counts?.wide) > 0) return true;
  return Number(counts?.plain) === numbers.length ? false : undefined;
}

async function showsWideLabel(connection: MysqlConnection, ns: string, { name, members }: Column): Promise<boolean> {
  if (new Set(members).size !== members?.length) return true;
  const sql = `SELECT 1 FROM ${quoteTable(ns)} WHERE ${hasFourBytes(quoteName(name))} LIMIT 1`;
  return (await connection.value(sql)) !== undefined;
}

/** In a definition, the server prints `?` for an emoji in a label, and the log holds only labels' numbers. Gives warnings. */
export async function checkLabels(connection: MysqlConnection, tables: TableDefinition[]): Promise<string[]> {
  const warnings: string[] = [];
  for (const { ns, table } of tables) {
    for (const column of table.columns.filter(isDoubtful)) {
      const where = `${column.type.toUpperCase()} column ${column.name}`;
      const isWide = await hasWideLabel(connection, ns, column);
      if (isWide === false) continue;
      if (isWide || (await showsWideLabel(connection, ns, column))) {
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
