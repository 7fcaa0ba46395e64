// The options of sync, and its guarantees, for a source of tables.
import { readFileSync, rmSync } from "node:fs";
import { expect, it } from "vitest";
import { defaultMysqlVersion } from "../../support/programs.js";
import { sqliteCheckpoint } from "../../support/scenario.js";
import { describeWithServers, itWhenLong } from "../../support/suites.js";
import { expectFailure, query, range, useTables } from "../../support/tables/scenario.js";
import { KINDS } from "../../support/tables/targets.js";
import { until } from "../../support/wait.js";

const STORES = KINDS.filter((kind) => kind !== "jsonl");
const table = (name) => `CREATE TABLE ${name} (id INT PRIMARY KEY, n INT); INSERT INTO ${name} VALUES (1, 1), (2, 2);`;

describeWithServers("sync of tables", { mysql: [defaultMysqlVersion], postgres: true, mongodb: true }, () => {
  const s = useTables({ source: { args: ["--binlog-format=ROW"] }, targets: KINDS });
  const ids = (name = "t") => query(s.sqlite, `SELECT id FROM "${s.name}.${name}" ORDER BY id`).map(({ id }) => id);

  function removeRow(kind, id) {
    if (kind === "mongodb") return s.mongodb.client.db(s.name).collection("t").deleteOne({ _id: id });
    if (kind === "sqlite") return query(s.sqlite, `DELETE FROM "${s.name}.t" WHERE id = ${id}`);
    return s[kind].query(`DELETE FROM ${s.name}.t WHERE id = ${id}`);
  }

  it("selects inside a transaction, renames, and goes on without its state folder, in every target at once", async () => {
    const flags = ["--exclude", "*.skip*", "--rename", `${s.name}.*=${s.name}_copy.new_*`];
    const options = {
      databases: [s.name, `${s.name}_copy`],
      select: (ns) => !ns.includes(".skip"),
      rename: (ns) => ns.replace(".", "_copy.new_"),
    };
    await s.sql(`${table("t")} ${table("skipped")} CREATE TABLE bag (n INT)`);
    await s.once(KINDS, flags);
    await s.sql(`BEGIN; UPDATE t SET n = 5; DELETE FROM skipped; INSERT INTO bag VALUES (1), (1); COMMIT;
      ${table("later")} ${table("skip2")} RENAME TABLE later TO latest; ALTER TABLE t ADD m INT DEFAULT 3`);
    rmSync(s.file("state"), { recursive: true, force: true });
    const { stdout } = await s.once(KINDS, [...flags, "--json"]);
    expect(JSON.parse(stdout).targets.map(({ copied }) => copied)).toEqual(KINDS.map(() => 0));
    await s.expectEqual(KINDS, options);
    expect(readFileSync(s.jsonl, "utf8")).not.toContain("skip");
  });

  it("takes --from as inclusive and --until as exclusive, and a checkpoint beats --from", async () => {
    await s.sql("CREATE TABLE t (id INT PRIMARY KEY)");
    const before = [];
    for (const id of range(5, (index) => index)) {
      before.push(await s.position());
      await s.sql(`INSERT INTO t VALUES (${id})`);
    }
    const flags = ["--from", before[1], "--until", before[3]];
    await s.once(["sqlite"], flags);
    expect(ids()).toEqual([1, 2]);
    await s.once(["sqlite"], flags);
    expectFailure(await s.tryOnce(["sqlite"], ["--until", before[2]]), 2, /past --until/);
    await s.once(["sqlite"], ["--from", before[0]]);
    expect(ids()).toEqual([1, 2, 3, 4]);
  });

  it("replays a database from its creation with --from, in every target", async () => {
    await s.sql(`DROP DATABASE ${s.name}`);
    const from = await s.position();
    await s.sql(`CREATE DATABASE ${s.name}; USE ${s.name}; ${table("t")} UPDATE t SET id = id + 10`);
    await s.once(KINDS, ["--from", from]);
    await s.expectEqual(KINDS);
  });

  it("replays from files a new key in a partial row and a patch of JSON, and counts those of unseen rows", async () => {
    await s.sql(`CREATE TABLE t (id INT PRIMARY KEY, doc JSON); INSERT INTO t VALUES (9, '{"list": [9]}')`);
    const from = await s.position();
    await s.sql(`SET binlog_row_image = MINIMAL /*!80003 , binlog_row_value_options = PARTIAL_JSON */;
      INSERT INTO t VALUES (1, '{"list": [1, 2, 3], "text": "${"x".repeat(99)}"}'); COMMIT`);
    const targets = ["sqlite", "postgres", "mongodb"];
    await s.once(targets, ["--from", from], s.source.binlogs().at(-1));
    await s.sql(`UPDATE t SET doc = JSON_REMOVE(doc, '$.list[0]') WHERE id = 1; UPDATE t SET id = id + 1;
      INSERT INTO t VALUES (1, '{}'); DELETE FROM t WHERE id = 10`);
    const { stdout } = await s.once(targets, ["--json"], s.source.binlogs().at(-1));
    await s.expectEqual(targets);
    expect(JSON.parse(stdout).targets.map(({ unmatchedUpdates }) => unmatchedUpdates)).toEqual([1, 1, 1]);
  });

  it("refuses an --until that is before the copy, or that a copy has passed", async () => {
    const early = await s.position();
    await s.sql(table("t"));
    expectFailure(await s.tryOnce(["sqlite"], ["--until", early]), 2, /a copy cannot show the past/);
    await s.once(["sqlite"]);
    expectFailure(await s.tryOnce(["sqlite"], ["--until", early]), 2, /past --until/);
  });

  itWhenLong("goes on from a restored backup that is ahead of --from", async () => {
    await s.sql("CREATE TABLE t (id INT PRIMARY KEY, n INT UNIQUE); CREATE TABLE bag (n INT)");
    const from = await s.position();
    await s.sql(`INSERT INTO t VALUES (1, 1), (2, 2); DELETE FROM t WHERE id = 1; UPDATE t SET n = 1;
      INSERT INTO bag VALUES (7)`);
    await s.once(STORES, ["--name", "backup"]);
    const overlap = ["--from", from, "--overlap-until", await s.position()];
    await s.sql("INSERT INTO t VALUES (3, 3); INSERT INTO bag VALUES (7)");
    await s.once(STORES, overlap);
    await s.expectEqual(STORES);
  });

  it.each(STORES)("does not write over data in %s that it has no checkpoint for, unless told to", async (kind) => {
    await s.sql(table("t"));
    await s.once([kind], ["--name", "earlier"]);
    await s.sql("DELETE FROM t WHERE id = 1");
    expectFailure(await s.tryOnce([kind]), 2, /already holds data/, /--resync/);
    expect(await s.differences([kind])).toEqual([`${kind}: ${s.name}.t: the row ["1"] is extra`]);
    await s.once([kind], ["--resync"]);
    await s.expectEqual([kind]);
  });

  it("resyncs once for a --resync-id, and drops what the source no longer has", async () => {
    await s.sql(`${table("t")} ${table("gone")} CREATE VIEW v AS SELECT 1 AS one`);
    await s.once(KINDS);
    await s.sql("SET sql_log_bin = 0; DROP TABLE gone; DROP VIEW v; UPDATE t SET n = 9; SET sql_log_bin = 1");
    const copied = async () =>
      JSON.parse((await s.once(KINDS, ["--resync-id", "a", "--resync", "--json"])).stdout).targets.map(
        (each) => each.copied,
      );
    expect(await copied()).toEqual(KINDS.map(() => 2));
    await s.expectEqual(KINDS);
    expect(await copied()).toEqual(KINDS.map(() => 0));
  });

  it("drops nothing on --resync that a misspelled --include leaves out", async () => {
    await s.sql(`${table("t")} CREATE VIEW v AS SELECT 1 AS one; CREATE PROCEDURE p() DO 1`);
    await s.once(["sqlite", "mysql"]);
    await s.once(["sqlite", "mysql"], ["--resync", "--include", "misspelled.*"]);
    await s.expectEqual(["sqlite", "mysql"]);
  });

  it("lets a selection narrow, refuses one that widens, and never merges two names", async () => {
    await s.sql(`${table("t")} ${table("u")}`);
    expectFailure(await s.tryOnce(["sqlite"], ["--rename", `${s.name}.u=${s.name}.t`]), 2, /Both .* would be written/);
    await s.once(["sqlite"]);
    await s.sql("DELETE FROM t WHERE id = 1; DELETE FROM u WHERE id = 1");
    await s.once(["sqlite"], ["--exclude", "*.u"]);
    expect([ids("t"), ids("u")]).toEqual([[2], [1, 2]]);
    expectFailure(await s.tryOnce(["sqlite"]), 2, /never copied/);
  });

  it("never writes over its own source, but copies within it under another name", async () => {
    await s.sql(table("t"));
    expectFailure(await s.tryOnce([s.source.uri], ["--resync"]), 2, /same deployment/);
    const flags = ["--rename", `${s.name}.*=${s.name}_copy.*`];
    await s.once([s.source.uri], flags);
    await s.sql("UPDATE t SET n = 8 WHERE id = 2");
    await s.once([s.source.uri], flags);
    expect(await s.sql(`SELECT n FROM ${s.name}_copy.t ORDER BY id`)).toEqual([{ n: 1 }, { n: 8 }]);
  });

  it("refuses a checkpoint from another source, even one with the same tables", async () => {
    await s.sql(table("t"));
    await s.once(["sqlite", "mysql"]);
    await s.mysql.query(`INSERT INTO ${s.name}.t VALUES (3, 3)`);
    for (const other of [s.mysql.uri, s.mongodb.uri])
      expectFailure(await s.tryOnce(["sqlite"], [], other), 2, /another (source|server)/);
    expect(ids()).toEqual([1, 2]);
  });

  it.each(STORES)("stops at drift in %s every time, until it may repair", async (kind) => {
    await s.sql(table("t"));
    await s.once([kind]);
    await removeRow(kind, 2);
    const position = await s.position();
    await s.sql("UPDATE t SET n = n + 1");
    for (let attempt = 0; attempt < 2; attempt++)
      expectFailure(await s.tryOnce([kind]), 1, /has drifted/, new RegExp(position), /key: +2/);
    await s.once([kind], ["--on-drift", "repair"]);
    await s.expectEqual([kind]);
  });

  it("stops before a statement that another engine cannot run, and --until goes right up to it", async () => {
    await s.sql(table("t"));
    await s.once(["sqlite"]);
    await s.sql("INSERT INTO t VALUES (3, 3); SET binlog_format = STATEMENT");
    const position = await s.position();
    await s.sql("DELETE FROM t WHERE id = 1");
    expectFailure(await s.tryOnce(["sqlite"]), 1, /logged as a statement/, /--shadow/, new RegExp(position));
    await s.once(["sqlite"], ["--until", position]);
    expect(ids()).toEqual([1, 2, 3]);
    expect(sqliteCheckpoint(s.sqlite).bookmark.position).toBe(position);
  });

  it("moves the checkpoint while only other tables change", async () => {
    await s.sql(`${table("t")} ${table("noise")}`);
    await s.start(["sqlite"], ["--exclude", "*.noise"]).waitFor(/following/);
    await s.sql("UPDATE noise SET n = 7");
    const end = await s.position();
    await until(() => sqliteCheckpoint(s.sqlite).bookmark.position === end, "the checkpoint to move");
  });

  it("exits 3 when its position is purged, and --resync mends that", async () => {
    await s.sql(table("t"));
    await s.once(["sqlite"]);
    await s.sql("DELETE FROM t WHERE id = 1");
    await s.source.purgeOld();
    expectFailure(await s.tryOnce(["sqlite"]), 3, /--resync/);
    await s.once(["sqlite"], ["--resync"]);
    await s.expectEqual(["sqlite"]);
  });
});
