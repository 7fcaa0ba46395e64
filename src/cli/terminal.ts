import { styleText } from "node:util";

export type Colour = "red" | "green" | "yellow" | "blue" | "magenta" | "cyan" | "dim" | "bold";
export type Paint = (colour: Colour, text: string) => string;

const CONTROLS = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Users' text must not move the cursor, start a line or reverse what follows. The escapes are also valid in JSON. */
export function printable(text: string): string {
  return text.replace(CONTROLS, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function painterFor(stream: NodeJS.WriteStream): Paint {
  const { FORCE_COLOR } = process.env;
  const hasColour = stream.isTTY ? stream.hasColors() : FORCE_COLOR !== undefined && FORCE_COLOR !== "0";
  return hasColour ? (colour, text) => styleText(colour, text, { validateStream: false }) : (_, text) => text;
}

/** A key may be megabytes long. */
export function shortKey(key: string, characters = 300): string {
  return key.length > characters ? `${key.slice(0, characters)}…` : key;
}

/** A bar of `width` cells, of which `filled` are coloured. */
export function track(paint: Paint, filled: number, width: number, colour: Colour = "cyan"): string {
  return paint(colour, "█".repeat(filled)) + paint("dim", "░".repeat(width - filled));
}
