import type { Bookmark } from "../../change/position.js";
import type { MysqlConnection } from "../../drivers/mysql/connection.js";
import { unavailable } from "../../drivers/mysql/errors.js";
import { EventType } from "../../formats/binlog/event.js";
import { FIRST_OFFSET, toPlace } from "../binlog/position.js";
import { dumpEvents } from "./dump.js";

/** Which server began one of its files, and when. */
export async function stampOfFile(connection: MysqlConnection, file: string): Promise<string> {
  for await (const events of dumpEvents(connection, { file, offset: FIRST_OFFSET })) {
    const head = events.find(({ event }) => event.type === EventType.formatDescription);
    if (head) return head.stamp;
  }
  throw unavailable(connection.peer, `it sent nothing of ${file}`);
}

/** A point that the server has named, with what will show if its log is replaced. */
export async function withProof(connection: MysqlConnection, point: Bookmark): Promise<Bookmark> {
  return { ...point, proof: await stampOfFile(connection, toPlace(point.position).file) };
}
