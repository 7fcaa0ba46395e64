// What the engines refuse, and what a pipeline must leave alone.
import { readdirSync, readFileSync } from "node:fs";
import { Double, Long } from "mongodb";
import { describe, expect, it } from "vitest";
import { elasticDocuments } from "../../support/connector.js";
import { expectFailure, range } from "../../support/scenario.js";

const BOTH = ["opensearch", "solr"];

export function searchRefusalTests(s) {
  const typed = () => ["--rename", `${s.name}.*=typed${s.name}.*`];
  const hits = (index) => elasticDocuments(s, index, { refreshes: false });
  const docs = async (core) => {
    const { response } = await s.solr.json("GET", `/solr/${core}/select?q=*:*&sort=id+asc&rows=1000`);
    return response.docs.map(({ _version_, _root_, ...rest }) => rest);
  };
  const rejected = () =>
    readdirSync(s.file("state/rejects")).flatMap((name) => {
      const lines = readFileSync(s.file("state/rejects", name), "utf8").split("\n");
      return lines.filter(Boolean).map((line) => JSON.parse(line));
    });

  it("drops only what came from a dropped database, and keeps the user's own index with its mappings", async () => {
    const [farm, farm2] = [s.db, s.source.client.db(`${s.name}2`)];
    const own = `/typed${s.name}.own`;
    await s.opensearch.text("PUT", own, { mappings: { properties: { n: { type: "keyword" } } } });
    await s.opensearch.text("PUT", `/${s.name}.other/_doc/1?refresh`, { keep: true });
    for (const db of [farm, farm2])
      for (const name of ["a", "a:b", "own"]) await db.collection(name).insertOne({ n: 1 });
    const flags = ["--include", `${s.name}*`, "--rename", `${s.name}.own=typed${s.name}.own`];
    await s.once(BOTH, flags);
    await farm.collection("a").drop();
    await s.once(["solr"], flags);
    await s.expectEqual(["solr"], { select: (ns) => !ns.endsWith(".own") });
    await farm.dropDatabase();
    await s.once(BOTH, flags);
    await s.expectEqual(BOTH, { databases: [s.name, `${s.name}2`] });
    expect(await hits(`${s.name}.other`)).toEqual({ 1: { keep: true } });
    expect(await hits(own.slice(1))).toEqual({});
    expect(await s.opensearch.text("GET", `${own}/_mapping`)).toContain('"keyword"');
  });

  it("refuses an index that holds data, a time series, and an update from files", async () => {
    const from = await s.nextPosition();
    await s.db.collection("a").insertOne({ _id: 1, pad: "p".repeat(200) });
    await s.opensearch.text("PUT", `/${s.name}.a/_doc/9`, { theirs: true });
    expectFailure(await s.tryOnce(["opensearch"]), 2, /already holds data/);
    await s.db.collection("a").updateOne({ _id: 1 }, { $set: { n: 1 } });
    const dump = await s.dump(s.file("oplog.bson"), from);
    expectFailure(await s.tryOnce(["solr"], ["--batch-ops", "1"], dump), 1, /needs the whole document/);
    await s.db.createCollection("readings", { timeseries: { timeField: "at" } });
    expectFailure(await s.tryOnce(["solr"]), 1, /time series/, /--exclude/);
  });

  it("waits while the server answers 429, and loses nothing", async () => {
    const block = (value) =>
      s.opensearch.text("PUT", `/${s.name}.a/_settings`, { "index.blocks.read_only_allow_delete": value });
    await s.db.collection("a").insertOne({ _id: 1 });
    await s.once(["opensearch"]);
    await block(true);
    await s.db.collection("a").insertOne({ _id: 2 });
    const running = s.start(["opensearch"], ["--timeout", "2s"]);
    await running.waitFor(/429/);
    await block(null);
    await s.becomesEqual(["opensearch"]);
  });

  it("refuses a request of an earlier run that comes late", async () => {
    await s.db.collection("a").insertOne({ _id: 1, n: 1 });
    await s.once(["opensearch"]);
    const { _version } = await s.opensearch.json("GET", `/${s.name}.a/_doc/1`);
    await s.db.collection("a").updateOne({ _id: 1 }, { $set: { n: 2 } });
    await s.once(["opensearch"]);
    const late = s.opensearch.text("PUT", `/${s.name}.a/_doc/1?version=${_version}&version_type=external_gte`, {
      n: 1,
    });
    await expect(late).rejects.toThrow(/409/);
  });

  describe.each(BOTH)("a document that %s refuses", (kind) => {
    it("stops the pipeline, or is recorded, counted and retried", async () => {
      const core = `typed${s.name}`;
      const target =
        kind === "solr" ? await s.solr.createCore(core, { "add-field": { name: "weight", type: "pint" } }) : kind;
      const count = async () => (kind === "solr" ? await docs(core) : Object.keys(await hits(`${core}.a`))).length;
      const parcels = s.db.collection("a");
      await parcels.insertOne({ _id: 0, weight: 1 });
      await s.once([target], typed());
      await parcels.insertMany(range(30, (at) => ({ _id: at + 1, weight: at === 6 || at === 20 ? "heavy" : at })));
      for (const _ of [1, 2])
        expectFailure(await s.tryOnce([target], typed()), 1, /heavy/, /\b7\b/, /--on-reject record/);

      const flags = [...typed(), "--on-reject", "record", "--json"];
      expect(JSON.parse((await s.once([target], flags)).stdout).targets[0].rejected).toBe(2);
      expect(rejected()).toMatchObject(["7", "21"].map((key) => ({ key, reason: expect.stringContaining("heavy") })));
      expect(await count()).toBe(29);

      await parcels.updateOne({ _id: 7 }, { $set: { weight: 7 } });
      await s.once([target], [...flags, "--retry-rejects"]);
      expect(rejected().map(({ key }) => key)).toEqual(["21"]);
      expect(await count()).toBe(30);
    });
  });

  it("warns of a value that a boolean field of Solr would misread", async () => {
    const values = { a: true, b: "False", c: 1, d: 0, word: "yes", number: 2, list: [true, "tea"] };
    const fields = Object.keys(values).map((name) => ({ name, type: name === "list" ? "booleans" : "boolean" }));
    const target = await s.solr.createCore(s.name, { "add-field": fields });
    await s.db.collection("a").insertOne({ _id: 1, ...values, note_s: "yes" });
    const { stderr } = await s.once([target]);
    expect(stderr.match(/(?<=the boolean field )\S+/g)).toEqual(["word", "number", "list"]);
  });

  it("follows Solr's schema, says once what it drops, and keeps what it checkpointed through a crash", async () => {
    const fields = [
      { name: "colours", type: "strings" },
      { name: "items.sku", type: "strings" },
      { name: "sizes.0", type: "pint" },
      { name: "depot.bay", type: "pint" },
      { name: "ns", type: "string" },
    ];
    const target = await s.solr.createCore(s.name, { "add-field": fields });
    const item = {
      colours: ["red", "teal"],
      items: [{ sku: "a" }, { sku: "b" }],
      sizes: [3, 4],
      depot: { bay: new Double(5) },
    };
    await s.db.collection("a").insertMany(range(2, (_id) => ({ _id, ...item, note_s: "n", id: "mine", other: 1 })));
    await s.db.collection("b").insertOne({ _id: 0, _version_: 5 });
    const { stderr } = await s.once([target]);
    expect(
      stderr
        .match(/the field \S+ is dropped/g)
        .map((text) => text.split(" ")[2])
        .sort(),
    ).toEqual(["_version_", "id", "other", "sizes"]);
    await s.solr.restart(s.name);
    const flat = { colours: item.colours, "items.sku": ["a", "b"], "sizes.0": 3, "depot.bay": 5, note_s: "n" };
    expect(await docs(s.name)).toEqual([
      ...range(2, (id) => ({ id: `${s.name}.a:${id}`, ns: `${s.name}.a`, ...flat })),
      { id: `${s.name}.b:0`, ns: `${s.name}.b` },
    ]);
    // Given as a JSON number, Solr would store 1.
    await s.db.collection("b").insertOne({ _id: 1, depot: { bay: Long.fromString("9007199254740993") } });
    expectFailure(await s.tryOnce([target]), 1, /9007199254740993/);
  });
}
