import type { Cell } from "../../../change/rows/row.js";
import type { Column } from "../../../change/rows/table.js";
import { decimalText } from "../../../formats/bson/decimal.js";
import { type Field, Type } from "../../../formats/bson/scan.js";
import type { Writer } from "../../../formats/bson/write.js";
import { writeJson } from "./json.js";
import { type Name, withScale, writeDecimal, writeDouble, writeLong, writeWideInteger } from "./numbers.js";

export type Form = "int32" | "int64" | "double" | "decimal" | "date" | "json" | "bytes" | "text";
/** Writes a whole field, for a cell that is not NULL. */
export type Encoder = (out: Writer, name: Name, cell: Cell) => void;

const MILLISECOND_DIGITS = 3;
const MIDNIGHT = "0000-00-00T00:00:00.000Z";

export function formOf({ type, unsigned, scale = 0 }: Column): Form {
  if (type === "bigint" || type === "bit" || (type === "int" && unsigned)) return "int64";
  if (/int$|^year$/.test(type)) return "int32";
  if (type === "float" || type === "double") return "double";
  if (type === "decimal" || type === "json") return type;
  if (/^date|^timestamp$/.test(type)) return scale > MILLISECOND_DIGITS ? "text" : "date";
  return /binary$|blob$|^geometry$|^vector$/.test(type) ? "bytes" : "text";
}

function writeText(out: Writer, name: Name, cell: Cell): void {
  out
    .byte(Type.string)
    .copy(name)
    .string(cell as string);
}

function writeDate(out: Writer, name: Name, text: string): boolean {
  const iso = text.replace(" ", "T") + MIDNIGHT.slice(text.length);
  const date = new Date(iso);
  // 31 February would read as a day in March.
  if (date.getUTCDate() !== Number(text.slice(8, 10))) return false;
  writeLong(out, name, BigInt(date.getTime()), Type.date);
  return true;
}

export function encoderOf(column: Column, altered: (rule: string) => void): Encoder {
  const orAsText =
    (write: (out: Writer, name: Name, text: string) => boolean, what: string): Encoder =>
    (out, name, cell) => {
      if (write(out, name, cell as string)) return;
      altered(`${what} is written as text`);
      writeText(out, name, cell);
    };
  switch (formOf(column)) {
    case "int32":
      return (out, name, cell) =>
        out
          .byte(Type.int32)
          .copy(name)
          .int32(cell as number);
    case "int64":
      return (out, name, cell) => writeWideInteger(out, name, BigInt(cell as number | bigint));
    case "double":
      return (out, name, cell) => writeDouble(out, name, cell as number);
    case "decimal":
      return orAsText(writeDecimal, "a number of more than 34 digits");
    case "date":
      return orAsText(writeDate, "a zero or impossible date");
    case "json":
      return orAsText((out, name, text) => {
        // Without a strict mode, a new NOT NULL column is left empty, and reads as null.
        const json = text || "null";
        if (json === "null" && column.nullable) altered("JSON's null is written as null, as NULL is");
        return writeJson(out, name, json);
      }, "JSON with NUL in a key, or with a number of more than 34 digits,");
    case "bytes":
      return (out, name, cell) =>
        out
          .byte(Type.binary)
          .copy(name)
          .int32((cell as Buffer).length)
          .byte(0)
          .copy(cell as Buffer);
    case "text":
      return writeText;
  }
}

/** The cell that a stored field stands for. Not for JSON, which no key holds. */
export function cellOf({ type, scale = 0 }: Column, field: Field | undefined): Cell {
  if (!field) return null;
  const isWide = type === "bigint" || type === "bit";
  if (field.type === Type.decimal) {
    const text = decimalText(field.value());
    return isWide ? BigInt(text) : withScale(text, scale);
  }
  if (field.type === Type.date) {
    const text = new Date(field.number() as number).toISOString().replace("T", " ");
    return text.slice(0, type === "date" ? 10 : 19 + (scale && scale + 1));
  }
  if (isWide && field.type === Type.int64) return field.bytes.readBigInt64LE(field.start);
  return field.string() ?? field.binary() ?? field.number() ?? null;
}
