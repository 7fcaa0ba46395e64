import type { SourceContext } from "../../change/context.js";
import { TailraceError } from "../../change/errors.js";
import type { Position } from "../../change/position.js";
import type { TableLogRequest } from "../../change/rows/source.js";
import type { Event } from "../../formats/binlog/event.js";
import { HELD_BYTES } from "./held.js";
import type { Log } from "./log.js";
import { FIRST_OFFSET, type Place, toPlace } from "./position.js";
import { Assembler, type Transaction } from "./transactions.js";

/** XA transactions between their prepare and their decision. */
export class PreparedTransactions {
  private readonly waiting = new Map<string, Transaction>();
  private bytes = 0;

  constructor(
    private readonly log: Log,
    private readonly request: TableLogRequest,
    private readonly context: SourceContext,
    /** Each reading of the log has table maps of its own. */
    private readonly newFilter: () => (event: Event) => boolean,
  ) {}

  get count(): number {
    return this.waiting.size;
  }

  hold(transaction: Transaction): void {
    const { held, xid } = transaction;
    this.take(xid)?.held.discard();
    held.compact();
    if (this.bytes + held.bytes > HELD_BYTES) held.spill();
    this.bytes += held.bytes;
    this.waiting.set(xid, transaction);
  }

  take(xid: string): Transaction | undefined {
    const transaction = this.waiting.get(xid);
    this.waiting.delete(xid);
    this.bytes -= transaction?.held.bytes ?? 0;
    return transaction;
  }

  /** Finds what a commit commits, if that was prepared before reading began: at the hint, or a file at a time. */
  async lookBack(commit: Transaction, hint: Position | undefined): Promise<Transaction | undefined> {
    const files = await this.log.files();
    const starts = files.slice(0, files.indexOf(commit.file) + 1).map((file) => ({ file, offset: FIRST_OFFSET }));
    if (hint && files.includes(toPlace(hint).file)) starts.push(toPlace(hint));
    for (const start of starts.reverse()) {
      const found = await this.lastPrepare(start, commit);
      if (found?.outcome === "prepare") return found;
      // An earlier transaction of the same name was decided here, so nothing older can be the one.
      if (found) break;
    }
    const cause =
      `The XA transaction ${commit.xid} commits at ${commit.position}, and was prepared ` +
      `${hint ? `at ${hint}, ` : ""}before ${files[0]}, where the log now begins.`;
    if (this.request.purpose === "show") return void this.context.reporter.warn(`${cause} Its writes are not shown.`);
    if (this.log.server !== undefined) throw new TailraceError("position-lost", cause, "Copy again with --resync.");
    const remedy = "Give the earlier files too, or begin after this transaction, with --from and a new --name.";
    throw new TailraceError("usage", cause, remedy);
  }

  /** The last part of any transaction of that name which begins in one file, before the commit. */
  private async lastPrepare(from: Place, commit: Transaction): Promise<Transaction | undefined> {
    const assembler = new Assembler(this.context.scratchFolder, this.newFilter());
    let found: Transaction | undefined;
    try {
      for await (const events of this.log.scan(from)) {
        for (const placed of events) {
          if (placed.file === commit.file && placed.start >= commit.start) return found;
          if (placed.file !== from.file && assembler.open?.file !== from.file) return found;
          assembler.push(placed);
          for (const transaction of assembler.ended.splice(0)) {
            const isNamesake = transaction.xid === commit.xid;
            (isNamesake ? found : transaction)?.held.discard();
            if (isNamesake) found = transaction;
          }
        }
        this.request.signal.throwIfAborted();
      }
      return found;
    } catch (error) {
      found?.held.discard();
      throw error;
    } finally {
      assembler.discard();
    }
  }

  discard(): void {
    for (const xid of [...this.waiting.keys()]) this.take(xid)?.held.discard();
  }
}
