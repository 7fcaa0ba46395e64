import { setImmediate as nextTurn } from "node:timers/promises";
import type { Origin } from "../change/change.js";
import { type Chunk, type ChunkLimits, isDdl } from "../change/chunk.js";

/** The longest that a batch is held back while its reader goes on adding to it. */
const GATHER_MS = 250;

/** Reads the log ahead of a target, by about one batch, and joins what has gathered into batches. */
export class BatchQueue<Item extends { op: string; origin: Origin }> {
  operations = 0;
  bytes = 0;
  /** Whether the reader was waiting for room when the last batch was taken. */
  wasFull = false;
  private readonly chunks: Chunk<Item>[] = [];
  private outcome: { error?: unknown } | undefined;
  private isClosed = false;
  private wakeReader = (): void => {};
  private wakeTaker = (): void => {};

  constructor(
    source: AsyncIterable<Chunk<Item>>,
    private readonly limits: ChunkLimits,
  ) {
    void this.fill(source);
  }

  private async fill(source: AsyncIterable<Chunk<Item>>): Promise<void> {
    try {
      for await (const chunk of source) {
        this.push(chunk);
        while (!this.isClosed && this.isFull) {
          await new Promise<void>((resolve) => {
            this.wakeReader = resolve;
          });
        }
        if (this.isClosed) break;
      }
      this.outcome = {};
    } catch (error) {
      this.outcome = { error };
    }
    this.wakeTaker();
  }

  private get isFull(): boolean {
    return this.operations >= this.limits.operations || this.bytes >= this.limits.bytes;
  }

  private push(chunk: Chunk<Item>): void {
    const last = this.chunks.at(-1);
    if (last && this.canJoin(last, chunk)) {
      for (const change of chunk.changes) last.changes.push(change);
      Object.assign(last, { bytes: last.bytes + chunk.bytes, bookmark: chunk.bookmark, time: chunk.time });
      for (const entry of chunk.history ?? []) last.history = (last.history ?? new Map()).set(...entry);
    } else this.chunks.push(chunk);
    this.operations += chunk.changes.length;
    this.bytes += chunk.bytes;
    this.wakeTaker();
  }

  /** A batch that could end on a commit is not drawn out into the next transaction. */
  private canJoin(first: Chunk<Item>, second: Chunk<Item>): boolean {
    if (isDdl(first) || isDdl(second) || !second.bookmark) return false;
    const next = second.changes[0]?.origin;
    if (next && first.bookmark && this.limits.startsChunk?.(next, first.changes[0]?.origin)) return false;
    const operations = first.changes.length + second.changes.length;
    return (
      second.changes.length === 0 ||
      (operations <= this.limits.operations && first.bytes + second.bytes <= this.limits.bytes)
    );
  }

  /** Whether the log has ended and all of it is taken. */
  get isDrained(): boolean {
    return this.chunks.length === 0 && this.outcome !== undefined && !("error" in this.outcome);
  }

  /** The next batch, or nothing if none comes in time. The reader's error is thrown once all before it is taken. */
  async take(waitMs: number): Promise<Chunk<Item> | undefined> {
    if (this.chunks.length === 0 && !this.outcome) {
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, waitMs);
        this.wakeTaker = () => {
          clearTimeout(timer);
          resolve();
        };
      });
    }
    await this.gather();
    this.wasFull = this.isFull;
    const batch = this.chunks.shift();
    if (!batch && this.outcome && "error" in this.outcome) throw this.outcome.error;
    this.operations -= batch?.changes.length ?? 0;
    this.bytes -= batch?.bytes ?? 0;
    this.wakeReader();
    return batch;
  }

  /** Takes in what has arrived already. A target that never waits, as SQLite, gives the reader no other turn. */
  private async gather(): Promise<void> {
    const deadline = performance.now() + GATHER_MS;
    for (let seen = 0; this.chunks.length === 1 && this.operations > seen && performance.now() < deadline; ) {
      seen = this.operations;
      await nextTurn();
    }
  }

  close(): void {
    this.isClosed = true;
    this.wakeReader();
  }
}

/** Leaves out the first changes of a stream: the part of a transaction that was delivered before a restart. */
export async function* withoutFirst<Item>(
  count: number,
  chunks: AsyncIterable<Chunk<Item>>,
): AsyncGenerator<Chunk<Item>> {
  let toSkip = count;
  for await (const chunk of chunks) {
    toSkip -= chunk.changes.splice(0, toSkip).length;
    if (chunk.changes.length > 0 || chunk.bookmark) yield chunk;
  }
}
