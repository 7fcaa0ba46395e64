import { type Document, deserialize } from "bson";

/** For users' code. A 64-bit integer is a bigint, and a pattern stays text, since JavaScript cannot compile them all. */
export function decodeDocument(bytes: Uint8Array): Document {
  // A copy, because binary values would point into bytes that users' code must not change.
  return deserialize(Buffer.from(bytes), { useBigInt64: true, bsonRegExp: true, validation: { utf8: false } });
}
