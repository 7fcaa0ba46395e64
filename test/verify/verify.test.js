import { existsSync } from "node:fs";
import { expect, it } from "vitest";
import { verify } from "../../dist/index.js";
import { run } from "../support/cli.js";
import { expectFailure, query, useScenario } from "../support/scenario.js";
import { describeWithMongo, describeWithServers } from "../support/suites.js";
import { useTables } from "../support/tables/scenario.js";
import {
  expectFoundAndRepaired,
  expectOtherWriterHeeded,
  keepWriting,
  listed,
  makeDocuments,
  makeRows,
  PLANTED,
  plantDocuments,
  plantRows,
  verified,
  verifyArgs,
} from "./support.js";

describeWithMongo("verify, for documents", () => {
  const s = useScenario();

  it("lists each kind of difference, exits with 4, and repairs with no sync running", async () => {
    await makeDocuments(s);
    await s.once(["mongodb"]);
    expect(await verified(s, "mongodb", 0)).toMatchObject({ verdict: "equal", compared: 50 });
    await plantDocuments(s, "mongodb");
    const [command, ...rest] = verifyArgs(s, "mongodb");
    const { code, stdout } = await run([command, "--sample", ...rest]);
    expect(code).toBe(4);
    expect(stdout).toContain(`${s.name}.items: 1 missing, 1 extra, 2 different\n`);
    expect(stdout).toContain("  different 2: label\n");
    await expectOtherWriterHeeded(s, "mongodb");
    await expectFoundAndRepaired(s, "mongodb");
  });

  it("names the other pipeline whose state it cannot read", async () => {
    await s.once(["sqlite"]);
    query(s.sqlite, `UPDATE _tailrace_state SET value = '{"format":99}' WHERE key = 'checkpoint'`);
    const result = await run(verifyArgs(s, "sqlite", ["--repair"]).map((arg) => (arg === s.name ? "other" : arg)));
    expectFailure(result, 2, new RegExp(`under the name "${s.name}" has format 99`), /Upgrade/);
  });

  it("repairs a key that the collation holds equal to the right one", async () => {
    await s.db.createCollection("names", { collation: { locale: "en", strength: 2 } });
    await s.db.collection("names").insertOne({ _id: "a" });
    await s.once(["mongodb"]);
    await s.targetDb.collection("names").deleteOne({ _id: "a" });
    await s.targetDb.collection("names").insertOne({ _id: "A" });
    expect(listed(await verified(s, "mongodb", 0, ["--repair"]))).toEqual(['extra "A"', 'missing "a"']);
    await s.expectEqual(["mongodb"]);
  });

  it("finds only what was planted beside a busy sync, even in a record that never stands still", async () => {
    await makeDocuments(s);
    await s.once(["sqlite"]);
    const running = s.start(["sqlite"]);
    const items = s.db.collection("items");
    const stop = keepWriting(async (step) => {
      await items.updateMany({ _id: { $in: [10, 11] } }, { $inc: { n: 1 } });
      await (step % 2 ? items.deleteOne({ _id: "brief" }) : items.insertOne({ _id: "brief" }));
    });
    await running.waitFor(/following/);
    expect(await verified(s, "sqlite", 0)).toMatchObject({ verdict: "equal", unsettled: 0 });
    query(s.sqlite, `UPDATE "${s.name}.items" SET doc = json_set(doc, '$.label', 'wrong') WHERE _id = '10'`);
    const { verdict, namespaces } = await verified(s, "sqlite", 0, ["--repair"]);
    expect([verdict, namespaces[0].differences]).toMatchObject(["repaired", [{ kind: "different", key: "10" }]]);
    await stop();
    await s.becomesEqual(["sqlite"]);
    expect(running.running).toBe(true);
  });

  it("refuses what it cannot compare, and makes no file", async () => {
    expectFailure(await run(verifyArgs(s, "jsonl")), 2, /cannot read the target jsonl:/);
    const options = { source: s.source.uri, target: s.address("sqlite") };
    await expect(verify(options)).rejects.toThrow(/There is no file/);
    expect([s.jsonl, s.sqlite, s.file("state")].filter(existsSync)).toEqual([]);
    await expect(verify({ ...options, target: s.target.uri, include: "typo.*" })).rejects.toThrow(/Nothing/);
    for (const held of [{ delay: "1h" }, { until: "1:1" }])
      await expect(verify({ ...options, ...held, repair: true })).rejects.toThrow(/up to the present/);
  });
});

describeWithServers("verify, for tables", { mysql: ["8.4"] }, () => {
  const s = useTables({ source: { version: "8.4" } });

  it("finds and repairs each kind of difference, and counts the copies of a keyless row", async () => {
    await makeRows(s);
    await s.sql("CREATE TABLE notes (body TEXT); INSERT INTO notes VALUES ('a'), ('a'), ('a'), (NULL)");
    await s.once(["sqlite"]);
    await plantRows(s, "sqlite");
    query(s.sqlite, `DELETE FROM "${s.name}.notes" WHERE rowid < 3`);
    await expectOtherWriterHeeded(s, "sqlite");
    const stop = new AbortController();
    const onProgress = ({ phase }) => phase === "repairing" && stop.abort();
    const options = { source: s.source.uri, target: `sqlite:${s.sqlite}`, name: s.name, state: s.file("state") };
    const cutShort = await verify({ ...options, repair: true, signal: stop.signal, onProgress });
    expect([cutShort.verdict, cutShort.remaining]).toEqual(["different", undefined]);
    const result = await verified(s, "sqlite", 0, ["--repair"]);
    expect(listed(result)).toEqual([...PLANTED, 'missing "a"'].sort());
    expect(result).toMatchObject({ verdict: "repaired", missing: 3, extra: 1, different: 2 });
    await s.expectEqual(["sqlite"]);
  });
});
