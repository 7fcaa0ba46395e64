import type { Statement } from "../../../../change/rows/statement.js";
import { quoteName } from "../../../../drivers/mysql/quote.js";
import type { Edit } from "../../../../formats/ddl/rewrite.js";
import type { EncodingSyntax } from "../../../../formats/ddl/syntax/column.js";
import type { Command } from "../../../../formats/ddl/syntax/command.js";
import { settingsOf } from "../../../../formats/ddl/syntax/settings.js";
import { resolveEncoding } from "../../../../formats/ddl/tables/encoding.js";
import type { Session } from "../session.js";
import { type Collations, isSameSeries } from "../versions.js";
import type { Definitions } from "./definitions.js";

function encodingsIn(command: Command): EncodingSyntax[] {
  if (command.type === "createTable") return [command.table.options, ...command.table.columns];
  if (command.type !== "alterTable") return [];
  const { options, convertTo, columns } = command.alteration;
  // A conversion overrides what a column of the same statement says.
  return convertTo ? [options, convertTo] : [options, ...columns.map(({ column }) => column)];
}

/** Spells out what a `CHARACTER SET` with no collation meant in the source, where the target may take it otherwise. */
export function impliedCollations(
  { context }: Statement,
  command: Command,
  databaseCollation: string | undefined,
  { session, collations }: { session: Session; collations: Collations },
): Edit[] {
  const settings = settingsOf(context, {});
  const database = resolveEncoding({ collation: databaseCollation }, {}, settings);
  const isTwin = isSameSeries(session.server, context.serverVersion);
  return encodingsIn(command).flatMap((own) => {
    if (!own.charsetSpan || own.collation || own.sortsBinary) return [];
    if (own.charset !== "default" && (isTwin || own.charset !== "utf8mb4")) return [];
    const { charset, collation } = resolveEncoding(own, database, settings);
    return collation ? { ...own.charsetSpan, text: ` ${charset} COLLATE ${collations.nearest(collation)} ` } : [];
  });
}

/** Spells out the collation that a new table took from its database, where the target's database has another. */
export async function inheritedCollation(
  ns: string,
  command: Command,
  databaseCollation: string | undefined,
  definitions: Definitions,
): Promise<Edit[]> {
  if (command.type !== "createTable" || !databaseCollation) return [];
  const { options, optionsStart: start } = command.table;
  if (!start || options.charset || options.collation) return [];
  const collation = await definitions.unlikeDatabase(ns, databaseCollation);
  return collation ? [{ start, end: start, text: ` COLLATE ${quoteName(collation)} ` }] : [];
}
