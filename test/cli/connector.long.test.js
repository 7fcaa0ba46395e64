import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { killConnector } from "../faults/connector-campaign.js";
import { Connector, toMongo } from "../support/connector.js";
import { expectFailure, range, useScenario } from "../support/scenario.js";
import { describeWithMongo } from "../support/suites.js";
import { Workload } from "../support/workload.js";

describeWithMongo("tailrace mongo-connector, with passwords and TLS", () => {
  const s = useScenario({ source: { auth: true, tls: true }, target: { auth: true } });

  it("signs in to both, and shows no password", async () => {
    const roles = ["local", s.name].map((db) => ({ role: "read", db }));
    await s.source.addUser("me", "s3cr@t", [...roles, { role: "clusterMonitor", db: "admin" }]);
    await s.target.addUser("you", "s3cr:t", ["root"]);
    await s.db.collection("a").insertOne({ _id: 1 });
    const args = { clientOptions: { username: "you", password: "s3cr:t", w: "majority" } };
    const manager = { docManager: "mongo_doc_manager", targetURL: s.target.members[0].host, args };
    const connector = new Connector(s, [manager], { mainAddress: s.source.members[0].host, verbosity: 3 });
    const flags = ["-a", "me", "--ssl-ca-certs", s.source.caFile, "--ssl-certificate-policy", "required"];
    const results = [await connector.run(...flags, "-p", "s3cr")];
    expectFailure(results[0], 2, /password/);
    for (const text of ["s3cr@t\r\n", " s3cr @t\n"]) {
      writeFileSync(s.file("password"), text);
      results.push(await connector.catchUp(...flags, "-f", "password"));
    }
    await s.expectEqual(["mongodb"]);
    expect(JSON.stringify(results) + readFileSync(`${connector.path}.tailrace/receipt`)).not.toContain("s3cr");
  });

  it.each([1, 2])(
    "ends equal under SIGKILL, with or without its own folder, seed %i",
    { timeout: 400_000 },
    async (seed) => {
      const databases = [s.name, `${s.name}b`];
      const workload = new Workload(s.source.client, { seed, databases });
      await workload.populate(1000);
      const namespaces = Object.fromEntries(databases.map((name) => [`${name}.*`, true]));
      await killConnector(new Connector(s, [toMongo(s)], { namespaces }), seed, () => workload.step());
      await s.expectEqual(["mongodb"], { databases });
    },
  );
});

describeWithMongo("tailrace mongo-connector, from a sharded cluster", () => {
  const s = useScenario({ source: { shards: 2 } });

  it("goes on from a position for each shard, keeps both current, and dumps if one is missing", async () => {
    const [a, connector] = [s.db.collection("a"), new Connector(s, [toMongo(s)])];
    const newest = async ({ client }) =>
      (
        await client
          .db("local")
          .collection("oplog.rs")
          .findOne({}, { sort: { $natural: -1 } })
      ).ts.toBigInt();
    const copiedIds = () => s.targetDb.collection("a").distinct("_id");
    await s.source.enableSharding(s.name);
    await s.source.shardCollection(`${s.name}.a`, { _id: 1 }, [{ _id: 100 }]);
    await a.insertOne({ _id: 100 });
    await a.insertOne({ _id: 0 });
    const first = await newest(s.source.shards[0]);
    await a.insertOne({ _id: 1 });
    await a.insertOne({ _id: 101 });
    const second = await newest(s.source.shards[1]);
    await a.insertOne({ _id: 102 });
    writeFileSync(connector.path, `[["shard1", ${second}], ["shard0", ${first}]]`);
    await connector.catchUp();
    expect(await copiedIds()).toEqual([1, 101, 102]);
    expect(Object.values(connector.marks()).map((ts) => ts > second)).toEqual([true, true]);

    rmSync(`${connector.path}.tailrace`, { recursive: true });
    await s.source.moveChunk(`${s.name}.a`, { _id: 100 }, "shard0");
    await a.insertMany(range(2, (n) => ({ _id: 2 + 101 * n })));
    await connector.catchUp();
    expect(await copiedIds()).toEqual([1, 2, 101, 102, 103]);

    writeFileSync(connector.path, `["shard0", ${connector.marks().shard0}]`);
    expect((await connector.catchUp()).stderr).toMatch(/no position for shard1/);
    await s.expectEqual(["mongodb"]);
  });
});
