import { writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { killRepeatedly } from "../faults/kill-campaign.js";
import { compareJsonl, compareSqlite } from "../support/oracle/index.js";
import { useScenario } from "../support/scenario.js";
import { describeWithServers } from "../support/suites.js";
import { transformFile } from "./support.js";

describeWithServers("shaped documents under SIGKILL", { mongodb: true }, () => {
  const s = useScenario({ target: null });

  it("equal the source, after a shape that changes nothing", { timeout: 300_000 }, async () => {
    const shape = { match: "*", transform: transformFile(s, "(record) => record"), exclude: "absent.field" };
    writeFileSync(s.file("config.json"), JSON.stringify({ shapes: [shape] }));
    const { faults } = await killRepeatedly({
      source: s.source,
      targets: [s.address("sqlite"), s.address("jsonl")],
      compare: async () => [
        ...(await compareSqlite(s.source.client, s.sqlite, {})),
        ...(await compareJsonl(s.source.client, s.jsonl, {})),
      ],
      file: s.file,
      seed: 7,
      kills: 10,
      flags: ["--config", s.file("config.json")],
      writes: { without: ["timeSeries", "timeSeriesChange"] },
    });
    expect(faults).toEqual([]);
  });
});
