// The whole port, as a user would write it, over a store that lasts as long as the process.
import { applyPatch, decodeDocument } from "../../../dist/index.js";

export const store = { state: new Map(), collections: new Map(), owner: undefined, ignoresDeletes: false };

export function read(ns) {
  return [...(store.collections.get(ns)?.values() ?? [])].map(decodeDocument);
}

export function connect() {
  const { state, collections } = store;
  const recordsOf = (ns) => collections.get(ns) ?? collections.set(ns, new Map()).get(ns);
  return {
    atomic: false,
    readState: () => new Map(state),
    takeOver() {
      store.owner = this;
    },
    list: () => [],
    holdsData: (ns) => collections.get(ns)?.size > 0,
    clear(drops) {
      for (const drop of drops) this.alter(drop);
    },
    load(_ns, changes) {
      this.write(changes, {});
    },
    write(changes, { overlap }) {
      const misfits = [];
      for (const change of changes) {
        const records = recordsOf(change.ns);
        const held = records.get(change.keyText);
        const next = change.after ?? (held && change.patch && applyPatch(held, change.patch, overlap));
        if (next) records.set(change.keyText, Buffer.from(next));
        else if (change.patch) misfits.push({ change, count: 1, reason: held ? "mismatch" : "missing" });
        else if (!store.ignoresDeletes) records.delete(change.keyText);
      }
      return misfits;
    },
    alter({ ns, ddl }) {
      if (ddl.action === "rename" && collections.has(ns)) collections.set(ddl.to, collections.get(ns));
      if (ddl.action === "rename" || ddl.action === "drop") collections.delete(ns);
      if (ddl.action === "create") recordsOf(ns);
    },
    settle() {},
    commit(changes) {
      if (store.owner !== this) throw new Error("The pipeline was taken over");
      for (const [key, value] of changes) value === null ? state.delete(key) : state.set(key, value);
    },
    close() {},
  };
}
