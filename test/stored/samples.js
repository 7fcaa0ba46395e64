// The frozen samples, and comparisons of what they become with their source's final records.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect } from "vitest";
import { run } from "../support/cli.js";
import { startKafka } from "../support/kafka.js";
import * as oracle from "../support/oracle/index.js";
import { compareMysql } from "../support/oracle/mysql.js";
import { expectSuccess } from "../support/scenario.js";
import { differencesOf } from "../support/tables/targets.js";
import { readJson, restore, unpack } from "./shelves.js";

const FROZEN = fileURLToPath(new URL("../frozen", import.meta.url));

export const SQLITE = "sqlite:copy.db";

const COMPARE_DOCUMENTS = {
  mongodb: (source, { client }, scope) => oracle.compareMongo(source, client, scope),
  mysql: compareMysql,
  postgres: oracle.comparePostgres,
  sqlite: oracle.compareSqlite,
  jsonl: oracle.compareJsonl,
  opensearch: oracle.compareOpenSearch,
  solr: (source, server, scope) => oracle.compareSolr(source, server, "store", scope),
};

const withoutOf = (release) => readJson(join(FROZEN, release, "release.json")).without;

/** What one release stored of one source, which holds `documents` or `tables`. */
class Sample {
  constructor(release, holds, folder = holds) {
    Object.assign(this, { release, holds, folder, title: `${folder} of ${release}`, without: withoutOf(release) });
    Object.assign(this, readJson(this.path("about.json")));
    this.kind = holds === "tables" ? "mysql" : "mongodb";
    this.log = this.path("log");
  }

  path(...names) {
    return join(FROZEN, this.release, this.folder, ...names);
  }

  has(part) {
    return !this.without.includes(part);
  }

  unpack(name, folder) {
    unpack(this.path(`${name}.tar.gz`), folder);
  }

  restore(kind, server, name = kind) {
    return restore(kind, server, this.path(name));
  }

  /** A broker on the files that the release left in one. Its records have grown old, and are kept all the same. */
  startBroker(name) {
    const fill = (data) => this.unpack(`../${name}`, data);
    return startKafka({ settings: { "log.retention.ms": -1 }, fill });
  }

  /** Gives a server of the source's engine its final records. */
  async restoreSource(servers) {
    this.source = servers[this.kind];
    await this.restore(this.kind, this.source, "source");
  }

  /** `place` is a server or a path. */
  differences(kind, place, select = () => true) {
    const scope = { databases: ["shop"], select };
    if (this.holds === "documents") return COMPARE_DOCUMENTS[kind](this.source.client, place, scope);
    // Lines lack what foreign keys cascade to.
    if (kind === "jsonl") scope.select = (ns) => ns !== "shop.children" && select(ns);
    return differencesOf({ source: this.source, [kind]: place }, [kind], scope);
  }

  async expectEqual(places, select) {
    for (const [kind, place] of Object.entries(places))
      expect(await this.differences(kind, place, select), kind).toEqual([]);
  }
}

const releases = readdirSync(FROZEN).filter((name) => !name.startsWith("."));

export const SAMPLES = releases.flatMap((release) =>
  ["documents", "tables"].map((holds) => new Sample(release, holds)),
);

const inEachRelease = (holds, folder, needs) =>
  releases
    .filter((release) => !withoutOf(release).includes(needs))
    .map((release) => new Sample(release, holds, folder));

/** Copies that are half done, and a pipeline with a shape. */
export const underWay = (holds) => inEachRelease(holds, `${holds}-under-way`);

/** Half-done copies in the other targets, and a target that is being mended. */
export const UNFINISHED = ["documents", "tables"].flatMap((holds) => inEachRelease(holds, `${holds}-unfinished`));

/** Records that did not fit, and what a MongoDB target holds back. */
export const IN_OVERLAP = [
  ...inEachRelease("documents", "documents-overlap"),
  ...inEachRelease("tables", "tables-overlap", "mending"),
];

export const STREAMS = inEachRelease("documents", "stream");

export const CLUSTERS = inEachRelease("documents", "cluster");

export const REPLICAS = inEachRelease("tables", "replica");

/** A shadow is a source too, and has a sample of its own as one. */
export const SHADOWS = releases
  .filter((release) => !withoutOf(release).includes("shadow"))
  .map((release) => ["shadow", "shadow/server"].map((folder) => new Sample(release, "tables", folder)));

export const trySync = (cwd, ...args) => run(["sync", ...args, "--state", "state", "--once"], { cwd });

/** Runs a sync to the end of its log, and expects it to go on from each target's checkpoint. */
export async function goOn(cwd, ...args) {
  const result = expectSuccess(await trySync(cwd, ...args, "--json"));
  for (const target of JSON.parse(result.stdout).targets) {
    expect(target).toMatchObject({ copied: 0, consistent: true });
    expect(target.applied).toBeGreaterThan(0);
  }
  return result;
}

export const newer = (what) =>
  new RegExp(`${what} has format 99, and this version reads up to format [\\d.]+\\.[^]*Upgrade Tailrace`);

/** The same text with a later format, wherever it names one, however deeply it is quoted. */
export function raised(text) {
  const changed = text.replace(/("format\\*": ?)1/g, (_, name) => `${name}99`);
  expect(changed).not.toBe(text);
  return changed;
}
