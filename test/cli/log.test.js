import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import { run, start } from "../support/cli.js";
import { expectFailure, expectSuccess, range, useFolder, useScenario } from "../support/scenario.js";
import { describeWithMongo } from "../support/suites.js";

const EXAMPLE = fileURLToPath(new URL("../../examples/shop-oplog.jsonl", import.meta.url));

const linesOf = async (args, options) =>
  expectSuccess(await run(["log", ...args], options))
    .stdout.split("\n")
    .slice(0, -1);
const changesOf = async (...args) => (await linesOf([...args, "--format", "json"])).map((line) => JSON.parse(line));

describe("tailrace log on files", () => {
  const file = useFolder();
  const insert = (i, ns, o) => JSON.stringify({ ts: { $timestamp: { t: 1, i } }, op: "i", ns, o });

  it("prints a line for each change, with diffs spelled out", async () => {
    const lines = await linesOf([EXAMPLE]);
    expect(lines).toHaveLength(11);
    expect(lines[5]).toMatch(
      /^\S+Z \d+:\d+ +update {2}shop\.products {2}_id="kettle" {2}unset promo, set tags\[1\] = "steel"$/,
    );
    expect(lines.join()).not.toContain("\x1b");
    expect((await linesOf([EXAMPLE], { env: { FORCE_COLOR: "1" } }))[5]).toContain("\x1b[33mupdate");
  });

  it("prints JSON with every digit, and the transaction of each change", async () => {
    const lines = await linesOf([EXAMPLE, "--json"]);
    expect(lines[8]).toContain('"parcel":9007199254740993');
    const [order, stock, shipped] = lines.slice(8).map((line) => JSON.parse(line));
    expect(Object.keys(order)).toEqual(["op", "ns", "position", "time", "transaction", "key", "after"]);
    const { position, time, transaction } = order;
    const patch = { $v: 2, diff: { u: { stock: 3 } } };
    expect(stock).toEqual({
      op: "update",
      ns: "shop.products",
      position,
      time,
      transaction,
      key: { _id: "lamp" },
      patch,
    });
    expect(shipped).not.toHaveProperty("transaction");
  });

  it("prints raw entries as mongoexport does, and filters them by what they hold", async () => {
    const entries = readFileSync(EXAMPLE, "utf8").trim().split("\n");
    expect(await linesOf([EXAMPLE, "--format", "raw"])).toEqual(entries);
    expect(await linesOf([EXAMPLE, "--format", "raw", "--key", "1001"])).toEqual(entries.slice(-2));
  });

  it.each([
    [["--include", "shop.orders"], "ddl insert update"],
    [["--exclude", "*.products", "--op", "insert,update"], "insert update"],
    [["--op", "delete", "--op", "replace"], "delete"],
    [["--key", "lamp"], "insert update"],
    [["--key", '{"_id":"mug"}'], "insert delete"],
    [["--key", "Long('1001')"], "insert update"],
    [["--key", '"1001"'], ""],
  ])("filters by %j", async (flags, ops) => {
    expect((await changesOf(EXAMPLE, ...flags)).map(({ op }) => op).join(" ")).toBe(ops);
  });

  it("filters by position", async () => {
    const all = await changesOf(EXAMPLE);
    expect(await changesOf(EXAMPLE, "--from", all[5].position, "--until", all[8].position)).toEqual(all.slice(5, 8));
  });

  it("leaves the system's databases out unless a pattern asks for them", async () => {
    writeFileSync(
      file("a.json"),
      ["config.x", "admin.x", "a.x"].map((ns, i) => insert(i + 1, ns, { _id: 1 })).join("\n"),
    );
    expect(await changesOf(file("a.json"))).toHaveLength(1);
    expect(await changesOf(file("a.json"), "--include", "*.*")).toHaveLength(3);
  });

  it("lets no user's text control the terminal", async () => {
    writeFileSync(file("a.json"), insert(1, "a.\x1b[2J\nb", { _id: "\x9b31m\u202e" }));
    const [line, ...others] = await linesOf([file("a.json")]);
    expect([line.slice(line.indexOf("a.")), others]).toEqual(['a.\\u001b[2J\\u000ab  {"_id":"\\u009b31m\\u202e"}', []]);
  });

  it("ends quietly when its reader goes away", async () => {
    writeFileSync(file("a.json"), range(20_000, (i) => insert(i + 1, "a.b", { _id: i })).join("\n"));
    const running = start(["log", file("a.json")]);
    running.child.stdout.once("data", () => running.child.stdout.destroy());
    expect(await running.exited).toMatchObject({ code: 0, stderr: "" });
  });

  it("prints what comes before a fault, then the fault", async () => {
    writeFileSync(file("a.json"), `${insert(1, "a.b", { _id: 1 })}\n{"ts":`);
    const result = await run(["log", file("a.json")]);
    expectFailure(result, 2, /a\.json line 2/);
    expect(result.stdout).toContain('{"_id":1}');
  });
});

describeWithMongo("tailrace log on a live source", () => {
  const s = useScenario({ target: null });

  it("ends at the log's end, with each state as it was at the time", async () => {
    const a = s.db.collection("a");
    await a.insertOne({ _id: 1, stage: 0, pad: "x".repeat(100) });
    for (const stage of [1, 2, 3]) await a.updateOne({ _id: 1 }, { $set: { stage } });
    await a.deleteOne({ _id: 1 });
    const changes = await changesOf(s.source.uri, "--include", s.name, "--key", "1");
    expect(changes.map(({ op, patch }) => patch?.diff.u.stage ?? op)).toEqual(["insert", 1, 2, 3, "delete"]);
    expect(await changesOf(s.source.uri, "--from", "now")).toEqual([]);
  });

  it("shows no-ops only raw", async () => {
    expect(await linesOf([s.source.uri, "--format", "raw"])).toContainEqual(expect.stringContaining("initiating set"));
    expect((await linesOf([s.source.uri])).join()).not.toContain("initiating set");
  });

  it("follows until it is stopped", async () => {
    const running = start(["log", s.source.uri, "--follow", "--from", await s.nextPosition()]);
    await s.db.collection("a").insertOne({ _id: "new" });
    await running.waitFor(/insert .*"new"/);
    expect(await running.kill("SIGINT")).toMatchObject({ code: 0, stderr: "" });
  });
});
