import fc from "fast-check";
import { BSON } from "mongodb";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { fold } from "../../dist/change/fold.js";
import { JsonWriter, toJson } from "../../dist/formats/bson/json.js";
import { readStoredJson } from "../../dist/formats/bson/stored-json.js";
import { changesOf } from "../../dist/formats/oplog/decode.js";
import { Entry } from "../../dist/formats/oplog/entry.js";
import { applyPatch } from "../../dist/formats/patch/apply.js";
import { describePatch } from "../../dist/formats/patch/describe.js";
import { netDocument } from "../../dist/formats/patch/net-effect.js";
import { startReplicaSet } from "../support/mongod.js";
import { describeWithMongo } from "../support/suites.js";
import { isExpectedRefusal, Random, randomDocument, randomUpdate, UPDATE_KINDS } from "../support/workload.js";

const DOCUMENTS = 25;
const STEPS_PER_DOCUMENT = 60;

/** Random writes to one document after another: each change as the server logged it, and the bytes that it left. */
async function recordHistories(client, seed) {
  const random = new Random(seed);
  const collection = client.db("diffs").collection("documents");
  const oplog = client.db("local").collection("oplog.rs");
  const newestEntry = async () => {
    const bytes = await oplog.findOne({ ns: collection.namespace }, { sort: { $natural: -1 }, raw: true });
    return new Entry(Buffer.from(bytes));
  };
  const histories = [];
  let lastTs;
  for (let _id = 0; _id < DOCUMENTS; _id++) {
    const history = [];
    for (let step = 0; step < STEPS_PER_DOCUMENT; step++) {
      const { kind, filter, update, options } = randomUpdate(random);
      const exists = history.at(-1)?.state !== undefined;
      try {
        if (!exists) await collection.insertOne(randomDocument(random, _id));
        else if (random.chance(0.02)) await collection.deleteOne({ _id });
        else await collection.updateOne({ _id, ...filter }, update, options);
      } catch (error) {
        if (!isExpectedRefusal(error)) throw error;
      }
      const entry = await newestEntry();
      if (entry.ts === lastTs) continue;
      lastTs = entry.ts;
      const state = await collection.findOne({ _id }, { raw: true });
      const [change] = changesOf(entry, entry, () => true);
      history.push({ kind, change, before: history.at(-1)?.state, state: state ? Buffer.from(state) : undefined });
    }
    histories.push(history);
  }
  return histories;
}

const hex = (bytes) => bytes?.toString("hex");

function applyFolded(stored, steps, overlap) {
  const [net] = fold(steps.map(({ change }) => change));
  return netDocument(net, stored, overlap, []);
}

const SERVERS = [
  { title: "$v: 2", format: 2, leastKinds: UPDATE_KINDS.length - 1 },
  { title: "$v: 2 from 5.0", version: "5.0", format: 2, leastKinds: UPDATE_KINDS.length - 1 },
  // In this format, a pipeline update is logged as a replacement.
  {
    title: "$v: 1",
    version: "5.0",
    format: 1,
    leastKinds: 20,
    args: ["--setParameter", "internalQueryEnableLoggingV2OplogEntries=false"],
  },
];

