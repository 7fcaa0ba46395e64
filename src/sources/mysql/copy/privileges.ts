import type { Reporter } from "../../../change/context.js";
import { TailraceError } from "../../../change/errors.js";
import type { DatabaseDefinition } from "../../../change/rows/source.js";
import { splitTableNamespace } from "../../../change/rows/table.js";
import type { MysqlConnection } from "../../../drivers/mysql/connection.js";
import { listOfNames } from "./refusals.js";

const GRANT = /^(GRANT|REVOKE) (.+?) ON (?:\*|`((?:[^`]|``)+)`)\.(\*|`proc`) (?:TO|FROM) /;
const READS = /^GRANT (SELECT|ALL PRIVILEGES)\b/;

/** `%` and `_` in a grant's database stand for any text and any character. */
function matches(pattern: string, database: string): boolean {
  const source = pattern.replaceAll("``", "`").replace(/\\?./gsu, (part) => {
    if (part === "%" || part === "_") return part === "%" ? ".*" : ".";
    return `\\u{${part
      .replace(/^\\(?=.)/s, "")
      .codePointAt(0)
      ?.toString(16)}}`;
  });
  return new RegExp(`^${source}$`, "su").test(database);
}

/** The server leaves out of its listings, without a word, what the user has no privilege for. */
export async function warnOfHidden(
  connection: MysqlConnection,
  databases: DatabaseDefinition[],
  reporter: Reporter,
): Promise<void> {
  const grants = await connection.query("SHOW GRANTS");
  if (databases.length === 0 && !grants.bytes().some(([line]) => READS.test(String(line)))) {
    const cause = "The source's user may not read any database, so the copy would be empty.";
    throw new TailraceError("usage", cause, "Grant it SELECT on the selected databases.");
  }
  // Dynamic privileges are listed without spaces.
  const lines = grants.bytes().map(([line]) => GRANT.exec(String(line)));
  /** On all of a database, or without one on the whole server. */
  const has = (privilege: string, database?: string): boolean => {
    const verbs = lines.flatMap((line) => {
      const [, verb, privileges = "", pattern, table] = line ?? [];
      const isHere = pattern === undefined || (database !== undefined && matches(pattern, database));
      const isNamed = privileges.split(/, ?/).some((name) => name === privilege || name === "ALL PRIVILEGES");
      return isHere && isNamed && (table === "*" || database === "mysql") ? [verb] : [];
    });
    return verbs.includes("GRANT") && !verbs.includes("REVOKE");
  };
  const warn = (isSeen: (database: string) => boolean, what: string, grant: string): void => {
    const dark = databases.filter(({ ns }) => !isSeen(splitTableNamespace(ns)[0]));
    if (dark.length === 0) return;
    reporter.warn(
      `The source's user may not see all ${what} in ${listOfNames(dark)}. Those it cannot see are not copied. Grant it ${grant}.`,
    );
  };
  const { isMariadb, versionNumber } = connection.server;
  const hasDictionary = !isMariadb && versionNumber >= 80000;
  const seesRoutines = hasDictionary ? has("SELECT") || has("SHOW_ROUTINE") : has("SELECT", "mysql");
  warn((database) => has("SELECT", database), "tables", "SELECT on the whole database");
  warn((database) => has("TRIGGER", database), "triggers", "TRIGGER, if the target is MySQL or MariaDB");
  warn((database) => has("EVENT", database), "events", "EVENT, if the target is MySQL or MariaDB");
  const routineGrant = hasDictionary ? "SHOW_ROUTINE" : "SELECT on mysql.proc";
  warn(() => seesRoutines, "routines", `${routineGrant}, if the target is MySQL or MariaDB`);
}
