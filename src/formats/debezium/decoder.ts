import type { Origin, RecordChange } from "../../change/change.js";
import type { Reporter } from "../../change/context.js";
import { TailraceError } from "../../change/errors.js";
import type { RowChange, SchemaChange } from "../../change/rows/change.js";
import { type Cell, PlainRow } from "../../change/rows/row.js";
import type { StatementContext } from "../../change/rows/statement.js";
import { type Column, type Table, tableNamespace } from "../../change/rows/table.js";
import { isObject } from "../../change/stored-format.js";
import { isInstant } from "../../change/units.js";
import { quoteNamespace } from "../ddl/quote.js";
import type { Schema } from "../ddl/schema.js";
import type { SchemaNode } from "./connect-schema.js";
import { VERSION } from "./envelope.js";
import { type CellReader, cellReader, type ReadOptions } from "./read/cells.js";
import { tableOf } from "./read/columns.js";
import { documentChanges } from "./read/documents.js";
import { areScalars, type Members, numberText, PayloadParser, unreadable } from "./read/payload.js";

interface Placed {
  /** In the source. For DDL, the table or the database that the record is about. */
  ns: string;
  /** Its position is Debezium's: `FILE:POS` of the row's event, or `SECONDS:ORD`. A snapshot's records share one. */
  origin: Origin;
  isCopied: boolean;
  /** Copied beside the log, so its position says nothing. */
  isIncremental?: boolean;
  /** A tombstone may follow it. */
  isDelete?: boolean;
}

export type Decoded =
  | (Placed & {
      kind: "row";
      /** Its place among the rows of its event. */
      row: number;
      /** The columns in the record's key, which picks its partition. */
      keyNames(): string[];
      /**
       * `table` is the shape that DDL gives at this position. Without one, the schema block gives a wider shape, which
       * is the same object for as long as the block is the same. With neither, it throws.
       */
      change(table?: Table): RowChange;
    })
  | (Placed & { kind: "documents"; changes: RecordChange[] })
  | (Placed & {
      /** A `truncate` is in the table's own topic. */
      kind: "ddl" | "truncate";
      sql: string;
      /** Brings a schema history past it. Nothing for a statement that changes no table, such as `USE`. */
      apply(schema: Schema): SchemaChange | undefined;
    })
  /** A tombstone, a heartbeat, or the edge of a transaction. */
  | { kind: "nothing" };

const ROW_OPS = new Map<unknown, RowChange["op"]>(
  Object.entries({ r: "insert", c: "insert", u: "update", d: "delete" } as const),
);
const INTEGER_RULE =
  "an update that comes without its document sets a small integer as 32 bits, which may have been 64";
/** Debezium does not tell the version, and with none every versioned comment counts. */
const SERVER_VERSIONS = new Map([
  ["mysql", ""],
  ["mariadb", "MariaDB"],
]);

function placed(source: Members): Placed {
  const { connector, db, table, collection, snapshot = "false", gtid } = source;
  const time = Number(numberText(source.ts_ms));
  if (!isInstant(time)) throw unreadable("its source has no time");
  if (!areScalars(connector, db, collection, snapshot, source.file)) throw unreadable("its source is malformed");
  const isCopied = `${snapshot ?? false}` !== "false";
  if (connector === "mongodb") {
    const position = `${Math.floor(time / 1000)}:${numberText(source.ord)}`;
    return { ns: `${db}.${collection}`, origin: { position, time }, isCopied };
  }
  if (!SERVER_VERSIONS.has(`${connector}`)) throw unreadable(`it is from ${connector}, not MySQL, MariaDB or MongoDB`);
  const position = `${source.file}:${numberText(source.pos)}`;
  const origin = { position, time, transaction: typeof gtid === "string" ? gtid : undefined };
  return {
    ns: tableNamespace(`${db ?? ""}`, typeof table === "string" ? table : undefined),
    origin,
    isCopied,
    isIncremental: snapshot === "incremental",
  };
}

