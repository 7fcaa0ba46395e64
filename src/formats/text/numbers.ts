/** Numbers from text. None is rounded, wrapped or clamped without a refusal. */

import { BSONError, Decimal128 } from "bson";
import { type Field, Type } from "../bson/scan.js";
import { significantDigits } from "../json/text.js";
import { CORRECT_IT, excerpt, invalid, Refusal } from "./refusal.js";
import { textOf, type Value } from "./values.js";

const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const INTEGER = /^[+-]?\d{1,32}$/;
const NOT_FINITE = /^(?:[+-]?Infinity|NaN)$/;
/** More than any double needs, even written out in full. */
const LONGEST_NUMBER = 1200;
const INT64_BOUND = 2n ** 63n;

/** Whether `value`, printed to as many digits as `literal` has, gives those digits. */
export function keepsDigits(literal: string, value: number): boolean {
  if (String(value) === literal) return true;
  const digits = significantDigits(literal);
  if (!Number.isFinite(value) || digits.length > 99) return false;
  if (digits === significantDigits(String(value))) return true;
  if (digits === "" || digits === significantDigits(value.toPrecision(digits.length))) return true;
  // On an exact tie JavaScript rounds up, and other printers round to even.
  return `${digits}5` === significantDigits(value.toPrecision(100));
}

export function parseDouble(literal: string): number {
  if (NOT_FINITE.test(literal)) return Number(literal);
  if (literal.length > LONGEST_NUMBER || !DECIMAL.test(literal)) throw invalid(literal, "a number");
  const value = Number(literal);
  // Any 15 digits survive a double.
  if ((literal.length <= 15 && !/e/i.test(literal)) || keepsDigits(literal, value)) return value;
  throw rounded(literal, "a double");
}

export function rounded(literal: string, kind: string): Refusal {
  return new Refusal(
    `${excerpt(literal)} would be rounded as ${kind}`,
    "Write fewer digits, or a type that holds them: Long('…') has 64 bits, and Decimal128('…') has 34 digits.",
  );
}

export function double(value: number): Value {
  const bytes = Buffer.allocUnsafe(8);
  bytes.writeDoubleLE(value);
  return { type: Type.double, bytes };
}

export function int32(value: number): Value {
  const bytes = Buffer.allocUnsafe(4);
  bytes.writeInt32LE(value);
  return { type: Type.int32, bytes };
}

export function int64(value: bigint, type: number = Type.int64): Value {
  if (!fitsInt64(value)) throw invalid(String(value), "within the range of a 64-bit integer");
  const bytes = Buffer.allocUnsafe(8);
  bytes.writeBigInt64LE(value);
  return { type, bytes };
}

function fitsInt64(value: bigint): boolean {
  return value >= -INT64_BOUND && value < INT64_BOUND;
}

/**
 * A number with no constructor or wrapper around it. Beyond 32 bits a whole number is an int64 in Extended JSON, but
 * a double in mongosh, which prints an int64 as `Long`. Either gives way to the other where it would lose a digit.
 */
export function bareNumber(literal: string, isMongosh: boolean): Value {
  if (/^[+-]?0\d/.test(literal))
    throw new Refusal(`${excerpt(literal)} could be octal or decimal`, "Remove its leading zeros.");
  if (literal === "-0" || !INTEGER.test(literal)) return double(parseDouble(literal));
  const value = Number(literal);
  if (value === (value | 0)) return int32(value);
  if (isMongosh && String(value) === literal) return double(value);
  const whole = BigInt(literal);
  return fitsInt64(whole) ? int64(whole) : double(parseDouble(literal));
}

/** The digits of an argument, whether it was written in quotes or not. */
export function literalOf(field: Field | undefined): string {
  if (field?.type === Type.int64) return String(field.bytes.readBigInt64LE(field.start));
  if (field?.type === Type.int32 || field?.type === Type.double)
    return Object.is(field.number(), -0) ? "-0" : String(field.number());
  if (field?.type === Type.string) return textOf(field);
  throw new Refusal("a number is expected in this value", CORRECT_IT);
}

export function wholeOf(field: Field | undefined): bigint {
  const literal = literalOf(field);
  if (!INTEGER.test(literal)) throw invalid(literal, "a whole number of at most 64 bits");
  return BigInt(literal);
}

export function wholeBetween(field: Field | undefined, least: number, most: number): number {
  const value = field?.type === Type.int32 ? (field.number() as number) : Number(wholeOf(field));
  if (value < least || value > most) throw invalid(literalOf(field), `between ${least} and ${most}`);
  return value;
}

export function int32Of(field: Field | undefined): number {
  return wholeBetween(field, -(2 ** 31), 2 ** 31 - 1);
}

export function timestamp(seconds: Field | undefined, increment: Field | undefined): Value {
  const bytes = Buffer.allocUnsafe(8);
  bytes.writeUInt32LE(wholeBetween(increment, 0, 2 ** 32 - 1), 0);
  bytes.writeUInt32LE(wholeBetween(seconds, 0, 2 ** 32 - 1), 4);
  return { type: Type.timestamp, bytes };
}

export function decimal(field: Field | undefined): Value {
  // As a double it has already lost its trailing zeros, which a decimal keeps.
  if (field?.type === Type.double) throw new Refusal("this decimal is not exact", "Put its digits in quotes.");
  const literal = literalOf(field);
  try {
    return { type: Type.decimal, bytes: Buffer.from(Decimal128.fromString(literal).bytes) };
  } catch (error) {
    if (!BSONError.isBSONError(error)) throw error;
    throw invalid(literal, "a number that a Decimal128 holds without rounding");
  }
}
