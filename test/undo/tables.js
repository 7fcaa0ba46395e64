// The cases that every version of MySQL and MariaDB passes.
import { expect, it } from "vitest";
import { run } from "../support/cli.js";
import { expectFailure, expectSuccess } from "../support/scenario.js";
import { COLUMNS, literal } from "../support/tables/values.js";
import { Random } from "../support/workload/random.js";
import { contents, during, expectRows, runInClient, undo, WAYS } from "./support.js";

const SEED = Number(process.env.TAILRACE_TEST_SEED ?? 1);
const CASCADE = "ON DELETE CASCADE ON UPDATE CASCADE";
const MORE = [
  ["wide_text", "CHAR(9) CHARACTER SET utf16", (r) => r.pick(["'a'", "'😀 '", "''"])],
  ["japanese", "VARCHAR(9) CHARACTER SET cp932", (r) => r.pick(["_cp932 X'8790'", "_cp932 X'81E0'", "'a'"])],
  ["blank", "ENUM('', '2', '1')", (r) => r.below(4)],
  ["flags", "BIT(64)", (r) => r.pick(["0", "18446744073709551615"])],
  ["rounded", "FLOAT(7, 3)", (r) => r.pick(["1.234", "-0.1"])],
  ["zero", "DOUBLE", (r) => r.pick(["0e0", "-0e0", "5e-324"])],
  ["odd_day", "DATETIME", (r) => r.pick(["'2020-02-31 01:02:03'", "'0000-00-00'", "'2020-00-10'"])],
  [
    "typed",
    "JSON",
    (r) =>
      `JSON_OBJECT('a b', JSON_ARRAY(${r.pick(["1.50", "0.1e0 + 0.2e0", "2e0", "DATE'2020-01-02'", "5000000000"])}))`,
  ],
];
const ALL = [...COLUMNS, ...MORE];
const definitions = ALL.map(([name, type]) => `\`${name}\` ${type}`).join(", ");
const names = ALL.map(([name]) => `\`${name}\``).join(", ");

const SCHEMA = `
  CREATE TABLE kinds (id INT PRIMARY KEY AUTO_INCREMENT, ${definitions},
    twice BIGINT AS (medium * 2) STORED, thrice BIGINT AS (medium * 3) VIRTUAL,
    touched TIMESTAMP(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6) ON UPDATE CURRENT_TIMESTAMP(6));
  CREATE TABLE heap (n INT, ${definitions});
  CREATE TABLE notes (topic INT, body VARCHAR(9), seen DATETIME DEFAULT '2001-01-01' ON UPDATE CURRENT_TIMESTAMP, KEY (body));
  CREATE TABLE \`it's a \`\`tag\` (name VARCHAR(9) PRIMARY KEY, place INT UNIQUE);
  CREATE TABLE parents (id INT PRIMARY KEY, v INT);
  CREATE TABLE children (id INT PRIMARY KEY, parent INT, FOREIGN KEY (parent) REFERENCES parents (id) $ACTION);
  CREATE TABLE pets (id INT PRIMARY KEY, owner INT, FOREIGN KEY (owner) REFERENCES parents (id) $NULLING);
  CREATE TABLE tree (id INT PRIMARY KEY, up INT, FOREIGN KEY (up) REFERENCES tree (id) $PRUNING);
  SET time_zone = '+09:00', sql_mode = 'NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES'`;

