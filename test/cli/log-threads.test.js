// `log` on several threads, beside one.
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { run, start, startProgram } from "../support/cli.js";
import { defaultMysqlVersion } from "../support/programs.js";
import { expectFailure, expectSuccess, range } from "../support/scenario.js";
import { describeWithServers, itWhenLong } from "../support/suites.js";
import { useTables } from "../support/tables/scenario.js";

const moduleUrl = (path) => JSON.stringify(new URL(`../../dist/${path}.js`, import.meta.url).href);

/** The command would hide a failure of the threads, by printing the rest itself. This says how far they got. */
function byThreadsAlone(source, { isStopped = false, ...filters } = {}) {
  const script = `const { dealFor, printInThreads } = await import(${moduleUrl("cli/log-threads")});
    const { checkReadOptions } = await import(${moduleUrl("library/validate")});
    const signal = ${isStopped} ? AbortSignal.abort() : undefined;
    const options = checkReadOptions({ ...${JSON.stringify({ source, ...filters })}, signal });
    console.error(await printInThreads(options, await dealFor(options, 3), true, { warn() {}, info() {} }));`;
  return startProgram(process.execPath, ["--eval", `(async () => { ${script} })()`]).exited;
}

/** Gives the running command once it has begun to print, and takes no more of that until `finish`. */
async function stalled(source, threads) {
  const running = start(["log", source, "--json", "--threads", threads]);
  await new Promise((resolve) => running.child.stdout.once("data", () => resolve(running.child.stdout.pause())));
  return { ...running, finish: () => running.child.stdout.resume() && running.exited };
}

async function expectSame(files, ...flags) {
  const [one, three] = await Promise.all(["1", "3"].map((n) => run(["log", ...files, ...flags, "--threads", n])));
  expect(three.stdout === one.stdout).toBe(true);
  expect([three.code, three.stderr.split("\n").sort()]).toEqual([one.code, one.stderr.split("\n").sort()]);
  return one;
}

describeWithServers("log on several threads", { mysql: [defaultMysqlVersion] }, () => {
  const s = useTables({ source: { args: ["--binlog-format=ROW"] } });

  it("prints what one thread does, and stops at the same damage", async () => {
    const inserts = (from) => range(60, (at) => `INSERT INTO t (id, v) VALUES (${from + at}, 'é')`).join(";");
    const many = range(3000, (at) => `(${10_000 + at}, REPEAT('x', 90))`);
    const xa = await s.source.connect();
    await s.sql(`CREATE TABLE t (id INT PRIMARY KEY, v TEXT); CREATE TABLE x LIKE t; ${inserts(0)}`);
    await xa.query(`XA START 'a'; INSERT INTO ${s.name}.x VALUES (-1, 'late'); XA END 'a'; XA PREPARE 'a'`);
    await s.sql(`${inserts(100)}; FLUSH LOGS; ALTER TABLE t ADD n INT UNSIGNED DEFAULT 4000000000; ${inserts(200)}`);
    await s.sql(`CREATE TABLE u SELECT * FROM t LIMIT 2; ${inserts(300)}; INSERT INTO t (id, v) VALUES ${many}`);
    await xa.query("XA COMMIT 'a'");
    await xa.end();
    await s.sql(`FLUSH LOGS; ${inserts(400)}; DELETE FROM u; ${inserts(500)}; FLUSH LOGS`);
    const files = s.source.binlogs();

    const { stdout, code } = await expectSame(files, "--json");
    expect([code, stdout.match(/"op":"insert"/g).length]).toEqual([0, 6 * 60 + 3000 + 3]);
    const alone = await byThreadsAlone(files);
    expect([alone.stderr, alone.stdout === stdout]).toEqual(["all\n", true]);
    expect((await expectSame(files.slice(-2), "--op", "delete")).stderr).toMatch(/columns of .* are not known/);

    const bytes = readFileSync(files.at(-2));
    bytes[bytes.length >> 1] ^= 1;
    const damaged = files.with(-2, s.file(basename(files.at(-2))));
    writeFileSync(damaged.at(-2), bytes);
    expect((await expectSame(damaged, "--json")).code).toBe(2);
    expect(Number((await byThreadsAlone(damaged)).stderr)).toBeGreaterThan(0);
    // One line is printed at once, though the other threads never have any.
    expect(Number((await byThreadsAlone(damaged, { key: "7" })).stderr)).toBeGreaterThan(0);
    // Nothing is said of `u`, which is written only after the damage.
    expect((await expectSame(damaged.slice(-2), "--op", "delete")).stderr).not.toMatch(/\.u are not known/);

    expect(await byThreadsAlone(files, { isStopped: true })).toMatchObject({ code: 0, stdout: "", stderr: "0\n" });
    expectSuccess(await run(["archive", s.source.uri, s.file("archive"), "--from", "earliest", "--once"]));
    expect((await expectSame([s.file("archive")], "--json")).stdout === stdout).toBe(true);
  });

  /** A file of its own, with rows that no table keeps. */
  async function logRows(count, bytes) {
    await s.sql("FLUSH LOGS; CREATE TABLE wide (v LONGTEXT) ENGINE=BLACKHOLE");
    for (let row = 0; row < count; row++) await s.sql("INSERT INTO wide VALUES (REPEAT('x', ?))", [bytes]);
    return s.source.binlogs().at(-1);
  }

  it("is not misled by a server that goes on writing and purging", async () => {
    // It is more than the threads may be ahead, so they have yet to open the next file.
    await logRows(24, 2 ** 20);
    await s.sql("FLUSH LOGS; CREATE TABLE a (id INT); FLUSH LOGS; CREATE TABLE b (id INT)");
    const files = s.source.binlogs().slice(-3);
    const copies = files.map((path) => s.file(`logs/${basename(path)}`));
    for (const [place, path] of files.entries()) cpSync(path, copies[place]);

    const overtaken = await stalled(s.file("logs"), "2");
    await s.sql("INSERT INTO b VALUES (1); FLUSH LOGS");
    writeFileSync(copies[2], readFileSync(files[2]));
    expect(expectSuccess(await overtaken.finish()).stderr).toBe("");

    const purged = await stalled(s.file("logs"), "2");
    for (const path of copies.slice(0, 2)) rmSync(path);
    expectFailure(await purged.finish(), 2, /There is no file/);
  });

  itWhenLong("keeps few long lines waiting for a slow reader", async () => {
    const running = await stalled(await logRows(60, 8e6), "3");
    await sleep(8000);
    const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${running.pid}/status`, "utf8"))[1];
    running.child.stdout.destroy();
    expect((await running.exited).code).toBe(0);
    expect(peak / 1024).toBeLessThan(450);
  });

  itWhenLong("ends as one thread does when all of many threads fail together", async () => {
    const path = s.file("binlog.000001");
    const open = await logRows(20, 100);
    await s.sql("FLUSH LOGS");
    writeFileSync(path, readFileSync(open).subarray(0, -30));
    const { code, stdout, stderr } = await run(["log", path]);
    expect(code).toBe(2);
    for (let round = 0; round < 3; round++)
      expect(await run(["log", path, "--threads", "16"])).toMatchObject({ code, stdout, stderr });
  });
});
