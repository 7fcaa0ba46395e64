// What users type, as a flag or into a file.

import { parsePosition } from "../../../dist/change/position.js";
import { Selection } from "../../../dist/change/selection.js";
import { parseBytes, parseDuration, parseRate } from "../../../dist/change/units.js";
import { BinlogFlags } from "../../../dist/cli/binlog/flags.js";
import { requireSoundFlags, scriptOptions } from "../../../dist/cli/binlog/settings.js";
import { parseFlags } from "../../../dist/cli/connector/flags.js";
import { HttpServer } from "../../../dist/drivers/http.js";
import { KafkaAddress } from "../../../dist/drivers/kafka/address.js";
import { endpointOf } from "../../../dist/drivers/mysql/address.js";
import { GtidSet } from "../../../dist/formats/binlog/gtid-set.js";
import { locateFixed } from "../../../dist/formats/oplog/timestamp.js";
import { parseAddress } from "../../../dist/library/address.js";
import { changeFilter } from "../../../dist/library/change-filter.js";
import { readConfigFile } from "../../../dist/library/config-file.js";
import { checkConnectorConfig, readConnectorFile } from "../../../dist/library/connector/config.js";
import { readTimestampFile } from "../../../dist/library/connector/timestamp-file.js";
import { translate } from "../../../dist/library/connector/translate.js";
import { checkShapes, compileShape, inShape } from "../../../dist/library/shapes/config.js";
import { checkSyncOptions } from "../../../dist/library/validate.js";
import { parseListenAddress } from "../../../dist/monitor/web-server.js";
import { parseCondition } from "../../../dist/shaping/condition.js";
import { listedIn } from "../../../dist/sources/files/binlog/find.js";
import { QUIET, saved, textParser } from "./support.js";

const UUID = "3e11fa47-71ca-11e1-9e33-c80aa9429562";

const YAML_CONFIG = `# The shop's copy
source: mongodb://app:secret@127.0.0.1:27017/?replicaSet=rs0
targets:
  - sqlite:copy.db
include: ["shop.*", "café.*"]
rename:
  shop.*: store.*
maxRate: 50MB/s
batchOps: 2000
shapes:
  - match: shop.users
    where: { status: { $in: [active, on trial] }, age: { $gte: 18 } }
    exclude: [password, cards.number]
    rename: { addr: address }
    columns:
      city: { path: address.city, type: text }
`;

const JSON_CONFIG = {
  source: ["a.bson"],
  target: "jsonl:-",
  from: "1:2",
  resync: true,
  shapes: [{ match: "a", mask: ["b"] }],
};

const CONNECTOR_CONFIG = {
  __comment: "For the shop",
  mainAddress: "127.0.0.1:27017",
  batchSize: 1000,
  noDump: false,
  authentication: { adminUsername: "admin", password: "secret" },
  namespaces: { "shop.users": { rename: "store.people", excludeFields: ["a.b"] }, "café.*": true, "shop.logs": false },
  docManagers: [
    {
      docManager: "solr_doc_manager",
      targetURL: "http://127.0.0.1:8983/solr/a",
      uniqueKey: "id",
      autoCommitInterval: 1,
    },
    { docManager: "elastic2_doc_manager", targetURL: ["127.0.0.1:9200"], args: { clientOptions: { timeout: 200 } } },
  ],
};

async function readConfig(_, bytes) {
  const { shapes = [] } = checkSyncOptions(await readConfigFile(saved("config", bytes)));
  for (const [index, shape] of checkShapes(shapes).entries())
    inShape(index, () => compileShape(shape, "documents", {}));
}

async function readConnectorConfig(_, bytes) {
  translate(checkConnectorConfig(await readConnectorFile(saved("config", bytes), QUIET)), QUIET);
}

function readPosition(text) {
  const spec = parsePosition(text, 1e12);
  if (spec.kind === "time" || spec.kind === "native") locateFixed(spec, "before");
}

