import fc from "fast-check";
import { afterAll, beforeAll, expect, it } from "vitest";
import {
  collationById,
  collationByName,
  defaultCollation,
  maxBytesPerCharacter,
  textDecoder,
} from "../../../dist/formats/binlog/charsets.js";
import { startMysql } from "../../support/mysqld.js";
import { describeWithServers } from "../../support/suites.js";
import { changesOf, describeTable, FAMILIES, logOf, SEED } from "./reading.js";

const range = (first, last) => Array.from({ length: last - first + 1 }, (_, i) => first + i);
const fromHex = (hex) => Buffer.from(hex, "hex");
const modern = (name) => name.replace(/^utf8(?=_|$)/, "utf8mb3");
/** The whole first plane, and a thin slice of the others. */
const CHARACTERS = [...range(0, 0xd7ff), ...range(0xe000, 0xffff), ...range(0, 1023).map((i) => 0x10000 + 1025 * i)]
  .map((point) => String.fromCodePoint(point))
  .join("");

for (const version of FAMILIES) {
  describeWithServers(`the character sets of ${version}`, { mysql: [version] }, () => {
    let server;
    let charsets;

    beforeAll(async () => {
      server = await startMysql({ version, args: ["--binlog-format=ROW", "--max-allowed-packet=64M"] });
      await server.query(`CREATE DATABASE d; USE d; SET sql_mode = '';
        CREATE TABLE bytes (n INT, b BINARY(1)); INSERT INTO bytes VALUES ${range(0, 255).map((n) => `(${n}, CHAR(${n}))`)}`);
      charsets = (await server.query("SHOW CHARACTER SET")).filter(({ Charset }) => Charset !== "binary");
      expect(charsets.length).toBeGreaterThan(38);
    });
    afterAll(() => server?.stop());

    /** Each value in a column of each character set: the logged row, and the server's bytes and text for each cell. */
    async function store(name, values) {
      const columns = charsets.map(({ Charset }) => `\`${Charset}\``);
      await server.query(`CREATE TABLE ${name} (id INT PRIMARY KEY,
        ${columns.map((column) => `${column} MEDIUMTEXT CHARSET ${column}`)}) ENGINE = MyISAM`);
      const rows = values.map(
        (value, id) => `SET @v = ${value}; INSERT ${name} VALUES (${id}, ${columns.map(() => "@v")})`,
      );
      const tables = { [name]: await describeTable(server, name) };
      const logged = changesOf(await logOf(server, rows.join(";")), tables);
      const answers = await server.query({
        sql: `SELECT ${columns.map((c) => `HEX(${c}), HEX(CONVERT(${c} USING utf8mb4)), CHAR_LENGTH(${c})`)} FROM ${name} ORDER BY id`,
        rowsAsArray: true,
      });
      expect(logged.length).toBe(values.length);
      return logged.flatMap(({ after }, id) =>
        charsets.map(({ Charset }, i) => {
          const [bytes, text, length] = answers[id].slice(3 * i);
          const cell = { charset: Charset, row: after, column: i + 1, length: Number(length) };
          return { ...cell, bytes: fromHex(bytes), text: fromHex(text).toString() };
        }),
      );
    }

    it("knows every collation, and each set's width and default", async () => {
      const [{ v }] = await server.query("SELECT VERSION() v");
      for (const { Charset, Maxlen, "Default collation": collation } of charsets) {
        expect([maxBytesPerCharacter(Charset), defaultCollation(Charset, v)]).toEqual([
          Number(Maxlen),
          modern(collation),
        ]);
      }
      const collations = await server.query(
        server.isMariadb
          ? "SELECT id i, full_collation_name n, character_set_name c FROM information_schema.collation_character_set_applicability"
          : "SELECT id i, collation_name n, character_set_name c FROM information_schema.collations",
      );
      for (const { i, n, c } of collations) {
        const expected = { id: Number(i), name: modern(n), charset: modern(c) };
        expect(collationById(Number(i), server.isMariadb)).toEqual(expected);
        expect(collationByName(n, server.isMariadb)).toEqual(expected);
      }
    });

    it("gives every character that a column can be given", async () => {
      const cells = await store("every", [
        `_utf8mb4 X'${Buffer.from(CHARACTERS.replace("\ufffd", "")).toString("hex")}'`,
      ]);
      for (const { charset, row, column, bytes, text } of cells) {
        expect(row.textBytes(column).equals(bytes), charset).toBe(true);
        expect(row.cell(column) === text, charset).toBe(true);
      }
    });

    it("gives random bytes as CONVERT does, and stops only where that loses a character", async () => {
      const byte = fc.oneof(fc.nat(255), fc.integer({ min: 0xa1, max: 0xdf }), fc.constantFrom(0, 0x30, 0x5c, 0x8f));
      const bytes = fc.array(byte, { maxLength: 8 }).map((list) => list.filter((each) => each !== 0x3f));
      const values = fc
        .sample(bytes, { seed: SEED, numRuns: 150 })
        .map((list) => `X'${Buffer.from(list).toString("hex")}'`);
      let refused = 0;
      for (const { charset, row, column, bytes, text, length } of await store("random", values)) {
        const label = `${charset} ${bytes.toString("hex")}`;
        const marks = (list) => list.filter((each) => each === 0x3f).length;
        const isLost = [...text].length < length || text.includes("\ufffd") || marks(Buffer.from(text)) > marks(bytes);
        if (isLost) expect(() => row.cell(column), label).toThrow("no meaning in Unicode");
        else expect(row.cell(column), label).toBe(text);
        refused += isLost;
      }
      expect(refused).toBeGreaterThan(0);
    });

    it("agrees on every sequence that may be one character", async () => {
      const pairs = "SELECT CONCAT(x.b, y.b) s FROM bytes x, bytes y WHERE x.n > 127 AND y.n > 63";
      for (const { Charset, Maxlen } of charsets.filter(({ Charset }) => !/^(utf|ucs)/.test(Charset))) {
        const sequences = ["SELECT b s FROM bytes WHERE n <> 63"];
        if (Maxlen > 1) sequences.push(pairs);
        if (Number(Maxlen) === 3) sequences.push(`SELECT CONCAT(X'8f', s) FROM (${pairs}) pairs`);
        const converted = `CONVERT(s USING ${Charset})`;
        // Only what is well formed can be in a column.
        const rows = await server.query(`SELECT s, HEX(CONVERT(${converted} USING utf8mb4)) text
          FROM (${sequences.join(" UNION ALL ")}) every WHERE HEX(${converted}) = HEX(s)`);
        const decode = textDecoder(Charset);
        const wrong = rows.filter(({ s, text }) => {
          const expected = fromHex(text).toString();
          return decode(s, 0, s.length) !== (/^$|[?\ufffd]/.test(expected) ? undefined : expected);
        });
        expect(rows.length, Charset).toBeGreaterThan(Maxlen > 1 ? 7000 : 120);
        expect(
          wrong.slice(0, 5).map(({ s, text }) => `${s.toString("hex")} is ${text}`),
          Charset,
        ).toEqual([]);
      }
    });
  });
}
