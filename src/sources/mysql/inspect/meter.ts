import type { Address, SourceContext } from "../../../change/context.js";
import {
  fileIndex,
  type LogEnd,
  type LogFile,
  type LogMeasure,
  type LogMeter,
  type LogPlace,
} from "../../../change/window.js";
import { MysqlConnection } from "../../../drivers/mysql/connection.js";
import { Errno, ignoring, ignoringDenied } from "../../../drivers/mysql/errors.js";
import { globalVariables } from "../../../drivers/mysql/inspect.js";
import { comparePositions } from "../../binlog/position.js";
import { covers } from "../../binlog/reach.js";
import { currentBookmark, logStatus, serverIdentity } from "../bookmark.js";
import { listFiles } from "../resume.js";
import { sourcePeer } from "../source.js";
import { stampOfFile } from "../stamp.js";

export const PURGE_SETTINGS = [
  "binlog_expire_logs_seconds",
  "binlog_expire_logs_auto_purge",
  "expire_logs_days",
  "max_binlog_total_size",
  "binlog_space_limit",
] as const;

export class MysqlMeter implements LogMeter {
  /** Each costs a connection, and never changes. */
  private begun = new Map<string, number | undefined>();

  constructor(readonly connection: MysqlConnection) {}

  async measure(checkpoints: LogPlace[] = []): Promise<LogMeasure[]> {
    const { connection } = this;
    await logStatus(connection);
    const files: LogFile[] = (await listFiles(connection)).map(({ name, size }) => ({ name, bytes: size }));
    const wanted = new Set([0, ...checkpoints.map((checkpoint) => fileIndex({ files }, checkpoint) + 1)]);
    const dated = files.filter((_, index) => wanted.has(index));
    for (const file of dated) file.firstTime = this.begun.get(file.name) ?? (await this.timeOf(file.name));
    this.begun = new Map(dated.map(({ name, firstTime }) => [name, firstTime]));

    const settings = await globalVariables(connection, PURGE_SETTINGS);
    const expiry = Number(settings.binlog_expire_logs_seconds) || Number(settings.expire_logs_days) * 86_400;
    return [
      {
        kind: "binlog",
        server: serverIdentity(connection),
        files,
        capacityBytes: Number(settings.max_binlog_total_size ?? settings.binlog_space_limit) || Infinity,
        usedBytes: files.reduce((sum, { bytes }) => sum + bytes, 0),
        firstTime: files[0]?.firstTime,
        lastTime: Number(await connection.value("SELECT UNIX_TIMESTAMP()")) * 1000,
        retentionSeconds: (settings.binlog_expire_logs_auto_purge !== "OFF" && Math.round(expiry)) || Infinity,
      },
    ];
  }

  async end(): Promise<LogEnd> {
    const end = await currentBookmark(this.connection);
    return { position: end.position, isReachedBy: (bookmark) => covers({ compare: comparePositions }, bookmark, end) };
  }

  /** A file may be purged just after it was listed, and dating it takes REPLICATION SLAVE. */
  private async timeOf(file: string): Promise<number | undefined> {
    const stamp = await stampOfFile(this.connection, file)
      .catch(ignoring(Errno.binlogUnreadable))
      .catch(ignoringDenied);
    return stamp === undefined ? undefined : Number(stamp.split("/")[1]) * 1000;
  }

  close(): Promise<void> {
    return this.connection.close();
  }
}

export async function openMeter(address: Address, { timeout }: SourceContext): Promise<MysqlMeter> {
  return new MysqlMeter(await MysqlConnection.open(address, sourcePeer(address), timeout));
}
