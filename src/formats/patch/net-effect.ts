import { type RecordChange, siteOf } from "../../change/change.js";
import { TailraceError } from "../../change/errors.js";
import type { NetChange } from "../../change/fold.js";
import type { Misfit } from "../../change/target.js";
import { applyPatch } from "./apply.js";
import { asOnePatch } from "./set-fields.js";

function applyUpdate(document: Buffer, update: RecordChange, overlap: boolean): Buffer | undefined {
  try {
    return applyPatch(document, update.patch as Buffer, overlap);
  } catch (error) {
    throw error instanceof TailraceError ? error.at(siteOf(update)) : error;
  }
}

/**
 * The document that a net change leaves, if any. `stored` is what the target holds; it matters only without a base.
 * Updates that do not fit are left out, and added to `misfits`.
 */
export function netDocument(
  net: NetChange,
  stored: Buffer | undefined,
  overlap: boolean,
  misfits: Misfit[],
): Buffer | undefined {
  let document = net.base ? net.base.after : stored;
  if (!document) {
    const [change] = net.updates;
    if (change) misfits.push({ change, count: net.updates.length, reason: "missing" });
    return undefined;
  }
  if (net.updates.length === 0) return document;
  // A counter may have thousands of updates, and each would copy its whole document.
  const joined = net.updates.length > 1 && asOnePatch(net.updates.map(({ patch }) => patch as Buffer));
  if (joined) return applyPatch(document, joined);
  const left: RecordChange[] = [];
  for (const update of net.updates) {
    const patched = applyUpdate(document, update, overlap);
    if (patched) document = patched;
    else left.push(update);
  }
  if (left[0]) misfits.push({ change: left[0], count: left.length, reason: "mismatch" });
  return document;
}

/** Whether updates that needed a stored record were folded away by a later replace or delete. */
export function hasOverwrittenUpdates(net: NetChange): boolean {
  return net.base !== undefined && net.leadingUpdates > 0;
}

export function overwrittenMisfit(net: NetChange): Misfit {
  return { change: net.first, count: net.leadingUpdates, reason: "missing" };
}
