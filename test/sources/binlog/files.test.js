import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { crc32, gzipSync } from "node:zlib";
import { beforeEach, expect, it } from "vitest";
import { run } from "../../support/cli.js";
import { defaultMysqlVersion as version } from "../../support/programs.js";
import { describeWithServers } from "../../support/suites.js";
import { expectFailure, expectSuccess, query, useTables } from "../../support/tables/scenario.js";
import {
  bookmarkOf,
  expectError,
  expectInSync,
  expectRefusal,
  idsOf,
  offsetOf,
  ROWS,
  read,
  resetLog,
  rotate,
  syncOnce,
  tryRead,
} from "./support.js";

describeWithServers("binlog files", { mysql: [version] }, () => {
  const s = useTables({ source: { args: ROWS } });
  /** Copies of three closed files and an open one. The nth holds the rows 10n + 1 and 10n + 2. */
  let files;
  /** Where each row's transaction begins. */
  const at = {};
  const ids = async (source, options) => idsOf(await read(source, options));
  const synced = () => query(s.sqlite, `SELECT id FROM "${s.name}.t" ORDER BY id`).map(({ id }) => id);
  const rewrite = (path, change) => writeFileSync(path, change(readFileSync(path)));
  const ALL = [1, 2, 11, 12, 21, 22, 31, 32];

  beforeEach(async () => {
    await resetLog(s.source);
    await s.sql("CREATE TABLE t (id INT PRIMARY KEY, v TEXT) CHARSET utf8mb4");
    for (const id of ALL) {
      if (id > 10 && id % 10 === 1) await rotate(s.source);
      at[id] = await s.position();
      await s.sql(`INSERT INTO t VALUES (${id}, 'row ${id}')`);
    }
    mkdirSync(s.file("logs"));
    files = s.source.binlogs().map((path) => {
      copyFileSync(path, s.file("logs", basename(path)));
      return s.file("logs", basename(path));
    });
  });

  it("reads one, many in any order, a folder, an index, gzip and standard input", async () => {
    expect(await ids(files[1])).toEqual([11, 12]);
    for (const source of [files.toReversed(), dirname(files[0]), s.source.data, join(s.source.data, "binlog.index")])
      expect(await ids(source)).toEqual(ALL);
    writeFileSync(`${files[1]}.gz`, gzipSync(readFileSync(files[1])));
    await expectInSync(s, { source: files.with(1, `${files[1]}.gz`) });
    const input = Buffer.concat(files.map((path) => readFileSync(path)));
    const { stdout } = expectSuccess(await run(["log", "-", "--json", "--op", "insert"], { input }));
    expect(idsOf(stdout.trim().split("\n").map(JSON.parse))).toEqual(ALL);
  });

  it("takes positions in them", async () => {
    expect(await ids(files, { from: at[2], until: at[22] })).toEqual([2, 11, 12, 21]);
    expect((await read(files, { from: at[32] }))[0].after).toEqual({ id: 32, v: "row 32" });
    expect(await ids(files, { from: "1h-ago", until: "now" })).toEqual(ALL);
    expect(await ids(files, { until: "1h-ago" })).toEqual([]);
    await expectRefusal(ids(files, { from: `binlog.000002:${offsetOf(at[12]) + 1}` }), 2, /not the start of an event/);
    await expectRefusal(ids(files, { from: "binlog.000002:999999" }), 2, /do not hold binlog.000002:999999/);
  });

  it("goes on with later files, applies none twice, and hands over to the server", async () => {
    await syncOnce(s, { source: files[0] });
    await syncOnce(s, { source: files[1] });
    await syncOnce(s, { source: files.slice(0, 2) });
    expect(synced()).toEqual([1, 2, 11, 12]);
    await expectRefusal(syncOnce(s, { source: files[3] }), 3, /they begin later/);
    await expectInSync(s, { source: files });
    await s.sql("UPDATE t SET v = 'live'");
    await expectInSync(s);
  });

  it("stops at a gap when it applies, and warns when it shows", async () => {
    const source = files.toSpliced(2, 1);
    await expectRefusal(syncOnce(s, { source }), 2, /binlog.000003 is missing/);
    expect(synced()).toEqual([1, 2, 11, 12]);
    const { changes, warnings } = await tryRead(source);
    expect([idsOf(changes), warnings]).toEqual([
      [1, 2, 11, 12, 31, 32],
      [expect.stringMatching(/binlog.000003 is missing/)],
    ]);
    await expectInSync(s, { source: files });
  });

  it("reads a file that is still being written, wherever it ends for now", async () => {
    const whole = readFileSync(files[3]);
    for (let end = offsetOf(at[32]); end < whole.length; end += 7) {
      writeFileSync(files[3], whole.subarray(0, end));
      expect(await ids(files[3])).toEqual([31]);
    }
    await syncOnce(s, { source: files });
    expect(bookmarkOf(s).position).toBe(at[32]);
    writeFileSync(files[3], whole);
    await expectInSync(s, { source: files });
  });

  it.each([
    ["is truncated", (bytes) => bytes.subarray(0, bytes.lastIndexOf("row 12")), /truncated/],
    ["is cut between events", (bytes) => bytes.subarray(0, offsetOf(at[12])), /lacks its end/],
    [
      "fails a checksum",
      (bytes) => bytes.fill("R", bytes.lastIndexOf("row 12"), bytes.lastIndexOf("ow 12")),
      /checksum/,
    ],
    ["has an impossible size", (bytes) => bytes.fill(0xff, offsetOf(at[12]) + 9, offsetOf(at[12]) + 13), /claims/],
  ])("applies all before the fault in a file that %s", async (_, spoil, pattern) => {
    const whole = readFileSync(files[1]);
    rewrite(files[1], spoil);
    const { site } = await expectRefusal(syncOnce(s, { source: files }), 2, pattern);
    expect(site.position).toMatch(/^binlog.000002:\d+$/);
    expect([synced(), bookmarkOf(s).position]).toEqual([[1, 2, 11], at[12]]);
    writeFileSync(files[1], whole);
    await expectInSync(s, { source: files });
  });

  it("warns of a closed file that is cut between events, even if it is the last", async () => {
    rewrite(files[1], (bytes) => bytes.subarray(0, offsetOf(at[12])));
    expect((await tryRead(files.slice(0, 2))).warnings).toEqual([expect.stringMatching(/000002 lacks its end/)]);
  });

  it("never passes an event that it does not know", async () => {
    const [file, start] = at[12].split(":");
    const events = await s.sql(`SHOW BINLOG EVENTS IN '${file}' FROM ${start}`);
    const { Pos, End_log_pos } = events.find(({ Event_type }) => /^Write_rows/.test(Event_type));
    rewrite(files[1], (bytes) => {
      const event = bytes.subarray(Number(Pos), Number(End_log_pos));
      event[4] = 99;
      event.writeUInt32LE(crc32(event.subarray(0, -4)), event.length - 4);
      return bytes;
    });
    await expectRefusal(syncOnce(s, { source: files }), 1, /type 99, which Tailrace does not know/);
    expect(bookmarkOf(s).position).toBe(at[12]);
  });

  it("says what is wrong with a file that is encrypted, foreign or from another log", async () => {
    writeFileSync(s.file("notes.txt"), "hello");
    await expectRefusal(ids([files[0], s.file("notes.txt")]), 2, /notes.txt is not/);
    await syncOnce(s, { source: files });
    await resetLog(s.source);
    for (let count = 0; count < 3; count++) await rotate(s.source);
    for (const id of [41, 42, 43]) await s.sql(`INSERT INTO t VALUES (${id}, 'row ${id}')`);
    await expectRefusal(syncOnce(s, { source: s.source.data }), 2, /the files do not hold that point/);
    rewrite(files[0], (bytes) => bytes.fill(0xfd, 0, 1));
    expectFailure(await run(["log", files[0]]), 2, /encrypted/, /address/);
  });

  it("applies a table whose character set comes from a database that the files do not show", async () => {
    await s.sql("CREATE TABLE u (id INT PRIMARY KEY, a VARCHAR(9), b CHAR(3)); INSERT INTO u VALUES (1, 'é😀', 'ß')");
    await expectInSync(s, { source: s.source.data });
  });

  it("names columns by --schema, from a dump or a server", async () => {
    const bare = await tryRead(files[1]);
    expect(bare.changes[0].after).toEqual({ "@1": 11, "@2": "row 11" });
    expect(bare.warnings).toEqual([expect.stringMatching(/--schema/)]);
    const dump = s.file("schema.sql");
    writeFileSync(dump, execFileSync(s.source.program("mysqldump"), [...s.source.clientArgs, "--no-data", s.name]));
    for (const schema of [dump, s.source.uri]) {
      const { changes, warnings } = await tryRead(files[1], { schema });
      expect([changes[0].after, warnings]).toEqual([{ id: 11, v: "row 11" }, []]);
    }
    await expectInSync(s, { source: files, schema: dump });

    await rotate(s.source);
    await s.sql("INSERT INTO t VALUES (41, 'a'); ALTER TABLE t CHANGE v w TEXT; INSERT INTO t VALUES (42, 'b')");
    const rows = async (schema) =>
      (await read(s.source.binlogs().at(-1), { schema, op: "insert" })).map(({ after }) => after);
    expect(await rows(dump)).toEqual([
      { id: 41, v: "a" },
      { id: 42, w: "b" },
    ]);
    expect(await rows(s.source.uri)).toEqual([
      { "@1": 41, "@2": "a" },
      { id: 42, w: "b" },
    ]);
    expectError((await tryRead(files, { schema: s.file("none.sql") })).error, 2, /none.sql/);
  });
});
