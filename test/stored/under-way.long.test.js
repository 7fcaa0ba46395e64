import { afterAll, beforeAll } from "vitest";
import { describeWithServers } from "../support/suites.js";
import { startTargets } from "../support/tables/targets.js";
import { underWay } from "./samples.js";
import { underWayCases } from "./under-way.js";

const SERVERS = ["mongodb", "mysql", "postgres"];

describeWithServers("all frozen work that was under way", { mysql: ["8.4"], postgres: true, mongodb: true }, () => {
  const targets = {};
  beforeAll(async () => {
    Object.assign(targets, await startTargets(SERVERS, { version: "8.4" }));
  });
  afterAll(() => Promise.all(Object.values(targets).map((server) => server.stop())));

  for (const sample of ["documents", "tables"].flatMap(underWay)) underWayCases(sample, SERVERS, targets);
});
