// What a server itself says of its tables. Nothing here comes from the product.

const SPATIAL = /point|linestring|polygon|geom/;
const modern = (name) => name.replace(/^utf8(?=_|$)/, "utf8mb3");
const actionOf = (rule) => (rule === "CASCADE" || rule === "SET NULL" ? rule.toLowerCase() : "restrict");
export const quote = (name) => `\`${name.replaceAll("`", "``")}\``;
export const byName = (a, b) => (a.name < b.name ? -1 : 1);

function labelsOf(definition) {
  const escapes = { 0: "\0", n: "\n", r: "\r" };
  return [...definition.matchAll(/'((?:[^'\\]|''|\\.)*)'/gs)].map(([, label]) =>
    label.replace(/''|\\(.)/gs, (_, letter = "'") => escapes[letter] ?? letter),
  );
}

function columnOf(row) {
  const definition = String(row.definition);
  const type = SPATIAL.test(row.type) ? "geometry" : String(row.type);
  const [size, scale] = /^\w+\(([\d,]+)\)/.exec(definition)?.[1].split(",").map(Number) ?? [];
  const column = { name: row.name, type, nullable: row.nullable === "YES" };
  if (/^[\w(,)]+ unsigned/.test(definition) && type !== "year") column.unsigned = true;
  if (/char|binary|^bit|decimal|vector/.test(type)) column.length = size;
  if (type === "decimal") column.scale = scale;
  if (/time/.test(type)) column.scale = size ?? 0;
  if (type === "enum" || type === "set") {
    Object.assign(column, { members: labelsOf(definition), charset: "binary", collation: "binary" });
  }
  if (row.charset) Object.assign(column, { charset: modern(row.charset), collation: modern(row.collation) });
  const generated = /(VIRTUAL|STORED) GENERATED/.exec(row.extra)?.[1];
  return generated ? { ...column, generated: generated.toLowerCase() } : column;
}

function grouped(rows, keyOf) {
  return [...new Set(rows.map(keyOf))].map((key) => rows.filter((row) => keyOf(row) === key));
}

/** The table as `Table` describes one, with indexes and foreign keys sorted by name. */
export async function serverShape(server, database, name) {
  const [tables, columnRows, parts, links, rules] = await server.query(
    `SELECT ENGINE engine FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?;
     SELECT COLUMN_NAME name, DATA_TYPE type, COLUMN_TYPE definition, IS_NULLABLE nullable, EXTRA extra,
       CHARACTER_SET_NAME charset, COLLATION_NAME collation
       FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? ORDER BY ORDINAL_POSITION;
     SHOW INDEX FROM ${quote(database)}.${quote(name)};
     SELECT CONSTRAINT_NAME name, COLUMN_NAME own, REFERENCED_COLUMN_NAME other,
       CONCAT(REFERENCED_TABLE_SCHEMA, '.', REFERENCED_TABLE_NAME) parent FROM information_schema.KEY_COLUMN_USAGE
       WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? AND REFERENCED_TABLE_NAME IS NOT NULL ORDER BY ORDINAL_POSITION;
     SELECT CONSTRAINT_NAME name, DELETE_RULE onDelete, UPDATE_RULE onUpdate
       FROM information_schema.REFERENTIAL_CONSTRAINTS WHERE CONSTRAINT_SCHEMA = ? AND TABLE_NAME = ?`,
    Array(4).fill([database, name]).flat(),
  );
  const columns = columnRows.map(columnOf);
  const placeOf = (column) => columns.findIndex((each) => each.name.toLowerCase() === column.toLowerCase());
  const indexes = grouped(parts, (part) => part.Key_name).map((rows) => ({
    name: rows[0].Key_name,
    columns: rows.filter((row) => row.Column_name).map((row) => placeOf(row.Column_name)),
    unique: Number(rows[0].Non_unique) === 0,
    kind: rows.some((row) => !row.Column_name)
      ? "expression"
      : ({ FULLTEXT: "fulltext", SPATIAL: "spatial" }[rows[0].Index_type] ?? "plain"),
  }));
  const identifies = (place) => !columns[place].nullable && columns[place].generated !== "virtual";
  const key = indexes.find((index) => index.unique && index.kind === "plain" && index.columns.every(identifies));
  const foreignKeys = grouped(links, (link) => link.name).map((rows) => {
    const rule = rules.find((each) => each.name === rows[0].name);
    return {
      ...{ name: rule.name, columns: rows.map((row) => placeOf(row.own)), parent: String(rows[0].parent) },
      ...{ onDelete: actionOf(rule.onDelete), onUpdate: actionOf(rule.onUpdate) },
      parentColumns: rows.map((row) => row.other.toLowerCase()),
    };
  });
  return {
    columns,
    key: key?.columns ?? [],
    indexes: indexes.filter((index) => index.name !== "PRIMARY").sort(byName),
    foreignKeys: foreignKeys.sort(byName),
    engine: tables[0].engine.toLowerCase(),
  };
}

/** A cell as text, so that a wider type of the same value gives the same. */
export function cellText(cell, { type }) {
  if (cell === null) return "NULL";
  if (Buffer.isBuffer(cell)) return `0x${cell.toString("hex")}`;
  return JSON.stringify(String(type === "float" ? Math.fround(cell) : cell));
}

export async function serverRows(server, database, name, { columns }) {
  const reading = ({ name: column, type, members }) => {
    if (type === "float" || type === "double") return `${quote(column)} * 1e0`;
    if (type === "bit" || /int$|year/.test(type)) return `${quote(column)} + 0`;
    if (type === "decimal") return `CONCAT(${quote(column)} + 0)`;
    if (members) return `CONVERT(${quote(column)} USING utf8mb4)`;
    return type === "geometry" || type === "vector" ? `CAST(${quote(column)} AS BINARY)` : quote(column);
  };
  const sql = `SELECT ${columns.map(reading)} FROM ${quote(database)}.${quote(name)}`;
  const rows = await server.query({ sql, rowsAsArray: true });
  return rows.map((row) => row.map((cell, place) => cellText(cell, columns[place])));
}
