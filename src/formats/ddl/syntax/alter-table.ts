import { splitTableNamespace } from "../../../change/rows/table.js";
import { type ColumnSyntax, type EncodingSyntax, parseColumn, parseColumnName, VERSIONED } from "./column.js";
import { MAX_ELEMENTS } from "./create-table.js";
import { type KeySyntax, parseConstraint, seesConstraint } from "./keys.js";
import { NotUnderstood } from "./lexer.js";
import { acceptEncoding, acceptTableOption, type TableOptions } from "./options.js";
import type { Reader } from "./reader.js";

/** An `ADD`, or with `replaces` a `CHANGE` or a `MODIFY`. */
export interface ColumnClause {
  column: ColumnSyntax;
  replaces?: string;
  place?: "first" | { after: string };
  /** It said `IF EXISTS` or `IF NOT EXISTS`. */
  isOptional: boolean;
}

export interface DropClause {
  what: "column" | "index" | "foreign key" | "constraint";
  name: string;
  isOptional: boolean;
}

export interface RenameClause {
  what: "column" | "index";
  name: string;
  to: string;
  isOptional: boolean;
}

/** The clauses of an `ALTER TABLE`. The server too sorts them by kind before it applies any. */
export class Alteration {
  readonly columns: ColumnClause[] = [];
  readonly keys: KeySyntax[] = [];
  readonly drops: DropClause[] = [];
  readonly renames: RenameClause[] = [];
  /** The columns whose defaults `ALTER COLUMN` sets or drops. */
  readonly adjusted: string[] = [];
  readonly visibilities: { name: string; invisible: boolean }[] = [];
  readonly options: TableOptions = {};
  convertTo?: EncodingSyntax;
  renameTo?: string;
  /** Whether it says more than the table's new name. */
  changesTable = false;
  movesRows = false;
  ignoresErrors = false;
  /** A table that trades rows with a partition, or is made from one, or becomes one. */
  partner?: { ns: string; fate: "exchanged" | "created" | "dropped" };
}

const PARTITION_UPKEEP = ["ADD", "ANALYZE", "CHECK", "COALESCE", "OPTIMIZE", "REBUILD", "REPAIR"];
const WITHOUT_EFFECT = [
  ...["FORCE", "SECONDARY_LOAD", "SECONDARY_UNLOAD", "ENABLE KEYS", "DISABLE KEYS", "WITH VALIDATION"],
  ...["WITHOUT VALIDATION", "REMOVE PARTITIONING", "UPGRADE PARTITIONING"],
].map((clause) => clause.split(" "));

/** All that follows the name in `ALTER TABLE`. */
export function parseAlteration(reader: Reader, ns: string): Alteration {
  const alteration = new Alteration();
  const [database] = splitTableNamespace(ns);
  skipWait(reader);
  for (let count = 0; !reader.isAtEnd; count++) {
    if (count > MAX_ELEMENTS) reader.fail(`at most ${MAX_ELEMENTS} clauses`);
    if (reader.accept("RENAME")) parseRename(reader, alteration);
    else {
      alteration.changesTable ||= !reader.seesAny("ALGORITHM", "LOCK");
      if (!acceptRowClause(reader, alteration)) parseClause(reader, alteration, database);
    }
    reader.accept(",");
  }
  return alteration;
}

export function skipWait(reader: Reader): void {
  if (reader.accept("WAIT")) reader.take();
  else reader.accept("NOWAIT");
}

function parseClause(reader: Reader, alteration: Alteration, database: string): void {
  if (reader.peek(1).key === "SYSTEM" && reader.peek(2).key === "VERSIONING") throw new NotUnderstood(VERSIONED);
  if (reader.accept("ADD")) parseAdd(reader, alteration, database);
  else if (reader.accept("DROP")) parseDrop(reader, alteration);
  else if (reader.seesAny("CHANGE", "MODIFY")) {
    const isChange = reader.take().key === "CHANGE";
    reader.accept("COLUMN");
    const isOptional = reader.accept("IF", "EXISTS");
    const oldName = isChange ? parseColumnName(reader) : undefined;
    const clause = parseColumnClause(reader, alteration, database, isOptional);
    clause.replaces = oldName ?? clause.column.name;
  } else if (reader.accept("ALTER")) {
    if (!reader.acceptAny("INDEX", "KEY", "CHECK", "CONSTRAINT")) {
      reader.accept("COLUMN");
      reader.accept("IF", "EXISTS");
      const name = reader.name();
      const invisible = reader.sees("SET", "INVISIBLE");
      if (invisible || reader.sees("SET", "VISIBLE")) alteration.visibilities.push({ name, invisible });
      else alteration.adjusted.push(name);
    }
    reader.skipTo(",");
  } else if (reader.accept("CONVERT", "TO")) {
    alteration.convertTo = {};
    while (acceptEncoding(reader, alteration.convertTo));
  } else if (reader.accept("ORDER", "BY") || reader.accept("PARTITION", "BY")) reader.skipTo();
  else if (!WITHOUT_EFFECT.some((words) => reader.accept(...words)) && !acceptTableOption(reader, alteration.options)) {
    reader.fail("a clause of ALTER TABLE");
  }
}

