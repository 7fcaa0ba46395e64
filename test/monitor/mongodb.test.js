import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { check, cutover, status } from "../../dist/index.js";
import { run, start } from "../support/cli.js";
import { expectFailure, expectSuccess, range, sqliteCheckpoint, useScenario } from "../support/scenario.js";
import { describeWithMongo, itWhenLong } from "../support/suites.js";
import { sleep, until } from "../support/wait.js";
import { inFolder, jsonOf, startReverse, startServing, whileFrozen } from "./support.js";

const LOW_TERMINAL = [
  "--import",
  "data:text/javascript,Object.assign(process.stdout,{isTTY:true,rows:6,columns:80,hasColors:()=>false})",
];

const example = (name) => readFileSync(new URL(`../../examples/monitoring/${name}`, import.meta.url), "utf8");

describeWithMongo("watching a sync from MongoDB", () => {
  const s = useScenario();
  const items = () => s.db.collection("items");
  const pidOf = ({ members }) => members[0].pid;

  it("counts what it does, under the names that the shipped rules and dashboard use", async () => {
    await items().insertMany(range(30, (_id) => ({ _id })));
    const site = await startServing(s, ["sqlite"], ["--relay", "50MB"]);
    await site.untilFollowing();
    await items().insertMany(range(7, (index) => ({ _id: 100 + index })));
    await items().updateMany({ _id: { $lt: 5 } }, { $set: { seen: true } });
    await items().deleteMany({ _id: { $gte: 104 } });
    await until(async () => (await site.metric("operations_total", { op: "delete" })) === 3, "the deletes");

    const target = { pipeline: s.name, target: `sqlite:${s.sqlite}` };
    expect(await site.metric("operations_total", { ...target, op: "insert" })).toBe(7);
    expect(await site.metric("operations_total", { ...target, op: "update" })).toBe(5);
    expect(await site.metric("copy_records", target)).toBe(30);
    expect(await site.metric("relay_limit_bytes")).toBe(50e6);
    expect(await site.metric("log_capacity_bytes")).toBe(256 * 2 ** 20);
    for (const name of ["bytes_total", "copy_bytes_total", "batches_total", "log_headroom_seconds", "relay_bytes"])
      expect(await site.metric(name), name).toBeGreaterThan(0);

    const served = new Set((await site.samples()).map(({ name }) => name));
    const rules = parse(example("alerts.yml")).groups.flatMap((group) => group.rules);
    const queries = JSON.parse(example("grafana.json")).panels.flatMap(({ targets }) => targets);
    const used = new Set([...rules, ...queries].flatMap(({ expr }) => expr.match(/tailrace_\w+/g) ?? []));
    expect([...used]).toEqual(expect.arrayContaining(["tailrace_lag_seconds", "tailrace_log_headroom_seconds"]));
    expect([...used].filter((name) => !served.has(name))).toEqual([]);
    const manual = readFileSync(new URL("../../docs/operating.md", import.meta.url), "utf8");
    expect([...served].filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);

    expect((await site.get("healthz")).code).toBe(200);
    expect((await site.get("status", { method: "POST" })).code).toBe(405);
    const taken = s.args(["jsonl"], ["--http", new URL(site.url).port, "--state", s.file("other")]);
    expectFailure(await run(taken), 2, /Cannot listen on 127\.0\.0\.1/);
  });

  it("tells a running pipeline from a dead and a stopped one, and reads a target by itself", async () => {
    expectFailure(await run(inFolder(s, "status")), 2, /There is no folder/);
    await expect(cutover({ state: s.file("state") })).rejects.toMatchObject({
      remedy: expect.not.stringMatching(/address/),
    });
    await expect(status({ target: s.file() })).rejects.toMatchObject({
      remedy: expect.stringMatching(/after --state/),
    });
    expectFailure(await run(["status", `sqlite:${s.sqlite}`]), 2, /There is no file/);
    expect(existsSync(s.sqlite)).toBe(false);
    await items().insertMany(range(3, (_id) => ({ _id })));
    const running = s.start(["sqlite"]);
    const state = s.file("state");
    await until(async () => (await status({ state })).targets[0].headroomSeconds > 0, "the headroom");
    const watching = start(inFolder(s, "status", "--watch"));
    await watching.waitFor(/: running for .*phase +following.*copied +3 documents/s);

    const inLowTerminal = start(inFolder(s, "status", "--watch"), { nodeArgs: LOW_TERMINAL, env: { TERM: "xterm" } });
    await inLowTerminal.waitFor(/more lines/);
    expect((await inLowTerminal.kill()).stdout).toMatch(/: running for /);

    await running.kill("SIGKILL");
    await watching.waitFor(/: dead: .*lag +at most/s);
    expectSuccess(await watching.kill());
    expectFailure(await run(inFolder(s, "cutover")), 1, /is dead, and a cutover needs it running/);

    const { stderr } = await s.once(["sqlite"], ["--log-format", "json"]);
    const lines = stderr.trimEnd().split("\n").map(JSON.parse);
    expect(lines.at(-1)).toMatchObject({ level: "info", event: "result", targets: [{ consistent: true }] });
    const { position } = sqliteCheckpoint(s.sqlite).bookmark;
    const stopped = await status({ state });
    expect(stopped).toMatchObject({ state: "stopped", ready: false, targets: [{ position, consistent: true }] });
    expect(stopped.targets[0].headroomSeconds).toBeGreaterThan(0);
    const held = await jsonOf(["status", `sqlite:${s.sqlite}`, "--name", s.name]);
    expect(held).toMatchObject({ state: "unknown", targets: [{ position, phase: "following", consistent: true }] });
    await expect(status({ target: `sqlite:${s.sqlite}` })).rejects.toThrow(/no checkpoint under the name "default"/);

    writeFileSync(s.file("state", "status.json"), '{"format":2}');
    await expect(status({ state })).rejects.toThrow(/has format 2/);
    writeFileSync(s.file("state", "status.json"), "");
    await expect(status({ state })).rejects.toThrow(/is damaged/);
  });

  it("holds at an error, shows why without the record, and lets status and skip work from the target", async () => {
    await items().insertOne({ _id: "first", email: "private@example.com" });
    const site = await startServing(s, ["mongodb"], ["--on-error", "hold", "--log-format", "json"]);
    await site.untilFollowing();
    await s.targetDb.collection("items").createIndex({ email: 1 }, { unique: true });
    await items().insertOne({ _id: "private key", email: "private@example.com" });
    await until(() => site.metric("failed"), "the failure");

    const shown = await site.status();
    expect(shown).toMatchObject({ state: "holding", lastError: { ns: `${s.name}.items` } });
    expect(await site.get("readyz")).toMatchObject({ code: 503, text: expect.stringMatching(/unique|duplicate/i) });
    expect((await site.get("healthz")).code).toBe(200);
    for (const path of ["status", "metrics", "readyz", "history"])
      expect((await site.get(path)).text).not.toMatch(/private/);
    await until(async () => (await site.metric("lag_seconds")) > 1, "the lag to grow");
    expect(expectSuccess(await run(inFolder(s, "status"))).stdout).toMatch(/held up.*Last error.*private key/s);

    const { code, stderr } = await site.running.kill();
    expect(code).toBe(1);
    expect(stderr.trimEnd().split("\n").map(JSON.parse).at(-1)).toMatchObject({ level: "error", exitCode: 1 });
    const ofTarget = [s.target.uri, "--name", s.name];
    const { position } = shown.lastError;
    expect(await jsonOf(["status", ...ofTarget])).toMatchObject({ state: "failed", lastError: { position } });
    expect(await jsonOf(["skip", ...ofTarget])).toMatchObject({ skipped: [{ position }] });
  });

  it("cuts over, turns TTL on, and gives a way back", async () => {
    await items().createIndex({ at: 1 }, { expireAfterSeconds: 3600 });
    await items().createIndex({ n: 1 }, { unique: true });
    await s.db.createCollection("readings", { timeseries: { timeField: "at" }, expireAfterSeconds: 7200 });
    await s.db.collection("drafts").insertOne({});
    await s.source.client.db(s.name).command({ createUser: "app", pwd: "app-secret", roles: [] });
    const running = s.start(["mongodb"], ["--exclude", "*.drafts"]);
    await running.waitFor(/following/);

    await items().insertMany(range(2000, (n) => ({ n })));
    const result = await jsonOf(inFolder(s, "cutover"));
    expectSuccess(await running.exited);

    const indexesOf = (db) => db.collection("items").indexes();
    const optionsOf = async (db) => (await db.listCollections({ name: "readings" }).next()).options;
    expect(await indexesOf(s.targetDb)).toEqual(await indexesOf(s.db));
    expect(await optionsOf(s.targetDb)).toEqual(await optionsOf(s.db));
    expect(await s.targetDb.collection("items").find().toArray()).toEqual(await items().find().toArray());
    expect(result.neverCopied).toContainEqual({ what: "users", names: [`${s.name}.app`] });
    const { stdout } = expectSuccess(await run(inFolder(s, "cutover")));
    expect(stdout).toMatch(new RegExp(`TTL is on for the index at_1.*${s.name}.drafts.*--from \\d+:\\d+`, "s"));
    expect(stdout).toMatch(new RegExp(`tailrace sync .* --include '?${s.name}\\S* --exclude '\\*.drafts' --from`));
    expectFailure(await s.tryOnce(["mongodb"], ["--exclude", "*.drafts"]), 2, /was cut over at/);
    const checked = await check({
      source: s.source.uri,
      targets: [s.target.uri],
      name: s.name,
      include: s.name,
      exclude: "*.drafts",
    });
    expect(checked.findings).toContainEqual(
      expect.objectContaining({ level: "fatal", found: expect.stringMatching(/was cut over at/) }),
    );

    await s.targetDb.collection("items").insertOne({ _id: "after", n: -1 });
    startReverse(s, result, [s.target.uri, s.source.uri]);
    await until(() => items().findOne({ _id: "after" }), "the write to come back");
    expect(await indexesOf(s.db)).toEqual(await indexesOf(s.targetDb));
  });

  itWhenLong("names the copy as what a cutover waits for, however short its timeout", async () => {
    await items().insertMany(range(2000, () => ({ pad: "x".repeat(200) })));
    await s.start(["sqlite"], ["--max-rate", "10kB/s"]).waitFor(/copying/);
    await expect(cutover({ state: s.file("state"), timeout: "2s" })).rejects.toThrow(/after 2s: sqlite:.* is copying/);
  });

  itWhenLong("does not cut over until the writes have ended", async () => {
    const running = s.start(["sqlite"]);
    await running.waitFor(/following/);
    let isWriting = true;
    const writing = (async () => {
      while (isWriting) await Promise.all([items().insertOne({}), sleep(50)]);
    })();
    const refusal = await cutover({ state: s.file("state"), timeout: "6s" }).catch((error) => error);
    const asking = cutover({ state: s.file("state") });
    await sleep(3000);
    isWriting = false;
    await writing;
    expect(refusal.message).toMatch(/timed out after 6s: the source is still being written to/);
    await asking;
    expectSuccess(await running.exited);
    await s.expectEqual(["sqlite"]);
  });

  itWhenLong("shows the lag of a frozen target alone, and is not ready until it thaws", async () => {
    await items().insertOne({});
    const site = await startServing(s, ["mongodb", "sqlite"]);
    await site.untilFollowing();
    await whileFrozen(pidOf(s.target), async () => {
      await items().insertOne({});
      await site.untilReady(503);
      const [frozen, other] = (await site.status()).targets;
      expect(frozen.lagSeconds).toBeGreaterThan(5);
      expect(other.lagSeconds).toBeLessThan(3);
      expect([frozen.problem, other.problem]).toEqual([expect.stringMatching(/at one write|retrying/), undefined]);
    });
    await site.untilFollowing();
  });

  itWhenLong("is not ready while the source is frozen", async () => {
    await items().insertOne({});
    const site = await startServing(s, ["sqlite"], ["--timeout", "5m"]);
    await site.untilFollowing();
    await whileFrozen(pidOf(s.source), async () => {
      await site.untilReady(503);
      await until(async () => /has not answered/.test((await site.get("readyz")).text), "the source to be named");
      expect(await site.metric("lag_seconds")).toBeGreaterThan(15);
    });
    await site.untilFollowing();
  });

  itWhenLong("counts a delay as lag, and not as a stall", async () => {
    await items().insertOne({});
    const site = await startServing(s, ["sqlite"], ["--delay", "1h"]);
    await site.untilFollowing();
    await items().insertOne({});
    await until(async () => (await site.metric("lag_seconds")) > 26, "the lag to grow", 40_000, 500);
    expect([(await site.get("readyz")).code, await site.metric("delay_seconds")]).toEqual([200, 3600]);
    expectFailure(await run(inFolder(s, "cutover", "--timeout", "5s")), 1, /behind, under --delay/, /without --delay/);
  });
});
