import type { Handover } from "../../../../change/hand-over.js";
import { tableNamespace } from "../../../../change/rows/table.js";
import { Errno, hasErrno } from "../../../../drivers/mysql/errors.js";
import { quoteName, quoteTable, quoteText } from "../../../../drivers/mysql/quote.js";
import { counterOf } from "../../../../formats/ddl/counter.js";
import type { Session } from "../session.js";
import type { Guards } from "./guards.js";

/** An event that the source had disabled is `DISABLED` here too, and stays so. */
const HELD_EVENTS = `SELECT EVENT_SCHEMA d, EVENT_NAME n, DEFINER definer, SQL_MODE mode, COLLATION_CONNECTION coll
  FROM information_schema.EVENTS WHERE STATUS LIKE '%SIDE_DISABLED' ORDER BY d, n`;
const TRIGGERS = "SELECT TRIGGER_SCHEMA d, TRIGGER_NAME n, EVENT_OBJECT_TABLE t FROM information_schema.TRIGGERS";

type HeldEvent = Record<"d" | "n" | "definer" | "mode" | "coll", string>;

/** An `ALTER` gives an event the user and the settings of its session, unless it is told the event's own. */
async function enable(session: Session, { d, n, definer, mode, coll }: HeldEvent): Promise<string | undefined> {
  const ns = tableNamespace(d, n);
  const at = definer.lastIndexOf("@");
  const account = [definer.slice(0, at), definer.slice(at + 1)].filter(Boolean).map(quoteName).join("@");
  await session.query(`USE ${quoteName(d)}`);
  await session.lend(`SET sql_mode = ${quoteText(mode)}, collation_connection = ${quoteText(coll)}`);
  try {
    await session.lend(`ALTER DEFINER = ${account} EVENT ${quoteTable(ns)} ENABLE`);
    return undefined;
  } catch (error) {
    if (!hasErrno(error, Errno.privilegeDenied)) throw error;
    return `The event ${ns} is still disabled, since only its definer or an administrator may enable it.`;
  }
}

/** A row that came and went within a batch never reached the target, and so did not move its counter. */
export async function raiseCounters(session: Session, counters: ReadonlyMap<string, bigint>): Promise<string[]> {
  const raised: string[] = [];
  for (const [ns, next] of counters) {
    const [shown] = await session.rows<Record<"Create Table", string>>(`SHOW CREATE TABLE ${quoteTable(ns)}`);
    const definition = shown?.["Create Table"] ?? "";
    if (counterOf(definition) >= next || !definition.includes(" AUTO_INCREMENT")) continue;
    await session.define(`ALTER TABLE ${quoteTable(ns)} AUTO_INCREMENT = ${next}`);
    raised.push(ns);
  }
  return raised;
}

/** Gives the pipeline's triggers their own bodies back, and lets its events run. */
export async function handOver(session: Session, guards: Guards, owns: (ns: string) => boolean): Promise<Handover> {
  const triggers = await session.rows<Record<"d" | "n" | "t", string>>(TRIGGERS);
  const tables = triggers.filter(({ d, n }) => owns(tableNamespace(d, n))).map(({ d, t }) => tableNamespace(d, t));
  const freed = await guards.lift(new Set(tables));
  const finished = freed.map((ns) => `The trigger ${ns} is as the source has it.`);
  const notes: string[] = [];
  const events = (await session.rows<HeldEvent>(HELD_EVENTS)).filter(({ d, n }) => owns(tableNamespace(d, n)));
  for (const event of events) {
    const refusal = await enable(session, event);
    if (refusal) notes.push(refusal);
    else finished.push(`The event ${tableNamespace(event.d, event.n)} is enabled.`);
  }
  if (events.length > 0) notes.push("The source's own events still run. Disable them there.");
  if (events.length > 0 && (await session.value("SELECT @@event_scheduler")) !== "ON")
    notes.push("No event runs in the target until SET GLOBAL event_scheduler = ON.");
  return { finished, notes };
}
