import { CopiedRow, rowLayout } from "../../../dist/drivers/mysql/copied-row.js";
import { packetFailure } from "../../../dist/drivers/mysql/errors.js";
import { Framer } from "../../../dist/drivers/mysql/framer.js";
import { Grants } from "../../../dist/drivers/mysql/grants.js";
import { cellsOfPacket, columnName, isEnd, Marker } from "../../../dist/drivers/mysql/packets.js";
import { Result } from "../../../dist/drivers/mysql/result.js";
import { jsonText } from "../../../dist/formats/binlog/cells/json.js";
import { jsonPatchOf } from "../../../dist/formats/binlog/cells/json-patch.js";
import { renderCreateTable } from "../../../dist/formats/ddl/render.js";
import { rewriteNames } from "../../../dist/formats/ddl/rewrite.js";
import { holdsPassword, Schema, touchedNames } from "../../../dist/formats/ddl/schema.js";
import { readSchemaScript } from "../../../dist/formats/ddl/script.js";
import { NotUnderstood } from "../../../dist/formats/ddl/syntax/lexer.js";
import { SqlWords } from "../../../dist/formats/ddl/unrepeatable.js";
import { typedScalars } from "../../../dist/undo/rows/json-value.js";
import { SCRIPTS } from "../../formats/ddl/scripts.js";
import { BYTES } from "../mutate.js";
import { textParser } from "./support.js";

const DDL = SCRIPTS.map(({ steps }) =>
  steps.filter((step) => typeof step === "string").flatMap((step) => step.split("; ")),
);

function followDdl(_, bytes) {
  const statements = bytes.toString("latin1").split(";\n");
  const context = { database: "d", serverVersion: bytes.length % 2 ? "8.4.0" : "11.4.0-MariaDB" };
  const schema = new Schema();
  let isUnderstood = true;
  for (const sql of statements.map((text) => Buffer.from(text, "latin1"))) {
    touchedNames(sql, context);
    holdsPassword(sql, context);
    const { names = [], effects = [] } = schema.apply(sql, context);
    rewriteNames({ bytes: sql, names, context }, (ns) => `x${ns}`);
    isUnderstood &&= effects.every(({ action }) => action !== "unknown");
  }
  for (const ns of schema.tables()) if (schema.table(ns)) renderCreateTable(ns, schema.table(ns));
  return isUnderstood;
}

const PROGRAMS = `CREATE TABLE t (id INT KEY, a DECIMAL(5,2) DEFAULT 1.5, b BINARY(4) DEFAULT 0x41, c CHAR(3) DEFAULT 'x');
ALTER TABLE t ADD d BIT(8) DEFAULT b'1', ADD e TIME(3) DEFAULT '1:2:3', ADD f SET('a', 'b') DEFAULT 'a,b';
CREATE VIEW v AS WITH w AS (SELECT id FROM t) SELECT * FROM w JOIN (SELECT f(1) FROM d.t, u) x;
CREATE DEFINER=a@b FUNCTION f(x INT) RETURNS INT BEGIN INSERT INTO u VALUES (x); RETURN g(x); END;
CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW UPDATE u, t SET u.a = f(NEW.id);
CREATE EVENT e ON SCHEDULE EVERY 1 DAY ENABLE DO CALL p();
INSERT INTO t (id) SELECT f(id) FROM v WHERE id IN (1, 2) ON DUPLICATE KEY UPDATE a = 1;
DELETE a, b FROM t a LEFT JOIN u b USING (id);
XA START X'01',X'02',1`;

const BODY =
  "BEGIN INSERT INTO t (a, b) VALUES (UUID(), @@time_zone); INSERT INTO d.t SET `a` = 'b', c = 'd' /* e */; CALL `p`(); END";

/** It is given only SQL that a server has run, so the refusal of other text needs no message. */
function readWords(_, bytes) {
  try {
    const words = new SqlWords(bytes, {});
    return [words.limit, words.listsValues, words.calls("q"), words.mayUseDefault("t", "a")];
  } catch (error) {
    if (error instanceof NotUnderstood) return false;
    throw error;
  }
}

