import { Decimal128 } from "bson";

export function decimalText(bytes: Buffer): string {
  return new Decimal128(bytes).toString();
}

/** Whether `coefficient` × 10^`exponent` is exactly this finite double. */
function equalsDouble(coefficient: bigint, exponent: number, double: number): boolean {
  let scaled = double;
  let halvings = 0n;
  for (; !Number.isInteger(scaled); halvings++) scaled *= 2;
  const power = 10n ** BigInt(Math.abs(exponent));
  return exponent < 0
    ? coefficient << halvings === BigInt(scaled) * power
    : (coefficient * power) << halvings === BigInt(scaled);
}

/** A decimal's value as a 64-bit integer or a double if it is exactly one, else as its shortest text. */
export function simplestNumber(bytes: Buffer): bigint | number | string {
  const text = decimalText(bytes);
  const [, whole, fraction = "", power = "0"] = /^(-?\d+)(?:\.(\d+))?(?:E([+-]\d+))?$/.exec(text) ?? [];
  if (whole === undefined) return Number(text);
  let coefficient = BigInt(whole + fraction);
  let exponent = Number(power) - fraction.length;
  if (coefficient === 0n) return 0n;
  for (; coefficient % 10n === 0n; exponent++) coefficient /= 10n;
  if (exponent >= 0 && exponent < 19) {
    const integer = coefficient * 10n ** BigInt(exponent);
    if (BigInt.asIntN(64, integer) === integer) return integer;
  }
  const double = Number(text);
  if (Number.isFinite(double) && equalsDouble(coefficient, exponent, double)) return double;
  return `${coefficient}E${exponent}`;
}
