import type { Cell } from "../../../../change/rows/row.js";
import type { Column } from "../../../../change/rows/table.js";
import type { Cascade } from "../../../../change/rows/target.js";
import { cellOf, kindOf } from "../../rows/kinds.js";
import { hasKey, MysqlBulk } from "../bulk.js";
import type { Session } from "../session.js";
import type { StoredTable } from "./stored.js";

const KEYS_PER_READ = 500;

/** Does by hand what a foreign key did in the source, where the target's own cannot: it lacks the parent, or rows. */
export async function cascadeRows(session: Session, stored: StoredTable, cascade: Cascade): Promise<Cell[][]> {
  const { columns, values, set, returning } = cascade;
  const table = { ...stored, key: columns };
  const wanted = returning.map((place) => cascade.table.columns[place] as Column);
  const selected = returning.map((place, index) => {
    const { type } = wanted[index] as Column;
    return `${table.columns[place]?.name}${type === "bit" ? " + 0" : /float|double/.test(type) ? " * 1e0" : ""}`;
  });
  const cellAt = (bytes: Buffer | null, index: number): Cell => {
    const column = wanted[index] as Column;
    return cellOf(column, bytes && kindOf(column) !== "bytes" ? bytes.toString() : bytes);
  };
  const old: Cell[][] = [];
  for (let at = 0; returning.length > 0 && at < values.length; at += KEYS_PER_READ) {
    const where = values.slice(at, at + KEYS_PER_READ).map((key) => hasKey(table, key));
    const result = await session.query(`SELECT ${selected} FROM ${table.name} WHERE ${where.join(" OR ")}`);
    for (const row of result.bytes()) old.push(row.map(cellAt));
  }
  const bulk = new MysqlBulk(session);
  if (!set) await bulk.delete(table, values, false);
  else
    await bulk.update(
      table,
      columns,
      values.map((key) => [...set, ...key]),
    );
  return old;
}
