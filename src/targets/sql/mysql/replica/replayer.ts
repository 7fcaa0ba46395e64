import type { Statement, StatementContext } from "../../../../change/rows/statement.js";
import { splitTableNamespace, tableNamespace } from "../../../../change/rows/table.js";
import type { Naming } from "../../../../change/rows/target.js";
import type { Infile } from "../../../../drivers/mysql/connection.js";
import { quoteText } from "../../../../drivers/mysql/quote.js";
import type { Result } from "../../../../drivers/mysql/result.js";
import { collationById, collationByName } from "../../../../formats/binlog/charsets.js";
import { type Edit, rewriteNames } from "../../../../formats/ddl/rewrite.js";
import { Reader } from "../../../../formats/ddl/syntax/reader.js";
import { type QueryContext, settingsOf } from "../../../../formats/ddl/syntax/settings.js";
import { SessionContext } from "../../../../formats/mysqlbinlog/session.js";
import { OWN_DATABASE } from "../bookkeeping.js";
import { ROWS_FLAG, type Session } from "../session.js";
import type { Collations } from "../versions.js";

const UTF8MB4_GENERAL = 45;
const SHORT_BYTES = 4096;
const WRITE = /^(INSERT|UPDATE|DELETE|REPLACE)/i;
export const NO_FOREIGN_KEY_CHECKS = 1 << 26;

export type Text = Pick<Statement, "bytes" | "names"> & { context: QueryContext };

/** Gives an edit for each token at which `edit` finds one. */
export function editsOf({ bytes, context }: Omit<Text, "names">, edit: (reader: Reader) => Edit | undefined): Edit[] {
  const reader = new Reader(bytes, settingsOf(context, {}));
  const edits: Edit[] = [];
  for (let token = reader.peek(); token.kind !== "end"; token = reader.peek()) {
    const found = edit(reader);
    if (found) edits.push(found);
    if (reader.peek() === token) reader.take();
  }
  return edits;
}

/** Runs the source's statements in the target's session, as they ran there. */
export class Replayer {
  private readonly context = new SessionContext();
  private readonly databases = new Map<string, boolean>();

  constructor(
    private readonly session: Session,
    private readonly collations: Collations,
  ) {}

  /** With the target's names, and collations that it has. */
  rewrite(text: Text, naming: Naming, more: Edit[] = []): Buffer {
    const standIn = (reader: Reader): Edit | undefined => {
      if (!reader.accept("COLLATE")) return undefined;
      reader.accept("=");
      const { start, kind } = reader.peek();
      const name = kind === "string" || reader.seesName() ? reader.label() : "";
      const nearest = collationByName(name, reader.settings.isMariadb) ? this.collations.nearest(name) : name;
      return nearest === name ? undefined : { start, end: reader.end, text: nearest };
    };
    const edits = /collate/i.test(text.bytes.toString("latin1")) ? editsOf(text, standIn) : [];
    return rewriteNames(text, naming, [...edits, ...more]);
  }

  /** After DDL. */
  forget(): void {
    this.databases.clear();
    this.context.forget();
  }

  /** The default database for a statement. The source's may not be selected. */
  async databaseFor({ database }: QueryContext, naming: Naming): Promise<string> {
    if (!database) return OWN_DATABASE;
    const [name] = splitTableNamespace(naming(tableNamespace(database)));
    const sql = `SELECT 1 FROM information_schema.SCHEMATA WHERE SCHEMA_NAME = ${quoteText(name)}`;
    if (!this.databases.has(name)) this.databases.set(name, (await this.session.value(sql)) !== undefined);
    return this.databases.get(name) ? name : OWN_DATABASE;
  }

  /** In the open transaction, with triggers firing. */
  async run(sql: Buffer, context: StatementContext, database: string, infile?: Infile): Promise<Result> {
    const { session } = this;
    if (!session.isLent) this.context.forget();
    const settings = this.context.enter(this.translated(context), database);
    const allowed = settings.filter((setting) => session.mayImpersonate || !setting.includes("pseudo_thread_id"));
    const prelude = Buffer.from(`SET ${ROWS_FLAG} = NULL;${allowed.join(";")};`);
    try {
      // One request for the usual write. Others come alone: they may fill a packet, or be looked for by a later run.
      if (sql.length < SHORT_BYTES && WRITE.test(sql.toString("latin1", 0, 7)))
        return await session.lend(Buffer.concat([prelude, sql]), infile);
      await session.lend(prelude.subarray(0, -1));
      return await session.lend(sql, infile);
    } catch (error) {
      this.context.forget();
      throw error;
    }
  }

  /** The source has checked its foreign keys, and the target may lack their parents. */
  async runDdl(statement: Statement, naming: Naming, more: Edit[] = []): Promise<Result> {
    const context = { ...statement.context, options: (statement.context.options ?? 0) | NO_FOREIGN_KEY_CHECKS };
    const { isMariadb, explicitTimestamps } = settingsOf(statement.context, {});
    // MariaDB logs this among its options, where MySQL does not look for it.
    if (isMariadb && !this.session.server.isMariadb) context.explicitTimestampDefaults = explicitTimestamps;
    const database = await this.databaseFor(context, naming);
    await this.session.end("COMMIT");
    return this.run(this.rewrite(statement, naming, more), context, database);
  }

  /** Collations have other ids in the other family, and some are missing. */
  private translated(context: StatementContext): StatementContext {
    const idOf = (id: number, mayBeAny = false): number => {
      const known = collationById(id, /mariadb/i.test(context.serverVersion));
      if (!known) return id;
      return (mayBeAny && known.charset === "utf8mb4" ? UTF8MB4_GENERAL : this.collations.idOf(known.name)) ?? id;
    };
    const { collations, databaseCollation, utf8mb4Collation = UTF8MB4_GENERAL } = context;
    return {
      ...context,
      collations: collations && {
        // Only its character set counts, and MariaDB refuses its newer collations here.
        client: idOf(collations.client, true),
        connection: idOf(collations.connection),
        server: idOf(collations.server),
      },
      databaseCollation: databaseCollation && idOf(databaseCollation),
      utf8mb4Collation: this.session.mayChooseUtf8mb4 ? utf8mb4Collation : undefined,
    };
  }
}
