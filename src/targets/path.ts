import { resolve } from "node:path";
import type { Address } from "../change/context.js";
import { TailraceError } from "../change/errors.js";

/** The file that `SCHEME:PATH` or `SCHEME://PATH` names. */
export function pathOf(address: Address): string {
  const path = address.resolve().replace(/^\w+:(\/\/)?/, "");
  if (path && path !== "-") return resolve(path);
  throw new TailraceError("usage", `The target ${address.label} names no file.`, "Put a path after the colon.");
}