function randomWrite(r) {
  const id = () => r.below(6);
  const row = () => ALL.map((column) => literal(r, column));
  const sets = () => r.list(1, 4, () => r.pick(ALL)).map((column) => `\`${column[0]}\` = ${literal(r, column)}`);
  const word = () => r.pick(["'a'", "'A'", "'a '", "'b'", "'é'"]);
  const tags = "`it's a ``tag`";
  return r.pick([
    () => `INSERT INTO kinds (id, ${names}) VALUES (${id()}, ${row()})`,
    () => `REPLACE INTO kinds (id, ${names}) VALUES (${id()}, ${row()})`,
    () => `UPDATE kinds SET ${sets()} WHERE id >= ${id()}`,
    () => `UPDATE kinds SET id = ${id()} WHERE id = ${id()}`,
    () => `DELETE FROM kinds WHERE id = ${id()}`,
    () => `INSERT INTO heap SELECT ${id()}, ${row()} FROM (SELECT 1 UNION SELECT 2) twice`,
    () => `UPDATE heap SET ${sets()} WHERE n >= ${id()} LIMIT 3`,
    () => `DELETE FROM heap WHERE n >= ${id()} LIMIT 1`,
    () => `INSERT INTO notes (topic, body) VALUES ${r.list(1, 4, () => `(${r.below(2)}, ${word()})`)}`,
    () => `UPDATE notes SET body = ${word()}${r.pick(["", ", seen = seen"])} WHERE topic = ${r.below(2)} LIMIT 2`,
    () => `DELETE FROM notes WHERE body = ${word()} LIMIT 1`,
    () => `REPLACE INTO ${tags} VALUES (${word()}, ${id()})`,
    () => `UPDATE ${tags} SET name = UPPER(name), place = place + 1 ORDER BY place DESC`,
    () => `INSERT IGNORE INTO parents VALUES (${id()}, 0), (${id()}, 0)`,
    () =>
      `INSERT IGNORE INTO ${r.pick(["children", "pets"])} VALUES ${r.list(3, 3, () => `(${r.below(30)}, ${id()})`)}`,
    () => `UPDATE ${r.pick(["parents SET id", "children SET parent"])} = ${id()} WHERE id = ${id()}`,
    () => `INSERT IGNORE INTO tree VALUES ${r.list(3, 3, () => `(${id()}, ${r.pick([id(), id(), "NULL"])})`)}`,
    () => `DELETE FROM ${r.pick(["parents", "children", "tree"])} WHERE id = ${id()}`,
  ])();
}

/** A taken key, or a parent that is missing or in use. */
const EXPECTED = new Set([1062, 1451, 1452, 1761]);

async function write(s, random, transactions) {
  for (let left = transactions; left > 0; left--) {
    await s.sql("BEGIN");
    for (const sql of random.list(1, 4, () => randomWrite(random)))
      await s.sql(sql).catch((error) => expect(EXPECTED, error.message).toContain(error.errno));
    await s.sql(random.chance(0.1) ? "ROLLBACK" : "COMMIT");
  }
}

