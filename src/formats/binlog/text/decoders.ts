import { isUtf8 } from "node:buffer";
import { createRequire } from "node:module";

/** Gives `undefined` if some of the bytes have no meaning in Unicode. */
export type TextDecoder = (bytes: Buffer, start: number, end: number) => string | undefined;

const NOTHING = "\ufffd";
const LONE_SURROGATE = /\p{Cs}/u;

/** The servers let surrogates into UTF-8. */
export const decodeUtf8: TextDecoder = (bytes, start, end) => {
  const text = bytes.toString("utf8", start, end);
  return text.includes(NOTHING) && !isUtf8(bytes.subarray(start, end)) ? undefined : text;
};

function utf16Decoder(isBigEndian: boolean, forbidden: RegExp): TextDecoder {
  return (bytes, start, end) => {
    if ((end - start) % 2) return undefined;
    const part = bytes.subarray(start, end);
    const text = (isBigEndian ? Buffer.from(part).swap16() : part).toString("utf16le");
    return forbidden.test(text) ? undefined : text;
  };
}

const decodeUtf32: TextDecoder = (bytes, start, end) => {
  if ((end - start) % 4) return undefined;
  const units = Buffer.allocUnsafe(end - start);
  let size = 0;
  for (let at = start; at < end; at += 4) {
    const point = bytes.readUInt32BE(at);
    if (point > 0x10ffff || (point >= 0xd800 && point <= 0xdfff)) return undefined;
    size = putPoint(units, size, point);
  }
  return units.toString("utf16le", 0, size);
};

function putPoint(units: Buffer, at: number, point: number): number {
  return point > 0xffff ? at + units.write(String.fromCodePoint(point), at, "utf16le") : units.writeUInt16LE(point, at);
}

export const UNICODE_DECODERS = new Map<string, TextDecoder>([
  ["utf8mb4", decodeUtf8],
  ["utf8mb3", decodeUtf8],
  ["binary", decodeUtf8],
  // UCS-2 has no pairs.
  ["ucs2", utf16Decoder(true, /[\ud800-\udfff]/)],
  ["utf16", utf16Decoder(true, LONE_SURROGATE)],
  ["utf16le", utf16Decoder(false, LONE_SURROGATE)],
  ["utf32", decodeUtf32],
]);

function allBelow(limit: number, bytes: Buffer, start: number, end: number): boolean {
  for (let at = start; at < end; at++) if ((bytes[at] as number) >= limit) return false;
  return true;
}

export function singleByteDecoder(lastCharacters: string): TextDecoder {
  const first = 256 - lastCharacters.length;
  return (bytes, start, end) => {
    if (allBelow(first, bytes, start, end)) return bytes.toString("latin1", start, end);
    const units = Buffer.allocUnsafe(2 * (end - start));
    for (let at = start, size = 0; at < end; at++) {
      const byte = bytes[at] as number;
      const point = byte < first ? byte : lastCharacters.charCodeAt(byte - first);
      if (point === 0xfffd) return undefined;
      size = units.writeUInt16LE(point, size);
    }
    return units.toString("utf16le");
  };
}

/** The size of the character that starts with a byte over 127. */
function characterSize(family: string, lead: number, next: number): number {
  if (family === "shiftjis") return lead >= 0xa1 && lead <= 0xdf ? 1 : 2;
  if (family === "eucjp") return lead === 0x8f ? 3 : 2;
  return family === "gb18030" && next >= 0x30 && next <= 0x39 ? 4 : 2;
}

const NO_POINT = -1;

/** See `RecordedCharset.multibyte`. */
export function multibyteDecoder(nearest: string, differences: string): TextDecoder {
  // Few runs meet these character sets, so few should wait for it to load.
  const iconv: typeof import("iconv-lite") = createRequire(import.meta.url)("iconv-lite");
  const runs = differences.split(" ").map((run) => {
    const [codes = "", point] = run.split("=");
    const [first = 0, last = first] = codes.split("-").map((code) => Number.parseInt(code, 16));
    return { first, last, point: point ? Number.parseInt(point, 16) : undefined };
  });
  const lookUp = (code: number, character: Buffer): number => {
    const run = runs.find(({ first, last }) => first <= code && code <= last);
    if (run) return run.point === undefined ? NO_POINT : run.point + code - run.first;
    const [text, more] = iconv.decode(character, nearest, { stripBOM: false });
    const point = text === undefined || text === NOTHING || more ? NO_POINT : (text.codePointAt(0) as number);
    return point >= 0xd800 && point <= 0xdfff ? NO_POINT : point;
  };
  const points = new Map<number, number>();
  return (bytes, start, end) => {
    if (allBelow(0x80, bytes, start, end)) return bytes.toString("latin1", start, end);
    const units = Buffer.allocUnsafe(2 * (end - start));
    let written = 0;
    for (let at = start, size = 1; at < end; at += size) {
      const lead = bytes[at] as number;
      size = lead < 0x80 ? 1 : characterSize(nearest, lead, bytes[at + 1] ?? 0);
      if (at + size > end) return undefined;
      const code = bytes.readUIntBE(at, size);
      const point = lead < 0x80 ? lead : (points.get(code) ?? lookUp(code, bytes.subarray(at, at + size)));
      if (point === NO_POINT) return undefined;
      if (lead >= 0x80 && point <= 0xffff) points.set(code, point);
      written = putPoint(units, written, point);
    }
    return units.toString("utf16le", 0, written);
  };
}
