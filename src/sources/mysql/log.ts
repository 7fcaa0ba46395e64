import type { SourceContext } from "../../change/context.js";
import { TailraceError } from "../../change/errors.js";
import type { Bookmark } from "../../change/position.js";
import type { TableLogRequest } from "../../change/rows/source.js";
import type { MysqlConnection } from "../../drivers/mysql/connection.js";
import { GtidSet } from "../../formats/binlog/gtid-set.js";
import type { Schema, SchemaOptions } from "../../formats/ddl/schema.js";
import { roleOf } from "../binlog/kinds.js";
import { timeOfFile } from "../binlog/locate.js";
import type { Log, Page, PlacedEvent } from "../binlog/log.js";
import {
  AFTER_ALL,
  comparePositions,
  FIRST_OFFSET,
  fileNumber,
  type Place,
  toPlace,
  toPosition,
} from "../binlog/position.js";
import { currentBookmark, serverIdentity } from "./bookmark.js";
import { dumpToEnd } from "./dump-to-end.js";
import { listFiles, Resumption } from "./resume.js";
import { schemaOn } from "./today.js";

const MAX_HEARTBEAT_MS = 1000;

/** The ids that the user gave and that a reader has now. Further readers of the same run take random ones. */
const idsInUse = new Set<number>();

/** A live server's binlog. */
export class ServerLog implements Log {
  readonly server: string;
  readonly compare = comparePositions;
  private readonly closing = new AbortController();

  constructor(
    private readonly connection: MysqlConnection,
    private readonly context: SourceContext,
    readonly schemaOptions: SchemaOptions,
  ) {
    this.server = serverIdentity(connection);
  }

  async files(): Promise<string[]> {
    return (await listFiles(this.connection)).map(({ name }) => name);
  }

  async today(): Promise<Schema> {
    return schemaOn(await this.connection.another());
  }

  async *scan(from: Place): AsyncGenerator<PlacedEvent[]> {
    yield* dumpToEnd(this.connection, from, { signal: this.closing.signal });
    this.requireOpen();
  }

  async *pages({
    after,
    purpose,
    signal,
  }: Pick<TableLogRequest, "after" | "purpose" | "signal">): AsyncGenerator<Page> {
    if (after.time !== undefined) await this.requireTime(after, after.time, purpose);
    const { serverId: given, timeout } = this.context;
    const serverId = given === undefined || idsInUse.has(given) ? undefined : given;
    const heartbeatMs = Math.min(MAX_HEARTBEAT_MS, timeout / 4 || MAX_HEARTBEAT_MS);
    const options = { follow: true, serverId, heartbeatMs, signal: AbortSignal.any([signal, this.closing.signal]) };
    if (serverId !== undefined) idsInUse.add(serverId);
    try {
      yield* new Resumption(this.connection, after, options).pages();
    } finally {
      if (serverId !== undefined) idsInUse.delete(serverId);
    }
    if (!signal.aborted) this.requireOpen();
  }

  /** A dump that was closed must not pass for one that came to its end. */
  private requireOpen(): void {
    if (this.closing.signal.aborted)
      throw new TailraceError("transient", `${this.connection.peer.title} has been disconnected.`, "Connect again.");
  }

  private async requireTime({ position }: Bookmark, time: number, purpose: "apply" | "show"): Promise<void> {
    const { file, offset } = toPlace(position);
    // Files are dated to the second, and what came before this one may reach to that second's end.
    const begun = (await timeOfFile(this, file)) + (offset > FIRST_OFFSET ? 0 : 1000);
    if (time >= begun || fileNumber(file) === 1) return;
    const [asked, oldest] = [time, begun].map((each) => new Date(each).toISOString());
    const gap = `${this.connection.peer.title} no longer has its log from ${asked}: it begins at ${oldest}, with ${file}.`;
    if (purpose === "show") return this.context.reporter.warn(gap);
    throw new TailraceError("position-lost", gap, "Begin later, or leave out --from to copy the data.");
  }

  /** The server finds where it would go on from, which serves to compare the point with others. */
  async atGtids(gtids: GtidSet): Promise<Bookmark> {
    const point = { position: AFTER_ALL, gtids: gtids.toString(), byGtid: true };
    const end = await currentBookmark(this.connection);
    if (end.gtids !== undefined && !GtidSet.parse(end.gtids).containsAll(gtids)) return point;
    for await (const { events } of new Resumption(this.connection, point, {}).pages()) {
      const next = events.find(({ event }) => roleOf(event.type) === "gtid");
      if (next) return { ...point, position: toPosition(next.file, next.start) };
    }
    return { ...point, position: end.position };
  }

  close(): void {
    this.closing.abort();
  }
}
