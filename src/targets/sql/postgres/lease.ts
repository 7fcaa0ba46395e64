import type { Address, TargetContext } from "../../../change/context.js";
import type { LeaseStore } from "../../../change/lease.js";
import { Postgres } from "../../../drivers/postgres/connection.js";

const TABLE = "_tailrace._tailrace_leases";

export async function openLease(address: Address, { name, timeout }: TargetContext): Promise<LeaseStore> {
  const server = await Postgres.connect(address, timeout);
  const lacks = async (lookUp: string): Promise<boolean> => (await server.bare(`SELECT ${lookUp}`))[0]?.[0] === null;
  const lacksTable = (): Promise<boolean> => lacks(`to_regclass('${TABLE}')`);
  const create = async (): Promise<void> => {
    // `IF NOT EXISTS` would ask for the privilege even where the schema is there.
    const schema = (await lacks("to_regnamespace('_tailrace')")) ? "CREATE SCHEMA IF NOT EXISTS _tailrace;" : "";
    await server.bare(`SELECT pg_advisory_xact_lock(hashtext('_tailrace')); ${schema}
      CREATE TABLE IF NOT EXISTS ${TABLE} (pipeline text PRIMARY KEY, value text NOT NULL)`);
  };
  return {
    async read() {
      if (await lacksTable()) return undefined;
      return (await server.bare(`SELECT value FROM ${TABLE} WHERE pipeline = $1`, [name]))[0]?.[0];
    },
    async swap(seen, next) {
      if (seen === undefined && (await lacksTable())) await create();
      const sql = `INSERT INTO ${TABLE} AS lease VALUES ($1, $2)
        ON CONFLICT (pipeline) DO UPDATE SET value = $2 WHERE lease.value = $3 RETURNING 1`;
      return (await server.bare(sql, [name, next, seen ?? null])).length > 0;
    },
    close: async () => server.close(),
  };
}
