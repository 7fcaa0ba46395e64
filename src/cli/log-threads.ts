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
  /** The weight of the pieces that are not printed yet, so that a thread waits for slow output. */
  backlog: Int32Array;
}

/** Whole lines of one block, or none. No later piece has an earlier block, and a thread's last has `Infinity`. */
export interface Piece {
  block: number;
  lines: Uint8Array;
  /** They are told only in their turn, since a fault in an earlier block would have ended the reading. */
  notices: Notice[];
  weight: number;
}

class Thread {
  private readonly worker: Worker;
  private readonly pieces: AsyncIterator<[Piece]>;

  constructor(private readonly task: Task) {
    this.worker = new Worker(WORKER, { workerData: task, resourceLimits: SMALL_HEAP });
    this.pieces = on(this.worker, "message", { close: ["exit"] }) as typeof this.pieces;
    // After a first failure, no one is listening for another.
    this.worker.on("error", () => {});
  }

  /** Nothing after a failure. */
  async next(printed?: Piece): Promise<Piece | undefined> {
    Atomics.sub(this.task.backlog, 0, printed?.weight ?? 0);
    Atomics.notify(this.task.backlog, 0);
    return (await this.pieces.next().catch(() => undefined))?.value?.[0];
  }

  close(): Promise<unknown> {
    return this.worker.terminate();
  }
}

async function merge(threads: Thread[], reporter: Reporter, signal: AbortSignal | undefined): Promise<number | "all"> {
  const heads = await Promise.all(threads.map((thread) => thread.next()));
  let printed = 0;
  while (!signal?.aborted && heads.every((head) => head !== undefined)) {
    const first = heads.reduce((least, head) => (head.block < least.block ? head : least));
    if (first.block === Infinity) return "all";
    for (const { level, message } of first.notices) reporter[level === "warning" ? "warn" : "info"](message);
    if (first.lines.length > 0) await writeOutput(first.lines);
    printed += first.lines.length;
    const place = heads.indexOf(first);
    (heads as (Piece | undefined)[])[place] = await threads[place]?.next(first);
  }
  return printed;
}

/** Each of these makes what is shown, or said, depend on transactions that a thread passes over. */
function isWholeLog({ from, until, follow, include, schema, source }: CheckedRead): boolean {
  return !(from || until || follow || schema || include.length > 0 || source.includes("-"));
}

/** Nothing if one thread is to read. Whatever is wrong with the sources, that one will say. */
export async function dealFor(options: CheckedRead, asked: number | undefined): Promise<Deal | undefined> {
  const { source } = options;
  const count = asked ?? Math.min(USUAL_THREADS, availableParallelism());
  if (count < 2 || process.stdout.isTTY || !isWholeLog(options) || !source.every(existsSync)) return undefined;
  // An archive's parts look like binlogs, but have other names and offsets than the source's.
  if (source.some((await import("../library/archive-source.js")).isArchive)) return undefined;
  const { dealOut } = await import("../sources/files/binlog/shares.js");
  return dealOut(source, count, asked ? 1 : LEAST_BYTES).catch(() => undefined);
}

/**
 * Gives how many bytes it printed, unless that was all. The caller then reads the same files by itself and prints the
 * rest, so a fault in them is met, and told, just as it is without threads.
 */
export async function printInThreads(
  { signal, onNotice, ...options }: CheckedRead,
  deal: Deal,
  isJson: boolean,
  reporter: Reporter,
): Promise<number | "all"> {
  const threads: Thread[] = [];
  const close = () => Promise.all(threads.map((thread) => thread.close()));
  try {
    for (let reader = 0; reader < deal.readers; reader++)
      threads.push(new Thread({ options, isJson, deal, reader, backlog: new Int32Array(new SharedArrayBuffer(4)) }));
  } catch {
    // The system allows no more threads.
    await close();
    return 0;
  }
  signal?.addEventListener("abort", close);
  try {
    return await merge(threads, reporter, signal);
  } finally {
    signal?.removeEventListener("abort", close);
    await close();
  }
}
