import { ALL, useScenario } from "../support/scenario.js";
import { describeWithServers } from "../support/suites.js";
import { conformanceSuite } from "./conformance.js";

describeWithServers("conformance", { mongodb: true, postgres: true }, () => {
  const scenario = useScenario({ postgres: true });
  for (const kind of [...ALL, "postgres"]) conformanceSuite(kind, scenario);
});
