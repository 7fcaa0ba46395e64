import type { LogRequest } from "../../../change/source.js";
import type { MongoConnection } from "../../../drivers/mongodb/connection.js";
import { after, earliest, latest, toTimestamp } from "../../../formats/oplog/timestamp.js";
import type { StreamPage } from "./cursor.js";
import { streamPages } from "./feed.js";
import { whileNoShardLeaves } from "./removed.js";
import { selectedWrites, WITHHOLD_OVERSIZED } from "./stages.js";

const SECOND = 1n << 32n;

/** The pages of a request's range. A point that is named by a time lies somewhere in the second after its position. */
export async function* pagesInRange(connection: MongoConnection, request: LogRequest): AsyncGenerator<StreamPage> {
  const { after: start, until, selection, signal } = request;
  const startTs = toTimestamp(start.position);
  const isPastStart = after(start);
  const isPastEnd = until ? after(until) : () => false;
  const stages = [...selectedWrites(selection), WITHHOLD_OVERSIZED];
  const pages = streamPages(connection, { databases: selection.namedDatabases(), stages, after: startTs, signal });
  let hasBegun = start.time === undefined;
  let lastGiven = startTs;
  for await (const page of connection.isMongos ? whileNoShardLeaves(connection, pages) : pages) {
    const first = hasBegun ? 0 : page.events.findIndex(isPastStart);
    hasBegun ||= first >= 0 || page.passed >= startTs + SECOND;
    const begun = first < 0 ? [] : page.events.slice(first);
    const end = begun.findIndex(isPastEnd);
    const events = end < 0 ? begun : begun.slice(0, end);
    lastGiven = events.at(-1)?.ts ?? lastGiven;
    if (!until) {
      yield { ...page, events, passed: hasBegun ? page.passed : startTs };
      continue;
    }
    const untilTs = toTimestamp(until.position);
    const limit = latest([lastGiven, untilTs]);
    const hasEnded = end >= 0 || page.passed >= untilTs + (until.time === undefined ? 0n : SECOND);
    yield {
      ...(!hasEnded && page),
      events,
      passed: hasBegun ? earliest(hasEnded ? [limit] : [limit, page.passed]) : startTs,
    };
    if (hasEnded) return;
  }
}
