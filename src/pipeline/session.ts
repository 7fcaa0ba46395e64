import type { Ddl, DdlChange, Origin } from "../change/change.js";
import type { Reporter } from "../change/context.js";
import { isSameDeployment } from "../change/deployment.js";
import { TailraceError } from "../change/errors.js";
import type { Limiter } from "../change/limiter.js";
import type { Bookmark, Position } from "../change/position.js";
import type { LogRequest, Source } from "../change/source.js";
import type { Target } from "../change/target.js";
import type { Progress } from "./progress.js";
import type { Settings } from "./settings.js";
import { type Catalog, type Checkpoint, stateChanges, type Tracked } from "./state.js";
import { Suspects } from "./suspects.js";
import type { Throttle } from "./throttle.js";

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

export function logRequest({ settings, signal }: Shared, after: Bookmark, until?: Bookmark): LogRequest {
  return { after, until, selection: settings.selection, limits: settings.batch, purpose: "apply", signal };
}

/** One connection to the source and one to a target, with the pipeline's state as the target gave it. */
export class Session {
  readonly suspects: Suspects;

  constructor(
    readonly shared: Shared,
    readonly source: Source,
    readonly target: Target,
    readonly checkpoint: Checkpoint,
    readonly catalog: Catalog,
    readonly progress: Progress,
  ) {
    this.suspects = new Suspects(checkpoint.suspects);
  }

  get bookmark(): Bookmark {
    return this.checkpoint.bookmark as Bookmark;
  }

  get isDdlAtomic(): boolean {
    return this.target.atomic && !this.target.ddlCommits;
  }

  get inOverlap(): boolean {
    return this.checkpoint.overlapUntil !== undefined;
  }

  /** Whether a position is at or before a limit that may not be set. */
  isWithin(position: Position, limit: Position | undefined): boolean {
    return limit !== undefined && this.source.compare(position, limit) <= 0;
  }

  private laterOverlap(position: Position): Position | undefined {
    return this.isWithin(position, this.checkpoint.overlapUntil) ? this.checkpoint.overlapUntil : position;
  }

  extendOverlap(position: Position): void {
    this.checkpoint.overlapUntil = this.laterOverlap(position);
  }

  /** Commits the state, and on an atomic target all that was written since the last time. */
  async save(overlapUntil: Position | undefined = this.checkpoint.overlapUntil): Promise<void> {
    const suspects = this.suspects.isEmpty ? undefined : this.suspects.all();
    await this.target.commit(stateChanges({ ...this.checkpoint, overlapUntil, suspects }, this.catalog));
    this.report();
  }

  /** For a loop over many collections, where the state is sound after each. */
  async saveIfMany(): Promise<void> {
    if (this.catalog.changeCount >= COLLECTIONS_PER_SAVE) await this.save();
  }

  report(): void {
    const { bookmark, overlapUntil, applied } = this.checkpoint;
    this.progress.position = bookmark?.proof ? bookmark.position : undefined;
    this.progress.consistent = bookmark !== undefined && !overlapUntil && !applied;
  }

  /**
   * Comes before a step that a crash could leave half done. A restart then knows of the step, and that the target
   * may be ahead of its checkpoint as far as `reach`. An atomic target needs none of this.
   */
  async recordIntent(reach?: Position): Promise<void> {
    if (reach === undefined ? this.isDdlAtomic : this.target.atomic) return;
    await this.save(reach === undefined ? undefined : this.laterOverlap(reach));
  }

  /** Sends DDL to the target, under a name of the target's. */
  async alter(ns: string, origin: Origin, ddl: Ddl): Promise<void> {
    const on = "on" in ddl ? { on: this.shared.settings.selection.target(ddl.on) } : {};
    await this.target.alter({ op: "ddl", ns, origin, ddl: { ...ddl, ...on } } satisfies DdlChange);
  }

  /** A namespace's name in the target, unless writing there would overwrite the source. */
  targetName(ns: string): string {
    const { selection } = this.shared.settings;
    const target = selection.target(ns);
    if (!isSameDeployment(this.source.deployment, this.target.deployment) || !selection.has(target)) return target;
    throw new TailraceError(
      "usage",
      `The source and ${this.progress.target} are the same replica set, so ${target} would be both read and written.`,
      "Check the addresses. To copy within one set, use --rename, and select only the old names with --include.",
    );
  }

  holdsOtherData(target: string): TailraceError {
    return new TailraceError(
      "usage",
      `${this.progress.target} already holds data for ${target}, and has no checkpoint for it.`,
      "To replace that data, add --resync. If it is a restored backup, add --from. To keep it, use --exclude or --rename.",
    );
  }

  /** The catalog's entry for a namespace, made on first sight. */
  async track(ns: string, id?: string): Promise<Tracked> {
    const known = this.catalog.get(ns);
    if (known) return known;
    const target = this.targetName(ns);
    if (!this.checkpoint.adopts && (await this.target.holdsData(target))) throw this.holdsOtherData(target);
    return this.enter(ns, { target, id });
  }

  /** The same, for a change to something that exists already. After a copy, the catalog has all such things. */
  async trackExisting(ns: string, id?: string): Promise<Tracked> {
    if (this.checkpoint.adopts || this.catalog.get(ns)) return this.track(ns, id);
    throw new TailraceError(
      "stopped",
      `The log changes ${ns}, which the copy never saw: the source's user may have no role on its database.`,
      "Leave it out with --exclude, or grant the role read on that database and copy again with --resync.",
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

export function merged(first: string, second: string, target: string): TailraceError {
  return new TailraceError(
    "usage",
    `Both ${first} and ${second} would be written to ${target}.`,
    "Change --rename so that each has a name of its own, or leave one out with --exclude.",
  );
}
