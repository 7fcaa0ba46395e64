import { validate } from "../../formats/bson/validate.js";
import type { ByteStream } from "./byte-stream.js";

export type FileFormat = "bson" | "text" | "gzip" | "archive" | "binlog";

const MAGIC = new Map<string, FileFormat>([
  ["6de29981", "archive"],
  ["fe62696e", "binlog"],
  // An encrypted one.
  ["fd62696e", "binlog"],
]);

/** The only length of an entry whose bytes are also the start of a gzip header. */
const GZIP_LOOKALIKE_LENGTH = 0x00088b1f;

function isBinary(byte: number): boolean {
  return byte < 0x20 && !"\t\n\r".includes(String.fromCharCode(byte));
}

/** Tells the format from the first bytes, and takes none of them. */
export async function recognise(input: ByteStream): Promise<FileFormat> {
  await input.fill(5);
  const head = input.ahead.subarray(0, 5);
  const magic = head.toString("hex", 0, 4);
  if (magic === "1f8b0800") {
    const isLongEnough = await input.fill(GZIP_LOOKALIKE_LENGTH);
    return isLongEnough && !validate(input.ahead, 0, GZIP_LOOKALIKE_LENGTH) ? "bson" : "gzip";
  }
  if (magic.startsWith("1f8b08")) return "gzip";
  // Three bytes of a length can look like any text, but the fourth is 0 or 1. If it is corrupt, the type after it tells.
  return MAGIC.get(magic) ?? (head.some(isBinary) ? "bson" : "text");
}
