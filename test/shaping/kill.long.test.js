import { writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { runCampaign } from "../faults/campaign/run.js";
import { useFolder } from "../support/scenario.js";
import { describeWithServers } from "../support/suites.js";
import { transformFile } from "./support.js";

describeWithServers("shaped documents under SIGKILL", { mongodb: true }, () => {
  const file = useFolder();

  it("equal the source, after a shape that changes nothing", { timeout: 300_000 }, async () => {
    const shape = { match: "*", transform: transformFile({ file }, "(record) => record"), exclude: "absent.field" };
    writeFileSync(file("config.json"), JSON.stringify({ shapes: [shape] }));
    const { failures } = await runCampaign({
      ...{ source: "mongodb", targets: ["sqlite", "jsonl"], seed: 7, kinds: ["kill"], faults: 10, read: "oplog" },
      flags: ["--config", file("config.json")],
      isShaped: true,
      writes: { without: ["timeSeries", "timeSeriesChange"] },
    });
    expect(failures).toEqual([]);
  });
});
