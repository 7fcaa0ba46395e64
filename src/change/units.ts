import { TailraceError } from "./errors.js";

const BYTES = new Map(
  Object.entries({ "": 1, b: 1, kb: 1e3, mb: 1e6, gb: 1e9, kib: 2 ** 10, mib: 2 ** 20, gib: 2 ** 30 }),
);
const MILLISECONDS = new Map(Object.entries({ ms: 1, s: 1e3, m: 60e3, h: 3600e3, d: 86400e3 }));

function parseAmount(text: string, units: Map<string, number>, what: string, example: string): number {
  const [, digits, unit = ""] = /^(\d+(?:\.\d+)?) ?([a-z]*)$/.exec(text.trim().toLowerCase()) ?? [];
  const amount = Math.round(Number(digits) * (units.get(unit) ?? Number.NaN));
  if (amount >= 1 && Number.isSafeInteger(amount)) return amount;
  throw new TailraceError("usage", `"${text}" is not ${what}.`, `Give a number above zero and a unit: ${example}.`);
}

export function parseBytes(text: string): number {
  return parseAmount(text, BYTES, "a size", "B, kB, MB, GB, KiB, MiB or GiB, as in 16MB");
}

/** In bytes a second. */
export function parseRate(text: string): number {
  return parseAmount(text.replace(/\/s\s*$/i, ""), BYTES, "a rate", "50MB/s or 800kB/s, for example");
}

/** In milliseconds. */
export function parseDuration(text: string): number {
  return parseAmount(text, MILLISECONDS, "a duration", "ms, s, m, h or d, as in 40m");
}

export function formatDuration(seconds: number): string {
  const whole = Math.max(0, Math.round(seconds));
  if (whole < 60) return `${whole}s`;
  if (whole < 3600) return `${Math.floor(whole / 60)}m ${whole % 60}s`;
  if (whole < 86400) return `${Math.floor(whole / 3600)}h ${Math.floor((whole % 3600) / 60)}m`;
  return `${Math.floor(whole / 86400)}d ${Math.floor((whole % 86400) / 3600)}h`;
}

/** The same, with `6h` for `6h 0m`. */
export function formatSpan(seconds: number): string {
  return formatDuration(seconds).replace(/ 0\w$/, "");
}

export function formatCount(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : plural}`;
}

/** In the binary units that the servers mean by MB and GB. */
export function formatBytes(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  const amount = bytes / 1024 ** power;
  return `${Number(amount.toFixed(power > 0 && amount < 100 ? 1 : 0))} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

/** In the units that our own options mean by MB and GB, for a size that is set beside one of those. */
export function formatDecimalBytes(bytes: number): string {
  const [unit, size] = bytes >= 1e9 ? ["GB", 1e9] : bytes >= 1e6 ? ["MB", 1e6] : ["kB", 1e3];
  return `${Number((bytes / size).toFixed(1))} ${unit}`;
}

/** Whether a `Date` can hold it, as milliseconds since 1970. */
export function isInstant(time: unknown): time is number {
  return typeof time === "number" && Math.abs(time) <= 8.64e15;
}
