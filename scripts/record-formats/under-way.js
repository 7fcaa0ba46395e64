// The two histories again, with more records: enough to stop a copy among, and some to shape.
import { documents } from "./documents.js";
import { copyHalf, copyHalfToServer } from "./half-copy.js";
import { DATABASES, FILES } from "./recorder.js";
import { tables } from "./tables.js";

const BULK = Array.from({ length: 240 }, (_, at) => ({ id: at + 1, pad: "p".repeat(60) }));
const USERS = [1, 2, 3, 4, 5].map((id) => ({
  ...{ id, status: id === 3 ? "closed" : "active", email: `é${id}@example.com` },
  ...{ phone: "555", password: "secret", town: "Ely", age: 30 + id },
}));

const TRANSFORM = "export default (record) => ({ ...record, town: record.town.toUpperCase() });\n";
const SHAPES = {
  hashKey: "a key for this sample alone",
  include: ["shop.users"],
  shapes: [
    {
      ...{ match: "shop.users", where: { status: "active" }, transform: "./transform.mjs" },
      ...{ exclude: ["password"], mask: "phone", hash: "email", rename: { town: "city" } },
      columns: { years: { path: "age", type: "integer" } },
    },
  ],
};

function extended(history, { fill, change }) {
  return {
    ...history,
    bulk: BULK.length,
    beforeCopy: () => history.beforeCopy().then(fill),
    afterCheckpoint: () => history.afterCheckpoint().then(change),
  };
}

export async function documentsUnderWay() {
  const history = await documents();
  const [bulk, users] = ["bulk", "users"].map((name) => history.server.client.db("shop").collection(name));
  const keyed = ({ id, ...rest }) => ({ _id: id, ...rest });
  return extended(history, {
    async fill() {
      await bulk.insertMany(BULK.map(keyed));
      await users.insertMany(USERS.map(keyed));
    },
    async change() {
      await bulk.updateMany({ _id: { $in: [2, 239] } }, { $set: { pad: "updated" } });
      await bulk.deleteMany({ _id: { $in: [3, 238] } });
      await bulk.insertMany([{ _id: 0 }, { _id: "of another type" }]);
      await users.updateOne({ _id: 2 }, { $set: { status: "closed" } });
      await users.updateOne({ _id: 3 }, { $set: { status: "active" } });
      await users.updateOne({ _id: 4 }, { $inc: { age: 1 } });
      await users.deleteOne({ _id: 5 });
    },
  });
}

export async function tablesUnderWay() {
  const history = await tables();
  const { server } = history;
  return extended(history, {
    fill: () =>
      server.query(
        `CREATE TABLE bulk (id INT PRIMARY KEY, pad VARCHAR(60)); INSERT INTO bulk VALUES ?;
        CREATE TABLE users (id INT PRIMARY KEY, status TEXT, email TEXT, phone TEXT, password TEXT, town TEXT, age INT);
        INSERT INTO users VALUES ?`,
        [BULK.map(Object.values), USERS.map(Object.values)],
      ),
    change: () =>
      server.query(`
        UPDATE bulk SET pad = 'updated' WHERE id IN (2, 239); DELETE FROM bulk WHERE id IN (3, 238);
        INSERT INTO bulk VALUES (0, NULL), (999, NULL);
        UPDATE users SET status = 'closed' WHERE id = 2; UPDATE users SET status = 'active' WHERE id = 3;
        UPDATE users SET age = age + 1 WHERE id = 4; DELETE FROM users WHERE id = 5`),
  });
}

export async function recordUnderWay(recorder) {
  const { history, source } = recorder;
  await history.beforeCopy();
  recorder.write("shaped", "shapes.json", JSON.stringify(SHAPES));
  recorder.write("shaped", "transform.mjs", TRANSFORM);
  await history.beforeCheckpoint();
  await recorder.once("shaped", [source, FILES.sqlite, "--config", "shapes.json"]);
  recorder.pack("shaped");
  await copyHalf(recorder, "sqlite", FILES.sqlite);
  recorder.pack("sqlite");
  for (const kind of DATABASES) await copyHalfToServer(recorder, kind);
  await history.afterCheckpoint();
  await recorder.saveSource();
}