for (const { title, version, args, format, leastKinds } of SERVERS) {
  describeWithMongo(`updates in ${title}, with the server as the judge`, { version }, () => {
    let server;
    let histories;
    let updates;
    beforeAll(async () => {
      server = await startReplicaSet({ version, args });
      histories = await recordHistories(server.client, 11);
      updates = histories.flat().filter(({ change }) => change.op === "update");
    });
    afterAll(() => server?.stop());

    /** A history and three indexes into it, in order. */
    const checkSpans = (predicate) => {
      const index = fc.nat(STEPS_PER_DOCUMENT);
      const property = fc.property(fc.nat(DOCUMENTS - 1), index, index, index, (which, ...indexes) => {
        const history = histories[which];
        predicate(history, ...indexes.map((at) => at % history.length).sort((a, b) => a - b));
      });
      fc.assert(property, { seed: 5, numRuns: 600 });
    };

    it("gives the server's bytes for every kind of update", () => {
      expect(new Set(updates.map(({ kind }) => kind)).size).toBeGreaterThanOrEqual(leastKinds);
      for (const { change, before, state } of updates) {
        expect(toJson(change.patch).startsWith(`{"$v":${format},`)).toBe(true);
        expect(hex(applyPatch(before, change.patch)), toJson(change.patch)).toBe(hex(state));
      }
    });

    it("patches stored JSON to the text of the server's document", () => {
      for (const { change, before, state } of updates) {
        expect(toJson(applyPatch(readStoredJson(toJson(before)), change.patch))).toBe(toJson(state));
      }
    });

    it("folds any run of changes to what they do one by one", () => {
      checkSpans((history, first, _, last) => {
        expect(hex(applyFolded(history[first].before, history.slice(first, last + 1), false))).toBe(
          hex(history[last].state),
        );
      });
    });

    if (format === 2) {
      it("ends in the same bytes when a run is replayed over any state within it", () => {
        checkSpans((history, first, reached, last) => {
          expect(hex(applyFolded(history[reached].state, history.slice(first, last + 1), true))).toBe(
            hex(history[last].state),
          );
        });
      });
    }
  });
}

describe("a patch", () => {
  const diff = (body) => Buffer.from(BSON.serialize({ $v: 2, diff: body }));
  const apply = (document, patch, overlap) => {
    const result = applyPatch(Buffer.from(BSON.serialize(document)), patch, overlap);
    return result && toJson(result);
  };

  it("tells an array index from a field with a numeric name", () => {
    const patch = diff({ sgrid: { a: true, l: 1, s0: { u: { 4: "y" } } } });
    expect(apply({ _id: 1, grid: [{ 4: "x" }, {}] }, patch)).toBe('{"_id":1,"grid":[{"4":"y"}]}');
    expect(describePatch(patch, new JsonWriter())).toBe('resize grid to 1, set grid[0].4 = "y"');
  });

  it("gives for a run of overwrites what they give one by one, on any document", () => {
    const fields = fc.dictionary(fc.constantFrom("a", "b", "c", "d"), fc.oneof(fc.integer(), fc.string()));
    const diffs = fc.array(fc.record({ u: fields, i: fields, d: fields }, { requiredKeys: ["u"] }), { maxLength: 3 });
    const overwrites = fc.array(fc.record({ u: fields }));
    const isSame = (stored, ...lists) => {
      const [document, ...patches] = [stored, ...lists.flat().map((diff) => ({ $v: 2, diff }))].map((each) =>
        Buffer.from(BSON.serialize(each)),
      );
      const expected = patches.reduce((old, patch) => applyPatch(old, patch), document);
      const net = { updates: patches.map((patch) => ({ patch })) };
      expect(hex(netDocument(net, document, false, []))).toBe(hex(expected));
    };
    fc.assert(fc.property(fields, overwrites, diffs, isSame), { seed: 1, numRuns: 500 });
  });

  it("keeps _id first", () => {
    expect(apply({ _id: 1, a: 1, b: 2 }, diff({ i: { a: 1, _id: 1 } }))).toBe('{"_id":1,"b":2,"a":1}');
  });

  it("does not fit a value of another type, unless the data may be newer", () => {
    const patch = diff({ sa: { u: { b: 1 } } });
    expect(apply({ _id: 1, a: 5 }, patch)).toBeUndefined();
    expect(apply({ _id: 1, a: 5 }, patch, true)).toBe('{"_id":1,"a":null}');
  });

  it("does not pad an array beyond what a document can hold", () => {
    expect(apply({ _id: 1, a: [] }, diff({ sa: { a: true, u2000000000: 1 } }))).toBeUndefined();
  });

  it.each([
    [{ $v: 2, diff: { x: {} } }, /section "x"/],
    [{ $v: 3, diff: {} }, /\$v: 3/],
    [{ $inc: { a: 1 } }, /operator "\$inc"/],
  ])("that is not understood is refused: %j", (patch, message) => {
    expect(() => apply({ _id: 1 }, Buffer.from(BSON.serialize(patch)))).toThrow(message);
  });
});
