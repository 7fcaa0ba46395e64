// Freezes what a build stores, from real servers, on Linux. See docs/formats.md.
//   node scripts/record-formats/main.js RELEASE [--build FOLDER] [--without kafka,relay,skip]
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
import { cluster } from "./cluster.js";
import { documents } from "./documents.js";
import { Recorder } from "./recorder.js";
import { tables } from "./tables.js";
import { documentsUnderWay, tablesUnderWay } from "./under-way.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
/** What an older build may lack. */
const PARTS = ["kafka", "relay", "skip"];
/** A release's folders, each with its history and the way to record that. */
const SAMPLES = [
  ["documents", documents, "record"],
  ["tables", tables, "record"],
  ["documents-under-way", documentsUnderWay, "recordUnderWay"],
  ["tables-under-way", tablesUnderWay, "recordUnderWay"],
  ["stream", async () => ({ ...(await documents()), name: "stream" }), "recordStream"],
  ["cluster", cluster, "recordCluster"],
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
const missing = SAMPLES.filter(([name]) => !existsSync(join(frozen, name)));
if (missing.length === 0)
  refuse(`${release} is frozen already, and is never recorded again. Give the new release's name.`);
const build = resolve(values.build);
const main = join(build, "dist/cli/main.js");
if (!existsSync(main)) refuse(`There is no ${main}. Run npm run build in that checkout.`);

const lacks = isNew ? without : readJson(join(frozen, "release.json")).without;
const has = (part) => !lacks.includes(part);
const scratch = tempFolder("formats");
const into = scratch.file("frozen");
const servers = await startTargets([...KINDS, ...(isNew ? SEARCH_KINDS : [])]);
try {
  if (isNew && has("kafka")) servers.kafka = await startKafka();
  for (const [, begin, way] of missing) {
    const history = await begin();
    const recorder = new Recorder({ main, has, servers, history, work: scratch.file("work"), into });
    await recorder[way]().finally(() => history.server.stop());
  }
  if (servers.kafka) {
    // A group knows its topic by id and its records by offset, and only the broker's own files keep those.
    await servers.kafka.kill("SIGTERM");
    pack(servers.kafka.folder.file("data"), join(into, "kafka.tar.gz"));
  }
  if (isNew) writeJson(join(into, "release.json"), { without });
  requireAnonymous(into, build);
  cpSync(into, frozen, { recursive: true });
} finally {
  await killAll();
  await Promise.all(Object.values(servers).map((server) => server.stop()));
  scratch.remove();
}
