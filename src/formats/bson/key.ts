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
  protected override writeValue(field: Field): void {
    if (field.type === Type.double) this.out.ascii(numberText(field.bytes.readDoubleLE(field.start)));
    else if (field.type === Type.symbol) this.writeText(field.bytes, field.start + 4, field.end - 1);
    else if (field.type === Type.decimal) {
      const value = simplestNumber(field.value());
      this.out.ascii(typeof value === "string" ? `{"$numberDecimal":"${value}"}` : numberText(value));
    } else super.writeValue(field);
  }

  protected override writeInvalidText(bytes: Buffer): void {
    this.out.ascii(`{"$bytes":"${bytes.toString("hex")}"}`);
  }
}

const writer = new KeyWriter();

/** An `_id` as text. `1`, `1.0` and `Long(1)` give one text; `10` and `"10"` give two. */
export function keyText(id: Field): string {
  return id.type === Type.int32 ? String(id.number()) : writer.value(id);
}
