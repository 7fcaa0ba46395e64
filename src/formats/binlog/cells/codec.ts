import { TailraceError } from "../../../change/errors.js";
import type { Cell } from "../../../change/rows/row.js";
import type { Column } from "../../../change/rows/table.js";
import { meaninglessText, textDecoder, textOrBytes } from "../charsets.js";
import { inflateMariadb } from "../compression.js";
import { Cursor, damaged } from "../cursor.js";
import type { Format } from "../event.js";
import { versionNumber } from "../format.js";
import type { LoggedColumn } from "../rows/table-map.js";
import { inet4Text, inet6Text, uuidText } from "./addresses.js";
import { FieldType } from "./field-type.js";
import { jsonText } from "./json.js";
import { decimalSize, decimalText, shortestFloat } from "./numbers.js";
import * as temporal from "./temporal.js";

type Read<T> = (bytes: Buffer, start: number, end: number) => T;

/** How one column's cells lie in a row, and what they mean. */
export interface Codec {
  /** The size of every cell. If negative, the size of the length that comes before each. */
  readonly size: number;
  readonly decode: Read<Cell>;
  /** Only for text. */
  readonly textBytes?: Read<Buffer> | undefined;
}

const T = FieldType;
const slice: Read<Buffer> = (bytes, start, end) => bytes.subarray(start, end);
const fixed = (size: number, decode: Read<Cell>): Codec => ({ size, decode, textBytes: undefined });

// biome-ignore format: a table
const SAME_IN_ALL_TABLES: number[] = [
  T.tiny, T.short, T.int24, T.long, T.longlong, T.float, T.double, T.decimal, T.bit,
  T.year, T.date, T.time, T.datetime, T.timestamp,
];
const shared = new Map<string, Codec>();

/** `column` is absent for a hidden one, of which only the size matters. */
export function codecFor(logged: LoggedColumn, column: Column | undefined, format: Format): Codec {
  if (!SAME_IN_ALL_TABLES.includes(logged.type)) return newCodec(logged, column, format);
  const key = `${logged.type} ${logged.length} ${logged.scale} ${column?.unsigned}`;
  if (!shared.has(key)) shared.set(key, newCodec(logged, column, format));
  return shared.get(key) as Codec;
}

function newCodec(logged: LoggedColumn, column: Column | undefined, format: Format): Codec {
  const { type, length, scale } = logged;
  const unsigned = column?.unsigned ?? false;
  switch (type) {
    case T.tiny:
      return fixed(1, unsigned ? (bytes, at) => bytes.readUInt8(at) : (bytes, at) => bytes.readInt8(at));
    case T.short:
      return fixed(2, unsigned ? (bytes, at) => bytes.readUInt16LE(at) : (bytes, at) => bytes.readInt16LE(at));
    case T.int24:
      return fixed(3, unsigned ? (bytes, at) => bytes.readUIntLE(at, 3) : (bytes, at) => bytes.readIntLE(at, 3));
    case T.long:
      return fixed(4, unsigned ? (bytes, at) => bytes.readUInt32LE(at) : (bytes, at) => bytes.readInt32LE(at));
    case T.longlong:
      return fixed(8, unsigned ? (bytes, at) => bytes.readBigUInt64LE(at) : (bytes, at) => bytes.readBigInt64LE(at));
    case T.float:
      return fixed(4, (bytes, at) => shortestFloat(bytes.readFloatLE(at)));
    case T.double:
      return fixed(8, (bytes, at) => bytes.readDoubleLE(at));
    case T.decimal:
      return fixed(decimalSize(length, scale), (bytes, at) => decimalText(bytes, at, length, scale));
    case T.bit:
      return fixed((length + 7) >> 3, (bytes, start, end) => BigInt(`0x${bytes.toString("hex", start, end)}`));
    case T.year:
      return fixed(1, (bytes, at) => bytes.readUInt8(at) && 1900 + bytes.readUInt8(at));
    case T.date:
      return fixed(3, temporal.dateText);
    case T.time:
      return fixed(3 + temporal.fractionSize(scale), (bytes, at) => temporal.timeText(bytes, at, scale));
    case T.datetime:
      return fixed(5 + temporal.fractionSize(scale), (bytes, at) => temporal.datetimeText(bytes, at, scale));
    case T.timestamp:
      return fixed(4 + temporal.fractionSize(scale), (bytes, at) => temporal.timestampText(bytes, at, scale));
    case T.oldTime:
      return oldTemporal(temporal.OLD_SIZES.time, temporal.oldTimeText, column);
    case T.oldDatetime:
      return oldTemporal(temporal.OLD_SIZES.datetime, temporal.oldDatetimeText, column);
    case T.oldTimestamp:
      return oldTemporal(temporal.OLD_SIZES.timestamp, temporal.oldTimestampText, column);
    case T.enum:
      return fixed(length, enumDecoder(length, column));
    case T.set:
      return fixed(length, setDecoder(column));
    case T.json:
    case T.typedArray: {
      const point = versionNumber(format.serverVersion) < 80004 ? "" : ".0";
      return fixed(-length, (bytes, start, end) => jsonText(bytes, start, end, point));
    }
    case T.geometry:
    case T.vector:
      return fixed(-length, slice);
    default:
      return stringCodec(logged, column);
  }
}

