import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { fileFailure } from "./disk.js";

export function readIfThere(path: string): string | undefined {
  try {
    return existsSync(path) ? readFileSync(path, "utf8") : undefined;
  } catch (error) {
    throw fileFailure(error, path);
  }
}

/** After a crash at any instant, the file holds the old text or the new. */
export function replaceFile(path: string, text: string): void {
  const next = `${path}.next`;
  try {
    writeFileSync(next, text, { flush: true });
    renameSync(next, path);
  } catch (error) {
    throw fileFailure(error, path);
  }
}
