import type { RowChange } from "../../../../change/rows/change.js";
import { foldKeyless, foldRows, type NetRow } from "../../../../change/rows/fold.js";
import type { Row } from "../../../../change/rows/row.js";
import type { LoggedRow } from "../../../../formats/binlog/rows/logged-row.js";
import { changesAny, type Run } from "./runs.js";

/** One row of a row event. */
export interface Step {
  readonly run: Run;
  /** To blame if it does not fit. */
  readonly change: RowChange;
  readonly before: LoggedRow | undefined;
  readonly after: LoggedRow | undefined;
}

export const isWhole = ({ before, after }: RowChange): boolean => before?.isWhole !== false && after?.isWhole !== false;

function step(run: Run, change: RowChange, before: Row | undefined, after: Row | undefined): Step {
  return { run, change, before: before as LoggedRow | undefined, after: after as LoggedRow | undefined };
}

/** All that leaves goes before all that comes, so no unique value is ever held twice, even in a swap. */
function keyedSteps(run: Run, nets: NetRow[], isLoose: boolean): Step[] {
  const [deletes, updates, inserts]: [Step[], Step[], Step[]] = [[], [], []];
  for (const { first, keyRow, existed, row } of nets) {
    if (existed && row && !isLoose && !changesAny(keyRow, row, run.table.unique)) {
      updates.push(step(run, first, keyRow, row));
      continue;
    }
    if (isLoose ? !row : existed) deletes.push(step(run, first, keyRow, undefined));
    if (row) inserts.push(step(run, first, undefined, row));
  }
  return deletes.concat(updates, inserts);
}

function keylessSteps(run: Run): Step[] {
  const [deletes, inserts]: [Step[], Step[]] = [[], []];
  for (const { first, row, count } of foldKeyless(run.changes)) {
    for (let left = count; left < 0; left++) deletes.push(step(run, first, row, undefined));
    for (let left = count; left > 0; left--) inserts.push(step(run, first, undefined, row));
  }
  return deletes.concat(inserts);
}

/** The fewest rows that have the effect of a run of logged changes. Parts of rows cannot be folded undecoded. */
export function stepsOf(run: Run, isLoose: boolean): Step[] {
  const { changes, table } = run;
  const mayFold = !run.cascades && changes.every(isWhole) && changes.some(({ before }) => before);
  if (!mayFold) return changes.map((change) => step(run, change, change.before, change.after));
  if (table.key.length === 0) return keylessSteps(run);
  return foldRows(changes).flatMap((nets) => keyedSteps(run, nets, isLoose));
}
