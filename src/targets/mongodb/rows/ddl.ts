import type { Reporter } from "../../../change/context.js";
import type { Effect, SchemaChange } from "../../../change/rows/change.js";
import { NeedsCopy } from "../../../change/rows/target.js";
import { digest } from "../../sql/names.js";
import type { StateCollection } from "../state.js";
import { Layout } from "./layout.js";
import { obstacle, reshapings } from "./reshape.js";
import type { Tables } from "./tables.js";

/** In the pipeline's state, so that it goes with the very commit that passes the DDL. */
export const DDL_PROGRESS = "target:ddl";

interface Step {
  /** It may be run again until the next has begun. */
  run(): Promise<void>;
  /** Set where the step makes a table anew, which is right only for an empty one. */
  unlessEmpty?: NeedsCopy;
}

/** The name that a table had before these effects. */
function nameBefore(ns: string, effects: Effect[]): string {
  return effects.reduceRight(
    (name, effect) => (effect.action === "rename" && effect.to === name ? effect.ns : name),
    ns,
  );
}

/** Follows DDL in steps, and counts them durably: a second swap of two names would undo the first. */
export class DdlSteps {
  constructor(
    private readonly tables: Tables,
    private readonly state: StateCollection,
    private readonly reporter: Reporter,
  ) {}

  async follow({ origin }: SchemaChange, effects: Effect[]): Promise<void> {
    const plans = effects.map((effect) => this.stepsOf(effect));
    const steps = plans.flat();
    const statement = digest(JSON.stringify([origin.position, effects.map(({ action, ns }) => [action, ns])]), 16);
    const [begun, count] = this.state.ownValue(DDL_PROGRESS)?.split(" ") ?? [];
    const done = begun === statement ? Number(count) : 0;
    for (const [at, plan] of done === 0 ? plans.entries() : []) {
      const refusal = plan[0]?.unlessEmpty;
      if (refusal && (await this.tables.holdsData(nameBefore(refusal.ns, effects.slice(0, at))))) throw refusal;
    }
    for (let at = done; at < steps.length; at++) {
      await steps[at]?.run();
      if (steps.length > 1) await this.state.commit(new Map([[DDL_PROGRESS, `${statement} ${at + 1}`]]));
    }
  }

  private async make(layout: Layout): Promise<void> {
    await this.tables.create(layout.ns);
    await this.tables.addIndexes(layout);
  }

  private stepsOf(effect: Effect): Step[] {
    const { tables, reporter } = this;
    const { ns } = effect;
    if (effect.action === "alter") return this.alterSteps(effect);
    if (effect.action === "drop") return [{ run: () => tables.drop(ns) }];
    if (effect.action === "truncate") return [{ run: () => tables.empty(ns) }];
    if (effect.action === "rename" && !effect.isView) return [{ run: () => tables.rename(ns, effect.to) }];
    if (effect.action === "defineProgram" && effect.program === "view")
      reporter.warn(`${ns} is a view. It holds no rows, so MongoDB gets no collection for it.`);
    const table = effect.action === "create" && effect.table;
    return table ? [{ run: () => this.make(new Layout(ns, table, reporter)) }] : [];
  }

  private alterSteps({ ns, before, table, columns, movesRows }: Extract<Effect, { action: "alter" }>): Step[] {
    const { tables, reporter } = this;
    if (movesRows) throw new NeedsCopy(ns, "an ALTER added or removed rows without logging them");
    if (!before || !table) throw new NeedsCopy(ns, "an ALTER left its shape unknown");
    const [old, layout] = [new Layout(ns, before, reporter), new Layout(ns, table, reporter)];
    const why = obstacle(old, layout, columns);
    const updates = why ? [] : reshapings(old, layout, columns);
    return [
      { run: () => tables.dropStaleIndexes(layout), unlessEmpty: why ? new NeedsCopy(ns, why) : undefined },
      ...updates.map((update) => ({ run: () => tables.updateAll(ns, update) })),
      { run: () => this.make(layout) },
    ];
  }
}
