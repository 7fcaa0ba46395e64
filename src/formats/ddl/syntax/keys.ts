import type { ReferentialAction } from "../../../change/rows/table.js";
import type { IndexPart, StoredForeignKey, StoredIndex } from "../model.js";
import type { Reader } from "./reader.js";

type Reference = Omit<StoredForeignKey, "name" | "columns">;

/** An index, or a foreign key with the index that it implies. */
export interface KeySyntax {
  kind: StoredIndex["kind"];
  name?: string;
  parts: IndexPart[];
  ifNotExists?: boolean;
  usesHash?: boolean;
  reference?: Reference & { name?: string };
}

const KINDS = { PRIMARY: "primary", UNIQUE: "unique", FULLTEXT: "fulltext", SPATIAL: "spatial" } as const;
const CONSTRAINTS = ["PRIMARY", "UNIQUE", "FOREIGN", "CHECK"];

/** Whether what comes next in a table's definition is anything but a column. */
export function seesConstraint(reader: Reader): boolean {
  return (
    reader.seesAny("CONSTRAINT", "KEY", "INDEX", "FULLTEXT", "SPATIAL", ...CONSTRAINTS) ||
    reader.sees("PERIOD", "FOR") ||
    reader.sees("PERIOD", "IF") ||
    reader.sees("VECTOR", "INDEX") ||
    reader.sees("VECTOR", "KEY")
  );
}

/** Gives nothing for a check or a period. */
export function parseConstraint(reader: Reader, database: string): KeySyntax | undefined {
  let symbol: string | undefined;
  if (reader.accept("CONSTRAINT")) {
    reader.accept("IF", "NOT", "EXISTS");
    if (!reader.seesAny(...CONSTRAINTS)) symbol = reader.name();
  }
  const key = reader.seesAny("CHECK", "PERIOD") ? undefined : parseKey(reader, database, symbol);
  reader.skipTo(",", ")", "PARTITION", "REMOVE");
  return key;
}

export function parseIndexKind(reader: Reader): StoredIndex["kind"] {
  const word = reader.acceptAny("PRIMARY", "UNIQUE", "FULLTEXT", "SPATIAL");
  // Like a spatial index, MariaDB's vector index finds what is near, and has no counterpart elsewhere.
  return word ? KINDS[word] : reader.accept("VECTOR") ? "spatial" : "plain";
}

function parseKey(reader: Reader, database: string, symbol: string | undefined): KeySyntax {
  const isForeign = reader.accept("FOREIGN");
  const kind = parseIndexKind(reader);
  reader.acceptAny("KEY", "INDEX");
  const ifNotExists = reader.accept("IF", "NOT", "EXISTS");
  const name = reader.seesAny("(", "USING") ? undefined : reader.name();
  const saysHash = skipIndexOptions(reader);
  const parts = parseIndexParts(reader);
  if (!isForeign) {
    return { kind, name: name ?? symbol, parts, ifNotExists, usesHash: skipIndexOptions(reader) || saysHash };
  }
  const reference = {
    name: symbol ?? (reader.settings.isMariadb ? name : undefined),
    ...parseReference(reader, database),
  };
  return { kind, name: symbol ?? name, parts, ifNotExists, reference };
}

/** Passes the options before or after an index's columns. Gives whether one is `USING HASH`. */
export function skipIndexOptions(reader: Reader): boolean {
  const ends = ["(", ",", ")", "ON", "PARTITION", "REMOVE"];
  reader.skipTo("HASH", ...ends);
  const usesHash = reader.sees("HASH");
  reader.skipTo(...ends);
  return usesHash;
}

export function parseIndexParts(reader: Reader): IndexPart[] {
  return reader.enclosedList(() => {
    const part: IndexPart = reader.sees("(") ? {} : { column: reader.name() };
    if (part.column !== undefined && reader.sees("(")) [part.prefix] = reader.enclosedList(() => reader.integer());
    if (reader.sees("WITHOUT")) reader.fail("a key without a period");
    reader.skipTo(",", ")");
    return part;
  });
}

export function parseReference(reader: Reader, database: string): Reference {
  reader.expect("REFERENCES");
  const parent = reader.tableName(database);
  const parentColumns = reader.sees("(") ? parseIndexParts(reader).map((part) => part.column ?? "") : [];
  const reference: Reference = { parent, parentColumns, onDelete: "restrict", onUpdate: "restrict" };
  for (;;) {
    if (reader.accept("MATCH")) reader.take();
    else if (reader.accept("ON", "DELETE")) reference.onDelete = parseAction(reader);
    else if (reader.accept("ON", "UPDATE")) reference.onUpdate = parseAction(reader);
    else return reference;
  }
}

function parseAction(reader: Reader): ReferentialAction {
  if (reader.accept("CASCADE")) return "cascade";
  if (reader.accept("SET", "NULL")) return "set null";
  // InnoDB has no SET DEFAULT, and restricts instead.
  if (!reader.accept("NO", "ACTION") && !reader.accept("SET", "DEFAULT")) reader.expect("RESTRICT");
  return "restrict";
}
