// A history that has every kind of event that `tailrace binlog` prints.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { Random } from "../support/workload/random.js";

export const SERVER_ARGS = [
  "--secure-file-priv=",
  "--log-bin-trust-function-creators=1",
  "--local-infile=1",
  "--max-allowed-packet=4M",
];
const EVERY_BYTE = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)).toString("hex");
const PAD = "p".repeat(300);

const TYPES = `CREATE TABLE kinds (id INT PRIMARY KEY AUTO_INCREMENT, a TINYINT, b SMALLINT UNSIGNED, c MEDIUMINT,
    d BIGINT, e DECIMAL(30,5), h BIT(10), h2 BIT(64), i DATE, j TIME(3), j0 TIME, k DATETIME(6), l TIMESTAMP(2) NULL,
    l0 TIMESTAMP NULL, m YEAR, n CHAR(5), n2 CHAR(100), o BINARY(4), p TEXT, q MEDIUMBLOB, q2 TINYBLOB, q3 LONGTEXT,
    r ENUM('a','b'), s SET('a','b','c','d','e','f','g','h','i'), t JSON, u VARCHAR(300) CHARSET latin1) CHARSET utf8mb4;
  SET sql_mode = '';
  INSERT INTO kinds VALUES (1, -1, 65535, -3, -4, -12.5, b'101', ~0, '2020-01-02', '-1:2:3.45', '838:59:59',
    '2020-01-02 3:4:5.6', '2020-01-02 3:4:5.67', '1999-01-01', 2020, 'é''\\\\', '😀', 'a\\n', '### x\\n# at 1',
    X'${EVERY_BYTE}', '', 'z', 'b', 'a,i', '{"a": [1, 2.5, "é''\\\\n", 1e100]}', '€');
  INSERT INTO kinds (e, i, j, k, l, l0, m, r, s) VALUES (0, 0, 0, 0, 0, 0, 0, 'none', ''), (.5, 0, '-0:0:0.001', 0, 0, 0, 1901, 1, 1);
  SET sql_mode = DEFAULT;
  UPDATE kinds SET a = 7 WHERE id < 3; DELETE FROM kinds WHERE id = 3;
  SET binlog_row_image = MINIMAL; UPDATE kinds SET b = 1 WHERE id = 1; SET binlog_row_image = FULL`;

const XA = `XA START 'x','y',3; INSERT INTO t (v) VALUES ('xa'); XA END 'x','y',3; XA PREPARE 'x','y',3; XA COMMIT 'x','y',3;
  XA START 'r'; INSERT INTO t (v) VALUES ('undone'); XA END 'r'; XA PREPARE 'r'; XA ROLLBACK 'r';
  XA START 'o'; INSERT INTO t (v) VALUES ('one phase'); XA END 'o'; XA COMMIT 'o' ONE PHASE`;

const MYSQL_8 = `SET binlog_transaction_compression = 1;
  INSERT INTO t (v) VALUES (REPEAT('z', 99)); UPDATE t, other.o SET t.v = 'both', o.v = 'both' WHERE t.id = 1 AND o.id = 1;
  SET binlog_transaction_compression = 0, binlog_row_value_options = PARTIAL_JSON;
  CREATE TABLE j (id INT PRIMARY KEY, j JSON);
  INSERT INTO j VALUES (1, '{"pad": "${PAD}", "b": 1, "c": [1, 2, 3], "d": 1, "e": "${PAD}", "f": "${PAD}"}');
  UPDATE j SET j = JSON_REMOVE(JSON_REPLACE(j, '$.b', 2, '$.c[0]', 7), '$.d');
  UPDATE j SET j = JSON_SET(j, '$.b', true, '$.e', 'it''s é', '$.f', JSON_OBJECT('k', JSON_ARRAY(1)), '$.c[0]', NULL);
  UPDATE j SET j = JSON_SET(j, '$.e', 1.5e0)`;

const MARIADB = `SET GLOBAL log_bin_compress = 1, GLOBAL log_bin_compress_min_len = 10;
  INSERT INTO t (v) VALUES (REPEAT('z', 99)); UPDATE t SET v = 'packed' WHERE id = 1; CREATE TABLE packed (a INT);
  SET GLOBAL log_bin_compress = 0`;

const statements = (file) => `SET binlog_format = STATEMENT;
  CREATE FUNCTION noted(x INT) RETURNS INT DETERMINISTIC BEGIN INSERT INTO other.o VALUES (x, 'noted'); RETURN x; END;
  SET @a = 'é', @b = 1.50, @c = 0.25e0, @d = -1, @e = NULL, @\`é\` = 5, time_zone = '+09:00';
  INSERT INTO t (v, at) VALUES (CONCAT_WS(' ', @a, @b, @c, @d, @e, @\`é\`), NOW(6));
  SET auto_increment_increment = 5, /*!80000 lc_time_names = 4, */ /*M! lc_time_names = 4, */ sql_mode = 'PIPES_AS_CONCAT,NO_BACKSLASH_ESCAPES';
  INSERT INTO t (v) VALUES (RAND()), (LAST_INSERT_ID() || MONTHNAME(NOW()) || CONNECTION_ID() || '\\'), (noted(50));
  SET auto_increment_increment = 1, sql_mode = DEFAULT;
  LOAD DATA INFILE '${file}' REPLACE INTO TABLE t (id, v);
  USE other; INSERT INTO o VALUES (60, DATABASE());
  CREATE DATABASE again; USE again; CREATE TABLE a (a INT); DROP DATABASE again;
  CREATE DATABASE again; USE again; CREATE TABLE a (b INT); USE shop`;

