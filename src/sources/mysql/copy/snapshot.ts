import type { Origin } from "../../../change/change.js";
import type { Bookmark } from "../../../change/position.js";
import type { RowChange } from "../../../change/rows/change.js";
import { identityOf } from "../../../change/rows/fold.js";
import type { Row } from "../../../change/rows/row.js";
import {
  type DatabaseDefinition,
  type ProgramDefinition,
  type RowPage,
  type Snapshot,
  TableChanged,
  type TableDefinition,
} from "../../../change/rows/source.js";
import { splitTableNamespace } from "../../../change/rows/table.js";
import type { MysqlConnection } from "../../../drivers/mysql/connection.js";
import { CopiedRow, rowLayout } from "../../../drivers/mysql/copied-row.js";
import { Errno, hasErrno, UNKNOWN_NAME } from "../../../drivers/mysql/errors.js";
import { quoteTable } from "../../../drivers/mysql/quote.js";
import type { Contents } from "./catalog.js";
import type { LogWatch } from "./log-watch.js";
import { lookUp } from "./lookup.js";
import { KeyOrder, partsFor, readRange, selectAll, WHOLE } from "./ranges.js";
import type { Readers } from "./readers.js";
import { isInSnapshot, type Spool } from "./spool.js";

const CHANGED = [Errno.tableDefinitionChanged, ...UNKNOWN_NAME];
/** What a row's objects take, so that a page of tiny rows is bounded too. */
const ROW_OVERHEAD_BYTES = 200;
const SCAN_BYTES = 1024 * 1024;

export interface SnapshotParts {
  start: Bookmark;
  end: Bookmark | undefined;
  contents: Contents;
  readers: Readers;
  spool: Spool;
  /** From `start` on. */
  watch: LogWatch;
  close(): Promise<void>;
}

export class MysqlSnapshot implements Snapshot {
  readonly start: Bookmark;
  readonly end: Bookmark | undefined;
  readonly history: ReadonlyMap<string, string>;
  readonly databases: DatabaseDefinition[];
  readonly tables: TableDefinition[];
  readonly programs: ProgramDefinition[];
  private readonly origin: Origin;

  constructor(private readonly parts: SnapshotParts) {
    this.start = parts.start;
    this.end = parts.end;
    this.history = parts.contents.history;
    this.databases = parts.contents.databases;
    this.tables = parts.contents.tables;
    this.programs = parts.contents.programs;
    const isMariadb = this.tables.some(({ serverVersion }) => serverVersion.includes("MariaDB"));
    this.origin = { position: parts.start.position, time: Date.now(), isMariadb };
  }

  async ranges(definition: TableDefinition, parts: number): Promise<string[]> {
    if (!isInSnapshot(definition) || partsFor(definition.estimatedRows, parts) === 1) return [WHOLE];
    const reader = await this.parts.readers.borrow();
    try {
      await this.hold(reader, definition);
      const order = await KeyOrder.of(reader, definition);
      const ranges = await order?.split(reader, definition.estimatedRows, parts);
      return ranges?.map((range) => JSON.stringify(range)) ?? [WHOLE];
    } catch (error) {
      // The read of that range will say so.
      if (error instanceof TableChanged || hasErrno(error, ...CHANGED)) return [WHOLE];
      throw error;
    } finally {
      await this.parts.readers.giveBack(reader);
    }
  }

  async *copy(
    definition: TableDefinition,
    rangeText: string,
    pageBytes: number,
    limit?: number,
  ): AsyncGenerator<RowPage> {
    if (!isInSnapshot(definition))
      return yield* this.pages(definition, this.parts.spool.packets(definition.ns), pageBytes, () => WHOLE);
    const range = readRange(rangeText);
    const reader = await this.parts.readers.borrow();
    try {
      await this.hold(reader, definition);
      const order = await KeyOrder.of(reader, definition);
      if (!order && rangeText !== WHOLE) throw changed(definition);
      const rest = (last: Buffer): string => (order ? JSON.stringify({ ...range, after: order.boundOf(last) }) : WHOLE);
      const sql = (order?.select(range) ?? selectAll(definition)) + (limit ? ` LIMIT ${limit}` : "");
      yield* this.pages(definition, reader.stream(sql), pageBytes, rest);
    } catch (error) {
      throw hasErrno(error, ...CHANGED) ? changed(definition) : error;
    } finally {
      await this.parts.readers.giveBack(reader);
    }
  }

  async *fetch(definition: TableDefinition, keys: Row[]): AsyncGenerator<Row[]> {
    const { ns, table } = definition;
    if (!isInSnapshot(definition)) {
      const identity = (row: Row): string => identityOf(table, row, table.key);
      const wanted = new Set(keys.map(identity));
      for await (const { changes } of this.copy(definition, WHOLE, SCAN_BYTES))
        yield changes.map(({ after }) => after as Row).filter((row) => wanted.has(identity(row)));
      return;
    }
    const reader = await this.parts.readers.borrow();
    try {
      await this.hold(reader, definition);
      yield* lookUp(reader, ns, table, keys);
    } catch (error) {
      throw hasErrno(error, ...CHANGED) ? changed(definition) : error;
    } finally {
      await this.parts.readers.giveBack(reader);
    }
  }

  close(): Promise<void> {
    return this.parts.close();
  }

  /**
   * Keeps DDL off the table, and makes sure that none came before. The server itself objects only to a rebuilt table:
   * after a swap of names, an instant `ALTER` or a dropped partition, it would give other rows without a word.
   */
  private async hold(reader: MysqlConnection, definition: TableDefinition): Promise<void> {
    await reader.query(`SELECT 1 FROM ${quoteTable(definition.ns)} LIMIT 0`);
    const { ddl } = await this.parts.watch.advance();
    const [database, name] = splitTableNamespace(definition.ns);
    if (ddl.some((statement) => !statement.onlyCreates && statement.mayTouch(database, name)))
      throw changed(definition);
  }

  private async *pages(
    { ns, table }: TableDefinition,
    batches: AsyncIterable<Buffer[]> | Iterable<Buffer[]>,
    pageBytes: number,
    restAfter: (last: Buffer) => string,
  ): AsyncGenerator<RowPage> {
    const { origin } = this;
    const layout = rowLayout(table);
    let changes: RowChange[] = [];
    let bytes = 0;
    let last: Buffer | undefined;
    for await (const packets of batches) {
      for (last of packets) {
        changes.push({ kind: "row", op: "insert", ns, origin, table, after: new CopiedRow(layout, last) });
        bytes += last.length;
        if (bytes + changes.length * ROW_OVERHEAD_BYTES < pageBytes) continue;
        yield { changes, bytes, rest: restAfter(last) };
        changes = [];
        bytes = 0;
      }
    }
    if (last && changes.length > 0) yield { changes, bytes, rest: restAfter(last) };
  }
}

function changed({ ns }: TableDefinition): TableChanged {
  return new TableChanged(`${ns} was altered, renamed or dropped after the snapshot began.`);
}
