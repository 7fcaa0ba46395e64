import { randomInt } from "node:crypto";
import { TailraceError } from "../../change/errors.js";
import type { MysqlConnection } from "../../drivers/mysql/connection.js";
import { Errno, hasErrno } from "../../drivers/mysql/errors.js";
import { type Event, EventFlag, EventType } from "../../formats/binlog/event.js";
import { parseHeartbeat, parseRotate } from "../../formats/binlog/events/control.js";
import { EventReader } from "../../formats/binlog/framing.js";
import type { GtidSet } from "../../formats/binlog/gtid-set.js";
import { isHeartbeat } from "../binlog/kinds.js";
import { evenIfFailing, failureAt, type PlacedEvent, stampOf } from "../binlog/log.js";
import { FIRST_OFFSET, type Place } from "../binlog/position.js";

export interface DumpOptions {
  /** Wait for more at the end of the log. */
  follow?: boolean;
  /** By default a random one, or for a dump that ends, 0, which the server lets any number of readers share. */
  serverId?: number | undefined;
  verifiesChecksums?: boolean;
  heartbeatMs?: number;
  /** Ends the dump, with no error. */
  signal?: AbortSignal | undefined;
}

const COM_BINLOG_DUMP = 0x12;
const COM_BINLOG_DUMP_GTID = 0x1e;
const NON_BLOCKING = 1;
const MARIADB_ANNOTATIONS = 2;
const THROUGH_GTID = 4;
/** Offsets in the protocol and in events have 32 bits. */
const WRAP = 2 ** 32;
const MARIADB_SAME_ID = 4052;

function integer(value: number, size: number): Buffer {
  const bytes = Buffer.alloc(size);
  bytes.writeUIntLE(value, 0, Math.min(size, 6));
  return bytes;
}

/** Prepares the session, and gives the command. */
async function request(connection: MysqlConnection, from: Place | GtidSet, id: number, options: DumpOptions) {
  const { isMariadb } = connection.server;
  const period = Math.round((options.heartbeatMs ?? 1000) * 1e6);
  // Any value says that checksums are understood. This one leaves the first event, which no file describes, without.
  const settings = ["master", "source"].flatMap((name) => [
    `@${name}_binlog_checksum = 'NONE'`,
    `@${name}_heartbeat_period = ${period}`,
  ]);
  if (isMariadb) settings.push("@mariadb_slave_capability = 4");
  if (isMariadb && !("file" in from)) settings.push(`@slave_connect_state = '${from}'`, "@slave_gtid_strict_mode = 1");
  await connection.query(`SET ${settings.join(", ")}`);

  const flags = (options.follow ? 0 : NON_BLOCKING) | (isMariadb ? MARIADB_ANNOTATIONS : 0);
  if (!("file" in from) && !isMariadb) {
    const set = from.encode();
    const head = [Buffer.of(COM_BINLOG_DUMP_GTID), integer(flags | THROUGH_GTID, 2), integer(id, 4)];
    return Buffer.concat([...head, integer(0, 4), integer(FIRST_OFFSET, 8), integer(set.length, 4), set]);
  }
  const { file, offset } = "file" in from ? from : { file: "", offset: FIRST_OFFSET };
  const head = [Buffer.of(COM_BINLOG_DUMP), integer(offset < WRAP ? offset : FIRST_OFFSET, 4), integer(flags, 2)];
  return Buffer.concat([...head, integer(id, 4), Buffer.from(file)]);
}

/** Works out where the events of a dump lie in the server's files. */
class Placer {
  file = "";
  offset = 0;
  private stamp = "";
  private announced: string | undefined;

  place(event: Event): PlacedEvent {
    const { type, nextOffset, size } = event;
    const isArtificial = (event.flags & EventFlag.artificial) !== 0;
    let room = 0;
    if (type === EventType.rotate && (isArtificial || event.timestamp === 0)) this.rotate(event);
    else if (isHeartbeat(event)) {
      const { file, offset } = parseHeartbeat(event);
      if (file === this.file) this.skipTo(offset);
    } else if (isArtificial) this.skipTo(nextOffset || this.offset);
    else if (!this.isRepeatedHead(event)) {
      room = size;
      // From 11.4, MariaDB leaves the offset out of the events inside a transaction.
      this.moveTo(nextOffset || this.offset + size, this.offset + size);
    }
    if (type === EventType.formatDescription) this.stamp = stampOf(event);
    if (type === EventType.rotate && room > 0) this.announced = parseRotate(event).file;
    return { event, file: this.file, start: this.offset - room, end: this.offset, stamp: this.stamp };
  }

