// Columns of every type, each with SQL for its values.
import fc from "fast-check";

const between = (min, max) => fc.integer({ min, max });
const hex = (bytes) => `X'${Buffer.from(bytes).toString("hex")}'`;
export const utf8 = (text) => `_utf8mb4 ${hex(Buffer.from(text))}`;
const digits = (most) => fc.string({ unit: fc.constantFrom(..."00123456789"), maxLength: most, size: "max" });
const micros = fc.oneof(fc.constantFrom(0, 1, 10_000, 500_000, 999_999), between(0, 999_999));
const fraction = (scale) => micros.map((n) => `.${String(n).padStart(6, "0").slice(0, scale)}0`.slice(0, 7));
const joined = (parts, print) => fc.tuple(...parts).map((values) => print(...values));

const date = fc.oneof(
  fc.constantFrom("0000-00-00", "9999-12-31", "2024-02-29", "2024-00-00"),
  joined([between(0, 9999), between(0, 12), between(0, 28)], (y, m, d) => `${String(y).padStart(4, "0")}-${m}-${d}`),
);
const clock = (hours) => joined([between(0, hours), between(0, 59), between(0, 59)], (...parts) => parts.join(":"));
const sign = fc.constantFrom("", "-");
const time = (scale) =>
  joined([sign, fc.oneof(clock(838), fc.constant("0:0:0")), fraction(scale)], (s, c, f) => `'${s}${c}${f}'`);
const datetime = (scale) => joined([date, clock(23), fraction(scale)], (d, c, f) => `'${d} ${c}${f}'`);
const timestamp = (scale) =>
  fc.oneof(
    fc.constant("0"),
    joined([between(1, 2 ** 31 - 2), fraction(scale)], (seconds, f) => `FROM_UNIXTIME(${seconds}${f})`),
  );
const decimal = (precision, scale) =>
  joined([sign, digits(precision - scale), digits(scale)], (s, whole, part) => `${s}0${whole}.${part}`);
const double = fc
  .oneof(
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    joined([fc.oneof(between(-99, 99), fc.maxSafeInteger()), between(-35, 22)], (n, power) => Number(`${n}e${power}`)),
  )
  .map((n) => n.toExponential());
const float = fc.float({ noNaN: true, noDefaultInfinity: true }).map((n) => n.toExponential());
const text = (most) =>
  fc.string({
    unit: fc.constantFrom(..." \0\n\x1f\x7f'\"\\aZ9éß€Жω漢字ｱ한😀\ufffd\ufeff"),
    maxLength: most,
    size: "max",
  });
const bytes = (most, least = 0) =>
  fc.array(fc.oneof(fc.constantFrom(0, 32), between(0, 255)), { minLength: least, maxLength: most, size: "max" });

export const jsonKey = fc.oneof(fc.constantFrom("a", "b", "aa", "é", "a b", "__proto__", "1"), text(3));
export const jsonScalar = fc.oneof(
  fc.constantFrom("NULL", "TRUE", "FALSE", "32767", "32768", "-32769", "65536", "2147483648", "CAST(7 AS UNSIGNED)"),
  fc.bigInt(-(2n ** 63n), 2n ** 64n - 1n).map(String),
  double,
  text(200).map(utf8),
  decimal(30, 12),
  date.map((d) => `CAST('${d}' AS DATE)`),
  time(6).map((t) => `CAST(${t} AS TIME(6))`),
  datetime(6).map((t) => `CAST(${t} AS DATETIME(6))`),
  bytes(130).map(hex),
);
export const { jsonValue, jsonContainer } = fc.letrec((tie) => ({
  jsonValue: fc.oneof({ maxDepth: 3 }, jsonScalar, tie("jsonContainer")),
  jsonContainer: fc.oneof(
    fc.array(tie("jsonValue"), { maxLength: 4 }).map((values) => `JSON_ARRAY(${values})`),
    fc.array(fc.tuple(jsonKey.map(utf8), tie("jsonValue")), { maxLength: 4 }).map((pairs) => `JSON_OBJECT(${pairs})`),
  ),
}));
const json = fc.oneof(
  { weight: 3, arbitrary: jsonValue.map((value) => `JSON_EXTRACT(JSON_ARRAY(${value}), '$[0]')`) },
  // Past 64 KB a container has wider offsets.
  {
    weight: 1,
    arbitrary: jsonValue.map((value) => `JSON_OBJECT('k', JSON_ARRAY(REPEAT('x', 66000), ${value}, -70000))`),
  },
);

