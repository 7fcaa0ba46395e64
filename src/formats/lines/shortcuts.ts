// The commonest cells go from the log's bytes to JSON with no value in between. The codecs have the rest, and all errors.
import { FieldType } from "../binlog/cells/field-type.js";
import { bytesForDigits } from "../binlog/cells/numbers.js";
import type { Layout } from "../binlog/rows/layout.js";
import type { TextBuffer } from "../bson/text-buffer.js";

const [SPACE, QUOTE, DASH, POINT, COLON] = [0x20, 0x22, 0x2d, 0x2e, 0x3a];
/** The digits that fit one number, and one group of a decimal. */
const GROUP_DIGITS = 9;
const POWERS = Array.from({ length: GROUP_DIGITS + 1 }, (_, digits) => 10 ** digits);

export interface Shortcut {
  readonly kind: "integer" | "utf8" | "decimal" | "datetime" | undefined;
  readonly precision: number;
  readonly scale: number;
}

const KINDS: Record<number, Shortcut["kind"]> = {
  [FieldType.tiny]: "integer",
  [FieldType.short]: "integer",
  [FieldType.int24]: "integer",
  [FieldType.long]: "integer",
  [FieldType.longlong]: "integer",
  [FieldType.decimal]: "decimal",
  [FieldType.datetime]: "datetime",
};

/** For each column of a whole row. */
export function shortcutsOf({ map, table, codecs }: Layout): Shortcut[] {
  return table.columns.map(({ charset = "utf8mb4" }, column) => {
    const { type = 0, length: precision = 0, scale = 0 } = map.columns[column] ?? {};
    const isStored = type !== FieldType.compressedBlob && type !== FieldType.compressedVarchar;
    const isUtf8 = isStored && charset.startsWith("utf8") && codecs[column]?.textBytes;
    return { kind: isUtf8 ? "utf8" : KINDS[type], precision, scale };
  });
}

/** Tells whether it has written the cell. If not, it has written nothing. */
export function writeDirectly(out: TextBuffer, shortcut: Shortcut, bytes: Buffer, from: number, to: number): boolean {
  switch (shortcut.kind) {
    case "integer":
      return writeInteger(out, bytes, from, to);
    case "utf8":
      return out.quoted(bytes, from, to);
    case "decimal":
      return writeDecimal(out, shortcut, bytes, from, to);
    case "datetime":
      return writeDatetime(out, shortcut, bytes, from, to);
    default:
      return false;
  }
}

/** Of at most four bytes. It is negative from 2³¹ on. */
function bigEndian(bytes: Buffer, from: number, to: number): number {
  let value = 0;
  for (let at = from; at < to; at++) value = (value << 8) | (bytes[at] as number);
  return value;
}

/** One under 2³¹ whose top bit is clear, so that it is the same with a sign or without. */
function writeInteger(out: TextBuffer, bytes: Buffer, from: number, to: number): boolean {
  let at = to - 1;
  for (; at > from + 3; at--) if (bytes[at] !== 0) return false;
  let value = bytes[at] as number;
  if (value > 0x7f) return false;
  while (at > from) value = (value << 8) | (bytes[--at] as number);
  out.digits(value);
  return true;
}

/** One that is not negative, and has no more than a group of digits on either side of its point. */
function writeDecimal(out: TextBuffer, { precision, scale }: Shortcut, bytes: Buffer, from: number, to: number) {
  if (scale > GROUP_DIGITS || scale === precision) return false;
  const digits = Math.min(precision - scale, GROUP_DIGITS);
  const point = to - bytesForDigits(scale);
  const group = point - bytesForDigits(digits);
  for (let at = from; at < group; at++) if (bytes[at] !== (at === from ? 0x80 : 0)) return false;
  if ((bytes[from] as number) < 0x80) return false;
  const whole = bigEndian(bytes, group, point) ^ (group === from ? 0x80 << (8 * (point - group - 1)) : 0);
  const fraction = bigEndian(bytes, point, to);
  if (whole >>> 0 >= (POWERS[digits] as number) || fraction >>> 0 >= (POWERS[scale] as number)) return false;
  out.byte(QUOTE);
  out.digits(whole);
  writeFraction(out, fraction, scale);
  return true;
}

function writeDatetime(out: TextBuffer, { scale }: Shortcut, bytes: Buffer, from: number, to: number): boolean {
  const date = (bigEndian(bytes, from, from + 3) >> 1) & 0x3fffff;
  const clock = bigEndian(bytes, from + 2, from + 5) & 0x1ffff;
  const months = date >> 5;
  const fraction = bigEndian(bytes, from + 5, to);
  out.byte(QUOTE);
  out.digits((months / 13) | 0, 4);
  out.pair(DASH, months % 13);
  out.pair(DASH, date & 31);
  out.pair(SPACE, clock >> 12);
  out.pair(COLON, (clock >> 6) & 63);
  out.pair(COLON, clock & 63);
  // Each byte of the fraction holds two digits.
  writeFraction(out, scale & 1 ? (fraction / 10) | 0 : fraction, scale);
  return true;
}

/** Ends the string too. */
function writeFraction(out: TextBuffer, fraction: number, scale: number): void {
  if (scale > 0) {
    out.byte(POINT);
    out.digits(fraction, scale);
  }
  out.byte(QUOTE);
}
