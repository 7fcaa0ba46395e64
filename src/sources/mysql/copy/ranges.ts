import type { TableDefinition } from "../../../change/rows/source.js";
import type { Column, Table } from "../../../change/rows/table.js";
import { damagedState, listOf, type Outline, optional, readStored, withFields } from "../../../change/stored-format.js";
import type { MysqlConnection } from "../../../drivers/mysql/connection.js";
import { selected } from "../../../drivers/mysql/copied-row.js";
import { cellsOfPacket } from "../../../drivers/mysql/packets.js";
import { quoteBytes, quoteName, quoteTable, quoteText } from "../../../drivers/mysql/quote.js";

/** The first cells of a key as the server sent them, in hex. */
type Bound = string[];

/** Rows in the order of the key's index. With neither bound, it is the whole table. */
export interface Range {
  after?: Bound | undefined;
  upTo?: Bound | undefined;
}

export const WHOLE = "{}";
const LEAST_ROWS_PER_PART = 10_000;
const INTEGERS = /int$/;
const NUMBERS = /int$|^(decimal|float|double|year|enum)$/;

const RANGE = "A stored range of the copy";
const isHex: Outline = (cell) => typeof cell === "string" && cell.length % 2 === 0 && /^[\da-f]*$/.test(cell);
const isBound: Outline = (bound) => listOf(isHex)(bound) && (bound as Bound).length > 0;

export function readRange(text: string): Range {
  return readStored(text, RANGE, withFields({ after: optional(isBound), upTo: optional(isBound) }));
}

interface Part {
  column: Column;
  isDescending: boolean;
  /** Its place in the list of the copy's `SELECT`. */
  place: number;
}

type IndexPart = Record<"Key_name" | "Column_name" | "Non_unique" | "Index_type", string> &
  Record<"Collation" | "Sub_part", string | null>;

/** A set compares as a signed number or a double. MariaDB sorts a NO PAD `char` with its padding, and compares it without. */
function comparesAsItSorts({ type, collation = "" }: Column): boolean {
  return type !== "set" && !(type === "char" && collation.includes("_nopad_"));
}

/** An index keeps an `enum` in the order of its numbers. */
function keyExpression(column: Column): string {
  return column.type === "enum" ? `${quoteName(column.name)} + 0` : selected(column);
}

function literal({ type, charset, collation }: Column, hex: string): string {
  const bytes = Buffer.from(hex, "hex");
  const text = bytes.toString("latin1");
  if (type === "bit") return String(BigInt(`0x0${hex}`));
  if (type === "float" || type === "double") return Number(text).toExponential();
  if (NUMBERS.test(type) && /^-?[\d.]+$/.test(text)) return text;
  if (type === "binary" || type === "varbinary") return quoteBytes(bytes);
  if (type !== "char" && type !== "varchar") return quoteText(text);
  return `_${charset} ${quoteBytes(bytes)}${collation ? ` COLLATE ${quoteName(collation)}` : ""}`;
}

/** The index that gives a table's rows in the order of their key, and the SQL that reads a range of it. */
export class KeyOrder {
  private readonly from: string;
  private readonly orderBy: string;

  private constructor(
    ns: string,
    private readonly table: Table,
    index: string,
    private readonly parts: Part[],
  ) {
    this.from = `${quoteTable(ns)} FORCE INDEX (${quoteName(index)})`;
    this.orderBy = parts.map((part) => quoteName(part.column.name) + (part.isDescending ? " DESC" : "")).join(", ");
  }

  /** None without a key, or where the server would have to sort: a key of prefixes, or a hash. */
  static async of(connection: MysqlConnection, { ns, table }: TableDefinition): Promise<KeyOrder | undefined> {
    const key = table.key.map((place) => table.columns[place] as Column);
    if (key.length === 0 || !key.every(comparesAsItSorts)) return undefined;
    const all = await connection.rows<IndexPart>(`SHOW INDEX FROM ${quoteTable(ns)}`);
    for (const name of new Set(all.map(({ Key_name }) => Key_name))) {
      const index = all.filter(({ Key_name }) => Key_name === name);
      const fits = ({ Column_name, Non_unique, Sub_part, Index_type }: IndexPart, at: number): boolean =>
        Column_name === key[at]?.name && Non_unique === "0" && Sub_part === null && Index_type === "BTREE";
      if (index.length !== key.length || !index.every(fits)) continue;
      let extra = table.columns.length;
      const parts = key.map((column, at) => ({
        column,
        isDescending: index[at]?.Collation === "D",
        place: column.type === "enum" ? extra++ : (table.key[at] as number),
      }));
      return new KeyOrder(ns, table, name, parts);
    }
    return undefined;
  }

