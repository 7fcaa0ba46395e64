import type { Reporter } from "../../change/context.js";
import { type Cell, cellsOf, type Row } from "../../change/rows/row.js";
import type { Column, Table } from "../../change/rows/table.js";
import { cellJson } from "../../formats/lines/cells.js";

const MIDNIGHT = "0000-00-00T00:00:00";

function instant(text: string): string | undefined {
  const iso = `${text.replace(" ", "T")}${MIDNIGHT.slice(text.length)}Z`;
  // 31 February would read as a day in March.
  return new Date(iso).getUTCDate() === Number(text.slice(8, 10)) ? `"${iso}"` : undefined;
}

function keyPart(cell: Cell): string {
  return typeof cell === "object" && cell ? cell.toString("hex") : String(cell);
}

/** The one cell as text, or several as a JSON array of texts. */
export function idOf(cells: readonly Cell[]): string {
  return cells.length === 1 ? keyPart(cells[0] as Cell) : JSON.stringify(cells.map(keyPart));
}

/** Writes one table's rows as documents for a search index. */
export class RowDocuments {
  /** A key of one column is the id, and is not repeated. */
  private readonly members: { place: number; column: Column; label: string }[];

  constructor(
    private readonly ns: string,
    readonly table: Table,
    private readonly reporter: Reporter,
  ) {
    this.members = table.columns
      .map((column, place) => ({ place, column, label: `${JSON.stringify(column.name)}:` }))
      .filter(({ place }) => table.key.length > 1 || place !== table.key[0]);
  }

  id(row: Row): string {
    return idOf(cellsOf(row, this.table.key) as Cell[]);
  }

  json(row: Row): string {
    return `{${this.members.map(({ place, column, label }) => label + this.value(column, row.cell(place) as Cell))}}`;
  }

  private value({ type, name }: Column, cell: Cell): string {
    if (typeof cell === "object") return cell ? `"${cell.toString("base64")}"` : "null";
    if (typeof cell === "number" && (type === "float" || type === "double") && Number.isSafeInteger(cell))
      // Or an index that guesses types would take the column for one of integers.
      return Object.is(cell, -0) ? "-0.0" : `${cell}.0`;
    if (type === "decimal" || type === "json") return (cell as string) || "null";
    if (type !== "date" && type !== "datetime" && type !== "timestamp") return cellJson(cell);
    const json = instant(cell as string);
    if (!json) this.reporter.altered(this.ns, `a zero or impossible date in ${name} is written as null`);
    return json ?? "null";
  }
}
