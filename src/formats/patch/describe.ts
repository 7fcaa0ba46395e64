import type { JsonWriter } from "../bson/json.js";
import { type Edits, readEdits } from "./edits.js";

function pathStep(rawName: string, edits: Edits, isFirst: boolean): string {
  if (edits.container === "array") return `[${rawName}]`;
  const name = Buffer.from(rawName, "latin1").toString();
  return (isFirst ? "" : ".") + (/^[\p{L}\p{N}_$-]+$/u.test(name) ? name : JSON.stringify(name));
}

function* phrases(edits: Edits, parent: string, json: JsonWriter): Generator<string> {
  if (edits.length !== undefined) yield `resize ${parent} to ${edits.length}`;
  for (const [name, edit] of edits.fields) {
    const path = parent + pathStep(name, edits, parent === "");
    if (edit.action === "descend") yield* phrases(edit.edits, path, json);
    else if (edit.action === "unset") yield `unset ${path}`;
    else if (edit.action === "splice") yield `write ${edit.data.length} bytes to ${path} at ${edit.offset}`;
    else yield `set ${path} = ${json.value(edit.value)}`;
  }
}

/** An update in words: `set items[2].count = 3, unset promo`. */
export function describePatch(patch: Buffer, json: JsonWriter): string {
  return [...phrases(readEdits(patch), "", json)].join(", ") || "no change";
}
