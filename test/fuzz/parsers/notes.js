// What Tailrace keeps in a target beside the checkpoint. Each is read, and then used as far as that needs no server.
import { deepStrictEqual } from "node:assert";
import { isSameTransaction, readMarked, readStop } from "../../../dist/change/skips.js";
import { build } from "../../../dist/formats/bson/write.js";
import { Schema } from "../../../dist/formats/ddl/schema.js";
import { parseCommand } from "../../../dist/formats/ddl/syntax/command.js";
import { settingsOf } from "../../../dist/formats/ddl/syntax/settings.js";
import { parseAddress } from "../../../dist/library/address.js";
import { isOutOfTheWay, readHolder } from "../../../dist/library/lease/holder.js";
import { LeftOut } from "../../../dist/pipeline/group/left-out.js";
import { comparePositions } from "../../../dist/sources/binlog/position.js";
import { hasStamp, parseProof } from "../../../dist/sources/binlog/proof.js";
import { compare, readPlace } from "../../../dist/sources/kafka/debezium/place.js";
import { readClusterPoint } from "../../../dist/sources/mongodb/cluster/point.js";
import * as documentRanges from "../../../dist/sources/mongodb/ranges.js";
import { pointOf } from "../../../dist/sources/mongodb/stream/point.js";
import * as rowRanges from "../../../dist/sources/mysql/copy/ranges.js";
import { coversShards } from "../../../dist/sources/recorded/shards.js";
import { KafkaOptions, layoutText } from "../../../dist/targets/kafka/options.js";
import { asChange } from "../../../dist/targets/readback.js";
import { Ids } from "../../../dist/targets/search/keys.js";
import { plainLayout } from "../../../dist/targets/search/layout.js";
import { documentReadback, rowReadback } from "../../../dist/targets/search/readback.js";
import { SearchState } from "../../../dist/targets/search/state.js";
import { Guards } from "../../../dist/targets/sql/mysql/replica/guards.js";
import { Journal } from "../../../dist/targets/sql/mysql/replica/journal.js";
import { LateIndexes } from "../../../dist/targets/sql/mysql/rows/late-indexes.js";
import { keyOfId } from "../../../dist/targets/sql/rows/spelled.js";
import { QUIET, textParser } from "./support.js";

const note = (name, seeds, read, kinds = ["stopped"]) =>
  textParser(
    name,
    seeds.map((seed) => (typeof seed === "string" ? seed : JSON.stringify(seed))),
    read,
    kinds,
  );
const nothing = async () => {};

const HOLDER = { format: 1, run: "a", folder: "b:1", host: "c", pid: 7, machine: "d", beat: 3 };
const STOP = { position: "1:2", transaction: "a:1", committed: "2026-01-01T00:00:00.000Z", ns: "a.b", cause: "c" };

const KEY = build({ _id: "k" }).toString("base64");
const DOCUMENT_RANGES = [
  { order: "index", from: KEY, below: KEY, fromIsCopied: true },
  { order: "buckets", from: KEY },
  { order: "natural", last: { record: 5, key: KEY } },
];

function readDocumentRange(text) {
  const range = documentRanges.readRange(text);
  return [documentRanges.rangeQueries(range, true), documentRanges.lastCopied(range)];
}

const schema = new Schema();
schema.define("CREATE TABLE d.t (a INT, b BIT(8), c DOUBLE, d CHAR(3) CHARSET latin1, PRIMARY KEY (a, b, c, d))");
const INDEX = [..."abcd"].map((Column_name) => ({
  ...{ Column_name, Key_name: "PRIMARY", Non_unique: "0", Sub_part: null, Index_type: "BTREE" },
}));
const order = await rowRanges.KeyOrder.of({ rows: async () => INDEX }, { ns: "d.t", table: schema.table("d.t") });

const CLUSTER = {
  shards: { a: { seed: "a/127.0.0.1:1", after: { position: "1:2", proof: "p" } } },
  prepared: { t: { parts: { a: "1:1" }, isGiven: true } },
  told: [{ subject: "a.b", digest: "d", shards: ["a"], second: 1 }],
  movedViews: { shop: "a" },
};
const STREAM = { witness: { ns: "a.b", event: { position: "1:2", time: 1 } }, told: [["a", "b"]], given: ["t"] };

function readCluster(cluster) {
  const reach = { position: "1:2", cluster: JSON.stringify(CLUSTER) };
  return [readClusterPoint(cluster), pointOf({ cluster }), coversShards(reach, { position: "1:2", cluster })];
}

async function readSearchState(text) {
  const [head, base0] = text.split("\n");
  const state = new SearchState({ get: async (name) => ({ head, base0 })[name], put: async () => true }, "n", "t");
  await state.takeOver();
  await state.commit(new Map([["a", "b"]]));
}

function readKeyTypes(text) {
  const ids = new Ids("a.b", { notes: new Map([["keys:a.b", text]]) }, { idAndType: () => ["1", "a number"] });
  return ids.of(asChange("a.b", build({ _id: 1 })));
}

