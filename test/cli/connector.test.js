import { createSocket } from "node:dgram";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { BSON, GridFSBucket } from "mongodb";
import { expect, it, onTestFinished } from "vitest";
import { start } from "../support/cli.js";
import { Connector, toMongo } from "../support/connector.js";
import { expectFailure, expectSuccess, range, useScenario } from "../support/scenario.js";
import { describeWithMongo, itWhenLong } from "../support/suites.js";

describeWithMongo("tailrace mongo-connector", () => {
  const s = useScenario();
  const connect = (options) => new Connector(s, [toMongo(s)], options);
  const copied = (name, db = s.name) => s.target.client.db(db).collection(name).find().sort({ _id: 1 }).toArray();
  const copiedIds = async (name) => (await copied(name)).map(({ _id }) => _id);

  it("dumps and follows from flags alone, with transactions, diffs and renames", async () => {
    const a = s.db.collection("a");
    await a.insertMany(range(3, (_id) => ({ _id, pad: "p".repeat(99), n: { deep: 1 } })));
    const flags = ["-m", s.source.members[0].host, `-t${s.target.members[0].host}`, "--doc-man=mongo_doc_manager"];
    const running = start(["mongo-connector", ...flags, "-n", `${s.name}.*`, "--batch-size", "-1", "-v"], {
      cwd: s.file(),
    });
    await connect().caughtUp(running);
    await s.source.client.withSession((session) =>
      session.withTransaction(async () => {
        await a.updateMany({}, { $inc: { "n.deep": 1 } }, { session });
        await a.insertMany([{ _id: 3 }, { _id: 4 }], { session });
      }),
    );
    await a.rename("b.chunks");
    await connect().caughtUp(running);
    expectFailure(await connect().run(), 1, /already running/, /--oplog-ts/);
    expectSuccess(await running.kill("SIGINT"));
    await s.expectEqual(["mongodb"]);
    expect(readFileSync(connect().path, "utf8")).toMatch(/^\["rs0", \d{19}\]$/);
    expect(readFileSync(s.file("mongo-connector.log"), "utf8")).toMatch(/^[-\d]+ [:\d]+,\d{3} \[INFO\] tailrace:0 - /);
  });

  it.each([
    ["one entry", (ts) => `["rs0", ${ts}]`],
    ["a list, as Windows saves it", (ts) => `\ufeff[\r\n["other", 5],\r\n["rs0", ${ts}]\r\n]\r\n`],
    ["the name of version 2.3", (ts) => `["Collection(Database(MongoClient('h', 1), u'local'), u'oplog.rs')", ${ts}]`],
  ])("goes on from %s, with no copy and no gap", async (_, text) => {
    const [a, connector] = [s.db.collection("a"), connect()];
    await a.insertOne({ _id: "lost", pad: "p".repeat(99) });
    await a.insertOne({ _id: "handled" });
    const { ts } = await s.source.client
      .db("local")
      .collection("oplog.rs")
      .findOne({ ns: `${s.name}.a`, "o._id": "handled" });
    writeFileSync(connector.path, text(ts.toBigInt()));
    await a.insertOne({ _id: "next" });
    await a.updateOne({ _id: "lost" }, { $set: { n: 1 } });
    await connector.catchUp();
    expect(await copied("a")).toEqual([{ _id: "lost", pad: "p".repeat(99), n: 1 }, { _id: "next" }]);
    expect(Object.keys(connector.marks())).toEqual(text(1).includes("other") ? ["other", "rs0"] : ["rs0"]);
  });

  it("stays before a write to a time series that the target lacks, until a dump brings it", async () => {
    const [series, connector] = [await s.db.createCollection("m", { timeseries: { timeField: "t" } }), connect()];
    await series.insertOne({ t: new Date(0) });
    await connector.leaveHere();
    await series.insertOne({ t: new Date() });
    for (const _run of [1, 2]) {
      const running = connector.start();
      await connector.caughtUp(running).catch(() => {});
      expectFailure(await running.kill(), 1, /time series \S+\.m, which the target does not have/);
    }
    for (const _dump of [1, 2]) {
      rmSync(connector.path);
      await series.insertOne({ t: new Date() });
      await connector.catchUp();
      await s.expectEqual(["mongodb"]);
    }
  });

  it("tells once of stored documents that are held back for no collection, and puts them into none", async () => {
    const [connector, bookkeeping] = [connect(), s.target.client.db("_tailrace")];
    await connector.leaveHere();
    await connector.catchUp();
    const pipeline = /^name: (.*)/m.exec((await connector.run("--print-config")).stdout)[1];
    const _id = { pipeline, kind: "document", collection: "", key: "7" };
    const value = BSON.serialize({ _id: 7 });
    await bookkeeping.collection("_tailrace_held").insertOne({ _id, database: s.name, value });
    await s.db.collection("a").insertOne({ _id: 1 });
    expect((await connector.catchUp()).stderr).toMatch(/lacks 1 document of a collection in/);
    expect((await connector.catchUp()).stderr).not.toMatch(/lacks/);
    await s.expectEqual(["mongodb"]);
  });

  it("has what mongo-connector damaged mended by verify --repair, with the printed config", async () => {
    const [a, connector] = [s.db.collection("a"), connect()];
    await a.insertMany(range(3, (_id) => ({ _id, state: "new" })));
    await s.targetDb.collection("a").insertMany([{ _id: 0, state: "old" }, { _id: 1, diff: {} }, { _id: 9 }]);
    await connector.leaveHere();
    await connector.catchUp();
    writeFileSync(s.file("tailrace.yaml"), expectSuccess(await connector.run("--print-config")).stdout);
    expectSuccess(await start(["verify", "--config", s.file("tailrace.yaml"), "--repair"]).exited);
    await s.expectEqual(["mongodb"]);
    await a.updateMany({}, { $set: { n: 1 } });
    await connector.catchUp();
    await s.expectEqual(["mongodb"]);
  });

  it("obeys the file when it is kept alone, set back, emptied or deleted", async () => {
    const [a, copy, connector] = [s.db.collection("a"), s.targetDb.collection("a"), connect()];
    await a.insertOne({ _id: 1 });
    await connector.catchUp();
    const earlier = readFileSync(connector.path);
    await copy.deleteMany({});
    await a.insertOne({ _id: 2 });
    rmSync(`${connector.path}.tailrace`, { recursive: true });
    await connector.catchUp();
    expect(await copiedIds("a")).toEqual([2]);

    await copy.deleteMany({});
    writeFileSync(connector.path, earlier);
    await connector.catchUp();
    expect(await copiedIds("a")).toEqual([2]);

    await copy.insertOne({ _id: "theirs" });
    for (const forget of [() => writeFileSync(connector.path, ""), () => rmSync(connector.path)]) {
      await copy.updateOne({ _id: 2 }, { $set: { damaged: true } });
      forget();
      expect((await connector.catchUp()).stderr).toMatch(/already holds documents/);
      expect(await copied("a")).toEqual([{ _id: 1 }, { _id: 2 }, { _id: "theirs" }]);
    }
  });

  it("stops at a position that the oplog lacks, and leaves the file", async () => {
    const connector = connect();
    const cases = [
      [`["rs0", ${1000n << 32n}]`, 3, /older than its oplog/],
      [`["rs0", ${4_000_000_000n << 32n}]`, 3, /later than its oplog/],
      ['["rs0", 73014', 2, /line 1, column 14/],
    ];
    for (const [text, code, cause] of cases) {
      writeFileSync(connector.path, text);
      expectFailure(await connector.run(), code, cause, /elete .* for a new dump/);
      expect(readFileSync(connector.path, "utf8")).toBe(text);
    }
  });

  it("only dumps, or replays the whole oplog with no dump", async () => {
    const connector = connect();
    await s.db.collection("a").insertOne({ _id: 1 });
    for (const _ of [1, 2]) {
      await s.targetDb.dropDatabase();
      expectSuccess(await connector.run("--only-dump", "--no-dump"));
      await s.expectEqual(["mongodb"]);
    }
    expect(existsSync(connector.path)).toBe(false);
    await s.targetDb.dropDatabase();
    expect((await connector.catchUp("--no-dump", "-v")).stderr).not.toMatch(/copied/);
    await s.expectEqual(["mongodb"]);
  });

  itWhenLong("selects, renames and filters alike in the dump and the log, and copies buckets whole", async () => {
    const { name, db } = s;
    const namespaces = {
      [`${name}.w*`]: { rename: `${name}2.v*`, includeFields: ["a.b"] },
      [`${name}.whole`]: true,
      [`${name}*.x`]: true,
      [`${name}.wrong`]: false,
      [`${name}.fs`]: { gridfs: true },
    };
    const connector = connect({ namespaces, fields: ["k"] });
    const write = async (_id) => {
      for (const each of ["w1", "whole", "wrong", "x", "deep.x"])
        await db.collection(each).insertOne({ _id, k: 1, a: { b: 1, c: 1 }, pad: "p".repeat(99) });
      const upload = new GridFSBucket(db).openUploadStreamWithId(_id, "f", { metadata: { _id } });
      await new Promise((done) => upload.end(Buffer.alloc(300_000, _id), done));
    };
    await write(1);
    await connector.catchUp();
    await write(2);
    await db.collection("w1").updateOne({ _id: 1 }, { $unset: { a: 1 } });
    await connector.catchUp();
    expect(await copied("v1", `${name}2`)).toEqual([
      { _id: 1, k: 1 },
      { _id: 2, k: 1, a: { b: 1 } },
    ]);
    expect(await copied("whole")).toEqual([1, 2].map((_id) => ({ _id, k: 1 })));
    const names = (await s.targetDb.listCollections().toArray()).map((each) => each.name);
    expect(names.sort()).toEqual(["fs.chunks", "fs.files", "whole", "x"]);
    for (const each of ["fs.files", "fs.chunks"])
      expect(await copied(each)).toEqual(await db.collection(each).find().sort({ _id: 1 }).toArray());
    expect((await connector.catchUp("-n", `${name}.more`)).stderr).toMatch(/not those of the last run/);
  });

  it("sends its log to syslog, in the format given", async () => {
    const server = createSocket("udp4");
    onTestFinished(() => server.close());
    await once(server.bind(0, "127.0.0.1"), "listening");
    const host = `127.0.0.1:${server.address().port}`;
    const connector = connect({ logging: { host, facility: "local1", format: "%(levelname)-7s|%(message).9s %%" } });
    writeFileSync(connector.path, '["rs0", 1]');
    const [[message]] = await Promise.all([once(server, "message"), connector.run("-s")]);
    expect(String(message)).toBe(`<139>ERROR  |${connector.path.slice(0, 9)} %\0`);
  });
});
