import { logNotice } from "./json-log.js";
import { printNotice } from "./messages.js";

/** A command's options: those of its `--config`, then its flags, then the addresses that were given. */
export async function optionsOf<Options>(
  config: string | undefined,
  flags: object,
  source: string | undefined,
  targets: string[] = [],
): Promise<Options> {
  const warnings = new Set<string>();
  const reporter = { warn: (message: string) => warnings.add(message) };
  const fromFile =
    config === undefined ? {} : await (await import("../library/config-file.js")).readConfigFile(config, reporter);
  const addresses = { ...(source !== undefined && { source }), ...(targets.length > 0 && { targets }) };
  const options: Record<string, unknown> = { ...fromFile, ...flags, ...addresses };
  // They wait until here, since the file may set the log's format.
  const show = options.logFormat === "json" ? logNotice : printNotice;
  for (const message of warnings) show({ level: "warning", message });
  return options as Options;
}
