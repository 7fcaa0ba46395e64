// The benchmark's data: one collection of orders, about 300 bytes each, with one secondary index.
import { Double } from "mongodb";
import { Random } from "../../test/support/workload/random.js";

export const DATABASE = "bench";
const COLLECTION = "orders";
const STATES = ["new", "paid", "packed", "shipped", "returned"];
const BATCH = 1000;
const HOT_KEYS = 1000;
const HOT_SHARE = 0.9;

export const orders = ({ client }) => client.db(DATABASE).collection(COLLECTION);

function order(random, _id) {
  const item = () => ({ sku: `sku-${random.below(1e5)}`, quantity: random.between(1, 9) });
  return {
    _id,
    customer: random.below(50_000),
    state: "new",
    revision: 0,
    total: new Double(random.below(1e5) / 100),
    placed: new Date(1.75e12 + _id * 1000),
    items: random.list(1, 3, item),
    note: random.bytes(60).toString("hex"),
  };
}

export async function preload(server, count) {
  const random = new Random(1);
  await orders(server).createIndex({ customer: 1 });
  for (let first = 0; first < count; first += BATCH) {
    const documents = Array.from({ length: Math.min(BATCH, count - first) }, (_, at) => order(random, first + at));
    await orders(server).insertMany(documents);
  }
}

/** 40% inserts, 50% updates and 10% deletes, each of which changes one document and so is one oplog entry. */
export async function writeBacklog(server, { documents, operations, hotKeys }) {
  const random = new Random(2);
  const live = Array.from({ length: documents }, (_, id) => id);
  // The hot keys lead `live` and are never deleted.
  const hot = hotKeys ? Math.min(HOT_KEYS, Math.ceil(documents / 2)) : 0;
  let nextId = documents;

  const insert = () => {
    live.push(nextId);
    return { insertOne: { document: order(random, nextId++) } };
  };
  const update = () => {
    const _id = live[random.below(hot > 0 && random.chance(HOT_SHARE) ? hot : live.length)];
    // One in five moves the document in the secondary index.
    const $set = random.chance(0.2) ? { customer: random.below(50_000) } : { state: random.pick(STATES) };
    return { updateOne: { filter: { _id }, update: { $set, $inc: { revision: 1 } } } };
  };
  const remove = () => {
    const at = random.between(hot, live.length - 1);
    const _id = live[at];
    live[at] = live.at(-1);
    live.pop();
    return { deleteOne: { filter: { _id } } };
  };
  const mix = [insert, update, insert, update, insert, update, insert, update, update, remove];

  for (let done = 0; done < operations; done += BATCH) {
    const writes = Array.from({ length: Math.min(BATCH, operations - done) }, (_, at) => mix[at % mix.length]());
    // Unordered, the driver sends the inserts, then the updates, then the deletes, so each still finds its document.
    const result = await orders(server).bulkWrite(writes, { ordered: false, writeConcern: { w: 1 } });
    const changed = result.insertedCount + result.modifiedCount + result.deletedCount;
    if (changed !== writes.length) throw new Error(`Only ${changed} of ${writes.length} writes changed a document.`);
  }
}

export async function assertSameOrders(source, copy, name) {
  const [expected, actual] = [await fingerprint(source), await fingerprint(copy)];
  if (expected !== actual) throw new Error(`${name} differs from the source: ${actual}, not ${expected}`);
}

async function fingerprint(server) {
  const { collections } = await server.client.db(DATABASE).command({ dbHash: 1, collections: [COLLECTION] });
  const indexes = (await orders(server).indexes()).map(({ name }) => name).sort();
  return `${collections[COLLECTION]} with indexes ${indexes}`;
}
