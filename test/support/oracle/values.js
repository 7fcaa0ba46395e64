// The oracle's model of a value, which is relaxed Extended JSON with nothing lost: an object is a Map (so that field
// order counts), an integer is a BigInt, a double is a number, and other BSON types are Maps such as { $oid }.

const TYPE_MARKERS = new Set(
  `$oid $date $binary $timestamp $regularExpression $code $symbol $minKey $maxKey $undefined $dbPointer
   $numberDouble $numberDecimal $numberLong`.split(/\s+/),
);

/** True for a real document, false for a Map that stands for another type. */
export function isDocument(value) {
  return value instanceof Map && !TYPE_MARKERS.has(value.keys().next().value);
}

export function show(value) {
  if (value instanceof Map) return `{${[...value].map(([name, field]) => `${show(name)}:${show(field)}`).join(",")}}`;
  if (Array.isArray(value)) return `[${value.map(show).join(",")}]`;
  if (typeof value === "string") return JSON.stringify(value);
  if (Object.is(value, -0)) return "-0.0";
  if (typeof value === "number" && /^-?\d+$/.test(String(value))) return `${value}.0`;
  return String(value);
}

export function brief(value) {
  const text = value === undefined ? "nothing" : show(value);
  return text.length > 200 ? `${text.slice(0, 200)}…` : text;
}

/** Where and how `actual` first differs from `expected`, or undefined. */
export function firstDifference(expected, actual, path = []) {
  const at = path.length > 0 ? `at ${path.join(".")}: ` : "";
  const bothMaps = expected instanceof Map && actual instanceof Map;
  if (!bothMaps && !(Array.isArray(expected) && Array.isArray(actual))) {
    return Object.is(expected, actual) ? undefined : `${at}source has ${brief(expected)}, target has ${brief(actual)}`;
  }
  const child = (parent, name) => (bothMaps ? parent.get(name) : parent[name]);
  const [expectedNames, actualNames] = [[...expected.keys()], [...actual.keys()]];
  for (const name of new Set([...expectedNames, ...actualNames])) {
    const difference = firstDifference(child(expected, name), child(actual, name), [...path, name]);
    if (difference) return difference;
  }
  if (expectedNames.every((name, index) => name === actualNames[index])) return undefined;
  return `${at}field order is ${brief(expectedNames)} in the source, ${brief(actualNames)} in the target`;
}

/** Text that is the same for two `_id`s just when MongoDB holds them to be one key. */
export function keyOf(value) {
  if (typeof value === "bigint") return exactNumber(value, 0);
  if (typeof value === "number") return exactDouble(value);
  if (Array.isArray(value)) return `[${value.map(keyOf)}]`;
  if (isDocument(value)) return `{${[...value].map(([name, field]) => `${show(name)}:${keyOf(field)}`)}}`;
  if (value instanceof Map) {
    const number = value.get("$numberDecimal") ?? value.get("$numberDouble");
    if (number !== undefined) return exactDecimal(number);
    if (value.has("$symbol")) return show(value.get("$symbol"));
  }
  return show(value);
}

function exactDouble(double) {
  // Doubling is exact, and x / 2ⁿ = x · 5ⁿ / 10ⁿ.
  let whole = double;
  let doublings = 0;
  for (; !Number.isInteger(whole); doublings++) whole *= 2;
  return exactNumber(BigInt(whole) * 5n ** BigInt(doublings), -doublings);
}

function exactDecimal(text) {
  const parts = /^(-?\d+)(?:\.(\d+))?(?:E([-+]?\d+))?$/i.exec(text);
  if (!parts) return text;
  const [, whole, fraction = "", exponent = "0"] = parts;
  return exactNumber(BigInt(whole + fraction), Number(exponent) - fraction.length);
}

function exactNumber(coefficient, exponent) {
  if (coefficient === 0n) return "0";
  const digits = String(coefficient);
  const significant = digits.replace(/0+$/, "");
  return `${significant}e${exponent + digits.length - significant.length}`;
}
