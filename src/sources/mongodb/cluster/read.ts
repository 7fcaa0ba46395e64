import type { Origin } from "../../../change/change.js";
import { type Chunk, ChunkBuilder } from "../../../change/chunk.js";
import type { SourceContext } from "../../../change/context.js";
import type { LogRequest, RawEntry } from "../../../change/source.js";
import { operationsOf } from "../../../formats/oplog/decode.js";
import type { Entry, Operation } from "../../../formats/oplog/entry.js";
import { after, toTimestamp } from "../../../formats/oplog/timestamp.js";
import { roleOf, transactionId } from "../../../formats/oplog/transaction.js";
import { entryFailure } from "../../oplog/feed.js";
import { completeChain, rawEntry } from "../../oplog/read.js";
import { type Chain, UndecidedTransactions } from "../../oplog/undecided.js";
import { ClusterChanges, isMigration } from "./changes.js";
import { interleave, type Part } from "./interleave.js";
import type { Merged } from "./merge.js";
import { type ClusterPoint, type Prepared, toBookmark, type UnderWay } from "./point.js";
import type { ShardLog } from "./shard-feed.js";

/** The shards' oplogs in the cluster's order, live or from a recording. */
export interface ShardLogs {
  readonly start: ClusterPoint;
  /** Whether the first entries may lie before the point that was asked for. They only count as under way. */
  readonly beginsEarly: boolean;
  readonly feeds: readonly ShardLog[];
  /** The first page comes once it is sure that nothing after the start is missing. */
  pages(): AsyncIterable<Merged[]>;
  preparedAt(ts: bigint, preparedBy: bigint): Promise<Record<string, Prepared>>;
}

/**
 * Turns the shards' entries into chunks of committed changes.
 *
 * Every shard of a transaction has prepared it before any commits it, and keeps its documents locked until its own
 * commit. So all of it is given at the first shard's commit, and the later ones are passed over.
 */
class ClusterReader {
  private readonly chunks: ChunkBuilder;
  private readonly changes: ClusterChanges;
  private readonly undecided = new Map<ShardLog, UndecidedTransactions>();
  private prepared: UnderWay["prepared"];
  private hasBegun: boolean;

  constructor(
    private readonly logs: ShardLogs,
    private readonly request: LogRequest,
    private readonly context: SourceContext,
  ) {
    this.chunks = new ChunkBuilder(request.limits);
    this.changes = new ClusterChanges(logs.start, request);
    this.prepared = logs.start.prepared;
    this.hasBegun = !logs.beginsEarly;
  }

  async *read(): AsyncGenerator<Chunk> {
    const { chunks, request } = this;
    const isPastStart = after(request.after);
    let current: Entry | undefined;
    let isFirstPage = true;
    try {
      for await (const page of this.logs.pages()) {
        if (isFirstPage) yield { changes: [], bytes: 0, bookmark: request.after };
        isFirstPage = false;
        for (const item of page) {
          const { entry, feed } = item;
          current = entry;
          this.hasBegun ||= isPastStart(entry);
          if (entry.op === "c") yield* this.command(entry, feed);
          else this.add(entry, entry, feed, isMigration(entry));
          if (this.hasBegun) this.commit(item);
          if (chunks.ready.length > 0) yield* chunks.ready.splice(0);
        }
        chunks.flush();
        yield* chunks.ready.splice(0);
      }
    } catch (error) {
      chunks.flush();
      yield* chunks.ready.splice(0);
      throw entryFailure(error, { position: current?.position ?? "" });
    } finally {
      for (const undecided of this.undecided.values()) undecided.discard();
    }
  }

  private commit({ entry, passed, shards }: Merged): void {
    const { prepared } = this;
    const { told, movedViews } = this.changes;
    this.chunks.commit({
      get time() {
        return entry.time;
      },
      bookmark: () => toBookmark(passed, { shards: shards(), prepared, told, movedViews }),
    });
  }

