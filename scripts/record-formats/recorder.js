// Runs one build over one history, and saves what it has stored at each stage.
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { DatabaseSync } from "@photostructure/sqlite";
import { clear, pack, save, writeJson } from "../../test/stored/shelves.js";
import { MAIN, startProgram } from "../../test/support/cli.js";
import { until } from "../../test/support/wait.js";
import { SHAPES, TRANSFORM } from "./under-way.js";

const NEUTRAL_HOST = fileURLToPath(new URL("neutral-host.js", import.meta.url));
/** A checkpoint holds the state folder's whole path. This one says nothing of the machine. */
const HERE = "/proc/self/cwd";
const FILES = { sqlite: "sqlite:copy.db", jsonl: "jsonl:changes.jsonl", stdout: "-" };
const SEARCH = ["opensearch", "solr"];
const DATABASES = ["mongodb", "mysql", "postgres"];
const SERVERS = [...DATABASES, ...SEARCH];

export class Recorder {
  #printed = "";

  /** `main` is the build's command, `has(part)` says what it can do, and `work` is a scratch folder. */
  constructor({ main, has, servers, history, work, into }) {
    Object.assign(this, {
      main,
      has,
      servers,
      history,
      work: join(work, history.name),
      into: join(into, history.name),
    });
    this.source = history.server.uri;
    this.about = { unsearchable: history.unsearchable };
    mkdirSync(history.saveLog ? join(this.into, "log") : this.into, { recursive: true });
  }

