import { INVALID_UTF8_RULE, JsonWriter } from "./json.js";
import type { Field } from "./scan.js";
import { readStoredJson } from "./stored-json.js";

/** What a store's JSON type cannot hold. Every such type also sorts fields, and keeps one of each name. */
export interface JsonLimits {
  readonly holdsNul: boolean;
  /** The most objects and arrays that may lie inside each other. */
  readonly maxDepth?: number;
  /** JSON that the store keeps as this very double, where the usual text would not do. */
  double(value: number, usual: string): string;
}

const NUL_RULE = "NUL in text is written as U+FFFD";
const TWIN_RULE = "of two fields with one name, only the last is kept";
const DEPTH_RULE = 'what is nested too deeply is kept as JSON text, in {"$json": "…"}';
const BRACKET_OR_ESCAPE = /["[\]{}]|\\./g;

/** JSON text with U+FFFD for each NUL. */
export function withoutNul(json: string): string {
  if (!json.includes("\\u0000")) return json;
  return json.replace(/\\(?:u0000|.)/g, (found) => (found.length > 2 ? "\ufffd" : found));
}

/** Replaces each object or array that lies at this depth. */
function replaceAtDepth(json: string, wanted: number, replace: (part: string) => string): string {
  let [result, copied, depth, start, inText] = ["", 0, 0, 0, false];
  for (const { 0: mark, index } of json.matchAll(BRACKET_OR_ESCAPE)) {
    if (mark === '"') inText = !inText;
    else if (inText) continue;
    else if (mark === "{" || mark === "[") start = ++depth === wanted ? index : start;
    else if (depth-- === wanted) {
      result += json.slice(copied, start) + replace(json.slice(start, index + 1));
      copied = index + 1;
    }
  }
  return result + json.slice(copied);
}

/** Writes documents as JSON that a store keeps, and reads back what it gives, so that a diff can be applied. */
export class LimitedJson extends JsonWriter {
  private metTwins = false;

  constructor(private readonly limits: JsonLimits | undefined) {
    super();
  }

  protected override double(value: number): string {
    const usual = super.double(value);
    return this.limits && Number.isFinite(value) ? this.limits.double(value, usual) : usual;
  }

  protected override writeFields(field: Field, isArray: boolean): void {
    if (this.limits && !isArray) this.metTwins ||= mayHaveTwins(field.clone()) && hasTwins(field.clone());
    super.writeFields(field, isArray);
  }

  write(document: Buffer, altered: (rule: string) => void): string {
    this.metInvalidText = this.metTwins = false;
    const whole = this.document(document);
    if (this.metInvalidText) altered(INVALID_UTF8_RULE);
    if (this.metTwins) altered(TWIN_RULE);
    const json = this.limits?.holdsNul === false ? withoutNul(whole) : whole;
    if (json !== whole) altered(NUL_RULE);
    const shallow = this.atDeepest(json, (part) => JSON.stringify({ $json: part }));
    if (shallow !== json) altered(DEPTH_RULE);
    return shallow;
  }

  /** Nothing, if it is not an object that `write` could have made. */
  read(json: string): Buffer | undefined {
    return readStoredJson(this.atDeepest(json, (part) => JSON.parse(part).$json ?? part));
  }

  private atDeepest(json: string, replace: (part: string) => string): string {
    const maxDepth = this.limits?.maxDepth;
    // The object that holds the text is itself one level, and MySQL counts the text in it as another.
    return maxDepth && json.length > maxDepth ? replaceAtDepth(json, maxDepth - 1, replace) : json;
  }
}

/** For each hash of a name, the last document that had it. */
const markedIn = new Float64Array(4096);
let documentCount = 0;

/** Whether two names have one hash, which takes no decoding. Bytes that are not ASCII may decode alike. */
function mayHaveTwins(field: Field): boolean {
  documentCount++;
  while (field.next()) {
    const { bytes, head, start } = field;
    let mark = 0;
    for (let at = head + 1; at < start - 1; at++) {
      if ((bytes[at] as number) > 0x7f) return true;
      mark = (mark * 31 + (bytes[at] as number)) & (markedIn.length - 1);
    }
    if (markedIn[mark] === documentCount) return true;
    markedIn[mark] = documentCount;
  }
  return false;
}

function hasTwins(field: Field): boolean {
  const names: string[] = [];
  while (field.next()) names.push(field.name);
  // A set costs more than a few comparisons.
  if (names.length > 16) return new Set(names).size < names.length;
  return names.some((name, at) => names.indexOf(name) < at);
}
