import { type DdlChange, groupByNamespace, type RecordChange } from "../../change/change.js";
import type { Address, Reporter, TargetContext } from "../../change/context.js";
import { TailraceError } from "../../change/errors.js";
import { fold, inKeyOrder, type NetChange } from "../../change/fold.js";
import type { Misfit, StateChanges, Target, WriteOptions } from "../../change/target.js";
import { Sqlite } from "../../drivers/sqlite/database.js";
import { INVALID_UTF8_RULE, JsonWriter } from "../../formats/bson/json.js";
import { readStoredJson } from "../../formats/bson/stored-json.js";
import { hasOverwrittenUpdates, netDocument, overwrittenMisfit } from "../../formats/patch/net-effect.js";
import { pathOf } from "../path.js";
import { StateTable } from "./state-table.js";
import { Tables } from "./tables.js";

/** A wait here blocks the whole process, so it is short, and the pipeline's own retries do the rest. */
const BUSY_TIMEOUT_MS = 1000;

interface Statements {
  select: string;
  upsert: string;
  remove: string;
}

function statementsFor(table: string): Statements {
  return {
    select: `SELECT doc FROM ${table} WHERE _id = ?`,
    upsert: `INSERT INTO ${table} (_id, doc) VALUES (?, ?) ON CONFLICT (_id) DO UPDATE SET doc = excluded.doc`,
    remove: `DELETE FROM ${table} WHERE _id = ?`,
  };
}

/** A table for each collection. The data and the checkpoint commit in one transaction. */
class SqliteTarget implements Target {
  readonly atomic = true;
  private readonly state: StateTable;
  private readonly tables: Tables;
  private readonly reporter: Reporter;
  private readonly json = new JsonWriter();

  constructor(
    private readonly database: Sqlite,
    context: TargetContext,
  ) {
    this.reporter = context.reporter;
    this.state = new StateTable(database, context.name);
    this.tables = new Tables(database, context.reporter);
  }

  async readState(): Promise<Map<string, string>> {
    return this.state.read();
  }

  async takeOver(): Promise<void> {
    // Readers and the writer then never wait for each other. A power cut can undo whole commits, but never part of one.
    this.database.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32000");
    this.database.exec("PRAGMA journal_size_limit = 67108864");
    this.tables.prepare();
    this.state.takeOver();
  }

  async list(database: string): Promise<{ ns: string; isView: boolean }[]> {
    return this.tables
      .namespaces()
      .filter((ns) => ns.startsWith(`${database}.`))
      .map((ns) => ({ ns, isView: false }));
  }

  async holdsData(ns: string): Promise<boolean> {
    const table = this.tables.find(ns);
    return table !== undefined && this.database.rows(`SELECT 1 FROM ${table} LIMIT 1`).length > 0;
  }

  async clear(drops: DdlChange[]): Promise<void> {
    for (const drop of drops) await this.alter(drop);
  }

  async load(ns: string, changes: RecordChange[]): Promise<void> {
    this.database.begin();
    const sql = statementsFor(this.tables.require(ns));
    for (const change of changes) this.put(sql, change, change.after as Buffer);
  }

  async write(changes: RecordChange[], options: WriteOptions): Promise<Misfit[]> {
    this.database.begin();
    const misfits: Misfit[] = [];
    for (const [ns, group] of groupByNamespace(changes)) {
      const sql = statementsFor(this.tables.require(ns));
      for (const net of inKeyOrder(fold(group))) this.apply(sql, net, options, misfits);
    }
    return misfits;
  }

  private apply(sql: Statements, net: NetChange, options: WriteOptions, misfits: Misfit[]): void {
    const { first } = net;
    if (options.countMisfits && hasOverwrittenUpdates(net) && !this.stored(sql, first))
      misfits.push(overwrittenMisfit(net));
    const document = netDocument(net, net.base ? undefined : this.stored(sql, first), options.overlap, misfits);
    if (document) this.put(sql, first, document);
    else if (net.base) this.database.run(sql.remove, first.keyText);
  }

  private stored(sql: Statements, { ns, keyText, origin }: RecordChange): Buffer | undefined {
    const json = this.database.value(sql.select, keyText);
    if (json === undefined) return undefined;
    const document = readStoredJson(String(json));
    if (document) return document;
    throw new TailraceError(
      "stopped",
      `A row in ${this.database.path} has been changed by something else: its doc is not a JSON object.`,
      "Delete that row and run with --on-drift repair, or copy again with --resync.",
      { ns, key: keyText, position: origin.position },
    );
  }

  private put(sql: Statements, { ns, keyText }: RecordChange, document: Buffer): void {
    this.database.run(sql.upsert, keyText, this.json.document(document));
    if (this.json.metInvalidText) this.reporter.altered(ns, INVALID_UTF8_RULE);
    this.json.metInvalidText = false;
  }

  async alter({ ns, ddl }: DdlChange): Promise<void> {
    this.database.begin();
    if (ddl.action === "create") this.tables.create(ns);
    else if (ddl.action === "drop") this.tables.drop(ns);
    else if (ddl.action === "rename") this.tables.rename(ns, ddl.to);
    else if (ddl.action === "view")
      this.reporter.warn(`${ns} is a view. It holds no documents, so SQLite gets no table for it.`);
  }

  async settle(): Promise<void> {}

  async commit(state: StateChanges): Promise<void> {
    this.state.commit(state);
  }

  async close(): Promise<void> {
    this.database.close();
  }
}

export async function connect(address: Address, context: TargetContext): Promise<Target> {
  return new SqliteTarget(new Sqlite(pathOf(address), BUSY_TIMEOUT_MS), context);
}
