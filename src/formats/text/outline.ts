import { Char, OUT_OF_TEXT, type Scanner } from "./scanner.js";

/** Enough of a line to tell whether the shell wrote it. */
const LOOKAHEAD = 256;
/** `test>`, `rs0:PRIMARY>`, `rs0 [direct: primary] local>`, `[direct: mongos] test>`. */
const PROMPT = /^(?:[\w .:@-]|\[[\w :]+\])*> */;
const CONTINUED_COMMAND = /^(?:\.\.\.(?! \d+ more )|\|)/;
const CHATTER = /^(?:Type "it" for more|it|no cursor|bye|(?:switched to|already on) db \S+)\s*$/;

/** Follows what surrounds the entries: arrays, commas, and the lines that come along when a terminal is copied. */
export class Outline {
  inArray = false;
  private afterPrompt = false;

  constructor(private readonly scanner: Scanner) {}

  /** Moves to the next entry's opening brace. When the text runs out, a later call goes on from where this one was. */
  seekEntry(): void {
    const { scanner } = this;
    for (let char = scanner.peek(); char !== Char.openBrace; char = scanner.peek()) {
      if (char === Char.comma || (char === Char.semicolon && !this.inArray)) scanner.at++;
      else if (this.inArray) {
        if (char !== Char.closeBracket) throw scanner.unexpected('an entry or "]"');
        scanner.at++;
        this.inArray = false;
      } else if (char === Char.openBracket && !/[a-z]/i.test(String.fromCharCode(scanner.charAt(scanner.at + 1)))) {
        scanner.at++;
        this.inArray = true;
      } else this.skipShellLine();
    }
    this.afterPrompt = false;
  }

  private skipShellLine(): void {
    const { scanner } = this;
    const ahead = scanner.text.slice(scanner.at, scanner.at + LOOKAHEAD);
    const line = ahead.split(/[\r\n]/, 1)[0] as string;
    if (line === ahead && ahead.length < LOOKAHEAD && !scanner.isFinal) throw OUT_OF_TEXT;
    const prompt = PROMPT.exec(line)?.[0];
    // An entry on the prompt's own line is no command, and must not be passed over with it.
    if (prompt && /^[{[]/.test(line.slice(prompt.length))) scanner.at += prompt.length;
    else if (prompt || CHATTER.test(line) || (this.afterPrompt && CONTINUED_COMMAND.test(line)))
      scanner.at = scanner.lineEnd();
    else throw scanner.unexpected('an entry, which begins with "{"');
    this.afterPrompt ||= prompt !== undefined;
  }
}
