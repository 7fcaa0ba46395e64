import iconv from "iconv-lite";
import { TailraceError } from "../../change/errors.js";
import type { TableDefinition } from "../../change/rows/source.js";
import type { Statement } from "../../change/rows/statement.js";
import { splitTableNamespace } from "../../change/rows/table.js";
import type { Naming } from "../../change/rows/target.js";
import { displayText } from "../binlog/charsets.js";
import { databaseOf } from "./catalog.js";
import { quoteNamespace } from "./quote.js";
import { parseCommand } from "./syntax/command.js";
import type { ProgramSyntax, Span } from "./syntax/programs.js";
import { type QueryContext, settingsOf } from "./syntax/settings.js";

export type { Span };

/** Puts `text` in place of a part of a statement. */
export interface Edit extends Span {
  text: string;
}

/** The statement with the target's names, and with any `more` edits, whose offsets are also those of the original. */
export function rewriteNames(
  { bytes, names, context }: Pick<Statement, "bytes" | "names"> & { context: QueryContext },
  naming: Naming,
  more: Edit[] = [],
): Buffer {
  // A name that stays must still be spelled in full if its database, which it may leave unsaid, does not.
  const changed = names.filter(
    ({ ns }) => ns[0] !== "." && (naming(ns) !== ns || naming(databaseOf(ns)) !== databaseOf(ns)),
  );
  const edits = [...changed.map((span) => ({ ...span, text: quoteNamespace(naming(span.ns)) })), ...more];
  if (edits.length === 0) return bytes;
  const { clientCharset } = settingsOf(context, {});
  const pieces: Buffer[] = [];
  let at = 0;
  for (const { start, end, text } of edits.sort((a, b) => a.start - b.start || a.end - b.end)) {
    if (start < at) continue;
    pieces.push(bytes.subarray(at, start), encode(text, clientCharset));
    at = end;
  }
  return Buffer.concat([...pieces, bytes.subarray(at)]);
}

/** The same, for a reader of its text. Its `names` no longer apply. */
export function renameStatement(statement: Statement, naming: Naming): Statement {
  const bytes = rewriteNames(statement, naming);
  if (bytes === statement.bytes) return statement;
  return { ...statement, bytes, names: [], text: displayText(bytes, settingsOf(statement.context, {}).clientCharset) };
}

/** A copied table's `CREATE TABLE`, with the target's names. */
export function renameDefinition({ ns, sql, serverVersion }: TableDefinition, naming: Naming): string {
  const [bytes, context] = [Buffer.from(sql), { database: splitTableNamespace(ns)[0], serverVersion }];
  const { names } = parseCommand(bytes, settingsOf(context, {}));
  return rewriteNames({ bytes, names, context }, naming).toString();
}

function encode(text: string, charset: string): Buffer {
  const encoding = charset === "latin1" ? "cp1252" : charset;
  const bytes =
    charset !== "binary" && iconv.encodingExists(encoding) ? iconv.encode(text, encoding) : Buffer.from(text);
  if (displayText(bytes, charset) === text) return bytes;
  throw new TailraceError(
    "stopped",
    `A statement was logged in the character set ${charset}, in which ${text} cannot be written.`,
    "Give --rename names in ASCII.",
  );
}

function parseDefinition(bytes: Buffer, context: QueryContext): ProgramSyntax | undefined {
  const { command } = parseCommand(bytes, settingsOf(context, {}));
  return command.type === "defineProgram" ? command.program : undefined;
}

/** In `CREATE TRIGGER`: the body, after any `FOLLOWS` or `PRECEDES`, without comments or a `;` at its end. */
export function locateTriggerBody(bytes: Buffer, context: QueryContext): Span | undefined {
  return parseDefinition(bytes, context)?.body;
}
