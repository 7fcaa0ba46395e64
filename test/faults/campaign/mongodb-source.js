// A replica set as the campaign's source.
import { readFileSync } from "node:fs";
import { Double, MongoError, MongoNetworkError, MongoServerSelectionError } from "mongodb";
import { startReplicaSet } from "../../support/mongod.js";
import * as oracle from "../../support/oracle/index.js";
import { compareMysql } from "../../support/oracle/mysql.js";
import { startProxy } from "../../support/proxy.js";
import { sleep, until } from "../../support/wait.js";
import { FOR_SEARCH, Workload } from "../../support/workload.js";
import { networkFaults, serverFaults } from "./servers.js";

/** Leaves out `$out`'s temporary collections and one ordinary one, so that renames cross the selection's edge. */
const NARROW = { flags: ["--exclude", "*.tmp*", "--exclude", "*.Items"], select: (ns) => !/\.tmp|\.Items$/.test(ns) };
const KEPT_HOURS = 24;
/** The oplog is tiny, and only its least age keeps it whole. So it can be made to wrap, up to the last checkpoint. */
const OPLOG_ARGS = ["--oplogMinRetentionHours", `${KEPT_HOURS}`, "--syncdelay", "4"];
export const SET_OPTIONS = { cacheSizeGB: 0.25, oplogSizeMB: 1, args: OPLOG_ARGS };
const FAILOVER_CODES = [6, 7, 89, 91, 133, 189, 10107, 11600, 11602, 13435, 13436];

const admin = (member, command) => member.client.db("admin").command(command);
const isFailover = (error) =>
  error instanceof MongoNetworkError ||
  error instanceof MongoServerSelectionError ||
  FAILOVER_CODES.includes(error.code);

export class MongodbSource {
  flags = [];
  counts = {};
  #doomed = 0;

  constructor(options) {
    this.options = options;
    if (options.narrow) Object.assign(this, NARROW);
    this.members = options.kinds.some((kind) => kind === "election" || kind === "rollback") ? 3 : 1;
  }

  async start(own) {
    this.server = own(await startReplicaSet({ ...SET_OPTIONS, version: this.options.version, members: this.members }));
    this.set = this.server;
    await this.serve(own, this.set.members);
    await this.populate();
  }

  /** Tailrace reaches each of these through a proxy. */
  async serve(own, servers) {
    const aliases = new Map();
    this.proxies = [];
    this.address = this.server.uri;
    for (const server of servers) {
      const proxy = own(await startProxy(server, { aliases, halfOpen: true }));
      this.proxies.push(proxy);
      aliases.set(server.host, proxy.host);
      this.address = this.address.replace(server.host, proxy.host);
    }
  }

  async populate({ tolerate = () => false, without = [], throughMongos } = {}) {
    const { seed, hasSearch, writes = {} } = this.options;
    const { client } = this.server;
    const common = {
      plainKeys: hasSearch,
      throughMongos,
      withoutV: this.members > 1 && this.server.version.startsWith("5."),
      without: [...without, ...(writes.without ?? []), ...(hasSearch ? FOR_SEARCH.without : [])],
      tolerate: (error) => isFailover(error) || tolerate(error),
    };
    this.workload = new Workload(client, { ...common, seed });
    // A drop would hide what a fault did to a collection, so these have no DDL.
    const steady = { databases: ["steady"], collections: ["a", "b"], kinds: ["documents", "transactions"] };
    this.steady = new Workload(client, { ...common, ...steady, seed: seed + 1 });
    this.pulse = client.db("pulse");
    for (const name of ["beats", "marks"]) await this.pulse.createCollection(name);
    await this.workload.populate(2000);
    await this.steady.populate(1000);
    await this.workload.run(60);
  }

  get steps() {
    return this.workload.steps + this.steady.steps;
  }

  step() {
    return (this.steps % 3 === 0 ? this.steady : this.workload).step();
  }

  async finish() {
    await this.workload.cover();
    this.counts.missingKinds = await this.workload.missingKinds();
  }

  /** Writes that go on through the source's own faults. Each is called again and again. */
  chores() {
    const beats = this.pulse.collection("beats");
    const beat = async (n) => {
      await beats.insertOne({ _id: n, later: [] });
      await beats.updateOne({ _id: n >> 1 }, { $push: { later: n } });
    };
    return [{ pause: 60, act: beat }];
  }

  isServerError(error) {
    return error instanceof MongoError;
  }

  mark(id) {
    return this.pulse.collection("marks").replaceOne({ _id: id }, {}, { upsert: true });
  }

  /** Resolves when every member is in step with a primary. */
  async settled(set = this.set) {
    const note = { appendOplogNote: 1, data: { settled: 1 }, writeConcern: { w: set.members.length, wtimeout: 2000 } };
    await until(async () => admin(await set.primary(), note), `${set.name} to settle`, 120_000);
  }

