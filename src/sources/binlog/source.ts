import type { SourceContext } from "../../change/context.js";
import type { TableSource } from "../../change/rows/source.js";
import type { Log } from "./log.js";
import { readRawEntries } from "./raw.js";
import { covers } from "./reach.js";
import { readChunks } from "./read.js";

/** The part of a source that is the same for a server and for files. */
export function readerOf(log: Log, context: SourceContext): Omit<TableSource, "locate" | "close"> {
  return {
    holds: "tables",
    compare: log.compare,
    covers: (reach, point) => covers(log, reach, point),
    read: (request) => readChunks(log, request, context),
    readRaw: (request) => readRawEntries(log, request, context),
  };
}
