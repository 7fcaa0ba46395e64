// Applies a `$v: 2` diff as the server does, also to a document that is newer than the diff.
import { isDocument } from "./values.js";

const NO_FIELDS = new Map();

export function applyDiff(document, diff) {
  const section = (name) => diff.get(name) ?? NO_FIELDS;
  const unknown = [...diff.keys()].find((name) => !/^([duib]$|s)/.test(name));
  if (unknown !== undefined) throw new Error(`A diff has the unknown section "${unknown}"`);

  const result = new Map(document);
  for (const name of section("d").keys()) result.delete(name);
  for (const [name, value] of section("u")) result.set(name, value);
  for (const [name, value] of section("i")) {
    result.delete(name);
    result.set(name, value);
  }
  for (const [name, patch] of section("b")) {
    if (result.has(name)) result.set(name, patchBinary(result.get(name), patch));
  }
  for (const [label, subDiff] of diff) {
    const name = label.slice(1);
    if (label[0] === "s" && result.has(name)) result.set(name, applySubDiff(result.get(name), subDiff));
  }
  return result;
}

function applySubDiff(value, diff) {
  if (diff.get("a") === true) return Array.isArray(value) ? applyArrayDiff(value, diff) : null;
  return isDocument(value) ? applyDiff(value, diff) : null;
}

function applyArrayDiff(array, diff) {
  const result = [...array];
  if (diff.has("l")) result.length = Number(diff.get("l"));
  for (const [label, change] of diff) {
    if (label === "a" || label === "l") continue;
    if (!/^[us]\d+$/.test(label)) throw new Error(`An array's diff has the unknown section "${label}"`);
    const index = Number(label.slice(1));
    result[index] = label[0] === "u" ? change : applySubDiff(result[index], change);
  }
  return Array.from(result, (item) => item ?? null);
}

function patchBinary(value, patch) {
  if (!(value instanceof Map && value.has("$binary"))) return value;
  const bytesOf = (binary) => Buffer.from(binary.get("$binary").get("base64"), "base64");
  const [old, data, offset] = [bytesOf(value), bytesOf(patch.get("d")), Number(patch.get("o"))];
  if (offset > old.length) return value;
  const patched = Buffer.concat([old.subarray(0, offset), data, old.subarray(offset + data.length)]);
  return new Map([["$binary", new Map(value.get("$binary")).set("base64", patched.toString("base64"))]]);
}
