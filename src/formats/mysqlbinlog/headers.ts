import { type Event, EventFlag, EventType, eventTypeName } from "../binlog/event.js";
import { parseBinlogCheckpoint, parseRotate } from "../binlog/events/control.js";
import { type MariadbGtid, type MysqlGtid, parsePreviousGtids } from "../binlog/events/gtid.js";
import type { Query } from "../binlog/events/query.js";
import { followsRestart } from "../binlog/format.js";
import { gtidText } from "../binlog/gtid-set.js";
import { type Bytes, remark } from "./text.js";

const two = (value: number, pad = "0") => String(value).padStart(2, pad);
let lastTime = { seconds: -1, text: "" };

function localTime(seconds: number): string {
  if (seconds !== lastTime.seconds) {
    const at = new Date(seconds * 1000);
    const day = two(at.getFullYear() % 100) + two(at.getMonth() + 1) + two(at.getDate());
    lastTime = { seconds, text: `${day} ${two(at.getHours(), " ")}:${two(at.getMinutes())}:${two(at.getSeconds())}` };
  }
  return lastTime.text;
}

/** The comment that describes an event. */
export function headerLine(event: Event, end: number, label: Bytes): Bytes {
  const sum = event.hasChecksum ? event.bytes.readUInt32LE(event.bodyEnd) : undefined;
  const checksum = sum === undefined ? "" : `CRC32 0x${sum.toString(16).padStart(8, "0")} `;
  return `#${localTime(event.timestamp)} server id ${event.serverId}  end_log_pos ${end} ${checksum}\t${label}\n`;
}

export function formatLabel({ format, flags, timestamp }: Event): Bytes {
  const created = localTime(timestamp);
  const warning =
    flags & EventFlag.inUse ? "\n# Warning: this binlog is either in use or was not closed properly." : "";
  const when = followsRestart(format) ? " at startup" : "";
  return `Start: binlog v 4, server v ${remark(format.serverVersion)} created ${created}${when}${warning}`;
}

export function queryLabel({ type, format }: Event, { context, duration, xid }: Query): Bytes {
  const names: Record<number, string> = {
    [EventType.compressedQuery]: "Query_compressed",
    [EventType.executeLoadQuery]: "Execute_load_query",
  };
  const commit = format.isMariadb ? `\txid=${xid ?? 0}` : xid === undefined ? "" : `\tXid = ${xid}`;
  return `${names[type] ?? "Query"}\tthread_id=${context.threadId}\texec_time=${duration}\terror_code=${context.errorCode}${commit}`;
}

export function gtidLabel(found: MysqlGtid, hasOnlyRows: boolean): Bytes {
  const { gtid, lastCommitted = 0, sequenceNumber = 0, commitTime = 0, transactionSize = 0 } = found;
  return (
    `${gtid ? "GTID" : "Anonymous_GTID"}\tlast_committed=${lastCommitted}\tsequence_number=${sequenceNumber}` +
    `\trbr_only=${hasOnlyRows ? "yes" : "no"}\timmediate_commit_timestamp=${commitTime}\ttransaction_length=${transactionSize}`
  );
}

export function mariadbGtidLabel({ gtid, isDdl, flags }: MariadbGtid): Bytes {
  return `GTID ${gtidText(gtid)}${isDdl ? " ddl" : ""}${flags & 4 ? " trans" : ""}`;
}

/** For an event that changes nothing. Nothing for a type that is not known to be harmless. */
export function noteLabel(event: Event): Bytes | undefined {
  switch (event.type) {
    case EventType.stop:
      return "Stop";
    case EventType.rotate: {
      const { file, offset } = parseRotate(event);
      return `Rotate to ${remark(file)}  pos: ${offset}`;
    }
    case EventType.previousGtids:
      return `Previous-GTIDs\n# ${String(parsePreviousGtids(event)).replaceAll(",", ",\n# ") || "[empty]"}`;
    case EventType.gtidList:
      return `Gtid list [${parsePreviousGtids(event)}]`;
    case EventType.binlogCheckpoint:
      return `Binlog checkpoint ${remark(parseBinlogCheckpoint(event))}`;
    case EventType.transactionContext:
      return "Transaction_context";
    case EventType.viewChange:
      return "View_change_log_event";
    case EventType.startEncryption:
      return "Start_encryption";
    default:
      if (event.type !== EventType.ignorable && !(event.flags & EventFlag.ignorable)) return undefined;
      return `Ignorable\n# Unrecognized ignorable event (${eventTypeName(event.type)})`;
  }
}
