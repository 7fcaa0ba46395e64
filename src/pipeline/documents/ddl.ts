import { type DdlChange, splitNamespace } from "../../change/change.js";
import { TailraceError } from "../../change/errors.js";
import { prepareRecopy } from "./prepare.js";
import type { Session } from "./session.js";
import { settleOnShards } from "./shards.js";
import { afterIndexDdl } from "./waiting-indexes.js";

async function drop(session: Session, ns: string, { origin }: DdlChange): Promise<void> {
  // After a copy, what the catalog lacks is not ours to drop.
  if (!session.catalog.get(ns) && !session.checkpoint.adopts) return;
  await session.alter((await session.track(ns)).target, origin, { action: "drop" });
  session.catalog.delete(ns);
  session.suspects.take(ns);
}

/** Drops what came from this database, by the catalog and never by a name's prefix in the target. */
async function dropInDatabase(session: Session, change: DdlChange): Promise<void> {
  const { ns: database, ddl, origin } = change;
  const { selection } = session.shared.settings;
  const targetDatabase = selection.targetDatabase(database);
  const members = new Map(
    session.catalog
      .all()
      .filter(([ns]) => splitNamespace(ns)[0] === database)
      .map(([ns, { isView }]) => [ns, isView]),
  );
  for (const { ns: target, isView } of session.checkpoint.adopts ? await session.target.list(targetDatabase) : []) {
    const ns = `${database}.${splitNamespace(target)[1]}`;
    if (selection.has(ns) && selection.target(ns) === target && !session.catalog.sourceOf(target))
      members.set(ns, isView);
  }
  for (const [ns, isView] of members) if (isView || ddl.action === "dropDatabase") await drop(session, ns, change);
  await session.alter(targetDatabase, origin, ddl);
}

/** For a rename whose data the target cannot be trusted to hold under the old name. */
async function copyRenamed(
  session: Session,
  change: DdlChange,
  to: string,
  why: string,
  remedy: string,
): Promise<void> {
  const { data } = session.source;
  if (!data) throw new TailraceError("stopped", `${change.ns} is renamed to ${to}, ${why}.`, remedy);
  await session.track(to);
  await session.recordIntent();
  await prepareRecopy(session, data, to, change.collectionId, change.origin);
}

async function rename(session: Session, change: DdlChange, to: string): Promise<void> {
  const { catalog, shared } = session;
  const { ns: from, origin } = change;
  const { selection } = shared.settings;
  if (!selection.has(to)) return drop(session, from, change);
  session.checkRename(from, to);
  if (!selection.has(from)) {
    const remedy = `Start over with --resync, with ${from} selected too.`;
    return copyRenamed(session, change, to, "and its documents were not selected under the old name", remedy);
  }
  if (session.isWithin(origin.position, session.checkpoint.restoredUntil)) {
    const remedy = "Use a backup that was not being taken at that moment, or replay from the live source.";
    await copyRenamed(session, change, to, "and the restored backup may or may not have that rename", remedy);
    return drop(session, from, change);
  }
  if (!session.canRename(from, to)) {
    const remedy = "Go on from the live source, which can copy it again.";
    await copyRenamed(session, change, to, `and what ${session.progress.target} holds cannot take that name`, remedy);
    return drop(session, from, change);
  }
  const isNew = !catalog.get(from);
  const source = await session.trackExisting(from, change.collectionId);
  const { target } = await session.track(to);
  // The target tells a rename that is done by the old name being free, so that name must exist before.
  if (isNew && !session.isDdlAtomic) await session.alter(source.target, origin, { action: "create" });
  await session.recordIntent();
  await session.alter(source.target, origin, { action: "rename", to: target });
  catalog.delete(from);
  catalog.set(to, { ...source, target, twinId: undefined });
  session.suspects.rename(from, to);
}

async function alterCollection(session: Session, { ns, ddl, origin, collectionId }: DdlChange): Promise<void> {
  const { catalog } = session;
  // A collection that a transaction made while the copy was being planned is listed and logged both.
  if (ddl.action === "create" && collectionId && catalog.get(ns)?.id === collectionId) return;
  const isNew = ddl.action === "create" || ddl.action === "view";
  const { target, indexes = [], isLost } = await (isNew ? session.track(ns) : session.trackExisting(ns));
  if (ddl.action === "create") catalog.update(ns, { id: collectionId });
  if (ddl.action === "view") catalog.update(ns, { isView: true });
  const waiting = session.inOverlap ? afterIndexDdl(indexes, ddl) : undefined;
  if (waiting) catalog.update(ns, { indexes: waiting });
  // An index that waits may also exist already, in a restored backup.
  if (!isLost && (!waiting || ddl.action === "dropIndex")) await session.alter(target, origin, ddl);
}

/** Follows one DDL change, in the target and in the catalog. The caller commits a checkpoint right after it. */
export async function applyDdl(session: Session, change: DdlChange): Promise<void> {
  const { ddl } = change;
  if (change.isOfShard && settleOnShards(session.catalog, change)) return;
  switch (ddl.action) {
    case "move":
      return copyRenamed(session, change, change.ns, "by resharding", "Go on from the live source.");
    case "drop":
      return drop(session, change.ns, change);
    case "dropDatabase":
    case "dropViews":
      return dropInDatabase(session, change);
    case "rename":
      return rename(session, change, ddl.to);
    case "unknown":
      throw new TailraceError(
        "stopped",
        `The log holds a command that this version of Tailrace does not understand: ${ddl.command}.`,
        "Look at it with `tailrace log`. Upgrade Tailrace, leave the namespace out with --exclude, or copy again with --resync.",
      );
    default:
      return alterCollection(session, change);
  }
}
