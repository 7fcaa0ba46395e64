import type { Reporter } from "../../../change/context.js";
import { TailraceError } from "../../../change/errors.js";
import { splitTableNamespace } from "../../../change/rows/table.js";
import type { MysqlConnection } from "../../../drivers/mysql/connection.js";
import { Grants } from "../../../drivers/mysql/grants.js";
import type { Contents } from "./catalog.js";
import { listOfNames } from "./refusals.js";

export interface Hidden {
  what: "tables" | "triggers" | "events" | "routines";
  privilege: string;
  databases: { ns: string }[];
}

/** The server leaves out of its listings, without a word, what the user has no privilege for. */
export async function findHidden(connection: MysqlConnection, databases: { ns: string }[]): Promise<Hidden[]> {
  const grants = await Grants.of(connection);
  if (databases.length === 0 && !grants.readsAnything) {
    const cause = "The source's user may not read any database, so the copy would be empty.";
    throw new TailraceError("usage", cause, "Grant it SELECT on the selected databases.");
  }
  const lacking = (privilege: string): Omit<Hidden, "what"> => ({
    privilege,
    databases: databases.filter(({ ns }) => !grants.has(privilege, splitTableNamespace(ns)[0])),
  });
  const { isMariadb, versionNumber } = connection.server;
  const hasDictionary = !isMariadb && versionNumber >= 80000;
  const seesRoutines = hasDictionary
    ? grants.has("SELECT") || grants.has("SHOW_ROUTINE")
    : grants.has("SELECT", "mysql");
  const privilege = hasDictionary ? "SHOW_ROUTINE" : "SELECT on mysql.proc";
  const all: Hidden[] = [
    { what: "tables", ...lacking("SELECT") },
    { what: "triggers", ...lacking("TRIGGER") },
    { what: "events", ...lacking("EVENT") },
    { what: "routines", privilege, databases: seesRoutines ? [] : databases },
  ];
  return all.filter((hidden) => hidden.databases.length > 0);
}

export async function warnOfHidden(
  connection: MysqlConnection,
  contents: Contents,
  needsPrograms: boolean,
  reporter: Reporter,
): Promise<void> {
  if (needsPrograms && contents.unreadable.length > 0) {
    reporter.warn(
      `The source does not show its user the definition of ${listOfNames(contents.unreadable)}, so a MySQL target will lack it. A view needs SHOW VIEW, and a routine SHOW_ROUTINE or SELECT on mysql.proc.`,
    );
  }
  for (const { what, privilege, databases } of await findHidden(connection, contents.databases)) {
    if (what !== "tables" && !needsPrograms) continue;
    const grant = what === "tables" ? "SELECT on the whole database" : privilege;
    reporter.warn(
      `The source's user may not see all ${what} in ${listOfNames(databases)}. Those it cannot see are not copied. Grant it ${grant}.`,
    );
  }
}