const SCALES = [0, 1, 2, 3, 4, 5, 6];
export const TEMPORAL_COLUMNS = SCALES.flatMap((scale) => [
  [`TIME(${scale})`, time(scale)],
  [`DATETIME(${scale})`, datetime(scale)],
  [`TIMESTAMP(${scale})`, timestamp(scale)],
]);

const labels = (count) => Array.from({ length: count }, (_, i) => `'é${i}'`);
const INTEGERS = { TINYINT: 8n, SMALLINT: 16n, MEDIUMINT: 24n, INT: 32n, BIGINT: 64n };
const DECIMALS = [
  [1, 0],
  [1, 1],
  [9, 0],
  [10, 2],
  [18, 9],
  [19, 10],
  [27, 4],
  [30, 30],
  [65, 0],
  [65, 30],
];
const CHARSETS = ["utf8mb4", "utf8", "latin1", "ucs2", "utf16", "utf16le", "utf32", "sjis", "gbk", "koi8r"];

/** Pairs of a type and its values. Types that the log's metadata counts in different ways are mixed on purpose. */
export function everyColumn(version) {
  const address = fc.array(fc.constantFrom(0, 0, 0, 1, 0xffff, 0x1a0), { minLength: 8, maxLength: 8 });
  return [
    ["YEAR", fc.oneof(fc.constant(0), between(1901, 2155))],
    ...[1, 8, 9, 33, 64].map((bits) => [`BIT(${bits})`, fc.bigInt(0n, 2n ** BigInt(bits) - 1n)]),
    ["POINT", joined([double, double], (x, y) => `POINT(${x}, ${y})`)],
    ...Object.entries(INTEGERS).flatMap(([type, bits]) => [
      [type, fc.bigInt(-(2n ** (bits - 1n)), 2n ** (bits - 1n) - 1n)],
      [`${type} UNSIGNED`, fc.bigInt(0n, 2n ** bits - 1n)],
    ]),
    ["FLOAT", float],
    ["DOUBLE", double],
    ...DECIMALS.map(([precision, scale]) => [`DECIMAL(${precision}, ${scale})`, decimal(precision, scale)]),
    ["DATE", date.map((d) => `'${d}'`)],
    ...TEMPORAL_COLUMNS,
    ["JSON", version === "mariadb" ? text(9).map((t) => `JSON_ARRAY(${utf8(t)})`) : json],
    ...(version === "9.6"
      ? [["VECTOR(3)", fc.array(between(-9, 9), { minLength: 1, maxLength: 3 }).map((v) => `TO_VECTOR('[${v}]')`)]]
      : []),
    ...(version === "mariadb"
      ? [
          ["UUID", fc.oneof(fc.uuid(), fc.constant("11223344-5566-1788-99aa-000000000000")).map((id) => `'${id}'`)],
          ["INET4", bytes(4, 4).map((parts) => `'${parts.join(".")}'`)],
          ["INET6", address.map((words) => `'${words.map((word) => word.toString(16)).join(":")}'`)],
          ["TEXT COMPRESSED", text(300).map(utf8)],
          ["VARCHAR(255) COMPRESSED CHARSET latin1", between(0, 255).map((n) => `REPEAT('é', ${n})`)],
          ["BLOB COMPRESSED", bytes(300).map(hex)],
        ]
      : []),
    ...[3, 300].map((count) => [`ENUM(${labels(count)}) CHARSET latin1`, between(0, count)]),
    ...[3, 17, 40, 64].map((count) => [`SET(${labels(count)})`, fc.bigInt(0n, 2n ** BigInt(count) - 1n)]),
    ["SET('', 'a', 'b')", between(0, 7)],
    ...CHARSETS.map((charset) => [`CHAR(6) CHARSET ${charset}`, text(6).map(utf8)]),
    ...["CHAR(255)", "VARCHAR(63)", "VARCHAR(64)", "TINYTEXT", "TEXT", "MEDIUMTEXT", "LONGTEXT"].map((type) => [
      `${type} CHARSET utf8mb4`,
      text(60).map(utf8),
    ]),
    ["BINARY(5)", bytes(5).map(hex)],
    ...["VARBINARY(255)", "VARBINARY(256)", "TINYBLOB", "BLOB", "MEDIUMBLOB", "LONGBLOB"].map((type) => [
      type,
      bytes(255).map(hex),
    ]),
  ];
}
