// What a pipeline keeps only until an overlap or a repair of drift is over, and Solr's texts in a state folder.
import { DatabaseSync } from "@photostructure/sqlite";
import { clear } from "../../test/stored/shelves.js";
import { startProxy } from "../../test/support/proxy.js";
import { until } from "../../test/support/wait.js";
import { copyHalf, firstRow } from "./half-copy.js";
import { HERE } from "./recorder.js";
import { mongoSource, mysqlSource } from "./sources.js";

const BULK = 120;

export async function documentsInOverlap() {
  const source = await mongoSource();
  const shop = source.server.client.db("shop");
  const [bulk, notes, badges] = ["bulk", "notes", "badges"].map((name) => shop.collection(name));
  const padded = (count, fields) =>
    Array.from({ length: count }, (_, _id) => ({ _id, ...fields(_id), pad: "p".repeat(60) }));
  return {
    ...source,
    bulk: BULK,

    async beforeCopy() {
      await shop.createCollection("bulk", { capped: true, size: 65_536, max: 500 });
      await bulk.insertMany(padded(BULK, () => ({})));
      await notes.insertMany(padded(3, () => ({ text: "copied" })));
      await badges.createIndex({ badge: 1 }, { unique: true });
      await badges.insertMany(padded(4, (badge) => ({ badge })));
    },

    updateNotes: () => notes.updateMany({}, { $set: { text: "updated" } }),

    /** Gives the position of the delete. */
    async updateAndDeleteNote() {
      await notes.updateOne({ _id: 2 }, { $set: { text: "doomed" } });
      const { operationTime } = await shop.command({ delete: "notes", deletes: [{ q: { _id: 2 }, limit: 1 }] });
      return `${operationTime.t}:${operationTime.i}`;
    },

    async swapBadges() {
      const give = (_id, badge) => badges.updateOne({ _id }, { $set: { badge } });
      await give(0, "spare");
      await give(1, 0);
      await give(0, 1);
    },
  };
}

export async function tablesInOverlap() {
  const source = await mysqlSource();
  return {
    ...source,
    beforeCopy: () =>
      source.server.query(`CREATE DATABASE shop; USE shop;
        CREATE TABLE notes (id BIGINT UNSIGNED, kind VARBINARY(4), text VARCHAR(20), PRIMARY KEY (id, kind));
        INSERT INTO notes VALUES (18446744073709551615, X'00FF', 'copied'), (2, 'a', 'copied'), (3, '', 'copied')`),
    updateNotes: () => source.server.query("UPDATE shop.notes SET text = 'updated'"),
  };
}

/** The log updates two records that the target has lost, and a trigger stops the repair when it brings them back. */
async function drifted(recorder) {
  const args = [recorder.source, `sqlite:${HERE}/copy.db`, "--on-drift", "repair"];
  await recorder.once("drifted", args);
  const target = new DatabaseSync(recorder.path("drifted", "copy.db"));
  const key = recorder.history.kind === "mysql" ? "id" : "_id";
  target.exec(`CREATE TABLE missing AS SELECT ${key} FROM "shop.notes" WHERE rowid IN (1, 2);
    DELETE FROM "shop.notes" WHERE ${key} IN missing;
    CREATE TRIGGER refusing BEFORE INSERT ON "shop.notes" WHEN NEW.${key} IN missing BEGIN SELECT RAISE(ABORT, 'not yet'); END`);
  await recorder.history.updateNotes();
  await recorder.once("drifted", args, 1);
  target.exec("DROP TRIGGER refusing; DROP TABLE missing; PRAGMA wal_checkpoint(TRUNCATE)");
  target.close();
  recorder.pack("drifted");
}

/** A capped collection is half copied, with its cap lifted. */
async function capped(recorder) {
  const { mongodb } = recorder.servers;
  await clear("mongodb", mongodb);
  await copyHalf(recorder, "mongodb", mongodb.uri, { sample: "capped" });
  await recorder.save("mongodb", "capped");
}

/** Killed, with its lease, while two documents that swap a unique value are out of their collection. */
async function swapped(recorder) {
  const { mongodb } = recorder.servers;
  await clear("mongodb", mongodb);
  await recorder.once("swapped", [recorder.source, mongodb.uri]);
  await recorder.history.swapBadges();
  const proxy = await startProxy(mongodb.members[0]);
  proxy.neverReply({ name: "delete", collection: "badges" });
  const running = recorder.follow("swapped", proxy.uri);
  const badges = mongodb.client.db("shop").collection("badges");
  await until(async () => (await badges.countDocuments()) === 2, "the two to be taken out");
  await running.kill("SIGKILL");
  await proxy.stop();
  await recorder.save("mongodb", "swapped");
}

/** A worker has met an update of a document that the copy no longer found. Its delete is not in the topic yet. */
async function leftOut(recorder) {
  if (!recorder.has("kafka")) return;
  const address = recorder.servers.kafka.address("overlap", { format: "tailrace", partitions: 1 });
  let deleted;
  async function meanwhile() {
    deleted = await recorder.history.updateAndDeleteNote();
  }
  await copyHalf(recorder, "kafka", address, { sample: "writer", meanwhile });
  await recorder.once("writer", [recorder.source, address, "--until", deleted], 1);
  const args = ["sync", recorder.servers.kafka.address("overlap"), `sqlite:${HERE}/copy.db`];
  const worker = recorder.start("left-out", [...args, "--state", `${HERE}/state`]);
  const sql = "SELECT value FROM _tailrace_state WHERE key = 'left-out'";
  await until(() => firstRow(recorder.path("left-out", "copy.db"), sql), "the misfit to be stored");
  await worker.kill();
  recorder.pack("left-out");
}

/** In mongo-connector's layout. The files are named after the target's address, which is kept for that. */
async function solrInFolder(recorder) {
  const { solr } = recorder.servers;
  await clear("solr", solr);
  await recorder.once("solr-folder", [
    recorder.source,
    `${solr.uri}?layout=mongo-connector`,
    "--include",
    "shop.notes",
  ]);
  recorder.about.solr = solr.uri;
  recorder.pack("solr-folder");
  await recorder.save("solr");
}

export async function recordOverlap(recorder) {
  const { history } = recorder;
  await history.beforeCopy();
  await history.beginLog();
  for (const stage of history.kind === "mysql" ? [drifted] : [solrInFolder, drifted, capped, swapped, leftOut])
    await stage(recorder);
  await recorder.saveSource();
}
