import type { Origin, RecordChange } from "../../change/change.js";
import type { Effect, RowChange, SchemaChange } from "../../change/rows/change.js";
import type { TableDefinition } from "../../change/rows/source.js";
import type { Statement } from "../../change/rows/statement.js";
import type { Table } from "../../change/rows/table.js";
import { quoteNamespace } from "../ddl/quote.js";
import { CollectionRecords } from "./documents/records.js";
import { type Connector, type Settings, settingsOf } from "./envelope.js";
import type { DebeziumOptions, DebeziumRecord, SnapshotMark } from "./record.js";
import { TableRecords } from "./tables/rows.js";
import { schemaChange, type Told } from "./tables/schema-change.js";

/** A source that makes namespaces without end must not make this grow without end. */
const MOST_KEPT = 10_000;
/** For the schema block of a truncate, when no row has shown what the table is like. */
const UNSEEN: Table = { columns: [], key: [], indexes: [], foreignKeys: [] };

function keep<Value>(known: Map<string, Value>, ns: string, value: Value): Value {
  if (known.size >= MOST_KEPT) known.clear();
  known.set(ns, value);
  return value;
}

/** Turns changes into the records that Debezium would send. Each method appends to `records`, in the order to keep. */
export class DebeziumEncoder {
  private readonly tables = new Map<string, TableRecords>();
  private readonly collections = new Map<string, CollectionRecords>();
  /** As far as this run has seen them. A rename and a truncate do not bring their table along. */
  private readonly shapes = new Map<string, Table | undefined>();
  private lastStatement: Buffer | undefined;
  private readonly settings: Record<Connector, Settings>;

  constructor(options: DebeziumOptions, reporter: Settings["reporter"]) {
    const of = (connector: Connector) => settingsOf(connector, options, reporter);
    this.settings = { mysql: of("mysql"), mariadb: of("mariadb"), mongodb: of("mongodb") };
  }

  /** A delete also gives a tombstone, and a new key gives a delete, a tombstone and an insert. Rows must be whole. */
  row(records: DebeziumRecord[], change: RowChange, mark: SnapshotMark = "false"): void {
    this.recordsOf(change.ns, change.table, change.origin).add(records, change, mark);
  }

  /** The log does not have the document `after` an update. Unless it is given, the record has null there. */
  document(records: DebeziumRecord[], change: RecordChange, mark: SnapshotMark = "false", after?: Buffer): void {
    const { ns } = change;
    const { collections } = this;
    const collection = collections.get(ns) ?? keep(collections, ns, new CollectionRecords(ns, this.settings.mongodb));
    collection.add(records, change, mark, after);
  }

  /** Tells of a table that is about to be copied. */
  definition(records: DebeziumRecord[], ns: string, { table, sql }: TableDefinition, origin: Origin): void {
    keep(this.shapes, ns, table);
    records.push(schemaChange(this.settingsFor(origin), { ns, sql, type: "CREATE", table }, { origin }, "true"));
  }

  /** Some or all of the effects of a statement of DDL. Views and stored programs have no records, nor has MongoDB's DDL. */
  ddl(records: DebeziumRecord[], change: Pick<SchemaChange, "statement" | "origin">, effects: readonly Effect[]): void {
    const { statement, origin } = change;
    const placed = { origin, eventOffset: statement.eventOffset ?? 0 };
    const settings = this.settingsFor(origin);
    for (const effect of effects) {
      const { action, ns } = effect;
      if ("program" in effect || (action === "rename" && effect.isView)) continue;
      if (action === "truncate" && settings.options.truncates)
        records.push(this.recordsOf(ns, this.shapes.get(ns) ?? UNSEEN, origin).truncate(placed));
      else records.push(schemaChange(settings, this.told(effect, statement), placed, "false"));
    }
  }

  /** A consumer may run the `sql` of each record, so a statement with several effects must not be there twice. */
  private told(effect: Effect, statement: Statement): Told {
    const { action, ns } = effect;
    const whole = (): string => {
      const isRepeat = statement.bytes === this.lastStatement;
      this.lastStatement = statement.bytes;
      return isRepeat ? "" : statement.text;
    };
    if (action === "create" || action === "alter") {
      const table = keep(this.shapes, ns, effect.table);
      return { ns, sql: whole(), type: action === "create" ? "CREATE" : "ALTER", table };
    }
    if (action !== "drop" && action !== "rename") return { ns, sql: whole() };
    const table = this.shapes.get(ns);
    this.shapes.delete(ns);
    if (action !== "rename") return { ns, sql: `DROP TABLE ${quoteNamespace(ns)}`, type: "DROP" };
    const isDone = statement.bytes === this.lastStatement;
    const sql = isDone ? "" : `RENAME TABLE ${quoteNamespace(ns)} TO ${quoteNamespace(effect.to)}`;
    return { ns: effect.to, sql, type: "ALTER", table: keep(this.shapes, effect.to, table) };
  }

  private settingsFor({ isMariadb }: Origin): Settings {
    return isMariadb ? this.settings.mariadb : this.settings.mysql;
  }

  private recordsOf(ns: string, table: Table, origin: Origin): TableRecords {
    const known = this.tables.get(ns);
    const settings = this.settingsFor(origin);
    if (known?.table === table && known.settings === settings) return known;
    keep(this.shapes, ns, table);
    return keep(this.tables, ns, new TableRecords(ns, table, settings));
  }
}
