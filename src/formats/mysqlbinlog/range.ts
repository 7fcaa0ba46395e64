import { type Event, EventType } from "../binlog/event.js";
import { parseGtid, parseMariadbGtid } from "../binlog/events/gtid.js";
import { GtidSet } from "../binlog/gtid-set.js";
import type { RangeOptions } from "./options.js";

const { gtid, anonymousGtid, taggedGtid, mariadbGtid } = EventType;
const GTIDS = new Set<number>([gtid, anonymousGtid, taggedGtid, mariadbGtid]);
const { formatDescription, rotate, stop, incident, previousGtids, gtidList, binlogCheckpoint } = EventType;
const OUTSIDE_TRANSACTIONS = new Set<number>([
  ...[formatDescription, rotate, stop, incident],
  ...[previousGtids, gtidList, binlogCheckpoint],
]);

/** Judges each event by its count, time, server and GTID, as `mysqlbinlog` does. */
export class EventRange {
  private seen = 0;
  private hasBegun = false;
  private isFiltered = false;
  /** For MariaDB, where a set of GTIDs is a position to stop at. */
  private readonly reached = new GtidSet();
  private hasAllIncluded = false;

  constructor(private readonly options: RangeOptions) {}

  /** An event that is `filtered` leaves its offset in MySQL's script. */
  judge(event: Event, isPastEnd: boolean): "print" | "filtered" | "skip" | "stop" {
    const { offset, startTime, stopTime, serverId } = this.options;
    const { type, timestamp } = event;
    const place = this.seen++;
    if (this.hasAllIncluded && (GTIDS.has(type) || OUTSIDE_TRANSACTIONS.has(type))) return "stop";
    if (GTIDS.has(type)) this.isFiltered = this.filters(event);
    if (type !== formatDescription) {
      // Times do not rise evenly, so older events that come later pass.
      this.hasBegun ||= place >= offset && timestamp >= startTime;
      if (!this.hasBegun || (serverId && type !== rotate && event.serverId !== serverId)) return "skip";
    }
    if (isPastEnd || timestamp >= stopTime) return "stop";
    return this.isFiltered && !OUTSIDE_TRANSACTIONS.has(type) ? "filtered" : "print";
  }

  private filters(event: Event): boolean {
    const { includeGtids, excludeGtids } = this.options;
    if (!includeGtids && !excludeGtids) return false;
    const { gtid } = event.type === mariadbGtid ? parseMariadbGtid(event) : parseGtid(event);
    if (!gtid) return includeGtids !== undefined;
    if (includeGtids && event.type === mariadbGtid) {
      this.reached.add(gtid);
      this.hasAllIncluded = this.reached.containsAll(includeGtids);
    }
    return includeGtids?.contains(gtid) === false || excludeGtids?.contains(gtid) === true;
  }
}