  setFaults(set, name, weight) {
    const options = { group: "source", weight: weight / set.members.length, afterStart: () => this.settled(set) };
    return set.members.flatMap((member, index) => serverFaults(`${name} ${index}`, member, options));
  }

  serverOffers() {
    return this.setFaults(this.set, "source member", 1.5);
  }

  offers() {
    const failovers = [
      { kind: "election", on: "source", group: "source", weight: 1.2, inject: () => this.#elect() },
      { kind: "rollback", on: "source", group: "source", weight: 0.8, inject: () => this.#rollBack() },
    ];
    return [...this.serverOffers(), ...failovers, ...networkFaults("source", this.proxies)];
  }

  async #roles() {
    await this.settled();
    const primary = await this.set.primary();
    return [primary, this.set.members.filter((member) => member !== primary)];
  }

  #promote(members) {
    let tries = 0;
    return until(() => admin(members[tries++ % members.length], { replSetStepUp: 1 }), "an election", 60_000);
  }

  async #elect() {
    await this.#promote((await this.#roles())[1]);
    await this.settled();
  }

  /** The primary takes writes that no other member fetches, and dies. It counts only if they are gone afterwards. */
  async #rollBack() {
    const [primary, others] = await this.#roles();
    const fetching = (mode) =>
      Promise.all(others.map((member) => admin(member, { configureFailPoint: "stopReplProducer", mode })));
    const beats = this.pulse.collection("beats");
    const write = (_id) => beats.insertOne({ _id }, { writeConcern: { w: 1 } });
    const _id = `doomed-${++this.#doomed}`;
    await fetching("alwaysOn");
    // A fetch that was already waiting still gets one batch.
    await write(`before-${_id}`);
    await sleep(200);
    await write(_id);
    await sleep(400);
    await primary.kill("SIGKILL");
    await fetching("off");
    await Promise.all([this.#promote(others), primary.start()]);
    await this.settled();
    return (await until(() => beats.find({ _id }).toArray(), "the source to answer")).length === 0;
  }

  /** Fills the oplog of every member until it has dropped all that it holds now. */
  async loseLog() {
    const { members } = this.set;
    const edge = async ({ client }, $natural) =>
      (
        await client
          .db("local")
          .collection("oplog.rs")
          .findOne({}, { sort: { $natural }, projection: { ts: 1 } })
      ).ts;
    const keep = (hours) =>
      Promise.all(
        members.map((member) => admin(member, { replSetResizeOplog: 1, minRetentionHours: new Double(hours) })),
      );
    const newest = await edge(await this.set.primary(), -1);
    await keep(0);
    const hasWrapped = async () => {
      const primary = await this.set.primary();
      for (let left = 4; left > 0; left--) await admin(primary, { appendOplogNote: 1, data: { pad: "x".repeat(2e5) } });
      return (await Promise.all(members.map((member) => edge(member, 1)))).every((ts) => ts.greaterThan(newest));
    };
    await until(hasWrapped, "the oplog to wrap", 120_000, 500);
    await keep(KEPT_HOURS);
  }

  async differences(kind, place, { wasResynced }) {
    const [{ client }, options] = [this.server, { select: this.select }];
    const repeats = () => (wasResynced ? [] : oracle.repeatedLines(place, { isShaped: this.options.isShaped }));
    const compare = {
      mongodb: () => oracle.compareMongo(client, place.client, options),
      mysql: () => compareMysql(client, place, options),
      postgres: () => oracle.comparePostgres(client, place, options),
      sqlite: () => oracle.compareSqlite(client, place, options),
      opensearch: () => oracle.compareOpenSearch(client, place, options),
      solr: () => oracle.compareSolr(client, place, "store", options),
      jsonl: async () => [...(await oracle.compareJsonl(client, place, options)), ...repeats()],
    };
    return compare[kind]();
  }

  async longOperations() {
    const { inprog } = await admin(this.server, { currentOp: 1, secs_running: { $gte: 10 }, op: { $ne: "none" } });
    return inprog.map(({ shard, secs_running, waitingForLock, msg, command }) =>
      JSON.stringify({ shard, secs_running, waitingForLock, msg, command }).slice(0, 300),
    );
  }

  processes() {
    return this.set?.members ?? [];
  }

  /** The last words of servers that are down, which may explain a failure. */
  crashes() {
    const fatal = (logFile) => readFileSync(logFile, "utf8").match(/"s":"F".{0,500}/g) ?? [];
    const down = this.processes().filter(({ running }) => !running);
    return down.map(({ logFile }) => `The server of ${logFile} is down: ${fatal(logFile).slice(0, 3).join("\n")}`);
  }

  /** The collections that no DDL touches. */
  lasting() {
    return ["steady.a", "steady.b", "pulse.beats", "pulse.marks"];
  }
}