  /** Each sample is made in a folder of its own. */
  #start(sample, args, main = this.main) {
    const cwd = join(this.work, sample);
    mkdirSync(cwd, { recursive: true });
    return startProgram(process.execPath, ["--import", NEUTRAL_HOST, main, ...args], { cwd });
  }

  async #run(sample, args, expected = 0, main = this.main) {
    const { code, stdout, stderr } = await this.#start(sample, args, main).exited;
    if (code !== expected) throw new Error(`${args.join(" ")} exited with ${code}:\n${stderr}`);
    return stdout;
  }

  #once(sample, args, expected) {
    return this.#run(sample, ["sync", ...args, "--state", `${HERE}/state`, "--once"], expected);
  }

  #pack(sample) {
    pack(join(this.work, sample), join(this.into, `${sample}.tar.gz`));
  }

  /** A manifest names MySQL's host and data folder. The source is known by its id, so the name can go. */
  #packRecording(sample, folder) {
    const path = join(this.work, sample, folder, "archive.json");
    writeFileSync(path, readFileSync(path, "utf8").replace(/("members": )".*"/, '$1"recorder"'));
    this.#pack(sample);
  }

  #copyOfSqlite(sample) {
    cpSync(join(this.work, "sqlite"), join(this.work, sample), { recursive: true });
  }

  async #syncAll() {
    const { source, servers, history } = this;
    for (const [kind, address] of Object.entries(FILES)) this.#printed += await this.#once(kind, [source, address]);
    for (const kind of SERVERS) {
      const leftOut = SEARCH.includes(kind) ? history.unsearchable.flatMap((ns) => ["--exclude", ns]) : [];
      await this.#once(kind, [source, servers[kind].uri, ...leftOut]);
    }
    if (!this.has("kafka")) return;
    await this.#once("feeder", [source, servers.kafka.address(history.name, { format: "tailrace", partitions: 2 })]);
    const debezium = servers.kafka.address(`${history.name}-debezium`, { schemas: false });
    await this.#once("debezium", [source, debezium, "--include", "shop.notes"]);
  }

  async #rejects() {
    const flags = ["--name", "typed", "--include", "shop.mixed", "--rename", "shop.mixed=typed.mixed"];
    await this.#once("rejects", [this.source, this.servers.opensearch.uri, ...flags, "--on-reject", "record"]);
    this.about.refusedBy = this.servers.opensearch.uri;
    this.#pack("rejects");
  }

  /** Its target is saved too, since `oplog.timestamp` says how far that one is. */
  async #connector() {
    const { mongodb } = this.servers;
    await clear("mongodb", mongodb);
    const flags = ["-m", this.source, "-t", mongodb.uri, "-d", "mongo_doc_manager", "-o", `${HERE}/oplog.timestamp`];
    const running = this.#start("connector", ["mongo-connector", ...flags, "--stdout"]);
    const path = join(this.work, "connector", "oplog.timestamp");
    await until(() => existsSync(path) && readFileSync(path).length > 0, "oplog.timestamp");
    await running.kill();
    this.about.connectorTarget = mongodb.uri;
    this.#pack("connector");
    await save("mongodb", mongodb, join(this.into, "connector"));
  }

  /** It has gone without one transaction by a flag and one by `skip`, and has stopped at a third. */
  async #stopped() {
    const { transactions } = this.history;
    this.#copyOfSqlite("stopped");
    const target = new DatabaseSync(join(this.work, "stopped", "copy.db"));
    target.exec('DELETE FROM "shop.notes" WHERE id IN (3, 4)');
    target.close();
    const args = [this.source, FILES.sqlite, "--exclude-transaction", transactions[0]];
    await this.#once("stopped", args, 1);
    for (const place of [["--state", "state"], [FILES.sqlite]]) await this.#run("stopped", ["skip", ...place]);
    await this.#once("stopped", args, 1);
    this.about.transactions = transactions;
    this.#pack("stopped");
  }

  /** It is killed with the log fetched and not applied, so its lease is held and its status says that it runs. */
  async #relay() {
    this.#copyOfSqlite("relay");
    const flags = ["--state", `${HERE}/state`, "--relay", "1MB", "--delay", "1h"];
    const running = this.#start("relay", ["sync", this.source, FILES.sqlite, ...flags]);
    const fetched = async () => (await this.#start("relay", ["log", "state/relay"]).exited).stdout;
    await until(async () => /insert +shop\.fresh/.test(await fetched()), "the relay to have the last write");
    await running.kill("SIGKILL");
    this.#packRecording("relay", "state/relay");
  }

  async #countBulk(kind) {
    const server = this.servers[kind];
    if (kind === "mongodb") return server.client.db("shop").collection("bulk").countDocuments();
    if (server) return Number((await server.query("SELECT count(*) AS n FROM shop.bulk"))[0].n);
    const target = new DatabaseSync(join(this.work, kind, "copy.db"), { readOnly: true });
    try {
      return target.prepare('SELECT count(*) AS n FROM "shop.bulk"').get().n;
    } finally {
      target.close();
    }
  }

  /** A slow copy is stopped within `shop.bulk`. */
  async #copyHalf(kind, address) {
    const flags = ["--state", `${HERE}/state`, "--max-rate", "4KB/s", "--readers", "1"];
    const running = this.#start(kind, ["sync", this.source, address, ...flags]);
    await until(async () => (await this.#countBulk(kind)) > this.history.bulk / 4, `a part of the copy in ${kind}`);
    const { code, stderr } = await running.kill();
    if (code !== 0 || (await this.#countBulk(kind)) === this.history.bulk)
      throw new Error(`The copy to ${kind} did not stop half way:\n${stderr}`);
  }

  async #saveSource() {
    const { history, into } = this;
    this.about.identity = await history.saveLog?.(join(into, "log"));
    await save(history.kind, history.server, join(into, "source"));
    writeJson(join(into, "about.json"), this.about);
  }

  async record() {
    const { history, servers, into, has, source } = this;
    const isMongo = history.kind === "mongodb";
    for (const kind of SERVERS) await clear(kind, servers[kind]);
    await history.beforeCopy();
    await this.#syncAll();
    // The group stays behind, so the topic has records that it has yet to read.
    if (has("kafka")) await this.#once("group", [servers.kafka.address(history.name), FILES.sqlite]);
    await history.beforeCheckpoint();
    await this.#syncAll();

    writeFileSync(join(this.work, "stdout", "printed.jsonl"), this.#printed);
    for (const sample of [...Object.keys(FILES), ...(has("kafka") ? ["group"] : [])]) this.#pack(sample);
    if (isMongo) await this.#rejects();
    for (const kind of SERVERS) await save(kind, servers[kind], join(into, kind));
    if (isMongo) await this.#connector();

    await history.afterCheckpoint();
    if (has("skip") && !isMongo) await this.#stopped();
    if (has("relay")) {
      await this.#relay();
      await this.#run("archive", ["archive", source, "archive", "--from", history.logStart(), "--once"]);
      this.#packRecording("archive", "archive");
    }
    await this.#saveSource();
  }

  async recordUnderWay() {
    const { history, servers, source } = this;
    await history.beforeCopy();
    mkdirSync(join(this.work, "shaped"), { recursive: true });
    writeJson(join(this.work, "shaped", "shapes.json"), SHAPES);
    writeFileSync(join(this.work, "shaped", "transform.mjs"), TRANSFORM);
    await history.beforeCheckpoint();
    await this.#once("shaped", [source, FILES.sqlite, "--config", "shapes.json"]);
    this.#pack("shaped");
    await this.#copyHalf("sqlite", FILES.sqlite);
    this.#pack("sqlite");
    for (const kind of DATABASES) {
      await clear(kind, servers[kind]);
      await this.#copyHalf(kind, servers[kind].uri);
      await save(kind, servers[kind], join(this.into, kind));
    }
    await history.afterCheckpoint();
    await this.#saveSource();
  }

  async recordStream() {
    const { history, source } = this;
    for (const step of ["beforeCopy", "beforeCheckpoint"]) {
      await history[step]();
      await this.#once("sqlite", [source, FILES.sqlite, "--read", "change-stream"]);
    }
    this.#pack("sqlite");
    await history.afterCheckpoint();
    await this.#saveSource();
  }

  /** Only an archive can hold a cluster's log. For a build that has none, this checkout makes it. */
  async recordCluster() {
    const { history, source } = this;
    const syncBoth = async (...flags) => {
      for (const kind of ["sqlite", "jsonl"])
        await this.#run(kind, ["sync", source, FILES[kind], "--state", `${HERE}/state`, ...flags]);
    };
    await history.beforeCopy();
    await syncBoth("--once");
    await syncBoth("--until", await history.aroundCheckpoint());
    for (const kind of ["sqlite", "jsonl"]) this.#pack(kind);
    const args = ["archive", source, "archive", "--from", history.logStart(), "--once"];
    await this.#run("archive", args, 0, this.has("relay") ? this.main : MAIN);
    this.#packRecording("archive", "archive");
    await this.#saveSource();
  }
}
