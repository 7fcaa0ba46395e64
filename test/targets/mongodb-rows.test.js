import { Binary, Decimal128, Double, Int32, Long } from "mongodb";
import { expect, it, onTestFinished } from "vitest";
import { startStandalone } from "../support/mongod.js";
import { compareRowsMongo } from "../support/oracle/rows.js";
import { defaultMysqlVersion } from "../support/programs.js";
import { startProxy } from "../support/proxy.js";
import { describeWithServers, itWhenLong } from "../support/suites.js";
import { expectFailure, range, useTables } from "../support/tables/scenario.js";
import { TableWorkload } from "../support/tables/workload.js";
import { until } from "../support/wait.js";

const MONGO = ["mongodb"];
const CASCADE = "ON DELETE CASCADE ON UPDATE CASCADE";
const decimal = (text) => Decimal128.fromString(text);

describeWithServers("rows in MongoDB", { mysql: [defaultMysqlVersion], mongodb: true }, () => {
  const s = useTables({ targets: MONGO });
  const hasJson = defaultMysqlVersion !== "mariadb";
  const collection = (name, database = s.name) => s.mongodb.client.db(database).collection(name);
  const documents = (name, database) => collection(name, database).find({}, { promoteValues: false }).toArray();

  /** Applies the log, and requires that this alone keeps the target equal. */
  async function follow(sql, targets = MONGO) {
    await s.sql(sql);
    const { stderr } = await s.once(targets);
    expect(stderr).not.toMatch(/again/);
    await s.expectEqual(MONGO);
    return stderr;
  }

  async function proxied() {
    const proxy = await startProxy(s.mongodb.members[0]);
    onTestFinished(() => proxy.stop());
    return proxy;
  }

  it("gives each type its value, from the copy and from the log alike", async () => {
    const cases = [
      ["TINYINT(1)", "2", new Int32(2)],
      ["INT UNSIGNED", "4294967295", Long.fromString("4294967295")],
      ["BIGINT", "9007199254740993", Long.fromString("9007199254740993")],
      ["BIGINT UNSIGNED", "18446744073709551615", decimal("18446744073709551615")],
      ["BIT(9)", "257", Long.fromNumber(257)],
      ["FLOAT", "1.2345678e0", new Double(1.2345678)],
      ["DOUBLE", "0.1e0 + 0.2e0", new Double(0.1 + 0.2)],
      ["DECIMAL(10, 2)", "-1.5", decimal("-1.50")],
      ["DECIMAL(65, 1)", `${"12345".repeat(8)}.6`, `${"12345".repeat(8)}.6`],
      ["DATE", "'0099-03-01'", new Date("0099-03-01T00:00:00Z")],
      ["DATE", "'0000-00-00'", "0000-00-00"],
      ["DATE", "'2023-02-31'", "2023-02-31"],
      ["DATETIME(2)", "'2024-03-01 09:00:00.25'", new Date("2024-03-01T09:00:00.250Z")],
      ["DATETIME(6)", "'2024-03-01 09:00:00.000001'", "2024-03-01 09:00:00.000001"],
      ["TIMESTAMP NULL", "'2024-03-01 09:00:00'", new Date("2024-03-01T00:00:00Z")],
      ["TIME", "'-838:59:59'", "-838:59:59"],
      ["TEXT CHARACTER SET latin1", "X'80209C00'", "€ œ\0"],
      ["ENUM('s', 'm')", "'huge'", ""],
      ["BINARY(3)", "X'FF'", new Binary(Buffer.from([255, 0, 0]))],
      ["INT", "NULL", null],
      ...(hasJson
        ? [
            [
              "JSON",
              `'[1, 1.0, 18446744073709551615]'`,
              [new Int32(1), new Double(1), decimal("18446744073709551615")],
            ],
            ["JSON", `'{"$set": {"a.b": "\\\\"]"}, "": [{}]}'`, { "": [{}], $set: { "a.b": '"]' } }],
            ["JSON", "JSON_ARRAY(1.00000000000000000001)", [decimal("1.00000000000000000001")]],
            ["JSON", `'{"a\\\\u0000": 1}'`, '{"a\\u0000": 1}'],
          ]
        : []),
    ];
    const insert = (id) => `INSERT INTO t VALUES (${id}, ${cases.map(([, sql]) => sql)})`;
    await s.sql(`SET sql_mode = 'ALLOW_INVALID_DATES', time_zone = '+09:00';
      CREATE TABLE t (id INT PRIMARY KEY, ${cases.map(([type], at) => `c${at} ${type}`)}); ${insert(1)}`);
    const { stderr } = await s.once(MONGO);
    expect(stderr).toMatch(/column c8: a number of more than 34 digits is written as text/);
    expect(stderr).toMatch(/column c10: a zero or impossible date is written as text/);
    await s.sql(`${insert(2)}; INSERT INTO t (id) VALUES (3), (4)`);
    await s.once(MONGO);
    const update = (id) => `UPDATE t SET ${cases.map(([, sql], at) => `c${at} = ${sql}`)} WHERE id = ${id}`;
    await s.sql(`${update(3)}; SET binlog_row_image = MINIMAL; ${update(4)}`);
    await s.once(MONGO);
    const cells = Object.fromEntries(cases.map(([, , value], at) => [`c${at}`, value]));
    expect(await documents("t")).toEqual(
      range(4, (at) => ({ _id: new Int32(at + 1), id: new Int32(at + 1), ...cells })),
    );
  });

  it("keeps apart names that MongoDB forbids, and names those that it cannot hold", async () => {
    await s.sql(`CREATE DATABASE config; CREATE TABLE config.\`a$b\` (\`a.b\` INT, \`a%2Eb\` INT, \`$c\` INT, _id INT, \`7\` INT,
        PRIMARY KEY (\`$c\`, \`7\`), KEY (\`a.b\`, \`7\`)); CREATE TABLE config.own (_id INT PRIMARY KEY, v INT);
      INSERT INTO config.\`a$b\` VALUES (1, 2, 3, 4, 5); INSERT INTO config.own VALUES (1, 1)`);
    const flags = ["--include", "config.*"];
    expect((await s.once(MONGO, flags)).stderr).toMatch(/called %63onfig\.a%24b/);
    await s.sql("SET binlog_row_image = MINIMAL; UPDATE config.`a$b` SET `a.b` = 9; UPDATE config.own SET _id = 2");
    await s.once(MONGO, flags);
    expect(await collection("a%24b", "%63onfig").find().toArray()).toEqual([
      { _id: { "%24c": 3, 7: 5 }, "a%2Eb": 9, "a%252Eb": 2, "%24c": 3, "%5Fid": 4, 7: 5 },
    ]);
    expect(await collection("own", "%63onfig").find().toArray()).toEqual([{ _id: 2, v: 1 }]);
    await s.sql("CREATE DATABASE Twin; CREATE DATABASE twin; CREATE TABLE Twin.t (a INT); CREATE TABLE twin.t (a INT)");
    const twins = await s.tryOnce(MONGO, ["--include", "Twin.*", "--include", "twin.*", "--resync"]);
    expectFailure(twins, 2, /differs only by case/, /--rename/);
  });

  it("stops at a row over 16 MiB, and names it", async () => {
    await s.sql(`SET GLOBAL max_allowed_packet = 67108864; CREATE TABLE t (id INT PRIMARY KEY, a LONGBLOB)`);
    await (await s.source.connect()).query(`INSERT INTO ${s.name}.t VALUES (77, REPEAT('x', 17000000))`);
    expectFailure(await s.tryOnce(MONGO), 1, /16 MiB/, /77/);
  });

  it("removes just the right copies of keyless rows", async () => {
    await s.sql(`CREATE TABLE t (a VARCHAR(5), z DOUBLE, doc JSON);
      INSERT INTO t VALUES ${range(3, () => `('a', 0, '[1]'), ('A', 0, '[1]'), ('a', -0e0, '[1]'), ('a', 0, '[1.0]'), (NULL, NULL, '{"$gt": 0}')`)}`);
    await s.once(MONGO);
    await follow(`DELETE FROM t WHERE CAST(z AS CHAR) = '-0' LIMIT 2; DELETE FROM t WHERE a IS NULL LIMIT 1;
      UPDATE t SET a = 'b' WHERE CAST(doc AS CHAR) = '[1.0]'; INSERT INTO t SELECT * FROM t WHERE BINARY a = 'A'`);
    if (hasJson)
      expect((await documents("t")).filter(({ doc }) => doc[0] instanceof Double).map(({ a }) => a)).toEqual([
        "b",
        "b",
        "b",
      ]);
  });

  it("cascades by the source's collation, through keys and to keyless rows", async () => {
    await s.sql(`CREATE TABLE p (name VARCHAR(9), day DATETIME(1), price DECIMAL(40, 30), PRIMARY KEY (name), UNIQUE (day, price));
      CREATE TABLE c (name VARCHAR(9), n BIGINT, PRIMARY KEY (name, n), FOREIGN KEY (name) REFERENCES p (name) ${CASCADE});
      CREATE TABLE g (name VARCHAR(9), n BIGINT, FOREIGN KEY (name, n) REFERENCES c (name, n) ON DELETE SET NULL ON UPDATE CASCADE);
      CREATE TABLE d (day DATETIME(1), price DECIMAL(40, 30), PRIMARY KEY (day, price), FOREIGN KEY (day, price) REFERENCES p (day, price) ${CASCADE});
      CREATE TABLE e (day DATETIME(1), price DECIMAL(40, 30), FOREIGN KEY (day, price) REFERENCES d (day, price) ${CASCADE});
      INSERT INTO p VALUES ('rene', '2020-01-01 00:00:00.5', 123456789.5), ('$bo', '2021-01-01', 0.000000001), ('cy', '2022-01-01', 3);
      INSERT INTO c VALUES ('RENÉ', 1), ('Rene', 2), ('$BO', 1), ('cy', 1); INSERT INTO g VALUES ('rené', 1), ('$bO', 1), ('CY', 1);
      INSERT INTO d SELECT day, price FROM p; INSERT INTO e SELECT * FROM d`);
    await s.once(MONGO);
    await follow("UPDATE p SET name = 'ann', price = 7 WHERE name = 'rene'; DELETE FROM p WHERE name = '$bo'");
    expect(await collection("c").countDocuments({ "_id.name": "ann" })).toBe(2);
  });

  it("follows each kind of ALTER in place, or else copies again", async () => {
    await s.sql("CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT, c INT, KEY (a)); INSERT INTO t VALUES (1, 2, 3, 4)");
    await s.once(MONGO);
    await collection("t").createIndex({ c: 1 }, { name: "mine" });
    await follow(`ALTER TABLE t CHANGE a b INT, CHANGE b a BIGINT, DROP c, ADD c VARCHAR(5) DEFAULT '$id', MODIFY id BIGINT;
      UPDATE t SET b = 5; CREATE TABLE u (a INT NOT NULL); ALTER TABLE u ADD PRIMARY KEY (a); INSERT INTO u VALUES (1);
      TRUNCATE u; INSERT INTO u VALUES (2); CREATE TABLE v LIKE u; DROP TABLE v`);
    expect(await documents("t")).toMatchObject([{ id: Long.fromNumber(1), a: Long.fromNumber(3), c: "$id" }]);
    expect((await collection("t").indexes()).map(({ key }) => key)).toEqual([{ _id: 1 }, { c: 1 }, { b: 1 }]);
    await s.sql("ALTER TABLE t DROP PRIMARY KEY, ADD PRIMARY KEY (a, b)");
    expect((await s.once(MONGO)).stderr).toMatch(/again, because its key changed/);
    await s.expectEqual(MONGO);
  });

  it("neither loses nor repeats a step of DDL, wherever it is cut off", async () => {
    await s.sql(`CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT); CREATE TABLE u LIKE t;
      INSERT INTO t VALUES (1, 2, 3); INSERT INTO u VALUES (4, 5, 6)`);
    const proxy = await proxied();
    await s.once([proxy.uri]);
    const isStep = ({ name, database }) => name === "renameCollection" || (name === "update" && database === s.name);
    const seen = new Set();
    const isNew = ({ body }) => seen.size < seen.add(JSON.stringify([body.renameCollection, body.updates])).size;
    const fault = proxy.writeThenFail((request) => isStep(request) && isNew(request), { times: 99 });
    await s.sql("RENAME TABLE t TO x, u TO t, x TO u; ALTER TABLE t CHANGE a b INT, CHANGE b a INT");
    const { stderr } = await s.once([proxy.uri]);
    expect(fault.fired, stderr).toBe(5);
    await s.expectEqual(MONGO);
  });

  it("commits keyless rows with the checkpoint, and ends the transaction of a killed process", async () => {
    await s.sql("CREATE TABLE t (a INT); INSERT INTO t VALUES (1), (1)");
    const proxy = await proxied();
    await s.once([proxy.uri]);
    // A transaction that is left open would now outlast the test.
    await s.mongodb.client.db("admin").command({ setParameter: 1, transactionLifetimeLimitSeconds: 3600 });
    const isCheckpoint = ({ collection, body }) => collection === "_tailrace_state" && body.txnNumber !== undefined;
    for (const when of [isCheckpoint, { name: "commitTransaction" }]) {
      await s.sql("INSERT INTO t VALUES (1), (2); DELETE FROM t WHERE a = 1 LIMIT 1");
      const fault = proxy.neverReply(when);
      const running = s.start([proxy.uri]);
      await until(() => fault.fired);
      await running.kill("SIGKILL");
      await follow("INSERT INTO t VALUES (3)", [proxy.uri]);
    }
  });

  it("reports a missing row and an unexpected one, and writes nothing of that batch", async () => {
    await s.sql("CREATE TABLE t (id INT PRIMARY KEY); CREATE TABLE k (a INT); INSERT INTO k VALUES (1)");
    await s.once(MONGO);
    await collection("t").insertOne({ _id: 42, id: 42 });
    await s.sql("BEGIN; INSERT INTO k VALUES (2); INSERT INTO t VALUES (41), (42); COMMIT");
    expectFailure(await s.tryOnce(MONGO), 1, /already there/, /42/);
    expect(await documents("k")).toHaveLength(1);
    await collection("t").deleteMany({});
    await collection("k").deleteMany({});
    await s.sql("DELETE FROM k WHERE a = 1");
    expectFailure(await s.tryOnce(MONGO), 1, /is missing/);
    await s.once(MONGO, ["--on-drift", "repair"]);
    await s.expectEqual(MONGO);
  });

  itWhenLong(
    "ends equal after a random workload, on a replica set and on a standalone server",
    async () => {
      const standalone = await startStandalone();
      onTestFinished(() => standalone.stop());
      const workload = new TableWorkload(s.source, { seed: 7, rows: 100 });
      await workload.populate();
      const sync = () => s.once(["mongodb", standalone.uri], ["--include", "shop.*"]);
      await sync();
      for (let round = 0; round < 3; round++) {
        for (let step = 0; step < 100; step++) await workload.step();
        if (round === 2) await workload.finish();
        await sync();
        for (const { client } of [s.mongodb, standalone])
          expect(await compareRowsMongo(s.source, client, { databases: ["shop"] })).toEqual([]);
      }
    },
    180_000,
  );
});
