import type { Address, SourceContext } from "../../../change/context.js";
import type { Uncopied } from "../../../change/hand-over.js";
import { Selection } from "../../../change/selection.js";
import { MysqlConnection } from "../../../drivers/mysql/connection.js";
import { Errno, ignoring } from "../../../drivers/mysql/errors.js";
import { listObjects } from "../copy/objects.js";
import { sourcePeer } from "../source.js";

const ACCOUNTS = `SELECT CONCAT(User, '@', Host) name FROM mysql.user
  WHERE User NOT IN ('mysql.sys', 'mysql.session', 'mysql.infoschema', 'mariadb.sys', 'PUBLIC') ORDER BY name`;

export async function uncopied(
  address: Address,
  { timeout }: SourceContext,
  selection: Selection,
): Promise<Uncopied[]> {
  const connection = await MysqlConnection.open(address, sourcePeer(address), timeout);
  try {
    const accounts = await connection.rows<{ name: string }>(ACCOUNTS).catch(ignoring(Errno.tableDenied));
    const everything = new Selection({ include: [], exclude: [], rename: [] }, false, "tables");
    const objects = await listObjects(connection);
    const sequences = objects.filter(({ kind, ns }) => kind === "sequence" && selection.has(ns)).map(({ ns }) => ns);
    const leftOut = objects
      .filter(
        ({ keyword, ns }) => (keyword === "TABLE" || keyword === "VIEW") && everything.has(ns) && !selection.has(ns),
      )
      .map(({ ns }) => ns);
    return [
      { what: "users, with their roles and grants", names: accounts?.map(({ name }) => name) },
      { what: "the counters of sequences, which SETVAL must raise before they are used", names: sequences },
      { what: "tables and views that are not selected", names: leftOut },
    ];
  } finally {
    await connection.close();
  }
}
