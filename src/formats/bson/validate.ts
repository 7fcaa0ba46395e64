import { MAX_DOCUMENT_BYTES, Type } from "./scan.js";

/** A server lets an oplog entry exceed the largest document by 16 KiB. */
export const MAX_ENTRY_BYTES = MAX_DOCUMENT_BYTES + 16 * 1024;
/** The entry is level 1. A server's documents go to 200, and an entry wraps them in a few more. */
export const MAX_NESTING = 220;
/** Text is wordier than BSON: escapes, base64 and indentation. */
export const MAX_TEXT_ENTRY_BYTES = 128 * 1024 * 1024;

export const MIN_DOCUMENT_BYTES = 5;
export const OLD_BINARY_SUBTYPE = 2;

/** The first thing wrong with a document. `offset` counts from the start of the buffer. */
export class Flaw {
  constructor(
    readonly offset: number,
    readonly problem: string,
  ) {}
}

/** Checks that `bytes[start..end]` is exactly one document that `scan.ts` can read. Strings need not be UTF-8. */
export function validate(bytes: Buffer, start = 0, end = bytes.length): Flaw | undefined {
  if (end - start > MAX_ENTRY_BYTES) return new Flaw(start, `the document is larger than ${MAX_ENTRY_BYTES} bytes`);
  try {
    const after = documentEnd(bytes, start, Math.min(end, bytes.length), 1);
    return after === end ? undefined : new Flaw(after, "bytes follow the end of the document");
  } catch (error) {
    if (error instanceof Flaw) return error;
    throw error;
  }
}

// Each function below returns the offset after what it checked, which is never beyond `limit`.

function fixedEnd(start: number, size: number, limit: number): number {
  if (start + size > limit) throw new Flaw(start, "a value runs past the end of its document");
  return start + size;
}

/** For a value that begins with a length, which leaves out `uncounted` of its bytes. */
function sizedEnd(bytes: Buffer, start: number, limit: number, least: number, uncounted: number): number {
  fixedEnd(start, 4, limit);
  const length = bytes.readInt32LE(start);
  if (length < least) throw new Flaw(start, `${length} is not a possible length`);
  return fixedEnd(start, length + uncounted, limit);
}

function cStringEnd(bytes: Buffer, start: number, limit: number): number {
  for (let at = start; at < limit; at++) if (bytes[at] === 0) return at + 1;
  throw new Flaw(start, "a name or a pattern has no terminator");
}

function stringEnd(bytes: Buffer, start: number, limit: number): number {
  const end = sizedEnd(bytes, start, limit, 1, 4);
  if (bytes[end - 1] !== 0) throw new Flaw(end - 1, "a string has no terminator");
  return end;
}

function binaryEnd(bytes: Buffer, start: number, limit: number): number {
  const end = sizedEnd(bytes, start, limit, 0, 5);
  if (bytes[start + 4] === OLD_BINARY_SUBTYPE && sizedEnd(bytes, start + 5, end, 0, 4) !== end)
    throw new Flaw(start, "the two lengths of an old binary value disagree");
  return end;
}

function codeWithScopeEnd(bytes: Buffer, start: number, limit: number, level: number): number {
  const end = sizedEnd(bytes, start, limit, 4, 0);
  if (documentEnd(bytes, stringEnd(bytes, start + 4, end), end, level + 1) !== end)
    throw new Flaw(start, "code and its scope do not fill their length");
  return end;
}

function documentEnd(bytes: Buffer, start: number, limit: number, level: number): number {
  if (level > MAX_NESTING) throw new Flaw(start, `it is nested more than ${MAX_NESTING} levels deep`);
  const last = sizedEnd(bytes, start, limit, MIN_DOCUMENT_BYTES, 0) - 1;
  if (bytes[last] !== 0) throw new Flaw(last, "a document has no terminator");
  for (let at = start + 4; at < last; ) at = fieldEnd(bytes, at, last, level);
  return last + 1;
}

function fieldEnd(bytes: Buffer, head: number, limit: number, level: number): number {
  const type = bytes[head] as number;
  if (type === 0) throw new Flaw(head, "a document ends before its length says");
  const start = cStringEnd(bytes, head + 1, limit);
  switch (type) {
    case Type.string:
    case Type.code:
    case Type.symbol:
      return stringEnd(bytes, start, limit);
    case Type.document:
    case Type.array:
      return documentEnd(bytes, start, limit, level + 1);
    case Type.int32:
      return fixedEnd(start, 4, limit);
    case Type.double:
    case Type.date:
    case Type.timestamp:
    case Type.int64:
      return fixedEnd(start, 8, limit);
    case Type.objectId:
      return fixedEnd(start, 12, limit);
    case Type.decimal:
      return fixedEnd(start, 16, limit);
    case Type.binary:
      return binaryEnd(bytes, start, limit);
    case Type.boolean:
      if ((bytes[start] as number) > 1) throw new Flaw(start, "a boolean is neither 0 nor 1");
      return fixedEnd(start, 1, limit);
    case Type.null:
    case Type.undefined:
    case Type.minKey:
    case Type.maxKey:
      return start;
    case Type.regex:
      return cStringEnd(bytes, cStringEnd(bytes, start, limit), limit);
    case Type.dbPointer:
      return fixedEnd(stringEnd(bytes, start, limit), 12, limit);
    case Type.codeWithScope:
      return codeWithScopeEnd(bytes, start, limit, level);
    default:
      throw new Flaw(head, `0x${type.toString(16).padStart(2, "0")} is not a BSON type`);
  }
}
