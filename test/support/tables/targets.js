// Each kind of target for tables. `places` has the `source`, and a server or a path under the name of each kind.
import { startReplicaSet } from "../mongod.js";
import { startMysql } from "../mysqld.js";
import * as oracle from "../oracle/rows.js";
import { startPostgres } from "../postgres.js";
import { startSearchEngines } from "../search.js";

export const KINDS = ["mysql", "postgres", "sqlite", "mongodb", "jsonl"];
export const SEARCH_KINDS = ["opensearch", "solr"];

/** The servers of those kinds that have one. */
export async function startTargets(kinds, mysqlOptions) {
  const starters = {
    mysql: () => startMysql(mysqlOptions),
    postgres: startPostgres,
    mongodb: () => startReplicaSet({}),
  };
  const started = kinds.filter((kind) => starters[kind]).map(async (kind) => [kind, await starters[kind]()]);
  const engines = kinds.some((kind) => SEARCH_KINDS.includes(kind)) ? await startSearchEngines() : {};
  return { ...engines, ...Object.fromEntries(await Promise.all(started)) };
}

/** What is not a kind is taken as an address. */
export function addressOf(places, kind) {
  if (![...KINDS, ...SEARCH_KINDS].includes(kind)) return kind;
  return places[kind].uri ?? `${kind}:${places[kind]}`;
}

export async function differencesOf(places, kinds, options) {
  const compare = {
    mysql: oracle.compareRowsMysql,
    postgres: oracle.compareRowsPostgres,
    sqlite: oracle.compareRowsSqlite,
    jsonl: oracle.compareRowsJsonl,
    opensearch: oracle.compareRowsOpenSearch,
    solr: oracle.compareRowsSolr,
    mongodb: (source, target) => oracle.compareRowsMongo(source, target.client, options),
  };
  const differences = [];
  for (const kind of kinds) {
    for (const text of await compare[kind](places.source, places[kind], options)) differences.push(`${kind}: ${text}`);
  }
  return differences;
}
