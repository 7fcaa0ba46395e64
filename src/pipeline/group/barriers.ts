import type { Ddl, DdlChange } from "../../change/change.js";
import type { Effect, SchemaChange } from "../../change/rows/change.js";
import type { Naming } from "../../change/rows/target.js";
import type { BarrierStep, Names, RecordStep } from "../../change/steps.js";
import { isUnrepeatable } from "../tables/ddl.js";
import { cannotCopy } from "./records.js";
import type { PartitionSession } from "./session.js";

/*
 * The first partition applies these while all the others wait. It saves its claims before each step, and its checkpoint
 * after, so a crash in between makes it take that one step again.
 */

type Work<Name> = BarrierStep & { step: Name };

const renamedIn = (from: string, to: string): Error =>
  cannotCopy(to, `it was renamed from ${from}, which is not selected`);

async function alterDocuments(session: PartitionSession, { ns, origin, ddl }: DdlChange): Promise<void> {
  const { catalog, target } = session;
  const name = session.nameOf("documents", ns);
  const to = ddl.action === "rename" ? ddl.to : undefined;
  const newName = to && session.nameOf("documents", to);
  if (to && newName && !name) throw renamedIn(ns, to);
  if (!name) return;
  if (ns.includes(".")) await session.claim("documents", ns);
  if (to && newName) await session.claim("documents", to);
  await session.saveClaims();
  let named: Ddl = ddl;
  if (to) named = newName ? { action: "rename", to: newName } : { action: "drop" };
  if (ddl.action === "view") named = { ...ddl, on: session.group.crew.selections.documents.target(ddl.on) };
  await target.alter({ op: "ddl", ns: name, origin, ddl: named });
  if (to || ddl.action === "drop") catalog.delete(ns);
}

async function clear(session: PartitionSession, { drops }: Work<"clear">): Promise<void> {
  const named: DdlChange[] = [];
  for (const drop of drops) {
    if (!session.nameOf("documents", drop.ns)) continue;
    named.push({ ...drop, ns: (await session.claim("documents", drop.ns)).target });
    if (session.catalog.changeCount >= 100) await session.save();
  }
  await session.saveClaims();
  await session.target.clear(named);
  session.checkpoint.inOverlap = true;
}

/** From the source's names, by way of those in the log. */
function namingOf({ group }: PartitionSession, names: Names): Naming {
  const inLog = new Map(names);
  return (source) => group.crew.selections.tables.targetOfAny(inLog.get(source) ?? source);
}

/** The effects that concern the target, by the log's names. */
function selected(session: PartitionSession, effects: Effect[]): Effect[] {
  const has = (ns: string): boolean => session.nameOf("tables", ns) !== undefined;
  return effects.flatMap((effect): Effect | Effect[] => {
    const { ns } = effect;
    if ("program" in effect || (effect.action === "rename" && effect.isView)) return [];
    if (effect.action === "rename" && has(effect.to) && !has(ns)) throw renamedIn(ns, effect.to);
    if (!has(ns)) return [];
    if (effect.action === "unknown") throw cannotCopy(ns, `its DDL cannot be parsed: ${effect.reason}`);
    return effect.action === "rename" && !has(effect.to) ? { action: "drop", ns } : effect;
  });
}

const BY_CLOCK = /\b(CURRENT_(TIMESTAMP|DATE|TIME)|LOCALTIME\w*|UTC_\w+|(NOW|CURDATE|CURTIME|\w*UNIX\w*)\s*\()/i;

/** Debezium tells neither the instant of a statement nor its time zone. Tailrace's format sends a copy in such a case. */
function mayRunOtherwise(effect: Effect, change: SchemaChange): boolean {
  if (effect.action !== "alter") return false;
  const { before, table, columns } = effect;
  const kept = columns.flatMap((origin) => ("kept" in origin ? origin.kept : []));
  const computed = table?.columns.filter((_, place) => "computed" in (columns[place] ?? {})) ?? [];
  const converted = [...computed, ...(before?.columns.filter((_, place) => !kept.includes(place)) ?? [])];
  const isTimed = BY_CLOCK.test(change.statement.text) || converted.some(({ type }) => type === "timestamp");
  return isUnrepeatable(effect, change) || (computed.length > 0 && isTimed);
}

async function alterTables(session: PartitionSession, work: Work<"alter">): Promise<void> {
  const { catalog } = session;
  const effects = selected(session, work.effects);
  if (effects.length === 0) return;
  const writer = await session.rows();
  for (const effect of effects) {
    if (effect.ns.includes(".")) await session.claim("tables", effect.ns);
    if (effect.action === "rename") await session.claim("tables", effect.to);
  }
  await session.saveClaims();
  const nameOf = (ns: string): string => session.nameOf("tables", ns) as string;
  for (const effect of writer.replica ? effects : []) {
    if (mayRunOtherwise(effect, work.change) && (await session.target.holdsData(nameOf(effect.ns))))
      throw cannotCopy(effect.ns, "an ALTER may give other values when it is run again");
  }
  const named = effects.map((effect) => ({
    ...effect,
    ns: nameOf(effect.ns),
    ...("to" in effect && { to: nameOf(effect.to) }),
  }));
  await writer.alter(work.change, named, namingOf(session, work.names));
  for (const effect of effects) {
    const copy = effect.action === "rename" ? catalog.get(effect.ns)?.copy : undefined;
    if (effect.action === "drop" || effect.action === "rename") catalog.delete(effect.ns);
    if (effect.action === "create") catalog.set(effect.ns, { target: nameOf(effect.ns) });
    if (effect.action === "rename") catalog.set(effect.to, { target: nameOf(effect.to), copy });
  }
}

async function stepOfCopy(session: PartitionSession, work: Work<"create" | "finish" | "drop">): Promise<void> {
  const { catalog } = session;
  const { ns } = work;
  if (!session.nameOf("tables", ns)) return catalog.delete(ns);
  const writer = await session.rows();
  const { target } = await session.claim("tables", ns);
  await session.saveClaims();
  if (work.step === "create") {
    await writer.create(target, work.definition, work.origin, namingOf(session, work.names));
    catalog.set(ns, { target, copy: { ranges: [], copied: 0, estimated: work.definition.estimatedRows } });
  } else if (work.step === "finish") {
    await writer.finish(target, work.definition);
    catalog.set(ns, { target });
  } else {
    await writer.drop(target, work.origin);
    catalog.delete(ns);
  }
}

export function applyBarrier(session: PartitionSession, work: Exclude<BarrierStep, RecordStep>): Promise<void> {
  if (work.step === "ddl") return alterDocuments(session, work.change);
  if (work.step === "clear") return clear(session, work);
  return work.step === "alter" ? alterTables(session, work) : stepOfCopy(session, work);
}
