import { expect, it, onTestFinished } from "vitest";
import { check, sync, window } from "../../dist/index.js";
import { complaint, complaints, inMongosh } from "../inspect/support.js";
import { inFolder, jsonOf } from "../monitor/support.js";
import { Connector, toMongo } from "../support/connector.js";
import { startReplicaSet } from "../support/mongod.js";
import { expectFailure, query, useScenario } from "../support/scenario.js";
import { describeWithMongo } from "../support/suites.js";

const version = "5.0";

describeWithMongo("replica sets of 5.0", { version }, () => {
  const s = useScenario({ source: { version }, target: { version } });

  it("are cut over with a TTL index, and told how to turn it on", async () => {
    await s.db.collection("a").createIndex({ at: 1 }, { expireAfterSeconds: 3600 });
    const running = s.start(["mongodb"]);
    await running.waitFor(/following/);
    const steps = `drop the index at_1 of ${s.name}.a, and create it again with expireAfterSeconds: 3600`;
    expect(running.stderr).toContain(steps);
    expect(JSON.stringify(await jsonOf(inFolder(s, "cutover")))).toContain(steps);
    expect((await running.exited).code).toBe(0);
  });

  it("get no plain collection in place of a time series", async () => {
    const series = await s.db.createCollection("m", { timeseries: { timeField: "t" } });
    const connector = new Connector(s, [toMongo(s)]);
    await connector.leaveHere();
    await series.insertOne({ t: new Date() });
    const running = connector.start();
    await connector.caughtUp(running).catch(() => {});
    expectFailure(await running.kill(), 1, /time series \S+\.m, which the target does not have/);
    expect(await s.targetDb.listCollections().toArray()).toEqual([]);
  });

  it("take the commands that check and window print", async () => {
    const set = await startReplicaSet({ version, auth: true });
    onTestFinished(() => set.stop());
    await set.client.db("shop").collection("orders").insertOne({ _id: 1 });
    const options = { source: await set.addUser("reader", "pw", []), targets: `sqlite:${s.sqlite}`, include: "shop" };
    await inMongosh(set.client, complaint(await check(options), "log", "fatal").fix);
    expect(complaints(await check(options))).toEqual([]);
    await sync({ ...options, once: true, state: s.file("state"), onNotice() {} });
    expect(query(s.sqlite, 'SELECT * FROM "shop.orders"')).toHaveLength(1);

    const away = async () => (await window({ source: set.uri, away: "100000h" })).away;
    await inMongosh(set.client, (await away()).remedies[0].commands[0]);
    expect((await away()).canResume).toBe(true);
  });
});
