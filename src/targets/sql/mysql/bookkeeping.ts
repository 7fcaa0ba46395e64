import { quoteText } from "../../../drivers/mysql/quote.js";
import { textTable } from "../clauses.js";
import type { SqlTable } from "../dialect.js";
import type { Session } from "./session.js";

export const OWN_DATABASE = "_tailrace";
export const STATE_TABLE: SqlTable = textTable("_tailrace._tailrace_state", ["pipeline", "`key`", "value"], 2);
export const NAMES_TABLE: SqlTable = textTable("_tailrace._tailrace_tables", ["ns", "name"], 1);

export const TABLE_OPTIONS = "ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARSET = utf8mb4";

/** Keys are binary, since even a `_bin` collation ignores spaces at the end. */
export const CREATE_BOOKKEEPING = `CREATE DATABASE IF NOT EXISTS ${OWN_DATABASE};
  CREATE TABLE IF NOT EXISTS ${NAMES_TABLE.name} (
    ns VARBINARY(1024) PRIMARY KEY, name VARBINARY(1024) NOT NULL, KEY (name)) ${TABLE_OPTIONS};
  CREATE TABLE IF NOT EXISTS ${STATE_TABLE.name} (pipeline VARBINARY(1024), \`key\` VARBINARY(2048),
    value LONGTEXT NOT NULL, PRIMARY KEY (pipeline, \`key\`)) ${TABLE_OPTIONS}`;

/** What the target itself must remember for a pipeline, beside the pipeline's own state. */
export class Notes {
  constructor(
    private readonly session: Session,
    readonly pipeline: string,
  ) {}

  private where(condition: string): string {
    return `${STATE_TABLE.name} WHERE pipeline = ${quoteText(this.pipeline)} AND ${condition}`;
  }

  selectSql(key: string): string {
    return `SELECT value FROM ${this.where(`\`key\` = ${quoteText(`:${key}`)}`)}`;
  }

  private storeSql(key: string, value: string): string {
    return `REPLACE INTO ${STATE_TABLE.name} VALUES (${[this.pipeline, `:${key}`, value].map(quoteText)})`;
  }

  get(key: string): Promise<string | undefined> {
    return this.session.value(this.selectSql(key));
  }

  /** The values of all keys that begin so. */
  async all(prefix: string): Promise<string[]> {
    const sql = `SELECT value FROM ${this.where(`\`key\` LIKE ${quoteText(`:${prefix}%`)}`)}`;
    return (await this.session.rows<{ value: string }>(sql)).map(({ value }) => value);
  }

  /** In the open transaction, as is `remove`. */
  async set(key: string, value: string): Promise<void> {
    await this.session.query(this.storeSql(key, value));
  }

  /** At once, whatever becomes of the open transaction. */
  setAside(key: string, value: string): Promise<void> {
    return this.session.aside(this.storeSql(key, value));
  }

  async remove(key: string): Promise<void> {
    await this.session.query(`DELETE FROM ${this.where(`\`key\` = ${quoteText(`:${key}`)}`)}`);
  }
}
