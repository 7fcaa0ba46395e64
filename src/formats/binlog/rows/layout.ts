import type { Table } from "../../../change/rows/table.js";
import { type Codec, codecFor } from "../cells/codec.js";
import { FieldType } from "../cells/field-type.js";
import { unknownScale } from "../cells/temporal.js";
import { damaged } from "../cursor.js";
import { hasBit, type TableMap } from "./table-map.js";

const OLD_TEMPORALS: number[] = [FieldType.oldTime, FieldType.oldDatetime, FieldType.oldTimestamp];

/** How to read the images of one table that have one set of columns. An image is a bitmap of NULLs, then the cells. */
export class Layout {
  /** For each of the table's columns, its place among those present, or -1. */
  readonly slots: number[];
  /** By slot. */
  readonly codecs: Codec[];
  readonly isWhole: boolean;
  private readonly sizes: number[];
  private readonly nullsSize: number;

  /** `present` has a bit for each column of the map. */
  constructor(
    readonly map: TableMap,
    readonly table: Table,
    readonly present: Buffer,
  ) {
    const codecs: Codec[] = [];
    const slots = map.columns.map((logged, i) =>
      hasBit(present, i) ? codecs.push(codecFor(logged, table.columns[i], map.format)) - 1 : -1,
    );
    // A copy has no room to spare, which counts with thousands of tables.
    this.codecs = codecs.slice();
    this.slots = slots.slice(0, table.columns.length);
    this.isWhole = !this.slots.includes(-1);
    this.sizes = this.codecs.map(({ size }) => size);
    this.nullsSize = (this.codecs.length + 7) >> 3;
  }

  /** Where the image at `start` ends. Once this has passed, its cells can be read with no further checks. */
  endOf(bytes: Buffer, start: number, limit: number): number {
    const end = this.walk(bytes, start, this.sizes.length);
    // A length that lies outside `bytes` makes it NaN, or leaves it past the limit.
    if (end <= limit) return end;
    const isUnsure = this.map.format.isMariadb && this.map.columns.some(({ type }) => OLD_TEMPORALS.includes(type));
    throw isUnsure ? unknownScale() : damaged("a row runs past the end of its event");
  }

  /** Passes `count` slots and returns where the next starts. `starts` gets where each of them did. */
  walk(bytes: Buffer, start: number, count: number, starts?: number[]): number {
    const { sizes } = this;
    let at = start + this.nullsSize;
    for (let slot = 0, nulls = 0; slot < count; slot++, nulls >>= 1) {
      if ((slot & 7) === 0) nulls = bytes[start + (slot >> 3)] as number;
      if (starts) starts[slot] = at;
      if (nulls & 1) continue;
      const size = sizes[slot] as number;
      at += size > 0 ? size : lengthAt(bytes, at, -size) - size;
    }
    return at;
  }
}

export function lengthAt(bytes: Buffer, at: number, size: number): number {
  let length = bytes[at] as number;
  for (let i = 1; i < size; i++) length += (bytes[at + i] as number) * (1 << (8 * i));
  return length;
}

/** MINIMAL images can have any set of columns, so only the latest are kept. */
const MAX_LAYOUTS = 64;
const layouts = new WeakMap<TableMap, Layout[]>();

/** The layout for the bitmap of columns at `at`. It is made once. */
export function layoutFor(map: TableMap, table: Table, bytes: Buffer, at: number): Layout {
  const known = layouts.get(map) ?? [];
  const size = (map.columns.length + 7) >> 3;
  for (const layout of known) {
    let same = 0;
    while (same < size && layout.present[same] === bytes[at + same]) same++;
    if (same === size && layout.table === table) return layout;
  }
  const layout = new Layout(map, table, Buffer.from(bytes.subarray(at, at + size)));
  layouts.set(map, [layout].concat(known.slice(0, MAX_LAYOUTS - 1)));
  return layout;
}
