/** Turns offsets into lines and columns, for text that is read once from front to back and dropped on the way. */
export class LineCounter {
  private line = 1;
  private text = "";
  private lineStart = 0;
  /** Remembered, so that a file of one long line is not searched again for every entry. */
  private nextBreak = -1;

  /** Goes on in `text`, which begins at `offset` of the text before it. */
  continueIn(text: string, offset: number): void {
    this.advanceTo(offset);
    this.lineStart -= offset;
    this.text = text;
    this.nextBreak = text.indexOf("\n");
  }

  advanceTo(offset: number): number {
    while (this.nextBreak >= 0 && this.nextBreak < offset) {
      this.line++;
      this.lineStart = this.nextBreak + 1;
      this.nextBreak = this.text.indexOf("\n", this.lineStart);
    }
    return this.line;
  }

  /** `line:column`, both from 1. */
  describe(offset: number): string {
    return `${this.advanceTo(offset)}:${offset - this.lineStart + 1}`;
  }
}
