import { find } from "../bson/scan.js";
import type { Entry } from "./entry.js";

/**
 * An entry's part in a transaction.
 *
 * - `alone`: it is whole by itself.
 * - `undecided`: it holds writes that a later entry commits or aborts.
 * - `last`: it holds the last writes of a chain, and commits them all.
 */
export type Role = "alone" | "undecided" | "last" | "commit" | "abort";

export function roleOf(entry: Entry): Role {
  if (entry.op !== "c") return "alone";
  if (entry.argument("commitTransaction")) return "commit";
  if (entry.argument("abortTransaction")) return "abort";
  if (!entry.argument("applyOps")) return "alone";
  if (entry.argument("partialTxn")?.number() || entry.argument("prepare")?.number()) return "undecided";
  return isBatchedWrite(entry) ? "alone" : "last";
}

/** The entries of a large `insertMany` are chained too, but each commits by itself. */
function isBatchedWrite(entry: Entry): boolean {
  return entry.field("multiOpType")?.number() === 1 && !entry.argument("count");
}

/** `SESSION:NUMBER` for an entry of a transaction, or of a retryable write. */
export function transactionId(entry: Pick<Entry, "bytes">): string | undefined {
  const session = find(entry.bytes, "lsid", "id")?.binary();
  const number = find(entry.bytes, "txnNumber")?.number();
  if (!session || number === undefined) return undefined;
  // A transaction that the server starts for a client has a session of its own under the client's.
  const child = find(entry.bytes, "lsid", "txnUUID")?.binary();
  return `${session.toString("hex")}${child ? `-${child.toString("hex")}` : ""}:${number}`;
}
