import type { Reporter } from "../change/context.js";
import { isSameDeployment } from "../change/deployment.js";
import { TailraceError } from "../change/errors.js";
import type { Limiter } from "../change/limiter.js";
import type { Bookmark } from "../change/position.js";
import type { Rejects } from "../change/rejects.js";
import type { TableSource } from "../change/rows/source.js";
import type { Shaping } from "../change/shaping.js";
import type { LogRequest, Source } from "../change/source.js";
import type { Target } from "../change/target.js";
import type { Gauges } from "./gauges.js";
import { Detour } from "./mending/detour.js";
import type { Comparer, Inbox, Request } from "./mending/port.js";
import { Turns } from "./mending/turns.js";
import { holdsUncopiedData, matcher, Wishes } from "./mending/wanted.js";
import type { Progress } from "./progress.js";
import type { Settings } from "./settings.js";
import { checkRenamedShape, warnOfUnusedShapes } from "./shapes.js";
import { Catalog, type Checkpoint, stateChanges, type Tracked } from "./state.js";
import type { Throttle } from "./throttle.js";
import type { Stops } from "./time/stops.js";

/** One commit must stay small enough for any target to store atomically. */
const COLLECTIONS_PER_SAVE = 100;

/** What the lanes of one pipeline share. */
export interface Shared {
  settings: Settings;
  reporter: Reporter;
  readers: Limiter;
  throttle: Throttle;
  /** Asks for a clean stop. */
  signal: AbortSignal;
}

/** What it takes to read the log. */
export interface Reading {
  settings: Pick<Settings, "selection" | "batch">;
  signal: AbortSignal;
}

export function logRequest({ settings, signal }: Reading, after: Bookmark, until?: Bookmark): LogRequest {
  return { after, until, selection: settings.selection, limits: settings.batch, purpose: "apply", signal };
}

/** What a lane has once it has connected and taken its target over. */
export interface Opening<From extends Source | TableSource> {
  shared: Shared;
  source: From;
  target: Target;
  checkpoint: Checkpoint;
  stored: ReadonlyMap<string, string>;
  progress: Progress;
  gauges: Gauges;
  /** With `--retry-rejects`: what the target has refused before. */
  retrying: Rejects | undefined;
  shaping: Shaping | undefined;
  stops: Stops;
  /** Only if the target can be read back. */
  comparer: Comparer | undefined;
  inbox: Inbox | undefined;
  /** The checkpoint has something that must be stored before any change comes. */
  hasNews: boolean;
  /** To be called whenever work has got further. */
  onProgress(): void;
}

/** One connection to the source and one to a target, with the pipeline's state as the target gave it. */
export abstract class Ledger<From extends Source | TableSource = Source | TableSource> {
  readonly shared: Shared;
  readonly source: From;
  readonly target: Target;
  readonly checkpoint: Checkpoint;
  readonly catalog: Catalog;
  readonly progress: Progress;
  readonly gauges: Gauges;
  readonly stops: Stops;
  readonly onProgress: () => void;
  readonly comparer: Comparer | undefined;
  readonly turns = new Turns();
  readonly detour = new Detour();
  readonly shaping: Shaping | undefined;
  private readonly inbox: Inbox | undefined;
  private lastWishes: Wishes | undefined;

  constructor(opening: Opening<From>) {
    this.shared = opening.shared;
    this.source = opening.source;
    this.target = opening.target;
    this.checkpoint = opening.checkpoint;
    this.catalog = new Catalog(opening.stored, opening.shaping);
    this.shaping = opening.shaping;
    this.progress = opening.progress;
    this.gauges = opening.gauges;
    this.stops = opening.stops;
    this.onProgress = opening.onProgress;
    this.comparer = opening.comparer;
    this.inbox = opening.inbox;
  }

  /** Whether some of the target's data is of another moment than the checkpoint. */
  abstract get inOverlap(): boolean;

  /** Commits the state, and on an atomic target all that was written since the last time. */
  abstract save(): Promise<void>;

  get bookmark(): Bookmark {
    return this.checkpoint.bookmark as Bookmark;
  }

  get isDdlAtomic(): boolean {
    return this.target.atomic && !this.target.ddlCommits;
  }

  get requests(): Request[] {
    return this.inbox?.pending() ?? [];
  }

  get wishes(): Wishes | undefined {
    const { wanted } = this.checkpoint;
    if (this.lastWishes?.wanted !== wanted) this.lastWishes = wanted && new Wishes(wanted);
    return this.lastWishes;
  }

  protected async commit(checkpoint: Checkpoint, more: Iterable<[string, string | null]> = []): Promise<void> {
    const asOf = Math.max(checkpoint.asOf ?? 0, this.gauges.asOf ?? 0) || undefined;
    const changes = stateChanges({ ...checkpoint, asOf, ...this.detour.position(checkpoint) }, this.catalog);
    await this.target.commit(new Map([...more, ...changes]));
    this.report();
  }

  /** How many stored entries the next commit changes. */
  protected get changeCount(): number {
    return this.catalog.changeCount;
  }

  /** For a loop over many collections, where the state is sound after each. */
  async saveIfMany(): Promise<void> {
    if (this.changeCount >= COLLECTIONS_PER_SAVE) await this.save();
  }

