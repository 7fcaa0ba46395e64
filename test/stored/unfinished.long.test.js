// Today's build finishes the copies, resyncs and repairs that a release began.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { expectFailure, expectSuccess, range, sqliteCheckpoint, useFolder } from "../support/scenario.js";
import { describeWithServers } from "../support/suites.js";
import { SEARCH_KINDS, startTargets } from "../support/tables/targets.js";
import { revive } from "./revive.js";
import { SQLITE, trySync, UNFINISHED } from "./samples.js";

/** How many records `shop.bulk` has in each sample's source. */
const BULK = 120;
/** More than the other namespaces have. They lie in the part that is copied already, and so come by the log. */
const LATE = range(20, (at) => [-1 - at, "late"]);
const WITHOUT_BULK = ["--exclude", "shop.bulk"];
const programs = { mysql: ["8.4"], mongodb: true, search: SEARCH_KINDS, kafka: true };

describeWithServers("frozen work that is unfinished", programs, () => {
  const file = useFolder();
  let targets = {};
  beforeAll(async () => {
    targets = await startTargets(["mysql", ...SEARCH_KINDS], { version: "8.4" });
  });
  afterAll(() => Promise.all(Object.values(targets).map((server) => server.stop())));

  describe.each(UNFINISHED.map((sample) => [sample.title, sample]))("%s", (_, sample) => {
    let source;
    const bulk = () => source.client.db("shop").collection("bulk");
    beforeAll(async () => {
      source = await revive(sample);
      const documents = LATE.map(([_id, pad]) => ({ _id, pad }));
      if (sample.holds === "tables") await source.query("INSERT INTO shop.bulk VALUES ?", [LATE]);
      else await bulk().insertMany(documents, { writeConcern: { w: "majority" } });
    });
    afterAll(() => source?.stop());

    async function sync(...args) {
      const { stdout } = expectSuccess(await trySync(file(), source.uri, ...args, "--json"));
      return JSON.parse(stdout).targets[0];
    }

    /** The count takes in what the release had copied. A copy that began again would count the late records too. */
    async function finishCopy(address) {
      const { copied, consistent } = await sync(address);
      expect(consistent).toBe(true);
      expect(copied).toBeGreaterThanOrEqual(BULK);
      expect(copied).toBeLessThan(BULK + LATE.length);
    }

    /** Each write is a key and its record, or none for a delete. */
    async function expectBulk(writes) {
      const wanted = sample.holds === "tables" ? source.query("SELECT * FROM shop.bulk") : bulk().find().toArray();
      expect(new Set([...new Map(writes).values()].filter(Boolean))).toEqual(new Set(await wanted));
    }

    it("finishes a copy to a file of lines", async () => {
      sample.unpack("jsonl", file());
      await finishCopy("jsonl:changes.jsonl");
      await sample.expectEqual({ jsonl: file("changes.jsonl") });
    });

    it("finishes a copy to a simple module", async () => {
      sample.unpack("module", file());
      await finishCopy("module:./target.mjs");
      const calls = readFileSync(file("calls.jsonl"), "utf8").trim().split("\n").map(JSON.parse);
      await expectBulk(calls.filter(({ ns }) => ns === "shop.bulk").map(({ id, document }) => [id, document]));
    });

    it.each(SEARCH_KINDS)("finishes a copy to %s", async (kind) => {
      await sample.restore(kind, targets[kind]);
      await finishCopy(targets[kind].uri);
      await sample.expectEqual({ [kind]: targets[kind] });
    });

    it.runIf(sample.has("late-indexes") && sample.holds === "tables")("builds the indexes that wait", async () => {
      const { mysql } = targets;
      await sample.restore("mysql", mysql);
      expect(await mysql.query("SHOW INDEX FROM shop.bulk")).toMatchObject([{ Key_name: "PRIMARY" }]);
      await finishCopy(mysql.uri);
      await sample.expectEqual({ mysql });
    });

    it.runIf(sample.has("kafka"))("finishes a copy to Kafka, in each format", async () => {
      const kafka = await sample.startBroker("kafka-unfinished");
      onTestFinished(() => kafka.stop());
      const [lossless, debezium] = ["tailrace", "debezium"].map((format) => `${sample.kind}-${format}`);
      for (const prefix of [lossless, debezium]) await finishCopy(kafka.address(prefix));

      expectSuccess(await trySync(file(), kafka.address(lossless), SQLITE));
      await sample.expectEqual({ sqlite: file("copy.db") });

      const sent = await kafka.read(`${debezium}.shop.bulk`);
      const parse = (after) => (typeof after === "string" ? JSON.parse(after) : after);
      await expectBulk(sent.map(({ key, value }) => [key, parse(JSON.parse(value)?.after)]));
    });

    it.runIf(sample.has("cutover"))("does not write to a target that was cut over", async () => {
      sample.unpack("cut-over", file());
      expectFailure(await trySync(file(), source.uri, SQLITE, ...WITHOUT_BULK), 2, /was cut over/);
    });

    describe.runIf(sample.has("mending"))("in a target that is being mended", () => {
      const checkpoint = () => sqliteCheckpoint(file("copy.db"));

      async function expectMended(select) {
        await sample.expectEqual({ sqlite: file("copy.db") }, select);
        expect(checkpoint().format).toBe(1);
      }
      const isSelected = (ns) => ns !== "shop.bulk";

      it("finishes a newly selected namespace, and brings it to where the others are", async () => {
        sample.unpack("ahead", file());
        expect(checkpoint()).toMatchObject({ format: 1.1, ahead: { without: ["shop.bulk"] } });
        await finishCopy(SQLITE);
        await expectMended();
      });

      it("goes on with a resync, without the flag", async () => {
        sample.unpack("wanted", file());
        expect(checkpoint()).toMatchObject({ format: 1.1, wanted: { compare: ["shop.notes", "shop.lost"] } });
        await sync(SQLITE, ...WITHOUT_BULK);
        await expectMended(isSelected);
      });

      // Its folder is named after the target's path, which only `/proc` makes the same everywhere.
      it.runIf(process.platform === "linux")("answers a request for a repair", async () => {
        sample.unpack("request", file());
        rmSync(file("_tailrace.copy.db.lease"));
        const requests = () =>
          readdirSync(file("state/repairs"), { recursive: true }).filter((name) => /request/.test(name));
        expect(requests()).toHaveLength(1);
        expect(await sync("sqlite:/proc/self/cwd/copy.db", ...WITHOUT_BULK)).toMatchObject({ repaired: 2, copied: 3 });
        expect(requests()).toEqual([]);
        await expectMended(isSelected);
      });
    });
  });
});
