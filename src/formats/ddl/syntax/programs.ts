import type { ProgramKind } from "../../../change/rows/change.js";
import { splitTableNamespace } from "../../../change/rows/table.js";
import type { StoredProgram, WriteOp } from "../model.js";
import type { Reader } from "./reader.js";
import { scanReferences } from "./references.js";

export interface Span {
  start: number;
  end: number;
}

export interface ProgramSyntax {
  kind: ProgramKind;
  definition: StoredProgram;
  /** An `ALTER` that leaves the body as it is. */
  keepsBody?: boolean;
  renameTo?: string;
  /** A trigger's. */
  body?: Span;
  /** An event's status clause. It is empty, at the place for one, if there is none. */
  status?: Span;
}

export const PROGRAM_WORDS = ["VIEW", "FUNCTION", "PROCEDURE", "TRIGGER", "EVENT", "PACKAGE", "SEQUENCE"] as const;

export function parseProgramName(reader: Reader, kind: ProgramKind): string {
  return kind === "view" || kind === "sequence" ? reader.tableName() : reader.programName();
}

/** Passes `ALGORITHM`, `DEFINER` and the like, which stand before the kind of a program. */
export function skipProgramPrefix(reader: Reader): void {
  for (;;) {
    if (reader.accept("ALGORITHM", "=") || reader.accept("SQL", "SECURITY")) reader.take();
    else if (reader.accept("DEFINER", "=")) {
      reader.take();
      if (reader.peek().kind === "variable") reader.take();
      else reader.accept("(", ")");
    } else if (!reader.accept("AGGREGATE")) return;
  }
}

/** From the name on. */
export function parseProgram(reader: Reader, kind: ProgramKind, isAlter: boolean): ProgramSyntax {
  const program: ProgramSyntax = {
    kind,
    definition: { ns: parseProgramName(reader, kind), writes: [], reads: [], functions: [], procedures: [] },
  };
  if (kind === "trigger") parseTriggerHead(reader, program);
  if (kind === "event") parseEventHead(reader, program);
  if (kind === "sequence" || (isAlter && kind !== "view" && !reader.sees("DO")))
    return { ...program, keepsBody: isAlter };
  // Names in a view are looked up in the session's database; those in any other body, in the program's own.
  const database = kind === "view" ? reader.settings.database : splitTableNamespace(program.definition.ns)[0];
  const { start } = reader.peek();
  const { storedFunctions: _, ...references } = scanReferences(reader, database);
  Object.assign(program.definition, references);
  return kind === "trigger" ? { ...program, body: { start, end: reader.end } } : program;
}

function parseTriggerHead(reader: Reader, program: ProgramSyntax): void {
  const { definition } = program;
  if (!reader.acceptAny("BEFORE", "AFTER")) reader.fail("BEFORE or AFTER");
  definition.firedBy = [];
  do {
    const op = reader.acceptAny("INSERT", "UPDATE", "DELETE") ?? reader.fail("INSERT, UPDATE or DELETE");
    definition.firedBy.push(op.toLowerCase() as WriteOp);
    reader.skipTo("ON", "OR");
  } while (reader.accept("OR"));
  reader.expect("ON");
  definition.on = reader.tableName(splitTableNamespace(definition.ns)[0]);
  reader.expect("FOR", "EACH", "ROW");
  if (reader.acceptAny("FOLLOWS", "PRECEDES")) reader.take();
}

function parseEventHead(reader: Reader, program: ProgramSyntax): void {
  reader.skipTo("RENAME", "ENABLE", "DISABLE", "COMMENT", "DO");
  if (reader.accept("RENAME", "TO")) program.renameTo = reader.programName();
  const start = reader.seesAny("ENABLE", "DISABLE") ? reader.peek().start : reader.end;
  if (reader.acceptAny("ENABLE", "DISABLE") && reader.accept("ON")) reader.take();
  program.status = { start, end: reader.end };
  reader.skipTo("DO");
}
