import type { Bookmark, Position } from "../change/position.js";
import type { Holding, SelectionRules } from "../change/selection.js";
import type { ShapeMark, Shaping } from "../change/shaping.js";
import {
  hasFormat,
  isNumber,
  isText,
  listOf,
  optional,
  readStored,
  requireKnownFormat,
  withFields,
} from "../change/stored-format.js";
import type { StateChanges } from "../change/target.js";
import type { Runner } from "./mending/port.js";

/** Covers the checkpoint, the catalog, and the layout of all that Tailrace keeps in a target. */
export const STATE_FORMAT = 1;
/** In its place while a target is being mended, so that a version which could not finish that refuses to go on. */
const MENDING_FORMAT = 1.1;

/** Namespaces that are to be copied while the others stay as they are. */
export interface Wanted {
  /** Earlier selections. What one of them left out is new. */
  earlier: SelectionRules[];
  /** Patterns for those in which only what differs need be written, and for those that are dropped first. */
  compare: string[];
  replace: string[];
  /** The catalog's entries for them are marked. */
  isListed?: boolean;
}

/** Rows that did not fit. Their changes are left out, and the next snapshot replaces them. */
export interface StaleRows {
  /** By each row's identity, the cells of its key. */
  keys: Record<string, string>;
  characters: number;
  /** How often a batch was given up for them. */
  finds: number;
}

/** A record whose updates did not fit during an overlap. `key` is in base64. */
export interface Suspect {
  ns: string;
  keyText: string;
  key: string;
}

export interface Checkpoint {
  format: number;
  /** Absent for documents. */
  holds?: Holding | undefined;
  /** The source's deployment id, where it could be read. */
  source?: string | undefined;
  selection: SelectionRules;
  shapes?: ShapeMark[] | undefined;
  resyncId?: string | undefined;
  /** The pipeline began without a copy, so what the target held before belongs to it. */
  adopts: boolean;
  /** The target is being cleared for a copy, and has no position yet. */
  preparing?: { mayReplace: boolean; mayCompare?: boolean } | undefined;
  bookmark?: Bookmark | undefined;
  /** The target has all that the source committed before this time, in milliseconds since 1970. Only for showing. */
  asOf?: number | undefined;
  /** When the target was handed over to take writes of its own, as an ISO time. */
  cutOver?: string | undefined;
  /** How many changes of the transaction after the bookmark are applied. An atomic target has none, unless it `commitsParts`. */
  applied?: number | undefined;
  /** Up to this position, the target may hold records that are newer than the log. */
  overlapUntil?: Position | undefined;
  /** Up to this one, so may its collections be: it was restored from a backup. */
  restoredUntil?: Position | undefined;
  suspects?: Suspect[] | undefined;
  /** The record at which the pipeline stopped for drift. The replay after a restart does not excuse it. */
  drifted?: Omit<Suspect, "key"> | undefined;
  /** Tables: a snapshot is needed, for the first copy or for some tables again. Stored programs wait for its end. */
  copying?: "first" | "again" | undefined;
  /** Tables: the furthest `Tracked.looseUntil`, or with `restoredUntil` that of every table. */
  looseUntil?: Bookmark | undefined;
  /** Tables: how many of the next changes a target without transactions may already hold. */
  inDoubt?: number | undefined;
  wanted?: Wanted | undefined;
  /** Namespaces are being made right again. If only `some` are, the others keep flowing. */
  mending?: "some" | "all" | undefined;
  /** How far those others are. The ones that it is `without` stand at `bookmark`. */
  ahead?: { bookmark: Bookmark; inDoubt?: number | undefined; without: string[] } | undefined;
  runner?: Runner | undefined;
}

/** An index that waits for the end of the overlap. Definitions are in base64. */
export interface WaitingIndex {
  name: string;
  definition: string;
  modifications: string[];
}

