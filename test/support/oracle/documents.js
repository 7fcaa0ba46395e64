// The comparisons that all targets share.
import { brief, firstDifference, keyOf } from "./values.js";

const MOST_PER_COLLECTION = 10;

export function compareNames(what, expected, actual) {
  const [wanted, present] = [new Set(expected), new Set(actual)];
  return [
    ...[...wanted].filter((name) => !present.has(name)).map((name) => `${what} ${name} is missing from the target`),
    ...[...present].filter((name) => !wanted.has(name)).map((name) => `${what} ${name} is extra in the target`),
  ];
}

/** Both lists hold `{ value, bytes? }`, in any order. Bytes are compared where the target has them. */
export function compareDocuments(ns, expected, actual) {
  const differences = [];
  const report = ({ value }, text) => differences.push(`${ns} _id ${brief(value.get("_id"))}: ${text}`);

  const unmatched = new Map();
  for (const document of actual) {
    const key = documentKey(document);
    if (unmatched.has(key)) report(document, "twice in the target");
    unmatched.set(key, document);
  }
  for (const document of expected) {
    const key = documentKey(document);
    const difference = unmatched.has(key) ? compareDocument(document, unmatched.get(key)) : "missing from the target";
    if (difference) report(document, difference);
    unmatched.delete(key);
  }
  for (const document of unmatched.values()) report(document, "extra in the target");

  const unlisted = differences.splice(MOST_PER_COLLECTION).length;
  return unlisted > 0 ? [...differences, `${ns}: and ${unlisted} more`] : differences;
}

export const documentKey = ({ value }) => keyOf(value.get("_id"));

function compareDocument(expected, actual) {
  if (actual.bytes?.equals(expected.bytes)) return undefined;
  const difference = firstDifference(expected.value, actual.value);
  if (difference || !actual.bytes) return difference;
  const offset = expected.bytes.findIndex((byte, at) => at >= 4 && byte !== actual.bytes[at]);
  const around = ({ bytes }) => JSON.stringify(bytes.toString("latin1", offset, offset + 24));
  return `equal values in other bytes (int or long?) at ${offset}: source ${around(expected)}, target ${around(actual)}`;
}
