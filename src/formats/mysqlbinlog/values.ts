import type { Cell, JsonPatch } from "../../change/rows/row.js";
import { FieldType as T } from "../binlog/cells/field-type.js";
import type { LoggedColumn } from "../binlog/rows/table-map.js";
import { type Bytes, general, hexByte, utf8 } from "./text.js";

/** How `-v` shows one column: its type's name, the table map's two bytes about it, and a value. */
export type ColumnStyle = [type: string, meta: number, show: (cell: NonNullable<Cell>) => Bytes];

const ESCAPES: Record<string, string> = {
  "\b": "b",
  "\t": "t",
  "\n": "n",
  "\f": "f",
  "\r": "r",
};

const bytesOf = (cell: NonNullable<Cell>): Bytes =>
  typeof cell === "string" ? utf8(cell) : (cell as Buffer).toString("latin1");

function mysqlQuoted(cell: NonNullable<Cell>): Bytes {
  const escaped = (found: string) => `\\${found >= " " ? found : (ESCAPES[found] ?? `x${hexByte(found)}`)}`;
  return `'${bytesOf(cell).replace(/[^ -\xff]|['\\]/g, escaped)}'`;
}

function mariadbQuoted(cell: NonNullable<Cell>): Bytes {
  return `'${bytesOf(cell).replace(/[^ -\xff]/g, (found) => `\\x${hexByte(found)}`)}'`;
}

/** The tool does not know whether a column is signed, so it gives both readings. */
function integer(type: string, bits: number): ColumnStyle {
  return [
    type,
    0,
    (cell) => ((cell as number) < 0 ? `${cell} (${BigInt.asUintN(bits, BigInt(cell as number))})` : `${cell}`),
  ];
}

function epoch(cell: NonNullable<Cell>): Bytes {
  const text = cell as string;
  return (text[0] === "0" ? 0 : Date.parse(`${text.slice(0, 19)}Z`) / 1000) + text.slice(19);
}

function setBits(cell: bigint, size: number): Bytes {
  let bits = "";
  for (let i = 0; i < size; i++) bits += ((cell >> BigInt(8 * i)) & 255n).toString(2).padStart(8, "0");
  return `b'${bits}'`;
}

function vector(cell: NonNullable<Cell>): Bytes {
  const bytes = cell as Buffer;
  const numbers = Array.from({ length: bytes.length >> 2 }, (_, i) => bytes.readFloatLE(4 * i).toExponential(5));
  return `[${numbers.map((text) => text.replace(/(?<=e.)\d$/, "0$&"))}]`;
}

const BLOB_SIZES = ["", "TINY", "", "MEDIUM", "LONG"];
const inQuotes = (cell: NonNullable<Cell>): Bytes => `'${cell}'`;

export function styleOf({ type, length, scale }: LoggedColumn, isMariadb: boolean): ColumnStyle {
  const quoted = isMariadb ? mariadbQuoted : mysqlQuoted;
  switch (type) {
    case T.tiny:
      return integer("TINYINT", 8);
    case T.short:
      return integer("SHORTINT", 16);
    case T.int24:
      return integer("MEDIUMINT", 24);
    case T.long:
      return integer("INT", 32);
    case T.longlong:
      return integer("LONGINT", 64);
    case T.decimal:
      return [`DECIMAL(${length},${scale})`, (length << 8) | scale, String];
    case T.float:
      return ["FLOAT", length, (cell) => general(Math.fround(cell as number), 6).padEnd(20)];
    case T.double:
      return ["DOUBLE", length, (cell) => general(cell as number, 20)];
    case T.bit:
      return [
        `BIT(${length})`,
        ((length >> 3) << 8) | (length & 7),
        (cell) => `b'${(cell as bigint).toString(2).padStart(length, "0")}'`,
      ];
    case T.year:
      return ["YEAR", 0, (cell) => `${cell || 1900}`];
    case T.date:
      return ["DATE", 0, (cell) => `'${(cell as string).replaceAll("-", ":")}'`];
    case T.time:
      return [`TIME(${scale})`, scale, inQuotes];
    case T.datetime:
      return [`DATETIME(${scale})`, scale, inQuotes];
    case T.timestamp:
      return [`TIMESTAMP(${scale})`, scale, epoch];
    case T.oldTime:
      return ["TIME", 0, inQuotes];
    case T.oldDatetime:
      return ["DATETIME", 0, isMariadb ? inQuotes : String];
    case T.oldTimestamp:
      return ["TIMESTAMP", 0, epoch];
    case T.enum:
      return [length === 1 ? "ENUM(1 byte)" : "ENUM(2 bytes)", (type << 8) | length, String];
    case T.set:
      return [`SET(${length} bytes)`, (type << 8) | length, (cell) => setBits(cell as bigint, length)];
    case T.string:
      return [`STRING(${length})`, ((type ^ ((length & 0x300) >> 4)) << 8) | (length & 255), quoted];
    case T.varchar:
    case T.compressedVarchar:
      return [`VARSTRING(${length})`, length, quoted];
    case T.json:
    case T.typedArray:
      return ["JSON", length, quoted];
    case T.geometry:
      return ["GEOMETRY", length, quoted];
    case T.vector:
      return ["VECTOR", length, vector];
    default:
      return [`${BLOB_SIZES[length]}BLOB/${BLOB_SIZES[length]}TEXT`, length, quoted];
  }
}

type Step = JsonPatch["steps"][number];
const INDENT = "\n###      ";

function functionOf({ op, path }: Step): string {
  return op === "insert" && path.endsWith("]") ? "JSON_ARRAY_INSERT" : `JSON_${op.toUpperCase()}`;
}

function jsonArgument(json: string): Bytes {
  if (json.startsWith('"')) return mysqlQuoted(JSON.parse(json) as string);
  return /^[[{]/.test(json) ? `CAST(${mysqlQuoted(json)} AS JSON)` : json;
}

/** Partial JSON as nested calls. Neighbouring steps of one kind share a call. */
export function patchCalls({ steps }: JsonPatch, column: string): Bytes {
  const names = steps.map(functionOf);
  const calls = names.filter((name, i) => name !== names[i + 1]).reverse();
  const argumentLists = steps.map(({ path, value }, i) => {
    const close = names[i] === names[i + 1] ? "" : ")";
    return `${mysqlQuoted(path)}${value === undefined ? "" : `, ${jsonArgument(value)}`}${close}`;
  });
  return steps.length === 0 ? column : `${calls.join(`(${INDENT}`)}(${column}, ${argumentLists.join(`,${INDENT}`)}`;
}
