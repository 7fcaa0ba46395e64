import type { Reporter } from "../../../change/context.js";
import { TailraceError } from "../../../change/errors.js";
import { defaultOf } from "../../../change/rows/defaults.js";
import { type Cell, cellsOf, cellsText, type Row } from "../../../change/rows/row.js";
import type { Column, Table } from "../../../change/rows/table.js";
import { NeedsCopy } from "../../../change/rows/target.js";
import { type Field, fieldsOf, MAX_DOCUMENT_BYTES, Type } from "../../../formats/bson/scan.js";
import { Writer } from "../../../formats/bson/write.js";
import { fieldName } from "./names.js";
import { type Name, nameOf } from "./numbers.js";
import { cellOf, type Encoder, encoderOf } from "./values.js";

const ID = nameOf("_id");
/** What the server's own `_id` adds to a keyless row. */
const OBJECT_ID_BYTES = 17;

/** A stored document's fields, by the places of their columns. */
export type Stored = (Field | undefined)[];

/** One shape of a MySQL table, as documents. */
export class Layout {
  readonly fields: string[];
  /** The columns that have a field beside `_id`: all, unless the key is itself a column of that name. */
  readonly places: number[];
  private readonly names: Name[];
  private readonly encoders: Encoder[];

  constructor(
    readonly ns: string,
    readonly table: Table,
    reporter: Reporter,
  ) {
    const { columns, key } = table;
    this.fields = columns.map(({ name }, place) => {
      const field = name === "_id" && key.length === 1 && key[0] === place ? name : fieldName(name);
      if (field !== name) reporter.altered(ns, `MongoDB cannot call a field ${name}, so it is called ${field}`);
      return field;
    });
    this.places = [...columns.keys()].filter((place) => this.fields[place] !== "_id");
    this.names = this.fields.map(nameOf);
    this.encoders = columns.map((column) =>
      encoderOf(column, (rule) => reporter.altered(ns, `column ${column.name}: ${rule}`)),
    );
  }

  writeField(out: Writer, place: number, cell: Cell, name: Name = this.names[place] as Name): void {
    if (cell === null) out.byte(Type.null).copy(name);
    else (this.encoders[place] as Encoder)(out, name, cell);
  }

  /** A document of these columns. As a filter, it finds the rows that hold the cells. */
  part(places: readonly number[], cells: readonly (Cell | undefined)[]): Buffer {
    const out = new Writer(64);
    const mark = out.open();
    for (const [at, place] of places.entries()) this.writeField(out, place, cells[at] as Cell);
    return out.close(mark).finish();
  }

  private writeId(out: Writer, cells: (Cell | undefined)[]): void {
    const { key } = this.table;
    if (key.length === 1) this.writeField(out, key[0] as number, cells[0] as Cell, ID);
    if (key.length > 1) out.byte(Type.document).copy(ID).copy(this.part(key, cells));
  }

  /** A document with nothing but the row's `_id`. */
  keyOf(row: Row): Buffer {
    const out = new Writer(48);
    const mark = out.open();
    this.writeId(
      out,
      cellsOf(row, this.table.key).map((cell, at) => this.required(cell, this.table.key[at] as number)),
    );
    return out.close(mark).finish();
  }

  private required(cell: Cell | undefined, place: number): Cell {
    const known = cell === undefined ? defaultOf(this.table, place) : cell;
    if (known !== undefined) return known;
    const { name } = this.table.columns[place] as Column;
    throw new NeedsCopy(this.ns, `the log leaves the column ${name} out of a new row, and its default is not known`);
  }

  /** What the row lacks is taken from `stored`. A keyless row gets its `_id` from the server. */
  writeDocument(out: Writer, row: Row, stored: Stored = []): void {
    const { key } = this.table;
    const keyCells = key.map((place) =>
      this.required(row.cell(place) ?? (stored[place] && this.cell(place, stored[place])), place),
    );
    const mark = out.open();
    this.writeId(out, keyCells);
    for (const place of this.places) {
      const [cell, old] = [row.cell(place), stored[place]];
      if (cell === undefined && old) out.field(old);
      else this.writeField(out, place, this.required(cell, place));
    }
    const bytes = out.close(mark).length - mark + (key.length > 0 ? 0 : OBJECT_ID_BYTES);
    if (bytes <= MAX_DOCUMENT_BYTES) return;
    throw new TailraceError(
      "stopped",
      `A row takes ${bytes} bytes as a document, and MongoDB holds none over 16 MiB.`,
      "Make that row smaller in the source and copy again with --resync, or leave the table out with --exclude.",
      { ns: this.ns, key: cellsText(keyCells) || undefined },
    );
  }

  read(document: Buffer): Stored {
    const byName = new Map(fieldsOf(document).map((field) => [field.name, field]));
    return this.fields.map((name) => byName.get(name));
  }

  cell(place: number, field: Field | undefined): Cell {
    return cellOf(this.table.columns[place] as Column, field);
  }

  cells(document: Buffer, places: readonly number[]): Cell[] {
    const stored = this.read(document);
    return places.map((place) => this.cell(place, stored[place]));
  }
}
