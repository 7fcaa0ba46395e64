// Reads a server's tables and definitions. The server itself turns each value into text.
import { kindOf } from "./cells.js";
import { rowOf } from "./compare.js";

const quote = (name) => `\`${name.replaceAll("`", "``")}\``;
const NOT_SYSTEM = "NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema')";

async function withSession(server, work) {
  const session = await server.connect({ rowsAsArray: true, typeCast: (field) => field.string("utf8") });
  try {
    await session.query("SET time_zone = '+00:00', sql_mode = ''");
    return await work(async (sql, values) => (await session.query(sql, values))[0]);
  } finally {
    session.destroy();
  }
}

function expressionOf({ name, kind, type }) {
  if (kind === "bytes") return `HEX(${quote(name)})`;
  // A FLOAT prints only six digits.
  if (kind === "float" || kind === "double") return `${quote(name)} * 1e0`;
  return type === "bit" ? `CAST(${quote(name)} AS UNSIGNED)` : `CONVERT(${quote(name)} USING utf8mb4)`;
}

async function readTable(query, db, table, textAsBytes) {
  const described = await query(
    `SELECT column_name, data_type, column_key, character_set_name FROM information_schema.columns
     WHERE table_schema = ? AND table_name = ? ORDER BY ordinal_position`,
    [db, table],
  );
  const columns = described.map(([name, type, , charset]) => ({
    name,
    type,
    kind: textAsBytes && charset ? "bytes" : kindOf(type),
  }));
  const rows = await query(`SELECT ${columns.map(expressionOf)} FROM ${quote(db)}.${quote(table)}`);
  const value = (text, place) => (text !== null && columns[place].kind === "bytes" ? Buffer.from(text, "hex") : text);
  return {
    columns,
    key: described.filter(([, , role]) => role === "PRI").map(([name]) => name),
    rows: rows.map((row) => rowOf(columns, row.map(value))),
  };
}

export function readMysqlTables(server, wanted, { textAsBytes = false } = {}) {
  return withSession(server, async (query) => {
    const names = await query(`SELECT table_schema, table_name FROM information_schema.tables
      WHERE table_type = 'BASE TABLE' AND table_schema ${NOT_SYSTEM}`);
    const tables = new Map();
    for (const [db, name] of names) {
      if (wanted(`${db}.${name}`)) tables.set(`${db}.${name}`, await readTable(query, db, name, textAsBytes));
    }
    return tables;
  });
}

/** Each query gives a database, a name, and then what defines the object. An event's status differs on a replica. */
const OBJECTS = {
  view: "table_schema, table_name, view_definition, check_option, definer, security_type FROM information_schema.views",
  trigger: `trigger_schema, event_object_table, trigger_name, event_manipulation, action_timing, action_order,
    action_statement, sql_mode, definer FROM information_schema.triggers`,
  routine: `routine_schema, routine_name, routine_type, dtd_identifier, routine_definition, is_deterministic,
    sql_data_access, security_type, sql_mode, routine_comment, definer FROM information_schema.routines`,
  event: `event_schema, event_name, event_definition, execute_at, interval_value, interval_field, on_completion, sql_mode,
    time_zone, definer FROM information_schema.events`,
};

/** What `SHOW CREATE TABLE` says depends on how the table came about: on its counter, and on which defaults were spelled out. */
const comparable = (sql) => sql.replace(/ AUTO_INCREMENT=\d+/, "").replace(/ CHARACTER SET \w+(?= COLLATE)/g, "");

/** MySQL keeps the one after a body only if more statements followed in the same query. */
const withoutSemicolon = (text) => text?.replace(/;$/, "");

export function readMysqlDefinitions(server, wanted) {
  return withSession(server, async (query) => {
    const definitions = new Map();
    const tables = await query(`SELECT table_schema, table_name FROM information_schema.tables
      WHERE table_type = 'BASE TABLE' AND table_schema ${NOT_SYSTEM}`);
    for (const [db, name] of tables.filter((names) => wanted(names.join(".")))) {
      const [[, sql]] = await query(`SHOW CREATE TABLE ${quote(db)}.${quote(name)}`);
      definitions.set(`the table ${db}.${name}`, comparable(sql));
    }
    for (const [kind, selection] of Object.entries(OBJECTS)) {
      for (const [db, name, ...parts] of await query(`SELECT ${selection}`)) {
        const label = `the ${kind} ${db}.${name}${kind === "trigger" || kind === "routine" ? ` (${parts[0]})` : ""}`;
        if (wanted(`${db}.${name}`)) definitions.set(label, JSON.stringify(parts.map(withoutSemicolon)));
      }
    }
    return definitions;
  });
}
