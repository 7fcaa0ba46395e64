import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import * as bson from "bson";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { TailraceError } from "../../dist/change/errors.js";
import { Field, Type } from "../../dist/formats/bson/scan.js";
import { MAX_ENTRY_BYTES, MAX_NESTING, validate } from "../../dist/formats/bson/validate.js";
import { readFileEntries } from "../../dist/sources/files/entries.js";

const SAMPLES = fileURLToPath(new URL("../../../shared/samples/oplogs", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "tailrace-files-"));
afterAll(() => rmSync(folder, { recursive: true }));

const serialize = (document) => Buffer.from(bson.serialize(document));
const ofSize = (size) => serialize({ a: "x".repeat(size - 13) });
const THREE = [1, 2, 3].map((n) => serialize({ ts: new bson.Timestamp({ t: n, i: 1 }), o: { list: [n, "é"] } }));
const DUMP = Buffer.concat(THREE);

function save(content) {
  const path = join(folder, "input");
  writeFileSync(path, content);
  return path;
}

async function readPath(path) {
  const pages = [];
  let error;
  try {
    for await (const page of readFileEntries(path, "dump")) pages.push(page);
  } catch (thrown) {
    if (!(thrown instanceof TailraceError) || thrown.kind !== "usage") throw thrown;
    error = thrown;
  }
  const entries = pages.flat();
  return { pages, entries, error, bytes: Buffer.concat(entries.map((entry) => entry.bytes)) };
}

const read = (content) => readPath(save(content));

async function expectEntries(content, expected) {
  const { bytes, error } = await read(content);
  expect(error).toBeUndefined();
  expect(bytes.equals(expected)).toBe(true);
}

describe("formats", () => {
  const lines = THREE.map((entry) => bson.EJSON.stringify(bson.deserialize(entry))).join("\n");

  test.each([
    ["BSON", DUMP],
    ["gzipped BSON", gzipSync(DUMP)],
    ["gzip in members", Buffer.concat([gzipSync(DUMP.subarray(0, 9)), gzipSync(DUMP.subarray(9))])],
    ["gzip with padding", Buffer.concat([gzipSync(DUMP), Buffer.alloc(40_000)])],
    ["gzip twice", gzipSync(gzipSync(DUMP))],
    ["text", lines],
    ["text with a BOM", `\ufeff${lines}`],
    ["gzipped text", gzipSync(lines)],
  ])("%s", (_, content) => expectEntries(content, DUMP));

  test.each([[""], [gzipSync("")]])("an empty file has no pages", async (content) => {
    expect(await read(content)).toMatchObject({ pages: [], error: undefined });
  });

  test.each([0x7b, 0x5b, 0x2f2f, 0x20, 0x0a0d, 0x7d227b, 0xbfbbef, 0x8b1f, 0x088b1f])(
    "BSON of %i bytes, whose length looks like another format",
    (size) => expectEntries(ofSize(size), ofSize(size)),
  );

  test("entries know where they are", async () => {
    expect((await read(DUMP)).entries[1].where).toBe(`dump at byte ${THREE[0].length}`);
    expect((await read(lines)).entries[2].where).toBe("dump line 3");
  });

  test("a large file comes in pages of about a megabyte", async () => {
    const dump = Buffer.concat(Array(3500).fill(ofSize(1001)));
    const text = `{a: '${"x".repeat(988)}'}\n`.repeat(3500);
    for (const content of [dump, gzipSync(dump), gzipSync(dump, { level: 0 }), text]) {
      const { pages, bytes } = await read(content);
      expect(pages.map((page) => page.length)).toEqual([1048, 1048, 1048, 356]);
      expect(bytes.equals(dump)).toBe(true);
    }
  });

  test.runIf(existsSync("/proc/self/fd"))("the file is closed when the reader stops early or fails", async () => {
    const dump = Buffer.concat(Array(4).fill(ofSize(2 ** 20)));
    const before = readdirSync("/proc/self/fd").length;
    for (const content of [dump, gzipSync(dump, { level: 0 })])
      for await (const _ of readFileEntries(save(content), "dump")) break;
    await read(Buffer.concat([Buffer.alloc(4), dump]));
    expect(readdirSync("/proc/self/fd").length).toBe(before);
  });

  test.runIf(existsSync(SAMPLES))("the public samples read", async () => {
    for (const name of readdirSync(SAMPLES).filter((file) => file.endsWith(".bson"))) {
      const content = readFileSync(join(SAMPLES, name));
      await expectEntries(content, content);
    }
  });
});

