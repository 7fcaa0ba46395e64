import { readFileSync, writeFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { afterAll, describe, expect, it } from "vitest";
import { TailraceError } from "../../../dist/change/errors.js";
import { EventType as E } from "../../../dist/formats/binlog/event.js";
import * as control from "../../../dist/formats/binlog/events/control.js";
import * as gtid from "../../../dist/formats/binlog/events/gtid.js";
import * as query from "../../../dist/formats/binlog/events/query.js";
import * as variables from "../../../dist/formats/binlog/events/variables.js";
import { BINLOG_MAGIC } from "../../../dist/formats/binlog/framing.js";
import { rowsEvent } from "../../../dist/formats/binlog/repack.js";
import { readChanges } from "../../../dist/index.js";
import { tempFolder } from "../../support/owned.js";
import { Random } from "../../support/workload/random.js";
import { cellsOf, changesOf, eventsOf, SEED } from "./reading.js";

/** For a longer search, with `TAILRACE_TEST_SEED`. */
const ROUNDS = Number(process.env.TAILRACE_TEST_ROUNDS ?? 1);

const PARSERS = new Map(
  [
    [query.parseQuery, E.query, E.compressedQuery, E.executeLoadQuery],
    [query.parseRowsQuery, E.rowsQuery, E.annotateRows],
    [query.parseLoadBlock, E.beginLoadQuery, E.appendBlock, E.deleteFile],
    [(event) => variables.addToContext({}, event), E.intvar, E.rand, E.userVar],
    [gtid.parseGtid, E.gtid, E.anonymousGtid, E.taggedGtid],
    [gtid.parseMariadbGtid, E.mariadbGtid],
    [(event) => gtid.parsePreviousGtids(event).toString(), E.previousGtids, E.gtidList],
    [control.parseRotate, E.rotate],
    [control.parseHeartbeat, E.heartbeat, E.heartbeatV2],
    [control.parseXid, E.xid],
    [control.parseXaPrepare, E.xaPrepare],
    [control.parseIncident, E.incident],
    [control.parseBinlogCheckpoint, E.binlogCheckpoint],
    [control.parseStartEncryption, E.startEncryption],
  ].flatMap(([parse, ...types]) => types.map((type) => [type, parse])),
);

/** Does all that the decoder can with a file, and returns the number of row changes. */
function decodeAll(file) {
  const events = [...eventsOf(file)];
  for (const event of events) PARSERS.get(event.type)?.(event);
  const changes = changesOf(events);
  for (const { op, before, after } of changes) {
    const old = before ? cellsOf(before) : [];
    for (const i of after ? cellsOf(after).keys() : []) after.jsonPatch(i)?.apply(old[i] ?? "null");
    rowsEvent(op, [{ before, after }], { tableId: 1, flags: 0 });
  }
  return changes.length;
}

const EXTREMES = ["00", "01", "7f", "80", "fb", "ff", "fcffff", "ffffff7f", "ffffffff", "feffffffffffffff7f"];
const TYPES = Object.values(E);

/** Changes an event's type or body, and mends its size and checksum so that the change reaches a parser. */
function mutate(event, random) {
  let bytes = Buffer.from(event.subarray(0, -4));
  for (let edits = 1 + random.below(3); edits > 0; edits--) {
    // Counts and sizes are mostly near the start.
    const at = 19 + random.below(Math.max(1, Math.min(bytes.length - 19, random.pick([40, 400, Infinity]))));
    const extreme = Buffer.from(random.pick(EXTREMES), "hex");
    const kind = random.below(12);
    if (kind < 4) bytes[at] ^= 1 << random.below(8);
    else if (kind < 6) bytes[at] = random.below(256);
    else if (kind < 9) bytes.set(extreme.subarray(0, bytes.length - at), at);
    else if (kind === 9) bytes = Buffer.concat([bytes.subarray(0, at), extreme, bytes.subarray(at + random.below(9))]);
    else if (kind === 10) bytes = bytes.subarray(0, at);
    else bytes[4] = random.pick(TYPES);
  }
  const mended = Buffer.concat([bytes], bytes.length + 4);
  mended.writeUInt32LE(mended.length, 9);
  if (mended[4] === E.formatDescription) mended[17] &= ~1;
  mended.writeUInt32LE(crc32(mended.subarray(0, -4)), bytes.length);
  return mended;
}

const folder = tempFolder("fuzz");
afterAll(() => folder.remove());

describe.each(["5.7", "9.6", "mariadb"])("a damaged log of %s", (version) => {
  const file = readFileSync(new URL(`recorded/${version}.binlog`, import.meta.url));
  const parsed = [...eventsOf(file)].filter(({ hasChecksum }) => hasChecksum);
  const events = parsed.map(({ bytes }) => bytes);
  const rich = parsed.flatMap(({ type, size }, i) => (size > 300 && type !== E.query ? [i] : []));
  const victim = (random) => (random.below(2) ? random.pick(rich) : random.below(events.length));

  it("is decoded or refused, in little memory, whatever an event holds", () => {
    expect(decodeAll(file)).toBeGreaterThan(6);
    const random = new Random(SEED);
    const causes = new Set();
    for (let run = 0; run < 2500 * ROUNDS; run++) {
      const i = victim(random);
      const mutant = mutate(events[i], random);
      const near = [events[0], ...events.slice(Math.max(0, i - 1), i), mutant, ...events.slice(i + 1, i + 2)];
      const before = process.memoryUsage().arrayBuffers;
      try {
        decodeAll(Buffer.concat([BINLOG_MAGIC, ...near]));
      } catch (error) {
        if (!(error instanceof TailraceError)) throw new Error(`Run ${run} crashed.`, { cause: error });
        causes.add(error.message.replace(/\d+|X'.*/g, ""));
      }
      expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(2 ** 26);
    }
    expect(causes.size).toBeGreaterThan(20);
  });

  it("fails a checksum wherever a bit is flipped after the description", () => {
    const random = new Random(SEED);
    for (let run = 0; run < 300; run++) {
      const copy = Buffer.from(file);
      const event = events[1 + random.below(events.length - 1)];
      // A longer size looks like a file that is still being written.
      const at = (13 + random.below(event.length - 4)) % event.length;
      copy[event.byteOffset - file.byteOffset + at] ^= 1 << random.below(8);
      expect(() => [...eventsOf(copy)]).toThrow(/fails its checksum|format description/);
    }
  });

  it("stops a reader with the position", async () => {
    const random = new Random(SEED);
    const path = folder.file("binlog.000001");
    const faults = new Map();
    let stops = 0;
    for (let run = 0; run < 100 * ROUNDS; run++) {
      const i = victim(random);
      writeFileSync(path, Buffer.concat([BINLOG_MAGIC, ...events.with(i, mutate(events[i], random))]));
      try {
        for await (const change of readChanges({ source: path, onNotice() {} })) JSON.parse(change.json());
      } catch (error) {
        if (!(error instanceof TailraceError && error.site.position))
          faults.set(error.stack.split("\n", 5).slice(1).join(), error.message);
        stops++;
      }
    }
    expect(faults).toEqual(new Map());
    expect(stops).toBeGreaterThan(10);
    expect(stops).toBeLessThan(100 * ROUNDS);
  });
});
