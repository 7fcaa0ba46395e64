import type { Bookmark } from "../../change/position.js";
import type { Cursor, Mark, Recording, StoredPage } from "../../change/recording.js";
import type { LogRequest } from "../../change/source.js";
import type { Entry } from "../../formats/oplog/entry.js";
import { after as isAfter, toTimestamp } from "../../formats/oplog/timestamp.js";
import type { Merged } from "../mongodb/cluster/merge.js";
import { type ClusterPoint, type Prepared, readClusterPoint, type ShardPoint } from "../mongodb/cluster/point.js";
import type { ShardLogs } from "../mongodb/cluster/read.js";
import type { ShardLog } from "../mongodb/cluster/shard-feed.js";
import { coversOplog, cursorFor, RecordedLookup } from "./oplog.js";
import { entriesIn } from "./oplog-pages.js";
import { ENDS_BEFORE, notOfRecording, OTHER_HISTORY } from "./refusals.js";
import type { ShardRuns } from "./shard-pages.js";

/** What only the live cluster can say, of the time before a recording. */
export interface LiveShards {
  lookUp(shard: string, ts: bigint): Promise<Entry | undefined>;
  preparedAt(ts: bigint, preparedBy: bigint): Promise<Record<string, Prepared>>;
}

const shardsOf = ({ cluster }: Bookmark): ClusterPoint["shards"] => (cluster ? readClusterPoint(cluster).shards : {});

/** A point may lie between two shards' entries of one time. */
export function coversShards(reach: Bookmark, point: Bookmark): boolean {
  if (reach.position !== point.position) return coversOplog(reach, point);
  const reached = shardsOf(reach);
  return Object.entries(shardsOf(point)).every(
    ([name, { after }]) => coversOplog(reach, after) || coversOplog(reached[name]?.after ?? reach, after),
  );
}

interface Owned {
  entry: Entry;
  name: string;
  seed: string;
}

function ownedEntries({ bytes, note, end }: StoredPage): Owned[] {
  const shards = Object.entries(shardsOf((end as Mark).point));
  const entries = entriesIn(bytes);
  const runs = note as ShardRuns;
  const owned: Owned[] = [];
  for (let at = 0; at < runs.length; at += 2) {
    const [name, { seed }] = shards[runs[at] as number] as [string, ShardPoint];
    for (let left = runs[at + 1] as number; left > 0; left--)
      owned.push({ entry: entries[owned.length] as Entry, name, seed });
  }
  return owned;
}

/** A cluster's merged oplogs, from a recording. */
export class RecordedShards implements ShardLogs {
  readonly start: ClusterPoint;
  readonly beginsEarly: boolean;
  readonly feeds: ShardLog[] = [];
  private readonly cursor: Cursor;
  private passed: bigint;
  /** The last entry given of each feed. */
  private given: (Owned | undefined)[] = [];
  /** Shards may have entries up to this that lie before the start. */
  private readonly joinsAt: bigint;

  constructor(
    private readonly recording: Recording,
    private readonly request: LogRequest,
    private readonly live?: LiveShards,
  ) {
    this.cursor = cursorFor(recording, request, coversShards);
    // Only a bookmark tells what was under way, so a start that the user named is approached from the one before it.
    const { cluster, position } = request.after.cluster ? request.after : this.cursor.mark.point;
    this.beginsEarly = !request.after.cluster;
    this.start = cluster ? readClusterPoint(cluster) : { shards: {}, prepared: {}, told: [], movedViews: {} };
    this.passed = toTimestamp(position);
    this.joinsAt = this.passed + 1n;
    for (const name of Object.keys(this.start.shards)) this.feedOf(name);
  }

  private feedOf(name: string): ShardLog {
    const known = this.feeds.find((feed) => feed.name === name);
    if (known) return known;
    const { live } = this;
    const own = (page: StoredPage): Entry[] =>
      ownedEntries(page).flatMap((each) => (each.name === name ? each.entry : []));
    const feed = { name, earlier: new RecordedLookup(this.recording, live && ((ts) => live.lookUp(name, ts)), own) };
    this.feeds.push(feed);
    this.given = [...this.given, undefined];
    return feed;
  }

  async preparedAt(ts: bigint, preparedBy: bigint): Promise<Record<string, Prepared>> {
    return (await this.live?.preparedAt(ts, preparedBy)) ?? {};
  }

  private requireSameHistory(name: string, found: Bookmark): void {
    const { position, proof } = this.start.shards[name]?.after ?? {};
    if (position === found.position && proof && found.proof && proof !== found.proof)
      throw notOfRecording(this.recording, this.request.after, OTHER_HISTORY);
  }

  private isEarlier({ entry, name }: Owned): boolean {
    if (entry.ts > this.joinsAt) return false;
    this.requireSameHistory(name, entry.bookmark());
    const reached = this.start.shards[name]?.after.position;
    return entry.ts < this.joinsAt || (reached !== undefined && entry.ts <= toTimestamp(reached));
  }

  /** `present` names the shards that the cluster had. One that has left it must not be in a later bookmark. */
  private merged(owned: Owned, next: Entry | undefined, present: Set<string>): Merged {
    const { entry } = owned;
    const { feeds, start } = this;
    const feed = this.feedOf(owned.name);
    const given = this.given.with(feeds.indexOf(feed), owned);
    const passed = next?.ts === entry.ts ? entry.ts - 1n : entry.ts;
    if (passed > this.passed) this.passed = passed;
    this.given = given;
    const pointOf = (last: Owned | undefined, index: number): [string, ShardPoint][] => {
      const { name } = feeds[index] as ShardLog;
      const point = last ? { seed: last.seed, after: last.entry.bookmark() } : start.shards[name];
      return point && present.has(name) ? [[name, point]] : [];
    };
    return { entry, feed, passed: this.passed, shards: () => Object.fromEntries(given.flatMap(pointOf)) };
  }

  async *pages(): AsyncGenerator<Merged[]> {
    const { recording, request, cursor } = this;
    const { after, until, signal } = request;
    const isPastEnd = until ? isAfter(until) : () => false;
    const hasEnded = (point: Bookmark): boolean =>
      until !== undefined && until.time === undefined && coversOplog(point, until);
    for (const [name, point] of Object.entries(shardsOf(cursor.mark.point))) this.requireSameHistory(name, point.after);
    let isJoined = !after.cluster || coversOplog(cursor.mark.point, after);
    if (isJoined) yield [];
    if (hasEnded(cursor.mark.point)) return;
    for await (const pages of cursor.pages(signal)) {
      for (const page of pages) {
        const { point } = page.end as Mark;
        const present = new Set(Object.keys(shardsOf(point)));
        const owned = ownedEntries(page).filter((each) => !this.isEarlier(each));
        const inRange = owned.filter(({ entry }) => !isPastEnd(entry));
        isJoined ||= coversOplog(point, after);
        if (isJoined) yield inRange.map((each, index) => this.merged(each, inRange[index + 1]?.entry, present));
        if (inRange.length < owned.length || hasEnded(point)) return;
      }
    }
    if (!isJoined && !signal.aborted) throw notOfRecording(recording, after, ENDS_BEFORE);
  }
}
