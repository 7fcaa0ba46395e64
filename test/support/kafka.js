// A real Apache Kafka broker on loopback, and its own Java client to judge what is in it.
import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { makeCertificates } from "./certificates.js";
import { freePort } from "./mongod-process.js";
import { spawnOwned, tempFolder } from "./owned.js";
import { findKafka } from "./programs.js";
import { ServerProcess } from "./server-process.js";

const SMALL_JVM = ["-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"];
const MECHANISMS = ["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"];
/** The user of a `secure` broker. */
export const KAFKA_USER = { name: "ada", password: "p@ss/w0rd" };

const toBase64 = (value) => (value === null || value === undefined ? null : Buffer.from(value).toString("base64"));
const mapValues = (object, map) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, map(value)]));

function startClient(host) {
  const source = fileURLToPath(new URL("kafka/Client.java", import.meta.url));
  const args = [...SMALL_JVM, "-Xmx2g", "-cp", findKafka(), source, host];
  const { child, exited } = spawnOwned("java", args, { stdio: ["pipe", "pipe", "ignore"] });
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async ask(request) {
      child.stdin.write(`${JSON.stringify(request)}\n`);
      const { result, error } = JSON.parse((await answers.next()).value ?? '{"error":"The Java client has ended."}');
      if (error) throw new Error(error);
      return result;
    },
    stop: () => child.kill("SIGKILL") && exited,
  };
}

class KafkaServer {
  #client;

  constructor(fields) {
    Object.assign(this, fields);
  }

  address(prefix, options = {}) {
    const query = String(new URLSearchParams(options));
    return `kafka://${this.host}/${prefix}${query && `?${query}`}`;
  }

