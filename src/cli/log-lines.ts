import type { Reporter } from "../change/context.js";
import type { TextBuffer } from "../formats/bson/text-buffer.js";
import { describeChange } from "../formats/lines/readable.js";
import { describeTableLine } from "../formats/lines/table-readable.js";
import { jsonLines, type Shown } from "../library/any-log.js";
import { showing } from "../library/showing.js";
import { type Colour, painterFor, printable } from "./terminal.js";

export const BYTES_PER_WRITE = 256 * 1024;

const COLOURS: Record<Shown["op"], Colour> = {
  insert: "green",
  update: "yellow",
  replace: "blue",
  delete: "red",
  ddl: "magenta",
  statement: "cyan",
};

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

/** Writes a change's line, without its end. */
export function lineWriter(isJson: boolean, reporter: Reporter): (out: TextBuffer, change: Shown) => void {
  const lines = jsonLines(reporter);
  const { isTTY } = process.stdout;
  return (out, change) => {
    const start = out.size;
    showing(change, reporter, (shown) => {
      out.cut(start);
      if (!isJson) out.text(textLine(shown));
      else if (isTTY) out.text(printable(lines.line(shown)));
      else lines.write(out, shown);
    });
  };
}
