// A value on the wire to the cell that the server holds. A reader gives nothing for a value that does not fit.

import type { Cell } from "../../../change/rows/row.js";
import type { Column } from "../../../change/rows/table.js";
import { isObject } from "../../../change/stored-format.js";
import { doubleText, shortestFloat } from "../../binlog/cells/numbers.js";
import { isJson, significantDigits, stringEnd, withMissingEscapes } from "../../json/text.js";
import type { SchemaNode } from "../connect-schema.js";
import type { DebeziumOptions } from "../record.js";
import { decimalOfBytes } from "../tables/decimals.js";
import { shapeOf } from "./columns.js";
import { numberText } from "./payload.js";

export type CellReader = (value: unknown) => Cell | undefined;
export type ReadOptions = Pick<DebeziumOptions, "decimals">;

const DECIMAL = /^(-?)(\d+)(?:\.(\d+))?$/;
const ZONED = /^(\d{4}-\d\d-\d\d)T(\d\d:\d\d:\d\d)(?:\.(\d{1,6}))?Z$/;
/** The years 0 and 10000, in seconds. */
const [FIRST_SECOND, END_SECOND] = [-62_167_219_200, 253_402_300_800];

function bytesOf(value: unknown): Buffer | undefined {
  const bytes = typeof value === "string" ? Buffer.from(value, "base64") : undefined;
  // `Buffer.from` passes over what it cannot decode.
  return bytes?.toString("base64") === value ? bytes : undefined;
}

function wholeOf(value: unknown): bigint | undefined {
  const text = numberText(value);
  return text && /^-?\d+$/.test(text) ? BigInt(text) : undefined;
}

function smallOf(value: unknown): number | undefined {
  if (typeof value === "boolean") return Number(value);
  return Number.isSafeInteger(value) ? (value as number) : undefined;
}

const finite = (value: number): number | undefined => (Number.isFinite(value) ? value : undefined);

function doubleOf(value: unknown): number | undefined {
  return finite(Number(numberText(value)));
}

function then<Value>(read: (value: unknown) => Value | undefined, convert: (value: Value) => Cell | undefined) {
  return (value: unknown): Cell | undefined => {
    const found = read(value);
    return found === undefined ? undefined : convert(found);
  };
}

/** The point and exactly `scale` digits. Nothing if that would cut one off. */
function fraction(digits: string, scale: number): string | undefined {
  if (/[1-9]/.test(digits.slice(scale))) return undefined;
  return scale > 0 ? `.${digits.padEnd(scale, "0").slice(0, scale)}` : "";
}

function withFraction(whole: string, digits: string, scale: number): string | undefined {
  const rest = fraction(digits, scale);
  return rest === undefined ? rest : whole + rest;
}

function datetimeText(micros: bigint, scale: number): string | undefined {
  const rest = ((micros % 1_000_000n) + 1_000_000n) % 1_000_000n;
  const seconds = Number((micros - rest) / 1_000_000n);
  if (seconds < FIRST_SECOND || seconds >= END_SECOND) return undefined;
  const whole = new Date(seconds * 1000).toISOString().slice(0, 19).replace("T", " ");
  return withFraction(whole, `${rest}`.padStart(6, "0"), scale);
}

function timeText(micros: number, scale: number): string | undefined {
  const seconds = Math.floor(Math.abs(micros) / 1e6);
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  const clock = (micros < 0 ? "-" : "") + parts.map((part) => `${part}`.padStart(2, "0")).join(":");
  return withFraction(clock, `${Math.abs(micros) % 1e6}`.padStart(6, "0"), scale);
}

/** Without a schema block, `1234` could be digits or base64. Only the option can tell. */
function decimalReader({ scale = 0 }: Column, node: SchemaNode | undefined, { decimals }: ReadOptions): CellReader {
  const mode = node ? (node.type === "bytes" ? "precise" : "string") : decimals;
  // The block and the definition are then of different times.
  if (node?.type === "bytes" && shapeOf(node).scale !== scale) return () => undefined;
  return (value) => {
    const [, sign, whole, digits = ""] =
      DECIMAL.exec(typeof value === "string" ? value : (numberText(value) ?? "")) ?? [];
    const bytes = mode === "string" ? undefined : bytesOf(value);
    if (bytes?.length) return whole && !mode && scale === 0 ? undefined : decimalOfBytes(bytes, scale);
    if (whole !== undefined) return withFraction(sign + whole, digits, scale);
    const double = doubleOf(value);
    return double !== undefined && Math.abs(double) < 1e21 ? double.toFixed(scale) : undefined;
  };
}

