import { createHash } from "node:crypto";

export function digest(data: string | Buffer, digits: number): string {
  return createHash("sha256").update(data).digest("hex").slice(0, digits);
}

/** The text, or if it is too long, its beginning, a tilde and so many digits of its hash. */
export function shortened(text: string, maxBytes: number, hashDigits: number): string {
  if (text.length * 3 <= maxBytes || Buffer.byteLength(text) <= maxBytes) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(maxBytes - hashDigits - 1));
  return `${text.slice(0, read)}~${digest(text, hashDigits)}`;
}
