// A MySQL target whose sync was killed in the middle of work that cannot be rolled back. Each such state has a note.
import { clear } from "../../test/stored/shelves.js";
import { until } from "../../test/support/wait.js";
import { mysqlSource } from "./sources.js";

const numbered = (name, id) => `CREATE TABLE ${name} (id INT PRIMARY KEY); INSERT INTO ${name} VALUES (${id})`;
const swap = (name) => `RENAME TABLE ${name} TO ${name}_aside, ${name}_twin TO ${name}, ${name}_aside TO ${name}_twin`;

const TABLES = `
  CREATE DATABASE shop; USE shop;
  ${numbered("alter_pending", 1)}; ${numbered("alter_done", 1)};
  ${numbered("swap_pending", 1)}; ${numbered("swap_pending_twin", 2)};
  ${numbered("swap_done", 1)}; ${numbered("swap_done_twin", 2)};
  CREATE TABLE guards (doc JSON); INSERT INTO guards VALUES ('1');
  CREATE TABLE writing (id INT) ENGINE = MyISAM;
  CREATE TABLE temporary (id INT PRIMARY KEY);
  ${numbered("temporary_hidden", 1)};
  CREATE TRIGGER guards_doubling BEFORE INSERT ON guards FOR EACH ROW SET NEW.doc = JSON_ARRAY(NEW.doc, NEW.doc)`;

/**
 * Each sample has the tables whose names begin with its own, and is cut off in applying `change`: before its first
 * statement on the table of that name, or after the one that makes the query `upTo` give a row.
 */
const CUTS = {
  alter_pending: { change: "ALTER TABLE alter_pending ADD n INT DEFAULT 7" },
  alter_done: {
    change: "ALTER TABLE alter_done ADD n INT DEFAULT 7",
    upTo: "SHOW COLUMNS FROM shop.alter_done LIKE 'n'",
  },
  swap_pending: { change: swap("swap_pending") },
  swap_done: { change: swap("swap_done"), upTo: "SELECT * FROM shop.swap_done WHERE id = 2" },
  // A keyless table with JSON is changed by SQL, so its trigger is replaced.
  guards: {
    change: "UPDATE guards SET doc = '2'",
    upTo: "SELECT 1 WHERE NOT EXISTS (SELECT * FROM information_schema.TRIGGERS WHERE TRIGGER_SCHEMA = 'shop')",
  },
  writing: { change: "INSERT INTO writing VALUES (1)", upTo: "SELECT * FROM shop.writing" },
};

/** The temporary table hides a real one, which a target that had forgotten it would read. */
const MAKE_TEMPORARY = `SET binlog_format = STATEMENT;
  CREATE TEMPORARY TABLE temporary_hidden (id INT); INSERT INTO temporary_hidden VALUES (2)`;
const USE_TEMPORARY = "INSERT INTO temporary SELECT * FROM temporary_hidden; DROP TEMPORARY TABLE temporary_hidden";

export const replica = () => mysqlSource();

/** A lock on the table holds each of the sync's statements up, and the sync is frozen while one is let through. */
async function cutOff(server, table, upTo, start) {
  const holder = await server.connect();
  const lock = () => holder.query(`LOCK TABLES shop.${table} READ`);
  const sessions = (condition) => server.query(`SELECT ID FROM information_schema.PROCESSLIST WHERE ${condition}`);
  await lock();
  const running = start();
  for (;;) {
    const waiting = async () => (await sessions("STATE = 'Waiting for table metadata lock'"))[0];
    const { ID } = await until(waiting, `the sync to reach ${table}`);
    running.child.kill("SIGSTOP");
    await (upTo ? holder.query("UNLOCK TABLES") : server.query(`KILL QUERY ${ID}`));
    await until(async () => (await sessions(`ID = ${ID} AND COMMAND = 'Sleep'`))[0], "its statement to end");
    if (!upTo || (await server.query(upTo)).length > 0) break;
    await lock();
    running.child.kill("SIGCONT");
  }
  await running.kill("SIGKILL");
  holder.destroy();
}

export async function recordReplica(recorder) {
  const { history, source } = recorder;
  const target = recorder.servers.mysql;
  await history.server.query(TABLES);
  await history.beginLog();

  async function record(sample, change, apply) {
    const selection = ["--include", `shop.${sample}*`];
    const once = () => recorder.once(sample, [source, target.uri, ...selection]);
    await clear("mysql", target);
    await once();
    await history.server.query(change);
    await (apply ? apply(() => recorder.follow(sample, target.uri, ...selection)) : once());
    await recorder.save("mysql", sample);
  }
  for (const [sample, { change, upTo }] of Object.entries(CUTS))
    await record(sample, change, (start) => cutOff(target, sample, upTo, start));
  await record("temporary", MAKE_TEMPORARY);
  await history.server.query(USE_TEMPORARY);
  await recorder.saveSource();
}
