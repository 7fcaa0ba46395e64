// One file, since the engines are slow to start. Most tests of them are in search.long.test.js.
import { Binary, Decimal128, Double, Long, ObjectId, UUID } from "mongodb";
import { expect, it } from "vitest";
import { expectedIn, shaped } from "../shaping/support.js";
import { elasticDocuments } from "../support/connector.js";
import { expectFailure, range, useScenario } from "../support/scenario.js";
import { describeWithServers, itWhenLong } from "../support/suites.js";
import { searchConnectorTests } from "./search/connector.js";

const BOTH = ["opensearch", "solr"];

describeWithServers("search targets", { mongodb: true, search: BOTH }, () => {
  const s = useScenario({ target: null, search: { settings: { "http.max_content_length": "300kb" } } });
  const hits = (index) => elasticDocuments(s, index, { refreshes: false });

  it("removes an unset field, and ends without a document that is updated and then deleted", async () => {
    const items = s.db.collection("items");
    await items.insertMany(range(2, (_id) => ({ _id, promo: true, depot: { bay: 1 } })));
    await s.once(BOTH);
    await items.updateMany({}, { $unset: { promo: 1 }, $inc: { "depot.bay": 1 } });
    await items.deleteOne({ _id: 1 });
    await s.once(BOTH, ["--batch-ops", "1"]);
    expect(await hits(`${s.name}.items`)).toEqual({ 0: { depot: { bay: 2 } } });
    await s.expectEqual(BOTH);
  });

  itWhenLong("indexes a document once in a backlog, and leaves out an excluded delete all the same", async () => {
    const items = s.db.collection("items");
    const indexed = async () => (await s.opensearch.json("GET", `/${s.name}.items/_stats`))._all.primaries.indexing;
    const flags = ["--batch-ops", "600"];
    await items.insertMany(range(600, (_id) => ({ _id, n: 0 })));
    await s.once(BOTH);
    const increment = () => items.updateMany({}, { $inc: { n: 1 } });
    await increment();
    await increment();
    await items.deleteMany({ _id: { $lt: 10 } });
    await items.insertMany(range(700, (index) => ({ _id: index < 5 ? index : 1000 + index, n: 20 })));
    await items.replaceOne({ _id: 20 }, { n: 10 });
    await increment();
    await items.deleteMany({ _id: { $gte: 1690 } });
    await s.once(BOTH, flags);
    await s.expectEqual(BOTH);
    // A first batch may be too small to count as a backlog. Without reading ahead, 700 more would be indexed twice.
    expect((await indexed()).index_total).toBeLessThan(600 + (await items.countDocuments()) + 300);

    await increment();
    await items.insertOne({ _id: 5000, n: 1 });
    await items.deleteOne({ _id: 5000 });
    await s.once(["opensearch"], [...flags, "--exclude-transaction", await s.position()]);
    expect((await hits(`${s.name}.items`))[5000]).toEqual({ n: 1 });
  });

  it("begins a refresh before a backlog ends, unless the index has an interval of its own", async () => {
    const indices = { idle: { "search.idle.after": "0s" }, never: { refresh_interval: "-1" } };
    const names = Object.keys(indices);
    const refreshes = async (name) =>
      (await s.opensearch.json("GET", `/${s.name}.${name}/_stats`))._all.primaries.refresh.external_total;
    for (const name of names) await s.db.createCollection(name);
    await s.once(["opensearch"]);
    for (const name of names) await s.opensearch.text("PUT", `/${s.name}.${name}/_settings`, indices[name]);
    for (const name of names)
      await s.db.collection(name).insertMany(range(110, (_id) => ({ _id, text: "x".repeat(100_000) })));
    // A new collection begins a batch, so the last one is surely small. A full one may have a backlog behind it.
    await s.db.collection("small").insertOne({ _id: 1 });
    const before = await Promise.all(names.map(refreshes));
    await s.once(["opensearch"], ["--batch-ops", "20"]);
    const after = await Promise.all(names.map(refreshes));
    // One for each is at the end of the run.
    expect(after.map((count, at) => count - before[at])).toEqual([2, 1]);
    await s.expectEqual(["opensearch"]);
  });

  it("writes ids and values as plain text, with every digit", async () => {
    const uuid = "0f8fad5b-d9cb-469f-a165-70867728950e";
    const hex = "0123456789abcdef01234567";
    const values = {
      big: Long.fromString("9007199254740993"),
      price: Decimal128.fromString("1.10"),
      whole: new Double(2),
      none: Number.NaN,
      far: new Date(Date.UTC(31_000, 0)),
      at: new Date(-1),
      bytes: new Binary(Buffer.from("hi")),
      pattern: /a/i,
    };
    const others = [new UUID(uuid), 'it"s\n', 1.5, { a: 1 }, new Binary(Buffer.alloc(16), 3)].map((_id) => ({ _id }));
    await s.db.collection("Values").insertMany([{ _id: new ObjectId(hex), ...values }, ...others]);
    const { stderr } = await s.once(["opensearch"]);
    expect(stderr).toMatch(/NaN and infinities are written as null/);
    expect(await s.opensearch.text("GET", `/${s.name}.values/_source/${hex}`)).toBe(
      `{"big":9007199254740993,"price":1.10,"whole":2.0,"none":null,"far":${values.far.getTime()},` +
        '"at":"1969-12-31T23:59:59.999Z","bytes":"aGk=","pattern":"/a/i"}',
    );
    const binary = '{"$binary":{"base64":"AAAAAAAAAAAAAAAAAAAAAA==","subType":"03"}}';
    expect(Object.keys(await hits(`${s.name}.values`)).sort()).toEqual(
      [hex, uuid, 'it"s\n', "1.5", '{"a":1}', binary].sort(),
    );
  });

  it("stops, in a later run too, before a second type of key can overwrite the first", async () => {
    await s.db.collection("a").insertMany([{ _id: 10, from: "number" }, { _id: "k1" }]);
    await s.once(BOTH);
    await s.db.collection("a").insertOne({ _id: "10", from: "string" });
    for (const kind of BOTH)
      expectFailure(await s.tryOnce([kind], ["--on-reject", "record"]), 1, /looks alike/, /"10"/);
    expect((await hits(`${s.name}.a`))[10]).toEqual({ from: "number" });
  });

  it("splits what is too large for one request, and names the one document that cannot fit", async () => {
    await s.db.collection("a").insertMany(range(40, (_id) => ({ _id, text: "x".repeat(50_000) })));
    await s.once(["opensearch"]);
    await s.expectEqual(["opensearch"]);
    await s.db.collection("a").insertMany([{ _id: 40 }, { _id: 41, text: "x".repeat(400_000) }, { _id: 42 }]);
    expectFailure(await s.tryOnce(["opensearch"]), 1, /413/, /\b41\b/);
  });

  itWhenLong("gets shaped documents, from the copy and from diffs", async () => {
    const [where, exclude] = [{ shown: true }, ["password", "cards.number"]];
    const flags = shaped(s, { match: "users", where, exclude });
    const users = s.db.collection("users");
    await users.insertMany(range(4, (_id) => ({ _id, shown: _id > 0, password: "x", cards: [{ number: 1, n: 2 }] })));
    await s.once(BOTH, flags);
    await users.updateMany({ _id: { $lt: 2 } }, [{ $set: { shown: { $not: "$shown" } } }]);
    await users.updateOne({ _id: 2 }, { $set: { password: "y", more: 1 } });
    await s.once(BOTH, flags);
    const { database, scope } = expectedIn(s);
    await users
      .aggregate([{ $match: where }, { $unset: exclude }, { $out: { db: database, coll: "users" } }])
      .toArray();
    await s.expectEqual(BOTH, scope);
  });

  searchConnectorTests(s);
});
