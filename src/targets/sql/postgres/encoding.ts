/** The two forms in which rows are sent: the data of a `COPY`, and an array for each column. */
import { TextBuffer } from "../../../formats/bson/text-buffer.js";
import type { Value } from "../dialect.js";

const SPECIAL = /[\\\t\n\r]/;
const ESCAPES: Record<string, string> = { "\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r" };
/** In characters. The server works on one piece while the next is made. */
const COPY_PIECE = 192 * 1024;
const TEXT_OID = 25;

function textOf(value: Exclude<Value, null>): string {
  return typeof value === "object" ? `\\x${value.toString("hex")}` : `${value}`;
}

function copyField(value: Value): string {
  if (value === null) return "\\N";
  const text = textOf(value);
  if (typeof value === "number" || !SPECIAL.test(text)) return text;
  return text.replace(/[\\\t\n\r]/g, (found) => ESCAPES[found] as string);
}

export function* copyData(rows: Iterable<Value[]>): Generator<Buffer> {
  let text = "";
  for (const row of rows) {
    for (let at = 0; at < row.length; at++) text += copyField(row[at] as Value) + (at < row.length - 1 ? "\t" : "\n");
    if (text.length < COPY_PIECE) continue;
    yield Buffer.from(text);
    text = "";
  }
  if (text) yield Buffer.from(text);
}

/** One column as a `text[]` in the binary format, which needs no escaping. */
export function textArray(rows: Value[][], at: number): Buffer {
  const out = new TextBuffer(16 * rows.length);
  // The dimensions, whether there may be NULLs, the type, the length and the first subscript.
  for (const word of [1, 1, TEXT_OID, rows.length, 1]) out.int32(word);
  for (const row of rows) {
    const value = row[at] as Value;
    if (value === null) out.int32(-1);
    else out.counted(textOf(value));
  }
  return out.written;
}
