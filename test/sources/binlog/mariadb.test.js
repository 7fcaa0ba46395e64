// What MariaDB logs beside users' cells: a hidden BIGINT for each hashed unique key, and the counters of sequences.
import { expect, it } from "vitest";
import { describeWithServers } from "../../support/suites.js";
import { useTables } from "../../support/tables/scenario.js";
import { expectInSync, expectRefusal, ROWS, syncOnce } from "./support.js";

const HASHED = [
  "(id INT PRIMARY KEY, v TEXT, UNIQUE (v))",
  "(id INT PRIMARY KEY, v JSON UNIQUE)",
  "(id INT PRIMARY KEY, v VARCHAR(800) UNIQUE)",
  "(id INT PRIMARY KEY, v TEXT, UNIQUE (v(800)))",
  "(id INT PRIMARY KEY, v VARCHAR(255) UNIQUE) ENGINE = MyISAM",
  "(id INT PRIMARY KEY, v INT, UNIQUE (v) COMMENT 'c' USING HASH, UNIQUE USING HASH (v, id))",
  "(id INT PRIMARY KEY, v INT); CREATE UNIQUE INDEX a USING HASH ON # (v); CREATE UNIQUE INDEX b ON # (v, id) USING HASH",
  "(id INT PRIMARY KEY, v TEXT, UNIQUE a (v)); ALTER TABLE # RENAME INDEX a TO b",
  "(id INT PRIMARY KEY, v VARCHAR(9) UNIQUE); ALTER TABLE # MODIFY v TEXT",
  "(id INT PRIMARY KEY, v TEXT UNIQUE); ALTER TABLE # MODIFY v VARCHAR(9)",
];

describeWithServers("MariaDB's row events", { mysql: ["mariadb"] }, () => {
  const s = useTables({ source: { version: "mariadb", args: ROWS }, targets: ["mysql"] });

  it("lose their hidden hashes, whether the table was copied or made in the log", async () => {
    const forEach = (stem, sqlOf) =>
      s.sql(HASHED.map((each, place) => sqlOf(each).replaceAll("#", `${stem}${place}`)).join(";"));
    await forEach("copied", (definition) => `CREATE TABLE # ${definition}`);
    await syncOnce(s);
    await forEach("logged", (definition) => `CREATE TABLE # ${definition}`);
    await syncOnce(s);
    for (const stem of ["copied", "logged"]) await forEach(stem, () => "INSERT INTO # VALUES (1, '7')");
    await expectInSync(s);
  });

  it("of a sequence are passed over, with a warning", async () => {
    await s.sql("CREATE SEQUENCE copied NOCACHE; CREATE TABLE t (id INT PRIMARY KEY DEFAULT NEXTVAL(copied), n INT)");
    await s.once(["sqlite"]);
    await s.sql("CREATE SEQUENCE logged NOCACHE; INSERT INTO t (n) VALUES (NEXTVAL(logged)), (NEXTVAL(logged))");
    const { stderr } = await s.once(["sqlite"]);
    expect(stderr.match(/(?<=counter of the sequence \w+\.)\w+/g).sort()).toEqual(["copied", "logged"]);
    await s.expectEqual(["sqlite"]);
  });

  it("follow CREATE OR REPLACE, of an old table and of a new one", async () => {
    const targets = ["sqlite", "mysql", "jsonl"];
    await s.sql("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)");
    await s.once(targets);
    await s.sql(`CREATE OR REPLACE TABLE t (id INT PRIMARY KEY, v INT); INSERT INTO t VALUES (2, 2);
      CREATE OR REPLACE TABLE u SELECT * FROM t; INSERT INTO t VALUES (3, 3); CREATE OR REPLACE TABLE u SELECT id FROM t`);
    await s.once(targets);
    await s.expectEqual(targets);
  });

  it("get a warning where a REPLACE may lack columns", async () => {
    await s.sql("CREATE TABLE t (id INT PRIMARY KEY); SET GLOBAL binlog_row_image = MINIMAL");
    const { stderr } = await s.once(["sqlite"]).finally(() => s.sql("SET GLOBAL binlog_row_image = FULL"));
    expect(stderr).toMatch(/With binlog_row_image=MINIMAL/);
  });

  it.each(["VARCHAR(255) UNIQUE", "TEXT, UNIQUE (v(20))", "TEXT UNIQUE, UNIQUE (id, w)"])(
    "stop at a BIGINT that was added unlogged, beside v %s",
    async (v) => {
      await s.sql(`CREATE TABLE t (id INT PRIMARY KEY, w INT, v ${v})`);
      await syncOnce(s);
      await s.sql("SET sql_log_bin = 0; ALTER TABLE t ADD unseen BIGINT UNSIGNED; SET sql_log_bin = 1");
      await s.sql("INSERT INTO t VALUES (1, 2, 'a', 3)");
      const error = await expectRefusal(syncOnce(s), 1, /columns where the table has 3/);
      expect(error.remedy).toMatch("sql_log_bin=0");
    },
  );
});
