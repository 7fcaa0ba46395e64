import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { BSON } from "mongodb";
import { describe, expect, it } from "vitest";
import { readChanges, sync } from "../../dist/index.js";
import { run } from "../support/cli.js";
import { findMongoTool } from "../support/programs.js";
import { ALL, expectFailure, expectSuccess, query, useFolder, useScenario } from "../support/scenario.js";
import { describeWithMongo, itWhenLong } from "../support/suites.js";
import { Workload } from "../support/workload.js";

const EXAMPLE = fileURLToPath(new URL("../../examples/shop-oplog.jsonl", import.meta.url));
const SAMPLES = fileURLToPath(new URL("../../../shared/samples/oplogs/", import.meta.url));
const EXAMPLE_LINES = readFileSync(EXAMPLE, "utf8").trim().split("\n");
const EXAMPLE_ENTRIES = EXAMPLE_LINES.map((line) =>
  Buffer.from(BSON.serialize(BSON.EJSON.parse(line, { relaxed: false }))),
);
const PRODUCTS = [
  '{"_id":"kettle","name":"Kettle","price":{"$numberDecimal":"24.90"},"stock":12,"tags":["kitchen","steel"]}',
  '{"_id":"lamp","name":"Desk lamp","price":{"$numberDecimal":"39.00"},"stock":3,"tags":["office"]}',
];
const ORDERS = ['{"_id":1001,"parcel":9007199254740993,"items":[{"product":"lamp","count":1}],"state":"shipped"}'];

