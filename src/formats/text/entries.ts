import { TailraceError } from "../../change/errors.js";
import { MAX_TEXT_ENTRY_BYTES } from "../bson/validate.js";
import { tooLong } from "./limits.js";
import { LineCounter } from "./lines.js";
import { Outline } from "./outline.js";
import { EntryParser } from "./parser.js";
import { Refusal } from "./refusal.js";
import { OUT_OF_TEXT, Scanner } from "./scanner.js";
import { decodePrefix } from "./utf8.js";

export interface TextEntry {
  bytes: Buffer;
  line: number;
}

const COPY_AGAIN = "Copy or export the file again, or remove its unfinished end.";

/**
 * Reads Extended JSON, or text as the shells print it, from chunks that may be cut anywhere. Each method yields the
 * entries that it completes, and throws a `TailraceError` at the first fault; use up one before calling the next.
 */
export class TextEntries {
  private readonly scanner = new Scanner();
  private readonly outline = new Outline(this.scanner);
  private readonly parser = new EntryParser(this.scanner);
  private readonly lines = new LineCounter();
  private undecoded: Buffer[] = [];
  private undecodedBytes = 0;
  /** The size of the entry that the last attempt could not finish. */
  private unfinishedBytes = 0;

  constructor(private readonly label: string) {}

  *push(chunk: Buffer): Generator<TextEntry> {
    this.undecoded.push(chunk);
    this.undecodedBytes += chunk.length;
    // An unfinished entry is parsed again from its start. Waiting until the text has doubled keeps that linear.
    const enough = Math.min(this.unfinishedBytes, MAX_TEXT_ENTRY_BYTES + 1 - this.unfinishedBytes);
    if (this.undecodedBytes >= enough) yield* this.flush();
  }

  /** Gives the entries that `push` has held back, for when the file cannot be read on. */
  flush(): Generator<TextEntry> {
    return this.read(false);
  }

  end(): Generator<TextEntry> {
    return this.read(true);
  }

  private *read(isLast: boolean): Generator<TextEntry> {
    const { scanner } = this;
    const isBroken = this.decode();
    scanner.isFinal = isLast || isBroken;
    try {
      for (let entry = this.next(); entry; entry = this.next()) yield entry;
      this.unfinishedBytes = Buffer.byteLength(scanner.text.slice(scanner.at));
      if (this.unfinishedBytes > MAX_TEXT_ENTRY_BYTES) throw tooLong(scanner.at);
      if (isBroken) throw new Refusal("the text is not valid UTF-8", "Save the file as UTF-8.", scanner.text.length);
      if (isLast) this.checkEnd();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const place = this.lines.describe(error.offset ?? this.parser.valueStart);
      throw new TailraceError("usage", `${this.label} line ${place}: ${error.problem}`, error.remedy);
    }
  }

  /** Moves the waiting bytes into the scanner, and tells whether invalid UTF-8 stopped that. */
  private decode(): boolean {
    const { scanner } = this;
    const bytes = Buffer.concat(this.undecoded);
    const { text, isBroken } = decodePrefix(bytes);
    const cutCharacter = bytes.subarray(Buffer.byteLength(text));
    this.undecoded = [cutCharacter];
    this.undecodedBytes = cutCharacter.length;
    // `join` makes a flat string, which is quicker to index than what `+` makes.
    scanner.text = [scanner.text.slice(scanner.at), text].join("");
    this.lines.continueIn(scanner.text, scanner.at);
    scanner.at = 0;
    return isBroken;
  }

  private next(): TextEntry | undefined {
    const { scanner } = this;
    let start: number | undefined;
    try {
      this.outline.seekEntry();
      start = scanner.at;
      const bytes = this.parser.parse();
      // A character takes at most three bytes, so few entries need measuring.
      const mayBeTooLong = 3 * (scanner.at - start) > MAX_TEXT_ENTRY_BYTES;
      if (mayBeTooLong && Buffer.byteLength(scanner.text.slice(start, scanner.at)) > MAX_TEXT_ENTRY_BYTES)
        throw tooLong(start);
      return { bytes, line: this.lines.advanceTo(start) };
    } catch (error) {
      if (error !== OUT_OF_TEXT) throw error;
      scanner.at = start ?? scanner.at;
      return undefined;
    }
  }

  private checkEnd(): void {
    const { at, text } = this.scanner;
    const truncated = (inside: string): Refusal =>
      new Refusal(`the file is truncated: it ends inside ${inside}`, COPY_AGAIN, at);
    if (at < text.length) throw truncated(`the ${text[at] === "/" ? "comment" : "entry"} that begins here`);
    if (this.undecodedBytes > 0) throw truncated("a UTF-8 character");
    if (this.outline.inArray) throw truncated('an array, with no "]"');
  }
}
