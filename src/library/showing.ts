import type { Reporter } from "../change/context.js";
import { TailraceError } from "../change/errors.js";
import { type Cell, PlainRow, type Row } from "../change/rows/row.js";
import type { Table } from "../change/rows/table.js";
import type { Shown } from "./any-log.js";

const BYTES_RULE = "text that has no meaning in Unicode is shown as its bytes";

function cellOrBytes(row: Row, column: number): Cell | undefined {
  try {
    return row.cell(column);
  } catch (error) {
    const bytes = row.textBytes(column);
    if (bytes) return bytes;
    throw error;
  }
}

function withBytes(row: Row | undefined, { columns }: Table): Row | undefined {
  const plain = row && new PlainRow(columns.map((_, column) => cellOrBytes(row, column)));
  return plain && Object.assign(plain, { jsonPatch: (column: number) => row.jsonPatch?.(column) });
}

/**
 * Values are decoded only as they are shown. Text that cannot be must not hide the rest of a log, so `show` then gets
 * the change again, with bytes in its place. Any other failure gets its position.
 */
export function showing<Result>(change: Shown, reporter: Reporter, show: (change: Shown) => Result): Result {
  try {
    try {
      return show(change);
    } catch (error) {
      if (!(error instanceof TailraceError && "kind" in change && change.kind === "row")) throw error;
      const { table, before, after } = change;
      const result = show({ ...change, before: withBytes(before, table), after: withBytes(after, table) });
      reporter.altered(change.ns, BYTES_RULE);
      return result;
    }
  } catch (error) {
    throw error instanceof TailraceError ? error.at({ ns: change.ns, position: change.origin.position }) : error;
  }
}
