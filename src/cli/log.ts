import { TailraceError } from "../change/errors.js";
import { writeOutput } from "../drivers/stdout.js";
import { TextBuffer } from "../formats/bson/text-buffer.js";
import { LogReader } from "../library/log.js";
import { checkReadOptions } from "../library/validate.js";
import type { DebeziumFlags } from "./debezium-lines.js";
import { BYTES_PER_WRITE, lineWriter } from "./log-lines.js";
import { dealFor, printInThreads } from "./log-threads.js";
import { printNotice } from "./messages.js";
import { printable } from "./terminal.js";

export interface LogFlags extends Record<string, unknown>, DebeziumFlags {
  format: "text" | "json" | "raw" | "debezium";
  json?: boolean;
  threads?: number;
}

/**
 * `write` may write several lines, or none. A value that cannot be shown ends the output after the last whole line.
 * The first `printed` bytes are out already.
 */
async function print<Item>(
  pages: AsyncIterable<Item[]>,
  write: (out: TextBuffer, item: Item) => void,
  printed = 0,
): Promise<void> {
  const out = new TextBuffer();
  let made = 0;
  const flush = async (): Promise<void> => {
    const bytes = out.takeBytes();
    made += bytes.length;
    if (made > printed) await writeOutput(bytes.subarray(-(made - printed)));
  };
  for await (const items of pages) {
    let whole = 0;
    try {
      for (const item of items) {
        write(out, item);
        if (out.size > whole) out.ascii("\n");
        whole = out.size;
        if (whole < BYTES_PER_WRITE) continue;
        whole = 0;
        await flush();
      }
    } finally {
      out.cut(whole);
      if (whole > 0) await flush();
    }
  }
}

export async function runLog(source: string[], flags: LogFlags, signal: AbortSignal): Promise<void> {
  const { format, json, threads, prefix, schemaBlock, printKeys, decimals, unsignedBigints, ...given } = flags;
  const ofDebezium = { prefix, schemaBlock, printKeys, decimals, unsignedBigints };
  if (format === "debezium" ? json : Object.values(ofDebezium).some((value) => value !== undefined)) {
    const cause =
      format === "debezium" ? "--json is another format." : "A flag is given that is only for Debezium's format.";
    throw new TailraceError("usage", cause, "Give --format debezium without --json, or leave its flags out.");
  }
  const options = checkReadOptions({ ...given, source, signal, onNotice: printNotice });
  const deal = format === "text" || format === "json" ? await dealFor(options, threads) : undefined;
  // A folder is listed once: what is printed after the threads must be the rest of the same files.
  if (deal) options.source = deal.files.map(({ path }) => path);
  const reader = new LogReader(options);
  const { isTTY } = process.stdout;
  if (format === "raw")
    return print(reader.entries(), (out, entry) => out.text(isTTY ? printable(entry.json()) : entry.json()));
  if (format === "debezium") {
    const { DebeziumLines } = await import("./debezium-lines.js");
    const payloads = new DebeziumLines(ofDebezium, reader.reporter, isTTY);
    return print(reader.changes(), (out, change) => payloads.write(out, change));
  }
  const isJson = format === "json" || json === true;
  const printed = deal ? await printInThreads(options, deal, isJson, reader.reporter) : 0;
  if (printed !== "all") await print(reader.changes(), lineWriter(isJson, reader.reporter), printed);
}
