import type { Dependent, Effect, ProgramKind } from "../../change/rows/change.js";
import type { NameSpan } from "../../change/rows/statement.js";
import type { Table } from "../../change/rows/table.js";
import { Catalog, databaseOf } from "./catalog.js";
import { DependentGraph } from "./dependents.js";
import { applyDdl, subjectsOf } from "./effects.js";
import { type Encoding, hasShape, type References } from "./model.js";
import { type Reach, reachOf } from "./reach.js";
import { type Command, parseCommand } from "./syntax/command.js";
import type { Control } from "./syntax/control.js";
import { type QueryContext, type SchemaOptions, settingsOf, sqlModeBits } from "./syntax/settings.js";
import { forgetShape } from "./table-ddl.js";
import { markImpliedIndexes } from "./tables/create.js";
import { shapeOf } from "./tables/shape.js";
import { TemporaryTables } from "./temporary.js";

export type { Control, QueryContext, SchemaOptions };

export interface DdlAnalysis {
  kind: "ddl";
  /** Never empty. */
  effects: Effect[];
  names: NameSpan[];
  fillsFrom?: string[];
  /** `CREATE TABLE … START TRANSACTION`: it also stands for `BEGIN`, and the table's rows follow. */
  startsTransaction?: boolean;
}

/** A write of rows, or DDL on temporary tables. */
export interface WriteAnalysis extends Reach {
  kind: "write";
  names: NameSpan[];
  /** Those of `writes` that are temporary tables of its session. */
  temporary: string[];
  /** Stored functions that it calls and the history lacks. What they write is not in `writes`. */
  unknownFunctions: string[];
}

/** `other` changes no user's data: `GRANT`, `FLUSH`, or a `CREATE … IF NOT EXISTS` of what exists. */
export type Analysis = Control | DdlAnalysis | WriteAnalysis | { kind: "other" };

/** Where the output of `SHOW CREATE` came from. */
export interface DefinitionContext {
  database?: string | undefined;
  serverVersion?: string | undefined;
  /** A program's own, as the server prints it. */
  sqlMode?: string | undefined;
}

const NOTHING: References = { writes: [], reads: [], functions: [], procedures: [] };

/** The schema history: the databases, tables and programs as of one place in a log. */
export class Schema {
  private readonly catalog: Catalog;
  private graph: { of: DependentGraph; revision: number; isSelected: unknown } | undefined;

  constructor(
    entries: ReadonlyMap<string, string> = new Map(),
    readonly options: SchemaOptions = {},
  ) {
    this.catalog = new Catalog(entries);
  }

  /** All of it, to be stored. */
  entries(): Map<string, string> {
    return this.catalog.entries();
  }

  /** The entries that changed since the last call. `undefined` is one that is gone. */
  takeChanges(): Map<string, string | undefined> {
    return this.catalog.takeChanges();
  }

  /** The same object until DDL changes the table. */
  table(ns: string): Table | undefined {
    return shapeOf(this.catalog.get("table", ns));
  }

  /** Every table that is known to exist, with a shape or without. */
  tables(): string[] {
    return this.catalog.names("table");
  }

  /** Why a table that exists has no shape. */
  whyUnknown(ns: string): string | undefined {
    const table = this.catalog.get("table", ns);
    return hasShape(table) ? undefined : table?.unknown;
  }

  database(ns: string): Encoding | undefined {
    return this.catalog.get("database", ns);
  }

  hasProgram(kind: ProgramKind, ns: string): boolean {
    return this.catalog.get(kind, ns) !== undefined;
  }

  /** Says that a table's shape is not known from here on. */
  forget(ns: string, reason: string): void {
    forgetShape(this.catalog, ns, reason);
  }

  /** Takes a table's definition from another history. False if that has no shape for it. */
  adopt(ns: string, other: Schema): boolean {
    const table = other.catalog.get("table", ns);
    if (hasShape(table)) this.catalog.set("table", ns, table);
    return hasShape(table);
  }

  /** For when the server has restarted, and thread ids begin again. */
  forgetTemporaryTables(): void {
    for (const ns of this.catalog.names("temporary")) this.catalog.set("temporary", ns, undefined);
  }

