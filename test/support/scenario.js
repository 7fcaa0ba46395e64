// What most tests of a live sync need: two replica sets for the file, and a database and a folder for each test.
import { writeFileSync } from "node:fs";
import { DatabaseSync } from "@photostructure/sqlite";
import { Timestamp } from "mongodb";
import { afterAll, afterEach, beforeAll, beforeEach, expect } from "vitest";
import { killAll, run, start, tempFolder } from "./cli.js";
import { startCluster } from "./cluster.js";
import { startReplicaSet } from "./mongod.js";
import {
  compareJsonl,
  compareMongo,
  compareOpenSearch,
  comparePostgres,
  compareSolr,
  compareSqlite,
} from "./oracle/index.js";
import { startPostgres } from "./postgres.js";
import { startSearchEngines } from "./search.js";
import { until } from "./wait.js";

/** The rows of a query, from a file that a sync may be writing. */
export function query(path, sql, ...values) {
  const database = new DatabaseSync(path, { timeout: 10_000 });
  try {
    return database
      .prepare(sql)
      .all(...values)
      .map((row) => ({ ...row }));
  } finally {
    database.close();
  }
}

export function sqliteCheckpoint(path) {
  return JSON.parse(query(path, "SELECT value FROM _tailrace_state WHERE key = 'checkpoint'")[0].value);
}

/** One message with a cause and a next step, and no stack trace. */
export function expectFailure(result, code, ...patterns) {
  expect(result.code, result.stderr).toBe(code);
  expect(result.stderr.match(/^error: /gm), result.stderr).toHaveLength(1);
  expect(result.stderr).toMatch(/^ {2}next: \S/m);
  expect(result.stderr).not.toMatch(/^\s+at .*:\d+|fault in Tailrace/m);
  for (const pattern of patterns) expect(result.stderr).toMatch(pattern);
}

export function expectSuccess(result) {
  expect(result.code, result.stderr).toBe(0);
  return result;
}

/** Gives each test a new folder, and ends the commands that it left running. */
export function useFolder() {
  let folder;
  beforeEach(() => {
    folder = tempFolder();
  });
  afterEach(async () => {
    await killAll();
    folder.remove();
  });
  return (...names) => folder.file(...names);
}

export const range = (count, make) => Array.from({ length: count }, (_, index) => make(index));

class Scenario {
  get db() {
    return this.source.client.db(this.name);
  }

  get targetDb() {
    return this.target.client.db(this.name);
  }

  get sqlite() {
    return this.file("copy.db");
  }

  get jsonl() {
    return this.file("changes.jsonl");
  }

  address(kind) {
    const servers = {
      mongodb: this.target?.uri,
      postgres: this.postgres?.uri,
      solr: this.solr?.uri,
      opensearch: this.opensearch?.uri,
    };
    return { ...servers, sqlite: `sqlite:${this.sqlite}`, jsonl: `jsonl:${this.jsonl}` }[kind] ?? kind;
  }

  /** `targets` are kinds or addresses. Unless `flags` has an `--include`, the test's own database is selected. */
  args(targets, flags = [], source = this.source.uri) {
    const include = flags.includes("--include") ? [] : ["--include", `${this.name}.*`];
    const addresses = targets.map((kind) => this.address(kind));
    const all = [...include, ...this.reading, ...flags];
    return ["sync", source, ...addresses, "--state", this.file("state"), "--name", this.name, ...all];
  }

  start(targets, flags, source) {
    return start(this.args(targets, flags, source));
  }

  tryOnce(targets, flags = [], source = undefined) {
    return run(this.args(targets, [...flags, "--once"], source));
  }

  async once(targets, flags, source) {
    return expectSuccess(await this.tryOnce(targets, flags, source));
  }

  async differences(targets, options) {
    const scope = { databases: [this.name], ...options };
    const compare = {
      mongodb: () => compareMongo(this.source.client, this.target.client, scope),
      postgres: () => comparePostgres(this.source.client, this.postgres, scope),
      opensearch: () => compareOpenSearch(this.source.client, this.opensearch, scope),
      solr: () => compareSolr(this.source.client, this.solr, "store", scope),
      sqlite: () => compareSqlite(this.source.client, this.sqlite, scope),
      jsonl: () => compareJsonl(this.source.client, this.jsonl, scope),
    };
    const lists = await Promise.all(
      targets.map(async (kind) => (await compare[kind]()).map((text) => `${kind}: ${text}`)),
    );
    return lists.flat();
  }

  async expectEqual(targets, options) {
    expect(await this.differences(targets, options)).toEqual([]);
  }

  async becomesEqual(targets, options) {
    const isEqual = async () => (await this.differences(targets, options)).length === 0;
    await until(isEqual, "equal targets", 40_000).catch(() => this.expectEqual(targets, options));
  }

  /** Writes the source's oplog from a position on to a file, as BSON. */
  async dump(path, from, until = "4294967295:0") {
    const timestamp = (position) =>
      new Timestamp({ t: Number(position.split(":")[0]), i: Number(position.split(":")[1]) });
    const filter = { ts: { $gte: timestamp(from), $lt: timestamp(until) } };
    const entries = this.source.client.db("local").collection("oplog.rs").find(filter, { raw: true });
    writeFileSync(path, Buffer.concat(await entries.toArray()));
    return path;
  }

  /** The position of the source's newest entry. */
  async position() {
    const { ts } = await this.source.client
      .db("local")
      .collection("oplog.rs")
      .findOne({}, { sort: { $natural: -1 } });
    return `${ts.t}:${ts.i}`;
  }

  /** A position after every entry so far, and not after any to come. */
  async nextPosition() {
    const [seconds, increment] = (await this.position()).split(":");
    return `${seconds}:${Number(increment) + 1}`;
  }
}

/** Options with `shards` are those of `startCluster`. */
const startDeployment = (options) => (options.shards ? startCluster(options) : startReplicaSet(options));

const defaultWayToRead = process.env.TAILRACE_TEST_READ;

export const ALL = ["mongodb", "sqlite", "jsonl"];

/** `source` and `target` are options of `startDeployment`; `target: null` starts none. `postgres` and `search` add servers. */
export function useScenario({ source = {}, target = {}, postgres = false, search, read = defaultWayToRead } = {}) {
  const scenario = new Scenario();
  scenario.reading = read ? ["--read", read] : [];
  let count = 0;
  beforeAll(async () => {
    [scenario.source, scenario.target, scenario.postgres] = await Promise.all([
      startDeployment(source),
      target && startDeployment(target),
      postgres ? startPostgres() : undefined,
      search && startSearchEngines(search).then((engines) => Object.assign(scenario, engines)),
    ]);
  });
  beforeEach(() => {
    scenario.name = `case${String(++count).padStart(3, "0")}`;
  });
  scenario.file = useFolder();
  afterAll(() =>
    Promise.all(["source", "target", "postgres", "solr", "opensearch"].map((kind) => scenario[kind]?.stop())),
  );
  return scenario;
}
