import { randomBytes } from "node:crypto";
import { expect, it } from "vitest";
import { defaultMysqlVersion } from "../support/programs.js";
import { expectFailure } from "../support/scenario.js";
import { describeWithServers, itWhenLong } from "../support/suites.js";
import { historyOf, numbers, useKafka } from "./target-support.js";

describeWithServers("Kafka as a target", { kafka: true, mysql: [defaultMysqlVersion], mongodb: true }, () => {
  const s = useKafka({ mysql: { args: ["--binlog-format=ROW"] }, mongodb: {} });

  it("sends every change of a row once and in order, across a kill, where the Java client would", async () => {
    await s.sql(`CREATE TABLE t (id VARCHAR(20) PRIMARY KEY, n INT);
      INSERT INTO t SELECT CONCAT(REPEAT('é', i % 4), i), 0 FROM ${numbers(100)}`);
    const running = s.start(s.mysql, { partitions: 7 });
    await s.untilCount("t", 100);
    await s.sql(`BEGIN; INSERT INTO t VALUES ('a', 1); UPDATE t SET n = 2 WHERE id = 'a';
      UPDATE t SET n = 3 WHERE id = 'a'; DELETE FROM t WHERE id = 'a'; INSERT INTO t VALUES ('a', 4); COMMIT`);
    await running.kill("SIGKILL");
    await s.sql("UPDATE t SET id = 'b' WHERE id = 'a'");
    await s.once(s.mysql);

    const { a, b, ...copied } = historyOf(await s.events("t"), ({ op, before, after }) => op + (after ?? before).n);
    expect(a).toEqual(["c1", "u2", "u3", "d3", "tombstone", "c4", "d4", "tombstone"]);
    expect(b).toEqual(["c4"]);
    expect(Object.values(copied)).toEqual(Array(100).fill(["r0"]));
    const records = await s.kafka.read(s.topic("t"));
    await s.kafka.createTopic("twin", 7);
    const keys = records.map(({ key }) => ({ key, value: "" }));
    expect(records.map(({ partition }) => partition)).toEqual(await s.kafka.produce("twin", keys));
    expect(await s.kafka.describe(`_tailrace.${s.name}.default`)).toMatchObject({ "cleanup.policy": "compact" });
  });

  itWhenLong(
    "sends each update of a document, with the document as it is now, and names one that is too large",
    async () => {
      const people = s.collection("people");
      await people.insertMany([1, 2].map((_id) => ({ _id, n: 0 })));
      await s.once(s.mongodb, { schemas: false });
      for (const _id of [1, 1, 2]) await people.updateOne({ _id }, { $inc: { n: 1 } });
      await people.deleteOne({ _id: 2 });
      await s.once(s.mongodb);
      const word = ({ op, after, updateDescription }) => [op, JSON.parse(after), updateDescription?.updatedFields];
      expect(historyOf(await s.events("people"), word)).toEqual({
        1: [
          ["r", { _id: 1, n: 0 }, undefined],
          ["u", { _id: 1, n: 2 }, '{"n": 1}'],
          ["u", { _id: 1, n: 2 }, '{"n": 2}'],
        ],
        2: [["r", { _id: 2, n: 0 }, undefined], ["u", null, '{"n": 1}'], ["d", null, undefined], "tombstone"],
      });
      expect((await s.kafka.read(s.topic("people"))).at(-1).key).toBe('{"id":"2"}');

      await people.insertMany([{ _id: 3 }, { _id: "big", photo: randomBytes(1_500_000) }]);
      const refused = await s.tryOnce(s.mongodb);
      expectFailure(refused, 1, /too large for the topic/, new RegExp(`${s.name}\\.people`), /key: +"big"/);
      const [, needed] = /max\.message\.bytes to (\d+)/.exec(refused.stderr);
      await s.kafka.configure(s.topic("people"), { "max.message.bytes": needed });
      await s.once(s.mongodb);
      expect((await s.events("people")).slice(7).map(({ key }) => key.id)).toEqual(["3", '"big"']);
    },
  );
});
