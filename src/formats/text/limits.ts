import { MAX_ENTRY_BYTES, MAX_NESTING, MAX_TEXT_ENTRY_BYTES } from "../bson/validate.js";
import { Refusal } from "./refusal.js";

const NO_SERVER_WRITES_IT = "No server writes such an entry: check that its brackets and quotes are closed.";

export function tooLarge(offset?: number): Refusal {
  return new Refusal(`the entry is larger than ${MAX_ENTRY_BYTES} bytes as BSON`, NO_SERVER_WRITES_IT, offset);
}

export function tooDeep(offset?: number): Refusal {
  return new Refusal(`the entry is nested more than ${MAX_NESTING} levels deep`, NO_SERVER_WRITES_IT, offset);
}

export function tooLong(offset: number): Refusal {
  return new Refusal(
    `the entry is longer than ${MAX_TEXT_ENTRY_BYTES / 2 ** 20} MiB of text`,
    "Check that its brackets, quotes and comments are closed, or dump the oplog with mongodump.",
    offset,
  );
}
