import type { FileShare } from "./file-share.js";
import type { Fence } from "./lease.js";
import type { LiftedColumn } from "./lifted.js";
import type { Rejects } from "./rejects.js";

/** An address as the user gave it. */
export interface Address {
  /** Safe to show and to store: it has no password. */
  readonly label: string;
  /** The full address, with variables and password files read afresh. */
  resolve(): string;
}

export interface Notice {
  level: "info" | "warning";
  message: string;
}

/** Tells the user things that do not stop the run. */
export interface Reporter {
  info(message: string): void;
  /** The same warning is given once in a run. */
  warn(message: string): void;
  /** Counts a value that a target could not hold as it is, and warns once for each namespace and rule. */
  altered(ns: string, rule: string): void;
}

export const WAYS_TO_READ = ["oplog", "change-stream", "auto"] as const;

export interface SourceContext {
  reporter: Reporter;
  /** How long a server may stay silent before its connection is given up, in milliseconds. */
  timeout: number;
  /** Where undecided transactions spill. */
  scratchFolder: string;
  /** For a binlog: a file of DDL, or a server, that gives the shapes of tables which the log itself does not. */
  schema?: Address | undefined;
  /** The id under which a MySQL server is asked for its log. By default, one that is free. */
  serverId?: number | undefined;
  /** How a live MongoDB is read. By default, `auto`. */
  read?: (typeof WAYS_TO_READ)[number] | undefined;
  /** Whether a reader waits for more at the end of an archive. By default it ends there, as with any files. */
  follows?: boolean | undefined;
  /** For binlog files that several threads show. */
  share?: FileShare | undefined;
}

export interface TargetContext {
  reporter: Reporter;
  timeout: number;
  /** The pipeline's name. */
  name: string;
  stateFolder: string;
  writers: number;
  rejects: Rejects;
  /** Whether this run was given `--resync`: by itself, or limited by a pattern or an id. */
  resync?: "plain" | "limited" | undefined;
  /** Absent where nothing is written, or no lease is held. */
  fence?: Fence | undefined;
  /** For a SQL target of documents. */
  liftedColumns?(ns: string): LiftedColumn[];
}
