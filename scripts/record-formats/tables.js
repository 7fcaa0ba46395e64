// A history of a MySQL source. The frozen log has no CREATE TABLE for the old tables, so their shapes must come from the target.
import { mysqlSource } from "./sources.js";

const BEFORE_COPY = `
  CREATE DATABASE shop CHARSET utf8mb4; USE shop;
  CREATE TABLE notes (id INT PRIMARY KEY, text VARCHAR(20));
  INSERT INTO notes VALUES (1, 'copied'), (2, 'copied'), (3, 'copied'), (4, 'copied'), (5, 'copied'), (6, 'copied');
  CREATE TABLE kinds (
    id BIGINT UNSIGNED, code VARBINARY(8), day DATE, n INT, flag TINYINT(1), price DECIMAL(20, 4), ratio DOUBLE,
    latin VARCHAR(10) CHARSET latin1, size ENUM('small', 'large'), tags SET('a', 'b'), bits BIT(9), at DATETIME(3),
    stamp TIMESTAMP NULL, span TIME, doc JSON, bytes BLOB, PRIMARY KEY (id, code, day), KEY by_n (n));
  INSERT INTO kinds SELECT 18446744073709551615 - id, x'00ff', '2020-02-29', 0, 1, 1234567890123456.789, 0.1, 'é', 'large',
    'a,b', 257, '2020-01-02 03:04:05.678', '2020-01-02 03:04:05', '-12:00:01', '{"a": [1, "😀"]}', x'0001' FROM notes;
  CREATE TABLE people (name VARCHAR(20) PRIMARY KEY, age INT UNSIGNED); INSERT INTO people VALUES ('é"x', 1), ('b:c', 2);
  CREATE TABLE parents (id INT PRIMARY KEY); INSERT INTO parents VALUES (1), (2);
  CREATE TABLE children (id INT PRIMARY KEY, parent INT, FOREIGN KEY (parent) REFERENCES parents (id) ON DELETE CASCADE);
  INSERT INTO children VALUES (1, 1), (2, 1), (3, 2);
  CREATE TABLE doomed (id INT PRIMARY KEY); INSERT INTO doomed VALUES (1);
  CREATE TABLE keyless (what VARCHAR(20)); INSERT INTO keyless VALUES ('twin'), ('twin');
  CREATE TRIGGER noted AFTER INSERT ON notes FOR EACH ROW INSERT INTO keyless VALUES (NEW.text);
  CREATE VIEW recent AS SELECT id FROM notes;
  CREATE PROCEDURE tidy () DELETE FROM keyless`;

const BEFORE_CHECKPOINT = `
  ALTER TABLE people ADD mood ENUM('calm', 'cross') DEFAULT 'calm';
  UPDATE kinds SET n = n + 1;
  FLUSH BINARY LOGS;
  INSERT INTO notes VALUES (7, 'logged')`;

/** Each is a transaction, for the sample of a stopped pipeline to go without. */
const ONE_BY_ONE = [1, 3, 4].map((id) => `UPDATE notes SET text = 'updated' WHERE id = ${id}`);

const AFTER_CHECKPOINT = `
  BEGIN; DELETE FROM notes WHERE id = 2; INSERT INTO notes VALUES (8, 'new'); COMMIT;
  UPDATE kinds SET n = n + 1 ORDER BY id LIMIT 4; DELETE FROM kinds ORDER BY id LIMIT 1;
  UPDATE people SET age = 4000000000, mood = 'cross' WHERE age = 1;
  ALTER TABLE people ADD town VARCHAR(9); INSERT INTO people VALUES ('d', 3, 'calm', 'Ely');
  ALTER TABLE kinds DROP KEY by_n;
  DELETE FROM parents WHERE id = 1;
  DELETE FROM keyless WHERE what = 'twin' LIMIT 1;
  DROP TABLE doomed; DROP PROCEDURE tidy;
  CREATE TABLE fresh (id INT PRIMARY KEY); INSERT INTO fresh VALUES (1)`;

export async function tables() {
  const source = await mysqlSource();
  const { server } = source;
  const transactions = [];
  return {
    ...source,
    name: "tables",
    unsearchable: ["shop.keyless", "shop.children", "shop.kinds"],
    transactions,
    beforeCopy: () => server.query(BEFORE_COPY),
    beforeCheckpoint: () => server.query(BEFORE_CHECKPOINT),

    async afterCheckpoint() {
      for (const sql of ONE_BY_ONE) {
        await server.query(sql);
        const [{ executed }] = await server.query("SELECT @@gtid_executed executed");
        transactions.push(executed.replace(/:1-/, ":"));
      }
      await server.query(AFTER_CHECKPOINT);
    },
  };
}
