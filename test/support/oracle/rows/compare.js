// A table is `{ columns: [{ name, kind }], key: [name], rows: [Map], faults? }`. Only the source's kinds count.
import { cellText } from "./cells.js";

const SYSTEM = /^(mysql|sys|information_schema|performance_schema|admin|config|local)\.|(^|\.)_tailrace/;
const SHOWN = 5;

export function scopeOf({ databases, select = () => true, rename = (ns) => ns }) {
  const inSource = (ns) => !SYSTEM.test(ns) && (databases?.some((db) => ns.startsWith(`${db}.`)) ?? true) && select(ns);
  const inTarget = (expected) => {
    const names = new Set([...expected.keys()].map(rename));
    return (ns) => names.has(ns) || inSource(ns);
  };
  return { inSource, inTarget, rename };
}

const short = (value) => {
  const text = JSON.stringify(value);
  return text.length > 300 ? `${text.slice(0, 300)}…` : text;
};

/** The rows of `rows` that `others` lacks, each as often as it is lacking. */
function surplus(rows, others) {
  const counts = new Map();
  for (const row of others) counts.set(row, (counts.get(row) ?? 0) + 1);
  return rows.filter((row) => counts.set(row, (counts.get(row) ?? 0) - 1).get(row) < 0).map((row) => JSON.parse(row));
}

function compareRows({ columns, key, rows }, actual, held) {
  const texts = (row) => columns.map(({ name, kind }) => cellText(kind, row.get(name)));
  const hold = (text, place) => (text === null ? null : held(text, columns[place], key.includes(columns[place].name)));
  const wanted = rows.map((row) => JSON.stringify(texts(row).map(hold)));
  const found = actual.rows.map((row) => JSON.stringify(texts(row)));
  const keyOf = (row) =>
    JSON.stringify(row.filter((_, place) => key.length === 0 || key.includes(columns[place].name)));
  const extra = surplus(found, wanted);
  const missing = surplus(wanted, found);
  const differences = missing.slice(0, SHOWN).map((row) => {
    const twin = extra.findIndex((other) => keyOf(other) === keyOf(row));
    if (twin < 0) return `the row ${keyOf(row).slice(0, 300)} is missing`;
    const [other] = extra.splice(twin, 1);
    const cells = columns.flatMap(({ name }, place) =>
      row[place] === other[place] ? [] : `${name} should be ${short(row[place])} and is ${short(other[place])}`,
    );
    return `in the row ${keyOf(row)}, ${cells.join("; ")}`;
  });
  if (missing.length > SHOWN) return [...differences, `${missing.length - SHOWN} more rows are missing or differ`];
  return [...differences, ...extra.slice(0, SHOWN).map((row) => `the row ${keyOf(row).slice(0, 300)} is extra`)];
}

function compareTable(expected, actual, held) {
  const names = (table) => table.columns.map(({ name }) => name).sort();
  if (String(names(expected)) !== String(names(actual)))
    return [`the columns should be ${names(expected)} and are ${names(actual)}`];
  const differences = [...(actual.faults ?? []).slice(0, SHOWN), ...compareRows(expected, actual, held)];
  if (String(expected.key.toSorted()) !== String(actual.key.toSorted()))
    differences.push(`the key should be (${expected.key}) and is (${actual.key})`);
  return differences;
}

/** `held(text, column, isKey)` is the target's documented rule for a value that it cannot hold. */
export function compareTables(expected, actual, { rename }, held = (text) => text) {
  const unmatched = new Set(actual.keys());
  const differences = [...expected].flatMap(([ns, table]) => {
    if (!unmatched.delete(rename(ns))) return `${ns}: the table is missing`;
    return compareTable(table, actual.get(rename(ns)), held).map((text) => `${ns}: ${text}`);
  });
  return [...differences, ...[...unmatched].map((ns) => `${ns}: the table is extra`)];
}

export const rowOf = (columns, values) => new Map(columns.map(({ name }, place) => [name, values[place]]));
