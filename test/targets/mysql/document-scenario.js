import { afterAll, beforeAll } from "vitest";
import { startMysql } from "../../support/mysqld.js";
import { compareMysql } from "../../support/oracle/mysql.js";
import { useScenario } from "../../support/scenario.js";

/** A MongoDB source, with a MySQL server as its only target, of the kind `mysql`. */
export function useDocumentsInMysql() {
  const s = useScenario({ target: null });
  beforeAll(async () => {
    s.mysql = await startMysql();
  });
  afterAll(() => s.mysql?.stop());
  s.address = () => s.mysql.uri;
  s.differences = (_, options) => compareMysql(s.source.client, s.mysql, { databases: [s.name], ...options });
  return s;
}
