import type { Reporter } from "../change/context.js";
import type { LiftedType } from "../change/lifted.js";
import type { Cell } from "../change/rows/row.js";
import { instantOf } from "./condition.js";
import type { Lift } from "./shape.js";
import { Decimal, type Leaf, type Members, type Node, opened, type Scalar, scalarText } from "./tree.js";

type Value = Exclude<Scalar, null | Buffer>;

/** What every SQL target's decimal holds. */
const DECIMAL = /^-?\d{1,35}(\.\d{1,30})?$/;
const BITS = new Map([0, 1].map((bit) => [String(bit), bit]));

function numberText(value: Value): string {
  const isNumber = typeof value === "number" || typeof value === "bigint" || value instanceof Decimal;
  return isNumber ? scalarText(value) : "";
}

/** Each gives nothing for a value that its type cannot hold. */
const CONVERTERS: Record<LiftedType, (value: Value) => Cell | undefined> = {
  text: (value) => (typeof value === "string" && value.includes("\0") ? undefined : scalarText(value)),
  integer(value) {
    const digits = typeof value === "number" && Number.isInteger(value) ? String(BigInt(value)) : numberText(value);
    const integer = /^-?\d+$/.test(digits) ? BigInt(digits) : undefined;
    return integer !== undefined && BigInt.asIntN(64, integer) === integer ? integer : undefined;
  },
  double(value) {
    const double = Number.parseFloat(numberText(value));
    return Number.isFinite(double) && (typeof value !== "bigint" || BigInt(double) === value) ? double : undefined;
  },
  decimal: (value) => DECIMAL.exec(numberText(value))?.[0],
  boolean: (value) => (typeof value === "boolean" ? Number(value) : BITS.get(numberText(value))),
  timestamp(value) {
    const time = value instanceof Date ? value.getTime() : typeof value === "string" ? instantOf(value) : Number.NaN;
    const text = Number.isNaN(time) ? "" : timestampCell(time);
    return /^(?!0000)\d{4}-/.test(text) ? text : undefined;
  },
};

export function timestampCell(time: number): string {
  return new Date(time).toISOString().replace("T", " ").slice(0, -1);
}

/** The cell of a lifted column. It is NULL where the field is absent, and also, counted, where it does not fit. */
export function liftedCell(record: Members, { name, path, type }: Lift, ns: string, reporter: Reporter): Cell {
  const misfit = (): null => {
    reporter.altered(ns, `a value of ${path.join(".")} that is no ${type} is NULL in the column ${name}`);
    return null;
  };
  let node: Node | undefined = record;
  for (const part of path) {
    const branch: ReturnType<typeof opened> = opened(node);
    if (Array.isArray(branch)) return misfit();
    node = branch?.get(part);
    if (!node) return null;
  }
  if (opened(node)) return misfit();
  const value = (node as Leaf).scalar();
  if (value === null) return null;
  return (Buffer.isBuffer(value) ? undefined : CONVERTERS[type](value)) ?? misfit();
}
