import { once } from "node:events";
import type { Command } from "commander";
import { POSITION_FORMS } from "../../change/position.js";

/** Adds a command to the program. Its code is loaded only when it runs, so that `--help` is quick. */
export type Definition = (program: Command, signal: AbortSignal) => void;

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const collectCommas = (value: string, earlier: string[] = []): string[] => [...earlier, ...value.split(",")];

export function withLogOptions(command: Command): Command {
  return command
    .option("--include <glob>", "only these namespaces, as DATABASE.NAME with * (repeatable)", collect)
    .option("--exclude <glob>", "not these namespaces (repeatable)", collect)
    .option("--until <position>", "end before this position")
    .option("--read <way>", "oplog, change-stream or auto: how MongoDB is read (default: auto)")
    .option("--schema <file|url>", "for a binlog: DDL or a server that names the columns which the log does not")
    .option("--server-id <id>", "the replica id given to a MySQL source (default: one that is free)")
    .option("--timeout <duration>", "how long a server may stay silent (default: 30s)")
    .option("--retry-for <duration>", "how long faults are retried (default: 24h)");
}

export function examples(lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  tailrace ${line}`).join("\n")}`;
}

export function positionsAndExamples(lines: string[]): string {
  return `\nA position is ${POSITION_FORMS}.\n${examples(lines)}`;
}

/** For work that only reads, and so has nothing to finish. */
export async function untilStopped(work: Promise<void>, signal: AbortSignal): Promise<void> {
  if (!signal.aborted) await Promise.race([work, once(signal, "abort")]);
}
