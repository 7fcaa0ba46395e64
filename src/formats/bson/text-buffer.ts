import { isUtf8 } from "node:buffer";

const INITIAL_BYTES = 64 * 1024;
const KEPT_BYTES = 1024 * 1024;
const SHORT_TEXT = 1024;
const SHORT_COPY = 32;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;

const viewOf = ({ buffer, byteOffset, length }: Buffer): DataView => new DataView(buffer, byteOffset, length);

/** Text that is written often, made ready to be copied four bytes at a time. */
export class Phrase {
  readonly size: number;
  readonly words: number[];

  constructor(text: string) {
    this.size = Buffer.byteLength(text);
    const padded = Buffer.from(`${text}   `);
    this.words = Array.from({ length: padded.length >> 2 }, (_, at) => padded.readInt32LE(4 * at));
  }
}

const wordAt = (bytes: Buffer, at: number): number =>
  (bytes[at] as number) |
  ((bytes[at + 1] as number) << 8) |
  ((bytes[at + 2] as number) << 16) |
  ((bytes[at + 3] as number) << 24);

/** Whether each of four bytes is ASCII that JSON need not escape. A byte under what is subtracted sets its top bit. */
function isPlain(word: number): boolean {
  const escaped = (word - 0x20202020) | ((word ^ 0x22222222) - 0x01010101) | ((word ^ 0x5c5c5c5c) - 0x01010101);
  return ((word | escaped) & 0x80808080) === 0;
}

/** Builds UTF-8 text as bytes. Most of a document's JSON is its own bytes, which then need no decoding. */
export class TextBuffer {
  private bytes: Buffer;
  private view: DataView;
  private length = 0;

  constructor(capacity = INITIAL_BYTES) {
    this.bytes = Buffer.allocUnsafe(capacity);
    this.view = viewOf(this.bytes);
  }

  private reserve(count: number): void {
    if (this.length + count > this.bytes.length) this.grow(count);
  }

  private grow(count: number): void {
    const larger = Buffer.allocUnsafe(Math.max(this.bytes.length * 2, this.length + count));
    this.bytes.copy(larger, 0, 0, this.length);
    this.use(larger);
  }

  private use(bytes: Buffer<ArrayBuffer>): void {
    this.bytes = bytes;
    this.view = viewOf(bytes);
  }

  byte(code: number): void {
    this.reserve(1);
    this.bytes[this.length++] = code;
  }

  /** For short ASCII text, where a loop beats a call into the runtime. */
  ascii(text: string): void {
    this.reserve(text.length);
    const { bytes, length } = this;
    for (let i = 0; i < text.length; i++) bytes[length + i] = text.charCodeAt(i);
    this.length = length + text.length;
  }

  text(text: string): void {
    this.reserve(text.length < SHORT_TEXT ? 3 * text.length : Buffer.byteLength(text));
    const { bytes, length } = this;
    let at = 0;
    if (text.length < SHORT_COPY)
      for (; at < text.length && text.charCodeAt(at) < 0x80; at++) bytes[length + at] = text.charCodeAt(at);
    this.length += at === text.length ? at : bytes.write(text, length);
  }

  /** High byte first. */
  int32(value: number): void {
    this.reserve(4);
    this.length = this.bytes.writeInt32BE(value, this.length);
  }

  /** Text, after the count of its bytes as an `int32`. */
  counted(text: string): void {
    this.int32(0);
    const start = this.length;
    this.text(text);
    this.bytes.writeInt32BE(this.length - start, start - 4);
  }

  phrase({ size, words }: Phrase): void {
    this.reserve(size + 3);
    const { view, length } = this;
    for (let i = 0; i < words.length; i++) view.setInt32(length + 4 * i, words[i] as number, true);
    this.length = length + size;
  }

  /** Writes all that another holds. */
  include(other: TextBuffer): void {
    other.reserve(3);
    const { view: source, length: size } = other;
    this.reserve(size + 3);
    const { view, length } = this;
    for (let at = 0; at < size; at += 4) view.setInt32(length + at, source.getInt32(at, true), true);
    this.length = length + size;
  }