  /**
   * The foreign keys through which a change of this table can reach a selected one. They are cached for as long as
   * `isSelected` is the same function. Throws if a table on the way has no known shape.
   */
  dependents(ns: string, isSelected: (ns: string) => boolean): readonly Dependent[] {
    const { revision } = this.catalog;
    if (this.graph?.revision !== revision || this.graph.isSelected !== isSelected) {
      this.graph = { of: new DependentGraph(this.catalog, isSelected), revision, isSelected };
    }
    return this.graph.of.of(ns);
  }

  /** Says what a logged query does, and brings the history past it. No input makes it throw. */
  apply(bytes: Buffer, context: QueryContext): Analysis {
    const settings = settingsOf(context, this.options);
    const { command, names } = parseCommand(bytes, settings);
    if (command.type === "control") return command.control;
    const session = new TemporaryTables(this.catalog, context.threadId ?? 0);
    if (command.type === "write") return this.analyseWrite(command.scan, command.scan.storedFunctions, names, session);
    const { tables, rest, references = NOTHING } = session.follow(command);
    const effects = rest ? applyDdl(rest, this.catalog, settings, context.errorCode) : [];
    if (effects.length > 0) return { kind: "ddl", effects, names, ...this.fillingOf(command) };
    if (tables.length === 0) return { kind: "other" };
    const write = this.analyseWrite(references, [], names, session);
    const including = (more: string[]): string[] => [...new Set([...tables, ...more])];
    return { ...write, writes: including(write.writes), temporary: including(write.temporary) };
  }

  /** Takes in the output of `SHOW CREATE` for a database, a table or a program. Look for an `unknown` effect. */
  define(sql: string, { database, serverVersion, sqlMode = "" }: DefinitionContext = {}): Effect[] {
    return this.defineBytes(Buffer.from(sql), { database, serverVersion, sqlMode: sqlModeBits(sqlMode) });
  }

  /** The same, for a statement of a dump. */
  defineBytes(bytes: Buffer, context: QueryContext): Effect[] {
    const analysis = this.apply(bytes, context);
    return (analysis.kind === "ddl" ? analysis.effects : []).map((effect) => {
      const table = effect.action === "create" ? this.catalog.get("table", effect.ns) : undefined;
      if (effect.action !== "create" || !hasShape(table)) return effect;
      this.catalog.set("table", effect.ns, markImpliedIndexes(table));
      return { ...effect, table: this.table(effect.ns) };
    });
  }

  private analyseWrite(
    references: References,
    called: string[],
    names: NameSpan[],
    session: TemporaryTables,
  ): WriteAnalysis {
    const reach = reachOf(references, this.catalog);
    const temporary = reach.writes.filter((ns) => session.has(ns));
    const unknownFunctions = called.filter((ns) => !this.hasProgram("function", ns));
    return { kind: "write", ...reach, names, temporary, unknownFunctions };
  }

  private fillingOf(command: Command): Pick<DdlAnalysis, "fillsFrom" | "startsTransaction"> {
    if (command.type !== "createTable") return {};
    const { select, startsTransaction } = command.table;
    if (select) return { fillsFrom: reachOf(select, this.catalog).reads };
    return startsTransaction ? { startsTransaction } : {};
  }
}

/**
 * The tables whose shapes a logged query may change, with no history to go by. A bare database name stands for every
 * table in it. Of a write it reads only the first word.
 */
export function touchedNames(bytes: Buffer, context: QueryContext, options: SchemaOptions = {}): string[] {
  if (/^\s*(BEGIN|COMMIT|INSERT|UPDATE|DELETE|REPLACE)\b/i.test(bytes.toString("latin1", 0, 32))) return [];
  const { command } = parseCommand(bytes, settingsOf(context, options));
  return command.type === "createDatabase" && command.ifTaken === "replace" ? [command.ns] : subjectsOf(command);
}

/** Whether a logged query sets an account's or a server's password. MariaDB logs those as they were typed. */
export function holdsPassword(bytes: Buffer, context: QueryContext): boolean {
  const isOther = (): boolean => parseCommand(bytes, settingsOf(context, {})).command.type === "other";
  return /IDENTIFIED|PASSWORD/i.test(bytes.toString("latin1")) && isOther();
}

/** Whether a table is among what `touchedNames` gave. */
export function isTouched(ns: string, touched: ReadonlySet<string>): boolean {
  return touched.has(ns) || touched.has(databaseOf(ns));
}
