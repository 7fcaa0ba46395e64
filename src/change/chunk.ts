import type { Change, Origin } from "./change.js";
import type { Bookmark } from "./position.js";

/**
 * A piece of the log. It either ends on a commit and has a bookmark, or lies wholly inside one transaction.
 * A DDL change has a chunk to itself.
 */
export interface Chunk<Item = Change> {
  changes: Item[];
  /** How much of the log the changes keep in memory. */
  bytes: number;
  bookmark?: Bookmark | undefined;
  /** When the source committed the last of it, in milliseconds since 1970. */
  time?: number | undefined;
  /** With a bookmark: what to store beside it, of the source's schema history. `null` removes an entry. */
  history?: Map<string, string | null> | undefined;
}

export interface ChunkLimits {
  operations: number;
  bytes: number;
  /** Whether a transaction is to begin a chunk, rather than join the one that began with `first`. */
  startsChunk?: ((next: Origin, first: Origin | undefined) => boolean) | undefined;
}

/** The end of a transaction. Few become bookmarks, so one is made only on demand. */
export interface Commit {
  readonly time: number;
  bookmark(): Bookmark;
}

export function isDdl(chunk: Chunk<{ op: string }>): boolean {
  return chunk.changes[0]?.op === "ddl";
}

/** A transaction that is in parts anyway goes on in smaller ones. Several are in memory at once, and their garbage. */
const LATER_PART_SHARE = 1 / 4;

/** Cuts a stream of changes and commits into chunks. */
export class ChunkBuilder<Item extends { op: string; origin: Origin } = Change> {
  /** Finished chunks, for the caller to take. */
  readonly ready: Chunk<Item>[] = [];
  private changes: Item[] = [];
  private bytes = 0;
  private lastCommit: Commit | undefined;
  private committedCount = 0;
  private committedBytes = 0;
  private share = 1;

  constructor(private readonly limits: ChunkLimits) {}

  add(change: Item, bytes: number): void {
    const isBarrier = change.op === "ddl" || this.changes[0]?.op === "ddl";
    if (isBarrier || this.isFull || this.startsChunk(change)) this.flush();
    if ((isBarrier || this.isFull) && this.changes.length > 0) {
      if (this.bytes >= this.limits.bytes) this.share = LATER_PART_SHARE;
      this.ready.push({ changes: this.changes, bytes: this.bytes });
      this.changes = [];
      this.bytes = 0;
    }
    this.changes.push(change);
    this.bytes += bytes;
  }

  /** Counts bytes that were passed over. They share a buffer with the changes around them, which keep it alive. */
  pass(bytes: number): void {
    this.bytes += bytes;
  }

  commit(commit: Commit): void {
    this.lastCommit = commit;
    this.share = 1;
    this.committedCount = this.changes.length;
    this.committedBytes = this.bytes;
    if (this.changes[0]?.op === "ddl") this.flush();
  }

  /** Finishes a chunk of all that is committed. */
  flush(): void {
    if (!this.lastCommit) return;
    const open = this.changes.splice(this.committedCount);
    const bytes = this.changes.length > 0 ? this.committedBytes : 0;
    this.ready.push({ changes: this.changes, bytes, bookmark: this.lastCommit.bookmark(), time: this.lastCommit.time });
    this.changes = open;
    this.bytes -= this.committedBytes;
    this.lastCommit = undefined;
  }

  private startsChunk({ origin }: Item): boolean {
    return this.lastCommit !== undefined && Boolean(this.limits.startsChunk?.(origin, this.changes[0]?.origin));
  }

  private get isFull(): boolean {
    return this.changes.length >= this.limits.operations || this.bytes >= this.limits.bytes * this.share;
  }
}
