/** Why some text cannot be read. `TextEntries` adds the file and the line, and makes it a `TailraceError`. */
export class Refusal {
  constructor(
    readonly problem: string,
    readonly remedy: string,
    /** Where in the text; left out, it is the start of the value that was being read. */
    readonly offset?: number,
  ) {}
}

export const CORRECT_IT = "Correct the text there, or dump the oplog with mongodump and read that file.";
export const PRINT_EXACTLY =
  "Print each entry with EJSON.stringify(entry, { relaxed: false }), or dump the oplog with mongodump.";

/** A short piece of the input that is safe to show in a terminal. */
export function excerpt(text: string): string {
  return JSON.stringify(text.length > 48 ? `${text.slice(0, 48)}…` : text).replace(/\p{Cc}/gu, "?");
}

export function invalid(text: string, expected: string): Refusal {
  return new Refusal(`${excerpt(text)} is not ${expected}`, CORRECT_IT);
}

export function elided(offset?: number): Refusal {
  return new Refusal("the shell left out part of its output here", PRINT_EXACTLY, offset);
}