describe("oplog files", () => {
  const file = useFolder();
  const save = (name, content) => {
    writeFileSync(file(name), content);
    return file(name);
  };
  const replay = (source, flags = [], options = {}) => run(["sync", source, ...flags], { cwd: file(), ...options });
  const documents = (ns) => query(file("tailrace.db"), `SELECT doc FROM "${ns}" ORDER BY _id`).map(({ doc }) => doc);
  const expectShop = () => expect([documents("shop.products"), documents("shop.orders")]).toEqual([PRODUCTS, ORDERS]);
  const part = (from, to) => Buffer.concat(EXAMPLE_ENTRIES.slice(from, to));
  const entry = (increment, rest) => `{ ts: Timestamp({ t: 1700000000, i: ${increment} }), ${rest} }\n`;
  const insert = (increment, ns, document) => entry(increment, `op: 'i', ns: '${ns}', o: ${document}`);

  it.each([
    ["JSON lines", () => EXAMPLE],
    ["a JSON array", () => save("a.json", `[\n${EXAMPLE_LINES.join(",\n")}\n]`)],
    ["BSON", () => save("oplog.bson", part())],
    ["gzipped BSON", () => save("oplog.bson", gzipSync(part()))],
  ])("replays %s into the default target, and a second run changes nothing", async (_, make) => {
    expect(expectSuccess(await replay(make())).stderr).toMatch(/11 changes applied/);
    expect(expectSuccess(await replay(make())).stderr).toMatch(/ 0 changes applied/);
    expectShop();
  });

  it("replays standard input into two targets, and writes the lines that log prints", async () => {
    const { stdout } = expectSuccess(
      await replay("-", ["sqlite:tailrace.db", "jsonl:out.jsonl", "-"], { input: part() }),
    );
    expectShop();
    const logged = (await run(["log", EXAMPLE, "--format", "json"])).stdout;
    expect([stdout, readFileSync(file("out.jsonl"), "utf8")]).toEqual([logged, logged]);
  });

  it("replays text as mongosh prints it, whatever the collection's UUID", async () => {
    const id = "{ _id: ObjectId('65a1b2c3d4e5f60718293a4b') }";
    const text = [
      "// from the shell\n[",
      entry(1, `op: 'i', ns: 'a.b', ui: UUID('11111111-1111-4111-8111-111111111111'), t: Long('1'), o: ${id}`),
      ",",
      entry(
        2,
        `op: 'u', ns: 'a.b', ui: UUID('22222222-2222-4222-8222-222222222222'), o2: ${id},
        o: { '$v': 2, diff: { i: { at: ISODate('2024-01-02T03:04:05.678Z'), raw: Binary.createFromBase64('AQI=', 0) } } }`,
      ),
      "]",
    ];
    expectSuccess(await replay(save("paste.txt", text.join(""))));
    expect(documents("a.b")).toEqual([
      '{"_id":{"$oid":"65a1b2c3d4e5f60718293a4b"},"at":{"$date":"2024-01-02T03:04:05.678Z"},"raw":{"$binary":{"base64":"AQI=","subType":"00"}}}',
    ]);
  });

  it("replays the shapes of old servers", async () => {
    const text = [
      insert(1, "a.b", "{ _id: 1, list: [1] }"),
      insert(2, "a.system.indexes", "{ v: 1, key: { n: 1 }, name: 'n_1', ns: 'a.b' }"),
      entry(
        3,
        "op: 'u', ns: 'a.b', o2: { _id: 1 }, o: { $set: { 'list.2': 3, 'x.y': 1 }, $unset: { 'list.0': true } }",
      ),
      insert(4, "a.b", "{ _id: 2 }"),
      entry(5, "op: 'u', ns: 'a.b', o2: { _id: 2 }, o: { whole: true }"),
    ];
    expectSuccess(await replay(save("old.txt", text.join(""))));
    expect(documents("a.b")).toEqual(['{"_id":1,"list":[null,null,3],"x":{"y":1}}', '{"_id":2,"whole":true}']);
    expect(query(file("tailrace.db"), "SELECT ns FROM _tailrace_tables")).toEqual([{ ns: "a.b" }]);
  });

  it("gives names that SQLite cannot tell apart, or reserves, tables of their own", async () => {
    const names = ["a.b", "a.B", 'a.q"; DROP TABLE x; --', "sqlite_a.b"];
    const { stderr } = expectSuccess(
      await replay(save("names.txt", names.map((ns, at) => insert(at + 1, ns, `{ _id: ${at} }`)).join(""))),
    );
    expect(stderr).toMatch(/In a\.B, .* called a\.B~2/);
    const tables = ["a.b", "a.B~2", 'a.q""; DROP TABLE x; --', "~sqlite_a.b"];
    expect(tables.map(documents)).toEqual([['{"_id":0}'], ['{"_id":1}'], ['{"_id":2}'], ['{"_id":3}']]);
  });

  it("counts updates to documents that a dump never showed, even those that it then deletes", async () => {
    const update = (increment, id) =>
      entry(increment, `op: 'u', ns: 'a.b', o2: { _id: ${id} }, o: { $v: 2, diff: { i: { n: 1 } } }`);
    const text = [
      update(1, 1),
      update(2, 1),
      update(3, 2),
      entry(4, "op: 'd', ns: 'a.b', o: { _id: 2 }"),
      insert(5, "a.b", "{ _id: 3 }"),
      update(6, 3),
    ];
    const { stdout, stderr } = expectSuccess(await replay(save("late.txt", text.join("")), ["--json"]));
    expect(JSON.parse(stdout).targets[0].unmatchedUpdates).toBe(3);
    expect(stderr).toMatch(/warning: 3 updates did not reach/);
    expect(documents("a.b")).toEqual(['{"_id":3,"n":1}']);
  });

  it("joins a folder of dumps that overlap, whatever their names", async () => {
    mkdirSync(file("dumps"));
    save("dumps/b.bson", part(0, 5));
    save("dumps/a.bson", part(2));
    const { stderr } = expectSuccess(await replay(file("dumps")));
    expect(stderr).toMatch(/11 changes applied/);
    expect(stderr).not.toMatch(/shares no entry/);
    expectShop();
  });

  it("warns of dumps that do not overlap, since there may be a gap between them", async () => {
    mkdirSync(file("dumps"));
    save("dumps/a.bson", part(0, 4));
    save("dumps/b.bson", part(4));
    expect(expectSuccess(await replay(file("dumps"))).stderr).toMatch(/b\.bson shares no entry/);
    expectShop();
  });

  it("leaves alone a file of lines that another, longer one has replaced", async () => {
    expectSuccess(await replay(save("first.bson", part(0, 5)), ["jsonl:out"]));
    const own = readFileSync(file("out"), "utf8");
    const other = `{"older":"line"}\n${own}`;
    save("out", other);
    expectFailure(await replay(EXAMPLE, ["jsonl:out"]), 1, /something else has changed it/);
    expect(readFileSync(file("out"), "utf8")).toBe(other);
    save("out", own);
    expectSuccess(await replay(EXAMPLE, ["jsonl:out"]));
    expect(readFileSync(file("out"), "utf8")).toBe(expectSuccess(await run(["log", EXAMPLE, "--json"])).stdout);
  });

  it("goes on with a later dump only if it holds the checkpoint's entry", async () => {
    expectSuccess(await replay(save("first.bson", part(0, 4))));
    expectFailure(await replay(save("gap.bson", part(5))), 3, /begin later/);
    expectFailure(await replay(save("other.txt", insert(1, "a.b", "{ _id: 1 }"))), 2, /another source/);
    expectSuccess(await replay(save("next.bson", part(3))));
    expectShop();
  });

  it("applies a truncated file up to the cut, says so, and goes on with the whole one", async () => {
    expectFailure(await replay(save("cut.bson", part().subarray(0, -9))), 2, /cut\.bson/, /byte \d+/);
    expect(documents("shop.products")).toEqual(PRODUCTS);
    expectSuccess(await replay(EXAMPLE));
    expectShop();
  });

  it("stops at an unknown command on a selected namespace, every time, but not on another", async () => {
    const text = [
      insert(1, "a.b", "{ _id: 1 }"),
      entry(2, "op: 'c', ns: 'a.$cmd', o: { frobnicate: 'odd' }"),
      insert(3, "a.b", "{ _id: 2 }"),
    ];
    const path = save("unknown.txt", text.join(""));
    for (const _ of [1, 2])
      expectFailure(await replay(path), 1, /frobnicate/, "position: 1700000000:2", "namespace: a.odd");
    expect(documents("a.b")).toEqual(['{"_id":1}']);
    expectSuccess(await replay(path, ["--exclude", "a.odd"]));
    expect(documents("a.b")).toHaveLength(2);
  });

  it("applies a transaction only whole", async () => {
    const link = (increment) => `lsid: { id: UUID('11111111-1111-4111-8111-111111111111') }, txnNumber: Long('1'),
      prevOpTime: { ts: Timestamp({ t: ${increment && 1700000000}, i: ${increment} }) }, op: 'c', ns: 'admin.$cmd'`;
    const head = entry(2, `${link(0)}, o: { applyOps: [{ op: 'i', ns: 'a.b', o: { _id: 1 } }], partialTxn: true }`);
    const tail = entry(4, `${link(2)}, o: { applyOps: [{ op: 'i', ns: 'a.b', o: { _id: 2 } }], count: 2 }`);
    const between = insert(3, "a.b", "{ _id: 0 }");
    expect(expectSuccess(await replay(save("open.txt", head + between))).stderr).toMatch(/Left out 1 transaction/);
    expectFailure(await replay(save("headless.txt", between + tail)), 2, /began before the first entry/);
    expect(documents("a.b")).toEqual(['{"_id":0}']);
    expectSuccess(await replay(save("whole.txt", head + between + tail)));
    expect(documents("a.b")).toHaveLength(3);
  });

  it.each([
    ["entries that are newest first", () => EXAMPLE_LINES.toReversed().slice(0, 3).join("\n"), /oldest first/],
    ["documents that are no entries", () => '{"_id":1,"name":"x"}', /line 1.* is not an oplog entry/],
    ["a write without a key", () => insert(1, "a.b", "{ n: 1 }"), /has no _id/],
    ["code", () => insert(1, "a.b", "{ _id: process.exit(0) }"), /line 1/],
  ])("refuses %s", async (_, make, cause) => {
    expectFailure(await replay(save("bad.txt", make())), 2, cause);
  });

  it("refuses an --include that selects nothing, before it moves a checkpoint, unless the file is empty", async () => {
    expectFailure(await replay(EXAMPLE, ["--include", "Shop.*"]), 2, /'Shop\.\*' selects nothing/);
    expectSuccess(await replay(save("empty.bson", ""), ["--include", "shop.*"]));
    expectSuccess(await replay(EXAMPLE, ["--include", "shop.*"]));
    expectShop();
  });

  describe.runIf(existsSync(SAMPLES))("published by mongo-tools", () => {
    const names = existsSync(SAMPLES) ? readdirSync(SAMPLES).filter((name) => name.endsWith(".bson")) : [];
    const applyToSqlite = (source) =>
      sync({ source, targets: `sqlite:${file("tailrace.db")}`, state: file("state"), onNotice() {} });

    it.each(names)("%s is understood, and replays", async (name) => {
      const changes = [];
      for await (const change of readChanges({ source: SAMPLES + name })) changes.push(change);
      expect(changes.filter(({ action }) => action === "unknown")).toEqual([]);
      expect((await applyToSqlite(SAMPLES + name)).targets[0].applied).toBe(changes.length);
      expect((await applyToSqlite(SAMPLES + name)).targets[0].applied).toBe(0);
    });

    const cases = names.length > 0 ? JSON.parse(readFileSync(`${SAMPLES}txn-oplog_entries.json`, "utf8")) : {};
    it.each(Object.entries(cases).filter(([, { postimage }]) => postimage))(
      "the transaction case '%s' leaves its documents",
      async (_, { ops, ns, postimage }) => {
        await applyToSqlite(save("case.json", JSON.stringify(ops)));
        const hasTable = query(file("tailrace.db"), "SELECT 1 FROM _tailrace_tables WHERE ns = ?", ns).length > 0;
        expect(hasTable ? documents(ns).map((json) => JSON.parse(json)) : []).toEqual(postimage);
      },
    );
  });
});

