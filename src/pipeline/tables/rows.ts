import { type FailureSite, TailraceError } from "../../change/errors.js";
import type { RowChange } from "../../change/rows/change.js";
import { buildsOnStoredRow } from "../../change/rows/fold.js";
import { cellsOf, cellsText, type Row } from "../../change/rows/row.js";
import type { RowMisfit } from "../../change/rows/target.js";
import type { StaleRows, Tracked } from "../state.js";
import { Cascades } from "./cascades.js";
import { Refetch } from "./refetch.js";
import { StartAgain, type TableSession } from "./session.js";
import { keysOf, touchesStale } from "./stale-rows.js";

export const FOUND: Record<RowMisfit["reason"], string> = {
  missing: "a row that the log changes is missing",
  present: "a row that the log adds is already there",
  mismatch: "a row holds other values than its update expects",
};

export function siteOf({ origin, table, before, after }: RowChange, ns: string): FailureSite {
  const key = table.key.length > 0 ? cellsText(cellsOf((before ?? after) as Row, table.key)) : undefined;
  return { position: origin.position, ns, key };
}

function movesKey({ table, before, after }: RowChange): boolean {
  if (!before || !after) return false;
  const isSet = (column: number): boolean => after.cell(column) !== undefined;
  const columns = table.key.filter(isSet);
  return cellsText(cellsOf(before, columns)) !== cellsText(cellsOf(after, columns));
}

/** Gathers row changes for the target, leaving out those of tables that the log cannot keep right. */
export class RowBatch {
  private pending: RowChange[] = [];
  private readonly cascades: Cascades;
  /** Files that begin mid-history change rows which they never showed. */
  private readonly isPartialHistory: boolean;
  /** Whether no table can be anything but whole. */
  private readonly isSteady: boolean;

  /** With `isRepeat`, the target may already hold some of these changes. */
  constructor(
    private readonly session: TableSession,
    private readonly isRepeat: boolean,
  ) {
    this.cascades = new Cascades(session, (tracked) => this.isAhead(tracked) || session.isBefore(tracked.fetchedUntil));
    this.isPartialHistory = session.checkpoint.adopts && !session.source.data && !session.writer.replica;
    this.isSteady = !session.inOverlap && !isRepeat;
  }

  private isAhead(tracked: Tracked): boolean {
    return this.isRepeat || this.session.isAhead(tracked);
  }

  /** The usual case, which needs no waiting. Tells whether it took the change. */
  addAtOnce(change: RowChange): boolean {
    const tracked = this.session.catalog.get(change.ns);
    if (!tracked || (change.dependents?.length && change.before)) return false;
    this.keep(change, tracked);
    return true;
  }

  async add(change: RowChange): Promise<void> {
    const { session, cascades } = this;
    const { ns } = change;
    try {
      const tracked = session.isSelected(ns) ? await session.trackExisting(ns) : undefined;
      const steps = await cascades.stepsOf(change);
      if (steps.some(({ set }) => !set)) session.cascadingDeletes.add(change.origin);
      if (cascades.areNative(steps, tracked)) return this.keep(change, tracked as Tracked);
      change.dependents = undefined;
      const mayGoFirst = cascades.mayGoFirst(steps, ns, this.pending);
      if (tracked) this.keep(change, tracked);
      if (mayGoFirst) return cascades.putFirst(steps);
      await this.flush();
      await cascades.run(steps);
    } catch (error) {
      throw error instanceof TailraceError ? error.at({ position: change.origin.position, ns }) : error;
    }
  }

  private keep(change: RowChange, tracked: Tracked): void {
    if (tracked.isLost || (tracked.stale && touchesStale(this.session, change, tracked.stale))) return;
    const obstacle = this.isSteady ? undefined : this.obstacle(change, tracked);
    if (obstacle) {
      this.session.lose(change.ns, obstacle);
      return;
    }
    change.ns = tracked.target;
    this.pending.push(change);
  }

  /** Why a change cannot be applied to a table that is half-copied, or ahead of the log. */
  private obstacle(change: RowChange, tracked: Tracked): string | undefined {
    const isAhead = this.isAhead(tracked);
    if (!isAhead && !tracked.copy) return undefined;
    if (change.table.key.length === 0) return "it has no key, and changed before its copy had caught up";
    if (this.session.writer.takesWhole?.(tracked.target) && this.session.source.data) return undefined;
    if (change.after?.isWhole !== false || !(isAhead || movesKey(change))) return undefined;
    return "the log holds only part of a row that changed before its copy had caught up";
  }

