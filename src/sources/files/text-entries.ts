import { TextEntries, type TextEntry } from "../../formats/text/entries.js";
import type { ByteStream } from "./byte-stream.js";
import { type FileEntry, PlacedEntry } from "./file-entry.js";

/** Feeds a file to the text parser. Imported on demand, so that BSON files do not load that parser. */
export async function* textEntries(input: ByteStream, label: string): AsyncGenerator<Iterable<FileEntry>> {
  const text = new TextEntries(label);
  const describe = (line: number): string => `${label} line ${line}`;

  function* placed(entries: Iterable<TextEntry>): Generator<FileEntry> {
    for (const { bytes, line } of entries) yield new PlacedEntry(bytes, line, describe);
  }

  while (await input.fill(1)) yield placed(text.push(input.take()));
  yield placed(input.fault ? text.flush() : text.end());
  if (input.fault) throw input.fault;
}