describeWithMongo("files that the database tools wrote", { tools: true }, () => {
  const s = useScenario();
  const tool = (name, ...args) => execFileSync(findMongoTool(name), [`--uri=${s.source.uri}`, "--quiet", ...args]);

  itWhenLong("replays a dump of the oplog, and log's raw output, to the source's state", async () => {
    const workload = new Workload(s.source.client, { seed: 31, databases: [s.name] });
    await workload.populate(100);
    await workload.cover();
    tool("mongodump", "--db=local", "--collection=oplog.rs", "--gzip", `--out=${s.file("dump")}`);
    await s.once(ALL, [], s.file("dump"));
    await s.expectEqual(ALL);
    writeFileSync(s.file("raw.jsonl"), expectSuccess(await run(["log", s.source.uri, "--format", "raw"])).stdout);
    await s.once(ALL, ["--resync"], s.file("raw.jsonl"));
    await s.expectEqual(ALL);

    await workload.run(30);
    await s.once(ALL);
    await s.expectEqual(ALL);
  });

  it("passes a transaction larger than its memory for undecided entries", async () => {
    const from = await s.nextPosition();
    const a = await s.db.createCollection("a");
    const documents = Array.from({ length: 40 }, (_, _id) => ({ _id, fill: String(_id).repeat(250_000) }));
    await s.source.client.withSession((session) => session.withTransaction(() => a.insertMany(documents, { session })));
    await s.once(ALL, ["--batch-bytes", "1MB"], await s.dump(s.file("oplog.bson"), from));
    await s.expectEqual(ALL);
    expect(readdirSync(s.file("state")).sort()).toEqual(["identity", "lock", "repairs", "status.json"]);
  });
});
