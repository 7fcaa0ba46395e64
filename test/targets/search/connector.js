// The expected documents are worked out from mongo-connector's doc managers, and from what Python prints.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { Binary, DBRef, Decimal128, Double, GridFSBucket, Long, MinKey, ObjectId, Timestamp, UUID } from "mongodb";
import { describe, expect, it } from "vitest";
import { run } from "../../support/cli.js";
import { Connector, elasticDocuments, integerOf, solrDocuments, toElastic, toSolr } from "../../support/connector.js";
import { freePort } from "../../support/mongod-process.js";
import { expectFailure, expectSuccess, range } from "../../support/scenario.js";
import { itWhenLong } from "../../support/suites.js";
import { until } from "../../support/wait.js";

const HEX = "0123456789abcdef01234567";
const DASHED = "0f8fad5b-d9cb-469f-a165-70867728950e";
const VALUES = {
  a: { b: 1, none: {}, nan: Number.NaN },
  e: [6, { x: 7 }, [true]],
  empty: "",
  nothing: null,
  some: [1.5, Number.POSITIVE_INFINITY],
  whole: new Double(5),
  at: [new Date(1e12), new Date(1e12 + 6)],
  ref: new DBRef("c", new ObjectId(HEX)),
  odd: [new UUID(DASHED), new Binary(Buffer.from("hi"), 5), /a/im, Decimal128.fromString("1.10")],
  rare: [new Timestamp({ t: 1, i: 2 }), new MinKey()],
};
const ODD = [DASHED.replaceAll("-", ""), "aGk=", "/a/im", "1.10"];
const RARE = ["Timestamp(1, 2)", "MinKey()"];
const REF = `DBRef('c', ObjectId('${HEX}'))`;
const IDS = [
  [new UUID(DASHED), DASHED],
  [new Double(2), "2.0"],
  [1e-7, "1e-07"],
  [Long.fromString("9007199254740993"), "9007199254740993"],
  [true, "True"],
  [new Date(1e12), "2001-09-09 01:46:40"],
  [{ a: "it's", b: [null, new Date(0)] }, `{'a': "it's", 'b': [None, datetime.datetime(1970, 1, 1, 0, 0)]}`],
  ["a,b ${x}", "a,b ${x}"],
];

const numbered = (name, values) => Object.fromEntries(values.map((value, place) => [`${name}.${place}`, value]));

