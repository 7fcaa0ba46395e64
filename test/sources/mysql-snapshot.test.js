// The snapshot itself, driven step by step, so that no case depends on timing.
import { expect, it, onTestFinished } from "vitest";
import { TableChanged } from "../../dist/change/rows/source.js";
import { Selection } from "../../dist/change/selection.js";
import { connect } from "../../dist/sources/mysql/source.js";
import { defaultMysqlVersion as version } from "../support/programs.js";
import { describeWithServers } from "../support/suites.js";
import { range, useTables } from "../support/tables/scenario.js";
import { COLUMNS, literal } from "../support/tables/values.js";
import { until } from "../support/wait.js";
import { Random } from "../support/workload/random.js";

const hasDictionary = /^[89]/.test(version);
const quoted = (...texts) => texts.map((text) => `'${text}'`);
const WORDS = quoted("", "a", "B", "a\\t", "a b", "é", "Z", "ß", "''", "\\\\", "\\0", "%");

/** A type, and values that sort in some way other than their text does. */
const KEYS = [
  ["BIGINT UNSIGNED", ["0", "9", "10", "18446744073709551614", "18446744073709551615"]],
  ["INT(6) ZEROFILL", ["0", "8", "77"]],
  ["DECIMAL(65, 30)", ["-1", "0", `1.${"0".repeat(29)}1`, `1.${"0".repeat(29)}2`, "9".repeat(35)]],
  ["FLOAT", ["-1e-30", "0", "0.1", "1.2345678", "1.2345679", "3e38"]],
  ["FLOAT(7, 3)", ["0.1", "0.101", "-9.999"]],
  ["DOUBLE", ["0.3e0", "0.1e0 + 0.2e0", "-1.7976931348623157e308", "5e-324", "0"]],
  ["BIT(64)", ["0", "48", "9223372036854775808", "18446744073709551614", "18446744073709551615"]],
  ["YEAR", ["0", "1901", "2000", "2155"]],
  ["DATE", quoted("0000-00-00", "2020-00-00", "2023-02-28", "2023-02-31", "2023-03-01")],
  ["TIME(6)", quoted("-838:59:59", "-00:00:00.000001", "00:00:00", "99:00:00", "100:00:00")],
  ["DATETIME(6)", quoted("0000-00-00", "2023-02-31", "2024-01-01 00:00:00.000001", "2024-01-01")],
  ["TIMESTAMP(3)", quoted("0000-00-00", "1970-01-02", "2024-01-01 00:00:00.001", "2024-01-01")],
  ["ENUM('z', 'a', '3', '1')", ["0", "1", "2", "3", "4"]],
  ["SET('z', 'a')", ["0", "1", "2", "3"]],
  ["BINARY(2)", ["X''", "X'0001'", "X'20'", "X'FF'", "X'27'"]],
  ["VARBINARY(2)", ["X''", "X'00'", "X'0000'", "X'20'", "X'FF'"]],
  ...[
    "utf8mb4_general_ci",
    "utf8mb4_unicode_ci",
    "utf8mb4_bin",
    "utf8_general_ci",
    "latin1_german2_ci",
    "utf16_general_ci",
  ]
    .concat(hasDictionary ? ["utf8mb4_0900_ai_ci", "utf8mb4_0900_bin"] : [])
    .concat(version === "mariadb" ? ["utf8mb4_uca1400_ai_ci", "utf8mb4_nopad_bin"] : [])
    .flatMap((collation) => ["CHAR", "VARCHAR"].map((type) => [`${type}(4) COLLATE ${collation}`, WORDS])),
  ["VARCHAR(4) CHARACTER SET sjis", ["X'5C'", "X'815F'", "X'82A0'", "'a'"]],
  ...(version === "mariadb"
    ? [
        ["UUID", quoted(...["1", "2", "f"].map((a, b) => `${a}2345678-1234-1234-9234-12345678901${3 - b}`))],
        ["INET6", quoted("::", "::ffff:1.2.3.4", "10::", "9::")],
      ]
    : []),
];

const cellsOf = ({ table, after }) => table.columns.map((_, place) => after.cell(place));

async function read(snapshot, table, part = "{}", pageBytes = 1 << 20) {
  const pages = [];
  for await (const page of snapshot.copy(table, part, pageBytes)) pages.push(page);
  return { pages, rows: pages.flatMap(({ changes }) => changes.map(cellsOf)) };
}

