import { defaultMysqlVersion } from "../support/programs.js";
import { describeWithServers } from "../support/suites.js";
import { range, useTables } from "../support/tables/scenario.js";
import { SEARCH_KINDS } from "../support/tables/targets.js";
import { cascadeSuite } from "./conformance-cascades.js";
import { rowConformanceSuite } from "./conformance-rows.js";

/** The suites' tables without a key, which a search index refuses, and those with an empty one, which OpenSearch does. */
const REFUSED = ["bag", "visits", "houses", "copies", ...range(6, (n) => `g${n}`), "p0", "c0", "p5", "c5"];

describeWithServers("conformance", { mysql: [defaultMysqlVersion], search: SEARCH_KINDS }, () => {
  const scenario = useTables({ source: { args: ["--binlog-format=ROW"] }, targets: SEARCH_KINDS });
  scenario.leftOut = REFUSED;
  rowConformanceSuite(SEARCH_KINDS, scenario);
  cascadeSuite(SEARCH_KINDS, scenario);
});
