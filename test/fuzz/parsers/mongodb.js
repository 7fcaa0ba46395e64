import { gzipSync } from "node:zlib";
import { BSON as Bson } from "bson";
import { applyPaste } from "../../../dist/demo/paste.js";
import { shellText } from "../../../dist/demo/shell-text.js";
import { JsonWriter, toJson } from "../../../dist/formats/bson/json.js";
import { keyText } from "../../../dist/formats/bson/key.js";
import { PlainJson } from "../../../dist/formats/bson/plain-json.js";
import { fieldsOf, find } from "../../../dist/formats/bson/scan.js";
import { readStoredJson } from "../../../dist/formats/bson/stored-json.js";
import { validate } from "../../../dist/formats/bson/validate.js";
import { build } from "../../../dist/formats/bson/write.js";
import { DriverJson } from "../../../dist/formats/debezium/documents/driver-json.js";
import { updateDescription } from "../../../dist/formats/debezium/documents/update-description.js";
import { applyPatch } from "../../../dist/formats/patch/apply.js";
import { describePatch } from "../../../dist/formats/patch/describe.js";
import { TextEntries } from "../../../dist/formats/text/entries.js";
import { randomDocument } from "../../support/workload/documents.js";
import { Random } from "../../support/workload/random.js";
import { BYTES, TEXT } from "../mutate.js";
import { BSON, documentsIn } from "../mutate-bson.js";
import { distinct, readLog, recorded, textParser } from "./support.js";

const random = new Random(1);
const DOCUMENTS = random.list(30, 30, () => Buffer.from(Bson.serialize(randomDocument(random))));
const EXAMPLE = recorded("examples/shop-oplog.jsonl");
const reader = new TextEntries("the example");

export const EXAMPLE_ENTRIES = [...reader.push(EXAMPLE), ...reader.end()].map(({ bytes }) => bytes);

const namesIn = (entry, name) => fieldsOf(find(entry, name)?.value() ?? build({})).map((field) => field.name);
const ENTRIES = distinct(
  [...EXAMPLE_ENTRIES, ...documentsIn(recorded("test/debezium/recorded/oplog.bson.gz"))],
  (entry) => `${find(entry, "op").string()} ${find(entry, "ns").string()} ${namesIn(entry, "o")[0]}`,
).filter((entry) => entry.length < 4000 && !/^(config|admin)\.[^$]/.test(find(entry, "ns").string()));

const PATCHED = { _id: 1, a: [1, { b: 2 }, [3]], c: { d: "e" }, f: new Bson.Binary(Buffer.from("abc"), 7) };
const PATCHES = [
  { $v: 2, diff: { d: { c: false }, u: { a: 1 }, i: { g: null } } },
  { $v: 2, diff: { sa: { a: true, l: 5, u0: 1, s1: { u: { b: 3 } }, s2: { a: true, u4: 1 } } } },
  { $v: 2, diff: { b: { f: { o: 1, d: Buffer.from("x") } }, sc: { i: { h: 1 } } } },
  { $v: 1, $set: { "a.1.b": 1, "a.7": 2, "c.x.y": [] }, $unset: { "c.d": true, "a.0": true } },
];

function readDocument(bytes) {
  if (validate(bytes)) return false;
  JSON.parse(toJson(bytes));
  JSON.parse(new PlainJson(() => {}).document(bytes));
  for (const field of fieldsOf(bytes)) keyText(field);
}

function patchDocument(bytes) {
  const [document, patch] = validate(bytes) ? [] : ["document", "patch"].map((name) => find(bytes, name)?.document());
  if (!document || !patch) return false;
  describePatch(patch, new JsonWriter());
  updateDescription(patch, new DriverJson());
  const patched = applyPatch(document, patch) ?? applyPatch(document, patch, true);
  return patched !== undefined;
}

function readStored(json) {
  const document = readStoredJson(json);
  return document !== undefined && toJson(document);
}

const oplogFile = (name, form, seeds) => ({
  ...{ name, form, seeds, kinds: ["usage", "stopped"] },
  run: (bytes) => readLog("oplog", bytes),
});
const lines = (print) =>
  [...ENTRIES, ...DOCUMENTS.slice(0, 15).map(inserted)].map((entry) => Buffer.from(print(entry)));

function inserted(o) {
  return build({ op: "i", ns: "a.b", o, ts: find(ENTRIES[0], "ts") });
}

export const MONGODB = [
  { name: "bson", form: BSON, seeds: DOCUMENTS, kinds: [], run: readDocument },
  {
    name: "diff",
    form: BSON,
    seeds: PATCHES.map((patch) => Buffer.from(Bson.serialize({ document: PATCHED, patch }))),
    kinds: ["stopped"],
    run: patchDocument,
  },
  oplogFile("oplog-bson", BSON, [...lines((entry) => entry), Buffer.concat(EXAMPLE_ENTRIES)]),
  oplogFile("oplog-gzip", BYTES, [gzipSync(Buffer.concat(EXAMPLE_ENTRIES)), gzipSync(gzipSync(EXAMPLE))]),
  oplogFile("oplog-json", TEXT, [...lines(toJson), EXAMPLE]),
  oplogFile("oplog-shell", TEXT, lines(shellText)),
  textParser("demo-paste", [EXAMPLE, ...lines(shellText)], (entries) => applyPaste({ entries, before: "{ _id: 1 }" }), [
    "usage",
    "stopped",
  ]),
  textParser("stored-json", DOCUMENTS.map(toJson), readStored, []),
];
