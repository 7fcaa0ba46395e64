import { TailraceError } from "../../change/errors.js";
import type { Bookmark, Position } from "../../change/position.js";
import type { MysqlConnection } from "../../drivers/mysql/connection.js";
import { quoteText } from "../../drivers/mysql/quote.js";
import { GtidSet } from "../../formats/binlog/gtid-set.js";
import { type Place, toPosition } from "../binlog/position.js";

/** Whose log it is. MariaDB has only its id, which two sources may share: a bookmark's proof tells those apart. */
export function serverIdentity({ server }: MysqlConnection): string {
  return server.uuid ?? `id ${server.serverId}`;
}

export function loggingOff({ peer }: MysqlConnection): TailraceError {
  return new TailraceError(
    "usage",
    `${peer.title} has binary logging off, so there is no log to read.`,
    "Restart it with --log-bin and a --server-id above 0. On a managed server, turn on its backups or its binary log.",
  );
}

/** The point at a file and offset that the server has just named. For MariaDB it reads that file up to there. */
export async function bookmarkAt(connection: MysqlConnection, file: string, offset: number): Promise<Bookmark> {
  const point = { position: toPosition(file, offset), server: serverIdentity(connection) };
  if (!connection.server.isMariadb) return point;
  const gtids = await connection.value(`SELECT BINLOG_GTID_POS(${quoteText(file)}, ${offset})`);
  return typeof gtids === "string" ? { ...point, gtids: GtidSet.parse(gtids).toString() } : point;
}

interface LogStatus extends Place {
  /** The option with which the server leaves databases out of its log. */
  filter?: string | undefined;
}

export async function logStatus(connection: MysqlConnection): Promise<LogStatus> {
  const { isMariadb, versionNumber } = connection.server;
  const sql = !isMariadb && versionNumber >= 80200 ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS";
  const [status] =
    await connection.rows<Record<"File" | "Position" | "Binlog_Do_DB" | "Binlog_Ignore_DB", string>>(sql);
  if (!status) throw loggingOff(connection);
  const { Binlog_Do_DB: only, Binlog_Ignore_DB: ignored } = status;
  const filter = only ? `--binlog-do-db=${only}` : ignored && `--binlog-ignore-db=${ignored}`;
  return { file: status.File, offset: Number(status.Position), filter };
}

export async function endOfLog(connection: MysqlConnection): Promise<Position> {
  const { file, offset } = await logStatus(connection);
  return toPosition(file, offset);
}

/** All that the server has committed, if each of its transactions has a GTID. */
export async function executedGtids(connection: MysqlConnection): Promise<string | undefined> {
  const { isMariadb, versionNumber } = connection.server;
  if (versionNumber < (isMariadb ? 100003 : 50609)) return undefined;
  const text = await connection.value(
    isMariadb
      ? "SELECT @@global.gtid_binlog_pos"
      : "SELECT IF(@@global.gtid_mode = 'ON', @@global.gtid_executed, NULL)",
  );
  return typeof text === "string" ? GtidSet.parse(text).toString() : undefined;
}

/**
 * The end of the log. No acknowledged write is ahead of it. If it is `byGtid`, all before it is also visible to a
 * read that begins afterwards. A file and offset promise that only while commits are locked out.
 */
export async function currentBookmark(connection: MysqlConnection): Promise<Bookmark> {
  const gtids = await executedGtids(connection);
  const { file, offset } = await logStatus(connection);
  const point = { position: toPosition(file, offset), server: serverIdentity(connection) };
  if (gtids === undefined) return point;
  if (!connection.server.isMariadb) return { ...point, gtids, byGtid: true };
  return gtids === (await executedGtids(connection)) ? { ...point, gtids } : bookmarkAt(connection, file, offset);
}
