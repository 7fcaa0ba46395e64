// Real MongoDB deployments on loopback, each in a temporary folder.
import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { MongoClient } from "mongodb";
import { makeCertificates } from "./certificates.js";
import { freePort, MongodProcess } from "./mongod-process.js";
import { tempFolder } from "./owned.js";
import { findMongod } from "./programs.js";
import { until } from "./wait.js";

const ROOT = { user: "root", password: "root-s3cret" };

/** `members` is a count, or a list of additions to each member's configuration, such as `[{}, { priority: 0 }]`. */
export function startReplicaSet({ members = 1, name = "rs0", ...options } = {}) {
  const memberConfigs = Array.isArray(members) ? members : Array.from({ length: members }, () => ({}));
  return Deployment.start({ ...options, name, memberConfigs });
}

export function startStandalone(options = {}) {
  return Deployment.start({ ...options, name: undefined, memberConfigs: [{}] });
}

class Deployment {
  members = [];
  #folder = tempFolder("mongod");
  #root;

  static async start(options) {
    const deployment = new Deployment();
    try {
      await deployment.#start(options);
    } catch (error) {
      await deployment.stop();
      throw error;
    }
    return deployment;
  }

  /** The address of the deployment, or of one `member`, for a user other than root. */
  uriFor({ user, password, member } = {}) {
    const query = new URLSearchParams();
    if (member) query.set("directConnection", "true");
    else if (this.name) query.set("replicaSet", this.name);
    if (this.caFile) {
      query.set("tls", "true");
      query.set("tlsCAFile", this.caFile);
    }
    const login = user ? `${encodeURIComponent(user)}:${encodeURIComponent(password)}@` : "";
    const hosts = (member ? [member] : this.members).map(({ host }) => host);
    return `mongodb://${login}${hosts.join(",")}/${query.size > 0 ? `?${query}` : ""}`;
  }

  /** Creates a user in `admin`, and returns the address that logs in as that user. */
  async addUser(user, password, roles) {
    await this.client.db("admin").command({ createUser: user, pwd: password, roles });
    return this.uriFor({ user, password });
  }

  /** The member that takes writes, once there is one. */
  primary() {
    const ifPrimary = async (member) => {
      if (await isWritable(member.client)) return member;
      throw new Error(`${member.host} is not primary`);
    };
    return until(() => Promise.any(this.members.filter(({ running }) => running).map(ifPrimary)), "a primary", 60_000);
  }

  async stop() {
    // Clients first, since closing one sends a command, which a paused server would never answer.
    const clients = [this.client, ...this.members.map(({ client }) => client)];
    await Promise.all(this.members.map((member) => member.kill("SIGCONT")));
    await Promise.allSettled(clients.map((client) => client?.close()));
    await Promise.all(this.members.map((member) => member.kill()));
    this.#folder.remove();
  }

  async #start({ version, name, memberConfigs, settings, ...options }) {
    this.name = name;
    this.#root = options.auth ? ROOT : undefined;
    const program = findMongod(version);
    const args = this.#serverArguments(options);
    for (const index of memberConfigs.keys()) {
      const folder = this.#folder.file(`member-${index}`);
      this.members.push(new MongodProcess({ program, port: await freePort(), folder, args }));
    }
    await Promise.all(this.members.map((member) => member.start()));
    await this.#bootstrap(memberConfigs, settings);

    this.uri = this.uriFor(this.#root);
    this.client = await new MongoClient(this.uri, { heartbeatFrequencyMS: 500 }).connect();
    for (const member of this.members) {
      member.uri = this.uriFor({ ...this.#root, member });
      member.client = new MongoClient(member.uri, { heartbeatFrequencyMS: 500, serverSelectionTimeoutMS: 5000 });
    }
    await Promise.all(this.members.map((member) => until(() => isReadable(member.client), member.host, 120_000)));
    this.version = (await this.client.db("admin").command({ buildInfo: 1 })).version;
  }

  #serverArguments({ args = [], oplogSizeMB = 256, cacheSizeGB = 0.5, operationsPerEntry = 8, auth, keyFile, tls }) {
    const all = ["--wiredTigerCacheSizeGB", String(cacheSizeGB), "--setParameter", "enableTestCommands=1"];
    if (this.name) all.push("--replSet", this.name, "--oplogSize", String(oplogSizeMB));
    // Splits a transaction over several oplog entries without its having to be 16 MB. Null leaves the server's way.
    if (operationsPerEntry) {
      all.push("--setParameter", `maxNumberOfTransactionOperationsInSingleOplogEntry=${operationsPerEntry}`);
    }
    if (auth) {
      const ownKey = this.#folder.file("keyfile");
      writeFileSync(ownKey, randomBytes(48).toString("base64"), { mode: 0o600 });
      all.push("--auth", "--keyFile", keyFile ?? ownKey);
    }
    if (tls) {
      const { caFile, serverFile } = makeCertificates(this.#folder.path);
      this.caFile = caFile;
      all.push("--tlsMode", "requireTLS", "--tlsCAFile", caFile, "--tlsCertificateKeyFile", serverFile);
      all.push("--tlsAllowConnectionsWithoutCertificates");
    }
    return [...all, ...args];
  }

  /** Forms the set and creates the first user, which a server lets a local client do while it has no users. */
  async #bootstrap(memberConfigs, settings) {
    const client = new MongoClient(this.uriFor({ member: this.members[0] }));
    const admin = client.db("admin");
    try {
      if (this.name) {
        const members = this.members.map(({ host }, index) => ({ _id: index, host, ...memberConfigs[index] }));
        // The other members sync from the first, so it is the one that can win the first election.
        const config = { _id: this.name, settings: { ...FAST_ELECTIONS, ...settings } };
        await admin.command({ replSetInitiate: { ...config, members } });
        await until(() => stepUp(client), "the first member to be primary", 120_000);
      }
      if (this.#root) await admin.command({ createUser: ROOT.user, pwd: ROOT.password, roles: ["root"] });
    } finally {
      await client.close();
    }
  }
}

// Any shorter, and a machine under load holds elections that nobody asked for.
const FAST_ELECTIONS = { electionTimeoutMillis: 3000, heartbeatIntervalMillis: 300, catchUpTimeoutMillis: 2000 };

const hello = (client) => client.db("admin").command({ isMaster: 1 });

async function isWritable(client) {
  return (await hello(client)).ismaster;
}

async function isReadable(client) {
  const { ismaster, secondary } = await hello(client);
  return ismaster || secondary;
}

/** Asks for an election instead of waiting for one. With authentication that is refused, and the timeout does it. */
async function stepUp(client) {
  if (await isWritable(client)) return true;
  await client.db("admin").command({ replSetStepUp: 1 });
  return false;
}
