import { TailraceError } from "../../../change/errors.js";
import { someOf } from "../../../change/findings.js";
import type { TableDefinition } from "../../../change/rows/source.js";
import type { MysqlConnection } from "../../../drivers/mysql/connection.js";
import { globalVariables } from "../../../drivers/mysql/inspect.js";

const GET_A_LOCK = "Grant the source's user RELOAD or LOCK TABLES, and leave out --lock none";

export function listOfNames(items: { ns: string }[]): string {
  return someOf(items.map(({ ns }) => ns));
}

export function tooLargeToLock(tables: TableDefinition[], limit: number): TailraceError {
  return new TailraceError(
    "usage",
    `${listOfNames(tables)} cannot be copied exactly: tables outside InnoDB are read while writes are locked out, and these hold over ${limit / 2 ** 20} MB.`,
    "Convert the large ones with ALTER TABLE … ENGINE=InnoDB, or leave them out with --exclude.",
  );
}

/** Without a lock, part of the log is applied to rows that already show it. Only whole rows with keys bear that. */
export async function requireReplayable(connection: MysqlConnection, tables: TableDefinition[]): Promise<void> {
  const settings = await globalVariables(connection, ["binlog_format", "binlog_row_image", "binlog_row_value_options"]);
  const { binlog_format: format, binlog_row_image: image = "FULL", binlog_row_value_options: partial } = settings;
  const refuse = (culprits: TableDefinition[], why: string, otherwise: string): void => {
    if (culprits.length === 0) return;
    const cause = `Without a lock, ${listOfNames(culprits)} cannot be copied exactly: ${why}.`;
    throw new TailraceError("usage", cause, `${GET_A_LOCK}. Or ${otherwise}.`);
  };
  const where = (test: (table: TableDefinition["table"]) => boolean): TableDefinition[] =>
    tables.filter(({ table }) => test(table));
  refuse(format === "ROW" ? [] : tables, `binlog_format is ${format}`, "set it to ROW");
  refuse(image === "FULL" ? [] : tables, `binlog_row_image is ${image}`, "set it to FULL");
  const withJson = where(({ columns }) => columns.some(({ type }) => type === "json"));
  refuse(partial ? withJson : [], `binlog_row_value_options is ${partial}`, "set it to ''");
  const keyless = where(({ key }) => key.length === 0);
  refuse(keyless, "there is no primary key", "add one, or use --exclude");
  const unversioned = where(({ engine }) => engine !== "innodb");
  refuse(unversioned, "only InnoDB has snapshots", "convert to InnoDB, or use --exclude");
}