  #ask(request) {
    this.#client ??= startClient(this.host);
    return this.#client.ask(request);
  }

  topics() {
    return this.#ask({ action: "topics" });
  }

  /**
   * What a `read_committed` consumer gets, in order within each partition: `{ partition, offset, key, value, headers }`.
   * They are text, or Buffers with `raw`. A topic that does not exist has nothing.
   */
  async read(topic, { raw = false, settings = {} } = {}) {
    const decode = (text) => text && (raw ? Buffer.from(text, "base64") : Buffer.from(text, "base64").toString());
    const records = await this.#ask({ action: "read", topic, settings });
    return records.map(([partition, offset, key, value, headers]) => {
      return { partition, offset, key: decode(key), value: decode(value), headers: mapValues(headers, decode) };
    });
  }

  /** The sum of its partitions' last offsets. With `committed`, they stop at an open transaction. */
  end(topic, { committed = false } = {}) {
    return this.#ask({ action: "end", topic, committed });
  }

  /** Sends `{ key, value, headers, partition }`s with a producer of these settings, and gives each one's partition. */
  produce(topic, given, settings = {}) {
    const records = given.map(({ key, value, headers = {}, partition }) => {
      return { partition, key: toBase64(key), value: toBase64(value), headers: mapValues(headers, toBase64) };
    });
    return this.#ask({ action: "produce", topic, records, settings });
  }

  createTopic(topic, partitions = 1, settings = {}) {
    return this.#ask({ action: "create", topic, partitions, settings });
  }

  deleteTopic(topic) {
    return this.#ask({ action: "delete", topic });
  }

  /** Its settings, and `partitions`. */
  describe(topic) {
    return this.#ask({ action: "describe", topic });
  }

  configure(topic, settings) {
    return this.#ask({ action: "configure", topic, settings });
  }

  /** Removes the records before `offset`, as retention would. */
  trim(topic, partition, offset) {
    return this.#ask({ action: "trim", topic, partition, offset });
  }

  /** The bytes a second that a client id may fetch. Null lifts the limit. */
  limitFetches(client, rate) {
    return this.#ask({ action: "quota", client, rate });
  }

  /** An ACL on every `topic`, `group` or `transactional_id` whose name begins with `prefix`. */
  allow(user, operation, type, prefix) {
    return this.#ask({ action: "allow", user, operation, type, prefix });
  }

  start() {
    return this.process.start();
  }

  kill(signal) {
    return this.process.kill(signal);
  }

  restart(signal) {
    return this.process.restart(signal);
  }

  async stop() {
    await Promise.all([this.kill(), this.#client?.stop()]);
    this.folder.remove();
  }
}

/** Listeners for TLS, for TLS with a client certificate, and for SASL with and without TLS. */
async function securedListeners(folder) {
  const { caFile, serverFile } = makeCertificates(folder.path);
  const pem = (path) => readFileSync(path, "utf8").replaceAll("\n", "\\n");
  const protocols = { TLS: "SSL", MUTUAL: "SSL", SASL: "SASL_PLAINTEXT", SASLTLS: "SASL_SSL" };
  const { name, password } = KAFKA_USER;
  const settings = {
    "ssl.keystore.type": "PEM",
    "ssl.keystore.key": pem(folder.file("server.key")),
    "ssl.keystore.certificate.chain": pem(folder.file("server.crt")),
    "ssl.truststore.type": "PEM",
    "ssl.truststore.certificates": pem(caFile),
    "listener.name.mutual.ssl.client.auth": "required",
    "sasl.enabled.mechanisms": MECHANISMS.join(","),
  };
  for (const listener of ["sasl", "sasltls"]) {
    for (const mechanism of MECHANISMS) {
      settings[`listener.name.${listener}.${mechanism.toLowerCase()}.sasl.jaas.config`] =
        mechanism === "PLAIN"
          ? `org.apache.kafka.common.security.plain.PlainLoginModule required user_${name}="${password}";`
          : "org.apache.kafka.common.security.scram.ScramLoginModule required;";
    }
  }
  const format = MECHANISMS.slice(1).flatMap((each) => ["--add-scram", `${each}=[name=${name},password=${password}]`]);
  return { protocols, settings, format, files: { caFile, serverFile } };
}

/**
 * One node that is both broker and controller, and makes no topic by itself. With `secure` it also listens at
 * `hosts.tls`, `hosts.mutual`, `hosts.sasl` and `hosts.sasltls`, with `caFile`; `serverFile` serves as a client's too.
 * With `front`, the host of a proxy, it also listens at `hosts.front`, and tells those clients to come through the proxy.
 * `fill(folder)` puts an earlier broker's files in its data folder.
 */
export async function startKafka({ settings = {}, secure = false, front, jvm = SMALL_JVM, fill } = {}) {
  const folder = tempFolder("kafka");
  const secured = secure ? await securedListeners(folder) : { format: [] };
  const protocols = { PLAIN: "PLAINTEXT", CONTROLLER: "PLAINTEXT", ...secured.protocols };
  if (front) protocols.FRONT = "PLAINTEXT";
  const names = Object.keys(protocols);
  const hosts = {};
  for (const name of names) hosts[name.toLowerCase()] = `127.0.0.1:${await freePort()}`;
  const all = {
    "process.roles": "broker,controller",
    "node.id": 1,
    listeners: names.map((name) => `${name}://${hosts[name.toLowerCase()]}`),
    ...(front && { "advertised.listeners": `PLAIN://${hosts.plain},FRONT://${front}` }),
    "listener.security.protocol.map": names.map((name) => `${name}:${protocols[name]}`),
    "inter.broker.listener.name": "PLAIN",
    "controller.listener.names": "CONTROLLER",
    "controller.quorum.voters": `1@${hosts.controller}`,
    "log.dirs": folder.file("data"),
    "auto.create.topics.enable": false,
    "offsets.topic.replication.factor": 1,
    "offsets.topic.num.partitions": 1,
    "transaction.state.log.replication.factor": 1,
    "transaction.state.log.min.isr": 1,
    "transaction.state.log.num.partitions": 1,
    "group.initial.rebalance.delay.ms": 0,
    "log.cleaner.dedupe.buffer.size": 8 * 2 ** 20,
    // A broker that was killed may register again only when its old session has ended.
    "broker.session.timeout.ms": 4000,
    "broker.heartbeat.interval.ms": 500,
    ...secured.settings,
    ...settings,
  };
  const file = folder.file("server.properties");
  const lines = Object.entries(all).map(([name, value]) => `${name}=${value}\n`);
  writeFileSync(file, lines.join(""));
  const java = [...jvm, "-cp", findKafka()];
  const id = Buffer.concat([Buffer.of(0), randomBytes(15)]).toString("base64url");
  const format = ["kafka.tools.StorageTool", "format", "-t", id, "-c", file, ...secured.format];
  await (fill ? fill(all["log.dirs"]) : promisify(execFile)("java", [...java, ...format]));
  const process = new ServerProcess({
    program: "java",
    args: [...java, "kafka.Kafka", file],
    logFile: folder.file("kafka.log"),
    ready: /Kafka Server started/,
  });
  await process.start();
  return new KafkaServer({ host: hosts.plain, hosts, folder, process, ...secured.files });
}
