// The kill campaigns over many seeds and versions:
//   npm run campaign -- --seeds 3 --versions 5.0,8.0
//   npm run campaign -- --source cluster --versions 8.0 --read oplog,change-stream,both
//   npm run campaign -- --source mysql --versions 8.4,mariadb --formats ROW --targets postgres,sqlite --kills 30
import { parseArgs } from "node:util";
import { MYSQL_VERSIONS } from "../support/programs.js";
import { clusterCampaign } from "./cluster-campaign.js";
import { killCampaign } from "./kill-campaign.js";
import { tableCampaign } from "./table-campaign.js";

const { values } = parseArgs({
  options: {
    source: { type: "string", default: "mongodb" },
    versions: { type: "string" },
    "first-seed": { type: "string", default: "100" },
    seeds: { type: "string", default: "2" },
    kills: { type: "string", default: "20" },
    formats: { type: "string", default: "ROW,MIXED,STATEMENT" },
    read: { type: "string", default: "oplog" },
    targets: { type: "string" },
    verbose: { type: "boolean", default: false },
  },
});

/** For each source: its versions, and the runs for one seed. The seed also picks the settings. */
const SOURCES = {
  mongodb: {
    versions: ["5.0", "6.0", "7.0", "8.0", "8.3"],
    run: killCampaign,
    variants: (seed) => values.read.split(",").map((read) => ({ read, narrow: seed % 2 === 1 })),
  },
  cluster: {
    versions: ["5.0", "8.0", "8.3"],
    run: clusterCampaign,
    variants: () => values.read.split(",").map((read) => ({ read })),
  },
  mysql: {
    versions: MYSQL_VERSIONS,
    run: tableCampaign,
    variants: (seed) =>
      values.formats.split(",").map((format) => ({
        format,
        gtids: seed % 2 === 1,
        lock: [undefined, "table", format === "ROW" ? "none" : undefined][seed % 3],
        targets: values.targets?.split(","),
        onOutput: values.verbose ? console.error : undefined,
      })),
  },
};

const source = SOURCES[values.source];
if (!source) throw new Error(`--source is one of ${Object.keys(SOURCES).join(", ")}`);

for (const version of values.versions?.split(",") ?? source.versions) {
  for (let index = 0; index < Number(values.seeds); index++) {
    const seed = Number(values["first-seed"]) + index;
    for (const variant of source.variants(seed)) {
      const options = { version, seed, kills: Number(values.kills), ...variant };
      const { faults, ...counts } = await source.run(options);
      console.log(`${values.source} ${JSON.stringify(options)}: ${JSON.stringify(counts)}, ${faults.length} faults`);
      for (const fault of faults.slice(0, 10)) console.log(`  ${fault}`);
      if (faults.length > 0) process.exitCode = 1;
    }
  }
}