  private add(operation: Operation, origin: Origin, { name }: ShardLog, isMarked: boolean): void {
    const changes = this.changes.of(operation, origin, name, isMarked);
    if (!this.hasBegun) return;
    if (changes.length === 0) this.chunks.pass(operation.size);
    const isTorn = origin.transaction !== undefined && this.logs.start.prepared[origin.transaction]?.isTorn;
    for (const change of changes) {
      if (isTorn && change.op === "delete") change.caveat = "doubtful";
      this.chunks.add(change, operation.size);
    }
  }

  private *addAll(operations: Iterable<Operation>, origin: Origin, feed: ShardLog, isMarked = false): Generator<Chunk> {
    for (const operation of operations) {
      this.add(operation, origin, feed, isMarked || isMigration(operation));
      if (this.chunks.ready.length > 0) yield* this.chunks.ready.splice(0);
    }
  }

  private undecidedOn(feed: ShardLog): UndecidedTransactions {
    const undecided = this.undecided.get(feed) ?? new UndecidedTransactions(this.context.scratchFolder);
    this.undecided.set(feed, undecided);
    return undecided;
  }

  private note(id: string, transaction: Prepared): void {
    const { [id]: _, ...others } = this.prepared;
    this.prepared = Object.keys(transaction.parts).length > 0 ? { ...others, [id]: transaction } : others;
  }

  private async *command(entry: Entry, feed: ShardLog): AsyncGenerator<Chunk> {
    const role = roleOf(entry);
    if (role === "alone") return yield* this.addAll(operationsOf(entry), entry, feed, isMigration(entry));
    const id = transactionId(entry);
    const origin: Origin = { position: entry.position, time: entry.time, transaction: id };
    const { name } = feed;
    if (role === "undecided") {
      this.undecidedOn(feed).hold(entry);
      this.chunks.pass(entry.size);
      if (id && entry.argument("prepare"))
        this.note(id, { parts: { ...this.prepared[id]?.parts, [name]: entry.position } });
      return;
    }
    const chains = new Map<ShardLog, Chain>([[feed, this.undecidedOn(feed).take(entry)]]);
    try {
      if (id && role !== "last") {
        const known = this.prepared[id] ?? (role === "commit" ? await this.preparedLongBefore(id, entry) : undefined);
        const { [name]: _, ...parts } = known?.parts ?? {};
        this.note(id, { parts, isGiven: role === "commit" });
        if (role === "abort" || known?.isGiven) return;
        for (const other of this.logs.feeds) {
          const prepare = parts[other.name];
          if (prepare) chains.set(other, this.undecidedOn(other).takePrepared(id, toTimestamp(prepare)));
        }
      }
      if (role === "abort") return;
      for (const [{ earlier }, chain] of this.hasBegun ? chains : [])
        await completeChain(chain, entry, earlier, this.request, this.context);
      const inOrder = [...chains].sort(([a], [b]) => (a.name < b.name ? -1 : 1));
      yield* this.addAll(interleave(inOrder.map(([, chain]) => partOf(chain))), origin, feed, isMigration(entry));
      if (role === "last") yield* this.addAll(operationsOf(entry), origin, feed, isMigration(entry));
    } finally {
      for (const chain of chains.values()) chain.discard();
    }
  }

  /** For a transaction that had been undecided for minutes when reading began. */
  private async preparedLongBefore(id: string, commit: Entry): Promise<Prepared | undefined> {
    return (await this.logs.preparedAt(commit.ts - 1n, commit.previous))[id];
  }
}

function partOf(chain: Chain): Part {
  return function* () {
    for (const entry of chain.entries()) yield* operationsOf(entry);
  };
}

export function readCluster(logs: ShardLogs, request: LogRequest, context: SourceContext): AsyncGenerator<Chunk> {
  return new ClusterReader(logs, request, context).read();
}

/** Every shard's entries as they are, migrations and repeats included. */
export async function* readClusterRaw(logs: ShardLogs, request: LogRequest): AsyncGenerator<RawEntry[]> {
  const isPastStart = logs.beginsEarly ? after(request.after) : () => true;
  for await (const page of logs.pages()) {
    yield page
      .filter(({ entry }) => isPastStart(entry))
      .map(({ entry, passed, shards }) => ({
        ...rawEntry(entry),
        bookmark: () => toBookmark(passed, { ...logs.start, shards: shards() }),
      }));
  }
}
