import type { Reporter } from "../../change/context.js";
import { TailraceError } from "../../change/errors.js";
import { quoteIdentifier, type Sqlite } from "../../drivers/sqlite/database.js";

/**
 * The table of each namespace. SQLite ignores case in names and reserves `sqlite_`, so a name may need changing;
 * `_tailrace_tables` records what each became.
 */
export class Tables {
  constructor(
    private readonly database: Sqlite,
    private readonly reporter: Reporter,
  ) {}

  prepare(): void {
    this.database.exec("CREATE TABLE IF NOT EXISTS _tailrace_tables (ns TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE)");
  }

  namespaces(): string[] {
    return this.database.rows("SELECT ns FROM _tailrace_tables").map(([ns]) => ns);
  }

  /** The spelling of whatever has this name in any case. */
  private taken(name: string): string | undefined {
    // The pragma finds a name by hash, which spares a scan of the schema for all but the names that exist.
    if (this.database.value("SELECT name FROM pragma_table_info(?) LIMIT 1", name) === undefined) return undefined;
    return this.database.value("SELECT name FROM pragma_table_list(?)", name);
  }

  private recorded(ns: string): string | undefined {
    return this.database.value("SELECT name FROM _tailrace_tables WHERE ns = ?", ns);
  }

  /** The quoted name of the namespace's table, if it has one. A table that the user made under that name counts. */
  find(ns: string): string | undefined {
    const name = this.recorded(ns) ?? ns;
    return this.taken(name) === name ? quoteIdentifier(name) : undefined;
  }

  /** The table that the pipeline created. Making it anew would hide that its rows are gone. */
  require(ns: string): string {
    const table = this.find(ns);
    if (table) return table;
    if (this.recorded(ns) === undefined) return this.create(ns);
    throw new TailraceError(
      "stopped",
      `The table of ${ns} has been dropped or renamed in ${this.database.path}.`,
      "Put it back, or copy again with --resync.",
      { ns },
    );
  }

  create(ns: string): string {
    const existing = this.find(ns);
    if (existing) {
      this.record(ns, this.recorded(ns) ?? ns);
      return existing;
    }
    const table = quoteIdentifier(this.assignName(ns));
    this.database.exec(`CREATE TABLE ${table} (_id TEXT NOT NULL PRIMARY KEY, doc TEXT NOT NULL)`);
    return table;
  }

  drop(ns: string): void {
    const table = this.find(ns);
    if (table) this.database.exec(`DROP TABLE ${table}`);
    this.forget(ns);
  }

  rename(from: string, to: string): void {
    const table = this.require(from);
    this.drop(to);
    this.forget(from);
    // In two steps, since the new name may differ from the old by case alone.
    this.database.exec(`ALTER TABLE ${table} RENAME TO _tailrace_renaming`);
    this.database.exec(`ALTER TABLE _tailrace_renaming RENAME TO ${quoteIdentifier(this.assignName(to))}`);
  }

  private assignName(ns: string): string {
    const base = /^sqlite_/i.test(ns) ? `~${ns}` : ns;
    let name = base;
    for (let suffix = 2; this.taken(name) !== undefined; suffix++) name = `${base}~${suffix}`;
    if (name !== ns) this.reporter.altered(ns, `SQLite cannot give a table this name, so it is called ${name}`);
    this.record(ns, name);
    return name;
  }

  private record(ns: string, name: string): void {
    this.database.run("INSERT OR REPLACE INTO _tailrace_tables VALUES (?, ?)", ns, name);
  }

  private forget(ns: string): void {
    this.database.run("DELETE FROM _tailrace_tables WHERE ns = ?", ns);
  }
}
