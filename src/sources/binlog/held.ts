import { ScratchFile } from "../../drivers/scratch-file.js";
import { Event, type Format } from "../../formats/binlog/event.js";
import { eventSize } from "../../formats/binlog/framing.js";

/** How much of the log a transaction may keep in memory while it is undecided. */
export const HELD_BYTES = 8 * 1024 * 1024;
const BLOCK_BYTES = 1024 * 1024;

interface Block {
  offset: number;
  length: number;
  format: Format;
  hasChecksum: boolean;
}

/** The events of one transaction, in order: in memory up to a budget, then in a scratch file. */
export class HeldEvents {
  count = 0;
  /** What is kept in memory. That includes events passed over, which share buffers with the held ones. */
  bytes = 0;
  private recent: Event[] = [];
  private spilled: { file: ScratchFile; blocks: Block[] } | undefined;

  constructor(private readonly scratchFolder: string) {}

  add(event: Event): void {
    this.recent.push(event);
    this.count++;
    this.pass(event);
  }

  pass(event: Event): void {
    this.bytes += event.size;
    if (this.bytes > HELD_BYTES) this.spill();
  }

  /** Lets go of the buffers that the events came in, before a long wait. */
  compact(): void {
    this.recent = this.recent.map(
      ({ bytes, format, hasChecksum }) => new Event(Buffer.from(bytes), format, hasChecksum),
    );
    this.bytes = this.recent.reduce((sum, { size }) => sum + size, 0);
  }

  spill(): void {
    let parts: Buffer[] = [];
    let length = 0;
    for (const [index, { bytes, format, hasChecksum }] of this.recent.entries()) {
      parts.push(bytes);
      length += bytes.length;
      const next = this.recent[index + 1];
      if (next?.format === format && next.hasChecksum === hasChecksum && length + next.size <= BLOCK_BYTES) continue;
      this.spilled ??= { file: new ScratchFile(this.scratchFolder), blocks: [] };
      const offset = this.spilled.file.append(parts.length === 1 ? bytes : Buffer.concat(parts, length));
      this.spilled.blocks.push({ offset, length, format, hasChecksum });
      [parts, length] = [[], 0];
    }
    this.recent = [];
    this.bytes = 0;
  }

  events(): Iterable<Event> {
    return this.spilled ? this.readBack(this.spilled.file, this.spilled.blocks) : this.recent;
  }

  private *readBack(file: ScratchFile, blocks: Block[]): Generator<Event> {
    for (const { offset, length, format, hasChecksum } of blocks) {
      const block = file.read(offset, length);
      for (let at = 0; at < length; ) {
        const event = new Event(block.subarray(at, at + eventSize(block, at)), format, hasChecksum);
        at += event.size;
        yield event;
      }
    }
    yield* this.recent;
  }

  discard(): void {
    this.spilled?.file.close();
    this.spilled = undefined;
  }
}
