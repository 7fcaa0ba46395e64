import type { Catalog } from "./catalog.js";
import type { References } from "./model.js";
import type { Command } from "./syntax/command.js";

/** One session's temporary tables. Each hides any real table of its name, from that session alone. */
export class TemporaryTables {
  constructor(
    private readonly catalog: Catalog,
    private readonly thread: number,
  ) {}

  has(ns: string): boolean {
    return this.catalog.get("temporary", ns)?.threads.includes(this.thread) ?? false;
  }

  /** Follows what a command does to temporary tables. Gives those tables, and what is left of it for real ones. */
  follow(command: Command): { tables: string[]; rest?: Command; references?: References } {
    switch (command.type) {
      case "createTemporary":
        this.set(command.ns, true);
        return { tables: [command.ns], references: command.scan };
      case "createTable": {
        const isLikeTemporary = command.table.like !== undefined && this.has(command.table.like);
        return { tables: [], rest: { ...command, table: { ...command.table, isLikeTemporary } } };
      }
      case "dropTables": {
        const tables = command.tables.filter((ns) => this.has(ns));
        const real = command.isTemporary ? [] : command.tables.filter((ns) => !this.has(ns));
        for (const ns of tables) this.set(ns, false);
        return real.length > 0 ? { tables, rest: { ...command, tables: real } } : { tables };
      }
      case "renameTables": {
        const tables: string[] = [];
        const pairs = command.pairs.filter(([from, to]) => !(this.rename(from, to) && tables.push(from, to)));
        return pairs.length > 0 ? { tables, rest: { ...command, pairs } } : { tables };
      }
      case "alterTable":
      case "truncate": {
        const to = (command.type === "alterTable" && command.alteration.renameTo) || command.ns;
        return this.rename(command.ns, to) ? { tables: [command.ns, to] } : { tables: [], rest: command };
      }
      default:
        return { tables: [], rest: command };
    }
  }

  private rename(from: string, to: string): boolean {
    if (!this.has(from)) return false;
    this.set(from, false);
    this.set(to, true);
    return true;
  }

  private set(ns: string, exists: boolean): void {
    const threads = this.catalog.get("temporary", ns)?.threads.filter((thread) => thread !== this.thread) ?? [];
    if (exists) threads.push(this.thread);
    this.catalog.set("temporary", ns, threads.length > 0 ? { threads } : undefined);
  }
}
