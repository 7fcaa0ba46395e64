// Freezes what a build stores, from real servers, on Linux. See docs/formats.md.
//   node scripts/record-formats/main.js RELEASE [--build FOLDER] [--without PART,…]
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { homedir, hostname, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { gunzipSync } from "node:zlib";
import { pack, readJson, writeJson } from "../../test/stored/shelves.js";
import { killAll, tempFolder } from "../../test/support/cli.js";
import { startKafka } from "../../test/support/kafka.js";
import { KINDS, SEARCH_KINDS, startTargets } from "../../test/support/tables/targets.js";
import { recordCheckpoints, recordStream } from "./checkpoints.js";
import { cluster, recordCluster } from "./cluster.js";
import { documents } from "./documents.js";
import { documentsInOverlap, recordOverlap, tablesInOverlap } from "./overlap.js";
import { Recorder } from "./recorder.js";
import { recordReplica, replica } from "./replica.js";
import { recordShadow, statements } from "./shadow.js";
import { tables } from "./tables.js";
import { documentsUnderWay, recordUnderWay, tablesUnderWay } from "./under-way.js";
import { documentsUnfinished, recordUnfinished, tablesUnfinished } from "./unfinished.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
/** What an older build may lack. */
const PARTS = ["kafka", "relay", "skip", "mending", "cutover", "shadow", "late-indexes"];
/** A release's folders, each with its history and the way to record that. Those of one `broker` share its files. */
const SAMPLES = [
  { name: "documents", begin: documents, record: recordCheckpoints, broker: "kafka" },
  { name: "tables", begin: tables, record: recordCheckpoints, broker: "kafka" },
  { name: "documents-unfinished", begin: documentsUnfinished, record: recordUnfinished, broker: "kafka-unfinished" },
  { name: "tables-unfinished", begin: tablesUnfinished, record: recordUnfinished, broker: "kafka-unfinished" },
  { name: "documents-under-way", begin: documentsUnderWay, record: recordUnderWay },
  { name: "tables-under-way", begin: tablesUnderWay, record: recordUnderWay },
  { name: "documents-overlap", begin: documentsInOverlap, record: recordOverlap, broker: "kafka-overlap" },
  { name: "tables-overlap", begin: tablesInOverlap, record: recordOverlap, needs: "mending" },
  { name: "stream", begin: documents, record: recordStream },
  { name: "cluster", begin: cluster, record: recordCluster },
  { name: "replica", begin: replica, record: recordReplica },
  { name: "shadow", begin: statements, record: recordShadow },
];

function refuse(message) {
  console.error(message);
  process.exit(2);
}

function requireAnonymous(folder, build) {
  const boot = readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim();
  const telling = [
    `${tmpdir()}/`,
    `${homedir()}/`,
    ROOT,
    build,
    boot,
    ...[":", '"', "\\"].map((end) => `"${hostname()}${end}`),
  ];
  for (const file of readdirSync(folder, { recursive: true, withFileTypes: true }).filter((each) => each.isFile())) {
    const bytes = readFileSync(join(file.parentPath, file.name));
    const plain = file.name.endsWith(".gz") ? gunzipSync(bytes) : bytes;
    const found = telling.find((text) => plain.includes(text));
    if (found) throw new Error(`${file.name} holds ${found}, so nothing is frozen.`);
  }
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { build: { type: "string", default: ROOT }, without: { type: "string" } },
});
const [release] = positionals;
const without = values.without?.split(",") ?? [];
if (positionals.length !== 1 || !/^\w[\w.-]*$/.test(release) || !without.every((part) => PARTS.includes(part)))
  refuse(`Usage: node scripts/record-formats/main.js RELEASE [--build FOLDER] [--without ${PARTS}]`);
const frozen = join(ROOT, "test/frozen", release);
const isNew = !existsSync(frozen);
const lacks = isNew ? without : readJson(join(frozen, "release.json")).without;
const has = (part) => !lacks.includes(part);
const missing = SAMPLES.filter(({ name, needs = name }) => has(needs) && !existsSync(join(frozen, name)));
if (missing.length === 0)
  refuse(`${release} is frozen already, and is never recorded again. Give the new release's name.`);
const build = resolve(values.build);
const main = join(build, "dist/cli/main.js");
if (!existsSync(main)) refuse(`There is no ${main}. Run npm run build in that checkout.`);

const scratch = tempFolder("formats");
const into = scratch.file("frozen");
const servers = await startTargets([...KINDS, ...(missing.some(({ broker }) => broker) ? SEARCH_KINDS : [])]);
try {
  for (const broker of new Set(missing.map((sample) => sample.broker))) {
    if (broker && has("kafka")) servers.kafka = await startKafka();
    for (const { name, begin, record } of missing.filter((sample) => sample.broker === broker)) {
      const history = await begin();
      const recorder = new Recorder({ main, has, servers, history, work: scratch.file(name), into: join(into, name) });
      await record(recorder).finally(() => history.server.stop());
    }
    if (!servers.kafka) continue;
    // A group knows its topic by id and its records by offset, and only the broker's own files keep those.
    await servers.kafka.kill("SIGTERM");
    pack(servers.kafka.folder.file("data"), join(into, `${broker}.tar.gz`));
    await servers.kafka.stop();
    delete servers.kafka;
  }
  if (isNew) writeJson(join(into, "release.json"), { without });
  requireAnonymous(into, build);
  cpSync(into, frozen, { recursive: true });
} finally {
  await killAll();
  await Promise.all(Object.values(servers).map((server) => server.stop()));
  scratch.remove();
}
