// Comparisons of a MySQL or MariaDB server with a target that share no code with the product. Each gives a list of
// differences. Options: `databases` (default: every user database), `select(ns)`, and `rename(ns)`, the target's name.
import { compareTables, scopeOf } from "./rows/compare.js";
import { readJsonlTables } from "./rows/jsonl.js";
import { heldByMongo, readMongoTables } from "./rows/mongodb.js";
import { readMysqlDefinitions, readMysqlTables } from "./rows/mysql.js";
import { heldByPostgres, readPostgresTables } from "./rows/postgres.js";
import { heldBySearch, readOpenSearchTables, readSolrTables } from "./rows/search.js";
import { heldBySqlite, readSqliteTables } from "./rows/sqlite.js";

/** Text is compared by its bytes. `definitions` are compared unless the versions differ or tables are renamed. */
export async function compareRowsMysql(source, target, options = {}) {
  const { definitions = source.version === target.version && !options.rename } = options;
  const scope = scopeOf(options);
  const expected = await readMysqlTables(source, scope.inSource, { textAsBytes: true });
  const actual = await readMysqlTables(target, scope.inTarget(expected), { textAsBytes: true });
  const differences = compareTables(expected, actual, scope);
  if (!definitions) return differences;
  const [wanted, found] = await Promise.all([source, target].map((each) => readMysqlDefinitions(each, scope.inSource)));
  for (const name of new Set([...wanted.keys(), ...found.keys()])) {
    if (wanted.get(name) !== found.get(name))
      differences.push(`${name}: expected ${wanted.get(name) ?? "none"}, found ${found.get(name) ?? "none"}`);
  }
  return differences;
}

async function compareWith(source, options, read, held) {
  const scope = scopeOf(options);
  const expected = await readMysqlTables(source, scope.inSource);
  const byTargetName = new Map([...expected].map(([ns, table]) => [scope.rename(ns), table]));
  return compareTables(expected, await read(scope.inTarget(expected), byTargetName), scope, held);
}

export function compareRowsPostgres(source, target, options = {}) {
  return compareWith(source, options, (wanted) => readPostgresTables(target, wanted), heldByPostgres);
}

export function compareRowsSqlite(source, path, options = {}) {
  return compareWith(source, options, (wanted) => readSqliteTables(path, wanted), heldBySqlite);
}

export function compareRowsMongo(source, client, options = {}) {
  return compareWith(source, options, (wanted, tables) => readMongoTables(client, wanted, tables), heldByMongo);
}

export function compareRowsOpenSearch(source, server, options = {}) {
  return compareWith(source, options, (wanted, tables) => readOpenSearchTables(server, wanted, tables), heldBySearch);
}

/** JSON columns are flattened there, and are not compared. Another column named as the unique key is dropped. */
export async function compareRowsSolr(source, server, options = {}) {
  const scope = scopeOf(options);
  const expected = await readMysqlTables(source, scope.inSource);
  return compareTables(
    expected,
    await readSolrTables(server, scope.inSource, expected),
    scope,
    (text, column, isKey) =>
      column.kind === "json" || (column.name === "id" && !isKey) ? null : heldBySearch(text, column),
  );
}

/**
 * Replays the lines. They lack what foreign keys cascade to, so leave such tables out with `select`. After a copy with
 * no lock they repeat what the copy shows, which `mayRepeat` allows.
 */
export function compareRowsJsonl(source, path, options = {}) {
  return compareWith(source, options, (wanted) => readJsonlTables(path, wanted, options));
}
