import { afterAll, afterEach, beforeAll, beforeEach, expect, it } from "vitest";
import { connect } from "../../dist/sources/kafka/source.js";
import { killAll, run, tempFolder } from "../support/cli.js";
import { startMysql } from "../support/mysqld.js";
import { compareMongo } from "../support/oracle/index.js";
import { describeWithServers } from "../support/suites.js";
import { addressOf, differencesOf, startTargets } from "../support/tables/targets.js";
import { sleep, until } from "../support/wait.js";
import { feeder, Group, partitionsOf, SESSION, shareOut, startBroker } from "./source-support.js";

const PARTITIONS = 4;
const exits = (code, message) => ({ code, stderr: expect.stringMatching(message) });

describeWithServers("a group of workers", { mysql: [undefined], postgres: true, mongodb: true, kafka: true }, () => {
  const folder = tempFolder();
  let [kafka, places, count] = [undefined, {}, 0];
  // Each case has a database and a prefix of this name.
  let [db, feed] = [];
  beforeAll(async () => {
    const [broker, source, targets] = await Promise.all([
      startBroker(),
      startMysql(),
      startTargets(["postgres", "mongodb"]),
    ]);
    [kafka, places] = [broker, { source, ...targets }];
  });
  beforeEach(async () => {
    db = `shop${count++}`;
    await places.source.query(`CREATE DATABASE ${db}; USE ${db}; CREATE TABLE notes (n INT);
      CREATE TABLE items (id INT PRIMARY KEY, v INT); INSERT INTO items VALUES ${[...Array(40).keys()].map((id) => `(${id}, 0)`)}`);
    feed = feeder(kafka, db, places.source, folder, { partitions: PARTITIONS, flags: ["--include", db] });
  });
  afterEach(killAll);
  afterAll(async () => {
    await Promise.all([kafka, ...Object.values(places)].map((server) => server?.stop()));
    folder.remove();
  });

  const groupFor = (kind, flags) => new Group(kafka, db, addressOf(places, kind), folder, flags);
  const differences = (kind, options) => differencesOf(places, [kind], { databases: [db], ...options });
  const change = (n) => places.source.query(`INSERT INTO notes VALUES (${n % 3}); UPDATE items SET v = v + 1`);

  /** Calls `step` again and again, until the function that it gives is called. */
  function keepWriting(step) {
    let isWanted = true;
    const writing = (async () => {
      for (let n = 0; isWanted; n++) await step(n).then(() => sleep(5));
    })();
    return () => {
      isWanted = false;
      return writing;
    };
  }

  it("goes on at the pace of a quota on fetches", async () => {
    await places.source.query(`CREATE TABLE wide (id INT PRIMARY KEY, body BLOB);
      INSERT INTO wide SELECT a.id * 40 + b.id, RANDOM_BYTES(1000) FROM items a, items b`);
    await feed.once();
    await kafka.limitFetches("tailrace", 100_000);
    try {
      expect(await groupFor("postgres").once()).toMatchObject({ code: 0 });
    } finally {
      await kafka.limitFetches("tailrace", null);
    }
    expect(await differences("postgres")).toEqual([]);
  });

  it.each(["postgres", "mongodb"])("fences a worker that is frozen in a transaction of %s", async (kind) => {
    await feed.once();
    const group = groupFor(kind);
    const [frozen, other] = [group.start(), group.start()];
    const feeding = feed.start();
    await shareOut([frozen, other], PARTITIONS);
    const stop = keepWriting(change);
    const openTransactions = {
      postgres: async () =>
        (await places.postgres.query("SELECT 1 FROM pg_stat_activity WHERE backend_xid IS NOT NULL")).length,
      mongodb: async () =>
        (await places.mongodb.client.db("admin").command({ serverStatus: 1 })).transactions.currentOpen,
    }[kind];
    // The other worker's transactions come and go.
    const staysOpen = async () => {
      for (let look = 0; look < 100; look++) if (!(await sleep(5).then(openTransactions))) return false;
      return true;
    };
    await until(
      async () => {
        frozen.child.kill("SIGSTOP");
        if (await staysOpen()) return true;
        frozen.child.kill("SIGCONT");
      },
      "a freeze inside a transaction",
      60_000,
    );
    await until(() => partitionsOf(other).length === PARTITIONS, "the other worker to have every partition");
    await places.source.query("ALTER TABLE items ADD w INT DEFAULT 7");
    await stop();
    await feeding.kill();
    await feed.once();
    await until(async () => (await differences(kind)).length === 0, "the target to be exact");

    frozen.child.kill("SIGCONT");
    await shareOut([frozen, other], PARTITIONS);
    await change(1);
    await feed.once();
    expect(await group.once()).toMatchObject({ code: 0 });
    expect(await differences(kind)).toEqual([]);
    expect([await frozen.kill(), await other.kill()]).toMatchObject([{ code: 0 }, { code: 0 }]);
  });

  it("lets a worker that wakes send no more documents to MongoDB", async () => {
    const { client } = places.mongodb;
    const counters = client.db(`${db}_from`).collection("counters");
    await counters.insertMany([...Array(40).keys()].map((_id) => ({ _id, n: 0 })));
    const documents = feeder(kafka, db, places.mongodb, folder, {
      partitions: PARTITIONS,
      flags: ["--include", `${db}_from`],
    });
    await documents.once();
    const group = groupFor("mongodb", ["--rename", `${db}_from.*=${db}_to.*`]);
    const [frozen, other] = [group.start(), group.start()];
    await shareOut([frozen, other], PARTITIONS);
    // Its fetches are under way, so these records wait for it in its sockets, and are old when it wakes.
    const feeding = documents.start();
    await feeding.waitFor(/following/);
    await sleep(2000);
    frozen.child.kill("SIGSTOP");
    const stop = keepWriting(() => counters.updateMany({}, { $inc: { n: 1 } }));
    await until(() => partitionsOf(other).length === PARTITIONS, "the other worker to have every partition");
    await stop();
    const options = { databases: [`${db}_from`], rename: (ns) => ns.replace("_from", "_to") };
    await until(async () => (await compareMongo(client, client, options)).length === 0, "the target to be exact");

    frozen.child.kill("SIGCONT");
    await shareOut([frozen, other], PARTITIONS);
    expect(await compareMongo(client, client, options)).toEqual([]);
  });

  it("sends no request after a stall inside a batch, and warns of the one that was under way", async () => {
    await feed.once();
    const [warnings, sent] = [[], []];
    const address = { label: "kafka", resolve: () => kafka.address(db, { session: SESSION }) };
    const log = await connect(address, { timeout: 30_000, reporter: { warn: (text) => warnings.push(text) } });
    try {
      const { fence } = await log.join(db, "one").nextTerm();
      await fence(async () => {
        sent.push("before");
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, SESSION * 2000);
      });
      await expect(fence(async () => sent.push("after"))).rejects.toThrow(/moved partitions/);
      expect(sent).toEqual(["before"]);
      expect(await until(() => warnings[0], "a warning")).toMatch(/under way when this worker stalled/);
    } finally {
      log.close();
    }
  });

  it("goes on after the broker is killed", async () => {
    await feed.once();
    const group = groupFor("postgres");
    const workers = [group.start(), group.start()];
    await shareOut(workers, PARTITIONS);
    await kafka.restart("SIGKILL");
    await change(1);
    await feed.once();
    await until(async () => (await differences("postgres")).length === 0, "the target to be exact", 60_000);
    expect(workers.map(({ running }) => running)).toEqual([true, true]);
  });

  it("exits 3 when retention has removed an offset that it needs, and not for those that it has passed", async () => {
    const [topic, group] = [`${db}.tailrace`, groupFor("postgres")];
    const trimAll = async () => {
      const last = (await kafka.read(topic, { raw: true })).findLast(({ partition }) => partition === 1);
      await kafka.trim(topic, 1, last.offset + 1);
    };
    await feed.once();
    expect(await group.once()).toMatchObject({ code: 0 });
    await trimAll();
    await change(1);
    await feed.once();
    expect(await group.once()).toMatchObject({ code: 0 });
    expect(await differences("postgres")).toEqual([]);
    expect(await groupFor("mongodb").once()).toMatchObject(exits(3, /Partition 1 of .* from offset 0, and retention/));

    await change(2);
    await feed.once();
    await trimAll();
    expect(await group.once()).toMatchObject(exits(3, /Partition 1 of .* retention has removed all before \d+/));
    await kafka.deleteTopic(topic);
    await until(() => kafka.createTopic(topic, PARTITIONS).then(() => true), "the topic to be made anew");
    expect(await group.once()).toMatchObject(exits(3, /has been deleted and made anew/));
  });

  it("selects and renames, and refuses a worker that would select more", async () => {
    await places.source.query("CREATE TABLE secrets (id INT PRIMARY KEY); INSERT INTO secrets VALUES (1)");
    await feed.once();
    await places.source.query(
      "ALTER TABLE secrets ADD a INT; RENAME TABLE items TO goods; UPDATE goods SET id = id + 100",
    );
    await feed.once();
    const rename = ["--rename", `${db}.*=store.*`];
    const group = groupFor("postgres", [...rename, "--exclude", "*.secrets"]);
    expect(await group.once()).toMatchObject({ code: 0 });
    const options = { select: (ns) => !ns.endsWith("secrets"), rename: (ns) => ns.replace(db, "store") };
    expect(await differences("postgres", options)).toEqual([]);
    expect(await places.postgres.query("SELECT 1 FROM pg_tables WHERE tablename = 'secrets'")).toEqual([]);
    expect(await groupFor("postgres", rename).once()).toMatchObject(exits(2, /may select more/));

    await places.source.query("RENAME TABLE secrets TO news");
    await feed.once();
    expect(await group.once()).toMatchObject(exits(1, /news has to be copied .* renamed from .*secrets/));
    expect(await group.once(["--exclude", "*.news"])).toMatchObject({ code: 0 });
  });

  it("stops at another's data, at drift, and at a record that it did not write", async () => {
    const { postgres } = places;
    const group = groupFor("postgres");
    await feed.once();
    await postgres.query(`CREATE SCHEMA ${db}; CREATE TABLE ${db}.items AS SELECT 1 AS mine`);
    expect(await group.once()).toMatchObject(exits(2, /already holds data for .*items/));
    expect(await postgres.query(`SELECT * FROM ${db}.items`)).toEqual([{ mine: "1" }]);
    await postgres.query(`DROP TABLE ${db}.items`);
    expect(await group.once()).toMatchObject({ code: 0 });

    await postgres.query(`DELETE FROM ${db}.items WHERE id = 7`);
    await change(1);
    await feed.once();
    expect(await group.once()).toMatchObject(exits(1, /has drifted[\s\S]*items[\s\S]*\b7\b/));
    await postgres.query(`INSERT INTO ${db}.items VALUES (7, 0)`);
    expect(await group.once()).toMatchObject({ code: 0 });
    expect(await differences("postgres")).toEqual([]);

    await kafka.produce(`${db}.tailrace`, [{ partition: 2, value: '{"tailrace":2}\n' }]);
    expect(await group.once()).toMatchObject(exits(2, /has format 2, and this version reads up to format 1/));
  });

  it("shows in status and over HTTP, and is refused a cutover and a repair", async () => {
    await feed.once();
    const worker = groupFor("postgres").start(["--http", "127.0.0.1:0"]);
    const [, url] = await worker.waitFor(/dashboard is at (\S+)/);
    const status = async (...args) => JSON.parse((await run(["status", "--json", ...args])).stdout);
    const shown = await until(async () => {
      const now = await status("--state", worker.state);
      return now.ready && now.targets[0].consistent && now.targets[0].position === now.source.position && now;
    }, "the group to have caught up");
    expect(shown.targets).toMatchObject([{ phase: "following", copied: 40, lagSeconds: expect.any(Number) }]);
    expect(await (await fetch(new URL("/metrics", url))).text()).toMatch(/^tailrace_lag_seconds\{.*\} \d/m);
    const { uri } = places.postgres;
    expect((await status(uri, "--name", db)).targets).toMatchObject([{ position: shown.source.position }]);
    expect(await run(["cutover", "--state", worker.state])).toMatchObject(
      exits(2, /cannot hand over for a whole group/),
    );
    const verify = ["verify", places.source.uri, uri, "--include", db, "--state", folder.file("verify")];
    expect(await run(verify)).toMatchObject(exits(0, /by a group of workers/));
    expect(await run([...verify, "--repair"])).toMatchObject(exits(2, /cannot mend it/));
  });
});