export function searchConnectorTests(s) {
  const both = async (options) => new Connector(s, [await toSolr(s), toElastic(s)], options);
  const ids = async () => [Object.keys(await solrDocuments(s)).sort(), Object.keys(await elasticDocuments(s)).sort()];

  describe("mongo-connector", () => {
    it("writes the documents that its doc managers wrote, and nothing else into Solr", async () => {
      await s.db.collection("a").insertOne({ _id: new ObjectId(HEX), ...VALUES });
      for (const [place, [_id]] of IDS.entries()) await s.db.collection(`k${place}`).insertOne({ _id });
      await s.db.collection("notes.files").insertOne({ _id: "ordinary" });
      const upload = new GridFSBucket(s.db).openUploadStream("f");
      await new Promise((done) => upload.end("bytes", done));
      const before = integerOf(await s.position());
      const { stderr } = await (await both()).catchUp();
      expect(stderr).toMatch(/holds NaN or an infinity/);
      expect(stderr).toMatch(/fs\.chunks holds GridFS files/);
      expect(await ids()).toEqual(range(2, () => [HEX, "ordinary", ...IDS.map(([, id]) => id)].sort()));
      expect((await solrDocuments(s))[HEX]).toEqual({
        ...{ ns: `${s.name}.a`, "a.b": "1", "e.0": "6", "e.1.x": "7", "e.2.0": "true", "some.0": "1.5" },
        ...{ whole: "5.0", ref: REF, ...numbered("odd", ODD), ...numbered("rare", RARE) },
        ...numbered("at", ["2001-09-09T01:46:40Z", "2001-09-09T01:46:40.006000Z"]),
      });
      expect((await elasticDocuments(s))[HEX]).toEqual({
        ...{ a: { b: 1, none: {} }, e: VALUES.e, empty: "", nothing: null, whole: 5, ref: REF, odd: ODD, rare: RARE },
        at: ["2001-09-09T01:46:40", "2001-09-09T01:46:40.006000"],
      });
      const [, ts] = /"_ts":(\d+)/.exec(await s.solr.text("GET", `/solr/${s.name}/get?id=${HEX}`));
      expect(BigInt(ts) >= before && BigInt(ts) <= integerOf(await s.position())).toBe(true);
      expect(await s.solr.text("GET", `/solr/${s.name}/config/params`)).not.toContain("tailrace");
    });

    it("takes over what mongo-connector wrote, drops only a collection's own, and hands over to sync", async () => {
      const [a, b] = [s.db.collection("a"), s.db.collection("b")];
      const old = { 1: "a", 2: "a", 3: "a", 4: "b", 5: "b" };
      const connector = await both();
      for (const [id, name] of Object.entries(old)) {
        const ns = `${s.name}.${name}`;
        await s.db.collection(name).insertOne({ _id: Number(id), n: "source", gone: "x" });
        await s.solr.text("POST", `/solr/${s.name}/update`, [{ id, ns, n: "old" }]);
        await s.opensearch.text("PUT", `/${s.name}/_doc/${id}`, { n: "old" });
        await s.opensearch.text("PUT", `/typed${s.name}/_doc/${id}`, { ns, _ts: 1 });
      }
      connector.config.docManagers[1].args = { meta_index_name: `typed${s.name}` };
      await connector.leaveHere();
      await a.updateOne({ _id: 1 }, { $unset: { gone: 1 } });
      await a.deleteOne({ _id: 2 });
      await b.drop();
      await connector.catchUp();
      expect(await elasticDocuments(s)).toEqual({ 1: { n: "source" }, 3: { n: "old" } });
      const ns = `${s.name}.a`;
      expect(await solrDocuments(s)).toEqual({ 1: { ns, n: "source" }, 3: { ns, n: "old" } });

      await a.rename("c");
      await s.db.collection("c").deleteOne({ _id: 1 });
      await s.db.collection("c").insertOne({ _id: new Double(1), list: ["x"] });
      const native = expectSuccess(await connector.run("--print-config")).stdout;
      writeFileSync(s.file("native.yaml"), native);
      expectSuccess(await run(["sync", "--config", s.file("native.yaml"), "--once"]));
      expect(await elasticDocuments(s)).toEqual({ "1.0": { list: ["x"] }, 3: { n: "source", gone: "x" } });
      expect((await solrDocuments(s))["1.0"]).toEqual({ ns: `${s.name}.c`, "list.0": "x" });

      await s.db.collection("c").deleteOne({ _id: 1 });
      await s.db.collection("c").insertOne({ _id: 1 });
      await connector.catchUp();
      expect(await ids()).toEqual(range(2, () => ["1", "3"]));
      await s.solr.text("POST", `/solr/${s.name}/update`, [{ id: "stale", ns: `${s.name}.c` }]);
      writeFileSync(s.file("native.yaml"), native.replace(/^(from|overlapUntil):.*/gm, ""));
      expectSuccess(await run(["sync", "--config", s.file("native.yaml"), "--once", "--resync"]));
      expect(await ids()).toEqual(range(2, () => ["1", "3"]));
      await s.solr.text("POST", `/solr/${s.name}/update`, [{ id: "theirs", ns: `${s.name}2.c` }]);
      await s.db.dropDatabase();
      await connector.catchUp();
      expect(await ids()).toEqual([["theirs"], []]);
    });

    itWhenLong("stops at a collision in each engine, and lets a document move between collections", async () => {
      const [a, b] = [s.db.collection("a"), s.db.collection("b")];
      await a.insertMany(range(2, (_id) => ({ _id, from: "a" })));
      await b.insertOne({ _id: 9 });
      const connector = await both({ exclude_fields: ["none"] });
      await connector.catchUp();
      const before = readFileSync(connector.path);
      await a.replaceOne({ _id: 0 }, { from: "a again" });
      await a.updateOne({ _id: 0 }, { $set: { n: 1 } });
      await a.deleteOne({ _id: 0 });
      await b.insertOne({ _id: 0, from: "b" });
      await connector.catchUp();
      // A replay meets the id where it has moved to.
      writeFileSync(connector.path, before);
      await connector.catchUp("--batch-size", "1");
      await b.insertOne({ _id: 1, from: "b" });
      for (const manager of connector.config.docManagers) {
        connector.config.docManagers = [manager];
        expectFailure(await connector.run(), 1, /Ids collide/, new RegExp(`${s.name}\\.a`), /key: 1/);
      }
      for (const found of [await solrDocuments(s), await elasticDocuments(s)])
        expect([found[0].from, found[1].from]).toEqual(["b", "a"]);
      rmSync(connector.path);
      expectFailure(await connector.run(), 1, /Ids collide/);
    });

    it("takes the copy that convertToCapped makes for no collision", async () => {
      await s.db.collection("a").insertOne({ _id: 1 });
      const connector = await both();
      await connector.catchUp();
      await s.db.command({ convertToCapped: "a", size: 8192 });
      await s.db.collection("a").insertOne({ _id: 2 });
      await connector.catchUp();
      expect(await ids()).toEqual(range(2, () => ["1", "2"]));
    });

    itWhenLong("has a refused document tried again by sync --retry-rejects, with the printed config", async () => {
      const index = `typed${s.name}`;
      await s.opensearch.text("PUT", `/${index}`, { mappings: { properties: { n: { type: "long" } } } });
      await s.db.collection("a").insertMany([1, "heavy"].map((n, _id) => ({ _id, n })));
      const connector = new Connector(s, [toElastic(s)], {
        continueOnError: true,
        namespaces: { [`${s.name}.a`]: `${index}.a` },
      });
      await connector.catchUp();
      expect(await elasticDocuments(s, index)).toEqual({ 0: { n: 1 } });
      const properties = { n: { type: "long", ignore_malformed: true } };
      await s.opensearch.text("PUT", `/${index}/_mapping`, { properties });
      writeFileSync(s.file("native.yaml"), expectSuccess(await connector.run("--print-config")).stdout);
      expectSuccess(await run(["sync", "--config", s.file("native.yaml"), "--once", "--retry-rejects"]));
      expect(await elasticDocuments(s, index)).toEqual({ 0: { n: 1 }, 1: { n: "heavy" } });
    });

    it("keeps equal ids of two databases apart in Elasticsearch, by the next node that answers", async () => {
      const other = s.source.client.db(`${s.name}X`);
      for (const db of [s.db, other]) await db.collection("a").insertOne({ _id: 1, at: new Date(0) });
      await s.opensearch.text("PUT", `/${s.name}`, { settings: { refresh_interval: -1 } });
      const targetURL = [`127.0.0.1:${await freePort()}`, s.opensearch.host];
      const options = { namespaces: { [`${s.name}*.a`]: true }, timezoneAware: true };
      const connector = new Connector(s, [{ ...toElastic(s), targetURL, autoCommitInterval: 0.2 }], options);
      const running = connector.start();
      await until(async () => (await elasticDocuments(s, s.name, { refreshes: false }))[1], "a refresh");
      await connector.caughtUp(running);
      await s.db.collection("a").drop();
      await connector.caughtUp(running);
      expect(await elasticDocuments(s)).toEqual({});
      expect(await elasticDocuments(s, `${s.name}x`)).toEqual({ 1: { at: "1970-01-01T00:00:00+00:00" } });
    });

    itWhenLong("keeps a field that Solr does not store, and passes no document that Solr refuses", async () => {
      const fields = [
        { name: "body", type: "string", stored: false, docValues: false },
        { name: "n", type: "pint" },
      ];
      const connector = new Connector(s, [{ ...(await toSolr(s, fields)), autoCommitInterval: 0, bulkSize: 1 }]);
      const a = s.db.collection("a");
      await a.insertOne({ _id: 1, body: "words", n: 1, other: "x".repeat(99) });
      expect((await connector.catchUp()).stderr).toMatch(/the field other is dropped/);
      await a.updateOne({ _id: 1 }, { $set: { n: new Double(2) } });
      await connector.catchUp();
      const { response } = await s.solr.json("GET", `/solr/${s.name}/select?q=body:words&fl=n`);
      expect(response.docs).toEqual([{ n: 2 }]);

      await a.insertMany([{ _id: 2, n: "many" }, { _id: 3, ns: "mine" }, { _id: 4 }]);
      const refusedAt = integerOf(await s.position());
      expectFailure(await connector.run(), 1, /refused a record/, /--continue-on-error/);
      expect(connector.marks().rs0).toBeLessThan(refusedAt);
      await connector.catchUp("--continue-on-error");
      expect(Object.keys(await solrDocuments(s, { commits: false })).sort()).toEqual(["1", "4"]);

      rmSync(connector.path);
      expectFailure(await connector.run("-u", "_id"), 2, /unique key id, and uniqueKey says _id/);
    });
  });
}
