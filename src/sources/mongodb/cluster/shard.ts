import { type ClusterTime, type Document, Timestamp } from "mongodb";
import type { Address } from "../../../change/context.js";
import { TailraceError } from "../../../change/errors.js";
import { MongoConnection } from "../../../drivers/mongodb/connection.js";
import type { Entry } from "../../../formats/oplog/entry.js";
import { majorityAfter, Oplog } from "../oplog.js";

const ROLES =
  "the role read on local. A shard knows only its own users, so create one of the " +
  "same name and password on each shard";
/** Options that say how to find the mongos, and not how to sign in. */
const ROUTING_OPTIONS = /^(directConnection|loadBalanced|replicaSet|srvMaxHosts|srvServiceName)=/i;
const CATCH_UP_MS = 3000;

/** The shards cannot be listed or reached, or their oplogs not read. A change stream may still work. */
export class ShardsUnreadable extends TailraceError {}

/** The address of the mongos, with a shard's `SET/HOST,HOST` in place of its hosts. */
function shardUrl(url: string, seed: string, { client }: MongoConnection): string {
  const [, srv, login = "", path = "", query = ""] =
    /^mongodb(\+srv)?:\/\/([^/?]*@)?[^/?]*(?:\/([^?]*))?(?:\?(.*))?$/s.exec(url) ?? [];
  const [set = "", hosts] = seed.split("/");
  const options = query.split("&").filter((option) => option && !ROUTING_OPTIONS.test(option));
  const lacks = (name: RegExp): boolean => !options.some((option) => name.test(option));
  // An SRV address implies TLS, and its TXT record may name the user's database.
  const source = client.options.credentials?.source;
  if (srv && lacks(/^(tls|ssl)=/i)) options.push("tls=true");
  if (srv && source && lacks(/^authSource=/i)) options.push(`authSource=${encodeURIComponent(source)}`);
  return `mongodb://${login}${hosts}/${path}?${[...options, `replicaSet=${encodeURIComponent(set)}`].join("&")}`;
}

/** Runs a command on a server that has first been told of a cluster time, which moves its clock at least that far. */
export async function commandAfter(
  connection: MongoConnection,
  clock: ClusterTime,
  database: string,
  command: Document,
): Promise<Document> {
  connection.requireOpen();
  return connection.client.withSession({ causalConsistency: false }, (session) => {
    session.advanceClusterTime(clock);
    const options = { session, readPreference: "primaryPreferred" } as const;
    return connection.explain(connection.client.db(database).command(command, options));
  });
}

/** One shard, reached directly as the replica set that it is. */
export class Shard {
  readonly oplog: Oplog;

  private constructor(
    readonly name: string,
    readonly seed: string,
    readonly connection: MongoConnection,
  ) {
    this.oplog = new Oplog(connection);
  }

  static async open(
    name: string,
    seed: string,
    through: { address: Address; mongos: MongoConnection; timeout: number },
  ): Promise<Shard> {
    const { address, mongos, timeout } = through;
    const own = { label: seed, resolve: () => shardUrl(address.resolve(), seed, mongos) };
    const peer = { title: `The shard ${name} (${seed}) of ${address.label}`, roles: ROLES };
    let shard: Shard | undefined;
    try {
      shard = new Shard(name, seed, await MongoConnection.open(own, peer, timeout));
      await shard.connection.explain(shard.oplog.oldest());
      return shard;
    } catch (error) {
      await shard?.connection.close();
      if (!(error instanceof TailraceError)) throw error;
      const remedy = `Each shard must be reachable from here, by a user that has ${ROLES}.`;
      throw new ShardsUnreadable(error.kind, error.message, remedy);
    }
  }

  find(query: Document): Promise<Entry[]> {
    return this.connection.explain(this.oplog.find(query));
  }

  /** The time on its clock, signed, so that the other servers will accept it. */
  clock(): Promise<ClusterTime> {
    const { client } = this.connection;
    this.connection.requireOpen();
    return client.withSession(async (session) => {
      const options = { session, readPreference: "primaryPreferred" } as const;
      await this.connection.explain(client.db("admin").command({ ping: 1 }, options));
      return session.clusterTime as ClusterTime;
    });
  }

  /** Returns once its oplog is committed as far as `ts`. Asked to read there, an idle shard logs a no-op at once. */
  async reach(ts: bigint, clock: ClusterTime): Promise<void> {
    const query = { find: "oplog.rs", projection: { ts: 1 }, limit: 1, singleBatch: true };
    await commandAfter(this.connection, clock, "local", {
      ...query,
      readConcern: majorityAfter(ts),
      maxTimeMS: CATCH_UP_MS,
    });
  }

  async lastEntryBy(ts: bigint): Promise<Entry | undefined> {
    return (await this.find({ filter: { ts: { $lte: new Timestamp(ts) } }, sort: { $natural: -1 }, limit: 1 }))[0];
  }
}