function ddlOf(place: Placed, sql: string, database: unknown, connector: unknown): Extract<Decoded, { sql: string }> {
  const { origin } = place;
  const context: StatementContext = {
    database: (typeof database === "string" && database) || undefined,
    timestamp: `${Math.floor(origin.time / 1000)}`,
    threadId: 0,
    errorCode: 0,
    serverVersion: SERVER_VERSIONS.get(`${connector}`) ?? "",
  };
  const apply = (schema: Schema): SchemaChange | undefined => {
    const bytes = Buffer.from(sql);
    const analysis = schema.apply(bytes, context);
    if (analysis.kind !== "ddl") return undefined;
    const { effects, names, fillsFrom } = analysis;
    const statement = { bytes, text: sql, context, names };
    return { kind: "schema", op: "ddl", ns: effects[0]?.ns ?? place.ns, origin, statement, effects, fillsFrom };
  };
  return { kind: "ddl", ...place, sql, apply };
}

function otherColumns(): TailraceError {
  return new TailraceError(
    "stopped",
    "A record does not have the columns that its table has at that position.",
    "Give the definition that the records were written with in --schema. Debezium must not leave columns out.",
  );
}

/** Reads the records that Debezium's connectors for MySQL, MariaDB and MongoDB write. */
export class DebeziumDecoder {
  private readonly parser = new PayloadParser();
  private readonly tables = new WeakMap<SchemaNode, Map<string, Table>>();
  private readonly examined = new WeakSet<Table>();
  private readonly readers = new WeakMap<Table, { schema: SchemaNode | undefined; cells: CellReader[] }>();

  constructor(
    private readonly options: ReadOptions,
    private readonly reporter: Pick<Reporter, "altered" | "warn">,
  ) {}

  /** A key that changed comes as a delete and an insert, so the headers are not needed. */
  decode({ key, value }: { key?: Buffer | null | undefined; value?: Buffer | null | undefined }): Decoded {
    if (!value?.length) return { kind: "nothing" };
    const { schema, payload } = this.parser.parse(value);
    const { source, op, ddl } = payload;
    if (!isObject(source)) {
      if (/^(ts_ms|status,id,event_count,data_collections(,ts_ms)?)$/.test(Object.keys(payload).join()))
        return { kind: "nothing" };
      throw unreadable("it has no envelope");
    }
    const place = placed(source);
    const { ns, origin } = place;
    const located = <Result>(read: () => Result): Result => {
      try {
        return read();
      } catch (error) {
        throw error instanceof TailraceError ? error.at({ ns, position: origin.position }) : error;
      }
    };
    if (ddl === "") return { kind: "nothing" };
    if (typeof ddl === "string") return ddlOf(place, ddl, payload.databaseName, source.connector);
    if (op === "t")
      return { ...ddlOf(place, `TRUNCATE TABLE ${quoteNamespace(ns)}`, source.db, source.connector), kind: "truncate" };
    const rowOp = ROW_OPS.get(op);
    if (!rowOp) throw unreadable(`it has the unknown op ${JSON.stringify(op)}`).at({ ns });
    place.isDelete = op === "d";
    const keyFields = () => (key?.length ? this.parser.parse(key).payload : undefined);
    if (source.connector === "mongodb") {
      const onUnsure = () => this.reporter.altered(ns, INTEGER_RULE);
      const changes = located(() => documentChanges(ns, origin, keyFields(), payload, onUnsure));
      return { kind: "documents", ...place, changes };
    }
    const keyNames = (): string[] => Object.keys(keyFields() ?? {});
    const change = (known?: Table): RowChange => {
      const table = known ?? this.tableOf(schema, keyNames());
      // The mark of a logged change is itself a null with a default, and so shows what the converter does with those.
      if (source.snapshot !== null && source.version !== VERSION) this.warnOfDefaults(ns, table, schema);
      const before = rowOp === "insert" ? undefined : this.row(payload.before, table, schema);
      const after = rowOp === "delete" ? undefined : this.row(payload.after, table, schema);
      return { kind: "row", op: rowOp, ns, origin, table, before, after };
    };
    return {
      kind: "row",
      ...place,
      row: Number(numberText(source.row) ?? 0),
      keyNames: () => located(keyNames),
      change: (table) => located(() => change(table)),
    };
  }

