import type { Origin } from "../../../change/change.js";
import { isNumber, listOf, readStored } from "../../../change/stored-format.js";

/**
 * Where a record stands among those of all topics: the binlog's file and offset. A snapshot's records share the place of
 * the event after them, so they come first, in the order in which they were sent.
 */
export type Place = [file: number, offset: number, isLogged: number, sentAt: number];

export function placeOf({ origin, isCopied }: { origin: Origin; isCopied: boolean }, sentAt: number): Place {
  const [, file = 0, offset = 0] = /(\d+):(\d+)$/.exec(origin.position) ?? [];
  return [Number(file), Number(offset), isCopied ? 0 : 1, isCopied ? sentAt : 0];
}

export function readPlace(text: string): Place {
  const isPlace = (value: unknown): boolean => listOf(isNumber)(value) && (value as Place).length === 4;
  return readStored(text, "The stored place of an ALTER", isPlace);
}

export function compare(a: Place, b: Place): number {
  return a[0] - b[0] || a[1] - b[1] || a[2] - b[2] || a[3] - b[3];
}
