// Drives the decoder over whole files, and records what a server logs.
import { readFileSync } from "node:fs";
import { payloadEvents } from "../../../dist/formats/binlog/compression.js";
import { EventType } from "../../../dist/formats/binlog/event.js";
import { EventReader, EventSplitter } from "../../../dist/formats/binlog/framing.js";
import { isRowsEvent, RowsEvent } from "../../../dist/formats/binlog/rows/rows-event.js";
import { guessTable, misfit } from "../../../dist/formats/binlog/rows/shape.js";
import { TableMaps } from "../../../dist/formats/binlog/rows/table-map.js";
import { defaultMysqlVersion } from "../../support/programs.js";

/** The version under test, and the other family. */
export const FAMILIES = [...new Set([defaultMysqlVersion, "mariadb"])];
export const SEED = Number(process.env.TAILRACE_TEST_SEED ?? 20240301);

/** A file's events, with those inside compressed transactions. */
export function* eventsOf(file, { verifies = true } = {}) {
  const [splitter, reader] = [new EventSplitter(), new EventReader(undefined, verifies)];
  splitter.push(file.subarray(4));
  for (let bytes = splitter.next(); bytes; bytes = splitter.next()) {
    const event = reader.read(bytes);
    yield event;
    if (event.type === EventType.transactionPayload) yield* payloadEvents(event);
  }
}

/** `tables` are shapes by name. Others are guessed. */
export function changesOf(events, tables = {}) {
  const [maps, changes] = [new TableMaps(), []];
  for (const event of events) {
    if (event.type === EventType.tableMap) maps.add(event);
    if (!isRowsEvent(event.type)) continue;
    const rows = new RowsEvent(event);
    const map = maps.get(rows.tableId);
    if (!map) continue;
    const table = Object.hasOwn(tables, map.name) ? tables[map.name] : guessTable(map);
    const reason = Object.hasOwn(tables, map.name) && misfit(map, table);
    if (reason) throw new Error(reason);
    for (const images of rows.rows(map, table)) changes.push({ op: rows.op, map, table, ...images });
  }
  return changes;
}

export const cellsOf = (row) => row.layout.table.columns.map((_, i) => row.cell(i));

/** The bytes of a file that holds only what the work logs. */
export async function fileOf(server, work) {
  await server.query("FLUSH BINARY LOGS");
  await (typeof work === "string" ? server.query(work) : work());
  return readFileSync(server.binlogs().at(-1));
}

export async function logOf(server, work) {
  return [...eventsOf(await fileOf(server, work))];
}

/** A table of the current database, as the server describes it. */
export async function describeTable(server, name) {
  const rows = await server.query(
    `SELECT column_name n, data_type t, column_type spelled, is_nullable nullable, character_set_name charset,
       collation_name collated, character_maximum_length size, numeric_precision digits,
       COALESCE(numeric_scale, datetime_precision) scale
     FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = ? ORDER BY ordinal_position`,
    [name],
  );
  const columns = rows.map(({ n, t, spelled, nullable, charset, collated, size, digits, scale }) => {
    const column = { name: n, type: /point|line|polygon|geom/.test(t) ? "geometry" : t, nullable: nullable === "YES" };
    if (/unsigned/.test(spelled)) column.unsigned = true;
    if (/char|binary|decimal|bit/.test(t)) column.length = Number(size ?? digits);
    if (/decimal|time/.test(t)) column.scale = Number(scale);
    if (charset) column.charset = charset.replace(/^utf8$/, "utf8mb3");
    if (collated) column.collation = collated.replace(/^utf8_/, "utf8mb3_");
    if (t === "enum" || t === "set") column.members = [...spelled.matchAll(/'([^']*)'/g)].map(([, label]) => label);
    return column;
  });
  return { columns, key: [0], indexes: [], foreignKeys: [] };
}

/** How to ask for a cell, and what the text of the answer stands for. */
function question({ name, type }) {
  if (/^(bigint|bit)$/.test(type)) return [`CAST(${name} + 0 AS CHAR)`, BigInt];
  if (/int$|year|float|double/.test(type)) return [`${name} * 1e0`, Number];
  if (/binary|blob|geometry|vector/.test(type)) return [`HEX(${name})`, (hex) => Buffer.from(hex, "hex")];
  // MySQL 5.7 forgets to escape U+001F, and line breaks in base64, and so prints what is not JSON.
  const mend = (text) => (type === "json" ? text.replaceAll("\x1f", "\\u001f").replaceAll("\n", "\\n") : text);
  return [`HEX(CONVERT(${name} USING utf8mb4))`, (hex) => mend(Buffer.from(hex, "hex").toString())];
}

/** The server's own word on every cell, in order of the first column. A `float` comes with all its digits. */
export async function selectCells(server, name, { columns }) {
  const questions = columns.map(question);
  const rows = await server.query({
    sql: `SELECT ${questions.map(([sql]) => sql)} FROM ${name} ORDER BY ${columns[0].name}`,
    rowsAsArray: true,
    typeCast: (field) => field.string("ascii"),
  });
  return rows.map((row) => row.map((text, i) => (text === null ? null : questions[i][1](text))));
}
