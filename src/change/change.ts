import type { FailureSite } from "./errors.js";
import type { Position } from "./position.js";

/** Where and when a change was committed. The changes of one transaction share it. */
export interface Origin {
  readonly position: Position;
  /** Milliseconds since 1970. */
  readonly time: number;
  readonly transaction?: string | undefined;
  /** For an oplog, outside a transaction: what the entries of one retryable write share. */
  readonly retryId?: string | undefined;
  /** It may be one shard's part of a transaction, whose other parts come by themselves. */
  readonly isPart?: boolean;
  /** For tables: it comes from MariaDB. */
  readonly isMariadb?: boolean;
  /** For a binlog: the microseconds after `time`, the server that first logged it, and its connection there. */
  readonly micros?: number;
  readonly serverId?: number;
  readonly thread?: number | undefined;
}

interface Located {
  /** `database.name`. The pipeline replaces the source's name with the target's. */
  ns: string;
  readonly origin: Origin;
  /** The engine's own id of the collection, which outlives a rename. */
  readonly collectionId?: string | undefined;
  /** The size of the oplog entry that it was read from, or of its own part of one. */
  readonly loggedBytes?: number | undefined;
}

/**
 * A write to one record. Folding and the pipeline never look inside a `Value`, so they serve every kind of record.
 * For documents it is raw BSON that points into the bytes it arrived in.
 */
export interface RecordChange<Value = Buffer> extends Located {
  readonly op: "insert" | "replace" | "update" | "delete";
  /** A record of the key's fields alone. */
  readonly key: Value;
  /** The key as readable text. Two keys have the same text exactly when the source holds them equal. */
  readonly keyText: string;
  /** The whole record, for `insert` and `replace`. */
  readonly after?: Value | undefined;
  /** What changed, for `update`. */
  readonly patch?: Value | undefined;
  /**
   * Where a change stream falls short of the log. The record is `ahead`, as the source has it now; or the change is
   * `superseded` by one that came before it; or it is `doubtful` whether it is, so the source has to be asked.
   */
  caveat?: "ahead" | "superseded" | "doubtful" | undefined;
}

export interface Index {
  name: string;
  definition: Buffer;
}

/** A change of structure. A `definition` is in the source engine's own form, and only targets read it. */
export type Ddl =
  | { action: "create"; definition?: Buffer }
  /** Creates a view, or defines it anew. `on` is the namespace that it reads. */
  | { action: "view"; definition: Buffer; on: string }
  | { action: "modify"; definition: Buffer }
  /** Of a collection or a view. */
  | { action: "drop" }
  /** Replaces whatever has the new name. */
  | { action: "rename"; to: string }
  | { action: "createIndexes"; indexes: Index[] }
  | { action: "modifyIndex"; index: string; definition: Buffer }
  | { action: "dropIndex"; index: string }
  /** The `ns` of these two is a database's name. */
  | { action: "dropDatabase" | "dropViews" }
  /** A cluster is given a new layout, and the data stays as it is. It is only shown. */
  | { action: "shard"; definition: Buffer }
  /**
   * The collection of `collectionId` is one that the cluster made for its own ends: a copy on another shard, which
   * `arrives` and later `leaves` or takes over, or one that `replaces` the collection after resharding.
   */
  | { action: "move"; step: "arrives" | "leaves" | "replaces" }
  /** Not understood. It can be shown, and stops a pipeline. */
  | { action: "unknown"; command: string; definition: Buffer };

export interface DdlChange extends Located {
  readonly op: "ddl";
  readonly ddl: Ddl;
  /** One shard logged it. Another may have told of it before, or hold another collection under the name. */
  readonly isOfShard?: boolean;
  /** If this creates a twin of a collection on another shard, nothing will tell when the first one goes. */
  readonly takesOver?: boolean;
}

export type Change = RecordChange | DdlChange;

/** Through a mongos, a change stream can give the insert that moves a document before its delete. */
export function isSurelyNew({ op, origin }: RecordChange): boolean {
  return op === "insert" && !origin.isPart;
}

export function siteOf(change: Change): FailureSite {
  return { position: change.origin.position, ns: change.ns, key: change.op === "ddl" ? undefined : change.keyText };
}

export function splitNamespace(ns: string): [database: string, name: string] {
  const dot = ns.indexOf(".");
  return dot < 0 ? [ns, ""] : [ns.slice(0, dot), ns.slice(dot + 1)];
}

/** A time series keeps its data in a collection of this prefix and its own name. */
export const BUCKETS_PREFIX = "system.buckets.";

/** The name that users know a namespace by. */
export function logicalNamespace(ns: string): string {
  const [database, name] = splitNamespace(ns);
  return name.startsWith(BUCKETS_PREFIX) ? `${database}.${name.slice(BUCKETS_PREFIX.length)}` : ns;
}

export function groupByNamespace<Item extends { ns: string }>(items: Iterable<Item>): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const group = groups.get(item.ns);
    if (group) group.push(item);
    else groups.set(item.ns, [item]);
  }
  return groups;
}
