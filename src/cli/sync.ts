import { writeOutput } from "../drivers/stdout.js";
import type { SyncOptions, SyncResult } from "../library/options.js";
import { sync } from "../library/sync.js";
import { openDisplay, summaryLine } from "./progress.js";

export interface SyncFlags extends Record<string, unknown> {
  config?: string;
  json?: boolean;
}

export async function runSync(
  source: string | undefined,
  targets: string[],
  flags: SyncFlags,
  signal: AbortSignal,
): Promise<void> {
  const { config, json, ...given } = flags;
  const fromFile = config === undefined ? {} : await (await import("../library/config-file.js")).readConfigFile(config);
  const options = {
    ...fromFile,
    ...given,
    ...(source !== undefined && { source }),
    ...(targets.length > 0 && { targets }),
  } as SyncOptions;
  const usesStdout = [options.targets].flat().includes("-");
  const { onProgress, onNotice, close } = await openDisplay(usesStdout);
  let result: SyncResult;
  try {
    result = await sync({ ...options, signal, onProgress, onNotice });
  } finally {
    close();
  }
  if (json && !usesStdout) return writeOutput(`${JSON.stringify(result)}\n`);
  const lines = json ? [JSON.stringify(result)] : result.targets.map(summaryLine);
  if (!json && result.alteredValues > 0) lines.push(`Values altered to fit a target: ${result.alteredValues}.`);
  process.stderr.write(`${lines.join("\n")}\n`);
}
