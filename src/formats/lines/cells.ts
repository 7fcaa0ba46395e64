import type { Cell, Row } from "../../change/rows/row.js";
import type { Table } from "../../change/rows/table.js";

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what JSON escapes
const NEEDS_ESCAPES = /["\\\x00-\x1f\ud800-\udfff]/;

/** Bytes take the form that they have in a document's line. */
export function cellJson(cell: Cell): string {
  switch (typeof cell) {
    case "string":
      return NEEDS_ESCAPES.test(cell) ? JSON.stringify(cell) : `"${cell}"`;
    case "number":
      return Object.is(cell, -0) ? "-0.0" : `${cell}`;
    case "bigint":
      return `${cell}`;
    default:
      return cell ? `{"$binary":{"base64":"${cell.toString("base64")}","subType":"00"}}` : "null";
  }
}

/** Writes the rows of one table as JSON objects. What the rows share is worked out once. */
export class RowJson {
  private static readonly known = new WeakMap<Table, RowJson>();
  /** Each column's name, as the first member of an object and as a later one. */
  private readonly opening: string[];
  private readonly following: string[];
  private readonly all: number[];

  private constructor(private readonly table: Table) {
    const names = table.columns.map(({ name }) => JSON.stringify(name));
    this.opening = names.map((name) => `{${name}:`);
    this.following = names.map((name) => `,${name}:`);
    this.all = [...names.keys()];
  }

  static of(table: Table): RowJson {
    let json = RowJson.known.get(table);
    if (!json) {
      json = new RowJson(table);
      RowJson.known.set(table, json);
    }
    return json;
  }

  /** A column that the row lacks is left out. */
  object(row: Row, columns: readonly number[] = this.all): string {
    let json = "";
    let labels = this.opening;
    for (const column of columns) {
      const cell = row.cell(column);
      if (cell === undefined) continue;
      json += labels[column] + cellJson(cell);
      labels = this.following;
    }
    return json ? `${json}}` : "{}";
  }

  key(row: Row): string | undefined {
    return this.table.key.length > 0 ? this.object(row, this.table.key) : undefined;
  }

  /** The steps for each JSON column of which the row holds only a change. */
  patch(row: Row): string | undefined {
    if (row.isWhole) return undefined;
    let json = "";
    for (const column of this.all) {
      const patch = row.jsonPatch?.(column);
      if (patch) json += (json ? this.following : this.opening)[column] + JSON.stringify(patch.steps);
    }
    return json ? `${json}}` : undefined;
  }
}
