import { setTimeout as sleep } from "node:timers/promises";
import { TailraceError } from "../../../change/errors.js";
import type { Position } from "../../../change/position.js";
import type { MysqlConnection } from "../../../drivers/mysql/connection.js";
import { comparePositions, toPosition } from "../../binlog/position.js";
import { LogWatch } from "./log-watch.js";

const POLL_MS = 5;
const PATIENCE_MS = 30_000;

type Test = () => Promise<boolean>;

async function status(connection: MysqlConnection, pattern: string): Promise<string[]> {
  const rows = await connection.rows<{ Value: string }>(`SHOW STATUS LIKE '${pattern}'`);
  return rows.map(({ Value }) => Value);
}

/** MariaDB tells how far its engines have committed. */
function byCommittedPosition(connection: MysqlConnection, position: Position): Test {
  return async () => {
    const [file = "", offset] = await status(connection, "binlog_snapshot_%");
    return comparePositions(toPosition(file, Number(offset)), position) >= 0;
  };
}

/** A session owns its GTID from before the transaction is logged until it is committed. */
function byOwnedGtids(connection: MysqlConnection): Test {
  let awaited: string[] | undefined;
  return async () => {
    const owned = (await connection.value("SELECT @@global.gtid_owned"))?.match(/\d+#\d+/g) ?? ([] as string[]);
    awaited = (awaited ?? owned).filter((gtid) => owned.includes(gtid));
    return awaited.length === 0;
  };
}

/**
 * The server counts the transactions that are logged and not yet committed. They commit in the log's order, so none
 * of them is before the position once as many have been logged after it.
 */
function byOngoingCount(connection: MysqlConnection, position: Position, isOrdered: boolean): Test {
  const watch = new LogWatch(connection, position);
  return async () => {
    const later = isOrdered ? (await watch.advance()).anonymousTransactions : 0;
    return Number((await status(connection, "Ongoing_anonymous_transaction_count"))[0]) <= later;
  };
}

async function testsFor(connection: MysqlConnection, position: Position): Promise<Test[]> {
  if (connection.server.isMariadb) return [byCommittedPosition(connection, position)];
  const isOrdered = (await connection.value("SELECT @@binlog_order_commits")) === "1";
  return [byOwnedGtids(connection), byOngoingCount(connection, position, isOrdered)];
}

/** A transaction is logged first, and visible later. Waits until all before a position that was just read is both. */
export async function untilCommitted(connection: MysqlConnection, position: Position): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  for (const isDone of await testsFor(connection, position)) {
    while (!(await isDone())) {
      if (Date.now() > deadline) {
        const cause = `${connection.peer.title} has not finished committing what it logged before ${position}.`;
        throw new TailraceError("transient", cause, "See whether it waits for a semi-synchronous replica.");
      }
      await sleep(POLL_MS);
    }
  }
}
