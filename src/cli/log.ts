import type { Change } from "../change/change.js";
import { writeOutput } from "../drivers/stdout.js";
import { INVALID_UTF8_RULE } from "../formats/bson/json.js";
import { JsonLines } from "../formats/lines/json.js";
import { describeChange } from "../formats/lines/readable.js";
import { LogReader } from "../library/log.js";
import { checkReadOptions } from "../library/validate.js";
import { noticeLine } from "./messages.js";
import { type Colour, painterFor, printable } from "./terminal.js";

export interface LogFlags extends Record<string, unknown> {
  format: "text" | "json" | "raw";
  json?: boolean;
}

const COLOURS: Record<Change["op"], Colour> = {
  insert: "green",
  update: "yellow",
  replace: "blue",
  delete: "red",
  ddl: "magenta",
};
const CHARACTERS_PER_WRITE = 256 * 1024;

const paint = painterFor(process.stdout);

function textLine(change: Change): string {
  const { position, time, transaction } = change.origin;
  const when = paint("dim", `${new Date(time).toISOString()} ${position.padEnd(14)}`);
  const within = transaction ? paint("dim", `  txn ${transaction.replace(/(?<=^.{8})[^:]*/, "")}`) : "";
  const what = `${paint(COLOURS[change.op], change.op.padEnd(7))} ${paint("bold", printable(change.ns))}`;
  return `${when} ${what}  ${printable(describeChange(change))}${within}`;
}

async function print<Item>(pages: AsyncIterable<Item[]>, lineOf: (item: Item) => string): Promise<void> {
  for await (const items of pages) {
    let text = "";
    for (const item of items) {
      text += `${lineOf(item)}\n`;
      if (text.length < CHARACTERS_PER_WRITE) continue;
      await writeOutput(text);
      text = "";
    }
    if (text) await writeOutput(text);
  }
}

export async function runLog(source: string[], flags: LogFlags, signal: AbortSignal): Promise<void> {
  const { format, json, ...given } = flags;
  const onNotice = (notice: Parameters<typeof noticeLine>[0]): void =>
    void process.stderr.write(`${noticeLine(notice)}\n`);
  const reader = new LogReader(checkReadOptions({ ...given, source, signal, onNotice }));
  const forScreen = process.stdout.isTTY ? printable : (line: string): string => line;
  if (format === "raw") return print(reader.entries(), (entry) => forScreen(entry.json()));
  if (format === "text" && !json) return print(reader.changes(), textLine);
  const lines = new JsonLines((ns) => reader.reporter.altered(ns, INVALID_UTF8_RULE));
  return print(reader.changes(), (change) => forScreen(lines.line(change)));
}
