import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { run } from "../../support/cli.js";
import { startMysql } from "../../support/mysqld.js";
import { defaultMysqlVersion as version } from "../../support/programs.js";
import { describeWithServers, itWhenLong } from "../../support/suites.js";
import { expectFailure, useTables } from "../../support/tables/scenario.js";
import { nextSecond } from "../../support/wait.js";
import {
  bookmarkOf,
  expectError,
  expectInSync,
  expectRefusal,
  fileOf,
  idsOf,
  offsetOf,
  ROWS,
  read,
  resetLog,
  rotate,
  syncOnce,
  tryRead,
} from "./support.js";

const TABLE = "CREATE TABLE t (id INT PRIMARY KEY)";

describeWithServers("positions in a server's binlog", { mysql: [version] }, () => {
  const s = useTables({ source: { args: ROWS } });
  const ids = async (options) => idsOf(await read(s.source.uri, { include: `${s.name}.*`, ...options }));

  /** Gives the position before each insert. */
  async function insert(...values) {
    const positions = [];
    for (const id of values) {
      positions.push(await s.position());
      await s.source.query(`INSERT INTO ${s.name}.t VALUES (${id})`);
    }
    return positions;
  }

  it("takes offsets, times, earliest and now, with --from inclusive and --until exclusive", async () => {
    await s.sql(TABLE);
    const [, second] = await insert(1, 2);
    await rotate(s.source);
    const time = (await nextSecond()).toISOString();
    const [, fourth] = await insert(3, 4);
    expect(await ids({ from: second, until: fourth })).toEqual([2, 3]);
    expect(await ids({ from: join(s.source.data, fourth) })).toEqual([4]);
    expect(await ids({ from: `${fileOf(fourth)}:4` })).toEqual([3, 4]);
    expect(await ids({ from: time })).toEqual([3, 4]);
    expect(await ids({ until: time })).toEqual([1, 2]);
    expect(await ids({ from: "1h-ago", until: "now" })).toEqual([1, 2, 3, 4]);
    expect(await ids({ from: "earliest", until: "binlog.999999:4" })).toEqual([1, 2, 3, 4]);
    expect(await ids({ from: "now" })).toEqual([]);
    expect(await ids({ from: fourth, until: fourth })).toEqual([]);
    await syncOnce(s, { from: "earliest", until: fourth });
    expect(bookmarkOf(s).position).toBe(fourth);
    await expectInSync(s);
  });

  it("waits for an --until that is yet to come", async () => {
    await s.sql(TABLE);
    const [from] = await insert(1);
    const next = fileOf(from).replace(/\d+$/, (digits) => String(Number(digits) + 1).padStart(6, "0"));
    const reading = ids({ from, until: `${next}:4`, follow: true });
    await insert(2);
    await rotate(s.source);
    await insert(3);
    expect(await reading).toEqual([1, 2]);
    expect(await ids({ from, until: new Date(Date.now() + 1000), follow: true })).toEqual([1, 2, 3]);
  });

  it("refuses a position that is none, and says where the nearest is", async () => {
    await s.sql(TABLE);
    const [at] = await insert(1);
    const [file, offset] = [fileOf(at), offsetOf(at)];
    const commit = (await s.sql(`SHOW BINLOG EVENTS IN '${file}' FROM ${offset}`)).find(
      (row) => row.Event_type === "Xid",
    );
    for (const [from, pattern] of [
      [`${file}:${offset + 3}`, `not the start of an event: it lies inside the one from ${offset} `],
      [`${file}:${commit.Pos}`, `inside the transaction that begins at ${at}`],
      [`${file}:99999999`, "has not come to"],
      ["binlog.999999:4", "has not come to"],
      ["other.000001:4", "has no file other.000001"],
      ["1700000000:1", "is not a position in a binlog"],
      [version === "mariadb" ? "0-1-99999" : "3e11fa47-71ca-11e1-9e33-c80aa9429562:1-5", /GTIDs off|has not come to/],
    ])
      await expectRefusal(ids({ from }), 2, pattern);
  });

  itWhenLong("goes on over a restart of the source, clean or not", async () => {
    await s.sql(TABLE);
    const running = s.start(["sqlite"]);
    for (const [index, signal] of ["SIGTERM", "SIGKILL"].entries()) {
      await insert(index);
      await s.becomesEqual(["sqlite"]);
      await s.source.kill(signal);
      await s.source.start();
    }
    await insert(7);
    await s.becomesEqual(["sqlite"]);
    expect((await running.kill()).code).toBe(0);
    expect(idsOf(await read(s.source.data, { include: `${s.name}.*` }))).toEqual([0, 1, 7]);
  });

  it("refuses a second reader the same server id, and the server's own", async () => {
    await s.sql(TABLE);
    await expectRefusal(ids({ serverId: s.source.port }), 2, /itself has the server id/);
    const first = s.start(["sqlite"], ["--server-id", "77"]);
    await insert(1);
    await s.becomesEqual(["sqlite"]);
    await insert(2);
    await s.becomesEqual(["sqlite"]);
    await ids({ serverId: 77 });
    expectFailure(await first.exited, 2, /same server id, 77/);
  });

  it("refuses a time that was purged in the second in which the oldest file begins", async () => {
    await s.sql(TABLE);
    const from = (await nextSecond()).toISOString();
    await insert(1);
    await s.source.purgeOld();
    await insert(2);
    await expectRefusal(syncOnce(s, { from }), 3, /no longer has its log from/);
  });

  it("exits 3 and names the gap when the position is purged", async () => {
    await s.sql(TABLE);
    await syncOnce(s);
    const before = bookmarkOf(s);
    await insert(1);
    await rotate(s.source);
    await s.source.purgeOld();
    const oldest = fileOf(await s.position());
    expectFailure(
      await s.tryOnce(["sqlite"], ["--name", "default"]),
      3,
      before.position,
      `oldest file is ${oldest}`,
      /--resync/,
    );
    expect(bookmarkOf(s)).toEqual(before);
    expectFailure(await run(["log", s.source.uri, "--from", before.position]), 3);
    await expectRefusal(syncOnce(s, { name: "late", from: "1h-ago" }), 3, /no longer has its log from/);
    await expectInSync(s, { resync: true });
  });

  it.each([
    ["a snapshot", []],
    ["a change", [1]],
  ])("refuses a log that was reset since %s, though it has grown past the same offset", async (_, more) => {
    await s.sql(TABLE);
    await resetLog(s.source);
    await syncOnce(s);
    await insert(...more);
    await syncOnce(s);
    const before = bookmarkOf(s);
    await nextSecond();
    await resetLog(s.source);
    await insert(2, 3, 4);
    await expectRefusal(syncOnce(s), 3, /The log was reset/);
    expect(bookmarkOf(s)).toEqual(before);
  });

  it("never takes an offset to another server", async () => {
    await s.sql(TABLE);
    await syncOnce(s);
    const other = await startMysql();
    try {
      await other.query(`CREATE DATABASE ${s.name}; USE ${s.name}; ${TABLE}; INSERT INTO t VALUES (1)`);
      await expectRefusal(syncOnce(s, { source: other.uri }), 2, /from another source/);
      await other.kill();
      other.process.args = [...other.process.args.filter((arg) => !arg.startsWith("--log-bin")), "--skip-log-bin"];
      await other.start();
      await expectRefusal(read(other.uri), 2, /binary logging off.*--log-bin/);
    } finally {
      await other.stop();
    }
  });

  it("stops before a transaction that fails its checksum", async () => {
    await s.sql("CREATE TABLE t (id INT PRIMARY KEY, v TEXT)");
    await syncOnce(s);
    const [from, bad] = await insert("1, 'good'", "2, 'spoilt'", "3, 'late'");
    await rotate(s.source);
    const path = join(s.source.data, fileOf(bad));
    const bytes = readFileSync(path);
    const spoilt = Buffer.from(bytes);
    spoilt[bytes.lastIndexOf("spoilt")] ^= 1;
    writeFileSync(path, spoilt);
    const { site } = await expectRefusal(syncOnce(s), 1, /fails its checksum/);
    expect(offsetOf(site.position)).toBeGreaterThan(offsetOf(bad));
    expect(bookmarkOf(s).position).toBe(bad);
    const { changes, error } = await tryRead(s.source.uri, { from });
    expect(idsOf(changes)).toEqual([1]);
    expectError(error, 1, /fails its checksum/);
    writeFileSync(path, bytes);
    await expectInSync(s);
  });

  it("reads a log whose checksums are turned off and on", async () => {
    await s.sql(TABLE);
    await syncOnce(s);
    for (const [id, algorithm] of ["NONE", "CRC32"].entries()) {
      await s.sql(`SET GLOBAL binlog_checksum = ${algorithm}`);
      await insert(id);
      await expectInSync(s);
    }
  });
});
