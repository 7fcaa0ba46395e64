/** Chunks with a look-ahead. A failure to read is held back, so that the bytes before it can still be used. */
export class ByteStream {
  /** What has been read and not yet taken. */
  ahead: Buffer = Buffer.alloc(0);
  /** How much has been taken. */
  offset = 0;
  /** Why the chunks ended early, if they did. */
  fault: unknown;

  constructor(private readonly chunks: AsyncIterator<Buffer>) {}

  /** Reads until `count` bytes are ahead, and tells whether there were that many. */
  async fill(count: number): Promise<boolean> {
    if (this.ahead.length >= count) return true;
    const parts = this.ahead.length > 0 ? [this.ahead] : [];
    let length = this.ahead.length;
    try {
      while (length < count) {
        const next = await this.chunks.next();
        if (next.done) break;
        parts.push(next.value);
        length += next.value.length;
      }
    } catch (error) {
      this.fault = error;
    }
    this.ahead = parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts, length);
    return length >= count;
  }

  take(most = this.ahead.length): Buffer {
    const taken = this.ahead.subarray(0, most);
    this.ahead = this.ahead.subarray(taken.length);
    this.offset += taken.length;
    return taken;
  }
}
