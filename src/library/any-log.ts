import type { Change } from "../change/change.js";
import type { Chunk } from "../change/chunk.js";
import type { Reporter } from "../change/context.js";
import type { Bookmark, Position, PositionSpec } from "../change/position.js";
import type { TableChange } from "../change/rows/change.js";
import type { TableLogRequest } from "../change/rows/source.js";
import type { Selection } from "../change/selection.js";
import type { RawEntry } from "../change/source.js";
import { INVALID_UTF8_RULE } from "../formats/bson/json.js";
import type { TextBuffer } from "../formats/bson/text-buffer.js";
import { JsonLines } from "../formats/lines/json.js";
import { TableJsonLines, type TableLine } from "../formats/lines/table-json.js";

/** What showing a log needs of a source, whether that holds documents or tables. */
export interface AnyLog {
  compare(a: Position, b: Position): number;
  locate(spec: PositionSpec, side: "before" | "after", selection?: Selection): Promise<Bookmark>;
  read(request: TableLogRequest): AsyncIterable<Chunk<AnyChange>>;
  readRaw(request: TableLogRequest): AsyncIterable<RawEntry<AnyChange>[]>;
  close(): Promise<void>;
}

export type AnyChange = Change | TableChange;

/** A change that takes one line. */
export type Shown = Change | TableLine;

export interface JsonLineWriter {
  line(change: Shown): string;
  write(out: TextBuffer, change: Shown): void;
}

export function jsonLines(reporter: Reporter): JsonLineWriter {
  const documents = new JsonLines((ns) => reporter.altered(ns, INVALID_UTF8_RULE));
  const tables = new TableJsonLines();
  return {
    line: (change) => ("kind" in change ? tables.line(change) : documents.line(change)),
    write: (out, change) => ("kind" in change ? tables.write(out, change) : out.text(documents.line(change))),
  };
}
