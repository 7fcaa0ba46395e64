import { MongoClient } from "mongodb";
import { afterAll, afterEach, beforeAll, beforeEach, expect, it } from "vitest";
import { startStandalone } from "./mongod.js";
import { startProxy } from "./proxy.js";
import { describeWithMongo } from "./suites.js";

describeWithMongo("the fault proxy", () => {
  const INSERT = { name: "insert", collection: "items" };
  let server;
  let proxy;
  let client;
  const stored = () => server.client.db("shop").collection("items");
  const insert = (document) => client.db("shop").collection("items").insertOne(document);

  beforeAll(async () => {
    server = await startStandalone();
  });
  afterAll(() => server?.stop());

  beforeEach(async () => {
    await stored().deleteMany({});
    proxy = await startProxy(server.members[0]);
    client = await new MongoClient(proxy.uri, { socketTimeoutMS: 1500 }).connect();
  });
  afterEach(async () => {
    await client.close();
    await proxy.stop();
  });

  it.each([
    ["refuse", /closed|reset/i, 0],
    ["writeThenFail", /closed|reset/i, 1],
    ["neverReply", /timed out/, 1],
  ])("%s fails the nth request and no other", async (fault, message, written) => {
    proxy[fault](INSERT, { nth: 2 });
    await insert({ _id: 1, manyChunks: "x".repeat(1e6) });
    await expect(insert({ _id: 2 })).rejects.toThrow(message);
    await insert({ _id: 3 });
    expect(await stored().countDocuments({ _id: 2 })).toBe(written);
    expect(proxy.fired).toBe(1);
  });

  it("replies late", async () => {
    proxy.replyLate(300, ({ name }) => name === "insert");
    const started = performance.now();
    await insert({ _id: 1 });
    expect(performance.now() - started).toBeGreaterThan(290);
  });

  it("goes silent, and lets new connections through when resumed", async () => {
    await insert({ _id: 1 });
    proxy.goSilent();
    await expect(insert({ _id: 2 })).rejects.toThrow(/timed out/);
    proxy.resume();
    await insert({ _id: 3 });
    expect(await stored().distinct("_id")).toEqual([1, 3]);
  });
});
