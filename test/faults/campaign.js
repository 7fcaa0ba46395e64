// The kill campaign over many seeds and versions: npm run campaign -- --seeds 3 --versions 5.0,8.0
import { parseArgs } from "node:util";
import { killCampaign } from "./kill-campaign.js";

const { values } = parseArgs({
  options: {
    versions: { type: "string", default: "5.0,6.0,7.0,8.0,8.3" },
    "first-seed": { type: "string", default: "100" },
    seeds: { type: "string", default: "2" },
    kills: { type: "string", default: "20" },
  },
});

for (const version of values.versions.split(",")) {
  for (let index = 0; index < Number(values.seeds); index++) {
    const seed = Number(values["first-seed"]) + index;
    const { faults, killedWhile, steps } = await killCampaign({
      version,
      seed,
      kills: Number(values.kills),
      narrow: seed % 2 === 1,
    });
    console.log(
      `MongoDB ${version}, seed ${seed}: ${steps} steps, killed while ${JSON.stringify(killedWhile)}, ${faults.length} faults`,
    );
    for (const fault of faults.slice(0, 10)) console.log(`  ${fault}`);
    if (faults.length > 0) process.exitCode = 1;
  }
}
