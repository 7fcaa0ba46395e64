import type { Column, ColumnType, Table } from "../../../change/rows/table.js";
import { FieldType } from "../cells/field-type.js";
import { collationById, decodeText, knownCollation, maxBytesPerCharacter } from "../charsets.js";
import { versionNumber } from "../format.js";
import type { LoggedColumn, TableMap } from "./table-map.js";

const T = FieldType;
// biome-ignore format: a table
const PLAIN_TYPES: Record<number, ColumnType> = {
  [T.tiny]: "tinyint", [T.short]: "smallint", [T.int24]: "mediumint", [T.long]: "int", [T.longlong]: "bigint",
  [T.decimal]: "decimal", [T.float]: "float", [T.double]: "double", [T.bit]: "bit", [T.year]: "year", [T.date]: "date",
  [T.time]: "time", [T.datetime]: "datetime", [T.timestamp]: "timestamp",
  [T.oldTime]: "time", [T.oldDatetime]: "datetime", [T.oldTimestamp]: "timestamp",
  [T.enum]: "enum", [T.set]: "set", [T.json]: "json", [T.typedArray]: "json", [T.geometry]: "geometry", [T.vector]: "vector",
};
const BLOB_SIZES = ["", "tiny", "", "medium", "long"] as const;
const BINARY = 63;

/** The log has one type for text and for bytes. */
function typeOf({ type, length }: LoggedColumn, isBinary: boolean): ColumnType {
  if (type === T.string) return isBinary ? "binary" : "char";
  if (type === T.varchar || type === T.compressedVarchar) return isBinary ? "varbinary" : "varchar";
  return PLAIN_TYPES[type] ?? `${BLOB_SIZES[length] ?? ""}${isBinary ? "blob" : "text"}`;
}

/** A compressed one has room for its header. */
const mostBytes = ({ type, length }: LoggedColumn) => (type === T.compressedVarchar ? length - 1 : length);

/** As far as the map alone tells: that of MariaDB's long unique key, or of MySQL's multi-valued index. */
function isHidden({ name = "", type }: LoggedColumn, { format }: TableMap): boolean {
  return format.isMariadb ? type === T.longlong && /^DB_ROW_HASH_\d+$/.test(name) : type === T.typedArray;
}

const guesses = new WeakMap<TableMap, Table>();

/**
 * The shape that a table map shows by itself. Where it does not tell, a number is read as signed, a string gives
 * text if it is UTF-8 and else bytes, an `ENUM` gives its member's number and a `SET` its bits.
 */
export function guessTable(map: TableMap): Table {
  let table = guesses.get(map);
  if (!table) {
    const shown = map.columns.findLastIndex((logged) => !isHidden(logged, map));
    const columns = map.columns.slice(0, shown + 1).map((logged, i) => guessColumn(logged, i, map.format.isMariadb));
    table = { columns, key: map.key.filter((column) => column <= shown), indexes: [], foreignKeys: [] };
    if (map.columns[0]?.name === undefined) table.isGuessed = true;
    guesses.set(map, table);
  }
  return table;
}

function guessColumn(logged: LoggedColumn, place: number, isMariadb: boolean): Column {
  const type = typeOf(logged, logged.collation === BINARY);
  const column: Column = { name: logged.name ?? `@${place + 1}`, type, nullable: logged.nullable };
  if (logged.unsigned && type !== "year") column.unsigned = true;
  if (logged.collation !== undefined && (logged.collation !== BINARY || type === "enum" || type === "set")) {
    const { charset, name } = knownCollation(logged.collation, isMariadb);
    Object.assign(column, { charset, collation: name });
  }
  if (/char|binary|decimal|bit/.test(type)) {
    column.length = Math.ceil(mostBytes(logged) / (maxBytesPerCharacter(column.charset ?? "binary") ?? 1));
  }
  if (/decimal|time/.test(type)) column.scale = logged.scale;
  if (logged.members) column.members = logged.members.map((member) => decodeText(member, column.charset ?? "binary"));
  return column;
}

/** Why rows under this map cannot be read as rows of this table, as a clause. Nothing if they can. */
export function misfit(map: TableMap, table: Table): string | undefined {
  const extra = map.columns.slice(table.columns.length);
  if (map.columns.length < table.columns.length || (extra.length > 0 && !areHidden(extra, map, table))) {
    return `the log has ${map.columns.length} columns where the table has ${table.columns.length}`;
  }
  for (const [i, column] of table.columns.entries()) {
    const found = columnMisfit(map.columns[i] as LoggedColumn, column, map.format.isMariadb);
    if (found) return `column ${i + 1} (${column.name}) ${found[0]} in the log, but ${found[1]} in the table`;
  }
  return undefined;
}

/** Both servers put the columns that only an index uses after all others. */
function areHidden(extra: LoggedColumn[], map: TableMap, { indexes, mostHashes = 0 }: Table): boolean {
  if (extra.every((logged) => isHidden(logged, map))) return true;
  const { isMariadb, serverVersion } = map.format;
  // From 8.0.18 MySQL leaves them out of the log.
  if (!isMariadb) return versionNumber(serverVersion) < 80018 && indexes.some(({ kind }) => kind === "expression");
  const hashes = extra.filter(({ type, name }) => type === T.longlong && name === undefined);
  return hashes.length === extra.length && extra.length <= mostHashes;
}

/** What MariaDB logs its own types as. */
const STORED_AS: Partial<Record<ColumnType, Pick<Column, "type" | "length">>> = {
  uuid: { type: "binary", length: 16 },
  inet6: { type: "binary", length: 16 },
  inet4: { type: "binary", length: 4 },
  json: { type: "longtext" },
  vector: { type: "varbinary" },
};

function columnMisfit(logged: LoggedColumn, column: Column, isMariadb: boolean): [string, string] | undefined {
  if (logged.name !== undefined && logged.name.toLowerCase() !== column.name.toLowerCase()) {
    return [`is named ${logged.name}`, column.name];
  }
  const { type, length } = (isMariadb && STORED_AS[column.type]) || column;
  const isBinary = logged.collation === undefined ? /binary|blob/.test(type) : logged.collation === BINARY;
  if (typeOf(logged, isBinary) !== type) return [`is ${typeOf(logged, isBinary)}`, column.type];
  const charset = logged.collation === undefined ? undefined : collationById(logged.collation)?.charset;
  if (charset && column.charset && charset !== column.charset) return [`is in ${charset}`, `in ${column.charset}`];
  if (logged.unsigned !== undefined && type.endsWith("int") && logged.unsigned !== Boolean(column.unsigned)) {
    return logged.unsigned ? ["is unsigned", "signed"] : ["is signed", "unsigned"];
  }
  const hasScale = logged.type === T.decimal || (logged.type >= T.timestamp && logged.type <= T.time);
  if (hasScale && logged.scale !== (column.scale ?? 0)) {
    return [`has ${logged.scale} digits after the point`, String(column.scale ?? 0)];
  }
  // A table takes its character set from its database, which a log need not show.
  const counted = type.endsWith("char") ? (column.charset ?? charset) : "binary";
  if (length !== undefined && counted && /char|binary|decimal|bit/.test(type)) {
    const size = length * (maxBytesPerCharacter(counted) ?? 1);
    const unit = type === "decimal" ? "digits" : type === "bit" ? "bits" : "bytes";
    if (size !== mostBytes(logged)) return [`holds ${mostBytes(logged)} ${unit}`, String(size)];
  }
  if (logged.members && column.members && logged.members.length !== column.members.length) {
    return [`has ${logged.members.length} members`, String(column.members.length)];
  }
  return undefined;
}