function readGtids(text) {
  const set = GtidSet.parse(text);
  return set.containsAll(GtidSet.parse(`${set}`)) && set.encode();
}

function select(text) {
  const [include = "", exclude = "", rename = "", ns = ""] = text.split("\n");
  const rules = { include: [include], exclude: [exclude], rename: [rename] };
  const selection = new Selection(rules);
  return [selection.has(ns), selection.target(ns), selection.namedDatabases(), selection.isWithin(rules)];
}

function readCondition(text) {
  let query;
  try {
    query = JSON.parse(text);
  } catch {
    return false;
  }
  return inShape(0, () => parseCondition(query));
}

function readBinlogFlags(text) {
  const flags = new BinlogFlags(text.split("\n"));
  requireSoundFlags(flags);
  scriptOptions(flags);
}

/** None of these connects. */
const address = (name, seed, read) =>
  textParser(name, [seed], (text) => {
    saved("secret", "p@ss\n");
    return read(parseAddress(text));
  });

export const TYPED = [
  textParser("config", [YAML_CONFIG, JSON.stringify(JSON_CONFIG)], readConfig),
  textParser("connector-config", [JSON.stringify(CONNECTOR_CONFIG, undefined, 1)], readConnectorConfig),
  textParser("oplog.timestamp", ['["rs0", 7723456789012345678]', '[["a", 1], ["b", 2]]'], (_, bytes) =>
    readTimestampFile(saved("oplog.timestamp", bytes)),
  ),
  textParser(
    "binlog-index",
    ["./binlog.000001\n/var/log/binlog.000002.gz\n"],
    async (_, bytes) => (await listedIn(saved("a.index", bytes)))[0] !== "a.index",
    [],
  ),
  textParser("position", ["1798221000:1", "2026-03-01T09:30:00.123+01:00", "40m-ago"], readPosition),
  textParser("gtid-set", [`${UUID}:1-5:7:9:tag:3-4,\n${UUID.replace("3", "4")}:8`, "0-1-5,1-2-6,2-2-7"], readGtids),
  textParser("size", ["1.5 MiB"], (text) => [parseRate(text), parseBytes(text)]),
  textParser("duration", ["1.5h"], parseDuration),
  textParser("glob", ["shop.*\n*.tmp[^.]*\nshop.*=store.*\nshop.users"], select),
  textParser(
    "condition",
    ['{"$or":[{"a.b":{"$in":[1,"x",null]}},{"c":{"$gte":2,"$exists":true}}],"d":1}'],
    readCondition,
  ),
  textParser("key", ['{"_id": {"a": Long("1"), "b": "c d"}}', "ObjectId('0123456789abcdef01234567')"], (text) =>
    Promise.all(["documents", "tables"].map((holds) => changeFilter({ op: [], key: [text] }, holds, QUIET))),
  ),
  textParser("listen-address", ["[::1]:9464", "127.0.0.1:0"], parseListenAddress),
  address("mysql-address", "mysql://a%40:${file:secret}@127.0.0.1:3306?ssl-mode=required", (given) =>
    endpointOf(given, { title: "It" }),
  ),
  address(
    "kafka-address",
    "kafka://a:b%20@127.0.0.1:9092,[::1]/shop?sasl=plain&tls=false",
    (given) => new KafkaAddress(given, "It", []),
  ),
  address("http-address", "solr+http://a:b%20@127.0.0.1:8983/solr/a/?apiKey=", (given) =>
    new HttpServer(given, { timeout: 1 }, []).close(),
  ),
  textParser(
    "binlog-flags",
    [`-vv\n--start-datetime=2026-03-01 09:30:00\n--rewrite-db=a->b\n-j\n4\n--exclude-gtids=${UUID}:1\nfile`],
    readBinlogFlags,
  ),
  textParser("connector-flags", ["-m\n127.0.0.1:1\n-n\na.b,c.*\n-g\nd.e,f.*\n--batch-size=5\n--no-dump\n-v"], (text) =>
    parseFlags(text.split("\n")),
  ),
];
