// Whose an index or a document is, and what a repair may conclude from an id.
import { Binary, BSON } from "mongodb";
import { describe, expect, it } from "vitest";
import { repair } from "../../pipeline/mending/support.js";
import { run } from "../../support/cli.js";
import { elasticDocuments, toSolr } from "../../support/connector.js";
import { expectFailure, expectSuccess, range } from "../../support/scenario.js";
import { itWhenLong } from "../../support/suites.js";
import { listed, verified } from "../../verify/support.js";

const OPENSEARCH = ["opensearch"];

export function searchOwnershipTests(s) {
  const ids = async (index) => Object.keys(await elasticDocuments(s, index)).sort();

  describe.each([
    ["opensearch", "tailrace"],
    ["opensearch", "mongo-connector"],
    ["solr", "tailrace"],
    ["solr", "mongo-connector"],
  ])("a repair of what another program wrote to %s, in %s's layout", (kind, layout) => {
    const isPlain = layout === "tailrace";

    /** The pipeline goes on from now, and so has seen no key. */
    async function adopt(held) {
      const ns = `${s.name}.a`;
      const index = isPlain ? ns : s.name;
      const server = kind === "solr" ? `solr+${(await toSolr(s)).targetURL}` : s.opensearch.uri;
      for (const [id, y] of held) {
        if (kind === "solr")
          await s.solr.text("POST", `/solr/${s.name}/update`, [{ id: isPlain ? `${ns}:${id}` : id, ns, y }]);
        else await s.opensearch.text("PUT", `/${index}/_doc/${encodeURIComponent(id)}`, { y });
        if (kind === "opensearch" && !isPlain)
          await s.opensearch.text("PUT", `/mongodb_meta/_doc/${encodeURIComponent(id)}`, { ns });
      }
      const address = `${server}?layout=${layout}`;
      await s.once([address], ["--from", "now"]);
      const heldIds = async () => {
        if (kind === "opensearch") return ids(index);
        const { response } = await s.solr.json("GET", `/solr/${s.name}/select?q=*:*`);
        return response.docs.map(({ id }) => id.replace(`${ns}:`, "")).sort();
      };
      return { address, heldIds };
    }

    it("does not take an extra id's looks for the type of the keys", async () => {
      const a = s.db.collection("a");
      await a.insertMany(["1", "2", "3"].map((_id) => ({ _id, y: "new" })));
      const { address, heldIds } = await adopt(Object.entries({ 1: "old", 2: "new", 9: "gone" }));
      expect(listed(await verified(s, address, 0, ["--repair"]))).toEqual(["different 1 y", "extra 9", "missing 3"]);
      await a.insertOne({ _id: "9" });
      await s.once([address]);
      // As if the guess had been made just before that insert.
      await repair(s, address, { a: [Buffer.from(BSON.serialize({ _id: 9 }))] });
      expect(await heldIds()).toEqual(["1", "2", "3", "9"]);
    });

    it("keeps a document that a sample of the source passed over", async () => {
      const uuid = "0f8fad5b-d9cb-469f-a165-70867728950e";
      const legacy = new Binary(Buffer.from(uuid.replaceAll("-", ""), "hex"), 3);
      const odd = isPlain ? {} : { [uuid]: legacy, True: true };
      const keys = [["7", "7"], ...Object.entries(odd), ...range(8, (at) => [`!${at}`, `!${at}`])];
      await s.db.collection("a").insertMany(keys.toReversed().map(([, _id]) => ({ _id, y: "new" })));
      const held = keys.slice(0, -8).map(([id]) => id);
      const { address, heldIds } = await adopt([...held, "9"].map((id) => [id, "new"]));
      const found = listed(await verified(s, address, 4, ["--sample", "4"]));
      expect(found.filter((text) => text.startsWith("extra"))).toEqual(["extra 9"]);
      await verified(s, address, 0, ["--sample", "4", "--repair"]);
      expect((await heldIds()).filter((id) => !id.startsWith("!"))).toEqual(held.sort());
    });
  });

  it("leaves another pipeline's index alone, until --resync takes it over", async () => {
    const index = `${s.name}.o`;
    const [first, second] = ["x", "y"].map((letter) => {
      const name = s.name + letter;
      const flags = ["--name", name, "--state", s.file(name), "--include", `${name}.*`, "--once"];
      const args = ["sync", s.source.uri, s.opensearch.uri, ...flags, "--rename", `${name}.*=${s.name}.*`];
      return {
        name,
        o: s.source.client.db(name).collection("o"),
        sync: (...more) => run([...args, "--retry-for", "5s", ...more]),
      };
    });
    for (const { name } of [first, second]) await s.source.client.db(name).createCollection("o");
    expectSuccess(await first.sync());
    expectFailure(await second.sync(), 2, new RegExp(`pipeline "${first.name}"`), /--resync/);
    expectSuccess(await second.sync("--resync"));
    // The two are equal, so a comparison would write nothing.
    expectSuccess(await first.sync("--resync"));
    await first.o.insertOne({ _id: "first" });
    expectSuccess(await first.sync());
    await second.o.drop();
    expectFailure(await second.sync(), 1, new RegExp(`pipeline "${first.name}"`), /--resync/);
    expect(await ids(index)).toEqual(["first"]);

    await second.o.insertOne({ _id: "second" });
    expectSuccess(await second.sync("--resync"));
    await first.o.insertOne({ _id: "late" });
    expectFailure(await first.sync(), 1, new RegExp(`pipeline "${second.name}"`));
    expect(await ids(index)).toEqual(["second"]);

    await s.once(OPENSEARCH, ["--from", "now"]);
    await s.db.collection("o").insertOne({ _id: "third" });
    expect((await s.once(OPENSEARCH, ["--retry-for", "5s"])).stderr).toMatch(
      `taken over from the pipeline "${second.name}"`,
    );
    await s.db.collection("o").insertOne({ _id: "third again" });
    await s.once(OPENSEARCH);
    expect(await ids(index)).toEqual(["second", "third", "third again"]);
  });

  itWhenLong("takes an index over in a repair, from a pipeline whose state is gone", async () => {
    await s.db.collection("o").insertOne({ _id: 1 });
    await s.opensearch.text("PUT", `/${s.name}.o`, {
      mappings: { _meta: { tailrace: `${s.name}.o`, pipeline: "gone" } },
    });
    await verified(s, "opensearch", 0, ["--repair", "--include", `${s.name}.*`]);
    const { mappings } = (await s.opensearch.json("GET", `/${s.name}.o`))[`${s.name}.o`];
    expect(mappings._meta.pipeline).toBe(s.name);
    await s.expectEqual(OPENSEARCH);
  });

  it("refuses two namespaces whose names lead to one index", async () => {
    const index = `${s.name}-all`;
    await s.opensearch.text("PUT", `/${index}`, { aliases: { [`${s.name}.a`]: {}, [`${s.name}.b`]: {} } });
    await s.db.collection("a").insertOne({ _id: 1, from: "a" });
    await s.db.collection("a").deleteOne({ _id: 1 });
    await s.once(OPENSEARCH);
    await s.db.collection("b").insertOne({ _id: 1, from: "b" });
    expectFailure(await s.tryOnce(OPENSEARCH), 1, new RegExp(`${s.name}.a.* the index ${index}`));
    await s.db.collection("a").insertOne({ _id: 1, from: "a" });
    await s.once(OPENSEARCH, ["--exclude", `${s.name}.b`]);
    expect(await elasticDocuments(s, index)).toEqual({ 1: { from: "a" } });
  });

  it("stops at an index that was deleted behind its back, until it is copied again", async () => {
    const a = s.db.collection("a");
    await a.insertOne({ _id: 0 });
    await s.once(OPENSEARCH);
    const remedies = [
      () => s.once(OPENSEARCH, ["--resync"]),
      () => s.once(OPENSEARCH, ["--resync", `${s.name}.a`]),
      () => verified(s, "opensearch", 0, ["--repair"]),
    ];
    for (const remedy of remedies) {
      await s.opensearch.text("DELETE", `/${s.name}.a`);
      await a.insertOne({});
      expectFailure(await s.tryOnce(OPENSEARCH), 1, /has been deleted/, /--resync/);
      await remedy();
      await s.expectEqual(OPENSEARCH);
    }
    await s.opensearch.text("DELETE", `/${s.name}.a`);
    await a.drop();
    await a.insertOne({ _id: 1 });
    await s.once(OPENSEARCH);
    await s.expectEqual(OPENSEARCH);
  }, 120_000);
}
