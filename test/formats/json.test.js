import fc from "fast-check";
import { Binary, BSON, Decimal128, Double, Long } from "mongodb";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { isoTime } from "../../dist/formats/bson/iso-time.js";
import { JsonWriter, toJson } from "../../dist/formats/bson/json.js";
import { keyText } from "../../dist/formats/bson/key.js";
import { LimitedJson } from "../../dist/formats/bson/limited-json.js";
import { find, Type } from "../../dist/formats/bson/scan.js";
import { build, Writer } from "../../dist/formats/bson/write.js";
import { startStandalone } from "../support/mongod.js";
import { describeWithMongo } from "../support/suites.js";
import { AWKWARD_IDS, ordered } from "../support/workload.js";

const bytesOf = (document) => Buffer.from(BSON.serialize(document));
const textOf = (_id) => keyText(find(bytesOf({ _id }), "_id"));
const decimal = (text) => Decimal128.fromString(text);

describe("relaxed JSON", () => {
  it.each([
    [Long.fromString("9223372036854775807"), "9223372036854775807"],
    [new Double(1), "1.0"],
    [new Double(-0), "-0.0"],
    [[0, 2 ** 31 - 1, -1, -(2 ** 31)], "[0,2147483647,-1,-2147483648]"],
    [1e21, "1e+21"],
    [Number.NaN, '{"$numberDouble":"NaN"}'],
    [new Date("2026-03-01T09:30:00.250Z"), '{"$date":"2026-03-01T09:30:00.250Z"}'],
    [new Date("+031000-01-01T00:00:00Z"), '{"$date":{"$numberLong":"916098336000000"}}'],
    ["ab\0cd", '"ab\\u0000cd"'],
    [ordered("2", 1, "1", 2), '{"2":1,"1":2}'],
    [new Binary(Buffer.from("hi"), 2), '{"$binary":{"base64":"aGk=","subType":"02"}}'],
  ])("writes %o as %s", (value, json) => {
    expect(toJson(bytesOf({ v: value }))).toBe(`{"v":${json}}`);
  });

  it("writes any time as the runtime does", () => {
    const dates = fc.oneof(
      fc.date({ noInvalidDate: true }),
      fc.integer().map((time) => new Date(time)),
    );
    fc.assert(
      fc.property(dates, (date) => isoTime(date.getTime()) === date.toISOString()),
      { seed: 1, numRuns: 5000 },
    );
  });

  it("says when a store would keep only one of two fields, and not for names that are merely alike", () => {
    const json = new LimitedJson({ holdsNul: true, double: (_value, usual) => usual });
    // "Aa" and "BB" have one hash, and the two bad bytes are both written as U+FFFD.
    const names = fc.array(fc.constantFrom("", "a", "Aa", "BB", "\xc3\xa9", "\xfe", "\xff"), { maxLength: 4 });
    const isReported = (list, others) => {
      const all = [...Array.from({ length: others }, (_, at) => `field${at}`), ...list];
      const out = new Writer();
      const mark = out.open();
      for (const name of all) out.head(Type.null, name, "latin1");
      const rules = [];
      const { a } = JSON.parse(json.write(build({ a: out.close(mark).finish() }), (rule) => rules.push(rule)));
      expect(rules.some((rule) => rule.includes("two fields"))).toBe(Object.keys(a).length < all.length);
    };
    fc.assert(fc.property(names, fc.constantFrom(0, 200), isReported), { seed: 1, numRuns: 500 });
  });

  it("says when text is not UTF-8, and keeps such keys apart", () => {
    const withByte = (byte) => bytesOf({ _id: "a?" }).map((each) => (each === 0x3f ? byte : each));
    const json = new JsonWriter();
    json.document(bytesOf({ _id: "\ufffd" }));
    expect(json.metInvalidText).toBe(false);
    expect(json.document(withByte(0xff))).toBe('{"_id":"a\ufffd"}');
    expect(json.metInvalidText).toBe(true);
    expect([0xfe, 0xff].map((byte) => keyText(find(withByte(byte), "_id")))).toEqual([
      '{"$bytes":"61fe"}',
      '{"$bytes":"61ff"}',
    ]);
  });
});

describeWithMongo("the text of a key", () => {
  let server;
  beforeAll(async () => {
    server = await startStandalone();
  });
  afterAll(() => server?.stop());

  it("is the same for two keys exactly when the server holds them equal", async () => {
    const numbers = [
      "0",
      "-0",
      "1",
      "1.00",
      "10",
      "1E1",
      "0.5",
      "0.1",
      "9007199254740993",
      "9223372036854775808",
      "-9223372036854775808",
      "1E22",
      "1E23",
      "NaN",
      "Infinity",
    ];
    const ids = [
      ...AWKWARD_IDS,
      ...numbers.flatMap((text) => [
        text,
        decimal(text),
        new Double(Number(text)),
        { n: decimal(text) },
        { n: new Double(Number(text)) },
      ]),
      ...["9007199254740993", "9007199254740992", "-9223372036854775808", "9223372036854775807"].map((text) =>
        Long.fromString(text),
      ),
    ];
    const collection = server.client.db("keys").collection("keys");
    const holders = [];
    for (const [index, _id] of ids.entries()) {
      await server.client.db("keys").command({ insert: "keys", documents: [{ _id, index }] });
      const found = await collection.findOne({ _id: { $eq: _id } });
      holders.push(found.index);
    }
    const texts = ids.map(textOf);
    expect(new Set(holders).size).toBeLessThan(ids.length - 20);
    expect(texts.map((text) => texts.indexOf(text))).toEqual(holders);
  });
});
