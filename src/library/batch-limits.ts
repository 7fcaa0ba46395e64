import type { ChunkLimits } from "../change/chunk.js";
import type { Holding } from "../change/selection.js";
import { parseAddress } from "./address.js";
import type { CheckedSync } from "./validate.js";

const USUAL_BATCH_OPS = 20_000;
/** MongoDB writes a page anew for each batch that touches it. There is memory for batches this large in one lane. */
const MIRROR_BATCH_OPS = 50_000;

/** A worker gives no `holds`. It has a batch for each partition, so they stay small. */
export function batchLimits({ batchOps, batchBytes, targets }: CheckedSync, holds?: Holding): ChunkLimits {
  const schemes = targets.map((target) => parseAddress(target).scheme);
  const isMirror = holds === "documents" && schemes.length === 1 && schemes[0]?.startsWith("mongodb");
  return { operations: batchOps ?? (isMirror ? MIRROR_BATCH_OPS : USUAL_BATCH_OPS), bytes: batchBytes };
}
