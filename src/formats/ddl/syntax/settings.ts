import type { StatementContext } from "../../../change/rows/statement.js";
import { type Collation, collationById } from "../../binlog/charsets.js";

/** As much of a statement's context as is known. */
export type QueryContext = Partial<StatementContext>;

export interface SchemaOptions {
  /** The source's `lower_case_table_names` is not 0. */
  lowerCaseNames?: boolean | undefined;
}

/** What decides how a statement is read, and what it means. */
export interface Settings {
  database: string | undefined;
  lowerCaseNames: boolean;
  isMariadb: boolean;
  /** As in a versioned comment: 80402 for 8.4.2. */
  version: number;
  clientCharset: string;
  connectionCharset: string;
  serverCollation: string | undefined;
  utf8mb4Collation: string | undefined;
  ansiQuotes: boolean;
  backslashEscapes: boolean;
  realIsFloat: boolean;
  isStrict: boolean;
  padsChars: boolean;
  emptyIsNull: boolean;
  hasForeignTypes: boolean;
  explicitTimestamps: boolean;
  isThreadSpecific: boolean;
}

/** Bits of `sql_mode`. The last is MariaDB's alone. */
const MODE_BITS = {
  REAL_AS_FLOAT: 0n,
  ANSI_QUOTES: 2n,
  ORACLE: 9n,
  MAXDB: 12n,
  NO_BACKSLASH_ESCAPES: 20n,
  STRICT_TRANS_TABLES: 21n,
  STRICT_ALL_TABLES: 22n,
  PAD_CHAR_TO_FULL_LENGTH: 31n,
  EMPTY_STRING_IS_NULL: 32n,
};
const MARIADB_EXPLICIT_TIMESTAMPS = 1 << 24;
/** With no version, every versioned comment counts, but the one that tells MariaDB's client to be careful. */
const NEWEST = 999_998;

/** Of a `sql_mode` as the server prints it, the bits that matter to DDL. */
export function sqlModeBits(names: string): bigint {
  const given = names.toUpperCase().split(",");
  return Object.entries(MODE_BITS).reduce(
    (bits, [name, bit]) => (given.includes(name) ? bits | (1n << bit) : bits),
    0n,
  );
}

export function settingsOf(context: QueryContext, options: SchemaOptions): Settings {
  const { sqlMode = 0n, serverVersion = "", collations } = context;
  const has = (mode: keyof typeof MODE_BITS): boolean => ((sqlMode >> MODE_BITS[mode]) & 1n) === 1n;
  const isMariadb = /mariadb/i.test(serverVersion);
  const collation = (id = 0): Collation | undefined => collationById(id, isMariadb);
  const [, major, minor, patch] = /(\d+)\.(\d+)\.(\d+)/.exec(serverVersion.replace(/^5\.5\.5-(?=\d)/, "")) ?? [];
  const version = major ? Number(major) * 10_000 + Number(minor) * 100 + Number(patch) : NEWEST;
  const explicitByDefault = isMariadb
    ? version >= 101000 && ((context.options ?? -1) & MARIADB_EXPLICIT_TIMESTAMPS) !== 0
    : version >= 80002;
  return {
    database: context.database,
    lowerCaseNames: options.lowerCaseNames ?? false,
    isMariadb,
    version,
    clientCharset: collation(collations?.client)?.charset ?? "utf8mb4",
    connectionCharset: collation(collations?.connection)?.charset ?? "utf8mb4",
    serverCollation: collation(collations?.server)?.name,
    utf8mb4Collation: collation(context.utf8mb4Collation)?.name,
    ansiQuotes: has("ANSI_QUOTES"),
    backslashEscapes: !has("NO_BACKSLASH_ESCAPES"),
    realIsFloat: has("REAL_AS_FLOAT"),
    isStrict: has("STRICT_TRANS_TABLES") || has("STRICT_ALL_TABLES"),
    padsChars: has("PAD_CHAR_TO_FULL_LENGTH"),
    emptyIsNull: isMariadb && has("EMPTY_STRING_IS_NULL"),
    hasForeignTypes: has("MAXDB") || (isMariadb && has("ORACLE")),
    explicitTimestamps: context.explicitTimestampDefaults ?? explicitByDefault,
    isThreadSpecific: context.isThreadSpecific ?? false,
  };
}
