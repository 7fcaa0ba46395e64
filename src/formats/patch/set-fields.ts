import { type Field, find, Type } from "../bson/scan.js";
import { build, Writer } from "../bson/write.js";
import { isDiff } from "./edits.js";

/** A document of the last values, in the order in which the fields were first set. */
function lastValues(patches: Buffer[], mayMove: boolean): Buffer | undefined {
  const fields = new Map<string, Field>();
  for (const patch of patches) {
    const diff = isDiff(patch) ? find(patch, "diff") : undefined;
    if (diff?.type !== Type.document) return undefined;
    for (const section = diff.children(); section.next(); ) {
      if (section.type !== Type.document || !(section.is("u") || (mayMove && section.is("i")))) return undefined;
      for (const field = section.children(); field.next(); ) fields.set(field.rawName, field.clone());
    }
  }
  const out = new Writer(patches[0]?.length);
  const mark = out.open();
  for (const field of fields.values()) out.field(field);
  return out.close(mark).finish();
}

/** If all that these patches do is to set top-level fields: a document of the last values, in no particular order. */
export function fieldsSetBy(patches: Buffer[]): Buffer | undefined {
  return lastValues(patches, true);
}

/** If all that they do is to overwrite top-level fields where they stand: one patch with the effect of them all. */
export function asOnePatch(patches: Buffer[]): Buffer | undefined {
  const values = lastValues(patches, false);
  return values && build({ $v: 2, diff: build({ u: values }) });
}
