import { join } from "node:path";
import type { DdlChange } from "../../change/change.js";
import type { Address, TargetContext } from "../../change/context.js";
import type { StateChanges, Target } from "../../change/target.js";
import { Sqlite } from "../../drivers/sqlite/database.js";
import { syncOutput, writeOutput } from "../../drivers/stdout.js";
import { SqliteDialect } from "../sql/sqlite/dialect.js";
import { State } from "../sql/state.js";
import { LinesTarget } from "./lines-target.js";

/** JSON lines on standard output. Nothing can be taken back, so lines after the checkpoint repeat after a crash. */
class JsonlOutput extends LinesTarget {
  protected readonly canEmpty = false;
  private readonly database: Sqlite;
  private readonly state: State;

  constructor(context: TargetContext) {
    super(context.reporter);
    this.database = new Sqlite(join(context.stateFolder, "stdout.state"), 0);
    this.state = new State(new SqliteDialect(this.database), context.name);
  }

  protected append(text: string): Promise<void> {
    return writeOutput(text);
  }

  protected async isNew(): Promise<boolean> {
    return (await this.state.read()).size === 0;
  }

  async readState(): Promise<Map<string, string>> {
    return this.state.read();
  }

  async takeOver(): Promise<void> {
    await this.state.takeOver();
  }

  async holdsData(): Promise<boolean> {
    return false;
  }

  async clear(drops: DdlChange[]): Promise<void> {
    for (const drop of drops) await this.alter(drop);
  }

  async commit(state: StateChanges): Promise<void> {
    syncOutput();
    await this.state.commit(state);
  }

  async close(): Promise<void> {
    this.database.close();
  }
}

export async function connect(_address: Address, context: TargetContext): Promise<Target> {
  return new JsonlOutput(context);
}
