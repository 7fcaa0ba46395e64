import { MYSQL_VERSIONS } from "../../support/programs.js";
import { describePair } from "./pair.js";
import { privilegeSuite } from "./privileges.js";
import { programSuite } from "./programs.js";

for (const version of MYSQL_VERSIONS) {
  const suites = (s) => {
    programSuite(s);
    privilegeSuite(s, version);
  };
  describePair("MySQL as a replica", suites, { from: version, to: version });
}
