// A shape's `where` against the server's own `find`, on random documents and conditions.
import { BSON, Double, Long } from "mongodb";
import { afterAll, beforeAll, expect, it } from "vitest";
import { parseCondition } from "../../dist/shaping/condition.js";
import { warnOfDoubts } from "../../dist/shaping/doubts.js";
import { membersOf } from "../../dist/shaping/tree.js";
import { startStandalone } from "../support/mongod.js";
import { describeWithMongo } from "../support/suites.js";
import { Random } from "../support/workload.js";

const NAMES = ["a", "a", "a", "b", "0", "0", "1", "01"];
// No booleans beside 0 or 1, and no text that spells a time: the docs list how those differ.
const OPERANDS = [2, 3, 2.5, Number.NaN, "", "x", "\uff21", "\u{1f600}", new Date(5), new Date(6)];
const VALUES = [...OPERANDS, null, null, new Double(2), Long.fromInt(3)];

const recordOf = (document) => membersOf(Buffer.from(BSON.serialize(document)));

function generators(random) {
  const object = (depth) => Object.fromEntries(random.list(0, 3, () => [random.pick(NAMES), value(depth - 1)]));
  const array = (depth) => random.list(0, 3, () => value(depth - 1));
  const scalar = () => random.pick(VALUES);
  const value = (depth) => random.pick(depth > 0 ? [scalar, object, object, array, array] : [scalar])(depth);
  const operand = () => random.pick(OPERANDS);
  const orNull = () => random.pick([operand(), null]);
  const list = () => random.list(0, 3, orNull);
  const operators = Object.entries({
    ...{ $eq: orNull, $ne: orNull, $in: list, $nin: list, $exists: () => random.pick([true, false]) },
    ...{ $gt: operand, $gte: operand, $lt: operand, $lte: operand },
  });
  const test = () => {
    const [name, make] = random.pick(operators);
    return { [name]: make() };
  };
  const path = () => ["a", ...random.list(0, 3, () => random.pick(NAMES))].join(".");
  const field = () => ({ [path()]: random.pick([test, test, test, orNull, () => ({ ...test(), ...test() })])() });
  const joined = () => ({ [random.pick(["$and", "$or"])]: random.list(1, 2, where) });
  const where = () => random.pick([field, field, field, field, joined, () => ({ ...field(), ...field() })])();
  return { document: (_id) => ({ _id, ...(_id > 0 && { a: value(4) }) }), where };
}

describeWithMongo("a condition", () => {
  let server;
  beforeAll(async () => {
    server = await startStandalone();
  });
  afterAll(() => server?.stop());

  async function expectAsFind(name, documents, conditions) {
    const collection = server.client.db("conditions").collection(name);
    await collection.insertMany(documents);
    const records = documents.map(recordOf);
    for (const where of conditions) {
      const found = new Set(
        await collection
          .find(where)
          .project({ _id: 1 })
          .map(({ _id }) => _id)
          .toArray(),
      );
      const { holds } = parseCondition(where);
      const differing = documents.filter(({ _id }, index) => holds(records[index]) !== found.has(_id));
      expect({ where, differing: differing.slice(0, 3) }).toEqual({ where, differing: [] });
    }
  }

  it("tells a missing field in an array's object from an array with no objects", async () => {
    const arrays = [[{ x: 1 }, { y: 1 }], [{ x: 1 }], [], [[{ x: 1 }]], [1]];
    const documents = [...arrays.map((items, index) => ({ _id: index + 1, items })), { _id: 6 }];
    const tests = [null, { $ne: null }, 1, { $exists: false }];
    await expectAsFind("items", documents, [...tests.map((test) => ({ "items.x": test })), { "items.0.x": 1 }]);
  });

  it.each([1, 2])("keeps what find gives, with seed %i", async (seed) => {
    const { document, where } = generators(new Random(seed));
    const documents = Array.from({ length: 200 }, (_, index) => document(index));
    await expectAsFind(`seed${seed}`, documents, Array.from({ length: 300 }, where));
  });
});

it("a place in an array gets a warning in include, and none in where", () => {
  const warnings = [];
  const shape = { sourceNs: "a.b", where: parseCondition({ "tags.0": "x" }), include: [["tags", "1"]], rename: [] };
  warnOfDoubts(recordOf({ tags: ["x", "y"] }), shape, { warn: (message) => warnings.push(message) });
  expect(warnings).toEqual([expect.stringMatching(/names tags\.1, and .* place in an array/)]);
});
