// Bytes that no server writes, and that would cost too much if they were believed.
import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { expect, it } from "vitest";
import { jsonText } from "../../../dist/formats/binlog/cells/json.js";
import { inflateMariadb, payloadEvents } from "../../../dist/formats/binlog/compression.js";
import { Cursor, packedBytes } from "../../../dist/formats/binlog/cursor.js";
import { EventType as E, Event } from "../../../dist/formats/binlog/event.js";
import { parsePreviousGtids } from "../../../dist/formats/binlog/events/gtid.js";
import { EventSplitter } from "../../../dist/formats/binlog/framing.js";
import { GtidSet } from "../../../dist/formats/binlog/gtid-set.js";
import { RowsEvent } from "../../../dist/formats/binlog/rows/rows-event.js";
import { parseTableMap } from "../../../dist/formats/binlog/rows/table-map.js";
import { Random } from "../../support/workload/random.js";
import { eventsOf, SEED } from "./reading.js";

const file = readFileSync(new URL("recorded/5.7.binlog", import.meta.url));
const [{ format }] = eventsOf(file);
const bytesOf = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part, "hex")));

function header(type, size) {
  const bytes = Buffer.alloc(19);
  bytes[4] = type;
  bytes.writeUInt32LE(size, 9);
  return bytes;
}

const event = (type, ...body) => new Event(bytesOf(header(type, 19 + bytesOf(...body).length), ...body), format, false);

/** A transaction in one zstd frame with a window of 2 to the power `log`. */
function payload(claimed, log, ...blocks) {
  const size = packedBytes(claimed);
  return event(
    E.transactionPayload,
    "020100",
    [3, size.length],
    size,
    "00",
    "28b52ffd00",
    [(log - 10) << 3],
    ...blocks,
  );
}
/** Four bytes that stand for 128 KiB of zeros. */
const ZEROS = "02001000";
const LAST_BLOCK = "010000";
const rawBlock = (bytes) => bytesOf([bytes.length << 3, 0, 0], bytes);

it("cuts the same events from chunks of any size", () => {
  const [splitter, random, found] = [new EventSplitter(), new Random(SEED), []];
  for (let at = 4, size = 0; at < file.length; at += size) {
    size = random.below(random.pick([3, 40, 900]));
    splitter.push(file.subarray(at, at + size));
    for (let bytes = splitter.next(); bytes; bytes = splitter.next()) found.push(bytes);
  }
  expect(found).toEqual([...eventsOf(file)].map(({ bytes }) => bytes));
  expect(splitter.pending).toBe(0);
});

it.each([0, 18, 2 ** 30 + 2 ** 17, 2 ** 32 - 1])("refuses an event of %i bytes at its header", (size) => {
  const splitter = new EventSplitter();
  splitter.push(header(E.query, size));
  expect(() => splitter.next()).toThrow(`an event claims to be ${size} bytes long`);
});

it("stops unpacking a transaction at the size that it claims", () => {
  const bomb = payload(2 ** 18, 21, rawBlock(header(E.query, 2 ** 30)), ZEROS.repeat(100_000), LAST_BLOCK);
  expect(() => [...payloadEvents(bomb)]).toThrow("not as long as it claims");
});

it("unpacks a transaction of 12 GiB an event at a time", () => {
  const one = bytesOf(rawBlock(header(E.ignorable, 19 + 2 ** 17)), ZEROS);
  const before = process.memoryUsage().arrayBuffers;
  const [first, second] = payloadEvents(
    payload(1e5 * (19 + 2 ** 17), 21, Buffer.alloc(1e5 * one.length, one), LAST_BLOCK),
  );
  expect([first.size, second.size]).toEqual([19 + 2 ** 17, 19 + 2 ** 17]);
  expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(2 ** 25);
});

it("takes the window of any level for a small transaction, and refuses it for a large one", () => {
  const blocks = [rawBlock(header(E.ignorable, 19)), LAST_BLOCK];
  expect([...payloadEvents(payload(19, 41, ...blocks))].map(({ type }) => type)).toEqual([E.ignorable]);
  expect(() => [...payloadEvents(payload(2 ** 25 + 1, 26, ...blocks))]).toThrow("level 21 or 22");
});

it("refuses a transaction inside a transaction", () => {
  const nested = payload(19, 21, rawBlock(header(E.transactionPayload, 19)), LAST_BLOCK);
  expect(() => [...payloadEvents(nested)]).toThrow("holds another");
});

it("inflates no more than MariaDB's header says, nor believes one of 4 GiB", () => {
  const packed = deflateSync(Buffer.alloc(2 ** 24));
  expect(inflateMariadb(new Cursor(bytesOf("8401000000", packed))).length).toBe(2 ** 24);
  expect(() => inflateMariadb(new Cursor(bytesOf("8140", packed)))).toThrow("cannot be unpacked");
  expect(() => inflateMariadb(new Cursor(bytesOf("84ffffffff", packed)))).toThrow("claims to hold 4294967295 bytes");
});

/** Arrays inside each other, in which all `count` entries point to the same inner one. */
function nestedJson(depth, count) {
  let inner = bytesOf("00000400");
  for (let level = 0; level < depth; level++) {
    inner = bytesOf([count, 0, 0, 0], ...Array(count).fill([2, 4 + 3 * count, 0]), inner);
    inner.writeUInt16LE(inner.length, 2);
  }
  return jsonText(bytesOf("02", inner), 0, inner.length + 1);
}

it("refuses JSON that is too deep, or that prints far more than it holds", () => {
  expect(nestedJson(2, 1)).toBe("[[[]]]");
  expect(() => nestedJson(9000, 1)).toThrow("nested too deeply");
  expect(() => nestedJson(60, 2)).toThrow("lies outside it");
});

it("refuses counts that the event has no room for", () => {
  const huge = "feffffffffffffff7f";
  const names = "0100000000000000016400017400";
  expect(() => parseTableMap(event(E.tableMap, names, huge))).toThrow("runs past the end");
  expect(() => parseTableMap(event(E.tableMap, names, "01fe02f70100", "0609", huge))).toThrow("runs past the end");
  expect(() => parseTableMap(event(E.tableMap, names, "fc0140", "01".repeat(16385)))).toThrow("has 16385 columns");
  expect(() => parsePreviousGtids(event(E.previousGtids, "ff".repeat(8)))).toThrow("runs past the end");
  expect(() => parsePreviousGtids(event(E.gtidList, "ff".repeat(4)))).toThrow("runs past the end");
});

it("refuses the row events of MySQL 5.1's betas by name", () => {
  expect(() => new RowsEvent(event(E.writeRowsV0, "00".repeat(12)))).toThrow("MySQL 5.1 beta");
});

const UUID = "3e11fa47-71ca-11e1-9e33-c80aa9429562";
it.each([`${UUID}:0`, `${UUID}:5-4`, `${UUID}:1-`, `${UUID}:${2n ** 63n}`, `${UUID}:9a:1`, "0-1", "binlog.000001:4"])(
  "refuses %s as a set of GTIDs",
  (text) => expect(() => GtidSet.parse(text)).toThrow("is not a set of GTIDs"),
);
