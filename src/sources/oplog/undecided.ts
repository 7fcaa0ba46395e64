import { ScratchFile } from "../../drivers/scratch-file.js";
import { Entry } from "../../formats/oplog/entry.js";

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

/** Transactions that have begun in the log and not ended. Each entry names the one before it, which links them. */
export class UndecidedTransactions {
  private readonly byLastEntry = new Map<bigint, Chain>();
  private readonly budget: Budget;

  constructor(scratchFolder: string) {
    this.budget = { bytes: MEMORY_BYTES, folder: scratchFolder };
  }

  get count(): number {
    return this.byLastEntry.size;
  }

  hold(entry: Entry): void {
    const chain = this.take(entry);
    this.byLastEntry.set(entry.ts, chain);
    chain.append(entry);
  }

  /** The chain that leads to this entry. The caller discards it. */
  take(entry: Entry): Chain {
    const { previous } = entry;
    const chain = this.byLastEntry.get(previous) ?? new Chain(this.budget, previous);
    this.byLastEntry.delete(previous);
    return chain;
  }

  discard(): void {
    for (const chain of this.byLastEntry.values()) chain.discard();
    this.byLastEntry.clear();
  }
}
