// MySQL or MariaDB as the campaign's source.
import { startMysql } from "../../support/mysqld.js";
import { startProxy } from "../../support/proxy.js";
import { differencesOf } from "../../support/tables/targets.js";
import { CASCADED_TO, KEYLESS, TableWorkload } from "../../support/tables/workload.js";
import { networkFaults, serverFaults } from "./servers.js";

const ROWS = 1500;
const PULSE = `CREATE DATABASE pulse; CREATE TABLE pulse.marks (id VARCHAR(20) PRIMARY KEY);
  CREATE TABLE pulse.beats (id INT PRIMARY KEY, later INT)`;

/** A `format` other than ROW needs a MySQL target or a `shadow`. */
export class MysqlSource {
  counts = {};
  #beating;
  #lasting;

  constructor(options) {
    this.options = options;
    this.excluded = options.lock === "none" || options.hasSearch ? KEYLESS : [];
  }

  async start(own) {
    const { version, seed, format = "ROW", gtids, lock, shadow } = this.options;
    this.server = own(await startMysql({ version, gtids, args: [`--binlog-format=${format}`] }));
    this.proxy = own(await startProxy(this.server, { anyProtocol: true, halfOpen: true }));
    this.address = this.proxy.uri;
    this.flags = [...(lock ? ["--lock", lock] : []), ...this.excluded.flatMap((ns) => ["--exclude", ns])];
    if (shadow) {
      const server = own(await startMysql({ version, args: ["--binlog-format=ROW", "--local-infile=1"] }));
      this.flags.push("--shadow", server.uri);
    }
    this.workload = new TableWorkload(this.server, { seed, rows: ROWS });
    await this.workload.populate();
    await this.server.query(PULSE);
    const tables = await this.server.query(`SELECT CONCAT(table_schema, '.', table_name) AS ns
      FROM information_schema.tables WHERE table_schema IN ('shop', 'pulse') AND table_type = 'BASE TABLE'`);
    this.#lasting = tables.map(({ ns }) => ns).filter((ns) => !/draft/.test(ns) && !this.excluded.includes(ns));
  }

  get steps() {
    return this.workload.steps;
  }

  step() {
    return this.workload.step();
  }

  /** A prepared transaction holds table locks off for as long as it waits. */
  async endRound() {
    if (this.options.lock === "table") await this.workload.decideAll();
  }

  finish() {
    return this.workload.finish();
  }

  chores() {
    const beat = async (n) => {
      try {
        this.#beating ??= await this.server.connect({ database: "pulse" });
        await this.#beating.query(`BEGIN; INSERT INTO beats VALUES (${n}, 0);
          UPDATE beats SET later = later + 1 WHERE id = ${n >> 1}; COMMIT`);
      } catch (error) {
        this.#beating?.destroy();
        this.#beating = undefined;
        throw error;
      }
    };
    return [{ pause: 60, act: beat }];
  }

  isServerError(error) {
    return error.fatal || error.errno !== undefined;
  }

  mark(id) {
    return this.server.query("REPLACE INTO pulse.marks VALUES (?)", [id]);
  }

  offers() {
    const options = { weight: 1.5, afterStart: () => this.workload.reconnect() };
    return [...serverFaults("source", this.server, options), ...networkFaults("source", [this.proxy])];
  }

  async loseLog() {
    const { server } = this;
    // A new copy needs the file in which a waiting transaction was prepared.
    await this.workload.decideAll();
    // A file is not purged while a session reads it.
    this.proxy.cutAll();
    await server.purgeOld();
  }

  async differences(kind, place) {
    // Only MySQL 9.6 and later log what foreign keys cascade to, and a stream cannot work it out.
    const unseen = kind === "jsonl" && this.server.version !== "9.6" ? CASCADED_TO : [];
    const select = (ns) => !this.excluded.includes(ns) && !unseen.includes(ns);
    const options = { select, mayRepeat: this.options.lock === "none" };
    const differences = await differencesOf({ source: this.server, [kind]: place }, [kind], options);
    return differences.map((text) => text.slice(`${kind}: `.length));
  }

  async longOperations() {
    const sessions = await this.server.query(`SELECT time, state, LEFT(info, 300) AS info
      FROM information_schema.processlist WHERE command = 'Query' AND time >= 10`);
    return sessions.map((session) => JSON.stringify(session));
  }

  /** The tables that the workload never drops or empties. */
  lasting() {
    return this.#lasting;
  }
}
