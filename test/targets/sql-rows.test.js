// What is particular to MySQL's rows in SQLite and PostgreSQL. The rest is in the conformance suite.
import { createHash } from "node:crypto";
import { expect, it } from "vitest";
import { bucketsOf, matchingValues } from "../../dist/change/rows/collation.js";
import { NeedsCopy } from "../../dist/change/rows/target.js";
import { run } from "../support/cli.js";
import { defaultMysqlVersion } from "../support/programs.js";
import { describeWithServers, itWhenLong } from "../support/suites.js";
import { expectFailure, expectSuccess, query, range, useTables } from "../support/tables/scenario.js";
import { until } from "../support/wait.js";
import { expectFollowedBy } from "./conformance-rows.js";
import { startPostgresProxy } from "./postgres-proxy.js";

const BOTH = ["sqlite", "postgres"];
const hash = (text, digits) => createHash("sha256").update(text).digest("hex").slice(0, digits);
const nines = (count) => "9".repeat(count);

const MARIADB_TYPES = [
  ["UUID", "uuid", "'00000000-0000-0000-0000-000000000000'", "'123e4567-e89b-12d3-a456-426655440000'"],
  ["INET6", "text", "'::'", "'2001:db8::ff00:42:8329'"],
];

/** MySQL's type, PostgreSQL's, and values. */
const TYPES = [
  ["TINYINT", "smallint", -128, 127],
  ["TINYINT UNSIGNED", "smallint", 0, 255],
  ["SMALLINT", "smallint", -32768, 32767],
  ["SMALLINT UNSIGNED", "integer", 0, 65535],
  ["MEDIUMINT UNSIGNED", "integer", 0, 16777215],
  ["INT", "integer", -2147483648, 2147483647],
  ["INT UNSIGNED", "bigint", 0, 4294967295],
  ["BIGINT", "bigint", -(2n ** 63n), 2n ** 63n - 1n, 9007199254740993n],
  ["BIGINT UNSIGNED", "numeric(20,0)", 0, 2n ** 64n - 1n, 2n ** 63n, 2n ** 63n - 1n],
  ["BIT(1)", "bigint", 0, 1],
  ["BIT(63)", "bigint", 0, 2n ** 63n - 1n],
  ["BIT(64)", "numeric(20,0)", 1, 2n ** 64n - 1n],
  ["YEAR", "smallint", 0, 1901, 2155],
  ["DECIMAL(65, 0)", "numeric(65,0)", nines(65), `-${nines(65)}`, 0],
  ["DECIMAL(30, 30)", "numeric(30,30)", `0.${nines(30)}`, `-0.${"0".repeat(29)}1`, 0],
  ["FLOAT", "real", "3.402823466e38", "-1.175494351e-38", "1e-45", "16777217"],
  ["DOUBLE", "double precision", "-1.7976931348623157e308", "5e-324", "0.1e0 + 0.2e0", "-0e0"],
  ["DOUBLE", "double precision", "1e-20", "-0.9999999999999999e0", "0.9999999999999999e0", "0"],
  ["DATE", "date", "'0001-01-01'", "'9999-12-31'", "'1582-10-10'", "'2024-02-29'"],
  ["TIME(6)", "interval", "'-838:59:59'", "'838:59:59'", "'-00:00:00.000001'", "'24:00:00'"],
  ["DATETIME(6)", "timestamp without time zone", "'0001-01-01 00:00:00'", "'9999-12-31 23:59:59.999999'"],
  ["TIMESTAMP(6) NULL", "timestamp with time zone", "'1970-01-01 09:00:01'", "'2038-01-19 12:14:07.999999'"],
  ["CHAR(255)", "text", "''", "' a '", "REPEAT('😀', 255)", "'NULL'"],
  ["VARCHAR(99)", "text", String.raw`'\\N'`, String.raw`'\n\\.\n\r\t{"a",''b''}\\'`, "'007'", "'1e3 '"],
  ["VARCHAR(9) CHARACTER SET latin1", "text", "X'80209C'", "X'81FF'"],
  ["LONGTEXT", "text", "REPEAT('é', 600000)", "CONCAT(_utf8mb4 X'EFBBBF', 'a')"],
  ["ENUM('s', 'm', '1')", "text", "'huge'", 3],
  ["SET('a', 'b')", "text", "''", "'b,a'"],
  ["BINARY(3)", "bytea", "''", "X'5c7800'"],
  ["LONGBLOB", "bytea", "''", "X'00'", "REPEAT(X'ff005c', 400000)"],
  [
    "JSON",
    "jsonb",
    "'null'",
    `'"a"'`,
    `'[18446744073709551615, -1e308, 1.0, {"": {}}]'`,
    String.raw`'{"é\\"": "\\\\u0000"}'`,
  ],
  ...(defaultMysqlVersion === "mariadb" ? MARIADB_TYPES : []),
  ["GEOMETRY", "bytea", "POINT(1, 2)", "ST_GeomFromText('LINESTRING(0 0, 1 1)', 4326)"],
];

