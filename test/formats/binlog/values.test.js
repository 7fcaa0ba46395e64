import fc from "fast-check";
import { afterAll, beforeAll, expect, it } from "vitest";
import { EventType } from "../../../dist/formats/binlog/event.js";
import { EventReader } from "../../../dist/formats/binlog/framing.js";
import { formatEvent, rowsEvent, tableMapEvent } from "../../../dist/formats/binlog/repack.js";
import { RowsFlag } from "../../../dist/formats/binlog/rows/rows-event.js";
import { guessTable, misfit } from "../../../dist/formats/binlog/rows/shape.js";
import { startMysql } from "../../support/mysqld.js";
import { defaultMysqlVersion, MYSQL_VERSIONS } from "../../support/programs.js";
import { describeWithServers } from "../../support/suites.js";
import { everyColumn, jsonContainer, jsonKey, jsonScalar, TEMPORAL_COLUMNS, utf8 } from "./arbitraries.js";
import { cellsOf, changesOf, describeTable, logOf, SEED, selectCells } from "./reading.js";

/** The server prints a `float` with all the digits of a double. */
const widened = (row) =>
  cellsOf(row).map((cell, i) => (row.layout.table.columns[i].type === "float" && cell ? Math.fround(cell) : cell));

/** So that a failure can be read. */
const short = (cell) => (typeof cell === "string" ? cell.replace(/x{1000,}/, (run) => `${run.length} x`) : cell);

