import { TailraceError } from "../../../../change/errors.js";
import type { ProgramDefinition } from "../../../../change/rows/source.js";
import { splitTableNamespace, tableNamespace } from "../../../../change/rows/table.js";
import { isText, listOf, optional, readStored, withFields } from "../../../../change/stored-format.js";
import { quoteTable, quoteText } from "../../../../drivers/mysql/quote.js";
import { locateTriggerBody } from "../../../../formats/ddl/rewrite.js";
import { sqlModeBits } from "../../../../formats/ddl/syntax/settings.js";
import type { Parts } from "../rows/parts.js";
import type { StoredTable } from "../rows/stored.js";
import { ROWS_FLAG } from "../session.js";
import { collateDatabase } from "./definitions.js";
import type { Programs } from "./programs.js";

const NOTE = "guards";
const GUARD = `IF ${ROWS_FLAG} IS NULL THEN `;

type Shown = Record<
  "SQL Original Statement" | "sql_mode" | "character_set_client" | "collation_connection" | "Database Collation",
  string
>;

/** `laterCollation` is the one that its database has now, if that is not the one that it was made under. */
type Trigger = ProgramDefinition & { laterCollation?: string | undefined };

const isTrigger = withFields({
  ns: isText,
  on: isText,
  sql: isText,
  sqlMode: isText,
  charset: isText,
  collation: isText,
  databaseCollation: optional(isText),
  laterCollation: optional(isText),
});

function guarded(trigger: Trigger): Trigger {
  if (trigger.sql.includes(GUARD)) return trigger;
  const bytes = Buffer.from(trigger.sql);
  const body = locateTriggerBody(bytes, { sqlMode: sqlModeBits(trigger.sqlMode) });
  if (!body) {
    const cause = `The trigger ${trigger.ns} would fire for rows that hold its work already, and it is not understood.`;
    throw new TailraceError("stopped", cause, "Let the target's user apply row events, or drop the trigger there.");
  }
  return { ...trigger, sql: `${bytes.subarray(0, body.start)}${GUARD}${bytes.subarray(body.start, body.end)}; END IF` };
}

function unguarded(trigger: Trigger): Trigger {
  return trigger.sql.includes(GUARD)
    ? { ...trigger, sql: trigger.sql.replace(GUARD, "").replace(/; END IF$/, "") }
    : trigger;
}

/**
 * SQL fires triggers, and the log already holds what they did for its rows. So before rows go to a table as SQL, the
 * body of each of its triggers is put under a condition that is false only while Tailrace writes rows.
 */
export class Guards {
  private readonly safe = new Set<string>();

  constructor(
    private readonly parts: Parts,
    private readonly programs: Programs,
  ) {}

  /** After DDL. */
  forget(): void {
    this.safe.clear();
  }

  async require(tables: StoredTable[]): Promise<void> {
    const { session, notes } = this.parts;
    const unknown = new Set(tables.map(({ ns }) => ns).filter((ns) => !this.safe.has(ns)));
    const triggers: Trigger[] = [];
    for (const ns of unknown) {
      const found = await this.triggersOf(ns);
      // All are made again, which keeps their order.
      if (found.some(({ sql }) => !sql.includes(GUARD))) triggers.push(...found.map(guarded));
    }
    if (triggers.length > 0) {
      await session.outsideTransaction("keep triggers from firing for rows", async () => {
        await notes.set(NOTE, JSON.stringify(triggers));
        await this.replace(triggers);
      });
    }
    for (const ns of unknown) this.safe.add(ns);
  }

  /** Takes the condition away again, and tells from which triggers. */
  async lift(tables: Iterable<string>): Promise<string[]> {
    const { session, notes } = this.parts;
    const freed: string[] = [];
    for (const ns of tables) {
      const found = await this.triggersOf(ns);
      if (!found.some(({ sql }) => sql.includes(GUARD))) continue;
      await notes.set(NOTE, JSON.stringify(found.map(unguarded)));
      await this.replace(found.map(unguarded));
      await session.end("COMMIT");
      freed.push(...found.map((trigger) => trigger.ns));
    }
    return freed;
  }

  async finishInterrupted(): Promise<void> {
    const { session, notes } = this.parts;
    const note = await notes.get(NOTE);
    if (note) await this.replace(readStored(note, "The target's note of replaced triggers", listOf(isTrigger)));
    await session.end("COMMIT");
  }

  private async replace(triggers: Trigger[]): Promise<void> {
    const { session, notes, tables } = this.parts;
    await session.end("COMMIT");
    for (const trigger of triggers) {
      if (!(await tables.find(trigger.on as string))) continue;
      const { ns, databaseCollation = "", laterCollation } = trigger;
      if (laterCollation) await collateDatabase(session, ns, databaseCollation);
      try {
        await this.programs.replaceTrigger(trigger);
      } finally {
        if (laterCollation && session.connection.isOpen) await collateDatabase(session, ns, laterCollation);
      }
    }
    await notes.remove(NOTE);
  }

  private async triggersOf(on: string): Promise<Trigger[]> {
    const { session } = this.parts;
    const [database, table] = splitTableNamespace(on);
    const listed = await session.rows<{ name: string; present: string }>(`SELECT TRIGGER_NAME name,
      (SELECT DEFAULT_COLLATION_NAME FROM information_schema.SCHEMATA WHERE SCHEMA_NAME = ${quoteText(database)}) present
      FROM information_schema.TRIGGERS
      WHERE EVENT_OBJECT_SCHEMA = ${quoteText(database)} AND EVENT_OBJECT_TABLE = ${quoteText(table)} ORDER BY ACTION_ORDER`);
    const triggers: Trigger[] = [];
    for (const { name, present } of listed) {
      const ns = tableNamespace(database, name);
      const shown = (await session.rows<Shown>(`SHOW CREATE TRIGGER ${quoteTable(ns)}`))[0] as Shown;
      const { sql_mode: sqlMode, character_set_client: charset, collation_connection: collation } = shown;
      const { "SQL Original Statement": sql, "Database Collation": databaseCollation } = shown;
      const laterCollation = present === databaseCollation ? undefined : present;
      triggers.push({ ns, kind: "trigger", on, sql, sqlMode, charset, collation, databaseCollation, laterCollation });
    }
    return triggers;
  }
}
