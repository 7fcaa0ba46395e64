import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import { run, startProgram } from "../support/cli.js";
import { expectFailure, expectSuccess, query, range, useFolder } from "../support/scenario.js";

const EXAMPLE = fileURLToPath(new URL("../../examples/shop-oplog.jsonl", import.meta.url));
const MAIN = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

describe("bad input", () => {
  const file = useFolder();
  const tailrace = (...args) => run(args, { cwd: file() });

  it.each([
    [["sync", EXAMPLE, "--inclde", "a"], /Did you mean --include/],
    [["snyc"], /Did you mean sync/],
    [["sync"], /No source/],
    [["sync", "missing.bson"], /no file missing\.bson/],
    [["sync", "redis://127.0.0.1:1"], /neither a file nor a source/],
    [["sync", EXAMPLE, "out.db"], /not a target/],
    [["sync", EXAMPLE, "sqlite:"], /names no file/],
    [["sync", EXAMPLE, "sqlite:no/such/folder.db"], /folder exists/],
    [["sync", EXAMPLE, `sqlite:${EXAMPLE}`], /not a database/],
    [["sync", EXAMPLE, "sqlite:a.db", "jsonl:./a.db"], /given twice/],
    [["sync", EXAMPLE, "--from", "yesterday"], /not a position/],
    [["sync", EXAMPLE, "--from", "2026-02-30T00:00:00Z"], /not a real time/],
    [["sync", EXAMPLE, "--until", "2026-03-01 09:30"], /no time zone/],
    [["sync", EXAMPLE, "--readers", "0"], /--readers must be a whole number from 1 to 64/],
    [["sync", EXAMPLE, "--max-rate", "fast"], /not a rate/],
    [["sync", EXAMPLE, "--rename", "a.*=b.c"], /as many \*/],
    [["sync", EXAMPLE, "--rename", "shop=admin"], /not a name for users' data/],
    [["sync", EXAMPLE, "--state", `${EXAMPLE}/x`], /state folder/],
    [["sync", "mongodb://127.0.0.1:1", "--resync", "--from", "now"], /one of them/],
    [["sync", "mongodb://u:${TAILRACE_UNSET}@127.0.0.1:1"], /TAILRACE_UNSET is not set/],
    [["log", EXAMPLE, "--format", "xml"], /text, json, raw/],
    [["log", EXAMPLE, "--op", "upsert"], /--op must be/],
    [["log", EXAMPLE, "--follow"], /live source/],
  ])("%j exits 2 with its cause", async (args, cause) => {
    expectFailure(await tailrace(...args), 2, cause);
  });

  it.each([
    ["sync", "mongodb://me:hun@ter2@127.0.0.1:1"],
    ["sync", "mongodb://me:hun/ter2@127.0.0.1:1"],
    ["sync", "mongodb://me:hun?ter2@127.0.0.1:1"],
    ["sync", "mongodb://me:hunter2@127.0.0.1:1/?noSuchOption=1"],
    ["sync", "mongodb://me:hunter2@127.0.0.1:port"],
    ["sync", "mongodb://me:hunter2@/"],
    ["sync", "mongo://me:hunter2@127.0.0.1:1"],
    ["sync", "mongodb:/me:hunter2@127.0.0.1:1"],
    ["sync", "me:hunter2@127.0.0.1:1"],
    ["sync", EXAMPLE, "postgre://127.0.0.1:1/?password=hunter2"],
    ["sync", "--uri=mongodb://me:hunter2@127.0.0.1:1"],
    ["sync", EXAMPLE, "--from", "mongodb://me:hunter2@127.0.0.1:1"],
    ["sync", "--config", "mongodb://me:hunter2@127.0.0.1:1"],
    ["mongodb://me:hunter2@127.0.0.1:1"],
  ])("shows no password for %s %s", async (...args) => {
    const result = await tailrace(...args);
    expectFailure(result, 2);
    expect(result.stderr).not.toMatch(/hun|ter2/);
  });

  it("shows no password for a target that cannot be reached", async () => {
    const result = await tailrace("sync", EXAMPLE, "postgres://127.0.0.1:1/?password=hunter2");
    expectFailure(result, 1, /cannot be reached/);
    expect(result.stderr).not.toMatch(/hun|ter2/);
  });

  it.each([
    ["a misspelled key", "source: a\nexlude: b", /no option "exlude"[\s\S]*Did you mean "exclude"/],
    ["a key twice", "batchOps: 1\nbatch-ops: 2", /batchOps twice/],
    ["a value of the wrong kind", "source: a\nonce: [1]", /--once must be true or false/],
    ["a bare star", "source: a\ninclude: *.orders", /put quotes/],
    ["broken syntax", "source: mongodb://me:hunter2@127.0.0.1:1: x\n  y", /line 1/],
    ["a list", "- a", /not a map/],
    ["deep nesting", `source: ${"[".repeat(50_000)}`, /is not YAML/],
    ["too much", " ".repeat(2 ** 20 + 1), /over 1 MiB/],
  ])("a config file with %s is refused", async (_, text, cause) => {
    writeFileSync(file("config.yaml"), text);
    const result = await tailrace("sync", "--config", "config.yaml");
    expectFailure(result, 2, cause);
    expect(result.stderr).not.toContain("hunter2");
  });

  it("takes a JSON config file with a byte order mark", async () => {
    writeFileSync(
      file("config.json"),
      `\ufeff${JSON.stringify({ source: EXAMPLE, rename: { "shop.*": "store.*" } }, null, "\t")}`,
    );
    expectSuccess(await tailrace("sync", "--config", "config.json"));
    expect(query(file("tailrace.db"), 'SELECT _id FROM "store.orders"')).toEqual([{ _id: "1001" }]);
  });

  describe("a disk that fills up", () => {
    const COUNT = 3000;
    const entry = (i) =>
      JSON.stringify({
        ts: { $timestamp: { t: 1, i: i + 1 } },
        op: "i",
        ns: "a.b",
        o: { _id: i, pad: "x".repeat(1000) },
      });
    const rowCounts = {
      "sqlite:out": () => query(file("out"), 'SELECT count(*) AS n FROM "a.b"')[0].n,
      "jsonl:out": () =>
        readFileSync(file("out"), "utf8")
          .trim()
          .split("\n")
          .map((line) => JSON.parse(line)).length,
    };

    it.each(Object.keys(rowCounts))("stops %s, which goes on when there is room", async (target) => {
      writeFileSync(file("in.json"), range(COUNT, entry).join("\n"));
      const args = ["sync", "in.json", target, "--batch-ops", "100"];
      const limited = startProgram("bash", ["-c", 'ulimit -f 1000; exec "$@"', "-", process.execPath, MAIN, ...args], {
        cwd: file(),
      });
      expectFailure(await limited.exited, 1, /room/);
      const { stdout } = expectSuccess(await tailrace(...args, "--json"));
      expect(JSON.parse(stdout).targets[0].applied).toBeLessThan(COUNT);
      expect(rowCounts[target]()).toBe(COUNT);
    });

    it.each([
      ["log", "--json"],
      ["sync", "-"],
    ])("stops %s, if standard output has room for only a part", async (verb, last) => {
      writeFileSync(file("in.json"), range(10, entry).join("\n"));
      writeFileSync(file("out"), Buffer.alloc(999 * 1024));
      const command = [process.execPath, MAIN, verb, "in.json", last];
      const limited = startProgram("bash", ["-c", 'ulimit -f 1000; exec "$@" >>out', "-", ...command], { cwd: file() });
      expectFailure(await limited.exited, 1, /no room to write standard output/);
    });
  });

  it("takes no source or target for the pattern of a bare --resync", async () => {
    writeFileSync(file("oplog.jsonl"), readFileSync(EXAMPLE));
    expectSuccess(await tailrace("sync", "oplog.jsonl", "sqlite:a.db"));
    for (const args of [
      ["--resync", "oplog.jsonl", "sqlite:a.db"],
      ["oplog.jsonl", "--resync", "sqlite:a.db"],
    ]) {
      const [{ name }] = query(file("a.db"), "SELECT name FROM sqlite_schema WHERE name LIKE 'shop.%'");
      const rows = query(file("a.db"), `DELETE FROM "${name}" RETURNING _id`);
      expectSuccess(await tailrace("sync", ...args));
      expect([rows.length > 0, query(file("a.db"), `SELECT _id FROM "${name}"`).length]).toEqual([true, rows.length]);
    }
  });

  it("refuses a JSON lines file that something else has shortened", async () => {
    const lines = readFileSync(EXAMPLE, "utf8").split("\n");
    writeFileSync(file("start.json"), lines.slice(0, 3).join("\n"));
    expectSuccess(await tailrace("sync", "start.json", "jsonl:out"));
    writeFileSync(file("out"), "");
    expectFailure(await tailrace("sync", EXAMPLE, "jsonl:out"), 1, /something else has changed it/);
  });
});
