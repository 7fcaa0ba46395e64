import { inspect } from "node:util";
import * as bson from "bson";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { TailraceError } from "../../dist/change/errors.js";
import { MAX_ENTRY_BYTES, MAX_NESTING, MAX_TEXT_ENTRY_BYTES, validate } from "../../dist/formats/bson/validate.js";
import { TextEntries } from "../../dist/formats/text/entries.js";

const { Binary, BSONRegExp, BSONSymbol, Code, Decimal128, Double, EJSON, Int32, Long, ObjectId, Timestamp } = bson;
const SEEDED = { seed: 20240131, numRuns: 200 };
const OID = "65ba3cc0a1b2c3d4e5f60718";
const UUID = "0f8fad5b-d9cb-469f-a165-70867728950e";

const hex = (document) => Buffer.from(bson.serialize(document)).toString("hex");

function read(input, chunkBytes = Number.POSITIVE_INFINITY) {
  const bytes = Buffer.from(input);
  const reader = new TextEntries("paste.txt");
  const entries = [];
  try {
    for (let at = 0; at < bytes.length; at += chunkBytes)
      for (const entry of reader.push(bytes.subarray(at, at + chunkBytes))) entries.push(entry);
    for (const entry of reader.end()) entries.push(entry);
    return { entries };
  } catch (error) {
    if (!(error instanceof TailraceError)) throw error;
    return { entries, error };
  }
}

function hexOf(input, chunkBytes) {
  const { entries, error } = read(input, chunkBytes);
  if (error) throw error;
  return entries.map((entry) => entry.bytes.toString("hex"));
}

/** What is read when the text is cut in two at `cut`, with a parse attempted there. */
function readCut(bytes, cut) {
  const reader = new TextEntries("paste.txt");
  return [...reader.push(bytes.subarray(0, cut)), ...reader.push(bytes.subarray(cut)), ...reader.end()];
}