  async flush(): Promise<void> {
    const { session } = this;
    await this.cascades.runFirst();
    const changes = session.checkpoint.copying
      ? this.pending.filter(({ ns }) => !this.tracked(ns).isLost)
      : this.pending;
    this.pending = [];
    if (!this.isPartialHistory) return this.write(changes);
    // Some changes cannot be written loose. Files give each of them once, so they need not be.
    const keyless = new Set(changes.filter(({ table }) => table.key.length === 0).map(({ ns }) => ns));
    let start = 0;
    for (const [place, change] of changes.entries()) {
      if (!buildsOnStoredRow(change)) continue;
      await this.write(changes.slice(start, place), keyless);
      // By itself, so that if its row is missing nothing else is left out.
      await this.write([change], new Set([change.ns]));
      start = place + 1;
    }
    await this.write(changes.slice(start), keyless);
  }

  /** The tables in `exact` are loose only where they may be ahead of the log. */
  private async write(changes: RowChange[], exact?: ReadonlySet<string>): Promise<void> {
    if (changes.length === 0) return;
    const { session } = this;
    const isLoose = (ns: string): boolean =>
      exact?.has(ns) ? this.isAhead(this.tracked(ns)) : this.isLoose(this.tracked(ns));
    const { writer, source } = session;
    const refetch = writer.takesWhole && source.data && new Refetch(session, source.data);
    const misfits = await writer.write(refetch?.sift(changes) ?? changes, { isLoose });
    this.repair(
      misfits.filter((misfit) => this.needsRepair(misfit)),
      changes,
    );
    await refetch?.write();
  }

  private tracked(target: string): Tracked {
    const { catalog } = this.session;
    return catalog.get(catalog.sourceOf(target) as string) as Tracked;
  }

  private isLoose(tracked: Tracked): boolean {
    return this.isPartialHistory || tracked.copy !== undefined || this.isAhead(tracked);
  }

  /** Gives the batch up. The next attempt leaves these rows out of it, and then reads them from the source. */
  private repair(misfits: RowMisfit[], changes: RowChange[]): void {
    if (misfits.length === 0) return;
    // A shape in between may answer with changes of its own, whose keys the source does not know.
    const given = new Set(changes);
    const byTable = new Map<string, StaleRows["keys"] | undefined>();
    for (const { change } of misfits) {
      const ns = this.session.catalog.sourceOf(change.ns) as string;
      const [known, keys] = [byTable.has(ns) ? byTable.get(ns) : {}, given.has(change) ? keysOf(change) : undefined];
      byTable.set(ns, known && keys && Object.assign(known, keys));
    }
    throw new StartAgain([], "some rows did not fit", byTable);
  }

  /** Throws for a misfit that can be neither passed over nor mended by itself. */
  private needsRepair({ change, reason }: RowMisfit): boolean {
    const { session } = this;
    const { progress, shared } = session;
    const ns = session.catalog.sourceOf(change.ns) as string;
    const tracked = this.tracked(change.ns);
    const site = siteOf(change, ns);
    if (this.isPartialHistory) {
      if (progress.unmatchedUpdates++ === 0) shared.reporter.info(`First update left out: ${ns}, at ${site.position}.`);
      return false;
    }
    // The rest of the copy will bring that row.
    if (tracked.copy && reason === "missing") return false;
    // A DELETE that joins a parent to its children may log some of them after the parent, which has taken them along.
    const isChild = change.op === "delete" && change.table.foreignKeys.some(({ onDelete }) => onDelete === "cascade");
    if (isChild && session.cascadingDeletes.has(change.origin) && session.source.data)
      throw new StartAgain([ns], "the log deletes a row that a foreign key may have deleted already");
    const isAsked = (): boolean => session.requests.some(({ work }) => work.some((repair) => repair.ns === ns));
    const mayRepair = session.source.data && (shared.settings.onDrift === "repair" || isAsked());
    if (session.source.data && (this.isLoose(tracked) || (!mayRepair && session.isBefore(tracked.readUntil))))
      throw new StartAgain([ns], `${FOUND[reason]} in ${progress.target}`);
    if (mayRepair) return true;
    throw new TailraceError(
      "stopped",
      `${progress.target} has drifted from the source: ${FOUND[reason]}.`,
      "Add --on-drift repair to read such rows from a live source again, or copy everything again with --resync.",
      site,
    );
  }
}
