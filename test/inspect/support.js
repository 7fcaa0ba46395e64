import { Double } from "mongodb";
import { expect } from "vitest";
import { run } from "../support/cli.js";
import { expectSuccess } from "../support/scenario.js";

/** The `--json` of a command that succeeds. */
export async function json(...args) {
  return JSON.parse(expectSuccess(await run([...args, "--json"])).stdout);
}

export const complaints = ({ findings }) => findings.filter(({ level }) => level === "fault" || level === "fatal");

/** The one finding of a kind, which must say what was found, what is needed, and what to do. */
export function complaint({ findings }, check, level) {
  const found = findings.filter((finding) => finding.check === check && finding.level === level);
  expect(found, JSON.stringify(findings, undefined, 1)).toHaveLength(1);
  for (const part of ["found", "needed", "fix"]) expect(found[0][part], part).toMatch(/\S/);
  return found[0];
}

/** Runs a printed command as mongosh would, on a client of the driver. */
export function inMongosh(client, command) {
  const adminCommand = (document) => client.db("admin").command(document);
  const getSiblingDB = (name) => ({
    grantRolesToUser: (user, roles) => client.db(name).command({ grantRolesToUser: user, roles }),
  });
  return new Function("db", "Double", `return ${command}`)({ adminCommand, getSiblingDB }, (n) => new Double(n));
}

/** What `db.getReplicationInfo()` asks of a member, and works out. */
export async function replicationInfo(client) {
  const local = client.db("local");
  const { maxSize, size } = await local.command({ collStats: "oplog.rs" });
  const edge = async ($natural) => (await local.collection("oplog.rs").findOne({}, { sort: { $natural } })).ts.t;
  const [first, last] = [await edge(1), await edge(-1)];
  const iso = (seconds) => new Date(seconds * 1000).toISOString();
  return {
    capacityBytes: maxSize,
    usedBytes: size,
    firstTime: iso(first),
    lastTime: iso(last),
    windowSeconds: last - first,
  };
}
