import type { Effect, ProgramKind } from "../../change/rows/change.js";
import { splitTableNamespace } from "../../change/rows/table.js";
import { type Catalog, databaseOf } from "./catalog.js";
import type { Command, IfTaken } from "./syntax/command.js";
import { NotUnderstood } from "./syntax/lexer.js";
import type { ProgramSyntax } from "./syntax/programs.js";
import type { Settings } from "./syntax/settings.js";
import { forgetShape, TableDdl } from "./table-ddl.js";
import { resolveEncoding } from "./tables/encoding.js";

/** The tables whose definitions a command may change, and the databases that it drops. */
export function subjectsOf(command: Command): string[] {
  switch (command.type) {
    case "createTable":
    case "dropDatabase":
      return [command.ns];
    case "alterTable":
      return [command.ns, command.alteration.renameTo, command.alteration.partner?.ns].filter((ns) => ns !== undefined);
    case "renameTables":
      return command.pairs.flat();
    case "dropTables":
      return command.isTemporary ? [] : command.tables;
    case "unknown":
      return command.subjects;
    default:
      return [];
  }
}

/** Applies DDL to the catalog. `errorCode` is what it ended with on the source. */
export function applyDdl(command: Command, catalog: Catalog, settings: Settings, errorCode = 0): Effect[] {
  try {
    // A DROP that missed some of its tables has still dropped the others.
    if (errorCode !== 0 && command.type !== "dropTables" && subjectsOf(command).length > 0) {
      throw new NotUnderstood(`it ended with error ${errorCode} on the source, and may be half done`);
    }
    return effectsOf(command, catalog, settings).map((effect) => withCollation(effect, catalog));
  } catch (error) {
    if (!(error instanceof NotUnderstood)) throw error;
    return subjectsOf(command).map((ns) => {
      const isTable = splitTableNamespace(ns)[1] !== "" && !catalog.get("view", ns);
      if (isTable) forgetShape(catalog, ns, error.message);
      return { action: "unknown", ns, reason: error.message };
    });
  }
}

const DEFINING = new Set<Effect["action"]>(["create", "alter", "createDatabase", "alterDatabase", "defineProgram"]);

function withCollation(effect: Effect, catalog: Catalog): Effect {
  const collation = DEFINING.has(effect.action) && catalog.get("database", databaseOf(effect.ns))?.collation;
  return collation ? Object.assign(effect, { databaseCollation: collation }) : effect;
}

function effectsOf(command: Command, catalog: Catalog, settings: Settings): Effect[] {
  const tables = new TableDdl(catalog, settings);
  const exists = (ns: string): boolean =>
    (["table", "view", "sequence"] as const).some((kind) => catalog.get(kind, ns));
  /** Whether `IF EXISTS` found nothing. In a database that the history lacks, any table may exist. */
  const isMissing = (ns: string): boolean => !exists(ns) && catalog.get("database", databaseOf(ns)) !== undefined;
  switch (command.type) {
    case "createTable":
      return tables.create(command.ns, command.table, command.ifTaken);
    case "alterTable":
      return command.ifExists && isMissing(command.ns) ? [] : tables.alter(command.ns, command.alteration);
    case "renameTables":
      return command.pairs.flatMap(([from, to]) =>
        command.ifExists && isMissing(from) ? [] : tables.rename(from, to),
      );
    case "dropTables":
      return command.tables.flatMap((ns) => tables.drop(ns));
    case "truncate":
      return [{ action: "truncate", ns: command.ns }];
    case "createDatabase":
    case "alterDatabase":
      return defineDatabase(command, catalog, settings);
    case "dropDatabase":
      catalog.dropDatabase(command.ns);
      return [{ action: "dropDatabase", ns: command.ns }];
    case "defineProgram":
      return defineProgram(command.program, command.ifTaken, catalog);
    case "dropPrograms":
      return command.programs.map((ns) => dropProgram(command.kind, ns, catalog));
    case "unknown":
      throw new NotUnderstood(command.reason);
    default:
      return [];
  }
}

function defineDatabase(
  command: Extract<Command, { encoding: unknown }>,
  catalog: Catalog,
  settings: Settings,
): Effect[] {
  const { type, ns, ifTaken, encoding } = command;
  const old = catalog.get("database", ns);
  if (old && ifTaken === "keep") return [];
  if (ifTaken === "replace") catalog.dropDatabase(ns);
  const server = resolveEncoding({ collation: settings.serverCollation }, {}, settings);
  const inherited = type === "createDatabase" || encoding.charset === "default" ? server : (old ?? {});
  const isServers = !settings.isMariadb && !encoding.charset && encoding.collation === "default";
  catalog.set("database", ns, isServers ? server : resolveEncoding(encoding, inherited, settings));
  const dropped: Effect[] = ifTaken === "replace" ? [{ action: "dropDatabase", ns }] : [];
  return [...dropped, { action: type, ns }];
}

function defineProgram(program: ProgramSyntax, ifTaken: IfTaken, catalog: Catalog): Effect[] {
  const { kind, definition, keepsBody, renameTo } = program;
  const old = catalog.get(kind, definition.ns);
  if (old && ifTaken === "keep") return [];
  const dropped = renameTo === undefined ? [] : [dropProgram(kind, definition.ns, catalog)];
  const ns = renameTo ?? definition.ns;
  if (!keepsBody) catalog.set(kind, ns, { ...definition, ns });
  else if (old) catalog.set(kind, ns, { ...old, ns });
  return [...dropped, { action: "defineProgram", ns, program: kind, ...(definition.on && { on: definition.on }) }];
}

function dropProgram(kind: ProgramKind, ns: string, catalog: Catalog): Effect {
  const on = catalog.get(kind, ns)?.on;
  catalog.set(kind, ns, undefined);
  return { action: "dropProgram", ns, program: kind, ...(on && { on }) };
}