export function tableCases(s, { rounds, logsCascades = false }) {
  it("restores the tables exactly after a random range", async () => {
    const actions = {
      $ACTION: CASCADE,
      $NULLING: "ON DELETE SET NULL ON UPDATE SET NULL",
      $PRUNING: "ON DELETE CASCADE",
    };
    await s.sql(SCHEMA.replace(/\$[A-Z]+/g, (name) => (logsCascades ? actions[name] : "")));
    const random = new Random(SEED);
    for (let round = 0; round < rounds; round++) {
      await write(s, random, 25);
      const [from, before] = [await s.position(), await contents(s)];
      await write(s, random, random.between(20, 60));
      expect(await contents(s)).not.toEqual(before);
      const report = await Object.values(WAYS)[round % 2](s, ["--from", from]);
      expect(report).not.toMatch(/conflict|error/i);
      expect(await contents(s), `seed ${SEED}, round ${round}`).toEqual(before);
    }
  }, 240_000);

  it.each(Object.keys(WAYS))("spares later edits and reports conflicts, by %s", async (way) => {
    await s.sql(`CREATE TABLE books (id INT PRIMARY KEY, title VARCHAR(9), price INT, code INT UNIQUE,
        edited DATETIME(6) DEFAULT '2001-01-01' ON UPDATE CURRENT_TIMESTAMP(6));
      INSERT INTO books (id, title, price, code) VALUES (1, 'a', 1, 1), (2, 'b', 1, 2), (3, 'c', 1, 3), (4, 'd', 1, 4), (5, 'e', 1, 5)`);
    const range = await during(
      s,
      `UPDATE books SET price = 2 WHERE id < 4; UPDATE books SET price = 3 WHERE id < 4; DELETE FROM books WHERE id = 4;
       UPDATE books SET code = 50 WHERE id = 5; INSERT INTO books (id, title) VALUES (6, 'f')`,
    );
    await s.sql(`UPDATE books SET title = 'later', edited = '2030-01-01' WHERE id = 1; UPDATE books SET price = 2 WHERE id = 2;
      INSERT INTO books (id, title, code) VALUES (4, 'other', 5); UPDATE books SET title = 'F' WHERE id = 6`);
    const before = await contents(s);
    expect(await WAYS[way](s, [...range, "--on-conflict", "stop"])).toMatch(/id=2/);
    expect(await contents(s)).toEqual(before);

    const report = await WAYS[way](s, range);
    expect(report.match(/id=\d/g)).toEqual(["id=6", "id=5", "id=4", "id=2", "id=2"]);
    await expectRows(s, "SELECT id, title, price, code FROM books ORDER BY id", [
      [1, "later", 1, 1],
      [2, "b", 2, 2],
      [3, "c", 1, 3],
      [4, "other", null, 5],
      [5, "e", 1, 50],
      [6, "F", null, null],
    ]);
    await expectRows(s, "SELECT CAST(YEAR(edited) AS CHAR) FROM books WHERE id IN (1, 3) ORDER BY id", [
      ["2030"],
      ["2001"],
    ]);
  });

  it("spares an inserted row that has been edited in a column added since", async () => {
    await s.sql("CREATE TABLE t (id INT PRIMARY KEY)");
    const range = await during(s, "INSERT INTO t VALUES (1), (2), (3), (4)");
    await s.sql(`ALTER TABLE t ADD note TEXT, ADD tag CHAR(3) CHARSET latin1 NOT NULL DEFAULT 'né', ADD share FLOAT DEFAULT 0.1,
        ADD n INT NOT NULL, ADD size ENUM('s', 'm') NOT NULL, ADD flags BIT(3) DEFAULT 5, ADD raw BINARY(3) DEFAULT 'a',
        ADD price DECIMAL(5, 2) DEFAULT 1.5, ADD day DATE DEFAULT '2020-01-02',
        ADD made DATETIME DEFAULT CURRENT_TIMESTAMP, ADD twice INT AS (id * 2);
      UPDATE t SET note = 'later' WHERE id = 1; UPDATE t SET tag = 'NÉ' WHERE id = 2; UPDATE t SET share = NULL WHERE id = 3`);
    expectFailure(await undo(s, [...range, "--apply"]), 1, /3 conflicts/, /gained the column made/);
    await expectRows(s, "SELECT id FROM t ORDER BY id", [[1], [2], [3]]);
  });

  it("undoes one transaction, by each name that log gives it", async () => {
    await s.sql("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1), (2), (3), (4)");
    const from = await s.position();
    await s.sql("DELETE FROM t WHERE id = 1; BEGIN; DELETE FROM t WHERE id = 2; INSERT INTO t VALUES (9); COMMIT");
    await s.sql("DELETE FROM t WHERE id = 4");
    const log = (...flags) => run(["log", s.source.uri, "--from", from, "--op", "insert", ...flags]);
    const { position, transaction } = JSON.parse((await log("--json")).stdout);
    const short = /txn (\S+)/.exec((await log()).stdout)[1];
    const { stdout: script } = expectSuccess(await undo(s, ["--transaction", position]));
    for (const name of [transaction, short]) expect((await undo(s, ["--transaction", name])).stdout).toBe(script);
    const fromFiles = expectSuccess(await undo(s, ["--transaction", position], s.source.binlogs()));
    expect(fromFiles.stdout).toBe(script);
    await expectRows(s, "SELECT id FROM t", [[3], [9]]);
    expectSuccess(await runInClient(s, script));
    await expectRows(s, "SELECT id FROM t", [[2], [3]]);
  });

  it("never sets off a cascade, and refuses one that the log lacks", async () => {
    await s.sql(`CREATE TABLE parents (id INT PRIMARY KEY);
      CREATE TABLE children (id INT PRIMARY KEY, parent INT, FOREIGN KEY (parent) REFERENCES parents (id) ${CASCADE})`);
    const inserts = await during(s, "INSERT INTO parents VALUES (1), (2); INSERT INTO children VALUES (20, 2)");
    await s.sql("INSERT INTO children VALUES (10, 1)");
    expectFailure(await undo(s, [...inserts, "--apply"]), 1, /id=1.*would cascade to rows of \w+\.children/);
    await expectRows(s, "SELECT p.id a, c.id b FROM parents p LEFT JOIN children c ON parent = p.id", [[1, 10]]);

    const move = await during(s, "UPDATE parents SET id = 7");
    await s.sql("INSERT INTO children VALUES (11, 7)");
    const before = await contents(s);
    const reason = logsCascades ? /without their parent/ : /cascades updates of \w+\.parents to \w+\.children/;
    expectFailure(await undo(s, [...move, "--apply"]), 1, reason);
    if (logsCascades) expect((await runInClient(s, (await undo(s, move)).stdout)).stderr).toMatch(/rolled back/);
    expect(await contents(s)).toEqual(before);
    if (logsCascades) return;

    const removal = await during(s, "DELETE FROM parents");
    for (const other of ["parents", "children"])
      expectFailure(await undo(s, [...removal, "--exclude", `*.${other}`]), 1, /cascades deletes of/, /--into/);
    expectSuccess(await undo(s, [...removal, "--into", "saved", "--apply"]));
    await expectRows(s, "SELECT id, _tailrace_op FROM saved", [[7, "delete"]]);
  });

  it("refuses DDL, statements and partial images, and still recovers the logged rows", async () => {
    await s.sql(
      "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9)); INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd')",
    );
    const range = await during(
      s,
      `DELETE FROM t WHERE id = 1; SET binlog_row_image = MINIMAL; DELETE FROM t WHERE id = 2; SET binlog_row_image = FULL;
       SET binlog_format = STATEMENT; DELETE FROM t WHERE id = 3; SET binlog_format = ROW;
       ALTER TABLE t ADD w INT DEFAULT 5; UPDATE t SET v = 'x'; DROP TABLE t`,
    );
    const reasons = [
      /partial row image .* without v/,
      /as a statement.*id = 3/,
      /DDL .*ALTER TABLE/,
      /DDL .*DROP TABLE/,
    ];
    const refused = await undo(s, range);
    expectFailure(refused, 1, ...reasons);
    expect(refused.stdout).toBe("");
    const { stdout, stderr } = expectSuccess(await undo(s, [...range, "--into", "*_saved"]));
    for (const reason of reasons) expect(stderr).toMatch(reason);
    expectSuccess(await runInClient(s, stdout));
    await expectRows(s, "SELECT id, v, w, _tailrace_op, _tailrace_missing FROM t_saved ORDER BY _tailrace_step", [
      [1, "a", null, "delete", null],
      [2, null, null, "delete", "v"],
      [4, "d", 5, "update", null],
    ]);
    expectFailure(await undo(s, [...range, "--into", "t_saved", "--apply"]), 2, /name of a new table/);
  });

  it("warns of the triggers that would fire, and filters by operation and key", async () => {
    await s.sql(`CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1), (2);
      CREATE TRIGGER arriving BEFORE INSERT ON t FOR EACH ROW SET @a = 1;
      CREATE TRIGGER leaving BEFORE DELETE ON t FOR EACH ROW SET @a = 2`);
    const range = await during(s, "DELETE FROM t; INSERT INTO t VALUES (3)");
    const flags = [...range, "--op", "delete", "--key", "2", "--key", "3", "--json"];
    const { stdout, stderr } = expectSuccess(await undo(s, [...flags, "--apply"]));
    expect(stderr.match(/trigger \S+/g)).toEqual([`trigger ${s.name}.arriving`]);
    expect(JSON.parse(stdout)).toMatchObject({ applied: true, changes: 1, conflicts: 0 });
    await expectRows(s, "SELECT id FROM t", [[2], [3]]);
    expect(JSON.parse((await undo(s, flags)).stdout)).toMatchObject({ applied: false, script: /INSERT/ });
  });
}

