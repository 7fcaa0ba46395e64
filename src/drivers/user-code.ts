import { stat } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { type FailureSite, messageOf, TailraceError } from "../change/errors.js";
import { fileFailure } from "./disk.js";

export async function importUserModule(path: string): Promise<Record<string, unknown>> {
  await stat(path).catch((error) => {
    throw fileFailure(error, path);
  });
  return import(pathToFileURL(path).href).catch((error) => {
    throw new TailraceError("usage", `Cannot load ${path}: ${messageOf(error)}.`, "Run it with node to see where.");
  });
}

/** What users' code threw, as a failure of that code and not of Tailrace. */
export function userFailure(error: unknown, what: string, site: FailureSite = {}): TailraceError {
  // By name, since the module may have imported another copy of this package.
  if (error instanceof Error && error.name === "TailraceError") {
    const known = error as TailraceError;
    return new TailraceError(known.kind, known.message, known.remedy, known.site).at(site);
  }
  const remedy = "Mend the cause, then run the same command again. Nothing is lost.";
  return new TailraceError("stopped", `${what} failed: ${messageOf(error)}.`, remedy, site);
}
