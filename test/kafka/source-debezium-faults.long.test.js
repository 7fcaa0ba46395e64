// Topics in Debezium's format, as Tailrace writes them, in states that could leave a target wrong with no sign.
import { afterAll, afterEach, beforeAll, beforeEach, expect, it } from "vitest";
import { killAll, run, tempFolder } from "../support/cli.js";
import { startMysql } from "../support/mysqld.js";
import { comparePostgres } from "../support/oracle/index.js";
import { describeWithServers } from "../support/suites.js";
import { addressOf, differencesOf, startTargets } from "../support/tables/targets.js";
import { Group, startBroker } from "./source-support.js";

const KINDS = ["postgres", "mongodb", "mysql"];
const exits = (code, message) => ({ code, stderr: expect.stringMatching(message) });
const needs = { mysql: [undefined], postgres: true, mongodb: true, kafka: true };

describeWithServers("workers on topics in Debezium's format", needs, () => {
  const folder = tempFolder();
  let [kafka, places, count] = [undefined, {}, 0];
  // Each case has a database and a prefix of this name.
  let db;
  beforeAll(async () => {
    const [broker, source, targets] = await Promise.all([startBroker(), startMysql(), startTargets(KINDS)]);
    [kafka, places] = [broker, { source, ...targets }];
  });
  beforeEach(async () => {
    db = `shop${count++}`;
    await sql(`CREATE DATABASE ${db}; USE ${db}`);
  });
  afterEach(killAll);
  afterAll(async () => {
    await Promise.all([kafka, ...Object.values(places)].map((server) => server?.stop()));
    folder.remove();
  });

  const sql = (text) => places.source.query(text);
  const once = (kind, flags) => new Group(kafka, db, addressOf(places, kind), folder).once(flags);

  async function feed({ prefix = db, source = places.source, flags = ["--include", db], ...options } = {}) {
    const state = ["--state", folder.file(`${prefix}-feeder`)];
    const { code, stderr } = await run([
      "sync",
      source.uri,
      kafka.address(prefix, options),
      "--once",
      ...state,
      ...flags,
    ]);
    expect(code, stderr).toBe(0);
  }

  async function expectExact(kinds = KINDS) {
    for (const kind of kinds) expect(await once(kind)).toMatchObject({ code: 0 });
    expect(await differencesOf(places, kinds, { databases: [db] })).toEqual([]);
  }

  /** Passes on what is new under the prefix `from`. `edit` gives each record as it is to be sent, or nothing. */
  function relay(from, edit, partitions = 1) {
    const sent = new Map();
    return async () => {
      for (const topic of (await kafka.topics()).filter((name) => name.startsWith(from))) {
        const name = topic.replace(from, db);
        if (!sent.has(topic)) await kafka.createTopic(name, topic === from ? 1 : partitions);
        const records = await kafka.read(topic);
        await kafka.produce(
          name,
          records.slice(sent.get(topic) ?? 0).flatMap((record) => edit(record) ?? []),
        );
        sent.set(topic, records.length);
      }
    };
  }

  const compacted = (record) => (record.value?.includes('"op":"d"') ? undefined : record);

  it.each([true, false])("deletes a row by a tombstone that compaction left alone, schemas=%s", async (schemas) => {
    const prefix = `raw-${db}`;
    const pass = relay(prefix, compacted);
    await sql(`CREATE TABLE t (v INT NOT NULL, a BIGINT, b DATE, PRIMARY KEY (b, a));
      INSERT INTO t VALUES (1, 1, '2026-01-01'), (2, 2, '2026-01-01'), (3, 3, '2026-01-02')`);
    await feed({ prefix, schemas }).then(pass);
    await expectExact();
    await sql("DELETE FROM t WHERE a = 1; UPDATE t SET a = 9 WHERE a = 3");
    await feed({ prefix, schemas }).then(pass);
    await expectExact();
  });

  it("deletes a document by such a tombstone", async () => {
    const { mongodb, postgres } = places;
    const prefix = `raw-${db}`;
    const pass = relay(prefix, compacted);
    const items = mongodb.client.db(db).collection("items");
    for (const step of [() => items.insertMany([{ _id: 1 }, { _id: "1" }]), () => items.deleteOne({ _id: 1 })]) {
      await step();
      await feed({ prefix, source: mongodb }).then(pass);
      expect(await once("postgres")).toMatchObject({ code: 0 });
    }
    expect(await comparePostgres(mongodb.client, postgres, { databases: [db] })).toEqual([]);
  });

  it.each([
    ["the table's", (key) => key, false],
    ["another column", () => '{"tenant":1}', true],
  ])("warns or not of records whose key is %s", async (_, keyOf, isWarned) => {
    const prefix = `raw-${db}`;
    const pass = relay(prefix, ({ key, value }) => ({ key: keyOf(key), value }), 2);
    await sql("CREATE TABLE t (id INT PRIMARY KEY, tenant INT); INSERT INTO t VALUES (1, 1), (2, 1)");
    await feed({ prefix }).then(pass);
    const { code, stderr } = await once("postgres");
    expect([code, /not partitioned by its key/.test(stderr)], stderr).toEqual([0, isWarned]);
  });

  it("empties a table that is copied again", async () => {
    await sql(`CREATE TABLE bag (n INT); CREATE TABLE t (id INT PRIMARY KEY, v INT);
      INSERT INTO bag VALUES (1), (1); INSERT INTO t VALUES (1, 1), (2, 2)`);
    await feed({ partitions: 3 });
    await expectExact();
    await sql("DELETE FROM t WHERE id = 1; UPDATE t SET v = 7");
    await feed({ flags: ["--include", db, "--resync"] });
    await expectExact();
  });

  it("leaves out the topics of a longer prefix", async () => {
    await sql("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)");
    await feed();
    await sql("INSERT INTO t VALUES (2)");
    await feed({ prefix: `${db}.eu` });
    await feed({ prefix: `${db}.us`, format: "tailrace", partitions: 1 });
    expect(await once("postgres")).toMatchObject(exits(0, new RegExp(`${db}.eu.${db}.t is left out`)));
    expect(await places.postgres.query(`SELECT id FROM ${db}.t`)).toEqual([{ id: "1" }]);
  });

  it("stops at a keyless row whose repeat would not show", async () => {
    const prefix = `raw-${db}`;
    await feed({ prefix, flags: ["--include", db, "--from", "now"] });
    await sql("CREATE TABLE bag (n INT); INSERT INTO bag VALUES (1)");
    const twice = (record) => (record.key ? record : [0, 1].map((partition) => ({ ...record, partition })));
    await feed({ prefix }).then(relay(prefix, twice, 2));
    expect(await once("postgres")).toMatchObject(exits(1, /has no key, and its topic has several partitions/));
  });

  it("keeps from MySQL keys that are equal there, and come in two partitions", async () => {
    await sql("CREATE TABLE t (name VARCHAR(9) PRIMARY KEY); INSERT INTO t VALUES ('a'), ('b'), ('c'), ('d')");
    await feed({ partitions: 4 });
    await sql("UPDATE t SET name = UPPER(name)");
    await feed();
    expect(await once("mysql")).toMatchObject(exits(1, /compared loosely[\s\S]*one partition/));
    await expectExact(["postgres"]);
  });

  it.each(["DATETIME(6) DEFAULT CURRENT_TIMESTAMP(6)", "TIMESTAMP NULL DEFAULT '2026-01-01 00:00:00'"])(
    "does not let MySQL work out a new column of %s",
    async (column) => {
      await sql("CREATE TABLE t (id INT PRIMARY KEY, n VARCHAR(9)); INSERT INTO t VALUES (1, '1')");
      await feed();
      await sql("ALTER TABLE t MODIFY n INT");
      await feed();
      await expectExact(["mysql"]);
      await sql(`ALTER TABLE t ADD v ${column}`);
      await feed();
      expect(await once("mysql")).toMatchObject(exits(1, /may give other values when it is run again/));
    },
  );
});
