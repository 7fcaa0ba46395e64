import { defaultMysqlVersion } from "../support/programs.js";
import { describeWithServers } from "../support/suites.js";
import { useTables } from "../support/tables/scenario.js";
import { cascadeSuite } from "./conformance-cascades.js";
import { rowConformanceSuite } from "./conformance-rows.js";

const KINDS = ["sqlite", "postgres", "mysql", "mongodb", "jsonl"];

describeWithServers("conformance", { mysql: [defaultMysqlVersion], postgres: true, mongodb: true }, () => {
  const scenario = useTables({ source: { args: ["--binlog-format=ROW"] }, targets: KINDS });
  rowConformanceSuite(KINDS, scenario);
  cascadeSuite(
    KINDS.filter((kind) => kind !== "jsonl"),
    scenario,
  );
});
