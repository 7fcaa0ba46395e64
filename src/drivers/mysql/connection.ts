import { setTimeout as sleep } from "node:timers/promises";
import type { Address } from "../../change/context.js";
import type { Deployment } from "../../change/deployment.js";
import { endpointOf } from "./address.js";
import { CROWDED, Errno, hasErrno, type Peer, packetFailure, serverFailure } from "./errors.js";
import { handshake } from "./handshake.js";
import { columnName, isEnd, Marker, PacketCursor } from "./packets.js";
import { Result, type TextRow } from "./result.js";
import { Wire } from "./wire.js";

export type Sql = string | Buffer;
/** The file of a `LOAD DATA LOCAL`. Whatever name the server asks for, it gets this or nothing. */
export type Infile = Iterable<Buffer> | AsyncIterable<Buffer>;

export interface ServerInfo {
  /** As in `8.4.2` or `10.11.6-MariaDB-log`. */
  version: string;
  /** 80402 for 8.4.2. */
  versionNumber: number;
  isMariadb: boolean;
  serverId: number;
  /** MariaDB has none. */
  uuid: string | undefined;
  maxPacketBytes: number;
  deployment: Deployment;
}

const COM_QUERY = Buffer.from([3]);
const MORE_RESULTS = 8;
const CLOSE_TIMEOUT_MS = 1000;
const INFILE_PACKET_BYTES = 512 * 1024;
/** The longest that every platform's server takes, in seconds. Either end of a pipeline may keep the other waiting. */
const LONG_WAIT = 2_147_483;

/** A server's defaults could otherwise cut a result short, hang up on a slow consumer, or translate its messages. */
const SET_UP = `SET NAMES utf8mb4, autocommit = 1, sql_select_limit = 18446744073709551615, sql_big_selects = 1,
    sql_safe_updates = 0, wait_timeout = ${LONG_WAIT}, net_write_timeout = ${LONG_WAIT}, net_read_timeout = 3600,
    completion_type = 'NO_CHAIN', lc_messages = 'en_US'
    /*!50708 , max_execution_time = 0 */ /*M!100102 , max_statement_time = 0 */
    /*M!100300 , idle_transaction_timeout = 0, idle_readonly_transaction_timeout = 0, idle_write_transaction_timeout = 0 */;
  SELECT VERSION() version, CONNECTION_ID() thread, @@server_id id, @@max_allowed_packet packet,
    CONCAT_WS(':', @@hostname, @@port, @@datadir, @@server_id) place /*!50700 , @@server_uuid uuid */`;

type Introduction = Record<"version" | "thread" | "id" | "packet" | "place", string> & { uuid?: string };

function serverInfo({ version, id, packet, place, uuid }: Introduction): ServerInfo {
  const [major = 0, minor = 0, patch = 0] = version.split(/\D/, 3).map(Number);
  return {
    version,
    versionNumber: major * 10_000 + minor * 100 + patch,
    isMariadb: /mariadb/i.test(version),
    serverId: Number(id),
    uuid,
    maxPacketBytes: Number(packet),
    deployment: { id: uuid, members: place },
  };
}

/** One session. Calls run one at a time, in order. Every error that leaves it is a `TailraceError`. */
export class MysqlConnection {
  server!: ServerInfo;
  /** The session's id on the server. */
  threadId = 0;
  private turn: Promise<void> = Promise.resolve();
  private isBusy = false;

  private constructor(
    private readonly wire: Wire,
    private readonly address: Address,
    readonly peer: Peer,
    private readonly timeout: number,
  ) {}

  /** A `timeout` of 0 waits for a reply as long as it takes. The session speaks utf8mb4, and commits each statement. */
  static async open(address: Address, peer: Peer, timeout: number): Promise<MysqlConnection> {
    const wire = new Wire(await handshake(endpointOf(address, peer), peer), peer, timeout);
    const connection = new MysqlConnection(wire, address, peer, timeout);
    try {
      const introduction = (await connection.rows<Introduction>(SET_UP))[0] as Introduction;
      connection.server = serverInfo(introduction);
      connection.threadId = Number(introduction.thread);
      return connection;
    } catch (error) {
      await connection.close();
      throw error;
    }
  }

  get isOpen(): boolean {
    return this.wire.isOpen;
  }

  /** A new session at the same address. */
  another(): Promise<MysqlConnection> {
    return MysqlConnection.open(this.address, this.peer, this.timeout);
  }

  /** Runs statements that are separated by semicolons, up to the first that fails. Bytes are sent as they are. */
  async queryAll(sql: Sql, infile?: Infile): Promise<Result[]> {
    const release = await this.takeTurn();
    try {
      this.sendQuery(sql);
      const results: Result[] = [];
      for (let status = MORE_RESULTS; status & MORE_RESULTS; ) {
        const result = new Result();
        status = await this.readResult(result, infile);
        results.push(result);
      }
      return results;
    } finally {
      release();
    }
  }

  /** The result of the last statement. */
  async query(sql: Sql, infile?: Infile): Promise<Result> {
    return (await this.queryAll(sql, infile)).at(-1) as Result;
  }

  async rows<Row = TextRow>(sql: Sql): Promise<Row[]> {
    return (await this.query(sql)).rows<Row>();
  }

