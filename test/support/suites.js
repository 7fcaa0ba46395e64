// Suites that need real programs. Without them a suite is skipped loudly; in CI it fails.
import { describe, it } from "vitest";
import {
  findChromium,
  findDebezium,
  findKafka,
  findMongod,
  findMongoTool,
  findMysqlProgram,
  findPgBouncer,
  findPostgresProgram,
  findSearchEngine,
  MissingProgram,
} from "./programs.js";

/** A slow case, which only `npm run test:long` runs. */
export const itWhenLong = it.runIf(import.meta.env.MODE === "long");

/** Of the four scripted faults, `npm test` runs the hardest: a write that lands, and is reported to have failed. */
export const itUnlessSlowFault = (name) => (/refuse$|never reply|reply late/.test(name) ? itWhenLong : it);

/** `describeWithMongo(name, body)`, or `describeWithMongo(name, { version, versions, tools }, body)`. */
export function describeWithMongo(name, ...rest) {
  const body = rest.pop();
  const { version, versions = [version], tools = false } = rest[0] ?? {};
  return describeWith(name, body, () => {
    for (const each of versions) findMongod(each);
    if (tools) findMongoTool("mongodump");
  });
}

/** `describeWithServers(name, { mysql: ["8.4", "mariadb"], postgres: true, mongodb: true, browser: true }, body)`. */
export function describeWithServers(
  name,
  {
    mysql = [],
    postgres = false,
    pgbouncer = false,
    mongodb = false,
    search = [],
    kafka = false,
    debezium = false,
    browser = false,
  },
  body,
) {
  return describeWith(name, body, () => {
    for (const version of mysql) findMysqlProgram("mysqld", version);
    if (postgres) findPostgresProgram("postgres");
    if (pgbouncer) findPgBouncer();
    if (mongodb) findMongod();
    if (kafka) findKafka();
    if (debezium) findDebezium();
    if (browser) findChromium();
    for (const program of search) findSearchEngine(program);
  });
}

function describeWith(name, body, findPrograms) {
  try {
    findPrograms();
  } catch (error) {
    if (!(error instanceof MissingProgram)) throw error;
    return describeMissing(name, error, body);
  }
  return describe(name, body);
}

function describeMissing(name, error, body) {
  if (process.env.CI) {
    return describe(name, () => {
      it("has the programs that it needs", () => {
        throw error;
      });
    });
  }
  // Not console.warn: the runner may hide the console of a file in which nothing ran.
  process.stderr.write(`\nSKIPPED "${name}": ${error.message}\n`);
  return describe.skip(name, body);
}
