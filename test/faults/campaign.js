// The fault campaign, which docs/faults.md describes.
import { appendFileSync, readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { MYSQL_VERSIONS } from "../support/programs.js";
import { KINDS, SEARCH_KINDS } from "../support/tables/targets.js";
import { FAULT_KINDS } from "./campaign/plan.js";
import { runCampaign } from "./campaign/run.js";
import { tally } from "./campaign/tally.js";
import { TARGETS } from "./campaign/targets.js";

const text = (about, fallback) => ({ type: "string", about, ...(fallback && { default: fallback }) });
const OPTIONS = {
  source: text("any of mongodb, cluster, mysql; all, or mongodb if --versions is given"),
  versions: text("of the source, where mariadb is one; all by default"),
  targets: text(`any of ${Object.keys(TARGETS).join(", ")}; all by default`),
  "first-seed": text("the seed to begin with", "100"),
  seeds: text("how many seeds to run", "1"),
  faults: text("how many faults in each run", "40"),
  kinds: text(`any of ${FAULT_KINDS.join(", ")}; all by default`),
  kills: text("short for so many --faults of the kind kill"),
  formats: text("of the binlog", "ROW,MIXED,STATEMENT"),
  read: text("any of oplog, change-stream, both", "oplog"),
  record: text("a file to add each run to; all that it holds is counted"),
  verbose: { type: "boolean", about: "show each round and Tailrace's log" },
  help: { type: "boolean", about: "show this" },
};
const { values } = parseArgs({ options: OPTIONS });

if (values.help) {
  console.log("Usage: npm run campaign -- [options]\nLists take commas. docs/faults.md describes the faults.");
  for (const [name, { about, default: fallback }] of Object.entries(OPTIONS))
    console.log(`  --${name.padEnd(12)}${about}${fallback ? ` (${fallback})` : ""}`);
  process.exit();
}

function listOf(flag, allowed) {
  const list = values[flag]?.split(",");
  if (list?.some((name) => !allowed.includes(name))) throw new Error(`--${flag} takes ${allowed.join(", ")}`);
  return list;
}

function numberOf(flag, least) {
  if (!/^\d+$/.test(values[flag]) || values[flag] < least) throw new Error(`--${flag} takes a number from ${least}`);
  return Number(values[flag]);
}

const targets = listOf("targets", Object.keys(TARGETS));
/** The servers in Java have runs of their own: a search index narrows what the workload may do. */
const groups = targets ? [targets] : [KINDS, [...SEARCH_KINDS, "kafka"]];
const reads = listOf("read", ["oplog", "change-stream", "both"]);
const documentRuns = (more) => reads.flatMap((read) => groups.map((targets) => ({ targets, read, ...more })));

/** For each source: its versions, and the runs for one seed. The seed also picks the settings. */
const SOURCES = {
  mongodb: { versions: ["5.0", "6.0", "7.0", "8.0", "8.3"], runs: (seed) => documentRuns({ narrow: seed % 2 === 1 }) },
  cluster: { versions: ["5.0", "6.0", "7.0", "8.0", "8.3"], runs: () => documentRuns() },
  mysql: {
    versions: MYSQL_VERSIONS,
    runs: (seed) =>
      listOf("formats", ["ROW", "MIXED", "STATEMENT"]).flatMap((format) => {
        const lock = [undefined, "table", format === "ROW" ? "none" : undefined][seed % 3];
        const chosen = format === "ROW" || targets ? groups : [["mysql"]];
        const way = (targets) => format !== "ROW" && String(targets) !== "mysql" && { shadow: true };
        return chosen.map((targets) => ({ targets, format, gtids: seed % 2 === 1, lock, ...way(targets) }));
      }),
  },
};

const sources = listOf("source", Object.keys(SOURCES)) ?? (values.versions ? ["mongodb"] : Object.keys(SOURCES));
const faults = numberOf(values.kills ? "kills" : "faults", 1);
const kinds = values.kills ? ["kill"] : listOf("kinds", FAULT_KINDS);
const seeds = Array.from({ length: numberOf("seeds", 0) }, (_, index) => numberOf("first-seed", 0) + index);
const onOutput = values.verbose ? (text) => process.stderr.write(text) : undefined;
const results = [];

for (const source of sources) {
  for (const version of values.versions?.split(",") ?? SOURCES[source].versions) {
    for (const settings of seeds.flatMap((seed) => SOURCES[source].runs(seed).map((run) => ({ seed, ...run })))) {
      const [options, began] = [{ source, version, ...settings, faults, ...(kinds && { kinds }) }, Date.now()];
      const { failures, injected, ...counts } = await runCampaign({ ...options, onOutput });
      counts.seconds = Math.round((Date.now() - began) / 1000);
      console.log(`${JSON.stringify(options)}: ${injected.length} faults, ${JSON.stringify(counts)}`);
      console.log(failures.length > 0 ? `  FAILED ${failures.slice(0, 10).join("\n  ")}` : "  equal");
      if (failures.length > 0) process.exitCode = 1;
      results.push({ ...options, failures, injected, ...counts });
      if (values.record) appendFileSync(values.record, `${JSON.stringify(results.at(-1))}\n`);
    }
  }
}

const recorded = () =>
  readFileSync(values.record, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
console.log(tally(values.record ? recorded() : results));
// After a failure, a driver may still be trying to reach a server that is gone.
process.exit();
