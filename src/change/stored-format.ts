import { TailraceError } from "./errors.js";

export function newerFormat(what: string, format: number, newest: number): TailraceError {
  return new TailraceError(
    "usage",
    `${what} has format ${format}, and this version reads up to format ${newest}.`,
    "Upgrade Tailrace: a newer version wrote it.",
  );
}

/** Refuses what a later release has stored. `what` begins a sentence. */
export function requireKnownFormat(what: string, format: number, newest: number): void {
  if (!(format <= newest)) throw newerFormat(what, format, newest);
}

/** Whether a value that was read back has the outline that its reader relies on. */
export type Outline = (value: unknown) => boolean;

export const isText: Outline = (value) => typeof value === "string";
export const isNumber: Outline = (value) => typeof value === "number";

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function optional(outline: Outline): Outline {
  return (value) => value === undefined || outline(value);
}

export function listOf(outline: Outline): Outline {
  return (value) => Array.isArray(value) && value.every((item) => outline(item));
}

export function recordOf(outline: Outline): Outline {
  return (value) => isObject(value) && Object.values(value).every((item) => outline(item));
}

/** Other fields are let through, since a later release may add some. */
export function withFields(fields: Record<string, Outline>): Outline {
  return (value) => isObject(value) && Object.entries(fields).every(([name, outline]) => outline(value[name]));
}

export const hasFormat = withFields({ format: isNumber });

function parsed<Value>(text: string, outline: Outline): Value | undefined {
  try {
    const value = JSON.parse(text);
    return outline(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The object that a text holds, or nothing if it holds anything else. */
export function objectIn<Value extends object>(text: string): Value | undefined {
  return parsed(text, isObject);
}

/** `what` is "The checkpoint in …". */
export function damagedState(what: string): TailraceError {
  return new TailraceError(
    "stopped",
    `${what} is damaged.`,
    "Put back what Tailrace had stored in the target. Or copy again into an empty target.",
  );
}

/** An entry of a target's state. */
export function readStored<Value extends object>(text: string, what: string, outline: Outline = isObject): Value {
  const value = parsed<Value>(text, outline);
  if (!value) throw damagedState(what);
  return value;
}
