// An upgrade as users make it: the same source, still running, and a new build. Here too are the search engines.
import { readFileSync, writeFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { run, start } from "../support/cli.js";
import { expectFailure, expectSuccess, query, useFolder } from "../support/scenario.js";
import { describeWithServers } from "../support/suites.js";
import { SEARCH_KINDS, startTargets } from "../support/tables/targets.js";
import { until } from "../support/wait.js";
import { revive } from "./revive.js";
import { goOn, newer, raised, SAMPLES, SQLITE, STREAMS, trySync } from "./samples.js";
import { restore } from "./shelves.js";

const SERVERS = ["mongodb", "mysql", "postgres"];
const programs = { mysql: ["8.4"], postgres: true, mongodb: true, search: SEARCH_KINDS };

describeWithServers("frozen samples and their live source", programs, () => {
  const file = useFolder();
  let targets = {};
  beforeAll(async () => {
    targets = await startTargets([...SERVERS, ...SEARCH_KINDS], { version: "8.4" });
  });
  afterAll(() => Promise.all(Object.values(targets).map((server) => server.stop())));

  async function restored(sample, kinds) {
    await Promise.all(kinds.map((kind) => sample.restore(kind, targets[kind])));
    return Object.fromEntries(kinds.map((kind) => [kind, targets[kind]]));
  }
  const addresses = (kinds) => kinds.map((kind) => targets[kind].uri);

  describe.each(STREAMS.map((sample) => [sample.title, sample]))("%s", (_, sample) => {
    it.each(["change-stream", "oplog"])("goes on by %s", async (way) => {
      const source = await revive(sample);
      onTestFinished(() => source.stop());
      sample.unpack("sqlite", file());
      expect(query(file("copy.db"), "SELECT value FROM _tailrace_state WHERE key = 'checkpoint'")[0].value).toContain(
        "witness",
      );
      await goOn(file(), source.uri, SQLITE, "--read", way);
      await sample.expectEqual({ sqlite: file("copy.db") });
    });
  });

  describe.each(SAMPLES.map((sample) => [sample.title, sample]))("%s", (_, sample) => {
    // The log renames one of them and back, which would bring it into the selection for a moment.
    const leftOut = [...sample.unsearchable, "shop.expiring2"].flatMap((ns) => ["--exclude", ns]);
    let source;
    beforeAll(async () => {
      source = await revive(sample);
    });
    afterAll(() => source?.stop());

    it("goes on in each target, and verify agrees", async () => {
      for (const name of ["sqlite", "jsonl"]) sample.unpack(name, file());
      const places = await restored(sample, SERVERS);
      await goOn(file(), source.uri, SQLITE, "jsonl:changes.jsonl", ...addresses(SERVERS));
      await sample.expectEqual({ ...places, sqlite: file("copy.db"), jsonl: file("changes.jsonl") });
      for (const target of [SQLITE, ...addresses(SERVERS)])
        expectSuccess(await run(["verify", source.uri, target], { cwd: file() }));
    });

    it("goes on in each search engine", async () => {
      const places = await restored(sample, SEARCH_KINDS);
      const { stdout } = expectSuccess(
        await trySync(file(), source.uri, ...addresses(SEARCH_KINDS), ...leftOut, "--json"),
      );
      // An index takes a new column by a copy of its table, and `people` has three rows.
      const copied = sample.holds === "tables" ? 3 : 0;
      expect(JSON.parse(stdout).targets).toMatchObject([{ copied }, { copied }]);
      await sample.expectEqual(places, (ns) => !sample.unsearchable.includes(ns));
    });

    it("does not make an index anew in silence", async () => {
      const { opensearch } = await restored(sample, ["opensearch"]);
      await opensearch.text("DELETE", "/shop.notes");
      const { stderr } = await trySync(file(), source.uri, opensearch.uri, ...leftOut);
      expect(stderr).toMatch(/The index shop\.notes (is missing, and is made anew|has been deleted)/);
    });

    it.runIf(sample.without.length === 0).each(SEARCH_KINDS)(
      "refuses a later format of the state in %s",
      async (kind) => {
        writeFileSync(file("later.json"), raised(readFileSync(sample.path(`${kind}.json`), "utf8")));
        await restore(kind, targets[kind], file("later"));
        expectFailure(await trySync(file(), source.uri, targets[kind].uri, ...leftOut), 2, newer("The state in \\S+"));
      },
    );

    it.runIf(sample.has("relay"))("waits out the lease of a sync that was killed, and keeps its relay", async () => {
      sample.unpack("relay", file());
      const manifest = readFileSync(file("state/relay/archive.json"), "utf8");
      const { stderr } = await goOn(file(), source.uri, SQLITE, "--relay", "1MB");
      expect(stderr).toMatch(/whether process \d+ on recorder still runs/);
      expect(readFileSync(file("state/relay/archive.json"), "utf8")).toBe(manifest);
      await sample.expectEqual({ sqlite: file("copy.db") });

      writeFileSync(file("state/relay/archive.json"), raised(manifest));
      expectFailure(await trySync(file(), source.uri, SQLITE, "--relay", "1MB"), 2, newer("archive.json"));
    });

    it.runIf(sample.holds === "documents")("goes on from oplog.timestamp", async () => {
      sample.unpack("connector", file());
      await sample.restore("mongodb", targets.mongodb, "connector");
      const before = readFileSync(file("oplog.timestamp"), "utf8");
      // A new dump would bring this back.
      await targets.mongodb.client.db("shop").collection("mixed").deleteOne({ _id: 1 });
      const flags = ["-m", source.uri, "-t", targets.mongodb.uri, "-d", "mongo_doc_manager", "--stdout"];
      const running = start(["mongo-connector", ...flags], { cwd: file() });
      const fresh = targets.mongodb.client.db("shop").collection("fresh");
      const isDone = async () => (await fresh.findOne()) && readFileSync(file("oplog.timestamp"), "utf8") !== before;
      await until(async () => !running.running || isDone(), "the last write");
      expectSuccess(await running.kill());
      expect(await sample.differences("mongodb", targets.mongodb)).toEqual([
        "shop.mixed _id 1: missing from the target",
      ]);
    });

    // Last, since it writes to the source.
    it.runIf(sample.has("relay"))("adds to its archive", async () => {
      for (const name of ["sqlite", "archive"]) sample.unpack(name, file());
      if (sample.holds === "tables") await source.query("INSERT INTO shop.fresh VALUES (2)");
      else
        await source.client
          .db("shop")
          .collection("fresh")
          .insertOne({ _id: 2 }, { writeConcern: { w: "majority" } });
      expectSuccess(await run(["archive", source.uri, "archive", "--once"], { cwd: file() }));
      await goOn(file(), "archive", SQLITE);
      await sample.expectEqual({ sqlite: file("copy.db") });
    });
  });
});
