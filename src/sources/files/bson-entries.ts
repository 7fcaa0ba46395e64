import { TailraceError } from "../../change/errors.js";
import { MAX_ENTRY_BYTES, MIN_DOCUMENT_BYTES, validate } from "../../formats/bson/validate.js";
import type { ByteStream } from "./byte-stream.js";
import { type FileEntry, PlacedEntry } from "./file-entry.js";

const LENGTH_BYTES = 4;

/** Splits concatenated BSON documents, and checks each. */
export async function* bsonEntries(
  input: ByteStream,
  label: string,
  isUnpacked: boolean,
): AsyncGenerator<Iterable<FileEntry>> {
  const describe = (offset: number): string => `${label} at byte ${offset}${isUnpacked ? " (unpacked)" : ""}`;
  const refuse = (problem: string): TailraceError =>
    new TailraceError(
      "usage",
      `${describe(input.offset)}: ${problem}`,
      input.offset > 0
        ? "Copy or dump the file again. The entries before that byte are whole."
        : "Check that it is an oplog from mongodump, and copy or dump it again. If it is text, save it as UTF-8.",
    );
  let needed = LENGTH_BYTES;

  function* wholeEntries(): Generator<FileEntry> {
    while (input.ahead.length >= LENGTH_BYTES) {
      const length = input.ahead.readInt32LE(0);
      if (length < MIN_DOCUMENT_BYTES || length > MAX_ENTRY_BYTES)
        throw refuse(
          `the entry is corrupt: it claims ${length} bytes, and an entry has ${MIN_DOCUMENT_BYTES} to ${MAX_ENTRY_BYTES}`,
        );
      needed = length;
      if (input.ahead.length < length) return;
      const { offset } = input;
      const flaw = validate(input.ahead, 0, length);
      if (flaw) throw refuse(`the entry is corrupt: ${flaw.problem} (byte ${offset + flaw.offset})`);
      yield new PlacedEntry(input.take(length), offset, describe);
    }
    needed = LENGTH_BYTES;
  }

  while (await input.fill(needed)) yield wholeEntries();
  if (input.fault) throw input.fault;
  const left = input.ahead.length;
  if (left === 0) return;
  const expected = needed > LENGTH_BYTES ? `an entry of ${needed} bytes` : "an entry";
  throw refuse(`the file is truncated: it ends ${left} byte${left === 1 ? "" : "s"} into ${expected}`);
}
