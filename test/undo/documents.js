// The cases that every version of MongoDB passes.
import { expect, it } from "vitest";
import { run } from "../support/cli.js";
import { expectFailure, expectSuccess, range as listOf } from "../support/scenario.js";
import { Workload } from "../support/workload.js";
import { undo } from "./support.js";

const SEED = Number(process.env.TAILRACE_TEST_SEED ?? 1);
const PRE_IMAGES = { changeStreamPreAndPostImages: { enabled: true } };

/** The bytes of every document of the test's database. */
async function contents({ db }) {
  const all = {};
  for (const { name } of await db.listCollections().toArray()) {
    const documents = await db.collection(name).find({}, { raw: true }).toArray();
    all[name] = documents.map((bytes) => Buffer.from(bytes).toString("hex")).sort();
  }
  return all;
}

async function during(s, work) {
  const from = await s.nextPosition();
  await work();
  return ["--from", from, "--until", await s.nextPosition()];
}

export function documentCases(s, { rounds, hasPreImages = true }) {
  const knownFrom = ["the oplog", "an archive", ...(hasPreImages ? ["pre-images"] : [])];
  it.each(knownFrom)(
    "restores the collections exactly after a random range, from %s",
    async (known) => {
      const first = await s.nextPosition();
      const options = {
        seed: SEED + knownFrom.indexOf(known),
        databases: [s.name],
        kinds: ["documents", "transactions"],
      };
      const workload = new Workload(s.source.client, options);
      await workload.populate(60);
      // The workload would otherwise create it in the range, and that is DDL.
      await s.db.createCollection("bystanders");
      if (known === "pre-images")
        for (const { name } of await s.db.listCollections().toArray())
          await s.db.command({ collMod: name, ...PRE_IMAGES });
      for (let round = 0; round < rounds; round++) {
        await workload.run(10);
        const before = await contents(s);
        const range = await during(s, () => workload.run(30));
        expect(await contents(s)).not.toEqual(before);
        // A file of the range alone holds no history, so only pre-images can serve.
        const file = known === "pre-images" ? await s.dump(s.file("oplog.bson"), range[1]) : s.file("archive");
        if (known === "an archive")
          expectSuccess(await run(["archive", s.source.uri, file, "--from", first, "--once"]));
        const [source, target] = known === "the oplog" ? [s.source.uri, []] : [file, ["--target", s.source.uri]];
        expectSuccess(await undo(s, [...range, ...target, "--apply"], [source]));
        expect(await contents(s), `seed ${SEED}, round ${round}`).toEqual(before);
      }
    },
    240_000,
  );

  it("spares later edits of other fields, and reports conflicts", async () => {
    const books = s.db.collection("books");
    await books.insertMany([1, 2, 3].map((_id) => ({ _id, about: { price: 1, title: "a" } })));
    const range = await during(s, async () => {
      for (const price of [2, 3]) await books.updateMany({ _id: { $lt: 3 } }, { $set: { "about.price": price } });
      await books.deleteOne({ _id: 3 });
    });
    await books.updateOne({ _id: 1 }, { $set: { "about.title": "later" } });
    await books.updateOne({ _id: 2 }, { $set: { "about.price": 2 } });
    await books.insertOne({ _id: 3 });
    const before = await contents(s);
    const [line] = expectSuccess(await undo(s, range)).stdout.split("\n");
    expect(JSON.parse(line)).toMatchObject({ op: "insert", restore: { about: { title: "a" } } });
    expectFailure(await undo(s, [...range, "--apply", "--on-conflict", "stop"]), 1, /Nothing was changed/);
    expect(await contents(s)).toEqual(before);
    expectFailure(await undo(s, [...range, "--apply"]), 1, /3 conflicts/, /field about\.price/);
    expect(await books.find().sort({ _id: 1 }).toArray()).toEqual([
      { _id: 1, about: { price: 1, title: "later" } },
      { _id: 2, about: { price: 2, title: "a" } },
      { _id: 3 },
    ]);
  });

  it("undoes one transaction, and changes nothing if a unique value is taken", async () => {
    const items = s.db.collection("items");
    await items.createIndex({ code: 1 }, { unique: true });
    await items.insertMany([1, 2, 3].map((_id) => ({ _id, code: _id })));
    await s.source.client.withSession((session) =>
      session.withTransaction(() => items.deleteMany({ _id: { $lt: 3 } }, { session })),
    );
    await items.updateOne({ _id: 3 }, { $set: { code: 1 } });
    const { stdout } = await run(["log", s.source.uri, "--include", s.name, "--op", "delete", "--json"]);
    const { position, transaction } = JSON.parse(stdout.split("\n")[0]);
    expectFailure(await undo(s, ["--transaction", position, "--apply"]), 1, /nothing was changed.*duplicate key/);
    expect(await items.countDocuments()).toBe(1);
    await items.updateOne({ _id: 3 }, { $set: { code: 4 } });
    expectSuccess(await undo(s, ["--transaction", transaction, "--apply"]));
    expect(await items.distinct("code")).toEqual([1, 2, 4]);
  });

  it("warns when one position is only a part of a command", async () => {
    const items = s.db.collection("items");
    const from = await s.nextPosition();
    await items.insertMany(listOf(600, (_id) => ({ _id })));
    await items.insertOne({ _id: "alone" });
    await items.updateMany({ _id: { $lt: 3 } }, { $set: { n: 1 } });
    await items.deleteOne({ _id: "alone" });
    await items.deleteMany({ _id: { $lt: 25 } });
    await s.source.client.withSession((session) =>
      session.withTransaction(() => items.deleteMany({ _id: { $in: [30, 31] } }, { session })),
    );
    const { stdout } = await run(["log", s.source.uri, "--from", from, "--include", s.name, "--json"]);
    const lines = stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const positionOf = (op, id) => lines.find((line) => line.op === op && line.key._id === id).position;
    const about = async (op, id, source) => {
      const result = expectSuccess(await undo(s, ["--transaction", positionOf(op, id)], source));
      return { undone: result.stdout.split("\n").length - 1, warning: /^warning: .*/m.exec(result.stderr)?.[0] };
    };
    const file = await s.dump(s.file("oplog.bson"), from);
    const [inserts, updates, deletes, ...whole] = await Promise.all([
      about("insert", 599),
      about("update", 0, [file]),
      about("delete", 12),
      about("delete", "alone"),
      about("delete", 30),
    ]);
    expect(inserts.warning).toContain(`is only a part of one command, which made ${600 - inserts.undone} more changes`);
    expect(updates.warning).toMatch(/may be only a part of one updateMany: \w+\.items has 2 more updates/);
    expect(deletes.warning).toContain(`deleteMany: ${s.name}.items has ${25 - deletes.undone} more deletes`);
    // A batched delete does not keep the order of the keys.
    const many = lines.filter(({ op, key }) => op === "delete" && key._id < 25);
    expect(deletes.warning).toContain(`from ${many[0].position} to ${many.at(-1).position}:`);
    expect(whole).toEqual([{ undone: 1 }, { undone: 2 }]);
    const advised = /--from \d+:\d+ --until \d+:\d+/.exec(deletes.warning)[0].split(" ");
    expect(expectSuccess(await undo(s, advised)).stdout.match(/\n/g)).toHaveLength(25);
  });

  it("refuses a range that begins before its archive", async () => {
    await s.db.createCollection("items");
    const early = await s.nextPosition();
    await s.db.collection("items").insertOne({ _id: 1 });
    const range = await during(s, () => s.db.collection("items").insertOne({ _id: 2 }));
    expectSuccess(await run(["archive", s.source.uri, s.file("archive"), "--from", range[1], "--once"]));
    expectFailure(await undo(s, ["--from", early], [s.file("archive")]), 3);
  });

  it("refuses DDL and unknown documents by name, and recovers the known ones", async () => {
    const items = s.db.collection("items");
    await items.insertOne({ _id: "old" });
    const first = await s.nextPosition();
    await items.insertOne({ _id: "new", v: 1 });
    await items.updateOne({ _id: "new" }, { $inc: { v: 1 } });
    const range = await during(s, () => items.deleteMany({}).then(() => items.drop()));
    const args = [...range, "--target", s.source.uri, "--apply"];
    const file = await s.dump(s.file("oplog.bson"), first);
    expectFailure(await undo(s, args, [file]), 1, /earlier state of \w+\.items "old" is not known/, /DDL .* drop/);
    expect(expectSuccess(await undo(s, [...args, "--into", "saved"], [file])).stderr).toMatch(/"old"/);
    expect(await s.db.collection("saved").find().toArray()).toEqual([{ _id: "new", v: 2 }]);
    expectFailure(await undo(s, [...args, "--into", "saved"], [file]), 2, /exists already/);
  });
}
