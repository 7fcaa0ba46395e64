import { fieldsOf, Type } from "../bson/scan.js";
import { MAX_ENTRY_BYTES, MAX_NESTING, validate } from "../bson/validate.js";
import { Writer } from "../bson/write.js";
import { CONSTRUCTORS } from "./constructors.js";
import { isoDate } from "./dates.js";
import { tooDeep, tooLarge } from "./limits.js";
import { bareNumber, double } from "./numbers.js";
import { CORRECT_IT, elided, excerpt, PRINT_EXACTLY, Refusal } from "./refusal.js";
import { Char, type Scanner } from "./scanner.js";
import { isQuote, readRegex, readString } from "./strings.js";
import { empty, type Value } from "./values.js";
import { unwrap } from "./wrappers.js";

// Tokens are bounded in length, since the regular expression engine keeps state for each character it may give back.
const BARE_KEY = /[\p{ID_Continue}$]{1,4096}/uy;
const NAME = /[A-Za-z_$][\w$.]{0,99}/y;
/** Wide enough for a date as Node prints it, and for a malformed number to be seen whole. */
const NUMBER = /[\d.+-][\w.:+-]{0,2047}/y;

const WORDS = new Map<string, Value>([
  ["true", { type: Type.boolean, bytes: Buffer.from([1]) }],
  ["false", { type: Type.boolean, bytes: Buffer.from([0]) }],
  ["null", empty(Type.null)],
  ["undefined", empty(Type.undefined)],
  ["NaN", double(Number.NaN)],
  ["Infinity", double(Number.POSITIVE_INFINITY)],
  ["MinKey", empty(Type.minKey)],
  ["MaxKey", empty(Type.maxKey)],
]);

/** The options under which an entry holds a query. */
const QUERY_KEYS = ["validator", "partialFilterExpression", "pipeline"];

// Until they collapse into their values, wrappers and arguments take more bytes and levels than the entry will.
const MAX_SCRATCH_BYTES = 3 * MAX_ENTRY_BYTES;
const MAX_SCRATCH_LEVELS = 2 * MAX_NESTING + 4;

/**
 * Writes one entry as BSON while it reads it, so that no JavaScript object reorders a key or rounds a number.
 * A wrapper, or the arguments of a call, are first written like any document, then replaced by what they stand for.
 */
export class EntryParser {
  private readonly out = new Writer(64 * 1024);
  /** The keys that lead to the value being read. */
  private path: string[] = [];
  private deepest = 0;
  private isMongosh = false;
  /** Where the innermost value being read or converted begins. */
  valueStart = 0;

  constructor(private readonly scanner: Scanner) {}

  /** The scanner stands on the entry's opening brace. */
  parse(): Buffer {
    const { scanner, out } = this;
    const start = scanner.at++;
    out.length = 0;
    this.path = [];
    this.deepest = 0;
    this.valueStart = start;
    this.isMongosh = scanner.peek() !== Char.doubleQuote;
    this.fields();
    if (out.length > MAX_ENTRY_BYTES) throw tooLarge(start);
    const bytes = Buffer.from(out.finish());
    if (this.deepest >= MAX_NESTING && validate(bytes)) throw tooDeep(start);
    return bytes;
  }

  /** Writes a document. Returns its first key if it has so few that it could be a wrapper. */
  private fields(): string | undefined {
    const mark = this.out.open();
    let firstKey: string | undefined;
    let count = 0;
    while (!this.scanner.accept(Char.closeBrace)) {
      const key = this.key();
      if (count++ === 0) firstKey = key;
      this.scanner.expect(Char.colon);
      this.field(key);
      this.separator(Char.closeBrace);
    }
    this.out.close(mark);
    return count <= 2 ? firstKey : undefined;
  }

  /** Writes an array, and returns its length. */
  private items(closing: number): number {
    const mark = this.out.open();
    let count = 0;
    while (!this.scanner.accept(closing)) {
      this.field(String(count++));
      this.separator(closing);
    }
    this.out.close(mark);
    return count;
  }

  private separator(closing: number): void {
    const char = this.scanner.peek();
    if (char === Char.comma) this.scanner.at++;
    else if (char !== closing) throw this.scanner.unexpected(`"," or "${String.fromCharCode(closing)}"`);
  }

  private key(): string {
    const { scanner } = this;
    const start = scanner.at;
    this.valueStart = start;
    // Node prints one key in brackets: `['__proto__']`.
    const isBracketed = scanner.accept(Char.openBracket);
    if (!isQuote(scanner.peek())) {
      const key = isBracketed ? "" : scanner.token(BARE_KEY);
      if (key === "") throw scanner.unexpected(isBracketed ? "a key in quotes" : "a key");
      return key;
    }
    const key = readString(scanner);
    if (key.includes("\0")) throw new Refusal("a key cannot hold a NUL", CORRECT_IT, start);
    if (isBracketed) scanner.expect(Char.closeBracket);
    return key;
  }

