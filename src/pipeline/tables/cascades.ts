import type { Dependent, RowChange } from "../../change/rows/change.js";
import { type Cell, cellsOf, cellsText, type Row } from "../../change/rows/row.js";
import type { Tracked } from "../state.js";
import { furtherOf, isWatched, joined, reachable, type Step, stepFor, takeStep } from "./cascade-steps.js";
import { warnOfUnseenCascades } from "./cascade-warnings.js";
import type { TableSession } from "./session.js";

/** The parents that gathered changes point to, through one foreign key. */
interface Pointers {
  pending: readonly RowChange[];
  seen: number;
  parents: Set<string>;
  /** Some row's parent is not logged, or is text, which may equal other text. */
  isUnsure: boolean;
}

/** Does in the target what foreign keys did in the source, unlogged. */
export class Cascades {
  /** Steps that run before the gathered changes, which are known not to touch their rows. */
  private first: Step[] = [];
  private readonly pointers = new Map<Dependent, Pointers>();

  constructor(
    private readonly session: TableSession,
    private readonly isAhead: (tracked: Tracked) => boolean,
  ) {}

  async stepsOf({ before, after, dependents = [] }: RowChange): Promise<Step[]> {
    const steps: Step[] = [];
    for (const dependent of before ? dependents : []) {
      const old = cellsOf(before as Row, dependent.parentColumns);
      const written = after && cellsOf(after, dependent.parentColumns);
      if (written?.every((cell) => cell === undefined)) continue;
      const next = written?.map((cell, index) => (cell === undefined ? old[index] : cell));
      if (!old.includes(undefined)) steps.push(...stepFor(dependent, old as Cell[], next as Cell[] | undefined));
      else if (!this.isReplicaOf([dependent]))
        await this.lose([dependent], "the log omits the values that it points to");
    }
    if (this.session.writer.cascade) return steps;
    for (const { dependent } of steps) warnOfUnseenCascades(this.session, dependent.ns);
    return [];
  }

  private isReplicaOf(dependents: Dependent[]): boolean {
    const { session } = this;
    const hasAll = (): boolean => reachable(dependents).every(({ ns }) => session.isSelected(ns));
    return session.writer.replica !== undefined && !session.inOverlap && hasAll();
  }

  /** Whether the target's own foreign keys will do these steps. */
  areNative(steps: Step[], parent: Tracked | undefined): boolean {
    return parent !== undefined && this.isReplicaOf(steps.map(({ dependent }) => dependent));
  }

  /** Whether the steps may run before the gathered changes. Then one statement serves many parents. */
  mayGoFirst(steps: Step[], parent: string, pending: readonly RowChange[]): boolean {
    return steps.every(({ dependent, values: [old = []], set }) => {
      if (set?.some((cell) => cell !== null) || reachable([dependent]).some(({ ns }) => ns === parent)) return false;
      const { parents, isUnsure } = this.pointersOf(dependent, pending);
      const isUntouched = (next: Dependent): boolean => this.pointersOf(next, pending).parents.size === 0;
      return !isUnsure && !parents.has(cellsText(old)) && reachable(dependent.dependents).every(isUntouched);
    });
  }

  private pointersOf(dependent: Dependent, pending: readonly RowChange[]): Pointers {
    let pointers = this.pointers.get(dependent);
    if (pointers?.pending !== pending) {
      pointers = { pending, seen: 0, parents: new Set(), isUnsure: false };
      this.pointers.set(dependent, pointers);
    }
    const target = this.session.catalog.get(dependent.ns)?.target;
    const isText = dependent.columns.some((column) => dependent.table.columns[column]?.charset);
    for (; pointers.seen < pending.length; pointers.seen++) {
      const { ns, before, after } = pending[pointers.seen] as RowChange;
      for (const row of ns === target ? [before, after] : []) {
        if (!row) continue;
        const cells = cellsOf(row, dependent.columns);
        pointers.parents.add(cellsText(cells));
        pointers.isUnsure ||= isText || cells.includes(undefined);
      }
    }
    return pointers;
  }

  putFirst(steps: Step[]): void {
    this.first.push(...steps);
  }

  async runFirst(): Promise<void> {
    const steps = this.first;
    this.first = [];
    await this.run(steps);
  }

  async run(steps: Step[]): Promise<void> {
    for (const step of joined(steps)) await this.run(await this.take(step));
  }

  /** Takes one step, and gives those that follow from it. */
  private async take(step: Step): Promise<Step[]> {
    const { session } = this;
    const { dependent, set } = step;
    const { ns, table, columns } = dependent;
    const further = furtherOf(step);
    const tracked = session.isSelected(ns) ? await session.trackExisting(ns) : undefined;
    // A new key may move a row that is not yet copied to where the copy has already been.
    const movesUncopied =
      (tracked?.copy || tracked?.stale) && set && columns.some((column) => table.key.includes(column));
    if (!tracked || tracked.isLost || movesUncopied || this.isAhead(tracked)) {
      const why = tracked
        ? "a foreign key cascaded before the copy had caught up"
        : `a foreign key cascaded through ${ns}, which is not selected`;
      if (tracked) session.lose(ns, why);
      await this.lose(further, why);
      return [];
    }
    if (tracked.copy || tracked.stale)
      await this.lose(
        further,
        `a foreign key cascaded through ${ns}, which is ${tracked.copy ? "half-copied" : "being mended"}`,
      );
    const outcome = await (session.writer.cascadesLater
      ? this.passOn(step, tracked)
      : takeStep(session.writer, tracked.target, step));
    if (typeof outcome !== "string") return outcome;
    session.lose(ns, outcome);
    await this.lose(further, outcome);
    return [];
  }

  /** No rows come back to show how far it goes, so every table that it may reach has to be whole. */
  private async passOn(step: Step, tracked: Tracked): Promise<Step[] | string> {
    const { session } = this;
    const { dependent, values, set } = step;
    if (isWatched(step)) return "a foreign key may have changed more of a row than its own columns show";
    const further = furtherOf(step);
    const isWhole = ({ ns }: Dependent): boolean => {
      const next = session.catalog.get(ns);
      if (!next) return session.checkpoint.adopts && session.isSelected(ns);
      return !(next.isLost || next.copy || next.stale || this.isAhead(next));
    };
    const goesOn = reachable(further).every(isWhole);
    if (!goesOn) await this.lose(further, "a foreign key may have cascaded through a table that is not whole");
    const { table, columns } = dependent;
    const onward = { dependent: { ...dependent, dependents: goesOn ? further : [] }, naming: session.naming };
    await session.writer.cascade?.({ ns: tracked.target, table, columns, values, set, returning: [], onward });
    return [];
  }

  private async lose(dependents: readonly Dependent[], why: string): Promise<void> {
    const { session } = this;
    for (const { ns } of session.writer.cascade ? reachable(dependents) : []) {
      if (!session.isSelected(ns)) continue;
      await session.trackExisting(ns);
      session.lose(ns, why);
    }
  }
}
