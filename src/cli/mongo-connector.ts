import { stripVTControlCharacters } from "node:util";
import type { Notice } from "../change/context.js";
import { TailraceError } from "../change/errors.js";
import { writeOutput } from "../drivers/stdout.js";
import { checkConnectorConfig, readConnectorFile } from "../library/connector/config.js";
import { nativeConfig } from "../library/connector/native-config.js";
import { type Translation, translate } from "../library/connector/translate.js";
import { NoticeReporter } from "../library/reporter.js";
import { applyFlags, helpText, parseFlags } from "./connector/flags.js";
import { type Log, openLog } from "./connector/log.js";
import { asFailure, printNotice } from "./messages.js";
import { plainDisplay, summaryLine } from "./progress.js";

/** The pipeline's messages name the flags of `sync`. */
function inConnectorTerms(text: string, { oplogFile }: Translation): string {
  return text
    .replace("Run the same command once with --resync to copy again", () => `Delete ${oplogFile} for a new dump`)
    .replace(/(with|add) --resync/g, () => `after deleting ${oplogFile}`)
    .replace(/, or give this pipeline its own --state.*/, ", or give this connector its own --oplog-ts.")
    .replaceAll("--on-reject record", "--continue-on-error")
    .replace(/--(include|exclude|rename)\b/g, (_, flag: string) => {
      return { include: "--namespace-set", exclude: "--exclude-namespace-set" }[flag] ?? "--dest-namespace-set";
    });
}

async function run(translation: Translation, log: Log, signal: AbortSignal): Promise<void> {
  const { runConnector } = await import("../library/connector/run.js");
  const info = (line: string): Promise<void> => log.write("info", stripVTControlCharacters(line));
  const onNotice = ({ level, message }: Notice): unknown => log.write(level, inConnectorTerms(message, translation));
  try {
    const { targets } = await runConnector(translation, {
      signal,
      onNotice,
      onProgress: plainDisplay(info).onProgress,
    });
    for (const target of targets) await info(summaryLine(target));
  } catch (error) {
    const { kind, message, remedy, site } = asFailure(error);
    const failure = new TailraceError(kind, message, inConnectorTerms(remedy, translation), site);
    const details = Object.entries(site).flatMap(([name, value]) => (value ? `${name}: ${value}.` : []));
    // Standard error gets it in any case.
    if (!log.isStream) await log.write("error", [message, ...details, failure.remedy].join(" "));
    throw error instanceof TailraceError ? failure : error;
  }
}

export async function runMongoConnector(args: string[], signal: AbortSignal): Promise<void> {
  const flags = parseFlags(args);
  if (flags.has("help")) return writeOutput(helpText());
  // There is no log yet.
  const reporter = new NoticeReporter(printNotice);
  const path = flags.get("config-file") as string | undefined;
  const given = path === undefined ? {} : await readConnectorFile(path, reporter);
  applyFlags(given, flags);
  const config = checkConnectorConfig(given);
  const translation = translate(config, reporter);
  if (flags.has("print-config")) return writeOutput(await nativeConfig(translation));
  await run(translation, openLog(config), signal);
}
