import type { LiftedColumn, LiftedType } from "../../change/lifted.js";
import { quoteName } from "../../drivers/mysql/quote.js";
import { quoteIdentifier } from "./clauses.js";
import type { SqlColumn } from "./dialect.js";

const TYPES: Record<LiftedType, [sqlite: string, postgres: string, mysql: string]> = {
  text: ["TEXT", "text", "longtext COLLATE utf8mb4_bin"],
  integer: ["INTEGER", "bigint", "bigint"],
  double: ["REAL", "double precision", "double"],
  decimal: ["TEXT", "numeric", "decimal(65,30)"],
  boolean: ["INTEGER", "boolean", "tinyint(1)"],
  timestamp: ["TEXT", "timestamp with time zone", "datetime(3)"],
};

export function liftedSqlColumn(engine: string, { name, type }: LiftedColumn): SqlColumn {
  const [sqlite, postgres, mysql] = TYPES[type];
  if (engine !== "SQLite" && engine !== "PostgreSQL") return { name: quoteName(name), type: mysql };
  return { name: quoteIdentifier(name), type: engine === "SQLite" ? sqlite : postgres };
}
