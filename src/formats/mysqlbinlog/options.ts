import type { GtidSet } from "../binlog/gtid-set.js";

/** Which events are printed. Times are in seconds since 1970. */
export interface RangeOptions {
  offset: number;
  startTime: number;
  stopTime: number;
  serverId: number | undefined;
  includeGtids: GtidSet | undefined;
  excludeGtids: GtidSet | undefined;
}

export interface ScriptOptions extends RangeOptions {
  database: string | undefined;
  table: string | undefined;
  rewrites: ReadonlyMap<string, string>;
  verbosity: number;
  base64: "auto" | "decode-rows" | "never";
  isShort: boolean;
  showsAnnotations: boolean;
  skipsGtids: boolean;
  disablesLog: boolean;
  isIdempotent: boolean;
  passesUnknown: boolean;
}

/** What a script needs from outside. */
export interface ScriptHost {
  warn(message: string): void;
  /** Adds to the file of a `LOAD DATA`, which it makes if there is no `path` yet. Gives the path. */
  keep(block: Buffer, path: string | undefined): string;
  discard(path: string): void;
}

/** A database's new name, or nothing if `--database` leaves it out. MariaDB's tool filters by the old name. */
export function keptDatabase({ database, rewrites }: ScriptOptions, name: string, isMariadb: boolean) {
  const rewritten = rewrites.get(name) ?? name;
  return database === undefined || database === (isMariadb ? name : rewritten) ? rewritten : undefined;
}
