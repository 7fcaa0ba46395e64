// A source and a MySQL target. TAILRACE_TEST_MYSQL chooses both, and TAILRACE_TEST_MYSQL_TARGET another target.
import { defaultMysqlVersion } from "../../support/programs.js";
import { describeWithServers } from "../../support/suites.js";
import { useTables } from "../../support/tables/scenario.js";

export const SOURCE = defaultMysqlVersion;
export const TARGET = process.env.TAILRACE_TEST_MYSQL_TARGET || SOURCE;
export const MYSQL = ["mysql"];

export function describePair(name, body, { targetArgs = [], from = SOURCE, to = TARGET } = {}) {
  describeWithServers(`${name}, from ${from} to ${to}`, { mysql: [from, to] }, () => {
    const args = ["--log-bin-trust-function-creators", "--event-scheduler=ON"];
    const source = { version: from, args: [...args, "--local-infile", "--binlog-format=ROW"] };
    body(useTables({ source, targets: MYSQL, mysql: { version: to, args: [...args, ...targetArgs] } }));
  });
}

/** The address of a user with privileges on databases and none on the server, who must write rows as SQL. */
export async function plainUser(s, databases = [s.name]) {
  const user = `${s.name}@'127.0.0.1'`;
  const grants = [...databases, "_tailrace"].map((name) => `GRANT ALL ON ${name}.* TO ${user}`);
  await s.mysql.query(`CREATE USER IF NOT EXISTS ${user}; ${grants.join(";")}`);
  return [`mysql://${s.name}@${s.mysql.host}`];
}

/** Both ways in which rows reach the target, each with a function that gives its addresses. */
export const WAYS = [
  ["row events", async () => MYSQL],
  ["SQL", plainUser],
];

export async function inTarget(s, sql) {
  return (await s.mysql.query(`USE ${s.name}; ${sql}`)).at(-1);
}

export async function serverCount(server, name) {
  return Number((await server.query(`SHOW GLOBAL STATUS LIKE '${name}'`))[0].Value);
}
