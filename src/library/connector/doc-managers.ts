import { resolve } from "node:path";
import type { Reporter } from "../../change/context.js";
import { type ConnectorConfig, isComment, isObject, type Manager, misconfigured, type Values } from "./config.js";
import { type Draft, draftOf } from "./draft.js";

type Engine = "mongodb" | "solr" | "elasticsearch";

const ENGINES = new Map<string, Engine>([
  ["mongo_doc_manager", "mongodb"],
  ["solr_doc_manager", "solr"],
  ["elastic_doc_manager", "elasticsearch"],
  ["elastic2_doc_manager", "elasticsearch"],
]);
/** They tune buffers, mapping types and records for rollback, of which there are none. */
const MOOT_ARGS = /^(autoSendInterval|meta_type|attachment_field|use_single_meta_collection|meta_collection_\w+)$/;
const PYMONGO_NAMES = new Map([
  ["ssl_ca_certs", "tlsCAFile"],
  ["ssl_certfile", "tlsCertificateKeyFile"],
  ["ssl_pem_passphrase", "tlsCertificateKeyFilePassword"],
]);

export function engineOf({ docManager, docManagerClassPath }: Manager): Engine {
  const name = docManagerClassPath?.replace(/^mongo_connector\.doc_managers\.(\w+)\.DocManager$/, "$1") ?? docManager;
  const engine = ENGINES.get(name?.trim() ?? "");
  if (engine) return engine;
  const choices = `Give one of ${[...ENGINES.keys()].join(", ")}`;
  if (!name) throw misconfigured("No docManager (-d) is given, and there is no simulator.", `${choices}.`);
  throw misconfigured(
    `${docManagerClassPath ? "docManagerClassPath" : "docManager"} ${name} cannot be honoured: Tailrace runs no Python.`,
    `${choices}. For a store of your own, write a module: target for tailrace sync.`,
  );
}

function unhonoured(name: string): Error {
  return misconfigured(`docManagers.args.${name} cannot be honoured.`, "Remove it, if the target works without it.");
}

function withMongoOptions(draft: Draft, { username, password, ...rest }: Values): void {
  if (username) draft.signIn(...[username, password].filter(Boolean));
  for (const [name, value] of Object.entries(rest)) {
    if (typeof value === "object") throw unhonoured(`clientOptions.${name}`);
    // The driver refuses by name what it does not know.
    draft.set(PYMONGO_NAMES.get(name) ?? name, String(value));
  }
}

/** Gives the time limit that they set, in seconds. */
function withHttpOptions(draft: Draft, options: Values): number {
  let timeout = 0;
  for (const [name, value] of Object.entries(options)) {
    const login = typeof value === "string" ? /^([^:]*):(.*)$/s.exec(value)?.slice(1) : value;
    if (/^(http_)?auth$/.test(name) && Array.isArray(login) && login.length === 2) draft.signIn(...login);
    else if (/^(ca_certs|verify)$/.test(name) && typeof value === "string") draft.set("ca", resolve(value));
    else if (name === "timeout" && typeof value === "number") timeout = value;
    else if (name === "use_ssl" && typeof value === "boolean") draft.scheme = value ? "https" : draft.scheme;
    else if (!/^(verify|verify_certs|retry_on_timeout)$/.test(name) || value !== true)
      throw unhonoured(`clientOptions.${name}`);
  }
  return timeout;
}

/** Elasticsearch's client took a host alone to mean its own port. */
function nodeOf({ hosts, scheme }: Draft): string {
  return /:\d+$/.test(hosts) || scheme === "https" ? hosts : `${hosts}:9200`;
}

function searchDraft(engine: Engine, [first = "", ...others]: string[]): Draft {
  const draft = draftOf(first, "targetURL", "http", "https");
  if (engine === "solr") return draft;
  draft.hosts = nodeOf(draft);
  for (const other of others.map((url) => draftOf(url, "targetURL", "http", "https"))) {
    if (other.scheme !== draft.scheme || other.login !== draft.login || other.path !== draft.path)
      throw misconfigured("The addresses in a targetURL list may differ only in host and port.");
    draft.options.push(`node=${nodeOf(other)}`);
  }
  return draft;
}

const inForce = (values: Values): Values =>
  Object.fromEntries(Object.entries(values).filter(([name, value]) => !isComment(name) && value !== null));

/** The target's address, and the time limit that its options set, in seconds. */
export function targetAddress(
  manager: Manager,
  config: ConnectorConfig,
  reporter: Reporter,
): { address: string; timeout: number } {
  const engine = engineOf(manager);
  const urls = [manager.targetURL ?? []].flat();
  if (urls.length === 0) throw misconfigured("A doc manager has no targetURL (-t).");
  if (urls.length > 1 && engine !== "elasticsearch") throw misconfigured("Only Elasticsearch takes a targetURL list.");
  const { clientOptions = {}, meta_index_name: twins, ...others } = inForce(manager.args ?? {});
  if (!isObject(clientOptions)) throw misconfigured("docManagers.args.clientOptions must be an object.");
  for (const name of Object.keys(others)) {
    if (!MOOT_ARGS.test(name)) throw unhonoured(name);
    reporter.warn(`docManagers.args.${name} has no effect: Tailrace needs no such thing.`);
  }
  if (twins !== undefined && (engine !== "elasticsearch" || typeof twins !== "string"))
    throw unhonoured("meta_index_name");
  if (engine === "mongodb") {
    const draft = draftOf(urls[0] as string, "targetURL", "mongodb", "mongodb+srv");
    withMongoOptions(draft, inForce(clientOptions));
    return { address: String(draft), timeout: 0 };
  }
  const { uniqueKey, autoCommitInterval: seconds, bulkSize = 0 } = manager;
  const draft = searchDraft(engine, urls);
  const timeout = withHttpOptions(draft, inForce(clientOptions));
  draft.scheme = `${engine}+${draft.scheme}`;
  draft.set("layout", "mongo-connector");
  draft.set("commit", seconds === undefined ? "core" : seconds === 0 ? "each" : `${Math.ceil(seconds * 1000)}ms`);
  if (bulkSize > 0) draft.set("bulk", bulkSize);
  if (config.timezoneAware) draft.set("dates", "zoned");
  if (uniqueKey && engine === "solr") draft.set("uniqueKey", uniqueKey);
  if (twins) draft.set("twins", twins);
  return { address: String(draft), timeout };
}
