import { randomUUID } from "node:crypto";
import { appendFileSync, closeSync, openSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { fileFailure } from "../../drivers/disk.js";
import { writeOutput } from "../../drivers/stdout.js";
import { EventType } from "../../formats/binlog/event.js";
import { BINLOG_MAGIC } from "../../formats/binlog/framing.js";
import type { ScriptHost } from "../../formats/mysqlbinlog/options.js";
import { printable } from "../terminal.js";
import { flagError } from "./flags.js";
import type { Batch } from "./inputs.js";

export interface Output {
  write(bytes: Buffer): Promise<void> | void;
  close(): void;
}

function onFile<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw fileFailure(error, path);
  }
}

function fileOutput(path: string): Output {
  const descriptor = onFile(path, () => openSync(path, "w", 0o640));
  return { write: (bytes) => onFile(path, () => writeFileSync(descriptor, bytes)), close: () => closeSync(descriptor) };
}

function identityOf(path: string): string | undefined {
  const found = onFile(path, () => statSync(path, { throwIfNoEntry: false }));
  return found && `${found.dev}:${found.ino}`;
}

/** Standard output, or the file at `path`, which must not be one of the `inputs`. */
export function scriptOutput(path: string | undefined, inputs: string[]): Output {
  if (path === undefined) {
    const forScreen = (bytes: Buffer) => bytes.toString().replace(/[^\t\n]+/g, printable);
    return { write: (bytes) => writeOutput(process.stdout.isTTY ? forScreen(bytes) : bytes), close: () => {} };
  }
  const identity = identityOf(path);
  if (identity && inputs.some((input) => identityOf(input) === identity))
    throw flagError(`--result-file would overwrite the binlog ${path}.`, "Give another path.");
  return fileOutput(path);
}

/** The files of `LOAD DATA` outlive the command, since the client reads them when it runs the script. */
export function loadFiles(folder: string): Pick<ScriptHost, "keep" | "discard"> {
  return {
    keep(block, path = resolve(folder, `SQL_LOAD-${randomUUID()}`)) {
      onFile(path, () => appendFileSync(path, block, { mode: 0o600 }));
      return path;
    },
    discard: (path) => onFile(path, () => rmSync(path, { force: true })),
  };
}

/** Writes a server's logs under their own names, after `prefix`. */
export async function copyLogs(batches: AsyncIterable<Batch>, prefix: string): Promise<void> {
  let output: Output | undefined;
  const parts: Buffer[] = [];
  const flush = () => output?.write(Buffer.concat(parts.splice(0)));
  try {
    for await (const { events } of batches) {
      for (const { event, file, start, end } of events) {
        if (event.type === EventType.formatDescription) {
          flush();
          const next = fileOutput(prefix + basename(file));
          output?.close();
          output = next;
          parts.push(BINLOG_MAGIC, event.bytes);
        } else if (end > start) parts.push(event.bytes);
      }
      flush();
    }
  } finally {
    output?.close();
  }
}
