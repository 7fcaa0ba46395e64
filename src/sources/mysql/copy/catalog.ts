import { TailraceError } from "../../../change/errors.js";
import type { DatabaseDefinition, ProgramDefinition, TableDefinition } from "../../../change/rows/source.js";
import { tableNamespace } from "../../../change/rows/table.js";
import type { Selection } from "../../../change/selection.js";
import type { MysqlConnection } from "../../../drivers/mysql/connection.js";
import { globalVariables } from "../../../drivers/mysql/inspect.js";
import { quoteText } from "../../../drivers/mysql/quote.js";
import { Schema } from "../../../formats/ddl/schema.js";
import { engineWarning } from "../../binlog/engines.js";
import { type Described, describeObjects, foldsNames, type Listed, listObjects } from "./objects.js";

/** The server's estimates, by namespace. */
export type Sizes = Map<string, { rows: number; bytes: number }>;

/** What a snapshot holds, but for the rows. */
export interface Contents {
  history: Map<string, string>;
  databases: DatabaseDefinition[];
  tables: TableDefinition[];
  programs: ProgramDefinition[];
  /** Programs that are listed, but whose definitions the user may not see. */
  unreadable: Listed[];
  warnings: string[];
}

async function schemaOf(connection: MysqlConnection, objects: Described[]): Promise<Schema> {
  const schema = new Schema(undefined, { lowerCaseNames: await foldsNames(connection) });
  const serverVersion = connection.server.version;
  for (const { kind, ns, database, sql, settings, refusal } of objects) {
    if (sql !== undefined) schema.define(sql, { database, serverVersion, sqlMode: settings.sql_mode ?? undefined });
    else if (kind === "table") schema.forget(ns, `the server would not show it: ${refusal?.serverMessage}`);
  }
  return schema;
}

/** Today's definitions of all that the user can see. It leaves the session in UTC, with an empty `sql_mode`. */
export async function readSchema(connection: MysqlConnection): Promise<Schema> {
  return schemaOf(connection, await describeObjects(connection, await listObjects(connection)));
}

export async function readSizes(
  connection: MysqlConnection,
  objects: Described[],
  selection: Selection,
): Promise<Sizes> {
  const databases = objects.filter(({ kind, ns }) => kind === "database" && selection.has(ns));
  if (databases.length === 0) return new Map();
  // MySQL 8 would answer with what it saw up to a day ago.
  const { isMariadb, versionNumber } = connection.server;
  if (!isMariadb && versionNumber >= 80003) await connection.query("SET information_schema_stats_expiry = 0");
  const rows = await connection.rows<Record<"d" | "n", string> & Record<"r" | "b", string | null>>(
    `SELECT TABLE_SCHEMA d, TABLE_NAME n, TABLE_ROWS r, DATA_LENGTH b FROM information_schema.TABLES
    WHERE TABLE_SCHEMA IN (${databases.map(({ database }) => quoteText(database))}) AND TABLE_TYPE = 'BASE TABLE'`,
  );
  return new Map(rows.map(({ d, n, r, b }) => [tableNamespace(d, n), { rows: Number(r), bytes: Number(b) }]));
}

function isSelected({ kind, ns, database, on }: Described, selection: Selection): boolean {
  if (kind === "table" || kind === "view" || kind === "sequence") return selection.has(ns);
  return selection.has(tableNamespace(database, on));
}

function programOf({ ns, kind, database, on, sql, settings }: Described): ProgramDefinition {
  return {
    ns,
    kind: kind as ProgramDefinition["kind"],
    on: on && tableNamespace(database, on),
    sql: sql as string,
    sqlMode: settings.sql_mode ?? "",
    charset: settings.character_set_client ?? "utf8mb4",
    collation: settings.collation_connection ?? "utf8mb4_general_ci",
    timeZone: settings.time_zone ?? undefined,
    databaseCollation: settings["Database Collation"] ?? undefined,
  };
}

async function imageWarnings(connection: MysqlConnection): Promise<string[]> {
  if (!connection.server.isMariadb) return [];
  const { binlog_row_image: image = "FULL" } = await globalVariables(connection, ["binlog_row_image"]);
  if (image.startsWith("FULL")) return [];
  return [
    `With binlog_row_image=${image}, MariaDB can log a REPLACE without the columns that it resets, and a target then keeps their old values. Set it to FULL.`,
  ];
}

async function defaultEngineWarnings(connection: MysqlConnection): Promise<string[]> {
  const { default_storage_engine: engine = "InnoDB" } = await globalVariables(connection, ["default_storage_engine"]);
  if (/^innodb$/i.test(engine)) return [];
  return [
    `The source has default_storage_engine=${engine}, which its log does not show. A new table that names no engine is taken to be InnoDB, with its foreign keys. Name the engine in each CREATE TABLE.`,
  ];
}

export async function contentsOf(
  connection: MysqlConnection,
  objects: Described[],
  selection: Selection,
  sizes: Sizes,
): Promise<Contents> {
  const schema = await schemaOf(connection, objects);
  const selected = objects.filter((object) => isSelected(object, selection));
  const databaseOf = (ns: string): DatabaseDefinition => {
    // A user with privileges on single tables may not ask. Each table's definition names its own.
    const { charset = "utf8mb4", collation = "utf8mb4_general_ci" } = schema.database(ns) ?? {};
    return { ns, charset, collation };
  };
  const tableOf = ({ ns, database, sql, refusal }: Described): TableDefinition => {
    const table = schema.table(ns);
    if (refusal) throw refusal.at({ ns });
    if (!table || sql === undefined) {
      const cause = `${ns} cannot be copied: ${schema.whyUnknown(ns) ?? "its definition is not understood"}.`;
      throw new TailraceError("stopped", cause, "Leave it out with --exclude.", { ns });
    }
    const estimatedRows = sizes.get(ns)?.rows ?? 0;
    const serverVersion = connection.server.version;
    return { ns, table, database: databaseOf(tableNamespace(database)), sql, serverVersion, estimatedRows };
  };
  const programs = selected.filter(({ kind }) => kind !== "database" && kind !== "table");
  const tables = selected.filter(({ kind }) => kind === "table").map(tableOf);
  return {
    history: schema.entries(),
    databases: selected.filter(({ kind }) => kind === "database").map(({ ns }) => databaseOf(ns)),
    tables,
    programs: programs.filter(({ sql }) => sql !== undefined).map(programOf),
    unreadable: programs.filter(({ sql }) => sql === undefined),
    warnings: [
      ...tables.flatMap(({ ns, table }) => engineWarning(ns, table) ?? []),
      ...(await imageWarnings(connection)),
      ...(await defaultEngineWarnings(connection)),
    ],
  };
}