for (const version of MYSQL_VERSIONS) {
  describeWithServers(`rows that ${version} logs`, { mysql: [version] }, () => {
    const isMariadb = version === "mariadb";
    const count = version === defaultMysqlVersion ? 150 : 30;
    let server;

    beforeAll(async () => {
      server = await startMysql({ version, args: ["--binlog-format=ROW", "--max-allowed-packet=64M"] });
      await server.query("CREATE DATABASE d CHARSET utf8mb4; USE d; SET sql_mode = '', time_zone = '+00:00'");
    });
    afterAll(() => server?.stop());

    /** Fills a new table with random rows. */
    async function fill(name, columns, numRuns = count) {
      await server.query(
        `CREATE TABLE ${name} (id INT PRIMARY KEY, ${columns.map(([type], i) => `c${i} ${type} NULL`)})`,
      );
      const row = fc.tuple(...columns.map(([, values]) => fc.option(values, { nil: "NULL", freq: 10 })));
      const rows = fc.sample(row, { seed: SEED, numRuns }).map((values, id) => `(${id}, ${values})`);
      const table = await describeTable(server, name);
      const events = await logOf(server, `INSERT INTO ${name} VALUES ${rows}`);
      return { table, events, changes: changesOf(events, { [name]: table }) };
    }

    const changes = async (sql, tables) => changesOf(await logOf(server, sql), tables);

    async function expectCells(rows, name, table) {
      const expected = await selectCells(server, name, table);
      expect(rows.length).toBe(expected.length);
      for (const [i, { after }] of rows.entries()) expect(widened(after).map(short)).toEqual(expected[i].map(short));
    }

    /** Applies logged changes to another table, as BINLOG statements. */
    async function apply(name, op, rows) {
      const { map } = rows[0];
      const events = [
        tableMapEvent(map, { database: "d", name, id: 7 }),
        rowsEvent(op, rows, { tableId: 7, flags: RowsFlag.statementEnd }),
      ];
      await server.query(`BINLOG '${formatEvent(map.format).toString("base64")}'`);
      if (!isMariadb) await server.query("SET gtid_next = AUTOMATIC");
      for (const sql of ["BEGIN", `BINLOG '${Buffer.concat(events).toString("base64")}'`, "COMMIT"])
        await server.query(sql);
    }

    it("gives every cell as SELECT does, and repacks it unchanged", async () => {
      const { table, changes: inserts } = await fill("every", everyColumn(version));
      await expectCells(inserts, "every", table);

      await server.query("CREATE TABLE `côpy` LIKE every");
      await apply("côpy", "insert", inserts);
      const updates = await changes("UPDATE every SET id = id + 1000, c1 = NULL WHERE id % 2", { every: table });
      await apply("côpy", "update", updates);
      const deletes = await changes("DELETE FROM every WHERE id % 3 = 0", { every: table });
      await apply("côpy", "delete", deletes);
      expect(await selectCells(server, "`côpy`", table)).toEqual(await selectCells(server, "every", table));
      const again = [tableMapEvent(inserts[0].map, { database: "d", name: "every", id: 7 })];
      again.push(rowsEvent("update", updates, { tableId: 7, flags: 0 }));
      const reader = new EventReader();
      const reread = [formatEvent(inserts[0].map.format), ...again].map((bytes) => reader.read(bytes));
      const images = (list) => list.map(({ before, after }) => [cellsOf(before), cellsOf(after)]);
      expect(images(changesOf(reread, { every: table }))).toEqual(images(updates));
      for (const { before } of updates) expect(cellsOf(before)).toEqual(cellsOf(inserts[before.cell(0)].after));
    });

    it.skipIf(version === "5.7")("learns a table's shape from FULL metadata", async () => {
      await server.query("SET GLOBAL binlog_row_metadata = FULL");
      const columns = everyColumn(version).filter(([type]) => !/UUID|INET/.test(type));
      const { table, changes } = await fill("described", columns);
      await server.query(`SET GLOBAL binlog_row_metadata = DEFAULT`);
      expect(guessTable(changes[0].map)).toEqual(table);
    });

    it.runIf(isMariadb)("reads the temporal formats of old servers", async () => {
      await server.query("SET GLOBAL mysql56_temporal_format = OFF");
      const { table, changes } = await fill("old", TEMPORAL_COLUMNS);
      await server.query("SET GLOBAL mysql56_temporal_format = ON");
      expect(changes[0].map.columns.slice(1, 4).map(({ type }) => type)).toEqual([11, 12, 7]);
      await expectCells(changes, "old", table);
    });

    it.runIf(isMariadb)("asks for the definition where old times have fractions", async () => {
      await server.query(`SET GLOBAL mysql56_temporal_format = OFF; CREATE TABLE same (a DATETIME(6));
        CREATE TABLE longer (a TIME(3)); SET GLOBAL mysql56_temporal_format = ON`);
      for (const name of ["same", "longer"]) {
        const events = await logOf(server, `INSERT INTO ${name} VALUES ('2024-03-01 09:00:00.5')`);
        expect(() => changesOf(events)[0].after.cell(0)).toThrow("does not say if they have fractions");
      }
    });

    it("keeps big integers, latin1, a bad ENUM, instants and short floats", async () => {
      await server.query(`CREATE TABLE cases (a BIGINT, b BIGINT UNSIGNED, c VARCHAR(3) CHARSET latin1,
        d ENUM('s','m','l'), e TIMESTAMP NULL, f DATETIME, g FLOAT, h DOUBLE)`);
      const [{ after }] = await changes(
        `SET time_zone = '+09:00';
         INSERT INTO cases VALUES (9007199254740993, 18446744073709551615, X'80209C', 'huge',
           '2024-03-01 09:00:00', '2024-03-01 09:00:00', 1.2345678, 0.1e0 + 0.2e0);
         SET time_zone = '+00:00'`,
        { cases: await describeTable(server, "cases") },
      );
      expect(cellsOf(after)).toEqual([
        ...[9007199254740993n, 18446744073709551615n, "€ œ", ""],
        ...["2024-03-01 00:00:00", "2024-03-01 09:00:00", 1.2345678, 0.30000000000000004],
      ]);
      expect(after.textBytes(2).toString("hex")).toBe("80209c");
    });

    it("tells an absent column from NULL in NOBLOB and MINIMAL images", async () => {
      await server.query(`CREATE TABLE posts (id INT PRIMARY KEY DEFAULT 9, body TEXT, likes INT);
        INSERT INTO posts VALUES (1, 'long', 1)`);
      const [noblob, minimal, ...defaults] = await changes(
        `SET binlog_row_image = NOBLOB; UPDATE posts SET likes = 2;
         SET binlog_row_image = MINIMAL; UPDATE posts SET likes = NULL; INSERT INTO posts VALUES ();
         SET binlog_row_image = FULL`,
      );
      expect([cellsOf(noblob.after), noblob.after.isWhole]).toEqual([[1, undefined, 2], false]);
      expect(cellsOf(minimal.before)).toEqual([1, undefined, undefined]);
      expect(cellsOf(minimal.after)).toEqual([undefined, undefined, null]);
      expect(defaults.map(({ op }) => op)).toEqual(["insert"]);
    });

    it("counts MINIMAL inserts of nothing but defaults", async () => {
      await server.query("CREATE TABLE bare (a INT DEFAULT 4)");
      // Such a row takes no bytes, and MySQL refuses to log a second in one statement.
      const inserts = isMariadb ? "INSERT INTO bare VALUES (), (), ();" : "INSERT INTO bare VALUES ();".repeat(3);
      const logged = await changes(`SET binlog_row_image = MINIMAL; ${inserts} SET binlog_row_image = FULL`);
      expect(logged.length).toBe(3);
    });

    it("gives generated and invisible columns, in partitions", async () => {
      await server.query(`CREATE TABLE made (id INT PRIMARY KEY, v VARCHAR(20) AS (CONCAT('é', id)) VIRTUAL,
        unseen INT DEFAULT 7 ${version === "5.7" ? "" : "INVISIBLE"}, s BIGINT AS (id * 2) STORED, last INT)
        PARTITION BY HASH (id) PARTITIONS 3`);
      const logged = await changes(
        "INSERT INTO made (id, last) VALUES (1, 9); UPDATE made SET id = 2; DELETE FROM made",
        { made: await describeTable(server, "made") },
      );
      const [one, two] = [1, 2].map((id) => [id, `é${id}`, 7, BigInt(2 * id), 9]);
      expect(logged.map(({ before, after }) => [before && cellsOf(before), after && cellsOf(after)])).toEqual([
        [undefined, one],
        [one, two],
        [two, undefined],
      ]);
    });

    it("gives every kind of geometry with its SRID", async () => {
      const shapes = [
        ...["POINT(1 2)", "LINESTRING(0 0,1 1)", "POLYGON((0 0,1 0,1 1,0 0))", "MULTIPOINT(0 0,1 1)"],
        ...["MULTILINESTRING((0 0,1 1))", "MULTIPOLYGON(((0 0,1 0,1 1,0 0)))", "GEOMETRYCOLLECTION(POINT(1 1))"],
      ];
      const { table, changes } = await fill("shapes", [
        ...shapes.map((text) => [text.split("(")[0], fc.constant(`ST_GeomFromText('${text}', 4326)`)]),
        ["GEOMETRY", fc.constantFrom(...shapes.map((text) => `ST_GeomFromText('${text}')`))],
      ]);
      await expectCells(changes, "shapes", table);
    });

    it("reads a table of 1,000 columns", async () => {
      const kinds = [
        ["TINYINT", fc.nat(99)],
        ["VARCHAR(1)", fc.constantFrom("''", "'é'")],
      ];
      const { table, changes } = await fill(
        "wide",
        Array.from({ length: 999 }, (_, i) => kinds[i % 2]),
        5,
      );
      await expectCells(changes, "wide", table);
    });

    it.skipIf(version === "5.7")("gives the same cells from compressed events", async () => {
      const setting = isMariadb ? "GLOBAL log_bin_compress" : "binlog_transaction_compression";
      await server.query(`SET ${setting} = ON`);
      const { table, events, changes: inserts } = await fill("packed", everyColumn(version));
      await expectCells(inserts, "packed", table);
      const updates = await changes("UPDATE packed SET id = id + 1000", { packed: table });
      await server.query(`SET ${setting} = OFF; CREATE TABLE unpacked LIKE packed`);
      const compressed = isMariadb ? EventType.compressedWriteRowsV1 : EventType.transactionPayload;
      expect(events.map(({ type }) => type)).toContain(compressed);
      await apply("unpacked", "insert", updates);
      await expectCells(updates, "unpacked", table);
    });

    it.skipIf(isMariadb)("prints JSON's numbers and SQL's own types as the server does", async () => {
      const edges = [
        "1e0",
        "-0e0",
        "1e2",
        "1e14",
        "1e15",
        "123456789012345678e0",
        "1e-5",
        "1e-15",
        "1.5e-16",
        "b'101'",
      ];
      const sqlTypes = [
        "POINT(1, 2)",
        "TIMESTAMP('2024-03-01 09:00:00')",
        "X''",
        `REPEAT(X'ff', 57)`,
        `REPEAT(X'ff', 114)`,
      ];
      const { table, changes } = await fill("scalars", [
        ["JSON", fc.constant(`JSON_ARRAY(${edges}, ${sqlTypes})`)],
        ["JSON", fc.array(jsonScalar, { minLength: 20 }).map((values) => `JSON_ARRAY(${values})`)],
      ]);
      await expectCells(changes, "scalars", table);
    });

    it.skipIf(isMariadb)("reads JSON as deep as the server allows", async () => {
      const deep = `${"[".repeat(99)}1${"]".repeat(99)}`;
      const [{ after }] = await changes(`CREATE TABLE deep (doc JSON); INSERT INTO deep VALUES ('${deep}')`);
      expect(after.cell(0)).toBe(deep);
    });

    it.runIf(version === "5.7" || version === "8.0")("reads row events of the first version", async () => {
      await server.query("SET GLOBAL log_bin_use_v1_row_events = ON");
      const { table, events, changes } = await fill("first", everyColumn(version));
      await server.query("SET GLOBAL log_bin_use_v1_row_events = OFF");
      expect(events.map(({ type }) => type)).toContain(EventType.writeRowsV1);
      await expectCells(changes, "first", table);
    });

    it("stops at text that has no meaning in Unicode, and still gives its bytes", async () => {
      await server.query("CREATE TABLE odd (a VARCHAR(2) CHARSET cp1250, b VARCHAR(2) CHARSET ucs2)");
      const [{ after }] = await changes("INSERT INTO odd VALUES (X'4181', X'D800')", {
        odd: await describeTable(server, "odd"),
      });
      expect(() => after.cell(0)).toThrow("Column a holds cp1250 bytes that have no meaning in Unicode: X'4181'.");
      expect(() => after.cell(1)).toThrow("X'd800'");
      expect(after.textBytes(0).toString("hex")).toBe("4181");
    });

    it.skipIf(version === "5.7")("leaves out the hidden columns of indexes", async () => {
      const indexes = isMariadb
        ? "UNIQUE (url)"
        : "KEY ((id + 1)), KEY ((CAST(tags AS CHAR(9) ARRAY))), KEY ((CAST(tags->'$.n' AS DECIMAL(5,2) ARRAY)))";
      await server.query(`CREATE TABLE links (id INT PRIMARY KEY, url TEXT, tags JSON, ${indexes});
        ALTER TABLE links ADD later INT`);
      const bare = await describeTable(server, "links");
      const index = { name: "i", columns: [], unique: isMariadb, kind: isMariadb ? "plain" : "expression" };
      const [first, second] = await changes(`INSERT INTO links VALUES (1, 'u', '["x"]', 4), (2, 'v', '["y"]', 5)`, {
        links: { ...bare, indexes: [index], mostHashes: 1 },
      });
      expect([cellsOf(first.after), cellsOf(second.after)]).toEqual([
        [1, "u", '["x"]', 4],
        [2, "v", '["y"]', 5],
      ]);
      expect(first.after.isWhole).toBe(true);
      expect(misfit(first.map, bare)).toBe(isMariadb ? "the log has 5 columns where the table has 4" : undefined);

      // An index does not excuse a column that was added unseen.
      await server.query("ALTER TABLE links ADD unseen BIGINT");
      const [{ map }] = await changes("INSERT INTO links (id) VALUES (3)");
      expect(misfit(map, { ...bare, indexes: [index], mostHashes: 1 })).toMatch("columns where the table has 4");
    });

    it("says why a table does not fit", async () => {
      await server.query("CREATE TABLE fit (a INT, b DECIMAL(5,2), c VARCHAR(4) CHARSET utf8mb4)");
      const table = await describeTable(server, "fit");
      const [{ map }] = await changes("INSERT INTO fit VALUES (1, 2, 'x')");
      const altered = (i, change) => ({ ...table, columns: table.columns.with(i, { ...table.columns[i], ...change }) });
      expect(misfit(map, table)).toBeUndefined();
      expect(misfit(map, altered(0, { type: "bigint" }))).toBe(
        "column 1 (a) is int in the log, but bigint in the table",
      );
      expect(misfit(map, altered(1, { scale: 3 }))).toMatch("has 2 digits after the point in the log, but 3");
      expect(misfit(map, altered(2, { length: 5 }))).toMatch("holds 16 bytes in the log, but 20");
      expect(guessTable(map)).toMatchObject({ isGuessed: true, columns: [{ name: "@1" }, {}, {}] });
    });

    it("flags row events whose cascades are logged", async () => {
      await server.query(`CREATE TABLE parent (id INT PRIMARY KEY); INSERT INTO parent VALUES (1);
        CREATE TABLE child (id INT, FOREIGN KEY (id) REFERENCES parent (id) ON DELETE CASCADE); INSERT INTO child VALUES (1)`);
      const logged = await changes("DELETE FROM parent");
      expect(logged.map(({ map, before }) => [map.name, (before.flags & RowsFlag.cascadesLogged) > 0]).sort()).toEqual(
        version === "9.6"
          ? [
              ["child", true],
              ["parent", true],
            ]
          : [["parent", false]],
      );
    });

    it.skipIf(isMariadb || version === "5.7")("applies and repacks partial JSON as the server does", async () => {
      await server.query("CREATE TABLE docs (id INT PRIMARY KEY, other JSON, doc JSON)");
      const table = await describeTable(server, "docs");
      const leg = fc.oneof(
        fc.constantFrom(".a", ".b", "[0]", "[1]", "[7]", "[last]", "[last-1]", "[last-7]"),
        jsonKey.map((key) => `.${JSON.stringify(key)}`),
      );
      const path = fc.tuple(fc.constantFrom("$", "$.a", "$.b"), fc.array(leg, { minLength: 1, maxLength: 2 }));
      const edit = fc.tuple(fc.constantFrom("SET", "SET", "REPLACE", "REMOVE"), path, fc.oneof(fc.nat(9), jsonScalar));
      const nested = (inner, [verb, [root, legs], value]) =>
        `JSON_${verb}(${inner}, ${utf8(root + legs.join(""))}${verb === "REMOVE" ? "" : `, ${value}`})`;
      const cases = fc.sample(fc.tuple(jsonContainer, jsonContainer, fc.array(edit, { minLength: 1, maxLength: 4 })), {
        seed: SEED,
        numRuns: 4 * count,
      });
      const rows = cases.map(
        ([a, b], id) => `(${id}, '1', JSON_OBJECT('a', ${a}, 'b', ${b}, 'pad', REPEAT('x', 900)))`,
      );
      await server.query(
        `INSERT INTO docs VALUES ${rows}; CREATE TABLE twin LIKE docs; INSERT twin SELECT * FROM docs`,
      );
      const edits = cases.map(
        ([, , list], id) => `UPDATE docs SET doc = ${list.reduce(nested, "doc")} WHERE id = ${id}`,
      );
      const updates = await changes(`SET binlog_row_value_options = PARTIAL_JSON; BEGIN; ${edits.join(";")}; COMMIT`, {
        docs: table,
      });
      const expected = await selectCells(server, "docs", table);
      const partial = updates.filter(({ after }) => after.jsonPatch(2));
      expect(partial.length).toBeGreaterThan(count / 3);
      for (const { before, after } of partial) {
        const patch = after.jsonPatch(2);
        expect([after.isWhole, after.cell(2)]).toEqual([false, undefined]);
        // A JSON column that did not change is logged as a change of no steps.
        expect(after.jsonPatch(1).apply(before.cell(1))).toBe("1");
        expect(patch.apply(before.cell(2)), JSON.stringify(patch.steps)).toBe(expected[after.cell(0)][2]);
      }
      await apply("twin", "update", updates);
      expect(await selectCells(server, "twin", table)).toEqual(expected);
    });
  });
}