describe("values", () => {
  const bytes = (text, subtype) => new Binary(Buffer.from(text, "hex"), subtype);
  test.each([
    ["1", new Int32(1)],
    ["-2147483648", new Int32(-(2 ** 31))],
    ["1.0", new Double(1)],
    ["1E+3", new Double(1000)],
    [".5", new Double(0.5)],
    ["-0", new Double(-0)],
    ["0.10000000000000001", new Double(0.1)],
    ["2.9802322387695312e-08", new Double(2 ** -25)],
    ["2147483648", Long.fromString("2147483648")],
    ["-9223372036854775808", Long.MIN_VALUE],
    ["100000000000000000000", new Double(1e20)],
    ["NaN", new Double(Number.NaN)],
    ["-Infinity", new Double(Number.NEGATIVE_INFINITY)],
    ['{"$numberLong":"9223372036854775807"}', Long.MAX_VALUE],
    ['{"$date":"2024-01-31T12:00:00.5+0130"}', new Date("2024-01-31T10:30:00.500Z")],
    ['{"$date":1706702400000}', new Date(1706702400000)],
    ['{"$type":"80","$binary":"AQI="}', bytes("0102", 128)],
    ['{"$binary":{"subType":"2","base64":"AQI="}}', bytes("0102", 2)],
    ['{"$regex":"^a","$options":"mi"}', new BSONRegExp("^a", "im")],
    [`{"$uuid":"${UUID}"}`, new bson.UUID(UUID)],
    [`ObjectId("${OID}")`, new ObjectId(OID)],
    ["Timestamp({ i: 2, t: 4294967295 })", new Timestamp({ t: 4294967295, i: 2 })],
    ["Timestamp(1, 2)", new Timestamp({ t: 1, i: 2 })],
    ["NumberLong(9007199254740993)", Long.fromString("9007199254740993")],
    ["Long(-1, 1)", new Long(-1, 1)],
    ["NumberInt('7')", new Int32(7)],
    ["Double(7)", new Double(7)],
    ["NumberDecimal('1.50')", Decimal128.fromString("1.50")],
    [`UUID('${UUID.replaceAll("-", "")}')`, new bson.UUID(UUID)],
    ['Binary(Buffer.from("0102", "hex"), 3)', bytes("0102", 3)],
    ['BinData(0,"AQI=")', bytes("0102", 0)],
    ['BinData(2,"AgAAAP//")', bytes("ffff", 2)],
    ['HexData(128, "0102")', bytes("0102", 128)],
    [`MD5('${"ab".repeat(16)}')`, bytes("ab".repeat(16), 5)],
    ["Binary.fromInt8Array(new Int8Array([ -1, 2 ]))", Binary.fromInt8Array(new Int8Array([-1, 2]))],
    ["Binary.fromFloat32Array(new Float32Array([ 0.1, 2 ]))", Binary.fromFloat32Array(new Float32Array([0.1, 2]))],
    ["Binary.fromPackedBits(new Uint8Array([ 248 ]), 3)", Binary.fromPackedBits(new Uint8Array([248]), 3)],
    ["ISODate('2024-01-31')", new Date("2024-01-31T00:00:00Z")],
    ["ISODate('20240131T120000')", new Date("2024-01-31T12:00:00Z")],
    ["ISODate('+010000-01-01T00:00:00.000Z')", new Date(253402300800000)],
    ['ISODate("-1199-02-15T14:13:20Z")', new Date(-1e14)],
    ["new Date(-1)", new Date(-1)],
    ["/a\\/[/]/mi", new BSONRegExp("a\\/[/]", "im")],
    ["/a/g", /a/g],
    ["MinKey", new bson.MinKey()],
    ["MaxKey()", new bson.MaxKey()],
    ["Code('f', { a: 1 })", new Code("f", { a: 1 })],
    ["DBRef('c', 1, 'd', { x: 2 })", { $ref: "c", $id: 1, $db: "d", x: 2 }],
    ["'a\\n' +\n  \"b\" + `c\r\nd`", "a\nbc\nd"],
    ["'\\x41\\u00e9\\u{1F600}\\ud83d\\ude00\\0\\v\\/\\'\\\r\n'", "Aé😀😀\0\v/'"],
    ["[1, /* ] */ 2, // ]\n]", [1, 2]],
  ])("%j", (text, value) => {
    const input = Buffer.from(`{"v": ${text}}`);
    for (let cut = 0; cut < input.length; cut++)
      expect(readCut(input, cut).map((entry) => entry.bytes.toString("hex"))).toEqual([hex({ v: value })]);
  });

  test.each([
    ["undefined", "08000000067600" + "00"],
    ['{"$undefined":true}', "08000000067600" + "00"],
    ['{"$date":{"$numberLong":"9223372036854775807"}}', "10000000097600" + "ffffffffffffff7f00"],
    [`DBPointer("a", ObjectId("${OID}"))`, `1a0000000c7600020000006100${OID}00`],
    [`{"$dbPointer":{"$ref":"a","$id":{"$oid":"${OID}"}}}`, `1a0000000c7600020000006100${OID}00`],
  ])("%s, which the bson library cannot write", (text, expected) => {
    expect(hexOf(`{v: ${text}}`)).toEqual([expected]);
  });

  test("in mongosh's text a large bare integer is a double, unless that would lose a digit", () => {
    expect(hexOf("{ a: 3000000000, b: 4611686018427388000, c: 9007199254740993 }")).toEqual([
      hex({ a: new Double(3e9), b: new Double(2 ** 62), c: Long.fromString("9007199254740993") }),
    ]);
  });

  test("keys keep their order", () => {
    const keys = ["b", "2", "1", "__proto__", "é", ""];
    expect(hexOf(`{b: 0, 2: 0, "1": 0, ['__proto__']: 0, é: 0, '': 0}`)).toEqual([
      hex(new Map(keys.map((key) => [key, 0]))),
    ]);
  });

  test.each([
    { $v: 2, diff: { u: { a: 1 } } },
    { $set: { a: 1 } },
    { $ref: "c", $id: 1 },
    { $type: "string" },
    { $regex: "^a" },
    { $oid: OID, more: 1 },
    { validator: { $or: [{ name: { $regex: "^a", $options: "i" } }] } },
  ])("%j stays a document", (o) => {
    expect(hexOf(JSON.stringify({ o }))).toEqual([hex({ o })]);
  });
});

const SESSION = [
  "\ufeffrs0 [direct: primary] test> use local",
  "switched to db local",
  "[direct: mongos] local> db.oplog.rs.find({",
  "... op: 'i' })",
  "[",
  "  { n: 1, s: 'é😀' }, // first",
  "  { n: 2, s: 'é😀' },",
  "]",
  'Type "it" for more',
  "it",
  "[ { n: 3, s: 'é😀' } ] /* { n: 9 } */",
  'rs0:PRIMARY> { "n" : 4, "s" : "é😀" }{ n: 5, s: `é😀` };',
  "rs0 [direct: primary] local> ",
].join("\r\n");

describe("layout", () => {
  test("a copied session gives its entries and their lines, wherever it is cut", () => {
    const bytes = Buffer.from(SESSION);
    const expected = [6, 7, 11, 12, 12].map((line, index) => [line, hex({ n: index + 1, s: "é😀" })]);
    for (let cut = 0; cut <= bytes.length; cut++)
      expect(readCut(bytes, cut).map((entry) => [entry.line, entry.bytes.toString("hex")])).toEqual(expected);
  });

  test.each(["", " \n", "[]", "// nothing"])("%j holds no entry", (text) => {
    expect(hexOf(text)).toEqual([]);
  });

  test("a comment ends at a lone carriage return", () => {
    expect(hexOf("// one\r{a: 1}\r")).toEqual([hex({ a: 1 })]);
  });
});

