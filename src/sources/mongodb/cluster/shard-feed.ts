import type { Bookmark } from "../../../change/position.js";
import type { LogRequest } from "../../../change/source.js";
import type { Entry } from "../../../formats/oplog/entry.js";
import { AFTER_ALL, toTimestamp } from "../../../formats/oplog/timestamp.js";
import { type EntryLookup, type EntryPage, pagesInRange } from "../../oplog/feed.js";
import { OplogTail } from "../oplog.js";
import type { Shard } from "./shard.js";

export const END = toTimestamp(AFTER_ALL.position);
/** No-ops are not waited for, or shards would wake each other for ever. This many are. */
const MAX_IDLE_ENTRIES = 100;

interface Departure {
  ts: bigint;
  time: number;
}

export interface ShardLog {
  readonly name: string;
  readonly earlier: EntryLookup;
}

/** One shard's oplog, read a page ahead. */
export class ShardFeed implements ShardLog {
  readonly name: string;
  readonly earlier: OplogTail;
  /** Every entry up to here has been fetched. */
  known: bigint;
  /** For a shard that has been removed: nothing later is the cluster's. */
  leavesAt: Departure | undefined;
  private entries: Entry[] = [];
  private taken = 0;
  private endedAt: bigint | undefined;
  private readonly pages: AsyncGenerator<EntryPage>;
  private readonly leaving = new AbortController();
  private fetching: Promise<IteratorResult<EntryPage>> | undefined;

  constructor(
    readonly shard: Shard,
    readonly start: Bookmark,
    private readonly request: LogRequest,
  ) {
    this.known = toTimestamp(start.position);
    this.name = shard.name;
    this.earlier = new OplogTail(shard.oplog, start, AbortSignal.any([request.signal, this.leaving.signal]));
    this.pages = shard.connection.explainEach(pagesInRange(this.earlier, { ...request, after: start }));
  }

  get head(): Entry | undefined {
    return this.entries[this.taken];
  }

  /** How far it waits for the other shards: to its last write in hand, or to the range's end once it has got there. */
  get awaited(): bigint {
    if (this.endedAt !== undefined) return this.endedAt;
    const isFull = this.entries.length - this.taken > MAX_IDLE_ENTRIES;
    const index = this.entries.findLastIndex(({ op }) => isFull || op !== "n");
    return index < this.taken ? 0n : (this.entries[index] as Entry).ts;
  }

  /** Behind a no-op that waits for the other shards, there may be a write that is worth waking them for. */
  get wantsMore(): boolean {
    return this.known !== END && this.awaited === 0n;
  }

  take(): void {
    this.taken++;
  }

  prefetch(): Promise<IteratorResult<EntryPage>> {
    this.fetching ??= this.pages.next();
    // Its failure is seen when it is awaited.
    this.fetching.catch(() => {});
    return this.fetching;
  }

  async refill(): Promise<void> {
    const { done, value } = await this.prefetch();
    const { until, signal } = this.request;
    if (signal.aborted) return;
    this.fetching = undefined;
    this.entries = this.entries.slice(this.taken).concat(done ? [] : value.entries);
    this.taken = 0;
    this.known = done ? END : (this.entries.at(-1)?.ts ?? this.known);
    if (!done) this.prefetch();
    else if (until) this.endedAt = toTimestamp(until.position);
    if (this.leavesAt !== undefined) this.leaveAt(this.leavesAt);
  }

  /** The shard's cluster time can trail that of its removal, so a command is judged by the wall clock too. */
  leaveAt(departure: Departure): void {
    const { ts, time } = departure;
    this.leavesAt = departure;
    this.entries = this.entries.filter((entry) => entry.ts <= ts && (entry.op !== "c" || entry.time <= time));
    if (this.known >= ts) this.known = END;
  }

  close(): void {
    this.leaving.abort();
    this.pages.return(undefined).catch(() => {});
  }
}
