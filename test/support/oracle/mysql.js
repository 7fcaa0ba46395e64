import { scopeOf } from "./catalog.js";
import { compareTables, sorted } from "./postgres.js";

const USER_TABLES = `SELECT CONCAT('\`', REPLACE(table_schema, '\`', '\`\`'), '\`.\`', REPLACE(table_name, '\`', '\`\`'), '\`') name
  FROM information_schema.tables
  WHERE table_schema NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema', '_tailrace')`;
const GONE = [1049, 1146, 1412];

/** The differences between a MongoDB deployment and a server of `startMysql`. For the options, see `scopeOf`. */
export async function compareMysql(source, server, options) {
  const scope = await scopeOf(source, options);
  const session = await server.connect();
  try {
    // One snapshot, since a sync may be writing.
    await session.query("START TRANSACTION WITH CONSISTENT SNAPSHOT");
    const rows = async (sql) => (await session.query(sql))[0];
    return await compareTables(rows, scope, USER_TABLES, (value) => sorted(value, (same) => same));
  } catch (error) {
    if (GONE.includes(error.errno)) return [error.message];
    throw error;
  } finally {
    await session.end();
  }
}
