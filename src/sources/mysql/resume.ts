import { TailraceError } from "../../change/errors.js";
import type { Bookmark } from "../../change/position.js";
import type { MysqlConnection } from "../../drivers/mysql/connection.js";
import { Errno, hasErrno } from "../../drivers/mysql/errors.js";
import { EventType } from "../../formats/binlog/event.js";
import { GtidSet } from "../../formats/binlog/gtid-set.js";
import type { Page } from "../binlog/log.js";
import { AFTER_ALL, compareFiles, comparePositions, toPlace, toPosition } from "../binlog/position.js";
import { digestOf, hasStamp, parseProof } from "../binlog/proof.js";
import { currentBookmark, executedGtids, serverIdentity } from "./bookmark.js";
import { type DumpOptions, dumpEvents } from "./dump.js";
import { stampOfFile } from "./stamp.js";

export interface LogFile {
  name: string;
  size: number;
}

export async function listFiles(connection: MysqlConnection): Promise<LogFile[]> {
  const rows = await connection.rows<{ Log_name: string; File_size: string }>("SHOW BINARY LOGS");
  return rows.map((row) => ({ name: row.Log_name, size: Number(row.File_size) }));
}

export const RESYNC =
  "Copy again with --resync. To allow a longer absence, have the server keep its binlogs for longer.";

/** Finds a bookmark in a server's log, or says why it is not there, and reads on from it. */
export class Resumption {
  private readonly title: string;
  private readonly isSameServer: boolean;

  constructor(
    private readonly connection: MysqlConnection,
    private readonly after: Bookmark,
    private readonly options: DumpOptions,
  ) {
    this.title = connection.peer.title;
    this.isSameServer = after.server === serverIdentity(connection);
  }

  async *pages(): AsyncGenerator<Page> {
    const { after } = this;
    const hasPlace = this.isSameServer || (after.server === undefined && !after.byGtid);
    if (!hasPlace) return yield* this.byGtid();
    if (after.position === AFTER_ALL) throw this.notReached("the log does not reach that far");
    const { file, offset } = toPlace(after.position);
    const files = await listFiles(this.connection);
    const [oldest, newest] = [files[0], files.at(-1)] as [LogFile, LogFile];
    const found = files.find(({ name }) => name === file);
    const isPurged = !found && compareFiles(file, oldest.name) < 0;
    if (!isPurged && (!found || offset > found.size))
      throw this.notReached(found ? `${file} ends at ${found.size}` : `its newest file is ${newest.name}`);
    if (found && !after.byGtid) return yield* this.byOffset(file, offset);
    // After a reset, the same server gives the same GTIDs to other transactions.
    if (found && after.proof && !hasStamp(parseProof(after.proof), await stampOfFile(this.connection, file)))
      throw this.replaced(`${file} is another file of that name`);
    if (after.byGtid || (after.gtids && (await executedGtids(this.connection)))) return yield* this.byGtid(oldest.name);
    throw this.purged(`its oldest file is ${oldest.name}, so all from there up to that file is gone`);
  }

  private async *byOffset(file: string, offset: number): AsyncGenerator<Page> {
    const proof = this.after.proof === undefined ? undefined : parseProof(this.after.proof);
    const dump = dumpEvents(this.connection, { file, offset: proof?.last?.start ?? offset }, this.options);
    let isFound = false;
    let isDescribed = false;
    try {
      for await (const events of dump) {
        while (!isFound && events.length > 0) {
          const [placed] = events.splice(0, 1) as [(typeof events)[0]];
          if (!isDescribed) {
            if (placed.event.type !== EventType.formatDescription) continue;
            if (proof && !hasStamp(proof, placed.stamp)) throw this.replaced(`${file} is another file of that name`);
            isDescribed = true;
            isFound = !proof?.last;
            if (isFound) events.unshift(placed);
          } else if (placed.event.type !== EventType.startEncryption || placed.start < placed.end) {
            if (placed.end !== offset || digestOf(placed) !== proof?.last?.digest)
              throw this.replaced(`${file} holds other events there`);
            isFound = true;
          }
        }
        if (isFound) yield { events };
      }
    } catch (error) {
      const isUnreadable = error instanceof TailraceError && error.kind === "stopped";
      throw isUnreadable && isDescribed && !isFound ? this.replaced(`${file} has no such event there`) : error;
    }
  }

