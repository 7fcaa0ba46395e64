// Records examples/shop-oplog.jsonl from a real replica set: node scripts/record-example.js
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { Decimal128, Long } from "mongodb";
import { startReplicaSet } from "../test/support/mongod.js";
import { findMongoTool } from "../test/support/programs.js";

async function runShop(client) {
  const shop = client.db("shop");
  const [products, orders] = [shop.collection("products"), shop.collection("orders")];
  await products.createIndex({ name: 1 }, { unique: true });
  await products.insertMany([
    { _id: "kettle", name: "Kettle", price: new Decimal128("24.90"), stock: 12, tags: ["kitchen"], promo: true },
    { _id: "lamp", name: "Desk lamp", price: new Decimal128("39.00"), stock: 4, tags: ["office"] },
    { _id: "mug", name: "Mug", price: new Decimal128("6.50"), stock: 0, tags: ["kitchen"] },
  ]);
  await products.updateOne({ _id: "kettle" }, { $unset: { promo: 1 }, $push: { tags: "steel" } });
  await products.deleteOne({ _id: "mug" });
  await shop.createCollection("orders");
  await client.withSession((session) =>
    session.withTransaction(async () => {
      const order = { _id: 1001, parcel: Long.fromString("9007199254740993"), items: [{ product: "lamp", count: 1 }] };
      await orders.insertOne({ ...order, state: "placed" }, { session });
      await products.updateOne({ _id: "lamp" }, { $inc: { stock: -1 } }, { session });
    }),
  );
  await orders.updateOne({ _id: 1001 }, { $set: { state: "shipped" } });
}

const server = await startReplicaSet();
try {
  await runShop(server.client);
  const query = JSON.stringify({ $or: [{ ns: { $regex: "^shop\\." } }, { "o.applyOps.ns": { $regex: "^shop\\." } }] });
  const out = fileURLToPath(new URL("../examples/shop-oplog.jsonl", import.meta.url));
  const options = ["--db=local", "--collection=oplog.rs", "--jsonFormat=canonical", `--query=${query}`, `--out=${out}`];
  execFileSync(findMongoTool("mongoexport"), [`--uri=${server.uri}`, ...options], { stdio: "inherit" });
} finally {
  await server.stop();
}
