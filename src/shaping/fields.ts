import { requireExactSpelling } from "./doubts.js";
import { type Path, type Shape, unshapeable } from "./shape.js";
import { BsonLeaf, isBranch, type Leaf, type Members, type Node, opened, scalarText } from "./tree.js";

const MASK = BsonLeaf.of("***");

/** The nodes at a path. It leads through arrays, into each of their objects. */
function nodesAt(node: Node, path: Path): Node[] {
  const [name, ...rest] = path;
  if (name === undefined) return [node];
  const branch = opened(node);
  if (Array.isArray(branch)) return branch.flatMap((item) => nodesAt(item, path));
  const child = branch?.get(name);
  return child ? nodesAt(child, rest) : [];
}

/** Calls `change` with each object at a path, and gives the node that results. */
function editAt(node: Node, path: Path, change: (members: Members) => void): Node {
  const branch = opened(node);
  if (!branch) return node;
  if (Array.isArray(branch)) return branch.map((item) => editAt(item, path, change));
  const [name, ...rest] = path;
  if (name === undefined) change(branch);
  else if (branch.has(name)) branch.set(name, editAt(branch.get(name) as Node, rest, change));
  return branch;
}

/** A name may hold dots itself, and a search index shows it just as the path. So that is replaced too. */
function replaceAt(node: Node, path: Path, next: (node: Node) => Node | undefined): Node {
  const branch = opened(node);
  if (!branch) return node;
  if (Array.isArray(branch)) return branch.map((item) => replaceAt(item, path, next));
  for (let taken = 1; taken <= path.length; taken++) {
    const name = path.slice(0, taken).join(".");
    const old = branch.get(name);
    const child = old && (taken < path.length ? replaceAt(old, path.slice(taken), next) : next(old));
    if (child) branch.set(name, child);
    else branch.delete(name);
  }
  return branch;
}

/** As a projection in MongoDB: where a path goes on, objects and arrays stay, and other values go. */
function project(node: Node, paths: Path[]): Node | undefined {
  if (paths.some((path) => path.length === 0)) return node;
  const branch = paths.length > 0 ? opened(node) : undefined;
  if (Array.isArray(branch)) return branch.map((item) => project(item, paths)).filter((item) => item !== undefined);
  for (const [name, child] of branch ?? []) {
    const below = paths.filter((path) => path[0] === name).map((path) => path.slice(1));
    const kept = project(child, below);
    if (kept) branch?.set(name, kept);
    else branch?.delete(name);
  }
  return branch;
}

function masked(node: Node): Node {
  return !isBranch(node) && !node.open() && node.scalar() === null ? node : MASK;
}

function hashed(node: Node, shape: Shape): Node {
  const branch = opened(node);
  if (Array.isArray(branch)) return branch.map((item) => hashed(item, shape));
  if (branch) return new Map([...branch].map(([name, child]) => [name, hashed(child, shape)]));
  const scalar = (node as Leaf).scalar();
  return scalar === null ? node : BsonLeaf.of(shape.digest(Buffer.isBuffer(scalar) ? scalar : scalarText(scalar)));
}

function rename(record: Members, from: Path, to: Path): void {
  const refusal = (why: string): Error => unshapeable(`${from.join(".")} cannot become ${to.join(".")}: ${why}.`);
  /** The object that has, or is to have, the path's last name. */
  const parentIn = (members: Members, path: Path, isMade: boolean): Members | undefined => {
    const [name, ...rest] = path as [string, ...string[]];
    if (rest.length === 0) return members;
    const child = members.get(name) ?? (isMade ? new Map() : undefined);
    const branch = child && opened(child);
    if (Array.isArray(branch) && (isMade || nodesAt(branch, rest).length > 0)) throw refusal(`${name} is an array`);
    if (isMade && !branch) throw refusal(`${name} is not an object`);
    if (!(branch instanceof Map)) return undefined;
    members.set(name, branch);
    return parentIn(branch, rest, isMade);
  };
  let shared = 0;
  while (shared < Math.min(from.length, to.length) - 1 && from[shared] === to[shared]) shared++;
  const [oldName, newName] = [from.at(-1) as string, to.at(-1) as string];
  editAt(record, from.slice(0, shared), (members) => {
    const oldParent = parentIn(members, from.slice(shared), false);
    const node = oldParent?.get(oldName);
    if (!node) return;
    oldParent?.delete(oldName);
    const parent = parentIn(members, to.slice(shared), true) as Members;
    if (parent.has(newName)) throw refusal("the record has that field already");
    parent.set(newName, node);
  });
}

/** Does a shape's work on fields, in place. `key` names those that `include` cannot leave out. */
export function shapeFields(record: Members, shape: Shape, key: readonly string[]): void {
  requireExactSpelling(record, shape);
  if (shape.include) project(record, [...shape.include, ...key.map((name) => [name])]);
  for (const path of shape.exclude) replaceAt(record, path, () => undefined);
  for (const path of shape.mask) replaceAt(record, path, masked);
  for (const path of shape.hash) replaceAt(record, path, (node) => hashed(node, shape));
  for (const [from, to] of shape.rename) rename(record, from, to);
}