/** A collection, a view or a table that the pipeline writes. */
export interface Tracked {
  /** Its name in the target. */
  target: string;
  id?: string | undefined;
  /** The id of a copy of it on another shard, which takes over if the collection of `id` goes first. */
  twinId?: string | undefined;
  isView?: boolean | undefined;
  /** What is left to copy, and how far the copy is. An empty range is a finished one. */
  copy?: { ranges: string[]; copied: number; estimated: number; filtered?: number } | undefined;
  /** The log cannot bring it up to date, so its changes are left out. Unless the log drops it, it is copied again. */
  isLost?: boolean | undefined;
  /** In place of a copy, what the target holds is compared with the source, and only what differs is written. */
  compare?: boolean | undefined;
  stale?: StaleRows | undefined;
  indexes?: WaitingIndex[] | undefined;
  /** A table: the log's end when it had been read. DDL before that may have put other rows under its name. */
  readUntil?: Bookmark | undefined;
  /** A table of which single rows were read again: up to this point, those may be newer than the log. */
  fetchedUntil?: Bookmark | undefined;
  /** A table that was copied with no lock: up to this point, it may hold rows that are newer than the log. */
  looseUntil?: Bookmark | undefined;
}

const isTracked = withFields({
  target: isText,
  copy: optional(withFields({ ranges: listOf(isText), copied: isNumber })),
});

const CHECKPOINT = "checkpoint";
export const COLLECTION = "collection:";

/** The collections that a pipeline writes, by their names in the source. Each is stored under a key of its own. */
export class Catalog {
  private readonly bySource = new Map<string, Tracked>();
  private readonly byTarget = new Map<string, string>();
  private readonly changed = new Set<string>();
  private readonly copying = new Set<string>();

  constructor(
    stored: ReadonlyMap<string, string>,
    private readonly shaping?: Shaping,
  ) {
    for (const [key, value] of stored)
      if (key.startsWith(COLLECTION))
        this.set(key.slice(COLLECTION.length), readStored(value, `The target's entry ${key}`, isTracked));
    this.changed.clear();
  }

  get(ns: string): Tracked | undefined {
    return this.bySource.get(ns);
  }

  all(): [ns: string, tracked: Tracked][] {
    return [...this.bySource];
  }

  sourceOf(target: string): string | undefined {
    return this.byTarget.get(target);
  }

  set(ns: string, tracked: Tracked): void {
    this.bySource.set(ns, tracked);
    this.byTarget.set(tracked.target, ns);
    this.shaping?.name(ns, tracked.target);
    if (tracked.copy) this.copying.add(ns);
    else this.copying.delete(ns);
    this.changed.add(ns);
  }

  update(ns: string, changes: Partial<Tracked>): void {
    // V8 gives each object a hidden class of its own, if fields are added to a spread.
    this.set(ns, Object.assign({}, this.get(ns), changes));
  }

  delete(ns: string): void {
    const tracked = this.get(ns);
    if (!tracked) return;
    this.bySource.delete(ns);
    this.byTarget.delete(tracked.target);
    this.copying.delete(ns);
    this.changed.add(ns);
  }

  get hasCopyWork(): boolean {
    return this.copying.size > 0;
  }

  get changeCount(): number {
    return this.changed.size;
  }

  takeChanges(): [key: string, value: string | null][] {
    const changes = [...this.changed].map((ns): [string, string | null] => {
      const tracked = this.get(ns);
      return [COLLECTION + ns, tracked ? JSON.stringify(tracked) : null];
    });
    this.changed.clear();
    return changes;
  }
}

export function readCheckpoint(stored: ReadonlyMap<string, string>, target: string): Checkpoint | undefined {
  const text = stored.get(CHECKPOINT);
  if (text === undefined) return undefined;
  const checkpoint = readStored<Checkpoint>(text, `The checkpoint in ${target}`, hasFormat);
  requireKnownFormat(`The checkpoint in ${target}`, checkpoint.format, MENDING_FORMAT);
  return checkpoint;
}

export function stateChanges(checkpoint: Checkpoint, catalog: Catalog): StateChanges {
  const format = checkpoint.wanted || checkpoint.mending || checkpoint.ahead ? MENDING_FORMAT : STATE_FORMAT;
  return new Map([...catalog.takeChanges(), [CHECKPOINT, JSON.stringify({ ...checkpoint, format })]]);
}
