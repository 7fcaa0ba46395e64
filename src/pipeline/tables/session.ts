import type { Origin } from "../../change/change.js";
import { TailraceError } from "../../change/errors.js";
import type { Bookmark } from "../../change/position.js";
import type { ProgramDefinition, TableSource } from "../../change/rows/source.js";
import { splitTableNamespace, tableNamespace } from "../../change/rows/table.js";
import type { Naming, RowWriter } from "../../change/rows/target.js";
import { Ledger, type Opening } from "../ledger.js";
import type { StaleRows, Tracked } from "../state.js";
import { Notes } from "./notes.js";

/** Gives up the target's open transaction. The next attempt begins by giving up on these tables of the source. */
export class StartAgain extends Error {
  constructor(
    readonly namespaces: string[],
    why: string,
    /** In place of whole tables: by table, the keys of rows that did not fit, or nothing where they have none. */
    readonly misfits?: Map<string, StaleRows["keys"] | undefined>,
  ) {
    super(why);
  }
}

/**
 * A ledger for tables. Rows are copied only from a snapshot that stands at the checkpoint, so a table in the target is
 * whole, or half-copied and right as far as it goes, or lost: known to be wrong, and waiting for the next snapshot.
 */
export class TableSession extends Ledger<TableSource> {
  /** The source's schema history, as of the checkpoint. */
  readonly history: Notes;
  /** The stored programs that are ours to drop, by their names in the target, each with the name that selects it. */
  readonly programs: Notes;
  /** For a stream: the tables that foreign keys cascade to, which each run warns of. */
  readonly cascaded: Notes;
  /** The transactions in which a delete has cascaded. */
  readonly cascadingDeletes = new WeakSet<Origin>();

  constructor(
    opening: Opening<TableSource>,
    readonly writer: RowWriter,
  ) {
    super(opening);
    this.history = new Notes("schema:", opening.stored);
    this.programs = new Notes("program:", opening.stored);
    this.cascaded = new Notes("cascaded:", opening.stored);
  }

  readonly naming: Naming = (ns) => this.shared.settings.selection.targetOfAny(ns);

  get inOverlap(): boolean {
    return this.checkpoint.copying !== undefined || this.checkpoint.looseUntil !== undefined;
  }

  protected override get changeCount(): number {
    return super.changeCount + this.history.changeCount + this.programs.changeCount + this.cascaded.changeCount;
  }

  save(): Promise<void> {
    const notes = [this.history, this.programs, this.cascaded].flatMap((each) => each.takeChanges());
    return this.commit(this.checkpoint, notes);
  }

  isSelected(ns: string): boolean {
    return this.shared.settings.selection.has(ns);
  }

  /** Notes a selected program as ours. A trigger is selected with its table, a view by name, others with their database. */
  ownProgram({ ns, kind, on }: Pick<ProgramDefinition, "ns" | "kind"> & { on?: string | undefined }): void {
    this.programs.set(this.naming(ns), on ?? (kind === "view" ? ns : tableNamespace(splitTableNamespace(ns)[0])));
  }

  /** Whether the checkpoint has yet to reach a point. */
  isBefore(point: Bookmark | undefined): boolean {
    return point !== undefined && !this.source.covers(this.bookmark, point);
  }

  /** Whether a table may hold rows that are newer than the log. */
  isAhead({ looseUntil }: Tracked): boolean {
    const { checkpoint } = this;
    return checkpoint.looseUntil !== undefined && (checkpoint.restoredUntil !== undefined || this.isBefore(looseUntil));
  }

  /** Leaves a tracked table's changes out from now on, until a snapshot replaces it. `why` follows "because". */
  lose(ns: string, why: string): void {
    if (this.catalog.get(ns)?.isLost) return;
    this.requireSnapshot(ns, why);
    this.shared.reporter.info(`${ns} will be copied again, because ${why}.`);
    this.catalog.update(ns, { isLost: true, copy: undefined, stale: undefined });
  }

  /** The same, for a table of which most rows are likely right. Only those that differ will be written. */
  doubt(ns: string, why: string): void {
    const { isLost, copy } = this.catalog.get(ns) ?? {};
    if (isLost || copy || !this.comparer) {
      this.lose(ns, why);
      return;
    }
    this.requireSnapshot(ns, why);
    this.shared.reporter.info(`${ns} will be compared with the source, because ${why}.`);
    this.catalog.update(ns, { isLost: true, compare: true, stale: undefined });
  }

  /** Plans a snapshot, for the sake of a table or a program. */
  requireSnapshot(ns: string, why: string): void {
    if (!this.source.data) {
      throw new TailraceError(
        "stopped",
        `${ns} has to be copied from the source, because ${why}. Files cannot do that.`,
        "Go on from the live source, or leave it out with --exclude.",
        { ns },
      );
    }
    this.checkpoint.copying ??= "again";
  }
}
