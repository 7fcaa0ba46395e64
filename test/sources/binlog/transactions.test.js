import { writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { run } from "../../support/cli.js";
import { defaultMysqlVersion as version } from "../../support/programs.js";
import { describeWithServers } from "../../support/suites.js";
import { expectFailure, expectSuccess, query, range, useTables } from "../../support/tables/scenario.js";
import { until } from "../../support/wait.js";
import { bookmarkOf, expectInSync, expectRefusal, idsOf, ROWS, read, rotate, syncOnce, tryRead } from "./support.js";

const TABLE = "CREATE TABLE t (id INT PRIMARY KEY, v LONGTEXT)";
const isMariadb = version === "mariadb";

describeWithServers("transactions in a binlog", { mysql: [version] }, () => {
  const s = useTables({
    source: { args: [...ROWS, "--max-allowed-packet=128M", "--local-infile=1", "--secure-file-priv="] },
  });
  const logged = (options) => read(s.source.uri, { include: `${s.name}.*`, ...options });

  /** Leaves it prepared, in a session that the caller ends it in. */
  async function prepare(name, sql) {
    const session = await s.source.connect({ database: s.name });
    await session.query(`XA START ${name}; ${sql}; XA END ${name}; XA PREPARE ${name}`);
    return (verb) => session.query(`XA ${verb} ${name}`).finally(() => session.destroy());
  }

  it("gives an XA transaction at its commit, and never after its rollback", async () => {
    await s.sql(TABLE);
    const kept = await prepare("'k','Branch',7", "INSERT INTO t VALUES (1, 'kept')");
    const lost = await prepare("'l'", "INSERT INTO t VALUES (2, 'lost')");
    await s.sql("INSERT INTO t VALUES (3, 'plain')");
    const undecided = await tryRead(s.source.uri);
    expect(idsOf(undecided.changes)).toEqual([3]);
    expect(undecided.warnings).toEqual([expect.stringMatching(/2 XA transactions/)]);
    await lost("ROLLBACK");
    await kept("COMMIT");
    await s.sql("XA START 'k'; INSERT INTO t VALUES (4, 'one'); XA END 'k'; XA COMMIT 'k' ONE PHASE");
    await s.sql("XA START 'k'; INSERT INTO t VALUES (5, 'never'); XA END 'k'; XA ROLLBACK 'k'");
    expect(idsOf(await logged())).toEqual([3, 1, 4]);
  });

  it("finds a prepare again after its own restart, and one from before the snapshot", async () => {
    await s.sql(TABLE);
    await (await prepare("'early'", "INSERT INTO t VALUES (9, 'a namesake')"))("ROLLBACK");
    const early = await prepare("'early'", "INSERT INTO t VALUES (1, 'before the copy')");
    await rotate(s.source);
    await expectInSync(s);
    const late = await prepare("'late'", "INSERT INTO t VALUES (2, 'before the restart')");
    const lost = await prepare("'lost'", "INSERT INTO t VALUES (3, 'rolled back')");
    await rotate(s.source);
    await expectInSync(s);
    await Promise.all([late("COMMIT"), lost("ROLLBACK"), early("COMMIT")]);
    await expectInSync(s);
    expect(query(s.sqlite, `SELECT id FROM "${s.name}.t" ORDER BY id`)).toEqual([{ id: 1 }, { id: 2 }]);
    expect(bookmarkOf(s).prepared).toBeUndefined();
  });

  it("commits a prepare that was the last thing read", async () => {
    await s.sql(TABLE);
    await syncOnce(s);
    const decide = await prepare("'last'", "INSERT INTO t VALUES (1, 'a')");
    await syncOnce(s);
    await decide("COMMIT");
    await expectInSync(s);
  });

  it("stops if the prepare of a commit is purged", async () => {
    await s.sql(TABLE);
    const decide = await prepare("'old'", "INSERT INTO t VALUES (1, 'a')");
    await s.source.purgeOld();
    await syncOnce(s);
    const before = await s.position();
    await decide("COMMIT");
    const { site } = await expectRefusal(syncOnce(s), 3, /XA transaction .* was prepared/);
    expect([site.position, bookmarkOf(s).position]).toEqual([before, before]);
  });

  // From 9.6 GTIDs are on by default, and with them a transaction may not mix engines.
  it.skipIf(version === "9.6").each(["ROW", "STATEMENT"])(
    "leaves out what was rolled back, but for MyISAM, in %s format",
    async (format) => {
      await s.sql(`CREATE TABLE t (id INT PRIMARY KEY); CREATE TABLE m (id INT) ENGINE=MyISAM;
      SET binlog_format = ${format};
      BEGIN; INSERT INTO t VALUES (1); SAVEPOINT \`A b\`; INSERT INTO t VALUES (2); SAVEPOINT c;
      INSERT INTO m VALUES (3); INSERT INTO t VALUES (4); ROLLBACK TO c; INSERT INTO t VALUES (5);
      ROLLBACK TO \`a B\`; INSERT INTO t VALUES (6); COMMIT;
      BEGIN; INSERT INTO t VALUES (7); INSERT INTO m VALUES (8); ROLLBACK;
      BEGIN; SAVEPOINT first; INSERT INTO t VALUES (9); INSERT INTO m VALUES (10); ROLLBACK TO first; COMMIT`);
      const changes = await logged({ op: ["insert", "statement"] });
      const written = changes.map(({ after, sql }) => after?.id ?? Number(/\d+/.exec(sql)));
      const held = await s.sql("SELECT id FROM t UNION SELECT id FROM m ORDER BY id");
      expect(written.sort((a, b) => a - b)).toEqual(held.map(({ id }) => id));
      expect(written).toEqual([1, 3, 6, 8, 10]);
    },
  );

  it("keeps the rows that a failed statement left in a MyISAM table", async () => {
    await s.sql("CREATE TABLE m (id INT PRIMARY KEY) ENGINE=MyISAM; INSERT INTO m VALUES (3)");
    await syncOnce(s);
    await expect(s.sql("INSERT INTO m VALUES (1), (2), (3), (4)")).rejects.toMatchObject({ errno: 1062 });
    await expectInSync(s);
  });

  it.skipIf(version === "5.7")("unpacks what the server compressed", async () => {
    await s.sql(TABLE);
    await syncOnce(s);
    const compress = (value) =>
      s.sql(isMariadb ? `SET GLOBAL log_bin_compress = ${value}` : `SET binlog_transaction_compression = ${value}`);
    const [file, start] = (await s.position()).split(":");
    await compress("ON");
    await s.sql("BEGIN; INSERT INTO t VALUES ?; UPDATE t SET v = CONCAT(v, id) WHERE id < 50; COMMIT", [
      range(3000, (id) => [id, "x".repeat(4000)]),
    ]);
    await s.sql("XA START 'z'; DELETE FROM t WHERE id > 100; XA END 'z'; XA PREPARE 'z'; XA COMMIT 'z'");
    await compress("OFF");
    const events = await s.sql(`SHOW BINLOG EVENTS IN '${file}' FROM ${start} LIMIT 9`);
    expect(events.map((event) => event.Event_type).join()).toMatch(/payload|compressed/);
    await expectInSync(s);
  });

  it("reads an event that spans several packets", async () => {
    await s.sql(TABLE);
    const from = await s.position();
    await s.sql(
      "INSERT INTO t VALUES (1, CONCAT(REPEAT('ab', 17 * 1024 * 1024), 'end')); INSERT INTO t VALUES (2, '')",
    );
    const [big, next] = await logged({ from });
    expect(big.after.v === `${"ab".repeat(17 * 1024 * 1024)}end`).toBe(true);
    expect(next.after).toEqual({ id: 2, v: "" });
    await s.source.purgeOld();
  });

  it("gives LOAD DATA as rows, or as a statement with its file", async () => {
    const text = range(60_000, (id) => `${id}\t${"v".repeat(30)}${id}\n`).join("");
    writeFileSync(s.file("rows.tsv"), text);
    await s.sql(`${TABLE}; CREATE TABLE u LIKE t`);
    const from = await s.position();
    await s.sql("LOAD DATA INFILE ? INTO TABLE t", [s.file("rows.tsv")]);
    await s.sql("SET binlog_format = STATEMENT; LOAD DATA INFILE ? INTO TABLE u", [s.file("rows.tsv")]);
    const changes = await logged({ from });
    expect(changes.pop()).toMatchObject({
      op: "statement",
      ns: `${s.name}.u`,
      sql: expect.stringMatching(/^LOAD DATA/),
    });
    expect(changes.map(({ after }) => `${after.id}\t${after.v}\n`).join("") === text).toBe(true);
    await s.source.purgeOld();
  });

  it("decides by the event, not by the server's binlog_format", async () => {
    await s.sql(`${TABLE}; INSERT INTO t VALUES (1, 'a')`);
    await syncOnce(s);
    const before = await s.position();
    await s.sql("SET binlog_format = STATEMENT; UPDATE t SET v = 'c'");
    const { site } = await expectRefusal(syncOnce(s), 1, /logged as a statement/);
    expect([site.position, bookmarkOf(s).position]).toEqual([before, before]);
  });

  it("follows CREATE TABLE … SELECT, whose rows share its transaction", async () => {
    await s.sql(`${TABLE}; INSERT INTO t VALUES (1, 'a'), (2, 'b')`);
    await syncOnce(s);
    await s.sql("CREATE TABLE u (PRIMARY KEY (id)) SELECT * FROM t; UPDATE u SET v = 'z'");
    await expectInSync(s);
  });

  it("reads rows by the shape of their time, and never by a later one", async () => {
    await s.sql("CREATE TABLE shops (id INT PRIMARY KEY, city TEXT); CREATE TABLE calm (id INT UNSIGNED PRIMARY KEY)");
    const from = await s.position();
    await s.sql(`INSERT INTO calm VALUES (4000000000); INSERT INTO shops VALUES (1, 'Oslo');
      ALTER TABLE shops ADD zip TEXT AFTER id; INSERT INTO shops VALUES (2, '0150', 'Bergen')`);
    const rows = (changes) => changes.filter(({ after }) => after).map(({ after }) => after);
    const [calm, bergen] = [{ id: 4000000000 }, { id: 2, zip: "0150", city: "Bergen" }];
    expect(rows(await logged())).toEqual([calm, { id: 1, city: "Oslo" }, bergen]);

    const { changes, warnings } = await tryRead(s.source.uri, { from });
    expect(rows(changes)).toEqual([calm, { "@1": 1, "@2": "Oslo" }, bergen]);
    expect(warnings).toEqual([expect.stringMatching(/shops are not known .* DDL at binlog/)]);
    await expectRefusal(syncOnce(s, { from }), 1, /shops are not known .*--schema/);
    writeFileSync(
      s.file("then.sql"),
      `USE ${s.name}; CREATE TABLE shops (id INT PRIMARY KEY, city TEXT) CHARSET utf8mb4`,
    );
    await expectInSync(s, { schema: s.file("then.sql") });
  });

  it("does not take a database or a trigger for older than its DDL", async () => {
    const [from, late] = [await s.position(), `${s.name}late`];
    await s.sql(`CREATE DATABASE IF NOT EXISTS ${late} CHARSET latin1; USE ${late}; ${TABLE};
      INSERT INTO t VALUES (1, 'é'); ALTER DATABASE ${late} CHARSET utf8mb4; SET binlog_format = STATEMENT;
      INSERT INTO t VALUES (2, ''); CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW SET NEW.v = 'g';
      INSERT INTO t VALUES (3, '')`);
    const { changes, warnings } = await tryRead(s.source.uri, { from });
    expect([changes[0].action, changes[2].after, warnings]).toEqual(["createDatabase", { id: 1, v: "é" }, []]);
    const fired = changes.filter(({ op }) => op === "statement").map((change) => change.json().includes(`${late}.g`));
    expect(fired).toEqual([false, true]);
  });

  it("stops at rows of a table that was altered unlogged", async () => {
    await s.sql(TABLE);
    await syncOnce(s);
    await s.sql("SET sql_log_bin = 0; ALTER TABLE t ADD w INT FIRST; SET sql_log_bin = 1");
    await s.sql("INSERT INTO t VALUES (5, 1, 'a')");
    await expectRefusal(syncOnce(s), 1, /3 columns where the table has 2/);
  });

  it("stops before an incident, each time, until it may copy again", async () => {
    await s.sql(`${TABLE} ENGINE = MyISAM`);
    await syncOnce(s);
    await s.sql("INSERT INTO t VALUES (1, 'a')");
    const before = await s.position();
    // A write that cannot be rolled back, and that is too large for the server to log.
    await s.sql("SET GLOBAL max_binlog_stmt_cache_size = 4096, GLOBAL binlog_stmt_cache_size = 4096");
    const session = await s.source.connect({ database: s.name });
    const failure = await session
      .query("INSERT INTO t VALUES (2, REPEAT('x', 40000)), (3, 'b')")
      .catch((error) => error);
    session.destroy();
    await s.sql("SET GLOBAL max_binlog_stmt_cache_size = DEFAULT, GLOBAL binlog_stmt_cache_size = DEFAULT");
    expect(failure.code).toBe("ER_STMT_CACHE_FULL");
    await s.sql("INSERT INTO t VALUES (4, 'c')");
    try {
      for (let run = 0; run < 2; run++) {
        await expectRefusal(syncOnce(s), 1, /logged an incident.*--resync/);
        expect(bookmarkOf(s).position).toBe(before);
      }
      expect(query(s.sqlite, `SELECT id FROM "${s.name}.t"`)).toEqual([{ id: 1 }]);
      await expectInSync(s, { resync: true });
    } finally {
      // Other tests read the log from its start.
      await s.source.purgeOld();
    }
  });

  it("moves the checkpoint while only other tables change, and across a rotation", async () => {
    await s.sql(`${TABLE}; CREATE TABLE other (id INT)`);
    s.start(["sqlite"], ["--include", `${s.name}.t`]);
    await until(() => bookmarkOf(s), "a checkpoint");
    for (const sql of ["INSERT INTO other VALUES (1)", "FLUSH BINARY LOGS"]) {
      await s.sql(sql);
      await until(async () => bookmarkOf(s).position === (await s.position()), `the checkpoint to pass ${sql}`);
    }
  });

  it("shows raw events, committed or not", async () => {
    await s.sql(TABLE);
    const from = await s.position();
    await s.sql("XA START 'r'; INSERT INTO t VALUES (1, 'a'); XA END 'r'; XA PREPARE 'r'; XA ROLLBACK 'r'");
    const { stdout } = expectSuccess(await run(["log", s.source.uri, "--format", "raw", "--from", from]));
    const [file, start] = from.split(":");
    const events = await s.sql(`SHOW BINLOG EVENTS IN '${file}' FROM ${start}`);
    const lines = stdout.trim().split("\n").map(JSON.parse);
    expect(lines.map(({ position, bytes }) => [position, Buffer.from(bytes, "base64").length])).toEqual(
      events.map(({ Pos, End_log_pos }) => [`${file}:${Pos}`, End_log_pos - Pos]),
    );
  });

  it("stops cleanly when a large transaction has nowhere to wait", async () => {
    await s.sql(TABLE);
    const from = await s.position();
    await s.sql("INSERT INTO t VALUES (1, 'small'); INSERT INTO t VALUES (2, REPEAT('x', 9000000))");
    const { code, stdout, stderr } = await run(["log", s.source.uri, "--from", from], {
      env: { TMPDIR: s.file("none") },
    });
    expectFailure({ code, stderr }, 2, /temporary file in .*none/);
    expect(stdout).toMatch(/^.*small.*\n$/);
    await s.source.purgeOld();
  });

  it.runIf(process.env.TAILRACE_TEST_HUGE_FILE)("goes on past 4 GiB in one file", { timeout: 1_200_000 }, async () => {
    await s.sql(`${TABLE}; CREATE TABLE ballast (v LONGBLOB) ENGINE=BLACKHOLE`);
    const options = { include: `${s.name}.t` };
    await syncOnce(s, options);
    await s.sql("BEGIN; INSERT INTO t VALUES (1, 'before')");
    for (let count = 0; count < 520; count++) await s.sql("INSERT INTO ballast VALUES (REPEAT('x', 8 << 20))");
    await s.sql("INSERT INTO t VALUES (2, 'beyond'); COMMIT; INSERT INTO t VALUES (3, 'next file')");
    await syncOnce(s, options);
    expect(query(s.sqlite, `SELECT id FROM "${s.name}.t"`)).toEqual([{ id: 1 }, { id: 2 }, { id: 3 }]);
    await s.source.purgeOld();
  });

  // Set TAILRACE_TEST_HUGE_ROWS=5000000 for the full size.
  it("passes one huge transaction in bounded memory", { timeout: 1_200_000 }, async () => {
    const count = Number(process.env.TAILRACE_TEST_HUGE_ROWS ?? 300_000);
    await s.sql("CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(100)); CREATE TABLE n (i INT)");
    await s.sql("INSERT INTO n VALUES ?", [range(1000, (i) => [i])]);
    await syncOnce(s, { include: `${s.name}.t` });
    await s.sql(`INSERT INTO t SELECT a.i * 1000 + b.i, REPEAT('x', 100)
      FROM (SELECT n.i + 1000 * m.i i FROM n, n m WHERE n.i + 1000 * m.i < ${count / 1000}) a, n b ORDER BY 1`);
    const peak = "data:text/javascript,process.on('exit',()=>console.error('peak',process.resourceUsage().maxRSS))";
    const args = s.args(["sqlite"], ["--include", `${s.name}.t`, "--once"]);
    const { stderr } = expectSuccess(await run(args, { nodeArgs: ["--max-old-space-size=96", "--import", peak] }));
    expect(query(s.sqlite, `SELECT count(*) n, sum(id) total FROM "${s.name}.t"`)).toEqual([
      { n: count, total: (count * (count - 1)) / 2 },
    ]);
    expect(Number(/peak (\d+)/.exec(stderr)[1]) / 1024).toBeLessThan(400);
  });
});
