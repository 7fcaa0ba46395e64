import { TextBuffer } from "../../formats/bson/text-buffer.js";
import type { Operation } from "./engine.js";

/** Operations, each with its part of a bulk request. The parts are bytes, which the collector need not move. */
export class BulkRequest {
  readonly operations: Operation[] = [];
  private readonly ends: number[] = [];
  private readonly out: TextBuffer;

  constructor(likelySize = 0) {
    this.out = new TextBuffer(likelySize + 4096);
  }

  add(operation: Operation, part: string | Buffer): void {
    if (typeof part === "string") this.out.text(part);
    else this.out.append(part);
    this.operations.push(operation);
    this.ends.push(this.out.size);
  }

  get size(): number {
    return this.out.size;
  }

  /** Laid end to end. */
  get parts(): Buffer {
    return this.out.written;
  }

  only(isKept: (index: number) => boolean): BulkRequest {
    const { parts, ends } = this;
    const kept = new BulkRequest();
    for (const [index, operation] of this.operations.entries())
      if (isKept(index)) kept.add(operation, parts.subarray(ends[index - 1] ?? 0, ends[index]));
    return kept;
  }
}
