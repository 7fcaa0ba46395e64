import type { JsonPatch } from "../../../change/rows/row.js";
import { isJson } from "../../json/text.js";
import { type JsonTree, readTree } from "../../json/tree.js";
import { type Cursor, damaged } from "../cursor.js";
import { jsonText } from "./json.js";

type Step = JsonPatch["steps"][number];
const OPS = ["replace", "insert", "remove"] as const;

/** What `binlog_row_value_options=PARTIAL_JSON` logs in place of a value. */
export function readJsonPatch(cursor: Cursor): JsonPatch {
  const steps: Step[] = [];
  while (cursor.left) {
    const op = OPS[cursor.byte()];
    if (!op) throw damaged("a change to a JSON value is of an unknown kind");
    const step: Step = { op, path: cursor.text(cursor.packed()) };
    if (op !== "remove") step.value = jsonText(cursor.bytes, cursor.skip(cursor.packed()), cursor.at);
    steps.push(step);
  }
  return jsonPatchOf(steps);
}

export function jsonPatchOf(steps: readonly Step[]): JsonPatch {
  return { steps, apply: (json) => applySteps(json, steps) };
}

/** `readTree` takes any word for a scalar. */
const parseTree = (json: string): JsonTree | undefined => (isJson(json) ? readTree(json) : undefined);

/** As the server prints it: keys are in order of their length in bytes, and then of those bytes. */
function printTree(tree: JsonTree): string {
  if (typeof tree === "string") return tree;
  if (Array.isArray(tree)) return `[${tree.map(printTree).join(", ")}]`;
  const members = [...tree].map(([key, value]) => ({ key, bytes: Buffer.from(key), value }));
  members.sort((a, b) => a.bytes.length - b.bytes.length || a.bytes.compare(b.bytes));
  return `{${members.map(({ key, value }) => `${JSON.stringify(key)}: ${printTree(value)}`).join(", ")}}`;
}

function applySteps(json: string, steps: readonly Step[]): string | undefined {
  // A JSON column that the update left alone.
  if (steps.length === 0) return json;
  const tree = parseTree(json);
  if (tree === undefined) return undefined;
  // In a list of its own, the root is replaced like any other value.
  const holder = [tree];
  return steps.every((step) => applyStep(holder, step)) ? printTree(holder[0] as JsonTree) : undefined;
}

/** A key, or an index. A negative one counts from the end. */
type Leg = string | number;

const LEG = /\.("(?:[^"\\]|\\.)*")|\.([^.["]+)|\[(\d+)\]|\[last(?:-(\d+))?\]/gy;

function parsePath(path: string): Leg[] | undefined {
  const legs: Leg[] = [];
  let length = 1;
  for (const [whole, quoted, name, index, fromEnd] of path.slice(1).matchAll(LEG)) {
    if (quoted && !isJson(quoted)) return undefined;
    legs.push(quoted ? JSON.parse(quoted) : (name ?? (index ? Number(index) : -1 - Number(fromEnd ?? 0))));
    length += whole.length;
  }
  return path.startsWith("$") && length === path.length ? legs : undefined;
}

function childOf(parent: JsonTree | undefined, leg: Leg): JsonTree | undefined {
  if (typeof leg === "string") return parent instanceof Map ? parent.get(leg) : undefined;
  if (Array.isArray(parent)) return parent.at(leg);
  // To a path, any other value is an array of one.
  return leg === 0 || leg === -1 ? parent : undefined;
}

function applyStep(holder: JsonTree[], { op, path, value }: Step): boolean {
  const legs = parsePath(path);
  if (!legs || (legs.length === 0 && op !== "replace")) return false;
  let parent: JsonTree | undefined = holder;
  let last: Leg = 0;
  for (const leg of legs) {
    const child = childOf(parent, last);
    if (child === undefined) return false;
    if (childOf(child, leg) === child && typeof leg === "number" && !Array.isArray(child)) continue;
    [parent, last] = [child, leg];
  }
  const tree = value === undefined ? "" : parseTree(value);
  if (tree === undefined || (op !== "insert" && childOf(parent, last) === undefined)) return false;
  if (parent instanceof Map && typeof last === "string") {
    if (op === "remove") parent.delete(last);
    else parent.set(last, tree);
  } else if (Array.isArray(parent) && typeof last === "number" && (parent !== holder || op === "replace")) {
    parent.splice(last, op === "insert" ? 0 : 1, ...(op === "remove" ? [] : [tree]));
  } else return false;
  return true;
}
