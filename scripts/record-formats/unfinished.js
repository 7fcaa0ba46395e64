// Half-done copies in the targets that are no database, and a SQLite target that is being mended or was cut over.
import { readdirSync } from "node:fs";
import { DatabaseSync } from "@photostructure/sqlite";
import { until } from "../../test/support/wait.js";
import { copyHalf, copyHalfToServer, firstRow } from "./half-copy.js";
import { FILES, HERE, SEARCH } from "./recorder.js";
import { mongoSource, mysqlSource } from "./sources.js";

/** More than the first page of a collection. */
const BULK = Array.from({ length: 120 }, (_, at) => [at + 1, "p".repeat(60)]);
const NOTES = [1, 2, 3].map((id) => [id, "copied"]);
const WITHOUT_BULK = ["--exclude", "shop.bulk"];
const MODULE = `import { appendFileSync } from "node:fs";
export const upsert = (record) => appendFileSync("calls.jsonl", JSON.stringify(record) + "\\n");
export const remove = upsert;
export function command() {}
`;

export async function documentsUnfinished() {
  const source = await mongoSource();
  const [bulk, notes, lost] = ["bulk", "notes", "lost"].map((name) => source.server.client.db("shop").collection(name));
  return {
    ...source,
    bulk: BULK.length,

    async beforeCopy() {
      await bulk.insertMany(BULK.map(([_id, pad]) => ({ _id, pad })));
      for (const collection of [notes, lost]) await collection.insertMany(NOTES.map(([_id, text]) => ({ _id, text })));
    },

    addNote: (_id) => notes.insertOne({ _id, text: "logged" }),

    async afterCheckpoint() {
      await bulk.updateMany({ _id: { $in: [2, 119] } }, { $set: { pad: "updated" } });
      await bulk.deleteMany({ _id: { $in: [3, 118] } });
      await bulk.insertMany([0, 999].map((_id) => ({ _id, pad: "new" })));
    },
  };
}

export async function tablesUnfinished() {
  const source = await mysqlSource();
  const { server } = source;
  return {
    ...source,
    bulk: BULK.length,

    // The statistics make `bulk` pass for a table that is large enough to have its indexes postponed.
    beforeCopy: () =>
      server.query(
        `CREATE DATABASE shop; USE shop;
        CREATE TABLE bulk (id INT PRIMARY KEY, pad VARCHAR(60), KEY by_pad (pad(9) DESC) COMMENT 'é), ', KEY hidden (pad, id) INVISIBLE)
          STATS_AUTO_RECALC = 0;
        CREATE TABLE notes (id INT PRIMARY KEY, text VARCHAR(20)); CREATE TABLE lost LIKE notes;
        INSERT INTO bulk VALUES ?; INSERT INTO notes VALUES ?; INSERT INTO lost SELECT * FROM notes;
        UPDATE mysql.innodb_table_stats SET n_rows = 50000 WHERE table_name = 'bulk'; FLUSH TABLE bulk`,
        [BULK, NOTES],
      ),

    addNote: (id) => server.query("INSERT INTO notes VALUES (?, 'logged')", [id]),

    afterCheckpoint: () =>
      server.query(`UPDATE bulk SET pad = 'updated' WHERE id IN (2, 119); DELETE FROM bulk WHERE id IN (3, 118);
        INSERT INTO bulk VALUES (0, 'new'), (999, 'new')`),
  };
}

function checkpointOf(recorder, sample) {
  const sql = "SELECT value FROM _tailrace_state WHERE key = 'checkpoint'";
  return JSON.parse(firstRow(recorder.path(sample, "copy.db"), sql).value);
}

/** Writes a note, and waits until the running sync has applied it. */
async function passNote(recorder, sample, id) {
  await recorder.history.addNote(id);
  const sql = `SELECT * FROM "shop.notes" WHERE ${recorder.history.kind === "mysql" ? "id" : "_id"} = '${id}'`;
  await until(() => firstRow(recorder.path(sample, "copy.db"), sql), `the note in ${sample}`);
}

