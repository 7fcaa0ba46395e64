import { type Change, groupByNamespace, splitNamespace } from "../../change/change.js";
import { TailraceError } from "../../change/errors.js";
import { MongoConnection } from "../../drivers/mongodb/connection.js";
import { JsonWriter } from "../../formats/bson/json.js";
import { find } from "../../formats/bson/scan.js";
import { build } from "../../formats/bson/write.js";
import { type Job, sideNames, Tally, type UndoResult } from "../job.js";
import type { Log } from "../range.js";
import type { DiskList } from "../scratch.js";
import { warnIfPart } from "./parts.js";
import { NARROW, nameOf, Plan, type Step } from "./plan.js";
import { insertAll, reverseAll } from "./writer.js";

const ROLES = "the role readWrite on the selected databases";
const canonical = new JsonWriter(true);

const opOf = ({ before, after }: Step) => (!before ? "insert" : after ? "update" : "delete");

async function describe(connection: MongoConnection, ns: string): Promise<Buffer | undefined> {
  const [database, name] = splitNamespace(ns);
  return (await connection.all(database, { listCollections: 1, filter: { name } }))[0];
}

/** `isSource`: a restored copy has other ids, but on the source another id is another collection. */
async function judgeCollections(connection: MongoConnection, { collections, refusals }: Plan, isSource: boolean) {
  for (const [ns, id] of collections) {
    const info = await describe(connection, ns);
    const idNow = info && find(info, "info", "uuid")?.binary()?.toString("hex");
    if (!info || (isSource && id && idNow !== id.replaceAll("-", "")))
      refusals.add(`${ns} has been dropped or renamed since.`, NARROW, { ns });
    else if (find(info, "options", "timeseries"))
      refusals.add(`${ns} holds a time series, whose log is of buckets.`, NARROW, { ns });
    else if (find(info, "options", "capped")?.number())
      refusals.add(`${ns} is capped, and takes no write in a transaction.`, NARROW, { ns });
  }
}

/** Each document once, in the earliest state that the range replaced. */
function earliestStates({ steps }: Plan, { scratch }: Job<Change>): DiskList<Step> {
  const [earliest, seen] = [scratch.list<Step>(), scratch.map<true>()];
  for (const page of steps.pages("oldest first")) {
    for (const step of page) {
      if (!step.before || seen.get(nameOf(step))) continue;
      seen.set(nameOf(step), true);
      earliest.push(step);
    }
  }
  return earliest;
}

async function recover(
  connection: MongoConnection,
  steps: DiskList<Step>,
  sides: Map<string, string>,
  job: Job<Change>,
) {
  for (const side of sides.values()) {
    if (await describe(connection, side))
      throw new TailraceError("usage", `${side} exists already.`, "Give --into the name of a new collection.");
  }
  for (const page of steps.pages("oldest first")) {
    job.signal.throwIfAborted();
    for (const [ns, group] of groupByNamespace(page)) await insertAll(connection, sides.get(ns) as string, group);
  }
}

/** What `--apply` would do: `op` is the write that reverses the change, and `expect` the document that it left. */
function lineOf(step: Step, side: string | undefined): string {
  const { ns, position, key, before, after } = step;
  const op = side || !after ? "insert" : before ? "update" : "delete";
  const expect = side ? undefined : (after ?? undefined);
  return `${canonical.document(build({ op, ns: side ?? ns, position, key, expect, restore: before ?? undefined }))}\n`;
}

async function run(log: Log<Change>, job: Job<Change>, connection: MongoConnection | undefined, isLive: boolean) {
  const { into, reporter } = job;
  const plan = await new Plan(log, job).make(connection);
  if (job.range.only && plan.first) await warnIfPart(log, plan.first, job);
  if (into) plan.refusals.warn(reporter);
  else {
    if (connection) await judgeCollections(connection, plan, isLive);
    plan.refusals.throwIfAny();
  }
  const steps = into ? earliestStates(plan, job) : plan.steps;
  const tally = new Tally(reporter);
  for (const page of steps.pages("oldest first")) for (const step of page) tally.count(step.ns, opOf(step));
  if (steps.length === 0) return tally.result;
  const sides = into ? sideNames(into, Object.keys(tally.result.namespaces)) : undefined;
  if (!connection || !job.apply) {
    for (const page of steps.pages("newest first")) {
      job.signal.throwIfAborted();
      await job.write(page.map((step) => lineOf(step, sides?.get(step.ns))).join(""));
    }
  } else if (sides) {
    await recover(connection, steps, sides, job);
    tally.result.applied = true;
  } else await reverseAll(connection, steps, job, tally);
  return tally.result;
}

export async function undoDocuments(log: Log<Change>, job: Job<Change>, isLive: boolean): Promise<UndoResult> {
  const { server, timeout } = job;
  if (!server) return run(log, job, undefined, isLive);
  const connection = await MongoConnection.open(server, { title: `The server ${server.label}`, roles: ROLES }, timeout);
  try {
    return await connection.explain(run(log, job, connection, isLive));
  } finally {
    await connection.close();
  }
}
