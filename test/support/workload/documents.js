// Random keys, values and documents. Documents are Maps, since an object would sort integer-like field names.
import {
  Binary,
  BSONRegExp,
  BSONSymbol,
  Code,
  Decimal128,
  Double,
  Long,
  MaxKey,
  MinKey,
  ObjectId,
  Timestamp,
} from "mongodb";

/** `ordered("2", a, "1", b)` is the document `{ "2": a, "1": b }`, in that order. */
export function ordered(...namesAndValues) {
  const document = new Map();
  for (let at = 0; at < namesAndValues.length; at += 2) document.set(namesAndValues[at], namesAndValues[at + 1]);
  return document;
}

const decimal = (text) => Decimal128.fromString(text);
const long = (text) => Long.fromString(text);
const SIXTEEN_BYTES = Buffer.from("0123456789abcdef");
const HEX_ID = "0123456789abcdef01234567";

/** Keys that are one key though they look different, or different keys though they look alike. */
export const AWKWARD_IDS = [
  [1, long("1"), new Double(1), decimal("1.00")],
  [0, new Double(-0), decimal("-0"), decimal("0E+3")],
  [10, "10", "10.0", '"10"', decimal("1E+1")],
  [0.1, decimal("0.1"), 0.5, decimal("0.50"), Number.NaN, decimal("NaN"), Number.POSITIVE_INFINITY],
  [long("9007199254740992"), long("9007199254740993"), new Double(2 ** 53), decimal("9007199254740993")],
  [Long.MAX_VALUE, new Double(2 ** 63), Long.MIN_VALUE, new Double(1e22), decimal("1E+22")],
  [ordered("a", 1, "b", 2), ordered("b", 2, "a", 1), ordered("a", new Double(1), "b", long("2")), '{"a":1,"b":2}'],
  [ordered("2", 1, "1", 1), ordered("1", 1, "2", 1), ordered(), ordered("a", [1, 2]), ordered("a", null)],
  [0, 3, 4, 128].map((subtype) => new Binary(SIXTEEN_BYTES, subtype)),
  [new Date(0), new Date(-1), new Date(1), new Date(Date.UTC(31_000, 0)), "1970-01-01T00:00:00Z"],
  [null, "null", true, "true", false, new MinKey(), new MaxKey()],
  ["", " ", "key", "KEY", "key ", "\u00e9", "e\u0301", "🌊", "a\0b", "a\0c", "it's", "$id"],
  [new ObjectId(HEX_ID), HEX_ID, new Timestamp({ t: 1, i: 2 }), new Timestamp({ t: 2 ** 32 - 1, i: 1 })],
].flat();

/** Names that an update's path can hold. Some are the names of a diff's sections. */
export const PATH_NAMES = ["a", "b", "u", "d", "i", "l", "sa", "u0", "10", "2", "0", "ñ☃", "__proto__", 'q"\\', "x y"];

/** Names that only a whole document or `$setField` can write. */
export const unaddressableNames = (random) => [versionName(random), "$set", "a.b", ".", ""];
export const versionName = (random) => (random.withoutV ? "$w" : "$v");

const SCALARS = [
  (random) => random.between(-100, 100),
  (random) => random.pick([2 ** 31 - 1, -(2 ** 31)]),
  (random) => new Double(random.pick([0, -0, 1, -7, 2 ** 53, 1e21, 1e-7, 5e-324, Number.MAX_VALUE])),
  (random) => random.pick([Number.NaN, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY]),
  (random) => new Double(random.fraction() * 1000),
  (random) => random.pick([long("5"), long("9007199254740993"), Long.MAX_VALUE, Long.MIN_VALUE]),
  (random) =>
    decimal(random.pick(["1.10", "-0", "1E+6000", "NaN", "-Infinity", "0.1234567890123456789012345678901234"])),
  (random) => random.pick(["", "text", "ab\0cd", "line\nbreak\u2028", '"\\', "🌊 ñ", "$notAPath", "\ufeffmark"]),
  (random) =>
    new Date(random.pick([0, -1, 1.7e12 + 123, 253_402_300_799_999, 253_402_300_800_000, Date.UTC(31_000, 0)])),
  (random) => random.pick([true, false, null]),
  (random) => new Binary(random.bytes(random.below(12)), random.pick([0, 1, 2, 128])),
  (random) => new Binary(random.bytes(16), random.pick([3, 4, 5])),
  (random) => new ObjectId(random.bytes(12)),
  (random) => new Timestamp({ t: random.pick([1, 2 ** 32 - 1]), i: random.below(5) }),
  (random) => new BSONRegExp(random.pick(["^a.*", "/\\d+\\/", ""]), random.pick(["", "i", "imsx"])),
  (random) => random.pick([new Code("f()"), new Code("g(x)", { x: 1 }), new BSONSymbol("symbol")]),
  (random) => random.pick([new MinKey(), new MaxKey()]),
];

export function randomId(random) {
  if (random.chance(0.4) && !random.plainKeys) return random.pick(AWKWARD_IDS);
  return random.pick([() => random.below(1e6), () => `k${random.below(1e6)}`, () => new ObjectId(random.bytes(12))])();
}

export function randomValue(random, depth = 2) {
  if (depth === 0 || random.chance(0.65)) return random.pick(SCALARS)(random);
  if (random.chance(0.5)) return random.list(0, 4, () => randomValue(random, depth - 1));
  return new Map(randomFields(random, depth - 1));
}

function randomFields(random, depth) {
  const randomName = () => random.pick(random.chance(0.12) ? unaddressableNames(random) : PATH_NAMES);
  return random.list(0, 4, () => [randomName(), randomValue(random, depth)]);
}

export function randomItem(random) {
  return ordered(
    "k",
    random.below(4),
    "v",
    randomValue(random, 1),
    "list",
    random.list(0, 3, () => random.below(9)),
  );
}

/** Fields of known name and type, which let an update that has not seen the document fit it; and random ones. */
export function randomDocument(random, id = randomId(random)) {
  const fields = [
    ["count", random.pick([1, 7, new Double(2), long("3"), decimal("4.0")])],
    ["rank", random.below(100)],
    ["bits", random.pick([random.below(256), long("1099511627776")])],
    ["seen", new Date(1.75e12 + random.below(1e9))],
    ["tags", random.list(1, 6, () => random.below(6))],
    ["items", random.list(1, 4, () => randomItem(random))],
    ["grid", [ordered("4", "x", "1", "y"), ordered(), [1, [2, 3]]]],
    ["nested", new Map([...randomFields(random, 1), ["inner", new Map(randomFields(random, 1))]])],
    // The server logs a pipeline update as a diff only when that is smaller than the document.
    ["pad", "p".repeat(random.chance(0.9) ? random.between(300, 900) : 0)],
    ...randomFields(random, 2),
  ];
  return new Map([["_id", id], ...random.shuffle(fields)]);
}

/** A document for `replaceOne`, which refuses top-level names that start with a dollar. It leaves `_id` as it is. */
export function randomReplacement(random) {
  const isKept = (name) => name !== "_id" && !name.startsWith("$") && !(name === "" && random.throughMongos);
  return new Map([...randomDocument(random, null)].filter(([name]) => isKept(name)));
}
