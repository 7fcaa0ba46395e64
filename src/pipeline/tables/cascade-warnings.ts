import { isCascadedTo, type Table } from "../../change/rows/table.js";
import type { TableSession } from "./session.js";

export function warnOfUnseenCascades({ writer, shared, progress, cascaded }: TableSession, ns: string): void {
  if (writer.cascade) return;
  cascaded.set(ns, "");
  shared.reporter.warn(
    `Foreign keys cascade to ${ns}. Before MySQL 9.6 the log omits those rows, and ${progress.target} holds no ` +
      "rows to work them out from, so they get no lines.",
  );
}

export function warnIfCascadedTo(session: TableSession, ns: string, table: Table | undefined): void {
  if (table && isCascadedTo(table)) warnOfUnseenCascades(session, ns);
}

/** With no copy, a table's foreign keys are learnt late or never, so none can be named at the start. */
export function warnOfUnknownCascades({ writer, shared, progress, checkpoint }: TableSession): void {
  if (writer.cascade || !checkpoint.adopts) return;
  shared.reporter.warn(
    `If foreign keys cascade to a table, the log omits those rows before MySQL 9.6. ${progress.target} holds no ` +
      "rows to work them out from, so they get no lines.",
  );
}
