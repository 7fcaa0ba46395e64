/** Large binlog files are decoded by several threads. Each follows all the DDL, and shows only its own blocks. */
import { on } from "node:events";
import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { Notice, Reporter } from "../change/context.js";
import { writeOutput } from "../drivers/stdout.js";
import type { CheckedRead } from "../library/validate.js";
import type { Deal } from "../sources/files/binlog/shares.js";

/** With less input, starting the threads costs what they save. */
const LEAST_BYTES = 256 * 1024 * 1024;
/** More would take more memory than a pipeline does. */
const USUAL_THREADS = 3;
const SMALL_HEAP = { maxYoungGenerationSizeMb: 12 };
const WORKER = new URL("../joined/log-worker.js", import.meta.url);

export interface Task {
  options: CheckedRead;
  isJson: boolean;
  deal: Deal;
  reader: number;
  /** Counts the pieces that have been taken, so that a thread waits for slow output. */
  taken: Int32Array;
}

/** Whole lines of one block. A thread's last piece has the block `Infinity`. */
export interface Piece {
  block: number;
  lines: Uint8Array;
}

class Thread {
  private readonly worker: Worker;
  private readonly messages: AsyncIterator<[Piece | Notice]>;

  constructor(
    private readonly task: Task,
    private readonly reporter: Reporter,
    signal: AbortSignal | undefined,
  ) {
    this.worker = new Worker(WORKER, { workerData: task, resourceLimits: SMALL_HEAP });
    this.messages = on(this.worker, "message", { signal }) as typeof this.messages;
    // After a first failure, no one is listening for another.
    this.worker.on("error", () => {});
  }

  /** Nothing after a failure, or a request to stop. */
  async next(): Promise<Piece | undefined> {
    for (;;) {
      const [message] = (await this.messages.next().catch(() => undefined))?.value ?? [];
      if (!message || "block" in message) {
        Atomics.add(this.task.taken, 0, 1);
        Atomics.notify(this.task.taken, 0);
        return message;
      }
      this.reporter[message.level === "warning" ? "warn" : "info"](message.message);
    }
  }

  close(): Promise<unknown> {
    return this.worker.terminate();
  }
}

async function merge(threads: Thread[]): Promise<number | "all"> {
  const heads = await Promise.all(threads.map((thread) => thread.next()));
  let printed = 0;
  while (heads.every((head) => head !== undefined)) {
    const first = heads.reduce((least, head) => (head.block < least.block ? head : least));
    if (first.block === Infinity) return "all";
    await writeOutput(first.lines);
    printed += first.lines.length;
    const place = heads.indexOf(first);
    (heads as (Piece | undefined)[])[place] = await threads[place]?.next();
  }
  return printed;
}

/** Each of these makes what is shown, or said, depend on transactions that a thread passes over. */
function isWholeLog({ from, until, follow, include, schema, source }: CheckedRead): boolean {
  return !(from || until || follow || schema || include.length > 0 || source.includes("-"));
}

/**
 * Gives how many bytes it printed, unless that was all. The caller then reads the log by itself and prints the rest,
 * so a fault in the files is met, and told, just as it is without threads.
 */
export async function printInThreads(
  options: CheckedRead,
  asked: number | undefined,
  isJson: boolean,
  reporter: Reporter,
): Promise<number | "all"> {
  const count = asked ?? Math.min(USUAL_THREADS, availableParallelism());
  if (count < 2 || process.stdout.isTTY || !isWholeLog(options) || !options.source.every(existsSync)) return 0;
  const { dealOut } = await import("../sources/files/binlog/shares.js");
  const deal = await dealOut(options.source, count, asked ? 1 : LEAST_BYTES).catch(() => undefined);
  if (!deal) return 0;
  const { signal, onNotice, ...plain } = options;
  const task = { options: { ...plain, source: deal.files.map(({ path }) => path) }, isJson, deal };
  const threads = Array.from({ length: count }, (_, reader) => {
    return new Thread({ ...task, reader, taken: new Int32Array(new SharedArrayBuffer(4)) }, reporter, signal);
  });
  try {
    return await merge(threads);
  } finally {
    await Promise.all(threads.map((thread) => thread.close()));
  }
}
