/** JavaScript's string and regular expression literals. JSON's strings are among them. */

import { MAX_ENTRY_BYTES } from "../bson/validate.js";
import { tooLarge } from "./limits.js";
import { CORRECT_IT, invalid, Refusal } from "./refusal.js";
import { Char, type Scanner } from "./scanner.js";
import { regex, type Value } from "./values.js";

const ESCAPES: Record<string, string> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v", "\n": "" };
const CODE_ESCAPE = /x([\da-fA-F]{2})|u([\da-fA-F]{4})|u\{([\da-fA-F]{1,6})\}/y;
const LONGEST_ESCAPE = "u{10ffff}".length;
const FLAGS = /[a-z]+/y;

/** Gathers a string from pieces. With `+=`, each piece of a long string would keep a node of its own in memory. */
class Pieces {
  private readonly blocks: string[] = [];
  private recent: string[] = [];
  private length = 0;

  add(piece: string): void {
    this.length += piece.length;
    // Hex takes two characters for a byte.
    if (this.length > 2 * MAX_ENTRY_BYTES) throw tooLarge();
    if (this.recent.push(piece) < 4096) return;
    this.blocks.push(this.recent.join(""));
    this.recent = [];
  }

  join(): string {
    return this.blocks.join("") + this.recent.join("");
  }
}

export function isQuote(char: number): boolean {
  return char === Char.doubleQuote || char === Char.singleQuote || char === Char.backtick;
}

/** Reads a string, and any that `+` joins to it: that is how mongosh prints one with line breaks. */
export function readString(scanner: Scanner): string {
  const first = readQuoted(scanner);
  if (scanner.peek() !== Char.plus) return first;
  const pieces = new Pieces();
  pieces.add(first);
  while (scanner.accept(Char.plus)) {
    if (!isQuote(scanner.peek()))
      throw new Refusal("only strings can be joined with +", "Write the value itself: expressions are not evaluated.");
    pieces.add(readQuoted(scanner));
  }
  return pieces.join();
}

function readQuoted(scanner: Scanner): string {
  const { text, at: opening } = scanner;
  const quote = text.charCodeAt(opening);
  let pieces: Pieces | undefined;
  let start = opening + 1;
  let at = start;
  for (let char = scanner.charAt(at); char !== quote; char = scanner.charAt(at)) {
    if (char === Char.backslash) {
      pieces ??= new Pieces();
      pieces.add(text.slice(start, at));
      scanner.at = at + 1;
      pieces.add(readEscape(scanner));
      start = at = scanner.at;
    } else if (char > Char.dollar) at++;
    else if (quote !== Char.backtick) {
      if (char === Char.lineFeed || char === Char.carriageReturn)
        throw new Refusal("this string is not closed on its line", CORRECT_IT, opening);
      at++;
    } else if (char === Char.dollar && scanner.charAt(at + 1) === Char.openBrace) {
      throw new Refusal("this template holds an expression", "Write the value itself: it is not evaluated.", at);
    } else if (char === Char.carriageReturn) {
      // A template's line breaks are LF, whatever the file's are.
      pieces ??= new Pieces();
      pieces.add(`${text.slice(start, at)}\n`);
      start = at += scanner.charAt(at + 1) === Char.lineFeed ? 2 : 1;
    } else at++;
  }
  scanner.at = at + 1;
  if (!pieces) return text.slice(start, at);
  pieces.add(text.slice(start, at));
  const value = pieces.join();
  if (/\p{Surrogate}/u.test(value))
    throw new Refusal("this string holds half of a surrogate pair, which UTF-8 cannot store", CORRECT_IT, opening);
  return value;
}

/** The scanner stands after the backslash. */
function readEscape(scanner: Scanner): string {
  const start = scanner.at++;
  const letter = String.fromCharCode(scanner.charAt(start));
  const following = scanner.charAt(start + 1);
  if (letter === "\r") {
    if (following === Char.lineFeed) scanner.at++;
    return "";
  }
  if (letter === "0" && (following < Char.zero || following > Char.nine)) return "\0";
  if (letter !== "x" && letter !== "u" && (letter < "0" || letter > "9")) return ESCAPES[letter] ?? letter;
  CODE_ESCAPE.lastIndex = start;
  const digits = CODE_ESCAPE.exec(scanner.text);
  const point = Number.parseInt(digits?.[1] ?? digits?.[2] ?? digits?.[3] ?? "", 16);
  if (point <= 0x10ffff) {
    scanner.at = CODE_ESCAPE.lastIndex;
    return String.fromCodePoint(point);
  }
  if (!scanner.isFinal) scanner.charAt(start + LONGEST_ESCAPE);
  throw new Refusal(`\\${letter} does not begin a valid escape here`, CORRECT_IT, start - 1);
}

export function readRegex(scanner: Scanner): Value {
  const start = scanner.at + 1;
  let at = start;
  let inClass = false;
  for (let char = scanner.charAt(at); char !== Char.slash || inClass; char = scanner.charAt(++at)) {
    if (char === Char.lineFeed || char === Char.carriageReturn)
      throw new Refusal("this regular expression is not closed on its line", CORRECT_IT);
    if (char === Char.backslash) at++;
    else if (char === Char.openBracket) inClass = true;
    else if (char === Char.closeBracket) inClass = false;
  }
  scanner.at = at + 1;
  const flags = scanner.token(FLAGS);
  if (flags.includes("g") && flags.includes("s")) throw invalid(flags, "a set of options that BSON can hold");
  // The driver under mongosh shows the option `s` as `g`, and stores `g` as `s`.
  return regex(scanner.text.slice(start, at), flags.replace("g", "s"));
}
