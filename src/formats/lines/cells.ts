import type { Cell, Row } from "../../change/rows/row.js";
import type { Table } from "../../change/rows/table.js";
import type { Codec } from "../binlog/cells/codec.js";
import { type Layout, lengthAt } from "../binlog/rows/layout.js";
import { LoggedRow } from "../binlog/rows/logged-row.js";
import { hasBit } from "../binlog/rows/table-map.js";
import { Phrase, TextBuffer } from "../bson/text-buffer.js";
import { type Shortcut, shortcutsOf, writeDirectly } from "./shortcuts.js";

const [OPEN, CLOSE] = [0x7b, 0x7d];
const NOTHING = new Phrase("");
const NULL = new Phrase("null");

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

/** Writes the rows of one table as JSON objects. What the rows share is worked out once. */
export class RowJson {
  private static readonly known = new WeakMap<Table, RowJson>();
  private static readonly scratch = new TextBuffer();
  /** Each column's name as a member's, after a comma. */
  private readonly labels: Phrase[];
  private readonly all: number[];
  private layout: Layout | undefined;
  private shortcuts: Shortcut[] = [];

  private constructor(private readonly table: Table) {
    this.labels = table.columns.map(({ name }) => new Phrase(`,${JSON.stringify(name)}:`));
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
  write(out: TextBuffer, prefix: Phrase, row: Row, columns: readonly number[] = this.all): void {
    out.phrase(prefix);
    const start = out.size;
    if (row instanceof LoggedRow && row.isWhole) this.writeLogged(out, row, columns);
    else {
      for (const column of columns) {
        const cell = row.cell(column);
        if (cell === undefined) continue;
        out.phrase(this.labels[column] as Phrase);
        writeCell(out, cell);
      }
    }
    // The bracket takes the place of the first comma.
    if (out.size === start) out.byte(OPEN);
    else out.replace(start, OPEN);
    out.byte(CLOSE);
  }

  /** The same text, with less work. In a whole row, each column's slot is its place. */
  private writeLogged(out: TextBuffer, { layout, bytes, start }: LoggedRow, columns: readonly number[]): void {
    if (layout !== this.layout) [this.layout, this.shortcuts] = [layout, shortcutsOf(layout)];
    const { labels, shortcuts } = this;
    const isInOrder = columns === this.all;
    let at = layout.walk(bytes, start, 0);
    for (let i = 0; i < columns.length; i++) {
      const column = columns[i] as number;
      out.phrase(labels[column] as Phrase);
      if (hasBit(bytes, column, start)) {
        out.phrase(NULL);
        continue;
      }
      if (!isInOrder) at = layout.walk(bytes, start, column);
      const { size, decode } = layout.codecs[column] as Codec;
      const from = size > 0 ? at : at - size;
      at = from + (size > 0 ? size : lengthAt(bytes, at, -size));
      if (!writeDirectly(out, shortcuts[column] as Shortcut, bytes, from, at)) writeCell(out, decode(bytes, from, at));
    }
  }

  object(row: Row, columns?: readonly number[]): string {
    RowJson.scratch.cut(0);
    this.write(RowJson.scratch, NOTHING, row, columns);
    return RowJson.scratch.take();
  }

  /** The steps for each JSON column of which the row holds only a change. */
  patch(row: Row): string | undefined {
    if (row.isWhole) return undefined;
    const members = this.all.flatMap((column) => {
      const patch = row.jsonPatch?.(column);
      return patch ? `${JSON.stringify(this.table.columns[column]?.name)}:${JSON.stringify(patch.steps)}` : [];
    });
    return members.length > 0 ? `{${members}}` : undefined;
  }
}
