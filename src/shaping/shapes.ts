import type { Reporter } from "../change/context.js";
import type { LiftedColumn } from "../change/lifted.js";
import { type ActiveMark, ShapeList, type Shaping } from "../change/shaping.js";
import { liftedCell } from "./lift.js";
import type { Shape, ShapeRecipe } from "./shape.js";
import { membersOf } from "./tree.js";

export interface Rule extends ActiveMark {
  /** Without one, what matches is left as it is. */
  shape: ShapeRecipe | undefined;
}

const KEEPS_NOTHING: ShapeRecipe = {
  where: { paths: [], holds: () => false, incomparable: () => [] },
  ...{ exclude: [], mask: [], hash: [], rename: [], columns: [] },
  digest: () => "",
};

/** The shapes of one target. */
export class Shapes implements Shaping {
  readonly marks: ShapeList<Rule>;
  private readonly byTarget = new Map<string, { source: string; shape: Shape | undefined }>();
  private readonly filtered = new WeakMap<object, number>();

  constructor(
    rules: Rule[],
    private readonly reporter: Reporter,
  ) {
    this.marks = new ShapeList(rules);
  }

  name(source: string, target: string): void {
    if (this.byTarget.get(target)?.source === source) return;
    const [first, ...others] = this.marks.matching(source);
    if (first?.shape && others.some(({ shape }) => shape))
      this.reporter.warn(`Several shapes match ${source}. Only the first applies, that of ${first.match.join(", ")}.`);
    const recipe = this.marks.withholds(source) ? KEEPS_NOTHING : first?.shape;
    this.byTarget.set(target, { source, shape: recipe && { ...recipe, sourceNs: source } });
  }

  noteKept(page: unknown[], kept: unknown[]): void {
    this.filtered.set(page, page.length - kept.length);
  }

  filteredOutOf(page: object): number {
    return this.filtered.get(page) ?? 0;
  }

  /** By the name in the target. */
  of(ns: string): Shape | undefined {
    return this.byTarget.get(ns)?.shape;
  }

  liftedColumns(ns: string): LiftedColumn[] {
    const shape = this.of(ns);
    return (shape?.columns ?? []).map((lift) => ({
      name: lift.name,
      type: lift.type,
      isPatched: lift.path[0] === shape?.keepDeleted,
      cell: (document) => liftedCell(membersOf(document), lift, ns, this.reporter),
    }));
  }
}
