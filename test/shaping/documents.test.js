import { readFileSync, writeFileSync } from "node:fs";
import { Decimal128, Double, Long } from "mongodb";
import { expect, it } from "vitest";
import { ALL, expectFailure, query, range, useScenario } from "../support/scenario.js";
import { describeWithServers } from "../support/suites.js";
import { expectedIn, HASH_KEY, hashOf, shaped, transformFile } from "./support.js";

const TARGETS = [...ALL, "postgres"];
const user = (_id) => ({
  _id,
  age: 10 * (_id % 7),
  status: ["active", "gone", null][_id % 3],
  password: "secret",
  big: Long.fromString("9007199254740993"),
  whole: new Double(3),
  cards: [{ number: "secret", brand: `b${_id % 2}` }, 7, [{ number: "secret" }]],
  address: { city: `c${_id % 4}`, zip: _id },
});

describeWithServers("shaped documents", { mongodb: true, postgres: true }, () => {
  const s = useScenario({ postgres: true });
  const users = () => s.db.collection("users");
  const stored = (name = "users") => s.targetDb.collection(name).find().sort({ _id: 1 }).toArray();

  async function expectAsServerShapes(stages) {
    const { database, scope } = expectedIn(s);
    await users()
      .aggregate([...stages, { $out: { db: database, coll: "users" } }])
      .toArray();
    await s.expectEqual(TARGETS, scope);
  }

  it.each([
    ["exclude", { status: "active" }, ["password", "cards.number"], 0],
    [
      "include",
      { $or: [{ age: { $gte: 40 } }, { status: null, "cards.brand": { $nin: ["b0"] } }] },
      ["big", "whole", "cards.brand", "address.city"],
      1,
    ],
  ])("filter and %s as the server does, in the copy and from the log", async (kind, where, paths, flag) => {
    const flags = shaped(s, { match: "users", where, [kind]: paths });
    const stages = [{ $match: where }, { $project: Object.fromEntries(paths.map((path) => [path, flag])) }];
    await users().insertMany(range(42, user));
    const { stderr } = await s.once(TARGETS, flags);
    await expectAsServerShapes(stages);
    const kept = await users().countDocuments(where);
    expect(stderr.match(/\d+ documents copied.*out/g)).toEqual(
      TARGETS.map(() => `${kept} documents copied and ${42 - kept} filtered out`),
    );

    await users().insertMany(range(42, (index) => user(100 + index)));
    await users().updateMany(
      { _id: { $mod: [4, 0] } },
      { $set: { status: "active", age: 99, "cards.0.number": "secret2" } },
    );
    await users().updateMany({ _id: { $mod: [4, 1] } }, { $set: { status: "gone", age: 1 }, $unset: { address: 1 } });
    await users().replaceOne({ _id: 6 }, { age: 50 });
    await users().deleteMany({ _id: { $mod: [5, 0] } });
    await s.once(TARGETS, flags);
    await expectAsServerShapes(stages);
    expect(readFileSync(s.jsonl, "utf8")).not.toContain("secret");
  });

  it("are read from the source once in a backlog, and again after the log sets them back", async () => {
    const flags = [...shaped(s, { match: "users", exclude: "absent" }), "--batch-ops", "600"];
    await users().insertMany(range(600, (_id) => ({ _id, n: 0 })));
    await s.once(["sqlite"], flags);
    const increment = () => users().updateMany({}, { $inc: { n: 1 } });
    await increment();
    await increment();
    await users().replaceOne({ _id: 1 }, { n: 10 });
    await users().deleteOne({ _id: 2 });
    await users().insertMany(range(700, (index) => ({ _id: index === 0 ? 2 : 1000 + index, n: 20 })));
    await increment();
    await s.once(["sqlite"], flags);
    await s.expectEqual(["sqlite"]);
  });

  it("mask, hash, rename and lift, for the chosen target alone", async () => {
    const columns = {
      city: { path: "home.town", type: "text" },
      ...{ big: "integer", price: "decimal", ok: "boolean", at: "timestamp", share: "double" },
    };
    const work = { mask: "phone", hash: ["email", "tags"], rename: { "home.city": "home.town" } };
    const flags = shaped(s, {
      match: "users",
      targets: [s.address("postgres"), s.address("sqlite")],
      ...work,
      columns,
    });
    const values = {
      big: Long.MAX_VALUE,
      price: Decimal128.fromString("1.10"),
      ok: true,
      at: new Date(1500),
      share: 0.5,
    };
    const person = { phone: 555, email: "a@b", tags: ["x", null], home: { city: "Oslo" }, ...values };
    await users().insertOne({ _id: 1, ...person });
    await s.once(TARGETS, flags);
    await users().insertMany([
      { _id: 2, ...person },
      { _id: 3, big: 1.5 },
    ]);
    const { stderr } = await s.once(TARGETS, flags);

    expect(stderr).toMatch(/big that is no integer is NULL/);
    const rows = await s.postgres.query(`SELECT doc, city, big, price, ok, extract(epoch FROM at) AS at, share
      FROM ${s.name}.users ORDER BY _id`);
    for (const { doc, ...cells } of rows.slice(0, 2)) {
      expect(cells).toEqual({
        city: "Oslo",
        big: "9223372036854775807",
        price: "1.1",
        ok: "t",
        at: "1.500000",
        share: "0.5",
      });
      expect(JSON.parse(doc)).toMatchObject({
        phone: "***",
        email: hashOf("a@b"),
        tags: [hashOf("x"), null],
        home: { town: "Oslo" },
      });
    }
    expect(rows[2].big).toBeNull();
    expect(query(s.sqlite, `SELECT city, ok, at FROM "${s.name}.users" WHERE _id = '2'`)).toEqual([
      { city: "Oslo", ok: 1, at: "1970-01-01 00:00:01.500" },
    ]);
    await s.expectEqual(["mongodb", "jsonl"]);
    expect(JSON.stringify(query(s.sqlite, "SELECT * FROM _tailrace_state"))).not.toContain(HASH_KEY);
  });

  it("keep deleted documents with the time, until their key is used again", async () => {
    const shape = { match: "users", keepDeleted: "gone", where: { hidden: { $exists: false } } };
    const columns = { gone: "timestamp", at: "timestamp" };
    const flags = shaped(s, { ...shape, targets: s.address("sqlite"), columns }, shape);
    await users().insertMany([...range(3, (_id) => ({ _id, at: new Date(0) })), { _id: 8, hidden: 1 }]);
    await s.once(["mongodb", "sqlite"], flags);
    const before = Date.now();
    await users().insertOne({ _id: 3, at: new Date(0) });
    await users().deleteMany({ _id: { $gt: 0 } });
    const after = Date.now();
    await s.once(["mongodb", "sqlite"], flags);
    await users().insertOne({ _id: 2, again: true });
    await s.once(["mongodb", "sqlite"], flags);

    const gone = expect.toSatisfy((time) => time >= before && time <= after);
    const at = new Date(0);
    expect(await stored()).toEqual([
      { _id: 0, at },
      { _id: 1, at, gone },
      { _id: 2, again: true },
      { _id: 3, at, gone },
    ]);
    const sql = `SELECT _id FROM "${s.name}.users" WHERE gone IS NOT NULL AND at IS NOT NULL ORDER BY _id`;
    expect(query(s.sqlite, sql)).toEqual([{ _id: "1" }, { _id: "3" }]);
  });

  it("run a transform, stop where it throws, and go on once it is mended", async () => {
    const rename = ["--rename", `${s.name}.users=${s.name}.people`];
    const withBody = (first) => {
      const transform = transformFile(s, `async (r, { ns }) => { ${first}; return r.n < 0 ? null : { ...r, ns }; }`);
      return [...shaped(s, { match: "users", transform }), ...rename];
    };
    await users().insertMany([
      { _id: 1, n: new Double(1) },
      { _id: 2, n: 2 },
    ]);
    const throwing = withBody('if (r.bad) throw new Error("no good")');
    await s.once(["mongodb"], throwing);
    await users().updateOne({ _id: 2 }, { $set: { n: -1 } });
    await users().insertOne({ _id: 3, bad: true });
    expectFailure(await s.tryOnce(["mongodb"], throwing), 1, /transform .* failed: no good/, /key: +3/);
    expect((await s.once(["mongodb"], withBody(""))).stderr).toMatch(/transform of .* has been edited/);
    const ns = `${s.name}.users`;
    expect(await stored("people")).toEqual([
      { _id: 1, n: 1, ns },
      { _id: 3, bad: true, ns },
    ]);
    expect(await s.targetDb.collection("people").countDocuments({ n: { $type: "double" } })).toBe(1);
  });

  it("follow a rename into a shape, and refuse a changed shape until --resync", async () => {
    await s.db.collection("staging").insertOne({ _id: 1, password: "secret", n: 1 });
    await s.db.collection("staging").createIndex({ password: 1 }, { unique: true });
    const hiding = (exclude) => shaped(s, { match: "users", exclude });
    expect((await s.once(["mongodb"], hiding("password"))).stderr).toMatch(/shape for '.*users' matches nothing/);
    await s.db.renameCollection("staging", "users");
    await users().insertOne({ _id: 2, password: "other", n: 2 });
    await s.once(["mongodb"], hiding("password"));
    expect(await stored()).toEqual([
      { _id: 1, n: 1 },
      { _id: 2, n: 2 },
    ]);

    expectFailure(await s.tryOnce(["mongodb"], hiding("n")), 2, /in another shape/, /--resync/);
    expectFailure(await s.tryOnce(["mongodb"]), 2, /in another shape/);
    await s.once(["mongodb"], shaped(s, { match: "users", exclude: "password" }, { match: "later", mask: "x" }));
    await s.once(["mongodb"], [...hiding("n"), "--resync"]);
    expect(await stored()).toEqual([
      { _id: 1, password: "secret" },
      { _id: 2, password: "other" },
    ]);
  });

  it("keep secrets in while the server fills a collection under another name", async () => {
    const flags = shaped(s, { match: "users", exclude: "password" });
    const other = s.source.client.db(`${s.name}_other`).collection("raw");
    await other.insertOne({ _id: 1, password: "secret", n: 1 });
    await users().insertOne({ _id: 2 });
    await s.once(["mongodb", "jsonl"], flags);
    await other.aggregate([{ $out: { db: s.name, coll: "users" } }]).toArray();
    await other.aggregate([{ $unset: "password" }, { $out: { db: s.name, coll: "plain" } }]).toArray();
    const moving = { renameCollection: other.namespace, to: `${s.name}.users`, dropTarget: true };
    await s.source.client.db("admin").command(moving);
    await s.db.command({ convertToCapped: "users", size: 100_000 });
    expect((await s.once(["mongodb", "jsonl"], flags)).stderr).not.toMatch(/no shape matches/);
    expect([await stored(), await stored("plain")]).toEqual([[{ _id: 1, n: 1 }], [{ _id: 1, n: 1 }]]);
    expect(readFileSync(s.jsonl, "utf8")).not.toContain("secret");
  });

  it("stop at a rename out of a shape that hides, until the config has the new name", async () => {
    const hiding = { match: "users", exclude: "password" };
    await users().insertOne({ _id: 1, password: "secret" });
    await s.once(["mongodb"], shaped(s, hiding));
    await users().rename("old");
    const stopped = await s.tryOnce(["mongodb"], shaped(s, hiding));
    expectFailure(stopped, 1, /renamed to .*old, which no shape matches/, /position: +\d+:\d+/, /Add .*old to that/);
    expect([await stored(), await stored("old")]).toEqual([[{ _id: 1 }], []]);

    const both = [hiding, { ...hiding, match: "old" }];
    await s.once(["mongodb"], shaped(s, ...both));
    expect([await stored(), await stored("old")]).toEqual([[], [{ _id: 1 }]]);
    await s.db.renameCollection("old", "open");
    await s.once(["mongodb"], shaped(s, ...both, { match: "open" }));
    expect(await stored("open")).toEqual([{ _id: 1, password: "secret" }]);
  });

  it("hide a name that holds the path's dots, and stop at a path to a place in an array", async () => {
    await users().insertOne({ _id: 1, "a.b": { c: "secret", d: 1 }, a: { "b.c": "secret" }, pins: { 0: "secret" } });
    const flags = shaped(s, { match: "users", exclude: "a.b.c", mask: "pins.0" });
    await s.once(["mongodb"], flags);
    expect(await stored()).toEqual([{ _id: 1, "a.b": { d: 1 }, a: {}, pins: { 0: "***" } }]);
    await users().insertOne({ _id: 2, pins: ["secret"] });
    expectFailure(await s.tryOnce(["mongodb"], flags), 1, /hides pins\.0, and a path cannot name a place/);
  });

  it("name a likely misspelling, and compare 64-bit integers exactly", async () => {
    const [tenant, other] = ["9007199254740993", "9007199254740992"];
    await users().insertMany([tenant, other].map((digits, _id) => ({ _id, tenant: Long.fromString(digits), Pin: 1 })));
    expectFailure(await s.tryOnce(["sqlite"], shaped(s, { match: "users", mask: "pin" })), 1, /record spells it Pin/);
    const { stderr } = await s.once(["jsonl"], shaped(s, { match: "users", where: { tenant }, include: "pin" }));
    expect(stderr).toMatch(/compares tenant with a value of another type/);
    expect(stderr).toMatch(/names pin, which does not match Pin/);
    writeFileSync(s.file("big.yaml"), `shapes: [{ match: "*", where: { tenant: ${tenant} }, mask: [pin, Pin] }]`);
    await s.once(["mongodb"], ["--config", s.file("big.yaml")]);
    expect(await stored()).toMatchObject([{ _id: 0, Pin: "***" }]);
  });

  it.each([
    [{ exclde: "a" }, /no "exclde"; the nearest is "exclude"/],
    [{ exclude: "a, b" }, /not a dotted path/],
    [{ mask: "_id" }, /_id is the key/],
    [{ where: { a: { $regex: "x" } } }, /"\$regex", which is not one of/],
    [{ rename: { a: "b" }, mask: "b" }, /rename comes last/],
    [{ columns: { a: "text" } }, /columns are for SQL targets/],
    [{ targets: "sqlite:other.db", mask: "a" }, /not one of this sync's targets/],
    [{ transform: "nowhere.js" }, /nowhere\.js/],
  ])("refuse %j by its cause", async (shape, cause) => {
    expectFailure(await s.tryOnce(["mongodb"], shaped(s, { match: "users", ...shape })), 2, cause);
  });
});
