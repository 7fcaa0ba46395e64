import { TailraceError } from "../../change/errors.js";
import type { StatementContext } from "../../change/rows/statement.js";
import { collationById } from "../binlog/charsets.js";
import { type Event, EventFlag, EventType } from "../binlog/event.js";
import { parseLoadBlock, type Query } from "../binlog/events/query.js";
import { addToContext } from "../binlog/events/variables.js";
import type { ScriptHost } from "./options.js";
import { SessionContext } from "./session.js";
import { type Bytes, END, utf8 } from "./text.js";

const DUPLICATES = { error: "", ignore: " IGNORE", replace: " REPLACE" };

/** One statement of the session, for the `mysql` client. */
function forClient(statement: string): Bytes {
  const [, id] = /^SET @@session\.character_set_client=(\d+)/.exec(statement) ?? [];
  // The client must read the same character set, or it takes the second byte of a character for a backslash.
  const charset = id && collationById(Number(id))?.charset.replace("mb3", "");
  if (charset) return `/*!\\C ${charset} */${END}${statement}${END}`;
  // The client's own `use` ends at a line break, and reads backslashes. In a comment it is left to the server.
  return utf8(/^use `.*[`\\\r\n].*`$/s.test(statement) ? `/*!${statement}*/` : statement) + END;
}

/** The server that replays may have other defaults, and would then refuse a table or leave it unencrypted. */
function ddlSettings({ requiresKey, encrypts }: Query): Bytes {
  return (
    (requiresKey === undefined ? "" : `/*!80013 SET @@session.sql_require_primary_key=${requiresKey}*/${END}`) +
    (encrypts === undefined ? "" : `/*!80016 SET @@session.default_table_encryption=${encrypts}*/${END}`)
  );
}

/** Writes logged statements, each after the SQL that gives it its context. */
export class StatementScript {
  private readonly session = new SessionContext();
  private prelude: Event[] = [];
  /** The paths of the files of `LOAD DATA`, by their ids. */
  private readonly files = new Map<number, string>();

  constructor(private readonly host: ScriptHost) {}

  /** An event that belongs to the next statement's context. */
  hold(event: Event): void {
    this.prelude.push(event);
  }

  /** A piece of a file, or word that its statement failed. */
  load(event: Event): Bytes {
    const { fileId, block } = parseLoadBlock(event);
    const path = this.files.get(fileId);
    if (event.type === EventType.deleteFile) {
      this.discard(fileId);
      return `\n#Delete_file: file_id=${fileId}`;
    }
    const isFirst = event.type === EventType.beginLoadQuery;
    if (isFirst || path) this.files.set(fileId, this.host.keep(block, isFirst ? undefined : path));
    return `\n#${isFirst ? "Begin_load_query" : "Append_block"}: file_id: ${fileId}  block_len: ${block.length}`;
  }

  private discard(fileId: number): void {
    const path = this.files.get(fileId);
    if (path) this.host.discard(path);
    this.files.delete(fileId);
  }

  skip({ load }: Query): void {
    this.prelude = [];
    if (load) this.discard(load.fileId);
  }

  /** `database` is the statement's default one, by its new name. */
  write(event: Event, query: Query, database: string | undefined, isControl: boolean): Bytes {
    const { context } = query;
    for (const each of this.prelude.splice(0)) addToContext(context, each);
    const hasDatabase = !(event.flags & EventFlag.suppressUse);
    const before = this.enter({ ...context, database: hasDatabase ? database : undefined });
    // It may have dropped the session's database.
    if (!hasDatabase && !isControl) this.session.forget();
    return `${ddlSettings(query)}${before}${this.sqlOf(query)}\n${END}`;
  }

  private enter(context: StatementContext): Bytes {
    return this.session.enter(context).map(forClient).join("");
  }

  private sqlOf({ sql, load, context }: Query): Bytes {
    const text = sql.toString("latin1");
    if (!load) return text;
    const path = this.files.get(load.fileId);
    if (!path) throw fileMissing();
    this.files.delete(load.fileId);
    const isPlain = ((context.sqlMode ?? 0n) >> 20n) & 1n;
    const quoted = utf8(path).replace(isPlain ? /'/g : /['\\]/g, "$&$&");
    return `${text.slice(0, load.start)} LOCAL INFILE '${quoted}'${DUPLICATES[load.duplicates]} INTO${text.slice(load.end)}`;
  }
}

function fileMissing(): TailraceError {
  return new TailraceError(
    "usage",
    "The file of a LOAD DATA begins before the part of the log that is printed.",
    "Begin at the start of its transaction.",
  );
}
