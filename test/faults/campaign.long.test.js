import { expect, it } from "vitest";
import { describeWithServers } from "../support/suites.js";
import { KINDS, SEARCH_KINDS } from "../support/tables/targets.js";
import { runCampaign } from "./campaign/run.js";

const IN_JAVA = [...SEARCH_KINDS, "kafka"];
const SHADOWED = { source: "mysql", shadow: true, kinds: ["kill"], faults: 12 };

/** What the two short runs leave out. */
const RUNS = {
  "a cluster, by its oplogs": { source: "cluster", version: "8.3", seed: 100, targets: KINDS, read: "oplog" },
  "a cluster, by a change stream": {
    source: "cluster",
    version: "8.0",
    seed: 101,
    targets: ["postgres", "sqlite"],
    read: "change-stream",
  },
  "part of a replica set, read both ways": {
    source: "mongodb",
    version: "8.0",
    seed: 5,
    targets: KINDS,
    read: "both",
    narrow: true,
  },
  "a replica set, in search and Kafka": { source: "mongodb", version: "5.0", seed: 4, targets: IN_JAVA, read: "oplog" },
  "MariaDB, in search and Kafka": { source: "mysql", version: "mariadb", seed: 6, targets: IN_JAVA },
  "MySQL's statements": {
    source: "mysql",
    version: "8.4",
    seed: 2,
    targets: ["mysql"],
    format: "STATEMENT",
    gtids: true,
  },
  "MySQL, through a shadow": {
    ...SHADOWED,
    version: "8.4",
    seed: 4,
    targets: ["postgres", "mongodb"],
    format: "MIXED",
  },
  "MariaDB, through a shadow": { ...SHADOWED, version: "mariadb", seed: 5, targets: ["sqlite"], format: "STATEMENT" },
};

const SERVERS = { mysql: ["8.4", "mariadb"], postgres: true, mongodb: true, search: SEARCH_KINDS, kafka: true };

describeWithServers("the fault campaign", SERVERS, () => {
  it.each(Object.entries(RUNS))("keeps up with %s", { timeout: 900_000 }, async (_, options) => {
    const { failures, struckWhile, moves, keyChanges } = await runCampaign({ faults: 24, ...options });
    expect(failures).toEqual([]);
    expect(struckWhile.following).toBeGreaterThan(0);
    if (options.source === "cluster") expect(Math.min(moves, keyChanges)).toBeGreaterThan(0);
  });
});