/** Clauses on partitions and tablespaces. Each comes last. */
function acceptRowClause(reader: Reader, alteration: Alteration): boolean {
  const isOnPartition = reader.peek(1).key === "PARTITION";
  if (reader.seesAny("DISCARD", "IMPORT") || (isOnPartition && reader.seesAny("DROP", "TRUNCATE"))) {
    alteration.movesRows = true;
  } else if (reader.sees("CONVERT", "TABLE") || (isOnPartition && reader.seesAny("EXCHANGE", "CONVERT"))) {
    const fate = reader.sees("EXCHANGE") ? "exchanged" : isOnPartition ? "created" : "dropped";
    reader.skipTo("TABLE");
    reader.expect("TABLE");
    alteration.partner = { ns: reader.tableName(), fate };
    alteration.movesRows = true;
  } else if (isOnPartition && reader.sees("REORGANIZE")) {
    // Rows whose value is in none of the new lists are deleted without a word.
    while (!reader.isAtEnd) if (reader.take().key === "VALUES" && reader.sees("IN")) alteration.movesRows = true;
  } else if (!(isOnPartition && reader.seesAny(...PARTITION_UPKEEP))) return false;
  reader.skipTo();
  return true;
}

function parseAdd(reader: Reader, alteration: Alteration, database: string): void {
  reader.accept("COLUMN");
  const isOptional = reader.accept("IF", "NOT", "EXISTS");
  const parseElement = (): void => {
    if (alteration.columns.length + alteration.keys.length > MAX_ELEMENTS) reader.fail("fewer columns and keys");
    if (seesConstraint(reader)) {
      const key = parseConstraint(reader, database);
      if (key) alteration.keys.push(key);
    } else parseColumnClause(reader, alteration, database, isOptional);
  };
  if (reader.sees("(")) reader.enclosedList(parseElement);
  else parseElement();
}

function parseColumnClause(
  reader: Reader,
  alteration: Alteration,
  database: string,
  isOptional: boolean,
): ColumnClause {
  const clause: ColumnClause = { column: parseColumn(reader, database), isOptional };
  if (reader.accept("FIRST")) clause.place = "first";
  else if (reader.accept("AFTER")) clause.place = { after: reader.name() };
  alteration.columns.push(clause);
  for (const key of clause.column.keys) alteration.keys.push({ ...key, ifNotExists: isOptional });
  return clause;
}

function parseDrop(reader: Reader, alteration: Alteration): void {
  if (reader.accept("PRIMARY", "KEY")) alteration.drops.push({ what: "index", name: "PRIMARY", isOptional: false });
  else if (reader.sees("CHECK") || reader.sees("PERIOD", "FOR") || reader.sees("PERIOD", "IF")) reader.skipTo(",");
  else {
    let what: DropClause["what"] = "column";
    if (reader.acceptAny("INDEX", "KEY")) what = "index";
    else if (reader.accept("FOREIGN", "KEY")) what = "foreign key";
    else if (reader.accept("CONSTRAINT")) what = "constraint";
    else reader.accept("COLUMN");
    const isOptional = reader.accept("IF", "EXISTS");
    alteration.drops.push({ what, name: parseColumnName(reader), isOptional });
    reader.acceptAny("RESTRICT", "CASCADE");
  }
}

function parseRename(reader: Reader, alteration: Alteration): void {
  const word = reader.acceptAny("COLUMN", "INDEX", "KEY");
  if (!word) {
    reader.acceptAny("TO", "AS", "=");
    alteration.renameTo = reader.tableName();
    return;
  }
  const isOptional = reader.accept("IF", "EXISTS");
  const name = reader.name();
  reader.expect("TO");
  alteration.renames.push({ what: word === "COLUMN" ? "column" : "index", name, to: reader.name(), isOptional });
  alteration.changesTable = true;
}
