import { TailraceError } from "../../../../change/errors.js";
import type { DatabaseDefinition, TableDefinition } from "../../../../change/rows/source.js";
import { splitTableNamespace, type Table } from "../../../../change/rows/table.js";
import type { Naming } from "../../../../change/rows/target.js";
import { isDenied, MysqlError } from "../../../../drivers/mysql/errors.js";
import { quoteName, quoteTable, quoteText } from "../../../../drivers/mysql/quote.js";
import { canonicalName } from "../../../../formats/binlog/charsets.js";
import { versionNumber } from "../../../../formats/binlog/format.js";
import { renderCreateTable } from "../../../../formats/ddl/render.js";
import { parseCommand } from "../../../../formats/ddl/syntax/command.js";
import { settingsOf } from "../../../../formats/ddl/syntax/settings.js";
import type { Parts } from "../rows/parts.js";
import { BARE_MARK, type StoredTables } from "../rows/stored.js";
import type { Session } from "../session.js";
import { type Collations, canFollow, heldAs } from "../versions.js";
import type { Replayer } from "./replayer.js";

/** `collation` is the target's own name for it. */
export async function collateDatabase(session: Session, ns: string, collation: string): Promise<void> {
  await session.query(`ALTER DATABASE ${quoteName(splitTableNamespace(ns)[0])} COLLATE ${quoteName(collation)}`);
}

/** Makes databases and tables. Each call commits. */
export class Definitions {
  constructor(
    private readonly parts: Parts,
    private readonly stored: StoredTables,
    private readonly replayer: Replayer,
    private readonly collations: Collations,
  ) {}

  private async collationOf(database: string): Promise<string | undefined> {
    const sql = `SELECT DEFAULT_COLLATION_NAME FROM information_schema.SCHEMATA WHERE SCHEMA_NAME = ${quoteText(database)}`;
    return this.parts.session.value(sql);
  }

  /** The one that is there, if any, stays as it is. */
  async requireDatabase(ns: string, collation?: string): Promise<void> {
    const [database] = splitTableNamespace(ns);
    if ((await this.collationOf(database)) !== undefined) return;
    const options = collation ? ` COLLATE ${quoteName(this.collations.nearest(collation))}` : "";
    await this.parts.session.query(`CREATE DATABASE IF NOT EXISTS ${quoteName(database)}${options}`);
    this.replayer.forget();
  }

  /** The target's name for a collation, unless it is the one that the database has. */
  async unlikeDatabase(ns: string, collation: string): Promise<string | undefined> {
    const [[database], nearest] = [splitTableNamespace(ns), this.collations.nearest(collation)];
    return canonicalName((await this.collationOf(database)) ?? "") === canonicalName(nearest) ? undefined : nearest;
  }

  async setDatabase({
    ns,
    collation,
  }: Pick<DatabaseDefinition, "ns"> & { collation?: string | undefined }): Promise<void> {
    await this.requireDatabase(ns, collation);
    const wanted = collation && (await this.unlikeDatabase(ns, collation));
    if (wanted) await collateDatabase(this.parts.session, ns, wanted);
  }

  /** Whether the target refused the source's own DDL because it is of another family, or older. */
  isForeign(error: unknown, sourceVersion: string): error is MysqlError {
    const isRefusal = error instanceof MysqlError && error.kind === "stopped" && !isDenied(error);
    return isRefusal && !canFollow(this.parts.session.server, sourceVersion);
  }

  async copyTable(ns: string, definition: TableDefinition, naming: Naming): Promise<void> {
    const { session } = this.parts;
    const { sql, serverVersion, table } = definition;
    const [bytes, context] = [Buffer.from(sql), { database: splitTableNamespace(definition.ns)[0], serverVersion }];
    const { names } = parseCommand(bytes, settingsOf(context, {}));
    // The session has no default database, so every name is spelled in full.
    const inFull = names.map((span) => ({
      ...span,
      text: quoteTable(span.ns === definition.ns ? ns : naming(span.ns)),
    }));
    await this.requireDatabase(ns, definition.database.collation);
    await session.end("COMMIT");
    const isOld = /mariadb/i.test(serverVersion) || versionNumber(serverVersion) < 80000;
    await session.trySetting(`default_collation_for_utf8mb4 = utf8mb4_${isOld ? "general" : "0900_ai"}_ci`);
    try {
      await this.make(ns, this.replayer.rewrite({ bytes, names: [], context }, naming, inFull));
    } catch (error) {
      if (!this.isForeign(error, serverVersion)) throw error instanceof TailraceError ? error.at({ ns }) : error;
      await this.bareTable(ns, table, `it refused the source's definition (${error.serverMessage})`, naming);
    }
  }

  /** From a shape alone. `why` follows "because". */
  async bareTable(ns: string, table: Table, why: string, naming?: Naming): Promise<void> {
    const { session, reporter } = this.parts;
    const columns = table.columns.map((column) => {
      const held = heldAs(column, session.server);
      return { ...held, collation: held.collation && this.collations.nearest(held.collation) };
    });
    await this.requireDatabase(ns);
    const sql = renderCreateTable(ns, { ...table, columns, engine: "InnoDB" }, naming);
    await this.make(ns, `${sql} COMMENT = '${BARE_MARK}'`);
    reporter.warn(`${ns} in ${session.label} has columns and keys, but no defaults or expressions, because ${why}.`);
  }

  private async make(ns: string, sql: string | Buffer): Promise<void> {
    await this.stored.requireName(ns);
    await this.parts.session.define(sql);
    await this.stored.claim(ns);
    this.stored.forget();
  }
}
