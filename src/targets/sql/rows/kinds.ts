import type { Cell } from "../../../change/rows/row.js";
import type { Column, ColumnType } from "../../../change/rows/table.js";
import type { Value } from "../dialect.js";

const TYPES = {
  integer: ["tinyint", "smallint", "mediumint", "int", "bigint", "bit", "year"],
  text: ["char", "varchar", "tinytext", "text", "mediumtext", "longtext", "enum", "set", "inet4", "inet6"],
  bytes: ["binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob", "geometry", "vector"],
} as const satisfies Record<string, ColumnType[]>;

/** Types that another engine holds in the same way. */
export type Kind = keyof typeof TYPES | Exclude<ColumnType, (typeof TYPES)[keyof typeof TYPES][number]>;

const KINDS = new Map(Object.entries(TYPES).flatMap(([kind, types]) => types.map((type) => [type as string, kind])));

export function kindOf({ type }: Column): Kind {
  return (KINDS.get(type) ?? type) as Kind;
}

export function exceedsInt64({ type, unsigned, length }: Column): boolean {
  return type === "bit" ? (length ?? 64) === 64 : type === "bigint" && Boolean(unsigned);
}

/** The most that a cell takes in an index, with text as UTF-8. */
export function widthOf(column: Column): number {
  const kind = kindOf(column);
  if (kind === "json") return Number.POSITIVE_INFINITY;
  if (kind !== "text" && kind !== "bytes") return 40;
  if (column.members) return Buffer.byteLength(column.members.join()) + 8;
  if (column.type.startsWith("inet")) return 48;
  const bytesEach = kind === "bytes" || column.charset === "ascii" ? 1 : 4;
  return (column.length ?? Number.POSITIVE_INFINITY) * bytesEach + 8;
}

/** The cell that a stored value stands for. */
export function cellOf(column: Column, value: Value): Cell {
  const kind = kindOf(column);
  if (value === null) return null;
  if (kind === "bytes") return typeof value === "string" ? Buffer.from(value.slice(2), "hex") : value;
  if (kind === "float" || kind === "double") return Number(value);
  const text = String(value);
  if (kind === "integer") return column.type === "bigint" || column.type === "bit" ? BigInt(text) : Number(text);
  if (kind !== "time" && kind !== "datetime" && kind !== "timestamp") return text;
  const [whole, fraction = ""] = text.replace(/\+00$/, "").split(".");
  return column.scale ? `${whole}.${fraction.padEnd(column.scale, "0")}` : (whole as string);
}
