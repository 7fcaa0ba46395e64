import type { RowChange } from "../../../../change/rows/change.js";
import { layoutFor } from "../../../../formats/binlog/rows/layout.js";
import { LoggedRow } from "../../../../formats/binlog/rows/logged-row.js";
import { RowsFlag } from "../../../../formats/binlog/rows/rows-event.js";
import { guessTable, misfit } from "../../../../formats/binlog/rows/shape.js";
import { type StoredTable, wrongShape } from "./stored.js";

/** Whether all that is known of its table is the log's table map, as in files that begin after the `CREATE`. */
export function isGuessed({ table, before, after }: RowChange): boolean {
  const image = before ?? after;
  return table.engine === undefined && image instanceof LoggedRow && guessTable(image.map) === table;
}

/** The change, read by the target's own definition, as a native replica reads it. */
export function readAs(change: RowChange, table: StoredTable, label: string): RowChange {
  const { map } = (change.before ?? change.after) as LoggedRow;
  if (!table.fits.has(change.table)) {
    const fault = misfit(map, table.shape);
    if (fault) throw wrongShape(table, label, [fault]);
    table.fits.add(change.table);
  }
  const reread = (row: RowChange["before"]): LoggedRow | undefined => {
    if (!(row instanceof LoggedRow)) return undefined;
    const { present, flags, bytes, start, end, patched, position } = row;
    return new LoggedRow(layoutFor(map, table.shape, present, 0), flags, bytes, start, end, patched, position);
  };
  return { ...change, table: table.shape, before: reread(change.before), after: reread(change.after) };
}

/** Its foreign keys are not known, so only the log's own flags tell. */
export function mayHaveCascaded({ before }: RowChange): boolean {
  return before instanceof LoggedRow && !(before.flags & (RowsFlag.noForeignKeyChecks | RowsFlag.cascadesLogged));
}
