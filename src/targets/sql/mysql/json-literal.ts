import { jsonTokens, significantDigits } from "../../../formats/json/text.js";

/** Many digits, an exponent, or a zero that ends a fraction. Text can match too, which only costs a closer look. */
const MAY_CHANGE = /(?:^|[\s:,[])-?(?:[\d.]{16}|[\d.]+[eE]|\d+\.\d+0(?!\d))/;
const [LEAST_INTEGER, GREATEST_INTEGER] = [-(2n ** 63n), 2n ** 64n - 1n];

/** The number as SQL, if MySQL's JSON parser would not give it back as it is. */
function exactNumber(number: string): string | undefined {
  if (/e/i.test(number)) return number;
  if (!number.includes(".")) {
    const fits = number.length < 19 || (BigInt(number) >= LEAST_INTEGER && BigInt(number) <= GREATEST_INTEGER);
    return fits ? undefined : number;
  }
  const isDecimal = /\.\d+0$/.test(number) || significantDigits(number) !== significantDigits(String(Number(number)));
  if (isDecimal) return number;
  return number.length < 16 ? undefined : `${number}e0`;
}

/**
 * MySQL's JSON parser misses the last bits of a long double, and makes a double of a decimal such as 1.50. Its SQL
 * parser does neither. This gives the path of each such number, and its SQL.
 */
export function fragileNumbers(json: string): [path: string, sql: string][] {
  if (!MAY_CHANGE.test(json)) return [];
  const found: [string, string][] = [];
  // An index in an array, the quoted name in an object, or nothing where a name is to come.
  const path: (number | string | undefined)[] = [];
  for (const token of jsonTokens(json)) {
    if (token === "[" || token === "{") {
      path.push(token === "[" ? 0 : undefined);
      continue;
    }
    if (token === "]" || token === "}") path.pop();
    const sql = /^[-\d]/.test(token) && exactNumber(token);
    if (sql) found.push([`$${path.map((leg) => (typeof leg === "number" ? `[${leg}]` : `.${leg}`)).join("")}`, sql]);
    if (path.length === 0) break;
    // The token is a name, or else the end of a value.
    const step = path.pop();
    path.push(step === undefined ? token : typeof step === "number" ? step + 1 : undefined);
  }
  return found;
}
