import { TailraceError } from "../change/errors.js";
import { TableChanged } from "../change/rows/source.js";
import { CollectionGone } from "../change/source.js";
import type { Target } from "../change/target.js";
import { Findings } from "./findings.js";
import { Judge } from "./judge.js";
import type { Survey, Surveyed } from "./origin.js";
import type { Records } from "./pair.js";
import type { Run, Wanted } from "./run.js";
import { Subject, Subjects } from "./subject.js";
import { Tally } from "./tally.js";
import type { Stand } from "./watch.js";

/** One reading of both sides. It leaves to a later one what changed too much meanwhile. */
export class Pass<Item> {
  readonly subjects = new Subjects<Item>();
  readonly tally = new Tally<Subject<Item>>([]);
  /** Faults of structure, by namespace. They count once it is known that no DDL explains them. */
  readonly faults = new Map<string, string[]>();
  /** Reads that failed, perhaps because of DDL. */
  readonly failures = new Map<string, Error>();

  constructor(
    readonly run: Run<Item>,
    readonly target: Target,
    readonly stand: Stand,
    readonly wanted: Wanted | undefined,
  ) {}

  /** Gives what has to be read again. */
  async compare(): Promise<Wanted> {
    const { origin, selection, readers } = this.run.plan;
    try {
      const survey = await origin.survey(selection, readers);
      await this.read(survey).finally(() => survey.close());
      return await new Judge(this, survey.start).judge();
    } finally {
      this.tally.close();
    }
  }

  private readonly naming = (ns: string): string =>
    this.stand.catalog.get(ns)?.target ?? this.run.plan.selection.target(ns);

  /** What an earlier pass found stays only where this one looks at single rows again. */
  private findingsOf(ns: string): Findings<Item> {
    const { findings, budget } = this.run;
    const kept = this.wanted?.get(ns) && findings.get(ns);
    return kept || (findings.set(ns, new Findings(ns, this.naming(ns), budget)).get(ns) as Findings<Item>);
  }

  private async read({ namespaces }: Survey<Item>): Promise<void> {
    const { run, wanted, stand } = this;
    const { selection, sample = Number.POSITIVE_INFINITY } = run.plan;
    const isWanted = (ns: string): boolean => !wanted || wanted.has(ns);
    const chosen = namespaces.filter(({ original }) => isWanted(original.ns));
    run.expect(chosen.reduce((sum, { original }) => sum + Math.min(sample, original.estimatedRecords), 0));
    for (const ns of wanted?.keys() ?? []) if (!wanted?.get(ns)) run.findings.delete(ns);
    for (const each of chosen) await this.guarded(each.original.ns, () => this.readOne(each));
    const present = new Set(namespaces.map(({ original }) => original.ns));
    for (const [ns, { isView }] of stand.catalog.all()) {
      if (present.has(ns) || !isWanted(ns) || !selection.has(ns)) continue;
      this.findingsOf(ns);
      this.faults.set(ns, [`the source no longer has this ${isView ? "view" : "namespace"}`]);
    }
  }

  async guarded(ns: string, read: () => Promise<void>): Promise<void> {
    try {
      await read();
    } catch (error) {
      const isOfStore = error instanceof TailraceError && error.kind !== "usage";
      if (!isOfStore && !(error instanceof TableChanged || error instanceof CollectionGone)) throw error;
      // A server that is away would fail every other namespace too, one by one.
      if (this.failures.size > 0 && isOfStore && error.kind === "transient") throw error;
      this.failures.set(ns, error instanceof TailraceError ? error.at({ ns }) : (error as Error));
    }
    this.run.plan.signal.throwIfAborted();
  }

  private async readOne({ original, needsOrder, open }: Surveyed<Item>): Promise<void> {
    const { run, tally } = this;
    const { ns, estimatedRecords, isKeyless } = original;
    const { reader } = this.target;
    const { sample, readers, signal } = run.plan;
    const findings = this.findingsOf(ns);
    run.plan.onNamespace(ns, this.naming(ns));
    const copy = reader && (await open(reader, this.naming));
    if (!copy) return void run.findings.delete(ns);
    const subject = new Subject({ original, copy }, findings);
    const group = tally.groups.push(subject) - 1;
    const isAgain = this.wanted?.get(ns) !== undefined;
    this.subjects.byName.set(ns, subject);
    if (copy.faults.length > 0 && !isAgain)
      this.faults.set(
        ns,
        Array.from(copy.faults, ({ text }) => text),
      );
    if (needsOrder) findings.needsCopy();
    const onPage = (page: Records<unknown>): Promise<void> => {
      if (!isAgain) findings.result.compared += page.records.length;
      return run.count(ns, page);
    };
    const pace = { readers, signal, onPage };
    if (!subject.isReadable) return;
    if (sample === undefined || estimatedRecords <= sample) await subject.scanInto(tally, group, pace);
    else if (isKeyless) findings.result.unchecked = "a table without a key cannot be sampled";
    else await subject.sampleInto(tally, group, sample, pace);
  }
}
