// `log` on several threads, beside one.
import { readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { expect, it } from "vitest";
import { run, startProgram } from "../support/cli.js";
import { defaultMysqlVersion } from "../support/programs.js";
import { range } from "../support/scenario.js";
import { describeWithServers } from "../support/suites.js";
import { useTables } from "../support/tables/scenario.js";

const moduleUrl = (path) => JSON.stringify(new URL(`../../dist/${path}.js`, import.meta.url).href);

/** The command would hide a failure of the threads, by printing the rest itself. This says how far they got. */
function byThreadsAlone(files) {
  const script = `const { printInThreads } = await import(${moduleUrl("cli/log-threads")});
    const { checkReadOptions } = await import(${moduleUrl("library/validate")});
    const options = checkReadOptions({ source: ${JSON.stringify(files)} });
    console.error(await printInThreads(options, 3, true, { warn() {}, info() {} }));`;
  return startProgram(process.execPath, ["--eval", `(async () => { ${script} })()`]).exited;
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
  });
});
