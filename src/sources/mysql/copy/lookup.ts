import { TailraceError } from "../../../change/errors.js";
import type { Row } from "../../../change/rows/row.js";
import { TableChanged } from "../../../change/rows/source.js";
import type { Column, Table } from "../../../change/rows/table.js";
import { inRuns } from "../../../change/runs.js";
import type { MysqlConnection } from "../../../drivers/mysql/connection.js";
import { CopiedRow, rowLayout } from "../../../drivers/mysql/copied-row.js";
import { hasErrno, UNKNOWN_NAME } from "../../../drivers/mysql/errors.js";
import { quoteBytes, quoteName, quoteValue } from "../../../drivers/mysql/quote.js";
import { selectAll } from "./ranges.js";

const KEYS_PER_QUERY = 500;

function literal({ type, charset, collation }: Column, row: Row, place: number): string {
  const bytes = row.textBytes(place);
  if (bytes) return `_${charset} ${quoteBytes(bytes)}${collation ? ` COLLATE ${quoteName(collation)}` : ""}`;
  const cell = row.cell(place) ?? null;
  if (type === "float") return Math.fround(cell as number).toExponential();
  if (type === "double") return (cell as number).toExponential();
  return type === "decimal" ? (cell as string) : quoteValue(cell);
}

function hasKey({ key, columns }: Table, row: Row): string {
  const equals = (place: number): string => {
    const column = columns[place] as Column;
    return `${quoteName(column.name)} = ${literal(column, row, place)}`;
  };
  return key.map(equals).join(" AND ");
}

/** A column that has another type by now may hold what the old one cannot. */
function requireReadable(ns: string, { columns }: Table, row: Row): Row {
  try {
    for (const place of columns.keys()) row.cell(place);
    return row;
  } catch (error) {
    throw error instanceof TailraceError ? error : altered(ns);
  }
}

const altered = (ns: string): TableChanged => new TableChanged(`${ns} has been altered, renamed or dropped.`);

/** The rows that have these images' keys now. */
export async function* lookUp(reader: MysqlConnection, ns: string, table: Table, keys: Row[]): AsyncGenerator<Row[]> {
  const layout = rowLayout(table);
  try {
    for (const run of inRuns(keys, () => 1, KEYS_PER_QUERY)) {
      const sql = `${selectAll({ ns, table })} WHERE ${run.map((row) => hasKey(table, row)).join(" OR ")}`;
      for await (const packets of reader.stream(sql))
        yield packets.map((packet) => requireReadable(ns, table, new CopiedRow(layout, packet)));
    }
  } catch (error) {
    throw hasErrno(error, ...UNKNOWN_NAME) ? altered(ns) : error;
  }
}
