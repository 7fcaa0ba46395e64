// A history of a MongoDB source. What comes after the checkpoint goes wrong unless what was stored is read rightly.
import { Binary, BSONRegExp, Decimal128, Double, Long, MinKey, ObjectId, Timestamp, UUID } from "mongodb";
import { mongoSource } from "./sources.js";

const KEYS = [
  ...[10, "10", 2.5, Long.fromString("9007199254740993"), Decimal128.fromString("0.10"), "é\"'\\ 😀", true],
  ...[new ObjectId("65a000000000000000000001"), new UUID("00000000-0000-4000-8000-000000000001"), new Date(86_400_000)],
  ...[{ a: 1, b: 2 }, { b: 2, a: 1 }, new Binary(Buffer.of(0, 255)), new Timestamp({ t: 1, i: 2 })],
];
const VALUES = {
  ...{ whole: new Double(3), long: Long.fromString("9223372036854775807"), price: Decimal128.fromString("1.50") },
  ...{
    at: new Date(1e12),
    bytes: new Binary(Buffer.from("abc")),
    pattern: new BSONRegExp("^a", "i"),
    least: new MinKey(),
  },
  nested: { list: [1, "two", { three: null }] },
};
/** It is too long for PostgreSQL and MySQL, so its table has another name. */
const LONG_NAME = `long_${"n".repeat(70)}`;
const NOTES = [1, 2, 3, 4, 5, 6];

export async function documents() {
  const source = await mongoSource();
  const { server } = source;
  const db = server.client.db("shop");
  const of = (name) => db.collection(name);
  return {
    ...source,
    name: "documents",
    /** A search index takes one type of key, and from files no diff. */
    unsearchable: ["shop.keys", "shop.expiring"],

    async beforeCopy() {
      await of("keys").insertMany(KEYS.map((_id) => ({ _id, n: 0, ...VALUES })));
      await of("notes").insertMany(NOTES.map((_id) => ({ _id, text: "copied" })));
      for (const name of ["Notes", LONG_NAME, "drafts", "doomed"])
        await of(name).insertMany(
          ["a", "b:c", "d"].map((_id) => ({ _id, price: VALUES.price, nested: VALUES.nested })),
        );
      await of("mixed").insertMany([
        { _id: 1, n: 1 },
        { _id: 2, n: { not: "a number" } },
      ]);
      await of("expiring").insertOne({ _id: 1, at: new Date("2200-01-01"), code: "x" });
      await of("expiring").createIndex({ at: 1 }, { expireAfterSeconds: 60 });
      await of("expiring").createIndex({ code: 1 }, { unique: true });
      await db.createCollection("recent", { viewOn: "notes", pipeline: [{ $match: { text: "copied" } }] });
    },

    async beforeCheckpoint() {
      await of("drafts").rename("posts");
      await of("keys").updateMany({}, { $inc: { n: 1 } });
      await source.beginLog();
      await of("notes").insertOne({ _id: 7, text: "logged" });
    },

    async afterCheckpoint() {
      await of("keys").updateMany({}, { $inc: { n: 1 }, $push: { "nested.list": 4 } });
      await of("keys").deleteOne({ _id: "10" });
      await of("keys").deleteOne({ _id: { b: 2, a: 1 } });
      await server.client.withSession((session) =>
        session.withTransaction(async () => {
          await of("notes").replaceOne({ _id: 1 }, { text: "replaced" }, { session });
          await of("notes").deleteOne({ _id: 2 }, { session });
          await of("notes").insertOne({ _id: 8, text: "new" }, { session });
        }),
      );
      for (const name of ["Notes", LONG_NAME, "posts"]) await of(name).deleteOne({ _id: "b:c" });
      await of("doomed").drop();
      await of("expiring")
        .rename("expiring2")
        .then((renamed) => renamed.rename("expiring"));
      await of("expiring").dropIndex("code_1");
      await of("fresh").insertOne({ _id: 1 });
    },
  };
}
