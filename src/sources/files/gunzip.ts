import { createGunzip } from "node:zlib";
import { TailraceError } from "../../change/errors.js";
import type { ByteStream } from "./byte-stream.js";

/** Deflate expands at most about a thousand times, so this bounds what one step holds in memory. */
const STEP_BYTES = 16 * 1024;

/**
 * Unpacks every member of a gzip stream. It feeds zlib a step at a time, because a piped stream throws away the
 * output that it still holds when it fails.
 */
export async function* gunzip(input: ByteStream, label: string): AsyncGenerator<Buffer, void> {
  const zlib = createGunzip();
  const output: Buffer[] = [];
  let failure: NodeJS.ErrnoException | undefined;
  let wake = (): void => {};
  zlib.on("data", (chunk: Buffer) => output.push(chunk));
  zlib.on("error", (error) => {
    failure = error;
  });
  zlib.on("close", () => wake());

  /** Resolves when zlib has worked through the bytes or, given none, has closed. */
  const feed = (bytes?: Buffer): Promise<void> =>
    new Promise((resolve) => {
      wake = resolve;
      if (zlib.closed) resolve();
      else if (bytes) zlib.write(bytes, () => resolve());
      else zlib.end();
    });
  const damaged = (problem: string, offset: number): TailraceError =>
    new TailraceError("usage", `${label} at byte ${offset}: ${problem}`, "Copy or dump the file again.");

  try {
    let isPadding = false;
    while (!failure && (await input.fill(1))) {
      const step = input.take(STEP_BYTES);
      if (!isPadding) await feed(step);
      if (output.length > 0) yield Buffer.concat(output.splice(0));
      // zlib takes a zero after a member for the start of padding, and would ignore whatever follows it.
      const unused = input.offset - zlib.bytesWritten;
      isPadding = !failure && unused > 0;
      if (isPadding && step.subarray(-unused).some((byte) => byte !== 0))
        throw damaged("the gzip data is corrupt (other bytes follow its end)", zlib.bytesWritten);
    }
    if (!failure && input.fault) throw input.fault;
    await feed();
    yield* output;
    if (failure?.code === "Z_BUF_ERROR") throw damaged("the gzip data is truncated", input.offset);
    if (failure) throw damaged(`the gzip data is corrupt here or soon after (${failure.message})`, zlib.bytesWritten);
  } finally {
    zlib.destroy();
  }
}
