import type { Reporter } from "../change/context.js";
import { TailraceError } from "../change/errors.js";
import type { Selection } from "../change/selection.js";
import type { Target } from "../change/target.js";
import { formatDuration } from "../change/units.js";
import type { Checkpoint } from "../pipeline/state.js";
import { Throttle } from "../pipeline/throttle.js";
import { Budget, type Findings } from "./findings.js";
import type { Origin } from "./origin.js";
import type { Records } from "./pair.js";
import { Pass } from "./pass.js";
import { PipelineWatch } from "./watch.js";

const PASSES = 4;

/** Namespaces to read again, by their names in the source: whole, or for the records with certain ids. */
export type Wanted = Map<string, Set<string> | undefined>;

export interface VerifyProgress {
  phase: "comparing" | "rechecking" | "waiting for the pipeline" | "repairing";
  ns: string | undefined;
  compared: number;
  /** An estimate. */
  toCompare: number;
}

export interface Plan<Item> {
  origin: Origin<Item>;
  /** The target's address, without a password. */
  label: string;
  connectTarget(): Promise<Target>;
  selection: Selection;
  readers: number;
  maxRate: number | undefined;
  /** How many records of each namespace to compare, if not all. */
  sample: number | undefined;
  /** How many differences to list. */
  list: number;
  wait: number;
  signal: AbortSignal;
  reporter: Reporter;
  isRunning(checkpoint: Checkpoint | undefined): Promise<boolean>;
  /** Hears of each namespace and its name in the target, before it is read. */
  onNamespace(ns: string, target: string): void;
  onProgress(progress: VerifyProgress): void;
}

/** Compares a source with one target. */
export class Run<Item> {
  readonly findings = new Map<string, Findings<Item>>();
  readonly budget: Budget;
  readonly watch: PipelineWatch;
  private readonly throttle: Throttle;
  private readonly progress: VerifyProgress = { phase: "comparing", ns: undefined, compared: 0, toCompare: 0 };

  constructor(readonly plan: Plan<Item>) {
    const onWaiting = (): void => this.enter("waiting for the pipeline");
    this.watch = new PipelineWatch({ ...plan, covers: plan.origin.covers, onWaiting });
    this.budget = new Budget(plan.list);
    this.throttle = new Throttle(plan.maxRate);
  }

  /** Of these namespaces, or else of all that are selected. */
  async compare(only?: string[]): Promise<void> {
    let wanted: Wanted | undefined = only && new Map(only.map((ns) => [ns, undefined]));
    for (let passes = 0; passes < PASSES && wanted?.size !== 0; passes++) {
      // Anew for each pass, since a target remembers what its tables are like.
      const target = await this.plan.connectTarget();
      try {
        const stand = await this.watch.waitFor(target);
        if (this.watch.state === "behind") {
          if (passes > 0) break;
          throw this.stillCopying();
        }
        wanted = await new Pass(this, target, stand, wanted).compare();
      } finally {
        await target.close();
      }
    }
    for (const [ns, ids] of wanted ?? []) {
      const { result } = this.findings.get(ns) as Findings<Item>;
      if (ids) result.unsettled += ids.size;
      else result.unchecked = "its structure changed, and it did not settle";
    }
  }

  private stillCopying(): TailraceError {
    const { label, wait } = this.plan;
    const cause = `The pipeline is still copying into ${label} after ${formatDuration(wait / 1000)}, so nothing can be judged yet.`;
    return new TailraceError(
      "stopped",
      cause,
      "Verify once `tailrace status` shows it following, or give a longer --wait.",
    );
  }

  /** One that still runs may be reading its relay. */
  async lostPosition(checkpoint: Checkpoint | undefined): Promise<void> {
    this.watch.state = (await this.plan.isRunning(checkpoint)) ? "behind" : "stopped";
    this.plan.reporter.warn("The source's log no longer reaches back to the pipeline's checkpoint.");
  }

  selectsAllOf(database: string): boolean {
    const { selection } = this.plan;
    return selection.rules.exclude.length === 0 && selection.has(`${database}.\u0001`);
  }

  enter(phase: VerifyProgress["phase"]): void {
    Object.assign(this.progress, { phase, ns: undefined });
    this.plan.onProgress({ ...this.progress });
  }

  expect(records: number): void {
    this.progress.toCompare = this.progress.compared + records;
    this.enter("comparing");
  }

  count(ns: string, { records, bytes }: Records<unknown>): Promise<void> {
    const { progress, plan } = this;
    progress.compared += records.length;
    plan.onProgress({ ...progress, ns, toCompare: Math.max(progress.toCompare, progress.compared) });
    return this.throttle.pay(bytes, performance.now(), plan.signal);
  }
}
