import { expect, it } from "vitest";
import { describeWithMongo } from "../support/suites.js";
import { clusterCampaign } from "./cluster-campaign.js";
import { killCampaign } from "./kill-campaign.js";

describeWithMongo("a random workload under SIGKILL, by each way of reading", () => {
  it.each(["change-stream", "both"])("ends equal from a replica set, by %s", { timeout: 600_000 }, async (read) => {
    expect((await killCampaign({ seed: 5, kills: 12, read, narrow: read === "both" })).faults).toEqual([]);
  });

  it.each(["oplog", "change-stream"])("ends equal while chunks move, by %s", { timeout: 600_000 }, async (read) => {
    const { faults, moves, keyChanges } = await clusterCampaign({ seed: 100, kills: 12, read });
    expect(faults).toEqual([]);
    expect(Math.min(moves, keyChanges)).toBeGreaterThan(0);
  });
});
