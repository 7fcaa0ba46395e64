// `tailrace log` and `readChanges` on binlogs, live and in files.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { beforeEach, expect, it } from "vitest";
import { readChanges } from "../../dist/index.js";
import { run, start } from "../support/cli.js";
import { compareRowsJsonl } from "../support/oracle/rows.js";
import { defaultMysqlVersion } from "../support/programs.js";
import { describeWithServers } from "../support/suites.js";
import { expectFailure, expectSuccess, useTables } from "../support/tables/scenario.js";
import { COLUMNS, literal } from "../support/tables/values.js";
import { Random } from "../support/workload/random.js";

const IN_TERMINAL = ["--import", "data:text/javascript,Object.assign(process.stdout,{isTTY:true,hasColors:()=>false})"];
const linesOf = (text) => text.split("\n").filter(Boolean);

async function changesOf(options) {
  const changes = [];
  for await (const change of readChanges(options)) changes.push(change);
  return changes;
}

describeWithServers("log on binlogs", { mysql: [defaultMysqlVersion] }, () => {
  const s = useTables({
    source: { gtids: true, args: ["--binlog-format=ROW", "--log-bin-trust-function-creators=1"] },
  });
  let from;

  /** Closes the log's file, and gives its path. */
  async function rotate() {
    await s.sql("FLUSH LOGS");
    return s.source.binlogs().at(-2);
  }

  const log = async (...args) => expectSuccess(await run(["log", ...args]));
  const parsed = async (...args) => linesOf((await log(...args, "--json")).stdout).map(JSON.parse);
  const live = () => [s.source.uri, "--from", from];

  beforeEach(async () => {
    await rotate();
    from = await s.position();
  });

  it("gives every cell of every type, the same from a server, a file and the library", async () => {
    const random = new Random(5);
    await s.sql(`CREATE TABLE t (id BIGINT PRIMARY KEY, ${COLUMNS.map(([name, type]) => `\`${name}\` ${type}`)})
      CHARSET utf8mb4; SET time_zone = '+09:00', sql_mode = ''`);
    const ids = [0, 9, 10, 2 ** 31 - 1, 2 ** 31, 2 ** 32, -1, ...random.list(60, 60, () => random.between(11, 1e9))];
    await s.sql(`INSERT INTO t VALUES ${ids.map((id) => `(${id}, ${COLUMNS.map((each) => literal(random, each))})`)};
      UPDATE t SET words = CONCAT(words, 'é'), big_u = ~0 WHERE id % 3 = 0; DELETE FROM t WHERE id % 7 = 3`);
    const file = await rotate();
    const { stdout, stderr } = await log(file, "--format", "json");
    expect(stderr).toBe("");
    writeFileSync(s.jsonl, stdout);
    expect(await compareRowsJsonl(s.source, s.jsonl, { databases: [s.name] })).toEqual([]);
    expect((await log(...live(), "--json")).stdout).toBe(stdout);
    expect((await changesOf({ source: file })).map((change) => change.json())).toEqual(linesOf(stdout));
  });

  it("loses no digit in any form", async () => {
    await s.sql(`CREATE TABLE t (id BIGINT PRIMARY KEY, u BIGINT UNSIGNED, d DECIMAL(30,10), f DOUBLE, b BLOB);
      INSERT INTO t VALUES (9007199254740993, ~0, 12345678901234567890.0123456789, 0.1e0 + 0.2e0, X'00ff')`);
    const args = [...live(), "--op", "insert"];
    expect((await log(...args, "--json")).stdout).toContain(
      '"key":{"id":9007199254740993},"after":{"id":9007199254740993,"u":18446744073709551615,' +
        '"d":"12345678901234567890.0123456789","f":0.30000000000000004,"b":{"$binary":{"base64":"AP8=","subType":"00"}}}}',
    );
    expect((await log(...args)).stdout).toContain(
      'id=9007199254740993, u=18446744073709551615, d="12345678901234567890.0123456789", f=0.30000000000000004, b=0x00ff',
    );
    const rows = (await changesOf({ source: s.source.uri, from, op: "insert" })).map(({ after }) => after);
    const [id, u, d] = [9007199254740993n, 2n ** 64n - 1n, "12345678901234567890.0123456789"];
    expect(rows).toEqual([{ id, u, d, f: 0.1 + 0.2, b: Buffer.of(0, 255) }]);
  });

  it("leaves out a column that the log does, and tells it from NULL", async () => {
    await s.sql(`CREATE TABLE posts (id INT PRIMARY KEY, likes INT, body TEXT); INSERT INTO posts VALUES (1, NULL, 'x');
      SET binlog_row_image = NOBLOB; UPDATE posts SET likes = 2`);
    const [{ before, after }] = await parsed(...live(), "--op", "update");
    expect(before).toEqual({ id: 1, likes: null });
    expect(after).toEqual({ id: 1, likes: 2 });
  });

  it("shows a statement's context, and the programs whose writes the log lacks", async () => {
    await s.sql(`CREATE TABLE t (id INT PRIMARY KEY AUTO_INCREMENT, v TEXT); CREATE TABLE audit (n INT);
      CREATE FUNCTION f(n INT) RETURNS INT DETERMINISTIC BEGIN INSERT INTO audit VALUES (n); RETURN n; END;
      CREATE TRIGGER watch AFTER INSERT ON t FOR EACH ROW INSERT INTO audit VALUES (0)`);
    const definitions = await rotate();
    from = await s.position();
    await s.sql(`SET binlog_format = STATEMENT, time_zone = '+09:00', timestamp = 1700000000.25, @n = 7;
      INSERT INTO t (v) VALUES (CONCAT(NOW(6), f(@n))); SET timestamp = DEFAULT`);
    const file = await rotate();
    const expected = {
      context: {
        database: s.name,
        time_zone: "+09:00",
        timestamp: "1700000000.250000",
        insert_id: "1",
        variables: { n: "7" },
      },
      functions: [`${s.name}.f`],
      triggers: [`${s.name}.watch`],
    };
    // From a server the programs are known although they were made before reading begins.
    for (const source of [live(), [definitions, file]])
      expect(await parsed(...source, "--op", "statement", "--include", `${s.name}.audit`)).toMatchObject([expected]);
    expect((await log(...live())).stdout).toMatch(
      /calls the function \w+\.f and fires the trigger \w+\.watch, whose writes the log does not hold .*time_zone=\+09:00.* @n=7/,
    );
    expect(await changesOf({ source: [definitions, file], op: "statement" })).toMatchObject([expected]);
  });

  it("filters by table, operation, key and position", async () => {
    await s.sql(`CREATE TABLE a (x INT, y VARCHAR(9), v INT, PRIMARY KEY (x, y)) CHARSET utf8mb4;
      CREATE TABLE b (id INT PRIMARY KEY);
      INSERT INTO a VALUES (1, 'p q', 0), (2, 'r', 0); INSERT INTO b VALUES (1)`);
    const middle = await s.position();
    await s.sql("UPDATE a SET v = 1; UPDATE b SET id = 5; DELETE FROM a WHERE x = 2");
    const file = await rotate();
    const seen = async (...args) => (await parsed(file, ...args)).map(({ op, ns }) => `${op} ${ns.at(-1)}`).join();
    expect(await seen("--exclude", "*.a")).toBe("ddl b,insert b,update b");
    expect(await seen("--include", "*.a", "--op", "update,delete")).toBe("update a,update a,delete a");
    expect(await seen("--key", '{"x": 1, "y": "p q"}', "--key", "5")).toBe("insert a,update a,update b");
    expect(await seen("--key", "2,r")).toBe("insert a,update a,delete a");
    expect(await seen("--until", middle, "--op", "insert,update")).toBe("insert a,insert a,insert b");
    expect(await seen("--from", middle)).toBe("update a,update a,update b,delete a");
    expectFailure(await run(["log", file, "--include", "nothing.*"]), 2, /selects nothing/);
    expectFailure(await run(["log", file, "--follow"]), 2, /files end/);
  });

  it("prints the log's own events with --format raw", async () => {
    await s.sql("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)");
    const file = await rotate();
    const events = linesOf((await log(file, "--format", "raw")).stdout).map(JSON.parse);
    const name = from.split(":")[0];
    const listed = await s.sql(`SHOW BINLOG EVENTS IN '${name}'`);
    expect(events.map(({ position, bytes }) => [position, Buffer.from(bytes, "base64").length])).toEqual(
      listed.map((row) => [`${name}:${row.Pos}`, row.End_log_pos - row.Pos]),
    );
  });

  it("names columns by --schema, from a server or a dump as it is saved anywhere", async () => {
    await s.sql(`CREATE TABLE t (id INT UNSIGNED PRIMARY KEY, größe ENUM('s', 'é'), v VARCHAR(9) CHARSET latin1);
      CREATE VIEW w AS SELECT id FROM t; CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW BEGIN SET @a = 1; END`);
    await rotate();
    await s.sql("INSERT INTO t VALUES (4000000000, 'é', '€')");
    const file = await rotate();
    const bare = await log(file, "--json");
    expect(Object.keys(JSON.parse(bare.stdout).after)).toEqual(["@1", "@2", "@3"]);
    expect(bare.stderr).toContain("--schema");
    const dumpArgs = [...s.source.clientArgs, "--no-data", s.name];
    const dump = execFileSync(s.source.program("mysqldump"), dumpArgs, { stdio: "pipe", encoding: "utf8" });
    const saved = { "plain.sql": dump, "windows.sql": `\ufeff${dump.replaceAll("\n", " \r\n")}` };
    for (const [name, text] of Object.entries(saved)) writeFileSync(s.file(name), text);
    for (const schema of [s.source.uri, ...Object.keys(saved).map((name) => s.file(name))]) {
      const [{ key, after }] = await parsed(file, "--schema", schema);
      expect([key, after], schema).toEqual([{ id: 4e9 }, { id: 4e9, größe: "é", v: "€" }]);
    }
    const refused = { "UTF-16": Buffer.from(`\ufeff${dump}`, "utf16le"), "CR alone": dump.replaceAll("\n", "\r") };
    for (const [cause, content] of Object.entries(refused)) {
      writeFileSync(s.file("refused.sql"), content);
      expectFailure(await run(["log", file, "--schema", s.file("refused.sql")]), 2, cause);
    }
  });

  it("follows across rotation and DDL, and stops cleanly", async () => {
    await s.sql("CREATE TABLE shops (id INT PRIMARY KEY, city TEXT); INSERT INTO shops VALUES (1, 'Oslo')");
    const reader = start(["log", ...live(), "--follow", "--op", "insert"]);
    await reader.waitFor(/id=1, city="Oslo"/);
    await s.sql("FLUSH LOGS; ALTER TABLE shops ADD zip TEXT AFTER id; INSERT INTO shops VALUES (2, '5003', 'Bergen')");
    await reader.waitFor(/id=2, zip="5003", city="Bergen"/);
    expect(linesOf(expectSuccess(await reader.kill("SIGINT")).stdout)).toHaveLength(2);
  });

  it("goes on after a restart of the server, with nothing missed or repeated", async () => {
    await s.sql("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1), (2)");
    const reader = start(["log", ...live(), "--follow", "--op", "insert"]);
    await reader.waitFor(/id=2/);
    await s.source.kill();
    await s.source.start();
    await s.source.query(`INSERT INTO ${s.name}.t VALUES (3)`);
    await reader.waitFor(/id=3/);
    expect((await reader.kill()).stdout.match(/id=\d/g)).toEqual(["id=1", "id=2", "id=3"]);
  });

  it("ends quietly when its pipe is closed", async () => {
    await s.sql(`CREATE TABLE t (v LONGTEXT); ${"INSERT INTO t VALUES (REPEAT('x', 300000));".repeat(8)}`);
    const file = await rotate();
    for (const args of [
      ["log", file],
      ["log", ...live(), "--follow", "--json"],
      ["binlog", "-v", file],
    ]) {
      const reader = start(args);
      reader.child.stdout.once("data", () => reader.child.stdout.destroy());
      expect(await reader.exited, args.join(" ")).toMatchObject({ code: 0, stderr: "" });
    }
  });

  it("lets no control character reach a terminal", async () => {
    const evil = "\x1b[2J\x9b\x7f\u202e\r\nx";
    await s.sql(
      `CREATE TABLE ?? (?? TEXT); INSERT INTO ?? VALUES (?); SET binlog_format = STATEMENT, @\`${evil}\` = 1;
        INSERT INTO ?? VALUES (CONCAT('${evil}', @\`${evil}\`))`,
      [evil, evil, evil, evil, evil],
    );
    const file = await rotate();
    await s.sql("SET binlog_format = ROW; DELETE FROM ??", [evil]);
    const files = [file, await rotate()];
    const forms = ["text", "json", "raw"].map((format) => ["log", ...files, "--format", format]);
    for (const args of [...forms, ["log", files[1]], ["binlog", "-vv", ...files]]) {
      const { stdout, stderr } = expectSuccess(await run(args, { nodeArgs: IN_TERMINAL }));
      expect(stdout, args.join(" ")).toContain("\\u009b");
      expect((stdout + stderr).replace(/[\t\n]/g, ""), args.join(" ")).not.toMatch(/[\p{Cc}\u202e]/u);
      if (args[0] === "log") expect(stdout + stderr).not.toMatch(/^x/m);
    }
  });

  it("shows text that Unicode lacks as bytes, says so, and goes on", async () => {
    await s.sql(`CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9) CHARSET cp1251);
      INSERT INTO t VALUES (1, _cp1251 X'6198'), (2, 'я')`);
    const { stdout, stderr } = await log(...live(), "--op", "insert", "--json");
    expect(linesOf(stdout).map((line) => JSON.parse(line).after.v)).toEqual([
      { $binary: { base64: "YZg=", subType: "00" } },
      "я",
    ]);
    expect(stderr).toContain(`In ${s.name}.t, text that has no meaning in Unicode`);
    const changes = await changesOf({ source: s.source.uri, from, op: "insert", onNotice() {} });
    expect(changes.map(({ after }) => after.v)).toEqual([Buffer.of(0x61, 0x98), "я"]);
  });
});
