import { simplestNumber } from "./decimal.js";
import { JsonWriter } from "./json.js";
import { type Field, Type } from "./scan.js";

function numberText(value: number | bigint): string {
  if (typeof value === "bigint") return String(value);
  if (!Number.isFinite(value)) return `{"$numberDouble":"${value}"}`;
  // Every digit within the range of a 64-bit integer, so that the two types meet.
  return Number.isInteger(value) && value >= -(2 ** 63) && value < 2 ** 63 ? String(BigInt(value)) : String(value);
}

/** Relaxed Extended JSON, with one spelling for values that MongoDB holds equal, and no loss for any other. */
class KeyWriter extends JsonWriter {
  override value(field: Field): string {
    switch (field.type) {
      case Type.double:
        return numberText(field.bytes.readDoubleLE(field.start));
      case Type.decimal: {
        const value = simplestNumber(field.value());
        return typeof value === "string" ? `{"$numberDecimal":"${value}"}` : numberText(value);
      }
      case Type.symbol:
        return this.text(field.bytes, field.start + 4, field.end - 1);
      default:
        return super.value(field);
    }
  }

  protected override invalidText(_replaced: string, bytes: Buffer, start: number, end: number): string {
    return `{"$bytes":"${bytes.toString("hex", start, end)}"}`;
  }
}

const writer = new KeyWriter();

/** An `_id` as text. `1`, `1.0` and `Long(1)` give one text; `10` and `"10"` give two. */
export function keyText(id: Field): string {
  return writer.value(id);
}
