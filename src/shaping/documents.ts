import { serialize } from "bson";
import { BUCKETS_PREFIX, isSurelyNew, type RecordChange, siteOf, splitNamespace } from "../change/change.js";
import type { Reporter } from "../change/context.js";
import { TailraceError } from "../change/errors.js";
import { fold } from "../change/fold.js";
import type { Misfit } from "../change/target.js";
import { decodeDocument } from "../formats/bson/decode.js";
import { netDocument } from "../formats/patch/net-effect.js";
import { warnOfDoubts } from "./doubts.js";
import { shapeFields } from "./fields.js";
import { type Shape, unshapeable } from "./shape.js";
import { isUnchanged, nodeOf, transformed } from "./transform.js";
import { BsonLeaf, type Members, membersOf, type Node, opened, toBson } from "./tree.js";

export function refuseTimeSeries(ns: string): void {
  if (!splitNamespace(ns)[1].startsWith(BUCKETS_PREFIX)) return;
  throw unshapeable("The log holds a time series as packed buckets, which cannot be shaped.", ns);
}

async function shapedMembers(document: Buffer, shape: Shape, reporter: Reporter): Promise<Members | undefined> {
  const original = membersOf(document);
  warnOfDoubts(original, shape, reporter);
  if (shape.where && !shape.where.holds(original)) return undefined;
  const id = original.get("_id") as BsonLeaf;
  const record = shape.transform
    ? await transformed(shape.transform, decodeDocument(document), shape.sourceNs, (result) => {
        if ("_id" in result && !isUnchanged(id.decoded(), result._id)) throw new Error("it may not change _id");
        const members = opened(nodeOf(result, BsonLeaf.of(document))) as Members;
        return new Map<string, Node>([["_id", id], ...members]).set("_id", id);
      })
    : original;
  if (!record) return undefined;
  shapeFields(record, shape, ["_id"]);
  if (shape.keepDeleted && record.has(shape.keepDeleted))
    throw unshapeable(`The document has a field called ${shape.keepDeleted}, which keepDeleted needs for itself.`);
  return record;
}

/** A whole document as the target is to have it, or nothing if it is left out. The source's bytes are only read. */
export async function shapedDocument(
  change: RecordChange,
  document: Buffer,
  shape: Shape,
  reporter: Reporter,
): Promise<Members | undefined> {
  try {
    return await shapedMembers(document, shape, reporter);
  } catch (error) {
    throw error instanceof TailraceError ? error.at(siteOf(change)) : error;
  }
}

/**
 * The one change that the target gets for a run of changes to one key. A diff cannot be shaped, since the target lacks
 * what it applies to. So where the run has no whole document there is none, and a misfit asks for that document.
 */
export async function shapedChange(
  run: RecordChange[],
  shape: Shape,
  overlap: boolean,
  misfits: Misfit[],
  reporter: Reporter,
): Promise<RecordChange | undefined> {
  const last = run.at(-1) as RecordChange;
  const bare = { ns: last.ns, origin: last.origin, key: last.key, keyText: last.keyText };
  const deletion =
    last.op === "delete" && shape.keepDeleted ? { [shape.keepDeleted]: new Date(last.origin.time) } : undefined;
  const [net] = fold(deletion ? run.slice(0, -1) : run);
  if (deletion && !net?.base?.after)
    return { ...bare, op: "update", patch: Buffer.from(serialize({ $v: 1, $set: deletion })) };
  if (!net?.base) {
    misfits.push({ change: run[0] as RecordChange, count: run.length, reason: "partial" });
    return undefined;
  }
  const document = netDocument(net, undefined, overlap, misfits);
  const record = document && (await shapedDocument(last, document, shape, reporter));
  const isNew = run[0] !== undefined && isSurelyNew(run[0]) && !overlap && !shape.keepDeleted;
  if (!record) return isNew ? undefined : { ...bare, op: "delete" };
  for (const [name, time] of Object.entries(deletion ?? {})) record.set(name, nodeOf(time));
  return { ...bare, op: isNew ? "insert" : "replace", after: toBson(record) };
}
