import type { Settings } from "./settings.js";

/** SQL that is not understood, or that does not fit the history. The message says which part. */
export class NotUnderstood extends Error {}

export interface Token {
  /** A `name` is in quotes; a `word` is not. */
  readonly kind: "word" | "name" | "string" | "number" | "hex" | "bits" | "variable" | "symbol" | "end";
  /** A word in upper case, or a symbol. Empty for the rest, and for a word that its place makes a name. */
  readonly key: string;
  readonly start: number;
  readonly end: number;
}

const [BACKSLASH, DOT, STAR, SLASH, DASH, NEWLINE] = [0x5c, 0x2e, 0x2a, 0x2f, 0x2d, 0x0a];
const LONGEST_KEYWORD = 40;
const LONGEST_NUMBER = 400;
const NUMBER = /^(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?/i;
const IN_WORD = Uint8Array.from(
  { length: 256 },
  (_, byte) => +(byte > 0x7f || /[\w$]/.test(String.fromCharCode(byte))),
);
const ESCAPES: Record<number, number> = { 48: 0, 98: 8, 110: 10, 114: 13, 116: 9, 90: 26 };

const isDigit = (byte = 0): boolean => byte >= 0x30 && byte <= 0x39;
const isShiftJisLead = (byte: number): boolean => (byte >= 0x81 && byte <= 0x9f) || (byte >= 0xe0 && byte <= 0xfc);
const isGbkLead = (byte: number): boolean => byte >= 0x81 && byte <= 0xfe;

/** The character sets in which a character's second byte can look like a backslash or a backtick. */
const LEAD_BYTES = new Map<string, (byte: number) => boolean>([
  ["sjis", isShiftJisLead],
  ["cp932", isShiftJisLead],
  ["gbk", isGbkLead],
  ["gb18030", isGbkLead],
  ["big5", (byte) => byte >= 0xa1 && byte <= 0xf9],
]);

/** Cuts a statement's bytes into tokens, one at a time, as the server that logged it did. */
export class Lexer {
  private isInVersionedComment = false;
  private previous: Token | undefined;
  private readonly isLead: ((byte: number) => boolean) | undefined;

  constructor(
    private readonly bytes: Buffer,
    private readonly settings: Settings,
    private at = 0,
  ) {
    this.isLead = LEAD_BYTES.get(settings.clientCharset);
  }

  next(): Token {
    this.skipBlanks();
    this.previous = this.scan(this.at);
    this.at = this.previous.end;
    return this.previous;
  }

  /** What stands between a token's quotes. */
  unquote({ kind, start, end }: Token): Buffer {
    const { bytes } = this;
    const content = Buffer.allocUnsafe(end - start);
    let length = 0;
    for (let at = start + 1; at < end - 1; at++) {
      let byte = bytes[at] as number;
      if (this.width(at) === 2) {
        content[length++] = byte;
        byte = bytes[++at] as number;
      } else if (byte === bytes[start]) at++;
      else if (byte === BACKSLASH && kind === "string" && this.settings.backslashEscapes) {
        byte = bytes[++at] as number;
        // \% and \_ keep their backslash, for LIKE.
        if (byte === 0x25 || byte === 0x5f) content[length++] = BACKSLASH;
        byte = ESCAPES[byte] ?? byte;
      }
      content[length++] = byte;
    }
    return content.subarray(0, length);
  }

  private scan(start: number): Token {
    const { bytes, previous } = this;
    const byte = bytes[start];
    if (byte === undefined) return { kind: "end", key: "", start, end: start };
    if (byte === 0x60 || (byte === 0x22 && this.settings.ansiQuotes)) return this.quoted("name", start, start);
    if (byte === 0x27 || byte === 0x22) return this.quoted("string", start, start);
    if (byte === 0x40) return this.variable(start);
    const touches = previous?.end === start;
    if (IN_WORD[byte]) return this.word(start, touches && previous.key === ".");
    if (byte === DOT && isDigit(bytes[start + 1]) && !(touches && /word|name/.test(previous.kind))) {
      return { kind: "number", key: "", start, end: this.numberEnd(start) };
    }
    return { kind: "symbol", key: String.fromCharCode(byte), start, end: start + 1 };
  }

  private word(start: number, isQualified: boolean): Token {
    const { bytes } = this;
    const end = this.wordEnd(start);
    if (isQualified) return { kind: "word", key: "", start, end };
    if (isDigit(bytes[start])) {
      const numberEnd = this.numberEnd(start);
      if (numberEnd >= end) return { kind: "number", key: "", start, end: numberEnd };
      const prefix = bytes.toString("latin1", start, Math.min(end, start + LONGEST_NUMBER));
      const kind = /^0x[\da-fA-F]+$/.test(prefix) ? "hex" : /^0b[01]+$/.test(prefix) ? "bits" : "word";
      return { kind, key: "", start, end };
    }
    const key = end - start > LONGEST_KEYWORD ? "" : bytes.toString("latin1", start, end).toUpperCase();
    if (bytes[end] === 0x27 && (key === "X" || key === "B"))
      return this.quoted(key === "X" ? "hex" : "bits", start, end);
    const qualifies = bytes[end] === DOT && (IN_WORD[bytes[end + 1] ?? 0] || bytes[end + 1] === 0x60);
    return { kind: "word", key: qualifies ? "" : key, start, end };
  }

  private wordEnd(start: number): number {
    let end = start;
    while (IN_WORD[this.bytes[end] ?? 0]) end += this.width(end);
    return end;
  }

  private numberEnd(start: number): number {
    let end = start;
    while (isDigit(this.bytes[end])) end++;
    if (this.bytes[end] === DOT) for (end++; isDigit(this.bytes[end]); ) end++;
    if (((this.bytes[end] ?? 0) | 0x20) !== 0x65) return end;
    const found = NUMBER.exec(this.bytes.toString("latin1", start, start + LONGEST_NUMBER));
    return Math.max(end, start + (found?.[0].length ?? 0));
  }

  /** A variable, or the host of an account. */
  private variable(start: number): Token {
    const { bytes } = this;
    let end = bytes[start + 1] === 0x40 ? start + 2 : start + 1;
    if (bytes[end] === 0x60 || bytes[end] === 0x27 || bytes[end] === 0x22) end = this.scan(end).end;
    else for (end = this.wordEnd(end); bytes[end] === DOT; ) end = this.wordEnd(end + 1);
    return { kind: "variable", key: "", start, end };
  }

  private quoted(kind: Token["kind"], start: number, opening: number): Token {
    const { bytes } = this;
    const quote = bytes[opening];
    const hasEscapes = kind === "string" && this.settings.backslashEscapes;
    for (let at = opening + 1; at < bytes.length; at += this.width(at)) {
      if (bytes[at] === quote) {
        if (bytes[at + 1] !== quote) return { kind, key: "", start, end: at + 1 };
        at++;
      } else if (hasEscapes && bytes[at] === BACKSLASH && this.width(at + 1) === 1) at++;
    }
    throw new NotUnderstood(`the quote at byte ${opening} is never closed`);
  }

  private width(at: number): number {
    if (!this.isLead?.(this.bytes[at] ?? 0)) return 1;
    const trail = this.bytes[at + 1] ?? 0;
    return trail >= 0x40 && trail !== 0x7f && trail !== 0xff ? 2 : 1;
  }

  private skipBlanks(): void {
    const { bytes } = this;
    while (this.at < bytes.length) {
      const byte = bytes[this.at] as number;
      const second = bytes[this.at + 1];
      if (byte <= 0x20) this.at++;
      else if (byte === 0x23 || (byte === DASH && second === DASH && (bytes[this.at + 2] ?? 0) <= 0x20)) {
        this.at = bytes.indexOf(NEWLINE, this.at) + 1 || bytes.length;
      } else if (byte === SLASH && second === STAR) this.enterComment();
      else if (byte === STAR && second === SLASH && this.isInVersionedComment) {
        this.isInVersionedComment = false;
        this.at += 2;
      } else return;
    }
  }

  private enterComment(): void {
    const head = /^\/\*(M?)!(\d{5,6})?/.exec(this.bytes.toString("latin1", this.at, this.at + 10));
    if (head && this.runs(head[1] === "M", Number(head[2] ?? 0))) {
      this.isInVersionedComment = true;
      this.at += head[0].length;
      return;
    }
    const end = this.bytes.indexOf("*/", this.at + 2);
    if (end < 0) throw new NotUnderstood(`the comment at byte ${this.at} is never closed`);
    this.at = end + 2;
  }

  private runs(isForMariadb: boolean, since: number): boolean {
    const { isMariadb, version } = this.settings;
    if (isForMariadb) return isMariadb && since <= version;
    // MariaDB leaves out what is meant for MySQL 5.7 and later.
    return since <= version && !(isMariadb && since >= 50700 && since <= 99999);
  }
}
