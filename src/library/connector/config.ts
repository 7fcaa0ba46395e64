import { closest, distance } from "fastest-levenshtein";
import { getNodeValue, type Node } from "jsonc-parser";
import * as z from "zod/mini";
import type { Reporter } from "../../change/context.js";
import { TailraceError } from "../../change/errors.js";
import { withoutSecrets } from "../address.js";
import { readText, warnOfSeparateAccent } from "../config-file.js";
import { jsonTree } from "./json-file.js";

export type Values = Record<string, unknown>;

const MAX_DEPTH = 32;

const text = z.optional(z.string({ error: "text" }).check(z.minLength(1, { error: "text that is not empty" })));
const flag = z.optional(z.boolean({ error: "true or false, without quotes" }));
const list = z.optional(z.array(z.string({ error: "text" }), { error: "a list" }));
const values = z.optional(z.record(z.string(), z.unknown(), { error: "an object" }));

function whole(least: number, most = 2 ** 31): z.ZodMiniOptional<z.ZodMiniType<number>> {
  const error = `a whole number from ${least}${most < 2 ** 31 ? ` to ${most}` : " up"}, without quotes`;
  return z.optional(z.int({ error }).check(z.gte(least, { error }), z.lte(most, { error })));
}

function oneOf<const Choices extends readonly string[]>(...choices: Choices) {
  return z.optional(z.enum(choices, { error: `one of ${choices.join(", ")}` }));
}

const SECTIONS = {
  logging: {
    type: oneOf("file", "syslog", "stream"),
    filename: text,
    format: text,
    rotationWhen: text,
    rotationInterval: whole(1),
    rotationBackups: whole(0),
    host: text,
    facility: text,
  },
  authentication: { adminUsername: text, password: text, passwordFile: text },
  ssl: {
    sslCertfile: text,
    sslKeyfile: text,
    sslCACerts: text,
    sslCertificatePolicy: oneOf("required", "optional", "ignored"),
  },
};

const MANAGER = {
  docManager: text,
  docManagerClassPath: text,
  targetURL: z.optional(z.union([z.string(), z.array(z.string())], { error: "an address, or a list of them" })),
  uniqueKey: text,
  autoCommitInterval: z.optional(
    z.number({ error: "seconds, without quotes" }).check(z.gte(0, { error: "0 or more" })),
  ),
  bulkSize: whole(-1),
  args: values,
};

const section = <Shape extends z.core.$ZodLooseShape>(shape: Shape) => z.object(shape, { error: "an object" });

const TOP = {
  mainAddress: text,
  oplogFile: text,
  noDump: flag,
  onlyDump: flag,
  batchSize: whole(-1),
  continueOnError: flag,
  timezoneAware: flag,
  verbosity: whole(0, 3),
  logging: z.optional(section(SECTIONS.logging)),
  authentication: z.optional(section(SECTIONS.authentication)),
  ssl: z.optional(section(SECTIONS.ssl)),
  fields: list,
  exclude_fields: list,
  namespaces: values,
  docManagers: z.optional(z.array(section(MANAGER), { error: "a list" })),
};
const schema = z.object(TOP);

/** mongo-connector's `config.json`, with its flags laid over it. */
export type ConnectorConfig = z.output<typeof schema>;
export type Manager = NonNullable<ConnectorConfig["docManagers"]>[number];

export const isComment = (key: string): boolean => key.startsWith("__");

export function isObject(value: unknown): value is Values {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function misconfigured(message: string, remedy = "Correct the config file or the flag."): TailraceError {
  return new TailraceError("usage", message, remedy);
}

/** Without comments, without nulls, which mean that nothing is set, and without what mongo-connector ignored too. */
export function knownOnly(given: unknown, known: string[], prefix: string, reporter: Reporter): unknown {
  if (!isObject(given)) return given;
  for (const key of Object.keys(given).filter((key) => !isComment(key) && !known.includes(key))) {
    const likely = closest(key, known);
    const apart = distance(key.toLowerCase().replace(/[\W_]/g, ""), likely.toLowerCase().replaceAll("_", ""));
    const message = `There is no option "${prefix}${withoutSecrets(key)}"`;
    // Ignoring it would leave a default in force, and that may be another server, or more data.
    if (apart === 0) throw misconfigured(`${message}.`, `Spell it "${likely}", or disable it with a leading __.`);
    reporter.warn(`${message}, so it is ignored.${apart <= 3 ? ` Did you mean "${likely}"?` : ""}`);
  }
  return Object.fromEntries(Object.entries(given).filter(([key, value]) => known.includes(key) && value !== null));
}

function checkTree(node: Node, path: string, reporter: Reporter, depth = 0): void {
  if (depth > 2 * MAX_DEPTH) throw misconfigured(`${path} is nested more than ${MAX_DEPTH} deep.`, "Flatten it.");
  if (node.type === "string" && /\p{Cs}/u.test(node.value))
    throw misconfigured(`${path} has a \\u escape that is half of a character.`, "Type the character itself.");
  const seen = new Set<string>();
  for (const child of node.children ?? []) {
    const key: string | undefined = child.type === "property" ? child.children?.[0]?.value : undefined;
    if (key && seen.has(key) && !isComment(key))
      reporter.warn(`${path} sets "${withoutSecrets(key)}" twice. The last one counts.`);
    if (key) seen.add(key);
    checkTree(child, path, reporter, depth + 1);
  }
}

export async function readConnectorFile(path: string, reporter: Reporter): Promise<Values> {
  const content = await readText(path);
  if (content.trim() === "") throw misconfigured(`${path} is empty.`, "Give mongo-connector's config.");
  for (const [at, line] of content.split("\n").entries()) warnOfSeparateAccent(line, path, at + 1, reporter);
  const tree = jsonTree(content, path, "Correct it.");
  if (tree.type !== "object") throw misconfigured(`${path} is not a JSON object.`, "Give mongo-connector's config.");
  checkTree(tree, path, reporter);
  const config = knownOnly(getNodeValue(tree), Object.keys(TOP), "", reporter) as Values;
  for (const [name, shape] of Object.entries(SECTIONS))
    config[name] = knownOnly(config[name], Object.keys(shape), `${name}.`, reporter);
  if (Array.isArray(config.docManagers))
    config.docManagers = config.docManagers.map((each) =>
      knownOnly(each, Object.keys(MANAGER), "docManagers.", reporter),
    );
  return config;
}

export function checkConnectorConfig(given: Values): ConnectorConfig {
  const { data, error } = schema.safeParse(given);
  if (data) return data;
  throw misconfigured(`${error.issues[0]?.path.join(".")} must be ${error.issues[0]?.message}.`);
}