const MIXED = `SET binlog_format = MIXED;
  CREATE TABLE audit (id INT PRIMARY KEY AUTO_INCREMENT, v TEXT); CREATE TABLE watched (id INT PRIMARY KEY, v TEXT);
  CREATE TRIGGER watch AFTER UPDATE ON watched FOR EACH ROW BEGIN INSERT INTO other.o VALUES (100 + NEW.id, OLD.v); END;
  CREATE PROCEDURE fill(n INT) BEGIN INSERT INTO watched VALUES (n, 'called'); INSERT INTO audit (v) VALUES (UUID()); END;
  CALL fill(1); CALL fill(2); UPDATE watched SET v = 'as text' WHERE id = 1; UPDATE watched SET v = UUID() WHERE id = 2;
  ${[0, 1, 2, 0, 3, 2].map((second) => `SET timestamp = ${1893456000 + second}; INSERT INTO audit (v) VALUES (NOW());`).join(" ")}
  SET timestamp = DEFAULT`;

const ODD = "`é*/\\q\nDROP DATABASE other;`";
/** `mysqlbinlog` rounds the double, lets the names run as SQL and makes too large a packet. The ALTER is logged twice. */
const BEYOND = `SET binlog_format = STATEMENT, @c = 0.1e0 + 0.2e0; INSERT INTO t (id, v) VALUES (5000, @c);
  SET @a = 0 /*M! , binlog_alter_two_phase = 1 */; ALTER TABLE t ADD INDEX (v);
  CREATE DATABASE ${ODD}; USE ${ODD}; CREATE TABLE ${ODD} (a LONGTEXT);
  SET binlog_format = ROW; INSERT INTO ${ODD} SELECT REPEAT(id, 1500) FROM shop.t`;

/** Only a write that cannot be undone brings `ROLLBACK TO` into the log, and MySQL's GTIDs forbid that. */
const SAVEPOINT = `BEGIN; INSERT INTO t (v) VALUES ('kept'); SAVEPOINT s; INSERT INTO t (v) VALUES ('lost');
  INSERT INTO plain VALUES (3); ROLLBACK TO s; COMMIT`;

function floats() {
  const random = new Random(1);
  const drawn = Array.from(
    { length: 200 },
    () => (random.fraction() - 0.5) * 10 ** Math.floor(random.fraction() * 60 - 30),
  );
  const values = [0, 1e-5, 1e-4, 100000.5, 1000005, 999999.5, 0.5 ** 21, 0.5 ** 30, 1e19, 1e20, 1e21, 0.1, ...drawn];
  return `CREATE TABLE floats (f FLOAT, g DOUBLE);
    INSERT INTO floats VALUES ${values.map((value) => `(${value.toExponential()}, ${value.toExponential()})`)}`;
}

/** Gives the paths of closed files, each of which needs those before it. */
export async function writeHistory(server) {
  const file = server.folder.file("load.tsv");
  writeFileSync(file, Array.from({ length: 900 }, (_, i) => `${1000 + i}\t${i}${PAD.slice(0, 190)}\n`).join(""));
  const session = await server.connect();
  const [mode] = await server.query("SHOW VARIABLES LIKE 'gtid_mode'");
  const steps = [
    server.isMariadb ? "DO 0" : "SET binlog_rows_query_log_events = 1",
    `SET binlog_format = ROW; CREATE DATABASE shop; CREATE DATABASE other; USE shop;
      CREATE TABLE t (id INT PRIMARY KEY AUTO_INCREMENT, v VARCHAR(200), at TIMESTAMP(6) NULL) CHARSET utf8mb4;
      CREATE TABLE other.o (id INT PRIMARY KEY, v TEXT); CREATE TABLE plain (a INT) ENGINE MyISAM;
      INSERT INTO t (v) VALUES ('a'),\n('b'); INSERT INTO other.o VALUES (1, 'o'); INSERT INTO plain VALUES (1);
      UPDATE t, other.o SET t.v = 'c', o.v = 'c' WHERE t.id = 2 AND o.id = 1`,
    TYPES,
    floats(),
    XA,
    { 5.7: "DO 0", mariadb: MARIADB }[server.version] ?? `${MYSQL_8}; CREATE TABLE made SELECT * FROM t`,
    "FLUSH LOGS",
    statements(file),
    mode?.Value === "ON" ? "DO 0" : `SET binlog_format = STATEMENT; ${SAVEPOINT}`,
  ];
  for (const step of steps) await session.query(step);
  // The second byte of this character is a backslash.
  const input = Buffer.from("SET binlog_format = STATEMENT; INSERT INTO t (v) VALUES ('\x95\\');", "latin1");
  execFileSync(server.program("mysql"), [...server.clientArgs, "--default-character-set=sjis", "shop"], { input });
  for (const step of [MIXED, BEYOND]) await session.query(`FLUSH LOGS; ${step}`);
  await session.query("FLUSH LOGS");
  await session.end();
  const [rows, texts, mixed, beyond] = server.binlogs();
  return { rows, texts, mixed, beyond };
}
