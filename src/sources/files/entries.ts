import { TailraceError } from "../../change/errors.js";
import { bsonEntries } from "./bson-entries.js";
import { ByteStream } from "./byte-stream.js";
import { fileChunks } from "./chunks.js";
import type { FileEntry } from "./file-entry.js";
import { gunzip } from "./gunzip.js";
import { recognise } from "./recognise.js";

export type { FileEntry };

const PAGE_BYTES = 1024 * 1024;
/** A dump that was made with `--gzip` is sometimes compressed again. Beyond a few layers it may never end. */
export const MAX_GZIP_LAYERS = 4;

/**
 * The entries of an oplog file as well-formed BSON, in pages of about 1 MB. The content decides the format: BSON or
 * text, gzipped or not. At a fault it yields the entries before it, then throws a `TailraceError` that names `label`.
 */
export async function* readFileEntries(path: string, label: string): AsyncGenerator<FileEntry[]> {
  const chunks = fileChunks(path, label);
  let page: FileEntry[] = [];
  let pageBytes = 0;
  try {
    for await (const run of await runsOf(new ByteStream(chunks), label)) {
      for (const entry of run) {
        page.push(entry);
        pageBytes += entry.bytes.length;
        if (pageBytes < PAGE_BYTES) continue;
        const full = page;
        page = [];
        pageBytes = 0;
        yield full;
      }
    }
  } catch (error) {
    if (page.length > 0) yield page;
    throw error;
  } finally {
    await chunks.return();
  }
  if (page.length > 0) yield page;
}

/** Entries come in runs that need no waiting, since a promise for each would cost more than reading it. */
async function runsOf(input: ByteStream, label: string, layers = 0): Promise<AsyncIterable<Iterable<FileEntry>>> {
  switch (await recognise(input)) {
    case "bson":
      return bsonEntries(input, label, layers > 0);
    case "text":
      return (await import("./text-entries.js")).textEntries(input, label);
    case "gzip":
      if (layers < MAX_GZIP_LAYERS) return runsOf(new ByteStream(gunzip(input, label)), label, layers + 1);
      throw new TailraceError("usage", `${label} is gzipped more than ${layers} times over`, "Unpack it with gunzip.");
    case "archive":
      throw new TailraceError(
        "usage",
        `${label} is a mongodump archive, not an oplog file`,
        "Dump again without --archive, and give the oplog.bson or oplog.rs.bson from that folder.",
      );
    case "binlog":
      throw new TailraceError(
        "usage",
        `${label} is a MySQL binlog, not a MongoDB oplog file`,
        "Give an oplog as BSON from mongodump, as Extended JSON, or as mongosh prints it.",
      );
  }
}
