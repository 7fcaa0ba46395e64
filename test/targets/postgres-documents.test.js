// What is particular to documents in PostgreSQL, and to connecting. The rest is in the conformance suite.
import { chmodSync, chownSync, statSync } from "node:fs";
import { Binary, BSONRegExp, Code, DBRef, Decimal128, Double, Long, ObjectId, Timestamp } from "mongodb";
import { expect, it } from "vitest";
import { Postgres } from "../../dist/drivers/postgres/connection.js";
import { makeCertificates } from "../support/certificates.js";
import { expectFailure, range, useScenario } from "../support/scenario.js";
import { describeWithServers } from "../support/suites.js";
import { until } from "../support/wait.js";
import { Random } from "../support/workload/random.js";

describeWithServers("documents in PostgreSQL", { mongodb: true, postgres: true }, () => {
  const s = useScenario({ target: null, postgres: true });

  it("keep every value through an update of what jsonb has stored", async () => {
    const doubles = [1, -0, 1e21, -1.5e300, 5e-324, Number.NaN].map((value) => new Double(value));
    const others = [Long.MAX_VALUE, Decimal128.fromString("1.10"), new Date(-1), new Timestamp({ t: 1, i: 2 })];
    const nested = [new BSONRegExp("a", "i"), new Binary(Buffer.from("ab"), 128), new Code("f", { b: 1, a: 2 })];
    const values = [...doubles, ...others, ...nested, new DBRef("c", new ObjectId()), "a\0b\\u0000\t\n"];
    const long = new Random(1).bytes(3000).toString("hex");
    const keys = [{ a: 1, b: 2 }, { b: 2, a: 1 }, `${long}1`, `${long}2`, 10, "10"];
    const things = s.db.collection("things");
    await things.insertMany(keys.map((_id, n) => ({ _id, values, n })));
    const { stdout, stderr } = await s.once(["postgres"], ["--json"]);
    await s.expectEqual(["postgres"]);
    expect(JSON.parse(stdout).alteredValues).toBe(keys.length + 2);
    expect(stderr.match(/NUL in text|_id too long/g).sort()).toEqual(["NUL in text", "_id too long"]);
    await things.updateMany({}, { $inc: { n: 10 }, $push: { values: 1 } });
    await things.deleteOne({ _id: keys[2] });
    await s.once(["postgres"]);
    await s.expectEqual(["postgres"]);

    await s.postgres.query(`UPDATE ${s.name}.things SET doc = jsonb_set(doc, '{values,0}', '1') WHERE _id = '10'`);
    expect(await s.differences(["postgres"])).toEqual([
      expect.stringMatching(/values\.0: source has 1\.0, target has 1$/),
    ]);
  });

  it("have fields set by the server, which passes over no row that is gone or is not an object", async () => {
    const things = s.db.collection("things");
    await things.insertMany(range(3, (_id) => ({ _id, kept: { a: [1] }, nested: { old: 1 }, n: 0 })));
    await s.once(["postgres"]);
    await things.updateMany({}, { $set: { nested: new Double(1e21), added: null, 'a"\\b': "\0\t" } });
    await things.updateMany({}, { $inc: { n: 1 } });
    await things.updateOne({ _id: 0 }, { $unset: { added: 1 } });
    await s.once(["postgres"]);
    await s.expectEqual(["postgres"]);

    await s.postgres.query(`UPDATE ${s.name}.things SET doc = '[]' WHERE _id = '1'`);
    await things.updateMany({}, { $inc: { n: 1 } });
    expectFailure(await s.tryOnce(["postgres"]), 1, /not a JSON object/);
    await s.postgres.query(`DELETE FROM ${s.name}.things WHERE _id = '1'`);
    expectFailure(await s.tryOnce(["postgres"]), 1, /is missing/);
    await s.once(["postgres"], ["--on-drift", "repair"]);
    await s.expectEqual(["postgres"]);
  });

  it("overwrite a stray row that is in the way of many new ones", async () => {
    const things = await s.db.createCollection("things");
    await s.once(["postgres"]);
    await s.postgres.query(`INSERT INTO ${s.name}.things VALUES ('250', '{}')`);
    await things.insertMany(range(400, (_id) => ({ _id, text: "\\\n" })));
    await s.once(["postgres"]);
    await s.expectEqual(["postgres"]);
  });

  it("fail a COPY under way by its own cause, whether the data's or the server's", async () => {
    const copy = async (last) => {
      const server = await Postgres.connect({ label: "postgres", resolve: () => s.postgres.uri }, 10_000);
      function* data() {
        yield Buffer.from("1\n".repeat(100_000));
        yield last();
      }
      await server.query("CREATE TEMPORARY TABLE numbers (n int)");
      return server.copy("COPY numbers FROM STDIN", data()).finally(() => server.close());
    };
    await expect(copy(() => Buffer.alloc(-1))).rejects.toBeInstanceOf(RangeError);
    await expect(copy(() => Buffer.from("one\n"))).rejects.toMatchObject({ kind: "stopped" });
  });

  it("get tables of their own under names that are long or reserved", async () => {
    const databases = [s.name, `pg_${s.name}`];
    const names = [...range(2, (n) => "é".repeat(40) + n), "things", "things_pkey"];
    for (const database of databases)
      for (const _id of names) await s.source.client.db(database).collection(_id).insertOne({ _id });
    const { stderr } = await s.once(["postgres"], ["--include", `*${s.name}.*`]);
    await s.expectEqual(["postgres"], { databases });
    expect(stderr.match(/cannot give a table this name/g)).toHaveLength(6);
    expect(await s.postgres.query(`SELECT _id FROM "~pg_${s.name}".things`)).toEqual([{ _id: '"things"' }]);
  });

  it("travel over TLS, to a server whose certificate is trusted", async () => {
    const { folder } = s.postgres;
    const { caFile, serverFile } = makeCertificates(folder.path);
    const { uid, gid } = statSync(folder.path);
    chownSync(serverFile, uid, gid);
    chmodSync(serverFile, 0o600);
    for (const setting of [`ssl_cert_file = '${serverFile}'`, `ssl_key_file = '${serverFile}'`, "ssl = on"])
      await s.postgres.query(`ALTER SYSTEM SET ${setting}`);
    await s.postgres.query("SELECT pg_reload_conf()");
    await until(async () => (await s.postgres.query("SHOW ssl"))[0].ssl === "on", "TLS");
    await s.db.collection("a").insertOne({ _id: 1 });
    const address = `${s.postgres.uri}?sslmode=verify-full`;
    expectFailure(await s.tryOnce([address]), 2, /certificate/, /sslrootcert/);
    await s.once([`${address}&sslrootcert=${caFile}`]);
    await s.expectEqual(["postgres"]);
  });
});
