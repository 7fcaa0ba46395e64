// Runs `tailrace mongo-connector` in a scenario's folder, always against the scenario's own source.
import { readFileSync, writeFileSync } from "node:fs";
import { expect } from "vitest";
import { start } from "./cli.js";
import { expectSuccess } from "./scenario.js";
import { until } from "./wait.js";

/** A position as the integer that `oplog.timestamp` holds. */
export function integerOf(position) {
  const [seconds, increment] = position.split(":").map(BigInt);
  return (seconds << 32n) + increment;
}

export class Connector {
  /** `options` are those of `config.json`. Without `namespaces`, the test's own database is selected. */
  constructor(s, docManagers, options = {}) {
    this.s = s;
    this.path = s.file("oplog.timestamp");
    this.config = {
      ...{ mainAddress: s.source.uri, namespaces: { [`${s.name}.*`]: true }, logging: { type: "stream" } },
      ...{ docManagers, ...options },
    };
  }

  start(...flags) {
    writeFileSync(this.s.file("config.json"), JSON.stringify(this.config));
    return start(["mongo-connector", "-c", "config.json", ...flags], { cwd: this.s.file() });
  }

  run(...flags) {
    return this.start(...flags).exited;
  }

  /** By name. */
  marks() {
    const pairs = readFileSync(this.path, "utf8").matchAll(/\["([^"]*)", (\d+)\]/g);
    return Object.fromEntries([...pairs].map(([, name, digits]) => [name, BigInt(digits)]));
  }

  /** Writes the file as mongo-connector would have left it just now. */
  async leaveHere(name = "rs0") {
    writeFileSync(this.path, `["${name}", ${integerOf(await this.s.position())}]`);
  }

  /** Waits until the file has passed every write so far. */
  async caughtUp(running) {
    const note = { appendOplogNote: 1, data: { msg: "test" } };
    const now = (await this.s.source.client.db("admin").command(note)).operationTime.toBigInt();
    const isPast = () => Object.values(this.marks()).some((ts) => ts >= now);
    await until(() => !running.running || isPast(), "oplog.timestamp to move", 90_000);
    expect(running.running, running.stderr).toBe(true);
  }

  /** Runs until then, and stops cleanly. */
  async catchUp(...flags) {
    const running = this.start(...flags);
    await this.caughtUp(running);
    return expectSuccess(await running.kill());
  }
}

export const toMongo = (s) => ({ docManager: "mongo_doc_manager", targetURL: s.target.uri });
export const toElastic = (s) => ({ docManager: "elastic2_doc_manager", targetURL: s.opensearch.host });

/** Makes a core for the test, with the fields that mongo-connector asks for. `*` stores any other as a string. */
export async function toSolr(s, fields = [{ name: "*", type: "string" }]) {
  const all = [{ name: "ns", type: "string" }, { name: "_ts", type: "plong" }, ...fields];
  const isDynamic = ({ name }) => name.includes("*");
  const schema = { "add-field": all.filter((field) => !isDynamic(field)), "add-dynamic-field": all.filter(isDynamic) };
  const address = await s.solr.createCore(s.name, schema);
  return { docManager: "solr_doc_manager", targetURL: address.replace("solr+", ""), uniqueKey: "id" };
}

/** By id. */
export async function solrDocuments(s, { commits = true } = {}) {
  if (commits) await s.solr.text("POST", `/solr/${s.name}/update?softCommit=true`, {});
  const { response } = await s.solr.json("GET", `/solr/${s.name}/select?q=*:*&rows=100000`);
  return Object.fromEntries(response.docs.map(({ id, _version_, _root_, _ts, ...rest }) => [id, rest]));
}

export async function elasticDocuments(s, index = s.name, { refreshes = true } = {}) {
  if (refreshes) await s.opensearch.text("POST", `/${index}/_refresh`);
  const { hits } = await s.opensearch.json("GET", `/${index}/_search?size=10000`);
  return Object.fromEntries(hits.hits.map(({ _id, _source }) => [_id, _source]));
}
