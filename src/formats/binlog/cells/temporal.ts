// Dates and times as the server prints them. Zero and impossible dates are values too, so `Date` will not do.
import { TailraceError } from "../../../change/errors.js";

const TWO_DIGITS = Array.from({ length: 100 }, (_, n) => String(n).padStart(2, "0"));
const two = (n: number) => TWO_DIGITS[n] ?? String(n);
/** Of a count of microseconds, by the number of digits kept. */
const DIVISORS = [1e6, 1e5, 1e4, 1e3, 100, 10, 1];

function date(year: number, month: number, day: number): string {
  return `${year > 999 ? year : String(year).padStart(4, "0")}-${two(month)}-${two(day)}`;
}

function clock(hour: number, minute: number, second: number): string {
  return `${two(hour)}:${two(minute)}:${two(second)}`;
}

function fraction(micros: number, scale: number): string {
  return scale ? `.${String(Math.floor(micros / (DIVISORS[scale] as number))).padStart(scale, "0")}` : "";
}

const clockOfSeconds = (seconds: number) => clock((seconds / 3600) | 0, ((seconds / 60) | 0) % 60, seconds % 60);
/** Six bits each for minutes and seconds. */
const clockOfBits = (bits: number) => clock(bits >> 12, (bits >> 6) & 63, bits & 63);
/** Five bits for the day, under months that count 13 to the year. */
const dateOfMonths = (bits: number) => date(((bits >> 5) / 13) | 0, (bits >> 5) % 13, bits & 31);
/** As in 235959 or 20240301. */
const byHundreds = (n: number) => [Math.floor(n / 1e4), Math.floor(n / 100) % 100, n % 100] as const;

export const fractionSize = (scale: number) => (scale + 1) >> 1;

/** Each byte of a fraction holds two digits. */
function readMicros(bytes: Buffer, at: number, scale: number): number {
  const size = fractionSize(scale);
  return size && bytes.readUIntBE(at, size) * (DIVISORS[2 * size] as number);
}

export function dateText(bytes: Buffer, at: number): string {
  const bits = bytes.readUIntLE(at, 3);
  return date(bits >> 9, (bits >> 5) & 15, bits & 31);
}

const datetimeOfBits = (bits: number) => `${dateOfMonths(Math.floor(bits / 2 ** 17))} ${clockOfBits(bits % 2 ** 17)}`;

export function datetimeText(bytes: Buffer, at: number, scale: number): string {
  return datetimeOfBits(bytes.readUIntBE(at, 5) % 2 ** 39) + fraction(readMicros(bytes, at + 5, scale), scale);
}

let lastDay = -1;
let lastDayText = "";

function instant(seconds: number, micros: number, scale: number): string {
  if (seconds === 0 && micros === 0) return `0000-00-00 00:00:00${fraction(0, scale)}`;
  const day = Math.floor(seconds / 86_400);
  if (day !== lastDay) {
    const utc = new Date(seconds * 1000);
    lastDayText = date(utc.getUTCFullYear(), utc.getUTCMonth() + 1, utc.getUTCDate());
    lastDay = day;
  }
  return `${lastDayText} ${clockOfSeconds(seconds % 86_400)}${fraction(micros, scale)}`;
}

export function timestampText(bytes: Buffer, at: number, scale: number): string {
  return instant(bytes.readUInt32BE(at), readMicros(bytes, at + 4, scale), scale);
}

/** The seconds and the fraction are one signed number, stored with an offset so that it sorts. */
export function timeText(bytes: Buffer, at: number, scale: number): string {
  const size = fractionSize(scale);
  const unit = 1 << (8 * size);
  const signed = bytes.readUIntBE(at, 3 + size) - 0x800000 * unit;
  const value = Math.abs(signed);
  const micros = (value % unit) * (DIVISORS[2 * size] as number);
  return (signed < 0 ? "-" : "") + clockOfBits(Math.floor(value / unit)) + fraction(micros, scale);
}

/** Inside JSON: 24 bits of microseconds under the bits of a `TIME` or a `DATETIME`. */
export function packedTemporalText(packed: bigint, type: "date" | "time" | "datetime"): string {
  const value = packed < 0n ? -packed : packed;
  const [bits, micros] = [Number(value >> 24n), fraction(Number(value & 0xffffffn), 6)];
  if (type === "time") return (packed < 0n ? "-" : "") + clockOfBits(bits % 2 ** 22) + micros;
  return type === "date" ? dateOfMonths(Math.floor(bits / 2 ** 17)) : datetimeOfBits(bits) + micros;
}

// The formats before MySQL 5.6.4. With a scale they are those of MariaDB 5.3, whose size the table map does not tell.

export const OLD_SIZES = {
  timestamp: [4, 5, 5, 6, 6, 7, 7],
  datetime: [8, 6, 6, 7, 7, 7, 8],
  time: [3, 4, 4, 5, 5, 5, 6],
};

export function unknownScale(): TailraceError {
  return new TailraceError(
    "stopped",
    "A row does not fit its table, which has times in the old format: the log does not say if they have fractions.",
    "Give the table's definition with --schema. If it is given and right, the binlog is damaged.",
  );
}

export function oldTimestampText(bytes: Buffer, at: number, scale: number): string {
  if (!scale) return instant(bytes.readUInt32LE(at), 0, 0);
  const micros = bytes.readUIntBE(at + 4, fractionSize(scale)) * (DIVISORS[scale] as number);
  return instant(bytes.readUInt32BE(at), micros, scale);
}

export function oldDatetimeText(bytes: Buffer, at: number, scale: number): string {
  if (!scale) {
    const digits = Number(bytes.readBigUInt64LE(at));
    // One with six digits after the point is just as long.
    if (digits > 99_991_231_235_959) throw unknownScale();
    return `${date(...byHundreds(Math.floor(digits / 1e6)))} ${clock(...byHundreds(digits % 1e6))}`;
  }
  const units = BigInt(`0x${bytes.toString("hex", at, at + (OLD_SIZES.datetime[scale] as number))}`);
  const micros = units * BigInt(DIVISORS[scale] as number);
  const seconds = Number(micros / 1_000_000n);
  const day = dateOfMonths(Math.floor(seconds / 86_400));
  return `${day} ${clockOfSeconds(seconds % 86_400)}${fraction(Number(micros % 1_000_000n), scale)}`;
}

/** One more than the seconds of 838:59:59. */
const TIME_OFFSET = 3_020_400;

export function oldTimeText(bytes: Buffer, at: number, scale: number): string {
  if (!scale) {
    const digits = bytes.readIntLE(at, 3);
    return (digits < 0 ? "-" : "") + clock(...byHundreds(Math.abs(digits)));
  }
  const signed = bytes.readUIntBE(at, OLD_SIZES.time[scale] as number) - TIME_OFFSET * 10 ** scale;
  const micros = Math.abs(signed) * (DIVISORS[scale] as number);
  return (signed < 0 ? "-" : "") + clockOfSeconds(Math.floor(micros / 1e6)) + fraction(micros % 1e6, scale);
}
