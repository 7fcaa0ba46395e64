import { TailraceError } from "../../change/errors.js";
import { splitTableNamespace } from "../../change/rows/table.js";
import { collationByName, defaultCollation } from "../binlog/charsets.js";
import { type QueryContext, Schema, type SchemaOptions } from "./schema.js";
import { Lexer, NotUnderstood } from "./syntax/lexer.js";
import { Reader } from "./syntax/reader.js";
import { settingsOf, sqlModeBits } from "./syntax/settings.js";

export interface ScriptOptions extends SchemaOptions {
  /** The file's name, for messages. */
  name: string;
  /** Of tables that come before any `USE`. By default, the one in mysqldump's heading. */
  database?: string | undefined;
}

const BYTE_ORDER_MARK = Buffer.from("\ufeff");
const HEADING_BYTES = 2000;
const REMEDY = "Give --schema the output of mysqldump --no-data --databases, or the server's address.";

/** The schema that a script for the `mysql` client makes, such as `mysqldump --no-data` writes. */
export function readSchemaScript(script: Buffer, options: ScriptOptions): Schema {
  const bytes = script.subarray(0, 3).equals(BYTE_ORDER_MARK) ? script.subarray(3) : script;
  const heading = bytes.toString("utf8", 0, HEADING_BYTES);
  const form = /^\ufffd{2}.?\0/s.test(heading)
    ? "is UTF-16"
    : /^[^\n]*\r[^\n]+$/.test(heading) && "ends its lines with CR alone";
  if (form) {
    const remedy = "Save it as UTF-8 with LF or CRLF, or have mysqldump write it with --result-file.";
    throw new TailraceError("usage", `${options.name} ${form}.`, remedy);
  }
  const schema = new Schema(new Map(), { lowerCaseNames: options.lowerCaseNames });
  const context: QueryContext = {
    database: options.database ?? /^-- Host: .* Database: (\S.*)$/m.exec(heading)?.[1]?.trimEnd(),
    serverVersion: /^-- Server version\s+(\S+)/m.exec(heading)?.[1],
  };
  const splitter = new Splitter(bytes);
  try {
    for (let statement = splitter.next(context); statement; statement = splitter.next(context)) {
      if (followSession(statement, context)) continue;
      for (const effect of schema.defineBytes(statement, context)) {
        if (effect.action === "create" && !splitTableNamespace(effect.ns)[0])
          throw new NotUnderstood("no database is in use");
        // A table that cannot be read only stays without a shape, and says why when that is needed.
        if (effect.action === "unknown" && !schema.whyUnknown(effect.ns)) throw new NotUnderstood(effect.reason);
      }
    }
  } catch (error) {
    if (!(error instanceof NotUnderstood)) throw error;
    const line = bytes.toString("latin1", 0, splitter.start).split("\n").length;
    throw new TailraceError(
      "usage",
      `The statement at line ${line} of ${options.name} cannot be read: ${error.message.replaceAll("\u00a0", "<no-break space>")}.`,
      REMEDY,
    );
  }
  if (schema.tables().length === 0) throw new TailraceError("usage", `${options.name} defines no table.`, REMEDY);
  return schema;
}

/** Follows `USE`, and the ways in which a dump sets its character set and its `sql_mode`. */
function followSession(statement: Buffer, context: QueryContext): boolean {
  const reader = new Reader(statement, settingsOf(context, {}));
  if (reader.accept("USE")) context.database = reader.name();
  else if (reader.accept("SET", "SQL_MODE", "="))
    context.sqlMode = sqlModeBits(reader.peek().kind === "string" ? reader.label() : "");
  else if (reader.accept("SET", "NAMES") || reader.accept("SET", "CHARACTER_SET_CLIENT", "=")) {
    const charset = reader.peek().kind === "variable" ? "utf8mb4" : reader.label();
    const id = collationByName(defaultCollation(charset) ?? "")?.id ?? 0;
    context.collations = { client: id, connection: id, server: 0 };
  } else return false;
  return true;
}

/** Cuts a script at its delimiters, as the client does. */
class Splitter {
  /** Where the latest statement's first word is. */
  start = 0;
  private at = 0;
  private delimiter: Buffer = Buffer.from(";");

  constructor(private readonly bytes: Buffer) {}

  next(context: QueryContext): Buffer | undefined {
    const { bytes } = this;
    const settings = settingsOf(context, {});
    for (;;) {
      const from = this.at;
      this.start = from;
      const lexer = new Lexer(bytes, settings, from);
      let token = lexer.next();
      if (token.kind === "end") return undefined;
      this.start = token.start;
      if (token.key === "DELIMITER") {
        this.at = bytes.indexOf("\n", token.end) + 1 || bytes.length;
        this.delimiter = Buffer.from(bytes.toString("latin1", token.end, this.at).trim() || ";", "latin1");
        continue;
      }
      // A delimiter such as $$ may end a word.
      let end = bytes.indexOf(this.delimiter, token.start);
      for (; end >= 0 && token.kind !== "end"; token = lexer.next()) {
        const first = token.kind === "string" || token.kind === "name" ? token.end : token.start;
        if (end < first) end = bytes.indexOf(this.delimiter, first);
        if (end >= 0 && end < token.end) break;
      }
      if (end < 0 || token.kind === "end") end = bytes.length;
      this.at = Math.min(end + this.delimiter.length, bytes.length);
      return bytes.subarray(from, end);
    }
  }
}
