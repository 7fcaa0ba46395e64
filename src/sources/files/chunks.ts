import { type FileHandle, open } from "node:fs/promises";
import { messageOf, TailraceError } from "../../change/errors.js";

const CHUNK_BYTES = 1024 * 1024;

/** A file is read by offset, since on macOS all who open /dev/fd/N share one. */
const readNext = (file: FileHandle, size: number, offset: number | null) =>
  file.read(Buffer.allocUnsafe(size), 0, size, offset);

/** A file's bytes, up to `end`. Each chunk has memory of its own, because entries keep pointing into it. */
export async function* fileChunks(
  path: string,
  label: string,
  size = CHUNK_BYTES,
  end = Infinity,
): AsyncGenerator<Buffer, void> {
  let file: FileHandle | undefined;
  let offset = 0;
  try {
    file = await open(path);
    // A pipe's next read may never end, and closing would wait for it.
    const isRegular = (await file.stat()).isFile();
    let next: ReturnType<typeof readNext> | undefined;
    for (;;) {
      const { buffer, bytesRead } = await (next ??
        readNext(file, Math.min(size, end - offset), isRegular ? offset : null));
      if (bytesRead === 0) return;
      offset += bytesRead;
      next = isRegular ? readNext(file, Math.min(size, end - offset), offset) : undefined;
      next?.catch(() => {});
      yield buffer.subarray(0, bytesRead);
    }
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT")
      throw new TailraceError("usage", `${label} does not exist`, "Check the path.");
    throw new TailraceError(
      "usage",
      `${label} cannot be read${offset > 0 ? ` at byte ${offset}` : ""}: ${messageOf(error)}`,
      "Check that it is a file, and that this user may read it.",
    );
  } finally {
    await file?.close();
  }
}
