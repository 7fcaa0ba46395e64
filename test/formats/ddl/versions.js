import { defaultMysqlVersion } from "../../support/programs.js";

/** The two families have grammars of their own. TAILRACE_TEST_MYSQL names one version to run in their place. */
export const versions = process.env.TAILRACE_TEST_MYSQL ? [defaultMysqlVersion] : [defaultMysqlVersion, "mariadb"];
