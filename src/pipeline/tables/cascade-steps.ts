import type { Dependent, RowChange } from "../../change/rows/change.js";
import { isLooselyCompared } from "../../change/rows/collation.js";
import { type Cell, cellsText } from "../../change/rows/row.js";
import type { Column } from "../../change/rows/table.js";
import type { RowWriter } from "../../change/rows/target.js";

/** What one foreign key does to the rows that point to `values`. Without `set`, they are deleted. */
export interface Step {
  dependent: Dependent;
  values: Cell[][];
  set: Cell[] | undefined;
}

/** The step for a parent whose cells go from `old` to `next`, or that is deleted. */
export function stepFor(dependent: Dependent, old: Cell[], next: Cell[] | undefined): Step[] {
  const action = next ? dependent.onUpdate : dependent.onDelete;
  if (action === "restrict" || old.includes(null) || (next && cellsText(old) === cellsText(next))) return [];
  return [{ dependent, values: [old], set: action === "cascade" ? next : old.map(() => null) }];
}

/** Whether one of two steps may change which rows the other finds. */
function interfere(a: Step, b: Step): boolean {
  const { ns, columns } = a.dependent;
  return ns === b.dependent.ns && Boolean(a.set ?? b.set) && b.dependent.columns.some((at) => columns.includes(at));
}

/** Steps of one foreign key that do the same to their rows become one, unless a step between them interferes. */
export function joined(steps: Step[]): Step[] {
  const groups: Step[] = [];
  const open = new Map<Dependent, Step>();
  for (const step of steps) {
    const last = open.get(step.dependent);
    if (last && cellsText(last.set ?? []) === cellsText(step.set ?? [])) last.values.push(...step.values);
    else {
      for (const [dependent, group] of open) if (interfere(group, step)) open.delete(dependent);
      open.set(step.dependent, step);
      groups.push(step);
    }
  }
  return groups;
}

/** Where a step writes text that the parent did not change. The source leaves the child's own spelling there. */
function respelled({ dependent: { table, columns }, values, set }: Step): number[] {
  const isText = (at: number): boolean => isLooselyCompared(table.columns[columns[at] as number] as Column);
  return [...columns.keys()].filter((at) => isText(at) && values.some((old) => old[at] === set?.[at]));
}

/** Why an update has not left the rows as the source's did, if so. Each begins with its old values of the foreign key. */
function whyWrong(step: Step, rows: Cell[][]): string | undefined {
  if (rows.length > 0 && step.dependent.feedsGenerated) return "a foreign key changed a generated column, unlogged";
  const isLost = respelled(step).some((at) => rows.some((row) => row[at] !== step.set?.[at]));
  return isLost ? "a foreign key changed rows that spell a part of it in their own way" : undefined;
}

/** The foreign keys that a step may set off. */
export function furtherOf({ dependent: { dependents, columns }, set }: Step): Dependent[] {
  return dependents.filter(({ parentColumns }) => !set || parentColumns.some((column) => columns.includes(column)));
}

/** Whether only the rows that it changes can show that a step has left them as the source's did. */
export function isWatched(step: Step): boolean {
  return step.set !== undefined && (respelled(step).length > 0 || step.dependent.feedsGenerated === true);
}

/** Has a writer take one step, in the table that it calls `ns`. Gives the steps that follow, or why it went wrong. */
export async function takeStep(writer: RowWriter, ns: string, step: Step): Promise<Step[] | string> {
  const { dependent, values, set } = step;
  const { table, columns } = dependent;
  const further = furtherOf(step);
  const watched = isWatched(step) ? columns : [];
  const returning = [...new Set([...watched, ...further.flatMap(({ parentColumns }) => parentColumns)])];
  const rows = (await writer.cascade?.({ ns, table, columns, values, set, returning })) ?? [];
  const why = watched.length > 0 && whyWrong(step, rows);
  if (why) return why;
  return further.flatMap((next) =>
    rows.flatMap((row) => {
      const old = next.parentColumns.map((column) => row[returning.indexOf(column)] as Cell);
      const written = (column: number, index: number): Cell =>
        (columns.includes(column) ? set?.[columns.indexOf(column)] : old[index]) as Cell;
      return stepFor(next, old, set && next.parentColumns.map(written));
    }),
  );
}

/** These foreign keys, and all that they may cascade to in turn. */
export function reachable(dependents: readonly Dependent[]): Dependent[] {
  const found = new Set(dependents);
  for (const dependent of found) for (const next of dependent.dependents) found.add(next);
  return [...found];
}

/** Whether a foreign key may carry a change from one of these tables, or into one. */
export function mayCascadeWith({ ns, before, after, dependents }: RowChange, tables: ReadonlySet<string>): boolean {
  if (!before || !dependents?.length) return false;
  const isKept = (place: number): boolean =>
    after !== undefined &&
    (after.cell(place) === undefined || cellsText([after.cell(place)]) === cellsText([before.cell(place)]));
  const reached = reachable(dependents.filter(({ parentColumns }) => !parentColumns.every(isKept)));
  return reached.some((dependent) => tables.has(ns) || tables.has(dependent.ns));
}