describeWithServers("rows in SQL targets", { mysql: [defaultMysqlVersion], postgres: true }, () => {
  const s = useTables({ source: { args: ["--binlog-format=ROW"] }, targets: BOTH });
  const inPostgres = async (sql, values) => (await s.postgres.query(sql, values)).map(Object.values);
  const warningsOf = ({ stderr }) => stderr.match(/In \w+\.[^\n]*/g).map((text) => text.replaceAll(s.name, "db"));

  it("hold every type at its extremes, copied, inserted, updated and matched without a key", async () => {
    const columns = TYPES.map(([type], place) => `c${place} ${type}`);
    const row = (n, id) => `(${id}, ${TYPES.map(([, , ...values]) => (n < 4 ? values[n % values.length] : "NULL"))})`;
    const insert = (table, first) => `INSERT INTO ${table} VALUES ${range(5, (n) => row(n, first + n))}`;
    await expectFollowedBy(
      BOTH,
      s,
      `SET sql_mode = '', time_zone = '+09:00'; CREATE TABLE keyed (id INT PRIMARY KEY, ${columns}, KEY (c23), KEY (c25(9)));
      CREATE TABLE bag (id INT, ${columns}); ${insert("keyed", 0)}; ${insert("keyed", 10)}; ${insert("bag", 0)}; ${insert("bag", 0)}`,
      `${insert("keyed", 20)}; REPLACE INTO keyed VALUES ${range(5, (n) => row(n, 14 - n))};
      ${range(5, (id) => `UPDATE bag SET id = id + 10 WHERE id = ${id} LIMIT 1`).join(";")}`,
    );
    const types = await inPostgres(
      `SELECT format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = '${s.name}.keyed'::regclass AND attnum > 1 ORDER BY attnum`,
    );
    const expected = TYPES.map(([type, held]) => (type === "JSON" && s.source.isMariadb ? "text" : held));
    expect(types.flat()).toEqual(expected);
  });

  it("find rows by a key of any type", async () => {
    const keys = TYPES.filter(([type]) => !/LONG|JSON|GEO/.test(type));
    const make = (
      [type, , ...values],
      n,
    ) => `CREATE TABLE t${n} (k ${type.replace(" NULL", " DEFAULT 0")} PRIMARY KEY, v INT);
      INSERT INTO t${n} VALUES ${values.map((value) => `(${value}, 0)`)}`;
    const change = (_, n) => `UPDATE t${n} SET v = 1; DELETE FROM t${n} LIMIT 1`;
    const settings = "SET sql_mode = '', time_zone = '+09:00'";
    await expectFollowedBy(BOTH, s, [settings, ...keys.map(make)].join(";"), keys.map(change).join(";"));
  });

  it("write what PostgreSQL cannot hold by one rule, count it, and warn once a column", async () => {
    const nul = "CONCAT('a', CHAR(0 USING utf8mb4), 'b')";
    const insert = (
      id,
    ) => `INSERT INTO odd VALUES (${id}, '0000-00-00', '2023-02-30 10:00:00', 0, ${nul}, JSON_ARRAY(${nul})),
      (${id + 1}, '2024-00-10', '2024-02-29 10:00:00', NULL, ${nul}, '[]')`;
    await s.sql(`SET sql_mode = 'ALLOW_INVALID_DATES';
      CREATE TABLE odd (id INT PRIMARY KEY, day DATE, wall DATETIME, instant TIMESTAMP NULL, word TEXT, doc JSON)`);
    for (const id of [1, 3]) {
      await s.sql(insert(id));
      const result = await s.once(BOTH, ["--json"]);
      await s.expectEqual(BOTH);
      const warnings = [
        ...["day", "instant", "wall"].map((name) => `${name}: a zero or impossible date is written as NULL`),
        ...["word", ...(s.source.isMariadb ? [] : ["doc"])].map((name) => `${name}: NUL in text is written as U+FFFD`),
      ];
      expect(warningsOf(result).sort()).toEqual(warnings.map((text) => `In db.odd, column ${text}.`).sort());
      expect(JSON.parse(result.stdout).alteredValues).toBe(warnings.length + 2);
    }
    expect(await inPostgres(`SELECT day, word FROM ${s.name}.odd WHERE id = 3`)).toEqual([[null, "a\ufffdb"]]);
  });

  it("copy a table again if a JSON patch cannot find what PostgreSQL holds differently", async () => {
    await s.sql(String.raw`CREATE TABLE t (id INT PRIMARY KEY, doc JSON);
      INSERT INTO t VALUES (1, '{"a\\u0000": {"b": 1}, "pad": "${"x".repeat(200)}"}')`);
    await s.once(BOTH);
    if (/^[89]/.test(s.source.version))
      await s.sql("SET binlog_row_value_options = PARTIAL_JSON, binlog_row_image = MINIMAL");
    await s.sql(String.raw`UPDATE t SET doc = JSON_SET(doc, '$."a\\u0000".b', 2)`);
    await s.once(BOTH);
    await s.expectEqual(BOTH);
  });

  it("never merge keys that PostgreSQL cannot hold", async () => {
    const long = range(47, (n) => hash(String(n), 64))
      .join("")
      .slice(0, 3000);
    const words = ["a\0", "a\ufffd", `${long}1`, `${long}2`];
    await s.sql(`SET sql_mode = ''; CREATE TABLE days (k DATE PRIMARY KEY, v INT); INSERT INTO days VALUES (0, 0);
      CREATE TABLE words (k VARCHAR(700) COLLATE utf8mb4_bin PRIMARY KEY, v INT); CREATE TABLE blobs (k VARBINARY(3072) PRIMARY KEY, v INT);
      CREATE TABLE ascii (k VARCHAR(3072) CHARACTER SET latin1 PRIMARY KEY, v INT);
      CREATE TABLE indexed (id INT PRIMARY KEY, k VARBINARY(3072), KEY (k))`);
    await s.sql("INSERT INTO words VALUES (?, 0), (?, 1)", words);
    for (const table of ["blobs", "ascii"]) await s.sql(`INSERT INTO ${table} VALUES (?, 0), (?, 1)`, words.slice(2));
    await s.sql("INSERT INTO indexed VALUES (1, ?)", [long]);
    await s.once(BOTH);
    for (const table of ["days", "words", "blobs", "ascii"]) await s.sql(`UPDATE ${table} SET v = 7 WHERE v = 0`);
    const result = await s.once(BOTH, ["--json"]);
    expect(JSON.parse(result.stdout).alteredValues).toBe(4);
    await s.expectEqual(["sqlite"]);
    const cut = (text) => `${text.slice(0, 2567)}~${hash(text, 32)}`;
    const held = (table, key = "k") => inPostgres(`SELECT ${key} FROM ${s.name}.${table} WHERE v > 0 ORDER BY v DESC`);
    expect(await held("days")).toEqual([["-infinity"]]);
    expect(await held("words")).toEqual([[`a\ufffd~${hash(words[0], 32)}`], ["a\ufffd"]]);
    expect(await held("ascii")).toEqual([[cut(words[2])], [cut(words[3])]]);
    expect(await held("blobs", "encode(k, 'escape')")).toEqual(await held("ascii"));

    await s.sql("INSERT INTO days VALUES ('2024-00-10', 0)");
    expectFailure(await s.tryOnce(["postgres"]), 1, /key column k holds 2024-00-10/, /\.days/, /binlog\.\d+:\d+/);
  });

  it("never merge names, and keep them text", async () => {
    const [first, second] = ["a", "b"].map((end) => "n".repeat(63) + end);
    const odd = 'it\'s "$1"; ? `é`';
    const quote = (name) => `\`${name.replaceAll("`", "``")}\``;
    const tables = ["Items", "items", first, second, odd];
    const columns = [first, second, "ctid", odd, "v", "rowid"];
    for (const [place, table] of tables.map(quote).entries()) {
      await s.sql(`CREATE TABLE ${table} (${columns.map((name) => `${quote(name)} INT`)} ${place % 2 ? ", PRIMARY KEY (v)" : ""});
        INSERT INTO ${table} VALUES (${place}, 1, 2, 3, 4, 5), (9, 9, 9, 9, 9, 5)`);
    }
    const warnings = warningsOf(await s.once(BOTH));
    for (const table of tables.map(quote))
      await s.sql(
        `UPDATE ${table} SET ctid = 0; DELETE FROM ${table} WHERE v = 9; ALTER TABLE ${table} ADD last INT DEFAULT 6`,
      );
    await s.once(BOTH);

    const short = (name) => `${name.slice(0, 54)}~${hash(name, 8)}`;
    const doubled = (name) => `"${name.replaceAll('"', '""')}"`;
    const renamed = [short(first), short(second), `ctid~${hash("ctid", 8)}`, ...columns.slice(3), "last"];
    const inSqlite = query(s.sqlite, "SELECT ns, name FROM _tailrace_tables");
    expect(inSqlite.filter(({ ns, name }) => ns !== name).map(({ ns, name }) => name.slice(ns.length))).toEqual(["~2"]);
    for (const [place, table] of tables.entries()) {
      const row = [place, 1, 0, 3, 4, 5, 6];
      const name = `${s.name}.${doubled(table.length > 63 ? short(table) : table)}`;
      expect(await inPostgres(`SELECT ${renamed.map(doubled)} FROM ${name}`)).toEqual([row.map(String)]);
      const stored = inSqlite.find(({ ns }) => ns === `${s.name}.${table}`).name;
      expect(query(s.sqlite, `SELECT * FROM ${doubled(stored)}`).map(Object.values)).toEqual([row]);
    }
    expect(warnings.filter((text) => /cannot give a table this name/.test(text))).toHaveLength(3);
    expect(warnings.filter((text) => /cannot call a column/.test(text))).toHaveLength(3 * tables.length);
  });

  itWhenLong("match text for a cascade as the server does in each collation, or not at all", async () => {
    const letters = String.fromCodePoint(...range(0x530, (code) => code), ...range(0x90, (code) => 0x5c0 + code));
    const words = [
      "",
      "ss",
      "ae",
      "ch",
      "aa",
      "a ",
      "a\t",
      "a\0b",
      "e\u0301",
      "ab",
      "Ab",
      "a\u00adb",
      "äb",
      "12",
      "１",
      "一",
      "⼀",
      "가",
      "😀",
    ];
    await s.sql("CREATE TABLE words (word VARCHAR(9)); INSERT INTO words VALUES ?", [
      [...letters, ...words].map((word) => [word]),
    ]);
    await s.sql("SET group_concat_max_len = 99999");
    const collations =
      await s.sql(`SELECT collation_name AS name, character_set_name AS charset FROM information_schema.collations
      WHERE collation_name REGEXP '^(utf8mb4_(bin|general|unicode|0900|turkish|danish)|latin1_(swedish|general|german2)|ascii)'`);
    for (const { name, charset } of collations) {
      const held = `CONVERT(word USING ${charset}) COLLATE ${name}`;
      const groups = await s.sql(`SELECT GROUP_CONCAT(HEX(word)) AS list FROM words
        WHERE HEX(CONVERT(${held} USING utf8mb4)) = HEX(word) GROUP BY ${held}`);
      const equals = groups.map(({ list }) => list.split(",").map((hex) => Buffer.from(hex, "hex").toString()));
      const column = { type: "varchar", charset, collation: name };
      const matching = (parent, texts) => {
        try {
          const cascade = { table: { columns: [column] }, columns: [0], values: [[parent]] };
          return matchingValues(
            cascade,
            texts.map((text) => [text]),
          ).flat();
        } catch (error) {
          if (!(error instanceof NeedsCopy)) throw error;
        }
      };
      const isSure = (text) => bucketsOf(column, [text]) !== undefined;
      const bucket = (text) => (/^[ -~]*$/.test(text) ? text.trimEnd().toLowerCase() : "");
      const wrong = equals.flatMap((group) =>
        group.filter((parent) => {
          const isMissed = (text) =>
            matching(parent, [text])?.length === 0 || bucketsOf(column, [parent])?.includes(bucket(text)) === false;
          return group.some(isMissed);
        }),
      );
      const firsts = equals.map((group) => group.find(isSure)).filter((text) => text !== undefined);
      // With sure texts alone it never gives up. Two groups are on different sides for at least one bit of their places.
      const merged = [];
      for (let bit = 0; bit < 11; bit++) {
        const [values, others] = [0, 1].map((side) =>
          firsts.filter((_, place) => ((place >> bit) & 1) === side).map((text) => [text]),
        );
        for (const [text] of matchingValues({ table: { columns: [column] }, columns: [0], values }, others)) {
          // MariaDB's GROUP BY splits some equal texts, so its comparison has the last word.
          const sql = `SELECT 1 FROM words WHERE HEX(word) IN (?) AND ${held} = CONVERT(? USING ${charset}) COLLATE ${name}`;
          const parents = values.map(([parent]) => Buffer.from(parent).toString("hex").toUpperCase());
          if ((await s.sql(sql, [parents, text])).length === 0) merged.push(text);
        }
      }
      expect(firsts.length, name).toBeGreaterThan(9);
      expect({ name, wrong, merged }).toEqual({ name, wrong: [], merged: [] });
    }
  });

  it("widen columns in place, and keep what the user has added", async () => {
    await s.sql(`CREATE TABLE t (id INT UNSIGNED PRIMARY KEY, n TINYINT, price DECIMAL(4, 1), old INT, KEY (n), KEY (old));
      INSERT INTO t VALUES (4294967295, -128, 1.5, 1)`);
    await s.once(BOTH);
    query(s.sqlite, `CREATE INDEX mine ON "${s.name}.t" (price)`);
    await s.postgres.query(`CREATE INDEX mine ON ${s.name}.t (price)`);
    await s.sql(`ALTER TABLE t MODIFY id BIGINT UNSIGNED, MODIFY n INT, MODIFY price DECIMAL(9, 1), DROP old;
      INSERT INTO t VALUES (18446744073709551615, 2147483647, 12345678.9); UPDATE t SET n = n - 1`);
    await s.once(BOTH);
    await s.expectEqual(BOTH);
    const indexes = [
      query(s.sqlite, "SELECT name FROM pragma_index_list(?) WHERE origin = 'c'", `${s.name}.t`).map(Object.values),
      await inPostgres("SELECT indexname FROM pg_indexes WHERE schemaname = $1 AND indexdef !~ 'UNIQUE'", [s.name]),
    ];
    for (const names of indexes)
      expect(names.flat().sort()).toEqual([expect.stringMatching(/^_tailrace_index/), "mine"]);
  });

  it("stop at a table of the wrong shape or a missing row, and go on once it is mended", async () => {
    const run = { sqlite: (sql) => query(s.sqlite, sql), postgres: (sql) => s.postgres.query(sql) };
    const names = { sqlite: `"${s.name}.t"`, postgres: `${s.name}.t` };
    await s.sql("CREATE TABLE t (id INT PRIMARY KEY, v INT, w INT); INSERT INTO t VALUES (1, 1, 1), (2, 2, 2)");
    await s.once(BOTH);
    await s.sql("UPDATE t SET v = 5");
    for (const kind of BOTH) {
      const alter = async (...clauses) => {
        for (const clause of clauses) await run[kind](`ALTER TABLE ${names[kind]} ${clause}`);
      };
      await alter("RENAME v TO v2", "RENAME w TO w2", "ADD w TEXT");
      const patterns = [/it has no column "v"/, /column "w" is text, and should be integer/i, /binlog\.\d+:\d+/];
      expectFailure(await s.tryOnce([kind]), 1, ...patterns);
      await alter("DROP w", "RENAME v2 TO v", "RENAME w2 TO w");
      await run[kind](`DELETE FROM ${names[kind]} WHERE id = 2`);
      expectFailure(await s.tryOnce([kind]), 1, /has drifted/, /key: +2/);
      await run[kind](`INSERT INTO ${names[kind]} VALUES (2, 2, 2)`);
    }
    await s.once(BOTH);
    await s.expectEqual(BOTH);
  });

  itWhenLong("end an old session in PostgreSQL that holds locks, and stop its process", async () => {
    await s.sql("CREATE TABLE a (id INT PRIMARY KEY); CREATE TABLE b LIKE a");
    await s.once(["postgres"]);
    await s.sql("BEGIN; INSERT INTO a VALUES (1); INSERT INTO b VALUES (1); COMMIT");
    const blocker = await s.postgres.connect();
    await blocker.query(`BEGIN; LOCK ${s.name}.b`);
    const old = s.start(["postgres"]);
    await until(async () => (await inPostgres("SELECT 1 FROM pg_locks WHERE NOT granted")).length > 0, "the wait");
    old.child.kill("SIGSTOP");
    await blocker.end();
    expect(await inPostgres(`SELECT * FROM ${s.name}.a`)).toEqual([]);
    await s.once(["postgres"], ["--state", s.file("other")]);
    await s.expectEqual(["postgres"]);
    expectFailure(await old.kill("SIGCONT"), 1, /taken over/);
  });

  it("reach PostgreSQL by COPY, and then in statements that do not grow in number", async () => {
    await s.sql(`CREATE TABLE t (id INT PRIMARY KEY, v INT); INSERT INTO t VALUES ${range(900, (id) => `(${id}, 0)`)}`);
    const proxy = await startPostgresProxy(s.postgres);
    const verbs = async () => {
      await s.once([proxy.uri]);
      return [...proxy.takeSent().matchAll(/(COPY|INSERT|UPDATE|DELETE)( INTO| FROM)? "case/g)].map(([, verb]) => verb);
    };
    try {
      expect(new Set(await verbs())).toEqual(new Set(["COPY"]));
      await s.sql(
        `BEGIN; UPDATE t SET v = id; DELETE FROM t WHERE id % 3 = 0; UPDATE t SET id = -id WHERE id % 3 = 1; COMMIT`,
      );
      expect(await verbs()).toEqual(["DELETE", "UPDATE", "COPY"]);
    } finally {
      await proxy.stop();
    }
    await s.expectEqual(["postgres"]);

    await inPostgres(`INSERT INTO ${s.name}.t VALUES (1200, 1)`);
    await s.sql(`INSERT INTO t VALUES ${range(300, (at) => `(${1000 + at}, 0)`)}`);
    expectFailure(await s.tryOnce(["postgres"]), 1, /has drifted/, /key: +1200/);
  });

  it("leave a view of the user's alone, and stop rather than drop it", async () => {
    await s.sql("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)");
    await s.postgres.query(`CREATE SCHEMA ${s.name}; CREATE TABLE ${s.name}.t (other text)`);
    await s.once(["postgres"]);
    await s.postgres.query(`CREATE VIEW ${s.name}.mine AS SELECT * FROM ${s.name}.t`);
    await s.once(["postgres"], ["--resync"]);
    await s.sql("ALTER TABLE t MODIFY id VARCHAR(9)");
    expectFailure(await s.tryOnce(["postgres"], ["--resync"]), 1, /view case\d+\.mine depends on/, /Drop/);
    expect(await inPostgres(`SELECT * FROM ${s.name}.mine`)).toEqual([["1"]]);
    await s.postgres.query(`DROP VIEW ${s.name}.mine`);
    await s.once(["postgres"], ["--resync"]);
    await s.expectEqual(["postgres"]);
  });

  itWhenLong("survive a connection to PostgreSQL that fails in each way", async () => {
    const rows = (first) => range(50, (n) => `(${first + n})`);
    await s.sql(`CREATE TABLE bag (v INT); CREATE TABLE keyed (v INT PRIMARY KEY); INSERT INTO bag VALUES ${rows(0)}`);
    const proxy = await startPostgresProxy(s.postgres);
    try {
      const script = [];
      const once = async (...faults) => {
        script.push(...faults.map(([fault, pattern]) => proxy.script(fault, pattern)));
        await s.once([proxy.uri], ["--timeout", "3s"]);
        await s.expectEqual(["postgres"]);
      };
      await once(["refuse", /\n49\n/], ["write then fail", /CREATE TABLE "case\d+"\."keyed"/]);
      for (const [place, fault] of ["refuse", "write then fail", "never reply", "reply late"].entries()) {
        await s.sql(`BEGIN; INSERT INTO bag VALUES ${rows(0)}; INSERT INTO keyed VALUES ${rows(place * 50)}; COMMIT`);
        await once([fault, /INSERT INTO "case[\s\S]*COMMIT/]);
      }
      expect(script.map(({ fired }) => fired)).toEqual(script.map(() => true));
    } finally {
      await proxy.stop();
    }
  });

  it("need only CREATE on the database, and say what is wrong with an address", async () => {
    await s.sql("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)");
    for (const sql of ["CREATE USER plain", "CREATE DATABASE own"]) await s.postgres.query(sql);
    const address = (user, database) => `postgres://${user}:hunter2@${s.postgres.host}/${database}`;
    const failures = [
      [address("nobody", "own"), /refused to sign the user in/],
      [address("plain", "absent"), /"absent" does not exist/],
      [address("plain", "own"), /has CREATE on the database/],
    ];
    for (const [target, pattern] of failures) {
      const result = await s.tryOnce([target]);
      expectFailure(result, 2, pattern);
      expect(result.stderr).not.toContain("hunter2");
    }
    await s.postgres.query("GRANT CREATE ON DATABASE own TO plain");
    const { stdout } = expectSuccess(await run(s.args([address("plain", "own")], ["--once", "--json"])));
    expect(JSON.parse(stdout).targets[0].copied).toBe(1);
  });
});
