import type { Reporter } from "../change/context.js";
import { hiddenPaths, type Path, type Shape, unshapeable } from "./shape.js";
import { type Members, type Node, opened } from "./tree.js";

/** Warnings come from the first records of a run, so the rest do not pay for them. */
const RECORDS_SAMPLED = 1000;
const sampled = new WeakMap<Shape, number>();

const folded = (name: string): string => name.normalize("NFKC").toLowerCase();

/** Paths of the record that are spelled almost as this one, where it has none that is spelled just so. */
function nearMisses(node: Node, path: Path, depth = 0): string[] {
  const name = path[depth];
  const branch = name === undefined ? undefined : opened(node);
  if (!branch || name === undefined) return [];
  if (Array.isArray(branch)) return branch.flatMap((item) => nearMisses(item, path, depth));
  const child = branch.get(name);
  if (child) return nearMisses(child, path, depth + 1);
  const wanted = folded(name);
  return [...branch.keys()].filter((key) => folded(key) === wanted).map((key) => path.with(depth, key).join("."));
}

/** Whether the path has a number where the record has an array. A path leads into all of an array, or none of it. */
function namesPlace(node: Node, [name, ...rest]: Path): boolean {
  const branch = name === undefined ? undefined : opened(node);
  if (!branch || name === undefined) return false;
  if (Array.isArray(branch)) return /^\d+$/.test(name) || branch.some((item) => namesPlace(item, [name, ...rest]));
  const child = branch.get(name);
  return child !== undefined && namesPlace(child, rest);
}

const byPlace = (record: Members, path: Path): boolean =>
  path.some((name) => /^\d+$/.test(name)) && namesPlace(record, path);

/** A secret that has got through cannot be called back, so a likely misspelling of its path stops the pipeline. */
export function requireExactSpelling(record: Members, shape: Shape): void {
  const hidden = hiddenPaths(shape);
  for (const path of hidden) {
    if (byPlace(record, path))
      throw unshapeable(`The shape hides ${path.join(".")}, and a path cannot name a place in an array.`);
    const near = nearMisses(record, path).find((found) => !hidden.some((other) => other.join(".") === found));
    if (near)
      throw unshapeable(`The shape hides ${path.join(".")}, and a record spells it ${near}. List each spelling.`);
  }
}

/** Warns of what would leave records or fields out by mistake. */
export function warnOfDoubts(record: Members, shape: Shape, reporter: Reporter): void {
  const count = sampled.get(shape) ?? 0;
  if (count >= RECORDS_SAMPLED) return;
  sampled.set(shape, count + 1);
  const { where, include = [], rename, sourceNs } = shape;
  for (const path of [...(where?.paths ?? []), ...include, ...rename.map(([from]) => from)]) {
    if (byPlace(record, path) && !where?.paths.includes(path))
      reporter.warn(`The shape of ${sourceNs} names ${path.join(".")}, and a path cannot name a place in an array.`);
    for (const near of nearMisses(record, path))
      reporter.warn(`The shape of ${sourceNs} names ${path.join(".")}, which does not match ${near}: case counts.`);
  }
  for (const path of where?.incomparable(record) ?? [])
    reporter.warn(
      `The shape of ${sourceNs} compares ${path.join(".")} with a value of another type, which never matches.`,
    );
}
