import type { Origin } from "../../change/change.js";
import { TailraceError } from "../../change/errors.js";
import type { Snapshot } from "../../change/rows/source.js";
import { keptForComparing } from "../mending/comparing.js";
import { saveStart, unfinishedCopy } from "../resume.js";
import { warnOfUnseenCascades } from "./cascade-warnings.js";
import type { StartAgain, TableSession } from "./session.js";
import { markStale } from "./stale-rows.js";

/** They stay in the target as they are, and no later copy drops them. */
async function disownUnselectedPrograms(session: TableSession): Promise<void> {
  for (const [target, selectedBy] of [...session.programs.entries]) {
    if (!session.isSelected(selectedBy)) session.programs.set(target, null);
    await session.saveIfMany();
  }
}

/**
 * Drops what the pipeline wrote before, and what stands where it will write. What is no longer selected stays, as it
 * does when a selection narrows. A crash here repeats the step.
 */
async function clear(session: TableSession, more: string[], origin: Origin, kept = new Set<string>()): Promise<void> {
  const { catalog, history, writer } = session;
  await session.save();
  const selected = catalog.all().filter(([ns]) => session.isSelected(ns));
  const targets = [...new Set([...selected.map(([, { target }]) => target), ...more])].filter((ns) => !kept.has(ns));
  if (writer.clear) await writer.clear(targets, origin);
  else for (const ns of targets) await writer.drop(ns, origin);
  for (const [ns, { target }] of catalog.all()) {
    if (!kept.has(target)) catalog.delete(ns);
    await session.saveIfMany();
  }
  await disownUnselectedPrograms(session);
  for (const key of [...history.entries.keys()]) {
    history.set(key, null);
    await session.saveIfMany();
  }
}

/** Gives a pipeline that has no position the snapshot's, with every table still to be copied. */
export async function prepareCopy(session: TableSession, { start, tables }: Snapshot): Promise<void> {
  const targets = await session.targetNames(tables.map(({ ns }) => ns));
  const kept = keptForComparing(
    session,
    tables.map(({ ns }) => ns),
  );
  await clear(session, targets, { position: start.position, time: Date.now() }, kept);
  for (const [index, { ns }] of tables.entries()) {
    const target = targets[index] as string;
    session.enter(ns, { target, isLost: true, compare: kept.has(target) || undefined });
    await session.saveIfMany();
  }
}

export async function prepareReplay(session: TableSession): Promise<void> {
  const { source, checkpoint } = session;
  const { from, overlapUntil } = session.shared.settings;
  const bookmark = await source.locate(from ?? { kind: "earliest" }, "before");
  const looseUntil = overlapUntil && (await source.locate(overlapUntil, "after"));
  if (checkpoint.preparing?.mayReplace) await clear(session, [], { position: bookmark.position, time: Date.now() });
  const restoredUntil = looseUntil?.position;
  Object.assign(checkpoint, { bookmark, adopts: true, looseUntil, restoredUntil, preparing: undefined });
  await saveStart(session);
}

/** Fits a stored pipeline to this run's source and options. Tables that are no longer selected stay as they were. */
export async function resume(session: TableSession, restart: StartAgain | undefined): Promise<void> {
  const { catalog, checkpoint, source, progress } = session;
  const { rules } = session.shared.settings.selection;
  if ((checkpoint.copying || checkpoint.wanted || checkpoint.ahead) && !source.data)
    throw unfinishedCopy(progress.target);
  const isNarrowed = JSON.stringify(rules) !== JSON.stringify(checkpoint.selection);
  if (isNarrowed && (checkpoint.applied || checkpoint.inDoubt || checkpoint.ahead?.inDoubt)) {
    throw new TailraceError(
      "usage",
      `${progress.target} holds part of a transaction, counted under the earlier --include and --exclude.`,
      "Run with those until the transaction is through, and change them then.",
    );
  }
  checkpoint.selection = rules;
  for (const [ns] of catalog.all()) {
    if (!session.isSelected(ns)) catalog.delete(ns);
    await session.saveIfMany();
  }
  for (const ns of session.cascaded.entries.keys()) if (catalog.get(ns)) warnOfUnseenCascades(session, ns);
  if (isNarrowed) await disownUnselectedPrograms(session);
  for (const ns of restart?.namespaces ?? []) {
    await session.track(ns);
    session.lose(ns, (restart as StartAgain).message);
  }
  for (const [ns, keys] of restart?.misfits ?? []) {
    await session.track(ns);
    markStale(session, ns, keys, 1);
  }
  if (isNarrowed || restart) await session.save();
}
