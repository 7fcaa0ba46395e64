import { ScratchFile } from "../../drivers/scratch-file.js";
import { Entry } from "../../formats/oplog/entry.js";
import { transactionId } from "../../formats/oplog/transaction.js";

const MEMORY_BYTES = 8 * 1024 * 1024;

interface Budget {
  bytes: number;
  readonly folder: string;
}

/** The entries of one transaction that is not yet committed. Past a shared budget they are kept on disk. */
export class Chain {
  private readonly parts: (() => Buffer)[] = [];
  private file: ScratchFile | undefined;
  private memoryBytes = 0;

  /** `missing` is the timestamp of the last entry that came before reading began, or 0 if the chain is whole. */
  constructor(
    private readonly budget: Budget,
    public missing: bigint,
  ) {}

  private keep({ bytes }: Entry): () => Buffer {
    const { length } = bytes;
    if (length <= this.budget.bytes) {
      this.budget.bytes -= length;
      this.memoryBytes += length;
      // A copy, so that the page around it can be freed.
      return constant(Buffer.from(bytes));
    }
    this.file ??= new ScratchFile(this.budget.folder);
    return reader(this.file, this.file.append(bytes), length);
  }

  append(entry: Entry): void {
    this.parts.push(this.keep(entry));
  }

  prepend(entry: Entry): void {
    this.parts.unshift(this.keep(entry));
    this.missing = entry.previous;
  }

  *entries(): Generator<Entry> {
    for (const read of this.parts) yield new Entry(read());
  }

  discard(): void {
    this.budget.bytes += this.memoryBytes;
    this.file?.close();
  }
}

// These closures are made out here so that they cannot capture the entry.
const constant = (bytes: Buffer) => (): Buffer => bytes;
const reader = (file: ScratchFile, offset: number, length: number) => (): Buffer => file.read(offset, length);

/** Transactions that have begun in the log and not ended. Without a session, an entry's link to the one before it ties them. */
export class UndecidedTransactions {
  private readonly chains = new Map<string | bigint, Chain>();
  private readonly budget: Budget;

  constructor(scratchFolder: string) {
    this.budget = { bytes: MEMORY_BYTES, folder: scratchFolder };
  }

  get count(): number {
    return this.chains.size;
  }

  hold(entry: Entry): void {
    const chain = this.take(entry);
    this.chains.set(transactionId(entry) ?? entry.ts, chain);
    chain.append(entry);
  }

  /** The chain that leads to this entry. The caller discards it. */
  take(entry: Entry): Chain {
    return this.takePrepared(transactionId(entry) ?? entry.previous, entry.previous);
  }

  /** The chain of one transaction, whose last entry is at `last`. */
  takePrepared(key: string | bigint, last: bigint): Chain {
    const chain = this.chains.get(key) ?? new Chain(this.budget, last);
    this.chains.delete(key);
    return chain;
  }

  discard(): void {
    for (const chain of this.chains.values()) chain.discard();
    this.chains.clear();
  }
}
