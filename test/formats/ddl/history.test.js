// The schema history at size, and on input that no server would log.
import { describe, expect, it } from "vitest";
import { Schema, touchedNames } from "../../../dist/formats/ddl/schema.js";
import { readSchemaScript } from "../../../dist/formats/ddl/script.js";
import { Random } from "../../support/workload/random.js";
import { RandomDdl } from "./random-ddl.js";
import { SCRIPTS } from "./scripts.js";

const CONTEXT = { database: "d", serverVersion: "8.4.2" };
const apply = (schema, sql, context = {}) => schema.apply(Buffer.from(sql), { ...CONTEXT, ...context });
const everything = () => true;

describe("a history of many tables", () => {
  /** Pairs of a parent, and a child with a trigger. */
  function filled(tables) {
    const schema = new Schema();
    for (let pair = 0; pair < tables / 2; pair++) {
      const [parent, child] = ["p", "c"].map((letter) => letter + String(pair).padStart(4, "0"));
      apply(schema, `CREATE TABLE ${parent} (id INT PRIMARY KEY)`);
      apply(schema, `CREATE TABLE ${child} (p INT, FOREIGN KEY (p) REFERENCES ${parent} (id) ON DELETE CASCADE)`);
      apply(schema, `CREATE TRIGGER t${child} AFTER DELETE ON ${child} FOR EACH ROW DO 1`);
    }
    return schema.entries();
  }

  it("grows in step with them, and a statement changes only the entries that it concerns", () => {
    const sizeOf = (entries) => [...entries].flat().join("").length;
    const entries = filled(10_000);
    expect(sizeOf(entries)).toBe(100 * sizeOf(filled(100)));
    const schema = new Schema(entries);
    expect(schema.tables()).toHaveLength(10_000);
    apply(schema, "ALTER TABLE p0007 CHANGE id ident INT");
    expect([...schema.takeChanges().keys()].sort()).toEqual(["table:d.c0007", "table:d.p0007"]);

    const asked = [];
    const dependents = schema.dependents("d.p0007", (ns) => asked.push(ns) > 0);
    expect(dependents).toMatchObject([{ ns: "d.c0007", columns: [0], parentColumns: [0], onDelete: "cascade" }]);
    expect(asked.sort()).toEqual(["d.c0007", "d.p0007"]);
    apply(schema, "DROP DATABASE d");
    expect(schema.entries().size).toBe(0);
  });

  it("follows cascades through tables that are not selected, and in circles", () => {
    const schema = new Schema();
    for (const [name, parent] of ["ac", "ba", "cb", "xa"]) {
      apply(schema, `CREATE TABLE ${name} (id INT KEY, FOREIGN KEY (id) REFERENCES ${parent} (id) ON DELETE CASCADE)`);
    }
    const fromA = schema.dependents("d.a", (ns) => ns === "d.c");
    expect(fromA.map(({ ns }) => ns)).toEqual(["d.b"]);
    expect(fromA[0].dependents[0].dependents[0].dependents).toBe(fromA);
    expect(schema.dependents("d.a", () => false)).toEqual([]);
  });

  it("does not overlook a cascade to a table without a shape", () => {
    const schema = new Schema();
    apply(schema, "CREATE TABLE p (id INT KEY)");
    apply(schema, "CREATE TABLE c (FOREIGN KEY (id) REFERENCES p (id) ON DELETE CASCADE) SELECT id FROM p");
    expect(() => schema.dependents("d.p", everything)).toThrow(/cascade to d\.c unlogged/);
  });
});

