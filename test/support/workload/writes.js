// Writes of documents outside transactions. Each action resolves to whether it changed anything.
import { ordered, randomDocument, randomId, randomReplacement } from "./documents.js";
import { isExpectedRefusal } from "./refusals.js";
import { randomUpdate, UPDATE_KINDS } from "./updates.js";

// The driver cannot see the `_id` in a Map, and would make up another.
export const KEEP_ID = { forceServerObjectId: true };

export const byId = (id) => ({ _id: { $eq: id } });

async function insert({ random }, place) {
  await place.collection.insertOne(randomDocument(random, place.remember(randomId(random))), KEEP_ID);
  return true;
}

export function insertMany({ random }, place, count = random.between(2, 25)) {
  const documents = Array.from({ length: count }, () => randomDocument(random, place.remember(randomId(random))));
  return insertDocuments(place, documents);
}

/** How many went in. The awkward keys are few, so a batch of any size repeats some. */
export async function insertDocuments({ collection }, documents) {
  try {
    return (await collection.insertMany(documents, { ...KEEP_ID, ordered: false })).insertedCount;
  } catch (error) {
    if (!error.result || !isExpectedRefusal(error)) throw error;
    return error.result.insertedCount;
  }
}

export async function update({ random }, place, kind) {
  const { filter, update, options } = randomUpdate(random, kind);
  const id = options.upsert ? place.remember(randomId(random)) : place.usedId(random);
  return changed(await place.collection.updateOne({ ...byId(id), ...filter }, update, options));
}

export async function deleteOne({ random }, place) {
  const id = place.usedId(random);
  place.forget(id);
  return changed(await place.collection.deleteOne(byId(id)));
}

async function replace({ random }, place) {
  return changed(await place.collection.replaceOne(byId(place.usedId(random)), randomReplacement(random)));
}

async function upsert({ random }, place) {
  const filter = byId(place.remember(randomId(random)));
  return changed(await place.collection.replaceOne(filter, randomReplacement(random), { upsert: true }));
}

async function reinsert(workload, place) {
  const id = place.remember(place.usedId(workload.random));
  const { deletedCount } = await place.collection.deleteOne(byId(id));
  await place.collection.insertOne(randomDocument(workload.random, id), KEEP_ID);
  return deletedCount > 0;
}

async function findAndModify({ random }, { collection }, id) {
  const options = { projection: { _id: 1 }, returnDocument: random.pick(["before", "after"]) };
  const found = await random.pick([
    () => collection.findOneAndUpdate(byId(id), randomUpdate(random, "severalOperators").update, options),
    () => collection.findOneAndReplace(byId(id), randomReplacement(random), options),
    () => collection.findOneAndDelete(byId(id), { projection: { _id: 1 } }),
  ])();
  return found !== null;
}

async function updateMany({ random }, { collection }) {
  const low = random.below(90);
  const change = { $set: ordered("batch", random.below(1e6)), $inc: { touched: 1 } };
  return changed(await collection.updateMany({ rank: { $gte: low, $lt: low + 15 } }, change));
}

async function deleteMany({ random }, place) {
  const ids = random.list(2, 12, () => place.usedId(random));
  for (const id of ids) place.forget(id);
  return changed(await place.collection.deleteMany({ _id: { $in: ids } }));
}

async function hotKey({ random }, place) {
  const filter = byId(place.remember("hot"));
  for (let left = random.between(3, 12); left > 0; left--) {
    const change = { $inc: { hits: 1 }, $push: { recent: { $each: [random.below(100)], $slice: -5 } } };
    await place.collection.updateOne(filter, change, { upsert: true });
  }
  return true;
}

const changed = ({ modifiedCount, upsertedCount, deletedCount }) =>
  Boolean(modifiedCount || upsertedCount || deletedCount);

const anywhere = (kind, weight, act) => ({ kind, weight, act: (workload) => act(workload, workload.anyPlace()) });

export const WRITES = [
  anywhere("insert", 40, insert),
  anywhere("insertMany", 15, insertMany),
  anywhere("replace", 12, replace),
  anywhere("upsert", 12, upsert),
  anywhere("findAndModify", 12, (workload, place) => findAndModify(workload, place, place.usedId(workload.random))),
  anywhere("updateMany", 8, updateMany),
  anywhere("delete", 20, deleteOne),
  anywhere("deleteMany", 6, deleteMany),
  anywhere("reinsert", 10, reinsert),
  anywhere("hotKey", 6, hotKey),
  ...UPDATE_KINDS.map((kind) => anywhere(`update:${kind}`, 9, (workload, place) => update(workload, place, kind))),
];
