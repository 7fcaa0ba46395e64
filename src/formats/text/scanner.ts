import { CORRECT_IT, elided, excerpt, Refusal } from "./refusal.js";

/** Thrown where the text ends too soon. The reader tries again once it has more. */
export const OUT_OF_TEXT = Symbol("out of text");

export const Char = {
  lineFeed: 0x0a,
  carriageReturn: 0x0d,
  space: 0x20,
  doubleQuote: 0x22,
  dollar: 0x24,
  singleQuote: 0x27,
  openParen: 0x28,
  closeParen: 0x29,
  star: 0x2a,
  plus: 0x2b,
  comma: 0x2c,
  dot: 0x2e,
  slash: 0x2f,
  zero: 0x30,
  nine: 0x39,
  colon: 0x3a,
  semicolon: 0x3b,
  openBracket: 0x5b,
  backslash: 0x5c,
  closeBracket: 0x5d,
  backtick: 0x60,
  openBrace: 0x7b,
  closeBrace: 0x7d,
  lastAscii: 0x7f,
} as const;

const LINE_END = /[\r\n]/g;

/** A position in some text, and the ways to move it over what is not a value. */
export class Scanner {
  text = "";
  at = 0;
  /** Whether the text reaches the end of the file. */
  isFinal = false;

  charAt(offset: number): number {
    if (offset >= this.text.length) throw OUT_OF_TEXT;
    return this.text.charCodeAt(offset);
  }

  /** Moves over white space and comments, and returns the character after them. */
  peek(): number {
    for (;;) {
      const char = this.charAt(this.at);
      if (char > Char.space && char <= Char.lastAscii) {
        if (char !== Char.slash || !this.skipComment()) return char;
      } else if (char === Char.space || char === Char.lineFeed || /\s/.test(String.fromCharCode(char))) this.at++;
      else return char;
    }
  }

  private skipComment(): boolean {
    const second = this.charAt(this.at + 1);
    if (second === Char.slash) this.at = this.lineEnd();
    else if (second === Char.star) {
      const end = this.text.indexOf("*/", this.at + 2);
      if (end < 0) throw OUT_OF_TEXT;
      this.at = end + 2;
    } else return false;
    return true;
  }

  lineEnd(): number {
    LINE_END.lastIndex = this.at;
    if (LINE_END.test(this.text)) return LINE_END.lastIndex - 1;
    if (this.isFinal) return this.text.length;
    throw OUT_OF_TEXT;
  }

  /** Takes `char` if it comes next. */
  accept(char: number): boolean {
    if (this.peek() !== char) return false;
    this.at++;
    return true;
  }

  expect(char: number): void {
    if (!this.accept(char)) throw this.unexpected(`"${String.fromCharCode(char)}"`);
  }

  /** Takes what a sticky pattern matches. Inside an entry something follows every token, so the end may be a cut. */
  token(pattern: RegExp): string {
    const start = this.at;
    pattern.lastIndex = start;
    if (!pattern.test(this.text)) return "";
    this.charAt(pattern.lastIndex);
    this.at = pattern.lastIndex;
    return this.text.slice(start, this.at);
  }

  unexpected(expected: string): Refusal {
    const ahead = this.text.slice(this.at, this.at + 24);
    // The same message, wherever the file was cut into chunks.
    if (ahead.length < 24 && !this.isFinal && !/[\r\n]/.test(ahead)) throw OUT_OF_TEXT;
    if (/^(?:\.\.\.|\[(?:Object|Array)\])/.test(ahead)) return elided(this.at);
    const found = excerpt(ahead.split(/[\r\n]/)[0] as string);
    const remedy = /^[-+*/%.(?|&]/.test(ahead) ? "Write the value itself: expressions are not evaluated." : CORRECT_IT;
    return new Refusal(`expected ${expected}, but found ${found}`, remedy, this.at);
  }
}
