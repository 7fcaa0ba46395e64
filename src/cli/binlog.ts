import { tmpdir } from "node:os";
import { writeOutput } from "../drivers/stdout.js";
import { Script } from "../formats/mysqlbinlog/script.js";
import { NoticeReporter } from "../library/reporter.js";
import { failureAt } from "../sources/binlog/log.js";
import { BinlogFlags, binlogHelp } from "./binlog/flags.js";
import { type Batch, localBatches } from "./binlog/inputs.js";
import { copyLogs, loadFiles, type Output, scriptOutput } from "./binlog/outputs.js";
import { isRemote, offsetOf, requireSoundFlags, scriptOptions } from "./binlog/settings.js";
import { printNotice } from "./messages.js";

const BYTES_PER_WRITE = 256 * 1024;

/** A script that has begun always gets its end, which rolls back whatever a failure leaves open. */
async function print(script: Script, batches: AsyncIterable<Batch>, output: Output, stop: number, signal: AbortSignal) {
  let text: string | undefined;
  const flush = async () => {
    const bytes = Buffer.from(text ?? "", "latin1");
    text = "";
    try {
      await output.write(bytes);
    } catch (error) {
      // Nor could the script's end be written.
      text = undefined;
      throw error;
    }
  };
  try {
    for await (const { events, isLastLog } of batches) {
      text ??= script.opening();
      for (const { event, file, start } of events) {
        try {
          for (const piece of script.print(event, start, isLastLog && start >= stop)) {
            text += piece;
            if (text.length >= BYTES_PER_WRITE) await flush();
          }
        } catch (error) {
          throw failureAt(error, file, start);
        }
        if (script.isOver || signal.aborted) return;
      }
      if (text) await flush();
    }
  } finally {
    if (text !== undefined) {
      text += script.closing();
      await flush();
    }
  }
}

export async function runBinlog(args: string[], signal: AbortSignal): Promise<void> {
  const flags = new BinlogFlags(args);
  if (flags.isOn("help")) return writeOutput(binlogHelp());
  requireSoundFlags(flags);
  const reporter = new NoticeReporter(printNotice);
  const warn = (message: string) => reporter.warn(message);
  const script = new Script(scriptOptions(flags), { warn, ...loadFiles(flags.text("local-load") ?? tmpdir()) });
  const stop = offsetOf(flags, "stop-position") ?? Number.POSITIVE_INFINITY;
  const batches = isRemote(flags)
    ? (await import("./binlog/remote.js")).remoteBatches(flags, signal)
    : localBatches(flags, warn);
  if (flags.isOn("raw")) return copyLogs(batches, flags.text("result-file") ?? "");
  const output = scriptOutput(flags.text("result-file"), flags.files);
  try {
    await print(script, batches, output, stop, signal);
  } finally {
    output.close();
  }
}
