import { parsePath, ShapeSyntaxError } from "./path.js";
import type { Condition, Path } from "./shape.js";
import { type Branch, Decimal, type Leaf, type Node, opened, type Scalar } from "./tree.js";

type Operand = null | boolean | number | bigint | string | Date;
/** What a path leads to. `undefined` is a field that is missing, which equals null. */
type Reached = (Node | undefined)[];
type Test = (reached: Reached) => boolean;

interface Comparison {
  path: Path;
  /** All but null. */
  operands: Operand[];
}

const MAX_DEPTH = 8;
const ORDERS: Record<string, (order: number) => boolean> = {
  $gt: (order) => order > 0,
  $gte: (order) => order >= 0,
  $lt: (order) => order < 0,
  $lte: (order) => order <= 0,
};
const OPERATORS = ["$eq", "$ne", "$in", "$nin", ...Object.keys(ORDERS), "$exists"];
const TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?)?$/;

/** Milliseconds since 1970, or NaN. Without a zone, the time is in UTC. */
export function instantOf(text: string): number {
  const [, day, clock = "00:00", zone = "Z"] = TIME.exec(text) ?? [];
  // Date.parse turns 30 February into a day of March.
  const isReal = day !== undefined && new Date(day).getUTCDate() === Number(day.slice(8));
  return isReal ? Date.parse(`${day}T${clock}${zone}`) : Number.NaN;
}

function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

function operandOf(value: unknown, where: string): Operand {
  if (typeof value === "number" && Number.isInteger(value) && !Number.isSafeInteger(value))
    throw new ShapeSyntaxError(`${where} has a number with too many digits to be read exactly`);
  if (value === null || value instanceof Date || ["boolean", "number", "bigint", "string"].includes(typeof value))
    return value as Operand;
  throw new ShapeSyntaxError(`${where} needs one plain value; for several, use $in`);
}

function order<T>(a: T, b: T): number {
  if (a < b) return -1;
  if (a > b) return 1;
  return a >= b || Object.is(a, b) ? 0 : Number.NaN;
}

/** By code points, as MongoDB does. JavaScript's own order puts an emoji before U+E000. */
function textOrder(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return order(a.codePointAt(at) ?? -1, b.codePointAt(at) ?? -1);
}

/** NaN for values of different kinds, which no comparison holds for. */
function compare(value: Scalar, operand: Operand): number {
  if (value === null || operand === null) return value === operand ? 0 : Number.NaN;
  if (value instanceof Date) {
    if (operand instanceof Date) return order(value, operand);
    return typeof operand === "string" ? order(value.getTime(), instantOf(operand)) : Number.NaN;
  }
  if (typeof value === "string") return typeof operand === "string" ? textOrder(value, operand) : Number.NaN;
  if (Buffer.isBuffer(value) || typeof operand === "string" || operand instanceof Date) return Number.NaN;
  return order(value instanceof Decimal ? Number(value.text) : value, operand);
}

/** Follows a path as MongoDB's `find` does. An array at its end stands for itself and for each of its items. */
function reach(node: Node | undefined, path: Path): Reached {
  const [name, ...rest] = path;
  const branch = node && opened(node);
  if (name === undefined) return Array.isArray(branch) ? [branch, ...branch] : [node];
  if (!Array.isArray(branch)) return branch ? reach(branch.get(name), rest) : [undefined];
  // Only an object can lack a field. Any other item counts only where the path names its place.
  return branch.flatMap((item, place) => {
    const inner = opened(item);
    const byName = inner instanceof Map ? reach(inner, path) : [];
    if (name !== String(place)) return byName;
    if (rest.length === 0) return [...byName, item];
    return inner ? [...byName, ...reach(inner, rest)] : byName;
  });
}

function scalarsOf(reached: Reached): Scalar[] {
  return reached.filter((node) => !node || !opened(node)).map((node) => (node ? (node as Leaf).scalar() : null));
}

function oneOf(operands: Operand[]): Test {
  return (nodes) => scalarsOf(nodes).some((value) => operands.some((operand) => compare(value, operand) === 0));
}

function testOf(operator: string, given: unknown, field: string): Test {
  const where = `${operator} of ${field}`;
  if (!OPERATORS.includes(operator))
    throw new ShapeSyntaxError(`${field} has "${operator}", which is not one of ${OPERATORS.join(", ")}`);
  if (operator === "$exists") {
    if (typeof given !== "boolean") throw new ShapeSyntaxError(`${where} needs true or false`);
    return (nodes) => nodes.some((node) => node !== undefined) === given;
  }
  const takesList = operator === "$in" || operator === "$nin";
  if (takesList && !Array.isArray(given)) throw new ShapeSyntaxError(`${where} needs a list`);
  const operands = (takesList ? (given as unknown[]) : [given]).map((value) => operandOf(value, where));
  const holds = ORDERS[operator];
  if (holds && operands[0] === null) throw new ShapeSyntaxError(`${where} needs a value other than null`);
  if (holds) return (nodes) => scalarsOf(nodes).some((value) => holds(compare(value, operands[0] as Operand)));
  const isAmong = oneOf(operands);
  return operator === "$ne" || operator === "$nin" ? (nodes) => !isAmong(nodes) : isAmong;
}

function entriesOf(value: unknown, what: string): [string, unknown][] {
  const entries = isMap(value) ? Object.entries(value) : [];
  if (entries.length === 0) throw new ShapeSyntaxError(`${what} needs a map that is not empty, as in { status: paid }`);
  return entries;
}

function compile(query: unknown, found: Comparison[], depth: number): Condition["holds"] {
  if (depth > MAX_DEPTH) throw new ShapeSyntaxError(`where is nested more than ${MAX_DEPTH} deep`);
  const parts = entriesOf(query, "where").map(([name, given]): Condition["holds"] => {
    if (name === "$and" || name === "$or") {
      if (!Array.isArray(given) || given.length === 0) throw new ShapeSyntaxError(`${name} needs a list of conditions`);
      const members = given.map((member) => compile(member, found, depth + 1));
      return (record) => members[name === "$and" ? "every" : "some"]((holds) => holds(record));
    }
    const path = parsePath(name);
    const entries = entriesOf(isMap(given) ? given : { $eq: given }, name);
    const tests = entries.map((entry) => testOf(...entry, name));
    const operands = entries.flatMap(([operator, value]) => (operator === "$exists" ? [] : (value as Operand)));
    found.push({ path, operands: operands.filter((operand) => operand !== null) });
    return (record) => {
      const nodes = reach(record, path);
      return tests.every((test) => test(nodes));
    };
  });
  return (record: Branch) => parts.every((holds) => holds(record));
}

/** Reads a part of MongoDB's query language, which serves rows too. */
export function parseCondition(query: unknown): Condition {
  const found: Comparison[] = [];
  const holds = compile(query, found, 1);
  const isStranger = (value: Scalar, operands: Operand[]): boolean =>
    value !== null && operands.length > 0 && operands.every((operand) => Number.isNaN(compare(value, operand)));
  const incomparable = (record: Branch): Path[] =>
    found
      .filter(({ path, operands }) => scalarsOf(reach(record, path)).some((value) => isStranger(value, operands)))
      .map(({ path }) => path);
  return { paths: found.map(({ path }) => path), holds, incomparable };
}
