import { crc32 } from "node:zlib";
import { TailraceError } from "../../../dist/change/errors.js";
import { BinlogFlags } from "../../../dist/cli/binlog/flags.js";
import { scriptOptions } from "../../../dist/cli/binlog/settings.js";
import { EventType as E } from "../../../dist/formats/binlog/event.js";
import * as control from "../../../dist/formats/binlog/events/control.js";
import * as gtid from "../../../dist/formats/binlog/events/gtid.js";
import * as query from "../../../dist/formats/binlog/events/query.js";
import * as variables from "../../../dist/formats/binlog/events/variables.js";
import { BINLOG_MAGIC } from "../../../dist/formats/binlog/framing.js";
import { rowsEvent } from "../../../dist/formats/binlog/repack.js";
import { Script } from "../../../dist/formats/mysqlbinlog/script.js";
import { cellsOf, changesOf, eventsOf } from "../../formats/binlog/reading.js";
import { BYTES, mutateBytes, stretchBytes } from "../mutate.js";
import { readLog, recorded } from "./support.js";

const HEADER_BYTES = 19;
const TYPES = Object.values(E);
const LOGS = ["5.7", "9.6", "mariadb"].map((name) => recorded(`test/formats/binlog/recorded/${name}.binlog`));

const eventsIn = (log) => [...eventsOf(log)].filter(({ hasChecksum }) => hasChecksum);

/** Mends sizes, offsets and checksums. The events come without their checksums. */
function fileOf(events) {
  let end = BINLOG_MAGIC.length;
  const sealed = events.map((event) => {
    const bytes = Buffer.concat([event], event.length + 4);
    end += bytes.length;
    bytes.writeUInt32LE(bytes.length, 9);
    bytes.writeUInt32LE(end, 13);
    if (bytes[4] === E.formatDescription) bytes[17] &= ~1;
    bytes.writeUInt32LE(crc32(bytes.subarray(0, -4)), event.length);
    return bytes;
  });
  return Buffer.concat([BINLOG_MAGIC, ...sealed]);
}

/**
 * Changes one event's type or body, in a way that reaches its parser. With a `reach`, the file keeps only its
 * description and so many events on each side, which is quicker to read.
 */
const inOneEvent = (change, reach) => (log, random) => {
  const events = eventsIn(log).map(({ bytes }) => bytes.subarray(0, -4));
  const victim = random.weighted(events.map(({ length }, place) => ({ place, weight: Math.sqrt(length) }))).place;
  const header = Buffer.from(events[victim].subarray(0, HEADER_BYTES));
  if (random.chance(0.05)) header[4] = random.pick(TYPES);
  events[victim] = Buffer.concat([header, change(events[victim].subarray(HEADER_BYTES), random)]);
  return fileOf(events.filter((_, place) => place === 0 || Math.abs(place - victim) <= reach));
};
const eventForm = (reach) => ({ mutate: inOneEvent(mutateBytes, reach), stretch: inOneEvent(stretchBytes, reach) });

function printScript(log) {
  const host = { warn() {}, discard() {}, keep: () => "loaded" };
  const script = new Script(scriptOptions(new BinlogFlags(["-vv"])), host);
  for (const event of eventsOf(log)) if (event.hasChecksum) Array.from(script.print(event, 4, false));
}

const EVENT_PARSERS = new Map(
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
  ].flatMap(([parse, ...types]) => types.map((type) => [type, parse])),
);

/** Parses each event, decodes each cell, and packs each row again. */
function decodeAll(log) {
  const events = [...eventsOf(log)];
  for (const event of events) EVENT_PARSERS.get(event.type)?.(event);
  for (const { op, before, after } of changesOf(events)) {
    const old = before ? cellsOf(before) : [];
    for (const i of after ? cellsOf(after).keys() : []) after.jsonPatch(i)?.apply(old[i] ?? "null");
    rowsEvent(op, [{ before, after }], { tableId: 1, flags: 0 });
  }
}

const readFile = (log) => readLog("binlog.000001", log);

function readNamingPosition(log) {
  return readFile(log).catch((error) => {
    const isPlaceless = error instanceof TailraceError && !error.site.position;
    throw isPlaceless ? new Error(`No position: ${error.message}`) : error;
  });
}

const parser = (name, form, run) => ({ name, form, seeds: LOGS, kinds: ["usage", "stopped"], run });

export const BINLOG = [
  { ...parser("binlog-cells", eventForm(1), decodeAll), share: 40 },
  parser("binlog-events", eventForm(Infinity), readNamingPosition),
  parser("binlog-file", BYTES, readFile),
  parser("binlog-script", eventForm(Infinity), printScript),
];
