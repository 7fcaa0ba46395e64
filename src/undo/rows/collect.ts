import { TailraceError } from "../../change/errors.js";
import type { RowChange, SchemaChange, TableChange } from "../../change/rows/change.js";
import type { Column } from "../../change/rows/table.js";
import { applyStateChanges } from "../../change/target.js";
import { RowsFlag } from "../../formats/binlog/rows/rows-event.js";
import { type Job, Refusals, shortened, Tally } from "../job.js";
import { chunksIn, type Log, noSuchTransaction } from "../range.js";
import { type Step, Steps } from "./steps.js";

export const NARROW =
  "Narrow the range or the selection, or recover the logged rows to a side table with --into TABLE.";
const GIVE_SCHEMA = "Give --schema a dump of the definitions as they were where the range begins.";
const NO_CASCADES = RowsFlag.noForeignKeyChecks | RowsFlag.cascadesLogged;

/** Where a table was first changed in each way. Whether that matters depends on definitions that come later. */
export interface Usage {
  insert?: string;
  update?: string;
  delete?: string;
  /** Those that may have cascaded unlogged: a delete, and by column an update. */
  cascadingDelete?: string;
  cascadingUpdates: Map<string, string>;
}

type History = Map<string, string>;

/** What a range of the log holds, and what of it cannot be reversed. */
export class Collected {
  readonly steps: Steps;
  readonly refusals = new Refusals();
  readonly usage = new Map<string, Usage>();
  readonly tally: Tally;
  hasGuessed = false;
  private isEmpty = true;

  constructor(
    private readonly job: Job<TableChange>,
    /** The schema history, as far as reading has got. */
    readonly history: History,
  ) {
    this.steps = new Steps(job.scratch, job.reporter);
    this.tally = new Tally(job.reporter);
  }

  async read(log: Log<TableChange>, purpose: "apply" | "show"): Promise<this> {
    const { job } = this;
    const { only } = job.range;
    for await (const chunk of chunksIn(log, job.range, job, { purpose, history: new Map(this.history) })) {
      applyStateChanges(this.history, chunk.history);
      for (const change of chunk.changes) if (!only || change.origin.position === only) this.take(change);
    }
    if (only && this.isEmpty) throw noSuchTransaction(only);
    return this;
  }

  private take(change: TableChange): void {
    const site = { ns: change.ns, position: change.origin.position };
    this.isEmpty = false;
    if (change.kind === "row") this.takeRow(change);
    else if (change.kind === "schema") this.takeDdl(change);
    else if (!change.isTemporary) {
      const reason = `A write to ${change.ns} is logged as a statement, without the rows that it changed: ${quoted(change)}`;
      this.refusals.add(reason, `${NARROW} Only binlog_format=ROW logs every row.`, site);
    }
  }

  private takeDdl(change: SchemaChange): void {
    const { ns, origin } = change;
    const reason = `The log cannot reverse the DDL on ${ns} at ${origin.position}: ${quoted(change)}`;
    if (this.job.leavesOutDdl) this.job.reporter.warn(reason);
    else this.refusals.add(reason, NARROW, { ns, position: origin.position });
  }

  private takeRow(change: RowChange): void {
    const { job, refusals } = this;
    const { ns, op, table, origin } = change;
    const site = { ns, position: origin.position };
    const isWanted = job.selection.has(ns) && job.passes(change);
    // The rest come only because they may have cascaded into the selection.
    if (!isWanted && job.selection.has(ns)) return;
    const { step, changed, lacks } = this.steps.read(change);
    this.noteCascades(change, step, changed);
    if (!isWanted) return;
    if (table.isGuessed) {
      this.hasGuessed = true;
      refusals.add(`The names of the columns of ${ns} are not known.`, GIVE_SCHEMA, site);
    } else if (lacks.length > 0) {
      const reason = `The log holds a partial row image for ${op}s of ${ns}, without ${shortened(lacks.join(", "))}.`;
      refusals.add(reason, `${NARROW} Only binlog_row_image=FULL logs every column.`, site);
    }
    if (job.into ? op === "insert" : changed.every((place) => table.columns[place]?.generated)) return;
    if (job.into) this.steps.list.push({ ...step, after: [] });
    else this.steps.add(step, changed);
    this.tally.count(ns, op);
    this.usageOf(ns)[op] ??= origin.position;
  }

  private usageOf(ns: string): Usage {
    if (!this.usage.has(ns)) this.usage.set(ns, { cascadingUpdates: new Map() });
    return this.usage.get(ns) as Usage;
  }

  private noteCascades({ ns, op, table, dependents = [] }: RowChange, step: Step, changed: number[]): void {
    const { position, flags } = step;
    if (op === "insert" || flags & NO_CASCADES) return;
    for (const { ns: child, onDelete, onUpdate, parentColumns } of dependents) {
      const isSetOff = parentColumns.some((place) => changed.includes(place));
      if (isSetOff && (op === "delete" ? onDelete : onUpdate) !== "restrict")
        refuseCascade(this, op, ns, child, position);
    }
    if (!this.job.selection.has(ns)) return;
    const usage = this.usageOf(ns);
    if (op === "delete") usage.cascadingDelete ??= position;
    for (const place of op === "update" ? changed : []) {
      const name = (table.columns[place] as Column).name.toLowerCase();
      if (!usage.cascadingUpdates.has(name)) usage.cascadingUpdates.set(name, position);
    }
  }
}

export function refuseCascade({ refusals }: Collected, op: string, ns: string, child: string, position: string): void {
  const reason = `A foreign key cascades ${op}s of ${ns} to ${child}, and the log does not hold the rows changed there.`;
  refusals.add(reason, NARROW, { ns, position });
}

function quoted({ statement }: Exclude<TableChange, RowChange>): string {
  return `"${shortened(statement.text.trim().replace(/\s+/g, " "), 120)}".`;
}

/** The definitions that the log's own DDL gives, from its beginning up to the range. No row is decoded. */
async function historyBefore(log: Log<TableChange>, job: Job<TableChange>): Promise<History> {
  const history: History = new Map();
  const after = { ...(await log.locate({ kind: "earliest" }, "before")), time: Number.MAX_SAFE_INTEGER };
  if (log.compare(after.position, job.range.after.position) >= 0) return history;
  for await (const chunk of chunksIn(log, { after, until: job.range.after }, job, { purpose: "show" }))
    applyStateChanges(history, chunk.history);
  return history;
}

const isAboutShape = (error: unknown): error is TailraceError =>
  error instanceof TailraceError && error.kind === "stopped" && error.site.ns !== undefined;

/** Today's definitions serve unless a table has been altered since. Only then is the earlier log searched for its own. */
export async function collect(log: Log<TableChange>, job: Job<TableChange>, hasSchema: boolean): Promise<Collected> {
  if (job.server && !hasSchema) {
    const collected = await new Collected(job, new Map()).read(log, "apply").catch((error) => {
      if (!isAboutShape(error)) throw error;
    });
    if (collected && !collected.hasGuessed) return collected;
  }
  const history = hasSchema ? new Map() : await historyBefore(log, job);
  return new Collected(job, history).read(log, job.into ? "show" : "apply").catch((error) => {
    if (!isAboutShape(error)) throw error;
    throw new TailraceError("stopped", error.message, `${GIVE_SCHEMA} Or ${NARROW.replace("N", "n")}`, error.site);
  });
}
