import { cellsOfPacket, PacketCursor } from "./packets.js";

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

  /** Takes in the packet that ends a statement with no rows, and gives the server's status flags. */
  readOk(packet: Buffer): number {
    const cursor = new PacketCursor(packet, 1);
    this.affectedRows = cursor.integer();
    // The last id that was inserted.
    cursor.integer();
    const status = cursor.uint(2);
    this.warnings = cursor.uint(2);
    if (cursor.at < packet.length) this.info = String(cursor.bytes());
    return status;
  }

  /** The same, for the packet after its rows. */
  readEnd(packet: Buffer): number {
    const cursor = new PacketCursor(packet, 1);
    this.warnings = cursor.uint(2);
    return cursor.uint(2);
  }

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