  /** The delete that a tombstone stands for. It says neither where nor when, so the caller does. */
  deletedDocument(key: Buffer, ns: string, origin: Origin): RecordChange[] {
    return documentChanges(ns, origin, this.parser.parse(key).payload, { op: "d" }, () => {});
  }

  /** The same for a row, which has only its key. Nothing, if the record's key is not the table's. */
  deletedRow(key: Buffer, ns: string, origin: Origin, table: Table): RowChange | undefined {
    const { schema, payload } = this.parser.parse(key);
    const names = table.key.map((place) => table.columns[place]?.name);
    if (String(Object.keys(payload).sort()) !== String(names.toSorted())) return undefined;
    const cells = table.columns.map((column) => {
      if (!names.includes(column.name)) return undefined;
      const node = Array.isArray(schema?.fields)
        ? schema.fields.find((each) => each?.field === column.name)
        : undefined;
      return cellOf(payload, column, cellReader(column, node, this.options));
    });
    return { kind: "row", op: "delete", ns, origin, table, before: new PlainRow(cells) };
  }

  private warnOfDefaults(ns: string, table: Table, schema: SchemaNode | undefined): void {
    if (this.examined.has(table)) return;
    this.examined.add(table);
    const hasDefault = schema
      ? columnNodes(schema).some((node) => node.optional && "default" in node)
      : table.columns.some(({ nullable }, place) => nullable && table.declarations?.[place]?.defaultKind);
    if (!hasDefault) return;
    this.reporter.warn(
      `In ${ns}, a NULL arrives as its column's default, unless Debezium's converter has replace.null.with.default=false.`,
    );
  }

  private tableOf(schema: SchemaNode | undefined, keyNames: string[]): Table {
    if (!schema) {
      throw new TailraceError(
        "stopped",
        "A record has no schema block, and no DDL has told what its table's columns are.",
        "Give the table's definition with --schema, or have Debezium write its topic of schema changes.",
      );
    }
    const byKey = this.tables.get(schema) ?? new Map<string, Table>();
    const key = JSON.stringify(keyNames);
    if (!byKey.has(key)) this.tables.set(schema, byKey.set(key, tableOf(columnNodes(schema), keyNames)));
    return byKey.get(key) as Table;
  }

  private row(values: unknown, table: Table, schema: SchemaNode | undefined): PlainRow {
    if (!isObject(values)) throw unreadable("it lacks the row before or after the change");
    const { columns } = table;
    if (Object.keys(values).length !== columns.length) throw otherColumns();
    let readers = this.readers.get(table);
    if (!readers || readers.schema !== schema) {
      const nodes = new Map((schema ? columnNodes(schema) : []).map((node) => [node.field, node]));
      readers = { schema, cells: columns.map((column) => cellReader(column, nodes.get(column.name), this.options)) };
      this.readers.set(table, readers);
    }
    const { cells } = readers;
    return new PlainRow(columns.map((column, place) => cellOf(values, column, cells[place] as CellReader)));
  }
}

function cellOf(values: Members, { name, type }: Column, read: CellReader): Cell {
  if (!Object.hasOwn(values, name)) throw otherColumns();
  const cell = values[name] === null ? null : read(values[name]);
  if (cell === undefined) throw unreadable(`its value for ${name} is not surely one ${type.toUpperCase()}`);
  return cell;
}

function columnNodes(envelope: SchemaNode): SchemaNode[] {
  const nodes = Array.isArray(envelope.fields) && envelope.fields.find((node) => node?.field === "after")?.fields;
  const isColumn = (node: SchemaNode): boolean =>
    isObject(node) && typeof node.field === "string" && areScalars(node.name, node.type);
  if (!Array.isArray(nodes) || !nodes.every(isColumn)) throw unreadable("its schema block has no columns");
  return nodes;
}
