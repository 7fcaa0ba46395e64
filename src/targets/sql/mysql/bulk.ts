import { Errno, hasErrno } from "../../../drivers/mysql/errors.js";
import { quoteBytes } from "../../../drivers/mysql/quote.js";
import type { Result } from "../../../drivers/mysql/result.js";
import { columnNames } from "../clauses.js";
import type { Bulk, SqlTable, Value } from "../dialect.js";
import { equals, isExactly, literal, type MysqlColumn, spellInline } from "./literals.js";
import type { Session } from "./session.js";
import { checkWarnings, mostRows } from "./warnings.js";

type Spell = (value: string | Buffer) => string;

/** How to put the parts for many rows into one request. */
interface Form {
  head?: string;
  part(row: Value[], spell: Spell, place: number): string;
  between: string;
  tail?: string;
  /** The most rows in a request. */
  most?: number;
}

export const REQUEST_BYTES = 1024 * 1024;
/** With more alternatives than this, the optimiser may give up on the index. */
const MOST_KEYS = 500;
const LONG_VALUE = 1024;

const columnAt = (table: SqlTable, place: number): MysqlColumn => table.columns[place] as MysqlColumn;

export function hasKey(table: SqlTable, key: Value[]): string {
  return table.key.map((place, index) => equals(columnAt(table, place), key[index] as Value)).join(" AND ");
}

function countEmptyEnums(table: SqlTable, columns: readonly number[], rows: Value[][]): number {
  let count = 0;
  for (const [index, place] of columns.entries()) {
    if (columnAt(table, place).warnsOfEmpty) for (const row of rows) if (row[index] === "") count++;
  }
  return count;
}

/** What goes after `SET`. A column that is set to itself escapes its `ON UPDATE CURRENT_TIMESTAMP`. */
function assignments(table: SqlTable, columns: readonly number[], row: Value[], spell: Spell): string[] {
  return (table.columns as MysqlColumn[]).flatMap((column, place) => {
    const index = columns.indexOf(place);
    if (column.isGenerated) return [];
    if (index >= 0) return `${column.name} = ${literal(column, row[index] as Value, spell)}`;
    return /^(timestamp|datetime)$/.test(column.type) ? `${column.name} = ${column.name}` : [];
  });
}

/** True only for the rows that have these very values, one for each column. */
function isCopyOf(table: SqlTable, row: Value[], spell: Spell): string {
  const same = (table.columns as MysqlColumn[]).flatMap((column, place) =>
    column.isGenerated ? [] : isExactly(column, row[place] as Value, spell),
  );
  return same.join(" AND ");
}

/** Sets of rows as SQL text, in requests that stay under `max_allowed_packet`. */
export class MysqlBulk implements Bulk {
  constructor(protected readonly session: Session) {}

  /** Yields the results of each request, with the places of its rows. */
  private async *send(rows: Value[][], form: Form): AsyncGenerator<[Result[], from: number, to: number]> {
    const { head = "", tail = "", between, most = rows.length } = form;
    const room = this.session.roomBytes - Buffer.byteLength(head + tail);
    let [parts, bytes, from]: [string[], number, number] = [[], 0, 0];
    for (let place = 0; place <= rows.length; place++) {
      const row = rows[place];
      const part = row ? form.part(row, spellInline, place) : "";
      const size = Buffer.byteLength(part) + between.length;
      if (parts.length > 0 && (!row || parts.length >= most || bytes + size > Math.min(room, REQUEST_BYTES))) {
        yield [await this.session.queryAll(head + parts.join(between) + tail), from, place];
        [parts, bytes, from] = [[], 0, place];
      }
      parts.push(row && size > room ? await this.sendAhead((spell) => form.part(row, spell, place)) : part);
      bytes += size;
    }
  }

  /** For a row that no request can hold: puts its long values into variables, piece by piece. */
  private async sendAhead(part: (spell: Spell) => string): Promise<string> {
    const values: Buffer[] = [];
    const sql = part((value) => {
      if (value.length < LONG_VALUE) return spellInline(value);
      const name = `@_tailrace_${values.push(Buffer.from(value))}`;
      return typeof value === "string" ? `CONVERT(${name} USING utf8mb4)` : name;
    });
    const step = this.session.roomBytes >> 1;
    for (const [index, value] of values.entries()) {
      const name = `@_tailrace_${index + 1}`;
      // The server would make NULL of a longer value. This is refused with the remedy.
      if (value.length > this.session.server.maxPacketBytes) await this.session.query(value);
      for (let at = 0; at < value.length; at += step)
        await this.session.query(
          `SET ${name} = CONCAT(${at ? name : "X''"}, ${quoteBytes(value.subarray(at, at + step))})`,
        );
    }
    return sql;
  }

  private async put(
    verb: string,
    table: SqlTable,
    columns: readonly number[],
    rows: Value[][],
    tail = "",
  ): Promise<void> {
    const types = columns.map((place) => columnAt(table, place));
    const spelled = (row: Value[], spell: Spell): string[] =>
      types.map((type, index) => (type.isGenerated ? "DEFAULT" : literal(type, row[index] as Value, spell)));
    const form: Form = {
      head: `${verb} INTO ${table.name} (${columnNames(table, columns)}) VALUES `,
      part: (row, spell) => `(${spelled(row, spell)})`,
      between: ",",
      tail,
      most: mostRows(this.session, table),
    };
    for await (const [[result], from, to] of this.send(rows, form)) {
      const emptyEnums = countEmptyEnums(table, columns, rows.slice(from, to));
      await checkWarnings(this.session, table.name, result as Result, emptyEnums);
    }
  }

