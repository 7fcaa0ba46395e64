import { type DdlChange, groupByNamespace, type RecordChange } from "../../change/change.js";
import { fold } from "../../change/fold.js";
import type { RowWriter } from "../../change/rows/target.js";
import type { Misfit, StateChanges, Target, WriteOptions } from "../../change/target.js";
import type { Sqlite } from "../../drivers/sqlite/database.js";
import { decodeDocument } from "../../formats/bson/decode.js";
import { netDocument } from "../../formats/patch/net-effect.js";
import { SqliteDialect } from "../sql/sqlite/dialect.js";
import { State } from "../sql/state.js";
import type { Calls } from "./calls.js";
import { SimpleRows } from "./rows.js";

/** The port, over the easy form. The user's store holds no state, so that is in a SQLite file. */
export class SimpleAdapter implements Target {
  readonly atomic = false;
  readonly renames = false;
  private readonly state: State;

  constructor(
    private readonly calls: Calls,
    private readonly stateFile: Sqlite,
    pipeline: string,
  ) {
    this.state = new State(new SqliteDialect(stateFile), pipeline);
  }

  async rows(): Promise<RowWriter> {
    return new SimpleRows(this.calls);
  }

  readState(): Promise<Map<string, string>> {
    return this.state.read();
  }

  takeOver(): Promise<void> {
    return this.state.takeOver();
  }

  async list(): Promise<[]> {
    return [];
  }

  holdsData(ns: string): Promise<boolean> {
    return this.calls.holdsData(ns);
  }

  async clear(drops: DdlChange[]): Promise<void> {
    for (const drop of drops) await this.alter(drop);
  }

  private set({ ns, keyText, key, origin }: RecordChange, document: Buffer | undefined): Promise<void> {
    const record = { ns, id: keyText, key: decodeDocument(key) };
    return this.calls.set(record, document && decodeDocument(document), origin.position);
  }

  async load(_ns: string, changes: RecordChange[]): Promise<void> {
    for (const change of changes) await this.set(change, change.after);
  }

  async write(changes: RecordChange[], { overlap }: WriteOptions): Promise<Misfit[]> {
    const misfits: Misfit[] = [];
    for (const net of [...groupByNamespace(changes).values()].flatMap(fold)) {
      if (net.base) await this.set(net.base, netDocument(net, undefined, overlap, misfits));
      else misfits.push({ change: net.first, count: net.updates.length, reason: "partial" });
    }
    return misfits;
  }

  async alter({ ns, ddl: { action } }: DdlChange): Promise<void> {
    if (action === "create" || action === "drop") await this.calls.command(ns, action);
  }

  async settle(): Promise<void> {}

  async commit(state: StateChanges): Promise<void> {
    await this.calls.flush();
    await this.state.commit(state);
  }

  async close(): Promise<void> {
    try {
      await this.calls.close();
    } finally {
      this.stateFile.close();
    }
  }
}
