const [QUOTE, BACKSLASH] = [0x22, 0x5c];

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** MySQL 5.7 leaves these two unescaped in JSON. */
export function withMissingEscapes(json: string): string {
  return json.replaceAll("\x1f", "\\u001f").replaceAll("\n", "\\n");
}

/** Where the string that opens at `start` closes. A pattern would run out of stack on one with many escapes. */
export function stringEnd(json: string, start: number): number {
  let at = start + 1;
  for (let code = json.charCodeAt(at); at < json.length && code !== QUOTE; code = json.charCodeAt(at))
    at += code === BACKSLASH ? 2 : 1;
  return at;
}

export function unquoted(json: string): string {
  return json.includes("\\") ? JSON.parse(json) : json.slice(1, -1);
}

/** The brackets, names and scalars of well-formed JSON, as they are written. Its commas and colons tell nothing. */
export function* jsonTokens(json: string): Generator<string> {
  const starts = /["[\]{}]|[^\s,:"[\]{}]+/g;
  for (let match = starts.exec(json); match; match = starts.exec(json)) {
    if (match[0] === '"') starts.lastIndex = stringEnd(json, match.index) + 1;
    yield json.slice(match.index, starts.lastIndex);
  }
}

/** A number's digits, without its exponent or the zeros at either end. */
export function significantDigits(number: string): string {
  return number.replace(/e.*|\D/gi, "").replace(/^0+|0+$/g, "");
}
