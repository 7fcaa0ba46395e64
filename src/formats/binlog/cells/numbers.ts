import { damaged } from "../cursor.js";

const SMALLEST_NORMAL_FLOAT = 2 ** -126;

/** The shortest decimal that reads back as the same 32 bits: 0.1 for 0.10000000149011612. */
export function shortestFloat(value: number): number {
  const float = Math.fround(value);
  const magnitude = Math.abs(float);
  if (magnitude <= 2 ** 24 && Number.isInteger(float)) return float;
  // A normal float keeps six digits, so a shorter decimal shows as those with zeros after it.
  for (let digits = magnitude < SMALLEST_NORMAL_FLOAT ? 1 : 6; digits < 9; digits++) {
    const short = Number(float.toPrecision(digits));
    if (Math.fround(short) === float) return short;
  }
  return Number(float.toPrecision(9));
}

/** Nine digits take four bytes, and fewer take these. */
const GROUP_BYTES = [0, 1, 1, 2, 2, 3, 3, 4, 4, 4];
const POWERS = GROUP_BYTES.map((_, digits) => 10 ** digits);

export const bytesForDigits = (digits: number) => Math.floor(digits / 9) * 4 + (GROUP_BYTES[digits % 9] as number);

export function decimalSize(precision: number, scale: number): number {
  // Columns stop at 65 digits, and the results of arithmetic at 81.
  if (precision < 1 || precision > 81 || scale > precision) throw damaged("a decimal has an impossible size");
  return bytesForDigits(precision - scale) + bytesForDigits(scale);
}

/** Big-endian groups of digits, outwards from the point. The top bit is flipped, and every bit if it is negative. */
export function decimalText(bytes: Buffer, start: number, precision: number, scale: number): string {
  const flip = (bytes[start] as number) & 0x80 ? 0 : 0xff;
  let whole = "";
  let fraction = "";
  let isZero = true;
  for (let at = start, left = precision; left > 0; ) {
    const isWhole = left > scale;
    const digits = isWhole ? (left - scale) % 9 || 9 : Math.min(left, 9);
    let group = 0;
    for (const end = at + (GROUP_BYTES[digits] as number); at < end; at++) {
      group = group * 256 + ((bytes[at] as number) ^ flip ^ (at === start ? 0x80 : 0));
    }
    if (group >= (POWERS[digits] as number)) throw damaged("a decimal has a digit over 9");
    if (!isWhole) fraction += String(group).padStart(digits, "0");
    else if (whole) whole += String(group).padStart(digits, "0");
    else if (group) whole = String(group);
    if (group) isZero = false;
    left -= digits;
  }
  const text = scale ? `${whole || "0"}.${fraction}` : whole || "0";
  return flip && !isZero ? `-${text}` : text;
}

/** A double as MySQL prints it. */
export function doubleText(value: number): string {
  if (!Number.isFinite(value)) throw damaged("a number is not finite");
  if (value === 0) return Object.is(value, -0) ? "-0" : "0";
  const magnitude = Math.abs(value);
  if (magnitude >= 1e-6 && magnitude < 1e15) return String(value);
  const [mantissa = "", exponent] = magnitude.toExponential().split("e");
  const [digits, power] = [mantissa.replace(".", ""), Number(exponent)];
  const sign = value < 0 ? "-" : "";
  if (power < 0 && power >= -15) return `${sign}0.${"0".repeat(-power - 1)}${digits}`;
  return power > 0 && digits.length > power + 1 ? String(value) : `${sign}${mantissa}e${power}`;
}
