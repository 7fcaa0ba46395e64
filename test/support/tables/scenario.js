// What tests of a sync from MySQL need: servers for the file, and a database and a folder for each test.
//
//   describeWithServers("…", { mysql: ["8.4"], postgres: true }, () => {
//     const s = useTables({ source: { version: "8.4" }, targets: ["postgres", "mysql"] });
//     it("…", async () => {
//       await s.sql("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)"); // in the database `s.name`
//       await s.once(["sqlite", "postgres"]);
//       await s.expectEqual(["sqlite", "postgres"]);
//       const running = s.start(["mysql"], ["--resync"]);
//       await s.becomesEqual(["mysql"]);
//       expectFailure(await s.tryOnce(["jsonl"], ["--from", "binlog.000000:4"]), 3, /no longer/);
//     });
//   });
//
// The kinds of target are mysql, postgres and mongodb, whose servers are `s.mysql`, `s.postgres` and `s.mongodb`, and
// sqlite and jsonl, whose paths are `s.sqlite` and `s.jsonl`. The source is `s.source`.
import { afterAll, afterEach, beforeAll, beforeEach, expect } from "vitest";
import { run, start } from "../cli.js";
import { startMysql } from "../mysqld.js";
import { expectSuccess, useFolder } from "../scenario.js";
import { until } from "../wait.js";
import { addressOf, differencesOf, startTargets } from "./targets.js";

export { expectFailure, expectSuccess, query, range } from "../scenario.js";

class TableScenario {
  /** Names of tables that are neither selected nor compared. */
  leftOut = [];

  get sqlite() {
    return this.file("copy.db");
  }

  get jsonl() {
    return this.file("changes.jsonl");
  }

  /** Runs statements on the source, in a session that lasts for the test. */
  async sql(text, values) {
    return (await this.session.query(text, values))[0];
  }

  /** `targets` are kinds or addresses. Unless `flags` has an `--include`, the test's own database is selected. */
  args(targets, flags = [], source = this.source.uri) {
    const include = flags.includes("--include") ? [] : ["--include", `${this.name}.*`];
    include.push(...this.leftOut.flatMap((table) => ["--exclude", `*.${table}`]));
    const addresses = targets.map((kind) => addressOf(this, kind));
    return ["sync", source, ...addresses, "--state", this.file("state"), "--name", this.name, ...include, ...flags];
  }

  start(targets, flags, source) {
    return start(this.args(targets, flags, source));
  }

  tryOnce(targets, flags = [], source = undefined) {
    return run(this.args(targets, [...flags, "--once"], source));
  }

  async once(targets, flags, source) {
    return expectSuccess(await this.tryOnce(targets, flags, source));
  }

  /** `options` are those of `../oracle/rows.js`. */
  differences(targets, options) {
    const select = (ns) => !this.leftOut.includes(ns.split(".")[1]) && (options?.select?.(ns) ?? true);
    return differencesOf(this, targets, { databases: [this.name], ...options, select });
  }

  async expectEqual(targets, options) {
    expect(await this.differences(targets, options)).toEqual([]);
  }

  async becomesEqual(targets, options) {
    const isEqual = async () => (await this.differences(targets, options)).length === 0;
    await until(isEqual, "equal targets", 40_000, 500).catch(() => this.expectEqual(targets, options));
  }

  /** The end of the source's log. */
  position() {
    return this.source.position();
  }
}

/** `source` and `mysql` are options of `startMysql`, for the source and for a MySQL target. */
export function useTables({ source = {}, targets = [], mysql = { version: source.version } } = {}) {
  const scenario = new TableScenario();
  let count = 0;
  beforeAll(async () => {
    const [server, others] = await Promise.all([startMysql(source), startTargets(targets, mysql)]);
    Object.assign(scenario, { source: server }, others);
  }, 180_000);
  beforeEach(async () => {
    scenario.name = `case${String(++count).padStart(3, "0")}`;
    scenario.session = await scenario.source.connect();
    await scenario.sql(`CREATE DATABASE ${scenario.name} CHARACTER SET utf8mb4; USE ${scenario.name}`);
  });
  scenario.file = useFolder();
  afterEach(() => scenario.session?.destroy());
  afterAll(() => Promise.all(["source", ...targets].map((kind) => scenario[kind]?.stop?.())));
  return scenario;
}