/** A large or a small double comes with every digit of its binary value. Any other number stays as it is. */
function shortened(number: string): string {
  const digitsOf = (text: string): string => significantDigits(text).slice(0, 90);
  const value = Number(number);
  const isExact = Number.isFinite(value) && digitsOf(value.toPrecision(100)) === digitsOf(number);
  return isExact ? doubleText(value).replace(/^-?\d+$/, "$&.0") : number;
}

/** A snapshot passes the server's own text on. */
function wellFormed(json: string): string | undefined {
  if (isJson(json)) return json;
  const escaped = withMissingEscapes(json);
  return isJson(escaped) ? escaped : undefined;
}

/** From the log, Debezium prints JSON with no spaces. */
function serverJson(given: string): string | undefined {
  const json = wellFormed(given);
  if (json === undefined) return undefined;
  const between = (text: string): string =>
    text
      .replace(/\s+/g, "")
      .replace(/[,:]/g, "$& ")
      .replace(/(?<![\d.])[\d.]{21,1200}(?![\d.eE])/g, shortened);
  let printed = "";
  let at = 0;
  for (let open = json.indexOf('"'); open >= 0; open = json.indexOf('"', at)) {
    const end = stringEnd(json, open) + 1;
    const text = json.slice(open, end);
    printed += between(json.slice(at, open)) + (text.includes("\\u") ? JSON.stringify(JSON.parse(text)) : text);
    at = end;
  }
  return printed + between(json.slice(at));
}

function readGeometry(value: unknown): Buffer | undefined {
  if (!isObject(value)) return undefined;
  const [wkb, srid] = [bytesOf(value.wkb), smallOf(value.srid ?? 0)];
  if (!wkb || srid === undefined) return undefined;
  const cell = Buffer.concat([Buffer.alloc(4), wkb]);
  cell.writeUInt32LE(srid >>> 0);
  return cell;
}

function readVector(value: unknown): Buffer | undefined {
  const floats = Array.isArray(value) ? value.map(doubleOf) : [undefined];
  return floats.includes(undefined) ? undefined : Buffer.from(Float32Array.from(floats as number[]).buffer);
}

const textOf = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

/** Without a `node`, times and bytes are taken to be in Debezium's default modes. */
export function cellReader(column: Column, node: SchemaNode | undefined, options: ReadOptions): CellReader {
  const { type, scale = 0, unsigned } = column;
  const isInMillis = ((node ? shapeOf(node).scale : type === "time" ? 6 : scale) ?? 0) <= 3;
  switch (type) {
    case "tinyint":
    case "smallint":
    case "mediumint":
    case "int":
      return smallOf;
    case "year":
      // From the log, it gives the year 0000 as 1900, which no column can hold.
      return then(smallOf, (year) => (year === 1900 ? 0 : year));
    case "bigint": {
      const readBytes = then(bytesOf, (bytes) => BigInt(decimalOfBytes(bytes, 0)));
      const readNumber = then(wholeOf, (whole) => (unsigned ? BigInt.asUintN(64, whole) : whole));
      return (value) => (typeof value === "string" && unsigned ? readBytes : readNumber)(value);
    }
    case "decimal":
      return decimalReader(column, node, options);
    case "float":
      return then(doubleOf, (value) => (Number.isFinite(Math.fround(value)) ? shortestFloat(value) : undefined));
    case "double":
      return doubleOf;
    case "bit": {
      const readBytes = then(bytesOf, (bytes) => BigInt(`0x0${bytes.reverse().toString("hex")}`));
      return (value) => (typeof value === "boolean" ? BigInt(value) : readBytes(value));
    }
    case "date":
      return then(wholeOf, (days) => datetimeText(days * 86_400_000_000n, 0)?.slice(0, 10));
    case "time":
      return then(smallOf, (count) => timeText(isInMillis ? count * 1000 : count, scale));
    case "datetime":
      return then(wholeOf, (count) => datetimeText(isInMillis ? count * 1000n : count, scale));
    case "timestamp":
      return then(textOf, (text) => {
        const [, day, clock, digits = ""] = ZONED.exec(text) ?? [];
        return day && withFraction(`${day} ${clock}`, digits, scale);
      });
    case "json":
      return then(textOf, serverJson);
    case "geometry":
      return readGeometry;
    case "vector":
      return readVector;
    default:
      // From the log, it leaves a backslash before each comma in a label.
      if (type === "enum" || node?.name === "io.debezium.data.Enum")
        return then(textOf, (label) => (column.members?.includes(label) ? label : label.replaceAll("\\,", ",")));
      if (!/binary|blob/.test(type)) return textOf;
      // A string there is hex or base64, and the schema block does not say which.
      return node?.type === "string" ? () => undefined : bytesOf;
  }
}
