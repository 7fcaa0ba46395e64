import type { Path } from "./shape.js";

/** A fault in a shape as it is written. Whoever reads the config says which shape. */
export class ShapeSyntaxError extends Error {}

/** A path that names no field does nothing, and may let a secret through. So other notations are refused. */
export function parsePath(text: string): Path {
  const parts = text.split(".");
  const isOdd = (part: string): boolean => part === "" || part !== part.trim() || /^\$|[,;*[\]\p{Cc}]/u.test(part);
  if (!parts.some(isOdd)) return parts;
  throw new ShapeSyntaxError(`"${text}" is not a dotted path such as address.city; write several as [a, b]`);
}