  report(): void {
    const { applied, ahead, wanted } = this.checkpoint;
    const bookmark = this.detour.flow?.from ?? this.checkpoint.bookmark;
    this.gauges.bookmark = bookmark;
    this.gauges.reach(this.checkpoint.asOf);
    this.progress.position = bookmark?.proof ? bookmark.position : undefined;
    this.progress.consistent = bookmark !== undefined && !this.inOverlap && !applied && !ahead && !wanted;
  }

  /** The target's names for what is to be copied. Every reason to refuse is found here, before anything is written. */
  async targetNames(namespaces: string[]): Promise<string[]> {
    const sources = new Map<string, string>();
    const isNamed = matcher(this.shared.settings.resyncOnly ?? []);
    for (const ns of namespaces) {
      const target = this.targetName(ns);
      const other = sources.get(target);
      if (other) throw merged(other, ns, target);
      sources.set(target, ns);
      const isOurs = this.checkpoint.preparing?.mayReplace || isNamed(ns) || this.catalog.sourceOf(target);
      if (!isOurs && (await this.target.holdsData(target))) throw this.holdsOtherData(target);
    }
    warnOfUnusedShapes(this.shaping, namespaces, this.shared.reporter);
    return [...sources.keys()];
  }

  /** For records that are read from the source, and not from its log. */
  warnOfPresent(records: string): void {
    const { settings, reporter } = this.shared;
    const limit = settings.until ? "after --until" : settings.delay && "sooner than --delay allows";
    if (limit) reporter.warn(`${this.progress.target} gets ${records} as they are now, which may be ${limit}.`);
  }

  /** Comes before the new name is tracked, since a namespace that the target holds cannot be given a shape. */
  checkRename(from: string, to: string): void {
    if (this.shaping) checkRenamedShape(this.shaping, from, to, this.progress.target, this.shared.reporter);
  }

  /** Whether the target can follow a rename by giving what it holds the new name. */
  canRename(from: string, to: string): boolean {
    return this.target.renames !== false && (this.shaping?.marks.treatsAlike(from, to) ?? true);
  }

  /** A namespace's name in the target, unless writing there would overwrite the source. */
  targetName(ns: string): string {
    const { selection } = this.shared.settings;
    const target = selection.target(ns);
    if (!isSameDeployment(this.source.deployment, this.target.deployment) || !selection.has(target)) return target;
    throw readAndWritten(this.progress.target, target);
  }

  holdsOtherData(target: string): TailraceError {
    return holdsOtherData(this.progress.target, target);
  }

  /** The catalog's entry for a namespace, made on first sight. */
  async track(ns: string, id?: string): Promise<Tracked> {
    const known = this.catalog.get(ns);
    if (known) return known;
    const { wishes } = this;
    const target = await this.requireFree(ns);
    if (!wishes?.has(ns)) return this.enter(ns, { target, id });
    const compare = wishes.mayCompare(ns) && (await this.target.holdsData(target));
    return this.enter(ns, { target, id, isLost: true, compare: compare || undefined });
  }

  /** The target's name for a namespace that the catalog lacks, unless data that is not ours has that name. */
  async requireFree(ns: string): Promise<string> {
    const { wishes, checkpoint, progress } = this;
    const target = this.targetName(ns);
    const isOurs = wishes?.has(ns) ? wishes.names(ns) : checkpoint.adopts;
    if (isOurs || !(await this.target.holdsData(target))) return target;
    throw wishes?.has(ns) ? holdsUncopiedData(progress.target, ns, target) : this.holdsOtherData(target);
  }

  /** The same, for a change to something that exists already. After a copy, the catalog has all such things. */
  async trackExisting(ns: string, id?: string): Promise<Tracked> {
    if (this.checkpoint.adopts || this.catalog.get(ns) || this.wishes?.has(ns)) return this.track(ns, id);
    throw new TailraceError(
      "stopped",
      `The log changes ${ns}, which the copy never saw: the source's user may not be allowed to read it.`,
      "Leave it out with --exclude, or let that user read its database and copy again with --resync.",
      { ns },
    );
  }

  enter(ns: string, tracked: Tracked): Tracked {
    const other = this.catalog.sourceOf(tracked.target) ?? ns;
    if (other !== ns) throw merged(other, ns, tracked.target);
    this.catalog.set(ns, tracked);
    return tracked;
  }
}

export function readAndWritten(label: string, target: string): TailraceError {
  return new TailraceError(
    "usage",
    `The source and ${label} are the same deployment, so ${target} would be both read and written.`,
    "Check the addresses. To copy within one deployment, use --rename, and select only the old names with --include.",
  );
}

export function holdsOtherData(label: string, target: string): TailraceError {
  return new TailraceError(
    "usage",
    `${label} already holds data for ${target}, and has no checkpoint for it.`,
    "To replace that data, add --resync. If it is a restored backup, add --from. To keep it, use --exclude or --rename.",
  );
}

export function merged(first: string, second: string, target: string): TailraceError {
  return new TailraceError(
    "usage",
    `Both ${first} and ${second} would be written to ${target}.`,
    "Change --rename so that each has a name of its own, or leave one out with --exclude.",
  );
}

export function untilIsPast(start: Bookmark): TailraceError {
  return new TailraceError(
    "usage",
    `--until is before ${start.position}, where a copy would begin: a copy cannot show the past.`,
    "Restore a backup from before that time into the target, and add --from.",
  );
}
