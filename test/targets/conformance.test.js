import { ALL, useScenario } from "../support/scenario.js";
import { describeWithMongo } from "../support/suites.js";
import { conformanceSuite } from "./conformance.js";

describeWithMongo("conformance", () => {
  const scenario = useScenario();
  for (const kind of ALL) conformanceSuite(kind, scenario);
});
