// Reads JSON into the model of values.js. JSON.parse would sort fields, round digits and turn 1.0 into 1.

const TOKEN = /\s*("[^"\\]*(?:\\.[^"\\]*)*"|[-+.\w]+|\S)/y;

/** Fractions inside so many objects and arrays are given as their text. */
export function readJson(text, textDepth) {
  // From here on the text is known to be well formed.
  JSON.parse(text);
  TOKEN.lastIndex = 0;
  let depth = 0;
  const next = () => {
    const token = TOKEN.exec(text)[1];
    depth += /^[[{]$/.test(token) - /^[\]}]$/.test(token);
    return depth === textDepth && /^-?\d+\./.test(token) ? `"${token}"` : token;
  };
  return readValue(next(), next);
}

function readValue(token, next) {
  if (token === "{") return readObject(next);
  if (token === "[") return readUntil("]", next, (first) => readValue(first, next));
  return /^-?\d+$/.test(token) ? BigInt(token) : JSON.parse(token);
}

function readObject(next) {
  const fields = readUntil("}", next, (name) => {
    next();
    return [JSON.parse(name), readValue(next(), next)];
  });
  const object = new Map(fields);
  if (object.size < fields.length) throw new SyntaxError("An object has the same field twice");
  // Extended JSON may leave out a date's milliseconds when they are zero.
  const date = object.get("$date");
  if (typeof date === "string") object.set("$date", date.replace(/(:\d\d)Z$/, "$1.000Z"));
  return object;
}

function readUntil(closer, next, readItem) {
  const items = [];
  for (let token = next(); token !== closer; token = next()) {
    if (token !== ",") items.push(readItem(token));
  }
  return items;
}
