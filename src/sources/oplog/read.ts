import type { Change, Origin } from "../../change/change.js";
import { type Chunk, ChunkBuilder } from "../../change/chunk.js";
import type { SourceContext } from "../../change/context.js";
import type { LogRequest, RawEntry } from "../../change/source.js";
import { counted } from "../../change/units.js";
import { JsonWriter } from "../../formats/bson/json.js";
import { changesOf, operationsOf } from "../../formats/oplog/decode.js";
import type { Entry, Operation } from "../../formats/oplog/entry.js";
import { roleOf, transactionId } from "../../formats/oplog/transaction.js";
import { type EntryLookup, entryFailure, type OplogFeed, pagesInRange } from "./feed.js";
import { type Chain, UndecidedTransactions } from "./undecided.js";

/** Follows a chain back to its start, which is why a checkpoint need not remember open transactions. */
export async function completeChain(
  chain: Chain,
  commit: Entry,
  feed: EntryLookup,
  { purpose }: LogRequest,
  { reporter }: SourceContext,
): Promise<void> {
  while (chain.missing !== 0n) {
    const earlier = await feed.lookUp(chain.missing);
    if (earlier && roleOf(earlier) !== "undecided") return;
    if (earlier) chain.prepend(earlier);
    else if (purpose === "apply") throw feed.headMissing(commit);
    else return reporter.warn(`${feed.headMissing(commit).message} Only the rest is shown.`);
  }
}

/** Turns entries into chunks of committed changes. A transaction takes the position of the entry that commits it. */
class ChangeReader {
  private readonly chunks: ChunkBuilder;
  private readonly undecided: UndecidedTransactions;
  private readonly wanted: (ns: string) => boolean;

  constructor(
    private readonly feed: OplogFeed,
    private readonly request: LogRequest,
    private readonly context: SourceContext,
  ) {
    this.chunks = new ChunkBuilder(request.limits);
    this.undecided = new UndecidedTransactions(context.scratchFolder);
    this.wanted = (ns) => request.selection.has(ns);
  }

  async *read(): AsyncGenerator<Chunk> {
    const { chunks } = this;
    let current: Entry | undefined;
    let isFirstPage = true;
    try {
      for await (const { entries, earlier } of pagesInRange(this.feed, this.request)) {
        if (isFirstPage) yield { changes: [], bytes: 0, bookmark: this.request.after };
        isFirstPage = false;
        for (const [index, entry] of entries.entries()) {
          current = entry;
          if (index < earlier) this.notice(entry);
          else {
            if (entry.op === "c") yield* this.command(entry);
            else this.add(entry, entry);
            chunks.commit(entry);
            if (chunks.ready.length > 0) yield* chunks.ready.splice(0);
          }
        }
        chunks.flush();
        yield* chunks.ready.splice(0);
      }
      if (this.undecided.count > 0) {
        const open = counted(this.undecided.count, "transaction");
        this.context.reporter.warn(`Left out ${open} that had not committed where reading ended.`);
      }
    } catch (error) {
      chunks.flush();
      yield* chunks.ready.splice(0);
      throw entryFailure(error, { file: current?.file, position: current?.position ?? "" });
    } finally {
      this.undecided.discard();
    }
  }

  private add(operation: Operation, origin: Origin): void {
    const changes = changesOf(operation, origin, this.wanted);
    if (changes.length === 0) this.chunks.pass(operation.size);
    for (const change of changes) this.chunks.add(change, operation.size);
  }

  /** Keeps track of transactions in the part of the log that is not asked for. */
  private notice(entry: Entry): void {
    const role = roleOf(entry);
    if (role === "undecided") this.undecided.hold(entry);
    else if (role !== "alone") this.undecided.take(entry).discard();
  }

  private async *command(entry: Entry): AsyncGenerator<Chunk> {
    const role = roleOf(entry);
    if (role === "undecided" || role === "abort") {
      this.notice(entry);
      this.chunks.pass(entry.size);
      return;
    }
    const id = transactionId(entry);
    const [transaction, retryId] = role === "alone" ? [undefined, id] : [id, undefined];
    const origin: Origin = { position: entry.position, time: entry.time, transaction, retryId };
    if (role !== "alone") {
      const chain = this.undecided.take(entry);
      try {
        await completeChain(chain, entry, this.feed, this.request, this.context);
        for (const part of chain.entries()) yield* this.unpack(part, origin);
      } finally {
        chain.discard();
      }
    }
    if (role !== "commit") yield* this.unpack(entry, origin);
  }

  private *unpack(entry: Entry, origin: Origin): Generator<Chunk> {
    for (const operation of operationsOf(entry)) {
      this.add(operation, origin);
      if (this.chunks.ready.length > 0) yield* this.chunks.ready.splice(0);
    }
  }
}

export function readChunks(feed: OplogFeed, request: LogRequest, context: SourceContext): AsyncGenerator<Chunk> {
  return new ChangeReader(feed, request, context).read();
}

const canonicalJson = new JsonWriter(true);

function* everyChange(entry: Entry): Generator<Change> {
  const role = roleOf(entry);
  if (role === "commit" || role === "abort") return;
  try {
    for (const operation of operationsOf(entry)) yield* changesOf(operation, entry, () => true);
  } catch (error) {
    throw entryFailure(error, entry);
  }
}

export function rawEntry(entry: Entry): RawEntry {
  return {
    bookmark: () => entry.bookmark(),
    json: () => canonicalJson.document(entry.bytes),
    changes: () => everyChange(entry),
  };
}

export async function* readRawEntries(feed: OplogFeed, request: LogRequest): AsyncGenerator<RawEntry[]> {
  for await (const { entries, earlier } of pagesInRange(feed, request)) yield entries.slice(earlier).map(rawEntry);
}
