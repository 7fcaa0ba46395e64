import { type Field, find, Type } from "../bson/scan.js";
import { Writer } from "../bson/write.js";
import { isDiff } from "./edits.js";

/** If all that these patches do is to set top-level fields: a document of the last values, in no particular order. */
export function fieldsSetBy(patches: Buffer[]): Buffer | undefined {
  const fields = new Map<string, Field>();
  for (const patch of patches) {
    const diff = isDiff(patch) ? find(patch, "diff") : undefined;
    if (diff?.type !== Type.document) return undefined;
    for (const section = diff.children(); section.next(); ) {
      if (section.type !== Type.document || !(section.is("u") || section.is("i"))) return undefined;
      for (const field = section.children(); field.next(); ) fields.set(field.rawName, field.clone());
    }
  }
  const out = new Writer(patches[0]?.length);
  const mark = out.open();
  for (const field of fields.values()) out.field(field);
  return out.close(mark).finish();
}