  /** A statement for each row, many in a request. Misses those that did not match as many rows as is `wanted`. */
  private async each(rows: Value[][], part: Form["part"], wanted?: number[]): Promise<number[]> {
    const misses: number[] = [];
    for await (const [results, from] of this.send(rows, { part, between: ";" })) {
      for (const [index, { affectedRows }] of results.entries())
        if (affectedRows !== (wanted?.[from + index] ?? 1)) misses.push(from + index);
    }
    return misses;
  }

  async select(
    table: SqlTable,
    columns: readonly number[],
    keys: Value[][],
  ): Promise<((string | null)[] | undefined)[]> {
    const names = columnNames(table, columns);
    const part: Form["part"] = (key) => `SELECT ${names} FROM ${table.name} WHERE ${hasKey(table, key)}`;
    const found: ((string | null)[] | undefined)[] = [];
    for await (const [results] of this.send(keys, { part, between: ";" }))
      for (const result of results) found.push(result.bytes()[0]?.map((cell) => cell?.toString() ?? null));
    return found;
  }

  append(table: SqlTable, columns: readonly number[], rows: Iterable<Value[]>): Promise<void> {
    return this.put("INSERT", table, columns, [...rows]);
  }

  /** Misses only the first row that clashes, on any unique index. */
  async insert(table: SqlTable, columns: readonly number[], rows: Value[][]): Promise<number[]> {
    if (rows.length > 1) await this.session.query("SAVEPOINT _tailrace_insert");
    try {
      await this.append(table, columns, rows);
      return [];
    } catch (error) {
      if (!hasErrno(error, Errno.duplicateKey)) throw error;
    }
    if (rows.length === 1) return [0];
    await this.session.query("ROLLBACK TO _tailrace_insert");
    const half = rows.length >> 1;
    const early = await this.insert(table, columns, rows.slice(0, half));
    return early.length > 0 ? early : (await this.insert(table, columns, rows.slice(half))).map((at) => at + half);
  }

  upsert(table: SqlTable, columns: readonly number[], rows: Value[][]): Promise<void> {
    const set = columnNames(table, columns).map((name) => `${name} = VALUES(${name})`);
    const { isMariadb, versionNumber } = this.session.server;
    // VALUES() is deprecated there, and would warn.
    const tail =
      isMariadb || versionNumber < 80020
        ? ` ON DUPLICATE KEY UPDATE ${set}`
        : ` AS _tailrace ON DUPLICATE KEY UPDATE ${columnNames(table, columns).map((name) => `${name} = _tailrace.${name}`)}`;
    return this.put("INSERT", table, columns, rows, tail);
  }

  /** Removes whatever is in the way, on any unique index. Only for a table that is loose, with the checks off. */
  replace(table: SqlTable, columns: readonly number[], rows: Value[][]): Promise<void> {
    return this.put("REPLACE", table, columns, rows);
  }

  /** In a keyless table, all of the old row takes the place of the key, and one copy of it changes. */
  async update(table: SqlTable, columns: readonly number[], rows: Value[][]): Promise<number[]> {
    const part: Form["part"] = (row, spell) => {
      const old = row.slice(columns.length);
      const where = table.key.length > 0 ? hasKey(table, old) : `${isCopyOf(table, old, spell)} LIMIT 1`;
      return `UPDATE ${table.name} SET ${assignments(table, columns, row, spell)} WHERE ${where}`;
    };
    const misses: number[] = [];
    for await (const [results, from] of this.send(rows, { part, between: ";" })) {
      for (const [index, result] of results.entries()) {
        const row = rows[from + index] as Value[];
        const emptyEnums = countEmptyEnums(table, columns, [row]);
        if (result.affectedRows === 0) misses.push(from + index);
        else if (result.warnings === emptyEnums) continue;
        // Only the last statement's warnings can be read.
        else if (rows.length > 1) await this.update(table, columns, [row]);
        else await checkWarnings(this.session, table.name, result, emptyEnums);
      }
    }
    return misses;
  }

  async delete(table: SqlTable, keys: Value[][], isChecked: boolean): Promise<number[]> {
    const head = `DELETE FROM ${table.name} WHERE `;
    if (isChecked && keys.length > 1) await this.session.query("SAVEPOINT _tailrace_delete");
    const form: Form = { head, part: (key) => hasKey(table, key), between: " OR ", most: MOST_KEYS };
    let count = 0;
    for await (const [[result]] of this.send(keys, form)) count += (result as Result).affectedRows;
    if (!isChecked || count === keys.length) return [];
    if (keys.length === 1) return [0];
    await this.session.query("ROLLBACK TO _tailrace_delete");
    return this.each(keys, (key) => head + hasKey(table, key));
  }

  deleteCopies(table: SqlTable, rows: Value[][], counts: number[]): Promise<number[]> {
    const part: Form["part"] = (row, spell, place) =>
      `DELETE FROM ${table.name} WHERE ${isCopyOf(table, row, spell)} LIMIT ${counts[place]}`;
    return this.each(rows, part, counts);
  }
}
