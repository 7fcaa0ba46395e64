// Today's build goes on from what each release stored. The frozen log begins just before the checkpoint, so it cannot refill a target.
import { appendFileSync, readFileSync, rmSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { run } from "../support/cli.js";
import { startStandalone } from "../support/mongod.js";
import { startMysql } from "../support/mysqld.js";
import { repeatedLines } from "../support/oracle/index.js";
import { expectSuccess, query, useFolder } from "../support/scenario.js";
import { describeWithServers } from "../support/suites.js";
import { startTargets } from "../support/tables/targets.js";
import { CLUSTERS, goOn, SAMPLES, SQLITE, trySync } from "./samples.js";

const SERVERS = ["mongodb", "mysql", "postgres"];

describeWithServers("frozen samples", { mysql: ["8.4"], postgres: true, mongodb: true }, () => {
  const file = useFolder();
  const sources = {};
  let targets = {};
  beforeAll(async () => {
    [sources.mongodb, sources.mysql, targets] = await Promise.all([
      startStandalone(),
      startMysql({ version: "8.4" }),
      startTargets(SERVERS, { version: "8.4" }),
    ]);
  });
  afterAll(() => Promise.all([sources, targets].flatMap(Object.values).map((server) => server?.stop())));

  describe.each(SAMPLES.map((sample) => [sample.title, sample]))("%s", (_, sample) => {
    beforeAll(() => sample.restoreSource(sources));

    it("goes on in each target", async () => {
      for (const name of ["sqlite", "jsonl"]) sample.unpack(name, file());
      await Promise.all(SERVERS.map((kind) => sample.restore(kind, targets[kind])));
      await goOn(file(), sample.log, SQLITE, "jsonl:changes.jsonl", ...SERVERS.map((kind) => targets[kind].uri));
      await sample.expectEqual({ ...targets, sqlite: file("copy.db"), jsonl: file("changes.jsonl") });
    });

    it("prints only what it had not printed", async () => {
      sample.unpack("stdout", file());
      appendFileSync(file("printed.jsonl"), expectSuccess(await trySync(file(), sample.log, "-")).stdout);
      await sample.expectEqual({ jsonl: file("printed.jsonl") });
      if (sample.holds === "documents") expect(repeatedLines(file("printed.jsonl"))).toEqual([]);
    });

    it.runIf(sample.has("relay"))("shows the status of a sync that was killed, and applies its relay", async () => {
      sample.unpack("relay", file());
      const { stdout } = await run(["status", "--state", "state", "--json"], { cwd: file() });
      expect(JSON.parse(stdout)).toMatchObject({ name: "default", state: "dead", targets: [{ target: SQLITE }] });
      // The long test waits this lease out.
      rmSync(file("_tailrace.copy.db.lease"));
      await goOn(file(), "state/relay", SQLITE);
      await sample.expectEqual({ sqlite: file("copy.db") });
    });

    it.runIf(sample.has("relay"))("applies its archive", async () => {
      for (const name of ["sqlite", "archive"]) sample.unpack(name, file());
      await goOn(file(), "archive", SQLITE);
      await sample.expectEqual({ sqlite: file("copy.db") });
    });

    it.runIf(sample.transactions)("knows where it stopped, and what it was told to go without", async () => {
      sample.unpack("stopped", file());
      const inFolder = (...args) => run(args, { cwd: file() });
      const records = () =>
        query(
          file("copy.db"),
          "SELECT key, value FROM _tailrace_state WHERE key LIKE 'skipped:%' OR key LIKE 'excluded:%' ORDER BY key",
        );
      const [excluded, skipped, stopped] = sample.transactions;
      const before = records();
      expect(before.map(({ value }) => JSON.parse(value).transaction)).toEqual([excluded, skipped]);
      const { lastError } = JSON.parse((await inFolder("status", SQLITE, "--json")).stdout);
      expect(lastError).toMatchObject({ ns: "shop.notes", key: expect.stringContaining("4") });

      const args = [sample.log, SQLITE, "--exclude-transaction", excluded];
      expectSuccess(await inFolder("skip", "--state", "state"));
      const lines = readFileSync(file("state/skipped.jsonl"), "utf8").trim().split("\n");
      expect(lines.map((line) => JSON.parse(line).transaction)).toEqual([skipped, stopped]);
      await goOn(file(), ...args);
      expect(records()).toEqual(expect.arrayContaining(before));
      expect(await sample.differences("sqlite", file("copy.db"))).toEqual([
        expect.stringMatching(/shop.notes: in the row \["1"\], text should be "updated" and is "copied"/),
        expect.stringMatching(/shop.notes: the row \["3"\] is missing/),
        expect.stringMatching(/shop.notes: the row \["4"\] is missing/),
      ]);
    });
  });

  it.each(CLUSTERS.map((sample) => [sample.title, sample]))(
    "%s goes on from between two shards' commits",
    async (_, sample) => {
      await sample.restoreSource(sources);
      for (const name of ["sqlite", "jsonl", "archive"]) sample.unpack(name, file());
      const [{ value }] = query(file("copy.db"), "SELECT value FROM _tailrace_state WHERE key = 'checkpoint'");
      const { prepared } = JSON.parse(JSON.parse(value).bookmark.cluster);
      expect(Object.values(prepared)).toEqual([{ parts: { shard1: expect.any(String) }, isGiven: true }]);
      await goOn(file(), "archive", SQLITE, "jsonl:changes.jsonl");
      await sample.expectEqual({ sqlite: file("copy.db"), jsonl: file("changes.jsonl") });
    },
  );
});
