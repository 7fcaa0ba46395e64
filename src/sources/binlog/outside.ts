import { readFile } from "node:fs/promises";
import type { Address } from "../../change/context.js";
import { TailraceError } from "../../change/errors.js";
import type { Position } from "../../change/position.js";
import { fileFailure } from "../../drivers/disk.js";
import { parseQuery } from "../../formats/binlog/events/query.js";
import { databaseOf } from "../../formats/ddl/catalog.js";
import { type QueryContext, type Schema, type SchemaOptions, touchedNames } from "../../formats/ddl/schema.js";
import { readSchemaScript } from "../../formats/ddl/script.js";
import { parseCommand } from "../../formats/ddl/syntax/command.js";
import { settingsOf } from "../../formats/ddl/syntax/settings.js";
import { roleOf } from "./kinds.js";
import type { Log } from "./log.js";
import { type Place, toPosition } from "./position.js";

/** Definitions that do not come from the log. */
export interface Definitions {
  schema: Schema;
  /** They are a server's, as of now. Those of a file are as of where reading begins. */
  areTodays: boolean;
}

/** What `--schema` names. */
export async function givenDefinitions(address: Address, timeout: number): Promise<Definitions> {
  const path = address.resolve();
  if (/^(mysql|mariadb):\/\//i.test(path)) {
    const { schemaAt } = await import("../mysql/today.js");
    const peer = { title: `The server ${address.label}`, privileges: "SELECT on the selected databases" };
    return { schema: await schemaAt(address, peer, timeout), areTodays: true };
  }
  const script = await readFile(path).catch((error) => Promise.reject(fileFailure(error, address.label)));
  return { schema: readSchemaScript(script, { name: address.label }), areTodays: false };
}

/** A program may share its name with a table, and case does not count in most. */
const keyOf = (kind: string, ns: string): string => (kind === "table" ? ns : `\0${kind}:${ns.toLowerCase()}`);

/** The tables, databases and programs that a query may define anew. */
function subjectsIn(sql: Buffer, context: QueryContext, options: SchemaOptions): string[] {
  const tables = touchedNames(sql, context, options);
  if (tables.length > 0 || /^(BEGIN|COMMIT|INSERT|UPDATE|DELETE)\b/i.test(sql.toString("latin1", 0, 8))) return tables;
  const { command } = parseCommand(sql, settingsOf(context, options));
  if (command.type === "createDatabase" || command.type === "alterDatabase") return [keyOf("database", command.ns)];
  if (command.type === "dropPrograms") return command.programs.map((ns) => keyOf(command.kind, ns));
  if (command.type !== "defineProgram") return [];
  const { kind, definition, renameTo = definition.ns } = command.program;
  return [keyOf(kind, definition.ns), keyOf(kind, renameTo)];
}

/** The last DDL on each table, database and program, from one place of a log up to its present end. */
export class LaterDdl {
  private readonly last = new Map<string, Position>();
  /** Where the log cannot be read on. Anything may have been changed beyond. */
  private obstacle: Position | undefined;

  private end: Position;

  private constructor(
    private readonly log: Log,
    from: Place,
  ) {
    this.end = toPosition(from.file, from.offset);
  }

  static async find(log: Log, from: Place, { options }: Schema, signal: AbortSignal): Promise<LaterDdl> {
    const found = new LaterDdl(log, from);
    try {
      for await (const events of log.scan(from)) {
        for (const { event, file, start } of events) {
          if (roleOf(event.type) !== "query") continue;
          const { sql, context } = parseQuery(event);
          for (const name of subjectsIn(sql, context, options)) found.last.set(name, toPosition(file, start));
        }
        const last = events.at(-1);
        if (last) found.end = toPosition(last.file, last.end);
        signal.throwIfAborted();
      }
    } catch (error) {
      // Reading will come to the same fault, after all that lies before it.
      if (!(error instanceof TailraceError) || error.kind === "transient") throw error;
      found.obstacle = found.end;
    }
    return found;
  }

  /** Whether the search ended before a transaction, and so knows nothing of it. */
  isBefore(position: Position): boolean {
    return this.log.compare(this.end, position) <= 0;
  }

  /** Why today's definition of something may not be the one at `position`. */
  doubt(ns: string, position: Position, kind = "table"): string | undefined {
    const later = [ns, databaseOf(ns), keyOf(kind, ns)]
      .map((name) => this.last.get(name))
      .find((at) => at !== undefined && this.log.compare(at, position) >= 0);
    if (later) return `DDL at ${later} has changed it since`;
    return this.obstacle && `the log cannot be read beyond ${this.obstacle}, where DDL may have changed it`;
  }
}
