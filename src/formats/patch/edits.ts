import { TailraceError } from "../../change/errors.js";
import { Field, find, Type } from "../bson/scan.js";

/** Both formats of update, `$v:1` and `$v:2`, are read into this one tree. Fields are keyed by `Field.rawName`. */
export interface Edits {
  /** A `$v:1` path does not say whether it goes through a document or an array. */
  container: "document" | "array" | "either";
  /** In the order in which new fields are added. */
  fields: Map<string, Edit>;
  /** An array's new length. */
  length?: number;
}

export type Edit =
  | { action: "unset" }
  /** `set` keeps the field's place; `append` moves it to the end. */
  | { action: "set" | "append"; value: Field }
  | { action: "descend"; edits: Edits }
  /** Keeps a binary's first `offset` bytes, and puts `data` after them. */
  | { action: "splice"; offset: number; data: Buffer };

const INDEX = /^(0|[1-9]\d*)$/;
const MAX_PATH_DEPTH = 200;

export function isIndex(name: string): boolean {
  return INDEX.test(name);
}

function notUnderstood(what: string): TailraceError {
  return new TailraceError(
    "stopped",
    `An update holds ${what}, which this version of Tailrace does not understand.`,
    "Look at the entry with `tailrace log --format raw`. Upgrade Tailrace, or leave the namespace out with --exclude.",
  );
}

function inside(section: Field): Field {
  if (section.type !== Type.document) throw notUnderstood(`a section "${section.name}" that is not a document`);
  return section.children();
}

function readSplice(field: Field): Edit {
  const offset = inside(field).seek("o")?.number();
  const data = inside(field).seek("d")?.binary();
  if (offset === undefined || !Number.isInteger(offset) || offset < 0 || !data)
    throw notUnderstood("a bad binary diff");
  return { action: "splice", offset, data };
}

function readArrayDiff(section: Field): Edits {
  const edits: Edits = { container: "array", fields: new Map() };
  while (section.next()) {
    const name = section.rawName;
    const index = name.slice(1);
    const length = name === "l" ? section.number() : undefined;
    if (length !== undefined && Number.isInteger(length) && length >= 0) edits.length = length;
    else if (name[0] === "u" && isIndex(index)) edits.fields.set(index, { action: "set", value: section.clone() });
    else if (name[0] === "s" && isIndex(index))
      edits.fields.set(index, { action: "descend", edits: readDiff(section) });
    else if (name !== "a") throw notUnderstood(`the array diff section "${section.name}"`);
  }
  return edits;
}

function readDiff(diff: Field): Edits {
  if (inside(diff).seek("a")) return readArrayDiff(diff.children());
  const fields = new Map<string, Edit>();
  for (const section = diff.children(); section.next(); ) {
    const name = section.rawName;
    if (name[0] === "s") {
      fields.set(name.slice(1), { action: "descend", edits: readDiff(section) });
      continue;
    }
    if (name.length !== 1 || !"duib".includes(name)) throw notUnderstood(`the diff section "${section.name}"`);
    for (const field = inside(section); field.next(); ) {
      if (name === "d") fields.set(field.rawName, { action: "unset" });
      else if (name === "b") fields.set(field.rawName, readSplice(field));
      else fields.set(field.rawName, { action: name === "u" ? "set" : "append", value: field.clone() });
    }
  }
  return { container: "document", fields };
}

function addPath(root: Edits, field: Field, edit: Edit): void {
  const names = field.rawName.split(".");
  if (names.length > MAX_PATH_DEPTH) throw notUnderstood(`a path more than ${MAX_PATH_DEPTH} levels deep`);
  const last = names.pop() as string;
  let edits = root;
  for (const name of names) {
    const step: Edit = edits.fields.get(name) ?? {
      action: "descend",
      edits: { container: "either", fields: new Map() },
    };
    if (step.action !== "descend") throw notUnderstood(`two changes to the path "${field.name}"`);
    edits.fields.set(name, step);
    edits = step.edits;
  }
  if (edits.fields.has(last)) throw notUnderstood(`two changes to the path "${field.name}"`);
  edits.fields.set(last, edit);
}

function readModifiers(patch: Buffer): Edits {
  const root: Edits = { container: "either", fields: new Map() };
  for (const operator = new Field(patch); operator.next(); ) {
    if (operator.is("$v") && operator.number() === 1) continue;
    if (operator.is("$v")) throw notUnderstood(`the format $v: ${operator.number()}`);
    const isSet = operator.is("$set");
    if (!isSet && !operator.is("$unset")) throw notUnderstood(`the operator "${operator.name}"`);
    for (const field = inside(operator); field.next(); ) {
      addPath(root, field, isSet ? { action: "set", value: field.clone() } : { action: "unset" });
    }
  }
  return root;
}

export function isDiff(patch: Buffer): boolean {
  return find(patch, "$v")?.number() === 2;
}

/** Reads the `o` of an update entry. */
export function readEdits(patch: Buffer): Edits {
  if (!isDiff(patch)) return readModifiers(patch);
  const diff = find(patch, "diff");
  if (!diff) throw notUnderstood("$v: 2 with no diff");
  return readDiff(diff);
}
