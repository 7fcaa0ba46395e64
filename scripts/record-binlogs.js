// Records the logs that the fuzz tests mutate, from real servers: node scripts/record-binlogs.js
import { writeFileSync } from "node:fs";
import { Readable } from "node:stream";
import fc from "fast-check";
import { everyColumn } from "../test/formats/binlog/arbitraries.js";
import { fileOf } from "../test/formats/binlog/reading.js";
import { startMysql } from "../test/support/mysqld.js";

const IN_EVERY_VERSION = `
  CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, v TEXT, doc JSON);
  INSERT INTO t VALUES (1, 'é', JSON_OBJECT('a', JSON_ARRAY(1, 70000, 2.5, 1e30, NULL, 'x', CURDATE(), CURTIME(6)),
    'b c', JSON_OBJECT('k', TRUE), 'pad', REPEAT('p', 200)));
  SET binlog_row_image = MINIMAL; UPDATE t SET v = 'w'; SET binlog_row_image = FULL;
  XA START 'k'; INSERT INTO t (v) VALUES ('xa'); XA END 'k'; XA PREPARE 'k'; XA COMMIT 'k';
  SET binlog_format = STATEMENT, @s = 'text', @r = 1e3, @i = -4, @d = 1.25, @n = NULL, time_zone = '+02:00';
  INSERT INTO t (v) VALUES (CONCAT_WS(@s, @r, @i, @d, @n, RAND(), LAST_INSERT_ID(), NOW(6)));
  LOAD DATA LOCAL INFILE 'rows' INTO TABLE t (v);
  SET binlog_format = ROW`;

const OWN_FEATURES = {
  5.7: "SET binlog_rows_query_log_events = ON; DELETE FROM t",
  9.6: `SET binlog_row_value_options = PARTIAL_JSON;
    UPDATE t SET doc = JSON_REMOVE(JSON_SET(doc, '$.a[1]', 5, '$."b c".k', 'v', '$.a[20]', 1), '$.a[0]') WHERE id = 1;
    SET gtid_next = 'AUTOMATIC:tag', binlog_transaction_compression = ON;
    UPDATE t SET v = REPEAT('packed ', 50); DELETE FROM t`,
  mariadb: `SET GLOBAL log_bin_compress = ON, GLOBAL log_bin_compress_min_len = 10, GLOBAL mysql56_temporal_format = OFF;
    UPDATE t SET v = REPEAT('packed ', 50);
    CREATE TABLE old (a TIME, b DATETIME, c TIMESTAMP); INSERT INTO old VALUES (NOW(), NOW(), NOW())`,
};

for (const [version, ownFeatures] of Object.entries(OWN_FEATURES)) {
  const args = ["--binlog-format=ROW", "--local-infile=ON", "--loose-binlog-row-metadata=FULL"];
  const server = await startMysql({ version, args, gtids: true });
  try {
    const session = await server.connect({ infileStreamFactory: () => Readable.from([Buffer.from("one\ntwo\n")]) });
    const columns = everyColumn(version);
    const small = columns.map(([, values]) => values.filter((sql) => !String(sql).includes("66000")));
    const rows = fc.sample(fc.tuple(...small), { seed: 1, numRuns: 2 }).map((values) => `(${values})`);
    await session.query("CREATE DATABASE d CHARSET utf8mb4; USE d; SET sql_mode = ''");
    const every = `CREATE TABLE every (${columns.map(([type], i) => `c${i} ${type} NULL`)}); INSERT every VALUES ${rows}`;
    const file = await fileOf(server, () => session.query([every, IN_EVERY_VERSION, ownFeatures].join(";")));
    writeFileSync(new URL(`../test/formats/binlog/recorded/${version}.binlog`, import.meta.url), file);
  } finally {
    await server.stop();
  }
}
