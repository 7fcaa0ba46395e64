// Options are seen through the printed config, so nothing here connects to anything.
import { readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { Selection } from "../../dist/change/selection.js";
import { applyFlags, parseFlags } from "../../dist/cli/connector/flags.js";
import { LogFile } from "../../dist/cli/connector/log-file.js";
import { checkConnectorConfig, readConnectorFile } from "../../dist/library/connector/config.js";
import { nativeConfig } from "../../dist/library/connector/native-config.js";
import { translate } from "../../dist/library/connector/translate.js";
import { run } from "../support/cli.js";
import { expectFailure, useFolder } from "../support/scenario.js";

const file = useFolder();
const MONGO = { docManager: "mongo_doc_manager", targetURL: "copy.invalid" };
const ELASTIC = { docManager: "elastic2_doc_manager", targetURL: "search.invalid" };

async function printed(options, flags = "") {
  const warnings = [];
  const reporter = { warn: (message) => warnings.push(message) };
  const base = { mainAddress: "db.invalid", oplogFile: file("oplog.timestamp"), docManagers: [MONGO] };
  writeFileSync(file("config.json"), typeof options === "string" ? options : JSON.stringify({ ...base, ...options }));
  const given = await readConnectorFile(file("config.json"), reporter);
  applyFlags(given, parseFlags(flags.split(" ").filter(Boolean)));
  return { ...parse(await nativeConfig(translate(checkConnectorConfig(given), reporter))), warnings };
}

describe("mongo-connector's options", () => {
  it("give the name under which earlier releases stored the checkpoint", async () => {
    expect((await printed({ oplogFile: "/nowhere/oplog.timestamp" })).name).toBe("mongo-connector-b38aa4bb9b84");
  });

  it("become a native config that shows no password", async () => {
    const solr = { docManager: "solr_doc_manager", targetURL: "http://me:s3cr@solr.invalid/solr/a/", uniqueKey: "id" };
    const clientOptions = { http_auth: ["me", "s3cr:@"], use_ssl: true, ca_certs: "/ca.pem", timeout: 200 };
    const config = {
      mainAddress: "a.invalid:1,b.invalid:2",
      authentication: { adminUsername: "r@t", password: "file's", __passwordFile: "x" },
      ssl: { sslCACerts: "/ca.pem" },
      docManagers: [
        solr,
        { ...ELASTIC, targetURL: ["e.invalid", "f.invalid:1"], bulkSize: 50, args: { clientOptions } },
      ],
    };
    writeFileSync(file("config.json"), JSON.stringify(config));
    writeFileSync(file("oplog.timestamp"), '[["a", 7301444403200000003], ["b", 7301444403200000001]]');
    const flags = ["--print-config", "-c", "config.json", "-p", "-s3cr", "--auto-commit-interval=2"];
    const { stdout, stderr } = await run(["mongo-connector", ...flags], { cwd: file() });
    expect(stdout + stderr).not.toContain("s3cr");
    expect(parse(stdout)).toMatchObject({
      source: "mongodb://r%40t:${SOURCE_PASSWORD}@a.invalid:1,b.invalid:2/?authSource=admin&tls=true&tlsCAFile=/ca.pem",
      targets: [
        "solr+http://me:${TARGET1_PASSWORD}@solr.invalid/solr/a?layout=mongo-connector&commit=2000ms&uniqueKey=id",
        "elasticsearch+https://me:${TARGET2_PASSWORD}@e.invalid:9200/?node=f.invalid:1&ca=/ca.pem&layout=mongo-connector&commit=core&bulk=50",
      ],
      ...{ from: "1700000000:2", overlapUntil: "now", timeout: "200s" },
    });
    expectFailure(await run(["mongo-connector", ...flags, "s3cr"], { cwd: file() }), 2, /^(?!.*s3cr).*Argument 7/s);
  });

  it("select the same in the old form, in the new, and as flags", async () => {
    const old = {
      include: ["a.*", "a.keep", "b.c"],
      exclude: ["*.log"],
      mapping: { "a.*": "z.*" },
      __gridfs: ["a.fs"],
    };
    const forms = [
      await printed({ namespaces: old }),
      await printed({ namespaces: { "a.*": "z.*", "a.keep": {}, "b.c": true, "*.log": false } }),
      await printed({ namespaces: { include: ["gone.*"] } }, "-n a.*,a.keep,b.c -g z.*,a.keep,b.c -x *.log"),
      await printed({ namespaces: { "a.*": { rename: "z.*" }, "*.log": false } }, "-n a.keep,b.c"),
    ];
    for (const rules of forms) {
      const selection = new Selection(rules);
      const names = ["a.x", "a.keep", "a.log", "a.x.log", "a.system.js", "a.my.system.js", "b.c", "b.d", "gone.x"];
      expect(names.filter((ns) => selection.has(ns)).map((ns) => selection.target(ns))).toEqual([
        "z.x",
        "a.keep",
        "z.x.log",
        "z.my.system.js",
        "b.c",
      ]);
    }
  });

  it("keep a pattern without dots from widening in a later run", () => {
    const within = (now, before) =>
      new Selection({ include: [now], exclude: [], rename: [] }).isWithin({
        include: [before],
        exclude: [],
        rename: [],
      });
    expect([within("[^.]*.a", "*.a"), within("[^.]*.a", "[^.]*.a"), within("*.a", "[^.]*.a")]).toEqual([
      true,
      true,
      false,
    ]);
  });

  it("unite fields, keep _id, and warn of what is ignored", async () => {
    const namespaces = { "a.*": { excludeFields: ["x"] }, "a.b": true };
    const { shapes, warnings } = await printed(
      { namespaces, exclude_fields: ["y"], noDumb: true, __off: 1 },
      "-e _id,z",
    );
    expect(shapes).toEqual([
      { match: "a.b", exclude: ["z"] },
      { match: "a.*", exclude: ["z", "x"] },
    ]);
    expect(warnings.join("\n")).toMatch(/^There is no option "noDumb".*"noDump"\?\n_id cannot be excluded/);
    expect((await printed({ fields: ["a"], exclude_fields: ["b"] })).shapes).toEqual([{ match: "*", include: ["a"] }]);
  });

  it("give the same pipeline in any order, and warn of a name that only looks right", async () => {
    const [one, other] = [
      { "a.b": true, "a.c": true },
      { "a.c": true, "a.b": true },
    ];
    expect(await printed({ namespaces: one })).toEqual(await printed({ namespaces: other }));
    expect((await printed({ fields: ["cafe\u0301"] })).warnings).toEqual([
      expect.stringMatching(/line 1 has an accent/),
    ]);
  });

  it.each([
    [{ docManagers: [{ ...ELASTIC, args: { aws: { region: "r" } } }] }, "", /args\.aws cannot be honoured/],
    [{ docManagers: [{ ...ELASTIC, args: { clientOptions: { verify_certs: false } } }] }, "", /verify_certs cannot/],
    [{ docManagers: [{ ...MONGO, docManagerClassPath: "my.Manager" }] }, "", /docManagerClassPath my\.Manager cannot/],
    [{}, "-d neo4j_doc_manager", /docManager neo4j_doc_manager cannot/],
    [{ docManagers: [] }, "-t x.invalid", /No docManager/],
    [{ docManagers: [MONGO, ELASTIC] }, "--gridfs-set a.fs", /gridfs .* cannot be honoured with elasticsearch/],
    [{}, "--ssl-keyfile k.pem", /sslKeyfile/],
    [{ noDump: "false" }, "", /noDump must be true or false/],
    [{ Fields: ["a"] }, "", /no option "Fields"/],
    [{ logging: [] }, "--stdout", /logging must be an object/],
    [{}, "--stdout -w a.log", /Only one of/],
    [{}, "--log", /--log is unknown, or begins several/],
    [{}, "--batch-size many", /must be a number/],
    [{}, "-a me", /either a password or a passwordFile/],
    [{}, "-n a.b,a.c -g x.y", /as many names/],
    [{}, "-n a.b,a.b", /listed twice/],
    [{}, "-n a.b -x a.b", /both included and excluded/],
    [{}, "-n shop", /not DATABASE\.COLLECTION/],
    [{}, "-n a.b,a.c -g a.d,a.d", /both be written to a\.d/],
    [{}, "-n a.b,c.d -g a.b,a.d", /databases a and c/],
    [{}, "-n a*.b -g a.b*", /\* in the same part/],
    [{}, "-n local.a", /the server's own/],
    [{ namespaces: { "a.fs": { gridfs: true, rename: "a.gs" } } }, "", /cannot be renamed/],
    [{ namespaces: { "a.b": 1 } }, "", /a\.b must be true, false/],
    [{ namespaces: { "a.b": { includeFields: ["x"] } } }, "-e y", /both fields to keep and/],
    ['{"authentication": {"password": "s3cr" "x": 1}}', "", /^(?!.*s3cr).*line 1, column 40, is not JSON/],
    [`{"a": ${"[".repeat(100_000)}`, "", /nested too deeply/],
  ])("are refused by name: case %#", async (options, flags, cause) => {
    await expect(printed(options, flags)).rejects.toMatchObject({ exitCode: 2, message: expect.stringMatching(cause) });
  });

  it.each(['["rs0", 7.3014444032e18]', '["rs0", "73"]', '["rs0"]', '{"rs0": 1}', '[["a", 1], ["a", 2]]'])(
    "take no position from %s",
    async (text) => {
      writeFileSync(file("oplog.timestamp"), text);
      await expect(printed({})).rejects.toMatchObject({ exitCode: 2, remedy: expect.stringMatching(/new dump/) });
    },
  );
});

describe("mongo-connector's log file", () => {
  // 2 March 2026 is a Monday.
  const march = (day, hour = 12) => new Date(2026, 2, day, hour);

  function logged(options, times) {
    writeFileSync(file("a.log"), "");
    utimesSync(file("a.log"), march(2), march(2));
    const log = new LogFile(file("a.log"), options);
    for (const [place, time] of times.entries()) log.write(String(place), time);
    return Object.fromEntries(readdirSync(file()).map((name) => [name, readFileSync(file(name), "utf8")]));
  }

  it("rotates at midnight, and keeps so many old files", () => {
    writeFileSync(file("a.log.mine"), "");
    expect(logged({ rotationBackups: 1 }, [march(2, 23), march(3, 0), march(3, 23), march(4)])).toEqual({
      "a.log": "3\n",
      "a.log.2026-03-03": "1\n2\n",
      "a.log.mine": "",
    });
  });

  it("rotates at the end of a weekday", () => {
    expect(logged({ rotationWhen: "W2" }, [march(4, 23), march(5, 0)])).toEqual({
      "a.log": "1\n",
      "a.log.2026-03-02": "0\n",
    });
  });

  it("rotates by hours", () => {
    expect(logged({ rotationWhen: "h", rotationInterval: 2 }, [march(2, 13), march(2, 14)])).toEqual({
      "a.log": "1\n",
      "a.log.2026-03-02_12": "0\n",
    });
  });
});