  select(range: Range): string {
    const numbers = this.parts.map(({ column }) => column).filter(({ type }) => type === "enum");
    return this.query([...this.table.columns.map(selected), ...numbers.map(keyExpression)], range);
  }

  /** Of a row that `select` gave. */
  boundOf(packet: Buffer): Bound {
    const cells = cellsOfPacket(packet);
    return this.parts.map(({ place }) => (cells[place] as Buffer).toString("hex"));
  }

  /** Ranges of about the same size, which together hold every key that there could ever be. */
  async split(connection: MysqlConnection, rows: number, most: number): Promise<Range[]> {
    const count = partsFor(rows, most);
    const bounds = (await this.evenBounds(connection, rows, count)) ?? (await this.walk(connection, rows, count));
    return [undefined, ...bounds].map((after, at) => ({ after, upTo: bounds[at] }));
  }

  /** Integers without wide gaps need no walk along the index. */
  private async evenBounds(connection: MysqlConnection, rows: number, count: number): Promise<Bound[] | undefined> {
    const { column, isDescending } = this.parts[0] as Part;
    if (!INTEGERS.test(column.type) || isDescending) return undefined;
    const name = quoteName(column.name);
    const [ends] = await connection.rows(`SELECT MIN(${name}) low, MAX(${name}) high FROM ${this.from}`);
    const low = BigInt(ends?.low ?? 0);
    const span = BigInt(ends?.high ?? 0) - low;
    if (span < count * 100 || span > rows * 4) return undefined;
    const boundAt = (part: number): bigint => low + (span * BigInt(part)) / BigInt(count);
    return Array.from({ length: count - 1 }, (_, at) => [Buffer.from(String(boundAt(at + 1))).toString("hex")]);
  }

  private async walk(connection: MysqlConnection, rows: number, count: number): Promise<Bound[]> {
    const key = this.parts.map(({ column }) => keyExpression(column));
    const bounds: Bound[] = [];
    while (bounds.length < count - 1) {
      const sql = `${this.query(key, { after: bounds.at(-1) })} LIMIT ${Math.floor(rows / count)}, 1`;
      const [cells] = (await connection.query(sql)).bytes();
      if (!cells) break;
      bounds.push(cells.map((cell) => (cell as Buffer).toString("hex")));
    }
    return bounds;
  }

  private query(expressions: string[], { after, upTo }: Range): string {
    const conditions = [after && this.beyond(after, true), upTo && this.beyond(upTo, false)].filter(Boolean);
    return `SELECT ${expressions.join(", ")} FROM ${this.from} WHERE ${conditions.join(" AND ") || "TRUE"} ORDER BY ${this.orderBy}`;
  }

  /** Spelled out column by column, since the server reads no range of an index for `(a, b) > (1, 2)`. */
  private beyond(bound: Bound, isAfter: boolean, at = 0): string {
    if (at >= this.parts.length) throw damagedState(RANGE);
    const { column, isDescending } = this.parts[at] as Part;
    const [name, value] = [quoteName(column.name), literal(column, bound[at] as string)];
    const sign = isAfter === isDescending ? "<" : ">";
    if (at === bound.length - 1) return `${name} ${sign}${isAfter ? "" : "="} ${value}`;
    return `(${name} ${sign} ${value} OR ${name} = ${value} AND ${this.beyond(bound, isAfter, at + 1)})`;
  }
}

export function partsFor(rows: number, most: number): number {
  return Math.max(1, Math.min(most, Math.floor(rows / LEAST_ROWS_PER_PART)));
}

export function selectAll({ ns, table }: Pick<TableDefinition, "ns" | "table">): string {
  return `SELECT ${table.columns.map(selected).join(", ")} FROM ${quoteTable(ns)}`;
}
