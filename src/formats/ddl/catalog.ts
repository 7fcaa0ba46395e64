import { splitTableNamespace, tableNamespace } from "../../change/rows/table.js";
import type { Entries, StoredForeignKey } from "./model.js";

type Kind = keyof Entries;

/** Case counts in no name of these. */
const CASELESS: Kind[] = ["function", "procedure", "event", "package"];

export function databaseOf(ns: string): string {
  return tableNamespace(splitTableNamespace(ns)[0]);
}

function foldName(kind: Kind, ns: string): string {
  if (!CASELESS.includes(kind)) return ns;
  const [database, name] = splitTableNamespace(ns);
  return tableNamespace(database, name.toLowerCase());
}

/** The entries of the schema history, and which of them have changed. An entry is replaced, never edited. */
export class Catalog {
  /** Grows with every change, so that what was worked out from the entries can be seen to be stale. */
  revision = 0;
  private readonly byKind = new Map<string, Map<string, unknown>>();
  private changes = new Map<string, string | undefined>();
  private children: Map<string, [string, StoredForeignKey][]> | undefined;

  constructor(entries: ReadonlyMap<string, string>) {
    for (const [key, json] of entries) {
      const colon = key.indexOf(":");
      this.all(key.slice(0, colon) as Kind).set(key.slice(colon + 1), JSON.parse(json));
    }
  }

  all<K extends Kind>(kind: K): Map<string, Entries[K]> {
    if (!this.byKind.has(kind)) this.byKind.set(kind, new Map());
    return this.byKind.get(kind) as Map<string, Entries[K]>;
  }

  get<K extends Kind>(kind: K, ns: string): Entries[K] | undefined {
    return this.all(kind).get(foldName(kind, ns));
  }

  /** `undefined` removes it. */
  set<K extends Kind>(kind: K, ns: string, entry: Entries[K] | undefined): void {
    const name = foldName(kind, ns);
    const json = entry && JSON.stringify(entry);
    if (json === JSON.stringify(this.all(kind).get(name))) return;
    // By way of its text, so that it is just what a restart would find.
    if (json) this.all(kind).set(name, JSON.parse(json));
    else this.all(kind).delete(name);
    this.changes.set(`${kind}:${name}`, json);
    this.revision++;
    if (kind === "table") this.children = undefined;
  }

  dropDatabase(database: string): void {
    for (const [kind, entries] of this.byKind) {
      if (kind === "temporary") continue;
      for (const ns of entries.keys()) if (databaseOf(ns) === database) this.set(kind as Kind, ns, undefined);
    }
  }

  /** The foreign keys that point to a table, each with its own table's namespace. */
  childrenOf(parent: string): readonly [ns: string, key: StoredForeignKey][] {
    if (!this.children) {
      this.children = new Map();
      for (const [ns, { foreignKeys }] of this.all("table")) {
        for (const key of foreignKeys) {
          if (!this.children.has(key.parent)) this.children.set(key.parent, []);
          this.children.get(key.parent)?.push([ns, key]);
        }
      }
    }
    return this.children.get(parent) ?? [];
  }

  entries(): Map<string, string> {
    const entries = new Map<string, string>();
    for (const [kind, all] of this.byKind)
      for (const [ns, entry] of all) entries.set(`${kind}:${ns}`, JSON.stringify(entry));
    return entries;
  }

  takeChanges(): Map<string, string | undefined> {
    const { changes } = this;
    this.changes = new Map();
    return changes;
  }
}
