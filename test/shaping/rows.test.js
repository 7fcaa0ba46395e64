import { expect, it } from "vitest";
import { defaultMysqlVersion } from "../support/programs.js";
import { describeWithServers, itWhenLong } from "../support/suites.js";
import { expectFailure, query, range, useTables } from "../support/tables/scenario.js";
import { KINDS } from "../support/tables/targets.js";
import { listed, verified } from "../verify/support.js";
import { expectedIn, hashOf, shaped, transformFile } from "./support.js";

const STORES = KINDS.filter((kind) => kind !== "jsonl");
const people = (from) => range(30, (n) => `(${from + n}, ${n % 3}, 'secret', '555', 'p${n}', ${n}.5)`);

describeWithServers("shaped rows", { mysql: [defaultMysqlVersion], postgres: true, mongodb: true }, () => {
  const s = useTables({ source: { args: ["--binlog-format=ROW"] }, targets: KINDS });

  async function expectAsServerShapes(targets, tables) {
    const { database, scope } = expectedIn(s);
    await s.sql(`DROP DATABASE IF EXISTS ${database}; CREATE DATABASE ${database} CHARACTER SET utf8mb4`);
    for (const [name, select] of Object.entries(tables))
      await s.sql(`CREATE TABLE ${database}.${name} (PRIMARY KEY (id)) ${select}`);
    await s.expectEqual(targets, scope);
  }

  it("are marked as deleted by a repair that finds them gone", async () => {
    const flags = shaped(s, { match: "t", keepDeleted: "gone" });
    await s.sql("CREATE TABLE t (id INT PRIMARY KEY, n INT); INSERT INTO t VALUES (1, 10), (2, 20)");
    await s.once(STORES, flags);
    await s.sql("SET sql_log_bin = 0; DELETE FROM t WHERE id = 2; SET sql_log_bin = 1");
    for (const kind of STORES) expect(listed(await verified(s, kind, 0, [...flags, "--repair"]))).toEqual(["extra 2"]);
    const sql = (table) => `SELECT n, gone FROM ${table} ORDER BY id`;
    for (const rows of [
      await s.postgres.query(sql(`${s.name}.t`)),
      await s.mysql.query(sql(`${s.name}.t`)),
      query(s.sqlite, sql(`"${s.name}.t"`)),
      await s.mongodb.client.db(s.name).collection("t").find().sort({ _id: 1 }).toArray(),
    ])
      expect(rows.map(({ n, gone }) => `${n} ${gone ? "gone" : "there"}`)).toEqual(["10 there", "20 gone"]);
  });

  it.each(["FULL", "MINIMAL"])("equal the server's own SELECT, with %s images and through DDL", async (image) => {
    const shape = { where: { kind: { $ne: 0 } }, exclude: "password", mask: "phone", rename: { nick: "name" } };
    const flags = shaped(s, { match: "t*", ...shape });
    const select = (table, more = "") =>
      `SELECT id, kind, IF(phone IS NULL, NULL, '***') AS phone, nick AS name, price ${more} FROM ${table} WHERE kind <> 0`;
    await s.sql(`CREATE TABLE t (id INT PRIMARY KEY, kind INT, password TEXT, phone INT, nick VARCHAR(9), price DECIMAL(5,2));
      CREATE TABLE plain (id INT PRIMARY KEY, password TEXT); INSERT INTO t VALUES ${people(0)}`);
    expect((await s.once(STORES, flags)).stderr).toContain(": 20 rows copied and 10 filtered out");
    await expectAsServerShapes(STORES, { t: select("t"), plain: "SELECT * FROM plain" });

    await s.sql(`SET binlog_row_image = ${image}; INSERT INTO t VALUES ${people(100)}; INSERT INTO plain VALUES (1, 'shown');
      UPDATE t SET kind = (kind + 1) % 3 WHERE id % 2; UPDATE t SET id = id + 1000, phone = NULL WHERE id % 7 = 0;
      DELETE FROM t WHERE id % 5 = 0; CREATE TABLE t2 LIKE t; INSERT INTO t2 SELECT * FROM t; RENAME TABLE t2 TO t3`);
    await s.once(STORES, flags);
    await s.sql("ALTER TABLE t ADD extra INT DEFAULT 4, DROP password; UPDATE t SET extra = 5 WHERE id < 9");
    await s.once(STORES, flags);
    await expectAsServerShapes(STORES, { t: select("t", ", extra"), t3: select("t3"), plain: "SELECT * FROM plain" });
  });

  it("hash, lift from JSON, transform, and keep deleted rows", async () => {
    const transform = transformFile(s, "(row) => ({ ...row, twice: row.id * 2 })");
    const columns = { price: { path: "doc.price", type: "decimal" }, twice: "integer" };
    const flags = shaped(s, {
      match: "t",
      transform,
      hash: "email",
      exclude: "doc.secret",
      columns,
      keepDeleted: "gone",
    });
    const row = (id) => `(${id}, 'a@b', '{"secret": 1, "price": 1.25}')`;
    await s.sql(`CREATE TABLE t (id INT PRIMARY KEY, email TEXT, doc JSON); INSERT INTO t VALUES ${row(1)}, ${row(2)}`);
    await s.once(STORES, flags);
    await s.sql(`INSERT INTO t VALUES ${row(3)}; DELETE FROM t WHERE id > 1`);
    await s.once(STORES, flags);
    await s.sql(`INSERT INTO t VALUES ${row(3)}`);
    await s.once(STORES, flags);

    const sql = (table) => `SELECT id, email, doc, price, twice, gone FROM ${table} ORDER BY id`;
    for (const rows of [
      await s.postgres.query(sql(`${s.name}.t`)),
      await s.mysql.query(sql(`${s.name}.t`)),
      query(s.sqlite, sql(`"${s.name}.t"`)),
    ]) {
      const seen = rows.map(({ id, email, doc, price, twice, gone }) => {
        return [
          Number(id),
          email,
          typeof doc === "string" ? JSON.parse(doc) : doc,
          Number(price),
          Number(twice),
          gone !== null,
        ];
      });
      expect(seen).toEqual([1, 2, 3].map((id) => [id, hashOf("a@b"), { price: 1.25 }, 1.25, 2 * id, id === 2]));
    }
  });

  itWhenLong("follow cascades into and through a shaped table", async () => {
    const flags = shaped(s, { match: "child", where: { shown: 1 }, exclude: "shown" });
    const child = (name, parent) => `CREATE TABLE ${name} (id INT PRIMARY KEY, up INT, shown INT,
      FOREIGN KEY (up) REFERENCES ${parent} (id) ON DELETE CASCADE)`;
    await s.sql(`CREATE TABLE parent (id INT PRIMARY KEY); ${child("child", "parent")}; ${child("leaf", "child")};
      INSERT INTO parent VALUES (1), (2); INSERT INTO child VALUES (1, 1, 1), (2, 1, 0), (3, 2, 1);
      INSERT INTO leaf VALUES (1, 1, 0), (2, 2, 0), (3, 3, 0)`);
    await s.once(STORES, flags);
    await s.sql("DELETE FROM parent WHERE id = 1");
    await s.once(STORES, flags);
    const [parent, leaf] = ["parent", "leaf"].map((name) => `SELECT * FROM ${name}`);
    await expectAsServerShapes(STORES, { parent, leaf, child: "SELECT id, up FROM child WHERE shown = 1" });
  });

  it("stop at a new name for a hidden column, unless the shape hides that too", async () => {
    const flags = shaped(s, { match: "t", exclude: ["password", "pass"] });
    await s.sql("CREATE TABLE t (id INT PRIMARY KEY, password TEXT); INSERT INTO t VALUES (1, 'secret')");
    await s.once(["sqlite"], flags);
    await s.sql("ALTER TABLE t CHANGE password pass TEXT");
    await s.once(["sqlite"], flags);
    await s.sql("ALTER TABLE t CHANGE pass pw TEXT");
    expectFailure(await s.tryOnce(["sqlite"], flags), 1, /pass is renamed to pw, which its shape does not name/);
    expect(query(s.sqlite, `SELECT * FROM "${s.name}.t"`)).toEqual([{ id: 1 }]);
  });

  it("stop at a rename out of a shape that hides, but not at a swap through a third name", async () => {
    const shapes = [
      { match: "t*", mask: "password" },
      { match: "plain", rename: { password: "word" } },
    ];
    const held = (name) => query(s.sqlite, `SELECT * FROM "${s.name}.${name}"`);
    await s.sql(`CREATE TABLE t1 (id INT PRIMARY KEY, password TEXT); CREATE TABLE t2 LIKE t1; CREATE TABLE plain LIKE t1;
      INSERT INTO t1 VALUES (1, 'secret')`);
    await s.once(["sqlite"], shaped(s, ...shapes));
    await s.sql("RENAME TABLE t1 TO swap, t2 TO t1, swap TO t2, plain TO bare");
    expect((await s.once(["sqlite"], shaped(s, ...shapes))).stderr).toMatch(/bare, .* It is copied with every field/);
    expect(held("t2")).toEqual([{ id: 1, password: "***" }]);

    await s.sql("ALTER TABLE t2 RENAME TO old");
    expectFailure(await s.tryOnce(["sqlite"], shaped(s, ...shapes)), 1, /t2 is renamed to .*old/, /position: +\S+:\d+/);
    expect(() => held("old")).toThrow(/no such table/);
    await s.once(["sqlite"], shaped(s, ...shapes, { match: "old", exclude: "password" }));
    expect(held("old")).toEqual([{ id: 1 }]);
  });

  it("remove a changed row that only an earlier transform let through", async () => {
    const running = (body) => shaped(s, { match: "t", transform: transformFile(s, body) });
    await s.sql("CREATE TABLE t (id INT PRIMARY KEY, n INT); INSERT INTO t VALUES (1, 0), (2, 0), (3, 1)");
    await s.once(STORES, running("(row) => row"));
    await s.sql("DELETE FROM t WHERE id = 1; UPDATE t SET n = n - 1 WHERE id = 2; UPDATE t SET n = -2 WHERE id = 2");
    await s.once(STORES, running("(row) => (row.n > 0 ? row : null)"));
    await expectAsServerShapes(STORES, { t: "SELECT * FROM t WHERE n > 0" });
  });

  it.each([
    [{ exclude: "Password" }, /the table spells it password/],
    [{ hash: "id" }, /id is part of the key/],
    [{ exclude: "password.inner" }, /not a JSON column/],
  ])("refuse %j by its cause", async (shape, cause) => {
    await s.sql("CREATE TABLE t (id INT PRIMARY KEY, password TEXT)");
    expectFailure(await s.tryOnce(["sqlite"], shaped(s, { match: "t", ...shape })), 1, cause);
  });
});
