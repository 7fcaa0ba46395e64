import { appendFileSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { archive, sync } from "../../dist/index.js";
import { expectRefusal } from "../sources/binlog/support.js";
import { run, start, startProgram } from "../support/cli.js";
import { findMongoTool } from "../support/programs.js";
import { expectFailure, expectSuccess, range, sqliteCheckpoint, useScenario } from "../support/scenario.js";
import { describeWithMongo, itWhenLong } from "../support/suites.js";
import { sleep, until } from "../support/wait.js";
import { Random, Workload } from "../support/workload.js";
import { archiveOnce, bytesIn, expectSameLog, filesOf, linesOf, untilFetched } from "./support.js";

describeWithMongo("a replica set's oplog on disk", { tools: true }, () => {
  const s = useScenario({ source: { oplogSizeMB: 5, args: ["--syncdelay", "1"] }, read: "oplog" });
  const items = () => s.db.collection("items");
  const oplog = () => s.source.client.db("local").collection("oplog.rs");
  const folder = () => s.file("archive");
  const relay = () => s.file("state", "relay");
  const pad = (count) => items().insertMany(range(count, () => ({ pad: "x".repeat(50_000) })));
  const syncFromArchive = (options) =>
    sync({
      source: folder(),
      targets: `sqlite:${s.sqlite}`,
      state: s.file("state"),
      name: s.name,
      once: true,
      ...options,
    });

  /** Writes until all that the oplog held is gone from it. `pace` comes after each step. */
  async function passWindow(pace = () => sleep(100)) {
    const { ts } = await oplog().findOne({}, { sort: { $natural: -1 } });
    const junk = s.source.client.db("junk").collection("junk");
    const step = async () => {
      const mark = `mark ${performance.now()}`;
      await items().updateOne({ _id: "steps" }, { $inc: { count: 1 } }, { upsert: true });
      await junk.insertMany([...range(8, () => ({ pad: "x".repeat(100_000) })), { mark }]);
      await pace(mark);
      return (await oplog().findOne({})).ts.greaterThan(ts);
    };
    await until(step, "the oplog to pass a window", 90_000);
  }
  const passRelayed = () => passWindow((mark) => untilFetched(relay(), mark).then(() => sleep(50)));

  async function whileFrozen(work) {
    const [member] = s.target.members;
    await member.kill("SIGSTOP");
    try {
      await work();
    } finally {
      await member.kill("SIGCONT");
    }
  }

  itWhenLong(
    "lets a target that is frozen from the start for two whole windows catch up, while another goes on",
    async () => {
      await items().insertMany(range(20, (_id) => ({ _id })));
      await s.once(["mongodb", "sqlite"]);
      await items().deleteOne({ _id: 3 });
      let running;
      await whileFrozen(async () => {
        running = s.start(["mongodb", "sqlite"], ["--relay", "1GB", "--timeout", "2s"]);
        await items().insertOne({ _id: "before the first window" });
        await untilFetched(relay(), "before the first window");
        await passRelayed();
        await passRelayed();
        await s.becomesEqual(["sqlite"]);
      });
      await s.becomesEqual(["mongodb"]);
      expect(expectSuccess(await running.kill()).stderr).not.toMatch(/copying/);
      await items().insertOne({ _id: "without the relay" });
      await s.once(["mongodb", "sqlite"]);
      await s.expectEqual(["mongodb", "sqlite"]);
    },
  );

  it("is an archive that mongorestore replays and that pipelines follow, with its torn tail mended", async () => {
    const from = await s.nextPosition();
    const workload = new Workload(s.source.client, {
      seed: 5,
      databases: [s.name],
      collections: ["a", "b"],
      kinds: ["documents", "transactions"],
    });
    await workload.populate(40);
    await workload.run(40);
    await archiveOnce(s.source.uri, folder(), { from });
    appendFileSync(filesOf(folder()).at(-1), "half of a page");
    appendFileSync(filesOf(folder(), /pages$/).at(-1), '{"size":14,"cr');

    const archiving = start(["archive", s.source.uri, folder(), "--json"]);
    const following = s.start(["sqlite", "jsonl"], [], folder());
    const showing = start(["log", folder(), "--follow", "--json"]);
    await archiving.waitFor(/torn tail of 28 bytes/);
    await workload.run(40);
    await s.source.client.withSession((session) =>
      session.withTransaction(async () => {
        await items().insertMany(
          range(9, (_id) => ({ _id })),
          { session },
        );
        await items().updateMany({ _id: { $lt: 5 } }, { $set: { n: 1 } }, { session });
        await items().deleteOne({ _id: 7 }, { session });
      }),
    );
    await items().insertOne({ _id: "the last" });
    await showing.waitFor(/the last/);
    await s.becomesEqual(["sqlite", "jsonl"]);
    await expectRefusal(archiveOnce(s.source.uri, folder()), 1, /Another process is writing/);
    expect(JSON.parse(expectSuccess(await archiving.kill()).stdout)).toMatchObject({ files: 2 });
    for (const each of [following, showing]) expectSuccess(await each.kill());
    await expectSameLog(s.source.uri, folder(), new Random(5), { from, include: `${s.name}.*` });

    mkdirSync(s.file("dump"));
    writeFileSync(s.file("dump", "oplog.bson"), Buffer.concat(filesOf(folder()).map((path) => readFileSync(path))));
    const args = ["--uri", s.target.uri, "--oplogReplay", s.file("dump")];
    expectSuccess(await startProgram(findMongoTool("mongorestore"), args).exited);
    // mongorestore itself alters a rare kind of binary value, which the workload writes.
    const differences = await s.differences(["mongodb"]);
    expect(differences.filter((text) => /\.items|missing from|extra in/.test(text))).toEqual([]);
  });

  it("refuses an archive with a gap, with damage, of a newer format, or of another source", async () => {
    const from = await s.nextPosition();
    for (const _id of [1, 2, 3]) {
      await items().insertOne({ _id });
      await archiveOnce(s.source.uri, folder(), { from });
    }
    const spoiled = (spoil) => {
      const copy = s.file("spoiled");
      rmSync(copy, { recursive: true, force: true });
      cpSync(folder(), copy, { recursive: true });
      spoil(filesOf(copy)[1], filesOf(copy, /pages$/)[1], `${copy}/archive.json`);
      return linesOf(copy);
    };
    const edit = (path, from, to) => writeFileSync(path, readFileSync(path, "latin1").replace(from, to), "latin1");
    await expectRefusal(
      spoiled((data, list) => [data, list].map((path) => rmSync(path))),
      2,
      /gap.*2\.bson is missing/,
    );
    await expectRefusal(
      spoiled((data) => rmSync(data)),
      2,
      /gap.*2\.bson is missing/,
    );
    await expectRefusal(
      spoiled((_, list) => edit(list, /[^\n]*\n$/, "")),
      2,
      /gap.*3\.bson begins after/,
    );
    await expectRefusal(
      spoiled((data) => edit(data, "items", "Items")),
      2,
      /fails its checksum/,
    );
    await expectRefusal(
      spoiled((_, __, manifest) => edit(manifest, '"format": 1', '"format": 2')),
      2,
      /Upgrade/,
    );
    await expectRefusal(
      spoiled((_, __, manifest) => rmSync(manifest)),
      2,
      /lacks its archive\.json/,
    );
    await expectRefusal(archiveOnce(s.target.uri, folder()), 2, /of another source/);
    await expectRefusal(archiveOnce(s.source.uri, s.file()), 2, /not an archive/);
    await expectRefusal(archiveOnce(folder(), s.file("second")), 2, /live server/);
    const stream = { source: s.source.uri, read: "change-stream", relay: "1GB" };
    await expectRefusal(syncFromArchive(stream), 2, /--relay cannot keep a change stream/);
    await expectRefusal(syncFromArchive({ source: s.source.uri, relay: "10kB" }), 2, /at least 1MB/);
    const notices = [];
    await syncFromArchive({ until: "4000000000:1", onNotice: ({ message }) => notices.push(message) });
    expect(notices).toEqual([expect.stringMatching(/ends at .*, before 4000000000:1/)]);
    await s.expectEqual(["sqlite"]);
  });

  it("keeps an archive within its size, and refuses a reader that it has left behind", async () => {
    const options = { from: await s.nextPosition(), keepSize: "1MB" };
    await pad(4);
    await archiveOnce(s.source.uri, folder(), options);
    await syncFromArchive();
    for (let round = 0; round < 30; round++) await pad(1);
    const { bytes, removedFiles } = await archiveOnce(s.source.uri, folder(), options);
    expect(bytesIn(folder())).toBe(bytes);
    expect([bytes > 700_000, bytes <= 1_000_000, removedFiles > 0]).toEqual([true, true, true]);
    await expectRefusal(syncFromArchive(), 3, /does not reach back/);
  });

  itWhenLong("removes what is older than --keep-for, and never leaves a gap after a lost window", async () => {
    const stopping = new AbortController();
    const options = { source: s.source.uri, folder: folder(), from: "now", keepFor: "2s", signal: stopping.signal };
    const archiving = archive(options);
    await until(() => readFileSync(`${folder()}/archive.json`));
    for (let _id = 0; _id < 12; _id++)
      await items()
        .insertOne({ _id })
        .then(() => sleep(400));
    stopping.abort();
    await archiving;
    const ids = (await linesOf(folder(), { include: items().namespace, op: "insert" })).map(
      (line) => JSON.parse(line).after._id,
    );
    expect(ids.slice(-3)).toEqual([9, 10, 11]);
    expect(ids[0]).toBeGreaterThan(3);
    await passWindow();
    expectFailure(await run(["archive", s.source.uri, folder(), "--once"]), 3, /no longer has/, /another folder/);
  });

  itWhenLong("lets a copy last longer than the window", async () => {
    await pad(60);
    const running = s.start(["sqlite"], ["--relay", "1GB", "--max-rate", "20kB/s", "--batch-bytes", "100kB"]);
    await running.waitFor(/copying/);
    await passRelayed();
    expect((await running.kill("SIGKILL")).stderr).not.toMatch(/following/);
    cpSync(s.sqlite, s.file("unrelayed.db"));
    cpSync(`${s.sqlite}-wal`, s.file("unrelayed.db-wal"));
    expectFailure(await s.tryOnce([`sqlite:${s.file("unrelayed.db")}`]), 3, /no longer has/);
    await s.once(["sqlite"], ["--relay", "1GB"]);
    await s.expectEqual(["sqlite"]);
  });

  itWhenLong("says so when a full relay is left behind by the source, and begins anew with --resync", async () => {
    const flags = ["--relay", "1MB"];
    await items().insertOne({ _id: 1 });
    const running = s.start(["mongodb"], [...flags, "--timeout", "2s"]);
    await running.waitFor(/following/);
    await whileFrozen(async () => {
      for (let round = 0; round < 30; round++) await pad(1);
      await running.waitFor(/relay is full/);
      await running.kill("SIGKILL");
      await passWindow();
    });
    expectFailure(await s.tryOnce(["mongodb"], flags), 3, /no longer has/);
    const again = s.start(["mongodb"], [...flags, "--resync"]);
    await again.waitFor(/following/);
    await items().insertOne({ _id: "after the resync" });
    await untilFetched(relay(), "after the resync");
    await s.becomesEqual(["mongodb"]);
  });

  itWhenLong(
    "reads the source where the relay is damaged, and stores the checkpoint that it would have had",
    async () => {
      const flags = ["--relay", "1GB", "--timeout", "2s"];
      await items().insertOne({ _id: 1 });
      await s.once(["mongodb", "sqlite"], flags);
      await whileFrozen(async () => {
        for (const _id of ["the second", "the third"]) {
          const running = s.start(["mongodb", "sqlite"], flags);
          await items().insertOne({ _id });
          await untilFetched(relay(), _id);
          await s.becomesEqual(["sqlite"]);
          await running.kill("SIGKILL");
        }
      });
      const path = filesOf(relay()).find((each) => readFileSync(each).includes("the second"));
      writeFileSync(path, readFileSync(path, "latin1").replaceAll("the second", "the sacond"), "latin1");
      expect((await s.once(["mongodb"], flags)).stderr).toMatch(/fails its checksum\. The source is read instead/);
      await s.expectEqual(["mongodb"]);

      const relayed = sqliteCheckpoint(s.sqlite).bookmark;
      const [seconds, increment] = relayed.position.split(":");
      const direct = s.file("direct.db");
      await s.once(
        [`sqlite:${direct}`],
        ["--from", relayed.position, "--until", `${seconds}:${Number(increment) + 1}`],
      );
      expect(sqliteCheckpoint(direct).bookmark).toEqual(relayed);
    },
  );
});
