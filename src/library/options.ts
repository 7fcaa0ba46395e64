import type { Notice } from "../change/context.js";
import type { LiftedType } from "../change/lifted.js";
import type { Progress } from "../pipeline/progress.js";

/**
 * Options that every reader of a log takes.
 * A position is `SECONDS:INCREMENT`, `FILE:OFFSET`, a GTID set, an ISO time, `40m-ago`, `earliest` or `now`.
 */
interface CommonConfig {
  /** An address, or one or more files or folders. `-` is standard input. */
  source: string | string[];
  /** Patterns over `database.name`. The default is every user database. */
  include?: string | string[];
  exclude?: string | string[];
  /** Inclusive. */
  from?: string | Date;
  /** Exclusive. */
  until?: string | Date;
  /** How long a server may stay silent before the connection is made anew. Default `30s`. */
  timeout?: string;
  /** How long faults are retried. Default `24h`. */
  retryFor?: string;
  /** For a binlog: a file of DDL, or a server, that gives the shapes of tables which the log itself does not. */
  schema?: string;
  /** The id under which a MySQL server is asked for its log. By default, one that is free. */
  serverId?: number;
  /** How MongoDB is read. The default, `auto`, takes a change stream where the oplog or the shards are out of reach. */
  read?: "oplog" | "change-stream" | "auto";
}

interface CommonHooks {
  /** Stops cleanly: the call returns, and does not throw. */
  signal?: AbortSignal;
  /** Without it, warnings go to `process.emitWarning`. */
  onNotice?: (notice: Notice) => void;
}

type Texts = string | string[];

/** The steps are taken in this order. Fields and columns are named by dotted paths. */
export interface ShapeConfig {
  /** Patterns over the source's `database.name`. */
  match: Texts;
  /** Addresses from `targets`. By default, all of them. */
  targets?: Texts;
  /** A condition in MongoDB's query language. Records that fail it are left out, or removed. */
  where?: Record<string, unknown>;
  /** The path of a module whose default export is a `Transform`. */
  transform?: string;
  include?: Texts;
  exclude?: Texts;
  mask?: Texts;
  hash?: Texts;
  rename?: Record<string, string>;
  /** Keeps deleted records, with the time of their deletion in this field. */
  keepDeleted?: string;
  /** Typed columns to add in a SQL target, by name. */
  columns?: Record<string, LiftedType | { path: string; type: LiftedType }>;
}

/** What a config file holds. Each key is a flag of `tailrace sync`, but for `shapes` and `hashKey`. */
export interface SyncConfig extends CommonConfig {
  /** Default `sqlite:tailrace.db`. */
  targets?: string | string[];
  /** The folder of local state. Default `.tailrace`. */
  state?: string;
  /** The pipeline's name in its targets. Default `default`. */
  name?: string;
  /** Apply the log as far as it reached at the start, then return. */
  once?: boolean;
  /** While another process runs the pipeline, wait, and take over when it fails. */
  standby?: boolean;
  /** `FROM=TO` rules, or a map from one to the other. */
  rename?: string | string[] | Record<string, string>;
  /** With `from`, on a restored backup: where its data is surely no longer ahead of the log. */
  overlapUntil?: string | Date;
  /** Positions of transactions to leave out. */
  excludeTransaction?: Texts;
  /** Apply each transaction this long after its commit, such as `1h`. */
  delay?: string;
  /** Fetch the log ahead into the state folder, up to this size, such as `1GB`. */
  relay?: string | number;
  /** A scratch MySQL server that turns the source's logged statements into rows. */
  shadow?: string;
  /** Copy again: everything, or the namespaces that match these patterns. */
  resync?: boolean | Texts;
  /** Resync only if the last resync had another id. */
  resyncId?: string;
  onDrift?: "stop" | "repair";
  /** For a record that a search target refuses. `record` lists it in a file in the state folder, and goes on. */
  onReject?: "stop" | "record";
  /** With `hold`, a pipeline that must stop stays up until the signal, so that `http` shows why. */
  onError?: "exit" | "hold";
  /** `HOST:PORT`, or a port of the loopback address, for the dashboard, metrics and health checks. */
  http?: string | number;
  /** How the command writes progress and warnings. */
  logFormat?: "text" | "json";
  /** First offer each target the records that are listed for it, as they are now. */
  retryRejects?: boolean;
  /** How the copy of a MySQL source finds its position. By default, the best that the user's privileges allow. */
  lock?: "global" | "table" | "none";
  /** What is done to records on their way. A namespace gets the first shape that matches it. */
  shapes?: ShapeConfig[];
  /** The secret under which shapes hash fields. */
  hashKey?: string;
  /** For the copy, such as `50MB/s`. */
  maxRate?: string | number;
  readers?: number;
  writers?: number;
  /** The most changes in a batch. */
  batchOps?: number;
  /** The most log in a batch, such as `16MB`. */
  batchBytes?: string | number;
}

export interface SyncOptions extends SyncConfig, CommonHooks {
  /** Called four times a second, and once at the end. */
  onProgress?: (targets: Progress[]) => void;
}

export interface SyncResult {
  targets: Progress[];
  /** Values and names that a target could not hold as they were. */
  alteredValues: number;
}

export type Operation = "insert" | "update" | "replace" | "delete" | "ddl" | "statement";

export interface ReadOptions extends CommonConfig, CommonHooks {
  /** Wait for new changes at the end of a live log. */
  follow?: boolean;
  op?: Operation | Operation[];
  /** `_id`s, each as JSON or as mongosh prints it. A bare word is also taken as a string and as an ObjectId. */
  key?: string | string[];
}
