import { FieldType } from "../cells/field-type.js";
import { Cursor, damaged } from "../cursor.js";
import { type Event, EventType, type Format, HEADER_SIZE } from "../event.js";
import { addMetadata } from "./metadata.js";

export interface LoggedColumn {
  /** A `FieldType`. An `ENUM` or a `SET` has its own here, though the log calls them strings. */
  readonly type: number;
  /** Bytes at most for strings, `ENUM` and `SET`; bytes of the length for blobs; bits for `BIT`; digits for decimals. */
  readonly length: number;
  readonly scale: number;
  readonly nullable: boolean;
  // From optional metadata. MINIMAL has the first two; MySQL 5.7, and MariaDB by default, have none.
  unsigned?: boolean;
  collation?: number;
  name?: string;
  /** In the column's character set. */
  members?: Buffer[];
}

export interface TableMap {
  readonly id: number;
  readonly flags: number;
  readonly database: string;
  readonly name: string;
  readonly columns: readonly LoggedColumn[];
  /** Places in `columns`, from FULL metadata. */
  readonly key: readonly number[];
  readonly format: Format;
  /** A copy of the event's body. */
  readonly body: Buffer;
  /** Where the columns start in `body`, after the names. */
  readonly columnsAt: number;
}

/** Of a table map or of a row event, where it is the first field. */
export function tableIdSize(format: Format): number {
  return format.postHeaderSizes[EventType.tableMap - 1] === 6 ? 4 : 6;
}

export function tableIdOf(event: Event): number {
  return event.cursor().uint(tableIdSize(event.format));
}

/** The servers allow 4096, and some hidden ones. */
const MAX_COLUMNS = 8192;
const SHORT_MAP = 96;

export function parseTableMap(event: Event): TableMap {
  const { format } = event;
  const body = Buffer.from(event.body);
  const cursor = new Cursor(body);
  const id = cursor.uint(tableIdSize(format));
  const flags = cursor.uint(2);
  const [database, name] = [readName(cursor), readName(cursor)];
  const columnsAt = cursor.at;
  const types = cursor.take(cursor.packed());
  if (types.length === 0 || types.length > MAX_COLUMNS) throw damaged(`a table map has ${types.length} columns`);
  const details = cursor.part(cursor.packed());
  const nullable = cursor.take((types.length + 7) >> 3);
  const columns = Array.from(types, (logged, i): LoggedColumn => {
    const { type, length, scale } = readType(logged, details);
    return { type, length, scale, nullable: hasBit(nullable, i) };
  });
  const key = addMetadata(columns, cursor, format.isMariadb);
  return { id, flags, database, name, columns, key, format, body, columnsAt };
}

export function hasBit(bits: Buffer, index: number, start = 0): boolean {
  return (((bits[start + (index >> 3)] as number) >> (index & 7)) & 1) === 1;
}

function readName(cursor: Cursor): string {
  const name = cursor.text(cursor.packed());
  cursor.skip(1);
  return name;
}

function within(value: number, least: number, most: number): number {
  if (value < least || value > most) throw damaged("a table map gives a column an impossible size");
  return value;
}

function readType(type: number, details: Cursor): Pick<LoggedColumn, "type" | "length" | "scale"> {
  switch (type) {
    case FieldType.float:
    case FieldType.double:
      return { type, length: details.byte(), scale: 0 };
    case FieldType.blob:
    case FieldType.compressedBlob:
    case FieldType.geometry:
    case FieldType.json:
    case FieldType.vector:
      return { type, length: within(details.byte(), 1, 4), scale: 0 };
    case FieldType.varchar:
    case FieldType.compressedVarchar:
      return { type, length: details.uint(2), scale: 0 };
    case FieldType.bit:
      return { type, length: within(details.byte() + 8 * details.byte(), 1, 64), scale: 0 };
    case FieldType.decimal: {
      const length = within(details.byte(), 1, 65);
      return { type, length, scale: within(details.byte(), 0, length) };
    }
    case FieldType.timestamp:
    case FieldType.datetime:
    case FieldType.time:
      return { type, length: 0, scale: within(details.byte(), 0, 6) };
    case FieldType.string:
    case FieldType.varString: {
      // Two bits of the real type, inverted, are the top of the length.
      const [real, low] = [details.byte(), details.byte()];
      if (real === FieldType.enum || real === FieldType.set) return { type: real, length: within(low, 1, 8), scale: 0 };
      return { type: FieldType.string, length: low | ((~real & 0x30) << 4), scale: 0 };
    }
    case FieldType.typedArray: {
      const element = details.byte();
      if (element === FieldType.varchar) details.skip(3);
      else if (element === FieldType.decimal) details.skip(2);
      else if (element >= FieldType.timestamp && element <= FieldType.time) details.skip(1);
      return { type, length: 4, scale: 0 };
    }
    default:
      if (type < FieldType.tiny || type > FieldType.newDate || type === 6) {
        throw damaged(`a table map has a column of type ${type}, which no server since MySQL 5.0 makes`);
      }
      return { type: type === FieldType.newDate ? FieldType.date : type, length: 0, scale: 0 };
  }
}

/** Most maps are so short that a loop beats a call into the runtime. */
function isLoggedAs({ format, body }: TableMap, event: Event): boolean {
  const { bytes, bodyEnd } = event;
  if (format !== event.format || body.length !== bodyEnd - HEADER_SIZE) return false;
  if (body.length > SHORT_MAP) return body.compare(bytes, HEADER_SIZE, bodyEnd) === 0;
  for (let at = 0; at < body.length; at++) if (body[at] !== bytes[HEADER_SIZE + at]) return false;
  return true;
}

/** Far more than one statement maps. */
const GENERATION_SIZE = 4096;

/** The maps that row events refer to. One that is logged again unchanged is the same object, with the same readers. */
export class TableMaps {
  private recent = new Map<number, TableMap>();
  private older = new Map<number, TableMap>();

  /** `ahead` has seen the same events, so its maps need not be made again. */
  constructor(private readonly ahead?: TableMaps) {}

  add(event: Event): TableMap {
    const id = tableIdOf(event);
    const known = this.recent.get(id);
    if (known && isLoggedAs(known, event)) return known;
    const made = (this.ahead ?? this).get(id);
    const map = made && isLoggedAs(made, event) ? made : parseTableMap(event);
    if (this.recent.size >= GENERATION_SIZE) [this.older, this.recent] = [this.recent, new Map()];
    this.recent.set(id, map);
    return map;
  }

  get(id: number): TableMap | undefined {
    return this.recent.get(id) ?? this.older.get(id);
  }
}
