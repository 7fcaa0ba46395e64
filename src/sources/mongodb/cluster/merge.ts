import { setTimeout as sleep } from "node:timers/promises";
import type { Reporter } from "../../../change/context.js";
import type { Bookmark } from "../../../change/position.js";
import type { LogRequest } from "../../../change/source.js";
import type { Entry } from "../../../formats/oplog/entry.js";
import { earliest, latest, toTimestamp } from "../../../formats/oplog/timestamp.js";
import type { Cluster, Topology } from "./cluster.js";
import { joiningPoint, missedShard, openRemoved, removalTime } from "./membership.js";
import type { ClusterPoint, ShardPoint } from "./point.js";
import type { Shard } from "./shard.js";
import { END, ShardFeed, type ShardLog } from "./shard-feed.js";

/** How long a shard may hold the others back before it is asked to log a no-op. */
const PATIENCE_MS = 25;

/** An entry in the cluster's order, with the point just after it. */
export interface Merged {
  entry: Entry;
  feed: ShardLog;
  /** No shard has anything left at or before this. Shards can log at the same time, so it may be short of the entry's. */
  passed: bigint;
  shards(): ClusterPoint["shards"];
}

/** The oplogs of all the shards, in the order of cluster time. An entry is given once every shard has passed its time. */
export class MergedOplogs {
  feeds: ShardFeed[] = [];
  /** The last entry given of each feed. */
  private given: (Entry | undefined)[] = [];
  private passed: bigint;
  private changedAt: bigint | undefined;

  constructor(
    private readonly cluster: Cluster,
    private readonly request: LogRequest,
    private readonly reporter: Reporter,
  ) {
    this.passed = toTimestamp(request.after.position);
  }

  /** The first page, which is empty, comes once every shard has found its place. */
  async *pages({ shards }: ClusterPoint): AsyncGenerator<Merged[]> {
    try {
      await this.open(shards);
      await this.follow(await this.cluster.topology());
      yield [];
      while (!this.request.signal.aborted) {
        yield this.release(await this.frontier());
        const waiting = this.feeds.filter(({ wantsMore }) => wantsMore);
        if (waiting.length > 0) await this.advance(waiting);
        else if (this.feeds.every(({ head }) => !head)) return;
      }
    } finally {
      for (const feed of this.feeds) feed.close();
    }
  }

  private add(shard: Shard, after: Bookmark): ShardFeed {
    const feed = new ShardFeed(shard, after, this.request);
    this.feeds = [...this.feeds, feed];
    this.given = [...this.given, undefined];
    return feed;
  }

  private async open(shards: Record<string, ShardPoint>): Promise<void> {
    const { seeds, changedAt } = await this.cluster.topology();
    for (const [name, { seed, after }] of Object.entries(shards)) {
      const present = seeds.get(name);
      if (present) this.add(await this.cluster.shard(name, present), after);
      else if (this.passed < changedAt) this.add(await openRemoved(this.cluster, name, seed, this.passed), after);
    }
    await Promise.all(this.feeds.map((feed) => feed.refill()));
  }

  /** How far entries may be given. The shards are listed after they were fetched, so that none can be missing. */
  private async frontier(): Promise<bigint> {
    const pending = this.feeds.filter(({ head }) => head);
    const leader = pending.length > 0 ? pending.reduce((a, b) => (b.known > a.known ? b : a)) : undefined;
    await this.follow(await this.cluster.topology(await leader?.shard.clock()));
    return earliest(this.feeds.map(({ known }) => known));
  }

  private async follow({ seeds, changedAt }: Topology): Promise<void> {
    if (changedAt !== this.changedAt) await this.requireNoneMissed(seeds);
    this.changedAt = changedAt;
    for (const [name, seed] of seeds) {
      if (this.feeds.some(({ shard }) => shard.name === name)) continue;
      const shard = await this.cluster.shard(name, seed);
      await this.add(shard, await joiningPoint(this.cluster, shard, this.passed, this.request)).refill();
    }
    for (const feed of this.feeds.filter(({ shard }) => !seeds.has(shard.name))) {
      if (feed.leavesAt === undefined) {
        const { ts } = await feed.shard.connection.explain(feed.shard.oplog.newestWritten());
        feed.leaveAt({ ts: earliest([ts, changedAt]), time: await removalTime(this.cluster, feed.shard.name) });
      }
      if (feed.head || feed.known !== END) continue;
      this.given = this.given.toSpliced(this.feeds.indexOf(feed), 1);
      this.feeds = this.feeds.filter((other) => other !== feed);
      feed.close();
      await this.cluster.release(feed.shard.name);
    }
  }

  private async requireNoneMissed(seeds: Topology["seeds"]): Promise<void> {
    const { after, purpose } = this.request;
    const isRead = (name: string): boolean => seeds.has(name) || this.feeds.some(({ shard }) => shard.name === name);
    // A bookmark lists the shards that there were. A start that the user named does not.
    const missed = await missedShard(
      this.cluster,
      this.passed,
      after.cluster || this.changedAt ? "added" : "removed",
      isRead,
    );
    if (missed && purpose === "apply") throw missed;
    if (missed) this.reporter.warn(missed.message);
  }

  private next(frontier: bigint): ShardFeed | undefined {
    let first: ShardFeed | undefined;
    for (const feed of this.feeds) {
      const { head } = feed;
      if (!head || head.ts > frontier) continue;
      const least = first?.head?.ts ?? END;
      // By name, so that every run gives entries of one time in the same order.
      if (!first || head.ts < least || (head.ts === least && feed.shard.name < first.shard.name)) first = feed;
    }
    return first;
  }

  private release(frontier: bigint): Merged[] {
    const { feeds } = this;
    const page: Merged[] = [];
    for (let feed = this.next(frontier); feed; ) {
      const entry = feed.head as Entry;
      feed.take();
      const following = this.next(frontier);
      const given = this.given.with(feeds.indexOf(feed), entry);
      const passed = following?.head?.ts === entry.ts ? entry.ts - 1n : entry.ts;
      if (passed > this.passed) this.passed = passed;
      this.given = given;
      page.push({ entry, feed, passed: this.passed, shards: () => pointsOf(feeds, given) });
      feed = following;
    }
    return page;
  }

  /** Reads on in whichever shard answers first. One that is idle would hold the others back for ten seconds. */
  private async advance(waiting: ShardFeed[]): Promise<void> {
    const first = Promise.race(waiting.map((feed) => feed.prefetch().then(() => feed)));
    const times = this.feeds.map(({ awaited }) => awaited);
    const ts = latest(times);
    if (ts > 0n && !(await Promise.race([first, sleep(PATIENCE_MS)]))) {
      const clock = await (this.feeds[times.indexOf(ts)] as ShardFeed).shard.clock();
      await Promise.all(waiting.filter(({ known }) => known < ts).map(({ shard }) => shard.reach(ts, clock)));
    }
    await (await first).refill();
  }
}

function pointsOf(feeds: ShardFeed[], given: (Entry | undefined)[]): ClusterPoint["shards"] {
  return Object.fromEntries(
    feeds.map(({ shard, start }, index) => [
      shard.name,
      { seed: shard.seed, after: given[index]?.bookmark() ?? start },
    ]),
  );
}
