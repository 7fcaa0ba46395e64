// Inputs that once crashed or stalled a parser, as a table for the fuzzer: a parser, an input, and the refusal it must get.
import { PARSERS as ALL } from "./parsers/index.js";

const named = (name) => ALL.find((parser) => parser.name === name);
const long = (unit) => unit.repeat(200_000 / unit.length);

/** The first of a parser's seeds that has `from`, with that replaced. */
const edited = (from, to) => (seeds) => {
  const texts = seeds.map((seed) => seed.toString("latin1"));
  return Buffer.from(texts.find((text) => text.match(from)).replace(from, to), "latin1");
};

const manyKeys = Array.from({ length: 25_000 }, (_, key) => `${key}: 1\n`).join("");

export const REFUSALS = [
  ["duration", long("://a:"), /not a duration/],
  ["config", `source: a\nmaxRate: 5${long("${")}`, /not a rate/],
  ["config", `${manyKeys}7: 2`, /line 25001, column 1, has a duplicate key/],
  ["config", `a:\n  ${"- ".repeat(9000)}b\nc: d`, /nested too deeply/],
  ["connector-config", edited(/secret/, "\\ud800"), /half of a character/],
  ["mysql-address", `mysql:${long("://")}`, /cannot be used/],
  ["http-address", `solr+http://127.0.0.1:1${long("/")}a?ca=none`, /Cannot use the file none/],
  ["http-address", "solr+ftps://127.0.0.1:1/a", /not a valid address/],
  ["http-address", "solr+http://a:%ff@127.0.0.1:1/a", /not UTF-8/],
  ["binlog-flags", `-${long("v")}`, /more than 4096 characters/],
  ["binlog-flags", long("-j\n4\n"), /more than 4096 characters/],
  ["binlog-flags", long("\n"), /more than 100000 arguments/],
  ["connector-flags", `-${long("v")}`, /more than 4096 characters/],
  ["mysql-packets", Buffer.from("02000001fc01", "hex"), /malformed/],
  ["mysql-packets", edited(/-12/, "-1x"), /malformed/],
  ["debezium-rows", edited(/"scale":"\d+"/g, '"scale":{"toString":1}'), /impossible scale/],
  ["debezium-bare-rows", edited(/"ts_ms":\d+/, '"ts_ms":1e21'), /has no time/],
  ["debezium-bare-rows", edited(/"db":"\w*"/, '"db":{"toString":1}'), /source is malformed/],
  ["debezium-bare-rows", edited(/"db":"\w*"/, `"db":${"[".repeat(9000)}${"]".repeat(9000)}`), /nested more than 64/],
  [
    "debezium-documents",
    '{"id":"1"}\n{"op":"u","source":{"connector":"mongodb","ts_ms":1},"updateDescription":{"removedFields":["a\\u0000b"]}}',
    /a path that no document can have/,
  ],
  ["lossless", edited(/(\]\]\}\n.{4})./s, "$1["), /a document in it is malformed/],
  ["lossless", edited(/"time":\d+/, '"time":1e21'), /an origin is malformed/],
  ["lossless", edited(/"columns":/, '"rows":'), /its table is malformed/],
  ["lossless", edited(/\["integer","[-\d]+"/, '["integer","x"'), /a row is malformed/],
  ["lossless", edited(/\["insert",0,null/, '["update",0,null'), /an operation is malformed/],
  ["relay-manifest", edited(/"oplog"/, '{"toString":1}'), /damaged/],
  ["status-file", edited(/"format":1/, '"format":{"toString":1}'), /damaged/],
  ["stop-file", "\nnull", /line 2/],
  ["state", "null", /The checkpoint in t is damaged/],
  ["state", '{"format":1}\n{', /entry collection:a.b is damaged/],
  ["state", '{"format":1}\n{"target":"a.b","copy":{"ranges":1}}', /entry collection:a.b is damaged/],
  ["lease", "null", /The lease in t is damaged/],
  ["lease", '{"format":2}', /has format 2/],
  ["stop-record", "{}", /last stop in t is damaged/],
  ["document-range", '{"order":"index","from":"AAAA"}', /range of the copy is damaged/],
  ["row-range", '{"after":["3"]}', /range of the copy is damaged/],
  ["row-range", '{"after":["31","01","31","61","61"]}', /range of the copy is damaged/],
  ["cluster-point", edited(/"1:2"/, '"x"'), /position of the cluster's shards is damaged/],
  ["search-state", '{"epoch":1,"base":1,"changes":[]}', /The state in t is damaged/],
  ["kafka-layout", '{"version":1,"decimals":"precise"}', /layout of the topics in .* is damaged/],
  ["mysql-indexes", edited(/"name":"a"/, '"name":"b"'), /note of indexes to build is damaged/],
  ["mysql-indexes", edited(/\(`a`\)/, "(`a`), DROP `b`"), /note of indexes to build is damaged/],
  ["mysql-indexes", edited(/\(`a`\)/, "(`a`); DROP TABLE t"), /note of indexes to build is damaged/],
  ["mysql-replies", Buffer.from("000000", "hex"), /malformed/],
  ["mysql-replies", Buffer.from("ff", "hex"), /malformed/],
  ["schema-history", '{"foreignKeys":1}', /definition of d.t is damaged/],
];

export const PARSERS = REFUSALS.map(([name, input, message], place) => {
  const { seeds, run } = named(name);
  return {
    name: `${place}: ${name}`,
    seeds: [typeof input === "function" ? input(seeds) : Buffer.from(input)],
    kinds: [],
    async run(bytes) {
      try {
        await run(bytes);
        return false;
      } catch (error) {
        if (error.name !== "TailraceError" || !message.test(error.message)) throw error;
      }
    },
  };
});
