// A column of every type, each with a maker of SQL literals that favours the edges of its range.
const hex = (bytes) => `X'${bytes.toString("hex")}'`;
const text = (value) => `_utf8mb4 ${hex(Buffer.from(value))}`;
const digits = (random, count) => random.list(count, count, () => random.below(10)).join("");
const WORDS = [
  "",
  " ",
  "plain",
  "it's",
  'a "b"',
  "back\\slash",
  "tab\tline\n",
  "Ünï",
  "日本語",
  "😀",
  "nul\0",
  "NULL",
  "\\N",
  "pad  ",
];
const word = (random) => text(random.pick(WORDS) + random.pick(WORDS));

function integer(bits, isSigned) {
  const [low, span] = [isSigned ? -(2n ** BigInt(bits - 1)) : 0n, 2n ** BigInt(bits)];
  return (random) => low + random.pick([0n, span - 1n, span / 2n, random.bytes(8).readBigUInt64LE() % span]);
}

const two = (number) => String(number).padStart(2, "0");
const day = (random, low, high) =>
  `${random.between(low, high)}-${two(random.between(1, 12))}-${two(random.between(1, 28))}`;
const clock = (random) => `${two(random.below(24))}:${two(random.below(60))}:${two(random.below(60))}`;

function json(random) {
  const document = {
    name: random.pick(WORDS),
    count: random.below(100),
    list: [1, 2.5, null, true],
    pad: "x".repeat(80),
  };
  return `CONVERT(${text(JSON.stringify(document).replace("{", '{"big":9007199254740993,'))} USING utf8mb4)`;
}

export const COLUMNS = [
  ["tiny", "TINYINT", integer(8, true)],
  ["flag", "TINYINT(1)", (random) => random.below(3)],
  ["small_u", "SMALLINT UNSIGNED", integer(16, false)],
  ["medium", "MEDIUMINT", integer(24, true)],
  ["int_u", "INT UNSIGNED", integer(32, false)],
  ["big", "BIGINT", integer(64, true)],
  ["big_u", "BIGINT UNSIGNED", integer(64, false)],
  [
    "price",
    "DECIMAL(10, 2)",
    (random) => `${random.pick(["", "-"])}${digits(random, random.between(1, 8))}.${digits(random, 2)}`,
  ],
  ["wide", "DECIMAL(65, 30)", (random) => `${random.pick(["", "-"])}${digits(random, 35)}.${digits(random, 30)}`],
  ["single", "FLOAT", (random) => random.pick(["1.2345678e0", "16777216e0", `${random.fraction()}e0`, "-1e-30"])],
  ["precise", "DOUBLE", (random) => random.pick(["0.1e0 + 0.2e0", "1.7976931348623157e308", `${random.fraction()}e0`])],
  ["bits", "BIT(13)", (random) => random.below(2 ** 13)],
  ["day", "DATE", (random) => `'${random.chance(0.05) ? "0000-00-00" : day(random, 1000, 9999)}'`],
  [
    "span",
    "TIME(3)",
    (random) => `'${random.pick(["", "-"])}${random.below(838)}${clock(random).slice(2)}.${digits(random, 3)}'`,
  ],
  ["wall", "DATETIME(6)", (random) => `'${day(random, 1000, 9999)} ${clock(random)}.${digits(random, 6)}'`],
  ["instant", "TIMESTAMP(2) NULL", (random) => `'${day(random, 1971, 2037)} ${clock(random)}.${digits(random, 2)}'`],
  ["yr", "YEAR", (random) => random.between(1901, 2155)],
  ["fixed", "CHAR(30)", word],
  ["words", "VARCHAR(300)", word],
  [
    "western",
    "VARCHAR(20) CHARACTER SET latin1",
    (random) => `_latin1 ${hex(random.bytes(8).map((byte) => byte || 1))}`,
  ],
  ["body", "MEDIUMTEXT", (random) => `REPEAT(${word(random)}, ${random.below(60)})`],
  ["size", "ENUM('s', 'm', 'l''x')", (random) => random.between(1, 3)],
  ["traits", "SET('a', 'b', 'c')", (random) => random.below(8)],
  ["padded", "BINARY(6)", (random) => hex(random.bytes(random.below(7)))],
  ["bytes", "BLOB", (random) => hex(random.bytes(random.below(300)))],
  ["doc", "JSON", json],
  ["place", "POINT", (random) => `POINT(${random.below(90)}, ${random.fraction()})`],
];

export const literal = (random, [, , make]) => (random.chance(0.1) ? "NULL" : make(random));
