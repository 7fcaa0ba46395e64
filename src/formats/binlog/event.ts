import { crc32 } from "node:zlib";
import { Cursor, damaged } from "./cursor.js";

// biome-ignore format: a table
export const EventType = {
  startV3: 1, query: 2, stop: 3, rotate: 4, intvar: 5, appendBlock: 9, deleteFile: 11, rand: 13, userVar: 14,
  formatDescription: 15, xid: 16, beginLoadQuery: 17, executeLoadQuery: 18, tableMap: 19,
  writeRowsV0: 20, updateRowsV0: 21, deleteRowsV0: 22, writeRowsV1: 23, updateRowsV1: 24, deleteRowsV1: 25,
  incident: 26, heartbeat: 27, ignorable: 28, rowsQuery: 29, writeRows: 30, updateRows: 31, deleteRows: 32,
  gtid: 33, anonymousGtid: 34, previousGtids: 35, transactionContext: 36, viewChange: 37, xaPrepare: 38,
  partialUpdateRows: 39, transactionPayload: 40, heartbeatV2: 41, taggedGtid: 42,
  // MariaDB's own.
  annotateRows: 160, binlogCheckpoint: 161, mariadbGtid: 162, gtidList: 163, startEncryption: 164, compressedQuery: 165,
  compressedWriteRowsV1: 166, compressedUpdateRowsV1: 167, compressedDeleteRowsV1: 168,
  compressedWriteRows: 169, compressedUpdateRows: 170, compressedDeleteRows: 171,
} as const;

const TYPE_NAMES = new Map<number, string>(Object.entries(EventType).map(([name, type]) => [type, name]));

export function eventTypeName(type: number): string {
  return TYPE_NAMES.get(type) ?? `type ${type}`;
}

export const EventFlag = {
  /** On a format description: the file is still being written, or its server crashed. */
  inUse: 0x1,
  /** The statement uses a temporary table or the connection's id. */
  threadSpecific: 0x4,
  /** The statement's database is not to be made the default: it may not exist. */
  suppressUse: 0x8,
  /** Made up for a replica, and in no file. */
  artificial: 0x20,
  /** Written by a replica into its relay log. */
  relayLog: 0x40,
  /** A reader that does not know the type may pass it by. */
  ignorable: 0x80,
} as const;

export const HEADER_SIZE = 19;
export const CHECKSUM_SIZE = 4;
export const FLAGS_AT = 17;
/** No server sends more than its largest `max_allowed_packet`, and a header. */
export const MAX_EVENT_SIZE = 2 ** 30 + 2 ** 16;

/** How the events after a format description are laid out. */
export interface Format {
  /** As in `8.4.2` or `10.11.6-MariaDB-log`. */
  readonly serverVersion: string;
  readonly isMariadb: boolean;
  readonly hasChecksums: boolean;
  /** The size of the fixed part of each type's body, at the type less one. */
  readonly postHeaderSizes: Uint8Array;
  /** The whole event that said so. Empty before the first. */
  readonly bytes: Buffer;
}

/** The CRC of any bytes that end with their own CRC. To test for it saves making a view of the rest. */
const CRC_RESIDUE = 0x2144df1c;

/** A view of one event. The parsers in `events/` and `rows/` read its body. */
export class Event {
  readonly type: number;
  /** Where the body ends in `bytes`. */
  readonly bodyEnd: number;

  /** `bytes` is the whole event. Those inside a compressed transaction have no checksum, whatever the format says. */
  constructor(
    readonly bytes: Buffer,
    readonly format: Format,
    readonly hasChecksum = format.hasChecksums,
  ) {
    this.bodyEnd = bytes.length - (hasChecksum ? CHECKSUM_SIZE : 0);
    if (this.bodyEnd < HEADER_SIZE) throw damaged("an event is shorter than its header");
    this.type = bytes[4] as number;
  }

  /** Seconds since 1970. */
  get timestamp(): number {
    return this.bytes.readUInt32LE(0);
  }

  get serverId(): number {
    return this.bytes.readUInt32LE(5);
  }

  get size(): number {
    return this.bytes.length;
  }

  /** Where the next event starts in the server's file, modulo 2³². It may be 0 in events that are in no file. */
  get nextOffset(): number {
    return this.bytes.readUInt32LE(13);
  }

  get flags(): number {
    return this.bytes.readUInt16LE(FLAGS_AT);
  }

  get body(): Buffer {
    return this.bytes.subarray(HEADER_SIZE, this.bodyEnd);
  }

  cursor(): Cursor {
    return new Cursor(this.bytes, HEADER_SIZE, this.bodyEnd);
  }

  verifyChecksum(): void {
    const { bytes, type } = this;
    if (!this.hasChecksum || (type !== EventType.formatDescription && crc32(bytes) === CRC_RESIDUE)) return;
    if (checksumOf(bytes) !== bytes.readUInt32LE(this.bodyEnd))
      throw damaged(`an event (${eventTypeName(type)}) fails its checksum`);
  }
}

/**
 * How many of the first bytes are whole events with right checksums, or 0 if any of those is wrong. One call costs far
 * less than one for each. The residue that an event leaves is cancelled in the next, whose CRC so begins anew.
 */
export function verifiedLength(bytes: Buffer): number {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const ends: number[] = [];
  let end = 0;
  while (end + HEADER_SIZE <= bytes.length && bytes[end + 4] !== EventType.formatDescription) {
    const size = view.getUint32(end + 9, true);
    if (size < HEADER_SIZE || end + size > bytes.length) break;
    end += size;
    ends.push(end);
  }
  ends.pop();
  const flip = (): void => {
    for (const at of ends) view.setInt32(at, view.getInt32(at, true) ^ CRC_RESIDUE, true);
  };
  flip();
  const crc = crc32(bytes.subarray(0, end));
  flip();
  return crc === CRC_RESIDUE ? end : 0;
}

/** What the last four bytes of a whole event should be. */
export function checksumOf(bytes: Buffer): number {
  let covered = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length - CHECKSUM_SIZE);
  if (bytes[4] === EventType.formatDescription) {
    // The server clears this flag when it closes the file, and leaves the checksum.
    covered = covered.slice();
    covered[FLAGS_AT] = (covered[FLAGS_AT] as number) & ~EventFlag.inUse;
  }
  return crc32(covered);
}