function oldTemporal(sizes: number[], text: typeof temporal.timeText, column: Column | undefined): Codec {
  const scale = column?.scale ?? 0;
  return fixed(sizes[scale] as number, (bytes, at) => text(bytes, at, scale));
}

function unknownMember({ name }: Column): TailraceError {
  return new TailraceError(
    "stopped",
    `The log gives column ${name} a member that its definition lacks.`,
    "The table was altered where the log does not show it. Copy the table again.",
  );
}

function enumDecoder(size: number, column: Column | undefined): Read<Cell> {
  if (size > 2) throw damaged("a table map gives an ENUM an impossible size");
  if (!column?.members) return (bytes, at) => bytes.readUIntLE(at, size);
  // Outside strict mode, what is no member is stored as 0.
  const labels = ["", ...column.members];
  return (bytes, at) => {
    const label = labels[bytes.readUIntLE(at, size)];
    if (label === undefined) throw unknownMember(column);
    return label;
  };
}

function setDecoder(column: Column | undefined): Read<Cell> {
  const members = column?.members;
  if (!members) return (bytes, start, end) => Buffer.concat([slice(bytes, start, end)], 8).readBigUInt64LE();
  return (bytes, start, end) => {
    let text = "";
    for (let at = start; at < end; at++) {
      for (let bits = bytes[at] as number, i = 8 * (at - start); bits; bits >>= 1, i++) {
        if (!(bits & 1)) continue;
        if (i >= members.length) throw unknownMember(column);
        // As on the server, an empty first member leaves no comma.
        text += text ? `,${members[i]}` : members[i];
      }
    }
    return text;
  };
}

const FIXED_BINARY: Partial<Record<Column["type"], (bytes: Buffer) => Cell>> = {
  binary: (bytes) => bytes,
  uuid: uuidText,
  inet4: inet4Text,
  inet6: inet6Text,
};

function stringCodec({ type, length }: LoggedColumn, column: Column | undefined): Codec {
  const size = type === T.blob || type === T.compressedBlob ? -length : length > 255 ? -2 : -1;
  const convert = column && FIXED_BINARY[column.type];
  // The log drops the padding.
  if (convert) return fixed(size, (bytes, start, end) => convert(Buffer.concat([slice(bytes, start, end)], length)));
  const isCompressed = type === T.compressedBlob || type === T.compressedVarchar;
  const stored = isCompressed ? uncompressed : slice;
  if (!column || /binary|blob|vector/.test(column.type)) return fixed(size, stored);
  const decode = textCell(column);
  if (!isCompressed) return { size, decode, textBytes: slice };
  const decodeWhole = (bytes: Buffer) => decode(bytes, 0, bytes.length);
  return { size, decode: (bytes, start, end) => decodeWhole(stored(bytes, start, end)), textBytes: stored };
}

function textCell({ name, type, charset = type === "json" ? "utf8mb4" : undefined }: Column): Read<Cell> {
  if (!charset) return (bytes, start, end) => textOrBytes(slice(bytes, start, end));
  const decode = textDecoder(charset);
  return (bytes, start, end) => {
    const text = decode(bytes, start, end);
    if (text === undefined) throw meaninglessText(slice(bytes, start, end), charset, `Column ${name}`);
    return text;
  };
}

/** A cell of MariaDB's `COMPRESSED` column. A first byte of 0 means that it was not worth it. */
const uncompressed: Read<Buffer> = (bytes, start, end) => {
  if (start === end || bytes[start] === 0) return slice(bytes, Math.min(start + 1, end), end);
  return inflateMariadb(new Cursor(bytes, start, end), ((bytes[start] as number) & 8) !== 0);
};
