import { writeOutput } from "../drivers/stdout.js";
import { describeChange } from "../formats/lines/readable.js";
import { describeTableLine } from "../formats/lines/table-readable.js";
import { jsonLines, type Shown } from "../library/any-log.js";
import { LogReader } from "../library/log.js";
import { checkReadOptions } from "../library/validate.js";
import { noticeLine } from "./messages.js";
import { type Colour, painterFor, printable } from "./terminal.js";

export interface LogFlags extends Record<string, unknown> {
  format: "text" | "json" | "raw";
  json?: boolean;
}

const COLOURS: Record<Shown["op"], Colour> = {
  insert: "green",
  update: "yellow",
  replace: "blue",
  delete: "red",
  ddl: "magenta",
  statement: "cyan",
};
const CHARACTERS_PER_WRITE = 256 * 1024;

const paint = painterFor(process.stdout);

function textLine(change: Shown): string {
  const { position, time, transaction } = change.origin;
  const when = paint("dim", `${new Date(time).toISOString()} ${printable(position).padEnd(14)}`);
  const within = transaction
    ? paint("dim", `  txn ${printable(transaction.replace(/(?<=^[\da-f]{8})-?[\da-f-]{8,}(?=:)/, ""))}`)
    : "";
  const what = `${paint(COLOURS[change.op], change.op.padEnd(7))} ${paint("bold", printable(change.ns))}`;
  const description = "kind" in change ? describeTableLine(change) : describeChange(change);
  return `${when} ${what}  ${printable(description)}${within}`;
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
  const lineOf = jsonLines(reader.reporter);
  return print(reader.changes(), (change) => forScreen(lineOf(change)));
}
