import { crc32 } from "node:zlib";
import { EventType } from "../../formats/binlog/event.js";
import type { PlacedEvent } from "./log.js";

/** What tells one log from another that has the same names and offsets: a file's stamp, and the event before a point. */
export interface Proof {
  stamp: string;
  last: { start: number; digest: string } | undefined;
}

/** With its own checksum, every event would give the same sum. */
export function digestOf({ event }: PlacedEvent): string {
  return crc32(event.bytes.subarray(0, event.bodyEnd)).toString(16);
}

/** A format description is left out, since the server changes it on the way. */
export function proofText(last: PlacedEvent): string {
  const isLasting = last.start < last.end && last.event.type !== EventType.formatDescription;
  return isLasting ? `${last.stamp} ${last.start} ${digestOf(last)}` : last.stamp;
}

export function parseProof(text: string): Proof {
  const [stamp = "", start, digest] = text.split(" ");
  return { stamp, last: digest ? { start: Number(start), digest } : undefined };
}

export function hasStamp({ stamp }: Proof, found: string): boolean {
  return `${found}/`.startsWith(`${stamp}/`);
}
