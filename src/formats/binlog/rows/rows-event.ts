import { TailraceError } from "../../../change/errors.js";
import type { Table } from "../../../change/rows/table.js";
import { FieldType } from "../cells/field-type.js";
import { inflateMariadb } from "../compression.js";
import { Cursor, damaged } from "../cursor.js";
import { type Event, EventType } from "../event.js";
import { type Layout, layoutFor } from "./layout.js";
import { LoggedRow } from "./logged-row.js";
import { hasBit, type TableMap, tableIdSize } from "./table-map.js";

export const RowsFlag = {
  /** The statement's last row event. A server forgets its table maps after it. */
  statementEnd: 0x1,
  noForeignKeyChecks: 0x2,
  noUniqueChecks: 0x4,
  completeRows: 0x8,
  /** MySQL 9.6 on: the server, not InnoDB, follows foreign keys, so the rows that they cascade to are logged. */
  cascadesLogged: 0x10,
  /** MariaDB only. */
  noCheckConstraints: 0x80,
} as const;

export type RowOp = "insert" | "update" | "delete";

const OPS: (RowOp | undefined)[] = [];
const E = EventType;
for (const first of [E.writeRowsV0, E.writeRowsV1, E.writeRows, E.compressedWriteRowsV1, E.compressedWriteRows]) {
  [OPS[first], OPS[first + 1], OPS[first + 2]] = ["insert", "update", "delete"];
}
OPS[E.partialUpdateRows] = "update";

export function isRowsEvent(type: number): boolean {
  return OPS[type] !== undefined;
}

export interface RowImages {
  readonly before: LoggedRow | undefined;
  readonly after: LoggedRow | undefined;
}

/** A row event of any version. Making one reads only its fixed fields. */
export class RowsEvent {
  readonly op: RowOp;
  readonly tableId: number;
  /** `RowsFlag`s. */
  readonly flags: number;
  private readonly columnsAt: number;

  /** `position` is what an error in one of its cells names. */
  constructor(
    readonly event: Event,
    private readonly position?: string,
  ) {
    const { type } = event;
    if (type <= E.deleteRowsV0) {
      throw new TailraceError(
        "stopped",
        "The log has row events of a MySQL 5.1 beta, whose table maps do not say how long a cell is.",
        "Replay the file into a server of that version, and read the data from there.",
      );
    }
    const cursor = event.cursor();
    this.op = OPS[type] as RowOp;
    this.tableId = cursor.uint(tableIdSize(event.format));
    this.flags = cursor.uint(2);
    const hasExtra = type >= E.compressedWriteRows || (type >= E.writeRows && type <= E.partialUpdateRows);
    // Such as the row's partition. The size counts itself.
    if (hasExtra) cursor.skip(cursor.uint(2) - 2);
    this.columnsAt = cursor.at;
  }

  /** A server may end a statement with an event that has no rows, and for which there is no table map. */
  get isEmpty(): boolean {
    const cursor = new Cursor(this.event.bytes, this.columnsAt, this.event.bodyEnd);
    const bitmapSize = Math.ceil(cursor.packed() / 8);
    return this.flags % 2 === 1 && this.tableId % 2 ** 24 === 2 ** 24 - 1 && cursor.left <= bitmapSize;
  }

  /** Finds where each row lies, and decodes nothing. The table must fit the map: see `misfit` and `guessTable`. */
  rows(map: TableMap, table: Table): RowImages[] {
    const { event, op } = this;
    let cursor = new Cursor(event.bytes, this.columnsAt, event.bodyEnd);
    if (cursor.packed() !== map.columns.length) throw damaged("a row event and its table map differ in their columns");
    const bitmapSize = (map.columns.length + 7) >> 3;
    const before = op === "insert" ? undefined : layoutFor(map, table, event.bytes, cursor.skip(bitmapSize));
    const after = op === "delete" ? undefined : layoutFor(map, table, event.bytes, cursor.skip(bitmapSize));
    if (event.type >= E.compressedWriteRowsV1) cursor = new Cursor(inflateMariadb(cursor));
    const rows: RowImages[] = [];
    // A MINIMAL insert of nothing but defaults has no columns, and takes no bytes.
    if (!cursor.left && after && !before && after.codecs.length === 0) {
      return [{ before: undefined, after: this.image(after, cursor, false) }];
    }
    while (cursor.left) {
      const start = cursor.at;
      rows.push({
        before: before && this.image(before, cursor, false),
        after: after && this.image(after, cursor, event.type === E.partialUpdateRows),
      });
      if (cursor.at === start) throw damaged("a row event has rows but no columns");
    }
    return rows;
  }

  private image(layout: Layout, cursor: Cursor, mayBePartial: boolean): LoggedRow {
    const patched = mayBePartial && cursor.packed() & 1 ? readPatched(layout, cursor) : undefined;
    const start = cursor.at;
    cursor.at = layout.endOf(cursor.bytes, start, cursor.end);
    return new LoggedRow(layout, this.flags, cursor.bytes, start, cursor.at, patched, this.position);
  }
}

/** The places of the columns that a partial update has a bit for, whether or not they are in its images. */
export function jsonColumns(map: TableMap): number[] {
  return map.columns.flatMap(({ type }, i) => (type === FieldType.json ? [i] : []));
}

function readPatched({ map, slots }: Layout, cursor: Cursor): number[] | undefined {
  const columns = jsonColumns(map);
  const bits = cursor.take((columns.length + 7) >> 3);
  const hasValue = (slot = -1) => slot >= 0 && !hasBit(cursor.bytes, slot, cursor.at);
  const patched = columns.filter((column, i) => hasBit(bits, i) && hasValue(slots[column]));
  return patched.length ? patched : undefined;
}
