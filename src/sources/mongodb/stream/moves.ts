import type { RecordChange } from "../../../change/change.js";
import type { StreamEvent } from "./event.js";

/** A margin past `now` for a delete to commit in. It is needed only where the reader could not wait for that. */
const COMMIT_GAP = 15n << 32n;
const MAX_REMEMBERED = 100_000;

interface Arrival {
  /** The shard key with which it was inserted. Events with that key are of one shard, and so in order. */
  key: string;
  /** An update may have changed the key, so that another one no longer means another shard. */
  isUpdated?: boolean;
  isMixed?: boolean;
  until: bigint;
}

/**
 * A new shard key can move a document, by a delete on one shard and an insert on another. A stream gives each at its
 * own shard's commit, so the delete can come last. This tells such deletes, by the transaction's earlier inserts.
 */
export class Moves {
  private readonly arrivals = new Map<string, Arrival>();
  /** Up to here, a transaction may have inserts that were never seen or have been forgotten. */
  private blindUntil: bigint;

  /** `now` is the source's time, at which every shard answered. */
  constructor(private now: bigint) {
    this.blindUntil = now + COMMIT_GAP;
  }

  isBlindAt(ts: bigint): boolean {
    return ts <= this.blindUntil;
  }

  /** Comes before events that were fetched at `now`, and after those up to `passed`. */
  advance(now: bigint, passed: bigint): void {
    this.now = now;
    for (const [name, { until }] of this.arrivals) {
      if (until > passed && this.arrivals.size <= MAX_REMEMBERED) return;
      if (until > this.blindUntil) this.blindUntil = until;
      this.arrivals.delete(name);
    }
  }

  caveatOf(event: StreamEvent, { op, keyText }: RecordChange, transaction: string): RecordChange["caveat"] {
    const name = `${transaction} ${event.collectionId} ${keyText}`;
    const key = event.documentKey.toString("latin1");
    const arrival = this.arrivals.get(name);
    if (!arrival) {
      if (op === "insert") this.arrivals.set(name, { key, until: this.now + COMMIT_GAP });
      return op === "delete" && event.hasShardKey && this.isBlindAt(event.ts) ? "doubtful" : undefined;
    }
    if (arrival.isMixed) return "doubtful";
    if (arrival.key === key) {
      arrival.isUpdated ||= op === "update" || op === "replace";
      return undefined;
    }
    if (op === "delete" && !arrival.isUpdated) return "superseded";
    arrival.isMixed = true;
    return "doubtful";
  }
}
