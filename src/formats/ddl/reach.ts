import type { Catalog } from "./catalog.js";
import type { References, WriteOp } from "./model.js";

/** What a statement comes to, through the known views, triggers, routines and foreign keys. It may list too much. */
export interface Reach {
  writes: string[];
  reads: string[];
  functions: string[];
  triggers: string[];
}

export function reachOf(statement: References, catalog: Catalog): Reach {
  const [writes, reads, functions, triggers] = [
    new Set<string>(),
    new Set<string>(),
    new Set<string>(),
    new Set<string>(),
  ];
  const seenWrites = new Set<string>();
  // It grows as it is walked, and takes nothing twice.
  const pending = new Set<References>([statement]);
  const follow = (more: References | undefined): unknown => more && pending.add(more);
  const followWrites = (more: References["writes"]): unknown =>
    more.length > 0 && follow({ writes: more, reads: [], functions: [], procedures: [] });

  const write = (ns: string, op: WriteOp): void => {
    if (seenWrites.has(`${op} ${ns}`)) return;
    seenWrites.add(`${op} ${ns}`);
    const view = catalog.get("view", ns);
    follow(view);
    if (view) return void followWrites(view.reads.map((base) => [base, op]));
    writes.add(ns);
    for (const trigger of catalog.triggersOn(ns)) {
      if (!trigger.firedBy?.includes(op)) continue;
      triggers.add(trigger.ns);
      follow(trigger);
    }
    if (op === "insert") return;
    for (const [child, key] of catalog.childrenOf(ns)) {
      const action = op === "delete" ? key.onDelete : key.onUpdate;
      if (action !== "restrict") followWrites([[child, action === "cascade" ? op : "update"]]);
    }
  };

  for (const references of pending) {
    for (const [ns, op] of references.writes) write(ns, op);
    for (const ns of references.reads) if (!follow(catalog.get("view", ns))) reads.add(ns);
    for (const ns of references.procedures) follow(catalog.get("procedure", ns));
    for (const ns of references.functions) {
      const routine = catalog.get("function", ns);
      if (routine) functions.add(routine.ns);
      follow(routine);
    }
  }
  return { writes: [...writes], reads: [...reads], functions: [...functions], triggers: [...triggers] };
}