const kafka = new KafkaOptions(parseAddress("kafka://127.0.0.1:1/a?decimals=precise"));
const notesWith = (text) => ({ get: async () => text, set: nothing, remove: nothing });
const SESSION = { end: nothing, query: nothing, connection: { isOpen: true } };
const TRIGGER = { ns: "d.g", kind: "trigger", on: "d.t", sql: "", sqlMode: "", charset: "latin1", collation: "c" };

function readGuards(text) {
  const parts = { session: SESSION, notes: notesWith(text), tables: { find: async () => true } };
  return new Guards(parts, { replaceTrigger: nothing }).finishInterrupted();
}

const POSTPONED = [
  [{ name: "a", sql: "KEY `a` (`a`)" }],
  [
    { name: "b`, (", sql: "KEY `b``, (` (`d`(2) DESC,`a`) USING BTREE COMMENT 'it''s), \\\\ é'" },
    { name: "c", sql: "KEY `c` (`c`) /*!80000 INVISIBLE */" },
  ],
  [{ name: "c", sql: "KEY `c` (`c`) /*!80000 INVISIBLE" }],
].map((indexes) => ({ ns: "d.t", indexes }));

/** The note's text is run as SQL. The server may refuse that, but it must do no more than add the named indexes. */
function readPostponed(text) {
  async function define(sql) {
    const { command } = parseCommand(Buffer.from(sql), settingsOf({}, {}));
    if (command.type === "unknown") return;
    const { keys, columns, drops, renames } = command.alteration;
    deepStrictEqual(
      [keys.map(({ name }) => name), ...columns, ...drops, ...renames],
      [JSON.parse(text).indexes.map(({ name }) => name)],
    );
  }
  const parts = { session: { server: { version: "8.4.0" }, define }, notes: notesWith(text), reporter: QUIET };
  const table = { name: "d.t", definition: "CREATE TABLE t (a INT)" };
  return new LateIndexes(parts, { current: async () => table, forget() {} }).build("d.t");
}

function readBinlogPoint(text) {
  const [position, proof = ""] = text.split("\n");
  return comparePositions(position, "binlog.000001:4") >= 0 && hasStamp(parseProof(proof), "1/2");
}

/** Anyone may have written a record's id, so `verify` takes any error for "no key". */
const recordId = (name, seeds, keyOf) =>
  note(name, seeds, (id) => {
    try {
      return keyOf(id) !== undefined;
    } catch {
      return false;
    }
  });

const searchRows = rowReadback("d.t", {}, schema.table("d.t"));
const searchDocuments = documentReadback("a.b", {}, plainLayout(QUIET), { admits: () => true });

const OR_NEWER = ["stopped", "usage"];

export const NOTES = [
  note("lease", [HOLDER], (text) => [isOutOfTheWay(readHolder(text, "t"), { folder: "e" })], OR_NEWER),
  note("stop-record", [STOP], (text) => [readStop(text, "t"), isSameTransaction(readMarked(text, "t"), STOP)]),
  note("document-range", DOCUMENT_RANGES, readDocumentRange),
  note("row-range", [{ after: ["31", "01", "312e35", "61"], upTo: ["39"] }], (text) =>
    order.select(rowRanges.readRange(text)),
  ),
  note("cluster-point", [CLUSTER], readCluster, OR_NEWER),
  note("binlog-point", ["binlog.000002:157\n1/2 120 9f3a"], readBinlogPoint, []),
  recordId("sql-id", ['1,2,1.5,"a,\\""'], (id) => keyOfId(schema.table("d.t"), id)),
  recordId("search-row-id", [["1", "2", "1.5", "a"]], searchRows.keyOf),
  recordId("search-document-id", ["65a000000000000000000001", "1.5", '{"a":[1]}'], searchDocuments.keyOf),
  note("stream-point", [STREAM], (stream) => new Map(pointOf({ stream }).told)),
  note("worker-misfits", [[{ ns: "a.b", key: "1", position: "1:2", reason: "missing" }]], (text) =>
    new LeftOut(new Map([["left-out", text]])).passBarrier(),
  ),
  note("debezium-place", [[1, 200, 1, 0]], (text) => [compare(readPlace(text), [1, 2, 3, 4])]),
  note(
    "search-state",
    ['{"format":1,"epoch":1,"base":0,"changes":[["state:a",null]]}\n[["state:a","b"]]'],
    readSearchState,
    OR_NEWER,
  ),
  note("search-keys", [[null, "a number"]], readKeyTypes),
  note("kafka-layout", [layoutText(kafka.layout())], (text) => kafka.layout(text), OR_NEWER),
  note("mysql-journal", [{ id: "a", step: 0, before: "b" }], (text) =>
    new Journal(SESSION, notesWith(text)).once("a", [{ witness: async () => "b", run: nothing }]),
  ),
  note("mysql-guards", [[TRIGGER], [{ ...TRIGGER, databaseCollation: "a", laterCollation: "b" }]], readGuards),
  note("mysql-indexes", POSTPONED, readPostponed),
];
