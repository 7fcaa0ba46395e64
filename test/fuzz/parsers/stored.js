// What Tailrace wrote itself, and reads back from a disk or a target.

import { mkdirSync } from "node:fs";
import { crc32 } from "node:zlib";
import { Writer } from "../../../dist/formats/bson/write.js";
import { Schema } from "../../../dist/formats/ddl/schema.js";
import { canonicalJson, jsonFields } from "../../../dist/formats/json/canonical.js";
import { readTree } from "../../../dist/formats/json/tree.js";
import { CheckpointFile } from "../../../dist/library/connector/checkpoint.js";
import { readStatus } from "../../../dist/library/monitor/status-file.js";
import { RejectFile } from "../../../dist/library/rejects.js";
import { StopFiles } from "../../../dist/library/stop-file.js";
import { readGroup, readPartition } from "../../../dist/pipeline/group/state.js";
import { Catalog, readCheckpoint } from "../../../dist/pipeline/state.js";
import { readManifest } from "../../../dist/relay/layout.js";
import { withSegment } from "../../../dist/relay/segment-reader.js";
import { writeJson } from "../../../dist/targets/mongodb/rows/json.js";
import { leavesOf } from "../../../dist/targets/search/solr/flatten.js";
import { fragileNumbers } from "../../../dist/targets/sql/mysql/json-literal.js";
import { QUIET, saved, textParser } from "./support.js";

const json = (...values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");
const MARK = { point: { position: "1:2", proof: "1/2/i/0" }, time: 5 };
const PAGE = { size: 4, crc: crc32("page"), end: MARK };
const SELECTION = { include: ["a.*"], exclude: [], rename: [] };
const STOP = { format: 1, name: "a", target: "b", position: "1:2", committed: "2026-01-01T00:00:00Z", cause: "c" };
const VALUES = [
  '{"a": [1, -0.0, 1.50, 1e300, 12345678901234567890.123], "b\\"": {"c": null, "$d": "\\u00e9"}}',
  "[[true]]",
];

function readSegment(_, bytes) {
  withSegment({ list: saved("list", bytes), data: saved("data", "pagepage") }, (reader) => {
    for (let lines = reader.next(); lines.length > 0; lines = reader.next()) reader.pages(lines);
  });
}

function readState(text) {
  const [checkpoint, collection, group, partition] = text.split("\n");
  const stored = new Map(Object.entries({ checkpoint, ...(collection && { "collection:a.b": collection }) }));
  return [readCheckpoint(stored, "t"), new Catalog(stored), readGroup(group, "t"), readPartition(partition)];
}

function historySeed() {
  const schema = new Schema();
  schema.define("CREATE TABLE d.t (a INT KEY, b TEXT, FOREIGN KEY (a) REFERENCES u (a))");
  return schema.entries().get("table:d.t");
}

/** A JSON column's value, which is well formed and no deeper than a server allows. */
function convertColumn(text) {
  let depth = 0;
  const isDeep = [...text.matchAll(/[[\]{}]/g)].some(([mark]) => ("[{".includes(mark) ? ++depth : --depth) > 100);
  try {
    JSON.parse(text);
  } catch {
    return false;
  }
  return (
    !isDeep && [writeJson(new Writer(), Buffer.from("a\0"), text), fragileNumbers(text), [...leavesOf(`{"a":${text}}`)]]
  );
}

function compareJson(text) {
  canonicalJson(text, true);
  const tree = readTree(text);
  return tree !== undefined && jsonFields(tree);
}

async function readRejects(_, bytes) {
  const rejects = new RejectFile("t", { state: "." }, QUIET);
  mkdirSync("rejects", { recursive: true });
  saved(`${rejects.path}.retrying`, bytes);
  for await (const _ of rejects.takeRecorded());
}

const SETTINGS = JSON.stringify(["a", []]);

async function readReceipt(_, bytes) {
  saved("receipt", bytes);
  const translation = { oplogFile: saved("timestamp", '["rs0", 1]'), folder: ".", sync: { name: "a", targets: [] } };
  return (await CheckpointFile.open(translation, QUIET)).isOurs;
}

const inFolder = (name, read) => (_, bytes) => read(saved(name, bytes) && ".");

export const STORED = [
  textParser("relay-segment", [json({ start: MARK, headSize: 0 }, PAGE, PAGE)], readSegment),
  textParser(
    "relay-manifest",
    [json({ format: 1, kind: "oplog", start: MARK, first: 1 })],
    inFolder("archive.json", readManifest),
  ),
  textParser(
    "stop-file",
    [json(STOP, STOP)],
    inFolder("skipped.jsonl", (folder) => new StopFiles(folder).of(STOP).skips()),
  ),
  textParser("rejects-file", [json({ format: 1, time: STOP.committed, ns: "a.b", key: "1" })], readRejects),
  textParser(
    "status-file",
    [json({ format: 1, state: "stopped", updatedAt: STOP.committed, targets: [{ target: "a", lagSeconds: 1 }] })],
    inFolder("status.json", readStatus),
  ),
  textParser(
    "state",
    [
      json(
        { format: 1, selection: SELECTION, bookmark: MARK.point },
        { target: "a.b" },
        { format: 1, selection: SELECTION, partitions: 2 },
        { cursor: {}, barriers: 0 },
      ),
    ],
    readState,
    ["usage", "stopped"],
  ),
  textParser("connector-receipt", [`format 1\nepoch\n${SETTINGS}\n["rs0", 1]`], readReceipt),
  textParser("schema-history", [historySeed()], (text) => new Schema(new Map([["table:d.t", text]])), ["stopped"]),
  textParser("json-column", VALUES, convertColumn, []),
  textParser("json-compared", VALUES, compareJson, []),
];
