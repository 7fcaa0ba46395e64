import { UUID } from "mongodb";
import { splitNamespace } from "../../../change/change.js";
import { TailraceError } from "../../../change/errors.js";
import type { LogRequest } from "../../../change/source.js";
import type { MongoConnection } from "../../../drivers/mongodb/connection.js";
import { Code, ignoring } from "../../../drivers/mongodb/errors.js";
import { describePosition, toTimestamp } from "../../../formats/oplog/timestamp.js";
import { RESYNC } from "../oplog.js";
import { committedTime, newestTime } from "./clock.js";
import { eventsUntil } from "./feed.js";
import { pointOf, type Witness } from "./point.js";
import { ONLY_DDL } from "./stages.js";

const WITHOUT_DOCUMENTS = { $unset: ["fullDocument", "rawUpdateDescription"] };

async function hasEvent(connection: MongoConnection, database: string, event: Witness["event"] & {}): Promise<boolean> {
  const ts = toTimestamp(event.position);
  if ((await newestTime(connection)) < ts) return false;
  const request = { databases: [database], stages: [WITHOUT_DOCUMENTS], after: ts - 1n };
  for await (const { time } of eventsUntil(connection, request, ts)) if (time === event.time) return true;
  return false;
}

/** Whether the source has the collection, or can show that it has lost it since `after`. */
async function hadCollection(connection: MongoConnection, ns: string, id: string, after: bigint): Promise<boolean> {
  const [database] = splitNamespace(ns);
  const listing = { listCollections: 1, filter: { "info.uuid": new UUID(id) } };
  if ((await connection.all(database, listing, "primaryPreferred")).length > 0) return true;
  const request = { databases: [database], stages: [ONLY_DDL], after };
  for await (const event of eventsUntil(connection, request, (await committedTime(connection)).ts)) {
    // A cluster can replace a collection by one of the same name, and not tell of the old one.
    if (event.bytes.includes(id, 0, "hex") || (connection.isMongos && event.ns === ns)) return true;
  }
  return false;
}

/** Refuses a change stream's bookmark that is from another history. A server accepts any cluster time as a start. */
export async function requireWitness(connection: MongoConnection, { after, selection }: LogRequest): Promise<void> {
  const { ns, id, event } = pointOf(after).witness ?? {};
  if (!ns || !selection.has(ns)) return;
  const ts = toTimestamp(after.position);
  const ifTooOld = ignoring(Code.changeStreamHistoryLost);
  const isSame =
    (event && (await hasEvent(connection, splitNamespace(ns)[0], event).catch(ifTooOld))) ??
    (id && (await hadCollection(connection, ns, id, ts).catch(ifTooOld)));
  if (isSame !== false) return;
  throw new TailraceError(
    "position-lost",
    `${connection.peer.title} does not have ${ns} as it was at the checkpoint, ${describePosition(ts)}: it is ` +
      "another source, or it was restored from a backup.",
    `Check the source's address. If it is the right one: ${RESYNC}`,
  );
}
