import { TailraceError } from "../../change/errors.js";
import type { Dependent } from "../../change/rows/change.js";
import type { Catalog } from "./catalog.js";
import { hasShape, placeOf, type StoredForeignKey } from "./model.js";
import { shapeOf } from "./tables/shape.js";

const cascades = (key: StoredForeignKey): boolean => key.onDelete !== "restrict" || key.onUpdate !== "restrict";

/** The foreign keys along which a change can reach a selected table, at one revision of the catalog. */
export class DependentGraph {
  private readonly lists = new Map<string, Dependent[]>();

  constructor(
    private readonly catalog: Catalog,
    private readonly isSelected: (ns: string) => boolean,
  ) {}

  of(root: string): readonly Dependent[] {
    const known = this.lists.get(root);
    if (known) return known;
    const relevant = this.relevantBelow(root);
    // Each list exists before it is filled, which closes circles. None is kept unless all can be filled.
    const fresh = new Map<string, Dependent[]>([[root, []]]);
    for (const [parent, list] of fresh) {
      for (const [ns, key] of this.catalog.childrenOf(parent)) {
        if (!cascades(key) || !relevant.has(ns)) continue;
        const dependents = this.lists.get(ns) ?? fresh.get(ns) ?? [];
        if (!this.lists.has(ns)) fresh.set(ns, dependents);
        list.push({ ...this.link(ns, key), dependents });
      }
    }
    for (const [ns, list] of fresh) this.lists.set(ns, list);
    return this.of(root);
  }

  /** Of the tables that `root` cascades to: those that are selected, and all that cascade into them. */
  private relevantBelow(root: string): Set<string> {
    const { catalog } = this;
    // Both sets grow as they are walked.
    const below = new Set([root]);
    for (const parent of below) for (const [ns, key] of catalog.childrenOf(parent)) if (cascades(key)) below.add(ns);
    const relevant = new Set([...below].filter(this.isSelected));
    for (const ns of relevant) {
      for (const key of catalog.get("table", ns)?.foreignKeys ?? []) {
        if (cascades(key) && below.has(key.parent)) relevant.add(key.parent);
      }
    }
    return relevant;
  }

  private link(ns: string, key: StoredForeignKey): Omit<Dependent, "dependents"> {
    const [table, parent] = [ns, key.parent].map((each) => shapeOf(this.catalog.get("table", each)));
    const parentColumns = key.parentColumns.map((name) => placeOf(parent?.columns ?? [], name));
    if (!table || parentColumns.includes(-1)) {
      throw new TailraceError(
        "stopped",
        `Changes of ${key.parent} cascade to ${ns} unlogged, and the columns of ${table ? key.parent : ns} are not known.`,
        "Let the source's user read both tables, and copy the data again.",
        { ns: key.parent },
      );
    }
    const columns = key.columns.map((name) => placeOf(table.columns, name));
    const link = { ns, table, columns, parentColumns, onDelete: key.onDelete, onUpdate: key.onUpdate };
    const stored = this.catalog.get("table", ns);
    const words = hasShape(stored) ? stored.columns.flatMap(({ uses = [] }) => uses) : [];
    return key.columns.some((name) => words.includes(name.toLowerCase())) ? { ...link, feedsGenerated: true } : link;
  }
}
