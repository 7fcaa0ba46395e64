import { setTimeout as sleep } from "node:timers/promises";
import {
  type ClientSession,
  type Document,
  MongoClient,
  type MongoClientOptions,
  type ReadPreferenceLike,
} from "mongodb";
import type { Address } from "../../change/context.js";
import type { Deployment } from "../../change/deployment.js";
import { TailraceError } from "../../change/errors.js";
import { connectionFailure, ifRefused, mongoFailure, type Peer } from "./errors.js";
import { nextRawPage } from "./raw.js";
import "./unsent.js";

export interface Hello {
  maxWireVersion: number;
  isWritablePrimary: boolean;
  setName?: string;
  hosts?: string[];
  me?: string;
  msg?: string;
  isreplicaset?: boolean;
  electionId?: { toString(): string };
}

/** Wire versions, as `hello` gives them. */
export const Wire = { v5: 13, v6: 17, v8: 25 } as const;

const CONNECT_TIMEOUT_MS = 5000;
const CLOSE_TIMEOUT_MS = 1000;
const POOL_CHECK_MS = 10_000;
const FIRST_PAGE_DOCUMENTS = 100;
export const ANY_MEMBER = { readPreference: "primaryPreferred" } as const;

export interface PageOptions {
  readPreference: ReadPreferenceLike;
  /** The size to aim for. A page is larger only where documents suddenly grow, and never over 16 MiB. */
  pageBytes?: number;
  /** For a tailable cursor: how long the server waits before it sends an empty page. */
  awaitMs?: number;
  session?: ClientSession | undefined;
}

/** The user's own settings in the address come first. */
function clientFor(url: string, defaults: MongoClientOptions): MongoClient {
  const given = new Set([...new URLSearchParams(url.split("?")[1]).keys()].map((key) => key.toLowerCase()));
  const client = new MongoClient(
    url,
    Object.fromEntries(Object.entries(defaults).filter(([key]) => !given.has(key.toLowerCase()))),
  );
  // Each member's pool would wake us ten times a second to fill itself. The setting is internal, so it is set late.
  if (client.options.minPoolSize === 0) Object.assign(client.options, { minPoolSizeCheckFrequencyMS: POOL_CHECK_MS });
  return client;
}

/** A deployment's own defaults could give a document older than our last write, or cut a long read short. */
function withReadDefaults(command: Document, session: ClientSession | undefined): Document {
  if (session?.inTransaction() || !("find" in command || "aggregate" in command)) return command;
  const { readConcern = { level: "local" }, maxTimeMS = 0 } = command;
  return { ...command, readConcern, maxTimeMS };
}

async function deploymentOf(client: MongoClient, hello: Hello): Promise<Deployment | undefined> {
  if (hello.msg === "isdbgrid") {
    const version = await client.db("config").collection("version").findOne({}, ANY_MEMBER).catch(ifRefused);
    // A mongos does not say what it is called, so the addresses that reach it stand in.
    return { id: version?.clusterId?.toString(), members: `mongos/${client.options.hosts.map(String).toSorted()}` };
  }
  if (!hello.setName) return undefined;
  const reply = await client.db("admin").command({ replSetGetConfig: 1 }, ANY_MEMBER).catch(ifRefused);
  return {
    id: reply?.config.settings?.replicaSetId?.toString(),
    members: `${hello.setName}/${hello.hosts?.toSorted()}`,
  };
}

/** A client, and what its server said of itself. */
export class MongoConnection {
  private isClosed = false;

  private constructor(
    readonly client: MongoClient,
    readonly hello: Hello,
    readonly deployment: Deployment | undefined,
    readonly peer: Peer,
  ) {}

  /** A `timeout` of 0 waits for a reply as long as it takes. */
  static async open(address: Address, peer: Peer, timeout: number): Promise<MongoConnection> {
    const url = address.resolve();
    let client: MongoClient | undefined;
    try {
      client = clientFor(url, {
        appName: "tailrace",
        serverSelectionTimeoutMS: CONNECT_TIMEOUT_MS,
        connectTimeoutMS: CONNECT_TIMEOUT_MS,
        socketTimeoutMS: timeout,
      });
      const hello = (await client.db("admin").command({ hello: 1 }, ANY_MEMBER)) as Hello;
      return new MongoConnection(client, hello, await deploymentOf(client, hello), peer);
    } catch (error) {
      await client?.close();
      throw connectionFailure(error, peer);
    }
  }

  get isMongos(): boolean {
    return this.hello.msg === "isdbgrid";
  }

  requireVersion5(): void {
    if (this.hello.maxWireVersion >= Wire.v5) return;
    throw new TailraceError(
      "usage",
      `${this.peer.title} is older than MongoDB 5.0.`,
      "Upgrade it. An older server's oplog can be read from a mongodump file.",
    );
  }

  /** The driver would connect again, and work left over from a failed batch would go on beside its retry. */
  requireOpen(): void {
    if (this.isClosed)
      throw new TailraceError("transient", `${this.peer.title} has been disconnected.`, "Connect again.");
  }

  async command(
    database: string,
    command: Document,
    readPreference: ReadPreferenceLike = "primary",
  ): Promise<Document> {
    this.requireOpen();
    return this.client.db(database).command(command, { readPreference });
  }

  /** Runs a command that opens a cursor, and yields each reply's documents as raw BSON. */
  async *pages(database: string, command: Document, options: PageOptions): AsyncGenerator<Buffer[]> {
    const { readPreference, pageBytes, awaitMs, session } = options;
    const opening = { ...withReadDefaults(command, session), ...(pageBytes && { batchSize: FIRST_PAGE_DOCUMENTS }) };
    const cursor = this.client.db(database).runCursorCommand(opening, { readPreference, session });
    if (awaitMs) cursor.setMaxTimeMS(awaitMs);
    let batchSize = FIRST_PAGE_DOCUMENTS;
    try {
      do {
        this.requireOpen();
        if (pageBytes) cursor.setBatchSize(batchSize);
        const page = await nextRawPage(cursor);
        if (pageBytes && page.length > 0) {
          const bytes = page.reduce((sum, document) => sum + document.length, 0);
          batchSize = Math.ceil((pageBytes * page.length) / bytes);
        }
        yield page;
      } while (!cursor.closed && !cursor.id?.isZero());
    } finally {
      // Not awaited: the server may be the reason that we are leaving.
      cursor.close().catch(() => {});
    }
  }

  async all(database: string, command: Document, readPreference: ReadPreferenceLike = "primary"): Promise<Buffer[]> {
    const pages: Buffer[][] = [];
    for await (const page of this.pages(database, command, { readPreference })) pages.push(page);
    return pages.flat();
  }

  /** Gives the driver's errors a cause and a next step, where they leave an adapter. */
  async explain<T>(work: Promise<T>): Promise<T> {
    try {
      return await work;
    } catch (error) {
      throw mongoFailure(error, this.peer);
    }
  }

  async *explainEach<T>(items: AsyncIterable<T>): AsyncGenerator<T> {
    try {
      yield* items;
    } catch (error) {
      throw mongoFailure(error, this.peer);
    }
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.race([this.client.close().catch(() => {}), sleep(CLOSE_TIMEOUT_MS, undefined, { ref: false })]);
  }
}