  private field(key: string): void {
    const { scanner } = this;
    const char = scanner.peek();
    this.valueStart = scanner.at;
    if (this.out.length > MAX_SCRATCH_BYTES) throw tooLarge();
    if (isQuote(char)) this.string(key, readString(scanner));
    else if (char === Char.openBrace) this.document(key);
    else if (char === Char.openBracket) this.array(key);
    else if (char === Char.slash) this.write(key, readRegex(scanner));
    else if (char <= Char.nine) this.number(key);
    else this.word(key);
  }

  private string(key: string, text: string): void {
    if (text.length > MAX_SCRATCH_BYTES) throw tooLarge();
    this.head(Type.string, key);
    const mark = this.out.length;
    if (writeShortAscii(this.out.int32(text.length + 1), text)) return;
    this.out.length = mark;
    this.out.string(text);
  }

  private document(key: string): void {
    const { scanner, out } = this;
    const start = scanner.at++;
    const head = out.length;
    this.enter(Type.document, key);
    const body = out.length;
    const isJson = scanner.peek() === Char.doubleQuote;
    const firstKey = this.fields();
    if (firstKey?.charCodeAt(0) === Char.dollar) {
      this.valueStart = start;
      const mayBeQuery =
        (firstKey === "$regex" || firstKey === "$options") &&
        (!isJson || QUERY_KEYS.some((name) => this.path.includes(name)));
      const value = unwrap(out.finish(), body, firstKey, mayBeQuery);
      if (value) this.replace(head, key, value);
    }
    this.path.pop();
  }

  private array(key: string): void {
    this.scanner.at++;
    this.enter(Type.array, key);
    this.items(Char.closeBracket);
    this.path.pop();
  }

  private number(key: string): void {
    const literal = this.scanner.token(NUMBER);
    if (literal === "") throw this.scanner.unexpected("a value");
    if (literal.startsWith("...")) throw elided();
    this.write(key, literal.includes(":") ? isoDate(literal, "refuse") : bareNumber(literal, this.isMongosh));
  }

  private word(key: string): void {
    const { scanner } = this;
    let name = scanner.token(NAME);
    if (name === "new") {
      scanner.peek();
      name = scanner.token(NAME);
    }
    if (name === "") throw scanner.unexpected("a value");
    if (scanner.accept(Char.openParen)) this.call(key, name);
    else this.write(key, meaningOf(name));
  }

  private call(key: string, name: string): void {
    const { out, valueStart } = this;
    const known = CONSTRUCTORS.get(name);
    if (!known)
      throw new Refusal(`${excerpt(name)} is not a known constructor, and text is never evaluated`, PRINT_EXACTLY);
    const head = out.length;
    this.enter(Type.array, key);
    const body = out.length;
    const count = this.items(Char.closeParen);
    this.path.pop();
    this.valueStart = valueStart;
    const { least, most, make } = known;
    if (count < least || count > most) {
      const expected = least === most ? least : `${least} to ${most}`;
      throw new Refusal(`${name} takes ${expected} argument${most === 1 ? "" : "s"}, not ${count}`, CORRECT_IT);
    }
    this.replace(head, key, make(...fieldsOf(out.finish().subarray(body))));
  }

  private enter(type: number, key: string): void {
    this.deepest = Math.max(this.deepest, this.path.push(key));
    if (this.deepest > MAX_SCRATCH_LEVELS) throw tooDeep();
    this.head(type, key);
  }

  private head(type: number, key: string): void {
    const mark = this.out.length;
    if (writeShortAscii(this.out.byte(type), key)) return;
    this.out.length = mark;
    this.out.head(type, key);
  }

  private write(key: string, value: Value): void {
    this.head(value.type, key);
    this.out.copy(value.bytes);
  }

  private replace(head: number, key: string, value: Value): void {
    this.out.length = head;
    this.write(key, value);
  }
}

/** Most keys and strings are short ASCII, where a loop beats the native encoder. On `false`, rewind the writer. */
function writeShortAscii(out: Writer, text: string): boolean {
  if (text.length > 40) return false;
  for (let i = 0; i < text.length; i++) {
    const char = text.charCodeAt(i);
    if (char > Char.lastAscii) return false;
    out.byte(char);
  }
  out.byte(0);
  return true;
}

function meaningOf(word: string): Value {
  const value = WORDS.get(word);
  if (value) return value;
  // `[Object]`, `[Array]`, and for a type below the depth that the shell prints, `[ObjectId]`.
  if (word === "Object" || word === "Array" || CONSTRUCTORS.has(word)) throw elided();
  if (word === "Invalid") throw new Refusal("the shell could not print this date", PRINT_EXACTLY);
  throw new Refusal(
    `${excerpt(word)} is not a value, and text is never evaluated`,
    "If it is a string, put it in quotes.",
  );
}
