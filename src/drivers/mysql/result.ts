import { cellsOfPacket } from "./packets.js";

export type TextRow = Record<string, string | null>;

/** What one statement gave. */
export class Result {
  columns: string[] = [];
  /** A packet for each row. */
  readonly packets: Buffer[] = [];
  /** An `UPDATE` counts the rows that it matched, changed or not. */
  affectedRows = 0;
  warnings = 0;
  /** Such as "Records: 3  Deleted: 0  Skipped: 0  Warnings: 0". */
  info = "";

  /** Cells as the server sent them. */
  bytes(): (Buffer | null)[][] {
    return this.packets.map(cellsOfPacket);
  }

  /** Cells as text, by the names of their columns. */
  rows<Row = TextRow>(): Row[] {
    const named = (cell: Buffer | null, place: number): unknown[] => [this.columns[place], cell?.toString() ?? null];
    return this.bytes().map((cells) => Object.fromEntries(cells.map(named)));
  }
}
