import { Timestamp } from "mongodb";
import type { Reporter } from "../../change/context.js";
import { TailraceError } from "../../change/errors.js";
import type { Bookmark } from "../../change/position.js";
import { MongoConnection } from "../../drivers/mongodb/connection.js";
import { describePosition, toPosition } from "../../formats/oplog/timestamp.js";
import { Cluster } from "../../sources/mongodb/cluster/cluster.js";
import { pointAt } from "../../sources/mongodb/cluster/point.js";
import { Oplog } from "../../sources/mongodb/oplog.js";
import { requireOplog } from "../../sources/mongodb/source.js";
import { parseAddress } from "../address.js";
import { isLegacyName, type Marks, oldestOf } from "./timestamp-file.js";

const TIMEOUT_MS = 30_000;

/** The source's replica set, or one of its shards. */
class Member {
  readonly setName: string;

  constructor(
    private readonly oplog: Oplog,
    readonly shardName?: string,
  ) {
    this.setName = oplog.connection.hello.setName as string;
  }

  async edge(which: "oldest" | "newestWritten"): Promise<bigint> {
    return (await this.oplog.connection.explain(this.oplog[which]())).ts;
  }

  async holds(ts: bigint): Promise<boolean> {
    const finding = this.oplog.find({ filter: { ts: new Timestamp(ts) }, projection: { o: 0 }, limit: 1 });
    return (await this.oplog.connection.explain(finding)).length > 0;
  }

  async markIn(marks: Marks): Promise<bigint | undefined> {
    const found: bigint[] = [];
    for (const [name, ts] of marks) if (isLegacyName(name) && (await this.holds(ts))) found.push(ts);
    return marks.get(this.setName) ?? oldestOf(found);
  }
}

export interface Start {
  /** The names under which the file is to hold the position. */
  setNames: string[];
  /** Absent if the file has no position for one of them. */
  bookmark?: Bookmark;
}

export interface StartRequest {
  source: string;
  path: string;
  marks: Marks;
  /** The file is as we left it, so the targets' own checkpoints will be checked instead. */
  isOurs: boolean;
  reporter: Reporter;
}

async function requireInHistory(member: Member, ts: bigint, newest: bigint, request: StartRequest): Promise<void> {
  if (await member.holds(ts)) return;
  const oldest = await member.edge("oldest");
  const mark = `${request.path} is at ${describePosition(ts)} for ${member.setName}`;
  if (ts < oldest || ts > newest) {
    const cause =
      ts < oldest
        ? `older than its oplog, which begins at ${describePosition(oldest)}: the changes between are gone`
        : `later than its oplog, which ends at ${describePosition(newest)}: it is another source, or a restored one`;
    throw new TailraceError("position-lost", `${mark}. That is ${cause}.`, `Delete ${request.path} for a new dump.`);
  }
  request.reporter.warn(
    `${mark}, which is no entry of its oplog. If that write was rolled back, the targets may hold changes that the ` +
      "source has lost. Going on from there.",
  );
}

async function locate(members: Member[], cluster: Cluster | undefined, request: StartRequest): Promise<Start> {
  const { marks, path, isOurs, reporter } = request;
  const setNames = members.map(({ setName }) => setName);
  const found = new Map<Member, bigint>();
  for (const member of members) {
    const ts = await member.markIn(marks);
    if (ts !== undefined) found.set(member, ts);
    else if (marks.size > 0 && !isOurs) {
      reporter.warn(`${path} has no position for ${member.setName}, only for ${[...marks.keys()].join(", ")}.`);
      return { setNames };
    }
  }
  // One shard's write may undo what another's did later, so all of them go back to the oldest position, if they can.
  const oldest = oldestOf(found.values());
  if (oldest === undefined) return { setNames };
  const newest = cluster ? (await cluster.newestCommitted()).ts : await (members[0] as Member).edge("newestWritten");
  for (const [member, ts] of isOurs ? [] : found) await requireInHistory(member, ts, newest, request);
  const position = toPosition(oldest);
  if (!cluster) return { setNames, bookmark: { position } };
  const point = await pointAt(cluster, position, "without proofs");
  for (const [member, ts] of found) {
    const shard = point.shards[member.shardName as string];
    if (shard && (await member.edge("oldest")) > oldest) shard.after = { position: toPosition(ts) };
  }
  return { setNames, bookmark: { position, cluster: JSON.stringify(point) } };
}

/** Finds the file's positions in the source's oplogs. */
export async function findStart(request: StartRequest): Promise<Start> {
  const address = parseAddress(request.source);
  const peer = { title: `The source ${address.label}`, roles: "the role read on local and on each selected database" };
  const connection = await MongoConnection.open(address, peer, TIMEOUT_MS);
  const cluster = connection.isMongos ? new Cluster(connection, address, TIMEOUT_MS) : undefined;
  try {
    requireOplog(connection);
    const shards = (await cluster?.shards())?.map(({ oplog, name }) => new Member(oplog, name));
    return await locate(shards ?? [new Member(new Oplog(connection))], cluster, request);
  } finally {
    await (cluster ?? connection).close();
  }
}
