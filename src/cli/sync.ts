import { OutputClosed, writeOutput } from "../drivers/stdout.js";
import type { SyncOptions, SyncResult } from "../library/options.js";
import { sync } from "../library/sync.js";
import { optionsOf } from "./config.js";
import { logFailure, logJson } from "./json-log.js";
import { asFailure } from "./messages.js";
import { jsonDisplay, openDisplay, summaryLine } from "./progress.js";

export interface SyncFlags extends Record<string, unknown> {
  config?: string;
  json?: boolean;
}

async function runWith(options: SyncOptions, json: boolean | undefined): Promise<void> {
  const usesStdout = [options.targets].flat().includes("-");
  const logsJson = options.logFormat === "json";
  const { onProgress, onNotice, close } = logsJson ? jsonDisplay() : await openDisplay(usesStdout);
  let result: SyncResult;
  try {
    result = await sync({ ...options, onProgress, onNotice });
  } finally {
    close();
  }
  if (json && !usesStdout) return writeOutput(`${JSON.stringify(result)}\n`);
  if (logsJson) return logJson("info", "result", result.targets.map(summaryLine).join(" "), result);
  const lines = json ? [JSON.stringify(result)] : result.targets.map(summaryLine);
  if (!json && result.alteredValues > 0) lines.push(`Values altered to fit a target: ${result.alteredValues}.`);
  process.stderr.write(`${lines.join("\n")}\n`);
}

export async function runSync(
  source: string | undefined,
  targets: string[],
  flags: SyncFlags,
  signal: AbortSignal,
): Promise<void> {
  const { config, json, ...given } = flags;
  let options: Partial<SyncOptions> = given;
  try {
    options = await optionsOf(config, given, source, targets);
    await runWith({ ...options, signal } as SyncOptions, json);
  } catch (error) {
    if (options.logFormat !== "json" || error instanceof OutputClosed) throw error;
    const failure = asFailure(error);
    logFailure(failure);
    process.exitCode = failure.exitCode;
  }
}
