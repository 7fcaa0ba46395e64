import { setTimeout as sleep } from "node:timers/promises";
import type { Document } from "mongodb";
import { BUCKETS_PREFIX, type Ddl, type DdlChange, type Index, splitNamespace } from "../../change/change.js";
import type { Reporter } from "../../change/context.js";
import type { Selection } from "../../change/selection.js";
import { CollectionGone, type CollectionRef } from "../../change/source.js";
import type { MongoConnection } from "../../drivers/mongodb/connection.js";
import { Code, ignoring } from "../../drivers/mongodb/errors.js";
import { find } from "../../formats/bson/scan.js";
import { EMPTY_DOCUMENT } from "../../formats/bson/write.js";
import { creation, readIndex, viewDefinition } from "../../formats/oplog/commands.js";
import type { Entry } from "../../formats/oplog/entry.js";
import { toTimestamp } from "../../formats/oplog/timestamp.js";

/** A collection or a view, as the server lists it. */
export interface Listed extends CollectionRef {
  ddl: Ddl;
  indexes: Index[];
}

export type Moment = Pick<Entry, "ts" | "position" | "bookmark">;

/** The log of a replica set or of a whole cluster, and the connection through which its data is read. */
export interface History {
  readonly connection: MongoConnection;
  newestCommitted(): Promise<Moment>;
  /** Each selected DDL after `ts`, as far as any listing that has been made can show it. */
  ddlAfter(ts: bigint, selection: Selection): Promise<DdlChange[]>;
  /** Changes with each election, after which what a member listed may be rolled back. */
  leadership(): Promise<string>;
}

const RELIST_PAUSE_MS = 20;

/** The server's own collections, which hold nothing of users' or which follow from other entries. */
function isInternal(name: string): boolean {
  return /^system\.(views$|profile$|drop\.|(buckets\.)?resharding\.)/.test(name);
}

/** Reads the source's collections, views and indexes. */
export class SourceCatalog {
  constructor(
    private readonly history: History,
    private readonly reporter: Reporter,
  ) {}

  /**
   * The selected collections exactly as they were at one entry, so that the log's DDL can be applied from there, once.
   * A server lists only the present, so each database is listed again until no DDL ran in it meanwhile.
   * Indexes take a query for each collection, so they are kept between rounds: a long round would never be quiet.
   */
  async snapshot(selection: Selection): Promise<{ start: Moment; collections: Listed[] }> {
    const listed = new Map<string, { since: bigint; collections: Listed[] }>();
    const indexes = new Map<string, Index[]>();
    let member = "";
    let scannedTo: bigint | undefined;
    for (; ; await sleep(RELIST_PAUSE_MS)) {
      const memberBefore = await this.history.leadership();
      if (memberBefore !== member) {
        listed.clear();
        indexes.clear();
      }
      member = memberBefore;
      const start = await this.history.newestCommitted();
      const databases = (await this.databases(selection)).filter((name) => selection.has(name));
      for (const database of databases) {
        if (listed.has(database)) continue;
        const collections = await this.list(database, (ns) => selection.has(ns), indexes);
        listed.set(database, { since: start.ts, collections });
      }
      let isSettled = true;
      for (const { ns, ddl, origin } of await this.history.ddlAfter(scannedTo ?? start.ts, selection)) {
        const [database] = splitNamespace(ns);
        indexes.delete(ns);
        if (ddl.action === "rename") indexes.delete(ddl.to);
        const since = listed.get(database)?.since ?? start.ts;
        if (toTimestamp(origin.position) <= since) continue;
        listed.delete(database);
        isSettled = false;
      }
      scannedTo = start.ts;
      if (isSettled && member === (await this.history.leadership())) {
        return { start, collections: [...listed.values()].flatMap(({ collections }) => collections) };
      }
    }
  }

  /** One collection as it is now, under the name that the caller knows it by. */
  async describe({ ns, id }: CollectionRef): Promise<Listed> {
    const [database] = splitNamespace(ns);
    // Indexes are listed by name, so it is listed until it has had the same name twice.
    for (let earlier: Listed | undefined; ; ) {
      const [found] = await this.list(database, (name, uuid) => (id ? uuid === id : name === ns));
      if (!found) throw new CollectionGone();
      if (found.ns === earlier?.ns) return { ...earlier, ns };
      earlier = found;
    }
  }

  /** Unless told otherwise, a server lists only the databases that the user has a role on, and does not say so. */
  private async databases(selection: Selection): Promise<string[]> {
    const named = selection.namedDatabases();
    if (named) return named;
    const list = (authorizedDatabases: boolean): Promise<Document> =>
      this.history.connection.command(
        "admin",
        { listDatabases: 1, nameOnly: true, authorizedDatabases },
        "primaryPreferred",
      );
    const all = await list(false).catch(ignoring(Code.unauthorized));
    if (!all) {
      this.reporter.warn(
        "The source's user may not list all databases, so only those on which it has a role are copied. " +
          "Grant readAnyDatabase, or name each database in --include.",
      );
    }
    return (all ?? (await list(true))).databases.map((database: { name: string }) => database.name);
  }

  private async list(
    database: string,
    wanted: (ns: string, id: string | undefined) => boolean,
    known = new Map<string, Index[]>(),
  ): Promise<Listed[]> {
    const collections: Listed[] = [];
    for (const info of await this.history.connection.all(database, { listCollections: 1 }, "primaryPreferred")) {
      const name = find(info, "name")?.string() as string;
      const type = find(info, "type")?.string();
      const id = find(info, "info", "uuid")?.binary()?.toString("hex");
      const options = find(info, "options")?.document() ?? EMPTY_DOCUMENT;
      const ns = `${database}.${name}`;
      // A time series is listed twice. The collection of its buckets is the one that the log speaks of.
      const isViewOfBuckets = type === "timeseries" && !id && !name.startsWith(BUCKETS_PREFIX);
      if (isInternal(name) || isViewOfBuckets || !wanted(ns, id)) continue;
      if (type === "view") collections.push({ ns, ddl: viewDefinition(database, options), indexes: [] });
      else {
        const indexes = known.get(ns) ?? (await this.indexes(database, name));
        known.set(ns, indexes);
        collections.push({ ns, id, ddl: creation(options), indexes });
      }
    }
    return collections;
  }

  /** The finished secondary indexes. One that is being built arrives through the log, if it commits. */
  private async indexes(database: string, name: string): Promise<Index[]> {
    const command = { listIndexes: name, includeBuildUUIDs: true };
    const listing = this.history.connection.all(database, command, "primaryPreferred");
    return ((await listing.catch(ignoring(Code.namespaceNotFound))) ?? [])
      .filter((item) => !find(item, "buildUUID"))
      .map((item) => find(item, "spec")?.document() ?? item)
      .filter((spec) => !find(spec, "clustered"))
      .map(readIndex)
      .filter((index) => index.name !== "_id_");
  }
}
