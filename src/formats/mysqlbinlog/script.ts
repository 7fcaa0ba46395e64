import { TailraceError } from "../../change/errors.js";
import { payloadEvents } from "../binlog/compression.js";
import { type Event, EventFlag, EventType, eventTypeName, type Format } from "../binlog/event.js";
import { parseIncident } from "../binlog/events/control.js";
import { parseQuery, parseRowsQuery } from "../binlog/events/query.js";
import { followsRestart, versionNumber } from "../binlog/format.js";
import { isRowsEvent } from "../binlog/rows/rows-event.js";
import { binlogStatement } from "./encode.js";
import { formatLabel, headerLine, noteLabel, queryLabel } from "./headers.js";
import { keptDatabase, type ScriptHost, type ScriptOptions } from "./options.js";
import { EventRange } from "./range.js";
import { RowScript } from "./rows.js";
import { StatementScript } from "./statements.js";
import { type Bytes, commentLines, END, type Printed, remark } from "./text.js";
import { ADDED, TransactionScript } from "./transactions.js";

const E = EventType;
const CONTEXT_LABELS: Record<number, string> = { [E.intvar]: "Intvar", [E.rand]: "Rand", [E.userVar]: "User_var" };

const hasGtidNext = ({ isMariadb, serverVersion }: Format) => !isMariadb && versionNumber(serverVersion) >= 50606;

/** Turns events into the SQL script that `mysqlbinlog` makes of them. */
export class Script {
  /** An event past the end of the range has come. */
  isOver = false;
  /** Comments on the events that lead up to a statement. They are printed only if it is. */
  private prelude: Bytes = "";
  private format: Format | undefined;
  private readonly range: EventRange;
  private readonly rows: RowScript;
  private readonly statements: StatementScript;
  private readonly transactions: TransactionScript;

  constructor(
    private readonly options: ScriptOptions,
    private readonly host: ScriptHost,
  ) {
    this.range = new EventRange(options);
    this.rows = new RowScript(options, host);
    this.statements = new StatementScript(host);
    this.transactions = new TransactionScript(options.skipsGtids);
  }

  opening(): Bytes {
    const { disablesLog, isIdempotent } = this.options;
    return [
      "/*!50530 SET @@SESSION.PSEUDO_SLAVE_MODE=1*/;\n",
      disablesLog ? "/*!32316 SET @OLD_SQL_LOG_BIN=@@SQL_LOG_BIN, SQL_LOG_BIN=0*/;\n" : "",
      "/*!50003 SET @OLD_COMPLETION_TYPE=@@COMPLETION_TYPE,COMPLETION_TYPE=0*/;\n",
      isIdempotent ? "/*!50700 SET @@SESSION.RBR_EXEC_MODE=IDEMPOTENT*/;\n" : "",
      `DELIMITER ${END}SET @@session.autocommit=1${END}`,
    ].join("");
  }

  closing(): Bytes {
    const { disablesLog, isIdempotent } = this.options;
    return [
      `${this.endOfLog()}DELIMITER ;\n# End of log file\n`,
      "/*!50003 SET COMPLETION_TYPE=@OLD_COMPLETION_TYPE*/;\n",
      disablesLog ? "/*!32316 SET SQL_LOG_BIN=@OLD_SQL_LOG_BIN*/;\n" : "",
      "/*!50530 SET @@SESSION.PSEUDO_SLAVE_MODE=0*/;\n",
      isIdempotent ? "/*!50700 SET @@SESSION.RBR_EXEC_MODE=STRICT*/;\n" : "",
    ].join("");
  }

  /** A compressed transaction comes in pieces, since it may be of any size. */
  *print(event: Event, offset: number, isPastEnd: boolean, end = event.nextOffset): Generator<Bytes> {
    const { isShort } = this.options;
    const verdict = this.range.judge(event, isPastEnd);
    if (verdict === "stop") this.isOver = true;
    if (verdict === "stop" || verdict === "skip" || (verdict === "filtered" && event.format.isMariadb)) return;
    const at = isShort ? "" : `# at ${offset}\n`;
    const [label = "", sql = ""] = (verdict === "print" && this.printed(event)) || [];
    const text = at + (label && !isShort ? headerLine(event, end, label) : "") + this.transactions.guarded(sql);
    if (event.type === E.annotateRows || event.type in CONTEXT_LABELS) this.prelude += text;
    else {
      yield label ? this.prelude + text : text;
      if (label || event.type !== E.tableMap) this.prelude = "";
    }
    if (event.type !== E.transactionPayload || verdict !== "print") return;
    for (const inner of payloadEvents(event))
      if (!this.isOver) yield* this.print(inner, offset + event.size, false, end);
    if (!isShort) yield "# End of compressed events.\n";
  }

