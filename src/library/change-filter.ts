import type { Reporter } from "../change/context.js";
import { TailraceError } from "../change/errors.js";
import type { RowChange } from "../change/rows/change.js";
import { cellsOf, cellsText, type Row } from "../change/rows/row.js";
import type { Table } from "../change/rows/table.js";
import type { Holding } from "../change/selection.js";
import { keyText } from "../formats/bson/key.js";
import { type Field, fieldsOf, find } from "../formats/bson/scan.js";
import { RowJson } from "../formats/lines/cells.js";
import { describeCells } from "../formats/lines/table-readable.js";
import type { AnyChange } from "./any-log.js";
import { showing } from "./showing.js";
import type { CheckedRead } from "./validate.js";

/** The key texts that what the user typed can mean. */
async function keysMeant(typed: string): Promise<string[]> {
  const { TextEntries } = await import("../formats/text/entries.js");
  const parser = new TextEntries("--key");
  const asObjectId = /^[0-9a-f]{24}$/i.test(typed) ? [`{"$oid":"${typed.toLowerCase()}"}`] : [];
  try {
    const [entry] = [...parser.push(Buffer.from(`{ _id: ${typed}\n}`)), ...parser.end()];
    const id = find(entry?.bytes as Buffer, "_id") as Field;
    // `log` prints a key as {"_id": …}, and that is what people paste.
    const [inner, ...others] = fieldsOf(id.document() ?? Buffer.alloc(0));
    return [keyText(id), ...asObjectId, ...(inner?.is("_id") && others.length === 0 ? [keyText(inner)] : [])];
  } catch (error) {
    if (!(error instanceof TailraceError)) throw error;
    if (!/^["'{]|\)$/.test(typed)) return [JSON.stringify(typed), ...asObjectId];
    throw new TailraceError("usage", error.message, "Give the _id as JSON, or as mongosh prints it.");
  }
}

/** The ways to spell a row's key: its bare values, and as either format of `log` prints it. */
function spellings(table: Table, row: Row): string[] {
  const cells = cellsOf(row, table.key);
  const bare = cells.map((cell) => (typeof cell === "string" ? cell : cellsText([cell]))).join(",");
  return [bare, cellsText(cells), describeCells(table, row, table.key), RowJson.of(table).object(row, table.key)];
}

/** An update that changes a key has both the old and the new. */
function hasKey({ table, before, after }: RowChange, keys: Set<string>): boolean {
  if (table.key.length === 0) return false;
  return [before, after].some((row) => row && spellings(table, row).some((spelling) => keys.has(spelling)));
}

const withoutSpaces = (typed: string): string => typed.replace(/("(?:[^"\\]|\\.)*")|\s+/g, "$1");

/** The test for `--op` and `--key`. */
export async function changeFilter(
  { op, key }: Pick<CheckedRead, "op" | "key">,
  holds: Holding,
  reporter: Reporter,
): Promise<(change: AnyChange) => boolean> {
  const meant = key.map((typed) =>
    holds === "documents" ? keysMeant(typed) : [typed, /^[{"]|,/.test(typed) ? withoutSpaces(typed) : typed],
  );
  const keys = new Set((await Promise.all(meant)).flat());
  const matchesKey = (change: AnyChange): boolean => {
    if (!("kind" in change)) return change.op !== "ddl" && keys.has(change.keyText);
    if (change.kind === "statement") reporter.warn(`--key cannot see which rows of ${change.ns} a statement writes.`);
    if (change.kind !== "row") return false;
    if (change.table.isGuessed && change.table.key.length === 0)
      reporter.warn(`--key passes over ${change.ns}, since the log does not name its key. Add --schema.`);
    return showing(change, reporter, (shown) => hasKey(shown as RowChange, keys));
  };
  return (change) => (op.length === 0 || op.includes(change.op)) && (keys.size === 0 || matchesKey(change));
}
