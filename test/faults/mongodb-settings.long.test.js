// MongoDB deployments whose own configuration is not the usual one, and the errors that they say may be tried again.
import { MongoClient } from "mongodb";
import { expect, it } from "vitest";
import { mongoFailure } from "../../dist/drivers/mongodb/errors.js";
import { range, useScenario } from "../support/scenario.js";
import { describeWithMongo } from "../support/suites.js";
import { until } from "../support/wait.js";

const MONGODB = ["mongodb"];
const PEER = { title: "The target", roles: "" };
/** Some that a server may label. One that needs further fields would crash a server that is told to give it. */
const CODES = [24, 112, 202, 234, 239, 244, 246, 250, 267, 272, 317, 358, 384, 402];
const admin = (deployment, command) => deployment.client.db("admin").command(command);

describeWithMongo("MongoDB with settings of its own", { version: "8.0" }, () => {
  const s = useScenario({ source: { version: "8.0", auth: true }, target: { version: "8.0" } });

  it("is asked again after each error that it labels so", async () => {
    const client = await new MongoClient(s.target.uri, { appName: "asking", minHeartbeatFrequencyMS: 1 }).connect();
    const db = client.db(s.name);
    await db.collection("a").insertOne({});
    const session = client.startSession();
    const asks = {
      insert: async () => {
        session.startTransaction();
        await db.command({ insert: "a", documents: [{}] }, { session }).finally(() => session.abortTransaction());
      },
      aggregate: () => db.command({ aggregate: "a", pipeline: [{ $changeStream: {} }], cursor: {} }),
    };
    const labelled = [];
    for (const errorCode of CODES) {
      for (const [command, ask] of Object.entries(asks)) {
        const data = { failCommands: [command], errorCode, appName: "asking" };
        await admin(s.target, { configureFailPoint: "failCommand", mode: { times: 1 }, data });
        const error = await ask().catch((thrown) => thrown);
        if (error?.errorLabels.length > 0) labelled.push(error);
      }
    }
    await client.close();
    expect(labelled.length).toBeGreaterThan(8);
    const stopping = labelled.filter((error) => mongoFailure(error, PEER).kind !== "transient");
    expect(stopping.map(({ code, codeName, errorLabels }) => `${code} ${codeName} ${errorLabels}`)).toEqual([]);
  });

  it("is asked again when the address allows too short a wait for a connection", async () => {
    const client = await new MongoClient(s.target.uri, { maxPoolSize: 1, waitQueueTimeoutMS: 300 }).connect();
    const holding = client.db("admin").command({ sleep: 1, millis: 1500, lock: "none" });
    const ping = client.db("admin").command({ ping: 1 });
    const [, { reason: error }] = await Promise.allSettled([holding, ping]);
    await client.close();
    expect(mongoFailure(error, PEER)).toMatchObject({ kind: "transient" });
  });

  it("takes compressed messages", async () => {
    const compressed = ({ uri }) => `${uri}&compressors=zlib`;
    await s.db.collection("a").insertMany(range(500, (_id) => ({ _id, n: 0 })));
    await s.once([compressed(s.target)], [], compressed(s.source));
    await s.db.collection("a").updateMany({}, { $inc: { n: 1 } });
    await s.once([compressed(s.target)], [], compressed(s.source));
    await s.expectEqual(MONGODB);
  });

  it("is read to the end under a default limit of time", async () => {
    await s.db.createCollection("a", { capped: true, size: 2 ** 27 });
    await s.db.collection("a").insertMany(range(40_000, (_id) => ({ _id })));
    const limit = (readOperations) =>
      admin(s.source, { setClusterParameter: { defaultMaxTimeMS: { readOperations } } });
    // The limit spares root.
    const reader = await s.source.addUser("reader", "pw", ["readAnyDatabase", { role: "read", db: "local" }]);
    await limit(2);
    const result = await s.tryOnce(["sqlite"], ["--retry-for", "3s"], reader).finally(() => limit(0));
    // On a busy machine a short command meets the limit too, and is retried.
    expect(result.code, result.stderr).toBe(0);
    await s.expectEqual(["sqlite"]);
  });

  it("patches the newest document where reads are of a majority by default, and writes are not", async () => {
    const target = [`${s.target.uri}&w=1`];
    const things = s.db.collection("things");
    const pad = "x".repeat(500);
    await things.insertOne({ _id: 1, pad });
    await admin(s.target, { setDefaultRWConcern: 1, defaultReadConcern: { level: "majority" } });
    const running = s.start(target);
    await s.becomesEqual(MONGODB);
    const stored = () => s.targetDb.collection("things").findOne({}, { readConcern: { level: "local" } });
    // A majority then stays where it is, as it does while the secondaries lag.
    await admin(s.target, { configureFailPoint: "disableSnapshotting", mode: "alwaysOn" });
    for (const round of ["a", "b"]) {
      await s.source.client.withSession((session) =>
        session.withTransaction(async () => {
          for (let n = 0; n < 20; n++) await things.updateOne({}, { $set: { [round + n]: n } }, { session });
        }),
      );
      await until(async () => `${round}19` in (await stored()), "the updates");
    }
    await admin(s.target, { configureFailPoint: "disableSnapshotting", mode: "off" });
    await running.kill();
    expect(await stored()).toEqual(await things.findOne());
  });
});

describeWithMongo("a MongoDB target with a member that is down", () => {
  const s = useScenario({ target: { members: [{}, { priority: 0 }, { priority: 0 }] } });

  it("gets its indexes", async () => {
    await s.db.collection("a").insertOne({ _id: 1, n: 1 });
    await s.db.collection("a").createIndex({ n: 1 });
    await s.target.members[2].kill();
    await s.start(MONGODB, ["--once"]).waitFor(/applied, at/, 20_000);
    await s.expectEqual(MONGODB);
  });
});
