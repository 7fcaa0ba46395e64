import { type Field, Type } from "../bson/scan.js";
import { int64, wholeOf } from "./numbers.js";
import { excerpt, invalid, Refusal } from "./refusal.js";
import type { Value } from "./values.js";

const ISO_DATE =
  /^([+-]?\d{4,6})-?(\d\d)-?(\d\d)(?:[T ](\d\d):?(\d\d)(?::?(\d\d)(?:\.(\d{1,12}))?)?(Z|([+-])([01]\d|2[0-3])(?::?([0-5]\d))?)?)?$/;

/** What a time without a zone means: `ISODate` takes it as UTC, but `Date` as the time of a machine unknown to us. */
export type Zoneless = "utc" | "refuse";

/** `Date.parse` will not do: it guesses at other formats, takes 30 February, and drops microseconds. */
export function isoDate(text: string, zoneless: Zoneless): Value {
  const parts = ISO_DATE.exec(text);
  if (!parts) throw invalid(text, "an ISO date such as 2024-01-31T12:00:00Z");
  const part = (index: number): number => Number(parts[index] ?? 0);
  const [month, day, hour, minute, second] = [part(2) - 1, part(3), part(4), part(5), part(6)];
  const calendar = new Date(0);
  const midnight = calendar.setUTCFullYear(part(1), month, day);
  if (calendar.getUTCMonth() !== month || calendar.getUTCDate() !== day || hour > 23 || minute > 59 || second > 59)
    throw invalid(text, "a date that exists");
  if (parts[4] && !parts[8] && zoneless === "refuse")
    throw new Refusal(`${excerpt(text)} has no time zone`, "Add Z for UTC, or an offset such as +02:00.");
  const fraction = (parts[7] ?? "").padEnd(3, "0");
  if (Number(fraction.slice(3)) !== 0)
    throw new Refusal(`${excerpt(text)} would be rounded to milliseconds`, "Write at most three decimals.");
  const zoneMinutes = (parts[9] === "-" ? -1 : 1) * (part(10) * 60 + part(11));
  const seconds = (hour * 60 + minute - zoneMinutes) * 60 + second;
  return int64(BigInt(midnight + seconds * 1000 + Number(fraction.slice(0, 3))), Type.date);
}

/** From ISO text, or from milliseconds since 1970. */
export function date(field: Field | undefined, zoneless: Zoneless): Value {
  const text = field?.string();
  return text === undefined ? int64(wholeOf(field), Type.date) : isoDate(text, zoneless);
}
