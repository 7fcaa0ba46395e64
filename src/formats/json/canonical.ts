import { type JsonTree, readTree } from "./tree.js";

const NUMBER = /^(-?)(\d+)(?:\.(\d+))?(?:e([-+]?\d+))?$/i;

/** One spelling for each number, with every digit. With `keepsKind`, 1 is not 1.0 and 0.0 is not -0.0. */
export function canonicalNumber(text: string, keepsKind = false): string {
  const [, sign = "", whole, fraction = "", power] = NUMBER.exec(text) ?? [];
  const isInteger = !fraction && power === undefined;
  if (whole === undefined || (isInteger && keepsKind)) return text;
  const all = (whole + fraction).replace(/^0+/, "");
  let length = all.length;
  while (all[length - 1] === "0") length--;
  if (length === 0) return keepsKind ? `${sign}0e0` : "0e0";
  return `${sign}${all.slice(0, length)}e${Number(power ?? 0) - fraction.length + all.length - length}`;
}

/** JSON that two trees share if they differ only in the order of members, or in how text and numbers are spelled. */
export function canonicalTree(tree: JsonTree, keepsKind: boolean): string {
  if (typeof tree === "string") {
    if (tree[0] !== '"') return canonicalNumber(tree, keepsKind);
    return tree.includes("\\") ? JSON.stringify(JSON.parse(tree)) : tree;
  }
  if (Array.isArray(tree)) return `[${tree.map((item) => canonicalTree(item, keepsKind))}]`;
  const names = [...tree.keys()].sort();
  return `{${names.map((name) => `${JSON.stringify(name)}:${canonicalTree(tree.get(name) as JsonTree, keepsKind)}`)}}`;
}

/** Text that is not JSON stays as it is. */
export function canonicalJson(json: string, keepsKind: boolean): string {
  const tree = readTree(json);
  return tree === undefined ? json : canonicalTree(tree, keepsKind);
}

/** The values of an object by their dotted paths. An array is one value, and so is a wrapper such as `{"$oid": …}`. */
export function jsonFields(tree: JsonTree | undefined, prefix = "", fields = new Map<string, string>()): typeof fields {
  for (const [name, value] of tree instanceof Map ? tree : []) {
    const [first = "$"] = value instanceof Map ? value.keys() : [];
    if (first.startsWith("$")) fields.set(prefix + name, canonicalTree(value, true));
    else jsonFields(value, `${prefix}${name}.`, fields);
  }
  return fields;
}
