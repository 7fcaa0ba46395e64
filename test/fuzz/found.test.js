// What fuzzing has found, each with the right outcome.

import { BSON } from "bson";
import { expect, it } from "vitest";
import { TailraceError } from "../../dist/change/errors.js";
import { Grants } from "../../dist/drivers/mysql/grants.js";
import { decodeDocument } from "../../dist/formats/bson/decode.js";
import { readStoredJson } from "../../dist/formats/bson/stored-json.js";
import { SqlWords } from "../../dist/formats/ddl/unrepeatable.js";
import { cellReader } from "../../dist/formats/debezium/read/cells.js";
import { canonicalJson } from "../../dist/formats/json/canonical.js";
import { readTree } from "../../dist/formats/json/tree.js";
import { expand, withoutSecrets } from "../../dist/library/address.js";
import { CellLeaf } from "../../dist/shaping/cell-leaf.js";
import { leavesOf } from "../../dist/targets/search/solr/flatten.js";
import { fragileNumbers } from "../../dist/targets/sql/mysql/json-literal.js";
import { PARSERS, REFUSALS } from "./found.js";
import { fuzz } from "./fuzzer.js";

it("refuses each input that once crashed or stalled a parser, within the caps", async () => {
  const table = new URL("found.js", import.meta.url).href;
  const results = await fuzz({ names: PARSERS.map(({ name }) => name), series: {}, table });
  const wrong = [...results].filter(([, { accepted }]) => accepted !== 1);
  expect(wrong).toEqual([]);
  expect(results.size).toBe(REFUSALS.length);
});

it("takes text that is too deep or wrongly escaped for no JSON", () => {
  const deep = `{"a": ${"[".repeat(3000)}${"]".repeat(3000)}}`;
  for (const text of [deep, '["\\x"]']) expect(canonicalJson(text, true)).toBe(text);
  for (const text of [deep, '{"a\\u0000p": 1}']) expect(readStoredJson(text)).toBeUndefined();
});

it("reads JSON whose strings have millions of escapes", () => {
  const text = JSON.stringify(`${"\n".repeat(1e7)}\0`);
  const json = `{"a": ${text}, "b": [true, {}, {"c": 1.50}]}`;
  expect(readTree(json).get("a") === text).toBe(true);
  expect(Array.from(leavesOf(json), ({ numberedPath }) => numberedPath)).toEqual(["a", "b.0", "b.2.c"]);
  expect(fragileNumbers(json)).toEqual([['$."b"[2]."c"', "1.50"]]);
  expect([...new CellLeaf({ type: "json" }, json).open().keys()]).toEqual(["a", "b"]);
});

it("tells a NUL in a JSON name from a backslash before u0000", () => {
  const namesIn = (name) => [...new CellLeaf({ type: "json" }, JSON.stringify({ [name]: 1 })).open().keys()];
  expect(namesIn("\\u0000")).toEqual(["\\u0000"]);
  expect(() => namesIn("\0")).toThrow(/has a name with a NUL/);
});

it.each([
  ["INSERT INTO t (a, b) VALUES (1, 2); INSERT INTO t.t SET a = 1; INSERT INTO t VALUES (1)", false],
  ["INSERT INTO t (b) SELECT a FROM u", true],
  ["INSERT INTO t SET b = 1; SELECT a", true],
  ["INSERT INTO t INTO t SET a = 1", true],
])("%s may leave t.a to its default: %s", (sql, expected) => {
  expect(new SqlWords(Buffer.from(sql), {}).mayUseDefault("t", "a")).toBe(expected);
});

it("reads from Debezium only what a column can hold", () => {
  const read = (type, value) => cellReader({ type }, undefined, {})(value);
  expect([read("double", Infinity), read("float", 1e300), read("json", '{"a":')]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
  expect(read("json", '{"a":"\n"}')).toBe('{"a": "\\n"}');
});

it("names a pattern's option that the driver does not take", () => {
  const bytes = Buffer.from(BSON.serialize({ a: new BSON.BSONRegExp("b", "i") }));
  bytes[bytes.indexOf("i")] = 0x7a;
  expect(() => decodeDocument(bytes)).toThrow(/cannot be made a JavaScript object.*\[z\]/);
});

it.each([
  ["shop\\_%", "shop_1", true],
  ["shop\\_%", "shops", false],
  ["s_o%", "s😀o", true],
  ["a``b\\\\", "a`b\\", true],
  ["x%y", "ay", false],
  [`${"%".repeat(60)}x`, "a".repeat(60), false],
])("a grant on %s covers %s: %s", async (pattern, database, covers) => {
  const line = `GRANT SELECT ON \`${pattern}\`.* TO a`;
  const grants = await Grants.of({ query: async () => ({ bytes: () => [[line]] }) });
  expect(grants.has("SELECT", database)).toBe(covers);
});

it("still hides secrets, and leaves an open placeholder alone", () => {
  expect(new TailraceError("usage", "at a://b:c@d:e@f, g://h:1/i j@k", "").message).toBe(
    "at a://b:***@f, g://h:1/i j@k",
  );
  expect(["a://b:c@d/?e=f", "a://b/c?d", "a://?b", "a?b://c"].map(withoutSecrets)).toEqual([
    "a://b:***@d",
    "a://b/c",
    "a://",
    "a?b://c",
  ]);
  expect(expand("a${b${c")).toBe("a${b${c");
});
