import { TailraceError } from "../../change/errors.js";
import { type Event, EventType } from "../binlog/event.js";
import { tableMapEvent } from "../binlog/repack.js";
import { RowsEvent, RowsFlag } from "../binlog/rows/rows-event.js";
import { type TableMap, TableMaps } from "../binlog/rows/table-map.js";
import { asLast, binlogStatement, uncompressed } from "./encode.js";
import { keptDatabase, type ScriptHost, type ScriptOptions } from "./options.js";
import { type Bytes, type Printed, tableName } from "./text.js";
import { VerboseRows } from "./verbose.js";

/** A larger statement is cut into several. In base64 this fits the smallest default `max_allowed_packet`, 4 MB. */
const BLOCK_BYTES = 2 * 1024 * 1024;
const NAMES = { insert: "Write", update: "Update", delete: "Delete" };

interface Mapped {
  bytes: Buffer;
  verbose: VerboseRows | undefined;
}

function rowsLabel({ op, tableId, flags, event: { type } }: RowsEvent): Bytes {
  const kind = type >= EventType.compressedWriteRowsV1 ? "compressed_rows" : "rows";
  const name = type === EventType.partialUpdateRows ? "Update_rows_partial" : `${NAMES[op]}_${kind}`;
  return `${name}: table id ${tableId}${flags & RowsFlag.statementEnd ? " flags: STMT_END_F" : ""}`;
}

/** Gathers the table maps and row events of each statement into a `BINLOG` statement and its `###` lines. */
export class RowScript {
  private readonly known = new TableMaps();
  private readonly styles = new WeakMap<TableMap, VerboseRows>();
  /** The statement's tables by their ids. One that is left out has `undefined`. */
  private readonly tables = new Map<number, Mapped | undefined>();
  private rows: Event[] = [];
  private size = 0;
  private lines: Bytes = "";
  private count = 0;

  constructor(
    private readonly options: ScriptOptions,
    private readonly host: ScriptHost,
  ) {}

  /** Whether rows are waiting for the end of their statement. */
  get isUnfinished(): boolean {
    return this.rows.length > 0;
  }

  /** Nothing for a table that is left out. */
  tableMap(event: Event): Printed | undefined {
    const { table, verbosity, isShort } = this.options;
    const map = this.known.add(event);
    const { id, name } = map;
    const database = keptDatabase(this.options, map.database, event.format.isMariadb);
    if (database === undefined || (table !== undefined && table !== name)) return void this.tables.set(id, undefined);
    const { timestamp, serverId } = event;
    const bytes =
      database === map.database
        ? uncompressed(event).bytes
        : tableMapEvent(map, { database, name, id, timestamp, serverId });
    if (verbosity > 0 && !isShort && !this.styles.has(map))
      this.styles.set(map, new VerboseRows(map, database, verbosity > 1));
    this.tables.set(id, { bytes, verbose: this.styles.get(map) });
    return [`Table_map: ${tableName(database, name)} mapped to number ${id}`, ""];
  }

  /** Rows that are left out have no label, and may still end the statement. */
  add(event: Event): Printed {
    const rows = new RowsEvent(event);
    const table = this.tables.get(rows.tableId);
    if (table) this.keep(rows, table);
    const isOrphan = !this.tables.has(rows.tableId) && !rows.isEmpty;
    if (isOrphan) this.host.warn("Rows are left out, because their table map lies before the first event printed.");
    const label = table || isOrphan ? rowsLabel(rows) : "";
    const note = isOrphan && this.options.verbosity > 0 ? `### Row event for unknown table #${rows.tableId}\n` : "";
    if (rows.flags & RowsFlag.statementEnd) return [label, note + this.finish()];
    return [label, note + (this.size >= BLOCK_BYTES ? this.block() : "")];
  }

  private keep(rows: RowsEvent, { verbose }: Mapped): void {
    const { base64, isShort } = this.options;
    if (isShort) this.host.warn("--short-form leaves row changes out.");
    else if (base64 === "never") {
      const remedy = "Give --base64-output=decode-rows -v to read the rows, or leave it out to replay them.";
      throw new TailraceError("usage", "The log holds rows, which --base64-output=never cannot print.", remedy);
    }
    const event = uncompressed(rows.event);
    this.rows.push(event);
    this.size += event.size;
    const { text = "", count = 0 } = verbose?.lines(rows) ?? {};
    this.lines += text;
    this.count += count;
  }

  /** Ends the statement. */
  finish(): Bytes {
    const isMariadb = this.rows[0]?.format.isMariadb;
    const text = this.block() + (isMariadb && this.count > 0 ? `# Number of rows: ${this.count}\n` : "");
    this.discard();
    return text;
  }

  discard(): void {
    this.tables.clear();
    [this.rows, this.size, this.lines, this.count] = [[], 0, "", 0];
  }

  private block(): Bytes {
    const { rows, lines, options } = this;
    const last = rows.pop();
    [this.rows, this.size, this.lines] = [[], 0, ""];
    if (!last || options.isShort || options.base64 !== "auto") return lines;
    const maps = [...this.tables.values()].flatMap((table) => (table ? [table.bytes] : []));
    return `\n${binlogStatement([...maps, ...rows.map(({ bytes }) => bytes), asLast(last).bytes])}${lines}`;
  }
}
