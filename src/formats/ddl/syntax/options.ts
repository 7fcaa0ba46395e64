import { acceptCharset, type EncodingSyntax, VERSIONED } from "./column.js";
import { NotUnderstood } from "./lexer.js";
import type { Reader } from "./reader.js";

/** A `charset` or `collation` may be the word `default`. */
export interface TableOptions extends EncodingSyntax {
  engine?: string;
}

const ENGINE_ALIASES = new Map([
  ["innobase", "innodb"],
  ["heap", "memory"],
  ["merge", "mrg_myisam"],
  ["ndb", "ndbcluster"],
  ["maria", "aria"],
]);

/** Options that have no bearing on the shape, and whose `=` may be left out. */
const PLAIN_OPTIONS = new Set(
  `AUTO_INCREMENT AUTOEXTEND_SIZE AVG_ROW_LENGTH CHECKSUM TABLE_CHECKSUM COMMENT COMPRESSION CONNECTION DELAY_KEY_WRITE
  ENCRYPTION ENGINE_ATTRIBUTE INSERT_METHOD KEY_BLOCK_SIZE MAX_ROWS MIN_ROWS PACK_KEYS PAGE_CHECKSUM PASSWORD ROW_FORMAT
  SECONDARY_ENGINE SECONDARY_ENGINE_ATTRIBUTE STATS_AUTO_RECALC STATS_PERSISTENT STATS_SAMPLE_PAGES STORAGE TABLESPACE
  TRANSACTIONAL DIRECTORY ALGORITHM LOCK`.split(/\s+/),
);

export function acceptEncoding(reader: Reader, encoding: EncodingSyntax): boolean {
  reader.accept("DEFAULT");
  if (!reader.accept("COLLATE")) return acceptCharset(reader, encoding);
  reader.accept("=");
  encoding.collation = reader.label();
  return true;
}

export function acceptTableOption(reader: Reader, options: TableOptions): boolean {
  if (acceptEncoding(reader, options)) return true;
  if (reader.sees("WITH", "SYSTEM")) throw new NotUnderstood(VERSIONED);
  if (reader.sees("SEQUENCE")) throw new NotUnderstood("the table is a sequence");
  if (reader.accept("STORAGE", "ENGINE") || reader.acceptAny("ENGINE", "TYPE")) {
    reader.accept("=");
    const engine = reader.label();
    options.engine = ENGINE_ALIASES.get(engine) ?? engine;
    return true;
  }
  if (reader.accept("UNION")) {
    reader.accept("=");
    if (!reader.accept("(", ")")) reader.enclosedList(() => reader.tableName());
    return true;
  }
  if (reader.peek(1).key === "DIRECTORY") reader.acceptAny("DATA", "INDEX");
  // MariaDB's engines define options of their own.
  const isEngines = reader.settings.isMariadb && reader.seesName() && reader.peek(1).key === "=";
  if (!PLAIN_OPTIONS.has(reader.peek().key) && !isEngines) return false;
  reader.take();
  reader.accept("=");
  reader.skip();
  return true;
}