export function slowTableCases(s, version) {
  it("recovers every type to a side table", async () => {
    const random = new Random(SEED);
    await s.sql(`SET sql_mode = 'ALLOW_INVALID_DATES'; CREATE TABLE t (${definitions})`);
    await s.sql(
      `INSERT INTO t VALUES ${random.list(40, 40, () => `(${ALL.map((column) => literal(random, column))})`)}`,
    );
    const before = await contents(s);
    expectSuccess(await undo(s, [...(await during(s, "DELETE FROM t")), "--into", "saved", "--apply"]));
    await s.sql(`INSERT INTO t SELECT ${names} FROM saved; DROP TABLE saved`);
    expect(await contents(s)).toEqual(before);
  });

  it("keeps the types of the scalars in JSON, and reverses a partial update of it", async () => {
    const values = ["1.50", "CAST(5 AS DECIMAL)", "2e0", "5000000000", "CAST(7 AS UNSIGNED)", "NOW(6)", "CURDATE()"];
    if (!s.source.isMariadb) values.push("CURTIME()", "CAST(X'00FF' AS BINARY)");
    await s.sql(`CREATE TABLE t (id INT PRIMARY KEY, doc JSON);
      INSERT INTO t VALUES (1, JSON_OBJECT('k"', JSON_ARRAY(${values}), 'n', 1)), (2, '{"n": 1, "pad": "${"x".repeat(99)}"}')`);
    const types = values.map((_, at) => `JSON_TYPE(JSON_EXTRACT(JSON_EXTRACT(doc, '$.*[${at}]'), '$[0]')) t${at}`);
    const read = async () => [await contents(s), await s.sql(`SELECT ${types} FROM t`)];
    const before = await read();
    if (/^[89]/.test(s.source.version)) await s.sql("SET binlog_row_value_options = PARTIAL_JSON");
    const range = await during(s, "UPDATE t SET doc = JSON_SET(doc, '$.n', 2); DELETE FROM t WHERE id = 1");
    expectSuccess(await undo(s, [...range, "--apply"]));
    expect(await read()).toEqual(before);
  });

  it.each(Object.keys(WAYS))("restores values whose hex is over a packet, by %s", async (way) => {
    await s.sql(`CREATE TABLE t (id INT PRIMARY KEY, b LONGBLOB, c LONGTEXT, j JSON);
      INSERT INTO t VALUES (1, REPEAT(X'00FF27', 900000), REPEAT('é''', 200000), JSON_ARRAY(REPEAT('x', 300000), 1.50))`);
    const read = () => s.sql("SELECT SHA2(b, 256) b, SHA2(c, 256) c, SHA2(CAST(j AS CHAR), 256) j FROM t");
    const before = await read();
    await WAYS[way](s, await during(s, "UPDATE t SET b = REVERSE(b), c = UPPER(c); DELETE FROM t"));
    expect(await read()).toEqual(before);
  });

  it.skipIf(version === "5.7")(
    "takes the names from the log's own metadata, and what is generated from the server",
    async () => {
      await s.sql(`SET sql_log_bin = 0; CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9), doc JSON, twice INT AS (id * 2) STORED);
      SET sql_log_bin = 1; INSERT INTO t (id, v, doc) VALUES (1, 'é', '[1]'); SET GLOBAL binlog_row_metadata = FULL`);
      const before = await contents(s);
      const range = await during(s, "UPDATE t SET id = 2; DELETE FROM t");
      await s.sql("SET GLOBAL binlog_row_metadata = DEFAULT");
      const unnamed = await during(s, "INSERT INTO t (id) VALUES (3); DELETE FROM t");
      await s.sql("CREATE INDEX by_v ON t (v)");
      expectFailure(await undo(s, unnamed), 1, /columns of \w+\.t are not known/, /--schema/);
      expectSuccess(await undo(s, [...range, "--apply"]));
      expect(await contents(s)).toEqual(before);
    },
  );

  it("removes a row that points to itself, unless another points to it too", async () => {
    await s.sql(`CREATE TABLE tree (id INT PRIMARY KEY, up INT, FOREIGN KEY (up) REFERENCES tree (id));
      INSERT INTO tree VALUES (5, NULL)`);
    const range = await during(
      s,
      "INSERT INTO tree VALUES (1, 1), (2, 2); UPDATE tree SET id = 6, up = 2 WHERE id = 5",
    );
    await s.sql("INSERT INTO tree VALUES (3, 1)");
    expectFailure(await undo(s, [...range, "--apply"]), 1, /id=1.*tree point to it/, /1 conflict/);
    await expectRows(s, "SELECT * FROM tree ORDER BY id", [
      [1, 1],
      [3, 1],
      [5, null],
    ]);
  });

  it("restores an orphan that was deleted with the checks off, and an XA transaction", async () => {
    await s.sql(`CREATE TABLE parents (id INT PRIMARY KEY); SET foreign_key_checks = 0;
      CREATE TABLE children (id INT PRIMARY KEY, parent INT, FOREIGN KEY (parent) REFERENCES parents (id) ${CASCADE});
      INSERT INTO parents VALUES (1); INSERT INTO children VALUES (1, 1), (2, 2)`);
    const before = await contents(s);
    await s.sql("XA START 'x'; DELETE FROM children WHERE id = 2; DELETE FROM parents; XA END 'x'; XA PREPARE 'x'");
    const [, commit] = await during(s, "XA COMMIT 'x'");
    expectSuccess(await undo(s, ["--transaction", commit, "--apply"]));
    expect(await contents(s)).toEqual(before);
  });

  it("undoes from an archive what the server has purged, and refuses a range that begins before it", async () => {
    await s.sql("CREATE TABLE t (id INT PRIMARY KEY, v TEXT); INSERT INTO t VALUES (1, 'é')");
    const [before, early] = [await contents(s), await s.position()];
    await s.sql("FLUSH BINARY LOGS");
    const range = await during(s, "DELETE FROM t");
    expectSuccess(await run(["archive", s.source.uri, s.file("archive"), "--from", range[1], "--once"]));
    const flags = ["--target", s.source.uri, "--apply"];
    await s.source.purgeOld();
    expectFailure(await undo(s, range), 3, /archive/);
    expectFailure(await undo(s, ["--from", early, ...flags], [s.file("archive")]), 3);
    expectSuccess(await undo(s, ["--transaction", range[1], ...flags], [s.file("archive")]));
    expect(await contents(s)).toEqual(before);
  });

  it("undoes from files on a target, past a later index, but not past a narrower column", async () => {
    await s.sql(
      "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9)); INSERT INTO t VALUES (1, 'long text'), (2, 'long text')",
    );
    await s.sql("FLUSH BINARY LOGS");
    const ranges = [await during(s, "DELETE FROM t WHERE id = 1"), await during(s, "DELETE FROM t")];
    await s.sql("CREATE INDEX by_v ON t (v)");
    expectSuccess(await undo(s, [...ranges[0], "--apply", "--target", s.source.uri], s.source.binlogs()));
    await expectRows(s, "SELECT * FROM t", [[1, "long text"]]);
    await s.sql("DELETE FROM t; ALTER TABLE t MODIFY v VARCHAR(2)");
    expectFailure(await undo(s, [...ranges[1], "--apply"]), 1, /was varchar\(9\).*is now varchar\(2\)/);
  });
}
