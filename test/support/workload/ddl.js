// Changes to collections, indexes and views. Each action resolves to whether it changed anything.
import { ordered } from "./documents.js";
import { inTransaction } from "./transactions.js";
import { insertMany } from "./writes.js";

/** Long enough that nothing expires during a test. */
export const FIFTY_YEARS = 50 * 365 * 24 * 3600;

const INDEXES = [
  { name: "compound", key: ordered("rank", 1, "seen", -1, "batch", 1) },
  { name: "integer-like", key: ordered("rank", -1, "9", 1, "3", -1) },
  { name: "partial", key: { count: 1 }, partialFilterExpression: { rank: { $gt: 50 } } },
  { name: "unique", key: { serial: 1 }, unique: true, sparse: true },
  { name: "ttl", key: { seen: 1 }, expireAfterSeconds: FIFTY_YEARS },
  { name: "collated", key: { title: 1 }, collation: { locale: "de", strength: 1 } },
];

// Some documents that are already there break it, and a target must take those all the same.
const randomValidator = (random) => ({ rank: { $not: { $gt: random.between(90, 98) } } });

async function create(workload) {
  const { random } = workload;
  const place = workload.anyPlace();
  await place.drop();
  const options = random.pick([
    { validator: randomValidator(random) },
    { validator: { $jsonSchema: { properties: { rank: { maximum: 95 } } } }, validationAction: "warn" },
    { collation: { locale: "en", strength: 2 } },
    { collation: { locale: "fr", numericOrdering: true }, validator: randomValidator(random) },
  ]);
  await place.db.createCollection(place.name, options);
  await insertMany(workload, place);
  return true;
}

function collMod(workload) {
  const { random } = workload;
  const { db, name } = workload.anyPlace();
  const validator = random.chance(0.75) ? randomValidator(random) : {};
  return db.command({ collMod: name, validator, validationLevel: random.pick(["strict", "moderate", "off"]) });
}

function createIndex(workload) {
  const { db, name } = workload.anyPlace();
  const indexes = workload.random.shuffle(INDEXES).slice(0, workload.random.between(1, 3));
  return db.command({ createIndexes: name, indexes }).then((reply) => reply.numIndexesAfter > reply.numIndexesBefore);
}

/** Calls `change(place, index)` with some secondary index, if there is one. */
async function onSomeIndex(workload, change) {
  const choice = workload.random.fraction();
  for (const place of workload.random.shuffle(workload.places)) {
    const indexes = (await place.exists()) ? await place.collection.indexes() : [];
    const secondary = indexes.filter(({ name }) => name !== "_id_");
    if (secondary.length > 0) return change(place, secondary[Math.floor(choice * secondary.length)]);
  }
  return false;
}

const dropIndex = (workload) => onSomeIndex(workload, ({ collection }, { name }) => collection.dropIndex(name));

const hideIndex = (workload) =>
  onSomeIndex(workload, (place, { name, hidden }) =>
    place.db.command({ collMod: place.name, index: { name, hidden: !hidden } }),
  );

async function changeTtl(workload) {
  const { db, name, collection } = workload.anyPlace();
  const expireAfterSeconds = FIFTY_YEARS + workload.random.between(1, 1e6);
  await collection.createIndex({ expires: 1 }, { name: "expiry", expireAfterSeconds: FIFTY_YEARS });
  return db.command({ collMod: name, index: { name: "expiry", expireAfterSeconds } });
}

/** Two documents trade a unique value. Folded to their net effect, the writes would clash in either order. */
async function uniqueSwap(workload) {
  const { random } = workload;
  const place = workload.place("badges");
  const { collection } = place;
  const holders = [0, 1, 2, 3, 4];
  const [first, second] = random.shuffle(holders);
  const atomically = random.chance(0.5);
  if (!(await place.exists())) {
    await collection.createIndex({ badge: 1 }, { unique: true });
    await collection.insertMany(holders.map((_id) => ({ _id, badge: _id })));
  }
  const swap = async (session) => {
    const assign = (_id, badge) => collection.findOneAndUpdate({ _id }, { $set: { badge } }, { session });
    const firstBefore = await assign(first, `spare for ${first}`);
    const secondBefore = await assign(second, firstBefore.badge);
    await assign(first, secondBefore.badge);
    return true;
  };
  return atomically ? inTransaction(workload.client, swap) : swap();
}

async function rename(workload, { acrossDatabases, dropTarget }) {
  const from = workload.anyPlace();
  const others = workload.places.filter((place) => place !== from && (place.db !== from.db) === acrossDatabases);
  const to = workload.random.pick(others);
  if (!to || !(await from.exists())) return false;
  if (dropTarget) await to.ensure();
  else await to.drop();
  await workload.client.db("admin").command({ renameCollection: from.ns, to: to.ns, dropTarget });
  [to.ids, from.ids] = [from.ids, []];
  await insertMany(workload, from);
  return true;
}

async function dropDatabase(workload) {
  const { db } = workload.anyPlace();
  for (const place of workload.places) if (place.db === db) place.ids = [];
  return db.dropDatabase();
}

function randomView(workload) {
  const { random } = workload;
  const pipeline = [
    { $match: { rank: { $gte: random.below(100) } } },
    { $project: ordered("rank", 1, "2", 1, "1", 1) },
  ];
  return { view: workload.place(random.pick(["view", "View.2"])), viewOn: workload.anyPlace().name, pipeline };
}

async function createView(workload) {
  const { view, viewOn, pipeline } = randomView(workload);
  await view.drop();
  return view.db.command({ create: view.name, viewOn, pipeline });
}

async function modifyView(workload) {
  const { view, viewOn, pipeline } = randomView(workload);
  await view.ensure({ viewOn, pipeline: [] });
  return view.db.command({ collMod: view.name, viewOn, pipeline });
}

async function dropView(workload) {
  const { view, viewOn } = randomView(workload);
  await view.ensure({ viewOn, pipeline: [] });
  return view.drop();
}

async function out(workload) {
  const { collection } = workload.anyPlace();
  const { db, name } = workload.place("report");
  const summary = [{ $group: { _id: "$rank", total: { $sum: 1 } } }, { $out: { db: db.databaseName, coll: name } }];
  await collection.aggregate(summary).toArray();
  return true;
}

const renaming = (options) => (workload) => rename(workload, { acrossDatabases: false, dropTarget: false, ...options });

export const DDL = [
  { kind: "create", weight: 2, act: create },
  { kind: "collMod", weight: 3, act: collMod },
  { kind: "createIndex", weight: 5, act: createIndex },
  { kind: "dropIndex", weight: 2, act: dropIndex },
  { kind: "hideIndex", weight: 2, act: hideIndex },
  { kind: "changeTtl", weight: 2, act: changeTtl },
  { kind: "uniqueSwap", weight: 10, act: uniqueSwap },
  { kind: "rename", weight: 2, act: renaming({}) },
  { kind: "renameOver", weight: 2, act: renaming({ dropTarget: true }) },
  { kind: "renameAcrossDatabases", weight: 2, act: renaming({ acrossDatabases: true }), databases: 2 },
  { kind: "drop", weight: 1.5, act: (workload) => workload.anyPlace().drop() },
  { kind: "dropDatabase", weight: 0.4, act: dropDatabase },
  { kind: "createView", weight: 2, act: createView },
  { kind: "modifyView", weight: 2, act: modifyView },
  { kind: "dropView", weight: 1.5, act: dropView },
  { kind: "out", weight: 2, act: out },
];
