import { splitTableNamespace } from "../../../change/rows/table.js";
import type { Postgres } from "../../../drivers/postgres/connection.js";
import { takenOver } from "../../ownership.js";
import { FIRST_PAGE_SIZE, nextPageSize } from "../../readback.js";
import { columnNames, ownName, quoteIdentifier, textTable } from "../clauses.js";
import type { Dialect, SqlTable, Value } from "../dialect.js";
import { digest, shortened } from "../names.js";
import { OWNER } from "../state.js";
import { PostgresBulk } from "./bulk.js";
import { Given } from "./given.js";
import { JSONB } from "./values.js";

export const MAX_NAME_BYTES = 63;
export const NAME_HASH_DIGITS = 8;
/** An entry of a B-tree may have 2704 bytes, with its own header. */
export const MAX_INDEX_BYTES = 2600;
const RESERVED_SCHEMA = /^(pg_|information_schema$|_tailrace$)/;

/** A stored name is the quoted schema, a dot and the quoted table. */
export function partsOf(name: string): [schema: string, table: string] {
  return name.match(/"(?:[^"]|"")*"/g) as [string, string];
}

export class PostgresDialect extends PostgresBulk implements Omit<Dialect, "readRows"> {
  readonly engine = "PostgreSQL";
  readonly ddlCommits = false;
  readonly documents = {
    idType: "text",
    docType: "jsonb",
    maxIdBytes: MAX_INDEX_BYTES,
    limits: JSONB,
    // The usual name of a key's index could be that of a later table.
    keyName: () => `CONSTRAINT ${ownName("key")}`,
  };
  readonly stateTable = textTable("_tailrace._tailrace_state", ["pipeline", "key", "value"], 2);
  readonly namesTable = textTable("_tailrace._tailrace_tables", ["ns", "name"], 1);
  readonly forUpdate = "FOR UPDATE";
  private readonly existing = new Set<string>();
  private isInTransaction = false;

  constructor(
    server: Postgres,
    readonly label: string,
    private readonly pipeline: string,
  ) {
    super(server);
  }

  query(sql: string, values?: string[]): Promise<string[][]> {
    let count = 0;
    return this.server.query(values ? sql.replaceAll("?", () => `$${++count}`) : sql, values);
  }

  private async exists(lookUp: "to_regclass" | "to_regnamespace", name: string): Promise<boolean> {
    return (await this.server.query(`SELECT ${lookUp}($1)`, [name]))[0]?.[0] !== null;
  }

  hasStateTable(): Promise<boolean> {
    return this.exists("to_regclass", this.stateTable.name);
  }

  /** `IF NOT EXISTS` would ask for the privilege even where the schema is there. */
  private async requireSchema(schema: string): Promise<void> {
    if (!(await this.exists("to_regnamespace", schema))) await this.server.query(`CREATE SCHEMA ${schema}`);
  }

  async prepare(owner: string): Promise<void> {
    const { server, pipeline } = this;
    const session = `tailrace ${digest(pipeline, 32)}`;
    const others = "FROM pg_stat_activity WHERE application_name = $1 AND pid <> $2 AND datname = current_database()";
    await server.goBy(session);
    await this.begin();
    await server.query(`SELECT pg_terminate_backend(pid) ${others} AND usename = session_user`, [session, server.pid]);
    // Pipelines that share the database may start together.
    await server.query("SELECT pg_advisory_xact_lock(hashtext('_tailrace'))");
    if (!(await this.hasStateTable())) {
      await this.requireSchema("_tailrace");
      await server.query(`CREATE TABLE IF NOT EXISTS ${this.namesTable.name} (ns text PRIMARY KEY, name text NOT NULL UNIQUE);
        CREATE TABLE ${this.stateTable.name} (pipeline text, key text, value text NOT NULL, PRIMARY KEY (pipeline, key))`);
    }
    const usurpers = `SELECT 1 ${others}
      UNION SELECT 1 FROM ${this.stateTable.name} WHERE pipeline = $3 AND key = $4 AND value <> $5`;
    this.onceOwned = async () => {
      const found = await server.aside(usurpers, [session, server.pid, pipeline, OWNER, owner]);
      return found?.length ? takenOver(pipeline, this.label) : undefined;
    };
  }

  /** Set by `prepare`, and true only from the commit that stores the owner. */
  private onceOwned: Postgres["whyEnded"];

  async begin(): Promise<void> {
    if (!this.isInTransaction) await this.server.begin();
    this.isInTransaction = true;
  }

  async commit(): Promise<void> {
    // The COMMIT of a failed transaction would roll it back without a word.
    await this.server.query("SELECT; COMMIT");
    this.isInTransaction = false;
    this.server.whyEnded = this.onceOwned;
  }

  async *read(table: SqlTable, keys: Value[][] | undefined, limit?: number): AsyncGenerator<Value[][]> {
    const { server } = this;
    const given = keys && new Given(table, table.key, keys);
    const join = given ? `JOIN ${given.sql} ON ${given.matches()}` : "";
    const sql = `SELECT ${columnNames(table, [...table.columns.keys()])} FROM ${table.name} t ${join} LIMIT ${limit ?? "ALL"}`;
    await server.begin("READ ONLY");
    try {
      await server.query(`DECLARE reading NO SCROLL CURSOR FOR ${sql}`, given?.values);
      for (let count = FIRST_PAGE_SIZE; ; ) {
        const rows = await server.query(`FETCH ${count} FROM reading`);
        yield rows;
        if (rows.length < count) return;
        let size = 0;
        for (const row of rows) for (const cell of row) size += cell?.length ?? 0;
        count = nextPageSize(count, size);
      }
    } finally {
      await server.query("ROLLBACK");
    }
  }

  propose(ns: string, suffix: string): { name: string; isAltered: boolean } {
    const [database, table] = splitTableNamespace(ns);
    const schema = shortened(
      RESERVED_SCHEMA.test(database) ? `~${database}` : database,
      MAX_NAME_BYTES,
      NAME_HASH_DIGITS,
    );
    const short = shortened(table, MAX_NAME_BYTES - suffix.length, NAME_HASH_DIGITS);
    const name = `${quoteIdentifier(schema)}.${quoteIdentifier(short + suffix)}`;
    return { name, isAltered: schema !== database || short !== table };
  }

  quoteTable(name: string): string {
    return name;
  }

  async taken(name: string): Promise<string | undefined> {
    if (this.existing.has(name)) return name;
    const [[kind] = []] = await this.server.query("SELECT relkind FROM pg_class WHERE oid = to_regclass($1)", [name]);
    if (kind !== "r" && kind !== "p") return kind && `${name}, which is no table`;
    this.existing.add(name);
    return name;
  }

  async createTable(name: string, body: string): Promise<void> {
    await this.requireSchema(partsOf(name)[0]);
    await this.server.query(`CREATE TABLE ${name} (${body})`);
  }

  async dropTable(name: string): Promise<void> {
    this.existing.delete(name);
    await this.server.query(`DROP TABLE ${name}`);
  }

  async renameTable(from: string, to: string): Promise<void> {
    const [[oldSchema], [schema, table]] = [partsOf(from), partsOf(to)];
    this.existing.delete(from);
    await this.requireSchema(schema);
    // By way of a name that is free in both schemas.
    const passing = ownName("renaming");
    await this.server.query(`ALTER TABLE ${from} RENAME TO ${passing};
      ALTER TABLE ${oldSchema}.${passing} SET SCHEMA ${schema}; ALTER TABLE ${schema}.${passing} RENAME TO ${table}`);
  }

  async close(): Promise<void> {
    this.server.close();
  }
}
