import type { Address, SourceContext } from "../../../change/context.js";
import type { Uncopied } from "../../../change/hand-over.js";
import { Selection } from "../../../change/selection.js";
import { MysqlConnection } from "../../../drivers/mysql/connection.js";
import { Errno, ignoring } from "../../../drivers/mysql/errors.js";
import { describeObjects, type Listed, listObjects } from "../copy/objects.js";
import { findHidden } from "../copy/privileges.js";
import { listOfNames } from "../copy/refusals.js";
import { sourcePeer } from "../source.js";

const ACCOUNTS = `SELECT CONCAT(User, '@', Host) name FROM mysql.user
  WHERE User NOT IN ('mysql.sys', 'mysql.session', 'mysql.infoschema', 'mariadb.sys', 'PUBLIC') ORDER BY name`;

/** The log carries what was made since the copy, whatever the user may see. */
async function unseen(connection: MysqlConnection, selected: Listed[]): Promise<Uncopied[]> {
  const ofKind = (wanted: Listed["kind"]): Listed[] => selected.filter(({ kind }) => kind === wanted);
  const databases = ofKind("database");
  const hidden = databases.length > 0 ? await findHidden(connection, databases) : [];
  const views = await describeObjects(connection, ofKind("view"));
  return [
    {
      what: "views that the source's user may not see, if they are older than the copy",
      names: views.filter(({ sql }) => sql === undefined).map(({ ns }) => ns),
    },
    ...hidden
      .filter(({ what }) => what !== "tables")
      .map(({ what, databases }) => ({
        what: `any ${what} in ${listOfNames(databases)} that are older than the copy`,
      })),
  ];
}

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
    const selected = objects.filter(({ ns }) => selection.has(ns));
    const sequences = selected.filter(({ kind }) => kind === "sequence").map(({ ns }) => ns);
    const leftOut = objects
      .filter(
        ({ keyword, ns }) => (keyword === "TABLE" || keyword === "VIEW") && everything.has(ns) && !selection.has(ns),
      )
      .map(({ ns }) => ns);
    return [
      { what: "users, with their roles and grants", names: accounts?.map(({ name }) => name) },
      { what: "the counters of sequences, which SETVAL must raise before they are used", names: sequences },
      { what: "tables and views that are not selected", names: leftOut },
      ...(await unseen(connection, selected)),
    ];
  } finally {
    await connection.close();
  }
}
