import type { Change } from "../change/change.js";
import { TailraceError } from "../change/errors.js";
import { keyText } from "../formats/bson/key.js";
import { type Field, fieldsOf, find } from "../formats/bson/scan.js";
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

/** The test for `--op` and `--key`. */
export async function changeFilter({ op, key }: Pick<CheckedRead, "op" | "key">): Promise<(change: Change) => boolean> {
  const keys = new Set((await Promise.all(key.map(keysMeant))).flat());
  return (change) =>
    (op.length === 0 || op.includes(change.op)) &&
    (keys.size === 0 || (change.op !== "ddl" && keys.has(change.keyText)));
}