  copy(source: Buffer, start: number, end: number): void {
    this.reserve(end - start);
    const { bytes } = this;
    let { length } = this;
    for (let at = start; at < end; at++) bytes[length++] = source[at] as number;
    this.length = length;
  }

  append(source: Buffer): void {
    if (source.length < SHORT_COPY) this.copy(source, 0, source.length);
    else {
      this.reserve(source.length);
      this.bytes.set(source, this.length);
      this.length += source.length;
    }
  }

  /** The digits of a whole number from 0 to 2³¹ - 1, with zeros before them to make up `fewest`. */
  digits(value: number, fewest = 1): void {
    this.reserve(10);
    const { bytes, length: start } = this;
    let end = start + 1;
    for (let limit = 10; value >= limit; limit *= 10) end++;
    end = Math.max(end, start + fewest);
    this.length = end;
    for (let left = value; end > start; left = (left / 10) | 0) bytes[--end] = 0x30 + (left % 10);
  }

  /** A character, then a number under 100 as two digits. */
  pair(code: number, value: number): void {
    this.reserve(4);
    const tens = (value / 10) | 0;
    this.view.setInt32(this.length, code | ((0x30 + tens) << 8) | ((0x30 + value - 10 * tens) << 16), true);
    this.length += 3;
  }

  /** Writes text as a JSON string. */
  string(text: string): void {
    if (!this.plainString(text)) this.text(JSON.stringify(text));
  }

  /** The same, for short ASCII with nothing to escape. For any other text, writes nothing and returns false. */
  plainString(text: string): boolean {
    if (text.length >= SHORT_TEXT) return false;
    this.reserve(text.length + 2);
    const { bytes } = this;
    let { length } = this;
    bytes[length++] = QUOTE;
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      if (code < 0x20 || code > 0x7f || code === QUOTE || code === BACKSLASH) return false;
      bytes[length++] = code;
    }
    bytes[length] = QUOTE;
    this.length = length + 1;
    return true;
  }

  /** Writes UTF-8 as a JSON string. If it is not valid, writes nothing and returns false. */
  quoted(source: Buffer, start: number, end: number): boolean {
    this.reserve(end - start + 2);
    const { bytes, view } = this;
    let length = this.length;
    let highBits = 0;
    bytes[length++] = QUOTE;
    let at = start;
    for (; at + 4 <= end; at += 4, length += 4) {
      const word = wordAt(source, at);
      if (!isPlain(word)) break;
      view.setInt32(length, word, true);
    }
    for (; at < end; at++) {
      const code = source[at] as number;
      if (code < 0x20 || code === QUOTE || code === BACKSLASH) break;
      highBits |= code;
      bytes[length++] = code;
    }
    if ((at < end || highBits > 0x7f) && !isUtf8(source.subarray(start, end))) return false;
    if (at < end) this.text(JSON.stringify(source.toString("utf8", start, end)));
    else {
      bytes[length] = QUOTE;
      this.length = length + 1;
    }
    return true;
  }

  get size(): number {
    return this.length;
  }

  replace(at: number, code: number): void {
    this.bytes[at] = code;
  }

  get written(): Buffer {
    return this.bytes.subarray(0, this.length);
  }

  /** Forgets what was written after it had this size. */
  cut(size: number): void {
    this.length = size;
  }

  /** Like `take`. The bytes last only until the next write. */
  takeBytes(): Buffer {
    const taken = this.written;
    this.length = 0;
    if (this.bytes.length > KEPT_BYTES) this.use(Buffer.allocUnsafe(INITIAL_BYTES));
    return taken;
  }

  /** All that was written, which empties the buffer. */
  take(): string {
    const text = this.bytes.toString("utf8", 0, this.length);
    this.length = 0;
    if (this.bytes.length > INITIAL_BYTES) this.use(Buffer.allocUnsafe(INITIAL_BYTES));
    return text;
  }
}
