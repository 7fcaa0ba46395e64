import { BUCKETS_PREFIX, splitNamespace } from "../../change/change.js";
import type { MongoConnection } from "../../drivers/mongodb/connection.js";
import { find } from "../../formats/bson/scan.js";
import { EMPTY_DOCUMENT } from "../../formats/bson/write.js";
import { readShardKey } from "./shard-key.js";

/** A collection or a view in the target. */
export interface Collection {
  ns: string;
  database: string;
  name: string;
  type: "collection" | "view" | "timeseries" | "absent";
  /** The target's own UUID for it, which outlives a rename. */
  id: string;
  options: Buffer;
  isCapped: boolean;
  /** The source has judged each document already, perhaps by an older rule. */
  bypassesValidation: boolean;
  /** The paths of its shard key, if the target's owner has sharded it. */
  shardKey?: string[] | undefined;
}

function describe(database: string, name: string, info: Buffer = EMPTY_DOCUMENT): Collection {
  const options = find(info, "options")?.document() ?? EMPTY_DOCUMENT;
  return {
    ns: `${database}.${name}`,
    database,
    name,
    type: (find(info, "type")?.string() ?? "absent") as Collection["type"],
    id: find(info, "info", "uuid")?.binary()?.toString("hex") ?? "",
    options,
    isCapped: Boolean(find(options, "capped")?.number()),
    bypassesValidation: find(options, "validator") !== undefined && !name.startsWith(BUCKETS_PREFIX),
  };
}

/** What the target's collections are like, remembered until DDL changes them. */
export class Collections {
  private readonly known = new Map<string, Collection>();

  constructor(private readonly connection: MongoConnection) {}

  async get(ns: string): Promise<Collection> {
    const known = this.known.get(ns);
    if (known) return known;
    const [database, name] = splitNamespace(ns);
    const [info] = await this.connection.all(database, { listCollections: 1, filter: { name } });
    const collection = { ...describe(database, name, info), shardKey: await readShardKey(this.connection, ns) };
    if (info) this.known.set(ns, collection);
    return collection;
  }

  async holdsData({ type, database, name }: Collection): Promise<boolean> {
    if (type === "absent" || type === "view") return false;
    return (await this.connection.all(database, { find: name, projection: { _id: 1 }, limit: 1 })).length > 0;
  }

  forget(ns: string): void {
    this.known.delete(ns);
  }

  async inDatabase(database: string): Promise<Collection[]> {
    const infos = await this.connection.all(database, { listCollections: 1 });
    return infos.map((info) => describe(database, find(info, "name")?.string() as string, info));
  }
}
