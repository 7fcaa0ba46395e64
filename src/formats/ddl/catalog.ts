import { splitTableNamespace, tableNamespace } from "../../change/rows/table.js";
import { isText, listOf, optional, readStored, withFields } from "../../change/stored-format.js";
import type { Entries, StoredForeignKey, StoredProgram } from "./model.js";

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

/** A table's parents, or a trigger's table. */
function ownersOf(entry: Entries[Kind] | undefined): string[] {
  if (entry && "foreignKeys" in entry) return entry.foreignKeys.map(({ parent }) => parent);
  return entry && "on" in entry && entry.on ? [entry.on] : [];
}

const isEntry = withFields({ foreignKeys: optional(listOf(withFields({ parent: isText }))) });

const textOf = (entry: unknown): string => (typeof entry === "string" ? entry : JSON.stringify(entry));

/** The entries of the schema history, and which of them have changed. An entry is replaced, never edited. */
export class Catalog {
  /** Grows with every change, so that what was worked out from the entries can be seen to be stale. */
  revision = 0;
  /** An entry stays the text that it is stored as until it is asked for, which most of a large history never is. */
  private readonly byKind = new Map<string, Map<string, Entries[Kind] | string>>();
  private changes = new Map<string, string | undefined>();
  /** By a table's namespace: the tables whose foreign keys point to it, and its triggers. */
  private readonly attached = { table: new Map<string, Set<string>>(), trigger: new Map<string, Set<string>>() };

  constructor(entries: ReadonlyMap<string, string>) {
    for (const [key, json] of entries) {
      const colon = key.indexOf(":");
      this.put(key.slice(0, colon) as Kind, key.slice(colon + 1), json);
    }
  }

  private all(kind: Kind): Map<string, Entries[Kind] | string> {
    if (!this.byKind.has(kind)) this.byKind.set(kind, new Map());
    return this.byKind.get(kind) as Map<string, Entries[Kind] | string>;
  }

  names(kind: Kind): string[] {
    return [...this.all(kind).keys()];
  }

  get<K extends Kind>(kind: K, ns: string): Entries[K] | undefined {
    const [all, name] = [this.all(kind), foldName(kind, ns)];
    const entry = all.get(name);
    if (typeof entry === "string") all.set(name, JSON.parse(entry));
    return all.get(name) as Entries[K] | undefined;
  }

  /** `undefined` removes it. */
  set<K extends Kind>(kind: K, ns: string, entry: Entries[K] | undefined): void {
    const name = foldName(kind, ns);
    const json = entry && JSON.stringify(entry);
    if (json === textOf(this.all(kind).get(name))) return;
    // By way of its text, so that it is just what a restart would find.
    this.put(kind, name, json);
    this.changes.set(`${kind}:${name}`, json);
    this.revision++;
  }

  private put(kind: Kind, name: string, json: string | undefined): void {
    const index = kind === "table" || kind === "trigger" ? this.attached[kind] : undefined;
    const all = this.all(kind);
    for (const owner of ownersOf(this.get(kind, name))) {
      if (index?.get(owner)?.delete(name) && index.get(owner)?.size === 0) index.delete(owner);
    }
    if (!json) return void all.delete(name);
    const owners = ownersOf(readStored(json, `The stored definition of ${name}`, isEntry));
    all.set(name, json);
    for (const owner of owners) index?.set(owner, (index.get(owner) ?? new Set<string>()).add(name));
  }

  dropDatabase(database: string): void {
    const prefix = `${database}.`;
    this.set("database", database, undefined);
    for (const [kind, entries] of this.byKind) {
      if (kind === "temporary") continue;
      for (const ns of entries.keys()) if (ns.startsWith(prefix)) this.set(kind as Kind, ns, undefined);
    }
  }

  /** The foreign keys that point to a table, each with its own table's namespace. */
  childrenOf(parent: string): readonly [ns: string, key: StoredForeignKey][] {
    return [...(this.attached.table.get(parent) ?? [])].flatMap((ns) => {
      const keys = this.get("table", ns)?.foreignKeys.filter((key) => key.parent === parent) ?? [];
      return keys.map((key): [string, StoredForeignKey] => [ns, key]);
    });
  }

  triggersOn(table: string): StoredProgram[] {
    return [...(this.attached.trigger.get(table) ?? [])].map((ns) => this.get("trigger", ns) as StoredProgram);
  }

  entries(): Map<string, string> {
    const entries = new Map<string, string>();
    for (const [kind, all] of this.byKind) for (const [ns, entry] of all) entries.set(`${kind}:${ns}`, textOf(entry));
    return entries;
  }

  takeChanges(): Map<string, string | undefined> {
    const { changes } = this;
    this.changes = new Map();
    return changes;
  }
}
