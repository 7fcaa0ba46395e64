// The frozen files that need no server, as they are and with a later format. The conformance suite gives every target a later checkpoint.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { BSON } from "mongodb";
import { describe, expect, it } from "vitest";
import { CheckpointFile } from "../../dist/library/connector/checkpoint.js";
import { FolderInbox } from "../../dist/library/mend/inbox.js";
import { RejectFile } from "../../dist/library/rejects.js";
import { run } from "../support/cli.js";
import { expectFailure, query, useFolder } from "../support/scenario.js";
import { goOn, newer, raised, SAMPLES, SQLITE, trySync } from "./samples.js";

const file = useFolder();
const textOf = (name) => readFileSync(file(name), "utf8");
const raise = (name) => writeFileSync(file(name), raised(textOf(name)));
const tailrace = (...args) => run(args, { cwd: file() });
const warnings = [];
const reporter = { warn: (message) => warnings.push(message) };

const messageOf = (promise) =>
  promise.then(
    () => "no error",
    ({ message, remedy }) => `${message} ${remedy}`,
  );

async function recordedRejects({ refusedBy }) {
  const rejects = new RejectFile(refusedBy, { state: file("state"), name: "typed" }, reporter);
  const all = [];
  for await (const group of rejects.takeRecorded()) all.push(...group);
  return all;
}

const RECEIPT = "oplog.timestamp.tailrace/receipt";

function openConnector({ connectorTarget }) {
  const [name] = JSON.parse(/^\[".*/m.exec(textOf(RECEIPT))[0]);
  const paths = { oplogFile: file("oplog.timestamp"), folder: file("oplog.timestamp.tailrace") };
  return CheckpointFile.open({ ...paths, sync: { name, targets: [connectorTarget] } }, reporter);
}

describe.each(SAMPLES.filter(({ holds }) => holds === "documents").map((each) => [each.release, each]))(
  "%s",
  (_, sample) => {
    it("has its refused records read again", async () => {
      sample.unpack("rejects", file());
      const rejects = await recordedRejects(sample);
      expect(rejects).toMatchObject([{ ns: "typed.mixed", key: "2" }]);
      expect(BSON.deserialize(Buffer.from(rejects[0].lookup, "base64"))).toEqual({ _id: 2 });
    });

    it("has its oplog.timestamp taken for ours, by the receipt", async () => {
      sample.unpack("connector", file());
      const { isOurs, epoch, marks } = await openConnector(sample);
      expect(isOurs).toBe(true);
      expect(textOf(RECEIPT).split("\n")).toContain(epoch);
      expect(`["rs0", ${marks.get("rs0")}]`).toBe(textOf("oplog.timestamp"));
    });
  },
);

describe("the checksum of the end of a file of lines", () => {
  const sample = SAMPLES.find(({ release, holds }) => release === "85c6e1f" && holds === "documents");
  const TARGET = "jsonl:changes.jsonl";
  const inState = (sql) => query(file("_tailrace.changes.jsonl.state"), sql);

  it.each([
    ["absent", undefined],
    ["of a length that an older release has gone past", "1 0"],
  ])("is stored anew where it was %s", async (_, stale) => {
    sample.unpack("jsonl", file());
    if (stale) inState(`INSERT INTO _tailrace_state VALUES ('default', ':end', '${stale}')`);
    await goOn(file(), sample.log, TARGET);
    const lines = readFileSync(file("changes.jsonl"));
    expect(inState("SELECT value FROM _tailrace_state WHERE key = ':end'")).toEqual([
      { value: `${lines.length} ${crc32(lines.subarray(-4096))}` },
    ]);
  });
});

describe("a later format is refused in", () => {
  const [documents, tables] = SAMPLES.filter(({ without }) => without.length === 0);

  function raiseIn(database, table) {
    query(file(database), `UPDATE ${table} SET value = json_set(value, '$.format', 99) WHERE value LIKE '{"format":%'`);
  }

  it("a checkpoint, by each command that reads one", async () => {
    tables.unpack("stopped", file());
    raiseIn("copy.db", "_tailrace_state");
    const stored = () => query(file("copy.db"), "SELECT * FROM _tailrace_state");
    const before = stored();
    const message = newer("The checkpoint in sqlite:copy.db");
    expectFailure(await trySync(file(), tables.log, SQLITE, "--resync"), 2, message);
    for (const command of ["status", "skip"]) expectFailure(await tailrace(command, SQLITE), 2, message);
    expect(stored()).toEqual(before);
  });

  it("the checkpoint of standard output", async () => {
    documents.unpack("stdout", file());
    raiseIn("state/stdout.state", "_tailrace_state");
    expectFailure(await trySync(file(), documents.log, "-"), 2, newer("The checkpoint in .*"));
  });

  it("a group's state", async () => {
    tables.unpack("group", file());
    raiseIn("copy.db", "_tailrace_state");
    expectFailure(await tailrace("status", SQLITE), 2, newer("The group's state in sqlite:copy.db"));
  });

  it("a lease, which stays its holder's", async () => {
    tables.unpack("relay", file());
    const lease = "_tailrace.copy.db.lease";
    raiseIn(lease, "_tailrace_leases");
    for (const flags of [[], ["--standby"]])
      expectFailure(await trySync(file(), tables.log, SQLITE, ...flags), 2, newer("The lease in sqlite:copy.db"));
    expect(query(file(lease), "SELECT value ->> 'host' AS host FROM _tailrace_leases")).toEqual([{ host: "recorder" }]);
  });

  it.each([
    ["status.json", ["status"]],
    ["stopped.jsonl", ["skip"]],
    ["skipped.jsonl", ["sync", tables.log, SQLITE]],
  ])("%s", async (name, args) => {
    tables.unpack("stopped", file());
    raise(`state/${name}`);
    expectFailure(await tailrace(...args, "--state", "state"), 2, newer(name));
  });

  it("an archive", async () => {
    documents.unpack("archive", file());
    raise("archive/archive.json");
    expectFailure(await trySync(file(), "archive", SQLITE), 2, newer("archive.json"));
  });

  it("the list of refused records, which is kept", async () => {
    documents.unpack("rejects", file());
    raise(`state/rejects/${readdirSync(file("state/rejects"))[0]}`);
    for (const _ of [1, 2]) expect(await messageOf(recordedRejects(documents))).toMatch(newer("jsonl.retrying"));
  });

  it("the receipt of oplog.timestamp", async () => {
    documents.unpack("connector", file());
    writeFileSync(file(RECEIPT), textOf(RECEIPT).replace("format 1", "format 99"));
    expect(await messageOf(openConnector(documents))).toMatch(newer("receipt"));
  });

  it("a request for a repair, with a warning and no answer", () => {
    mkdirSync(file("lane"));
    writeFileSync(file("lane/a.request99"), "");
    const inbox = new FolderInbox(file("lane"), reporter);
    expect(inbox.pending()).toEqual([]);
    inbox.close();
    expect(warnings.at(-1)).toMatch(newer("a.request99"));
    expect(existsSync(file("lane/a.request99"))).toBe(true);
  });
});