describe("faults", () => {
  const archive = Buffer.concat([Buffer.from("6de29981", "hex"), DUMP]);
  const after = (hex) => Buffer.concat([DUMP, Buffer.from(hex, "hex")]);

  test.each([
    ["an archive", archive, 0, /mongodump archive/],
    ["a gzipped archive", gzipSync(archive), 0, /mongodump archive/],
    ["a binlog", Buffer.from("fe62696e00000000", "hex"), 0, /MySQL binlog/],
    ["endless gzip", [1, 2, 3, 4, 5].reduce((inner) => gzipSync(inner), DUMP), 0, /gzipped more than/],
    ["a negative length", after("ffffffff00"), 3, new RegExp(`^dump at byte ${DUMP.length}: .*corrupt`)],
    ["a length over the limit", after("0140000100"), 3, /claims 16793601 bytes/],
    ["a bad type", after("0800000055610000"), 3, /0x55 is not a BSON type/],
    ["truncated gzip", gzipSync(DUMP).subarray(0, -4), 3, /gzip data is truncated/],
    ["truncated gzip of text", gzipSync("{a: 1} {b: 2} {c:").subarray(0, -4), 2, /gzip data is truncated/],
    ["bytes after gzip's padding", Buffer.concat([gzipSync(DUMP), Buffer.from([0, 1])]), 3, /follow its end/],
    ["bad text", "{a: 1}\n{a: nope}", 1, /^dump line 2:5/],
  ])("%s", async (_, content, good, message) => {
    const { entries, error } = await read(content);
    expect(entries).toHaveLength(good);
    expect(error.message).toMatch(message);
  });

  test("a wrong gzip checksum", async () => {
    const content = gzipSync(DUMP);
    content[content.length - 6] ^= 1;
    expect((await read(content)).error.message).toMatch(/gzip data is corrupt/);
  });

  test("UTF-16 is told to become UTF-8", async () => {
    expect((await read(Buffer.from("\ufeff{a: 1}", "utf16le"))).error.remedy).toMatch(/UTF-8/);
  });

  test("a missing or unreadable file", async () => {
    expect((await readPath(join(folder, "none"))).error.message).toBe("dump does not exist");
    expect((await readPath(folder)).error.message).toMatch(/^dump cannot be read/);
  });

  test("truncation at any byte gives the whole entries, then says so", async () => {
    const size = THREE[0].length;
    for (let end = 4; end < DUMP.length; end++) {
      const { entries, error } = await read(DUMP.subarray(0, end));
      expect(entries).toHaveLength(Math.floor(end / size));
      expect(error?.message ?? "whole").toMatch(
        end % size ? `at byte ${end - (end % size)}: the file is trunc` : "whole",
      );
    }
    const packed = gzipSync(DUMP);
    for (let end = 1; end < packed.length; end++) expect((await read(packed.subarray(0, end))).error).toBeDefined();
  });

  test("corruption gives entries or a refusal", async () => {
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(DUMP, gzipSync(DUMP)), fc.nat(), fc.nat(255), async (whole, at, value) => {
        const content = Buffer.from(whole);
        content[at % content.length] = value;
        const { bytes, error } = await read(content);
        if (!error) expect(bytes).toEqual(whole === DUMP ? content : DUMP);
      }),
      { seed: 7, numRuns: 300 },
    );
  });

  test("the largest entry reads", () => expectEntries(ofSize(MAX_ENTRY_BYTES), ofSize(MAX_ENTRY_BYTES)));
});

describe("validate", () => {
  function documentOf(fields) {
    const bytes = Buffer.from(`00000000${fields.replaceAll(" ", "")}00`, "hex");
    bytes.writeInt32LE(bytes.length);
    return bytes;
  }

  test.each([
    ["the private type", "7e 6100 02000000 3100", /not a BSON type/],
    ["an early terminator", "00 0a 6100", /ends before/],
    ["an unterminated name", "0a 6161", /no terminator/],
    ["an unterminated string", "02 6100 01000000 61", /no terminator/],
    ["a string of no length", "02 6100 00000000", /possible length/],
    ["a negative binary length", "05 6100 ffffffff 00", /possible length/],
    ["a short number", "12 6100 01000000", /runs past/],
    ["a child that takes its parent's terminator", "03 6100 05000000", /runs past/],
    ["a boolean of 2", "08 6100 02", /boolean/],
    ["a pattern with no options", "0b 6100 6100", /no terminator/],
    ["old binary with a wrong inner length", "05 6100 05000000 02 00000000 ff", /disagree/],
    ["code with slack after its scope", "0f 6100 0f000000 01000000 00 0500000000 00", /do not fill/],
  ])("refuses %s", (_, fields, problem) => {
    expect(validate(documentOf(fields)).problem).toMatch(problem);
  });

  test("allows invalid UTF-8", () => {
    expect(validate(documentOf("02 ff00 02000000 ff00"))).toBeUndefined();
  });

  test("limits nesting", () => {
    const nested = (levels) => (levels === 1 ? {} : { a: nested(levels - 1) });
    expect(validate(serialize(nested(MAX_NESTING)))).toBeUndefined();
    expect(validate(serialize(nested(MAX_NESTING + 1))).problem).toMatch(/nested/);
  });

  test("whatever it passes can be scanned within its bounds", () => {
    const whole = serialize({
      a: [1.5, "s", { b: /x/i }, true, null],
      c: new bson.Code("f", { d: new bson.Binary(Buffer.from("ab"), 2) }),
      e: new bson.ObjectId("0".repeat(24)),
    });
    const scansToItsEnd = (bytes) => {
      const field = new Field(bytes);
      while (field.next()) {
        if (field.end < field.start || field.end >= bytes.length) return false;
        if ((field.type === Type.document || field.type === Type.array) && !scansToItsEnd(field.value())) return false;
      }
      return field.end === bytes.length - 1;
    };
    expect(validate(whole)).toBeUndefined();
    for (let at = 0; at < whole.length; at++)
      for (let value = 0; value < 256; value++) {
        const bytes = Buffer.from(whole).fill(value, at, at + 1);
        if (!validate(bytes)) expect(scansToItsEnd(bytes)).toBe(true);
      }
  });
});
