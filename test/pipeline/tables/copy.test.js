// A copy of tables that is killed half way, while the source moves on.
import { expect, it } from "vitest";
import { defaultMysqlVersion } from "../../support/programs.js";
import { describeWithServers, itWhenLong } from "../../support/suites.js";
import { query, range, useTables } from "../../support/tables/scenario.js";
import { KINDS } from "../../support/tables/targets.js";
import { until } from "../../support/wait.js";

const COUNT = 3000;
const ROWS = range(COUNT, (id) => `(${id}, ${id}, ${id % 3}, REPEAT('x', 300))`);
const STORES = KINDS.filter((kind) => kind !== "jsonl");

describeWithServers("a killed copy of tables", { mysql: [defaultMysqlVersion], postgres: true, mongodb: true }, () => {
  const s = useTables({ source: { args: ["--binlog-format=ROW"] }, targets: KINDS });

  const hasRows = {
    sqlite: () => query(s.sqlite, `SELECT 1 FROM "${s.name}.t" LIMIT 1`).length,
    mongodb: () => s.mongodb.client.db(s.name).collection("t").findOne(),
    mysql: async () => (await s.mysql.query(`SELECT 1 FROM ${s.name}.t LIMIT 1`)).length,
    postgres: async () => (await s.postgres.query(`SELECT 1 FROM ${s.name}.t LIMIT 1`)).length,
  };

  /** Kills the copy when each store has some of `t`, runs `sql`, and gives what the next run says. */
  async function killThen(sql, { key = "PRIMARY KEY (id), UNIQUE (n),", flags = [] } = {}) {
    await s.sql(`CREATE TABLE parent (id INT PRIMARY KEY); INSERT INTO parent VALUES (0), (1), (2);
      CREATE TABLE t (id INT, n INT, parent INT, pad TEXT, ${key}
        FOREIGN KEY (parent) REFERENCES parent (id) ON DELETE CASCADE ON UPDATE CASCADE);
      INSERT INTO t VALUES ${ROWS}`);
    const running = s.start(STORES, ["--max-rate", "40KB/s", "--readers", "4", ...flags]);
    for (const kind of STORES) await until(hasRows[kind], `rows in ${kind}`, 90_000);
    await running.kill("SIGKILL");
    await s.sql(sql);
    const { stderr } = await s.once(STORES, flags);
    await s.expectEqual(STORES);
    return stderr;
  }

  const ACROSS = `UPDATE t SET pad = 'changed' WHERE id % 5 = 0; DELETE FROM t WHERE id % 7 = 6;
    UPDATE t SET id = ${COUNT} WHERE id = 1; UPDATE t SET id = 1 WHERE id = ${COUNT - 1};
    UPDATE t SET n = -1 WHERE id = 2; UPDATE t SET n = 2 WHERE id = ${COUNT - 2}; INSERT INTO t VALUES (-1, -2, 0, '')`;

  it("goes on where it was, through updates, moved keys and cascades on both sides of that place", async () => {
    const stderr = await killThen(`${ACROSS}; DELETE FROM parent WHERE id = 1; UPDATE parent SET id = 9 WHERE id = 2`);
    expect(stderr).not.toContain("copied again");
  });

  itWhenLong("goes on without a lock too", async () => {
    expect(await killThen(ACROSS, { flags: ["--lock", "none"] })).not.toContain("copied again");
  });

  it("goes on through MINIMAL updates of rows that it lacks", async () => {
    const sql = "SET binlog_row_image = MINIMAL; UPDATE t SET pad = 'changed' WHERE id % 2; DELETE FROM t WHERE id % 3";
    expect(await killThen(sql)).not.toContain("copied again");
  });

  it("copies the table again after an ALTER", async () => {
    expect(await killThen("ALTER TABLE t DROP PRIMARY KEY, ADD PRIMARY KEY (parent, id)")).toMatch(/altered while/);
  });

  itWhenLong.each([
    ["a MINIMAL change of key", `SET binlog_row_image = MINIMAL; ${ACROSS}`, /only part of a row/],
    ["a swap of names", "RENAME TABLE t TO spare, parent TO t, spare TO parent", /renamed while/],
  ])("copies the table again after %s", async (_, sql, reason) => {
    expect(await killThen(sql)).toMatch(reason);
  });

  itWhenLong("copies a table without a key exactly", async () => {
    expect(await killThen("INSERT INTO t SELECT * FROM t WHERE id < 9", { key: "" })).toMatch(/has no key/);
  });
});