describe("refusals", () => {
  test.each([
    ["Foo('x')", /not a known constructor/],
    ["process.exit(1)", /not a known constructor/],
    ["constructor('x')", /not a known constructor/],
    ["bare", /not a value/],
    ["1 + 1", /expected "," or "}"/],
    ["'a' + 1", /only strings/],
    ["`$" + "{1}`", /expression/],
    ["010", /octal/],
    ["0x10", /not a number/],
    ["1e999", /rounded/],
    ["1e-999", /rounded/],
    ["9223372036854775809", /rounded/],
    ["9007199254740993.0", /rounded/],
    ["Double('9007199254740993')", /rounded/],
    ["Long('9223372036854775808')", /64-bit/],
    ["Long(1.5)", /whole number/],
    ["Int32(2147483648)", /between/],
    ["Timestamp(-1, 0)", /between/],
    ["Timestamp({ t: 1 })", /fields t and i/],
    [`Decimal128('1.${"1".repeat(34)}')`, /without rounding/],
    ["Decimal128(1.10)", /not exact/],
    ["ObjectId()", /takes 1 argument/],
    [`ObjectId('${OID.slice(1)}z')`, /24 hex digits/],
    ['{"$oid": 5}', /string is expected/],
    ["UUID('abc')", /UUID/],
    ["HexData(0, 'abc')", /hex/],
    ["BinData(0, 'A!I=')", /base64/],
    ["BinData(256, '')", /between/],
    ["ISODate('2023-02-29T00:00:00Z')", /date that exists/],
    ["ISODate('yesterday')", /ISO date/],
    ["ISODate('2024-01-31T12:00:00.0001Z')", /rounded/],
    ["new Date('2024-01-31T12:00:00')", /no time zone/],
    ['{"$date": "2024-01-31T12:00:00"}', /no time zone/],
    ["new Date()", /takes 1 argument/],
    ["Invalid Date", /could not print/],
    ["/a/y", /options/],
    ["BSONRegExp('\\0')", /NUL/],
    ["[Object]", /left out/],
    ["[Array]", /left out/],
    ["[ 1, ... 5 more items ]", /left out/],
    ["'abc'... 12 more characters", /left out/],
    ["{ 'a\\0': 1 }", /NUL/],
    ["'\\ud800'", /surrogate/],
    ["'\\u12'", /escape/],
    ["'open\n'", /not closed/],
    ["[1,,2]", /expected a value/],
  ])("%j", (text, cause) => {
    for (const chunkBytes of [1, 1000]) {
      const { entries, error } = read(`{ ok: 1 }\n{ v: ${text} }\n`, chunkBytes);
      expect(entries).toHaveLength(1);
      expect(error.kind).toBe("usage");
      expect(error.message).toMatch(/^paste\.txt line 2:\d+: /);
      expect(error.message).toMatch(cause);
      expect(error.remedy).not.toBe("");
    }
  });

  test.each([
    ["{a: 1}\n  {b: Foo()}", /line 2:7: "Foo"/],
    ["{a: 1}\n{b: [1,\n", /line 2:1: the file is truncated/],
    ["[{a: 1},", /truncated: it ends inside an array/],
    ["{a: 1} /* {b: 1}", /truncated: it ends inside the comment/],
    ["[{a: 1},\n... 80 more items\n]", /line 2:1: the shell left out/],
    ["{a: 1}\nMongoServerError: not primary\n", /line 2:1: expected an entry/],
    [Buffer.concat([Buffer.from("{a: 'é'}\n{b: 'é"), Buffer.from([0xe9]), Buffer.from("'}")]), /2:7: .*UTF-8/],
    [Buffer.from("{a: 1} é").subarray(0, -1), /UTF-8/],
  ])("%j names its place", (input, message) => {
    for (const chunkBytes of [1, 3, 1000]) {
      const { entries, error } = read(input, chunkBytes);
      expect(entries).toHaveLength(1);
      expect(error.message).toMatch(message);
    }
  });
});

