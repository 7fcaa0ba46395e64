import { randomUUID } from "node:crypto";
import type { StateChanges } from "../../change/target.js";
import type { Sqlite } from "../../drivers/sqlite/database.js";
import { takenOver } from "../ownership.js";

const OWNER = ":owner";

/** A pipeline's state in the table `_tailrace_state`. Keys that begin with a colon are the target's own. */
export class StateTable {
  private readonly owner = randomUUID();

  constructor(
    private readonly database: Sqlite,
    private readonly pipeline: string,
  ) {}

  private get exists(): boolean {
    return this.database.value("SELECT name FROM sqlite_schema WHERE name = '_tailrace_state'") !== undefined;
  }

  read(): Map<string, string> {
    const sql = "SELECT key, value FROM _tailrace_state WHERE pipeline = ? AND key NOT LIKE ':%'";
    return new Map(this.exists ? this.database.rows<[string, string]>(sql, this.pipeline) : []);
  }

  get(key: string): string | undefined {
    const sql = "SELECT value FROM _tailrace_state WHERE pipeline = ? AND key = ?";
    return this.exists ? this.database.value(sql, this.pipeline, key) : undefined;
  }

  /** The name of another pipeline that keeps a checkpoint here. */
  otherPipeline(): string | undefined {
    const sql = "SELECT pipeline FROM _tailrace_state WHERE pipeline <> ? AND key NOT LIKE ':%' LIMIT 1";
    return this.exists ? this.database.value(sql, this.pipeline) : undefined;
  }

  takeOver(): void {
    this.database.begin();
    this.database.exec(`CREATE TABLE IF NOT EXISTS _tailrace_state (
      pipeline TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (pipeline, key))`);
    this.set(OWNER, this.owner);
    this.database.exec("COMMIT");
  }

  /** Commits the state, and with it the transaction that is open. */
  commit(changes: StateChanges): void {
    this.database.begin();
    if (this.get(OWNER) !== this.owner) throw takenOver(this.pipeline, this.database.path);
    for (const [key, value] of changes) this.set(key, value);
    this.database.exec("COMMIT");
  }

  /** Forgets every pipeline. */
  erase(): void {
    this.database.exec("DROP TABLE IF EXISTS _tailrace_state");
  }

  private set(key: string, value: string | null): void {
    if (value === null)
      this.database.run("DELETE FROM _tailrace_state WHERE pipeline = ? AND key = ?", this.pipeline, key);
    else this.database.run("INSERT OR REPLACE INTO _tailrace_state VALUES (?, ?, ?)", this.pipeline, key, value);
  }
}
