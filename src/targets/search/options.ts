import { TailraceError } from "../../change/errors.js";
import { parseDuration } from "../../change/units.js";
import type { HttpServer } from "../../drivers/http.js";

/** The options in the address that both engines take. */
export const COMMON_OPTIONS = ["commit", "bulk", "layout"];

/** When searches see a write: within so many milliseconds, before each checkpoint, or as the server is set up. */
export type Visibility = number | "each" | "core";

function unknownValue({ title }: HttpServer, name: string, choices: string): TailraceError {
  return new TailraceError("usage", `${title} has an unknown value for ${name}.`, `Give ${choices}.`);
}

/** The first choice is the default. */
export function choiceOption<Choice extends string>(http: HttpServer, name: string, ...choices: Choice[]): Choice {
  const value = (http.options.get(name) ?? choices[0]) as Choice;
  if (choices.includes(value)) return value;
  throw unknownValue(http, name, choices.map((choice) => `${name}=${choice}`).join(" or "));
}

export function countOption(http: HttpServer, name: string): number | undefined {
  const value = http.options.get(name);
  if (value === null) return undefined;
  if (/^[1-9]\d*$/.test(value)) return Number(value);
  throw unknownValue(http, name, "a whole number above zero");
}

export function visibilityOf({ options }: HttpServer, otherwise: string): Visibility {
  const commit = options.get("commit") ?? otherwise;
  return commit === "each" || commit === "core" ? commit : parseDuration(commit);
}

export function hasConnectorLayout(http: HttpServer): boolean {
  return choiceOption(http, "layout", "tailrace", "mongo-connector") === "mongo-connector";
}