const SCHEMA_FILE = `-- Host: localhost    Database: shop
-- Server version\t8.4.0
/*!50503 SET NAMES utf8mb4 */;
/*!40101 SET SQL_MODE='NO_AUTO_VALUE_ON_ZERO' */;
DROP TABLE IF EXISTS \`items\`;
CREATE TABLE \`items\` (
  \`id\` int unsigned NOT NULL,
  \`größe\` enum('klein','groß') DEFAULT 'klein',
  PRIMARY KEY (\`id\`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4;
DELIMITER ;;
CREATE TRIGGER kept BEFORE INSERT ON items FOR EACH ROW BEGIN SET @a = 1; END ;;
DELIMITER ;
USE \`other\`;
CREATE TABLE notes (id INT, FOREIGN KEY (id) REFERENCES shop.items (id));
`;

const CELLS = {
  bigint: "-12",
  bit: "\x01",
  float: "1.5",
  decimal: "001.50",
  blob: "x".repeat(300),
  text: "a",
  json: "{}",
};
const LAYOUT = rowLayout({ columns: Object.keys(CELLS).map((type) => ({ name: type, type })) });
const sized = (text) =>
  Buffer.from([...(text.length < 251 ? [text.length] : [252, text.length, text.length >> 8]), ...Buffer.from(text)]);
const ROW = Buffer.concat(Object.values(CELLS).map(sized));
const FRAME = Buffer.concat([Buffer.of(ROW.length, ROW.length >> 8, 0, 1), ROW]);

function readPackets(bytes) {
  const [framer, packets] = [new Framer(), []];
  for (let at = 0; at < bytes.length; at += 100) framer.push(bytes.subarray(at, at + 100), packets);
  for (const packet of packets) {
    cellsOfPacket(packet);
    columnName(packet);
    const row = new CopiedRow(LAYOUT, packet);
    for (const place of LAYOUT.decoders.keys()) row.cell(place);
  }
  return packets.length > 0;
}

/** As the server answers `LOAD DATA`, ends its rows, and refuses a statement. */
const REPLIES = [
  Buffer.concat([Buffer.from("00fc2c010002000100", "hex"), sized("Records: 300  Deleted: 0")]),
  Buffer.from("fe00002200", "hex"),
  Buffer.from("\xff\x7a\x04#42S02Table 'd.t' doesn't exist", "latin1"),
];

function readReply(packet) {
  if (packet[0] === Marker.error) return packetFailure(packet, { title: "It" });
  return new Result()[isEnd(packet) ? "readEnd" : "readOk"](packet);
}

async function readGrant(line) {
  return (await Grants.of({ query: async () => ({ bytes: () => [[line]] }) })).has("SELECT", "shop_of_the_north_2024");
}

function patchJson(text) {
  const [json, op, path = "", value] = text.split("\n");
  return jsonPatchOf([{ op, path, value }]).apply(json) !== undefined;
}

/** `{"a": [1, "xy"]}`, and the decimal 1.50. */
const BINARY_JSON = [
  "0001001900" + "0b000100" + "020c00" + "61" + "02000d00" + "050100" + "0c0a00" + "027879",
  "0ff60403028132",
];

export const MYSQL = [
  {
    name: "binlog-json",
    form: BYTES,
    seeds: BINARY_JSON.map((hex) => Buffer.from(hex, "hex")),
    kinds: ["stopped"],
    run: (bytes) => [JSON.parse(jsonText(bytes, 0, bytes.length)), typedScalars(bytes)],
  },
  textParser(
    "json-path",
    ['{"a b": [1, {"c": 2}]}\nreplace\n$."a b"[last].c\n[3]', "[[1], 2]\nremove\n$[0][last-0]"],
    patchJson,
    [],
  ),
  textParser("ddl", [PROGRAMS, ...DDL.map((statements) => statements.join(";\n"))], followDdl, []),
  textParser("sql-words", [BODY], readWords, []),
  textParser("schema-file", [SCHEMA_FILE], (_, bytes) => readSchemaScript(bytes, { name: "schema.sql" })),
  {
    name: "mysql-packets",
    form: BYTES,
    seeds: [FRAME, Buffer.concat([FRAME, FRAME])],
    kinds: ["stopped"],
    run: readPackets,
  },
  { name: "mysql-replies", form: BYTES, seeds: REPLIES, kinds: ["stopped"], run: readReply },
  textParser("mysql-grants", ["GRANT SELECT, INSERT ON `shop\\_%`.* TO `a`@`%`"], readGrant, []),
];
