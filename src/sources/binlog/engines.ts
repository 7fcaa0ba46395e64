import type { Table } from "../../change/rows/table.js";

const UNLIKE_THEIR_LOG = new Map([
  ["mrg_myisam", "a MERGE table, whose rows are other tables' too, and a write is logged for only one of them"],
  ["blackhole", "a BLACKHOLE table, which logs inserts and keeps none"],
  ["federated", "a FEDERATED table, whose rows are written on another server too"],
]);

/** A warning, for a table whose rows are not the sum of those that are logged for it. */
export function engineWarning(ns: string, { engine = "" }: Table): string | undefined {
  const reason = UNLIKE_THEIR_LOG.get(engine);
  return reason && `${ns} is ${reason}. So a target may come to differ from the source.`;
}
