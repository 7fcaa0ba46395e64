import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileFailure } from "./disk.js";

/** A file that is unlinked as soon as it is open, so that not even SIGKILL leaves it behind. */
export class ScratchFile {
  readonly descriptor: number;
  size = 0;

  constructor(private readonly folder: string) {
    const path = join(folder, `tailrace-${randomUUID()}.tmp`);
    try {
      this.descriptor = openSync(path, "ax+", 0o600);
      unlinkSync(path);
    } catch (error) {
      throw fileFailure(error, `a temporary file in ${folder}`);
    }
  }

  /** Returns the offset at which the bytes now are. */
  append(bytes: Buffer): number {
    try {
      writeFileSync(this.descriptor, bytes);
    } catch (error) {
      throw fileFailure(error, `a temporary file in ${this.folder}`);
    }
    this.size += bytes.length;
    return this.size - bytes.length;
  }

  read(offset: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafe(length);
    if (readSync(this.descriptor, bytes, 0, length, offset) !== length) throw new Error("a scratch file was cut short");
    return bytes;
  }

  close(): void {
    closeSync(this.descriptor);
  }
}
