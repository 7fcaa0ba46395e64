import type { Cell, Row } from "../../change/rows/row.js";
import type { Table } from "../../change/rows/table.js";
import type { Codec } from "../binlog/cells/codec.js";
import { FieldType } from "../binlog/cells/field-type.js";
import { type Layout, lengthAt } from "../binlog/rows/layout.js";
import { LoggedRow } from "../binlog/rows/logged-row.js";
import { hasBit } from "../binlog/rows/table-map.js";
import { TextBuffer } from "../bson/text-buffer.js";

const [OPEN, COMMA, CLOSE] = [0x7b, 0x2c, 0x7d];

/** Bytes take the form that they have in a document's line. */
export function cellJson(cell: Cell): string {
  switch (typeof cell) {
    case "string":
      return JSON.stringify(cell);
    case "number":
      return Object.is(cell, -0) ? "-0.0" : `${cell}`;
    case "bigint":
      return `${cell}`;
    default:
      return cell ? `{"$binary":{"base64":"${cell.toString("base64")}","subType":"00"}}` : "null";
  }
}

function writeCell(out: TextBuffer, cell: Cell): void {
  if (typeof cell === "string") out.string(cell);
  else if (typeof cell === "number" && cell > 0 && cell === (cell | 0)) out.digits(cell);
  else if (typeof cell === "object" && cell) out.text(cellJson(cell));
  else out.ascii(cellJson(cell));
}

/** Which cells of a layout can go from the log's bytes to JSON with no value in between. */
type Shortcut = "utf8" | "bigint" | undefined;

function shortcutsOf({ map, table, slots, codecs }: Layout): Shortcut[] {
  return table.columns.map(({ charset = "utf8mb4" }, column) => {
    const type = map.columns[column]?.type;
    if (type === FieldType.longlong) return "bigint";
    const isStored = type !== FieldType.compressedBlob && type !== FieldType.compressedVarchar;
    return isStored && charset.startsWith("utf8") && codecs[slots[column] as number]?.textBytes ? "utf8" : undefined;
  });
}

/** Writes the rows of one table as JSON objects. What the rows share is worked out once. */
export class RowJson {
  private static readonly known = new WeakMap<Table, RowJson>();
  private static readonly scratch = new TextBuffer();
  /** Each column's name, as a member's. */
  private readonly labels: Buffer[];
  private readonly all: number[];
  private layout: Layout | undefined;
  private shortcuts: Shortcut[] = [];
  private readonly starts: number[] = [];

  private constructor(table: Table) {
    this.labels = table.columns.map(({ name }) => Buffer.from(`${JSON.stringify(name)}:`));
    this.all = [...table.columns.keys()];
  }

  static of(table: Table): RowJson {
    let json = RowJson.known.get(table);
    if (!json) {
      json = new RowJson(table);
      RowJson.known.set(table, json);
    }
    return json;
  }

  /** Writes `prefix` and an object. A column that the row lacks is left out. */
  write(out: TextBuffer, prefix: string, row: Row, columns: readonly number[] = this.all): void {
    out.ascii(prefix);
    out.byte(OPEN);
    if (row instanceof LoggedRow && row.isWhole) this.writeLogged(out, row, columns);
    else {
      const empty = out.size;
      for (const column of columns) {
        const cell = row.cell(column);
        if (cell === undefined) continue;
        this.writeLabel(out, column, out.size === empty);
        writeCell(out, cell);
      }
    }
    out.byte(CLOSE);
  }

  private writeLabel(out: TextBuffer, column: number, isFirst: boolean): void {
    const label = this.labels[column] as Buffer;
    if (!isFirst) out.byte(COMMA);
    out.copy(label, 0, label.length);
  }

  /** The same text, with less work. */
  private writeLogged(out: TextBuffer, { layout, bytes, start }: LoggedRow, columns: readonly number[]): void {
    if (layout !== this.layout) [this.layout, this.shortcuts] = [layout, shortcutsOf(layout)];
    const { starts, shortcuts } = this;
    layout.walk(bytes, start, layout.codecs.length, starts);
    for (let i = 0; i < columns.length; i++) {
      const column = columns[i] as number;
      const slot = layout.slots[column] as number;
      this.writeLabel(out, column, i === 0);
      if (hasBit(bytes, slot, start)) {
        out.ascii("null");
        continue;
      }
      const { size, decode } = layout.codecs[slot] as Codec;
      const at = starts[slot] as number;
      const from = size > 0 ? at : at - size;
      const to = from + (size > 0 ? size : lengthAt(bytes, at, -size));
      const shortcut = shortcuts[column];
      if (shortcut === "bigint" && bytes.readInt32LE(at + 4) === 0) writeCell(out, bytes.readUInt32LE(at));
      else if (shortcut !== "utf8" || !out.quoted(bytes, from, to)) writeCell(out, decode(bytes, from, to));
    }
  }

  object(row: Row, columns?: readonly number[]): string {
    RowJson.scratch.cut(0);
    this.write(RowJson.scratch, "", row, columns);
    return RowJson.scratch.take();
  }

  /** The steps for each JSON column of which the row holds only a change. */
  patch(row: Row): string | undefined {
    if (row.isWhole) return undefined;
    const members = this.all.flatMap((column) => {
      const patch = row.jsonPatch?.(column);
      return patch ? `${this.labels[column]}${JSON.stringify(patch.steps)}` : [];
    });
    return members.length > 0 ? `{${members}}` : undefined;
  }
}