describe("limits", () => {
  const nested = (levels) => `${'{"a":'.repeat(levels)}{"$date":{"$numberLong":"1"}}${"}".repeat(levels)}`;

  test("nesting, where wrappers do not count", () => {
    expect(read(nested(MAX_NESTING)).entries).toHaveLength(1);
    for (const text of [nested(MAX_NESTING + 1), `{a:${"[".repeat(1e6)}`, `{a:${"Long(".repeat(1e6)}`])
      expect(read(text).error.message).toMatch(/nested more than 220/);
  });

  test("the size as BSON, for one string in many chunks", () => {
    const entry = (size) => `{"a":"${"x".repeat(size - 13)}"}`;
    expect(read(entry(MAX_ENTRY_BYTES), 512).entries[0].bytes.length).toBe(MAX_ENTRY_BYTES);
    expect(read(entry(MAX_ENTRY_BYTES + 1)).error.message).toMatch(/larger than/);
  });

  test("a binary value counts by its bytes, not by its text", () => {
    const text = `{a: HexData(0, '${"ab".repeat(MAX_ENTRY_BYTES - 13)}')}`;
    expect(read(text).entries[0].bytes.length).toBe(MAX_ENTRY_BYTES);
  });

  test("the size as text", () => {
    const text = Buffer.alloc(MAX_TEXT_ENTRY_BYTES + 1, " ").fill("{/*", 0, 3);
    expect(read(text, 2 ** 20).error.message).toMatch(/line 1:1: .*longer than 128 MiB/);
  });
});

describe("properties", () => {
  const text = fc.oneof(fc.string({ unit: "binary" }), fc.string({ unit: fc.constantFrom(..."a'\"`\n\\{$}/") }));
  const key = text.filter((name) => !name.includes("\0") && !name.startsWith("$"));
  const bytes = (size) => fc.uint8Array({ minLength: size, maxLength: size });
  const uint32 = fc.integer({ min: 0, max: 2 ** 32 - 1 });
  const scalar = fc.oneof(
    text,
    fc.constantFrom(true, false, null, new bson.MinKey(), new bson.MaxKey(), "line\n".repeat(30)),
    fc.integer().map((value) => new Int32(value)),
    fc.double().map((value) => new Double(value)),
    fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n).map((value) => Long.fromBigInt(value)),
    fc.tuple(fc.integer(), fc.integer({ min: -99, max: 99 })).map(([m, e]) => Decimal128.fromString(`${m}E${e}`)),
    fc.date({ noInvalidDate: true }),
    fc.record({ t: uint32, i: uint32 }).map((value) => new Timestamp(value)),
    bytes(12).map((value) => new ObjectId(value)),
    bytes(16).map((value) => new bson.UUID(value)),
    fc.tuple(fc.uint8Array(), fc.constantFrom(0, 2, 128)).map(([data, subtype]) => new Binary(data, subtype)),
    key.map((pattern) => new BSONRegExp(pattern, "ix")),
    text.map((value) => new BSONSymbol(value)),
    text.map((value) => new Code(value)),
    text.map((value) => new Code(value, { a: "b" })),
  );
  const { document } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 3 }, scalar, fc.array(tie("value"), { maxLength: 4 }), tie("document")),
    document: fc.dictionary(key, tie("value"), { maxKeys: 5, noNullPrototype: true }),
  }));
  const documents = fc.array(document, { minLength: 1, maxLength: 3 });
  const printers = {
    "canonical lines": (all) => all.map((one) => EJSON.stringify(one, { relaxed: false })).join("\n"),
    "a pretty canonical array": (all) => EJSON.stringify(all, undefined, 2, { relaxed: false }),
    "inspected values": (all) => inspect(all, { depth: null }),
  };

  test.each(Object.keys(printers))("%s give the same bytes, in chunks of any size", (name) => {
    fc.assert(
      fc.property(documents, fc.integer({ min: 1, max: 300 }), (all, chunkBytes) => {
        expect(hexOf(printers[name](all), chunkBytes)).toEqual(all.map(hex));
      }),
      SEEDED,
    );
  });

  test("truncation at any byte gives a prefix of the entries", () => {
    const whole = hexOf(SESSION);
    const bytes = Buffer.from(SESSION);
    for (let end = 0; end < bytes.length; end++) {
      const found = read(bytes.subarray(0, end)).entries.map((entry) => entry.bytes.toString("hex"));
      expect(found).toEqual(whole.slice(0, found.length));
    }
  });

  test("corruption gives valid BSON or a refusal", () => {
    const byte = fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from("{}[](),:'\"\\/0-.e$")));
    const edits = fc.array(fc.tuple(fc.nat(), byte), { minLength: 1, maxLength: 3 });
    fc.assert(
      fc.property(documents, fc.constantFrom(...Object.values(printers)), edits, (all, print, changes) => {
        const input = Buffer.from(print(all));
        for (const [at, value] of changes) input[at % input.length] = value;
        for (const entry of read(input).entries) expect(validate(entry.bytes)).toBeUndefined();
      }),
      { ...SEEDED, numRuns: 1000 },
    );
  });
});