/** `bulk` is newly selected and half copied, and the log has gone ahead for the others. */
async function ahead(recorder) {
  await recorder.once("ahead", [recorder.source, FILES.sqlite, ...WITHOUT_BULK]);
  const meanwhile = () => passNote(recorder, "ahead", 4);
  await copyHalf(recorder, "sqlite", FILES.sqlite, { sample: "ahead", meanwhile });
  recorder.pack("ahead");
}

/** Some records are wrong, and `lost` has lost its table. */
async function drifted(recorder, sample, address) {
  await recorder.once(sample, [recorder.source, address, ...WITHOUT_BULK]);
  const target = new DatabaseSync(recorder.path(sample, "copy.db"));
  target.exec('DELETE FROM "shop.notes" WHERE rowid IN (1, 2); DROP TABLE "shop.lost"');
  target.close();
}

/** A resync of two namespaces waits for a log that is held back. */
async function wanted(recorder) {
  await drifted(recorder, "wanted", FILES.sqlite);
  await recorder.history.addNote(5);
  const flags = ["--resync", "shop.notes", "--resync", "shop.lost", "--delay", "1h"];
  const running = recorder.follow("wanted", FILES.sqlite, ...flags);
  await until(() => checkpointOf(recorder, "wanted").wanted?.isListed, "the resync to be stored");
  await running.kill();
  recorder.pack("wanted");
}

/** A sync that hangs is asked for a repair, and both are killed. The request's folder is named after the target's path. */
async function request(recorder) {
  const address = `sqlite:${HERE}/copy.db`;
  await drifted(recorder, "request", address);
  const running = recorder.follow("request", address, ...WITHOUT_BULK);
  await passNote(recorder, "request", 6);
  running.child.kill("SIGSTOP");
  const flags = [...WITHOUT_BULK, "--state", `${HERE}/state`, "--repair"];
  const asking = recorder.start("request", ["verify", recorder.source, address, ...flags]);
  await asking.waitFor(/Asked the running sync/, 90_000);
  const files = () => readdirSync(recorder.path("request", "state/repairs"), { recursive: true });
  await until(() => files().some((name) => /\.request\d+$/.test(name)), "the request");
  for (const each of [asking, running]) await each.kill("SIGKILL");
  recorder.pack("request");
}

async function cutOver(recorder) {
  const running = recorder.follow("cut-over", FILES.sqlite, ...WITHOUT_BULK);
  await passNote(recorder, "cut-over", 7);
  await recorder.run("cut-over", ["cutover", "--state", `${HERE}/state`]);
  await running.exited;
  recorder.pack("cut-over");
}

export async function recordUnfinished(recorder) {
  const { history, servers, has } = recorder;
  await history.beforeCopy();
  await history.beginLog();
  await copyHalf(recorder, "jsonl", FILES.jsonl);
  recorder.write("module", "target.mjs", MODULE);
  await copyHalf(recorder, "module", `module:${HERE}/target.mjs`);
  for (const sample of ["jsonl", "module"]) recorder.pack(sample);
  for (const kind of SEARCH) await copyHalfToServer(recorder, kind);
  if (has("late-indexes") && history.kind === "mysql") await copyHalfToServer(recorder, "mysql");
  for (const format of has("kafka") ? ["tailrace", "debezium"] : []) {
    const options = format === "tailrace" ? { format, partitions: 2 } : { schemas: false };
    await copyHalf(recorder, "kafka", servers.kafka.address(`${history.kind}-${format}`, options), { sample: format });
  }
  for (const stage of has("mending") ? [ahead, wanted, request] : []) await stage(recorder);
  if (has("cutover")) await cutOver(recorder);
  await history.afterCheckpoint();
  await recorder.saveSource();
}
