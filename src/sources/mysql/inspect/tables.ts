import { type Findings, someOf } from "../../../change/findings.js";
import type { Intent } from "../../../change/inspection.js";
import type { LockMode, TableDefinition } from "../../../change/rows/source.js";
import { splitTableNamespace } from "../../../change/rows/table.js";
import type { MysqlConnection } from "../../../drivers/mysql/connection.js";
import { type Granting, Grants, grantingTo } from "../../../drivers/mysql/grants.js";
import { quoteTable } from "../../../drivers/mysql/quote.js";
import { engineWarning } from "../../binlog/engines.js";
import type { Contents, Sizes } from "../copy/catalog.js";
import { HOW } from "../copy/data.js";
import { checkLabels } from "../copy/labels.js";
import { lockDenied } from "../copy/lock.js";
import { findHidden } from "../copy/privileges.js";
import { listOfNames, requireReplayable } from "../copy/refusals.js";
import { requireSpoolable } from "../copy/spool.js";

const COMMANDS_SHOWN = 10;

const databasesOf = (items: { ns: string }[]): string[] => [
  ...new Set(items.map(({ ns }) => splitTableNamespace(ns)[0])),
];

async function examinePrivileges(
  connection: MysqlConnection,
  { databases, unreadable }: Contents,
  findings: Findings,
  { hasMysqlTarget }: Intent,
  granting: Granting,
): Promise<void> {
  const check = "privileges";
  const reading = { check, needed: "SELECT on the selected databases", fix: granting("SELECT") };
  for (const hidden of (await findings.attempt(reading, () => findHidden(connection, databases))) ?? []) {
    const { what, privilege } = hidden;
    if (what !== "tables" && !hasMysqlTarget) continue;
    const names = databasesOf(hidden.databases);
    const forRoutines =
      privilege === "SHOW_ROUTINE" ? granting(privilege) : granting("SELECT", ["mysql"]).replace(".*", ".proc");
    findings.add("warning", `This user may not see all ${what} in ${someOf(names)}, and those are not copied.`, {
      check,
      needed: privilege,
      fix: what === "routines" ? forRoutines : granting(privilege, names),
    });
  }
  const views = unreadable.filter(({ kind }) => kind === "view");
  if (hasMysqlTarget && views.length > 0) {
    findings.add("warning", `This user may not see the definition of ${listOfNames(views)}, so that is not copied.`, {
      check,
      needed: "SHOW VIEW",
      fix: granting("SHOW VIEW", databasesOf(views)),
    });
  }
  findings.passed(check, "the selected tables can be read");
}

/** By the grants, since trying a lock would hold up the application. */
async function examineLock(
  connection: MysqlConnection,
  tables: TableDefinition[],
  findings: Findings,
  wanted: LockMode | undefined,
  granting: Granting,
): Promise<void> {
  const grants = await Grants.of(connection);
  const isAllowed = {
    global: grants.has("RELOAD") || grants.has("FLUSH_TABLES"),
    table: databasesOf(tables).every((database) => grants.has("LOCK TABLES", database)),
    none: true,
  };
  const mode = wanted ?? (["global", "table"] as const).find((each) => isAllowed[each]) ?? "none";
  const grant = mode === "global" ? granting("RELOAD") : granting("LOCK TABLES", databasesOf(tables));
  const needed = "a brief lock, or else InnoDB tables with keys and a log of whole rows";
  await findings.meets({ check: "lock", needed, fix: wanted === "none" ? undefined : grant }, async () => {
    if (mode === "none") await requireReplayable(connection, tables);
    else if (!isAllowed[mode]) throw lockDenied(connection, mode);
    findings.ok("lock", `the copy begins ${HOW[mode]}`);
  });
}

function examineKeys({ server }: MysqlConnection, tables: TableDefinition[], findings: Findings): void {
  const keyless = tables.filter(({ table }) => table.key.length === 0);
  if (keyless.length === 0) return void findings.ok("keys", "every table has one");
  // A column that shows would break the application's INSERTs that name no columns.
  const hidden = server.versionNumber >= (server.isMariadb ? 100303 : 80023) ? " INVISIBLE" : "";
  const adding = ({ ns, table }: TableDefinition): string => {
    const name = table.columns.some((column) => /^id$/i.test(column.name)) ? "row_id" : "id";
    return `ALTER TABLE ${quoteTable(ns)} ADD COLUMN ${name} BIGINT UNSIGNED AUTO_INCREMENT PRIMARY KEY${hidden};`;
  };
  findings.add("warning", `no primary key in ${someOf(keyless.map(({ ns }) => ns))}`, {
    check: "keys",
    needed: "a key, or else updates and deletes are slow, and a copy that is broken off begins the table anew",
    fix: keyless.slice(0, COMMANDS_SHOWN).map(adding).join("\n"),
  });
}

export async function examineTables(
  connection: MysqlConnection,
  { contents, sizes }: { contents: Contents; sizes: Sizes },
  findings: Findings,
  intent: Intent,
): Promise<void> {
  const { tables } = contents;
  const granting = await grantingTo(connection);
  if (intent.copies) await examinePrivileges(connection, contents, findings, intent, granting);
  if (tables.length === 0) return;
  examineKeys(connection, tables, findings);
  const engines = { check: "engines", needed: "InnoDB" };
  for (const { ns, table } of tables) {
    const warning = engineWarning(ns, table);
    if (warning) findings.add("warning", warning, { ...engines, fix: "Leave it out with --exclude." });
  }
  if (!intent.copies) return;
  await findings.meets(engines, () => requireSpoolable(tables, sizes));
  await examineLock(connection, tables, findings, intent.lock, granting);
  await findings.meets({ check: "types", needed: "labels that the server can print" }, async () => {
    for (const warning of await checkLabels(connection, tables)) findings.warn(warning);
  });
}
