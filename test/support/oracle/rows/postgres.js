import { rowOf } from "./compare.js";

const quote = (name) => `"${name.replaceAll('"', '""')}"`;

function cellOf(text, type) {
  if (text === null) return null;
  if (type === "bytea") return Buffer.from(text.slice(2), "hex");
  return type === "timestamptz" ? text.replace(/\+00$/, "") : text;
}

export async function readPostgresTables(server, wanted) {
  const client = await server.connect();
  const query = async (text, values) => (await client.query({ text, values, rowMode: "array" })).rows;
  try {
    await query("SET timezone = 'UTC'");
    await query("BEGIN ISOLATION LEVEL REPEATABLE READ");
    const names = await query(`SELECT schemaname, tablename FROM pg_tables
      WHERE schemaname NOT IN ('pg_catalog', 'information_schema') AND schemaname NOT LIKE 'pg\\_temp%'`);
    const tables = new Map();
    for (const parts of names.filter((each) => wanted(each.join(".")))) {
      const table = parts.map(quote).join(".");
      const described = await query(
        `SELECT attname, typname, EXISTS (SELECT FROM pg_index WHERE indrelid = attrelid AND indisprimary AND attnum = ANY (indkey))
         FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid WHERE attrelid = $1::regclass AND attnum > 0 AND NOT attisdropped`,
        [table],
      );
      const columns = described
        .map(([name, type, isKey]) => ({ name, type, isKey: isKey === "t" }))
        .filter(({ name }) => !name.startsWith("_tailrace"));
      const rows = await query(`SELECT ${columns.map(({ name }) => quote(name))} FROM ${table}`);
      const values = (row) => row.map((text, place) => cellOf(text, columns[place].type));
      tables.set(parts.join("."), {
        columns,
        key: columns.filter(({ isKey }) => isKey).map(({ name }) => name),
        rows: rows.map((row) => rowOf(columns, values(row))),
      });
    }
    return tables;
  } finally {
    await client.end();
  }
}

function isRealDate(text) {
  const day = text.slice(0, 10);
  return !day.startsWith("0000") && new Date(day).toJSON()?.startsWith(day);
}

/** Keys that end in a hash are not covered, and show as differences. */
export function heldByPostgres(text, { kind }, isKey) {
  if (kind === "moment" && !isRealDate(text)) return isKey ? "-infinity" : null;
  if (kind === "json") return text.replace(/\\(u0000|.)/g, (all, escaped) => (escaped === "u0000" ? "\ufffd" : all));
  return kind === "text" ? text.replaceAll("\0", "\ufffd") : text;
}
