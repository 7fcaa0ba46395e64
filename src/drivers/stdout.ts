import { fdatasyncSync, fstatSync, writeFileSync } from "node:fs";
import { fileFailure } from "./disk.js";

/** The reader of standard output has gone, as `head` does. It ends a command quietly. */
export class OutputClosed extends Error {}

const STDOUT = 1;

function ifFile(work: () => void): boolean {
  try {
    if (!fstatSync(STDOUT).isFile()) return false;
    work();
    return true;
  } catch (error) {
    throw fileFailure(error, "standard output");
  }
}

/** Where standard output is a file, what has been written to it will outlast a power cut. */
export function syncOutput(): void {
  ifFile(() => fdatasyncSync(STDOUT));
}

/** Resolves once the text has left this process. */
export async function writeOutput(text: string | Uint8Array): Promise<void> {
  // To a file, Node's stream takes a write for done if the disk had room for only a part.
  if (ifFile(() => writeFileSync(STDOUT, text))) return;
  // The callback hears of a failure. Without a listener too, the stream would throw it.
  if (process.stdout.listenerCount("error") === 0) process.stdout.on("error", () => {});
  return new Promise((resolve, reject) => {
    process.stdout.write(text, (error) => {
      if (!error) resolve();
      else
        reject(
          (error as NodeJS.ErrnoException).code === "EPIPE"
            ? new OutputClosed()
            : fileFailure(error, "standard output"),
        );
    });
  });
}