  private async *byGtid(oldest?: string): AsyncGenerator<Page> {
    const { connection } = this;
    const gtids = await this.usableGtids();
    // Every transaction of the set lies before this. From there on, a file and offset are exact again.
    const end = (await currentBookmark(connection)).position;
    let byGtid = true;
    let hasBegun = false;
    try {
      for await (const events of dumpEvents(connection, gtids, this.options)) {
        hasBegun = true;
        const reaching = byGtid
          ? events.findIndex(({ file, end: offset }) => comparePositions(toPosition(file, offset), end) >= 0)
          : -1;
        if (reaching >= 0) {
          yield { events: events.splice(0, reaching), byGtid };
          byGtid = false;
        }
        yield { events, byGtid };
      }
    } catch (error) {
      if (!hasErrno(error, Errno.binlogUnreadable)) throw error;
      if (/not in the master's binlog|is missing the GTID/.test(error.message)) throw this.lacking();
      if (hasBegun || (connection.server.isMariadb && !/purged|Could not find GTID state/.test(error.message)))
        throw error;
      const missing = connection.server.isMariadb
        ? `the transactions that follow ${gtids}`
        : await connection.value(`SELECT REPLACE(GTID_SUBTRACT(@@global.gtid_purged, '${gtids}'), CHAR(10), '')`);
      if (!missing) throw error;
      throw this.purged(`it has purged ${missing}${oldest ? `, and its oldest file is ${oldest}` : ""}`);
    }
  }

  private async usableGtids(): Promise<GtidSet> {
    const { after, connection, isSameServer } = this;
    const executed = await executedGtids(connection);
    const isNamedByUser = after.server === undefined && after.byGtid;
    if (after.gtids === undefined || (after.gtids === "" && !isSameServer))
      throw this.otherSource("Without GTIDs, a position means nothing on another server");
    if (executed === undefined) {
      const remedy = "Set gtid_mode=ON there, or copy again with --resync.";
      throw new TailraceError("usage", `${this.title} has GTIDs off, and the position is a set of them.`, remedy);
    }
    const gtids = GtidSet.parse(after.gtids);
    // MariaDB's position names only the last writer of each domain. Its state names them all.
    const known = connection.server.isMariadb
      ? String(await connection.value("SELECT CONCAT(@@global.gtid_binlog_state, ',', @@global.gtid_slave_pos)"))
      : executed;
    const writersOf = (text: string): string[] => text.split(",").map((part) => part.replace(/:.*|-\d+$/s, ""));
    const isRelated = writersOf(after.gtids).some((writer) => writersOf(known).includes(writer));
    const all = known.split(",").reduce((set, part) => set.addAll(GtidSet.parse(part)), new GtidSet());
    if (gtids.isEmpty || (isRelated && all.containsAll(gtids))) return gtids;
    if (isSameServer || isNamedByUser) throw this.notReached(`it has executed ${executed || "nothing"}`);
    throw isRelated ? this.lacking(executed) : this.otherSource("They share no transaction");
  }

  private get point(): string {
    const { byGtid, gtids, position } = this.after;
    return byGtid && gtids ? gtids : position;
  }

  private failure(kind: TailraceError["kind"], message: string, remedy: string): TailraceError {
    return new TailraceError(kind, message, remedy, { position: this.point });
  }

  private purged(gap: string): TailraceError {
    return this.failure("position-lost", `${this.title} no longer has its log at ${this.point}: ${gap}.`, RESYNC);
  }

  private replaced(sign: string): TailraceError {
    return this.failure(
      "position-lost",
      `${this.title} no longer has the log that was read up to ${this.point}: ${sign}. The log was reset, the server ` +
        "was restored from a backup, or it is another server.",
      "Check the source's address. If it is right, copy again with --resync.",
    );
  }

  private notReached(sign: string): TailraceError {
    if (this.after.server !== undefined || this.after.proof !== undefined) return this.replaced(sign);
    const remedy = "Give a position that its log holds, or now.";
    return this.failure("usage", `${this.title} has not come to ${this.point}: ${sign}.`, remedy);
  }

  private otherSource(reason: string): TailraceError {
    const server = serverIdentity(this.connection);
    return this.failure(
      "usage",
      `The checkpoint is from another source: the server ${this.after.server}, where this one is ${server}. ${reason}.`,
      "Check the source's address. Use another --name for a second pipeline, or --resync to replace this one's data.",
    );
  }

  private lacking(executed?: string): TailraceError {
    return this.failure(
      "stopped",
      `${this.title} lacks transactions that were already read: the checkpoint has ${this.after.gtids}` +
        `${executed ? `, and the server has ${executed}` : ""}.`,
      "If it is still catching up, run the same command again later. If a failover lost them, copy again with --resync.",
    );
  }
}