  /** The first cell of the first row. `undefined` if there is no row. */
  async value(sql: Sql): Promise<string | null | undefined> {
    const cell = (await this.query(sql)).bytes()[0]?.[0];
    return cell ? cell.toString() : cell;
  }

  /** The row packets of one `SELECT`, as they come. Leaving early closes the connection. */
  async *stream(sql: Sql): AsyncGenerator<Buffer[]> {
    const release = await this.takeTurn();
    try {
      this.sendQuery(sql);
      await this.readColumns(await this.next());
      yield* this.untilEnd(this.isWorking);
    } finally {
      release();
    }
  }

  /**
   * Sends a command of the protocol, such as a binlog dump, and yields the packets of the reply as they come, up to an
   * end or error packet. Any silence of `timeout` fails it. Leaving early closes the connection.
   */
  async *streamCommand(command: Buffer): AsyncGenerator<Buffer[]> {
    const release = await this.takeTurn();
    try {
      this.wire.send(command);
      yield* this.untilEnd();
    } finally {
      release();
    }
  }

  /** Sends a command of the protocol that is answered with one packet. */
  async command(command: Buffer): Promise<Buffer> {
    const release = await this.takeTurn();
    try {
      this.wire.send(command);
      return await this.next();
    } finally {
      release();
    }
  }

  /** At once, even in the middle of a call, which then fails as transient. */
  async close(): Promise<void> {
    if (this.isOpen && !this.isBusy)
      await Promise.race([this.wire.sayGoodbye(), sleep(CLOSE_TIMEOUT_MS, undefined, { ref: false })]);
    this.wire.abandon("it has been disconnected");
  }

  private async takeTurn(): Promise<() => void> {
    const before = this.turn;
    let pass: () => void;
    this.turn = new Promise((resolve) => {
      pass = resolve;
    });
    await before;
    this.isBusy = true;
    return () => {
      this.isBusy = false;
      pass();
    };
  }

  private sendQuery(sql: Sql): void {
    const bytes = typeof sql === "string" ? Buffer.from(sql) : sql;
    // The server would hang up before it is all sent, which looks like a fault of the network and is tried again.
    if (bytes.length + 1 >= this.server?.maxPacketBytes) {
      const cause = `A statement of ${bytes.length} bytes is over its max_allowed_packet of ${this.server.maxPacketBytes}`;
      throw serverFailure(Errno.packetTooLarge, cause, this.peer);
    }
    this.wire.send(COM_QUERY, bytes);
  }

  private async next(): Promise<Buffer> {
    const packet = await this.wire.next(this.isWorking);
    if (packet[0] === Marker.error) throw packetFailure(packet, this.peer);
    return packet;
  }

  /** Gives the server's status flags. */
  private async readResult(result: Result, infile: Infile | undefined): Promise<number> {
    let packet = await this.next();
    if (packet[0] === Marker.infile) {
      await this.sendFile(infile ?? []);
      packet = await this.next();
    }
    if (packet[0] === Marker.ok) return result.readOk(packet);
    result.columns = await this.readColumns(packet);
    for (packet = await this.next(); !isEnd(packet); packet = await this.next()) result.packets.push(packet);
    return result.readEnd(packet);
  }

  private async readColumns(count: Buffer): Promise<string[]> {
    const names: string[] = [];
    for (let left = new PacketCursor(count).integer(); left > 0; left--) names.push(columnName(await this.next()));
    await this.next();
    return names;
  }

  private async sendFile(infile: Infile): Promise<void> {
    const size = Math.min(INFILE_PACKET_BYTES, this.server.maxPacketBytes >> 1);
    try {
      for await (const block of infile) {
        for (let at = 0; at < block.length; at += size)
          await this.wire.sendMore(block.subarray(at, at + size), this.isWorking);
      }
      await this.wire.sendMore(Buffer.alloc(0), this.isWorking);
    } catch (error) {
      // The only way to keep the server from taking part of a file for the whole.
      this.wire.abandon("a load was broken off");
      throw error;
    }
  }

  private async *untilEnd(patience?: () => Promise<boolean>): AsyncGenerator<Buffer[]> {
    let last: Buffer | undefined;
    try {
      while (!last) {
        const packets = await this.wire.nextAll(patience);
        const end = packets.findIndex((packet) => packet[0] === Marker.error || isEnd(packet));
        if (end >= 0) [last] = packets.splice(end);
        if (packets.length > 0) yield packets;
      }
    } finally {
      if (!last) this.wire.abandon("a reply was left unread");
    }
    if (last[0] === Marker.error) throw packetFailure(last, this.peer);
  }

  /** A long statement is as silent as a dead link. A second session can tell them apart. */
  private readonly isWorking = async (): Promise<boolean> => {
    if (this.threadId === 0) return false;
    let witness: MysqlConnection | undefined;
    try {
      witness = await this.another();
      if (witness.server.deployment.members !== this.server.deployment.members) return false;
      witness.threadId = 0;
      const state = await witness.value(
        `SELECT IFNULL(STATE, '') FROM information_schema.PROCESSLIST WHERE ID = ${this.threadId} AND COMMAND <> 'Sleep'`,
      );
      return typeof state === "string" && !/(to|from) (net|client)/i.test(state);
    } catch (error) {
      return hasErrno(error, ...CROWDED);
    } finally {
      await witness?.close();
    }
  };
}