  /** Nothing for an event that is left out. */
  private printed(event: Event): Printed | undefined {
    const { type } = event;
    if (isRowsEvent(type)) return this.rows.add(event);
    switch (type) {
      case E.tableMap:
        return this.rows.tableMap(event);
      case E.query:
      case E.compressedQuery:
      case E.executeLoadQuery:
        return this.afterRows(this.query(event));
      case E.xid:
        return this.afterRows(this.transactions.commit(event));
      case E.xaPrepare:
        return this.afterRows(this.transactions.prepare(event));
      case E.gtid:
      case E.anonymousGtid:
      case E.taggedGtid:
        return this.options.skipsGtids ? undefined : this.transactions.mysqlGtid(event);
      case E.mariadbGtid:
        return this.transactions.mariadbGtid(event);
      case E.intvar:
      case E.rand:
      case E.userVar:
        this.statements.hold(event);
        return [CONTEXT_LABELS[type] as string, ""];
      case E.beginLoadQuery:
      case E.appendBlock:
      case E.deleteFile:
        return [this.statements.load(event), ""];
      case E.formatDescription:
        return [formatLabel(event), this.description(event)];
      default:
        return this.comment(event);
    }
  }

  /** `--server-id` can leave out the end of a statement. */
  private afterRows([label, sql]: Printed): Printed {
    return [label, this.rows.finish() + sql];
  }

  private query(event: Event): Printed {
    const query = parseQuery(event);
    const { database: logged = "" } = query.context;
    const isControl = this.transactions.steer(query.sql);
    const database = keptDatabase(this.options, logged, event.format.isMariadb);
    // An ALTER in two phases is logged twice, and must run once.
    if ((database === undefined && !isControl) || (query.alterPhase ?? "commit") !== "commit") {
      this.statements.skip(query);
      return ["", this.transactions.afterStatement(false)];
    }
    const sql = this.statements.write(event, query, database, isControl);
    return [queryLabel(event, query), isControl ? sql : sql + this.transactions.afterStatement(true)];
  }

  private description(event: Event): Bytes {
    const { base64, isShort, skipsGtids } = this.options;
    const { format, flags, nextOffset } = event;
    // In relay logs a transaction goes on from one file to the next.
    const isNewLog = !(flags & EventFlag.relayLog) && nextOffset > 0;
    let sql = isNewLog ? this.endOfLog() : "";
    this.format = format;
    if (isNewLog && followsRestart(format)) sql += `ROLLBACK${END}`;
    if (base64 === "auto" && !isShort && !this.transactions.isUnfinished) sql += binlogStatement([event.bytes]);
    if (skipsGtids && hasGtidNext(format) && !this.transactions.isUnfinished)
      sql += `/*!50616 SET @@SESSION.GTID_NEXT='AUTOMATIC'*/${END}`;
    return sql;
  }

  private endOfLog(): Bytes {
    if (this.rows.isUnfinished || this.transactions.isUnfinished)
      this.host.warn("The events that are printed end inside a transaction, so the script rolls it back.");
    this.rows.discard();
    const resets = this.format && hasGtidNext(this.format) && !this.options.skipsGtids;
    return this.transactions.abandon() + (resets ? `SET @@SESSION.GTID_NEXT= 'AUTOMATIC' ${ADDED} ${END}` : "");
  }

  /** For events that change no data. */
  private comment(event: Event): Printed | undefined {
    const { verbosity, isShort, showsAnnotations, skipsGtids, passesUnknown } = this.options;
    const { type } = event;
    if (type === E.rowsQuery || type === E.annotateRows) {
      if (isShort || !(type === E.rowsQuery ? verbosity > 1 : showsAnnotations)) return undefined;
      const [label, prefix] = type === E.rowsQuery ? ["Rows_query", "# "] : ["Annotate_rows:", "#Q> "];
      return [label, commentLines(prefix, parseRowsQuery(event))];
    }
    if (type === E.transactionPayload) return ["Transaction_Payload\n# Start of compressed events.", ""];
    if (type === E.previousGtids && skipsGtids) return undefined;
    if (type === E.incident) {
      this.host.warn("The server noted that changes may be missing from this log. A replay stops there.");
      const label = `\n# Incident: LOST_EVENTS ${remark(parseIncident(event).message)}`;
      return [label, `RELOAD DATABASE ${ADDED}${END}`];
    }
    const label = noteLabel(event);
    if (label) return [label, ""];
    const cause = `The log holds an event that Tailrace does not know (${eventTypeName(type)}).`;
    if (!passesUnknown)
      throw new TailraceError("stopped", cause, "Upgrade Tailrace, or pass over it with --force-read.");
    this.host.warn(cause);
    return ["\n# Unknown event", ""];
  }
}
