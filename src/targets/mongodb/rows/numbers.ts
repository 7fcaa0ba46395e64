import { BSONError, Decimal128 } from "bson";
import { Type } from "../../../formats/bson/scan.js";
import type { Writer } from "../../../formats/bson/write.js";

/** A field's name as BSON has it, with its closing NUL. */
export type Name = Buffer;

const scratch = Buffer.alloc(8);

export function nameOf(text: string): Name {
  return Buffer.from(`${text}\0`);
}

export function writeDouble(out: Writer, name: Name, value: number): void {
  scratch.writeDoubleLE(value);
  out.byte(Type.double).copy(name).copy(scratch);
}

/** A date is laid out in the same way. */
export function writeLong(out: Writer, name: Name, value: bigint, type: number = Type.int64): void {
  scratch.writeBigInt64LE(value);
  out.byte(type).copy(name).copy(scratch);
}

/** Tells whether every digit fits. If not, it writes nothing. */
export function writeDecimal(out: Writer, name: Name, text: string): boolean {
  try {
    const { buffer, byteOffset, length } = Decimal128.fromString(text).bytes;
    out
      .byte(Type.decimal)
      .copy(name)
      .copy(Buffer.from(buffer, byteOffset, length));
    return true;
  } catch (error) {
    if (BSONError.isBSONError(error)) return false;
    throw error;
  }
}

export function writeWideInteger(out: Writer, name: Name, value: bigint): boolean {
  if (BigInt.asIntN(64, value) !== value) return writeDecimal(out, name, String(value));
  writeLong(out, name, value);
  return true;
}

/** A number in any notation, spelled out with this many digits after the point. It has no more than those. */
export function withScale(text: string, scale: number): string {
  const [, sign, whole, fraction = "", power = "0"] = /^(-?)(\d+)(?:\.(\d+))?(?:E([+-]\d+))?$/.exec(text) as string[];
  const zeros = "0".repeat(scale + Number(power) - fraction.length);
  const digits = String(BigInt(`${whole}${fraction}${zeros}`)).padStart(scale + 1, "0");
  return sign + (scale > 0 ? `${digits.slice(0, -scale)}.${digits.slice(-scale)}` : digits);
}
