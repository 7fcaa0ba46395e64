function tryDecode(bytes: Buffer): string | undefined {
  // `stream` holds back a character that the end cuts in two, but is slower, and doubles the size of ASCII text.
  const stream = (bytes.at(-1) ?? 0) > 0x7f;
  try {
    // A BOM is kept, so that the text is as long as its bytes. It later counts as white space.
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes, { stream });
  } catch {
    return undefined;
  }
}

/** The whole characters that `bytes` begins with, and whether invalid UTF-8 comes after them. */
export function decodePrefix(bytes: Buffer): { text: string; isBroken: boolean } {
  const text = tryDecode(bytes);
  if (text !== undefined) return { text, isBroken: false };
  // The decoder does not say where it failed, so halve what is left until the place is found.
  const pieces: string[] = [];
  let start = 0;
  for (let step = 2 ** Math.ceil(Math.log2(bytes.length)), end = 0; step >= 1; step /= 2) {
    const piece = tryDecode(bytes.subarray(start, end + step));
    if (piece === undefined) continue;
    pieces.push(piece);
    start += Buffer.byteLength(piece);
    end += step;
  }
  return { text: pieces.join(""), isBroken: true };
}
