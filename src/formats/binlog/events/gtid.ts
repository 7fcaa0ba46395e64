import { uuidText } from "../cells/addresses.js";
import { type Cursor, damaged } from "../cursor.js";
import { type Event, EventType } from "../event.js";
import { GTID_TAG, type Gtid, GtidSet } from "../gtid-set.js";
import { readXaId } from "./control.js";

export interface MysqlGtid {
  /** None in an `anonymousGtid`. */
  gtid: Gtid | undefined;
  /** The logical clock of parallel replicas, from 5.7. */
  lastCommitted?: number;
  sequenceNumber?: number;
  /** When this server committed it, in microseconds since 1970, from 8.0. */
  commitTime?: number;
  /** Of the whole transaction with this event, from 8.0.2. */
  transactionSize?: number;
}

/** For `gtid`, `anonymousGtid` and `taggedGtid`. */
export function parseGtid(event: Event): MysqlGtid {
  const cursor = event.cursor();
  if (event.type === EventType.taggedGtid) return readTagged(cursor);
  cursor.skip(1);
  const uuid = cursor.skip(16);
  const sequence = cursor.uint64();
  const isNamed = event.type === EventType.gtid;
  const found: MysqlGtid = { gtid: isNamed ? { source: uuidText(event.bytes, uuid), sequence } : undefined };
  if (cursor.left < 17 || cursor.byte() !== 2) return found;
  found.lastCommitted = cursor.uint(4) + cursor.uint(4) * 2 ** 32;
  found.sequenceNumber = cursor.uint(4) + cursor.uint(4) * 2 ** 32;
  if (cursor.left < 7) return found;
  const [low, high] = [cursor.uint(6), cursor.byte()];
  found.commitTime = low + (high & 0x7f) * 2 ** 48;
  // The time on the first server follows, if that is another.
  if (high & 0x80) cursor.skip(7);
  if (cursor.left) found.transactionSize = cursor.packed();
  return found;
}

/** An integer of MySQL's serialization library: the trailing ones of the first byte count the further bytes. */
function varint(cursor: Cursor): bigint {
  const first = cursor.byte();
  if (first === 0xff) return cursor.uint64();
  const more = 31 - Math.clz32(~first & (first + 1));
  let value = BigInt(first);
  for (let i = 1; i <= more; i++) value |= BigInt(cursor.byte()) << BigInt(8 * i);
  return value >> BigInt(more + 1);
}

function readTag(cursor: Cursor): string {
  const tag = cursor.text(Number(varint(cursor)));
  if (tag && !GTID_TAG.test(tag)) throw damaged("a GTID has a tag that is not a name");
  return tag && `:${tag}`;
}

/** Numbered fields in order. A signed one has its sign in the lowest bit. */
function readTagged(cursor: Cursor): MysqlGtid {
  // The library's version, the size, and the last field that a reader must know.
  for (let i = 0; i < 3; i++) varint(cursor);
  const numbers: bigint[] = [];
  let source = "";
  while (cursor.left) {
    const field = Number(varint(cursor));
    if (field > 8) break;
    if (field === 1) source = uuidText(Buffer.from(Array.from({ length: 16 }, () => Number(varint(cursor)))), 0);
    else if (field === 3) source += readTag(cursor);
    else numbers[field] = varint(cursor);
  }
  const [, , sequence, , lastCommitted = 0n, sequenceNumber = 0n, commitTime = 0n, , size = 0n] = numbers;
  if (source.length < 36 || !sequence) throw damaged("a tagged GTID lacks its server or its number");
  return {
    gtid: { source, sequence: sequence >> 1n },
    lastCommitted: Number(lastCommitted >> 1n),
    sequenceNumber: Number(sequenceNumber >> 1n),
    commitTime: Number(commitTime),
    transactionSize: Number(size),
  };
}

/** What earlier files hold, from `previousGtids` or MariaDB's `gtidList`. */
export function parsePreviousGtids(event: Event): GtidSet {
  const cursor = event.cursor();
  const set = new GtidSet();
  if (event.type === EventType.gtidList) {
    // Each domain's last comes after its others.
    for (let count = cursor.uint(4) & 0x0fffffff; count > 0; count--) {
      set.add({ source: `${cursor.uint(4)}-${cursor.uint(4)}`, sequence: cursor.uint64() });
    }
    return set;
  }
  // 5.6 leaves it empty in a relay log.
  const header = cursor.left ? cursor.uint64() : 0n;
  const hasTags = header >> 56n === 1n;
  for (let count = hasTags ? BigInt.asUintN(48, header >> 8n) : header; count > 0n; count--) {
    const source = uuidText(event.bytes, cursor.skip(16)) + (hasTags ? readTag(cursor) : "");
    let reached = 0n;
    for (let intervals = cursor.uint64(); intervals > 0n; intervals--) {
      const [first, end] = [cursor.uint64(), cursor.uint64()];
      if (first <= reached || end <= first) throw damaged("the intervals of a GTID set are out of order");
      set.addInterval(source, first, end - 1n);
      reached = end;
    }
  }
  return set;
}

export interface MariadbGtid {
  gtid: Gtid;
  /** One statement follows, with no commit. Otherwise this event stands for `BEGIN`. */
  isStandalone: boolean;
  isDdl: boolean;
  flags: number;
  /** `prepared`: it stands for `XA START`. `completed`: `XA COMMIT` or `XA ROLLBACK` follows. */
  xa?: { xid: string; phase: "prepared" | "completed" };
}

export function parseMariadbGtid(event: Event): MariadbGtid {
  const cursor = event.cursor();
  const gtid = { sequence: cursor.uint64(), source: `${cursor.uint(4)}-${event.serverId}` };
  const flags = cursor.byte();
  const found: MariadbGtid = { gtid, isStandalone: (flags & 1) !== 0, isDdl: (flags & 32) !== 0, flags };
  // The id of its group commit.
  if (flags & 2) cursor.skip(8);
  if (flags & 192) found.xa = { xid: readXaId(cursor, 1), phase: flags & 64 ? "prepared" : "completed" };
  return found;
}
