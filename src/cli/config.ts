/** A command's options: those of its `--config`, then its flags, then the addresses that were given. */
export async function optionsOf<Options>(
  config: string | undefined,
  flags: object,
  source: string | undefined,
  targets: string[] = [],
): Promise<Options> {
  const fromFile = config === undefined ? {} : await (await import("../library/config-file.js")).readConfigFile(config);
  const addresses = { ...(source !== undefined && { source }), ...(targets.length > 0 && { targets }) };
  return { ...fromFile, ...flags, ...addresses } as Options;
}
