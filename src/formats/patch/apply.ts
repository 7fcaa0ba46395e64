import { Field, MAX_DOCUMENT_BYTES, Type } from "../bson/scan.js";
import { EMPTY_DOCUMENT, Writer } from "../bson/write.js";
import { type Edit, type Edits, isIndex, readEdits } from "./edits.js";

/** No array of more elements fits in a document. */
const MAX_ARRAY_LENGTH = 2_000_000;
/** A document read from stored JSON is several times larger than its BSON. */
const MAX_PADDED_BYTES = 8 * MAX_DOCUMENT_BYTES;

class DoesNotFit extends Error {}

function setsAnything(edits: Edits): boolean {
  return [...edits.fields.values()].some((edit) =>
    edit.action === "descend" ? setsAnything(edit.edits) : edit.action !== "unset",
  );
}

/** Writes a patched copy of a document, byte for byte as the server would. */
class Patcher {
  readonly out: Writer;

  constructor(
    size: number,
    private readonly overNewerData: boolean,
  ) {
    this.out = new Writer(size);
  }

  document(field: Field, edits: Edits): void {
    const mark = this.out.open();
    const done = new Set<string>();
    while (field.next()) {
      const name = field.rawName;
      const edit = edits.fields.get(name);
      if (!edit) this.out.field(field);
      else if (edit.action !== "unset" && edit.action !== "append") {
        this.edit(name, field, edit);
        done.add(name);
      }
    }
    for (const [name, edit] of edits.fields) if (!done.has(name)) this.edit(name, undefined, edit);
    this.out.close(mark);
  }

  private array(field: Field, edits: Edits): void {
    let needed = edits.length ?? 0;
    for (const [name, edit] of edits.fields) {
      const adds = edit.action === "descend" && edits.container === "either" ? setsAnything(edit.edits) : true;
      if (edit.action === "unset" || !adds) continue;
      if (!isIndex(name)) throw new DoesNotFit();
      needed = Math.max(needed, Number(name) + 1);
    }
    if (needed > MAX_ARRAY_LENGTH || this.out.length > MAX_PADDED_BYTES) throw new DoesNotFit();
    const mark = this.out.open();
    for (let index = 0; ; index++) {
      const old = index < (edits.length ?? Number.POSITIVE_INFINITY) && field.next() ? field : undefined;
      if (!old && index >= needed) break;
      const name = String(index);
      const edit = edits.fields.get(name);
      const before = this.out.length;
      if (edit) this.edit(name, old, edit);
      else if (old) this.out.head(old.type, name).copy(old.bytes, old.start, old.end);
      // An array has no holes.
      if (this.out.length === before) this.out.head(Type.null, name);
    }
    this.out.close(mark);
  }

  private edit(name: string, old: Field | undefined, edit: Edit): void {
    if (edit.action === "descend") this.descend(name, old, edit.edits);
    else if (edit.action === "splice") this.splice(name, old, edit.offset, edit.data);
    else if (edit.action !== "unset") {
      this.out.head(edit.value.type, name, "latin1").copy(edit.value.bytes, edit.value.start, edit.value.end);
    }
  }

  private descend(name: string, old: Field | undefined, edits: Edits): void {
    if (old?.type === Type.document && edits.container !== "array") {
      this.out.head(Type.document, name, "latin1");
      this.document(old.children(), edits);
    } else if (old?.type === Type.array && edits.container !== "document") {
      this.out.head(Type.array, name, "latin1");
      this.array(old.children(), edits);
    } else if (edits.container !== "either") {
      this.expectLaterWrite();
      if (old) this.out.head(Type.null, name, "latin1");
    } else if (!setsAnything(edits)) {
      if (old) this.out.field(old);
    } else {
      if (old) throw new DoesNotFit();
      this.out.head(Type.document, name, "latin1");
      this.document(new Field(EMPTY_DOCUMENT), edits);
    }
  }

  private splice(name: string, old: Field | undefined, offset: number, data: Buffer): void {
    if (old?.type === Type.binary && offset <= old.end - old.start - 5) {
      this.out.head(Type.binary, name, "latin1").int32(offset + data.length);
      this.out.copy(old.bytes, old.start + 4, old.start + 5 + offset).copy(data);
      return;
    }
    this.expectLaterWrite();
    if (old) this.out.field(old);
  }

  /** A diff that misses its mark in newer data does no harm: the write that moved the mark is still to come. */
  private expectLaterWrite(): void {
    if (!this.overNewerData) throw new DoesNotFit();
  }
}

/** The document after an update, or `undefined` if the update does not fit it. */
export function applyPatch(document: Buffer, patch: Buffer, overNewerData = false): Buffer | undefined {
  const edits = readEdits(patch);
  // Before 8.0, a diff can say to move `_id`, but the server keeps it first.
  const idEdit = edits.fields.get("_id");
  if (idEdit?.action === "append") idEdit.action = "set";
  const patcher = new Patcher(document.length + patch.length, overNewerData);
  try {
    if (edits.container === "array") return undefined;
    patcher.document(new Field(document), edits);
    return patcher.out.finish();
  } catch (error) {
    if (error instanceof DoesNotFit) return undefined;
    throw error;
  }
}
