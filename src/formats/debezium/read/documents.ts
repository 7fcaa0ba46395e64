import type { Origin, RecordChange } from "../../../change/change.js";
import { isObject } from "../../../change/stored-format.js";
import { fieldsOf, find, Type } from "../../bson/scan.js";
import { MAX_NESTING } from "../../bson/validate.js";
import { build, Writer } from "../../bson/write.js";
import { DocumentChange } from "../../oplog/document-change.js";
import { isIndex } from "../../patch/edits.js";
import { EntryParser } from "../../text/parser.js";
import { Refusal } from "../../text/refusal.js";
import { OUT_OF_TEXT, Scanner } from "../../text/scanner.js";
import { type Members, unreadable } from "./payload.js";

const scanner = new Scanner();
const parser = new EntryParser(scanner);

function documentOf(json: unknown, what: string): Buffer {
  if (typeof json !== "string" || json[0] !== "{") throw unreadable(`its ${what} is not a document`);
  Object.assign(scanner, { text: json, at: 0, isFinal: true });
  try {
    return parser.parse();
  } catch (error) {
    if (error !== OUT_OF_TEXT && !(error instanceof Refusal)) throw error;
    throw unreadable(`in its ${what}, ${error instanceof Refusal ? error.problem : "a document is cut short"}`);
  }
}

/** A NUL would end the name early, and the rest would be read as BSON. */
function pathOf(path: unknown): string {
  if (typeof path === "string" && !path.includes("\0") && path.split(".").length <= MAX_NESTING) return path;
  throw unreadable("its updateDescription has a path that no document can have");
}

/** A diff that cuts one array short. */
function truncation(cut: unknown): Buffer {
  if (!isObject(cut) || typeof cut.field !== "string" || typeof cut.size !== "number")
    throw unreadable("its truncatedArrays has no field and size");
  const names = pathOf(cut.field).split(".");
  if (names.some(isIndex)) throw unreadable(`it has no document, and does not say if ${cut.field} lies in an array`);
  const diff = names.reduceRight((inner, name) => build({ [`s${name}`]: inner }), build({ a: true, l: cut.size }));
  return build({ $v: 2, diff });
}

function patchesOf({ removedFields, updatedFields, truncatedArrays }: Members): Buffer[] {
  const removed = new Writer();
  const mark = removed.open();
  for (const path of Array.isArray(removedFields) ? removedFields : [])
    removed.head(Type.boolean, pathOf(path)).byte(1);
  const $set = documentOf(updatedFields ?? "{}", "updatedFields");
  const cuts = Array.isArray(truncatedArrays) ? truncatedArrays.map(truncation) : [];
  return [...cuts, build({ $v: 1, $set, $unset: removed.close(mark).finish() })];
}

function holdsSmallInteger(document: Buffer): boolean {
  return fieldsOf(document).some((field) =>
    field.type === Type.document || field.type === Type.array
      ? holdsSmallInteger(field.value())
      : field.type === Type.int32,
  );
}

/**
 * The document in an update is as Debezium found it afterwards. It is missing if it was gone by then, or if none was
 * asked for. Either way, the change is marked `ahead`: it may not fit what earlier records left.
 */
export function documentChanges(
  ns: string,
  origin: Origin,
  key: Members | undefined,
  { op, after, updateDescription }: Members,
  onUnsureInteger: () => void,
): RecordChange[] {
  const isUpdate = op === "u" && isObject(updateDescription);
  const made = (change: DocumentChange): RecordChange => Object.assign(change, isUpdate ? { caveat: "ahead" } : {});
  if (op !== "d" && after !== null && after !== undefined) {
    const document = documentOf(after, "after");
    if (!find(document, "_id")) throw unreadable("its document has no _id");
    return [made(new DocumentChange(op === "u" ? "replace" : "insert", ns, origin, document))];
  }
  if (typeof key?.id !== "string") throw unreadable("its key has no id");
  const id = documentOf(`{"_id":${key.id}}`, "key");
  if (op === "d") return [new DocumentChange("delete", ns, origin, id)];
  if (!isUpdate) throw unreadable("it has neither a document nor an updateDescription");
  return patchesOf(updateDescription).map((patch) => {
    if (holdsSmallInteger(find(patch, "$set")?.value() ?? build({}))) onUnsureInteger();
    return made(new DocumentChange("update", ns, origin, Buffer.concat([id, patch]), 0, id.length));
  });
}
