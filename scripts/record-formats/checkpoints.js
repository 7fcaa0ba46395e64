// Each kind of target at a checkpoint, and the files that only some commands leave.
import { appendFileSync, cpSync, existsSync, readFileSync } from "node:fs";
import { DatabaseSync } from "@photostructure/sqlite";
import { clear } from "../../test/stored/shelves.js";
import { until } from "../../test/support/wait.js";
import { DATABASES, FILES, HERE, SEARCH } from "./recorder.js";

const SERVERS = [...DATABASES, ...SEARCH];

function copyOfSqlite(recorder, sample) {
  cpSync(recorder.path("sqlite"), recorder.path(sample), { recursive: true });
}

async function syncAll(recorder) {
  const { source, servers, history } = recorder;
  for (const [kind, address] of Object.entries(FILES)) {
    const printed = await recorder.once(kind, [source, address]);
    if (kind === "stdout") appendFileSync(recorder.path(kind, "printed.jsonl"), printed);
  }
  for (const kind of SERVERS) {
    const leftOut = SEARCH.includes(kind) ? history.unsearchable.flatMap((ns) => ["--exclude", ns]) : [];
    await recorder.once(kind, [source, servers[kind].uri, ...leftOut]);
  }
  if (!recorder.has("kafka")) return;
  await recorder.once("feeder", [source, servers.kafka.address(history.name, { format: "tailrace", partitions: 2 })]);
  const debezium = servers.kafka.address(`${history.name}-debezium`, { schemas: false });
  await recorder.once("debezium", [source, debezium, "--include", "shop.notes"]);
}

async function rejects(recorder) {
  const flags = ["--name", "typed", "--include", "shop.mixed", "--rename", "shop.mixed=typed.mixed"];
  await recorder.once("rejects", [recorder.source, recorder.servers.opensearch.uri, ...flags, "--on-reject", "record"]);
  recorder.about.refusedBy = recorder.servers.opensearch.uri;
  recorder.pack("rejects");
}

/** Its target is saved too, since `oplog.timestamp` says how far that one is. */
async function connector(recorder) {
  const { mongodb } = recorder.servers;
  await clear("mongodb", mongodb);
  const flags = ["-m", recorder.source, "-t", mongodb.uri, "-d", "mongo_doc_manager", "-o", `${HERE}/oplog.timestamp`];
  const running = recorder.start("connector", ["mongo-connector", ...flags, "--stdout"]);
  const path = recorder.path("connector", "oplog.timestamp");
  await until(() => existsSync(path) && readFileSync(path).length > 0, "oplog.timestamp");
  await running.kill();
  recorder.about.connectorTarget = mongodb.uri;
  recorder.pack("connector");
  await recorder.save("mongodb", "connector");
}

/** It has gone without one transaction by a flag and one by `skip`, and has stopped at a third. */
async function stopped(recorder) {
  const { transactions } = recorder.history;
  copyOfSqlite(recorder, "stopped");
  const target = new DatabaseSync(recorder.path("stopped", "copy.db"));
  target.exec('DELETE FROM "shop.notes" WHERE id IN (3, 4)');
  target.close();
  const args = [recorder.source, FILES.sqlite, "--exclude-transaction", transactions[0]];
  await recorder.once("stopped", args, 1);
  for (const place of [["--state", "state"], [FILES.sqlite]]) await recorder.run("stopped", ["skip", ...place]);
  await recorder.once("stopped", args, 1);
  recorder.about.transactions = transactions;
  recorder.pack("stopped");
}

/** It is killed with the log fetched and not applied, so its lease is held and its status says that it runs. */
async function relay(recorder) {
  copyOfSqlite(recorder, "relay");
  const running = recorder.follow("relay", FILES.sqlite, "--relay", "1MB", "--delay", "1h");
  const fetched = async () => (await recorder.start("relay", ["log", "state/relay"]).exited).stdout;
  await until(async () => /insert +shop\.fresh/.test(await fetched()), "the relay to have the last write");
  await running.kill("SIGKILL");
  recorder.packRecording("relay", "state/relay");
}

export async function recordCheckpoints(recorder) {
  const { history, servers, has, source } = recorder;
  const isMongo = history.kind === "mongodb";
  for (const kind of SERVERS) await clear(kind, servers[kind]);
  await history.beforeCopy();
  await syncAll(recorder);
  // The group stays behind, so the topic has records that it has yet to read.
  if (has("kafka")) await recorder.once("group", [servers.kafka.address(history.name), FILES.sqlite]);
  await history.beforeCheckpoint();
  await syncAll(recorder);

  for (const sample of [...Object.keys(FILES), ...(has("kafka") ? ["group"] : [])]) recorder.pack(sample);
  if (isMongo) await rejects(recorder);
  for (const kind of SERVERS) await recorder.save(kind);
  if (isMongo) await connector(recorder);

  await history.afterCheckpoint();
  if (has("skip") && !isMongo) await stopped(recorder);
  if (has("relay")) {
    await relay(recorder);
    await recorder.run("archive", ["archive", source, "archive", "--from", history.logStart(), "--once"]);
    recorder.packRecording("archive", "archive");
  }
  await recorder.saveSource();
}

export async function recordStream(recorder) {
  const { history, source } = recorder;
  for (const step of ["beforeCopy", "beforeCheckpoint"]) {
    await history[step]();
    await recorder.once("sqlite", [source, FILES.sqlite, "--read", "change-stream"]);
  }
  recorder.pack("sqlite");
  await history.afterCheckpoint();
  await recorder.saveSource();
}
