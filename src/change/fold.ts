import type { RecordChange } from "./change.js";

/** What a run of changes does to one key: it sets or removes the record, or leaves it, and then patches it. */
export interface NetChange<Value = Buffer> {
  /** The first change to the key. */
  readonly first: RecordChange<Value>;
  /** The last insert, replace or delete. Without one, the patches apply to what the target holds. */
  base: RecordChange<Value> | undefined;
  /** The updates after `base`, in order. */
  updates: RecordChange<Value>[];
  /** How many updates came before any `base`, and so needed a record that the target already held. */
  leadingUpdates: number;
}

/** Collapses changes to one namespace into one net change a key. */
export function fold<Value>(changes: readonly RecordChange<Value>[]): NetChange<Value>[] {
  const byKey = new Map<string, NetChange<Value>>();
  for (const change of changes) {
    let net = byKey.get(change.keyText);
    if (!net) {
      net = { first: change, base: undefined, updates: [], leadingUpdates: 0 };
      byKey.set(change.keyText, net);
    }
    if (change.op === "update") {
      // Pushing to an empty array makes room for 17.
      if (net.updates.length === 0) net.updates = [change];
      else net.updates.push(change);
      if (!net.base) net.leadingUpdates++;
    } else {
      net.base = change;
      if (net.updates.length > 0) net.updates = [];
    }
  }
  return [...byKey.values()];
}

/** Sorts in place, into roughly the order of an index. Neighbouring writes then touch the same pages of the target. */
export function inKeyOrder<Value>(nets: NetChange<Value>[]): NetChange<Value>[] {
  return nets.sort(({ first: a }, { first: b }) => (a.keyText < b.keyText ? -1 : 1));
}
