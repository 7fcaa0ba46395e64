import { setTimeout as sleep } from "node:timers/promises";
import type { MysqlConnection } from "../../drivers/mysql/connection.js";
import { ignoringDenied, unavailable } from "../../drivers/mysql/errors.js";
import type { PlacedEvent } from "../binlog/log.js";
import { comparePositions, type Place, toPosition } from "../binlog/position.js";
import { endOfLog } from "./bookmark.js";
import { type DumpOptions, dumpEvents } from "./dump.js";

const PAUSE_MS = 100;
const MOST_FRUITLESS = 50;

/**
 * The events from a place to at least where the log ends now. A dump that meets `KILL QUERY` or a shutdown ends just as
 * a whole one does, so it is taken up again. That cannot be told for a user who may not ask where the log ends.
 */
export async function* dumpToEnd(
  origin: MysqlConnection,
  from: Place,
  options: Omit<DumpOptions, "follow">,
): AsyncGenerator<PlacedEvent[]> {
  const end = await endOfLog(origin).catch(ignoringDenied);
  let reached = from;
  for (let isFirst = true, fruitless = 0; fruitless < MOST_FRUITLESS; isFirst = false, fruitless++) {
    for await (const all of dumpEvents(origin, reached, options)) {
      // A later dump begins by describing its file again.
      const events = isFirst ? all : all.filter((placed) => placed.start < placed.end || placed.file !== reached.file);
      const last = events.at(-1);
      if (!last) continue;
      [reached, fruitless] = [{ file: last.file, offset: last.end }, 0];
      yield events;
    }
    if (!end || options.signal?.aborted || comparePositions(toPosition(reached.file, reached.offset), end) >= 0) return;
    // The last commits are counted before they are synced, and sent only afterwards.
    await sleep(PAUSE_MS);
  }
  throw unavailable(
    origin.peer,
    `it sends its log only up to ${toPosition(reached.file, reached.offset)}, not to ${end}`,
  );
}