describe("DDL that is not understood", () => {
  it.each([
    ["ALTER TABLE t ADD b HOLOGRAM", /expected a column type at byte 20, and found "HOLOGRAM"/],
    ["ALTER TABLE t DROP nothing", /not known to have a column nothing/],
    ["ALTER TABLE t ADD a INT", /a column of that name already/],
    ["ALTER TABLE t ADD b TEXT COMMENT 'open", /quote at byte 33 is never closed/],
    ["ALTER TABLE t ADD b TEXT CHARSET klingon", /"klingon" is not known/],
    ["ALTER TABLE t ADD SYSTEM VERSIONING", /system-versioned/],
  ])("leaves no shape behind: %s", (sql, reason) => {
    const schema = new Schema();
    apply(schema, "CREATE TABLE t (a INT)");
    expect(apply(schema, sql).effects).toEqual([
      { action: "unknown", ns: "d.t", reason: expect.stringMatching(reason) },
    ]);
    expect(schema.table("d.t")).toBeUndefined();
  });

  it("names the table that it may have been renamed to", () => {
    const { effects } = apply(new Schema(), "ALTER TABLE shadow SHIMMER, RENAME TO o.t");
    expect(effects.map(({ ns }) => ns)).toEqual(["d.shadow", "o.t"]);
  });

  it("takes parentheses 10,000 deep, and no deeper", () => {
    const nested = (depth) => `${"(".repeat(depth)}1${")".repeat(depth)}`;
    for (const head of ["CREATE TABLE t (a INT) PARTITION BY HASH", "CREATE VIEW v AS SELECT", "UPDATE t SET a ="]) {
      const reasonAt = (depth) => apply(new Schema(), `${head} ${nested(depth)}`).effects?.[0].reason;
      expect(reasonAt(10_000)).toBeUndefined();
      expect(reasonAt(10_001)).toBe("parentheses nest more than 10000 deep");
    }
  });

  it("names the tables of a write that it cannot read to the end", () => {
    const { effects } = apply(new Schema(), `UPDATE o.x, t SET a = ${"(".repeat(10_001)}`);
    expect(effects.map(({ ns }) => ns)).toEqual(["o.x", "d.t"]);
  });
});

describe("fuzzing", () => {
  const PIECES = [
    "(",
    ")",
    ",",
    "'",
    "`",
    '"',
    "\\",
    "/*!",
    "*/",
    ".",
    ";",
    "@",
    "-",
    "0x",
    "1e999",
    "99999999999",
    "\xff",
  ];
  const SAMPLES = [
    ...SCRIPTS.flatMap(({ steps }) => steps.flatMap((step) => step.split("; "))),
    "ALTER TABLE t ADD c BINARY(4) DEFAULT 'a', ADD e DECIMAL(9,2) DEFAULT 1.5, ADD f TIME(3) NOT NULL",
    "WITH RECURSIVE r (i) AS (SELECT 1) DELETE a.* FROM d.a JOIN (r, b) USING (id) WHERE d.f(a.x)",
    "CREATE DEFINER=`a`@`b` TRIGGER g BEFORE INSERT ON t FOR EACH ROW FOLLOWS h BEGIN CALL p(); REPLACE t VALUES (1); END",
    "ALTER EVENT e ON SCHEDULE EVERY 1 DAY RENAME TO f DISABLE ON SLAVE DO TRUNCATE t",
    "XA COMMIT X'6b',X'',1 ONE PHASE",
  ];

  function damaged(random, sql) {
    const words = sql.split(/\b/);
    for (let count = random.below(4); count > 0; count--) {
      const piece = random.pick([...PIECES, ...random.pick(SAMPLES).split(/\b/)]);
      words.splice(random.below(words.length), random.below(3), ...(random.chance(0.8) ? [piece] : []));
    }
    const bytes = Buffer.from(words.join(""), "latin1");
    return random.chance(0.1) ? bytes.subarray(0, random.below(bytes.length)) : bytes;
  }

  it("never throws, and leaves a history that can be stored", () => {
    const random = new Random(Number(process.env.TAILRACE_TEST_SEED ?? 1));
    const shapes = new Map();
    const ddl = new RandomDdl(random, shapes, true);
    const actions = new Set();
    let schema;
    for (let round = 0; round < 8000; round++) {
      if (round % 20 === 0) {
        schema = new Schema();
        apply(schema, "CREATE TABLE t (a INT KEY, b TEXT)");
      }
      for (const ns of ["d.t", "d.u", "d.v"]) shapes.set(ns, schema.table(ns));
      const bytes = damaged(random, random.chance(0.5) ? random.pick(SAMPLES) : ddl.statement());
      const client = random.pick([8, 13, 28, 63, 255, 9999]);
      const context = {
        ...{ database: random.chance(0.95) ? "d" : undefined, sqlMode: random.pick([0n, 4n, 1n << 20n, 1n << 21n]) },
        serverVersion: random.pick(["5.7.44", "9.6.0", "10.11.6-MariaDB", ""]),
        collations: { client, connection: client, server: 8 },
      };
      try {
        touchedNames(bytes, context);
        for (const { action } of schema.apply(bytes, context).effects ?? []) actions.add(action);
      } catch (cause) {
        throw new Error(`${cause} for ${bytes.toString("latin1")}`, { cause });
      }
      for (const entry of schema.takeChanges().values()) if (entry?.length > 20_000) expect.fail(String(bytes));
    }
    expect([...actions]).toEqual(expect.arrayContaining(["create", "alter", "rename", "drop", "unknown"]));
  });

  it.each([
    "BINARY(99999999999) NOT NULL",
    "DECIMAL(9,99999999999) DEFAULT 1",
    "TIME(1e999) NOT NULL",
    "CHAR(70000) BYTE NOT NULL",
  ])("allocates nothing for a size that no server allows: %s", (type) => {
    const { effects } = apply(new Schema(), `CREATE TABLE t (a ${type})`);
    expect(effects).toMatchObject([{ action: "unknown", reason: expect.stringMatching(/size/) }]);
  });

  const many = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join(",");
  it.each([
    ["columns", `CREATE TABLE t (${many(100_000, (n) => `c${n} INT`)})`, /at most/],
    ["clauses", `ALTER TABLE t ${many(100_000, (n) => `DROP c${n}`)}`, /at most/],
    ["keys", `CREATE TABLE t (a INT, ${many(5000, () => "KEY (a)")})`, /too many keys/],
    ["labels", `CREATE TABLE t (a ENUM(${many(65_535, (n) => `'${n}'`)}))`],
    ["rows", `INSERT INTO t VALUES ${many(200_000, (n) => `(${n}, 'x')`)}`],
    ["tables", `UPDATE ${many(100_000, (n) => `t${n}`)} SET ${many(100_000, (n) => `t${n}.a = 1`)}`],
    ["renames", `RENAME TABLE ${many(50_000, (n) => `t${n} TO t${n + 1}`)}`],
    ["comments", `DROP TABLE ${"/*!*/ /**/".repeat(200_000)} t`],
  ])("gets through very many %s", (_, sql, reason) => {
    const found = apply(new Schema(), sql).effects?.[0].reason;
    expect(found).toEqual(reason && expect.stringMatching(reason));
  });
});

