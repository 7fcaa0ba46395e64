#!/usr/bin/env node
import { CommanderError } from "commander";
import { OutputClosed } from "../drivers/stdout.js";
import { limitGarbage } from "./heap.js";
import { asFailure, failureLines } from "./messages.js";
import { createProgram } from "./program.js";

/** A clean stop takes less than this. Whatever still runs then, such as a read of standard input, is safe to cut off. */
const STOP_DEADLINE_MS = 6000;

function stopSignal(): AbortSignal {
  const stop = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"]) {
    process.on(name, () => {
      if (stop.signal.aborted) process.exit(0);
      stop.abort();
      setTimeout(() => process.exit(0), STOP_DEADLINE_MS);
    });
  }
  return stop.signal;
}

function report(error: unknown): number {
  if (error instanceof OutputClosed) return 0;
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const failure = asFailure(error);
  process.stderr.write(failureLines(failure));
  if (process.env.TAILRACE_DEBUG && error instanceof Error) process.stderr.write(`${error.stack}\n`);
  return failure.exitCode;
}

limitGarbage();
// Losing the log's reader, or the disk under it, is no reason to stop replicating.
process.stderr.on("error", () => {});
process.stdout.on("error", () => {});
// With this signal handled, a write past a file size limit fails as a full disk does, and does not kill us.
process.on("SIGXFSZ", () => {});

const exitCode = await createProgram(stopSignal())
  .parseAsync()
  .then(() => process.exitCode ?? 0, report);
// A driver's timers may outlive its client, when its server is silent.
process.stdout.write("", () => process.stderr.write("", () => process.exit(exitCode)));
