import type { Address, SourceContext } from "../../../change/context.js";
import type { Selection } from "../../../change/selection.js";
import { MysqlConnection } from "../../../drivers/mysql/connection.js";
import { counterOf } from "../../../formats/ddl/counter.js";
import { describeObjects, listObjects } from "../copy/objects.js";
import { sourcePeer } from "../source.js";

/** The next `AUTO_INCREMENT` value of each selected table that has used one. `information_schema` may be a day old. */
export async function counters(
  address: Address,
  { timeout }: SourceContext,
  selection: Selection,
): Promise<Map<string, bigint>> {
  const connection = await MysqlConnection.open(address, sourcePeer(address), timeout);
  try {
    const tables = (await listObjects(connection)).filter(({ kind, ns }) => kind === "table" && selection.has(ns));
    const all = (await describeObjects(connection, tables)).map(({ ns, sql = "" }) => [ns, counterOf(sql)] as const);
    return new Map(all.filter(([, next]) => next > 1n));
  } finally {
    await connection.close();
  }
}
