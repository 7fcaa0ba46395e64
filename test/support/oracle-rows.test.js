// The oracle for tables finds no fault in a true copy, made here by hand, and finds each planted one.
import { writeFileSync } from "node:fs";
import { DatabaseSync } from "@photostructure/sqlite";
import { expect, it } from "vitest";
import { defaultMysqlVersion } from "./programs.js";
import { describeWithServers } from "./suites.js";
import { useTables } from "./tables/scenario.js";

const ROWS = "(1, 9007199254740993, 'a', 0.1e0)";
const TWINS = "(1), (1), (2)";
const SCHEMA = (prefix, quote = "") => `
  CREATE TABLE ${quote}${prefix}t${quote} (id INT PRIMARY KEY, big BIGINT, word TEXT, part DOUBLE PRECISION);
  CREATE TABLE ${quote}${prefix}bag${quote} (n INT);
  INSERT INTO ${quote}${prefix}t${quote} VALUES ${ROWS}; INSERT INTO ${quote}${prefix}bag${quote} VALUES ${TWINS};`;

const PLANTED = [
  ["UPDATE {t} SET big = 9007199254740992", /big should be "9007199254740993"/],
  ["UPDATE {t} SET word = 'A'", /word should be/],
  ["UPDATE {t} SET word = 'a '", /word should be/],
  ["UPDATE {t} SET word = NULL", /word should be/],
  ["UPDATE {t} SET part = 0.10000000000000002e0", /part should be "0.1"/],
  ["DELETE FROM {t}", /row \["1"\] is missing/],
  ["INSERT INTO {bag} VALUES (1)", /row \["1"\] is extra/],
  ["ALTER TABLE {t} ADD more INT", /columns should be/],
  ["DROP TABLE {bag}", /bag: the table is missing/],
  ["CREATE TABLE {other} (n INT)", /other: the table is extra/],
];

describeWithServers("the oracle for tables", { mysql: [defaultMysqlVersion], postgres: true, mongodb: true }, () => {
  const s = useTables({ targets: ["mysql", "postgres", "mongodb"] });

  async function expectFound(kind, pattern) {
    expect((await s.differences([kind])).join("\n")).toMatch(pattern);
  }

  function inSqlite(sql) {
    const database = new DatabaseSync(s.sqlite);
    database.exec(sql);
    database.close();
  }

  it.each(["mysql", "postgres", "sqlite"])("finds what is planted in %s", async (kind) => {
    await s.sql(SCHEMA(""));
    const [execute, quote] = kind === "sqlite" ? [inSqlite, '"'] : [(sql) => s[kind].query(sql), ""];
    const run = (sql) => execute(sql.replace(/\{(\w+)\}/g, `${quote}${s.name}.$1${quote}`));
    if (kind !== "sqlite") await run(`CREATE SCHEMA ${s.name}${kind === "mysql" ? " CHARACTER SET utf8mb4" : ""}`);
    for (const [sql, pattern] of PLANTED) {
      await run(`DROP TABLE IF EXISTS {t}; DROP TABLE IF EXISTS {bag}; ${SCHEMA(`${s.name}.`, quote)}`);
      await s.expectEqual([kind]);
      await run(sql);
      await expectFound(kind, pattern);
    }
  });

  it("finds a definition that differs in MySQL", async () => {
    await s.sql(`${SCHEMA("")} CREATE INDEX i ON t (big); CREATE VIEW v AS SELECT 1; CREATE PROCEDURE p() DO 1`);
    await s.mysql.query(`CREATE SCHEMA ${s.name} CHARACTER SET utf8mb4; ${SCHEMA(`${s.name}.`)}`);
    await expectFound("mysql", /the table \w+\.t: .*the view \w+\.v: .*the routine \w+\.p /s);
  });

  it("finds what is planted in MongoDB", async () => {
    await s.sql(SCHEMA(""));
    const [t, bag] = ["t", "bag"].map((name) => s.mongodb.client.db(s.name).collection(name));
    await t.insertOne({ _id: 1, id: 1, big: 9007199254740993n, word: "a", part: 0.1 });
    await bag.insertMany([{ n: 1 }, { n: 1 }, { n: 2 }]);
    await s.expectEqual(["mongodb"]);
    await t.updateOne({}, { $inc: { big: 1 }, $set: { more: 1 }, $unset: { word: 1 } });
    await bag.deleteOne({ n: 1 });
    await expectFound("mongodb", /more is extra.*big should be.*word should be/s);
    await expectFound("mongodb", /row \["1"\] is missing/);
    await t.updateOne({}, { $set: { id: 2 } });
    await expectFound("mongodb", /the _id 1 is not its row's key/);
  });

  it("finds a line that is repeated, lost or wrong", async () => {
    await s.sql("CREATE TABLE t (id INT PRIMARY KEY, n INT); INSERT INTO t VALUES (2, 5)");
    const table = { columns: ["id", "n"].map((name) => ({ name, type: "int" })), key: ["id"] };
    const [create, insert, update] = [
      { op: "ddl", action: "create", table },
      { op: "insert", after: { id: 1, n: 5 } },
      { op: "update", before: { id: 1 }, after: { id: 2 } },
    ].map((line) => `${JSON.stringify({ ns: `${s.name}.t`, ...line })}\n`);
    writeFileSync(s.jsonl, create + insert + update);
    await s.expectEqual(["jsonl"]);
    for (const [lines, pattern] of [
      [insert + insert + update, /inserted twice/],
      [insert + update + update, /changes the missing row/],
      [insert, /row \["2"\] is missing/],
      [insert.replace('"n":5', '"n":6') + update, /n should be "5"/],
    ]) {
      writeFileSync(s.jsonl, create + lines);
      await expectFound("jsonl", pattern);
    }
  });
});