describe("a script of definitions", () => {
  const SCRIPT = `-- Host: localhost    Database: shop
/*!40101 SET NAMES utf8mb4 */;
CREATE TABLE t (a ENUM('é;') COMMENT 'DELIMITER', b INT) CHARSET=utf8mb4; -- why; not
DELIMITER $$
CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW BEGIN SET @a = 1; DELETE FROM u; END$$
DELIMITER ;
USE other;
CREATE TABLE u (c INT)
`;
  const read = (bytes) => readSchemaScript(Buffer.from(bytes), { name: "schema.sql" });

  it("is cut as the client cuts it", () => {
    const schema = read(SCRIPT);
    expect(schema.tables()).toEqual(["shop.t", "other.u"]);
    expect(schema.table("shop.t").columns[0].members).toEqual(["é;"]);
    expect(apply(schema, "INSERT INTO shop.t VALUES ()").writes).toEqual(["shop.t", "shop.u"]);
  });

  it("gives the same as Windows saves it, or says why not", () => {
    const saved = `\ufeff${SCRIPT.replaceAll("\n", "\r\n")}`;
    expect(read(saved).entries()).toEqual(read(SCRIPT).entries());
    expect(() => read(Buffer.from(saved, "utf16le"))).toThrow(/schema\.sql is UTF-16/);
  });

  it.each([
    ["", /schema\.sql defines no table/],
    ["\nCREATE TABLE t (a INT);", /line 2 of schema\.sql .* no database is in use/],
    ["USE d;\n\nhello;", /line 3 of schema\.sql .* found "hello"/],
  ])("is refused if it is %j", (text, message) => expect(() => read(text)).toThrow(message));
});
