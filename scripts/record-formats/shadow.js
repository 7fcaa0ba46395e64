// A source that logs statements, its shadow, and a target that is behind the shadow. Both servers' logs are kept.
import { join } from "node:path";
import { FILES } from "./recorder.js";
import { mysqlSource } from "./sources.js";

const BEFORE_COPY = `
  CREATE DATABASE shop; USE shop;
  CREATE TABLE orders (id INT AUTO_INCREMENT PRIMARY KEY, total INT, at DATETIME(6), luck DOUBLE);
  CREATE TABLE audit (note VARCHAR(20));
  CREATE TRIGGER noted AFTER INSERT ON orders FOR EACH ROW INSERT INTO audit VALUES (CONCAT('order ', NEW.id))`;
/** It goes wrong if it is applied twice. */
const ORDER = "INSERT INTO orders (total, at, luck) VALUES (1, NOW(6), RAND()); UPDATE orders SET total = total * 2";

export const statements = () => mysqlSource(["--binlog-format=STATEMENT"]);

export async function recordShadow(recorder) {
  const { history, source, into } = recorder;
  const shadow = await mysqlSource();
  async function orderAndSync() {
    await history.server.query(ORDER);
    await recorder.once("sqlite", [source, FILES.sqlite, "--shadow", shadow.server.uri]);
  }
  try {
    await history.server.query(BEFORE_COPY);
    await orderAndSync();
    for (const each of [history, shadow]) await each.beginLog();
    await orderAndSync();
    recorder.pack("sqlite");
    await orderAndSync();
    await recorder.saveSource(shadow, join(into, "server"), {});
  } finally {
    await shadow.server.stop();
  }
  await history.server.query(`ALTER TABLE orders ADD paid BOOL DEFAULT 0; ${ORDER}`);
  await recorder.saveSource();
}
