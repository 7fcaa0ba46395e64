import { TailraceError } from "../errors.js";
import type { RowChange } from "./change.js";
import type { Row } from "./row.js";

/** `needer` completes "…, and X needs all of it". */
export function requireWhole(row: Row, { ns, origin }: RowChange, needer: string): Row {
  if (row.isWhole) return row;
  throw new TailraceError(
    "stopped",
    `The log holds only part of this row, and ${needer} needs all of it.`,
    "Set binlog_row_image=FULL on the source, then copy again with --resync.",
    { ns, position: origin.position },
  );
}
