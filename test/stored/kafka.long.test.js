// A broker starts on the files that each release left in one: its topics, checkpoints and leases.
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { startStandalone } from "../support/mongod.js";
import { startMysql } from "../support/mysqld.js";
import { expectFailure, expectSuccess, useFolder } from "../support/scenario.js";
import { describeWithServers } from "../support/suites.js";
import { goOn, newer, raised, SAMPLES, SQLITE, trySync } from "./samples.js";

describeWithServers("frozen topics", { mysql: ["8.4"], mongodb: true, kafka: true }, () => {
  const file = useFolder();
  const sources = {};
  beforeAll(async () => {
    [sources.mongodb, sources.mysql] = await Promise.all([startStandalone(), startMysql({ version: "8.4" })]);
  });
  afterAll(() => Promise.all(Object.values(sources).map((server) => server?.stop())));

  describe.each(SAMPLES.filter((each) => each.has("kafka")).map((each) => [each.title, each]))("%s", (_, sample) => {
    const prefix = sample.holds;
    let kafka;
    beforeAll(async () => {
      kafka = await sample.startBroker("kafka");
      await sample.restoreSource(sources);
    });
    afterAll(() => kafka?.stop());

    const work = (folder, from = prefix) => trySync(folder, kafka.address(from), SQLITE);

    it("adds to the lossless topic, which the frozen group and a new one read", async () => {
      await goOn(file(), sample.log, kafka.address(prefix));
      sample.unpack("group", file("group"));
      for (const folder of [file("group"), file()]) {
        expectSuccess(await work(folder));
        await sample.expectEqual({ sqlite: `${folder}/copy.db` });
      }
    });

    it("adds to Debezium's topics in the layout that they began with", async () => {
      const topic = `${prefix}-debezium.shop.notes`;
      const before = await kafka.read(topic);
      await goOn(file(), sample.log, kafka.address(`${prefix}-debezium`), "--include", "shop.notes");
      const after = await kafka.read(topic);
      expect(after.slice(0, before.length)).toEqual(before);
      const added = after.slice(before.length).map(({ key, value }) => `${JSON.parse(value)?.op} ${key}`);
      const key = (id) => JSON.stringify({ id: prefix === "tables" ? id : String(id) });
      const updated = (prefix === "tables" ? [1, 3, 4] : [1]).map((id) => `u ${key(id)}`);
      expect(added).toEqual([...updated, `d ${key(2)}`, `undefined ${key(2)}`, `c ${key(8)}`]);
      expect(before[0].key).toBe(key(1));
    });

    it("refuses a later format of the records, the layout and the checkpoint", async () => {
      const [first] = await kafka.read(`${prefix}.tailrace`);
      await kafka.createTopic("later.tailrace", 2);
      const value = first.value.replace('{"tailrace":1', '{"tailrace":99');
      await kafka.produce("later.tailrace", [{ ...first, value }]);
      expectFailure(await work(file(), "later"), 2, newer("The topic"));

      const state = `_tailrace.${prefix}.default`;
      const stored = new Map((await kafka.read(state)).map(({ key, value }) => [key, value]));
      for (const [key, value, what] of [
        [":layout", stored.get(":layout").replace('"version":1', '"version":99'), "The layout of the topics in \\S+"],
        ["checkpoint", raised(stored.get("checkpoint")), "The checkpoint in \\S+"],
      ]) {
        await kafka.produce(state, [{ key, value, partition: 0 }]);
        expectFailure(await trySync(file(), sample.log, kafka.address(prefix)), 2, newer(what));
      }
    });
  });
});
