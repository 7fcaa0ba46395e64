// One text for each value of a cell, whichever store it came from.
import { readJson } from "../json.js";

const KINDS = [
  ["number", /int$|^(bit|year|decimal)$/],
  ["bytes", /binary$|blob$|^(geom|multi)|^(point|linestring|polygon|vector)$/],
  ["moment", /^(date|datetime|timestamp)$/],
];

/** "point" ends in "int", so the last match counts. */
export const kindOf = (type) =>
  KINDS.findLast(([, pattern]) => pattern.test(type))?.[0] ?? (/^(float|double|time|json)$/.test(type) ? type : "text");

const withoutTrailingZeros = (text) => text.replace(/(\.\d*?)0+$/, "$1").replace(/\.$/, "");
const real = (number) => (Object.is(number, -0) ? "-0" : String(number));

/** Keys are sorted. A whole number is the same however it is spelled, since jsonb keeps no exponent. */
export function jsonText(value) {
  if (value instanceof Map)
    return `{${[...value.keys()].sort().map((key) => `${JSON.stringify(key)}:${jsonText(value.get(key))}`)}}`;
  if (Array.isArray(value)) return `[${value.map(jsonText)}]`;
  if (typeof value === "bigint") return value < 2n ** 64n && value >= -(2n ** 63n) ? `${value}` : `${Number(value)}`;
  return JSON.stringify(value);
}

/** MariaDB's JSON is text, and may be anything. */
function json(text) {
  try {
    return jsonText(readJson(text));
  } catch {
    return `not JSON: ${text}`;
  }
}

const TEXTS = {
  number: (value) => withoutTrailingZeros(String(value).replace(/^0+(?=\d)/, "")),
  float: (value) => real(Math.fround(Number(value))),
  double: (value) => real(Number(value)),
  moment: (value) => withoutTrailingZeros(String(value)),
  time: (value) => withoutTrailingZeros(String(value)),
  bytes: (value) => (value instanceof Uint8Array ? Buffer.from(value).toString("hex") : `not bytes: ${value}`),
  text: (value) => (typeof value === "string" ? value : `not text: ${value}`),
  json,
};

export function cellText(kind, value) {
  if (value === undefined) return "(absent)";
  return value === null ? null : TEXTS[kind](value);
}
