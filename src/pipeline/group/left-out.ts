import type { RecordChange } from "../../change/change.js";
import { TailraceError } from "../../change/errors.js";
import { isText, listOf, readStored, withFields } from "../../change/stored-format.js";
import type { Misfit } from "../../change/target.js";
import { START_ANEW } from "./state.js";

const KEY = "left-out";
/** They are stored with the checkpoint. A document that is missing in an overlap is one that the log goes on to delete. */
const MOST_MISSING = 2000;

interface Update {
  ns: string;
  key: string;
  position: string;
  reason: Misfit["reason"];
}

const isUpdate = withFields({ ns: isText, key: isText, position: isText, reason: isText });

const idOf = (ns: string, key: string): string => `${ns}\0${key}`;

/**
 * Updates that did not fit a newer document. A worker has no source to read it from again, so each must be made good by
 * a later change that sets or removes the whole document, before the overlap ends.
 */
export class LeftOut {
  private readonly updates: Map<string, Update>;
  private isChanged = false;

  constructor(stored: ReadonlyMap<string, string>) {
    const updates = readStored<Update[]>(stored.get(KEY) ?? "[]", "A partition's list of misfits", listOf(isUpdate));
    this.updates = new Map(updates.map((update) => [idOf(update.ns, update.key), update]));
  }

  /** `ns` is the log's name for its collection. */
  add(ns: string, { change: { keyText: key, origin }, reason }: Misfit): void {
    if (reason === "missing" && this.updates.size >= MOST_MISSING) return;
    this.updates.set(idOf(ns, key), { ns, key, position: origin.position, reason });
    this.isChanged = true;
  }

  clearBy(changes: RecordChange[]): void {
    for (const { op, ns, keyText } of this.updates.size > 0 ? changes : [])
      if (op !== "update" && this.updates.delete(idOf(ns, keyText))) this.isChanged = true;
  }

  /** It may drop or rename the collection, so that no delete comes under this name. */
  passBarrier(): void {
    for (const [id, { reason }] of this.updates)
      if (reason === "missing" && this.updates.delete(id)) this.isChanged = true;
  }

  requireNone(target: string): void {
    for (const { ns, key, position } of this.updates.values()) {
      throw new TailraceError(
        "stopped",
        `An update did not fit the newer document in ${target}, and nothing later has replaced that document.`,
        `Leave the collection out with --exclude, or ${START_ANEW}.`,
        { ns, key, position },
      );
    }
  }

  /** For namespaces that are no longer selected. */
  keepOnly(isKept: (ns: string) => boolean): void {
    for (const [id, { ns }] of this.updates) if (!isKept(ns) && this.updates.delete(id)) this.isChanged = true;
  }

  takeChanges(): [key: string, value: string | null][] {
    if (!this.isChanged) return [];
    this.isChanged = false;
    return [[KEY, this.updates.size > 0 ? JSON.stringify([...this.updates.values()]) : null]];
  }
}
