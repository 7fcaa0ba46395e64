import { ScratchFile } from "../../drivers/scratch-file.js";

const MEMORY_BYTES = 1024 * 1024;

/** A change has no end of life that its source could see, so the file goes when nothing refers to it. */
const abandoned = new FinalizationRegistry<ScratchFile>((file) => file.close());

/** The file of a `LOAD DATA`, from the blocks that the log holds. */
export class LoadFile {
  /** How much of it is in memory. */
  bytes = 0;
  private readonly head: Buffer[] = [];
  private rest: ScratchFile | undefined;

  constructor(private readonly scratchFolder: string) {}

  append(block: Buffer): void {
    if (this.bytes < MEMORY_BYTES) {
      this.head.push(block);
      this.bytes += block.length;
      return;
    }
    if (!this.rest) {
      this.rest = new ScratchFile(this.scratchFolder);
      abandoned.register(this, this.rest);
    }
    this.rest.append(block);
  }

  *blocks(): Generator<Buffer> {
    yield* this.head;
    for (let at = 0; this.rest && at < this.rest.size; at += MEMORY_BYTES)
      yield this.rest.read(at, Math.min(MEMORY_BYTES, this.rest.size - at));
  }
}
