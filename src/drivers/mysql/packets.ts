import { TailraceError } from "../../change/errors.js";

export const Marker = { ok: 0x00, null: 0xfb, infile: 0xfb, end: 0xfe, error: 0xff } as const;

/** A row can start with the same byte, but is then longer. */
export function isEnd(packet: Buffer): boolean {
  return packet[0] === Marker.end && packet.length < 9;
}

export function malformedPacket(): TailraceError {
  const remedy = "Check any proxy between Tailrace and the server, then run the same command again.";
  return new TailraceError("stopped", "A packet from the server is malformed.", remedy);
}

/** Reads the values of a packet that are preceded by their lengths. */
export class PacketCursor {
  constructor(
    private readonly packet: Buffer,
    public at = 0,
  ) {}

  skip(length: number): void {
    this.at += length;
    if (this.at > this.packet.length) throw malformedPacket();
  }

  /** Of a fixed size. */
  uint(size: number): number {
    this.skip(size);
    return this.packet.readUIntLE(this.at - size, Math.min(size, 6));
  }

  integer(): number {
    const first = this.packet[this.at++] as number;
    if (first < Marker.null) return first;
    return this.uint(first === 0xfc ? 2 : first === 0xfd ? 3 : 8);
  }

  bytes(): Buffer | null {
    if (this.packet[this.at] === Marker.null) {
      this.at++;
      return null;
    }
    const length = this.integer();
    this.skip(length);
    return this.packet.subarray(this.at - length, this.at);
  }
}

export function cellsOfPacket(packet: Buffer): (Buffer | null)[] {
  const cells: (Buffer | null)[] = [];
  for (const cursor = new PacketCursor(packet); cursor.at < packet.length; ) cells.push(cursor.bytes());
  return cells;
}

export function columnName(definition: Buffer): string {
  const cursor = new PacketCursor(definition);
  // The catalog, the database, and two names of the table.
  for (let skipped = 0; skipped < 4; skipped++) cursor.bytes();
  return String(cursor.bytes());
}
