import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { run } from "../support/cli.js";
import { expectFailure, expectSuccess, range, useScenario } from "../support/scenario.js";
import { describeWithMongo, describeWithServers } from "../support/suites.js";
import { useTables } from "../support/tables/scenario.js";
import { documentCases } from "./documents.js";
import { during, undo } from "./support.js";
import { slowTableCases, tableCases } from "./tables.js";

for (const version of ["5.7", "8.0", "8.4", "9.6", "mariadb"]) {
  describeWithServers(`undo on ${version}`, { mysql: [version] }, () => {
    const s = useTables({ source: { version, gtids: version !== "8.0", args: ["--binlog-format=ROW"] } });
    tableCases(s, { rounds: 6, logsCascades: version === "9.6" });
    slowTableCases(s, version);

    it.runIf(version === "8.4")(
      "undoes a transaction that is larger than its heap",
      async () => {
        await s.sql(`CREATE TABLE t (id INT PRIMARY KEY, pad VARCHAR(2000)); SET cte_max_recursion_depth = 60000;
          INSERT INTO t WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 60000)
          SELECT i, REPEAT(SHA2(i, 256), 30) FROM n`);
        const before = await s.sql("CHECKSUM TABLE t");
        const range = await during(s, "DELETE FROM t");
        expectSuccess(
          await run(["undo", s.source.uri, ...range, "--apply"], { nodeArgs: ["--max-old-space-size=64"] }),
        );
        expect(await s.sql("CHECKSUM TABLE t")).toEqual(before);
      },
      300_000,
    );
  });
}

for (const version of ["5.0", "8.0"]) {
  describeWithMongo(`undo on MongoDB ${version}`, { version }, () => {
    const s = useScenario({ source: { version }, target: null });
    documentCases(s, { rounds: 4, hasPreImages: version !== "5.0" });

    it("refuses a capped collection, a time series and a collection that was made anew", async () => {
      const capped = await s.db.createCollection("capped", { capped: true, size: 4096 });
      const series = await s.db.createCollection("series", { timeseries: { timeField: "at" } });
      const anew = await s.db.createCollection("anew");
      const from = await s.nextPosition();
      for (const collection of [capped, series, anew]) await collection.insertOne({ at: new Date() });
      const until = await s.nextPosition();
      await anew.drop();
      await s.db.createCollection("anew");
      const reasons = [/capped is capped/, /series holds a time series/, /anew has been dropped/];
      expectFailure(await undo(s, ["--from", from, "--until", until, "--apply"]), 1, ...reasons);
    });
  });
}

describeWithMongo("undo on a sharded cluster", { version: "8.0" }, () => {
  const s = useScenario({ source: { version: "8.0", shards: 2 }, target: null });

  it.each(["oplog", "change-stream"])("restores documents on both shards, read by %s", async (read) => {
    await s.source.client.db("admin").command({ shardCollection: `${s.name}.items`, key: { region: "hashed" } });
    const items = s.db.collection("items");
    const { operationTime } = await s.db.command({
      insert: "items",
      documents: range(20, (_id) => ({ _id, region: _id, n: 0 })),
    });
    const before = await items.find().sort({ _id: 1 }).toArray();
    await sleep(1100);
    await items.updateMany({}, { $inc: { n: 1 } });
    await items.deleteMany({ _id: { $lt: 10 } });
    await items.insertOne({ _id: 99, region: 99 });
    const selected = ["--from", `${operationTime.t}:0`, "--include", s.name, "--op", "update"];
    const updates = await run(["log", s.source.uri, ...selected, "--json"]);
    const { position } = JSON.parse(updates.stdout.split("\n")[0]);
    const part = await undo(s, ["--transaction", position, "--read", read]);
    expect(expectSuccess(part).stderr).toMatch(/may be only a part of one updateMany/);
    expectSuccess(await undo(s, ["--from", `${operationTime.t + 1}:0`, "--read", read, "--apply"]));
    expect(await items.find().sort({ _id: 1 }).toArray()).toEqual(before);
  });
});