describeWithServers(`a snapshot of ${version}`, { mysql: [version] }, () => {
  const s = useTables({ source: { args: ["--binlog-format=ROW"] } });
  const selection = () => new Selection({ include: [s.name], exclude: [], rename: [] }, false, "tables");

  async function open(uri = s.source.uri) {
    const reporter = { info() {}, warn() {}, altered() {} };
    const address = { label: "source", resolve: () => uri };
    const source = await connect(address, { reporter, timeout: 60_000, scratchFolder: s.file("") });
    onTestFinished(() => source.close());
    return source;
  }

  const take = (source, lock) => source.data.snapshot({ selection: selection(), readers: 2, lock });
  const tableOf = (snapshot, name) => snapshot.tables.find(({ ns }) => ns === `${s.name}.${name}`);

  async function session() {
    const connection = await s.source.connect({ database: s.name });
    onTestFinished(() => connection.destroy());
    return connection;
  }

  /** Runs statements over and over, on a session each, until the function that it gives is called. */
  async function keepRunning(...statements) {
    let isOver = false;
    const sessions = await Promise.all(statements.map(session));
    const loops = sessions.map(async (each, at) => {
      while (!isOver) await each.query(statements[at]);
    });
    return () => {
      isOver = true;
      return Promise.all(loops);
    };
  }

  /** The events of the log from one position to another, as the server lists them. */
  async function eventsBetween(from, to) {
    const [[file, start], [, end]] = [from.split(":"), to.split(":")];
    const events = await s.source.query(`SHOW BINLOG EVENTS IN '${file}' FROM ${start}`);
    return events.filter(({ Pos }) => Number(Pos) < Number(end));
  }

  it("goes on after any row with exactly the rest, for every kind of key", async () => {
    await s.sql("SET sql_mode = 'ALLOW_INVALID_DATES'");
    const shapes = ["k, n", "n, k", ...(version === "5.7" ? [] : ["k DESC, n"])];
    for (const [at, [type, values]] of KEYS.entries()) {
      for (const [shape, key] of shapes.entries()) {
        await s.sql(`CREATE TABLE t${at}_${shape} (k ${type} NOT NULL, n INT, PRIMARY KEY (${key}));
          INSERT IGNORE INTO t${at}_${shape} VALUES ${values.map((value) => `(${value}, 1), (${value}, 2)`)}`);
      }
    }
    const snapshot = await take(await open());
    const faults = [];
    for (const table of snapshot.tables) {
      const { pages, rows } = await read(snapshot, table, "{}", 1);
      const [{ count }] = await s.sql(`SELECT COUNT(*) count FROM ${table.ns}`);
      expect(rows, table.sql).toHaveLength(Number(count));
      for (const [at, { rest }] of pages.entries()) {
        const found = (await read(snapshot, table, rest)).rows;
        if (rest !== "{}" && String(found) !== String(rows.slice(at + 1)))
          faults.push(`${table.sql} after ${JSON.stringify(String(rows[at]))}`.replace(/\s+/g, " "));
      }
    }
    expect(faults).toEqual([]);
  });

  it("splits a large table into ranges that hold each row once", async () => {
    const keys = { dense: "INT", sparse: "BIGINT", words: "VARCHAR(40) COLLATE utf8mb4_general_ci" };
    const values = { dense: "n - 9000", sparse: "n * n * n", words: "IF(n % 2, UPPER(HEX(n * 7)), LOWER(HEX(n * 7)))" };
    const digits = `(${range(10, (digit) => `SELECT ${digit} d`).join(" UNION ")})`;
    await s.sql(`CREATE TABLE heap AS SELECT a.d + 10 * b.d + 100 * c.d + 1000 * e.d + 10000 * f.d n
      FROM ${["a", "b", "c", "e", "f"].map((name) => `${digits} ${name}`)} WHERE f.d < 4`);
    for (const [name, type] of Object.entries(keys)) {
      await s.sql(
        `CREATE TABLE ${name} (k ${type} PRIMARY KEY, n INT); INSERT INTO ${name} SELECT ${values[name]}, n FROM heap`,
      );
    }
    const snapshot = await take(await open());
    for (const name of Object.keys(keys)) {
      const table = { ...tableOf(snapshot, name), estimatedRows: 40_000 };
      const parts = await Promise.all((await snapshot.ranges(table, 4)).map((part) => read(snapshot, table, part)));
      expect(
        parts.map(({ rows }) => Math.round(rows.length / 1000)),
        name,
      ).toEqual([10, 10, 10, 10]);
      const numbers = parts.flatMap(({ rows }) => rows.map(([, n]) => n));
      expect([numbers.length, new Set(numbers).size]).toEqual([40_000, 40_000]);
    }
  });

  it("gives each cell the value that the log gives it", async () => {
    const extra = [
      ["zero", "DECIMAL(8, 2) ZEROFILL", "0.5"],
      ["whole", "DECIMAL(8, 0) ZEROFILL", "0"],
      ["minus", "DOUBLE", "-0e0"],
      ["places", "DOUBLE(9, 2)", "0.1"],
      ["few", "FLOAT(7, 3)", "1.1"],
      ["no_year", "YEAR", "0"],
      ["no_time", "TIMESTAMP(1) NULL", "0"],
      ["no_label", "ENUM('é') CHARACTER SET latin1", "'huge'"],
      ["label", "SET('é', 'ü') CHARACTER SET latin1", "3"],
      ["wide_label", "ENUM('é', 'ü') CHARACTER SET utf16", "2"],
      ["wide_text", "CHAR(5) CHARACTER SET utf32", "'😀 '"],
      ["kana", "TEXT CHARACTER SET sjis", "'あ'"],
      ["odd_json", "JSON", "JSON_ARRAY(CHAR(31 USING utf8mb4), 1e0, 1.50, 'é😀', NOW(6))"],
      ...(version === "mariadb"
        ? [
            ["u", "UUID", "UUID()"],
            ["ip", "INET6", "'::1'"],
          ]
        : [["blob_json", "JSON", "JSON_ARRAY(REPEAT(X'ff', 114))"]]),
      ...(version.startsWith("9") ? [["vec", "VECTOR(2)", "STRING_TO_VECTOR('[1, 2]')"]] : []),
      ["twice", "BIGINT AS (id * 2) VIRTUAL", "DEFAULT"],
      ...(version === "5.7" ? [] : [["unseen", "INT INVISIBLE", "5"]]),
    ];
    const all = [...COLUMNS, ...extra].map(([name, type]) => [`\`${name}\``, type]);
    await s.sql(
      `SET sql_mode = '', time_zone = '+09:00'; CREATE TABLE t (id INT PRIMARY KEY, ${all.map((each) => each.join(" "))})`,
    );
    const source = await open();
    const { start, history } = await take(source);
    const random = new Random(1);
    const row = (id) =>
      `(${id}, ${COLUMNS.map((column) => literal(random, column))}, ${extra.map(([, , sql]) => sql)})`;
    await s.sql(`INSERT INTO t (id, ${all.map(([name]) => name)}) VALUES ${range(200, row)}`);
    const snapshot = await take(source);
    const request = { after: start, until: snapshot.start, history, selection: selection(), purpose: "apply" };
    const logged = [];
    const limits = { changes: 1000, bytes: 1 << 20 };
    for await (const { changes } of source.read({ ...request, limits, signal: new AbortController().signal }))
      logged.push(...changes.map(cellsOf));
    expect(logged).toHaveLength(200);
    expect((await read(snapshot, snapshot.tables[0])).rows).toEqual(logged);
  });

  it.each(["global", "table", "none"])("stands where it says, under writes, with --lock %s", async (lock) => {
    const names = lock === "none" ? ["a", "b"] : ["a", "b", "isam"];
    for (const name of names)
      await s.sql(
        `CREATE TABLE ${name} (id INT AUTO_INCREMENT PRIMARY KEY) ENGINE = ${name === "isam" ? "MyISAM" : "InnoDB"}`,
      );
    const [source, first] = [await open(), await s.position()];
    const stop = await keepRunning(...[...names, "a"].map((name) => `INSERT INTO ${name} VALUES ()`));
    const taken = [];
    for (let count = 0; count < 8; count++) {
      const snapshot = await take(source, lock);
      const tables = await Promise.all(snapshot.tables.map((table) => read(snapshot, table)));
      taken.push([snapshot.start, snapshot.end ?? snapshot.start, tables.flatMap(({ rows }) => rows).length]);
      await snapshot.close();
    }
    await stop();
    // Each transaction is one insert. With GTIDs, they are what a bookmark means, and its offset may be later.
    const inserts = (await eventsBetween(first, await s.position())).filter(({ Event_type }) =>
      /Gtid$/.test(Event_type),
    );
    const isBefore = ({ Pos, Info }, { position, gtids, byGtid }) => {
      if (!byGtid) return Number(Pos) < Number(position.split(":")[1]);
      const number = Number(/:(\d+)'/.exec(Info)[1]);
      const runs = gtids.split(":").slice(1);
      return runs.map((run) => run.split("-").map(Number)).some(([low, high = low]) => low <= number && number <= high);
    };
    const before = (bookmark) => inserts.filter((insert) => isBefore(insert, bookmark)).length;
    for (const [start, end, rows] of taken) {
      expect(rows).toBeGreaterThanOrEqual(before(start));
      expect(rows).toBeLessThanOrEqual(before(end));
    }
    expect(taken.at(-1)[2]).toBeGreaterThan(taken[0][2]);
  });

  it.each(["global", "table", "none"])(
    "has the definitions of its position, or none, under DDL, with --lock %s",
    async (lock) => {
      await s.sql("CREATE TABLE t (id INT PRIMARY KEY)");
      const [source, first] = [await open(), await s.position()];
      const alter = (turn) =>
        `ALTER TABLE t ${turn % 2 ? `DROP c${turn - 1}` : `ADD c${turn} INT`}; DO SLEEP(${(turn % 5) / 30})`;
      let isOver = false;
      const altering = s.sql(range(30, alter).join(";")).finally(() => {
        isOver = true;
      });
      const taken = [];
      while (!isOver || taken.length === 0) {
        const snapshot = await take(source, lock).catch((error) => {
          if (error.kind !== "transient") throw error;
        });
        if (snapshot) taken.push([snapshot.start.position, snapshot.tables[0].table.columns[1]?.name]);
        await snapshot?.close();
      }
      await altering;
      for (const [position, column] of taken) {
        const last = (await eventsBetween(first, position)).findLast(({ Info }) => Info.includes("ALTER"));
        expect(column).toBe(/ADD (\w+)/.exec(last?.Info)?.[1]);
      }
    },
  );

  it("refuses a table that DDL has changed since, holds up no DDL, and still reads the others", async () => {
    const changes = {
      swapped: "RENAME TABLE swapped TO x, spare TO swapped",
      renamed: "ALTER TABLE renamed CHANGE a b INT, CHANGE b a INT",
      rebuilt: "OPTIMIZE TABLE rebuilt",
      emptied: "TRUNCATE emptied",
      dropped: "DROP TABLE dropped",
      parted: "ALTER TABLE parted DROP PARTITION p",
    };
    for (const name of [...Object.keys(changes), "spare", "model", "done"]) {
      const parts =
        name === "parted" ? "PARTITION BY LIST (id) (PARTITION p VALUES IN (1), PARTITION q VALUES IN (2))" : "";
      await s.sql(
        `CREATE TABLE ${name} (id INT PRIMARY KEY, a INT, b INT) ${parts}; INSERT INTO ${name} VALUES (1, 2, 3)`,
      );
    }
    const snapshot = await take(await open());
    await read(snapshot, tableOf(snapshot, "done"));
    await s.sql(`SET lock_wait_timeout = 1; ${Object.values(changes).join(";")}; FLUSH LOGS;
      DROP TABLE done; CREATE TABLE other LIKE model; DELETE FROM model`);
    for (const name of Object.keys(changes))
      await expect(read(snapshot, tableOf(snapshot, name)), name).rejects.toBeInstanceOf(TableChanged);
    expect((await read(snapshot, tableOf(snapshot, "model"))).rows).toEqual([[1, 2, 3]]);
  });

  it("gives way to DDL that waits for one of its readers", async () => {
    await s.sql(`CREATE TABLE t (id INT PRIMARY KEY, a LONGTEXT); INSERT INTO t VALUES ${range(40, (id) => `(${id}, REPEAT('x', 1000000))`)};
      CREATE USER plain@localhost; GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO plain@localhost`);
    const snapshot = await take(await open(s.source.uri.replace("root", "plain")));
    const [table] = snapshot.tables;
    await snapshot.copy(table, "{}", 1).next();
    const dropping = (await session()).query("DROP TABLE t");
    await until(async () => (await s.sql("SHOW PROCESSLIST")).some(({ State }) => /metadata lock/.test(State)));
    await expect(read(snapshot, table)).rejects.toMatchObject({ kind: "transient" });
    await snapshot.close();
    await dropping;
  });

  it("lets writes through while a long statement is in the way of its lock", async () => {
    await s.sql("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY); INSERT INTO t VALUES (); DO GET_LOCK('gate', 0)");
    const long = (await session()).query("SELECT GET_LOCK('gate', 600) FROM t");
    await until(async () => (await s.sql("SHOW PROCESSLIST")).some(({ State }) => State === "User lock"));
    const source = await open();
    const snapshot = await take(source);
    await s.sql("SET lock_wait_timeout = 1; INSERT INTO t VALUES (); DO RELEASE_LOCK('gate')");
    await long;
    expect((await read(snapshot, snapshot.tables[0])).rows).toEqual([[1]]);
  });

  it("gives up a lock that it cannot get, and says what is in the way", async () => {
    await s.sql("CREATE TABLE t (id INT PRIMARY KEY); BEGIN; INSERT INTO t VALUES (1)");
    await expect(take(await open(), "table")).rejects.toMatchObject({
      kind: "transient",
      message: expect.stringMatching(/too busy/),
    });
    await (await session()).query("SET lock_wait_timeout = 1; INSERT INTO t VALUES (2)");
  });
});
