import { groupByNamespace, type RecordChange } from "../../change/change.js";
import { CollectionGone } from "../../change/source.js";
import type { Session } from "./session.js";

/**
 * Begins an overlap for changes that may leave the target at another moment than the log's.
 * Returns the doubtful ones whose record the source still has, and which may therefore have to be read again.
 */
export async function heedCaveats(session: Session, changes: RecordChange[]): Promise<Set<RecordChange>> {
  const { data } = session.source;
  const doubted = new Set<RecordChange>();
  const inexact = changes.filter(({ caveat }) => caveat === "ahead" || caveat === "doubtful");
  if (!data || inexact.length === 0) return doubted;
  const since = await data.newest();
  for (const [ns, group] of groupByNamespace(inexact.filter(({ caveat }) => caveat === "doubtful"))) {
    const absent = new Set<string>();
    const keys = group.map(({ key }) => key);
    try {
      for await (const page of data.fetch({ ns, id: session.catalog.get(ns)?.id }, keys, since))
        for (const { op, keyText } of page.changes) if (op === "delete") absent.add(keyText);
    } catch (error) {
      if (!(error instanceof CollectionGone)) throw error;
    }
    for (const change of group) if (!absent.has(change.keyText)) doubted.add(change);
  }
  session.extendOverlap(await data.newest());
  return doubted;
}