  /** A dump that starts inside a file begins with the events that describe it. */
  private isRepeatedHead({ type, nextOffset }: Event): boolean {
    if (type === EventType.formatDescription) return this.offset > FIRST_OFFSET;
    return type === EventType.startEncryption && nextOffset <= this.offset;
  }

  /** To the first offset from `least` on that has the same low 32 bits. */
  private moveTo(offset: number, least: number): void {
    this.offset = least + ((offset - least) >>> 0);
  }

  /** The server has passed over transactions that the reader has. Never backwards. */
  private skipTo(offset: number): void {
    this.offset += Math.max(0, (offset - this.offset) | 0);
  }

  private rotate(event: Event): void {
    const { file, offset } = parseRotate(event);
    if (this.announced !== undefined && this.announced !== file) {
      throw new TailraceError(
        "position-lost",
        `The log goes on in ${this.announced}, which the source no longer lists. Its next file is ${file}.`,
        "Put the missing files back, or copy again with --resync.",
      );
    }
    if (file !== this.file) this.stamp = String(event.serverId);
    [this.file, this.offset, this.announced] = [file, offset, undefined];
  }
}

function explained(error: unknown, id: number, { peer }: MysqlConnection): unknown {
  const isClash =
    hasErrno(error, MARIADB_SAME_ID) ||
    (hasErrno(error, Errno.binlogUnreadable) && /same server_uuid/.test(error.message));
  if (!isClash) return error;
  return new TailraceError(
    "usage",
    `${peer.title} hung up, because another replica or reader has connected with the same server id, ${id}.`,
    "Give each its own id, or give none, and a free one is picked.",
  );
}

/**
 * A server's events from a file and offset, or all but those of a GTID set, with those that it makes up: a rotate event
 * before each file, its format description, heartbeats. The dump has a connection of its own, beside `origin`.
 */
export async function* dumpEvents(
  origin: MysqlConnection,
  from: Place | GtidSet,
  options: DumpOptions = {},
): AsyncGenerator<PlacedEvent[]> {
  const { signal, follow, serverId = follow ? randomInt(2 ** 31, WRAP) : 0 } = options;
  const connection = await origin.another();
  const hangUp = (): void => void connection.close();
  signal?.addEventListener("abort", hangUp);
  const reader = new EventReader(undefined, options.verifiesChecksums);
  const placer = new Placer();
  // An offset past 4 GiB cannot be asked for, so that file is read from its start.
  const far = "file" in from && from.offset >= WRAP ? from : undefined;
  try {
    if (signal?.aborted) return;
    const [was, is] = [origin.server.deployment, connection.server.deployment];
    if (was.id !== is.id || was.members !== is.members)
      throw new TailraceError("transient", `${origin.peer.title} is now another server.`, "Connect again.");
    for await (const packets of connection.streamCommand(await request(connection, from, serverId, options))) {
      yield* evenIfFailing<PlacedEvent>((events) => {
        for (const packet of packets) {
          const placed = placer.place(reader.read(packet.subarray(1)));
          if (!far || placed.file !== far.file || placed.start >= far.offset) events.push(placed);
          else if (placed.start === FIRST_OFFSET) events.push({ ...placed, start: far.offset, end: far.offset });
        }
      });
    }
    // A server that shuts down may end the dump in good order.
    if (follow) throw new TailraceError("transient", `${origin.peer.title} ended its log.`, "Check the server.");
  } catch (error) {
    if (signal?.aborted) return;
    const failure = explained(error, serverId, connection);
    throw placer.file ? failureAt(failure, placer.file, placer.offset) : failure;
  } finally {
    signal?.removeEventListener("abort", hangUp);
    await connection.close();
  }
}
