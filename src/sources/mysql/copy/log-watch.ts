import { Limiter } from "../../../change/limiter.js";
import type { Position } from "../../../change/position.js";
import type { MysqlConnection } from "../../../drivers/mysql/connection.js";
import { Errno, hasErrno } from "../../../drivers/mysql/errors.js";
import { cellsOfPacket } from "../../../drivers/mysql/packets.js";
import { quoteText } from "../../../drivers/mysql/quote.js";
import { comparePositions, FIRST_OFFSET, nextFile, type Place, toPlace, toPosition } from "../../binlog/position.js";
import { endOfLog } from "../bookmark.js";

/** Some servers hold up commits while they list events. */
const EVENTS_PER_QUERY = 2000;
const HARMLESS =
  /^\s*(use `(?:[^`]|``)*`; )?\s*(begin|commit|xa|insert|update|delete|replace|select|(create|drop) temporary)\b/i;
const CREATES = /^\s*(use `(?:[^`]|``)*`; )?\s*create\b/i;
const DDL_VERBS = ["create", "alter", "drop", "rename", "truncate", "repair"];
const NOT_ASCII = /[^\0-\x7f]/;

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/\w+/g) ?? [];
}

/** A logged statement that may be DDL. The listing gives neither its character set nor its mode, so it is not parsed. */
export class SeenDdl {
  private readonly words: Set<string>;
  private readonly isAscii: boolean;
  private readonly isOfDatabase: boolean;
  /** It can make something new, but leaves the columns and rows of every table that exists. */
  readonly onlyCreates: boolean;

  constructor(text: string) {
    this.words = new Set(wordsOf(text.replace(/\/\*M?!\d+/g, " ")));
    this.isAscii = !NOT_ASCII.test(text);
    this.isOfDatabase = this.words.has("database") || this.words.has("schema");
    this.onlyCreates = CREATES.test(text) && !this.words.has("replace");
  }

  get isDdl(): boolean {
    return DDL_VERBS.some((verb) => this.words.has(verb));
  }

  /** It may say yes in error, which costs a second look, but never no. Without a name, it asks of the database itself. */
  mayTouch(database: string, name?: string): boolean {
    return this.mentions(database) && (this.isOfDatabase || (name !== undefined && this.mentions(name)));
  }

  private mentions(name: string): boolean {
    return NOT_ASCII.test(name) ? !this.isAscii : wordsOf(name).every((word) => this.words.has(word));
  }
}

/** Looks through the log from one point on, for what could make a definition or a snapshot out of date. */
export class LogWatch {
  readonly ddl: SeenDdl[] = [];
  /** How many transactions without a GTID it has passed. */
  anonymousTransactions = 0;
  private readonly oneAtATime = new Limiter(1);

  constructor(
    private readonly connection: MysqlConnection,
    private reached: Position,
  ) {}

  /** By default, to the end of the log. */
  advance(to?: Position): Promise<this> {
    return this.oneAtATime.run(async () => {
      const goal = to ?? (await endOfLog(this.connection));
      while (comparePositions(this.reached, goal) < 0) this.reached = await this.readSome(toPlace(goal));
      return this;
    });
  }

  /** Gives where to go on. */
  private async readSome(goal: Place): Promise<Position> {
    const { file, offset } = toPlace(this.reached);
    const limit = file === goal.file ? goal.offset : Number.POSITIVE_INFINITY;
    const sql = `SHOW BINLOG EVENTS IN ${quoteText(file)} FROM ${offset} LIMIT ${EVENTS_PER_QUERY}`;
    let [count, reached] = [0, offset];
    try {
      for await (const packets of this.connection.stream(sql)) {
        for (const packet of packets) {
          const [, startCell, type, , end, info] = cellsOfPacket(packet);
          const start = Number(String(startCell));
          // An event's end has 32 bits. The events inside a compressed transaction all have its start and its end.
          [count, reached] = [count + 1, start + ((Number(String(end)) - start) >>> 0)];
          if (start < limit) this.note(String(type), info);
        }
      }
    } catch (error) {
      // Past the goal, the listing can run into an event that is half written.
      if (!hasErrno(error, Errno.commandFailed) || reached < limit) throw error;
    }
    if (count < EVENTS_PER_QUERY && file !== goal.file) return toPosition(nextFile(file), FIRST_OFFSET);
    return toPosition(file, count < EVENTS_PER_QUERY ? limit : Math.min(limit, reached));
  }

  private note(type: string, info: Buffer | null | undefined): void {
    if (type === "Anonymous_Gtid") this.anonymousTransactions++;
    if (!type.startsWith("Query") || !info) return;
    const text = info.toString("latin1");
    const seen = HARMLESS.test(text) ? undefined : new SeenDdl(text);
    if (seen?.isDdl) this.ddl.push(seen);
  }
}
