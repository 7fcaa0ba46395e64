import type { RecordChange } from "../../change/change.js";
import { anyOfKeys } from "../../drivers/mongodb/lookup.js";
import { Field, Type } from "../../formats/bson/scan.js";
import { build, type Writer } from "../../formats/bson/write.js";

/** Writes the statements of `insert`, `update` and `delete` commands, as raw BSON. */

const DOLLAR = 0x24;

/** The bytes of a document's fields, to copy into another. */
const fragment = (document: Buffer): Buffer => document.subarray(4, -1);
const head = (type: number, name: string): Buffer => Buffer.from([type, ...Buffer.from(name), 0]);

const QUERY = head(Type.document, "q");
const REPLACEMENT = head(Type.document, "u");
const PIPELINE = head(Type.array, "u");
const APPLY_DIFF = head(Type.document, "$_internalApplyOplogUpdate");
const DIFF = head(Type.document, "oplogUpdate");
const UPSERT = fragment(build({ upsert: true }));

/** An insert or a replacement turns a top-level `Timestamp(0, 0)` into the present time. */
export function hasEmptyTimestamp(document: Buffer): boolean {
  for (const field = new Field(document); field.next(); ) if (field.timestamp() === 0n) return true;
  return false;
}

/**
 * A replacement also refuses a top-level name that begins with `$`, and an empty one aborts a debug build of mongos 8.
 * A literal in a pipeline is stored as it is.
 */
function needsLiteral(document: Buffer): boolean {
  for (const field = new Field(document); field.next(); ) {
    const initial = document[field.head + 1];
    if (initial === DOLLAR || initial === 0 || field.timestamp() === 0n) return true;
  }
  return false;
}

export function writeDelete(out: Writer, changes: RecordChange[]): void {
  out.copy(build({ q: anyOfKeys(changes.map(({ key }) => key)), limit: 0 }));
}

export function writeUpsert(out: Writer, key: Buffer, document: Buffer): void {
  const mark = out.open();
  out.copy(QUERY).copy(key).copy(UPSERT);
  if (needsLiteral(document))
    out.copy(fragment(build({ u: [build({ $replaceWith: build({ $literal: document }) })] })));
  else out.copy(REPLACEMENT).copy(document);
  out.close(mark);
}

/** Has the server apply diffs, as a secondary would. From 6.0. */
export function writeDiffs(out: Writer, key: Buffer, updates: RecordChange[]): void {
  const mark = out.open();
  const pipeline = out.copy(QUERY).copy(key).copy(PIPELINE).open();
  for (const [index, { patch }] of updates.entries()) {
    const stage = out.head(Type.document, String(index)).open();
    const argument = out.copy(APPLY_DIFF).open();
    out
      .copy(DIFF)
      .copy(patch as Buffer)
      .close(argument)
      .close(stage);
  }
  out.close(pipeline).close(mark);
}
