// Transactions over several collections.
import { ObjectId } from "mongodb";
import { randomDocument, randomId, randomReplacement, randomValue } from "./documents.js";
import { byId, KEEP_ID } from "./writes.js";

const OPERATIONS_PER_ENTRY = "maxNumberOfTransactionOperationsInSingleOplogEntry";

/** Commits what `body(session)` writes, unless `abort`. */
export async function inTransaction(client, body, { abort = false, alongsideCommit } = {}) {
  const session = client.startSession();
  try {
    // A schema change just before may still hold a lock that a transaction waits only 5 ms for; the driver retries.
    await session.withTransaction(async () => {
      await body(session);
      if (abort) await session.abortTransaction();
      alongsideCommit?.();
    });
  } finally {
    await session.endSession();
  }
  return true;
}

/**
 * Writes that seldom fail, since one failure aborts them all.
 * They are chosen before the transaction starts, so that a retry does not use up random numbers.
 */
function planWrites(workload, count) {
  const { random } = workload;
  return Array.from({ length: count }, () => {
    const place = workload.anyPlace();
    const { collection } = place;
    const used = byId(place.usedId(random));
    return random.pick([
      () => {
        const document = randomDocument(random, place.remember(new ObjectId(random.bytes(12)))).set("rank", 1);
        return (session) => collection.insertOne(document, { ...KEEP_ID, session });
      },
      () => {
        const [filter, document] = [byId(place.remember(randomId(random))), randomReplacement(random).set("rank", 2)];
        return (session) => collection.replaceOne(filter, document, { upsert: true, session });
      },
      () => {
        const change = { $set: { note: randomValue(random), rank: 3 }, $inc: { touched: 1 } };
        return (session) => collection.updateOne(used, change, { session });
      },
      () => (session) => collection.deleteOne(used, { session }),
    ])();
  });
}

function transact(workload, count, options) {
  const writes = planWrites(workload, count);
  const body = async (session) => {
    for (const write of writes) await write(session);
  };
  return inTransaction(workload.client, body, options);
}

async function creatingCollection(workload) {
  const place = workload.place("born_in_transaction");
  await place.drop();
  const document = randomDocument(workload.random);
  const [otherWrite] = planWrites(workload, 1);
  return inTransaction(workload.client, async (session) => {
    await place.db.createCollection(place.name, { session });
    await place.collection.createIndex({ rank: 1 }, { session });
    await place.collection.insertOne(document, { ...KEEP_ID, session });
    await otherWrite(session);
  });
}

/** A transaction that the server splits over several entries, while another client writes. */
async function multiEntry(workload) {
  const { client, random } = workload;
  const admin = client.db("admin");
  // A collection that no transaction touches: a write to a document that one holds would wait for it.
  const { collection } = workload.place("bystanders");
  const bystanders = [];
  const alongsideCommit = () => {
    const writes = [0, 1, 2].map((_id) => collection.updateOne({ _id }, { $inc: { hits: 1 } }, { upsert: true }));
    bystanders.push(Promise.allSettled(writes));
  };

  // The parameter can be set only when the server starts.
  const { [OPERATIONS_PER_ENTRY]: limit } = await admin.command({ getParameter: 1, [OPERATIONS_PER_ENTRY]: 1 });
  if (limit > 100) throw new Error("Start the server with a small operationsPerEntry, or leave this kind out.");
  await transact(workload, limit * 3 + random.below(limit), { alongsideCommit });
  const failure = (await Promise.all(bystanders)).flat().find(({ status }) => status === "rejected");
  if (failure) throw failure.reason;
  return true;
}

export const TRANSACTIONS = [
  { kind: "transaction", weight: 20, act: (workload) => transact(workload, workload.random.between(2, 6)) },
  { kind: "abortedTransaction", weight: 6, act: (workload) => transact(workload, 3, { abort: true }) },
  { kind: "multiEntryTransaction", weight: 6, act: multiEntry },
];

export const SCHEMA_TRANSACTIONS = [{ kind: "createInTransaction", weight: 2, act: creatingCollection }];
