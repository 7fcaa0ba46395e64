import { type Event, EventType } from "../binlog/event.js";
import { parseXaPrepare, parseXid } from "../binlog/events/control.js";
import { parseGtid, parseMariadbGtid } from "../binlog/events/gtid.js";
import { gtidText } from "../binlog/gtid-set.js";
import { gtidLabel, mariadbGtidLabel } from "./headers.js";
import { type Bytes, END, type Printed } from "./text.js";

export const ADDED = "/* added by mysqlbinlog */";
const CONTROL = /^(?:(BEGIN$)|(COMMIT$|ROLLBACK$)|XA (START|END|COMMIT|ROLLBACK) (.*)|SAVEPOINT |ROLLBACK TO )/s;
const LONGEST_CONTROL = 320;
const FILLS = " START TRANSACTION";

/** Writes what begins and ends transactions, and knows what a script that is cut short leaves open. */
export class TransactionScript {
  /** A GTID has been announced, and its transaction has not ended. */
  private hasGtid = false;
  private isOpen = false;
  /** Inside the transaction that MySQL makes of `CREATE TABLE … SELECT`. */
  private isFilling = false;
  private xa: { xid: string; isActive: boolean } | undefined;
  private readonly mariadbSettings = new Map<string, string>();

  constructor(private readonly skipsGtids: boolean) {}

  mysqlGtid(event: Event): Printed {
    const found = parseGtid(event);
    const hasOnlyRows =
      event.type !== EventType.taggedGtid && (event.body[0] as number) % 2 === 0 && "lastCommitted" in found;
    this.hasGtid = true;
    const next = `SET @@SESSION.GTID_NEXT= '${found.gtid ? gtidText(found.gtid) : "ANONYMOUS"}'${END}`;
    return [gtidLabel(found, hasOnlyRows), next];
  }

  mariadbGtid(event: Event): Printed {
    const found = parseMariadbGtid(event);
    const [domain = "", server = ""] = found.gtid.source.split("-");
    const settings = { gtid_domain_id: domain, server_id: server, gtid_seq_no: String(found.gtid.sequence) };
    let sql = "";
    for (const [name, value] of this.skipsGtids ? [] : Object.entries(settings)) {
      if (name !== "gtid_seq_no" && this.mariadbSettings.get(name) === value) continue;
      this.mariadbSettings.set(name, value);
      sql += `/*M!100001 SET @@session.${name}=${value}*/${END}`;
    }
    if (found.xa?.phase === "prepared") this.xa = { xid: found.xa.xid, isActive: true };
    this.isOpen = !found.isStandalone;
    if (this.isOpen) sql += this.xa ? `XA START ${this.xa.xid}${END}` : `START TRANSACTION\n${END}`;
    return [mariadbGtidLabel(found), sql];
  }

  commit(event: Event): Printed {
    this.ended();
    return [`Xid = ${parseXid(event)}`, `COMMIT${END}`];
  }

  prepare(event: Event): Printed {
    const { xid, isOnePhase } = parseXaPrepare(event);
    this.ended();
    const label = event.format.isMariadb ? `XID = ${xid}` : `XA PREPARE ${xid}`;
    return [label, `${isOnePhase ? `XA COMMIT ${xid} ONE PHASE` : `XA PREPARE ${xid}`}\n${END}`];
  }

  /** Follows a statement if it only steers a transaction, and tells whether it does. */
  steer(sql: Buffer): boolean {
    const [found, begins, ends, verb, xid = ""] = CONTROL.exec(sql.toString("latin1", 0, LONGEST_CONTROL)) ?? [];
    this.isFilling ||= this.isOpen && sql.toString("latin1", Math.max(0, sql.length - FILLS.length)) === FILLS;
    if (begins || verb === "START") this.isOpen = true;
    if (verb === "START" || verb === "END") this.xa = { xid, isActive: verb === "START" };
    else if (ends || verb) this.ended();
    return found !== undefined;
  }

  /** After any other statement. DDL that was left out still has to use up its GTID. */
  afterStatement(isPrinted: boolean): Bytes {
    if (this.isOpen) return "";
    const sql = this.hasGtid && !isPrinted ? `COMMIT ${ADDED}${END}` : "";
    this.ended();
    return sql;
  }

  /**
   * From 8.1 the client sends a comment that stands alone as a statement, which the server refuses while a new table is
   * being filled. So the next statement is begun at once, and the comments become part of it.
   */
  guarded(sql: Bytes): Bytes {
    return this.isFilling ? sql.replace(/(?:^'|START TRANSACTION\n)\/\*!\*\/;\n/m, `$&${ADDED}\n`) : sql;
  }

  private ended(): void {
    this.hasGtid = this.isOpen = this.isFilling = false;
    this.xa = undefined;
  }

  get isUnfinished(): boolean {
    return this.isOpen;
  }

  /** Takes back what is open. */
  abandon(): Bytes {
    const { xa, isOpen, hasGtid } = this;
    this.ended();
    if (xa) return `${xa.isActive ? `XA END ${xa.xid}${END}` : ""}XA ROLLBACK ${xa.xid} ${ADDED} ${END}`;
    if (isOpen) return `ROLLBACK ${ADDED} ${END}`;
    return hasGtid ? `BEGIN ${ADDED} ${END}ROLLBACK ${ADDED} ${END}` : "";
  }
}
